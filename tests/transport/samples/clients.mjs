// Every Node client behind one call. Pools live as long as the module, as they do in many SDKs.

import http from "node:http";
import https from "node:https";
import { Readable } from "node:stream";
import axios from "axios";
import got from "got";
import nodeFetch from "node-fetch";
import * as undici from "undici";

// With one connection, a request has to wait for that of another operation.
const narrow = { keepAlive: true, maxSockets: 1 };
const narrowAgents = { "http:": new http.Agent(narrow), "https:": new https.Agent(narrow) };
const narrowDispatcher = new undici.Agent({ connections: 1 });

const limit = (milliseconds, { signal }) => (milliseconds ? AbortSignal.timeout(milliseconds) : signal);
const streamed = (body) => (body?.[Symbol.asyncIterator] ? Readable.from(body) : body);

function sendBody(request, body) {
  if (body?.[Symbol.asyncIterator]) {
    Readable.from(body)
      .on("error", (error) => request.destroy(error))
      .pipe(request);
  } else request.end(body);
}

async function viaFetch(fetch, url, { timeout, ...options }) {
  const response = await fetch(url, { ...options, duplex: "half", signal: limit(timeout, options) });
  return [response.status, response.headers.get("x-tag"), response.body ?? []];
}

function viaHttp(url, { body, timeout, ...options }) {
  return new Promise((resolve, reject) => {
    const request = (url.startsWith("https") ? https : http).request(url, {
      ...options,
      signal: limit(timeout, options),
    });
    request.on("response", (response) => resolve([response.statusCode, response.headers["x-tag"], response]));
    sendBody(request.on("error", reject), body);
  });
}

async function viaUndici(url, { timeout, body, ...options }) {
  const response = await undici.request(url, {
    ...options,
    body: streamed(body),
    signal: limit(timeout, options),
  });
  return [response.statusCode, response.headers["x-tag"], response.body];
}

async function viaAxios(url, { body, ...options }) {
  const response = await axios(url, {
    ...options,
    data: streamed(body),
    responseType: "stream",
    validateStatus: null,
  });
  return [response.status, response.headers["x-tag"], response.data];
}

function viaGot(url, { timeout, body, ...options }) {
  const settings = {
    ...options,
    body: streamed(body),
    throwHttpErrors: false,
    timeout: { request: timeout },
  };
  return new Promise((resolve, reject) => {
    const stream = got.stream(url, settings).on("error", reject);
    stream.on("response", (response) => resolve([response.statusCode, response.headers["x-tag"], stream]));
  });
}

const clients = {
  fetch: (url, options) => viaFetch(fetch, url, options),
  "node-fetch": (url, options) => viaFetch(nodeFetch, url, { ...options, body: streamed(options.body) }),
  "undici-fetch": (url, options) => viaFetch(undici.fetch, url, options),
  "node-http": viaHttp,
  undici: viaUndici,
  axios: viaAxios,
  got: viaGot,
  "node-http-narrow": (url, options) =>
    viaHttp(url, { ...options, agent: narrowAgents[new URL(url).protocol] }),
  "undici-narrow": (url, options) => viaUndici(url, { ...options, dispatcher: narrowDispatcher }),
  "fetch-narrow": (url, options) => viaFetch(undici.fetch, url, { ...options, dispatcher: narrowDispatcher }),
};

async function* upload(pieces) {
  for (const piece of pieces) yield Buffer.from(piece);
}

/** What the client makes of one call: the reply's pieces in hex, or the kind of its error. */
export async function send(
  base,
  { client, path, method = "GET", headers = {}, hex, pieces, timeout_ms, leave },
) {
  const leaving = new AbortController();
  const body = pieces ? upload(pieces) : hex && Buffer.from(hex, "hex");
  try {
    const [status, tag, stream] = await clients[client](base + path, {
      method,
      headers,
      body,
      timeout: timeout_ms,
      signal: leaving.signal,
    });
    const read = [];
    for await (const piece of stream) {
      read.push(Buffer.from(piece).toString("hex"));
      if (leave) break;
    }
    if (leave) leaving.abort();
    return { status, tag: [tag ?? []].flat().join(", "), pieces: read };
  } catch (error) {
    return { error: [error.name, error.code, error.cause?.code].filter(Boolean).join(" ") };
  }
}

/** The same with the pieces joined, unless the call is about them. */
export async function view(base, call) {
  const { pieces, ...rest } = await send(base, call);
  return pieces ? { ...rest, body: call.apart ? pieces : pieces.join("") } : rest;
}
