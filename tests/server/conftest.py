import json
from contextlib import asynccontextmanager, closing

import jsonschema
import pytest
from mcp import Client

from internet_search.config.settings import TOOL_NAMES, CommandSettings, Settings
from internet_search.server.service import Service


@pytest.fixture
def connect(settings):
    @asynccontextmanager
    async def connected(**command_settings):
        with closing(Service(Settings.load(settings, {}), CommandSettings.load(command_settings, {}))) as service:
            async with Client(service.server("test")) as client:
                yield client

    return connected


@pytest.fixture
def call(connect):
    """Calls a tool and checks the form of its result, whether it is a success or a failure."""

    async def checked(name, **arguments):
        async with connect(mcp_tools=TOOL_NAMES) as client:
            schema = next(tool.output_schema for tool in (await client.list_tools()).tools if tool.name == name)
            result = await client.call_tool(name, arguments)
        content = result.structured_content
        if name != "fetch_page":
            jsonschema.validate(content, schema)
        assert result.content[0].text == json.dumps(content, ensure_ascii=False, separators=(",", ":"))
        assert result.is_error == bool(content.get("error"))
        return content

    return checked
