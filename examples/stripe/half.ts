import { type Config, defineHalf } from "sdk-parity";
import Stripe from "stripe";

function connect(config: Config): Stripe {
  const url = new URL(config.base_url);
  const protocol = url.protocol === "https:" ? "https" : "http";
  return new Stripe(config.api_key, {
    host: url.hostname,
    port: url.port || (protocol === "https" ? 443 : 80),
    protocol,
    maxNetworkRetries: config.max_retries,
    telemetry: false,
  });
}

function describeError(error: Error): object {
  if (error instanceof Stripe.errors.StripeConnectionError) return { kind: "transport" };
  if (error instanceof Stripe.errors.StripeError) {
    return { kind: "api", status: error.statusCode, code: error.code ?? null, message: error.message };
  }
  return { kind: error.name, message: error.message };
}

export default defineHalf({
  client: connect,
  error: describeError,
  handlers: {
    create_customer: (client, input) => client.customers.create(input.params),
    retrieve_customer: (client, input) => client.customers.retrieve(input.id, input.params),
    update_customer: (client, input) => client.customers.update(input.id, input.params),
    delete_customer: (client, input) => client.customers.del(input.id),
    // The SDK's list is both a promise of one page and an iterator over all of them.
    async *list_customers(client, input) {
      yield* client.customers.list(input.params);
    },
  },
});
