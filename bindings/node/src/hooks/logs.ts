// Collects what an operation with `secrets` logs, and all that its exceptions show, for the judge to search.

import { formatWithOptions, inspect } from "node:util";
import { pointerStep } from "../runtime/plain.js";
import { running, tracedRun } from "../runtime/runs.js";
import { nextTick } from "../runtime/timers.js";
import { Patches } from "./patching.js";

declare module "../runtime/runs.js" {
  interface Run {
    readonly logs?: LogCollector;
  }
}

/** Deeper than `console.log` goes, and with nothing cut short. */
const SHOWN = {
  depth: 4,
  maxStringLength: null,
  maxArrayLength: null,
  breakLength: Number.POSITIVE_INFINITY,
};
const CAUSES = 10;

export class LogCollector {
  readonly #errors: [string, string][] = [];
  #logs = "";

  log(text: string): void {
    this.#logs += text;
  }

  /** `at` is the error's path in the observation. */
  error(at: string, error: unknown, depth = 0): void {
    if (typeof error !== "object" || error === null) {
      this.#errors.push([at, String(error)]);
      return;
    }
    const { message, cause, errors } = error as Partial<AggregateError>;
    const { cause: _, ...fields } = { ...error, message, errors, cause };
    for (const [name, value] of Object.entries(fields)) {
      const text = value instanceof Uint8Array ? Buffer.from(value).toString() : value;
      this.#errors.push([
        `${at}/${pointerStep(name)}`,
        typeof text === "string" ? text : inspect(text, SHOWN),
      ]);
    }
    if (cause !== undefined && depth < CAUSES) this.error(`${at}/cause`, cause, depth + 1);
  }

  texts(): [string, string][] {
    return [...this.#errors, ["/logs", this.#logs]];
  }
}

/** What is collected is not printed, since it may hold the secret. */
export const logWriters = new Patches((patches) => {
  const collect = (owner: object, name: string, textOf: (args: unknown[]) => string) =>
    patches.hook(owner, name, (real, args) => {
      const run = tracedRun();
      if (!run?.logs || !running.has(run)) return real();
      run.logs.log(textOf(args));
      return name.endsWith(".write") || undefined;
    });
  // Test runners have consoles of their own, which do not write to the process's streams.
  for (const name of ["log", "info", "debug", "warn", "error", "trace", "dir", "table"]) {
    collect(console, `console.${name}`, (args) => `${formatWithOptions(SHOWN, ...args)}\n`);
  }
  // Below those, for an SDK that kept `console.log` before we could patch it: Jest's sink, and then Vitest's.
  for (const name of ["_log", "_logError"]) collect(console, `console.${name}`, ([, text]) => `${text}\n`);
  collect(process, "process.emitWarning", (args) => `${formatWithOptions(SHOWN, ...args)}\n`);
  const written = (args: unknown[]) => {
    if (typeof args.at(-1) === "function") nextTick(args.at(-1) as () => void);
    return Buffer.from(args[0] as string).toString();
  };
  for (const stream of ["stdout", "stderr"] as const) {
    collect(process[stream], `process.${stream}.write`, written);
    const own = Reflect.get(console, `_${stream}`);
    if (own && own !== process[stream]) collect(own, `console._${stream}.write`, written);
  }
});
