// The time that counts against an operation's limit. Work of our own, such as reading types, does not.

import { call } from "./native.js";
import { outside } from "./runs.js";
import { monotonicNanoseconds } from "./timers.js";

/** Under the command, which keeps the limit too, the worker passes each pause on. */
export const pauses: { listener?: (isPaused: boolean) => void } = {};

let pausedNanoseconds = 0n;

export function countedNanoseconds(): bigint {
  return monotonicNanoseconds() - pausedNanoseconds;
}

/** It blocks the process, so every running operation gets the time back, and no virtual clock moves. */
export function withLimitPaused<Result>(work: () => Result): Result {
  const announce = (isPaused: boolean) => {
    call("pause_limit", isPaused);
    pauses.listener?.(isPaused);
  };
  return outside(() => {
    const start = monotonicNanoseconds();
    announce(true);
    try {
      return work();
    } finally {
      announce(false);
      pausedNanoseconds += monotonicNanoseconds() - start;
    }
  });
}
