"""Finding the header, and the columns of the user, the key and the value."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from operator import itemgetter
from statistics import mode
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pckv_lib.data.tables.cells import Where, filled, is_number, text_of

Cells = Sequence[Any]
Row = tuple[int, Cells]
HEAD = 100  # the rows in which the header is looked for

# Compared without case, spaces or punctuation, and also with "id" or "name" added.
USUAL_NAMES = {
    "user": "user uid customer client person respondent participant patient student subject member "
    "reviewer visitor account 用户",
    "key": "key item iid movie film product book song track app asin isbn 键",
    "value": "value val rating score stars 值 评分",
}
# These often head an extra column, so they count only in a table of exactly three.
LIKELY_NAMES = {
    "user": "id name u",
    "key": "k category activity diagnosis title genre course question event subject",
    "value": "v amount count quantity price grade age minutes hours duration weight answer",
}
_NO_VALUE = {"", "na", "nan", "null", "none"}


class Wanted(NamedTuple):
    """What the caller said about the table; see `read_pairs`."""

    columns: dict[str, str | int | None]
    header: bool | None = None
    skip: int = 0
    sep: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | int | None = None


class Layout(NamedTuple):
    """The positions of the user, the key and the value, and what the first rows of data show."""

    columns: list[int]
    width: int
    least: int  # a row may leave off remarks, but if it lacks a number its cells may have moved
    head: list[Row]


@dataclass
class Table:
    """Numbered rows, a way to name a row in a message, and what is known of how to read them."""

    rows: Iterator[Row]
    where: Where
    notes: list[str]
    sep: str | None = None
    names: Cells | None = None  # the header, if there is one
    at_once: Callable[[Layout], pd.DataFrame | None] = lambda layout: None  # not row by row


def pairs_in(table: Table, wanted: Wanted) -> pd.DataFrame:
    """The cells of the user, the key and the value, indexed by the rows' numbers."""
    layout = _layout(table, wanted)
    if (frame := table.at_once(layout)) is not None:
        return frame
    lines: list[int] = []
    pairs: list[Any] = []
    three, width, sep = itemgetter(*layout.columns), layout.width, table.sep
    usual = mode(len(cells) for _, cells in layout.head)
    for line, cells in chain(layout.head, table.rows):
        if len(cells) != width or (sep and "\n" in "".join(cells)):
            if sep and (fault := _fault(cells, sep, layout, usual)):  # a sheet's cells cannot slip
                raise ValueError(f"{table.where(line)}: {fault}")
            cells = [*cells, *[None] * (width - len(cells))]
        lines.append(line)
        pairs += three(cells)
    return pd.DataFrame(np.array(pairs, object).reshape(-1, 3), np.array(lines), dtype=object)


def _fault(cells: Cells, sep: str, layout: Layout, usual: int) -> str | None:
    """Why the cells of this row of text may not be under their names."""
    extra = cells[layout.width if len(cells) == usual else layout.least :]
    long = len(cells) > layout.width and filled(extra)
    if long or (len(cells) < layout.least and filled(cells)):
        advice = f". Quote any cell that contains {sep!r}" if long else ""
        return f"expected {layout.width} cells, got {len(cells)}: {cells!r:.200}{advice}"
    if "\n" in (text := sep.join(cells)):
        rows = [row for line in text.split("\n") if len(row := line.split(sep)) >= layout.least]
        if sum(is_number(row[layout.columns[2]]) for row in rows) > 1:
            return f"a cell of {text!r:.80} runs into the next row: close its quote"
    return None


def _layout(table: Table, wanted: Wanted) -> Layout:
    """It takes the title, the header and the head off `table.rows`."""
    head, title = list(islice((row for row in table.rows if filled(row[1])), HEAD)), []
    if head and table.names is None and (at := _header_at(head, wanted, table)) is not None:
        title, table.names, head = head[:at], head[at][1], head[at + 1 :]
    if not head:
        raise ValueError("the table has no rows of data")
    first = table.names or head[0][1]
    numbers = Counter(i for _, row in head for i in range(len(row)) if is_number(row[i]))
    if _numbered(first) and not any(isinstance(name, str) for name in wanted.columns.values()):
        table.names = None
    if table.names is None:
        columns = _unnamed_columns(head[0], wanted, table)
    else:
        columns = _named_columns(table.names, wanted, set(numbers))
    if len(set(columns)) < 3 or max(columns) >= len(first):
        raise ValueError(
            f"user, key and value must be three different columns among the {len(first)} of the "
            f"table's first row, counted from 0, got {columns}"
        )
    names = [repr(text_of(first[i])) if table.names else i for i in columns]
    start = "Columns" if table.names else "No header, so columns count from 0"
    table.notes.append("{}: user {}, key {}, value {}.".format(start, *names))
    for line, cells in title:
        user, key, value = (cells[i] if i < len(cells) else None for i in columns)
        if filled([user, key]) == 2 and is_number(value):
            raise ValueError(
                f"{table.where(line)} looks like data, but stands above the header: "
                f"move it, or pass skip={title[-1][0]} if it is part of a title"
            )
    if title:
        table.notes.append(f"Everything up to {table.where(title[-1][0])} was taken as a title.")
    least = 1 + max(columns + [i for i in range(len(first)) if 2 * numbers[i] >= len(head)])
    return Layout(columns, len(first), least, head)


