// `process.exit(0)` in a handler would end a test run early, and green.

import { writeSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { runInThisContext } from "node:vm";
import { stackOf } from "./blame.js";
import { running, tracedRun } from "./runs.js";

let installed = false;

export function installExitHook(): void {
  if (installed) return;
  installed = true;
  const { exit } = process;
  process.exit = (code) => {
    const run = tracedRun();
    if (!run) return exit.call(process, code);
    const error = new Error(`the operation called process.exit(${code ?? ""})`);
    run.crash(error.message, stackOf(error));
    throw error;
  };
  syncBuiltinESMExports();
  // An SDK may have kept the real function. Jest gives each test file a copy of `process`.
  const realProcess: NodeJS.Process = runInThisContext("process");
  realProcess.setMaxListeners(realProcess.getMaxListeners() + 1).on("exit", () => {
    if (running.size === 0 && !tracedRun()) return;
    writeSync(2, `crash: ${stackOf(new Error("an operation ended the process"))}\n`);
    realProcess.exitCode = 1;
  });
}

/** Vitest replaces `process.exit` by a function that throws this. */
export function isRefusedExit(error: unknown): boolean {
  return String(Object(error).message).startsWith("process.exit unexpectedly called");
}
