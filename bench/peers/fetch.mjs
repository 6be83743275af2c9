// Usage: node fetch.mjs TOOL WARM_UP MEASURED FOLDER, under turns.py.
// Each peer checks method, URL, headers, body and result.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { HEADERS, create as send } from "./half.mjs";

const BASE = "http://api.test";
const TURN = 25;
const [tool, warmUp, measured, folder] = process.argv.slice(2);
let count = warmUp;

const endTurn = () => process.kill(process.pid, "SIGSTOP");

function create(base, item) {
  if (count === measured && item.id % TURN === 0) endTurn();
  return send(base, item);
}

async function each(operation) {
  for (let id = 0; id < Number(count); id += 1) {
    const item = { id, name: `item ${id}`, tags: ["a", "b"], price: 9.5 };
    const reply = { ...item, ok: true };
    const call = async (base) => assert.deepEqual(await create(base, item), reply);
    await operation({ path: `/items/${id}`, item, reply, call });
  }
}

const tools = {
  async "sdk-parity"() {
    const { defineHalf, verify } = await import("sdk-parity");
    const half = defineHalf({ client: (config) => config.base_url, handlers: { create } });
    await verify(join(folder, `${count}.json`), half);
  },

  floor: () => each(({ item }) => create(process.env.FLOOR_URL, item)),

  async "undici MockAgent"() {
    const { MockAgent, setGlobalDispatcher } = await import("undici");
    const agent = new MockAgent();
    agent.disableNetConnect();
    setGlobalDispatcher(agent);
    await each(async ({ path, item, reply, call }) => {
      const body = (text) => isDeepStrictEqual(JSON.parse(text), item);
      const request = { method: "POST", path, query: { dry: "true" }, headers: HEADERS, body };
      agent.get(BASE).intercept(request).reply(200, reply);
      await call(BASE);
      agent.assertNoPendingInterceptors();
    });
  },

  async nock() {
    const { default: nock } = await import("nock");
    nock.disableNetConnect();
    await each(async ({ path, item, reply, call }) => {
      const scope = nock(BASE, { reqheaders: HEADERS })
        .post(path, item)
        .query({ dry: "true" })
        .reply(200, reply);
      await call(BASE);
      scope.done();
      nock.cleanAll();
    });
  },

  async msw() {
    const [{ http, HttpResponse }, { setupServer }] = await Promise.all([import("msw"), import("msw/node")]);
    const server = setupServer();
    server.listen({ onUnhandledFrame: "error" });
    await each(async ({ path, item, reply, call }) => {
      const answer = async ({ request }) => {
        assert.equal(new URL(request.url).search, "?dry=true");
        for (const [name, value] of Object.entries(HEADERS)) assert.equal(request.headers.get(name), value);
        assert.deepEqual(await request.json(), item);
        return HttpResponse.json(reply);
      };
      server.resetHandlers(http.post(BASE + path, answer));
      await call(BASE);
    });
    server.close();
  },

  async "Pact JS"() {
    const { PactV3 } = await import("@pact-foundation/pact");
    const dir = mkdtempSync(join(tmpdir(), "pacts-"));
    await each(({ path, item, reply, call }) =>
      // A consumer for each operation, or Pact rewrites one ever longer file.
      new PactV3({ consumer: `sdk-${item.id}`, provider: "api", dir, logLevel: "error", host: "127.0.0.1" })
        .uponReceiving(path)
        .withRequest({ method: "POST", path, query: { dry: "true" }, headers: HEADERS, body: item })
        .willRespondWith({ status: 200, body: reply })
        .executeTest((mock) => call(mock.url)),
    );
    rmSync(dir, { recursive: true });
  },
};

for (count of [warmUp, measured]) {
  await tools[tool]();
  endTurn();
}
process.exit();
