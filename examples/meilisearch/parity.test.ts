// The same gate under a test runner: node --import tsx --test examples/meilisearch/parity.test.ts

import { test } from "node:test";
import { registerTests } from "sdk-parity";
import half from "./half.js";

registerTests(test, new URL("../../fixtures.json", import.meta.url), half);
