// Turns the parts of a job that JSON cannot hold into BigInts, bytes and files.

import { File } from "node:buffer";
import type { FixtureValue } from "../half.js";
import type { Job } from "./native.js";

/** Not a `Buffer`: small ones share their memory, which an SDK that reads `.buffer` would send. */
export const toBytes = (base64: string) => new Uint8Array(Buffer.from(base64, "base64"));

export const toFile = (file: FixtureValue) =>
  new File([toBytes(file.base64)], file.name, { type: file.content_type ?? "" });

const REVIVE = { integer: BigInt, bytes: toBytes, file: toFile };

export function reviveAttachments(job: Pick<Job, "attachments">): void {
  for (const { at, kind } of job.attachments ?? []) {
    const steps = at
      .split("/")
      .slice(1)
      .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
    const last = steps.pop() as string;
    const holder = steps.reduce((value: FixtureValue, step) => value[step], job);
    holder[last] = REVIVE[kind](holder[last]);
  }
}
