// A half: one language's client factory and handlers.

import type { Context } from "./context.js";
import { callerFile } from "./runtime/blame.js";
import { ParityError, type Profile } from "./runtime/native.js";

/** A value from the fixtures file, which alone decides its shape. */
// biome-ignore lint/suspicious/noExplicitAny: handlers pass these straight to a typed SDK
export type FixtureValue = any;

/** The operation's own copy of `config`. */
export type Config = Record<string, FixtureValue>;

/** Makes the SDK call. It may return a value, a promise, or a stream to be collected. */
export type Handler<Client> = (client: Client, input: FixtureValue, context: Context) => unknown;

export interface Half<Client = FixtureValue> {
  /** The name in reports, `known` and `$$by_half`. Default `typescript`. */
  name?: string;
  /** Builds a fresh client for each operation. */
  client: (config: Config, context: Context) => Client | Promise<Client>;
  /** For the operations that name a `handler`. One that has the name of a `call` replaces that method. */
  handlers?: Record<string, Handler<Client>>;
  /** Turns what the SDK threw into JSON, for `expect.error`. Default `{ message }`. */
  error?: (error: FixtureValue) => unknown;
  /** Runs after the handler. What it sends belongs to the operation. */
  close?: (client: Client) => unknown;
  /** Capabilities that this SDK lacks, each with its reason. */
  unsupported?: Record<string, string>;
  /** Capabilities that this SDK claims. */
  supports?: string[];
  /** `"rewrite"` points each `*_url` in `config` at the loopback, for a client with sockets of its own. */
  urls?: "steer" | "rewrite";
}

const FIELDS = ["name", "client", "handlers", "error", "close", "unsupported", "supports", "urls"];
const FILE = Symbol.for("sdk-parity.file");

/** Checks a half, and gives its handlers their types. */
export function defineHalf<Client>(half: Half<Client>): Half<Client> {
  checkHalf(half);
  return Object.defineProperty({ ...half }, FILE, { value: callerFile(defineHalf) });
}

/** An ES module that imports what was compiled to CommonJS gets all its exports as the default. */
export function unwrapped<Client>(half: Half<Client>): Half<Client> {
  const module: FixtureValue = half;
  return module?.__esModule && module.default ? module.default : half;
}

/** The file in which `defineHalf` was called. */
export function fileOf(half: Half): string | undefined {
  return (half as { [FILE]?: string })[FILE];
}

export function profileOf(half: Half): Profile {
  const { name = "typescript", handlers = {}, unsupported = {}, supports = [] } = half;
  return {
    name,
    handlers: Object.keys(handlers),
    unsupported,
    supports,
    guarded: true,
    describes_errors: half.error !== undefined,
    calls_by_name: true,
  };
}

export function checkHalf(candidate: unknown): asserts candidate is Half {
  const demand = (holds: unknown, message: string): void => {
    if (!holds) throw new ParityError(`this half cannot be used: ${message}`);
  };
  const isTable = (value: unknown) => typeof value === "object" && value !== null && !Array.isArray(value);
  const areStrings = (values: unknown[]) => values.every((value) => typeof value === "string");
  demand(isTable(candidate), "it must be what `defineHalf({ client })` returns");
  const half = candidate as Half;
  for (const key of Object.keys(half)) {
    demand(FIELDS.includes(key), `unknown field \`${key}\`; a half has ${FIELDS.join(", ")}`);
  }
  demand(typeof half.client === "function", "`client` must be a function from the config to a client");
  demand(half.handlers === undefined || isTable(half.handlers), "`handlers` must be an object of functions");
  for (const [name, handler] of Object.entries(half.handlers ?? {})) {
    demand(typeof handler === "function", `the handler \`${name}\` is not a function`);
  }
  for (const key of ["error", "close"] as const) {
    demand(half[key] === undefined || typeof half[key] === "function", `\`${key}\` must be a function`);
  }
  const { name = "typescript", unsupported = {}, supports = [], urls = "steer" } = half;
  demand(typeof name === "string" && name !== "", "`name` must be a string");
  demand(
    isTable(unsupported) && areStrings(Object.values(unsupported)),
    '`unsupported` must give a reason for each capability, as in { streaming: "why not" }',
  );
  demand(Array.isArray(supports) && areStrings(supports), "`supports` must be a list of capabilities");
  demand(urls === "steer" || urls === "rewrite", '`urls` must be "steer" or "rewrite"');
}
