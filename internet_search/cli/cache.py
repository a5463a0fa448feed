"""The `cache` commands."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

import click

from internet_search.cache.cache import Cache
from internet_search.cache.store import StoreError
from internet_search.cli.output import show_json
from internet_search.config.settings import Settings
from internet_search.crawl.site_index import SiteIndex


def show_cache(settings: Settings, *, as_json: bool) -> None:
    with _opened(settings) as cache:
        usage = cache.usage()
    if as_json:
        show_json(usage)
        return
    click.echo(f"{usage['location']}: {usage['entries']} entries, {usage['bytes']:,} bytes")
    for name, kind in usage["kinds"].items():
        click.echo(f"  {name:<10} {kind['entries']:>6} entries {kind['bytes']:>14,} bytes")
    click.echo(f"Limits: {settings.cache_max_size} entries of each kind, {settings.cache_max_bytes:,} bytes in all.")


def clear_cache(settings: Settings) -> None:
    with _opened(settings) as cache:
        cache.clear()
        with closing(SiteIndex(cache, settings.site_index_max_bytes)) as index:
            index.clear()
    click.echo(f"Cleared {cache.location}.")


@contextmanager
def _opened(settings: Settings) -> Iterator[Cache]:
    with closing(Cache(settings)) as cache:
        try:
            yield cache
        except StoreError as error:
            raise click.ClickException(f"The cache at {cache.location} cannot be used: {error}.") from None
