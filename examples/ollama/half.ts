import { Ollama } from "ollama";
import { defineHalf } from "sdk-parity";

export default defineHalf({
  client: (config) => new Ollama({ host: config.base_url }),
  // The SDK does not export its error class.
  error: (error) =>
    error.name === "ResponseError"
      ? { kind: "api", status: error.status_code, message: error.error }
      : { kind: error.name, message: error.message },
});
