import { defineHalf } from "sdk-parity";
import half from "./half.js";

export default defineHalf({
  ...half,
  handlers: {
    retrieve_model: (client, input, { signal }) => client.models.retrieve(input.model, { signal }),
    chat: (client, input, { signal }) => client.chat.completions.create(input, { signal }),
  },
});
