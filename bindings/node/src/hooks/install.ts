// Installs the hooks for a run, and restores everything after the last one.

import { createHook } from "node:async_hooks";
import { syncBuiltinESMExports } from "node:module";
import { type Loaded, ParityError } from "../runtime/native.js";
import { outside, tracedRun } from "../runtime/runs.js";
import { timeReaders } from "./clock.js";
import { followCompiling } from "./compiling.js";
import { hookExit } from "./exits.js";
import { hookFakeTimers } from "./fake-timers.js";
import { guard } from "./guard.js";
import { logWriters } from "./logs.js";
import { hookNames } from "./names.js";
import { Patches } from "./patching.js";
import { hookProxies } from "./proxy.js";
import { randomSources } from "./seed.js";
import { hookSockets } from "./sockets.js";
import { takeUnclaimed, workerClass } from "./threads.js";
import { hookUncaught } from "./uncaught.js";

let runs = 0;

/** What an SDK may keep a reference to while it is imported. These do nothing outside an operation. */
const keptByImports = new Patches((patches) => {
  for (const each of [timeReaders, randomSources, logWriters, workerClass]) patches.onUndo(each.hold());
});
let endImports: (() => void) | undefined;

const guarding = new Patches((patches) => {
  hookSockets(patches);
  hookNames(patches);
  hookExit(patches);
  hookUncaught(patches, () => runs > 0);
  patches.onUndo(workerClass.hold());
});

const wholeRun = new Patches((patches) => {
  hookFakeTimers(patches);
  hookProxies(patches);
  followCompiling(patches);
  patches.onUndo(guarding.hold());
});

/** After a run, the guard comes back for each callback that one of its operations left behind. */
const inLateCallback: ((() => void) | undefined)[] = [];
const lateCallbacks = createHook({
  // Patching can schedule a tick. If that were traced to the operation too, this would never end.
  before: () =>
    void inLateCallback.push(runs === 0 && tracedRun() ? outside(() => guarding.hold()) : undefined),
  after() {
    const release = inLateCallback.pop();
    if (release) outside(release);
  },
});

export function holdUntilFirstRun(): void {
  endImports ??= keptByImports.hold();
  syncBuiltinESMExports();
}

/** For a test or a `verify`. Runs may overlap. Call the result once, at the end. */
export function installHooks({ tests }: Loaded): () => void {
  endImports?.();
  const releases = [wholeRun.hold()];
  // An SDK may be imported in one operation, and be given a clock, a seed or secrets in a later one.
  if (tests.some((test) => test.runs_alone)) releases.unshift(keptByImports.hold());
  runs += 1;
  // From the start, since it hears only of promises that are made while it is on.
  lateCallbacks.enable();
  syncBuiltinESMExports();
  return () => {
    runs -= 1;
    for (const release of releases) release();
    syncBuiltinESMExports();
  };
}

/** For a process of our own: installs the hooks for good, and then imports the half. */
export async function loadGuarded<Half>(load: () => Promise<Half>): Promise<Half> {
  wholeRun.hold();
  runs += 1;
  guard.ownsProcess = true;
  syncBuiltinESMExports();
  return load().finally(() => {
    const [refused] = takeUnclaimed();
    if (refused === undefined) return;
    throw new ParityError(
      `while the half was imported, ${refused}\n` +
        "  help: a half may connect only during an operation, and only to the hosts in `config`. " +
        "Build clients in `client`. Talk to a helper program through its stdin and stdout.",
    );
  });
}
