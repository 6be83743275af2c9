import { createServer } from "node:http";

const server = createServer((request, response) => {
  response.writeHead(request.url === "/health" ? 200 : 404, { "content-type": "application/json" });
  response.end(JSON.stringify({ status: "up", pid: process.pid }));
});
server.listen(0, "127.0.0.1", () => console.log(`ready 127.0.0.1:${server.address().port}`));
process.on("SIGTERM", () => {
  console.error("draining");
  server.close();
});
