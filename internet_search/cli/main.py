"""The commands. Each imports what it needs when it runs, so that none pays for another's libraries."""

import io
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise, takewhile
from pathlib import Path
from typing import Any

import click

from internet_search.cli.clients import CLIENTS, configuration
from internet_search.config.page_arguments import PAGE_ARGUMENTS
from internet_search.config.search_arguments import SEARCH_ARGUMENTS
from internet_search.config.settings import CommandSettings, Settings
from internet_search.config.validation import TIMEOUT, Argument
from internet_search.config.values import Flag, ListOf
from internet_search.core.version import __version__
from internet_search.errors import ValidationError
from internet_search.telemetry.logs import start_logging

_HELP = {
    "region": "A code such as us-en, or a locale such as pt-BR.",
    "offset": "Results to skip.",
    "fetch_content": "Also read the first five results.",
    "content_chars": "The most to show of each page.",
    "engines": "Engine names in order, with commas between.",
    "include_domains": "Only these hosts and their subdomains.",
    "exclude_domains": "None of these hosts or their subdomains.",
    "merge": "Ask all engines and fuse their rankings.",
    "query": "Show the passages that best answer this.",
    "find": "Show each place where this text occurs.",
    "start_index": "Where in the text to begin.",
    "refresh": "Skip the cache.",
    "timeout": "Seconds for the whole call.",
}
_json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_header_option = click.option(
    "--header", "-H", "headers", multiple=True, metavar='"NAME: VALUE"', help="Send this to the URL's origin only."
)


class _BadUsage(click.ClickException):
    exit_code = 2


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
        raise _BadUsage(str(error)) from None


def _options(arguments: Sequence[Argument]) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Values pass as text to the one validator, so that the command accepts and refuses what the library does."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        for argument in reversed([*arguments, TIMEOUT]):
            if argument.required:
                continue
            flag = "--" + argument.name.replace("_", "-")
            meaning = _HELP.get(argument.name) or f"{argument.kind.accepted.capitalize()}."
            kind: dict[str, Any] = {"is_flag": True} if isinstance(argument.kind, Flag) else {}
            if isinstance(argument.kind, ListOf):
                kind = {"multiple": True, "callback": lambda context, option, values: ",".join(values)}
            if argument.name == "headers":
                command = _header_option(command)
                continue
            default = f"  [default: {argument.default}]" if argument.default else ""
            command = click.option(flag, help=meaning + default, **kind)(command)
        return command

    return decorate


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """In `--merge false`, the flag would be turned on and "false" taken for a word of the query."""
        flags = {name for each in self.params if isinstance(each, click.Option) and each.is_flag for name in each.opts}
        for flag, word in pairwise(takewhile("--".__ne__, args)):
            if flag in flags and word.lower() in ("true", "false"):
                raise _BadUsage(f'{flag} takes no value. Leave out "{word}", or put -- before it to keep it as text.')
        return super().parse_args(ctx, args)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="internet-search")
def main() -> None:
    """Search the web and read pages as Markdown, with no API key."""


@main.command(cls=_Command)
@click.argument("query", nargs=-1, required=True)
@_options(SEARCH_ARGUMENTS)
@_json_option
def search(query: tuple[str, ...], as_json: bool, **arguments: Any) -> None:
    """Search for text, news or images.

    Example: internet-search search "python asyncio" --time-filter week
    """
    from internet_search.cli.output import show_json, show_search, spinner
    from internet_search.client import InternetSearch

    with _running(), InternetSearch() as web, spinner("Searching"):
        response = web.search(" ".join(query), **arguments)
    if as_json:
        show_json(response.to_dict())
    else:
        show_search(response)
    sys.exit(1 if response.error else 0)


@main.command(cls=_Command)
@click.argument("urls", metavar="URL...", nargs=-1, required=True)
@_options(PAGE_ARGUMENTS)
@_json_option
def fetch(urls: tuple[str, ...], as_json: bool, **arguments: Any) -> None:
    """Read a page, or up to ten in parallel.

    Example: internet-search fetch https://docs.python.org/3/library/asyncio-task.html --query "cancel a task"
    """
    from internet_search.cli.output import show_json, show_page, spinner
    from internet_search.client import InternetSearch

    given = {name: value for name, value in arguments.items() if value}
    if len(urls) > 1 and (
        extra := sorted(given.keys() - {"query", "max_chars", "format", "render", "headers", "timeout"})
    ):
        raise _BadUsage(f"--{extra[0].replace('_', '-')} takes one URL; got {len(urls)}.")
    with _running(), InternetSearch() as web, spinner("Reading"):
        pages = web.fetch_pages(urls, **given) if len(urls) > 1 else [web.fetch_page(urls[0], **given)]
    if as_json:
        show_json({"pages": [page.to_dict() for page in pages]} if len(urls) > 1 else pages[0].to_dict())
    else:
        for page in pages:
            show_page(page, name_it=len(urls) > 1)
    sys.exit(1 if any(page.error for page in pages) else 0)


@main.command()
@click.option(
    "--transport", type=click.Choice(["stdio", "http"], case_sensitive=False), default="stdio", show_default=True
)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on, for HTTP.")
@click.option("--port", type=click.IntRange(0, 65535), default=8765, show_default=True, help="For HTTP.")
@click.option("--allow-unauthenticated", is_flag=True, help="Listen beyond loopback without a token.")
def serve(transport: str, host: str, port: int, allow_unauthenticated: bool) -> None:
    """Run the MCP server."""
    from internet_search.cli.process import running_service, warm_up

    with _running("info") as (settings, command_settings), running_service(settings, command_settings) as service:
        if transport == "stdio":
            from internet_search.server.stdio import serve_stdio

            serve_stdio(service)
            return
        from internet_search.server.http import serve_http

        warm_up(service)
        longest_call = settings.search_timeout + settings.fetch_timeout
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
def config(client: tuple[str, ...]) -> None:
    """Print the configuration that adds this installation to an MCP client."""
    with _running():
        block, place = configuration(" ".join(client))
    click.echo(f"Add this to {place}:", err=True)
    click.echo(block)


@main.command()
@click.option("--query", default="rust programming", show_default=True, help="What to search for.")
@click.option(
    "--save-replies",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Save the replies that could not be understood, for a report.",
)
@_json_option
def doctor(query: str, save_replies: Path | None, as_json: bool) -> None:
    """Try each engine and the cache, and say what is wrong. Fails if no text search works, or the cache does not."""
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
@_json_option
def stats(as_json: bool) -> None:
    """Show where the cache is and what it holds."""
    from internet_search.cli.cache import show_cache

    with _running() as (settings, _):
        show_cache(settings, as_json=as_json)


@cache.command()
def clear() -> None:
    """Forget all pages and answers, and which engines are resting."""
    from internet_search.cli.cache import clear_cache

    with _running() as (settings, _):
        clear_cache(settings)
