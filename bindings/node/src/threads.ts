// Follows an operation into the worker threads that it starts. Each has a `net` module of its own,
// which the socket hook has not touched.

import { subscribe } from "node:diagnostics_channel";
import { syncBuiltinESMExports } from "node:module";
import { join } from "node:path";
import threads, { type Worker, type WorkerOptions } from "node:worker_threads";
import { call } from "./native.js";
import { type Run, running, tracedRun } from "./runs.js";

export const THREAD_RUN = "sdk-parity.run";

const PRELOAD = ["--require", join(__dirname, "thread-preload.js")];
const UNHOOKED =
  "a worker thread was stopped, since its sockets cannot be guarded: import sdk-parity before the SDK";

let installed = false;
let isStartingHooked = false;

export function installThreadHook(): void {
  if (installed) return;
  installed = true;
  threads.Worker = new Proxy(threads.Worker, {
    construct(target, [file, options], newTarget) {
      const start = (given: WorkerOptions): Worker => Reflect.construct(target, [file, given], newTarget);
      const run = owner();
      return run ? startHooked(run, start, options ?? {}) : start(options);
    },
  });
  syncBuiltinESMExports();
  // Node publishes this from the constructor, long before the thread has run any of its code.
  subscribe("worker_threads", (message) => {
    const run = owner();
    if (!run || isStartingHooked) return;
    void (message as { worker: Worker }).worker.terminate();
    call("escape", [run.id, UNHOOKED]);
  });
}

/** In a hooked thread nothing is traced, and its one run owns the threads that it starts. */
function owner(): Run | undefined {
  return tracedRun() ?? (threads.getEnvironmentData(THREAD_RUN) ? running.values().next().value : undefined);
}

function startHooked(run: Run, start: (options: WorkerOptions) => Worker, options: WorkerOptions): Worker {
  const startWith = (flags: string[]) => start({ ...options, execArgv: [...PRELOAD, ...flags] });
  const inherited = threads.getEnvironmentData(THREAD_RUN);
  threads.setEnvironmentData(THREAD_RUN, { id: run.id, paced: run.paced });
  isStartingHooked = true;
  try {
    return startWith(options.execArgv ?? process.execArgv);
  } catch (error) {
    // A thread inherits the flags of the whole process, but cannot be given them.
    if (options.execArgv || Object(error).code !== "ERR_WORKER_INVALID_EXEC_ARGV") throw error;
    return startWith([]);
  } finally {
    isStartingHooked = false;
    threads.setEnvironmentData(THREAD_RUN, inherited);
  }
}
