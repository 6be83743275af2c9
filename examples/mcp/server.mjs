// The same small MCP server as server.py, over `stdio` or `http`.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { z } from "zod";

const text = (value) => ({ content: [{ type: "text", text: String(value) }] });

function demo() {
  const server = new McpServer({ name: "demo", version: "1.0.0" });
  const terms = { a: z.number().int(), b: z.number().int() };
  server.registerTool("add", { description: "Adds two numbers.", inputSchema: terms }, ({ a, b }) =>
    text(a + b),
  );
  server.registerTool("count", { description: "Reports its progress." }, async (call) => {
    for (const progress of [1, 2]) {
      const params = { progressToken: call._meta.progressToken, progress, total: 2 };
      await call.sendNotification({ method: "notifications/progress", params });
    }
    return text("done");
  });
  server.registerTool("fail", { description: "Always throws." }, () => {
    throw new Error("the disk is full");
  });
  return server;
}

function serveHttp() {
  const sessions = new Map();
  const listener = createServer(async (request, response) => {
    let transport = sessions.get(request.headers["mcp-session-id"]);
    if (!transport) {
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (id) => sessions.set(id, transport),
      });
      await demo().connect(transport);
    }
    await transport.handleRequest(request, response);
  });
  listener.listen(0, "127.0.0.1", () => {
    console.log(`listening on http://127.0.0.1:${listener.address().port}/mcp`);
  });
}

if (process.argv[2] === "http") serveHttp();
else await demo().connect(new StdioServerTransport());
