// Follows an operation into the worker threads that it starts. Each has a `net` module of its own,
// which the socket hook has not touched.

import { join } from "node:path";
import threads, { type Worker, type WorkerOptions } from "node:worker_threads";
import { call } from "../runtime/native.js";
import { type Run, tracedRun } from "../runtime/runs.js";
import { guard, unclaimed } from "./guard.js";
import { Patches } from "./patching.js";

/** What a hooked thread is told. It works for its own run if it has one, and else for the latest. */
export interface ThreadData {
  readonly run?: Pick<Run, "id" | "paced">;
  /** Shared by all threads: the id of the latest run, and the number of refusals before the first. */
  readonly shared: Float64Array;
}

export const THREAD_DATA = "sdk-parity.thread";
export const [LATEST_RUN, REFUSALS] = [0, 1];

const PRELOAD = ["--require", join(__dirname, "thread-preload.js")];
const UNHOOKED =
  "a worker thread was stopped, since its sockets cannot be guarded: import sdk-parity before the SDK";

const inherited = threads.getEnvironmentData(THREAD_DATA) as ThreadData | undefined;
const shared =
  inherited?.shared ?? new Float64Array(new SharedArrayBuffer(16)).fill(-1, LATEST_RUN, REFUSALS);
let isStartingHooked = false;

export const workerClass = new Patches((patches) => {
  const hooked = new Proxy(threads.Worker, {
    construct(target, [file, options], newTarget) {
      const start = (given: WorkerOptions): Worker => Reflect.construct(target, [file, given], newTarget);
      const run = owner();
      const needsHooks = (run || guard.ownsProcess) && !isStartingHooked;
      return needsHooks ? startHooked(run, start, options ?? {}) : start(options);
    },
  });
  patches.replace(threads, "worker_threads.Worker", hooked);
  // Node publishes this from the constructor, long before the thread has run any of its code.
  patches.subscribe("worker_threads", (message) => {
    const run = owner();
    if (!run || isStartingHooked) return;
    void (message as { worker: Worker }).worker.terminate();
    call("escape", [run.id, UNHOOKED]);
  });
});

export function announceRun(id: number): void {
  shared[LATEST_RUN] = id;
}

/** What any thread was refused before the first operation. */
export function takeUnclaimed(): string[] {
  if (shared[REFUSALS]) unclaimed.push("a connection from a worker thread was refused");
  shared[REFUSALS] = 0;
  return unclaimed.splice(0);
}

/** In a hooked thread nothing is traced, and its one run owns the threads that it starts. */
function owner(): ThreadData["run"] {
  return tracedRun() ?? inherited?.run;
}

function startHooked(
  run: ThreadData["run"],
  start: (options: WorkerOptions) => Worker,
  options: WorkerOptions,
): Worker {
  const startWith = (flags: string[]) => start({ ...options, execArgv: [...PRELOAD, ...flags] });
  threads.setEnvironmentData(THREAD_DATA, { run: run && { id: run.id, paced: run.paced }, shared });
  isStartingHooked = true;
  try {
    return startWith(options.execArgv ?? process.execArgv);
  } catch (error) {
    // A thread inherits the flags of the whole process, but cannot be given them.
    if (options.execArgv || Object(error).code !== "ERR_WORKER_INVALID_EXEC_ARGV") throw error;
    return startWith([]);
  } finally {
    isStartingHooked = false;
    threads.setEnvironmentData(THREAD_DATA, inherited as ThreadData);
  }
}
