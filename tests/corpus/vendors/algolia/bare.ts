// For bench/vendors.py: the suite's calls, with nothing checked. Usage: bare.ts SUITE URL

import { readFileSync } from "node:fs";
import half from "./half.js";

const [file, base_url] = process.argv.slice(2);
const { config, operations } = JSON.parse(readFileSync(file, "utf8"));
let made = 0;
for (const { call, input } of operations) {
  const [name, method] = call
    .replace(/-(.)/g, (_: string, letter: string) => letter.toUpperCase())
    .split(".");
  const { requestOptions, ...parameters } = input;
  const client = half.client({ ...config, base_url })[name]?.();
  if (client) await client[method](Array.isArray(input) ? input : parameters, requestOptions);
  made += client ? 1 : 0;
}
if (made < 500) throw new Error(`only ${made} calls were made`);
process.exit();
