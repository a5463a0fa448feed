"""A body of bytes that moves to a temporary file when it is large, so that downloads do not compete for memory."""

import hashlib
import tempfile
import threading
import weakref
from collections.abc import Iterator
from contextlib import suppress

_BYTES_IN_MEMORY = 1_000_000
_CHUNK_BYTES = 1 << 18


class Body:
    """One thread appends to it, and any may then read it. The file is private, and goes when the body does."""

    def __init__(self, data: bytes = b"") -> None:
        self.size = 0
        self._hash = hashlib.sha256()
        self._lock = threading.Lock()
        self._file = tempfile.SpooledTemporaryFile(max(_BYTES_IN_MEMORY, len(data)))  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self.append(data)

    @property
    def digest(self) -> str:
        return self._hash.hexdigest()

    def append(self, data: bytes) -> None:
        """Raises `OSError` if the temporary folder is full."""
        try:
            self._file.write(data)
            self._file.flush()
        except OSError:
            with suppress(OSError):
                self._file.close()
            raise
        self._hash.update(data)
        self.size += len(data)

    def read(self, start: int = 0, size: int = -1) -> bytes:
        with self._lock:
            self._file.seek(start)
            return self._file.read(size)

    def chunks(self, overlap: int = 0) -> Iterator[bytes]:
        """The bytes in pieces, each of which runs `overlap` bytes into the next."""
        return (self.read(start, _CHUNK_BYTES + overlap) for start in range(0, self.size, _CHUNK_BYTES))

    def contains(self, part: bytes) -> bool:
        return any(part in chunk for chunk in self.chunks(overlap=len(part)))
