import { randomUUID } from "node:crypto";
import { get } from "node:https";
import { defineHalf } from "sdk-parity";

const sleep = (ms: number) => new Promise((resolve) => setTimeout((wake) => wake(null), ms, resolve));
const text = async (base: string) => (await fetch(`${base}/a`)).text();

async function retry(base: string) {
  const reply = await fetch(`${base}/a`);
  await reply.text();
  await sleep(Number(reply.headers.get("retry-after")) * 1000);
  return [await text(base), new Date()];
}

/** The agent has set the socket's timeout once already. */
function timeOut(base: string) {
  return new Promise((resolve) => {
    const request = get(`${base}/a`).on("error", () => resolve(new Date()));
    request.on("socket", (socket) => socket.setTimeout(60_000, () => request.destroy()));
  });
}

export default defineHalf({
  client: (config) => String(config.base_url),
  handlers: {
    text,
    retry,
    time_out: timeOut,
    post: async (base) => (await fetch(`${base}/a`, { method: "POST", body: Buffer.from("é") })).json(),
    draw: () => [Math.random(), randomUUID()],
    escape: () => text("https://other.test").catch(() => null),
    late: (base) => void sleep(10).then(() => text(base)),
  },
});
