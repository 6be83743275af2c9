// Clients that have one method, `send`, and a class for each thing that can be sent.

import { createRequire } from "node:module";
import { definingFile } from "../runtime/sources.js";
import type { Description } from "./contract.js";
import { type Code, classesOf, isMethod, liveMembers } from "./live.js";
import { loadModule, packageOf } from "./modules.js";

export const COMMAND = "Command";

/** They are exported beside the client's class: from its file, or from its package. */
export async function findCommands(client: object): Promise<Description["commands"]> {
  const members = liveMembers(client);
  if (!isMethod(members.get("send")?.value)) return undefined;
  const taken = new Set([...members.keys()].map((name) => name.toLowerCase()));
  for (const own of classesOf(client)) {
    const file = definingFile(own);
    for (const module of file ? [file, ...entryOf(file)] : []) {
      // A file that cannot be loaded on its own, such as a test file, exports no commands.
      const exported = await loadModule(module).catch(() => ({}) as Record<string, unknown>);
      const names = Object.keys(exported)
        .filter((name) => /^[A-Z]\w*Command$/.test(name) && typeof exported[name] === "function")
        .map((name) => name.slice(0, -COMMAND.length));
      if (names.length > 0)
        return { module, members: names.filter((name) => !taken.has(name.toLowerCase())) };
    }
  }
  return undefined;
}

export async function commandClass(module: string, member: string): Promise<new (input: unknown) => object> {
  return (await loadModule(module))[member + COMMAND] as new (
    input: unknown,
  ) => object;
}

/** `abortSignal` is the name that Smithy gives the option. */
export function send(client: object, command: object, abortSignal?: AbortSignal): unknown {
  return (client as { send: Code }).send(command, ...(abortSignal ? [{ abortSignal }] : []));
}

function entryOf(file: string): string[] {
  const found = packageOf(file);
  try {
    return found ? [createRequire(file).resolve(found.name ?? found.folder)] : [];
  } catch {
    return [];
  }
}
