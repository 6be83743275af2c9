// Real timers, taken before a test or an SDK can replace them with fake ones.

import timers from "node:timers";

export const { setImmediate, setTimeout, clearTimeout } = timers;
export const { nextTick } = process;
export const monotonicNanoseconds = process.hrtime.bigint;

export function nextTurn(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
