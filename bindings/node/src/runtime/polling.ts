// One timer for all that must be looked at while operations run, since setting a timer is slow.

import { outside } from "./runs.js";
import { setTimeout } from "./timers.js";

const POLL_MS = 50;

const checks = new Set<() => void>();
let timer: NodeJS.Timeout | undefined;

/** Calls `check` now and then, and keeps the process alive, until the result is called. */
export function poll(check: () => void): () => void {
  checks.add(check);
  timer ??= outside(() => setTimeout(tick, POLL_MS));
  timer.ref();
  return () => {
    checks.delete(check);
    if (checks.size === 0) timer?.unref();
  };
}

function tick(): void {
  timer = checks.size > 0 ? setTimeout(tick, POLL_MS) : undefined;
  for (const check of checks) check();
}
