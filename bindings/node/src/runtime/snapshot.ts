// A crash ends a real process at once. Ours unwinds, so what its `finally` blocks write must be undone.

import { types } from "node:util";

/** Notes what the arrays, maps, sets and plain objects under `root` hold. The result puts that back. */
export function snapshot(root: unknown): () => void {
  const found = new Set([root]);
  const restorers: (() => void)[] = [];
  const keep = <Item>(items: Item[], values: Iterable<unknown>, restore: (items: Item[]) => void) => {
    for (const value of values) found.add(value);
    restorers.push(() => restore(items));
  };
  for (const each of found) {
    if (types.isMap(each)) {
      keep([...each], each.values(), (entries) => {
        each.clear();
        for (const [key, value] of entries) each.set(key, value);
      });
    } else if (types.isSet(each)) {
      keep([...each], each, (values) => {
        each.clear();
        for (const value of values) each.add(value);
      });
    } else if (isPlain(each)) {
      keep([Object.getOwnPropertyDescriptors(each)], Object.values(each), ([properties = {}]) => {
        for (const key of Object.keys(each))
          if (!Object.hasOwn(properties, key)) Reflect.deleteProperty(each, key);
        Object.defineProperties(each, properties);
      });
    }
  }
  return () => {
    for (const restore of restorers) restore();
  };
}

/** Not by `Object.prototype`, since Jest has one of its own. */
function isPlain(value: unknown): value is object {
  if (typeof value !== "object" || value === null) return false;
  return (
    Array.isArray(value) || Object.getPrototypeOf(Object.getPrototypeOf(value) ?? Object.prototype) === null
  );
}
