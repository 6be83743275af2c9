// Each operation starts in the turn in which the one before it ends, as a concurrent test may.

import { defineHalf, registerTests } from "sdk-parity";
import { view } from "./clients.mjs";

const tests = [];

function startNext() {
  const [name, body] = tests.shift();
  body().then(
    () => console.log(`${name} passed`),
    (error) => console.log(error.message),
  );
}

async function steps(base, { calls: [call] }) {
  const { body } = await view(base, call);
  setImmediate(startNext);
  return [body];
}

const half = defineHalf({ client: (config) => config.base_url, handlers: { steps } });
registerTests((name, body) => tests.push([name, body]), "fixtures.json", half);
startNext();
