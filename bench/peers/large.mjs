// Posts a large body, and gives the length of the reply.

import { defineHalf } from "sdk-parity";

async function post(base, { body, kilobytes }) {
  const sent = kilobytes ? Array(kilobytes).fill({ text: "x".repeat(988) }) : body;
  const reply = await fetch(`${base}/`, { method: "POST", body: Buffer.from(JSON.stringify(sent)) });
  return (await reply.text()).length;
}

export default defineHalf({ client: (config) => config.base_url, handlers: { post } });
