import OpenAI, { APIConnectionError, APIError } from "openai";
import { defineHalf } from "sdk-parity";

function describeError(error: Error): object {
  if (error instanceof APIConnectionError) return { kind: "transport" };
  if (error instanceof APIError)
    return { kind: "api", status: error.status ?? null, body: error.error ?? null };
  return { kind: error.name, message: error.message };
}

export default defineHalf({
  client: (config) =>
    new OpenAI({ baseURL: config.base_url, apiKey: config.api_key, maxRetries: config.max_retries }),
  error: describeError,
  handlers: {
    retrieve_model: (client, input) => client.models.retrieve(input.model),
    chat: (client, input) => client.chat.completions.create(input),
    upload_file: (client, input) => client.files.create(input),
    // The SDK's list is both a promise of one page and an iterator over all of them.
    async *list_files(client, input) {
      yield* client.files.list(input);
    },
  },
});
