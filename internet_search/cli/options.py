"""Makes a command's options from the definitions of the library's arguments."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise, takewhile
from typing import Any

import click

from internet_search.config.validation import TIMEOUT, Argument
from internet_search.config.values import Flag, Integer, ListOf, Number

Decorator = Callable[[Callable[..., None]], Callable[..., None]]

_HELP = {
    "region": "A code such as us-en, or a locale such as pt-BR.",
    "offset": "Results to skip.",
    "fetch_content": "Also read the first five results.",
    "content_chars": "The most to show of each page.",
    "engines": "Engine names in order, with commas between.",
    "include_domains": "Only these hosts and their subdomains.",
    "exclude_domains": "None of these hosts or their subdomains.",
    "merge": "Ask several engines and fuse their rankings.",
    "query": "Show the passages that best answer this.",
    "find": "Show each place where this text occurs.",
    "start_index": "Where in the text to begin.",
    "refresh": "Skip the cache.",
    "render": "When to use a browser: auto (for an empty page), always or never.",
    "url": "The base for the content's links.",
    "content_type": "Such as text/html, if the content does not show it.",
    "queries": "A search to run in place of the question. Give it up to five times.",
    "site": "Read only under this URL, by following its links.",
    "max_pages": "The most pages to read.  [default: 8, or 40 with --site]",
    "timeout": "Seconds for the whole call.",
}


class _InHome:
    """Windows' shells leave `~` to the program. A name such as Word's `~$report.docx` stays as it is."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if isinstance(value, str) and re.match(r"~($|[/\\])", value):
            value = os.path.expanduser(value)  # noqa: PTH111
        return super().convert(value, param, ctx)  # type: ignore[misc]  # The type that it is mixed with has it.


class UserPath(_InHome, click.Path):
    pass


class UserFile(_InHome, click.File):
    pass


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
output_option = click.option(
    "--output",
    "-o",
    type=UserFile("wb", lazy=True),
    metavar="FILE",
    help="Write the text, or the picture of --view image, to this file.",
)


class BadUsage(click.ClickException):
    exit_code = 2


class Command(click.Command):
    def main(self, *args: Any, **options: Any) -> Any:
        """On Windows, Click would turn `*.csv` and `%APPDATA%` in a query into private names, even within quotes."""
        return super().main(*args, windows_expand_args=False, **options)


class Group(Command, click.Group):
    command_class = Command


class CommandWithWords(Command):
    """A command whose positional arguments are free text."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """In `--merge false`, the flag would be turned on and "false" taken for a word of the query."""
        flags = {name for each in self.params if isinstance(each, click.Option) and each.is_flag for name in each.opts}
        for flag, word in pairwise(takewhile("--".__ne__, args)):
            if flag in flags and word.lower() in ("true", "false"):
                raise BadUsage(f'{flag} takes no value. Leave out "{word}", or put -- before it to keep it as text.')
        return super().parse_args(ctx, args)


def options_for(arguments: Sequence[Argument], **own_help: str) -> Decorator:
    """Values pass as text to the library's validator, so that the command accepts and refuses what the library does."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        for argument in reversed([*arguments, TIMEOUT]):
            if not argument.required:
                command = _option(argument, own_help)(command)
        return command

    return decorate


def flag_for(name: str) -> str:
    return "--" + name.replace("_", "-")


def given(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value}


def _option(argument: Argument, own_help: dict[str, str]) -> Decorator:
    if argument.name == "headers":
        meaning = "Send this to the URL's origin only."
        return click.option("--header", "-H", "headers", multiple=True, metavar='"NAME: VALUE"', help=meaning)
    meaning = (_HELP | own_help).get(argument.name) or f"{argument.kind.accepted.capitalize()}."
    kind: dict[str, Any] = {"is_flag": True} if isinstance(argument.kind, Flag) else {}
    if isinstance(argument.kind, ListOf):
        kind = {"multiple": True, "callback": lambda context, option, values: "\n".join(values)}
    if isinstance(argument.kind, Integer | Number):
        kind = {"metavar": "NUMBER"}
    default = f"  [default: {argument.default}]" if argument.default else ""
    return click.option(flag_for(argument.name), help=meaning + default, **kind)
