// Prints what differs in the runtime at each point. Usage: restoring.mjs PORT.

import { createRequire } from "node:module";
import net from "node:net";
import { mock } from "node:test";

const require = createRequire(import.meta.url);
const NAMES = "crypto dgram dns dns/promises net timers timers/promises tls worker_threads zlib".split(" ");
const { stdout, stderr, hrtime } = process;
const owners = {
  ...Object.fromEntries(NAMES.map((name) => [name, require(`node:${name}`)])),
  ...{ globalThis, process, stdout, stderr, hrtime, console, Math, Date, performance, WebAssembly },
  Socket: net.Socket.prototype,
  TLSSocket: require("node:tls").TLSSocket.prototype,
  Udp: require("node:dgram").Socket.prototype,
  Crypto: Object.getPrototypeOf(crypto),
  SubtleCrypto: Object.getPrototypeOf(crypto.subtle),
};

function snapshot() {
  const seen = { no_proxy: process.env.no_proxy, listeners: process.listenerCount("exit") };
  for (const [prefix, owner] of Object.entries(owners)) {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(owner))) {
      if (typeof value === "function") seen[`${prefix}.${name}`] = value;
    }
  }
  return seen;
}

function changed() {
  const now = snapshot();
  return Object.keys({ ...now, ...before }).filter((name) => now[name] !== before[name]);
}

function run(handler, rest) {
  const fixtures = { version: 2, settle_ms: 0, operations: [{ name: "act", expect: {}, ...rest }] };
  return verify(fixtures, { client: () => null, handlers: { act: async () => void (await handler()) } });
}

const before = snapshot();
const { verify, registerTests } = await import("sdk-parity");
const seen = { import: changed() };
const everything = {
  clock: "2030-01-01T00:00:00Z",
  seed: 1,
  config: { key: "made-up-key" },
  secrets: ["key"],
};
await run(() => Object.assign(seen, { plain: changed() }));
await run(() => Object.assign(seen, { full: changed(), year: new Date().getFullYear() }), everything);
seen.after = changed();

// Only the first test runs, as under a name filter.
const tests = [];
const half = { client: () => null, handlers: { act: () => null } };
registerTests((_, body) => tests.push(body), "fixtures.json", half);
await tests[0]();
seen.after.push(...changed().filter((name) => name !== "listeners"));

const connect = () =>
  new Promise((ended) => net.connect(Number(process.argv[2]), "127.0.0.1", ended).on("error", ended).unref());
let release;
const released = new Promise((resolve) => {
  release = resolve;
});
const late = [];
await run(() => {
  late.push(released.then(connect), new Promise((ended) => setTimeout(() => ended(connect()), 200)));
});
release();
seen.late = (await Promise.all(late)).map(String);

let theirs;
await run(() => {
  const ours = net.Socket.prototype.connect;
  theirs = net.Socket.prototype.connect = function (...args) {
    return ours.apply(this, args);
  };
});
seen.theirs = net.Socket.prototype.connect === theirs;
mock.timers.enable();
const wire = { expect: { wire: { method: "GET", path: "/a" } }, config: { base_url: "http://api.test" } };
await run(() => fetch("http://api.test/a"), wire);
mock.timers.reset();
seen.names = [...require("./node_modules/sdk-parity/bindings/node/lib/hooks/patching.js").patchNames];
console.log(JSON.stringify(seen));
