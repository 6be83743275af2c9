import type Shelf from "./shelf.js";
import type Shelves from "./shelves.js";

interface TidyRequestOptions {
  timeout?: number;
  headers?: Record<string, string>;
  mode?: "strict" | "loose";
}

export declare class Client {
  constructor(apiKey: string);
  shelves(): Shelves;
  shelves(name: string): Shelf;
  tidy(options?: TidyRequestOptions): Promise<unknown>;
  label(data: { title: string }): Promise<unknown>;
}
