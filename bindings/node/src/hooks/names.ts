// Resolves host names with no DNS query, and refuses UDP.
//
// Each name gets an address of its own in the loopback range, from which `connect` reads the name back.

import dgram from "node:dgram";
import dns from "node:dns";
import { isIP } from "node:net";
import { nextTick } from "../runtime/timers.js";
import { isActive, refuse } from "./guard.js";
import type { Hook, Patches } from "./patching.js";

const addresses = new Map<string, string>();
const hosts = new Map<string, string>();
/** Every `resolve…` function and `reverse` end in a method of this native class. */
let resolverMethods: object | undefined;

export function hostOf(address: string): string {
  return hosts.get(address) ?? address;
}

export function hookNames(patches: Patches): void {
  for (const [name, owner] of Object.entries({ dns, "dns.promises": dns.promises })) {
    patches.hookOnce(owner, `${name}.lookup`, lookUpLocally);
    patches.hookOnce(owner, `${name}.lookupService`, (real, [address]) => {
      if (isActive()) throw refuse(`a DNS query for ${address}`);
      return real();
    });
  }
  resolverMethods ??= Object.getPrototypeOf(Reflect.get(new dns.Resolver(), "_handle")) as object;
  for (const name of Object.getOwnPropertyNames(resolverMethods)) {
    if (/^(query|getHostByAddr)/.test(name))
      patches.hookOnce(resolverMethods, `ChannelWrap.${name}`, refuseQuery);
  }
  patches.hookOnce(dgram.Socket.prototype, "dgram.Socket.send", (real, args, socket: dgram.Socket) => {
    if (!isActive()) return real();
    const error = refuse("a UDP packet");
    const callback = args.at(-1);
    return nextTick(() => (typeof callback === "function" ? callback(error) : socket.emit("error", error)));
  });
}

const lookUpLocally: Hook = (real, args) => {
  const [host] = args;
  if (typeof host === "string" && host && host !== "localhost" && !isIP(host) && isActive()) {
    const number = addresses.size;
    const fresh = `127.${77 + Math.floor(number / 62500)}.${Math.floor(number / 250) % 250}.${1 + (number % 250)}`;
    const address = addresses.get(host) ?? fresh;
    addresses.set(host, address);
    hosts.set(address, host);
    args[0] = address;
  }
  return real();
};

const refuseQuery: Hook = (real, [query, name]) => {
  if (!isActive()) return real();
  refuse(`a DNS query for ${name}`);
  nextTick(() => (query as { oncomplete(code: string): void }).oncomplete("ECONNREFUSED"));
  return 0;
};
