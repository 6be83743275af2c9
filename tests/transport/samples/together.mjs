// Operations that run in pairs, and wait for each other between their requests.

import { defineHalf } from "sdk-parity";
import { view } from "./clients.mjs";

const waiting = new Map();

function meet(place) {
  if (waiting.has(place)) return waiting.get(place)();
  return new Promise((resolve) => waiting.set(place, resolve));
}

// Started at import, so what it sends cannot be traced to an operation.
const errands = [];
setInterval(() => errands.shift()?.(), 5).unref();
const untracedView = (...call) => new Promise((resolve) => errands.push(() => resolve(view(...call))));

async function steps(base, { pair, calls }) {
  const bodies = [];
  for (const [index, call] of calls.entries()) {
    if (pair) await meet(`${pair} ${index}`);
    if (call) bodies.push((await (call.untraced ? untracedView : view)(base, call)).body);
  }
  return bodies;
}

export default defineHalf({ client: (config) => config.base_url, handlers: { steps } });
