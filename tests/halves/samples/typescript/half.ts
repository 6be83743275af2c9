import { defineHalf } from "sdk-parity";
import { Client } from "./client";
import { get, typo } from "./handlers.js";

export default defineHalf({
  client: async (config) => new Client(config.base_url),
  handlers: { get, typo, sdk_error: (client) => client.refuse() },
});
