// An exception or a rejection that nothing caught in an operation's callbacks is a crash.

import { runInThisContext } from "node:vm";
import { messageOf, stackOf } from "../runtime/blame.js";
import { type Run, tracedRun } from "../runtime/runs.js";
import type { Patches } from "./patching.js";

export function reportUncaught(run: Run, error: unknown): void {
  // The crash that a fixture injects may surface in any callback of its client.
  if (!run.hasCrashed) run.crash(`an exception that nothing caught: ${messageOf(error)}`, stackOf(error));
}

/** Not a listener, since the test runner's own would hear of it too, and may blame another test. */
export function hookUncaught(patches: Patches, isWatched: () => boolean): void {
  patches.hookOnce(runInThisContext("process"), "process.emit", (real, [event, error]) => {
    const run = event === "uncaughtException" || event === "unhandledRejection" ? tracedRun() : undefined;
    if (!run) return real();
    reportUncaught(run, error);
    // Once the run is over, no verdict may be left to show it.
    return run.hasCrashed || isWatched() || real();
  });
}
