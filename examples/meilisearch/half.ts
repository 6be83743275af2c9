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
    delete_documents_by_filter: (client, input) =>
      client.index(input.index).deleteDocuments({ filter: input.filter }),
    tenant_token: (_client, input, { config }) =>
      generateTenantToken({ apiKey: config.api_key, apiKeyUid: input.uid, searchRules: input.rules }),
  },
});
