"""A JavaScript package from npm's registry: its latest version, or the one that the URL names."""

import re
from functools import partial
from urllib.parse import SplitResult, quote, unquote

from internet_search.core.loose_json import JsonObject, child, string
from internet_search.core.text import one_line
from internet_search.sites.base import Ask, Route, Site, ThreadRoute
from internet_search.sites.replies import check_status, date_of, joined, json_in, missing, unreadable
from internet_search.sites.thread import Post, Thread, listed

_PATH = re.compile(r"/package/((?:@[\w.~-]{1,100}/)?\w[\w.~-]{0,213})(?:/v/(\w[\w.+-]{0,100}))?/?", re.ASCII)
_NO_README = "ERROR: No README data found!"
_REQUIREMENTS = {"dependencies": "", "peerDependencies": " (peer)", "optionalDependencies": " (optional)"}


class Npm(Site):
    api_name = "npm's registry"

    def route(self, url: SplitResult) -> Route | None:
        if not (path := _PATH.fullmatch(unquote(url.path))):
            return None
        name, version = path.groups("latest")
        return ThreadRoute((name, version), partial(self._read, name, version))

    def _read(self, name: str, wanted: str, ask: Ask) -> Thread:
        package, release = self._release(name, wanted, ask)
        version, latest = string(release, "version"), string(child(package, "dist-tags"), "latest")
        if not version:
            raise unreadable()
        facts = package | release
        date, licence = date_of(child(package, "time"), version), _text_or(facts, "license", "type")
        node, repository = string(child(release, "engines"), "node"), _repository(facts)
        details = joined(
            string(facts, "description"),
            date and f"released {date}",
            f"latest version: {latest}" if latest not in ("", version) else "",
            node and f"Node.js {node}",
            licence and f"licence: {licence}",
            repository and f"repository: {repository}",
            string(facts, "homepage"),
        )
        requirements = [
            f"{each} {string(child(release, kind), each)}{note}"
            for kind, note in _REQUIREMENTS.items()
            for each in child(release, kind)
        ]
        own_readme = string(release, "readme").removeprefix(_NO_README)
        readme = own_readme or string(package, "readme").removeprefix(_NO_README)
        heading = "README" if own_readme or version == latest else "README of the latest version"
        warnings = [] if readme else [f"npm gives no README.{repository and f' It may be at {repository}'}"]
        if reason := string(release, "deprecated"):
            warnings.insert(0, f"This version is deprecated: {one_line(reason, 300)}")
        url = f"https://www.npmjs.com/package/{name}" + ("" if wanted == "latest" else f"/v/{wanted}")
        return Thread(
            url=url,
            title=f"{name} {version}",
            author=_text_or(facts, "author", "name") or None,
            published=date or None,
            posts=(
                Post(details=details),
                listed("Requirements", requirements),
                Post(heading=readme and heading, body=readme, fragments=("readme",)),
            ),
            credit=f"Source: {url} through npm's registry, which keeps 64 KB of a README and lists no vulnerabilities.",
            warnings=tuple(warnings),
        )

    def _release(self, name: str, wanted: str, ask: Ask) -> tuple[JsonObject, JsonObject]:
        """Only the list of all versions has the dates and the README, but it can be larger than we download."""
        path = f"/{quote(name, safe='@')}"
        reply = ask(self._request("registry.npmjs.org", path))
        check_status(reply, "package")
        if reply.cut:
            reply = ask(self._request("registry.npmjs.org", f"{path}/{quote(wanted)}"))
            check_status(reply, "version")
            return {}, json_in(reply, dict)
        package = json_in(reply, dict)
        tagged = string(child(package, "dist-tags"), wanted)
        if release := child(child(package, "versions"), tagged or wanted) or (tagged and {"version": tagged}):
            return package, release
        raise missing("version") if "name" in package else unreadable()


def _text_or(facts: JsonObject, key: str, member: str) -> str:
    """These fields are either a string or an object."""
    return string(facts, key) or string(child(facts, key), member)


def _repository(facts: JsonObject) -> str:
    url = _text_or(facts, "repository", "url").removesuffix(".git")
    return re.sub(r"^(?:git\+)?(?:https|git|ssh)://(?:git@)?", "https://", url)
