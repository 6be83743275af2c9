// The inside of one operation: its clients and its steps, under its clock and seed.

import { reviveAttachments } from "./attachments.js";
import { useClock } from "./clock.js";
import { advance, type Context, contextOf, type Stage } from "./context.js";
import { Exposure } from "./exposure.js";
import type { Half } from "./half.js";
import { type Cue, call, callWithText, type Job, type Started, stringify } from "./native.js";
import { callHandler, crashIn, isSdks, type Outcome } from "./outcomes.js";
import { aftermath, type Run, running, within } from "./runs.js";
import { Dice } from "./seed.js";
import { freezeConnections } from "./sockets.js";
import { Timeline } from "./timeline.js";

/** How long a cancelled client has to hang up, before its reply goes on. */
const HANG_UP_MS = 1000;
const NOTHING: Outcome = '"result":null';

/** Ends the operation from inside a step. */
class Broken {
  constructor(readonly outcome: Outcome) {}
}

interface Step {
  readonly controller: AbortController;
  readonly blow: Cue["blow"];
  abandon(): void;
}

function stepWith(blow: Step["blow"], abandon: Step["abandon"]): Step {
  return { controller: new AbortController(), blow, abandon };
}

export class Scene implements Stage {
  readonly job: Job;
  readonly state = {};
  /** A client that crashes takes its run with it, and the next gets a copy. */
  run: Run;
  #life: { client: unknown; context: Context } | undefined;
  #step: Step | undefined;
  readonly #restoreClock: (() => void) | undefined;

  constructor(
    private readonly half: Half,
    private readonly started: Started,
    crash: Run["crash"],
  ) {
    const { job, paced, clock } = started;
    this.job = job;
    this.#restoreClock = clock === null ? undefined : useClock();
    this.run = {
      id: job.id,
      paced,
      allowsShortCut: started.short_cut_hosts.length > 0,
      crash,
      timeline: clock === null ? undefined : new Timeline(job.id, clock, () => this.strike()),
      dice: job.seed === undefined ? undefined : new Dice(job.seed),
      exposure: job.expose ? new Exposure() : undefined,
    };
    this.#enlist();
  }

  get signal(): AbortSignal {
    this.#step ??= stepWith(null, () => {});
    return this.#step.controller.signal;
  }

  async play(): Promise<Outcome> {
    try {
      reviveAttachments(this.job);
      const { handler, input } = this.job;
      const outcome = this.started.has_steps ? await this.#playSteps() : await this.#call(handler, input, "");
      if (this.half.close) await this.#close();
      return outcome;
    } catch (error) {
      if (error instanceof Broken) return error.outcome;
      throw error;
    }
  }

  /** Gives time and randomness back, and tells what further members the `done` message has. */
  leave(): string {
    const { timeline, dice, exposure } = this.run;
    running.delete(this.run);
    timeline?.end();
    this.#restoreClock?.();
    if (dice) dice.hasEnded = true;
    return exposure ? `,"exposed":${stringify(exposure.texts())}` : "";
  }

  /** Deals the step its blow. The loopback hears of it last, so that the SDK cannot hear from there first. */
  strike(): void {
    const { controller, blow, abandon } = this.#step ?? stepWith(null, () => {});
    const run = this.run;
    if (blow === "cancel") within(run, () => controller.abort());
    else {
      [this.run, this.#life] = [{ ...run }, undefined];
      this.#enlist();
      running.delete(run);
      run.hasCrashed = true;
      run.timeline?.drop(run);
      freezeConnections(run);
      abandon();
    }
    call("strike", [run.id, HANG_UP_MS]);
  }

  #enlist(): void {
    running.add(this.run);
    aftermath.last = this.run;
  }

  async #playSteps(): Promise<Outcome> {
    const { id } = this.job;
    for (let index = 0, cue = call("begin_step", id); cue; index += 1, cue = call("begin_step", id)) {
      const outcome = await this.#playStep(cue, `/steps/${index}`);
      if (!isSdks(outcome)) return outcome;
      callWithText("end_step", `{"id":${id},${outcome}}`);
    }
    return NOTHING;
  }

  async #playStep(cue: Cue, at: string): Promise<Outcome> {
    const { handler, blow } = cue;
    if (handler === null) return within(this.run, () => advance(cue.advance_ms)).then(() => NOTHING);
    reviveAttachments(cue);
    return new Promise((resolve, reject) => {
      this.#step = stepWith(blow, () => resolve(NOTHING));
      if (cue.strikes) this.strike();
      const closed = cue.new_client ? this.#close() : Promise.resolve();
      closed.then(() => this.#call(handler, cue.input, at)).then(resolve, reject);
    });
  }

  #call(handler: string, input: unknown, at: string): Promise<Outcome> {
    const run = this.run;
    const onError = (error: unknown) => run.hasCrashed || run.exposure?.error(`${at}/error`, error);
    return within(run, async () => {
      const life = this.#life ?? (await this.#open(run));
      return callHandler(this.half, { handler, input, onError, ...life });
    });
  }

  async #open(run: Run): Promise<{ client: unknown; context: Context }> {
    const context = contextOf(this, run);
    const make = this.half.client as (...args: unknown[]) => unknown;
    try {
      // A factory of the SDK's own may have optional parameters, which are not for the context.
      const client = await make.apply(
        this.half,
        make.length > 1 ? [this.job.config, context] : [this.job.config],
      );
      if (!run.hasCrashed) this.#life = { client, context };
      return { client, context };
    } catch (error) {
      throw new Broken(crashIn("the half's `client` function", error));
    }
  }

  async #close(): Promise<void> {
    const life = this.#life;
    this.#life = undefined;
    try {
      if (life) await within(this.run, () => this.half.close?.(life.client));
    } catch (error) {
      throw new Broken(crashIn("the half's `close` function", error));
    }
  }
}
