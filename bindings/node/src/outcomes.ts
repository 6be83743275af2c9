// Calls a handler, and says how it ended. Nothing here knows what is expected.

import { isHalfsOwnBug, messageOf, stackOf } from "./blame.js";
import type { Context } from "./context.js";
import { isRefusedExit } from "./exits.js";
import { fileOf, type Half } from "./half.js";
import { stringify } from "./native.js";
import { plain, Unplain } from "./plain.js";

/** The members of a `done` message that say how it ended, as JSON text. */
export type Outcome = string;

export interface Call {
  readonly handler: string;
  readonly client: unknown;
  readonly input: unknown;
  readonly context: Context;
  /** Hears of what the SDK threw, before the half's `error` function has picked from it. */
  readonly onError: (error: unknown) => void;
}

export async function callHandler(half: Half, call: Call): Promise<Outcome> {
  const handler = Object.hasOwn(half.handlers, call.handler) ? half.handlers[call.handler] : undefined;
  if (!handler) return crash(`the half has no handler \`${call.handler}\``, "");
  const items: string[] = [];
  try {
    return `"result":${await plain(await handler(call.client, call.input, call.context), items)}`;
  } catch (error) {
    if (error instanceof Unplain) return unplain("result", error);
    if (isRefusedExit(error)) return crash("the operation called process.exit", stackOf(error));
    if (isHalfsOwnBug(error, fileOf(half), handler)) return crashIn("a bug in the half: its handler", error);
    call.onError(error);
    return describeError(half, error, items);
  }
}

/** Whether the SDK returned or threw, so that a further step can follow. */
export function isSdks(outcome: Outcome): boolean {
  return outcome.startsWith('"result"') || outcome.startsWith('"error"');
}

async function describeError(half: Half, error: unknown, items: string[]): Promise<Outcome> {
  try {
    const described = await plain(
      half.error ? await half.error(error) : { message: messageOf(error).toWellFormed() },
    );
    return `"error":${described},"items":[${items.join(",")}],"stack":${stringify(stackOf(error))}`;
  } catch (failure) {
    if (failure instanceof Unplain) return unplain("error", failure);
    const stacks = `${stackOf(failure)}\nwhile it described ${stackOf(error)}`;
    return crash(`the half's \`error\` function threw: ${messageOf(failure)}`, stacks);
  }
}

function unplain(root: string, { steps, found }: Unplain): Outcome {
  return `"unplain":${stringify({ path: ["", root, ...steps].join("/"), found })}`;
}

export function crashIn(place: string, error: unknown): Outcome {
  return crash(`${place} threw: ${messageOf(error)}`, stackOf(error));
}

export function crash(message: string, stack: string): Outcome {
  return `"crash":${stringify({ message, stack })}`;
}
