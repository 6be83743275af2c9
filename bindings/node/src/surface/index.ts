// Answers the driver's requests about one client: what it offers, and calls of it by name.

import { types } from "node:util";
import type { Half } from "../half.js";
import { stringify } from "../runtime/native.js";
import { plain } from "../runtime/plain.js";
import { Builder } from "./arguments.js";
import { Catalog, type Reached } from "./catalog.js";
import { commandClass, send } from "./commands.js";
import type { Definition, Request } from "./contract.js";
import { type Code, memberOf } from "./live.js";
import { underWireNames, unparsed } from "./wire-names.js";

const asOnTheWire = (value: object) => underWireNames(value) ?? unparsed(value);

export class Surface {
  readonly #catalog: Catalog;
  /** A handle is an index into this. */
  #reached: Reached[] = [];
  #arguments: unknown[] = [];

  constructor(
    half: Half,
    private readonly signal: () => AbortSignal,
  ) {
    this.#catalog = Catalog.of(half);
  }

  /** As JSON text. If a call gives a stream, `items` holds what that has given so far. */
  async answer(request: Request, client: unknown, items: string[]): Promise<string> {
    const catalog = this.#catalog;
    if (request.command === "members") {
      this.#reached = [];
      return this.#add(await catalog.client(client));
    }
    if (request.command === "definitions") {
      const found = catalog.definitions(request.ids);
      const entries = request.ids.map((id, index) => [id, { ...found[index], recipe: undefined }]);
      return stringify({ definitions: Object.fromEntries(entries) });
    }
    if (request.command === "build") {
      const builder = new Builder((id) => catalog.definitions([id])[0] as Definition, this.signal);
      this.#arguments = await builder.all(request.positional);
      return `{"built":${await plain(builder.readBack, [], asOnTheWire)}}`;
    }
    const [holder, { member }] = [this.#reached[request.from] as Reached, request];
    if (request.command === "signatures")
      return stringify({ signatures: await catalog.signatures(holder, member) });
    if (request.command === "enter") return this.#add(await this.#enter(holder, request));
    const { commands, value } = holder;
    let result: unknown;
    if (value && commands?.members.includes(member)) {
      const Command = await commandClass(commands.module, member);
      const signal = request.is_interruptible || request.is_cancelled ? this.signal() : undefined;
      result = send(value, new Command(this.#arguments.splice(0)[0] ?? {}), signal);
    } else result = this.#call(holder, member);
    return `{"returned":${await plain(await result, items, asOnTheWire)}}`;
  }

  /** Keeps what was read for the next run. */
  end(): void {
    this.#catalog.save();
  }

  async #enter(holder: Reached, { member, how, overload }: Request & { command: "enter" }): Promise<Reached> {
    const steps = how === "get" ? [`.${member}`] : [`.${member}`, `():${overload}`];
    if (!holder.value || how === "type") return this.#catalog.member(holder, steps, undefined);
    const given = how === "get" ? memberOf(holder.value, member) : this.#call(holder, member);
    // A query builder has a `then` too, which would send it before the rest of the path is applied.
    return this.#catalog.member(holder, steps, Object(types.isPromise(given) ? await given : given));
  }

  #call({ value }: Reached, member: string): unknown {
    return Reflect.apply(memberOf(value as object, member) as Code, value, this.#arguments.splice(0));
  }

  #add(reached: Reached): string {
    const handle = this.#reached.push(reached) - 1;
    const { members, is_mapping } = reached;
    return stringify({ members: { handle, class: reached.class, is_mapping, members } });
  }
}
