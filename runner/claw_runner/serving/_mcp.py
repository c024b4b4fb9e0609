"""The same tools over MCP's streamable HTTP."""

import json
from base64 import b64encode
from collections.abc import Awaitable, Callable
from typing import Any

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from claw_runner.serving._desk import READ, Desk, TaskDesk
from claw_services import Result
from claw_services.phone._phone import TOOLS as PHONE_TOOLS
from claw_taxonomy import Effect


def mcp_sessions(desk: Desk, call: Callable[[str, str], Awaitable[Result]]) -> StreamableHTTPSessionManager:
    async def list_tools(context: Any, params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list(map(_tool, desk.tools())))

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        result = await call(params.name, json.dumps(params.arguments or {}, ensure_ascii=False))
        content: list[types.ContentBlock] = [types.TextContent(text=result.text)]
        if params.name in PHONE_TOOLS and (image := await anyio.to_thread.run_sync(desk.screenshot)):
            content.append(types.ImageContent(data=b64encode(image).decode(), mime_type="image/png"))
        return types.CallToolResult(content=content, is_error=not result.ok)

    instructions = f"Call {READ} to learn your task." if isinstance(desk, TaskDesk) else None
    server: Server[Any] = Server(
        "claw-run", instructions=instructions, on_list_tools=list_tools, on_call_tool=call_tool
    )
    return StreamableHTTPSessionManager(server, json_response=True, stateless=True)


def _tool(tool: dict[str, Any]) -> types.Tool:
    hints = types.ToolAnnotations(
        read_only_hint=tool["effect"] is Effect.READ,
        destructive_hint=tool["effect"] is Effect.IRREVERSIBLE,
        open_world_hint=False,
    )
    return types.Tool(
        name=tool["name"], description=tool["description"], input_schema=tool["parameters"], annotations=hints
    )
