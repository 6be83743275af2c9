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
});
