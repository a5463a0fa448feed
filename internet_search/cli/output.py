"""Prints results to stdout and remarks to stderr, with the control characters of foreign text removed."""

import json
import re
import sys
import textwrap
from datetime import timedelta
from typing import Any

import click

from internet_search.core.text import printable
from internet_search.models import PageContent, ResearchResponse, SearchResponse

# Any other type may be plain text or source code, which rendering would change.
_READ_AS_MARKDOWN = re.compile(r"html|markdown|pdf|rss|atom|document|msword|ms-|rtf|epub|ipynb")
_BEFORE_A_PASSAGE = re.compile(r"\n\n(?=\[(?:.{0,500} \| )?start_index=\d+\]\n)")
_FENCE = re.compile(r"^[ >]*+`{3,}+(\S*)", re.MULTILINE)


def show_json(value: object, indent: int | None = 2) -> None:
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    click.echo(re.sub("[\x7f-\x9f\u202a-\u202e\u2066-\u2069]", lambda control: f"\\u{ord(control[0]):04x}", text))


class JsonPages:
    """Prints `{"pages": [...]}` in the order asked, each page as soon as those before it have come."""

    def __init__(self, total: int) -> None:
        self._total, self._shown = total, 0
        self._early: dict[int, PageContent] = {}

    def show(self, number: int, page: PageContent) -> None:
        self._early[number] = page
        while self._shown in self._early:
            click.echo("," if self._shown else '{"pages": [')
            show_json(self._early.pop(self._shown).to_dict())
            self._shown += 1
        if self._shown == self._total:
            click.echo("]}")


def show_search(response: SearchResponse) -> None:
    for result in response.results:
        _say(f"{result.rank}. {result.title}", bold=True)
        _say(f"   {result.url}", fg="blue")
        for paragraph in filter(None, [_facts(result), result.get("snippet"), result.content_error, result.content]):
            _say(textwrap.indent(paragraph, "   "))
        click.echo()
    # An error repeats the engines' failures.
    _remark([] if response.error else response.warnings, response.error)
    if response.retry_after:
        _say(f"Try again in {response.retry_after} s.", err=True)
    if not response.error:
        origin = f"from {response.provider}" + (" (cached)" if response.cached else "")
        _say(f"{response.count or 'No'} result{'s' * (response.count != 1)} {origin}.", err=True, dim=True)


def _facts(result: Any) -> str:
    """The values that only some types of result have, on one line."""
    size = f"{result.width}x{result.height}" if result.get("width") else None
    duration = str(timedelta(seconds=result.duration)) if result.get("duration") else None
    counts = [f"{name}: {result[name]}" for name in ("citations", "score", "replies") if result.get(name) is not None]
    facts = [result.get("source_url"), size, duration, ", ".join(result.get("authors") or []), result.get("source")]
    return " · ".join(filter(None, [*facts, result.get("date"), *counts, result.get("pdf_url")]))


def show_research(response: ResearchResponse) -> None:
    for number, source in enumerate(response.sources, 1):
        _say(f"{number}. {source.title or source.url}", bold=True)
        for passage in source.passages:
            _say(" · ".join(filter(None, [passage.section, passage.link])), fg="blue")
            _show_markdown(passage.text)
            click.echo()
    _remark(response.warnings, response.error)
    if not response.error:
        _say(f"Read {response.pages_read} page{'s' * (response.pages_read != 1)}.", err=True, dim=True)


def show_page(page: PageContent, *, name_it: bool, may_be_rendered: bool) -> None:
    if name_it:
        _say(f"==> {page.url} <==", bold=True)
    if page.title and page.title not in page.text[:1000]:
        _say(f"{page.title}\n", bold=True)
    if page.text:
        is_markdown = may_be_rendered and _READ_AS_MARKDOWN.search(page.content_type or "")
        (_show_markdown if is_markdown else _say)(page.text + "\n" * name_it)
    show_page_remarks(page)


def show_page_remarks(page: PageContent) -> None:
    _remark(page.warnings, page.error)
    if page.next_start_index is not None:
        _say(f"There is more: --start-index {page.next_start_index}", err=True, dim=True)


def show_remarks_on(page: PageContent) -> None:
    _remark([f"{page.url}: {warning}" for warning in page.warnings], page.error and f"{page.url}: {page.error}")


def _show_markdown(text: str) -> None:
    if sys.stdout.isatty():
        from internet_search.cli.rendering import render_markdown

        # A passage may hold only one fence of a code block, which must not turn the next passage into code.
        for number, part in enumerate(_BEFORE_A_PASSAGE.split(_harmless(text))):
            click.echo("\n" * bool(number), nl=False)
            (click.echo if _begins_in_code(part) else render_markdown)(part)
    else:
        _say(text)


def _begins_in_code(text: str) -> bool:
    """With an odd number of fences, a first one that names no language may well be a closing one."""
    languages = _FENCE.findall(text)
    return len(languages) % 2 == 1 and not languages[0]


def _remark(warnings: list[str], error: str | None) -> None:
    for warning in warnings:
        _say(f"Warning: {warning}", err=True, fg="yellow")
    if error:
        _say(f"Error: {error}", err=True, fg="red")


def _say(text: str, **style: Any) -> None:
    click.secho(_harmless(text), **style)


def _harmless(text: str) -> str:
    # A carriage return would let later text hide earlier text.
    return re.sub("\r\n?|[\x0b\x0c\x1c-\x1f\x85]", "\n", printable(text))
