"""A file's unpacked bytes, and the limits on its size."""

import gzip
import io
import os
import zlib
from typing import Any

from pckv_lib import _memory as memory

MAX_BYTES = 2 * 10**9  # after unpacking; MovieLens 20M has about 0.5e9
MAX_ROWS = 10**8
BYTES_PER_ROW = 100  # about the peak that benchmarks/reading.py measures for numeric labels
_WAY_OUT = "keep a random sample of the users, with all of their rows"


def content(source: Any) -> bytes:
    """All of a path or an open file, with gzip unpacked. A caller's file is left open."""
    if isinstance(source, str | os.PathLike):
        with open(os.path.expanduser(source), "rb") as file:
            check_size(size := os.fstat(file.fileno()).st_size)
            return _unpacked(file.read() if size else _rest(file))  # a pipe has no size
    if not hasattr(source, "read"):
        kind = type(source).__name__
        raise TypeError(f"path must be a file's path, an open file or a DataFrame, got {kind}")
    if getattr(source, "seekable", bool)():
        source.seek(0)
    return _unpacked(_rest(source))


def _unpacked(raw: bytes) -> bytes:
    if not raw.startswith(b"\x1f\x8b"):
        return raw
    declared = int.from_bytes(raw[-4:], "little")  # the unpacked size, modulo 2³²
    if declared <= 1032 * len(raw):  # gzip packs no tighter, so anything more is damage
        check_size(declared, ", or is cut short")
    try:
        return _rest(gzip.open(io.BytesIO(raw)))
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"the compressed file is damaged or cut short ({error})") from None


def _rest(file: Any) -> bytes:
    whole = io.BytesIO()
    while block := file.read(2**24):
        whole.write(block.encode() if isinstance(block, str) else block)
        check_size(whole.tell())
    return whole.getvalue()


def check_size(size: int, caveat: str = "") -> None:
    """Refuse more bytes than MAX_BYTES, or than can be decoded in memory."""
    if size > MAX_BYTES:
        limit = f"the limit of {MAX_BYTES / 1e9:g} GB"
        raise ValueError(f"the file holds more than {limit} once unpacked{caveat}; {_WAY_OUT}")
    memory.require(3 * size, "reading the file", _WAY_OUT)


def check_rows(rows: int) -> None:
    """Refuse more rows than MAX_ROWS, or than fit in memory."""
    if rows > MAX_ROWS:
        raise ValueError(f"the table has more than the limit of {MAX_ROWS:,} rows; {_WAY_OUT}")
    memory.require(rows * BYTES_PER_ROW, f"reading {rows:,} rows", _WAY_OUT)
