"""No page can stall or kill the server. Each test waits for events, so that a busy machine changes nothing."""

import asyncio
from contextlib import suppress

import psutil
import pytest

from tests.standins import hostile
from tests.standins.processes import environment, stdio_client
from tests.standins.web import plain

pytestmark = pytest.mark.anyio

MEGABYTE = 1_000_000
FIND_IN_ZEROS = {"find": "0,0,0,0,0,0,0,0,0,0,1"}


def resident_bytes(server):
    total = 0
    for process in [server, *server.children(recursive=True)]:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total


async def fetch(client, url, **arguments):
    return (await client.call_tool("fetch_page", {"url": url, **arguments})).structured_content


async def under_attack(settings, site, page, *calls):
    """Gives the calls' results, and the most memory that the server and its workers held together."""
    url, small = site.serve("/hostile", page), site.serve("/small", plain("words"))
    others = set(psutil.Process().children())
    async with stdio_client(environment(settings | {"fetch_timeout": 20})) as client:
        (server,) = set(psutil.Process().children()) - others
        await fetch(client, small)
        attack = asyncio.gather(*(fetch(client, url, **arguments) for arguments in calls))
        peak = answered = 0
        while not attack.done():
            for _ in range(10):
                peak = max(peak, resident_bytes(server))
                await asyncio.sleep(0.01)
            assert await client.list_tools()
            assert (await fetch(client, small, refresh=True))["text"] == "words"
            answered += not attack.done()
        assert answered
        assert (await fetch(client, site.serve("/pdf", hostile.pdf_of_lines(1))))["text"].endswith("High tide.")
    return attack.result(), peak


@pytest.mark.parametrize(("depth", "copies"), [(1, 1_000_000), (7, 10)])
async def test_a_pdf_that_multiplies_its_forms_fails_alone(depth, copies, settings, site):
    (result,), peak = await under_attack(settings, site, hostile.pdf_of_nested_forms(depth, copies), {})
    assert result["error_type"] in ("timeout", "unsupported_content")
    assert peak < 1000 * MEGABYTE


@pytest.mark.parametrize(
    ("make_page", "calls", "megabytes"),
    [
        (lambda: hostile.streamed_slots(13_000), [{}, {"view": "full"}], 1000),
        (lambda: hostile.csv_of_zeros(15 * MEGABYTE), [FIND_IN_ZEROS], 1000),
        (lambda: hostile.stray_end_tags(5_500_000), [{}], 400),
        (lambda: hostile.pdf_of_lines(300_000), [{}], 1000),
    ],
    ids=["streamed slots", "find in zeros", "stray end tags", "300,000 lines"],
)
async def test_a_costly_page_holds_up_no_other(make_page, calls, megabytes, settings, site):
    results, peak = await under_attack(settings, site, make_page(), *calls)
    assert {result["error_type"] for result in results} <= {None, "timeout", "unsupported_content"}
    assert peak < megabytes * MEGABYTE
