"""Runs a model's tool call. A model's mistake comes back as an error that says what to correct."""

import contextvars
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from internet_search.concurrency.calls import Call, current_call
from internet_search.config.settings import LISTED_TOOLS, PREFIX, Settings
from internet_search.config.validation import read_arguments
from internet_search.core.text import one_line
from internet_search.errors import ValidationError
from internet_search.models import error_fields
from internet_search.telemetry.faults import as_our_error
from internet_search.tools.definitions import TOOLS, Client, Json, Tool
from internet_search.tools.result_size import shortened, within_limit


def run_named_tool(name: object, arguments: object, client: Client, settings: Settings) -> Json:
    """The tool's result, from a name and arguments as an LLM SDK gives them."""
    if not isinstance(name, str) or name not in TOOLS:
        return error_fields(ValidationError(unknown_tool_message(str(name), LISTED_TOOLS)))
    tool = TOOLS[name]
    try:
        given = _as_mapping(arguments)
    except ValidationError as error:
        return tool.shape(failure(tool, {}, error))
    return tool.shape(run_tool(tool, given, client, settings))


def run_tool(tool: Tool, given: Mapping[str, object], client: Client, settings: Settings) -> Json:
    """The response, before `tool.shape` makes the tool's result of it."""
    context, max_bytes = contextvars.copy_context(), settings.mcp_max_result_bytes or 0
    fit = partial(shortened, max_bytes) if max_bytes else None
    context.run(current_call.set, replace(current_call.get() or Call(), is_models=True, fit=fit))
    try:
        values = read_arguments(tool.arguments, given)
        _check_engines(values.get("engines", ()), settings.search_engines)
        response = context.run(tool.run, client, values)
        return within_limit(response, tool, max_bytes) if max_bytes else response
    except Exception as error:  # noqa: BLE001
        return failure(tool, given, error)


def failure(tool: Tool, given: Mapping[str, object], error: Exception) -> Json:
    return tool.failure(given, error_fields(as_our_error(error)))


def unknown_tool_message(name: str, known: tuple[str, ...]) -> str:
    return f"Unknown tool {one_line(name[:1000], 80)}. Use: {', '.join(known)}."


def _check_engines(named: Sequence[str], allowed: Sequence[str]) -> None:
    """The operator's list decides who may receive a query, so a model can only choose from it."""
    if allowed and (refused := [name for name in named if name not in allowed]):
        raise ValidationError(
            f"engines may name only {', '.join(allowed)}, as {PREFIX}SEARCH_ENGINES says; got {', '.join(refused)}."
        )


def _as_mapping(arguments: object) -> Mapping[str, object]:
    if isinstance(arguments, str | bytes):
        try:
            arguments = json.loads(arguments) if arguments.strip() else None
        except (ValueError, RecursionError) as error:
            raise ValidationError(f"The arguments are not valid JSON ({error}). Send one JSON object.") from None
    if arguments is None:
        return {}
    if not isinstance(arguments, Mapping):
        raise ValidationError(f"The arguments must be a JSON object; got a value of type {type(arguments).__name__}.")
    return {str(name): value for name, value in arguments.items()}
