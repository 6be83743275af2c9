import { defineHalf, type Fixtures, verify } from "sdk-parity";

const fixtures: Fixtures = {
  version: 2,
  operations: [{ name: "double", input: 21, expect: { result: 42 } }],
};
const half = defineHalf({ client: () => null, handlers: { double: (_, input) => input * 2 } });

const report = await verify(fixtures, half);
console.log(report.operations[0]?.checks.join(" ")); // /requests /result
