"""A tool as `tools/list` gives it. The schemas keep to the flat subset that every client and model accepts."""

import mcp_types

from internet_search.server.tools import Json, Tool

_JSON_TYPES = {str: "string", int: "integer", bool: "boolean", list: "array"}
_ERROR_KEYS = {"error": None, "error_type": None}
_NUMBERS_OR_NULL = ("retry_after", "status", "status_code", "total_chars", "next_start_index", "matches")


def listing(tool: Tool) -> mcp_types.Tool:
    return mcp_types.Tool(
        name=tool.name,
        description=tool.description,
        input_schema=_input_schema(tool),
        output_schema=_output_schema(tool),
        annotations=mcp_types.ToolAnnotations(read_only_hint=True, open_world_hint=True),
    )


def _input_schema(tool: Tool) -> Json:
    properties = {
        argument.name: argument.kind.schema()
        | ({} if argument.default in (None, ()) else {"default": argument.default})
        | ({"description": tool.hints[argument.name]} if argument.name in tool.hints else {})
        for argument in tool.arguments
    }
    required = [argument.name for argument in tool.arguments if argument.required]
    return {"type": "object", "properties": properties, "required": required}


def _output_schema(tool: Tool) -> Json:
    """Read off an empty result, so that it cannot drift. It stays shallow because clients check every call with it."""
    empty = tool.shape(tool.failure({}, _ERROR_KEYS))
    properties = {
        name: {"type": _JSON_TYPES.get(type(value)) or ["integer" if name in _NUMBERS_OR_NULL else "string", "null"]}
        for name, value in empty.items()
    }
    return {"type": "object", "properties": properties, "required": [name for name in empty if name not in _ERROR_KEYS]}
