interface RequestOptions {
  timeout?: number;
  signal?: AbortSignal;
  headers?: Record<string, string>;
}

declare class Items {
  get(id: string, options?: RequestOptions): Promise<unknown>;
  list(params?: { limit?: number; inStock?: boolean }, options?: RequestOptions): Promise<unknown>;
  create(params: { name: string; note?: string; colour?: string; count?: number }): Promise<unknown>;
  del(id: number): Promise<unknown>;
  move(source: string, target: string): Promise<unknown>;
  search(params?: { term?: string }): Promise<unknown>;
  archive(id: number): Promise<unknown>;
}

declare class Orders {
  list(params?: { paid?: boolean }): Promise<unknown>;
  waitFor(id: number): Promise<unknown>;
  place(params: { lines: { itemId: number; gift?: boolean }[]; at: Date }): Promise<unknown>;
}

export declare class Shop {
  constructor(options: { apiKey: string; adminKey?: string; baseUrl?: string });
  items: Items;
  orders: Orders;
  audit(): Promise<unknown>;
  sign(text: string): string;
  request(method: string, path: string, body?: unknown): Promise<unknown>;
}
