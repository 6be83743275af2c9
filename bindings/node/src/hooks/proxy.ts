// While any operation runs, clients ignore the environment's proxy, which is a host like any other.

import http from "node:http";
import https from "node:https";
import { runInThisContext } from "node:vm";
import type { Patches } from "./patching.js";

export function hookProxies(patches: Patches): void {
  // Jest gives each test file a copy of `process`, and Node's own fetch reads the real one.
  for (const { env } of new Set<NodeJS.Process>([process, runInThisContext("process")])) {
    patches.replace(env, "process.env.no_proxy", "*");
  }
  // Under NODE_USE_ENV_PROXY, the global agents have read the environment before any of our code ran.
  for (const agent of [http.globalAgent, https.globalAgent]) {
    const key = Object.getOwnPropertySymbols(agent).find(({ description }) => description === "kProxyConfig");
    patches.hookOnce((key && Reflect.get(agent, key)) ?? {}, "ProxyConfig.shouldUseProxy", () => false);
  }
}
