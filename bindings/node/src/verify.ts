// Runs a half with no test framework.

import type { Fixtures } from "./fixtures.js";
import { type Half, profileOf, unwrapped } from "./half.js";
import { installHooks } from "./hooks/install.js";
import { call, type Loaded, type Verdict } from "./runtime/native.js";
import { settle } from "./runtime/operation.js";
import { plainAtOnce } from "./runtime/plain.js";
import { judgeOperation, loadSuite, ParityFailure } from "./runtime/suite.js";

export interface OperationReport {
  readonly operation: string;
  readonly status: "pass" | "known" | "unsupported";
  /** Each check that passed, named by the path at which it would have failed. */
  readonly checks: readonly string[];
  /** Why it is known or unsupported. */
  readonly reason: string | null;
}

export interface Report {
  readonly half: string;
  readonly operations: readonly OperationReport[];
}

const IN_CODE = "<fixtures in code>";

/**
 * Runs every operation of a file, or of fixtures given as plain values. It rejects with a
 * `ParityFailure` at the first that fails, and with a `ParityError` if the fixtures cannot be used.
 */
export async function verify<Client>(fixtures: string | URL | Fixtures, half: Half<Client>): Promise<Report> {
  half = unwrapped(half);
  const isFile = typeof fixtures === "string" || fixtures instanceof URL;
  const loaded = isFile ? loadSuite(half, fixtures) : loadSuite(half, IN_CODE, plainAtOnce(fixtures));
  const restoreHooks = installHooks(loaded);
  return verifyAll(loaded, half).finally(restoreHooks);
}

async function verifyAll(loaded: Loaded, half: Half): Promise<Report> {
  const operations: OperationReport[] = [];
  for (const [index, { name, verdict: foregone }] of loaded.tests.entries()) {
    const { status, rows } = upheld(foregone ?? (await judgeOperation(half, loaded, index)));
    upheld(call("close", [loaded.suite, false]));
    const checks = call("checks", [loaded.suite, index, rows[0] ?? null]);
    operations.push(
      Object.freeze({
        operation: name,
        status,
        checks: Object.freeze(checks),
        reason: rows[0]?.reason ?? null,
      }),
    );
  }
  await settle(loaded.settle_ms);
  upheld(call("close", [loaded.suite, true]));
  return Object.freeze({ half: profileOf(half).name, operations: Object.freeze(operations) });
}

function upheld(verdict: Verdict): Verdict & Pick<OperationReport, "status"> {
  if (verdict.status === "fail") throw new ParityFailure(verdict);
  return { ...verdict, status: verdict.status };
}
