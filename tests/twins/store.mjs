// The twin of store.py. Of the flaws, it has only `unescaped`.

import { defineHalf } from "sdk-parity";

async function request(method, target, body, attempts = 2) {
  const headers = { "x-request-id": crypto.randomUUID() };
  if (attempts === 1) headers["x-retry-id"] = crypto.randomUUID();
  const signal = AbortSignal.timeout(60_000);
  const reply = await fetch(`http://api.test${target}`, {
    method,
    body,
    headers,
    signal,
    redirect: "manual",
  });
  const text = Buffer.from(await reply.arrayBuffer()).toString();
  if (reply.status === 429 && attempts > 1) {
    const asked = reply.headers.get("retry-after");
    await new Promise((resolve) => setTimeout(resolve, /^\d+$/.test(asked) ? 1000 * asked : 5000));
    return request(method, target, body, attempts - 1);
  }
  if (reply.status >= 300) throw new Error(String(reply.status));
  return text;
}

export default defineHalf({
  client: (config) => config,
  handlers: {
    get({ flaw }, { id }) {
      if (["", ".", ".."].includes(id)) throw new Error("bad id");
      const escaped = encodeURIComponent(id);
      const sent = flaw === "unescaped" ? escaped.replaceAll("%2F", "/").replaceAll("%3F", "?") : escaped;
      return request("GET", `/items/${sent}`);
    },
    find: (_, { limit, text }) => request("GET", `/items?${new URLSearchParams({ offset: 0, limit, text })}`),
    put: (_, { tags }) => request("PUT", "/tags", Buffer.from(JSON.stringify(tags))),
    async watch() {
      const lines = (await request("GET", "/events")).split("\n");
      return lines.map((line) => line.replace(/^\r+|\r+$/g, "")).filter(Boolean);
    },
  },
});
