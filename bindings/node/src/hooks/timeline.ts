// One operation's virtual time: its timers, and the jumps that are made while its SDK only waits.

import { call } from "../runtime/native.js";
import { outside, type Run, within } from "../runtime/runs.js";
import { clearTimeout, monotonicNanoseconds, setImmediate, setTimeout } from "../runtime/timers.js";
import { compiling } from "./compiling.js";
import { reportUncaught } from "./uncaught.js";

/** Node's `Timeout`. Its real delay is put out of reach, and it is fired from here. */
export interface Timer extends NodeJS.Timeout {
  _idleTimeout: number;
  _idleStart: number | null;
  _onTimeout: ((...args: unknown[]) => void) & { name: string };
  _timerArgs: unknown[] | undefined;
  _repeat: number | null;
  _destroyed: boolean;
}

declare module "../runtime/runs.js" {
  interface Run {
    readonly timeline?: Timeline;
  }
}

interface Pending {
  readonly dueUs: number;
  readonly run: Run;
  readonly delay: number;
}

const NEVER_MS = 2 ** 31 - 1;
/** After this many timers with no delay at one instant, each takes 1 ms, so that a loop of them ends. */
const INSTANT_TIMERS = 100;
/** The longest that work which never ends, such as a child process, holds back a timer. */
const LONGEST_HOLD_MS = 2000;
/** Work in native threads is unseen, so a long jump first needs a moment of real quiet. */
const QUIET_SHARE = 1 / 5000;
const LONGEST_QUIET_MS = 10;
/** Resources that wait for something else, and do no work of their own. */
const PASSIVE = /^(Timeout|Immediate|TCP(Socket|Server)Wrap|PipeWrap|TTYWrap)$/;

/** Node 26 clears a socket's timer and sets the same one again, with a real delay. */
export const isVirtual = (timer: Timer) => timer._idleTimeout === NEVER_MS;

const realMs = () => Number(monotonicNanoseconds()) / 1e6;
const countWork = () => process.getActiveResourcesInfo().filter((kind) => !PASSIVE.test(kind)).length;

export class Timeline {
  nowUs = 0;
  hasEnded = false;
  /** Counts what the SDK has started. While it stays the same, the SDK only waits. */
  started = 0;
  /** Compression under way in other threads. It stalls if nobody reads its output. */
  work = 0;
  /** Hashing, which like compiling ends by itself, so time waits for it however busy the machine is. */
  finiteWork = 0;
  readonly #pending = new Map<Timer, Pending>();
  #othersWork = countWork();
  #instantTimers = 0;
  #movedAt = realMs();

  constructor(
    private readonly id: number,
    private readonly startMs: number,
    private readonly interrupt: () => void,
  ) {
    this.#look(null, -1, realMs());
  }

  /** Milliseconds since 1970. */
  get date(): number {
    return this.startMs + Math.floor(this.nowUs / 1000);
  }

  /** Takes over a timer that is being made, or set again. */
  adopt(timer: Timer, run: Run, delay: number): void {
    const { refresh } = Object.getPrototypeOf(timer);
    timer.refresh = () => {
      if (this.hasEnded) timer._idleTimeout = Math.max(1, delay);
      else this.#schedule(timer, run, delay);
      return refresh.call(timer);
    };
    // One that is set again already waits in a real queue.
    if (timer._idleStart !== null) timer.refresh();
    else this.#schedule(timer, run, delay);
  }

  /** Forgets the timers of a client that has crashed. */
  drop(run: Run): void {
    for (const [timer, pending] of this.#pending) if (pending.run === run) clearTimeout(timer);
  }

  /** The timers that are left go on in real time, so that a late request is still seen. */
  end(): void {
    this.hasEnded = true;
    for (const [timer, { dueUs }] of this.#pending) {
      if (timer._destroyed || !isVirtual(timer)) continue;
      timer._idleTimeout = Math.min(Math.max(1, (dueUs - this.nowUs) / 1000), NEVER_MS);
      Object.getPrototypeOf(timer).refresh.call(timer);
    }
    this.#pending.clear();
  }

  #schedule(timer: Timer, run: Run, delay: number): void {
    if (delay === 0) this.#instantTimers += 1;
    const wait = delay === 0 && this.#instantTimers > INSTANT_TIMERS ? 1 : delay;
    timer._idleTimeout = NEVER_MS;
    // Timers that are due together fire in the order in which they were set.
    this.#pending.delete(timer);
    this.#pending.set(timer, { dueUs: this.nowUs + wait * 1000, run, delay });
  }

  #first(): [Timer, Pending] | undefined {
    let first: [Timer, Pending] | undefined;
    for (const entry of this.#pending) {
      if (entry[0]._destroyed || !entry[0]._onTimeout || !isVirtual(entry[0])) this.#pending.delete(entry[0]);
      else if (!first || entry[1].dueUs < first[1].dueUs) first = entry;
    }
    return first;
  }

  /** After two turns of the event loop, the SDK has dealt with whatever its sockets held. */
  #look(wakeups: number | null, started: number, quietSince: number, isUrgent = true): void {
    const next = () => setImmediate(() => setImmediate(() => this.#decide(wakeups, started, quietSince)));
    outside(() => (isUrgent ? next() : setTimeout(next, 1)));
  }

  #decide(wakeups: number | null, started: number, quietSince: number): void {
    if (this.hasEnded) return;
    const [first, now] = [this.#first(), realMs()];
    const waitMs = first ? (first[1].dueUs - this.nowUs) / 1000 : Number.POSITIVE_INFINITY;
    this.#othersWork = Math.min(this.#othersWork, countWork());
    const finiteWork = this.finiteWork + compiling.count;
    const isIdle =
      started === this.started && this.work + finiteWork === 0 && countWork() === this.#othersWork;
    const since = isIdle ? quietSince : now;
    const isQuiet = isIdle && now - since >= (first ? Math.min(waitMs * QUIET_SHARE, LONGEST_QUIET_MS) : 0);
    if (finiteWork > 0) this.#movedAt = now;
    const mayJump = isQuiet || now - this.#movedAt > Math.min(Math.max(waitMs, 100), LONGEST_HOLD_MS);
    const jump = call("jump", [this.id, mayJump ? wakeups : null, first?.[1].dueUs ?? null]);
    const isWaiting = mayJump && wakeups !== null && jump.wakeups === wakeups;
    const hasMoved = jump.now_us > this.nowUs;
    const fires = isWaiting && first !== undefined && first[1].dueUs <= jump.now_us;
    this.nowUs = jump.now_us;
    if (hasMoved) this.#instantTimers = 0;
    if (hasMoved || fires || jump.wakeups !== wakeups) this.#movedAt = now;
    const acts = hasMoved || fires || jump.interrupts;
    this.#look(
      acts ? null : jump.wakeups,
      this.started,
      acts ? now : since,
      acts || (jump.wakeups !== null && wakeups !== jump.wakeups),
    );
    if (jump.interrupts) this.interrupt();
    else if (fires) this.#fire(...first);
  }

  #fire(timer: Timer, { run, delay }: Pending): void {
    const { _onTimeout: callback, _timerArgs: args } = timer;
    if (timer._repeat) this.#schedule(timer, run, Math.max(1, delay));
    else {
      clearTimeout(timer);
      // It may be refreshed, as after firing for real.
      timer._onTimeout = callback;
      timer._timerArgs = args;
    }
    try {
      within(run, () => callback.apply(timer, args ?? []));
    } catch (error) {
      reportUncaught(run, error);
    }
  }
}
