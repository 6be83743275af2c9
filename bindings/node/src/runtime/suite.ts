// Fixtures and a half, judged in this process.

import { relative } from "node:path";
import { fileURLToPath } from "node:url";
import { checkHalf, fileOf, type Half, profileOf } from "../half.js";
import { call, callWithText, type Loaded, type Mismatch, stringify, type Verdict } from "./native.js";
import { optionsOf, perform } from "./operation.js";

/** An operation's failure, in the core's words. */
export class ParityFailure extends Error {
  override name = "ParityFailure";
  declare readonly operation: string;
  /** As in `parity run --format json`. */
  declare readonly mismatches: readonly Mismatch[];

  constructor({ message, rows }: Verdict) {
    super(message);
    // The place that matters is in the fixtures, and the message has it.
    this.stack = `${this.name}: ${message}`;
    const row = rows.find(({ status }) => status === "fail");
    // Not enumerable, or test runners would print them below the message that explains them.
    Object.defineProperties(this, {
      operation: { value: row?.operation },
      mismatches: { value: row?.mismatches },
    });
  }
}

/** With `content`, as JSON text, the path only names the fixtures in messages. */
export function loadSuite(half: Half, fixtures: string | URL, content?: string): Loaded {
  checkHalf(half);
  const path = typeof fixtures === "string" ? fixtures : fileURLToPath(fixtures.href);
  const file = content === undefined ? fileOf(half) : undefined;
  const about = stringify({ path, half: profileOf(half), file: file ? relative("", file) : null });
  return JSON.parse(callWithText("load", `{"content":${content ?? null},${about.slice(1)}`));
}

export function judgeOperation(half: Half, { suite }: Loaded, index: number): Promise<Verdict> {
  const started = call("start", [suite, index, optionsOf(half)]);
  return perform(half, started, (done): Verdict => JSON.parse(callWithText("judge", done)));
}
