// Decides when the guard acts, and tells the right operation of each thing that it has refused.

import { call } from "../runtime/native.js";
import { currentRun, running } from "../runtime/runs.js";

export const guard = {
  /** Under the command, nothing may connect between operations either. */
  ownsProcess: false,
  /** Takes what was refused before the first operation. */
  onUnclaimed(message: string): void {
    unclaimed.push(message);
  },
};

export const unclaimed: string[] = [];

export function isActive(): boolean {
  return guard.ownsProcess || running.size > 0 || currentRun() !== undefined;
}

/** Fails the operation, also if its SDK swallows the error that this gives. */
export function refuse(what: string, why?: string): Error {
  const run = currentRun();
  const message = why ? `${what} was refused: ${why}` : `${what} was refused`;
  if (run) call("escape", [run.id, message]);
  else if (running.size === 0) guard.onUnclaimed(message);
  else reportToAll(message);
  return refusal(what);
}

export function reportToAll(message: string): void {
  for (const { id } of running) {
    call("escape", [id, `${message}: several operations are running, and it belongs to none of them`]);
  }
}

export function refusal(what: string): Error {
  return Object.assign(new Error(`sdk-parity refused ${what}`), { code: "ECONNREFUSED" });
}
