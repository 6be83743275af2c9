// One test for each operation, under node:test, Vitest or Jest.

import { writeSync } from "node:fs";
import { type Half, unwrapped } from "./half.js";
import { call, type Verdict } from "./native.js";
import { settle } from "./operation.js";
import { judgeOperation, loadSuite, ParityFailure } from "./suite.js";

/** A test runner's `test` or `it`, or its `test.concurrent`. */
// biome-ignore lint/suspicious/noExplicitAny: each runner has overloads of its own
export type TestFunction = (name: string, body: any, timeout?: any) => unknown;

type Runner = TestFunction & { skip?: TestFunction };
type TestContext = { diagnostic?: (line: string) => void; annotate?: (text: string) => unknown };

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
  const register = (name: string, timeout: number, judge: () => Promise<Verdict> | Verdict) => {
    async function body(): Promise<void> {
      // biome-ignore lint/complexity/noArguments: Jest would take a named parameter for a `done` callback
      await report(await judge(), arguments[0]);
    }
    test(name, body, Math.min(timeout + RUNNER_MARGIN_MS, LONGEST_TIMER_MS));
  };
  const run = (index: number): Promise<Verdict> => {
    const verdict = judgeOperation(half, loaded, index);
    underWay.add(verdict);
    return verdict.finally(() => underWay.delete(verdict));
  };
  let longest = 0;
  for (const [index, { name, timeout_ms, verdict }] of loaded.tests.entries()) {
    longest = Math.max(longest, timeout_ms);
    if (verdict?.status === "unsupported")
      skip(test, `${name} (unsupported, ${verdict.message.split("reason: ").pop()})`);
    else register(name, timeout_ms, () => verdict ?? run(index));
  }
  // A name filter may leave the last test out, and node:test outlives it while a timer is pending.
  process.setMaxListeners(process.getMaxListeners() + 1).once("exit", () => {
    const { status, message } = call("close", [loaded.suite, false]);
    if (status !== "fail") return;
    writeSync(2, `${message}\n`);
    process.exitCode = 1;
  });
  register(FINAL_TEST, longest + loaded.settle_ms, async () => {
    // Under `test.concurrent`, operations may still be running, or may start while this waits.
    do {
      await Promise.allSettled(underWay);
      await settle(loaded.settle_ms);
    } while (underWay.size > 0);
    return call("close", [loaded.suite, true]);
  });
}

async function report(verdict: Verdict, context: TestContext | undefined): Promise<void> {
  const { status, message } = verdict;
  if (status === "fail") throw new ParityFailure(verdict);
  if (status === "pass") return;
  const headline = message
    .split("\n")
    .slice(0, 2)
    .map((line) => line.trim())
    .join(", ");
  if (context?.diagnostic) context.diagnostic(headline);
  else if (context?.annotate) await context.annotate(headline);
  else process.stderr.write(`${headline}\n`);
}

function skip(test: Runner, name: string): void {
  if (test.skip) test.skip(name, () => {});
  else test(name, (context?: { skip?: () => void }) => context?.skip?.());
}
