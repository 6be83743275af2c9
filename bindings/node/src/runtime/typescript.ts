// Loads a half that is written in TypeScript. tsx can load any, but takes longer to start than most gates take
// to run. So a half that needs only its own types removed is compiled once, and handed to Node itself.

import { existsSync, readFileSync, realpathSync } from "node:fs";
import Module, { isBuiltin } from "node:module";
import { dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Cache, digest } from "../surface/cache.js";
import { MOST_FILES, resolved } from "./sources.js";

type Format = "module" | "commonjs";

/** What `require` does with a file, and the way in which loaders have long extended it. */
interface Compilable extends Module {
  _compile(code: string, file: string, format: Format): void;
}

const SPECIFIER = /\b(?:from|import|require)\s*\(?\s*["']([^"'\n]+)["']/g;
const LOADS_LATER = /\bimport\s*\(|\brequire\(\s*[^"'\s]|createRequire|import\.meta\.resolve/;
/** These can send an import to other files than Node would. */
const REDIRECTS = /"(?:extends|paths|baseUrl)"/;

export async function importTypeScript(file: string): Promise<unknown> {
  process.setSourceMapsEnabled(true);
  return (await importAlone(realpathSync(file))) ?? importWithTsx(file);
}

async function importWithTsx(file: string): Promise<unknown> {
  require("tsx/cjs/api").register();
  // Imported, since the CommonJS build of this module cannot find its own hook.
  (await import("tsx/esm/api")).register();
  // Imported, a `.cts` file would get a `require` that cannot load TypeScript from an ES package.
  return file.endsWith(".cts") ? { default: require(resolve(file)) } : import(pathToFileURL(file).href);
}

async function importAlone(file: string): Promise<unknown> {
  const tsconfig = nearest("tsconfig.json", process.cwd()) ?? "{}";
  if (!process.features.require_module || process.env.TSX_TSCONFIG_PATH || REDIRECTS.test(tsconfig)) return;
  const format = formatOf(file);
  const code = await compiled(file, format, tsconfig);
  if (!code || needsLoader(file, code, new Set())) return;
  const module = Object.assign(new Module(file) as Compilable, { filename: file });
  module.paths = Module.createRequire(file).resolve.paths("any") ?? [];
  try {
    module._compile(code, file, format);
  } catch (error) {
    // Such as a top-level `await`, or a package that only a bundler can load.
    if (error instanceof SyntaxError || /^ERR_|^MODULE_NOT_FOUND/.test(Object(error).code)) return;
    throw error;
  }
  return format === "module" ? module.exports : { default: module.exports };
}

function formatOf(file: string): Format {
  if (!file.endsWith(".ts")) return file.endsWith(".mts") ? "module" : "commonjs";
  const manifest = nearest("package.json", dirname(file))?.trim() ?? "{}";
  return JSON.parse(manifest).type === "module" ? "module" : "commonjs";
}

function nearest(name: string, folder: string): string | undefined {
  if (existsSync(join(folder, name))) return readFileSync(join(folder, name), "utf8");
  return dirname(folder) === folder ? undefined : nearest(name, dirname(folder));
}

/** Empty if the compiler has anything to say: tsx then says it, or copes. */
async function compiled(file: string, format: Format, tsconfig: string): Promise<string> {
  const [source, cache] = [readFileSync(file, "utf8"), new Cache([file, __filename])];
  const key = digest(source, format, tsconfig, process.version);
  const cached = cache.get<string>(key);
  if (cached !== undefined) return cached;
  const esbuild: typeof import("esbuild") = require("esbuild");
  const result = await esbuild
    .transform(source, {
      loader: "ts",
      format: format === "module" ? "esm" : "cjs",
      target: `node${process.versions.node}`,
      keepNames: true,
      sourcemap: "inline",
      sourcefile: pathToFileURL(file).href,
      sourcesContent: false,
      tsconfigRaw: tsconfig,
    })
    .catch(() => undefined);
  await esbuild.stop();
  const code = cache.set(key, result?.warnings.length === 0 ? result.code : "");
  cache.save();
  return code;
}

/** Whether any import could lead to TypeScript. Only installed packages and plain local files cannot. */
function needsLoader(file: string, code: string, seen: Set<string>): boolean {
  if (LOADS_LATER.test(code) || seen.add(file).size > MOST_FILES) return true;
  return [...code.matchAll(SPECIFIER)].some(([, name = ""]) => {
    if (isBuiltin(name)) return false;
    const found = resolved(name, file);
    if (!found) return true;
    if (!/^[./]/.test(name)) return !realpathSync(found).includes("node_modules");
    const hasSource = ["ts", "tsx"].some((ending) => existsSync(found.replace(/js$/, ending)));
    if (!/\.[cm]?js$/.test(name) || hasSource) return true;
    return !seen.has(found) && needsLoader(found, readFileSync(found, "utf8"), seen);
  });
}
