// One test for each operation, under node:test, Vitest or Jest.

import { writeSync } from "node:fs";
import { type Half, unwrapped } from "./half.js";
import { installHooks } from "./hooks/install.js";
import { call, type Verdict } from "./runtime/native.js";
import { settle } from "./runtime/operation.js";
import { judgeOperation, loadSuite, ParityFailure } from "./runtime/suite.js";
import { nextTurn } from "./runtime/timers.js";

/** A test runner's `test` or `it`, or its `test.concurrent`. */
// biome-ignore lint/suspicious/noExplicitAny: each runner has overloads of its own
export type TestFunction = (name: string, body: any, timeout?: any) => unknown;

type Runner = TestFunction & { skip?: TestFunction };
type TestContext = {
  diagnostic?: (line: string) => void;
  annotate?: (text: string) => unknown;
  task?: { suite?: Suite; file?: Suite };
};
type Suite = { tasks?: { name: string; mode: string }[] };

const FINAL_TEST = "no late request, and no handler without an operation";
/** The runner's own limit stays behind ours, so that the failure is the core's. */
const RUNNER_MARGIN_MS = 10_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * Registers a test for each operation in `fixtures`, and a last one for late requests and unused
 * handlers. A relative path starts from the current folder.
 */
export function registerTests<Client>(test: TestFunction, fixtures: string | URL, half: Half<Client>): void {
  half = unwrapped(half);
  const loaded = loadSuite(half, fixtures);
  const underWay = new Set<Promise<Verdict>>();
  const register = (
    name: string,
    timeout: number,
    judge: (context?: TestContext) => Promise<Verdict> | Verdict,
  ) => {
    async function body(): Promise<void> {
      // For each test, since a name filter may leave the last one out.
      const restoreHooks = installHooks(loaded);
      try {
        // biome-ignore lint/complexity/noArguments: Jest would take a named parameter for a `done` callback
        await report(await judge(arguments[0]), arguments[0]);
      } finally {
        // Node tells of a rejection that nothing handled only at the end of the turn.
        await nextTurn();
        restoreHooks();
      }
    }
    test(name, body, Math.min(timeout + RUNNER_MARGIN_MS, LONGEST_TIMER_MS));
  };
  const run = (index: number): Promise<Verdict> => {
    const verdict = judgeOperation(half, loaded, index);
    underWay.add(verdict);
    return verdict.finally(() => underWay.delete(verdict));
  };
  let isSettled = true;
  const close = async (audit: boolean): Promise<Verdict> => {
    // Under `test.concurrent`, operations may still be running, or may start while this waits.
    do {
      await Promise.allSettled(underWay);
      await settle(loaded.settle_ms);
    } while (underWay.size > 0);
    isSettled = true;
    return call("close", [loaded.suite, audit]);
  };
  // A name filter may leave the last test out, and late requests still count.
  const { afterAll } = globalThis as { afterAll?: (body: () => Promise<void>, timeout: number) => void };
  const runAndWatch = async (index: number, context?: TestContext): Promise<Verdict> => {
    isSettled = false;
    const verdict = await run(index);
    if (afterAll || verdict.status === "fail" || isWatchedLater(context)) return verdict;
    const late = await close(false);
    return late.status === "fail" ? late : verdict;
  };
  let longest = 0;
  for (const [index, { name, timeout_ms, verdict }] of loaded.tests.entries()) {
    longest = Math.max(longest, timeout_ms);
    if (verdict?.status === "unsupported") skip(test, `${name} (unsupported, ${verdict.rows[0]?.reason})`);
    else register(name, timeout_ms, (context) => verdict ?? runAndWatch(index, context));
  }
  const closeIfLeftOut = async () => {
    if (isSettled) return;
    const restoreHooks = installHooks(loaded);
    await report(await close(false).finally(restoreHooks), undefined);
  };
  afterAll?.(closeIfLeftOut, loaded.settle_ms + RUNNER_MARGIN_MS);
  // node:test outlives its tests while a timer is pending.
  process.setMaxListeners(process.getMaxListeners() + 1).once("exit", () => {
    const { status, message } = call("close", [loaded.suite, false]);
    if (status !== "fail") return;
    writeSync(2, `${message}\n`);
    process.exitCode = 1;
  });
  register(FINAL_TEST, longest + loaded.settle_ms, () => close(true));
}

/** Whether node:test's exit, or Vitest's run of the last test, will show what an operation does late. */
function isWatchedLater(context: TestContext | undefined): boolean {
  const { tasks = [] } = context?.task?.suite ?? context?.task?.file ?? {};
  return !!context?.diagnostic || tasks.some(({ name, mode }) => name === FINAL_TEST && mode !== "skip");
}

async function report(verdict: Verdict, context: TestContext | undefined): Promise<void> {
  const { status, headline } = verdict;
  if (status === "fail") throw new ParityFailure(verdict);
  if (status === "pass") return;

  if (context?.diagnostic) context.diagnostic(headline);
  else if (context?.annotate) await context.annotate(headline);
  else process.stderr.write(`${headline}\n`);
}

function skip(test: Runner, name: string): void {
  if (test.skip) test.skip(name, () => {});
  else test(name, (context?: { skip?: () => void }) => context?.skip?.());
}
