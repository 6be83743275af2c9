// The TypeScript half of the root fixtures.json.

import { Meilisearch, MeilisearchApiError, MeilisearchRequestError } from "meilisearch";
import { generateTenantToken } from "meilisearch/token";
import { defineHalf } from "sdk-parity";

function describeError(error: Error): object {
  if (error instanceof MeilisearchApiError) {
    const { code = null, type = null, link = null } = error.cause ?? {};
    return { kind: "api", status: error.response.status, message: error.message, code, type, link };
  }
  if (error instanceof MeilisearchRequestError) return { kind: "transport" };
  return { kind: error.name, message: error.message };
}

export default defineHalf({
  client: (config) => new Meilisearch({ host: config.base_url, apiKey: config.api_key }),
  error: describeError,
  handlers: {
    health: (client) => client.health(),
    get_version: (client) => client.getVersion(),

    get_index: (client, input) => client.getRawIndex(input.index),
    list_indexes: (client, input) => client.getRawIndexes(input.params),
    create_index: (client, input) => client.createIndex(input.index, input.options),
    delete_index: (client, input) => client.deleteIndex(input.index),

    search: (client, input) => client.index(input.index).search(input.query, input.options),
    search_facet: (client, input) =>
      client.index(input.index).searchForFacetValues({ facetName: input.facet, facetQuery: input.query }),
    multi_search: (client, input) => client.multiSearch(input),

    get_document: (client, input) => client.index(input.index).getDocument(input.id, input.params),
    get_documents: (client, input) => client.index(input.index).getDocuments(input.params),
    add_documents: (client, input) => client.index(input.index).addDocuments(input.documents, input.options),
    update_documents: (client, input) =>
      client.index(input.index).updateDocuments(input.documents, input.options),
    delete_document: (client, input) => client.index(input.index).deleteDocument(input.id),
    delete_documents: (client, input) => client.index(input.index).deleteDocuments(input.ids),
    delete_documents_by_filter: (client, input) =>
      client.index(input.index).deleteDocuments({ filter: input.filter }),

    get_settings: (client, input) => client.index(input.index).getSettings(),
    update_settings: (client, input) => client.index(input.index).updateSettings(input.settings),
    get_stop_words: (client, input) => client.index(input.index).getStopWords(),
    update_stop_words: (client, input) => client.index(input.index).updateStopWords(input.words),
    reset_stop_words: (client, input) => client.index(input.index).resetStopWords(),
    update_search_cutoff: (client, input) =>
      client.index(input.index).updateSearchCutoffMs(input.milliseconds),

    get_task: (client, input) => client.tasks.getTask(input.uid),
    get_tasks: (client, input) => client.tasks.getTasks(input.params),
    wait_for_task: (client, input) => client.tasks.waitForTask(input.uid),

    get_key: (client, input) => client.getKey(input.uid),
    get_keys: (client, input) => client.getKeys(input.params),
    create_key: (client, input) => client.createKey(input.options),
    update_key: (client, input) => client.updateKey(input.uid, input.options),
    delete_key: (client, input) => client.deleteKey(input.uid),
    tenant_token: (_client, input, { config }) =>
      generateTenantToken({ apiKey: config.api_key, apiKeyUid: input.uid, searchRules: input.rules }),
  },
});
