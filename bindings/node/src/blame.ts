// Tells a bug in the half from an error of its SDK, by where it was raised.

import type { Session } from "node:inspector";
import { fileURLToPath } from "node:url";

type AnyFunction = (...args: never[]) => unknown;

const MISTAKES = ["TypeError", "ReferenceError", "AssertionError"];
/** Node raises these in its own files, for a slip of their caller. */
const WRONG_CALLS = ["ERR_INVALID_ARG_TYPE", "ERR_MISSING_ARGS", "MODULE_NOT_FOUND"];
const RUNTIME = /^node:|node_modules.(jest-\w+|tsx)[\\/]/;

/** The file that called `callee`. */
export function callerFile(callee: AnyFunction): string | undefined {
  const holder: { stack?: string } = {};
  Error.captureStackTrace(holder, callee);
  return frameFiles(holder.stack ?? "")[0];
}

/** Whether this is a programming error, raised in the half's file or in its handler's. */
export function isHalfsOwnBug(error: unknown, halfFile: string | undefined, handler: AnyFunction): boolean {
  const { name = "", code = "", stack, cause } = Object(error) as Partial<NodeJS.ErrnoException>;
  // fetch reports a network failure as a TypeError, with the failure as its cause.
  if (typeof stack !== "string" || cause !== undefined) return false;
  let raisedIn: string | undefined;
  if (code === "ERR_MODULE_NOT_FOUND") raisedIn = stack.match(/ imported from '?(.+?)'?$/m)?.[1];
  else if (WRONG_CALLS.includes(code)) raisedIn = frameFiles(stack).find((file) => !RUNTIME.test(file));
  else if (MISTAKES.includes(name)) raisedIn = frameFiles(stack)[0];
  return raisedIn !== undefined && (raisedIn === halfFile || raisedIn === definingFile(handler));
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
    (line) => !line.includes(__dirname) && !/node:(internal\/process|async_hooks)/.test(line),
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
function frameFiles(stack: string): string[] {
  const frames = stack.matchAll(/^\s+at (?:async )?(?:(?!file:|\/|\w:\\).*? \()?(.+?):\d+:\d+\)?$/gm);
  return Array.from(frames, (frame) => toPath(frame[1] ?? ""));
}

function toPath(location: string): string {
  return location.startsWith("file:") ? fileURLToPath(location) : location.replace(/\?.*$/, "");
}

const definingFiles = new WeakMap<AnyFunction, string | undefined>();

/** Handlers may live in other files than the half, and only the inspector knows a function's. */
function definingFile(handler: AnyFunction): string | undefined {
  if (!definingFiles.has(handler) && process.features.inspector)
    definingFiles.set(handler, askInspector(handler));
  return definingFiles.get(handler);
}

function askInspector(handler: AnyFunction): string | undefined {
  const session: Session = new (require("node:inspector").Session)();
  const scripts = new Map<string, string>();
  // The main context's global, which is not this module's under Jest.
  const outerGlobal = require("node:vm").runInThisContext("globalThis");
  let url: string | undefined;
  const locate = (objectId = ""): void =>
    session.post("Runtime.getProperties", { objectId }, (_, found) => {
      const slot = (wanted: string) => found?.internalProperties?.find(({ name }) => name === wanted)?.value;
      const bound = slot("[[TargetFunction]]");
      if (bound) locate(bound.objectId);
      else url = scripts.get(slot("[[FunctionLocation]]")?.value?.scriptId);
    });
  outerGlobal.__sdkParityHandler = handler;
  session.connect();
  try {
    // On the calling thread, each of these is answered before `post` returns.
    session.on("Debugger.scriptParsed", ({ params }) => scripts.set(params.scriptId, params.url));
    session.post("Debugger.enable");
    session.post("Runtime.evaluate", { expression: "__sdkParityHandler" }, (_, evaluated) => {
      locate(evaluated?.result.objectId);
    });
  } finally {
    session.disconnect();
    delete outerGlobal.__sdkParityHandler;
  }
  return url ? toPath(url) : undefined;
}
