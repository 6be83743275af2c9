// Makes the calls on stdin with no hook installed.

import { json } from "node:stream/consumers";
import { view } from "./clients.mjs";

const views = {};
for (const [name, [base, call]] of Object.entries(await json(process.stdin))) {
  views[name] = await view(base, call);
}
process.stdout.write(JSON.stringify(views), () => process.exit());
