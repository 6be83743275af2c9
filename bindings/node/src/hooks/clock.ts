// Shows an operation with a `clock` its virtual time. Everything else, the test runner included, sees real time.
//
// A fake-timer library replaces globals for the whole process, and misses `AbortSignal.timeout`, socket
// timeouts and kept references. Node makes all of those from one `Timeout` class, and an async hook sees each.

import { createHook } from "node:async_hooks";
import crypto, { webcrypto } from "node:crypto";
import timers from "node:timers";
import timerPromises from "node:timers/promises";
import { tracedRun } from "../runtime/runs.js";
import { clearTimeout, nextTick } from "../runtime/timers.js";
import { realOf } from "./fake-timers.js";
import { Patches } from "./patching.js";
import { isVirtual, type Timeline, type Timer } from "./timeline.js";

/** Where monotonic time starts, so that it too is the same in every run. */
const UPTIME_US = 1_000_000_000;

const RealDate = realOf(globalThis, "Date");
const adopted = new WeakSet<Timer>();
/** Node turns a delay of 0 into 1 before the hook sees it. */
let isDelayZero = false;
let hasClock = false;

const asyncHook = createHook({
  init(_id, type, _trigger, resource) {
    const [run, timeline] = [tracedRun(), timelineNow()];
    if (!run || !timeline) return;
    timeline.started += 1;
    const timer = resource as Timer;
    if (type !== "Timeout" || (adopted.has(timer) && isVirtual(timer)) || isUndicisTick(timer)) return;
    adopted.add(timer);
    timeline.adopt(timer, run, isDelayZero ? 0 : Math.trunc(timer._idleTimeout));
    if (run.hasCrashed) nextTick(clearTimeout, timer);
  },
});

const VirtualDate = new Proxy(RealDate, {
  apply: () => new RealDate(RealDate.now()).toString(),
  construct: (target, args, newTarget) =>
    Reflect.construct(target, args.length > 0 ? args : [RealDate.now()], newTarget),
});

/** The virtual time of the code that is running now. */
function timelineNow(): Timeline | undefined {
  const timeline = hasClock ? tracedRun()?.timeline : undefined;
  return timeline?.hasEnded ? undefined : timeline;
}

export const timeReaders = new Patches((patches) => {
  const answer = (owner: object, name: string, virtual: (timeline: Timeline, ...args: never[]) => unknown) =>
    patches.hook(owner, name, (real, args) => {
      const timeline = timelineNow();
      return timeline ? virtual(timeline, ...(args as never[])) : real();
    });
  answer(RealDate, "Date.now", ({ date }) => date);
  answer(realOf(globalThis, "performance"), "performance.now", ({ nowUs }) => (UPTIME_US + nowUs) / 1e3);
  answer(process, "process.uptime", ({ nowUs }) => (UPTIME_US + nowUs) / 1e6);
  answer(process.hrtime, "process.hrtime.bigint", ({ nowUs }) => BigInt(UPTIME_US + nowUs) * 1000n);
  answer(process, "process.hrtime", ({ nowUs }, [seconds, nanoseconds]: [number, number] = [0, 0]) => {
    const elapsed = UPTIME_US + nowUs - seconds * 1e6 - Math.round(nanoseconds / 1e3);
    return [Math.floor(elapsed / 1e6), (elapsed % 1e6) * 1000];
  });
  patches.hook(crypto, "crypto.randomUUIDv7", (real) => {
    const [uuid, time] = [real() as string, timelineNow()?.date.toString(16).padStart(12, "0")];
    return time ? `${time.slice(0, 8)}-${time.slice(8)}${uuid.slice(13)}` : uuid;
  });
  for (const [owner, name, delayAt] of [
    [globalThis, "setTimeout", 1],
    [timers, "timers.setTimeout", 1],
    [timerPromises, "timers.promises.setTimeout", 0],
  ] as const) {
    patches.hook(owner, name, (real, args) => {
      isDelayZero = !(Number(args[delayAt]) >= 1);
      try {
        return real();
      } finally {
        isDelayZero = false;
      }
    });
  }
});

export const virtualTime = new Patches((patches) => {
  patches.onUndo(timeReaders.hold());
  patches.replace(globalThis, "Date", VirtualDate);
  patches.replace(RealDate.prototype, "Date.prototype.constructor", VirtualDate);
  followWork(patches);
  hasClock = true;
  asyncHook.enable();
  patches.onUndo(() => {
    hasClock = false;
    asyncHook.disable();
  });
});

/** undici keeps one ticking timer for every connection of the process, so no operation may own it. */
function isUndicisTick(timer: Timer): boolean {
  if (!["onTick", "onTimeout"].includes(timer._onTimeout?.name)) return false;
  // The hooks' own frames fill a stack of the usual ten.
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 30;
  const { stack = "" } = new Error();
  Error.stackTraceLimit = stackTraceLimit;
  return /at refreshTimeout .*undici/.test(stack);
}

/** Node does not list this work among its active resources, and time must not jump over it. */
function followWork(patches: Patches): void {
  const begin = (kind: "work" | "finiteWork"): (() => void) | undefined => {
    const timeline = timelineNow();
    if (!timeline) return undefined;
    timeline[kind] += 1;
    return () => {
      timeline[kind] -= 1;
    };
  };
  const subtle = ["digest", "sign", "verify", "encrypt", "decrypt", "generateKey", "deriveBits", "deriveKey"];
  const subtleCrypto = Object.getPrototypeOf(webcrypto.subtle);
  for (const name of subtle) {
    patches.hookUntilSettled(subtleCrypto, `SubtleCrypto.${name}`, () => begin("finiteWork"));
  }
  patches.hook(
    Object.getPrototypeOf(Object.getPrototypeOf(require("node:zlib").Gzip.prototype)),
    "ZlibBase._transform",
    (real, args) => {
      const [end, done] = [begin("work"), args[2] as (...results: unknown[]) => void];
      if (end) {
        args[2] = (...results: unknown[]) => {
          end();
          done(...results);
        };
      }
      return real();
    },
  );
}
