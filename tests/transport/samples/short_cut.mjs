// One call of fetch, and all that it can see of the reply. `sockets` counts the connections made for it.

import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { defineHalf } from "sdk-parity";

let sockets = 0;
subscribe("undici:client:beforeConnect", () => {
  sockets += 1;
});

const addHeader = ({ request }) => request.addHeader("x-trace", "1");

async function* breaking(text) {
  yield Buffer.from(text);
  await new Promise((resolve) => setTimeout(resolve, 20));
  throw new Error("the disk failed");
}

async function call(base, { url = `${base}/a b?c=é`, trick, ...options }) {
  const controller = new AbortController();
  if (trick === "traced") subscribe("undici:request:create", addHeader);
  if (trick === "stream") Object.assign(options, { body: new Blob([options.body]).stream(), duplex: "half" });
  if (trick === "break") Object.assign(options, { body: breaking(options.body), duplex: "half" });
  const pending = fetch(url, { ...options, signal: controller.signal });
  if (trick === "abort") controller.abort();
  if (trick === "unawaited") return void pending.catch(() => {});
  try {
    const reply = await pending;
    const { status, statusText, redirected } = reply;
    return {
      status,
      statusText,
      redirected,
      url: reply.url,
      headers: [...reply.headers],
      text: await reply.text(),
    };
  } catch (error) {
    return { threw: error.name, cause: error.cause?.code ?? null };
  } finally {
    unsubscribe("undici:request:create", addHeader);
  }
}

export default defineHalf({
  client: (config) => config.base_url,
  handlers: {
    async call(base, input) {
      const before = sockets;
      return { seen: await call(base, input), sockets: sockets - before };
    },
  },
});
