// Describes the objects of one half, from the cache if it can. Only a miss loads the compiler.

import { existsSync } from "node:fs";
import { fileOf, type Half } from "../half.js";
import { withLimitPaused } from "../runtime/limit.js";
import { definingFile, importedFiles } from "../runtime/sources.js";
import { Cache, digest } from "./cache.js";
import { findCommands } from "./commands.js";
import type * as Compiler from "./compiler/index.js";
import type { Address, Definition, Description, Signature } from "./contract.js";
import { fingerprint, isObject, sourceOf } from "./live.js";

/** An object that a call has come to. */
export interface Reached extends Description {
  /** Names it in the cache. */
  key: string;
  /** None if it is only a type. */
  value?: object;
}

const catalogs = new WeakMap<Half, Catalog>();

export class Catalog {
  readonly #file: string | undefined;
  readonly #cache: Cache;
  readonly #key: string;

  static of(half: Half): Catalog {
    const catalog = catalogs.get(half) ?? new Catalog(half);
    catalogs.set(half, catalog);
    return catalog;
  }

  private constructor(private readonly half: Half) {
    const file = fileOf(half) ?? definingFile(half.client);
    this.#file = file && existsSync(file) ? file : undefined;
    this.#cache = new Cache(this.#file ? [this.#file, ...importedFiles(this.#file)] : [process.cwd()]);
    this.#key = digest(half.name, sourceOf(half.client));
  }

  client(value: unknown): Promise<Reached> {
    const [file, { name, client }] = [this.#file, this.half];
    return this.#describe(this.#key, value, undefined, (compiler) =>
      file ? compiler.clientAddress(file, name, client) : undefined,
    );
  }

  /** `steps` lead from the holder's type to this one's. Without a value, it is only a type. */
  member(holder: Reached, steps: string[], value: unknown): Promise<Reached> {
    return this.#describe(holder.key + steps, value, holder, () => holder.type && [...holder.type, ...steps]);
  }

  async signatures(holder: Reached, member: string): Promise<Signature[]> {
    const key = `${holder.key}.${member}`;
    return (
      this.#cache.get(key) ??
      this.#cache.set(key, await withCompiler((compiler) => compiler.signatures(holder, member)))
    );
  }

  definitions(ids: string[]): Definition[] {
    const missing = ids.filter((id) => !this.#cache.get(id));
    if (missing.length > 0) {
      withCompiler((compiler) => {
        for (const id of missing) this.#cache.set(id, compiler.definition(id));
      });
    }
    return ids.map((id) => this.#cache.get(id) as Definition);
  }

  save(): void {
    if (this.#cache.hasNews) withLimitPaused(() => this.#cache.save());
  }

  async #describe(
    path: string,
    given: unknown,
    holder: Reached | undefined,
    declared: (compiler: typeof Compiler) => Address | undefined,
  ): Promise<Reached> {
    const value = isObject(given) ? given : undefined;
    const key = digest(path, value && fingerprint(value));
    let description = this.#cache.get<Description>(key);
    if (!description) {
      description = withCompiler((compiler) => compiler.describe(value, declared(compiler), holder));
      description.commands = value && (await findCommands(value));
      for (const member of description.commands?.members ?? []) description.members[member] = "method";
      this.#cache.set(key, description);
    }
    return { ...description, key, value };
  }
}

function withCompiler<Result>(work: (compiler: typeof Compiler) => Result): Result {
  return withLimitPaused(() => work(require("./compiler/index.js")));
}
