import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import threads from "node:worker_threads";
import { defineHalf } from "sdk-parity";
import sdk from "./sdk.cjs";

const { Sdk, kept } = sdk;
const { Worker } = threads;
const foreign = process.env.FOREIGN_URL;
const ignore = () => {};
const never = () => new Promise(ignore);

async function inThread(Thread, url) {
  const source = "fetch(require('node:worker_threads').workerData).then((r) => r.text(), () => {})";
  const [code] = await once(new Thread(source, { eval: true, workerData: url }), "exit");
  if (Thread !== Worker) throw new Error(`the thread ended with ${code}`);
}

let late;

/** Work that sends its request once the next operation is under way. */
function lateWork(client) {
  const own = { isReleased: false, isDone: false };
  late = own;
  return async () => {
    while (!own.isReleased) await sleep(2);
    await client.send().catch(ignore);
    own.isDone = true;
  };
}

export default defineHalf({
  client: (config) => new Sdk(config),
  handlers: {
    get: (client) => client.send(),
    has_no_operation: ignore,
    post: (client, body) =>
      client.send({ method: "POST", body, headers: { "content-type": "application/json" } }),
    echo: (_, input) => input,
    header_once: (client) => client.send({ headers: { "X-Token": "one" } }),
    header_twice: (client) => client.send({ headers: { "X-Token": "one", "x-token": "one" } }),
    header_added: (client) => client.send({ headers: new Headers([["x-token", "one"]]) }),
    swallows_extra_request: (client) => client.send().then(() => client.send().catch(ignore)),
    kept_reference: (client) => kept.fetch(client.url).then(ignore),
    from_thread: (client) => inThread(Worker, client.url),
    foreign_host: () => fetch(foreign).then(ignore, ignore),
    foreign_host_by_kept_reference: () => kept.fetch(foreign).then(ignore, ignore),
    foreign_host_from_thread: () => inThread(Worker, foreign),
    // The class that an SDK holds if it was loaded before sdk-parity.
    thread_by_kept_class: () => inThread(Worker.prototype.constructor, foreign),
    changes_response: async (client) => Object.assign(await client.read(), { n: 2 }),
    changes_input: (_, input) => Object.assign(input, { n: 2 }),
    changes_config: (_client, _input, { config }) => {
      config.base_url += "/changed";
    },
    newline_in_header: (client) => client.send({ headers: { "x-token": "one\r\nx-more: two" } }),
    get_with_body: (client) => client.send({ body: "{}" }),
    prints: (client) => {
      console.log('{"done": {"id": 1}}');
      process.stdout.write("no end of line");
      return client.send();
    },
    late_timer: (client) => void setTimeout(lateWork(client), 1),
    late_task: (client) => void lateWork(client)(),
    late_queue_worker: (client) => {
      const queue = [];
      const pump = setInterval(
        () =>
          queue
            .shift()?.()
            .finally(() => clearInterval(pump)),
        2,
      );
      queue.push(lateWork(client));
    },
    release_late_work: async (client) => {
      late.isReleased = true;
      while (!late.isDone) await sleep(2);
      await client.send();
    },
    late_at_the_end: (client) => void setTimeout(() => client.send().catch(ignore), 300),
    returns_just_too_late: () => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 60),
    hangs_async: never,
    exits: () => process.exit(0),
    exits_and_hides_it: () => {
      try {
        process.exit(0);
      } catch {}
      throw new Error("an ordinary error");
    },
    exits_from_callback: () => sleep(1).then(() => process.exit(0)),
  },
});
