// Carries out the driver's commands for one operation. Their order, and what an exception means, are Rust's.

import { advance, type Context, type ContextOwner, contextOf } from "../context.js";
import { fileOf, type Half, type Handler } from "../half.js";
import { isRefusedExit } from "../hooks/exits.js";
import { operationHooks } from "../hooks/operation.js";
import { freezeConnections } from "../hooks/sockets.js";
import type { Request } from "../surface/contract.js";
import type { Surface } from "../surface/index.js";
import { reviveAttachments } from "./attachments.js";
import { observedException, stackOf } from "./blame.js";
import { type Command, call, callWithText, type Job, type Started, stringify } from "./native.js";
import { plain } from "./plain.js";
import { lateRequests, outside, type Run, running, within } from "./runs.js";
import { snapshot } from "./snapshot.js";
import { clientFiles, definingFile } from "./sources.js";
import { nextTurn } from "./timers.js";

/** The answer to a command, as JSON text. */
type Event = string;

const READY: Event = '"ready"';
const DROPPED: Event = '"dropped"';

export class Executor implements ContextOwner {
  readonly job: Job;
  readonly state = {};
  /** A client that crashes takes its run with it, and the next gets a copy. */
  run: Run;
  readonly #endHooks: () => void;
  #open: { client: unknown; context: Context } | undefined;
  #controller: AbortController | undefined;
  #abandon: (event: Event) => void = () => {};
  #handler: Handler<unknown> | undefined;
  #surface: Surface | undefined;
  #thrown: unknown;
  #restoreState: (() => void) | undefined;

  constructor(
    private readonly half: Half,
    { job, paced, clock }: Started,
    crash: Run["crash"],
  ) {
    this.job = job;
    const hooks = operationHooks(job, clock, () => this.interrupt());
    this.#endHooks = hooks.endHooks;
    this.run = { id: job.id, paced, crash, ...hooks };
    this.#register();
  }

  get signal(): AbortSignal {
    return this.#cancellation.signal;
  }

  async serve(): Promise<void> {
    reviveAttachments(this.job);
    const next = (event: Event): Command | Request | null =>
      JSON.parse(callWithText("next", `[${this.job.id},${event}]`));
    for (let command = next(READY); command; ) {
      const given = command;
      const event = new Promise<Event>((resolve) => {
        this.#abandon = resolve;
        within(this.run, () => this.#answer(given)).then(resolve);
      });
      command = next(await event);
    }
  }

  /** Gives time and randomness back, and what the operation has logged, if that was collected. */
  end(): [string, string][] | undefined {
    running.delete(this.run);
    this.#endHooks();
    this.#surface?.end();
    return this.run.logs?.texts();
  }

  /** The mock hears of it last, so that the SDK cannot hear from there first. */
  interrupt(): void {
    const run = this.run;
    if (call("interruption", run.id) === "cancel") within(run, () => this.#cancellation.abort());
    else {
      [this.run, this.#open] = [{ ...run }, undefined];
      this.#restoreState = snapshot(this.state);
      this.#register();
      running.delete(run);
      run.hasCrashed = true;
      run.timeline?.drop(run);
      freezeConnections(run);
      this.#abandon(DROPPED);
    }
    call("interrupted", [run.id, true]);
  }

  get #cancellation(): AbortController {
    this.#controller ??= new AbortController();
    return this.#controller;
  }

  #register(): void {
    running.add(this.run);
    lateRequests.last = this.run;
  }

  async #answer(command: Command | Request): Promise<Event> {
    const [run, items] = [this.run, [] as string[]];
    try {
      return await this.#carryOut(command, items);
    } catch (error) {
      if (run.hasCrashed) return DROPPED;
      if (isRefusedExit(error)) run.crash("the operation called process.exit", stackOf(error));
      this.#thrown = error;
      return `{"threw":{"items":[${items.join(",")}],${stringify(observedException(error)).slice(1)}}`;
    } finally {
      if (["call", "invoke"].includes(command.command) && !run.hasCrashed) this.#controller = undefined;
    }
  }

  async #carryOut(command: Command | Request, items: string[]): Promise<Event> {
    const { half, run } = this;
    const { client, context } = this.#open ?? { context: contextOf(this, run) };
    switch (command.command) {
      case "open": {
        if (this.#restoreState) {
          // The crashed call unwinds through promises, which have all settled by the next turn.
          await outside(nextTurn);
          this.#restoreState();
          this.#restoreState = undefined;
        }
        const make = half.client as (...args: unknown[]) => unknown;
        // A factory of the SDK's own may have optional parameters, which are not for the context.
        const made = await make.apply(half, make.length > 1 ? [this.job.config, context] : [this.job.config]);
        if (!run.hasCrashed) this.#open = { client: made, context };
        return READY;
      }
      case "call": {
        reviveAttachments(command);
        if (command.is_cancelled) this.#cancellation.abort();
        const handler = half.handlers?.[command.handler] as Handler<unknown>;
        this.#handler = handler;
        return `{"returned":${await plain(await handler(client, command.input, context), items)}}`;
      }
      case "locate": {
        const handler = this.#handler && definingFile(this.#handler);
        return stringify({ located: { half: fileOf(half), handler, client: clientFiles(client) } });
      }
      case "describe_error":
        run.logs?.error(command.at, this.#thrown);
        return half.error ? `{"returned":${await plain(await half.error(this.#thrown))}}` : READY;
      case "advance":
        await advance(command.milliseconds);
        return READY;
      case "close":
        this.#open = undefined;
        await half.close?.(client);
        return READY;
      default: {
        if (command.command === "invoke" && command.is_cancelled) this.#cancellation.abort();
        this.#handler = undefined;
        const loaded: { Surface: typeof Surface } = require("../surface/index.js");
        this.#surface ??= new loaded.Surface(half, () => this.signal);
        return this.#surface.answer(command, client, items);
      }
    }
  }
}
