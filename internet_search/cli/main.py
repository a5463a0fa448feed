"""The commands. Each imports what it needs when it runs, so that none pays for another's libraries."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import click

from internet_search.cli.clients import CLIENTS, configuration, write_new_file
from internet_search.cli.options import (
    BadUsage,
    CommandWithWords,
    Group,
    UserPath,
    flag_for,
    given,
    json_option,
    options_for,
    output_option,
)
from internet_search.cli.output import JsonPages, show_json, show_page, show_page_remarks, show_research, show_search
from internet_search.cli.progress import progress_display
from internet_search.config.page_arguments import PAGE_ARGUMENTS, PAGES_ARGUMENTS, READ_ARGUMENTS, page_requests
from internet_search.config.research_arguments import CRAWL_ARGUMENTS, RESEARCH_ARGUMENTS
from internet_search.config.search_arguments import SEARCH_ARGUMENTS
from internet_search.config.settings import CommandSettings, Settings
from internet_search.config.validation import TIMEOUT
from internet_search.core.text import one_line
from internet_search.core.urls import is_web_url
from internet_search.core.version import __version__
from internet_search.errors import ValidationError
from internet_search.models import PageContent
from internet_search.telemetry.logs import start_logging

if TYPE_CHECKING:
    from internet_search.client import InternetSearch

_BATCH_OPTIONS = {argument.name for argument in (*PAGES_ARGUMENTS, TIMEOUT)}


@contextmanager
def _running(default_log_level: str = "warning") -> Iterator[tuple[Settings, CommandSettings]]:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        command_settings = CommandSettings.load({}, os.environ)
        settings = Settings.load({}, os.environ)
        start_logging(command_settings, default_log_level)
        yield settings, command_settings
    except ValidationError as error:
        raise BadUsage(str(error)) from None


@contextmanager
def _client(activity: str) -> Iterator["InternetSearch"]:
    from internet_search.client import InternetSearch

    with _running(), InternetSearch() as web, progress_display(activity):
        yield web


@click.group(cls=Group, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(__version__, prog_name="internet-search")
def main() -> None:
    """Search the web and read pages as Markdown, with no API key.

    \b
    Examples:
      internet-search research "how do I cancel an asyncio task?"
      internet-search search "python asyncio"
      internet-search fetch https://docs.python.org/3/library/asyncio-task.html
      internet-search config claude-desktop
    """


@main.command(cls=CommandWithWords)
@click.argument("question", nargs=-1, required=True)
@options_for(RESEARCH_ARGUMENTS)
@json_option
def research(question: tuple[str, ...], as_json: bool, **arguments: Any) -> None:
    """Find the passages that best answer a question, on the web or in one site.

    \b
    Examples:
      internet-search research "how do I cancel an asyncio task?"
      internet-search research "how do I undo my last commit?" --site https://git-scm.com/docs/
      internet-search research "is WAL safe on NFS?" --queries "sqlite wal nfs" --queries "sqlite network filesystem"
    """
    with _client("Researching") as web:
        response = web.research(" ".join(question), **given(arguments))
    if as_json:
        show_json(response.to_dict())
    else:
        show_research(response)
    sys.exit(1 if response.error else 0)


@main.command(cls=CommandWithWords)
@click.argument("query", nargs=-1, required=True)
@options_for(SEARCH_ARGUMENTS)
@json_option
def search(query: tuple[str, ...], as_json: bool, **arguments: Any) -> None:
    """Search for pages, news, images, videos, papers or discussions.

    \b
    Examples:
      internet-search search "python asyncio" --time-filter week
      internet-search search "attention is all you need" --search-type papers --json
    """
    with _client("Searching") as web:
        response = web.search(" ".join(query), **arguments)
    if as_json:
        show_json(response.to_dict())
    else:
        show_search(response)
    sys.exit(1 if response.error else 0)


@main.command(cls=CommandWithWords)
@click.argument("urls", metavar="URL...", nargs=-1, required=True)
@options_for(PAGE_ARGUMENTS)
@output_option
@json_option
def fetch(urls: tuple[str, ...], output: IO[bytes] | None, as_json: bool, **arguments: Any) -> None:
    """Read a page or a document, or any number in parallel, each printed as it arrives.

    \b
    Examples:
      internet-search fetch https://docs.python.org/3/library/asyncio-task.html --query "cancel a task"
      internet-search fetch https://arxiv.org/pdf/1706.03762 --output paper.md
      internet-search fetch "https://arxiv.org/pdf/1706.03762#page=3" --view image --output page.png
    """
    arguments = given(arguments)
    if len(urls) > 1 and (extra := sorted(given({**arguments, "output": output}).keys() - _BATCH_OPTIONS)):
        raise BadUsage(f"{flag_for(extra[0])} takes one URL; got {len(urls)}.")
    # `Path.is_file` raises for a name that is too long.
    if files := [url for url in urls if os.path.isfile(url)]:  # noqa: PTH113
        raise BadUsage(f"fetch takes URLs. For a file, run: internet-search read {one_line(files[0])}")
    arguments = _fitted_to(output, arguments)
    if len(urls) > 1:
        sys.exit(0 if _print_as_they_come(urls, arguments, as_json=as_json) else 1)
    with _client("Reading") as web:
        page = web.fetch_page(urls[0], **arguments)
    _finish_with(page, arguments, output, as_json=as_json)


@main.command(cls=CommandWithWords)
@click.argument("file", type=UserPath(allow_dash=True))
@options_for(READ_ARGUMENTS)
@output_option
@json_option
def read(file: str, output: IO[bytes] | None, as_json: bool, **arguments: Any) -> None:
    """Read a file of your own, or standard input if FILE is a dash. No request is made.

    \b
    Examples:
      internet-search read report.docx --max-chars all
      internet-search read manual.pdf --query "how do I reset it?"
      cat saved.html | internet-search read - --url https://example.com/page
    """
    if is_web_url(file):
        raise BadUsage("read takes a file. For a URL, run: internet-search fetch URL")
    arguments = _fitted_to(output, given(arguments))
    with _client("Reading") as web:
        # One byte past the limit is enough for the refusal.
        source = sys.stdin.buffer.read(web._settings.fetch_max_bytes + 1) if file == "-" else Path(file)
        page = web.read(source, **arguments)
    _finish_with(page, arguments, output, as_json=as_json)


def _print_as_they_come(urls: tuple[str, ...], arguments: dict[str, Any], *, as_json: bool) -> bool:
    """Returns whether every page was read."""
    from internet_search.client import InternetSearch

    all_read, timeout, may_be_rendered = True, arguments.pop("timeout", None), _may_be_rendered(arguments)
    in_json = JsonPages(len(urls))
    with _running(), InternetSearch() as web, progress_display("Reading") as hidden:
        with web._fetching(page_requests(urls=urls, **arguments), timeout) as (answers, call):
            for done, (number, page, _) in enumerate(answers, 1):
                call.progress(done, len(urls))
                all_read &= not page.error
                with hidden():
                    if as_json:
                        in_json.show(number, page)
                    else:
                        show_page(page, name_it=True, may_be_rendered=may_be_rendered)
        return all_read


@main.command()
@click.argument("site", metavar="URL")
@options_for(CRAWL_ARGUMENTS, max_pages="The most pages to read.")
@click.option(
    "--output", "-o", type=UserPath(file_okay=False, path_type=Path), metavar="FOLDER", help="Save each page there."
)
@click.option("--json", "as_json", is_flag=True, help="Print a line of JSON for each page.")
def crawl(output: Path | None, as_json: bool, **arguments: Any) -> None:
    """Read every page under a URL into the site index, or save them. Run again, it gets only what has changed.

    \b
    Examples:
      internet-search crawl https://docs.python.org/3/ --max-pages 1000
      internet-search crawl https://git-scm.com/docs/ --output git-docs
    """
    from internet_search.cli.crawl import run_crawl
    from internet_search.client import InternetSearch

    with _running(), InternetSearch() as web, progress_display("Crawling") as progress_hidden:
        is_whole = run_crawl(web, given(arguments), output, progress_hidden, as_json=as_json)
    sys.exit(0 if is_whole else 1)


def _fitted_to(output: IO[bytes] | None, arguments: dict[str, Any]) -> dict[str, Any]:
    """A picture needs a file, and a file gets the whole text unless the caller asks for less."""
    if _choice(arguments, "view") == "image" and not output:
        raise BadUsage("--view image needs --output FILE.")
    return {"max_chars": "all", **arguments} if output and "query" not in arguments else arguments


def _finish_with(page: PageContent, arguments: dict[str, Any], output: IO[bytes] | None, *, as_json: bool) -> None:
    if output and not page.error:
        output.write(page.image or page.text.encode())
    if as_json:
        show_json(page.to_dict())
    elif output:
        show_page_remarks(page)
    else:
        show_page(page, name_it=False, may_be_rendered=_may_be_rendered(arguments))
    sys.exit(1 if page.error else 0)


def _may_be_rendered(arguments: dict[str, Any]) -> bool:
    """Rendering would hide an outline's levels, and would take the marks out of code that has lost its fence."""
    may_begin_in_code = "find" in arguments or _choice(arguments, "start_index") not in ("", "0")
    is_markdown = _choice(arguments, "format") != "text" and _choice(arguments, "view") not in ("raw", "outline")
    return is_markdown and not may_begin_in_code


