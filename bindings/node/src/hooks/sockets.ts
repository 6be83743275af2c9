// The socket hook. Every HTTP client in Node ends in `net.Socket`, TLS included, so this one place
// steers connections to the loopback and refuses the rest.

import net from "node:net";
import tls from "node:tls";
import { call } from "../runtime/native.js";
import { currentRun, type Run, running, tracedRun } from "../runtime/runs.js";
import { nextTick, setImmediate, sleep } from "../runtime/timers.js";
import { isActive, refusal, refuse, reportToAll } from "./guard.js";
import { hostOf } from "./names.js";
import type { Patches } from "./patching.js";
import { claimOn, followUndici, isUndicis } from "./undici.js";

interface Steered {
  /** The run that the loopback credits with what is written. */
  owner: Run;
  readonly serverPort: number;
  received: number;
  /** Whether the last thing that happened on it was a reply. */
  answered: boolean;
}

type Socket = net.Socket & {
  encrypted?: boolean;
  secureConnecting?: boolean;
  server?: unknown;
  _parent?: Socket;
  _handle?: { verifyError?: () => null; hasRef?: () => boolean };
};
type ConnectOptions = { host?: string; port?: unknown; path?: string };
type Method = (this: Socket, ...args: unknown[]) => unknown;

const LOOPBACK = "127.0.0.1";
/** How many milliseconds the end of an operation waits for connections that are still opening. */
const OPENING_MS = 1000;
const steered = new Map<Socket, Steered>();

export function hookSockets(patches: Patches): void {
  const { connect } = net.Socket.prototype as unknown as Record<"connect", Method>;
  patches.hookOnce(net.Socket.prototype, "net.Socket.connect", (real, args, socket) =>
    isActive() ? steer(socket, connect, args) : real(),
  );
  for (const name of ["_write", "_writev"]) {
    patches.hookOnce(net.Socket.prototype, `net.Socket.${name}`, (real, args, socket) => {
      const error = beforeWrite(socket);
      return error ? (args.at(-1) as (error: Error) => void)(error) : real();
    });
  }
  patches.hookOnce(tls.TLSSocket.prototype, "tls.TLSSocket._start", (real, _, socket) => {
    beforeHandshake(socket);
    return real();
  });
  followUndici(patches);
}

export function hasConnections(): boolean {
  return steered.size > 0;
}

/**
 * Closes answered connections between operations, so that no pool carries one into the next.
 * The others may still send a late request, which must be seen, but they keep no process alive.
 */
export async function closeConnections(): Promise<void> {
  await closeIdle();
  // After an abort undici connects again, only to find that it has nothing to send.
  const isOpening = (socket: Socket) => socket.connecting || socket.secureConnecting;
  for (let waited = 0; waited < OPENING_MS; waited += 1) {
    if (![...steered.keys()].some(isOpening)) break;
    await sleep(1);
  }
  await closeIdle();
}

/** Cuts the connections of a client that has crashed, without telling it of those that it is using. */
export function freezeConnections(run: Run): void {
  for (const [socket, link] of steered) {
    if (link.owner !== run) continue;
    // A pool lets go of an idle connection, and must hear of its end or it would use it again.
    if (socket._handle?.hasRef?.() === false) socket.destroy();
    else freeze(socket);
  }
}

function freeze(socket: Socket): Socket {
  steered.delete(socket);
  return Object.assign(socket, { emit: () => false, push: () => false, write: () => true }).destroy();
}

function closeIdle(): Promise<unknown> {
  const closed: Promise<unknown>[] = [];
  for (const [socket, { answered }] of steered) {
    const isSpare = isUndicis(socket) && socket.bytesWritten === 0;
    if (socket.destroyed || isSpare || (answered && socket.writableLength === 0)) {
      closed.push(new Promise((resolve) => socket.once("close", resolve).destroy()));
    } else {
      socket.unref();
    }
  }
  return Promise.all(closed);
}

