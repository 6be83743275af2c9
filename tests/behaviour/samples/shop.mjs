// An SDK that keeps every ready contract, unless `config.flaw` names a way to break one.

import { setTimeout as sleep } from "node:timers/promises";
import { defineHalf } from "sdk-parity";

const CODES = { 400: "bad_request", 401: "unauthorized", 404: "not_found" };
const refusal = (code, message = code) => Object.assign(new Error(message), { code });

class Shop {
  constructor(config) {
    Object.assign(this, config);
  }

  async order(item, signal) {
    if (item === "" && this.flaw !== "sends_invalid_input") throw refusal("invalid");
    if (this.read_only && this.flaw !== "sends_when_denied") throw refusal("denied");
    let key = crypto.randomUUID();
    for (let attempt = 1; ; attempt += 1) {
      const response = await fetch(`${this.base_url}/orders`, {
        method: "POST",
        headers: { authorization: this.api_key, "idempotency-key": key, "content-type": "application/json" },
        body: JSON.stringify({ item }),
        signal: this.flaw === "ignores_cancellation" ? undefined : signal,
      });
      const body = await response.json();
      if (response.ok) return body;
      const again = [429, 503, ...(this.flaw === "retries_a_400" ? [400] : [])].includes(response.status);
      if (!again || attempt === (this.flaw === "one_attempt_too_many" ? 4 : 3))
        throw this.error(response, body);
      await sleep(this.pause(response.headers.get("retry-after")) ?? 500 * attempt + Math.random() * 100);
      if (this.flaw === "changes_its_key") key = crypto.randomUUID();
    }
  }

  pause(header) {
    if (/^\d+$/.test(header)) return this.flaw === "ignores_seconds" ? undefined : header * 1000;
    return header && this.flaw !== "ignores_dates" ? Date.parse(header) - Date.now() : undefined;
  }

  error({ status }, { message }) {
    const isGuessed = this.flaw === "takes_code_from_wording" && message !== "not found";
    const error = refusal(isGuessed ? "unknown" : (CODES[status] ?? "unavailable"), message);
    return Object.assign(error, this.flaw === "leaks_its_key" && { request: { key: this.api_key } });
  }
}

export default defineHalf({
  client: (config) => new Shop(config),
  error: ({ code }) => ({ code }),
  handlers: { order: (shop, input, context) => shop.order(input.item, context.signal) },
});
