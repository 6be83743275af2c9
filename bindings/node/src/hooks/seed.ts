// Gives an operation with a `seed` the same random numbers, bytes and UUIDs in every run.

import crypto from "node:crypto";
import { tracedRun } from "../runtime/runs.js";
import { nextTick } from "../runtime/timers.js";
import { Patches } from "./patching.js";

declare module "../runtime/runs.js" {
  interface Run {
    readonly random?: SeededRandom;
  }
}

type Fillable = ArrayBufferView | ArrayBufferLike;

/** Numbers and bytes come from streams of their own, so that one more draw of jitter moves no UUID. */
export class SeededRandom {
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

  /** Version 4, or with a time version 7. */
  uuid(milliseconds?: number): string {
    const bytes = this.bytes(16);
    if (milliseconds !== undefined) bytes.writeUIntBE(milliseconds, 0, 6);
    bytes[6] = (bytes.readUInt8(6) & 0x0f) | (milliseconds === undefined ? 0x40 : 0x70);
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

export const randomSources = new Patches((patches) => {
  const draw = (owner: object, name: string, seeded: (source: SeededRandom, ...args: never[]) => unknown) =>
    patches.hook(owner, name, (real, args) => {
      const source = tracedRun()?.random;
      if (!source || source.hasEnded) return real();
      const callback = typeof args.at(-1) === "function" ? (args.pop() as () => void) : undefined;
      // The real function refuses wrong arguments, but one of them needs its callback.
      if (name !== "crypto.randomFill") real();
      const value = seeded(source, ...(args as never[]));
      return callback ? nextTick(callback, null, value) : value;
    });
  const web = Object.getPrototypeOf(crypto.webcrypto);
  draw(Math, "Math.random", (source) => source.fraction());
  draw(crypto, "crypto.randomUUID", (source) => source.uuid());
  draw(crypto, "crypto.randomUUIDv7", (source) => source.uuid(Date.now()));
  draw(web, "webcrypto.randomUUID", (source) => source.uuid());
  draw(web, "webcrypto.getRandomValues", (source, target: Fillable) => source.fill(target));
  draw(crypto, "crypto.randomBytes", (source, length: number) => source.bytes(length));
  draw(crypto, "crypto.randomFillSync", (source, ...args: [Fillable]) => source.fill(...args));
  draw(crypto, "crypto.randomFill", (_, ...args: [Buffer]) => crypto.randomFillSync(...args));
  draw(crypto, "crypto.randomInt", (source, ...bounds: number[]) => {
    const [low = 0, high = 0] = bounds.length > 1 ? bounds : [0, ...bounds];
    return low + Math.floor(source.fraction() * (high - low));
  });
});
