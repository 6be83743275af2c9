// Traffic and exceptions that a handler never sees.

import dgram from "node:dgram";
import dns from "node:dns/promises";
import { once } from "node:events";
import { get } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { defineHalf } from "sdk-parity";

const port = Number(process.env.PORT);
const fail = () => {
  throw new Error("lost");
};

export default defineHalf({
  client: () => null,
  handlers: {
    timer: () => setTimeout(fail, 1) && sleep(50),
    rejection: () => sleep(1).then(fail) && sleep(50),
    rejection_at_the_end: () => void Promise.reject(new Error("lost")),
    late: () => void setTimeout(fail, 100),
    async udp() {
      const socket = dgram.createSocket("udp4");
      await new Promise((sent) => socket.send("x", port, "127.0.0.1", sent));
      socket.close();
    },
    async dns_query() {
      const resolver = new dns.Resolver();
      resolver.setServers([`127.0.0.1:${port}`]);
      await resolver.resolveTxt("api.test").catch(() => {});
    },
    async own_lookup() {
      const url = `http://${(await dns.lookup("api.test")).address}/a`;
      const [reply] = await once(get(url, { headers: { host: "api.test" } }), "response");
      return reply.resume().statusCode;
    },
  },
});
