import { installThreadHook } from "./threads.js";

export { type Config, type Context, defineHalf, type FixtureValue, type Half, type Handler } from "./half.js";
export { ParityError } from "./native.js";
export { ParityFailure, registerTests, type TestFunction } from "./register-tests.js";
export { type SnakeKeysOptions, snakeKeys } from "./snake-keys.js";

// Now, since an SDK takes its reference to `Worker` when it is loaded.
installThreadHook();
