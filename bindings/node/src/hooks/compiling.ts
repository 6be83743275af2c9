// Counts the WebAssembly that is being compiled, over which no virtual clock may jump. undici compiles its HTTP
// parser once for the process, so an operation may wait for what an import or an earlier operation began.

import type { Patches } from "./patching.js";

export const compiling = { count: 0 };

export function followCompiling(patches: Patches): void {
  // undici is in the main context also under Jest.
  const owner = require("node:vm").runInThisContext("globalThis.WebAssembly") ?? {};
  const begin = () => {
    compiling.count += 1;
    return () => {
      compiling.count -= 1;
    };
  };
  for (const name of ["compile", "instantiate"])
    patches.hookUntilSettled(owner, `WebAssembly.${name}`, begin);
}
