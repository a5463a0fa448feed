"""What saving a site with `crawl` costs as the site grows: python -m tools.research.crawling

The command saves the first pages of the `aws` site, on loopback, and then runs again. Its workers count too.
"""

import argparse
import re
import subprocess
import tempfile
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

import psutil

from internet_search.crawl.site_index import FILE_NAME
from tests.research.sites import sitemap
from tests.standins.processes import COMMAND, environment
from tests.standins.web import Answer, Seen
from tools.bench.measures import print_table
from tools.bench.stdio_server import cpu_seconds, megabytes
from tools.research.questions import front_page
from tools.research.standins import ManualSite

_COLUMNS = ("Files", "Text MB", "CPU s", "Peak MB", "Index MB", "Relative links", "Broken", "Again: CPU s", "Bodies")
_RELATIVE_LINK = re.compile(r"\]\((?![a-z]+:)([^\s()#]+\.md)[#)]")


class SiteWithValidators(ManualSite):
    bodies = 0
    has_sitemap = False

    def answer(self, seen: Seen) -> Answer:
        if self.has_sitemap and seen.path == "/sitemap.xml":
            return sitemap(map(self.url_of, sorted(self.root.rglob("*.html"))))
        if "if-none-match" in seen.headers:
            return Answer(status=304)
        answer = super().answer(seen)
        answer.headers["ETag"] = '"1"'
        self.bodies += answer.status == 200
        return answer


def crawl(url: str, max_pages: int, folder: Path) -> tuple[float, float]:
    """The seconds of CPU, and the most megabytes of memory."""
    settings = {"fetch_allow_private": "127.0.0.1", "cache_location": folder, "fetch_timeout": 600}
    command = [*COMMAND, "crawl", url, f"--max-pages={max_pages}", f"--output={folder / 'out'}"]
    cpu = peak = 0
    with subprocess.Popen(command, env=environment(settings), stderr=subprocess.DEVNULL) as process:
        usage = psutil.Process(process.pid)
        while process.returncode is None:
            with suppress(psutil.Error):
                cpu = max(cpu, cpu_seconds(usage))
                peak = max(peak, megabytes(usage))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.25)
    return cpu, peak


def measure(site: SiteWithValidators, max_pages: int, folder: Path) -> list[str]:
    cpu, peak = crawl(site.front_url, max_pages, folder)
    files = list((folder / "out").rglob("*.md"))
    links = [file.parent / unquote(link) for file in files for link in _RELATIVE_LINK.findall(file.read_text("utf-8"))]
    sizes = sum(file.stat().st_size for file in files) / 1e6, peak, (folder / FILE_NAME).stat().st_size / 1e6
    text, memory, index = (f"{size:.1f}" for size in sizes)
    site.bodies = 0
    again, _ = crawl(site.front_url, max_pages, folder)
    broken = sum(not link.is_file() for link in links)
    return [*map(str, (len(files), text, f"{cpu:.1f}", memory, index, len(links), broken, f"{again:.1f}", site.bodies))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("max_pages", nargs="*", type=int, default=[200, 2000, 20_000])
    parser.add_argument("--sitemap", action="store_true", help="serve one, since no link leads to 15 of the pages")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, SiteWithValidators(front_page("aws", Path(scratch))) as site:
        site.has_sitemap = options.sitemap
        print_table(_COLUMNS, *(measure(site, size, Path(scratch, str(size))) for size in options.max_pages))


if __name__ == "__main__":
    main()
