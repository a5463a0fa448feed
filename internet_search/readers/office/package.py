"""The zip archive that holds a document's parts, with limits on how much of it is unpacked."""

import io
import posixpath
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
_CHUNK_BYTES = 1 << 16
_ENCRYPTED_FLAG = 1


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
        self.names = [entry.filename for entry in entries]
        self._entries = {entry.filename.lower(): entry for entry in entries}

    def __contains__(self, name: str) -> bool:
        return name.lower() in self._entries

    def read(self, name: str) -> bytes:
        if name in self and self._entries[name.lower()].file_size > MAX_PART_BYTES:
            raise too_large(f"one of its parts unpacks to more than {MAX_PART_BYTES // 1_000_000} MB")
        return b"".join(self._chunks(name))

    def text(self, name: str) -> str:
        return text_of(Source("", self.read(name), "application/xml"))

    def xml(self, name: str) -> XmlElement:
        """A missing part counts as empty."""
        return parse_xml(self.text(name) if name in self else "")

    def elements(self, name: str) -> Iterator[ElementTree.Element]:
        """Streams a large part, and yields each element when it ends. Clearing an element frees its memory."""
        parser: ElementTree.XMLPullParser[ElementTree.Element] = ElementTree.XMLPullParser(["end"])
        for chunk in self._chunks(name):
            parser.feed(chunk)
            for _, element in parser.read_events():  # type: ignore[misc]
                yield element  # type: ignore[misc]
        parser.close()

    def relationships(self, name: str) -> dict[str, Relationship]:
        """What a part of a Microsoft Office file refers to, by id. The name "" stands for the file itself."""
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


def part_name(reference: str, referring_part: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(referring_part), unquote(reference))).lstrip("/")