def named_roles(cells: Cells, wanted: Wanted) -> dict[str, list[int]]:
    """For each role that some of these cells would name as a header, their positions."""
    texts = [text_of(cell) for cell in cells]
    names, found = [_simplified(text) for text in texts], {}
    for role, given in wanted.columns.items():
        if isinstance(given, str):
            exact = [i for i, text in enumerate(texts) if text == text_of(given)]
            alike = [i for i, name in enumerate(names) if name and name == _simplified(given)]
            found[role] = exact or alike
        else:
            likely = LIKELY_NAMES[role] if filled(cells) == 3 else ""
            found[role] = _among(names, USUAL_NAMES[role]) or _among(names, likely)
    return {role: positions for role, positions in found.items() if positions}


def _named_columns(header: Cells, wanted: Wanted, numeric: set[int]) -> list[int]:
    """The positions under this header, or one refusal that covers every role in doubt."""
    names, found = [text_of(cell) for cell in header], named_roles(header, wanted)
    found |= {role: [given] for role, given in wanted.columns.items() if isinstance(given, int)}
    causes = {}
    for role, given in wanted.columns.items():
        others = [at for other, at in found.items() if other != role and len(at) == 1]
        if given is None:  # a column that is another role's only one is not this role's
            free = [i for i in found.get(role, []) if [i] not in others]
            found[role] = free if free or role != "user" else found.get(role, [])
        if len(positions := found.get(role, [])) > 1:
            options = " or ".join(f"{names[i]!r} (position {i})" for i in positions)
            causes[role] = f"the {role} could be the column {options}"
        elif not positions:
            name = f"the name {given!r}" if given else f"a usual name for the {role}"
            causes[role] = f"no column has {name}"
    taken = {at for positions in found.values() for at in positions}
    left = [i for i, name in enumerate(names) if name and i not in taken]
    if len(causes) == len(left) == 1:
        [role], [at] = causes, left
        if (
            not found.get(role)
            and not wanted.columns[role]
            and _fits(role, names[at], at in numeric)
        ):
            found[role], causes = left, {}
    if not causes:
        return [found[role][0] for role in wanted.columns]
    message = (
        f"{'; '.join(causes.values())}. The columns are {str(names)[1:-1]:.300}: "
        f"pass {' and '.join(f'{role}=' for role in causes)}, by name or by position from 0"
    )
    user = (found.get("user") or [0])[0]
    if "key" in causes and len(numeric - {user}) > 1 and user < len(names):
        message += (
            ". If the table is wide, with a column for each key, load it with pandas as `table`, "
            "drop any other columns, and make a row of each pair: pk.read_pairs("
            f"table.melt({header[user]!r}, var_name='key').dropna(), 0, 1, 2, (low, high))"
        )
    raise ValueError(message)


def _fits(role: str, name: str, numeric: bool) -> bool:
    """Whether the one column that is left may take the one role. A height or a date is no label."""
    if re.search("(time|date|stamp)$", name := _simplified(name)):
        return False
    return role == "value" or not numeric or name.endswith(("id", "code", "no", "number"))


def _unnamed_columns(row: Row, wanted: Wanted, table: Table) -> list[int]:
    """The positions with no header: as given, or else user, key, value and perhaps a timestamp."""
    (line, cells), given = row, list(wanted.columns.values())
    extra = " ".join(filter(None, map(text_of, cells[3:])))
    shown = f"{table.where(line)}, {list(cells)!r:.200},"
    if filled(cells) < 3:
        raise ValueError(
            f"{shown} is neither a header nor a user, a key and a value: "
            f"mend it, or pass skip={line} if it is a title"
        )
    if str in map(type, given) or (None in given and not re.fullmatch(r"(\d{9,13})?", extra)):
        raise ValueError(
            f"{shown} is not a header, and no header has the columns' names: "
            "pass user=, key= and value=, each a position from 0"
        )
    return [usual if at is None else int(at) for usual, at in enumerate(given)]


def _header_at(head: list[Row], wanted: Wanted, table: Table) -> int | None:
    wide = [i for i, (_, cells) in enumerate(head) if filled(cells) >= 3]
    if wanted.header is False or not wide:
        return None
    roles = {i: named_roles(head[i][1], wanted) for i in wide}
    worded = [i for i in wide if not any(map(is_number, head[i][1]))]
    named = [i for i in wide if len(roles[i]) == 3]
    named += [i for i in worded if len(roles[i]) == 2] + [i for i in worded if roles[i]]
    if named or wanted.header:
        return (named or wide)[0]
    line, cells = head[wide[0]]
    if wide[0] in worded:
        below = (pair for _, row in head[wide[0] + 1 :] for pair in zip(cells, row, strict=False))
        repeated = any(text_of(name) == text_of(cell) != "" for name, cell in below)
        if not repeated and not _NO_VALUE & {_simplified(text_of(cell)) for cell in cells[1:3]}:
            return wide[0]
    elif "user" not in roles[wide[0]] and not _numbered(cells):
        return None
    raise ValueError(
        f"{table.where(line)} could be a header or data: {list(cells)!r:.200}. Mend it, or pass "
        "header=True or header=False. The table needs one row for each (user, key, value)"
    )


def _numbered(cells: Cells) -> bool:
    """Whether these are pandas' default names, 0, 1, 2, …"""
    return all(text_of(cell) == str(i) for i, cell in enumerate(cells))


def _simplified(name: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def _among(names: list[str], stems: str) -> list[int]:
    return [i for i, name in enumerate(names) if name in _spellings(stems)]


@cache
def _spellings(stems: str) -> set[str]:
    return {stem + end for stem in stems.split() for end in ("", "s", "id", "name")}
