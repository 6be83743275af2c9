import { algoliasearch } from "algoliasearch";
import { defineHalf } from "sdk-parity";

function hostOf(address: string) {
  const { host, protocol } = new URL(address);
  return { url: host, protocol: protocol === "https:" ? "https" : "http", accept: "readWrite" } as const;
}

export default defineHalf({
  client: (config) =>
    algoliasearch(config.app_id, config.api_key, {
      hosts: [config.base_url, config.fallback_url].map(hostOf),
    }),
  error: (error) => {
    if (error.name === "RetryError") return { kind: "unreachable" };
    if (error.status) return { kind: "api", status: error.status, message: error.message };
    return { kind: error.name, message: error.message };
  },
});
