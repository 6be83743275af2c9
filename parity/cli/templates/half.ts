import { defineHalf } from "sdk-parity";

/** Stands in for your SDK. Import the real one, and delete this. */
function createClient(baseUrl: string, apiKey: string) {
  async function get(path: string): Promise<unknown> {
    const reply = await fetch(baseUrl + path, { headers: { authorization: `Bearer ${apiKey}` } });
    if (!reply.ok) throw Object.assign(new Error(reply.statusText), { status: reply.status });
    return reply.json();
  }
  return {
    getItem: (id: string) => get(`/items/${encodeURIComponent(id)}`),
    listItems: (inStock: boolean) => get(`/items?in_stock=${inStock}`),
  };
}

export default defineHalf({
  client: (config) => createClient(config.base_url, config.api_key),

  error: (error) => ({ status: error.status }),
});
