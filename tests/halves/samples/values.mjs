import { Readable } from "node:stream";
import { defineHalf, snakeKeys } from "sdk-parity";

class Point {
  x = 1;
  #hidden = 2;
  get y() {
    return this.#hidden;
  }
}

class Page {
  constructor(...all) {
    this.data = all.slice(0, 1);
    this.rest = all.slice(1);
  }
  async *[Symbol.asyncIterator]() {
    yield* [...this.data, ...this.rest];
  }
}

function cycle() {
  const value = { a: [] };
  value.a.push(value);
  return value;
}

function* stream(...items) {
  for (const item of items) {
    if (item instanceof Error) throw item;
    yield item;
  }
}

async function* asyncStream(...items) {
  yield* stream(...items);
}

const camel = { itemId: 1, subItems: [{ createdAt: null }], userData: { keepMe: { andMe: 1 } } };
const renamed = (value) => snakeKeys(value, { keep: ["user_data"] });

const values = {
  nothing: () => undefined,
  scalars: () => [null, true, 1, 1.5, 1e21, "é😀\u2028"],
  big_integer: () => 2n ** 64n + 1n,
  unset: () => ({ given: null, unset: undefined, list: [undefined] }),
  bytes: () => [
    Buffer.from([0, 255]),
    new Uint8Array([1, 0, 255]).subarray(1),
    new Blob([Buffer.from([0, 255])]),
  ],
  dates: () => [new Date("2024-01-02T04:04:10+01:00"), new Date("2024-01-02T03:04:10.120Z")],
  map: () =>
    new Map([
      ["a", 1],
      [2, 3],
    ]),
  set: () => new Set(["b", "a"]),
  keys: () => new Map(Object.entries({ b: 1, a: 2 })).keys(),
  instances: () => [new Point(), { x: 1 }, Object.assign(Object.create(null), { x: 1 })],
  own_form: () => ({ toJSON: () => ({ x: 1 }) }),
  spelt_as_text: () => [new URL("http://a.test/b"), "red"],
  exception: () => Object.assign(new Error("gone"), { status: 404 }),
  stream: () => stream(1, 2),
  async_stream: () => asyncStream(1, 2),
  inner_streams: () => ({ a: stream(1), b: Readable.from([2]) }),
  broken_stream: () => stream(1, { a: 2 }, new Error("cut")),
  broken_async_stream: () => asyncStream(1, { a: 2 }, new Error("cut")),
  snake: () => renamed(camel),
  snake_later: () => renamed(Promise.resolve(camel)),
  snake_stream: () => renamed(asyncStream(camel)),
  snake_set: () => renamed(new Set([{ tagName: "b" }, { tagName: "a" }])),
  exact_dates: () => [new Date("2024-01-02T03:04:24.100Z"), new Date("2024-01-02T03:04:24.123456Z")],
  pagers: () => [new Page(1, 2), new Page(1, 2), new Page(1, 2)],
  snake_pager: () => renamed(new Page(camel)),
  endless_paths() {
    const all = Array.from({ length: 30 }, () => []);
    for (const each of all) each.push(...all);
    return all[0];
  },
  nan: () => ({ "a/b": [Number.NaN] }),
  infinity: () => [-Infinity],
  cycle,
  function: () => ({ a: () => {} }),
  opaque: () => ({ a: new WeakMap() }),
  pending: () => ({ a: Promise.resolve(1) }),
  half_a_pair: () => ["\ud800"],
  colliding_keys: () =>
    new Map([
      [1, 1],
      ["1", 2],
    ]),
  nan_in_stream: () => asyncStream(1, Number.NaN),
  colliding_snake: () => renamed({ list: [{ itemId: 1, item_id: 2 }] }),
};

export default defineHalf({
  client: () => null,
  handlers: {
    value: (_client, _input, { operation }) => values[operation](),
    inputs: (_, { bytes, file, big, small, literal }) => ({
      bytes: bytes instanceof Uint8Array && bytes.buffer,
      file: [file.name, file.type, file],
      next: big[0] + 1n,
      small: small + 1,
      literal,
    }),
  },
});
