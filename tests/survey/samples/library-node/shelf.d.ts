export default class Shelf {
  retrieve(depth: number): Promise<unknown>;
  delete(): Promise<unknown>;
}
