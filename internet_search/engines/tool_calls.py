"""Calls the search tool of a vendor's MCP endpoint. One POST is enough: neither Exa nor Parallel needs a handshake."""

from typing import Any

from internet_search.core.loose_json import dig, items_at, parse_json
from internet_search.core.wire import Reply, Request


def tool_call(url: str, headers: dict[str, str], tool: str, arguments: dict[str, Any]) -> Request:
    message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
    return Request(url, headers=headers | {"Accept": "application/json, text/event-stream"}, json=message)


def message_in(reply: Reply) -> Any:
    """The reply's JSON, whether it is the whole body or the event of a stream that holds a result or an error."""
    if (whole := parse_json(reply.body)) is not None:
        return whole
    # Only a line feed ends a line: page text can hold the other characters that `splitlines` splits at.
    lines = reply.body.decode(errors="replace").split("\n")
    events = (parse_json(line.removeprefix("data:")) for line in lines if line.startswith("data:"))
    return next((event for event in events if dig(event, "result") or dig(event, "error")), None)


def text_in(message: Any) -> str:
    """The text that the tool returned."""
    texts = [dig(block, "text") for block in items_at(message, "result", "content")]
    return texts[0] if texts and isinstance(texts[0], str) else ""
