// Acts out its input with `ws`, and returns what it heard.

import { on, once } from "node:events";
import { defineHalf } from "sdk-parity";
import WebSocket from "ws";

async function talk(config, { actions, protocol }) {
  const socket = new WebSocket(`${config.base_url}/chat`, protocol ?? []);
  const messages = on(socket, "message");
  const closed = new Promise((resolve) => socket.on("close", resolve));
  await once(socket, "open");
  const heard = [];
  for (const [action, value] of actions) {
    if (action === "send") socket.send(value);
    if (action === "bytes") socket.send(Buffer.from(value));
    if (action === "ping") socket.ping();
    if (action === "close") socket.close(value, "bye");
    if (action === "close") await closed;
    if (action === "closed") heard.push(await closed);
    if (action === "receive") {
      const [data, isBinary] = (await messages.next()).value;
      heard.push(isBinary ? data : String(data));
    }
  }
  return heard;
}

export default defineHalf({
  name: "ws",
  client: (config) => config,
  error: (error) => ({ status: Number(/\d{3}/.exec(error.message)) }),
  handlers: { talk },
});
