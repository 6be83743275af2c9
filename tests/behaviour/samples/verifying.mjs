// Prints what `verify` gives for each of the fixtures on stdin: a path, or plain values.

import { json } from "node:stream/consumers";
import { defineHalf, verify } from "sdk-parity";

const answers = [];
for (const fixtures of await json(process.stdin)) {
  const ran = [];
  const act = async (base, input, { operation }) => {
    ran.push(operation);
    if (input === "late") setTimeout(() => fetch(`${base}/a`), 20);
    return input === "get" ? (await fetch(`${base}/a`)).json() : input;
  };
  const half = defineHalf({
    client: (config) => config.base_url,
    handlers: { act },
    unsupported: { fakes: "none" },
  });
  try {
    const report = await verify(fixtures, half);
    const parts = [report, report.operations, report.operations[0], report.operations[0].checks];
    answers.push({ report: report.operations.map(Object.values), frozen: parts.every(Object.isFrozen) });
  } catch ({ name, message, operation, mismatches = [] }) {
    answers.push({ name, message, operation, codes: mismatches.map(({ code }) => code), ran });
  }
}
console.log(JSON.stringify(answers));
