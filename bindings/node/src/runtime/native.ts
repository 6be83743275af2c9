// Loads the addon, and gives its calls their types. Every call passes JSON text.

import { existsSync } from "node:fs";
import { join } from "node:path";

interface Addon {
  call(name: string, argument: string): string;
  command(args: string[]): number;
}

export interface Profile {
  name: string;
  handlers: string[];
  unsupported: Record<string, string>;
  supports: string[];
  guarded: boolean;
  describes_errors: boolean;
  calls_by_name: boolean;
}

export interface Options {
  rewrite_urls: boolean;
  paces: boolean;
  rounds_integers: boolean;
  watchdog: boolean;
}

export interface Job {
  id: number;
  operation: string;
  handler: string;
  config: Record<string, unknown>;
  input: unknown;
  attachments?: { at: string; kind: "bytes" | "file" | "integer" }[];
  timeout_ms: number;
  seed?: number;
  env?: Record<string, string | null>;
  expose?: boolean;
}

export interface Started {
  job: Job;
  paced: boolean;
  clock: number | null;
}

export type Command =
  | { command: "open" | "locate" | "close" }
  | ({ command: "call"; handler: string; is_cancelled: boolean } & Pick<Job, "input" | "attachments">)
  | { command: "describe_error"; at: string }
  | { command: "advance"; milliseconds: number };

/** Why an operation did not carry out all its commands. */
export type CutShort = { crash: { message: string; stack: string } } | { interrupted: "timeout" | "runaway" };

export interface FakeAnswer extends Pick<Job, "input" | "attachments"> {
  throws: string | null;
  is_crash: boolean;
}

/** One difference from the fixture. `path` is a JSON Pointer into what was observed. */
export interface Mismatch {
  readonly code: string;
  readonly path: string;
  readonly expected: unknown;
  readonly actual: unknown;
  readonly message: string;
}

interface Row {
  operation: string;
  status: Verdict["status"];
  mismatches: Mismatch[];
  reason?: string;
}

export interface Verdict {
  status: "pass" | "fail" | "known" | "unsupported";
  message: string;
  headline: string;
  rows: Row[];
}

export interface Loaded {
  suite: number;
  settle_ms: number;
  tests: { name: string; timeout_ms: number; runs_alone: boolean; verdict?: Verdict }[];
}

interface Calls {
  start(argument: [suite: number, index: number, options: Options]): Started;
  close(argument: [suite: number, audit: boolean]): Verdict;
  checks(argument: [suite: number, index: number, row: Row | null]): string[];
  reach(argument: [run: number, boundary: string]): boolean;
  interruption(run: number): "cancel" | "crash" | null;
  interrupted(argument: [run: number, canHangUp: boolean]): null;
  jump(argument: [run: number, wakeups: number | null, untilUs: number | null]): {
    wakeups: number | null;
    now_us: number;
    interrupts: boolean;
  };
  next_id(argument: [run: number, prefix: string]): string;
  route(argument: [run: number, host: string, port: number]): number | null;
  adopt(argument: [run: number, serverPort: number, clientPort: number]): null;
  consumed(argument: [serverPort: number, clientPort: number, bytes: number]): null;
  escape(argument: [run: number, what: string]): null;
  crash_late(argument: [run: number, message: string, stack: string]): null;
  pause_limit(isPaused: boolean): null;
  is_runaway(run: number): boolean;
  is_settled(nothing: null): boolean;
  snake_case(key: string): string;
}

/** The fixtures, or the half's definition, cannot be used. */
export class ParityError extends Error {
  override name = "ParityError";
}

let loaded: Addon | undefined;

/** Loaded on first use, so that importing a half costs nothing. */
export function addon(): Addon {
  loaded ??= loadAddon(join(__dirname, "..", "..", "native"));
  return loaded;
}

/** For the calls whose argument or answer must keep its numbers exact. */
export function callWithText(name: string, argument: string): string {
  try {
    return addon().call(name, argument);
  } catch (error) {
    throw new ParityError((error as Error).message);
  }
}

export function call<Name extends keyof Calls>(
  name: Name,
  argument: Parameters<Calls[Name]>[0],
): ReturnType<Calls[Name]> {
  return JSON.parse(callWithText(name, stringify(argument)));
}

/** JSON for text of our own, in which half a surrogate pair is not worth a failure. */
export function stringify(value: unknown): string {
  // Such a half is the only thing that is escaped so, and a replacer is slow.
  const text = JSON.stringify(value);
  if (!text?.includes("\\ud")) return text;
  return JSON.stringify(value, (_, item) => (typeof item === "string" ? item.toWellFormed() : item));
}

function loadAddon(folder: string): Addon {
  const platform = `${process.platform}-${process.arch}`;
  const files = [platform, `${platform}-musl`].map((name) => join(folder, `${name}.node`)).filter(existsSync);
  const causes = files.length > 0 ? [] : [`this package has no addon for ${platform}`];
  for (const file of files) {
    try {
      const module = { exports: {} };
      process.dlopen(module, file);
      return module.exports as Addon;
    } catch (error) {
      causes.push((error as Error).message);
    }
  }
  throw new ParityError(
    `sdk-parity cannot load its native addon: ${causes.join("; ")}\n` +
      "  help: reinstall the package on this machine. For a platform with no prebuilt addon, " +
      "install Rust and then the package from its git URL, which builds one.",
  );
}
