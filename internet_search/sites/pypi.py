"""A Python package from PyPI's JSON API: its latest release, or the one that the URL names."""

import re
from functools import partial
from urllib.parse import SplitResult, quote, unquote

from internet_search.core.loose_json import JsonObject, child, objects, string, strings
from internet_search.core.text import one_line
from internet_search.sites.base import Ask, Route, Site, ThreadRoute
from internet_search.sites.replies import check_status, date_of, joined, json_in, unreadable
from internet_search.sites.thread import Post, Thread, listed

_PATH = re.compile(r"/project/([a-z0-9][\w.-]{0,200})(?:/([a-z0-9][\w.!+-]{0,100}))?/?", re.ASCII | re.IGNORECASE)
# Some packages give the whole text of their licence.
_MAX_LICENCE_CHARS = 80


class PyPI(Site):
    api_name = "PyPI's API"

    def route(self, url: SplitResult) -> Route | None:
        if not (path := _PATH.fullmatch(unquote(url.path))):
            return None
        release = "/".join(filter(None, [re.sub(r"[-_.]+", "-", path[1]).lower(), quote(path[2] or "")]))
        return ThreadRoute((release,), partial(self._read, release))

    def _read(self, release: str, ask: Ask) -> Thread:
        reply = ask(self._request("pypi.org", f"/pypi/{release}/json"))
        check_status(reply, "package or version")
        project = json_in(reply, dict)
        info = child(project, "info")
        if not (version := string(info, "version")):
            raise unreadable()
        date = min(
            filter(None, (date_of(each, "upload_time_iso_8601") for each in objects(project, "urls"))), default=""
        )
        python, links, readme = (
            string(info, "requires_python"),
            child(info, "project_urls"),
            string(info, "description"),
        )
        details = joined(
            string(info, "summary"),
            date and f"released {date}",
            python and f"Python {python}",
            _licence(info),
            *(f"{name}: {string(links, name)}" for name in links),
        )
        flaws = [_vulnerability(each) for each in objects(project, "vulnerabilities") if not each.get("withdrawn")]
        yanked = f"This release was yanked. {string(info, 'yanked_reason')[:300]}".strip()
        url = f"https://pypi.org/project/{release}/"
        return Thread(
            url=url,
            title=f"{string(info, 'name') or release.partition('/')[0]} {version}",
            author=string(info, "author") or None,
            published=date or None,
            posts=(
                Post(details=details),
                listed("Requirements", strings(info, "requires_dist")),
                listed("Known vulnerabilities", flaws),
                Post(heading=readme and "README", body=readme, fragments=("description",)),
            ),
            credit=f"Source: {url} through PyPI's API, without the files and the other releases.",
            warnings=(yanked,) if info.get("yanked") else (),
        )


def _licence(info: JsonObject) -> str:
    classes = [each.rpartition(":: ")[2] for each in strings(info, "classifiers") if each.startswith("License ::")]
    names = (string(info, "license_expression"), string(info, "license"), ", ".join(classes))
    return next((f"licence: {name}" for name in names if 0 < len(name) <= _MAX_LICENCE_CHARS), "")


def _vulnerability(flaw: JsonObject) -> str:
    fixes = ", ".join(strings(flaw, "fixed_in"))
    return joined(
        ", ".join([string(flaw, "id"), *strings(flaw, "aliases")]),
        one_line(string(flaw, "summary") or string(flaw, "details"), 300),
        f"fixed in {fixes}" if fixes else "no fix is known",
        string(flaw, "link"),
    )
