// Which operation the code that is running now belongs to.

import { AsyncLocalStorage } from "node:async_hooks";
import type { Exposure } from "./exposure.js";
import { call } from "./native.js";
import type { Dice } from "./seed.js";
import type { Timeline } from "./timeline.js";

export interface Run {
  readonly id: number;
  /** Whether the loopback waits to hear how much of a reply has been read. */
  readonly paced: boolean;
  readonly allowsShortCut: boolean;
  readonly timeline?: Timeline;
  readonly dice?: Dice;
  readonly exposure?: Exposure;
  /** Set once the fixture has crashed its client. From then on it hears nothing and sends nothing. */
  hasCrashed?: boolean;
  /** Ends the operation as a crash, or reports one if it has ended. */
  crash(message: string, stack: string): void;
}

const context = new AsyncLocalStorage<Run | undefined>();

/** While any operation runs, clients ignore the environment's proxy, which is a host like any other. */
class Running extends Set<Run> {
  #usersNoProxy: string | undefined;

  override add(run: Run): this {
    if (this.size === 0) {
      this.#usersNoProxy = process.env.no_proxy;
      if (this.#usersNoProxy !== "*") process.env.no_proxy = "*";
    }
    return super.add(run);
  }

  override delete(run: Run): boolean {
    const deleted = super.delete(run);
    if (deleted && this.size === 0 && this.#usersNoProxy !== "*") {
      if (this.#usersNoProxy === undefined) delete process.env.no_proxy;
      else process.env.no_proxy = this.#usersNoProxy;
    }
    return deleted;
  }
}

export const running: Set<Run> = new Running();

/** While the half only waits for late requests, the last run is blamed for untraced ones. */
export const aftermath: { last?: Run; watchers: number } = { watchers: 0 };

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
  if (running.size === 0) return tracedRun() ?? (aftermath.watchers > 0 ? aftermath.last : undefined);
  return tracedRun() ?? (running.size === 1 ? running.values().next().value : undefined);
}

/** Fails every running operation, since none can be singled out. */
export function reportUntraceable(what: string): void {
  for (const run of running) {
    call("escape", [
      run.id,
      `${what} was refused: several operations are running, and it belongs to none of them`,
    ]);
  }
}
