// Posts a large body, and gives the length of the reply.

import { defineHalf } from "sdk-parity";

async function post(base, { body, kilobytes, ones }) {
  const sent = kilobytes ? Array(kilobytes).fill({ text: "x".repeat(988) }) : body;
  const text = ones ? `[${"1,".repeat(ones - 1)}1]` : JSON.stringify(sent);
  const reply = await fetch(`${base}/`, { method: "POST", body: Buffer.from(text) });
  return (await reply.text()).length;
}

export default defineHalf({ client: (config) => config.base_url, handlers: { post } });
