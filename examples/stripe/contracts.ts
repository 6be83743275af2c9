import { defineHalf } from "sdk-parity";
import half from "./half.js";

export default defineHalf({
  ...half,
  handlers: { create_customer: (client, input) => client.customers.create(input.params) },
});
