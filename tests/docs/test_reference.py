"""The manual's tables say what the code does, and its links lead somewhere."""

import ast
import configparser
import re
from dataclasses import fields

import pytest

import internet_search
from internet_search import InternetSearch, errors, tool_definitions
from internet_search.cli.clients import CLIENTS
from internet_search.cli.main import main
from internet_search.config.engine_registry import DEFAULT_ORDERS, ENGINES
from internet_search.config.page_arguments import VIEWS
from internet_search.config.settings import PREFIX, CommandSettings, Settings
from tests.docs.manual import PAGES, ROOT, first_column, names, prose, section, table

TOOLS = "docs/tools.md"


@pytest.mark.parametrize("tool", tool_definitions("mcp"), ids=lambda tool: tool["name"])
def test_a_tools_arguments_defaults_and_keys(tool, web):
    text, schema = section(TOOLS, tool["name"]), tool["inputSchema"]
    assert first_column(text, "Argument") == set(schema["properties"])
    for cell, default, meaning in table(text, "Argument"):
        name, *others = names(cell)
        rules = schema["properties"][name]
        assert (default == "required") == (name in schema["required"])
        if "default" in rules and not others:
            assert default.strip("`") == str(rules["default"]).lower()
        if stated := re.match(r"(\d+) to (\d+)", meaning):
            assert int(stated[2]) == (rules.get("maximum") or rules.get("maxLength") or rules["maxItems"])
    assert set(web.call_tool(tool["name"])) - first_column(text, "Key") <= {"error", "error_type", "retry_after"}


def test_the_keys_of_each_type_of_result(web):
    rows = {names(kind)[0]: keys for kind, keys in table(prose(TOOLS), "Type") if names(kind)}
    for kind, keys in rows.items():
        listed = names(keys) + (names(rows["text"]) if keys.startswith("Those") else [])
        assert set(listed) == set(web.search("green tea", search_type=kind).results[0].keys())
    assert set(rows) == set(DEFAULT_ORDERS)


def test_the_views_errors_commands_clients_methods_and_extras():
    assert first_column(prose(TOOLS), "View") == set(VIEWS)
    error_types = {each.error_type for each in vars(errors).values() if hasattr(each, "error_type")}
    assert first_column(prose(TOOLS), "`error_type`") == error_types
    assert {name.split()[0] for name in first_column(prose("docs/command.md"), "Command")} == set(main.commands)
    assert first_column(prose("docs/clients.md"), "Client") == set(CLIENTS)
    methods = {name.partition("(")[0] for name in first_column(prose("docs/library.md"), "Method")}
    assert methods == {name for name in vars(InternetSearch) if not name.startswith("_")}
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    extras = setup["options.extras_require"]
    assert set(extras["all"].split()) == {
        package for name in first_column(prose("README.md"), "Extra") for package in extras[name].split()
    }


def test_every_public_name_is_mentioned():
    manual = "".join(map(prose, PAGES)) + (ROOT / "docs/library.md").read_text(encoding="utf-8")
    assert [name for name in internet_search.__all__ if name not in manual and name != "__version__"] == []


def test_every_setting_with_its_default():
    rows = {name: row[1] for row in table(prose("docs/settings.md"), "Name") for name in names(row[0])}
    read = set()
    for setting in (*fields(Settings), *fields(CommandSettings)):
        engine, _, ending = setting.name.partition("_")
        name = f"<ENGINE>_{ending}" if engine in ENGINES and not setting.metadata["bare"] else setting.name
        read.add(variable := PREFIX + name.upper())
        assert (f"`{name.upper()}`" in prose("docs/settings.md")) == setting.metadata["bare"]
        default = rows[variable]
        if isinstance(setting.default, bool):
            assert default == str(setting.default).lower()
        elif isinstance(setting.default, int | float):
            assert float(default) == setting.default
    assert set(rows) == read


def test_the_default_orders_and_every_recipient_of_a_query_are_documented():
    page = prose("docs/engines.md")
    for search_type, order in DEFAULT_ORDERS.items():
        assert f"| `{search_type}` | `{'`, `'.join(order)}` |" in page
    recipients = page.partition("## Who gets your queries")[2].partition("\n## ")[0]
    assert [name for name in ENGINES if f"`{name}`" not in recipients] == []


def test_the_messages_in_troubleshooting_are_the_products_own():
    trees = (ast.parse(path.read_text(encoding="utf-8")) for path in (ROOT / "internet_search").rglob("*.py"))
    strings = "\n".join(str(node.value) for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Constant))
    quoted = first_column(prose("docs/troubleshooting.md"), "Message")
    assert len(quoted) > 20
    assert [message for message in quoted if message not in strings] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_a_page_and_a_heading(page):
    outside_code = re.sub(r"`[^`\n]*`", "", prose(page))
    for target, fragment in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", outside_code):
        path = ((ROOT / page).parent / target if target else ROOT / page).resolve()
        assert path.exists(), target
        if fragment:
            headings = re.findall(r"^#+ (.*)", prose(path), re.M)
            assert fragment in {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


def test_the_readme_links_every_page():
    assert [page for page in PAGES[1:] if f"]({page})" not in prose("README.md")] == []
