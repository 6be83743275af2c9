// `process.exit(0)` in a handler would end a test run early, and green.

import { writeSync } from "node:fs";
import { runInThisContext } from "node:vm";
import { stackOf } from "../runtime/blame.js";
import { running, tracedRun } from "../runtime/runs.js";
import type { Patches } from "./patching.js";

export function hookExit(patches: Patches): void {
  patches.hookOnce(process, "process.exit", (real, [code]) => {
    const run = tracedRun();
    if (!run) return real();
    const error = new Error(`the operation called process.exit(${code ?? ""})`);
    run.crash(error.message, stackOf(error));
    throw error;
  });
  // An SDK may have kept the real function. Jest gives each test file a copy of `process`.
  const realProcess: NodeJS.Process = runInThisContext("process");
  const onExit = () => {
    if (running.size === 0 && !tracedRun()) return;
    writeSync(2, `crash: ${stackOf(new Error("an operation ended the process"))}\n`);
    realProcess.exitCode = 1;
  };
  realProcess.setMaxListeners(realProcess.getMaxListeners() + 1).on("exit", onExit);
  patches.onUndo(() => realProcess.off("exit", onExit).setMaxListeners(realProcess.getMaxListeners() - 1));
}

/** Vitest replaces `process.exit` by a function that throws this. */
export function isRefusedExit(error: unknown): boolean {
  return String(Object(error).message).startsWith("process.exit unexpectedly called");
}
