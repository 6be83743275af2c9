// An exception as data: its class, its message and its frames.

import { dirname } from "node:path";
import { fileURLToPath } from "node:url";

interface Frame {
  file: string;
  line: number;
  is_runtime: boolean;
}

const PACKAGE = dirname(__dirname);
const RUNTIME = /^node:|node_modules.(jest-\w+|tsx)[\\/]/;

/** The file that called `callee`. */
export function callerFile(callee: (...args: never[]) => unknown): string | undefined {
  const holder: { stack?: string } = {};
  Error.captureStackTrace(holder, callee);
  return framesOf(holder.stack ?? "")[0]?.file;
}

/** In the form that the driver reads. */
export function observedException(thrown: unknown): object {
  const { name, code, stack, cause } = Object(thrown) as Record<string, unknown>;
  const text = (value: unknown) => (typeof value === "string" ? value : "");
  // The stack of a failed `import` has only Node's frames, and its message names the importer.
  const importer = code === "ERR_MODULE_NOT_FOUND" && text(stack).match(/ imported from '?(.+?)'?$/m)?.[1];
  const frames = framesOf(text(stack)).filter(({ file }) => !file.startsWith(PACKAGE));
  return {
    language: "javascript",
    class: text(name),
    code: text(code),
    message: messageOf(thrown),
    has_cause: cause !== undefined,
    stack: stackOf(thrown),
    frames: importer ? [{ file: importer }, ...frames] : frames,
  };
}

export function messageOf(thrown: unknown): string {
  const { message } = Object(thrown) as Partial<Error>;
  if (typeof message === "string") return message;
  return typeof thrown === "object" ? require("node:util").inspect(thrown) : String(thrown);
}

/** The stack without this package's frames, and the causes after it. */
export function stackOf(thrown: unknown, depth = 0): string {
  const { stack, cause } = Object(thrown) as Partial<Error>;
  const lines = (typeof stack === "string" ? withFileNames(stack) : messageOf(thrown)).split("\n");
  const own = lines.filter(
    (line) => !line.includes(PACKAGE) && !/node:(internal\/process|async_hooks)/.test(line),
  );
  if (cause !== undefined && depth < 4) own.push(`caused by ${stackOf(cause, depth + 1)}`);
  return own.join("\n");
}

/** tsx runs CommonJS that an ES module imports from a `data:` URL, which names its file but not its lines. */
function withFileNames(stack: string): string {
  return stack.replace(/data:text\/javascript,__filename%3D%22(\S+?)%22\S*:\d+:\d+/g, (_, file) =>
    decodeURIComponent(file),
  );
}

/** Built-in functions have no file, so what they raise counts as their caller's. */
function framesOf(stack: string): Frame[] {
  const frames = stack.matchAll(/^\s+at (?:async )?(?:(?!file:|\/|\w:\\).*? \()?(.+?):(\d+):\d+\)?$/gm);
  return Array.from(frames, ([, place = "", line]) => {
    const file = toPath(place);
    return { file, line: Number(line), is_runtime: RUNTIME.test(file) };
  });
}

export function toPath(location: string): string {
  const inlined = location.match(/^data:text\/javascript,__filename%3D%22(\S+?)%22/)?.[1];
  if (inlined) return decodeURIComponent(inlined);
  return location.startsWith("file:") ? fileURLToPath(location) : location.replace(/\?.*$/, "");
}
