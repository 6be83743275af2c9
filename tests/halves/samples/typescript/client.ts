export enum Path {
  Item = "/a",
}

export class Client {
  constructor(private readonly base: string) {}

  async get(path: Path): Promise<void> {
    await (await fetch(this.base + path)).text();
  }

  refuse(): never {
    throw new TypeError("no such item");
  }
}
