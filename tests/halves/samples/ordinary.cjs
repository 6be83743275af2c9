const { defineHalf } = require("sdk-parity");
const { Sdk } = require("./sdk.cjs");

const acts = {
  get: (client) => client.send(),
  typo: (client) => client.sned(),
  sdk_error: (client) => client.find(1),
  late: (client) => void setTimeout(() => client.send().catch(() => {}), 300),
  hang: () => new Promise(() => {}),
  context: (_, context) => [context.operation, context.config.base_url],
};

module.exports = defineHalf({
  client: (config) => new Sdk(config),
  handlers: { act: (client, name, context) => acts[name](client, context) },
  unsupported: { batches: "not in this SDK" },
});
