// Runs one operation, and says how its handler ended. Nothing here knows what is expected.

import { reviveAttachments } from "./attachments.js";
import { isHalfsOwnBug, messageOf, stackOf } from "./blame.js";
import { installExitHook, isRefusedExit } from "./exits.js";
import { fileOf, type Half, type Handler } from "./half.js";
import { call, type Job, type Options, type Started, stringify } from "./native.js";
import { plain, Unplain } from "./plain.js";
import { aftermath, type Run, running, within } from "./runs.js";
import { closeConnections, installSocketHook } from "./sockets.js";
import { clearTimeout, monotonicNanoseconds, nextTurn, setTimeout, sleep } from "./timers.js";

/** The members of a `done` message that say how it ended, as JSON text. */
type Outcome = string;

const POLL_MS = 50;

/** The connections of the last operation, on their way out. */
let closing: Promise<unknown> | undefined;

export function optionsOf(half: Half): Options {
  const isDebugged = /--inspect|js-debug/.test(`${process.execArgv} ${process.env.NODE_OPTIONS}`);
  return { rewrite_urls: half.urls === "rewrite", paces: true, rounds_integers: true, watchdog: !isDebugged };
}

/** Runs a started operation, and gives what `finish` makes of its `done` message. */
export async function perform<Result>(
  half: Half,
  started: Started,
  finish: (done: string) => Result,
): Promise<Result> {
  const { job, paced } = started;
  installSocketHook();
  installExitHook();
  let end: (outcome: Outcome) => void = () => {};
  const ended = new Promise<Outcome>((resolve) => {
    end = resolve;
  });
  let crashed: Outcome | undefined;
  const run: Run = {
    id: job.id,
    paced,
    crash(message, stack) {
      crashed ??= crash(message, stack);
      if (running.has(run)) end(crashed);
      else call("crash_late", [job.id, message, stack]);
    },
  };
  running.add(run);
  aftermath.last = run;
  await closing;
  const stopWatching = watch(job, end);
  within(run, () => observe(half, job)).then(end, (error) => run.crash(messageOf(error), stackOf(error)));
  const outcome = await ended;
  stopWatching();
  running.delete(run);
  const result = finish(`{"id":${job.id},${crashed ?? outcome}}`);
  // A request that was already handed a connection writes it by the next turn, and is seen as late.
  closing = nextTurn().then(closeConnections);
  await closing;
  return result;
}

/** Waits for requests that operations have left behind. */
export async function settle(milliseconds: number): Promise<void> {
  aftermath.watchers += 1;
  await sleep(milliseconds);
  while (!call("is_settled", null)) await sleep(5);
  aftermath.watchers -= 1;
}

/** Ends the operation at its time limit, or once it is a retry loop. */
function watch(job: Job, end: (outcome: Outcome) => void): () => void {
  const deadline = monotonicNanoseconds() + BigInt(job.timeout_ms) * 1_000_000n;
  const check = (): void => {
    if (call("is_runaway", job.id)) end('"interrupted":"runaway"');
    else if (monotonicNanoseconds() >= deadline) end('"interrupted":"timeout"');
    else timer = setTimeout(check, POLL_MS);
  };
  let timer = setTimeout(check, Math.min(POLL_MS, job.timeout_ms + 1));
  return () => clearTimeout(timer);
}

async function observe(half: Half, job: Job): Promise<Outcome> {
  const handler = Object.hasOwn(half.handlers, job.handler) ? half.handlers[job.handler] : undefined;
  if (!handler) return crash(`the half has no handler \`${job.handler}\``, "");
  reviveAttachments(job);
  const began = monotonicNanoseconds();
  let client: unknown;
  try {
    client = await half.client(job.config);
  } catch (error) {
    return crashIn("the half's `client` function", error);
  }
  const outcome = await callHandler(half, handler, client, job);
  try {
    await half.close?.(client);
  } catch (error) {
    return crashIn("the half's `close` function", error);
  }
  // No timer can fire while a handler blocks, so one that returns too late is caught here.
  return monotonicNanoseconds() - began > BigInt(job.timeout_ms) * 1_000_000n
    ? '"interrupted":"timeout"'
    : outcome;
}

async function callHandler(
  half: Half,
  handler: Handler<unknown>,
  client: unknown,
  job: Job,
): Promise<Outcome> {
  const items: string[] = [];
  try {
    const context = { operation: job.operation, config: job.config };
    return `"result":${await plain(await handler(client, job.input, context), items)}`;
  } catch (error) {
    if (error instanceof Unplain) return unplain("result", error);
    if (isRefusedExit(error)) return crash("the operation called process.exit", stackOf(error));
    if (isHalfsOwnBug(error, fileOf(half), handler)) return crashIn("a bug in the half: its handler", error);
    return describeError(half, error, items);
  }
}

async function describeError(half: Half, error: unknown, items: string[]): Promise<Outcome> {
  try {
    const described = await plain(
      half.error ? await half.error(error) : { message: messageOf(error).toWellFormed() },
    );
    return `"error":${described},"items":[${items.join(",")}],"stack":${stringify(stackOf(error))}`;
  } catch (failure) {
    if (failure instanceof Unplain) return unplain("error", failure);
    const stacks = `${stackOf(failure)}\nwhile it described ${stackOf(error)}`;
    return crash(`the half's \`error\` function threw: ${messageOf(failure)}`, stacks);
  }
}

function unplain(root: string, { steps, found }: Unplain): Outcome {
  return `"unplain":${stringify({ path: ["", root, ...steps].join("/"), found })}`;
}

function crashIn(place: string, error: unknown): Outcome {
  return crash(`${place} threw: ${messageOf(error)}`, stackOf(error));
}

function crash(message: string, stack: string): Outcome {
  return `"crash":${stringify({ message, stack })}`;
}
