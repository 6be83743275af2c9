import { describe, it } from "node:test";
import { registerTests } from "sdk-parity";
import half from "./together.mjs";

describe("together", { concurrency: 4 }, () => registerTests(it, "fixtures.json", half));
