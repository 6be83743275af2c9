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
const PRINTABLE = /^[ -~]*$/;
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
    if (!run?.allowsShortCut || !isOpen || !isFetchs(handler) || !isOrdinary(request) || isOverheard())
      return bySocket(request);
    exchange(run, request, handler, bySocket).catch((error) => handler.onError(error));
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
  return ["abort", "body", "onResponseStarted"].every((name) => Object.hasOwn(handler, name));
}

function isOrdinary({ method, path, headers, body, upgrade }: Dispatch): boolean {
  const length = statedLength(headers);
  const isFramedPlainly = /^P(?:OST|UT|ATCH)$/.test(method)
    ? isMeasuredByFetch(headers) && Number(length) <= LARGEST_BODY
    : /^(?:GET|DELETE)$/.test(method) && length === undefined && !body;
  let size = path.length;
  for (const [name, value] of Object.entries(headers)) {
    if (SPECIAL.test(name) || typeof value !== "string" || !PRINTABLE.test(value) || value !== value.trim())
      return false;
    size += name.length + value.length;
  }
  return isFramedPlainly && !upgrade && size < LARGEST_HEAD && /^\/[!-~]*$/.test(path);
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

function statedLength(headers: Dispatch["headers"]): string | undefined {
  return Object.entries(headers).find(([name]) => name.toLowerCase() === "content-length")?.[1];
}

async function exchange(
  run: Run,
  request: Dispatch,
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
  const length = statedLength(request.headers);
  const { read, rest } = await readUpTo(request.body, Number(length ?? 0));
  if (isOver) return;
  const body = Buffer.concat(read);
  const reply =
    body.length === Number(length ?? 0) &&
    call("exchange", [run.id, { ...asWritten(request, length), body: body.toString("base64") }]);
  if (!reply) {
    isOver = true;
    return bySocket({ ...request, body: request.body && rest });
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

/** Reads to the end of a body, or until it is longer than stated. `rest` gives all of it again. */
async function readUpTo(body: Dispatch["body"], length: number) {
  const chunks = body?.[Symbol.asyncIterator]();
  const read: Uint8Array[] = [];
  for (let size = 0; chunks && size <= length; ) {
    const { done, value } = await chunks.next();
    if (done) break;
    read.push(value);
    size += value.length;
  }
  async function* again(): AsyncGenerator<Uint8Array> {
    yield* read;
    if (chunks) yield* { [Symbol.asyncIterator]: () => chunks };
  }
  return { read, rest: again() };
}

/** undici writes `host` and `connection` first, and the length last. */
function asWritten({ origin, method, path, headers }: Dispatch, length: string | undefined) {
  const own = Object.entries(headers).filter(([name]) => name.toLowerCase() !== "content-length");
  const first = [
    ["host", origin.slice(origin.indexOf("//") + 2)],
    ["connection", "keep-alive"],
  ];
  const last = length === undefined ? [] : [["content-length", length]];
  return { origin, method, target: path, headers: [...first, ...own, ...last] };
}
