// Shows an operation with a `clock` its virtual time. Everything else, the test runner included, sees real time.
//
// A fake-timer library replaces globals for the whole process, and misses `AbortSignal.timeout`, socket
// timeouts and kept references. Node makes all of those from one `Timeout` class, and an async hook sees each.

import { createHook } from "node:async_hooks";
import { webcrypto } from "node:crypto";
import { syncBuiltinESMExports } from "node:module";
import timers from "node:timers";
import timerPromises from "node:timers/promises";
import { hookInto } from "./patching.js";
import { tracedRun } from "./runs.js";
import { isOutOfReach, type Timeline, type Timer } from "./timeline.js";
import { clearTimeout, nextTick } from "./timers.js";

/** Where monotonic time starts, so that it too is the same in every run. */
const UPTIME_US = 1_000_000_000;

const RealDate = Date;
const adopted = new WeakSet<Timer>();
/** Node turns a delay of 0 into 1 before the hook sees it. */
let isDelayZero = false;
let clocks = 0;
let dateBefore = Date;

const asyncHook = createHook({
  init(_id, type, _trigger, resource) {
    const [run, timeline] = [tracedRun(), timelineNow()];
    if (!run || !timeline) return;
    timeline.stirs += 1;
    const timer = resource as Timer;
    if (type !== "Timeout" || (adopted.has(timer) && isOutOfReach(timer)) || isUndicisTick(timer)) return;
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
export function timelineNow(): Timeline | undefined {
  const timeline = clocks > 0 ? tracedRun()?.timeline : undefined;
  return timeline?.hasEnded ? undefined : timeline;
}

/** Early, since an SDK may keep any of these. They do nothing outside an operation with a clock. */
export function installClockHooks(): void {
  const answer = (owner: object, name: string, virtual: (timeline: Timeline, ...args: never[]) => unknown) =>
    hookInto(owner, name, (real, args) => {
      const timeline = timelineNow();
      return timeline ? virtual(timeline, ...(args as never[])) : real();
    });
  answer(RealDate, "now", ({ date }) => date);
  answer(performance, "now", ({ nowUs }) => (UPTIME_US + nowUs) / 1e3);
  answer(process, "uptime", ({ nowUs }) => (UPTIME_US + nowUs) / 1e6);
  answer(process.hrtime, "bigint", ({ nowUs }) => BigInt(UPTIME_US + nowUs) * 1000n);
  answer(process, "hrtime", ({ nowUs }, [seconds, nanoseconds]: [number, number] = [0, 0]) => {
    const elapsed = UPTIME_US + nowUs - seconds * 1e6 - Math.round(nanoseconds / 1e3);
    return [Math.floor(elapsed / 1e6), (elapsed % 1e6) * 1000];
  });
  for (const [owner, delayAt] of [
    [globalThis, 1],
    [timers, 1],
    [timerPromises, 0],
  ] as const) {
    hookInto(owner, "setTimeout", (real, args) => {
      isDelayZero = !(Number(args[delayAt]) >= 1);
      try {
        return real();
      } finally {
        isDelayZero = false;
      }
    });
  }
  syncBuiltinESMExports();
}

/** Switches virtual time on, until the result is called. */
export function useClock(): () => void {
  followWork();
  clocks += 1;
  if (clocks === 1) {
    dateBefore = globalThis.Date;
    setDate(VirtualDate);
    asyncHook.enable();
  }
  return () => {
    clocks -= 1;
    if (clocks > 0) return;
    setDate(dateBefore);
    asyncHook.disable();
  };
}

function setDate(date: DateConstructor): void {
  globalThis.Date = date;
  RealDate.prototype.constructor = date === VirtualDate ? date : RealDate;
}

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

let followsWork = false;

/** Node does not list this work among its active resources, and time must not jump over it. */
function followWork(): void {
  if (followsWork) return;
  followsWork = true;
  const begin = (kind: "work" | "sureWork"): (() => void) | undefined => {
    const timeline = timelineNow();
    if (!timeline) return undefined;
    timeline[kind] += 1;
    return () => {
      timeline[kind] -= 1;
    };
  };
  const promising = (owner: object, names: string[]) => {
    for (const name of names) {
      hookInto(owner, name, (real) => {
        const promise = real() as Promise<unknown>;
        const end = begin("sureWork");
        if (end) promise.then(end, end);
        return promise;
      });
    }
  };
  const subtle = ["digest", "sign", "verify", "encrypt", "decrypt", "generateKey", "deriveBits", "deriveKey"];
  promising(Object.getPrototypeOf(webcrypto.subtle), subtle);
  // undici compiles its HTTP parser for the first request, in the main context also under Jest.
  promising(require("node:vm").runInThisContext("globalThis.WebAssembly") ?? {}, ["compile", "instantiate"]);
  hookInto(
    Object.getPrototypeOf(Object.getPrototypeOf(require("node:zlib").Gzip.prototype)),
    "_transform",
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
