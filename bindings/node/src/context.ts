// A handler's third argument.

import type { Config, FixtureValue } from "./half.js";
import { reviveAttachments } from "./runtime/attachments.js";
import { call, callWithText, type FakeAnswer, type Job, stringify } from "./runtime/native.js";
import { plainAtOnce } from "./runtime/plain.js";
import { type Run, within } from "./runtime/runs.js";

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
export interface ContextOwner {
  readonly job: Job;
  readonly state: Context["state"];
  /** That of the step under way. */
  readonly signal: AbortSignal;
  interrupt(): void;
}

/** The longest delay of one timer. */
const LONGEST_MS = 2 ** 31 - 1;

export async function advance(milliseconds: number): Promise<void> {
  for (let left = milliseconds; left > 0; left -= LONGEST_MS) {
    await new Promise((resolve) => setTimeout(resolve, Math.min(left, LONGEST_MS)));
  }
}

/** The context of one client, whose `run` ends if it crashes. */
export function contextOf(owner: ContextOwner, run: Run): Context {
  const { id, operation, config } = owner.job;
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
    state: owner.state,
    get signal() {
      return owner.signal;
    },
    now: () => within(run, () => new Date()),
    advance,
    nextId,
    next_id: nextId,
    fake:
      (name) =>
      (...args) => {
        requireAlive();
        return callFake(run, name, args);
      },
    boundary(name) {
      if (!run.hasCrashed && call("reach", [id, name])) owner.interrupt();
      requireAlive();
    },
  };
}

function callFake(run: Run, name: string, args: unknown[]): unknown {
  const answer: FakeAnswer = JSON.parse(
    callWithText("call_fake", `[${run.id},${stringify(name)},${plainAtOnce(args)}]`),
  );
  if (answer.is_crash) run.crash(String(answer.throws), "");
  if (answer.throws !== null) throw new Error(answer.throws);
  reviveAttachments(answer);
  return answer.input;
}
