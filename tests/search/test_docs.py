"""The tables in the docs that could drift from the code."""

import re
from dataclasses import fields
from pathlib import Path

from internet_search.config.engine_registry import DEFAULT_ORDERS, ENGINES
from internet_search.config.settings import PREFIX, CommandSettings, Settings

DOCS = Path(__file__).parents[2] / "docs"


def test_every_setting_is_documented_under_the_name_that_is_read():
    documented = set(re.findall(r"^\| `([A-Z_<>]+)` \|", (DOCS / "settings.md").read_text("utf-8"), re.M))
    expected = set()
    for setting in (*fields(Settings), *fields(CommandSettings)):
        general_name = re.sub(f"^({'|'.join(ENGINES)})_", "<engine>_", setting.name)
        expected.add(setting.name.upper() if setting.metadata["bare"] else PREFIX + general_name.upper())
    assert documented == expected


def test_the_default_orders_and_every_recipient_of_a_query_are_documented():
    page = (DOCS / "engines.md").read_text("utf-8")
    for search_type, order in DEFAULT_ORDERS.items():
        assert f"| `{search_type}` | `{'`, `'.join(order)}` |" in page
    recipients = page.partition("## Who gets your queries")[2].partition("\n## ")[0]
    assert [name for name in ENGINES if f"`{name}`" not in recipients] == []
