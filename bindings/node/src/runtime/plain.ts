// Writes a result as JSON text, by the table in docs/halves.md. Dates, sets and values with no JSON form
// are only marked here, and get their plain form in Rust.

import { types } from "node:util";

/** Leaves room under the native limit for the message around the value. */
const NESTING = 250;
const STREAM_ITEMS = 1_000_000;

/** Stands in the place of a value that has no JSON form. */
export class NotJson {
  constructor(readonly what: string) {}
}

type Piece = string | (() => Promise<string>);
/** Gives what to write in the place of an object, or undefined to write it as it is. */
type Replacer = (value: object) => unknown;
type Stream = Iterable<unknown> | AsyncIterable<unknown>;

export function pointerStep(step: string): string {
  return step.replaceAll("~", "~0").replaceAll("/", "~1");
}

/** For a value that cannot be waited for. */
export function plainAtOnce(value: unknown): string {
  const pieces = new Writer([]).write(value);
  return pieces.map((piece) => (typeof piece === "string" ? piece : notJson("a stream or a blob"))).join("");
}

/** If the value is a stream, `items` holds what it has given so far, also when it throws. */
export function plain(value: unknown, items: string[] = [], replace?: Replacer): Promise<string> {
  return isStream(value) ? collect(value, [], items, replace) : encode(value, [], replace);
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
    const entries = Array.from(value, ([key, item]): [string, unknown] => [String(key), item]);
    const areText = [...value.keys()].every((key) => ["string", "number", "bigint"].includes(typeof key));
    return areText && new Map(entries).size === entries.length ? entries : undefined;
  }
  if (types.isNativeError(value)) return Object.entries({ ...value, message: value.message });
  const entries = Object.entries(value);
  const prototype = Object.getPrototypeOf(value);
  // By depth and not by identity, since Jest gives each test file an `Object` of its own.
  const isLiteral = prototype === null || Object.getPrototypeOf(prototype) === null;
  // An instance that shows nothing keeps its state elsewhere, and `{}` would hide it.
  return isLiteral || (entries.length > 0 && !("then" in value)) ? entries : undefined;
}

async function collect(
  stream: Stream,
  ancestors: object[],
  items: string[],
  replace?: Replacer,
): Promise<string> {
  if (replace && "readableObjectMode" in stream && !stream.readableObjectMode) {
    // A method gives this where Python gives a file, and where its pieces end is chance.
    const pieces: Uint8Array[] = [];
    for await (const piece of stream) pieces.push(Buffer.from(piece as Uint8Array));
    return bytes(Buffer.concat(pieces));
  }
  for await (const item of stream) {
    if (items.length >= STREAM_ITEMS) return notJson(`a stream of more than ${STREAM_ITEMS} items`);
    items.push(await encode(item, [...ancestors, stream], replace));
  }
  const list = `[${items.join(",")}]`;
  return types.isSet(stream) ? marked("set", list) : list;
}

async function encode(value: unknown, ancestors: object[], replace?: Replacer): Promise<string> {
  let text = "";
  for (const piece of new Writer(ancestors, replace).write(value))
    text += typeof piece === "string" ? piece : await piece();
  return text;
}

/** Walks a value at once, leaving a gap for each part that must be waited for. */
class Writer {
  readonly #pieces: Piece[] = [];
  /** What leads into a cycle is walked once, since the paths through it can be countless. */
  readonly #cyclic = new Set<object>();

  constructor(
    private readonly ancestors: object[],
    private readonly replace?: Replacer,
  ) {}

  write(value: unknown): Piece[] {
    const [pieces, ancestors] = [this.#pieces, this.ancestors];
    if (typeof value !== "object" || value === null) pieces.push(scalar(value));
    else if (value instanceof NotJson) pieces.push(notJson(value.what));
    else if (ancestors.includes(value) || this.#cyclic.has(value) || ancestors.length >= NESTING) {
      for (const each of ancestors) this.#cyclic.add(each);
      pieces.push(
        notJson(ancestors.length < NESTING ? "a cycle" : `a value nested deeper than ${NESTING} levels`),
      );
    } else if (isStream(value)) pieces.push(collect.bind(null, value, [...ancestors], [], this.replace));
    else {
      ancestors.push(value);
      this.#object(value);
      ancestors.pop();
    }
    return pieces;
  }

  #object(value: object): void {
    const pieces = this.#pieces;
    const replaced = this.replace?.(value);
    if (replaced !== undefined) this.write(replaced);
    else if (Array.isArray(value)) this.#container("[", value.entries(), "]");
    else if (types.isDate(value)) pieces.push(date(value));
    else if (types.isUint8Array(value) || types.isAnyArrayBuffer(value)) pieces.push(bytes(value));
    else if (types.isTypedArray(value)) this.#container("[", value.entries(), "]");
    else if (types.isBoxedPrimitive(value)) this.write(value.valueOf());
    else if ("toJSON" in value && typeof value.toJSON === "function") this.write(value.toJSON());
    else if (isBlob(value)) pieces.push(async () => bytes(await value.arrayBuffer()));
    else {
      const entries = members(value)?.filter(([, item]) => item !== undefined);
      if (entries?.every(([key]) => key.isWellFormed())) this.#container("{", entries, "}");
      else if (entries || types.isMap(value))
        pieces.push(notJson("an object whose keys are not distinct strings"));
      else pieces.push(notJson("then" in value ? "a promise" : `an instance of ${value.constructor?.name}`));
    }
  }

  #container(open: string, entries: Iterable<[string | number, unknown]>, close: string): void {
    let separator = "";
    this.#pieces.push(open);
    for (const [step, item] of entries) {
      this.#pieces.push(typeof step === "string" ? `${separator}${scalar(step)}:` : separator);
      this.write(item);
      separator = ",";
    }
    this.#pieces.push(close);
  }
}

function scalar(value: unknown): string {
  switch (typeof value) {
    case "string":
      return value.isWellFormed() ? JSON.stringify(value) : notJson("a string with half a surrogate pair");
    case "number":
      return Number.isFinite(value) ? String(value) : notJson(String(value));
    case "function":
    case "symbol":
      return notJson(`a ${typeof value}`);
    default:
      return String(value ?? null);
  }
}

function marked(kind: "date" | "set" | "not_json", text: string): string {
  return `{"\\u0000${kind}":${text}}`;
}

function notJson(what: string): string {
  return marked("not_json", JSON.stringify(what));
}

function date(value: Date): string {
  return Number.isNaN(value.getTime())
    ? notJson("an invalid Date")
    : marked("date", `"${value.toISOString()}"`);
}

function bytes(value: Uint8Array | ArrayBufferLike): string {
  return `{"base64":"${Buffer.from(value as Uint8Array).toString("base64")}"}`;
}

function isBlob(value: object): value is Blob {
  return ["Blob", "File"].includes((value as { [Symbol.toStringTag]?: string })[Symbol.toStringTag] ?? "");
}
