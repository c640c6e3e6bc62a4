"""A table from delimited text: its encoding, its separator and its rows."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

import chardet

from pckv_lib.data.tables import files
from pckv_lib.data.tables.layout import HEAD, Row, Table, Wanted, named_roles
from pckv_lib.data.tables.parsing import parsed

SEPARATORS = (",", ";", "\t", "::", "|")
ENCODINGS = (
    "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 "
    "cp1250 cp1251 cp1252 gb18030 big5hkscs cp932 cp949"
)
# chardet judges by letters, of which a table has few, and takes a leading BM for a bitmap.
_AS_WORDS = bytes.maketrans(b"0123456789B", b"eeeeeeeeeeb")
_MARKUP = re.compile(r'\s*(\{\s*"|\[\s*[\[{]|<\?xml|<!doctype|<html)', re.IGNORECASE)
_ASK = 'pass encoding=, such as "cp1252", "cp1251", "gbk" or "shift_jis"'
_SAVE = "save the table as CSV (plain or gzip) or xlsx"


def _as_utf8(raw: bytes, encoding: str) -> bytes:
    if encoding != "ascii" or not raw.isascii():
        try:
            raw = raw.decode(encoding).lstrip("\ufeff").encode()
        except UnicodeDecodeError as error:
            raw = raw[: error.start].decode(encoding, "replace").encode() + b"\0"
    if b"\0" in raw:
        line = len(raw[: raw.index(b"\0") + 1].splitlines())
        raise ValueError(
            f"line {line} is not {encoding.lower()} text, or has a NUL character. "
            f"If the file is not damaged, {_ASK}"
        )
    return raw


def _encoding(raw: bytes) -> str:
    sample = (raw[: 2**16] if raw.isascii() else raw).translate(_AS_WORDS)
    found = chardet.detect(sample, max_bytes=len(raw) + 1, include_encodings=ENCODINGS.split())
    if found["encoding"] is None:
        kind = f"{found['mime_type']}".replace("application/octet-stream", "binary, like old .xls")
        raise ValueError(f"the file is damaged, or is not a table of text ({kind}): {_SAVE}")
    return found["encoding"]


def text_table(raw: bytes, wanted: Wanted) -> Table:
    """The rows, each numbered by its first line."""
    encoding, notes = wanted.encoding or _encoding(raw), []
    data = _as_utf8(raw, encoding)
    if not wanted.encoding and not encoding.lower().startswith(("utf", "ascii")):
        notes.append(f"The file is not UTF-8, and was read as {encoding}; for another, {_ASK}.")
    files.check_rows(data.count(b"\n"))
    head = [line[: 2**16] for line in islice(filter(str.strip, _lines(data, wanted.skip)), HEAD)]
    if _MARKUP.match("".join(head)):
        raise ValueError(f"the file is JSON, XML or a web page, not rows of text: {_SAVE}")
    sep = wanted.sep or _separator(head, wanted)
    rows = _rows(_lines(data, wanted.skip), sep, wanted.skip)
    return Table(
        rows, "line {}".format, notes, sep, at_once=partial(parsed, data, sep, wanted.decimal)
    )


def _lines(data: bytes, skip: int) -> Iterator[str]:
    return islice(io.TextIOWrapper(io.BytesIO(data), "utf-8"), skip, None)


def _rows(lines: Iterable[str], sep: str, skipped: int = 0) -> Iterator[Row]:
    start = skipped + 1
    if len(sep) > 1:
        yield from enumerate((line.rstrip("\n").split(sep) for line in lines), start)
        return
    reader = csv.reader(lines, delimiter=sep, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            yield start, cells
            start = skipped + reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"line {start}: a quoted cell is not closed properly, or a cell is too long ({error}). "
            'A quote inside a quoted cell is written twice: "a ""b"" c"'
        ) from None


def _separator(lines: list[str], wanted: Wanted) -> str:
    """The separator that reveals a header, or failing that cuts the most lines alike."""
    least = max(len(wanted.columns), 2)

    def merit(sep: str) -> tuple[int, int]:
        rows = []
        for line in lines:
            with suppress(ValueError):
                rows += [cells for _, cells in _rows([line], sep) if len(cells) >= least]
        names = max((len(named_roles(cells, wanted)) for cells in rows), default=0)
        return names if names > 1 else 0, max(Counter(map(len, rows)).values(), default=0)

    merits = {sep: merit(sep) for sep in SEPARATORS}
    best = [sep for sep in SEPARATORS if merits[sep] == max(merits.values())]
    if len(best) > 1 and any(merits[best[0]]):
        raise ValueError(f"the separator could be {' or '.join(map(repr, best))}: pass sep=")
    if len(best) > 1 and lines and wanted.columns:
        raise ValueError(
            f"no separator among {SEPARATORS} gives three columns (user, key, value) in lines such "
            f'as {lines[0].strip()!r:.80}: if another one does, pass it, as in sep=" "'
        )
    return best[0]
