"""Parsing text with pandas, wherever it cannot hide a ragged row or a label's spelling."""

import io
import re
import warnings
from itertools import islice

import numpy as np
import pandas as pd

from pckv_lib import _memory as memory
from pckv_lib.data.tables.cells import decimal_mark
from pckv_lib.data.tables.layout import Layout


def parsed(data: bytes, sep: str, decimal: str | None, layout: Layout) -> pd.DataFrame | None:
    """The three columns of UTF-8 text, indexed by line; None if it must be read row by row."""
    if sep == " " or (len(sep.encode()) > 1 and b'"' in data):  # pandas would cut these otherwise
        return None
    if len(sep.encode()) > 1:  # pandas is quick only with a separator of one byte
        data, sep = data.replace(sep.encode(), b"\x1f"), "\x1f"
    if data.endswith((b"\n\n", b"\n\r\n")):
        data = data.rstrip(b"\r\n")
    line, first = layout.head[0]
    above = islice(io.TextIOWrapper(io.BytesIO(data), "utf-8", newline=""), line - 1)
    start = len("".join(above).encode())
    if len(first) != layout.width or not _even(data, start, sep.encode(), layout.width):
        return None

    user, key, value = layout.columns
    values = (cells[value] for _, cells in layout.head if value < len(cells))
    decimal = decimal or decimal_mark(values) or ("." if sep == "," else None)

    def read(columns: list[int], as_text: list[int]) -> pd.DataFrame:
        (file := io.BytesIO(data)).seek(start)
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            return pd.read_csv(
                file,
                sep=sep,
                names=range(layout.width),
                usecols=columns,
                dtype=dict.fromkeys(as_text, object),
                decimal=decimal or ".",
                skipinitialspace=b" " in data,
                skip_blank_lines=False,  # so that a row's index gives its line
                keep_default_na=False,
                na_values={value: [""]},
            )

    as_text = [at for at in (user, key) if not first[at].isdigit()]
    if len(as_text) < 2 and _padded(data, start, sep):
        as_text = [user, key]
    frame = read(layout.columns, as_text)
    sure = {user: "i", key: "i", value: "if" if decimal else "i"}  # the kinds that lose nothing
    if again := [at for at in sure if at not in as_text and frame[at].dtype.kind not in sure[at]]:
        frame = frame.drop(columns=again).join(read(again, again))
    if 0 not in layout.columns and frame[value].isna().any():  # perhaps a line of one cell
        return None
    return frame.set_axis(frame.index + line)[layout.columns]


def _even(data: bytes, start: int, sep: bytes, width: int) -> bool:
    """Whether each line from `start` on has `width` cells, or one, and ends outside any quotes."""
    others = bytes(set(range(256)) - set(sep + b'"\r\n'))
    marks = data.translate(None, others)[len(data[:start].translate(None, others)) :]
    if b'"' in marks:
        text = np.frombuffer(b"\n" + data[start:] + b"\n", np.uint8)
        quotes = np.flatnonzero(text == ord('"'))
        beside = np.append(text[quotes[::2] - 1], text[quotes[1::2] + 1])
        signs = np.frombuffer(marks, np.uint8)
        quoted = np.logical_xor.accumulate(signs == ord('"'))
        stray = len(quotes) % 2 or beside.tobytes().translate(None, sep + b'"\r\n')
        if stray or signs[quoted].tobytes().translate(None, sep + b'"'):
            return False
        marks = signs[~quoted].tobytes().replace(b'"', b"")
    cuts = re.escape(sep) * (width - 1)
    return bool(re.fullmatch(b"(?:%b[\r\n]++)*+(?:%b)?" % (cuts, cuts), marks))


def _padded(data: bytes, start: int, sep: str) -> bool:
    """Whether a cell may begin as 007 or +7 does, which would be lost in a number."""
    text = np.frombuffer(b"\n" + data if start == 0 else data, np.uint8)[max(start - 1, 0) :]
    for part in memory.chunks(len(text) - 2):
        before, at, after = text[:-2][part], text[1:-1][part], text[2:][part]
        begins = (before <= ord('"')) | (before == ord(sep))
        if (begins & (at == ord("0")) & (after - ord("0") < 10)).any():
            return True
    return data.find(b"+", start) >= 0
