"""The `doctor` command: it tries each engine, the cache and the extras, and says what is wrong."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import click
from rich.console import Console
from rich.table import Table
from rich.text import Text

from internet_search.cache.cache import Cache
from internet_search.cache.store import StoreError
from internet_search.cli.bug_report import save_report
from internet_search.cli.extras import ExtraState, check_extras
from internet_search.cli.output import show_json
from internet_search.cli.progress import progress_display
from internet_search.config.settings import PREFIX, Settings
from internet_search.core.urls import service_address
from internet_search.net.guard import Guard
from internet_search.net.proxies import Proxies
from internet_search.search.checkup import Finding, check_engines

_COLUMNS = ("engine", "search_type", "outcome", "latency_ms", "detail")
_STYLES = {"ok": "green", "off": "dim", "missing": "dim", "empty": "yellow"}


def run_doctor(settings: Settings, query: str, folder: Path | None, *, as_json: bool) -> bool:
    """Returns whether the cache and a search work. That must be a text search, unless no engine for text is allowed."""
    # This cache keeps no replies, so each engine is really asked. It still records the engines' health.
    with closing(Cache(replace(settings, cache_ttl=0))) as cache, progress_display("Asking each engine"):
        findings = check_engines(settings, cache, query)
        cache_works, cache_state = _cache_state(cache)
        extras = check_extras(settings)
    proxies = [f"{scheme}: {service_address(url)}" for scheme, url in Proxies().by_scheme.items()]
    notes = {
        "cache": cache_state,
        "proxy": ", ".join(proxies) or "none",
        "names": Guard(settings.fetch_allow_private).fake_dns_advice(),
        "replies": _save_replies(folder, findings, extras, settings),
    }
    if as_json:
        engines = [{name: getattr(each, name) for name in _COLUMNS} for each in findings]
        show_json({"engines": engines, "extras": [each._asdict() for each in extras], **notes})
    else:
        rows = [(each.engine, each.search_type, each.outcome, _latency(each), each.detail) for each in findings]
        _show_table(("Engine", "Type", "Outcome", "Latency", "Detail"), rows)
        _show_table(("Extra", "Outcome", "Detail"), extras)
        for name, note in notes.items():
            if note:
                click.echo(f"{name.capitalize()}: {note}")
    essential = [each for each in findings if each.search_type == "text"] or findings
    return cache_works and any(each.outcome == "ok" for each in essential)


def _latency(finding: Finding) -> str:
    return "" if finding.latency_ms is None else f"{finding.latency_ms} ms"


def _show_table(headings: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> None:
    table = Table(box=None)
    for heading in headings:
        table.add_column(heading, no_wrap=heading != "Detail", overflow="fold")
    for row in rows:
        cells = zip(headings, row, strict=True)
        table.add_row(*(Text(cell, _STYLES.get(cell, "red") if name == "Outcome" else "") for name, cell in cells))
    console = Console()
    # In a pipe or a report, each row stays on one line.
    Console(width=console.width if console.is_terminal else 1000).print(table, "")


def _cache_state(cache: Cache) -> tuple[bool, str]:
    try:
        cache.check()
        return True, f"{cache.location} works, and holds {cache.usage()['entries']} entries."
    except StoreError as error:
        advice = f"Calls go on without it; check {PREFIX}CACHE_LOCATION."
        return False, f"{cache.location} cannot be used ({error}). {advice}"


def _save_replies(
    folder: Path | None, findings: list[Finding], extras: list[ExtraState], settings: Settings
) -> str | None:
    if folder is None:
        is_needed = any(each.unreadable_reply for each in findings)
        return "add --save-replies FOLDER to keep those that were not understood, for a report." if is_needed else None
    try:
        names = save_report(folder, findings, extras, settings)
    except OSError as error:
        return f"not saved: {error}."
    return f"saved {', '.join(names)} in {folder}. Keys, cookies and addresses were removed."
