"""The zip archive that holds a document's parts, with limits on how much of it is unpacked."""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree

from internet_search.core.document import Source
from internet_search.readers.loose_xml import XmlElement, parse_xml
from internet_search.readers.office.failures import damaged, encrypted, too_large
from internet_search.readers.plaintext import text_of

MAX_UNPACKED_BYTES = 300_000_000
# For a part that is held in memory whole. A spreadsheet's cells are streamed, and may pass this.
MAX_PART_BYTES = 50_000_000
MAX_PARTS = 20_000
_CHUNK_BYTES = 1 << 13
_ENCRYPTED_FLAG = 1
_EMBEDDED_FILE = re.compile(rb'relationships/(?:oleObject|package)"|sun\.star\.oleobject')


class Relationship(NamedTuple):
    kind: str
    # The name of a part, or an outside address.
    target: str


class Package:
    def __init__(self, body: bytes) -> None:
        self._archive = zipfile.ZipFile(io.BytesIO(body))
        entries = self._archive.infolist()
        if len(entries) > MAX_PARTS:
            raise too_large(f"it has more than {MAX_PARTS:,} parts")
        self._unpacked_bytes = 0
        self._check_total(sum(entry.file_size for entry in entries))
        if any(entry.flag_bits & _ENCRYPTED_FLAG for entry in entries):
            raise encrypted()
        # Some programs for Windows write its separator into the names.
        self.names = [entry.filename.replace("\\", "/") for entry in entries]
        self._entries = dict(zip(map(str.lower, self.names), entries, strict=True))
        self.has_damaged_parts = False
        # An office program writes UTF-8, or UTF-16 with a byte-order mark. A book's files may be in any encoding.
        self.charset = None if "META-INF/container.xml" in self else "utf-8"

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._entries

    def read(self, name: str, *, streamed: bool = False) -> bytes:
        """A part that is `streamed` is parsed piece by piece, and may be larger."""
        if not streamed and name in self and self._entries[name.lower()].file_size > MAX_PART_BYTES:
            raise too_large(f"one of its parts unpacks to more than {MAX_PART_BYTES // 1_000_000} MB")
        return b"".join(self._chunks(name))

    def text(self, name: str) -> str:
        """A missing part is empty."""
        return text_of(Source("", self.read(name), "application/xml", self.charset)) if name in self else ""

    def xml(self, name: str) -> XmlElement:
        """Parses a part. A missing part gives an empty element."""
        return parse_xml(self.text(name))

    def tree(self, name: str) -> ElementTree.Element:
        """Parses a part that the document can do without. A missing or ill-formed part gives an empty element."""
        try:
            return ElementTree.fromstring(self.read(name).lstrip() if name in self else "<missing/>")
        except ElementTree.ParseError:
            self.has_damaged_parts = True
            return ElementTree.Element("damaged")

    def elements(self, name: str, *records: str) -> Iterator[ElementTree.Element]:
        """Streams a large part, and yields each element after it has ended.

        An element whose local name is in `records` comes whole, and its descendants are not yielded. That makes
        this about four times as fast as a pull parser, which reports every cell and value of a sheet.
        """
        builder = ElementTree.TreeBuilder()
        # A builder gives its root only at the end, so the part is built inside an element that we already hold.
        holder = builder.start("holder", {})
        parser, endings = ElementTree.XMLParser(target=builder), tuple(f"}}{record}" for record in records)
        for chunk in self._chunks(name):
            parser.feed(chunk)
            yield from _take_ended(holder, endings, is_open=True)
        parser.close()
        yield from _take_ended(holder, endings, is_open=False)

    def relationships(self, name: str) -> dict[str, Relationship]:
        """Returns what a part of a Microsoft Office file refers to, by id. Pass "" for the file's own references."""
        folder, file = posixpath.split(name)
        found = {}
        for element in self.xml(posixpath.join(folder, "_rels", f"{file}.rels")).descendants("relationship"):
            attributes = element.attributes
            target = attributes.get("target", "")
            found[attributes.get("id", "")] = Relationship(
                attributes.get("type", "").rpartition("/")[2],
                target if attributes.get("targetmode") == "External" else part_name(target, name),
            )
        return found

    def main_part(self) -> str:
        return dict(self.relationships("").values()).get("officeDocument", "")

    def has_embedded_files(self) -> bool:
        """A chart's workbook does not count, since the chart has its values too."""
        lists = (name for name in self.names if name.endswith((".rels", "manifest.xml")) and "/charts/" not in name)
        return any(_EMBEDDED_FILE.search(self.read(name)) for name in lists)

    def _chunks(self, name: str) -> Iterator[bytes]:
        entry = self._entries.get(name.lower())
        # Documents use no other compression method, and zipfile unpacks the others without a limit.
        if entry is None or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise damaged()
        # Counted on every reading, because a document can refer to one part any number of times.
        self._unpacked_bytes += entry.file_size
        self._check_total(self._unpacked_bytes)
        with self._archive.open(entry) as part:
            yield from iter(lambda: part.read(_CHUNK_BYTES), b"")

    @staticmethod
    def _check_total(size: int) -> None:
        if size > MAX_UNPACKED_BYTES:
            raise too_large(f"it unpacks to more than {MAX_UNPACKED_BYTES // 1_000_000} MB")


def attribute(name: str, markup: str) -> str:
    """The first value of this attribute in some markup, still escaped."""
    found = re.search(rf"""\s{name}=(?:"([^"]*+)"|'([^']*+)')""", markup)
    return found[1] or found[2] or "" if found else ""


def part_name(reference: str, referring_part: str) -> str:
    return posixpath.normpath(
        posixpath.join(posixpath.dirname(referring_part), unquote(reference).replace("\\", "/"))
    ).lstrip("/")


def _take_ended(
    parent: ElementTree.Element, records: tuple[str, ...], *, is_open: bool
) -> Iterator[ElementTree.Element]:
    """Removes and yields the descendants that have ended. The last child of an open element may still be open."""
    ended = parent[:-1] if is_open else parent[:]
    del parent[: len(ended)]
    for child in ended:
        if not child.tag.endswith(records):
            yield from _take_ended(child, records, is_open=False)
        yield child
    if len(parent) and not parent[0].tag.endswith(records):
        yield from _take_ended(parent[0], records, is_open=True)
