import test from "node:test";
import { registerTests } from "sdk-parity";
import half from "./half.mjs";

registerTests(test, "fixtures.json", half);
