"""The container of the binary formats (.doc, .xls and .ppt): a small file system of named streams."""

import io
import struct

import olefile

_SECTOR_BYTES = 4096
_IDS_PER_SECTOR = _SECTOR_BYTES // 4
_FREE, _END, _TABLE_SECTOR = -1, -2, -3
_ROOT, _STREAM = 5, 2


class CompoundFile:
    """Names are compared without regard to case."""

    def __init__(self, body: bytes) -> None:
        self._file = olefile.OleFileIO(io.BytesIO(body))

    def __contains__(self, name: str) -> bool:
        return bool(self._file.exists(name))

    def read(self, name: str) -> bytes:
        """A missing stream is empty."""
        return bytes(self._file.openstream(name).read()) if name in self else b""

    def has_embedded_files(self) -> bool:
        """Word keeps them under ObjectPool, and Excel each in a folder whose name begins with MBD."""
        return any(len(path) > 1 and path[0].upper().startswith(("OBJECTPOOL", "MBD")) for path in self._file.listdir())


def compound_file(streams: dict[str, bytes]) -> bytes:
    """Writes up to 31 streams. Each is padded to whole sectors, since shorter ones would need a second table."""
    # The format orders names by length first. Each entry is the right sibling of the one before it.
    names = sorted(streams, key=lambda name: (len(name), name.upper()))
    directory, following, data = _entry("Root Entry", _ROOT, _FREE, 1, _END, 0), [_END], []
    for number, name in enumerate(names, start=1):
        first, count = len(following), len(streams[name]) // _SECTOR_BYTES + 1
        sibling = number + 1 if number < len(names) else _FREE
        directory += _entry(name, _STREAM, sibling, _FREE, first, count * _SECTOR_BYTES)
        following += [*range(first + 1, first + count), _END]
        data.append(streams[name].ljust(count * _SECTOR_BYTES, b"\0"))
    directory += struct.pack("<68x3i48x", _FREE, _FREE, _FREE) * (31 - len(names))
    table = range(len(following), len(following) + len(following) // (_IDS_PER_SECTOR - 1) + 1)
    following += [_TABLE_SECTOR] * len(table)
    following += [_FREE] * (-len(following) % _IDS_PER_SECTOR)
    header = struct.pack("<8s16x5H6x3i4x", olefile.MAGIC, 62, 4, 0xFFFE, 12, 6, 1, len(table), 0)
    header += struct.pack("<114i", _SECTOR_BYTES, _END, 0, _END, 0, *table, *[_FREE] * (109 - len(table)))
    return b"".join(
        [header.ljust(_SECTOR_BYTES, b"\0"), directory, *data, struct.pack(f"<{len(following)}i", *following)]
    )


def number_at(data: bytes, offset: int, size: int = 4) -> int:
    """An unsigned little-endian number. Past the end of the data it is 0."""
    return int.from_bytes(data[offset : offset + size], "little")


def utf16(data: bytes) -> str:
    return data.decode("utf-16-le", "replace")


def _entry(name: str, kind: int, sibling: int, child: int, first_sector: int, size: int) -> bytes:
    encoded = f"{name}\0".encode("utf-16-le")
    return struct.pack("<64sHBB3i36xiQ", encoded, len(encoded), kind, 1, _FREE, sibling, child, first_sector, size)
