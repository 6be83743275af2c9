import { Ollama } from "ollama";
import { defineHalf } from "sdk-parity";

export default defineHalf({
  client: (config) => new Ollama({ headers: { authorization: `Bearer ${config.api_key}` } }),
});
