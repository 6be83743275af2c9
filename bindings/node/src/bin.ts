#!/usr/bin/env node
// The `parity` command, which the addon holds.

import { addon } from "./native.js";

try {
  process.exitCode = addon().command(process.argv.slice(2));
} catch (error) {
  console.error(`error: ${(error as Error).message}`);
  process.exitCode = 2;
}
