// Real timers, whatever a test or an SDK puts in their place.

import timers from "node:timers";
import { realOf } from "../hooks/fake-timers.js";

export const setImmediate = realOf(timers, "setImmediate");
export const setTimeout = realOf(timers, "setTimeout");
export const clearTimeout = realOf(timers, "clearTimeout");
export const nextTick = realOf(process, "nextTick");
export const monotonicNanoseconds = realOf(process, "hrtime").bigint;

export function nextTurn(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
