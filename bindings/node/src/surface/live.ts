// What an object shows of itself at run time. No getter is run.

import { types } from "node:util";
import { definingFile } from "../runtime/sources.js";
import { digest } from "./cache.js";

export type Code = (...args: unknown[]) => unknown;

export interface LiveMember {
  value: unknown;
  isGetter: boolean;
  /** From a base class. */
  isInherited: boolean;
}

const OF_EVERY_CLASS = ["constructor", "prototype", "length", "name", "arguments", "caller"];
/** Of Node's own base classes, whose methods are not the SDK's. */
const BUILT_IN = ["EventEmitter", "EventTarget"];

const classDigests = new WeakMap<object, string>();

export function isObject(value: unknown): value is object {
  return Object(value) === value;
}

export function sourceOf(code: unknown): string {
  return Function.prototype.toString.call(code);
}

export function isClass(value: unknown): boolean {
  return typeof value === "function" && /^class\b/.test(sourceOf(value));
}

export function isMethod(value: unknown): value is Code {
  return typeof value === "function" && !isClass(value);
}

export function isPublic(name: string): boolean {
  return !/^[_#]/.test(name);
}

/** The object and its prototypes. By depth and not by identity, since Jest has an `Object` of its own. */
function layersOf(value: object): object[] {
  const next: object | null = Object.getPrototypeOf(value);
  const isLast =
    !next || !Object.getPrototypeOf(next) || (Object.hasOwn(next, "apply") && typeof next === "function");
  return isLast || BUILT_IN.includes(next.constructor?.name) ? [value] : [value, ...layersOf(next)];
}

/** Its class and the bases of that; for a class, itself first. None for an object literal. */
export function classesOf(value: object): Code[] {
  const layers = layersOf(value);
  const classes = typeof value === "function" ? layers : layers.slice(1).map((layer) => layer.constructor);
  return classes.filter((each): each is Code => typeof each === "function" && each.name !== "Object");
}

export function liveMembers(value: object): Map<string, LiveMember> {
  const found = new Map<string, LiveMember>();
  if (types.isMap(value)) {
    for (const [key, item] of value)
      found.set(String(key), { value: item, isGetter: false, isInherited: false });
    return found;
  }
  for (const [depth, layer] of layersOf(value).entries()) {
    for (const [name, property] of Object.entries(Object.getOwnPropertyDescriptors(layer))) {
      const isCommon = typeof layer === "function" ? OF_EVERY_CLASS.includes(name) : name === "constructor";
      if (isCommon || !isPublic(name) || found.has(name)) continue;
      found.set(name, { value: property.value, isGetter: !!property.get, isInherited: depth > 1 });
    }
  }
  return found;
}

export function memberOf(holder: object, name: string): unknown {
  return types.isMap(holder) ? holder.get(name) : Reflect.get(holder, name);
}

/** Whether it, or an object that it holds, has methods that are not the language's own. */
export function hasMethods(value: unknown, depth = 3): value is object {
  if (!isObject(value) || depth === 0 || Symbol.iterator in value || types.isPromise(value)) return false;
  if (types.isProxy(value)) return true;
  const [own] = classesOf(value);
  if (own && Object.hasOwn(globalThis, own.name) && Reflect.get(globalThis, own.name) === own) return false;
  return [...liveMembers(value).values()].some(
    (member) =>
      member.isGetter ||
      (isMethod(member.value)
        ? !sourceOf(member.value).includes("[native code]") || member.value.name.startsWith("bound ")
        : hasMethods(member.value, depth - 1)),
  );
}

/** The file of its class, or else of its first method. */
export function fileOfObject(value: object): string | undefined {
  const code =
    classesOf(value)[0] ?? [...liveMembers(value).values()].map((each) => each.value).find(isMethod);
  return code && definingFile(code);
}

/** Tells objects apart that need different descriptions. Cheap, since every call takes it. */
export function fingerprint(value: object): string {
  const [own] = classesOf(value);
  if (own && !classDigests.has(own)) classDigests.set(own, digest(own.name, sourceOf(own)));
  return `${own ? classDigests.get(own) : ""} ${types.isMap(value) ? [...value.keys()] : Object.keys(value)}`;
}
