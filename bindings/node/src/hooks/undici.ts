// undici, which is also Node's fetch, writes a queued request from the callbacks of the one before it.
// So the writer's context would name the wrong operation, and undici's own announcements are used.

import { currentRun, type Run } from "../runtime/runs.js";
import type { Patches } from "./patching.js";

/** Who made a request; nobody, if that could not be traced. */
interface Claim {
  readonly run: Run | undefined;
}

type Announcement = { request: object; socket: object };

/** By request, and by the socket that is sending it. */
const claims = new WeakMap<object, Claim | undefined>();

export function followUndici(patches: Patches): void {
  const on = (name: string, listener: (message: Announcement) => void) =>
    patches.subscribe(`undici:${name}`, (message) => listener(message as Announcement));
  on("request:create", ({ request }) => claims.set(request, { run: currentRun() }));
  on("client:connected", ({ socket }) => claims.set(socket, undefined));
  on("client:sendHeaders", ({ request, socket }) => claims.set(socket, claims.get(request)));
}

export function claimOn(socket: object): Claim | undefined {
  return claims.get(socket);
}

export function isUndicis(socket: object): boolean {
  return claims.has(socket);
}
