// Makes a result plain: JSON text, by the table in docs/halves.md.

import { types } from "node:util";

/** Leaves room under the native limit for the message around the value. */
const NESTING = 250;
const STREAM_ITEMS = 1_000_000;

/** A value with no faithful JSON form. It is thrown, or stands in that value's place. */
export class Unplain {
  readonly steps: string[] = [];
  constructor(readonly found: string) {}

  within(...steps: (string | number)[]): this {
    this.steps.unshift(...steps.map(pointerStep));
    return this;
  }
}

type Step = string | number;
type Piece = string | (() => Promise<string>);
type Stream = Iterable<unknown> | AsyncIterable<unknown>;

export function pointerStep(step: Step): string {
  return String(step).replaceAll("~", "~0").replaceAll("/", "~1");
}

/** For a value that cannot be waited for. */
export function plainAtOnce(value: unknown): string {
  const pieces = piecesOf(value, []);
  if (pieces.some((piece) => typeof piece !== "string")) throw new Unplain("a stream or a blob");
  return pieces.join("");
}

/** If the value is a stream, `items` holds what it has given so far, also when it throws. */
export function plain(value: unknown, items: string[] = []): Promise<string> {
  return isStream(value) ? collect(value, [], items) : encode(value, []);
}

/** Whether a value is iterated, and not taken as it stands. */
export function isStream(value: unknown): value is Stream {
  if (typeof value !== "object" || value === null) return false;
  if (Symbol.asyncIterator in value) return true;
  const isData = Array.isArray(value) || types.isMap(value) || ArrayBuffer.isView(value) || "toJSON" in value;
  return Symbol.iterator in value && !isData && !types.isBoxedPrimitive(value);
}

/** The keys and values of something that becomes a JSON object; undefined for anything else. */
export function members(value: object): [string, unknown][] | undefined {
  if (types.isMap(value)) {
    const entries = Array.from(value, ([key, item]): [string, unknown] => [keyText(key), item]);
    if (new Map(entries).size < entries.length) throw new Unplain("a Map whose keys collide as strings");
    return entries;
  }
  if (types.isNativeError(value)) return Object.entries({ ...value, message: value.message });
  const entries = Object.entries(value);
  const prototype = Object.getPrototypeOf(value);
  // By depth and not by identity, since Jest gives each test file an `Object` of its own.
  const isLiteral = prototype === null || Object.getPrototypeOf(prototype) === null;
  // An instance that shows nothing keeps its state elsewhere, and `{}` would hide it.
  return isLiteral || (entries.length > 0 && !("then" in value)) ? entries : undefined;
}

function keyText(key: unknown): string {
  if (!["string", "number", "bigint"].includes(typeof key))
    throw new Unplain("a Map key that is not a string");
  return String(key);
}

async function collect(stream: Stream, ancestors: object[], items: string[]): Promise<string> {
  for await (const item of stream) {
    if (items.length >= STREAM_ITEMS) throw new Unplain(`a stream of more than ${STREAM_ITEMS} items`);
    items.push(await placed([items.length], encode(item, [...ancestors, stream])));
  }
  // A set has no order in Python.
  if (types.isSet(stream)) items.sort((one, other) => Buffer.compare(Buffer.from(one), Buffer.from(other)));
  return `[${items.join(",")}]`;
}

function placed(steps: Step[], pending: Promise<string>): Promise<string> {
  return pending.catch((error) => Promise.reject(error instanceof Unplain ? error.within(...steps) : error));
}

function piecesOf(value: unknown, ancestors: object[]): Piece[] {
  const writer = new Writer(ancestors);
  try {
    writer.value(value);
  } catch (error) {
    throw error instanceof Unplain ? error.within(...writer.steps) : error;
  }
  return writer.pieces;
}

async function encode(value: unknown, ancestors: object[]): Promise<string> {
  let text = "";
  for (const piece of piecesOf(value, ancestors)) text += typeof piece === "string" ? piece : await piece();
  return text;
}

/** Walks a value at once, leaving a gap for each part that must be waited for. */
class Writer {
  readonly pieces: Piece[] = [];
  readonly steps: Step[] = [];
  constructor(private readonly ancestors: object[]) {}

  value(value: unknown): void {
    if (typeof value !== "object" || value === null) {
      this.pieces.push(scalar(value));
      return;
    }
    if (value instanceof Unplain) throw new Unplain(value.found);
    if (this.ancestors.includes(value)) throw new Unplain("a cycle");
    if (this.ancestors.length >= NESTING) throw new Unplain(`a value nested deeper than ${NESTING} levels`);
    if (isStream(value)) {
      const ancestors = [...this.ancestors];
      this.later(() => collect(value, ancestors, []));
      return;
    }
    this.ancestors.push(value);
    this.object(value);
    this.ancestors.pop();
  }

  private object(value: object): void {
    if (Array.isArray(value)) this.container("[", value.entries(), "]");
    else if (types.isDate(value)) this.pieces.push(date(value));
    else if (types.isUint8Array(value) || types.isAnyArrayBuffer(value)) this.pieces.push(bytes(value));
    else if (types.isTypedArray(value)) this.container("[", value.entries(), "]");
    else if (types.isBoxedPrimitive(value)) this.value(value.valueOf());
    else if ("toJSON" in value && typeof value.toJSON === "function") this.value(value.toJSON());
    else if (isBlob(value)) this.later(async () => bytes(await value.arrayBuffer()));
    else {
      const entries = members(value);
      if (!entries)
        throw new Unplain("then" in value ? "a promise" : `an instance of ${value.constructor?.name}`);
      this.container(
        "{",
        entries.filter(([, item]) => item !== undefined),
        "}",
      );
    }
  }

  private container(open: string, entries: Iterable<[Step, unknown]>, close: string): void {
    let separator = "";
    this.pieces.push(open);
    for (const [step, item] of entries) {
      this.steps.push(step);
      this.pieces.push(typeof step === "string" ? `${separator}${scalar(step)}:` : separator);
      this.value(item);
      this.steps.pop();
      separator = ",";
    }
    this.pieces.push(close);
  }

  private later(make: () => Promise<string>): void {
    const steps = [...this.steps];
    this.pieces.push(() => placed(steps, make()));
  }
}

function scalar(value: unknown): string {
  switch (typeof value) {
    case "string":
      if (!value.isWellFormed()) throw new Unplain("a string with half a surrogate pair");
      return JSON.stringify(value);
    case "number":
      if (!Number.isFinite(value)) throw new Unplain(String(value));
      return String(value);
    case "function":
    case "symbol":
      throw new Unplain(`a ${typeof value}`);
    default:
      return String(value ?? null);
  }
}

function date(value: Date): string {
  if (Number.isNaN(value.getTime())) throw new Unplain("an invalid Date");
  return `"${value.toISOString().replace(/\.?0*Z$/, "Z")}"`;
}

function bytes(value: Uint8Array | ArrayBufferLike): string {
  return `{"base64":"${Buffer.from(value as Uint8Array).toString("base64")}"}`;
}

function isBlob(value: object): value is Blob {
  return ["Blob", "File"].includes((value as { [Symbol.toStringTag]?: string })[Symbol.toStringTag] ?? "");
}
