import { defineHalf } from "sdk-parity";

// Import your SDK in its place.
class Shop {
  constructor(url) { this.url = url; }
  async getItem(id) { return (await fetch(`${this.url}/items/${id}`)).json(); }
}

export default defineHalf({
  client: (config) => new Shop(config.base_url),
  handlers: { get_item: (client, input) => client.getItem(input.id) },
});
