import { defineHalf } from "sdk-parity";
import { LeaseStore } from "./store.js";

export default defineHalf({
  client: (config, context) =>
    new LeaseStore({
      disk: context.state,
      newId: () => context.nextId("lease"),
      allows: config.has_policy ? context.fake("policy") : () => true,
      written: () => context.boundary("written"),
    }),
  error: (error) => ({ code: error.code }),
  handlers: {
    acquire: (store, input) => store.acquire(input),
    release: (store, input) => store.release(input.tenant, input.lease),
  },
});
