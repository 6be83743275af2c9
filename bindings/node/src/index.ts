import "./hooks.js";

export type { Context } from "./context.js";
export type * as fixtures from "./fixtures.js";
export type { Fixtures, Operation } from "./fixtures.js";
export { type Config, defineHalf, type FixtureValue, type Half, type Handler } from "./half.js";
export { type Mismatch, ParityError } from "./native.js";
export { registerTests, type TestFunction } from "./register-tests.js";
export { type SnakeKeysOptions, snakeKeys } from "./snake-keys.js";
export { ParityFailure } from "./suite.js";
export { type OperationReport, type Report, verify } from "./verify.js";
