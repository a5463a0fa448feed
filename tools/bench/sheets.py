"""Times the first window of a sheet of 100,000 rows through MCP, with a cold worker and the default deadline."""

import asyncio
import io
import random
import time
from contextlib import closing
from datetime import date, timedelta

import openpyxl
from mcp import Client

from internet_search.config.settings import CommandSettings, Settings
from internet_search.core.document import Source
from internet_search.readers.reader import read
from internet_search.server.service import Service
from tests.standins.web import Answer, WebServer

ROWS = 100_000


def workbook(columns: int) -> bytes:
    """Each five columns hold an id, a name, a date, a price and a share."""
    chance, book = random.Random(0), openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Orders")
    sheet.append([f"Column {number}" for number in range(columns)])
    for row in range(ROWS):
        day = date(2020, 1, 1) + timedelta(row % 2000)
        values = [row, f"Customer {chance.randrange(20_000)}", day, chance.randrange(99_999) / 100, row % 97 / 100]
        sheet.append(values * (columns // len(values)))
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


async def measure(url: str) -> str:
    settings = Settings.load({"cache_location": "memory", "fetch_allow_private": "127.0.0.1"}, {})
    with closing(Service(settings, CommandSettings.load({}, {}))) as service:
        async with Client(service.server("bench")) as client:
            await client.list_tools()
            began_at = time.monotonic()
            page = (await client.call_tool("fetch_page", {"url": url})).structured_content or {}
            seconds = time.monotonic() - began_at
    outcome = page.get("error") or " ".join(page.get("warnings", [])) or "all rows read"
    return f"{seconds:.1f} s, of {settings.fetch_timeout:g} allowed; {outcome}"


def cpu_seconds_for_all_rows(body: bytes) -> float:
    began_at = time.process_time()
    read(Source("", body, "application/octet-stream"), view="main", format="markdown")
    return time.process_time() - began_at


if __name__ == "__main__":
    with WebServer() as site:
        for width in (5, 10, 20):
            body = workbook(width)
            address = site.serve("/download", Answer(body, content_type="application/octet-stream"))
            print(f"{width} columns, {len(body) / 1e6:.1f} MB: {cpu_seconds_for_all_rows(body):.1f} s of CPU in all")
            print(f"  First window: {asyncio.run(measure(address))}", flush=True)
