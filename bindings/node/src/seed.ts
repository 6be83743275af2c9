// Gives an operation with a `seed` the same random numbers, bytes and UUIDs in every run.

import crypto from "node:crypto";
import { syncBuiltinESMExports } from "node:module";
import { hookInto } from "./patching.js";
import { tracedRun } from "./runs.js";
import { nextTick } from "./timers.js";

type Fillable = ArrayBufferView | ArrayBufferLike;

/** Numbers and bytes come from streams of their own, so that one more draw of jitter moves no UUID. */
export class Dice {
  hasEnded = false;
  readonly #draws = { numbers: 0, bytes: 0 };

  constructor(private readonly seed: number) {}

  bytes(length: number, stream: "numbers" | "bytes" = "bytes"): Buffer {
    this.#draws[stream] += 1;
    // Never 16 bytes, the default: an early Node 20 cannot ask OpenSSL 3.4 for those.
    const hash = crypto.createHash("shake128", { outputLength: Math.max(length, 17) });
    return Buffer.alloc(length, hash.update(`${this.seed} ${stream} ${this.#draws[stream]}`).digest());
  }

  fraction(): number {
    return Number(this.bytes(8, "numbers").readBigUInt64BE() >> 11n) / 2 ** 53;
  }

  uuid(): string {
    const bytes = this.bytes(16);
    bytes[6] = (bytes.readUInt8(6) & 0x0f) | 0x40;
    bytes[8] = (bytes.readUInt8(8) & 0x3f) | 0x80;
    return bytes.toString("hex").replace(/^(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");
  }

  /** `offset` and `size` count elements, as in `randomFillSync`. */
  fill<Target extends Fillable>(target: Target, offset = 0, size?: number): Target {
    const width = (target as { BYTES_PER_ELEMENT?: number }).BYTES_PER_ELEMENT ?? 1;
    const all = ArrayBuffer.isView(target)
      ? new Uint8Array(target.buffer, target.byteOffset, target.byteLength)
      : new Uint8Array(target as ArrayBufferLike);
    const part = all.subarray(offset * width, size === undefined ? undefined : (offset + size) * width);
    part.set(this.bytes(part.length));
    return target;
  }
}

/** Early, since an SDK may keep any of these. They do nothing outside an operation with a seed. */
export function installSeedHooks(): void {
  const draw = (owner: object, name: string, seeded: (dice: Dice, ...args: never[]) => unknown) =>
    hookInto(owner, name, (real, args) => {
      const dice = tracedRun()?.dice;
      if (!dice || dice.hasEnded) return real();
      const callback = typeof args.at(-1) === "function" ? (args.pop() as () => void) : undefined;
      // The real function refuses wrong arguments, but one of them needs its callback.
      if (name !== "randomFill") real();
      const value = seeded(dice, ...(args as never[]));
      return callback ? nextTick(callback, null, value) : value;
    });
  const web = Object.getPrototypeOf(crypto.webcrypto);
  draw(Math, "random", (dice) => dice.fraction());
  draw(crypto, "randomUUID", (dice) => dice.uuid());
  draw(web, "randomUUID", (dice) => dice.uuid());
  draw(web, "getRandomValues", (dice, target: Fillable) => dice.fill(target));
  draw(crypto, "randomBytes", (dice, length: number) => dice.bytes(length));
  draw(crypto, "randomFillSync", (dice, ...args: [Fillable]) => dice.fill(...args));
  draw(crypto, "randomFill", (_, ...args: [Buffer]) => crypto.randomFillSync(...args));
  draw(crypto, "randomInt", (dice, ...bounds: number[]) => {
    const [low = 0, high = 0] = bounds.length > 1 ? bounds : [0, ...bounds];
    return low + Math.floor(dice.fraction() * (high - low));
  });
  syncBuiltinESMExports();
}
