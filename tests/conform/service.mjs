// A service that keeps a small contract on every transport. With BROKEN set, it has the one fault
// that PARITY_DATA names.
import { spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { chmodSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createSocketServer } from "node:net";
import { createInterface } from "node:readline";

const [mode, argument] = process.argv.slice(2);
const scratch = process.env.PARITY_SCRATCH;
const fault = process.env.BROKEN && JSON.parse(process.env.PARITY_DATA ?? "null");
const broken = (name) => fault === name;
const log = (record) => console.error(JSON.stringify(record));
const waiting = new Set();
let connections = 0;
let draining = false;

/** The conversation on stdio, on a WebSocket and on a socket of lines. */
function converse(text, { send, close }) {
  const { id, say, ask } = JSON.parse(text);
  if (ask === "close") return broken("stays_open") || close(broken("close_code") ? 1011 : 4000);
  if (ask === "nothing") {
    if (broken("hangs_up")) close(1000);
    return broken("chatter") && send({ id, said: null });
  }
  if (ask === "token") return send({ token: `token-${connections}` });
  if (broken("mute")) return;
  if (broken("dies")) return process.exit(3);
  send({ beat: true });
  send({ id: broken("wrong_id") ? "other" : id, said: broken("wrong_type") ? 7 : say });
  if (broken("extra_frame")) send({ id, said: "again" });
}

function answer(request, response) {
  const json = (status, body, headers = {}) => {
    response.writeHead(status, { "content-type": "application/json", ...headers });
    response.end(typeof body === "string" ? body : JSON.stringify(body));
  };
  const routes = {
    "/item": () => {
      if (broken("no_answer")) return;
      if (broken("reset")) return request.socket.destroy();
      if (broken("not_http")) return request.socket.end("hello\r\n\r\n");
      if (broken("cut_body"))
        return request.socket.end('HTTP/1.1 200 OK\r\ncontent-length: 99\r\n\r\n{"id":1}');
      if (broken("repeated_key")) return json(200, '{"id":2,"id":1}');
      const headers = {
        etag: broken("header") ? "b" : "a",
        ...(broken("extra_header") && { "x-debug": "1" }),
      };
      json(broken("status") ? 201 : 200, { id: broken("body") ? "1" : 1 }, headers);
    },
    "/echo": async () => {
      const body = Buffer.concat(await request.toArray()).toString();
      json(200, { method: request.method, url: request.url, headers: request.headers, body });
    },
    "/refuse": () => json(413, {}, { connection: "close" }),
    "/unstable": () => json(200, `{"pid":${process.pid},"home":"${scratch}/x","n":${process.env.N ?? 1}}`),
    "/flags": () =>
      json(200, { flags: { fast: !broken("flag_off"), slow: broken("flag_on") }, names: ["fast"] }),
    "/events": () => {
      response.writeHead(200, { "content-type": broken("no_stream") ? "text/plain" : "text/event-stream" });
      response.write(': hello\r\n\r\nevent: step\r\nid: 1\r\ndata: {"n":\r\ndata: 1}\r\n\r\n');
      const finish = () => response.end(broken("unfinished_event") ? "data: done\n" : "data: done\n\n");
      if (request.url.endsWith("?held")) waiting.add(finish);
      else finish();
    },
    "/wait": () => {
      const finish = () => json(200, { waited: !broken("held_answer") });
      log({ event: "waiting" });
      if (broken("early_answer")) return finish();
      waiting.add(finish);
      response.on("close", () => {
        waiting.delete(finish);
        if (!response.writableFinished && !broken("ignores_disconnect")) log({ event: "cancelled" });
        if (draining) process.exit(broken("exit_code") ? 1 : 0);
      });
    },
    "/release": () => {
      release();
      json(200, {});
    },
    "/die": () => process.exit(3),
  };
  routes[request.url.split("?")[0]]();
}

function release() {
  for (const finish of waiting) finish();
  waiting.clear();
  log({ event: "released" });
}

function upgrade(request, socket) {
  if (!request.headers["sec-websocket-protocol"] !== broken("upgrade")) {
    return socket.end("HTTP/1.1 400 Bad Request\r\ncontent-length: 0\r\n\r\n");
  }
  if (broken("one_connection") && connections > 0) return socket.destroy();
  connections += broken("forgets") && connections > 0 ? 0 : 1;
  const key = broken("accept") ? "" : request.headers["sec-websocket-key"];
  const accept = createHash("sha1").update(`${key}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`).digest("base64");
  socket.write(
    `HTTP/1.1 101 Switching Protocols\r\nupgrade: websocket\r\nconnection: upgrade\r\nsec-websocket-accept: ${accept}\r\n\r\n`,
  );
  // Every frame here is shorter than 126 bytes.
  const write = (opcode, bytes) => socket.write(Buffer.from([0x80 | opcode, bytes.length, ...bytes]));
  const peer = {
    send: (value) => write(broken("binary") ? 2 : 1, Buffer.from(JSON.stringify(value))),
    close: (code) => (broken("no_close_frame") ? socket.destroy() : write(8, [code >> 8, code & 255])),
  };
  let pending = Buffer.alloc(0);
  socket.on("error", () => {});
  socket.on("data", (bytes) => {
    pending = Buffer.concat([pending, bytes]);
    while (pending.length >= 6 + (pending[1] & 127)) {
      const [opcode, end] = [pending[0] & 15, 6 + (pending[1] & 127)];
      const payload = pending.subarray(6, end).map((byte, at) => byte ^ pending[2 + (at % 4)]);
      pending = pending.subarray(end);
      if (opcode === 1) converse(payload.toString(), peer);
      if (opcode === 2) write(2, broken("bytes") ? payload.reverse() : payload);
      if (opcode === 8) socket.end(Buffer.from([0x88, 0]));
    }
  });
}

function lines(input, output, close) {
  const send = (value) => output.write(`${JSON.stringify(value)}\n`);
  return createInterface({ input }).on("line", (line) => converse(line, { send, close }));
}

function announce(address) {
  if (broken("banner")) console.log("welcome");
  if (broken("exits_early")) process.exit(4);
  if (broken("never_ready")) return;
  // Every interface's address, which would still lead to this server if it were dialled.
  const said = broken("open_address") ? address.replace("127.0.0.1", "0.0.0.0") : address;
  if (mode === "quiet") log({ event: "listening", port: Number(address.split(":")[1]) });
  else console.log(`ready ${said}`);
  if (broken("second_line")) console.log("have a nice day");
}

function serve() {
  if (process.env.REFUSE && !broken("starts_anyway")) {
    log({ event: broken("refusal_line") ? "oops" : "config-invalid" });
    process.exit(broken("refusal_code") ? 1 : 78);
  }
  writeFileSync(`${scratch}/state.json`, JSON.stringify({ up: !broken("file_content") }));
  chmodSync(`${scratch}/state.json`, broken("file_mode") ? 0o644 : 0o600);
  if (!broken("no_file")) writeFileSync(`${scratch}/lock`, "");
  if (broken("stray_file")) writeFileSync(`${scratch}/core`, "");
  if (process.env.PID_FILE) {
    const child = spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"], { stdio: "inherit" });
    writeFileSync(process.env.PID_FILE, JSON.stringify({ pids: [process.pid, child.pid], scratch }));
  }
  if (!broken("no_handler")) process.on("SIGUSR2", release);
  process.on("SIGTERM", () => {
    if (broken("ignores_stop")) return;
    if (broken("leaks")) log({ event: "stopping", note: `the key was ${process.env.API_KEY}` });
    log({ event: broken("log_line") ? "bye" : "draining" });
    draining = true;
    if (waiting.size === 0 || broken("no_drain")) process.exit(broken("stop_code") ? 1 : 0);
  });
  const server =
    mode === "lines"
      ? createSocketServer((socket) => lines(socket, socket, () => socket.end()))
      : createServer(answer).on("upgrade", upgrade);
  if (argument) server.listen(argument, () => announce(`unix:${argument}`));
  else server.listen(0, "127.0.0.1", () => announce(`127.0.0.1:${server.address().port}`));
}

function generate() {
  if (broken("generator_fails")) process.exit(2);
  const index = { a: [1, {}], b: broken("invalid") ? 1 : (process.env.SPELLING ?? "x") };
  if (broken("clock")) index.b = `${Math.floor(Date.now() / 1000)}`;
  if (broken("own_path")) index.b = scratch;
  const text = JSON.stringify(
    broken("unsorted") ? { b: index.b, ...index } : index,
    null,
    broken("indent") ? 4 : 2,
  );
  const whole = broken("no_newline") ? text : `${text}\n`;
  if (!argument) process.stdout.write(whole);
  else if (!broken("writes_nothing")) writeFileSync(argument, whole);
}

if (mode === "generate") generate();
else if (mode === "stdio") {
  lines(process.stdin, process.stdout, () => process.exit(0)).on("close", () => {
    if (broken("ignores_stdin")) setInterval(() => {}, 1000);
    process.stdout.write(broken("no_line_ending") ? '{"bye":true}' : process.env.BYE ? '{"bye":true}\n' : "");
  });
} else if (mode === "surroundings") {
  const file = readFileSync(argument, "utf8");
  console.log(
    JSON.stringify({ env: process.env, file, index: readFileSync(`${scratch}/index.json`, "utf8") }),
  );
} else serve();
