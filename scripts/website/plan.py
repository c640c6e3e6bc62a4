"""The 90-minute plan, read from its table in the teaching guide.

A row says "Lesson 1: *A* to *B*, then *C*". A name is the start of one heading, and takes in that
heading's subsections.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from nbformat import NotebookNode

_TIMED = re.compile(r"^\| *(\d+–\d+) *\|([^|]+)\|([^|]+)\|", re.M)


class Row(NamedTuple):
    """One part of the class, or the table's header."""

    minutes: str
    what: str
    question: str

    @property
    def lesson(self) -> str:
        """The lesson's number, as in "03"."""
        return re.findall(r"\d+", self.what)[0].zfill(2)

    @property
    def topics(self) -> str:
        """What the room is told: the first sentence. The rest is for the teacher."""
        return re.split(r"\.(?: |$)|。", self.what)[0]


class Plan(NamedTuple):
    """The table, and the heading above it."""

    title: str
    header: Row
    rows: list[Row]


def read(guide: str) -> Plan:
    """The plan in the guide's text, in any language."""
    above = _TIMED.split(guide)[0]
    header = above.splitlines()[-2].strip("| ").split("|")
    rows = [Row(*map(str.strip, row)) for row in [header, *_TIMED.findall(guide)]]
    return Plan(re.findall(r"^#+ (.*)", above, re.M)[-1], rows[0], rows[1:])


def positions(cells: Sequence[NotebookNode], what: str) -> list[int]:
    """The positions of the cells that an English row names."""
    named: list[int] = []
    for first, last in re.findall(r"\*([^*]+)\*(?: to \*([^*]+)\*)?", what):
        named += range(_section(cells, first).start, _section(cells, last or first).stop)
    return named


def _section(cells: Sequence[NotebookNode], name: str) -> range:
    """From this heading to the next of its rank."""
    headings = [
        (position, len(marks), title)
        for position, cell in enumerate(cells)
        if cell.cell_type == "markdown"
        for marks, title in re.findall(r"^(#+) (.*)", cell.source, re.M)
    ]
    found = [index for index, (_, _, title) in enumerate(headings) if title.startswith(name)]
    if len(found) != 1:
        raise ValueError(f"the guide names {name!r}, and {len(found)} headings start with that")
    (start, rank, _), *later = headings[found[0] :]
    return range(start, next((at for at, other, _ in later if other <= rank), len(cells)))