function steer(socket: Socket, connect: Method, args: unknown[]): unknown {
  const [options, listener] = connectArguments(args);
  const run = currentRun();
  if (run?.hasCrashed) return freeze(socket);
  if (options.path) {
    // Test runners and loaders talk to their parents through such sockets.
    if (!tracedRun()) return connect.apply(socket, args);
    return fail(socket, refuse(`a connection to the socket ${options.path}`));
  }
  const [host, port] = [options.host || "localhost", Number(options.port ?? Number.NaN)];
  // Node itself throws for these.
  if (typeof host !== "string" || !Number.isInteger(port) || port < 0 || port > 65535)
    return connect.apply(socket, args);
  const what = `a connection to ${hostOf(host)}:${port}`;
  if (!run) return fail(socket, refuse(what));
  const serverPort = call("route", [run.id, hostOf(host), port]);
  if (!serverPort) return fail(socket, refusal(what));
  follow(socket, { owner: run, serverPort, received: 0, answered: false });
  const local = {
    ...options,
    host: LOOPBACK,
    port: serverPort,
    localAddress: undefined,
    blockList: undefined,
  };
  return connect.call(socket, local, listener);
}

/** The peer of a steered connection is this very process, so its certificate is accepted. */
function beforeHandshake(socket: Socket): void {
  const carrier = socket._parent;
  const carried = carrier && steered.get(carrier);
  if (carried) {
    steered.delete(carrier);
    follow(socket, carried);
  }
  if (!steered.has(socket) || !socket._handle) return;
  socket._handle.verifyError = () => null;
  // Where `tls.connect` keeps the options that it reads after the handshake.
  const key = Object.getOwnPropertySymbols(socket).find((each) => each.description === "connect-options");
  if (key) Object.assign(Reflect.get(socket, key) ?? {}, { checkServerIdentity: () => undefined });
}

/** `connect` takes options, a port and host, a path, or the pair that `net.connect` has made of those. */
function connectArguments(args: unknown[]): [ConnectOptions, unknown] {
  const given = Array.isArray(args[0]) ? (args[0] as unknown[]) : args;
  const [first, second] = given;
  const listener = given.findLast((argument) => typeof argument === "function");
  if (typeof first === "object" && first !== null) return [first, listener];
  if (typeof first === "string" && !(Number(first) >= 0)) return [{ path: first }, listener];
  return [typeof second === "string" ? { port: first, host: second } : { port: first }, listener];
}

function fail(socket: Socket, error: Error): Socket {
  // As for any connection that fails, writes wait and the error comes later.
  Object.assign(socket, { connecting: true });
  nextTick(() => socket.destroy(error));
  return socket;
}

function follow(socket: Socket, link: Steered): void {
  steered.set(socket, link);
  socket.once("close", () => steered.delete(socket));
  socket.push = (chunk: Buffer | null, encoding) => {
    link.received += chunk?.length ?? 0;
    link.answered = true;
    if (link.owner.paced) {
      const progress: [number, number, number] = [link.serverPort, socket.localPort ?? 0, link.received];
      // By the next turn the client has passed this chunk on, so the following one cannot join it.
      setImmediate(() => call("consumed", progress));
    }
    return net.Socket.prototype.push.call(socket, chunk, encoding);
  };
}

function beforeWrite(socket: Socket): Error | undefined {
  const link = steered.get(socket);
  return link ? credit(socket, link) : refuseOutsideConnection(socket);
}

/** Pools share connections, so it is the writer who owns a request, and not whoever connected. */
function credit(socket: Socket, link: Steered): Error | undefined {
  const claim = claimOn(socket);
  const run = claim ? claim.run : currentRun();
  if (run?.hasCrashed) return refusal("a request on a pooled connection");
  const startsRequest = link.answered || claim;
  link.answered = false;
  if (!run && startsRequest && running.size > 0) {
    reportToAll("a request on a pooled connection was refused");
    return refusal("a request on a pooled connection");
  }
  if (run && run !== link.owner) {
    link.owner = run;
    const adopt = () => call("adopt", [run.id, link.serverPort, socket.localPort ?? 0]);
    if (socket.connecting) socket.prependOnceListener("connect", adopt);
    else adopt();
  }
  return undefined;
}

function refuseOutsideConnection(socket: Socket): Error | undefined {
  if (!tracedRun() || socket.server || "fd" in socket || !socket.remoteAddress) return undefined;
  const place = `${socket.remoteAddress}:${socket.remotePort}`;
  return refuse(`a write to ${place}`, "that connection was opened outside the operation");
}
