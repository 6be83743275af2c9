import http from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { defineHalf } from "sdk-parity";

export default defineHalf({
  client: (config) => `${config.base_url}/a`,
  handlers: {
    async wait(url, milliseconds) {
      const began = Date.now();
      await new Promise((resolve) => setTimeout(resolve, milliseconds));
      await sleep(milliseconds);
      await fetch(url);
      await new Promise((resolve) => http.get(url, (reply) => reply.resume().on("end", resolve)));
      return Date.now() - began;
    },
  },
});
