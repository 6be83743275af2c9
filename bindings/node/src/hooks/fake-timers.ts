// A test runner's fake timers stand still, so an SDK would wait for ever. Operations get the real ones.

import timers from "node:timers";
import timerPromises from "node:timers/promises";
import { runInThisContext } from "node:vm";
import { ParityError } from "../runtime/native.js";
import type { Patches } from "./patching.js";

// biome-ignore lint/suspicious/noExplicitAny: the marks that fake-timer libraries leave have no types
type Marked = any;

const TIMERS = ["Timeout", "Interval", "Immediate"].flatMap((kind) => [`set${kind}`, `clear${kind}`]);
const PLACES: [owner: object, prefix: string, names: string[]][] = [
  [globalThis, "", [...TIMERS, "queueMicrotask", "Date", "performance"]],
  [process, "process.", ["nextTick", "hrtime"]],
  [timers, "timers.", TIMERS],
  [timerPromises, "timers.promises.", ["setTimeout", "setInterval", "setImmediate"]],
];
const atImport = new Map<object, Marked>(
  PLACES.map(([owner, , names]) => [
    owner,
    Object.fromEntries(names.map((name) => [name, Reflect.get(owner, name)])),
  ]),
);

/** What `owner[name]` is with no fake timers. */
export function realOf<Owner extends object, Name extends keyof Owner & string>(
  owner: Owner,
  name: Name,
): Owner[Name] {
  const value: Marked = owner[name];
  // Jest and Vitest use @sinonjs/fake-timers, whose clock keeps the originals.
  if (owner === timerPromises) {
    const saved: Marked[] = (setTimeout as Marked).clock?.timersPromisesModuleMethods ?? [];
    const original = saved.find(({ methodName }) => methodName === name)?.original;
    if (original) return original;
  }
  if (value?.clock?.[`_${name}`]) return value.clock[`_${name}`];
  if (value?._isMockFunction && value !== outer(owner)[name]) return outer(owner)[name];
  if (!isNodeTestMock(value)) return value;
  if (!isNodeTestMock(atImport.get(owner)[name])) return atImport.get(owner)[name];
  throw new ParityError(
    "sdk-parity cannot run under the mock timers of node:test, since they were enabled before it was imported\n" +
      "  help: import sdk-parity before you call `mock.timers.enable()`",
  );
}

export function hookFakeTimers(patches: Patches): void {
  const fakes = PLACES.flatMap(([owner, prefix, names]) =>
    names.map((name) => ({ owner, name, prefix, real: realOf(owner as Marked, name) })),
  ).filter(({ owner, name, real }) => real !== Reflect.get(owner, name));
  for (const { owner, name, prefix, real } of fakes) patches.replace(owner, `fake.${prefix}${name}`, real);
}

/** Jest's legacy fakes keep no originals, but they exist only inside its sandbox. */
function outer(owner: object): Marked {
  return owner === process
    ? runInThisContext("process")
    : owner === globalThis
      ? runInThisContext("this")
      : owner;
}

function isNodeTestMock(value: Marked): boolean {
  return value?.isMock === true || (typeof value === "function" && value.name.startsWith("bound #"));
}
