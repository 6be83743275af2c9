// Sets up what one operation asks for: a clock, a seed, variables, and the collection of its logs.

import { syncBuiltinESMExports } from "node:module";
import { call, type Job } from "../runtime/native.js";
import { virtualTime } from "./clock.js";
import { setVariables } from "./environment.js";
import { LogCollector, logWriters } from "./logs.js";
import { randomSources, SeededRandom } from "./seed.js";
import { announceRun, takeUnclaimed } from "./threads.js";
import { Timeline } from "./timeline.js";

/** Spread it into the operation's `Run`. */
export interface OperationHooks {
  readonly timeline?: Timeline;
  readonly random?: SeededRandom;
  readonly logs?: LogCollector;
  /** Gives real time, randomness and the environment back. */
  endHooks(): void;
}

/** `clockMs` is where virtual time starts, and `interrupt` is called when a step's fault is due. */
export function operationHooks(
  { id, seed, env = {}, expose: collectsLogs }: Job,
  clockMs: number | null,
  interrupt: () => void,
): OperationHooks {
  for (const refused of takeUnclaimed()) call("escape", [id, `before the first operation, ${refused}`]);
  announceRun(id);
  // The half may have changed it while it was imported.
  if (process.env.no_proxy !== "*") process.env.no_proxy = "*";
  const variablesBefore = setVariables(env);
  const wanted = [
    clockMs !== null && virtualTime,
    seed !== undefined && randomSources,
    collectsLogs && logWriters,
  ];
  const releases = wanted.flatMap((patches) => (patches ? [patches.hold()] : []));
  if (releases.length > 0) syncBuiltinESMExports();
  const timeline = clockMs === null ? undefined : new Timeline(id, clockMs, interrupt);
  const random = seed === undefined ? undefined : new SeededRandom(seed);
  const endHooks = () => {
    timeline?.end();
    setVariables(variablesBefore);
    for (const release of releases) release();
    if (releases.length > 0) syncBuiltinESMExports();
    if (random) random.hasEnded = true;
  };
  return { timeline, random, logs: collectsLogs ? new LogCollector() : undefined, endHooks };
}
