"""A table from a DataFrame, a workbook or delimited text."""

from typing import Any

import pandas as pd

from pckv_lib.data.tables import files
from pckv_lib.data.tables.cells import filled, text_of
from pckv_lib.data.tables.layout import Layout, Table, Wanted
from pckv_lib.data.tables.text import text_table


def read_rows(path: Any) -> list[tuple[int, list[str]]]:
    r"""The rows of any small table that are not blank, as text, each with its line number.

    >>> import io
    >>> from pckv_lib.data.tables.formats import read_rows
    >>> read_rows(io.BytesIO(b"id;name\r\n\r\n007; Ann \r\n"))
    [(1, ['id', 'name']), (3, ['007', 'Ann'])]
    """
    table = table_of(path, Wanted({}))
    return [(line, [*map(text_of, cells)]) for line, cells in table.rows if filled(cells)]


def table_of(source: Any, wanted: Wanted) -> Table:
    """The source's table. A file's format is told from its content, whatever its name."""
    if isinstance(source, pd.DataFrame):
        _refuse("a DataFrame", wanted, "sep", "encoding", "sheet", "header", "skip")
        return _frame_table(source, wanted)
    raw = files.content(source)
    if raw.startswith(b"PK\x03\x04"):
        from pckv_lib.data.tables.workbook import workbook_table  # openpyxl is slow to load

        _refuse("a workbook", wanted, "sep", "encoding")
        return workbook_table(raw, wanted)
    _refuse("a text file", wanted, "sheet")
    return text_table(raw, wanted)


def _frame_table(frame: pd.DataFrame, wanted: Wanted) -> Table:
    """A named index counts as further columns, after the others."""
    files.check_rows(len(frame))
    levels = [name for name in frame.index.names if name is not None and name not in frame]
    columns = [column for _, column in frame.items()] + [*map(frame.index.get_level_values, levels)]
    names = [*frame.columns, *levels]
    for role, given in wanted.columns.items():
        if isinstance(given, int) and given in names and names.index(given) != given:
            raise ValueError(f'{role}={given} could be a position or a name: pass {role}="{given}"')

    def where(row: int) -> str:
        return f"the row with index {frame.index[row : row + 1].tolist()[0]!r}"

    def at_once(layout: Layout) -> pd.DataFrame:
        return pd.DataFrame({at: columns[at].array for at in layout.columns}, copy=False)

    return Table(enumerate(zip(*columns, strict=True)), where, [], names=names, at_once=at_once)


def _refuse(source: str, wanted: Wanted, *names: str) -> None:
    for name in names:
        if (given := getattr(wanted, name)) != Wanted._field_defaults[name]:
            raise ValueError(f"{name} does not apply to {source}, got {given!r}")
