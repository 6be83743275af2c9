import { client, v1, v2 } from "@datadog/datadog-api-client";
import { type Config, defineHalf } from "sdk-parity";

const APIS = Object.entries({ v1, v2 }).flatMap(([version, exported]) =>
  Object.keys(exported)
    .filter((name) => name.endsWith("Api"))
    .map((name) => [version + name.slice(0, -3), Reflect.get(exported, name)]),
);

function configure(config: Config): client.Configuration {
  const configuration = client.createConfiguration({
    baseServer: new client.BaseServerConfiguration(config.base_url, {}),
    authMethods: { apiKeyAuth: config.api_key, appKeyAuth: config.app_key },
  });
  for (const name in configuration.unstableOperations) configuration.unstableOperations[name] = true;
  return configuration;
}

export default defineHalf({
  client: (config) => Object.fromEntries(APIS.map(([name, Api]) => [name, () => new Api(configure(config))])),
  error: (error) => (typeof error.code === "number" ? { status: error.code } : { message: error.message }),
});
