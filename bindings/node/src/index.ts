import "./hooks/index.js";

export type { Context } from "./context.js";
export type * as fixtures from "./fixtures.js";
export type { Fixtures, Operation } from "./fixtures.js";
export { type Config, defineHalf, type FixtureValue, type Half, type Handler } from "./half.js";
export { registerTests, type TestFunction } from "./register-tests.js";
export { type Mismatch, ParityError } from "./runtime/native.js";
export { ParityFailure } from "./runtime/suite.js";
export { type SnakeKeysOptions, snakeKeys } from "./snake-keys.js";
export { type OperationReport, type Report, verify } from "./verify.js";
