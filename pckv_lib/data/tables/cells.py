"""What cells mean: labels or numbers. Each distinct cell is looked at once."""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable
from decimal import Decimal
from numbers import Real
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from pckv_lib._types import Floats
from pckv_lib.data.pairs import Coded

Where = Callable[[int], str]  # names a row's place in a message

_INVISIBLE = "\ufeff\u200b\x1a"  # byte-order mark, zero-width space, DOS end of file
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other} '’]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:[eE][+-]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_PLAIN = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}
_SIGNS = str.maketrans("\u2212\u00a0\u202f\u2009－＋．", "-   -+.")  # typeset and full-width forms

# These are matched against all of a column's labels at once, with a NUL around each.
_INTEGERS = re.compile(r"\0(?:(?:0|-?[1-9][0-9]{0,17})(?:\.0+)?\0)*+")
_NO_KEY = r"\\N|#N/A|#REF!|<NA>|NULL"  # NA is Namibia, and None may be an answer
_NO_LABEL = {"key": _NO_KEY, "user": _NO_KEY + r"|NA|N/A|n/a|null|NaN|nan|None|[-.?]"}
_TOTAL = (
    r"(?i:(?:[^\0 ]*+ )*+(?:grand|sub)?-?totals?|sum|summe|gesamt|average|合计|总计|小计|итого):?"
)
_ROUNDED = r"\d[.,]\d+E\+\d\d|\d(?:[.,]\d+)?[eE]\+(?:1[5-9]|[2-9]\d)"
_IF_REAL = {
    "user": "If it is a real user, rename it, or use KVData.from_pairs",
    "key": "If it is a real key, pass key_domain= with all the keys",
}


def text_of(cell: Any) -> str:
    """The cell as a clean CSV would spell it; empty if it is blank."""
    if isinstance(cell, str):
        return unicodedata.normalize("NFC", cell.strip().strip(_INVISIBLE).strip())
    if pd.isna(cell) is True:
        return ""
    whole = isinstance(cell, float | np.floating) and abs(float(cell)) < 2**53 and cell % 1 == 0
    return str(int(cell) if whole else cell)


def filled(cells: Iterable[Any]) -> int:
    """How many of the cells are not blank."""
    return sum(bool(text_of(cell)) for cell in cells)


def is_number(cell: Any) -> bool:
    """Whether the cell is a finite number with either decimal mark."""
    return any(map(math.isfinite, _readings(cell)))


def decimal_mark(cells: Iterable[Any]) -> str | None:
    """The mark of the first cell that can be read only one way."""
    for dot, comma in map(_readings, cells):
        if math.isfinite(dot) != math.isfinite(comma):
            return "." if math.isfinite(dot) else ","
    return None


def _readings(cell: Any) -> list[float]:
    """The cell's number if the decimal mark is a dot, and if it is a comma; NaN for none."""
    if not isinstance(cell, str) and isinstance(cell, Real | Decimal):
        return [float(cell)] * 2
    text = text_of(cell).translate(_SIGNS)
    return [
        float(text.translate(_PLAIN[mark])) if pattern.fullmatch(text) else math.nan
        for mark, pattern in _NUMBER.items()
    ]


def without_blank_rows(frame: pd.DataFrame) -> pd.DataFrame:
    """The rows that have a user, a key or a value."""
    blank = frame
    for name in reversed(frame.columns):
        if (column := blank[name]).dtype.kind in "biuf":
            blank = blank[column.isna()]
        else:
            codes, cells = _distinct(column)
            blank = blank[np.array([not text_of(cell) for cell in cells], dtype=bool)[codes]]
    return frame.drop(blank.index) if len(blank) else frame


