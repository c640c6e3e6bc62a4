"""The students' ids, from a list with one on each line or from a table with a column of them."""

import re
from pathlib import Path

from pckv_lib.classroom.homework import plain
from pckv_lib.data.tables.formats import read_rows

MAX_STUDENTS = 1000
_HEADING = re.compile(
    r"(student|user|login|sis|net|matriculation)*(ids?|idnumber|number|no)|"
    r"students?|users?|usernames?|logins?|学号|学生编号|用户名"
)
_NO_ID = re.compile(r'[,;/\\"\x00-\x1f]|^(\W*|total|合计|总计)$')
_ADVICE = "Put the heading `id` above the ids, and nothing but ids below it."
Rows = list[tuple[int, list[str]]]


def read(path: Path) -> list[str]:
    """The ids in order, each once. What might not be an id is refused, and never made a student."""
    try:
        rows = read_rows(path)
    except ValueError as error:
        raise ValueError(f"cannot read {path}: {error}") from None
    ids = _under_heading(rows, path)
    if ids is None:
        ids = _bare(rows, path)
    names = sum(" " in student for _, student in ids) > len(ids) / 2
    for line, student in ids:
        if _NO_ID.search(plain(student)) or (" " in student and not names):
            raise ValueError(f"line {line} of {path} has {student!r} for an id. {_ADVICE}")
    students: dict[str, str] = {}
    for _, student in ids:
        students.setdefault(plain(student), student)
    if not 1 <= len(students) <= MAX_STUDENTS:
        raise ValueError(f"{path} must list 1 to {MAX_STUDENTS} students, got {len(students)}")
    return list(students.values())


def _under_heading(rows: Rows, path: Path) -> list[tuple[int, str]] | None:
    for at, (_, cells) in enumerate(rows):
        columns = [n for n, cell in enumerate(cells) if _is_heading(cell)]
        if len(columns) > 1:
            found = " and ".join(repr(cells[n]) for n in columns)
            raise ValueError(f"{path} has ids under {found}. Keep the one that names the folders.")
        if columns:
            below = [(line, "".join(row[columns[0] :][:1])) for line, row in rows[at + 1 :]]
            return [(line, text) for line, text in below if text != cells[columns[0]]]
        if re.fullmatch(
            r"[\w.@+'-]+", " ".join(filter(None, cells))
        ):  # an id, and no title above a heading
            return None
    return None


def _is_heading(cell: str) -> bool:
    return bool(_HEADING.fullmatch(re.sub(r"[\W_]", "", plain(cell))))


def _bare(rows: Rows, path: Path) -> list[tuple[int, str]]:
    ids = [(line, ", ".join(filter(None, cells))) for line, cells in rows]
    if ids and re.fullmatch(r"(student )?(names?|e-?mail( address)?)", plain(ids[0][1])):
        return ids[1:]  # a heading of the ids only where there is no other column
    numbered = [bool(re.search(r"\d", student)) for _, student in ids]
    if len(ids) > 5 and not (numbered[0] or ids[0][1].islower()) and all(numbered[1:]):
        raise ValueError(f"{ids[0][1]!r} in {path} may be a heading or an id. {_ADVICE}")
    return ids
