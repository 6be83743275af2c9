// Runs first in a worker thread that an operation, or a half under the command, has started.

import { syncBuiltinESMExports } from "node:module";
import { getEnvironmentData } from "node:worker_threads";
import { call } from "../runtime/native.js";
import { lateRequests, type Run } from "../runtime/runs.js";
import { guard } from "./guard.js";
import { hookNames } from "./names.js";
import { Patches } from "./patching.js";
import { hookProxies } from "./proxy.js";
import { hookSockets } from "./sockets.js";
import { LATEST_RUN, REFUSALS, THREAD_DATA, type ThreadData, workerClass } from "./threads.js";

const data = getEnvironmentData(THREAD_DATA) as ThreadData | undefined;
let latest: Run | undefined;

function latestRun({ run, shared }: ThreadData): Run | undefined {
  const { id, paced } = run ?? { id: shared[LATEST_RUN] ?? -1, paced: true };
  if (id >= 0 && id !== latest?.id) {
    latest = { id, paced, crash: (message, stack) => call("crash_late", [id, message, stack]) };
  }
  return latest;
}

// A process that the thread forks inherits its flags, and has no data.
if (data) {
  // Nothing is traced here, so all traffic goes to this run.
  Object.defineProperties(lateRequests, { watchers: { value: 1 }, last: { get: () => latestRun(data) } });
  guard.ownsProcess = true;
  guard.onUnclaimed = () => data.shared.fill(1, REFUSALS);
  for (const hook of [hookSockets, hookNames, hookProxies]) new Patches(hook).hold();
  workerClass.hold();
  syncBuiltinESMExports();
}
