// Calls that try the edges of the reply script.

import { execFile } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import { text } from "node:stream/consumers";
import tls from "node:tls";
import { promisify } from "node:util";
import { defineHalf } from "sdk-parity";
import { view } from "./clients.mjs";

const get = (base, path) => view(base, { client: "fetch", path });
const curl = (url) => promisify(execFile)("curl", ["-qsSLm3", "-HUser-Agent:", url]);

export const half = {
  client: (config) => config.base_url,
  handlers: {
    parallel: async (base, paths) =>
      (await Promise.all(paths.map((path) => get(base, path)))).map((seen) => seen.body),
    async statuses(base, paths) {
      const statuses = [];
      for (const path of paths) statuses.push((await get(base, path)).status);
      return statuses;
    },
    async retry_forever(base) {
      for (;;) await get(base, "/a");
    },
    async send_and_leave(_, bytes) {
      const socket = net.connect(80, "api.test");
      await new Promise((written) => socket.write(bytes, written));
      socket.destroy();
    },
    async upgrade_to_tls(_, bytes) {
      const plain = net.connect(443, "api.test");
      await once(plain, "connect");
      const socket = tls.connect({ socket: plain, servername: "api.test" });
      socket.write(bytes);
      return (await text(socket)).split("\r\n").at(-1);
    },
    curl: async (base, path) => (await curl(base + path)).stdout,
  },
};

export default defineHalf(half);
