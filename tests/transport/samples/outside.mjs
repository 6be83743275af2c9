// Calls real servers before and after a gate has run in this process.

import { registerTests } from "sdk-parity";
import { view } from "./clients.mjs";
import half from "./half.mjs";

const look = async () => [
  ...(await Promise.all(process.argv.slice(2).map((base) => view(base, { client: "fetch", path: "/a" })))),
  process.env.no_proxy,
];

const tests = [];
registerTests((_, body) => tests.push(body), "fixtures.json", half);
const before = await look();
for (const test of tests) await test();
process.stdout.write(JSON.stringify([before, await look()]), () => process.exit());
