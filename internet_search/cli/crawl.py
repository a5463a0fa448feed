"""The `crawl` command."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from typing import Any

import click

from internet_search.cache.store import StoreError
from internet_search.cli.output import show_json, show_remarks_on
from internet_search.client import InternetSearch
from internet_search.config.research_arguments import crawl_request
from internet_search.config.validation import TIMEOUT
from internet_search.core.text import encodable
from internet_search.crawl.saved_site import SavedSite
from internet_search.crawl.whole_site import UNCHANGED, Crawled


def run_crawl(
    web: InternetSearch,
    arguments: dict[str, Any],
    output: Path | None,
    progress_hidden: Callable[[], AbstractContextManager[None]],
    *,
    as_json: bool,
) -> bool:
    """Returns whether every page was read."""
    timeout = TIMEOUT.read(arguments.pop("timeout", None))
    request, counts = crawl_request(**arguments), Counter[str]()
    # A line of JSON needs the page's text, which only the site or a saved file has.
    resumes = bool(output) or not as_json
    with _saving(output) as saved, closing(web._crawl(request, timeout, saved=saved, resumes=resumes)) as pages:
        for crawled in pages:
            page = crawled.content
            counts["failed" if page.error else "unchanged" if page.status_code == UNCHANGED else "read"] += 1
            if as_json:
                with progress_hidden():
                    show_json(_line(crawled, saved), indent=None)
            elif page.error or page.warnings:
                with progress_hidden():
                    show_remarks_on(page)
    with progress_hidden():
        summary = f"{counts['read']:,} read, {counts['unchanged']:,} unchanged, {counts['failed']:,} failed"
        click.echo(f"Pages: {summary}.", err=True)
    return not counts["failed"]


@contextmanager
def _saving(output: Path | None) -> Iterator[SavedSite | None]:
    if not output:
        yield None
        return
    try:
        with closing(SavedSite(output)) as saved:
            yield saved
            saved.link_files()
    except BrokenPipeError:
        raise
    except (OSError, StoreError) as error:
        raise click.ClickException(f"The pages cannot be saved in {output}: {error}.") from None


def _line(crawled: Crawled, saved: SavedSite | None) -> dict[str, Any]:
    line = crawled.content.to_dict()
    if saved and crawled.file and crawled.content.status_code == UNCHANGED:
        text = encodable(saved.text_of(crawled.file)).removesuffix("\n")
        line |= {"text": text, "total_chars": len(text)}
    return line | {"file": crawled.file} if saved else line
