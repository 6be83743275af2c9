// Stops at once in a runtime whose sockets and timers the hooks cannot reach.

import { ParityError } from "../runtime/native.js";

for (const name of ["Bun", "Deno"]) {
  if (name.toLowerCase() in process.versions) {
    throw new ParityError(
      `sdk-parity cannot run under ${name}: it would not see the requests of ${name}'s own fetch\n` +
        "  help: run this with Node 20.6 or newer",
    );
  }
}
