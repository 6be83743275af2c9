import assert from "node:assert";
import { createRequire } from "node:module";
import { join } from "node:path";
import { defineHalf } from "sdk-parity";
import * as others from "./other_handlers.mjs";
import sdk from "./sdk.cjs";

export default defineHalf({
  client: (config) => {
    if (config.case === "factory_throws") throw new Error("no client");
    return Object.assign(new sdk.Sdk(config), { case: config.case });
  },
  error: (error) => {
    if (error.message === "undescribable") throw new Error("no description");
    return { message: error.message };
  },
  close: (client) => {
    if (client.case === "close_throws") throw new Error("not closed");
  },
  handlers: {
    ...others,
    misspelt_name: () => cleint.find("a"),
    misspelt_method: (client) => client.fnid("a"),
    misspelt_method_after_await: async (client) => (await client).fnid("a"),
    misspelt_input: (client, input) => client.find(input.itme.id),
    misspelt_import: () => createRequire(import.meta.url)("./skd.cjs"),
    wrong_call: () => sdk.Sdk({}),
    wrong_call_of_standard_library: (_, input) => join(input.flie),
    async *bug_in_stream(client) {
      yield 1;
      yield client.fnid("a");
    },
    failed_assertion: () => assert.equal(1, 2),
    factory_throws: (client) => client.find(1),
    error_throws: () => Promise.reject(new Error("undescribable")),
    close_throws: (client) => client.find(1),
    sdk_type_error: (client) => client.find(1),
    sdk_type_error_async: async (client) => (await client).find(1),
    handler_throws_on_purpose: () => Promise.reject(new Error("on purpose")),
    reset: (client) => fetch(client.url),
  },
});
