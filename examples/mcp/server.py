"""The same small MCP server as server.mjs, over `stdio` or `http`.

The SDK makes OpenTelemetry spans, which go nowhere: no exporter is installed or configured.
"""

import socket
import sys

import uvicorn
from mcp.server.mcpserver import Context, MCPServer

server = MCPServer("demo", version="1.0.0")


@server.tool(structured_output=False)
def add(a: int, b: int) -> str:
    """Adds two numbers."""
    return str(a + b)


@server.tool(structured_output=False)
async def count(context: Context) -> str:
    """Reports its progress."""
    for progress in (1, 2):
        await context.report_progress(progress, 2)
    return "done"


@server.tool(structured_output=False)
def fail() -> str:
    """Always throws."""
    raise RuntimeError("the disk is full")


def serve_http() -> None:
    listener = socket.create_server(("127.0.0.1", 0))
    print(f"listening on http://127.0.0.1:{listener.getsockname()[1]}/mcp", flush=True)
    uvicorn.Server(uvicorn.Config(server.streamable_http_app(), access_log=False)).run([listener])


if sys.argv[1] == "http":
    serve_http()
else:
    server.run("stdio")
