// Calls for scenarios, fakes and secrets.

import { setTimeout as sleep } from "node:timers/promises";
import { defineHalf } from "sdk-parity";

const encode = {
  plain: (key) => key,
  percent: encodeURIComponent,
  base64: (key) => btoa(`user:${key}`),
};

const leaks = {
  nowhere: () => console.log("nothing to see"),
  result: (text) => ({ debug: [text] }),
  message: (text) => Promise.reject(new Error(`bad key ${text}`)),
  field: (text) => Promise.reject(Object.assign(new Error("no"), { request: { headers: { key: text } } })),
  cause: (text) => Promise.reject(new Error("no", { cause: new Error(text) })),
  log: (text) => console.debug("sending", { text }),
  print: (text) => void process.stderr.write(`${text}\n`),
  url: (text, { url }) => fetch(`${url}/a?k=${text}`).then(() => {}),
  header: (text, { url }) => fetch(`${url}/a`, { headers: { "x-key": text } }).then(() => {}),
};

export default defineHalf({
  client(config, context) {
    context.state.clients = (context.state.clients ?? 0) + 1;
    return { url: config.base_url, number: context.state.clients, state: context.state, born: context.now() };
  },
  close: ({ state }) => {
    state.closed = (state.closed ?? 0) + 1;
  },
  error: () => "failed",
  handlers: {
    about: ({ number, state }, _, context) => [number, state.closed ?? 0, context.now()],
    born: ({ born }) => born,
    async get({ url }, path, { signal }) {
      const response = await fetch(url + path, { signal });
      if (!response.ok) throw new Error(response.statusText);
      return response.json();
    },
    deaf_get: async ({ url }, path) => (await fetch(url + path)).json(),
    async stubborn_get({ url }, path) {
      try {
        for (;;) {
          const response = await fetch(url + path).catch(() => undefined);
          if (response?.ok) return await response.json();
          await sleep(1000);
        }
      } finally {
        await fetch(`${url}/bye`);
      }
    },
    async *stream({ url }, path, { signal }) {
      for await (const piece of (await fetch(url + path, { signal })).body)
        yield Buffer.from(piece).toString();
    },
    write({ state }, items, context) {
      for (const item of items) {
        state.disk = [...(state.disk ?? []), item];
        context.boundary("written");
      }
      return state.disk;
    },
    async write_and_roll_back({ state }, item, context) {
      state.disk = [item];
      try {
        await (async () => context.boundary("written"))();
      } finally {
        state.disk.pop();
        state.closed = 9;
      }
    },
    ask: (_, questions, context) => questions.map((question) => context.fake("model")(question, { n: 1 })),
    ask_and_hide(_, questions, context) {
      try {
        for (const question of questions) context.fake("model")(question, { n: 1 });
      } catch {}
    },
    leak: (client, { where, how }, { config }) => leaks[where](encode[how](config.pass), client),
  },
});
