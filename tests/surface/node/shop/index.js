// Most methods answer with their arguments, in which each instance shows its class.

async function shown(value) {
  if (value === undefined) return "undefined";
  if (typeof value === "bigint") return `bigint ${value}`;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return Promise.all(value.map(shown));
  const { name } = value.constructor;
  if (name === "Date") return `Date ${value.toISOString()}`;
  if (name === "Buffer") return `Buffer ${value}`;
  if (name === "File") return `File ${value.name} ${value.type} ${await value.text()}`;
  if (name === "Readable") return `Readable ${await value.toArray()}`;
  if (name === "Money") return `Money ${value.format()}`;
  return Object.fromEntries(await shown(Object.entries(value)));
}

class Order {}
Order.attributeTypeMap = {
  orderId: { baseName: "id" },
  kind: { baseName: "@type" },
  additionalProperties: { baseName: "additionalProperties" },
};

class Money {
  constructor(wholeUnits, currency) {
    if (currency === "XXX") throw new RangeError("no such currency");
    this.wholeUnits = Math.trunc(wholeUnits);
    this.currency = currency;
  }

  format() {
    return `${this.wholeUnits} ${this.currency}`;
  }
}

class Shelf {
  constructor(id) {
    this.id = id;
  }

  put(item) {
    return shown([this.id, item]);
  }
}

class Shop {
  constructor(url) {
    this._url = url;
  }

  get lazyShelf() {
    return new Shelf("lazy");
  }

  shelf(id) {
    return new Shelf(id);
  }

  secret() {}

  async order({ orderId, kind, additionalProperties }) {
    const body = JSON.stringify({ id: orderId, "@type": kind, ...additionalProperties });
    const headers = { "content-type": "application/json" };
    const reply = await fetch(`${this._url}/orders`, { method: "POST", headers, body });
    const { id, ...others } = await reply.json();
    return Object.assign(new Order(), { orderId: id, kind: undefined, additionalProperties: others });
  }

  wait({ signal } = {}) {
    return fetch(`${this._url}/slow`, { signal }).catch(() => Promise.reject(new Error("cancelled")));
  }

  async *pages() {
    yield* [1, 2];
  }
}

for (const name of "positional options overloaded generic recursive pay natives charge tag".split(" ")) {
  Shop.prototype[name] = (...given) => shown(given);
}

exports.Order = Order;
exports.Money = Money;
exports.Shop = Shop;
exports.connect = () => ({ ping: (...given) => shown(given) });
