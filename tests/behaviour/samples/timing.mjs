// Every way to read the time, to wait and to draw at random. Each wait gives the milliseconds that it took.

import { execFile } from "node:child_process";
import { randomBytes, randomFill, randomInt, randomUUID } from "node:crypto";
import { setInterval as every, setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { defineHalf } from "sdk-parity";
import { view } from "./clients.mjs";

const kept = { setTimeout, now: Date.now, random: Math.random };
const get = (base) => view(base, { client: "fetch", path: "/a" });
const fired = (signal) => new Promise((resolve) => signal.addEventListener("abort", resolve));

const waits = {
  sleep: (ms) => new Promise((resolve) => setTimeout(resolve, ms)),
  kept_sleep: (ms) => new Promise((resolve) => kept.setTimeout(resolve, ms)),
  async_sleep: (ms) => sleep(ms),
  timeout: (ms) => fired(AbortSignal.timeout(ms)),
  advance: (ms, context) => context.advance(ms),
  side_by_side: (ms) => Promise.all([sleep(ms), sleep(ms / 2), sleep(ms / 3)]),
  async ticks(ms) {
    let count = 0;
    for await (const _ of every(ms / 10)) if (++count === 10) break;
  },
  async cleared(ms) {
    clearTimeout(setTimeout(() => process.exit(1), ms / 2));
    await sleep(ms);
  },
  async put_off(ms) {
    await new Promise((resolve) => {
      const timer = setTimeout(resolve, ms / 2);
      setTimeout(() => timer.refresh(), ms / 2 - 1);
    });
    await sleep(1);
  },
  async after_work(ms) {
    const limit = setTimeout(() => process.exit(1), 100_000);
    await promisify(gzip)(Buffer.alloc(1 << 22));
    await crypto.subtle.digest("SHA-256", Buffer.alloc(1 << 22));
    clearTimeout(limit);
    await sleep(ms);
  },
};

async function timed(work) {
  const [date, monotonic, precise] = [kept.now(), performance.now(), process.hrtime.bigint()];
  await work();
  return [Date.now() - date, performance.now() - monotonic, Number(process.hrtime.bigint() - precise) / 1e6];
}

let compiled;

/** A hundred functions, each of a million `nop`s. */
function largeModule() {
  const size = (length) => [0, 7, 14, 21].map((shift) => ((length >> shift) & 127) | 128).concat(0);
  const sized = (bytes) => Buffer.concat([Buffer.from(size(bytes.length)), bytes]);
  const body = sized(Buffer.concat([Buffer.of(0), Buffer.alloc(1e6, 1), Buffer.of(11)]));
  return Buffer.concat([
    Buffer.of(0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 101, 100, ...Buffer.alloc(100), 10),
    sized(Buffer.concat([Buffer.of(100), ...Array(100).fill(body)])),
  ]);
}

export default defineHalf({
  client: (config) => config.base_url,
  handlers: {
    wait: (_, { how, ms }, context) => timed(() => waits[how](ms, context)),
    dates: (_, __, context) => [
      new Date(),
      new Date(kept.now()),
      context.now(),
      new Date(Date()),
      new (class extends Date {})(),
    ],
    async call(base, call) {
      const began = Date.now();
      const seen = await view(base, call);
      return [seen.body ?? "error", Date.now() - began];
    },
    beside_a_fetch: (base) => timed(() => get(base).then(() => promisify(execFile)("sleep", ["0.8"]))),
    async beside_a_short_timer() {
      const key = await crypto.subtle.importKey("raw", Buffer.alloc(8), "PBKDF2", false, ["deriveBits"]);
      const slow = { name: "PBKDF2", hash: "SHA-256", salt: Buffer.alloc(8), iterations: 3_000_000 };
      setTimeout(() => {}, 50);
      return timed(() => crypto.subtle.deriveBits(slow, key, 256));
    },
    start_compiling() {
      compiled = WebAssembly.compile(largeModule());
      return null;
    },
    beside_compiling() {
      setTimeout(() => {}, 50);
      return timed(() => compiled);
    },
    async poll(base, pauses) {
      for (const pause of pauses) await sleep(pause ?? Math.random() * 1000).then(() => get(base));
    },
    draw: async () => [
      ...[Math.random(), kept.random(), randomInt(2 ** 40), randomUUID(), crypto.randomUUID()],
      ...[
        randomBytes(8),
        crypto.getRandomValues(new Uint8Array(8)),
        await promisify(randomFill)(Buffer.alloc(8)),
      ],
    ],
    async is_real() {
      const began = performance.now();
      await sleep(20);
      return Math.abs(new Date().getFullYear() - 2999) > 1 && performance.now() - began !== 20;
    },
    fail: () => sleep(5000).then(() => Promise.reject(new Error("failed"))),
    hang: () => new Promise(() => setInterval(() => {}, 1000).unref()),
    leave_timer: (base) => void setTimeout(() => get(base), 20),
    ids: (_, __, context) => [context.nextId(), context.next_id("lease"), context.nextId()],
  },
});
