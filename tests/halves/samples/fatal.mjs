import { defineHalf } from "sdk-parity";
import sdk from "./sdk.cjs";

const faults = {
  is_killed: () => process.kill(process.pid, "SIGKILL"),
  exits_by_kept_reference: () => sdk.kept.exit(0),
  blocks: () => {
    for (;;);
  },
};

export default defineHalf({
  client: (config) => new sdk.Sdk(config),
  handlers: { get: (client) => client.send(), fatal: (_, name) => faults[name]() },
});
