"""Rows from an xlsx workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

import openpyxl

from pckv_lib import _checks as check
from pckv_lib.data.tables import files
from pckv_lib.data.tables.cells import filled
from pckv_lib.data.tables.layout import HEAD, Row, Table, Wanted, named_roles

# What openpyxl lets through from a damaged file. XML parsers raise kinds of SyntaxError.
_DAMAGE = (zipfile.BadZipFile, SyntaxError, LookupError, OSError, TypeError, ValueError)


def workbook_table(raw: bytes, wanted: Wanted) -> Table:
    """The rows of the given sheet, or of the only one that holds a table."""
    file = io.BytesIO(raw)
    with _damage_explained(), zipfile.ZipFile(file) as archive:
        sizes = {part.filename: part.file_size for part in archive.infolist()}
    files.check_size(sum(sizes.values()))  # zipfile never unpacks more than a part declares
    if "[Content_Types].xml" not in sizes:
        raise ValueError(f"the file is a zip archive of {list(sizes)!r:.200}, not xlsx: unpack it")
    with _damage_explained():
        pages = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets
    page = _chosen(pages, wanted)
    notes = [f"Read from the sheet {page.title!r}."] if len(pages) > 1 else []
    return Table(iter(_rows(page, wanted.skip)), "row {}".format, notes)


@contextmanager
def _damage_explained() -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not used
            yield
    except _DAMAGE as error:
        raise ValueError(f"the file is damaged, or is not an xlsx workbook ({error})") from None


def _chosen(pages: list[Any], wanted: Wanted) -> Any:
    titles, sheet = [page.title for page in pages], wanted.sheet
    if isinstance(sheet, str):
        return pages[titles.index(check.choice("sheet", sheet, tuple(titles)))]
    if sheet is not None:
        return pages[check.whole("sheet", sheet, 0, len(pages) - 1)]
    tables, least = [], max(len(wanted.columns), 1)
    for page in pages:
        head = [cells for _, cells in _rows(page, wanted.skip, HEAD) if filled(cells) >= least]
        if head:
            tables.append((page, any(len(named_roles(cells, wanted)) == 3 for cells in head)))
    found = [page for page, named in tables if named] or [page for page, _ in tables]
    if not found:
        raise ValueError(f"no sheet of {titles} starts with a table of {least} or more columns")
    if len(found) > 1:
        raise ValueError(f"the sheets {[page.title for page in found]} hold tables: pass sheet=")
    return found[0]


def _rows(page: Any, skip: int, most: int | None = None) -> list[Row]:
    page.reset_dimensions()  # some programs declare too few rows, and the rest would be lost
    with _damage_explained():
        rows = enumerate(islice(page.iter_rows(min_row=skip + 1), most), skip + 1)
        return [(number, [*map(_content, cells)]) for number, cells in rows]


def _content(cell: Any) -> Any:
    value = cell.value
    if type(value) is int and re.fullmatch("00+", cell.number_format):
        return str(value).zfill(len(cell.number_format))  # how a spreadsheet shows leading zeros
    if cell.data_type == "e":  # such as #N/A
        return None
    return str(value) if isinstance(value, bool) else value