def _choice(arguments: dict[str, Any], name: str) -> str:
    return str(arguments.get(name, "")).strip().lower()


@main.command()
@click.option(
    "--transport", type=click.Choice(["stdio", "http"], case_sensitive=False), default="stdio", show_default=True
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on, for HTTP.")
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True, help="For HTTP.")
@click.option("--allow-unauthenticated", is_flag=True, help="Listen beyond loopback without a token.")
def serve(transport: str, host: str, port: int, allow_unauthenticated: bool) -> None:
    """Run the MCP server.

    \b
    Examples:
      internet-search serve
      internet-search serve --transport http --port 8765
    """
    from internet_search.cli.process import running_service, warm_up

    with _running("info") as (settings, command_settings), running_service(settings, command_settings) as service:
        if transport == "stdio":
            from internet_search.server.stdio import serve_stdio

            serve_stdio(service)
            return
        from internet_search.server.http import serve_http

        warm_up(service)
        longest_call = max(settings.search_timeout + settings.fetch_timeout, settings.research_timeout)
        serve_http(
            service,
            command_settings,
            host=host,
            port=port,
            allow_anyone=allow_unauthenticated,
            drain_seconds=longest_call,
        )


@main.command(epilog=f"Clients: {', '.join(CLIENTS)}")
@click.argument("client", nargs=-1, required=True)
@click.option("--output", "-o", type=UserPath(path_type=Path), metavar="FILE", help="Write it to this new file.")
def config(client: tuple[str, ...], output: Path | None) -> None:
    """Print the configuration that adds this installation to an MCP client.

    Example: internet-search config claude-code --output .mcp.json
    """
    with _running():
        block, place = configuration(" ".join(client))
        if output:
            write_new_file(output, block)
    click.echo(f"Wrote {output}. The client reads {place}." if output else f"Add this to {place}:", err=True)
    if not output:
        click.echo(block)


