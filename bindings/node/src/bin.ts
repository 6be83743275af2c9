#!/usr/bin/env node
// The `parity` command, which the addon holds.

import { addon } from "./runtime/native.js";

// A survey's halves import this very package, wherever it is installed.
process.env.PARITY_NODE_PACKAGE = __dirname;

try {
  process.exitCode = addon().command(process.argv.slice(2));
} catch (error) {
  console.error(`error: ${(error as Error).message}`);
  process.exitCode = 2;
}
