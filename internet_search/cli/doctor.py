"""The `doctor` command."""

from contextlib import closing
from pathlib import Path

import click
from rich.console import Console
from rich.table import Table
from rich.text import Text

from internet_search.cache.cache import Cache
from internet_search.cache.store import StoreError
from internet_search.cli.output import show_json, spinner
from internet_search.config.settings import PREFIX, Settings
from internet_search.core.urls import service_address
from internet_search.net.proxies import Proxies
from internet_search.search.checkup import Checkup, Finding

_COLUMNS = ("engine", "search_type", "outcome", "latency_ms", "detail")


def run_doctor(settings: Settings, query: str, folder: Path | None, *, as_json: bool) -> bool:
    checkup = Checkup(settings, query)
    with closing(checkup.cache), spinner("Asking each engine"):
        findings = checkup.run()
        cache_works, cache_state = _cache_state(checkup.cache)
    proxies = [f"{scheme}: {service_address(url)}" for scheme, url in Proxies().by_scheme.items()]
    notes = {"cache": cache_state, "proxy": ", ".join(proxies) or "none", "replies": _save_replies(findings, folder)}
    if as_json:
        show_json({"engines": [{name: getattr(each, name) for name in _COLUMNS} for each in findings], **notes})
    else:
        _show_table(findings)
        for name, note in notes.items():
            if note:
                click.echo(f"{name.capitalize()}: {note}")
    return cache_works and any(each.outcome == "ok" and each.search_type == "text" for each in findings)


def _show_table(findings: list[Finding]) -> None:
    table = Table(box=None)
    for heading in ("Engine", "Type", "Outcome", "Latency"):
        table.add_column(heading, no_wrap=True)
    table.add_column("Detail", overflow="fold")
    for each in findings:
        outcome = Text(each.outcome, {"ok": "green", "off": "dim", "empty": "yellow"}.get(each.outcome, "red"))
        latency = "" if each.latency_ms is None else f"{each.latency_ms} ms"
        table.add_row(each.engine, each.search_type, outcome, latency, Text(each.detail))
    console = Console()
    # In a pipe or a report, each finding stays on one line.
    Console(width=console.width if console.is_terminal else 1000).print(table)


def _cache_state(cache: Cache) -> tuple[bool, str]:
    try:
        cache.check()
        return True, f"{cache.location} works, and holds {cache.usage()['entries']} entries."
    except StoreError as error:
        return (
            False,
            f"{cache.location} cannot be used ({error}). Calls go on without it; check {PREFIX}CACHE_LOCATION.",
        )


def _save_replies(findings: list[Finding], folder: Path | None) -> str | None:
    replies = {
        f"{each.engine}-{each.search_type}.txt": each.unreadable_reply for each in findings if each.unreadable_reply
    }
    if not replies:
        return None
    if folder is None:
        return "add --save-replies FOLDER to keep those that were not understood, for a report."
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, body in replies.items():
            (folder / name).write_bytes(body)
    except OSError as error:
        return f"not saved: {error}."
    return f"saved {', '.join(replies)} in {folder}. Look them over before sharing: engines can echo your IP address."
