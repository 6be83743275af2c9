// Runs one operation within its time limit.

import { messageOf, stackOf } from "./blame.js";
import { installExitHook } from "./exits.js";
import type { Half } from "./half.js";
import { call, type Options, type Started } from "./native.js";
import { crash, type Outcome } from "./outcomes.js";
import { poll } from "./polling.js";
import { aftermath, running } from "./runs.js";
import { Scene } from "./scene.js";
import { offerShortCut } from "./short-cut.js";
import { closeConnections, hasConnections, installSocketHook } from "./sockets.js";
import { monotonicNanoseconds, nextTurn, sleep } from "./timers.js";

const TIMEOUT: Outcome = '"interrupted":"timeout"';
const RUNAWAY: Outcome = '"interrupted":"runaway"';

/** The connections of the last operation, on their way out. */
let closing: Promise<unknown> | undefined;

/** Not `--inspect-port`: a new `node --test` gives that to every test file. */
const DEBUGGER = /--inspect(?:-brk|-wait)?(?![\w-])|js-debug/;
const watchdog = !DEBUGGER.test(`${process.execArgv} ${process.env.NODE_OPTIONS}`);

export function optionsOf(half: Half): Options {
  return { rewrite_urls: half.urls === "rewrite", paces: true, rounds_integers: true, watchdog };
}

/** Runs a started operation, and gives what `finish` makes of its `done` message. */
export async function perform<Result>(
  half: Half,
  started: Started,
  finish: (done: string) => Result,
): Promise<Result> {
  const { job } = started;
  installSocketHook();
  installExitHook();
  offerShortCut();
  let end: (outcome: Outcome) => void = () => {};
  const ended = new Promise<Outcome>((resolve) => {
    end = resolve;
  });
  let crashed: Outcome | undefined;
  const scene: Scene = new Scene(half, started, (message, stack) => {
    crashed ??= crash(message, stack);
    if (running.has(scene.run)) end(crashed);
    else call("crash_late", [job.id, message, stack]);
  });
  if (closing) await closing;
  const deadline = monotonicNanoseconds() + BigInt(job.timeout_ms) * 1_000_000n;
  const isOverdue = () => monotonicNanoseconds() >= deadline;
  const stopWatching = poll(() => {
    if (call("is_runaway", job.id)) end(RUNAWAY);
    else if (isOverdue()) end(TIMEOUT);
  });
  scene.play().then(
    // No timer can fire while a handler blocks, so one that returns too late is caught here.
    (outcome) => end(isOverdue() ? TIMEOUT : outcome),
    (error) => scene.run.crash(messageOf(error), stackOf(error)),
  );
  const outcome = await ended;
  stopWatching();
  const exposed = scene.leave();
  const result = finish(`{"id":${job.id},${crashed ?? outcome}${exposed}}`);
  // A request that was already handed a connection writes it by the next turn, and is seen as late.
  closing = hasConnections() ? nextTurn().then(closeConnections) : undefined;
  if (closing) await closing;
  return result;
}

/** Waits for requests that operations have left behind. */
export async function settle(milliseconds: number): Promise<void> {
  aftermath.watchers += 1;
  await sleep(milliseconds);
  while (!call("is_settled", null)) await sleep(5);
  aftermath.watchers -= 1;
}
