// A handler's third argument.

import { reviveAttachments } from "./attachments.js";
import type { Config, FixtureValue } from "./half.js";
import { call, callWithText, type Job, type Played, stringify } from "./native.js";
import { plainAtOnce, Unplain } from "./plain.js";
import { type Run, within } from "./runs.js";

/** A handler's third argument, and the second of a `client` function that declares one. */
export interface Context {
  /** The operation's name. */
  readonly operation: string;
  readonly config: Config;
  /** Lasts for the whole operation, across crashes and new clients: the place for a store's disk. */
  readonly state: Record<string, FixtureValue>;
  /** Aborted when the fixture cancels this step. Pass it to the SDK. */
  readonly signal: AbortSignal;
  /** The time, which is virtual under a `clock`. */
  now(): Date;
  /** Lets time pass, and the timers that fall due fire. */
  advance(milliseconds: number): Promise<void>;
  /** `prefix_1`, `prefix_2` and so on, the same in every language. The default prefix is `id`. */
  nextId(prefix?: string): string;
  /** The same as `nextId`. */
  next_id(prefix?: string): string;
  /** The callback that the fixture scripts under this name in `fakes`. */
  fake(name: string): (...args: FixtureValue[]) => FixtureValue;
  /** Marks a place at which a step may ask for a crash, which throws from here, or a cancellation. */
  boundary(name: string): void;
}

/** What a context needs of the operation under way. */
export interface Stage {
  readonly job: Job;
  readonly state: Context["state"];
  /** That of the step under way. */
  readonly signal: AbortSignal;
  strike(): void;
}

/** The longest delay of one timer. */
const LONGEST_MS = 2 ** 31 - 1;

export async function advance(milliseconds: number): Promise<void> {
  for (let left = milliseconds; left > 0; left -= LONGEST_MS) {
    await new Promise((resolve) => setTimeout(resolve, Math.min(left, LONGEST_MS)));
  }
}

/** The context of one client, whose `run` ends if it crashes. */
export function contextOf(stage: Stage, run: Run): Context {
  const { id, operation, config } = stage.job;
  const requireAlive = () => {
    if (run.hasCrashed) throw new Error("sdk-parity: the fixture has crashed this client");
  };
  const nextId = (prefix = "id") => {
    requireAlive();
    return call("next_id", [id, prefix]);
  };
  return {
    operation,
    config,
    state: stage.state,
    get signal() {
      return stage.signal;
    },
    now: () => within(run, () => new Date()),
    advance,
    nextId,
    next_id: nextId,
    fake:
      (name) =>
      (...args) => {
        requireAlive();
        return play(run, name, args);
      },
    boundary(name) {
      if (!run.hasCrashed && call("reach", [id, name])) stage.strike();
      requireAlive();
    },
  };
}

function play(run: Run, name: string, args: unknown[]): unknown {
  let text: string;
  try {
    text = plainAtOnce(args);
  } catch (error) {
    if (!(error instanceof Unplain)) throw error;
    const why = `the fake \`${name}\` got ${error.found} at /${error.steps.join("/")}, which has no JSON form`;
    run.crash(why, "");
    throw new Error(why);
  }
  const played: Played = JSON.parse(callWithText("call_fake", `[${run.id},${stringify(name)},${text}]`));
  if (played.throws !== null) throw new Error(played.throws);
  reviveAttachments(played);
  return played.input;
}
