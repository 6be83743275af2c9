// One test for each operation, under node:test, Vitest or Jest.

import { writeSync } from "node:fs";
import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import { checkHalf, fileOf, type Half, profileOf } from "./half.js";
import { call, callWithText, type Verdict } from "./native.js";
import { optionsOf, perform, settle } from "./operation.js";

/** A test runner's `test` or `it`, or its `test.concurrent`. */
// biome-ignore lint/suspicious/noExplicitAny: each runner has overloads of its own
export type TestFunction = (name: string, body: any, timeout?: any) => unknown;

type Runner = TestFunction & { skip?: TestFunction };
type TestContext = { diagnostic?: (line: string) => void; annotate?: (text: string) => unknown };

const FINAL_TEST = "no late request, and no handler without an operation";
/** The runner's own limit stays behind ours, so that the failure is the core's. */
const RUNNER_MARGIN_MS = 10_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** An operation's failure, in the core's words. */
export class ParityFailure extends Error {
  override name = "ParityFailure";

  constructor(message: string) {
    super(message);
    // The place that matters is in the fixtures, and the message has it.
    this.stack = `${this.name}: ${message}`;
  }
}

/**
 * Registers a test for each operation in `fixtures`, and a last one for late requests and unused
 * handlers. A relative path starts from the current folder.
 */
export function registerTests<Client>(test: TestFunction, fixtures: string | URL, half: Half<Client>): void {
  checkHalf(half);
  const path = typeof fixtures === "string" ? fixtures : fileURLToPath(fixtures.href);
  const file = fileOf(half);
  const loaded = call("load", { path, half: profileOf(half), file: file ? relative("", file) : null });
  const underWay = new Set<Promise<Verdict>>();
  const register = (name: string, timeout: number, judge: () => Promise<Verdict> | Verdict) => {
    async function body(): Promise<void> {
      // biome-ignore lint/complexity/noArguments: Jest would take a named parameter for a `done` callback
      await report(await judge(), arguments[0]);
    }
    test(name, body, Math.min(timeout + RUNNER_MARGIN_MS, LONGEST_TIMER_MS));
  };
  const run = (index: number): Promise<Verdict> => {
    const started = call("start", [loaded.suite, index, optionsOf(half)]);
    const verdict = perform(half, started, (done): Verdict => JSON.parse(callWithText("judge", done)));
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

async function report({ status, message }: Verdict, context: TestContext | undefined): Promise<void> {
  if (status === "fail") throw new ParityFailure(message);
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
