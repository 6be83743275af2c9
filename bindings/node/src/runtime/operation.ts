// Runs one operation within its time limit.

import type { Half } from "../half.js";
import { closeConnections, hasConnections } from "../hooks/sockets.js";
import { messageOf, stackOf } from "./blame.js";
import { Executor } from "./executor.js";
import { countedNanoseconds } from "./limit.js";
import { type CutShort, call, type Options, type Started, stringify } from "./native.js";
import { poll } from "./polling.js";
import { lateRequests, running } from "./runs.js";
import { nextTurn, sleep } from "./timers.js";

const TIMEOUT: CutShort = { interrupted: "timeout" };
const RUNAWAY: CutShort = { interrupted: "runaway" };

/** The connections of the last operation, on their way out. */
let closing: Promise<unknown> | undefined;

/** Not `--inspect-port`: a new `node --test` gives that to every test file. */
const DEBUGGER = /--inspect(?:-brk|-wait)?(?![\w-])|js-debug/;
const watchdog = !DEBUGGER.test(`${process.execArgv} ${process.env.NODE_OPTIONS}`);

export function optionsOf(half: Half): Options {
  return { rewrite_urls: half.urls === "rewrite", paces: true, rounds_integers: true, watchdog };
}

/** Runs a started operation, and gives what `finish` makes of the message that says how it ended. */
export async function perform<Result>(
  half: Half,
  started: Started,
  finish: (done: string) => Result,
): Promise<Result> {
  const { job } = started;
  let end: (cutShort?: CutShort) => void = () => {};
  const ended = new Promise<CutShort | undefined>((resolve) => {
    end = resolve;
  });
  let crashed: CutShort | undefined;
  const executor: Executor = new Executor(half, started, (message, stack) => {
    crashed ??= { crash: { message, stack } };
    if (running.has(executor.run)) end(crashed);
    else call("crash_late", [job.id, message, stack]);
  });
  if (closing) await closing;
  const deadline = countedNanoseconds() + BigInt(job.timeout_ms) * 1_000_000n;
  const isOverdue = () => countedNanoseconds() >= deadline;
  const stopWatching = poll(() => {
    if (call("is_runaway", job.id)) end(RUNAWAY);
    else if (isOverdue()) end(TIMEOUT);
  });
  executor.serve().then(
    // No timer can fire while a handler blocks, so one that returns too late is caught here.
    () => end(isOverdue() ? TIMEOUT : undefined),
    (error) => executor.run.crash(messageOf(error), stackOf(error)),
  );
  const cutShort = await ended;
  stopWatching();
  const result = finish(stringify({ id: job.id, ...(crashed ?? cutShort), exposed: executor.end() }));
  // Decided now, as the mock decides to hang up: an operation that starts meanwhile waits for `closing`.
  const wasLast = running.size === 0;
  // A request that was already handed a connection writes it by the next turn, and is seen as late.
  closing = wasLast && hasConnections() ? nextTurn().then(closeConnections) : undefined;
  if (closing) await closing;
  return result;
}

/** Waits for requests that operations have left behind. */
export async function settle(milliseconds: number): Promise<void> {
  lateRequests.watchers += 1;
  await sleep(milliseconds);
  while (!call("is_settled", null)) await sleep(5);
  lateRequests.watchers -= 1;
}
