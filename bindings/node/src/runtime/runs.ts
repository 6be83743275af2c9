// Which operation the code that is running now belongs to.

import { AsyncLocalStorage } from "node:async_hooks";

/** The hooks add its clock, its seed and its logs. */
export interface Run {
  readonly id: number;
  /** Whether the loopback waits to hear how much of a reply has been read. */
  readonly paced: boolean;
  /** Set once the fixture has crashed its client. From then on it hears nothing and sends nothing. */
  hasCrashed?: boolean;
  /** Ends the operation as a crash, or reports one if it has ended. */
  crash(message: string, stack: string): void;
}

const context = new AsyncLocalStorage<Run | undefined>();

export const running = new Set<Run>();

/** While the half only waits for late requests, the last run is blamed for untraced ones. */
export const lateRequests: { last?: Run; watchers: number } = { watchers: 0 };

export function within<Result>(run: Run, work: () => Result): Result {
  return context.run(run, work);
}

/** For work of our own, which must keep to real time. */
export function outside<Result>(work: () => Result): Result {
  return context.run(undefined, work);
}

/** The run that started the current chain of callbacks, whether or not it has ended. */
export function tracedRun(): Run | undefined {
  return context.getStore();
}

/** The traced run, or else the only one that it can be. None outside operations, or among several. */
export function currentRun(): Run | undefined {
  if (running.size === 0) return tracedRun() ?? (lateRequests.watchers > 0 ? lateRequests.last : undefined);
  return tracedRun() ?? (running.size === 1 ? running.values().next().value : undefined);
}
