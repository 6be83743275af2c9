// Runs first in a worker thread that an operation has started. All that it sends is that operation's.

import { getEnvironmentData } from "node:worker_threads";
import { call } from "./native.js";
import { type Run, running } from "./runs.js";
import { installSocketHook } from "./sockets.js";
import { installThreadHook, THREAD_RUN } from "./threads.js";

const run = getEnvironmentData(THREAD_RUN) as Omit<Run, "crash"> | undefined;
// A process that the thread forks inherits its flags, and has no run.
if (run) {
  running.add({ ...run, crash: (message, stack) => call("crash_late", [run.id, message, stack]) });
  installSocketHook();
  installThreadHook();
}
