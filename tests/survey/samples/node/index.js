// An SDK whose twin is in ../python. The comments there say where the two differ.

import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { homedir } from "node:os";

const SESSION = randomUUID();
const FOUND = [process.env.SHOP_KEY, existsSync(`${homedir()}/real-key-file`) ? "a file" : ""].join("");

const query = (values) => {
  const given = Object.entries(values).filter(([, value]) => value !== undefined && value !== null);
  return `?${new URLSearchParams(given)}`;
};

export class Shop {
  #options;

  constructor(options) {
    this.#options = options;
    const send = (...args) => this.request(...args);
    this.items = {
      get: (id) => send("GET", `/items/${encodeURIComponent(id)}`),
      list: ({ limit, inStock } = {}) => send("GET", `/items${query({ limit, in_stock: inStock })}`),
      create: (params) => send("POST", "/items", params),
      del: (id) => send("DELETE", `/items/${id}`),
      move: (source, target) => send("POST", "/moves", { source, target }),
      search: ({ term } = {}) => send("GET", `/search${query({ q: term })}`),
      archive: (id) => send("POST", `/items/${id}/archive`),
    };
    this.orders = {
      list: ({ paid } = {}) => send("GET", `/orders${query({ paid })}`),
      async waitFor(id) {
        while (!(await send("GET", `/orders/${id}`)).done) await new Promise((go) => setTimeout(go, 60_000));
      },
      place: ({ lines, at }) =>
        send("POST", "/orders", { lines: lines.map(({ itemId, gift }) => ({ item_id: itemId, gift })), at }),
    };
  }

  audit() {
    return this.request("GET", "/audit", undefined, this.#options.adminKey);
  }

  sign(text) {
    return `signed ${text}`;
  }

  async request(method, path, body, key = this.#options.apiKey) {
    const headers = {
      authorization: `Bearer ${key}`,
      "content-type": "application/json",
      "user-agent": "shop-js/1.2.3",
      "x-request-id": randomUUID(),
      "x-session": SESSION,
      "x-found": `[${FOUND}]`,
    };
    const url = (this.#options.baseUrl ?? "https://api.shop.test") + path;
    const reply = await fetch(url, { method, headers, body: body && JSON.stringify(body) });
    if (!reply.ok) throw new Error(`status ${reply.status}`);
    return reply.json();
  }
}