@main.command()
@click.option("--query", default="rust programming", show_default=True, help="What to search for.")
@click.option(
    "--save-replies",
    type=UserPath(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Save the replies that could not be understood, for a report.",
)
@json_option
def doctor(query: str, save_replies: Path | None, as_json: bool) -> None:
    """Try each engine, the cache and the extras, and say what is wrong. Fails if text search or the cache does."""
    from internet_search.cli.doctor import run_doctor

    with _running() as (settings, _):
        sys.exit(0 if run_doctor(settings, query, save_replies, as_json=as_json) else 1)


@main.command()
def download_model() -> None:
    """Download the model that ranks passages by meaning, and check that it works."""
    from internet_search.cli.download_model import ensure_model

    with _running() as (settings, _):
        ensure_model(settings.passage_model)


@main.group()
def cache() -> None:
    """Look at the cache, or empty it."""


@cache.command()
@json_option
def stats(as_json: bool) -> None:
    """Show where the cache is and what it holds."""
    from internet_search.cli.cache import show_cache

    with _running() as (settings, _):
        show_cache(settings, as_json=as_json)


@cache.command()
def clear() -> None:
    """Forget all pages and answers, the site index, and which engines are suspended."""
    from internet_search.cli.cache import clear_cache

    with _running() as (settings, _):
        clear_cache(settings)
