// The registry of patches. Every change that this package makes to the runtime is made and undone here.

import { subscribe, unsubscribe } from "node:diagnostics_channel";

/** `real` calls the original with `args`, as they are by then. */
// biome-ignore lint/suspicious/noExplicitAny: each hook knows the class that it patches
export type Hook = (real: () => unknown, args: unknown[], self: any) => unknown;

/** The name of each patch that has been made so far. The manual lists them all. */
export const patchNames = new Set<string>();

/** A group of patches, which are in place while anyone holds it. */
export class Patches {
  #holders = 0;
  readonly #undos: (() => void)[] = [];

  constructor(private readonly apply: (patches: Patches) => void) {}

  /** Call the result to let go. */
  hold(): () => void {
    this.#holders += 1;
    let isHeld = true;
    const release = () => {
      if (isHeld) this.#holders -= 1;
      isHeld = false;
      while (this.#holders === 0 && this.#undos.length > 0) this.#undos.pop()?.();
    };
    try {
      if (this.#holders === 1) this.apply(this);
    } catch (error) {
      release();
      throw error;
    }
    return release;
  }

  onUndo(undo: () => void): void {
    this.#undos.push(undo);
  }

  /** `name` ends in the property's own. If another library's patch lies on top at the end, both stay. */
  replace(owner: object, name: string, value: unknown, onCovered?: () => void): void {
    const key = keyOf(name);
    const before = Object.getOwnPropertyDescriptor(owner, key);
    const valueBefore = Reflect.get(owner, key);
    patchNames.add(name);
    Reflect.set(owner, key, value);
    this.onUndo(() => {
      if (Reflect.get(owner, key) !== value) onCovered?.();
      else if (before) Reflect.set(owner, key, valueBefore);
      else Reflect.deleteProperty(owner, key);
    });
  }

  /** Wraps a function, if there is one. A reference that an SDK keeps to the wrapper works in later runs too. */
  hook(owner: object, name: string, hook: Hook, onCovered?: () => void): void {
    const original: unknown = Reflect.get(owner, keyOf(name));
    patchNames.add(name);
    if (typeof original !== "function") return;
    // A proxy keeps the function's name and properties, such as what `util.promisify` looks for.
    const hooked = new Proxy(original, {
      apply: (target, self, args) => hook(() => Reflect.apply(target, self, args), args, self),
    });
    this.replace(owner, name, hooked, onCovered);
  }

  /** The same for a hook that must not act twice: one that cannot be removed is switched off. */
  hookOnce(owner: object, name: string, hook: Hook): void {
    let isOn = true;
    const switchOff = () => {
      isOn = false;
    };
    this.hook(owner, name, (real, args, self) => (isOn ? hook(real, args, self) : real()), switchOff);
  }

  /** For a function that gives a promise. What `begin` gives is called once that has settled. */
  hookUntilSettled(owner: object, name: string, begin: () => (() => void) | undefined): void {
    this.hook(owner, name, (real) => {
      const promise = real() as Promise<unknown>;
      const end = begin();
      if (end) promise.then(end, end);
      return promise;
    });
  }

  subscribe(channel: string, listener: (message: unknown) => void): void {
    subscribe(channel, listener);
    this.onUndo(() => unsubscribe(channel, listener));
  }
}

function keyOf(name: string): string {
  return name.slice(name.lastIndexOf(".") + 1);
}
