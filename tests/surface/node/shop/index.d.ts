import type { Readable } from "node:stream";

export declare enum Colour {
  Red = "red",
  Blue = "blue",
}

interface Paging {
  pageSize?: number;
}

interface Filter {
  fieldName: string;
  anyOf?: Filter[];
}

type Tree = string | Tree[] | { [key: string]: Tree };
type Envelope<Item> = { theItem: Item; nextOne?: Envelope<Item> };
type Payment = { kind: "card"; cardNumber: string } | { kind: "bank"; paidAt: Date };

export declare class Order {
  orderId: string;
  kind?: string;
  additionalProperties?: { [key: string]: unknown };
  static readonly attributeTypeMap: object;
}

export declare class Money {
  constructor(wholeUnits: number, currency: string);
  wholeUnits: number;
  currency: string;
  format(): string;
}

declare class Shelf<Item = { itemName: string }> {
  put(item: Item): Promise<unknown>;
}

export declare class Shop {
  constructor(url: string);
  private secret;
  get lazyShelf(): Shelf;
  shelf(shelfId: string): Shelf<{ addedAt: Date }>;
  positional(itemId: string, count?: number, colour?: Colour): Promise<unknown>;
  options(
    options: { itemId: string } & Partial<Record<"sortBy" | "groupBy", string>> & Paging,
  ): Promise<unknown>;
  overloaded(itemId: string): Promise<unknown>;
  overloaded(query: Paging): Promise<unknown>;
  generic<Query extends Paging>(query: Query): Promise<unknown>;
  recursive(filter?: Filter, tree?: Tree, envelope?: Envelope<Date>): Promise<unknown>;
  pay(payment: Payment, metadata?: Record<string, string>): Promise<unknown>;
  natives(values: {
    at?: Date;
    big?: bigint;
    buffer?: Buffer;
    blob?: Blob;
    stream?: Readable;
  }): Promise<unknown>;
  charge(price: Money): Promise<unknown>;
  tag(...labels: string[]): Promise<unknown>;
  order(body: Order): Promise<Order>;
  wait(options?: { signal?: AbortSignal }): Promise<unknown>;
  pages(): AsyncIterable<number>;
}

export declare function connect(): { ping(hostName: string, at: Date): Promise<unknown> };
