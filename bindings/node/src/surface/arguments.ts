// Makes the values that the driver has chosen for a call.

import { Blob } from "node:buffer";
import { Readable } from "node:stream";
import { toBytes, toFile } from "../runtime/attachments.js";
import type { Argument, Arguments, Definition, Native, Recipe } from "./contract.js";
import { loadModule } from "./modules.js";

interface Content {
  base64: string;
  name?: string;
  content_type?: string;
}

export class Builder {
  /** What the driver wants to see again, in the order of a depth-first walk. */
  readonly readBack: unknown[] = [];

  constructor(
    private readonly definition: (id: string) => Definition,
    private readonly signal: () => AbortSignal,
  ) {}

  async all(items: Argument[]): Promise<unknown[]> {
    const values = [];
    for (const item of items) values.push((await this.#one(item))[0]);
    return values;
  }

  /** In a list, so that a model with a field named `then` is not waited for. */
  async #one(argument: Argument): Promise<[unknown]> {
    if (argument === "omitted") return [undefined];
    if ("plain" in argument) return [argument.plain];
    if ("list" in argument) return [await this.all(argument.list)];
    if ("tuple" in argument) return [await this.all(argument.tuple)];
    if ("set" in argument) return [new Set(await this.all(argument.set))];
    if ("object" in argument) return [await this.#object(argument.object)];
    if ("native" in argument) return [this.#native(argument.native.type, argument.native.value)];
    const { id, read_back } = "model" in argument ? argument.model : argument.wrapper;
    const place = read_back ? this.readBack.push(undefined) - 1 : undefined;
    const { recipe, extra_field } = this.definition(id);
    const fields = await this.#object(
      "model" in argument ? argument.model.fields : { value: argument.wrapper.value },
    );
    const extra = await this.#object("model" in argument ? argument.model.extra : {});
    if (Object.keys(extra).length > 0) Object.assign(fields, extra_field ? { [extra_field]: extra } : extra);
    const made = recipe ? await construct(recipe, fields) : fields;
    if (place !== undefined) this.readBack[place] = made;
    return [made];
  }

  async #object(members: Arguments): Promise<Record<string, unknown>> {
    const values = await this.all(Object.values(members));
    return Object.fromEntries(Object.keys(members).map((key, index) => [key, values[index]]));
  }

  #native(type: Native, value: unknown): unknown {
    const content = value as Content;
    switch (type.kind) {
      case "signal":
        return this.signal();
      case "big_integer":
        return BigInt(value as string);
      case "url":
        return new URL(value as string);
      case "date_time": {
        const date = new Date(value as string);
        if (Number.isNaN(date.getTime())) throw new RangeError(`${JSON.stringify(value)} is not a date`);
        return date;
      }
      case "file":
        return toFile({ ...content, name: content.name ?? "blob" });
      case "bytes": {
        const bytes = toBytes(content.base64);
        if (type.class === "Buffer") return Buffer.from(bytes.buffer);
        return type.class === "ArrayBuffer" ? bytes.buffer : bytes;
      }
      case "stream": {
        const bytes = toBytes(content.base64);
        if (type.class === "ReadableStream") return new Blob([bytes]).stream();
        const stream = Readable.from([Buffer.from(bytes.buffer)], { objectMode: false });
        // Form encoders take a stream's file name from `path`.
        return Object.assign(stream, type.class === "ReadStream" ? { path: content.name } : {});
      }
    }
  }
}

async function construct(
  { module, export: name, takes }: Recipe,
  fields: Record<string, unknown>,
): Promise<object> {
  const Model = (await loadModule(module))[name] as new (...args: unknown[]) => object;
  if (takes === "object") return new Model(fields);
  const others = Object.entries(fields).filter(([field]) => !takes.includes(field));
  return Object.assign(new Model(...takes.map((field) => fields[field])), Object.fromEntries(others));
}