def labels(
    column: pd.Series, role: str, where: Where, notes: list[str], domain: list[Any] | None = None
) -> Any:
    """A column of users or keys: integers if all are plainly written ones (007 is not)."""
    whole = column.dtype.kind in "iuf" and column.notna().all() and column.abs().max() < 10**15
    if domain is None and whole and (column == (integers := column.astype(np.int64))).all():
        return integers
    codes, cells = _distinct(column)
    texts = [*map(text_of, cells)]

    def refuse(text: str, why: str) -> NoReturn:
        line = column.index[np.argmax(codes == texts.index(text))]
        raise ValueError(f"{where(line)}: the {role} {f'{text!r:.80} ' if text else ''}{why}")

    if "" in texts:
        refuse("", "is missing. Users who hold nothing get no row: count them with n_users=")
    if domain is not None:
        listed = pd.Index([*map(text_of, domain)], dtype=object)
        if not listed.is_unique:
            twice = listed[listed.duplicated()][0]
            raise ValueError(f"key_domain must list each key once, got {twice!r} more than once")
        if ((positions := listed.get_indexer(texts)) < 0).any():
            refuse(texts[positions.argmin()], "is not in key_domain")
        return Coded(positions[codes], domain)

    joined = "\0".join(["", *texts, ""])
    if joined.count("\0") > len(texts) + 1:
        refuse(next(text for text in texts if "\0" in text), "has a NUL character")
    rounded = (
        f"looks like a long id that a spreadsheet has rounded, so {role}s may have merged: "
        f"export that column as text. {_IF_REAL[role]}"
    )
    long = [text for text in texts if len(text) > 15 and text.isdigit()]
    if long and not any(text[15:].strip("0") for text in long):
        refuse(long[0], rounded)
    if _INTEGERS.fullmatch(joined):
        return np.array(re.sub(r"\.0+", "", joined)[1:-1].split("\0"), dtype=np.int64)[codes]
    for pattern, why in (
        (_NO_LABEL[role], f"stands for a missing one: remove such rows. {_IF_REAL[role]}"),
        (_TOTAL, f"looks like a row of totals: remove it. {_IF_REAL[role]}"),
        (_ROUNDED, rounded),
    ):
        if found := re.search(rf"\0({pattern})\0", joined):
            refuse(found[1], why)
    if texts != cells:  # then several cells may spell one label
        merged, distinct = pd.factorize(np.array(texts, dtype=object))
        codes, texts = merged[codes], distinct.tolist()
    notes += _look_alikes(texts, role)
    return Coded(codes, texts)


def _look_alikes(texts: list[str], role: str) -> list[str]:
    """A note on two labels that differ only in case, width, leading zeros or a last dot."""
    joined = "\0".join(["", *texts, ""])
    loose = unicodedata.normalize("NFKC", joined).casefold().replace(".\0", "\0")
    if (loose := re.sub("\x000+", "\0", loose)) == joined:
        return []
    seen: dict[str, str] = {}
    for text, spelling in zip(texts, loose.split("\0")[1:], strict=False):
        if (twin := seen.setdefault(spelling, text)) != text:
            return [f"The {role}s {twin!r} and {text!r} look alike, but count as two."]
    return []


def numbers(column: pd.Series, where: Where, decimal: str | None, sep: str | None) -> Floats:
    """A column of values. The first cell that can be read only one way fixes the decimal mark."""

    def refuse(bad: Any, why: str) -> NoReturn:
        raise ValueError(f"{where(column.index[bad.argmax()])}: the value{why}")

    if (column := column.infer_objects()).dtype.kind in "biuf":
        dot = comma = column.to_numpy(float, na_value=np.nan)
        decimal = "."  # parsed already, so either will do
    else:
        codes, cells = _distinct(column)
        dot, comma = np.array([*map(_readings, cells)])[codes].T
        decimal = decimal or decimal_mark(cells)
    if (bad := ~np.isfinite(dot) & ~np.isfinite(comma)).any():
        text = text_of(column.iloc[bad.argmax()])
        found = f"got {text!r:.80}" if text else "but is missing"
        refuse(bad, f" must be a finite number, {found}")
    # Only between commas, which are the sign of a decimal dot, is 1.234 not in doubt.
    if decimal is None and (bad := abs(dot) > abs(comma) if sep == "," else dot != comma).any():
        small, large = sorted((dot[bad][0], comma[bad][0]), key=abs)
        refuse(bad, f' could be {small:g} or {large:.0f}: pass decimal="," or decimal="."')
    values = comma if decimal == "," else dot
    if (bad := ~np.isfinite(values)).any():
        why = "which decimal= or an earlier value has: a column must keep to one"
        refuse(bad, f"'s decimal mark is not {decimal!r}, {why}")
    return values


def _distinct(column: pd.Series) -> Coded:
    """Each row's position among the column's distinct cells, and those cells."""
    try:
        codes, cells = pd.factorize(column.array)
    except TypeError as error:
        raise TypeError(f"each cell must hold one label or number ({error})") from None
    if (missing := codes < 0).any():
        return Coded(np.where(missing, len(cells), codes), [*cells, None])
    return Coded(codes, np.asarray(cells, dtype=object).tolist())
