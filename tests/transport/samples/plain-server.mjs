// Node's own HTTP server, which gives at each path the reply that replies.json holds for it.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const replies = JSON.parse(readFileSync("replies.json", "utf8"));

async function answer(request, response) {
  const { status, headers = {}, body_base64 = "", chunks, fault, delay_ms = 0 } = replies[request.url];
  await buffer(request);
  await sleep(delay_ms);
  response.statusCode = status ?? 200;
  for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
  for (const { base64 } of chunks ?? []) {
    await new Promise((written) => response.write(Buffer.from(base64, "base64"), written));
  }
  if (fault === "reset") {
    if (chunks) await sleep(200);
    (request.socket._parent ?? request.socket).resetAndDestroy();
  } else if (fault === "truncate") request.socket.end();
  else if (!fault) response.end(Buffer.from(body_base64, "base64"));
}

const identity = { key: readFileSync("key.pem"), cert: readFileSync("cert.pem") };
const servers = { http: http.createServer(answer), https: https.createServer(identity, answer) };
const ports = {};
for (const [scheme, server] of Object.entries(servers)) {
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  ports[scheme] = server.address().port;
}
console.log(JSON.stringify(ports));
process.stdin.resume().on("end", () => process.exit());
