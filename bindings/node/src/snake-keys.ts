// Renames an SDK's own result keys, so that one expectation fits a camelCase and a snake_case twin.

import { types } from "node:util";
import type { FixtureValue } from "./half.js";
import { call } from "./runtime/native.js";
import { isStream, members, NotJson } from "./runtime/plain.js";

export interface SnakeKeysOptions {
  /** Keys, in either spelling, whose values are users' data: the key is renamed, and nothing inside it. */
  keep?: string[];
}

/** A copy of a value, a promise or a stream, with every key in snake case. */
export function snakeKeys(value: unknown, { keep = [] }: SnakeKeysOptions = {}): FixtureValue {
  const names = new Map<string, string>();
  const snake = (key: string): string =>
    names.get(key) ?? (names.set(key, call("snake_case", key)).get(key) as string);
  const kept = new Set(keep.map(snake));

  async function* renameEach(stream: Iterable<unknown> | AsyncIterable<unknown>, ancestors: object[]) {
    for await (const item of stream) yield rename(item, ancestors);
  }

  // What cannot be renamed is passed on, for the plain form to accept or refuse.
  function rename(item: unknown, ancestors: object[]): unknown {
    if (typeof item !== "object" || item === null || ancestors.includes(item)) return item;
    const inner = (child: unknown) => rename(child, [...ancestors, item]);
    if ("then" in item && typeof item.then === "function") return Promise.resolve(item).then(inner);
    if (types.isSet(item)) return new Set(Array.from(item, inner));
    if (isStream(item)) return renameEach(item, [...ancestors, item]);
    if (Array.isArray(item)) return item.map(inner);
    if (ArrayBuffer.isView(item) || types.isDate(item) || types.isBoxedPrimitive(item)) return item;
    if ("toJSON" in item && typeof item.toJSON === "function") return inner(item.toJSON());
    const entries = members(item)?.filter(([, child]) => child !== undefined);
    if (!entries) return item;
    const renamed = new Map(
      entries.map(([key, child]) => [snake(key), kept.has(snake(key)) ? child : inner(child)]),
    );
    return renamed.size < entries.length
      ? new NotJson("an object with two keys that are one in snake case")
      : Object.fromEntries(renamed);
  }

  return rename(value, []);
}
