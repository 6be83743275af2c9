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
  handlers: {
    search: (client, input) =>
      client.searchSingleIndex({ indexName: input.index, searchParams: input.params }),
    get_object: (client, input) =>
      client.getObject({
        indexName: input.index,
        objectID: input.id,
        attributesToRetrieve: input.attributes,
      }),
    save_object: (client, input) => client.saveObject({ indexName: input.index, body: input.object }),
    delete_object: (client, input) => client.deleteObject({ indexName: input.index, objectID: input.id }),
    set_settings: (client, input) =>
      client.setSettings({
        indexName: input.index,
        indexSettings: input.settings,
        forwardToReplicas: input.forward,
      }),
  },
});
