// The call that every tool in Node is given, and the half that makes it.

import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { defineHalf } from "sdk-parity";

const { PEAK_FILE, WORK_FILE } = process.env;
let calls = 0;
if (PEAK_FILE) process.on("exit", () => writeFileSync(PEAK_FILE, `${peakKilobytes()}`));
if (WORK_FILE) process.on("exit", () => appendFileSync(WORK_FILE, `javascript ${calls} ${cpuSeconds()}\n`));

function cpuSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** Not `maxRSS`, which starts from the size of the process that spawned this one. */
function peakKilobytes() {
  return /VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1];
}

export const HEADERS = { authorization: "Bearer k", "content-type": "application/json" };

export async function create(base, item) {
  calls += 1;
  const options = { method: "POST", headers: HEADERS, body: JSON.stringify(item) };
  return (await fetch(`${base}/items/${item.id}?dry=true`, options)).json();
}

export default defineHalf({ client: (config) => config.base_url, handlers: { create } });
