import { defineHalf } from "sdk-parity";

export default defineHalf({
  // Make your SDK's client here, from `config.base_url` and `config.api_key`.
  client: (config) => config,
});
