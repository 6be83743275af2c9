// Puts a hook around a function of the runtime.

/** Replaces `owner[name]`, if there is one. `real` calls the original with `args`, as they are by then. */
export function hookInto(
  owner: object,
  name: string,
  hook: (real: () => unknown, args: unknown[]) => unknown,
): void {
  const original: unknown = Reflect.get(owner, name);
  if (typeof original !== "function") return;
  // A proxy keeps the function's name and properties, such as what `util.promisify` looks for.
  const hooked = new Proxy(original, {
    apply: (target, self, args) => hook(() => Reflect.apply(target, self, args), args),
  });
  Reflect.set(owner, name, hooked);
}
