// Which files define a half's functions, and which it imports.

import { existsSync, readFileSync, statSync } from "node:fs";
import type { Session } from "node:inspector";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import { toPath } from "./blame.js";

const IMPORT =
  /^(?!\s*(?:\/\/|\*|import type )).*?\b(?:from|import|import\(|require\()\s*["']([^"'\n]+)["']/gm;
const COMPUTED_IMPORT = /\b(?:import|require)\(\s*[^"'\s]/;
const ENDINGS = ["", ".ts", ".js", "/index.ts", "/index.js"];
export const MOST_FILES = 200;

const definingFiles = new WeakMap<object, string | undefined>();
const scripts = new Map<string, string>();

/** Only the inspector knows a function's file. */
export function definingFile(code: object): string | undefined {
  if (!definingFiles.has(code))
    definingFiles.set(
      code,
      inspect((session) => locate(session, code)),
    );
  return definingFiles.get(code);
}

/** Of its classes; for a plain object, of its members. */
export function clientFiles(client: unknown): string[] {
  const classes = (value: unknown): object[] => {
    if (typeof value === "function") return [value];
    const prototype = Object(value) === value && Object.getPrototypeOf(value);
    return prototype && Object.getPrototypeOf(prototype)
      ? [prototype.constructor, ...classes(prototype)]
      : [];
  };
  const own = classes(client);
  const members = own.length > 0 ? own : Object.values(Object(client)).slice(0, 20).flatMap(classes);
  return members.flatMap((each) => definingFile(each) ?? []);
}

/** Read from the sources of the half and its helpers, since asking the inspector would slow every start. */
export function importedFiles(half: string): string[] {
  const found = new Set([half]);
  for (const file of found) {
    if (found.size > MOST_FILES || (file !== half && /node_modules|\.json$/.test(file))) continue;
    const source = readFileSync(file, "utf8");
    for (const [, name = ""] of source.matchAll(IMPORT)) found.add(resolved(name, file) ?? half);
    if (file === half && COMPUTED_IMPORT.test(source)) {
      inspect(listScripts);
      const loaded = [...scripts.values()].map(toPath).filter((each) => existsSync(each));
      return loaded.slice(loaded.indexOf(half) + 1);
    }
  }
  return [...found].slice(1);
}

/** A package stands as its manifest, which `exports` may hide from `require.resolve`. */
export function resolved(name: string, importer: string): string | undefined {
  const isFile = (path: string) => statSync(path, { throwIfNoEntry: false })?.isFile();
  if (/^[./]/.test(name)) {
    const path = resolve(dirname(importer), name);
    const candidates = [...ENDINGS.map((ending) => path + ending), path.replace(/js$/, "ts")];
    return [...candidates, join(path, "package.json")].find((each) => existsSync(each) && isFile(each));
  }
  const folder = name.match(/^(@[^/]+\/)?[^/]+/)?.[0] ?? name;
  const roots = createRequire(importer).resolve.paths(name) ?? [];
  return roots.map((root) => join(root, folder, "package.json")).find(existsSync);
}

/** On the calling thread, each of the inspector's calls is answered before it returns. */
function inspect<Result>(ask: (session: Session) => Result): Result | undefined {
  if (!process.features.inspector) return undefined;
  const session: Session = new (require("node:inspector").Session)();
  session.connect();
  try {
    return ask(session);
  } finally {
    session.disconnect();
  }
}

/** Slow, since the inspector goes through every script that is loaded. */
function listScripts(session: Session): void {
  session.on("Debugger.scriptParsed", ({ params }) => scripts.set(params.scriptId, params.url));
  session.post("Debugger.enable");
}

function locate(session: Session, code: object): string | undefined {
  // The main context's global, which is not this module's under Jest.
  const outerGlobal = require("node:vm").runInThisContext("globalThis");
  let script: string | undefined;
  const follow = (objectId = ""): void =>
    session.post("Runtime.getProperties", { objectId }, (_, found) => {
      const slot = (wanted: string) => found?.internalProperties?.find(({ name }) => name === wanted)?.value;
      const bound = slot("[[TargetFunction]]");
      if (bound) follow(bound.objectId);
      else script = slot("[[FunctionLocation]]")?.value?.scriptId;
    });
  outerGlobal.__sdkParityFunction = code;
  session.post("Runtime.evaluate", { expression: "__sdkParityFunction" }, (_, evaluated) => {
    follow(evaluated?.result.objectId);
  });
  delete outerGlobal.__sdkParityFunction;
  if (script && !scripts.has(script)) listScripts(session);
  const url = script && scripts.get(script);
  return url ? toPath(url) : undefined;
}
