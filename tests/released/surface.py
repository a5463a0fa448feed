"""Describes the public surface as plain data, through the ways that users reach it."""

import asyncio
import inspect
import json
import os
import re
import subprocess
from importlib.metadata import entry_points

import internet_search
from internet_search import InternetSearch, ValidationError
from tests.standins.processes import COMMAND, environment, stdio_client

TOOL_ARGUMENTS = {
    "search_internet": {"query": "tea"},
    "search_duckduckgo": {"query": "tea"},
    "web_search": {"query": "tea"},
    "fetch_page": {"url": "{url}"},
    "fetch_url": {"url": "{url}"},
    "fetch_pages": {"urls": "{url}"},
    "research": {"question": "plain words", "site": "{url}"},
}


def names():
    """Each public name, with its bases and the parameters of its constructor and methods."""
    described = {}
    for name in internet_search.__all__:
        value = getattr(internet_search, name)
        described[name] = _class(value) if inspect.isclass(value) else {"type": type(value).__name__}
    return described


def _class(cls):
    methods = {
        name: {"awaitable": inspect.iscoroutinefunction(method), "parameters": _parameters(method)}
        for name, method in inspect.getmembers(cls, inspect.isfunction)
        if not name.startswith("_") or re.fullmatch(r"__(init|a?enter|a?exit|iter|getitem)__", name)
    }
    return {"bases": [base.__name__ for base in cls.__mro__ if base.__name__[0] != "_"], "methods": methods}


def _parameters(function):
    return {
        name: {
            "kind": each.kind.name,
            "position": place if each.kind is each.POSITIONAL_OR_KEYWORD else None,
            "default": "required" if each.default is each.empty else repr(each.default),
        }
        for place, (name, each) in enumerate(inspect.signature(function).parameters.items())
    }


def settings():
    try:
        InternetSearch(no_such_setting=1)
    except ValidationError as error:
        return str(error).partition("The known ones: ")[2].rstrip(".").split(", ")


def commands():
    """The flags of each command, and the installed scripts."""
    described = {"scripts": [each.name for each in entry_points(group="console_scripts") if "_search" in each.value]}
    pending = [("internet-search", entry_points(group="console_scripts")["internet-search"].load())]
    for path, command in pending:
        described[path] = {flag: {"takes_value": not getattr(each, "is_flag", False)} for each, flag in _flags(command)}
        pending += [(f"{path} {name}", child) for name, child in getattr(command, "commands", {}).items()]
    return described


def _flags(command):
    return [(each, flag) for each in command.params for flag in each.opts]


def printed_keys(client_settings):
    """The keys that the commands print with --json."""

    def run(*arguments):
        done = subprocess.run([*COMMAND, *arguments, "--json"], env=environment(client_settings), capture_output=True)
        return shape(json.loads(done.stdout))

    # The manual shows no key of the counts by kind.
    totals = {key: value for key, value in run("cache", "stats").items() if not value}
    return {"doctor": run("doctor"), "cache stats": totals}


def tools(client_settings, url):
    """Each tool's schemas, and the keys of its result on success and on failure."""

    async def describe():
        env = environment(client_settings | {"mcp_tools": ",".join(TOOL_ARGUMENTS), "log_file": os.devnull})
        async with stdio_client(env) as client:
            described = {}
            for tool in (await client.list_tools()).tools:
                arguments = {name: value.format(url=url) for name, value in TOOL_ARGUMENTS[tool.name].items()}
                described[tool.name] = {
                    "input": _without_descriptions(tool.input_schema),
                    "output": tool.output_schema,
                    "success": shape((await client.call_tool(tool.name, arguments)).structured_content),
                    "failure": shape((await client.call_tool(tool.name, {})).structured_content),
                }
            return described

    return asyncio.run(describe())


def _without_descriptions(schema):
    properties = {
        name: {key: value for key, value in each.items() if key != "description"}
        for name, each in schema["properties"].items()
    }
    # Joined, so that a newly required argument is a change and not an addition.
    return {"properties": properties, "required": ",".join(schema["required"])}


def responses(web, url):
    return {
        "text": web.search("tea"),
        "news": web.search("tea", search_type="news"),
        "images": web.search("tea", search_type="images"),
        "videos": web.search("tea", search_type="videos"),
        "papers": web.search("tea", search_type="papers"),
        "discussions": web.search("tea", search_type="discussions"),
        "research": web.research("plain words", site=url),
        "own content": web.read("<p>Plain words.</p>"),
        "with content": web.search("coffee", fetch_content=True, max_results=1),
        "page": web.fetch_page(url),
        "failed page": web.fetch_page("nonsense"),
    }


def shape(value):
    """The keys of a value at every depth. Of a list, those of its first item."""
    if isinstance(value, dict):
        return {key: shape(item) for key, item in value.items()}
    return shape(value[0]) if isinstance(value, list) and value else {}
