import { defineHalf } from "sdk-parity";
import { view } from "./clients.mjs";

export default defineHalf({ client: (config) => config.base_url, handlers: { view } });
