// A short cut for Node's own fetch: an ordinary request is handed to the loopback in memory, at the
// point where undici would open a socket for it. Anything unusual takes the socket.

import { call } from "./native.js";
import { type Run, tracedRun } from "./runs.js";
import { nextTurn } from "./timers.js";
import { isOverheard } from "./undici.js";

interface Dispatch {
  origin: string;
  path: string;
  method: string;
  headers: Record<string, string>;
  body: AsyncIterable<Uint8Array> | null;
  upgrade?: string | undefined;
}

/** The headers as undici would write them, and the length of the body. */
interface Head {
  headers: [string, string][];
  length: number;
}

/** What fetch wants to be told. */
interface Handler {
  onConnect(abort: (reason: unknown) => void): void;
  onResponseStarted(): void;
  onHeaders(status: number, headers: Buffer[], resume: () => void, reason: string): boolean;
  onData(chunk: Buffer): unknown;
  onComplete(trailers: []): void;
  onError(error: unknown): void;
}

interface Dispatcher {
  closed?: boolean;
  destroyed?: boolean;
  dispatch(request: Dispatch, handler: Handler): boolean;
}

const GLOBAL_DISPATCHER = Symbol.for("undici.globalDispatcher.1");
/** The versions of undici whose writing of a request is mirrored here. */
const IS_MIRRORED = /^[67]\./.test(process.versions.undici ?? "") && !process.env.PARITY_NO_SHORT_CUT;
/** Headers that undici refuses or acts on. */
const SPECIAL = /^(?:host|connection|keep-alive|transfer-encoding|upgrade|expect)$/i;
/** Printable, with no space at either end. */
const PLAIN_VALUE = /^(?! )[ -~]*(?<! )$/;
const FETCHS_OWN = ["abort", "body", "onResponseStarted"];
const LARGEST_HEAD = 8192;
const LARGEST_BODY = 1 << 18;
/** As much as one read of a socket gives. */
const READ_BYTES = 1 << 16;

let examined: unknown;

/** Node makes its dispatcher on the first fetch, so this is called before each operation. */
export function offerShortCut(): void {
  const agent: Dispatcher | undefined = Reflect.get(globalThis, GLOBAL_DISPATCHER);
  if (!IS_MIRRORED || !agent || agent === examined) return;
  examined = agent;
  if (!isNodesOwn(agent)) return;
  const inherited: Dispatcher = Object.getPrototypeOf(agent);
  agent.dispatch = function (request, handler) {
    const run = tracedRun();
    const bySocket = (changed: Dispatch) => inherited.dispatch.call(this, changed, handler);
    const isOpen = this === agent && !agent.closed && !agent.destroyed;
    const head = run?.allowsShortCut && isOpen && isFetchs(handler) && !isOverheard() && headOf(request);
    if (!head) return bySocket(request);
    exchange(run, request, head, handler, bySocket).catch((error) => handler.onError(error));
    return true;
  };
}

/** An agent with no options, of the copy of undici that is bundled into Node. */
function isNodesOwn(agent: Dispatcher): boolean {
  const key = Object.getOwnPropertySymbols(agent).find((symbol) => symbol.description === "options");
  const options = Object.values(key ? Reflect.get(agent, key) : [true]);
  return (
    !Object.hasOwn(agent, "dispatch") &&
    String(agent.constructor).includes('__name(this, "Agent")') &&
    options.every((option) => option === undefined || option === Number.POSITIVE_INFINITY)
  );
}

function isFetchs(handler: Handler): boolean {
  return FETCHS_OWN.every((name) => Object.hasOwn(handler, name));
}

/** None for a request that is not ordinary. undici writes `host` and `connection` first, and the length last. */
function headOf({ origin, method, path, headers: own, body, upgrade }: Dispatch): Head | undefined {
  const headers: Head["headers"] = [
    ["host", origin.slice(origin.indexOf("//") + 2)],
    ["connection", "keep-alive"],
  ];
  let length: string | undefined;
  let size = path.length;
  for (const name of Object.keys(own)) {
    const value = own[name];
    if (SPECIAL.test(name) || typeof value !== "string" || !PLAIN_VALUE.test(value)) return undefined;
    if (name.toLowerCase() === "content-length") length ??= value;
    else headers.push([name, value]);
    size += name.length + value.length;
  }
  if (length !== undefined) headers.push(["content-length", length]);
  const isFramedPlainly = /^P(?:OST|UT|ATCH)$/.test(method)
    ? isMeasuredByFetch(own) && Number(length) <= LARGEST_BODY
    : /^(?:GET|DELETE)$/.test(method) && length === undefined && !body;
  const isOrdinary = isFramedPlainly && !upgrade && size < LARGEST_HEAD && /^\/[!-~]*$/.test(path);
  return isOrdinary ? { headers, length: Number(length ?? 0) } : undefined;
}

/**
 * fetch states the length of a body that it holds whole, and does so right after its own
 * `accept-language`. Any other may be a stream that stalls or fails once the server has seen its start.
 */
function isMeasuredByFetch(headers: Dispatch["headers"]): boolean {
  const names = Object.keys(headers);
  const next = names[names.indexOf("accept-language") + 1];
  return headers["accept-language"] === "*" && next === "content-length";
}

async function exchange(
  run: Run,
  request: Dispatch,
  { headers, length }: Head,
  handler: Handler,
  bySocket: (request: Dispatch) => void,
) {
  // Connecting takes a turn at least, so a request that nobody waits for is late here too.
  await nextTurn();
  let isOver = false;
  handler.onConnect((reason) => {
    if (isOver) return;
    isOver = true;
    handler.onError(reason);
  });
  if (isOver) return;
  const chunks = request.body?.[Symbol.asyncIterator]();
  const read = chunks ? await readUpTo(chunks, length) : [];
  if (isOver) return;
  const body = Buffer.concat(read);
  const { origin, method, path: target } = request;
  const reply =
    body.length === length &&
    call("exchange", [run.id, { origin, method, target, headers, body: body.toString("base64") }]);
  if (!reply) {
    isOver = true;
    return bySocket({ ...request, body: chunks ? again(read, chunks) : null });
  }
  handler.onResponseStarted();
  const head = reply.headers.flat().map((text) => Buffer.from(text, "latin1"));
  handler.onHeaders(reply.status, head, () => {}, reply.reason);
  const bytes = Buffer.from(reply.body, "base64");
  for (let at = 0; at < bytes.length && !isOver; at += READ_BYTES) {
    handler.onData(bytes.subarray(at, at + READ_BYTES));
    if (at + READ_BYTES < bytes.length) await nextTurn();
  }
  if (!isOver) handler.onComplete([]);
  isOver = true;
}

/** Reads to the end of a body, or until it is longer than stated. */
async function readUpTo(chunks: AsyncIterator<Uint8Array>, length: number): Promise<Uint8Array[]> {
  const read: Uint8Array[] = [];
  for (let size = 0; size <= length; ) {
    const { done, value } = await chunks.next();
    if (done) break;
    read.push(value);
    size += value.length;
  }
  return read;
}

async function* again(read: Uint8Array[], rest: AsyncIterator<Uint8Array>): AsyncGenerator<Uint8Array> {
  yield* read;
  yield* { [Symbol.asyncIterator]: () => rest };
}
