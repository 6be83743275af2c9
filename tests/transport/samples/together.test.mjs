// For Vitest and Jest, which both offer `test` as a global.

import { registerTests } from "sdk-parity";
import half from "./together.mjs";

registerTests(test.concurrent, "fixtures.json", half);
