"""Which stops of an explorer's controls get frames. Every combination of them is drawn."""

import re
from bisect import insort
from collections.abc import Sequence
from itertools import pairwise, takewhile
from math import isclose, prod
from typing import NamedTuple

from nbformat import NotebookNode

FRAMES = 600  # for one explorer, unless the stops that must be kept make more
EPSILON_STOPS = 12  # at least

_WORDS = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9}
_UNITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_NO_SETTING = re.compile(
    r"\$\$.*?\$\$|\]\(.*?\)|\b(?:lessons?|exercise|theorem|algorithm|figure)\s+[\d.]+", re.I | re.S
)
_NUMBER = re.compile(
    r"(?:(?<![\w.^{])(?P<digits>-?\d+(?:\.\d+)?(?:e-?\d+)?)(?:/(?P<under>[1-9]\d*))?"
    rf"|\b(?P<unit>a|{'|'.join(_UNITS)})\b)"
    rf"(?P<words>(?:\s+(?:{'|'.join(_WORDS)}))*)(?P<percent>\\?%)?"
)


class Control(NamedTuple):
    """A slider or a menu. A menu's stops have names, but no `numbers`."""

    name: str
    label: str
    stops: list[str]
    numbers: list[float]
    start: int

    @property
    def is_epsilon(self) -> bool:
        return self.name == "epsilon"


def prose(cells: Sequence[NotebookNode], position: int) -> str:
    """The text around a cell, as far as the next heading or code cell on either side."""
    before, after = (
        [cell.source for cell in takewhile(lambda cell: cell.cell_type == "markdown", side)]
        for side in (cells[:position][::-1], cells[position + 1 :])
    )
    heading = re.compile(r"^#+ .*", re.M)
    return "\n\n".join(
        [heading.split("\n\n".join(before[::-1]))[-1], heading.split("\n\n".join(after))[0]]
    )


def numbers_in(text: str) -> set[float]:
    """The numbers in Markdown, whether in digits, words or LaTeX, apart from displayed formulas."""
    text = _NO_SETTING.sub(" ", text).lower().replace("−", "-")
    text = re.sub(r"(?<=\d)(?:,|\{,\}|\\,)(?=\d{3}\b)", "", text)
    text = re.sub(r"\\[dt]?frac\{?(\d+)\}?\{?(\d+)\}?", r" \1/\2", text)
    text = re.sub(
        r"(?:([\d.]+)\s*(?:\\times|\\cdot|×)\s*)?10\^\{?(-?\d+)\}?",
        lambda power: f" {power[1] or 1}e{power[2]}",
        text,
    )
    found = set()
    for match in _NUMBER.finditer(text):
        if match["digits"]:
            number = float(match["digits"]) / int(match["under"] or 1)
        elif match["unit"] != "a":
            number = _UNITS.index(match["unit"])
        elif match["words"]:
            number = 1
        else:
            continue
        number *= prod(_WORDS[word] for word in match["words"].split())
        found |= {number, number / 100} if match["percent"] else {number}
    return found


def coarse(controls: Sequence[Control]) -> list[list[int]]:
    """Enough to try every control: its start and its far end, and both ends of ε."""
    grid = []
    for control in controls:
        ends = {0, len(control.stops) - 1}
        far = max(ends, key=lambda end: abs(end - control.start))
        grid.append(sorted({control.start} | (ends if control.is_epsilon else {far})))
    return grid


def full(controls: Sequence[Control], text: str) -> list[list[int]]:
    """The stops that must be kept, and then as many more as fit in `FRAMES`, evenly spread."""
    named = numbers_in(text)
    grid = [
        list(range(len(control.stops)))
        if re.search(rf"step\s+through\s+the\s+{re.escape(control.label)}", text, re.I)
        else _required(control, named)
        for control in controls
    ]

    def has_room(control: Control, kept: list[int]) -> bool:
        frames = prod(map(len, grid)) // len(kept) * (len(kept) + 1)
        owed = control.is_epsilon and len(kept) < EPSILON_STOPS
        return len(kept) < len(control.stops) and (owed or frames <= FRAMES)

    def fineness(control: Control, kept: list[int]) -> float:
        if control.is_epsilon:
            return 0 if len(kept) < EPSILON_STOPS else len(kept) / 3
        return len(kept)

    while growing := [pair for pair in zip(controls, grid, strict=True) if has_room(*pair)]:
        control, kept = min(growing, key=lambda pair: fineness(*pair))
        insort(kept, _next_stop(control, kept))
    return grid


def _next_stop(control: Control, kept: list[int]) -> int:
    """The roundest number in the widest gap, as near its middle as may be."""
    low, high = max(pairwise(kept), key=lambda gap: gap[1] - gap[0])

    def awkwardness(stop: int) -> tuple[int, int]:
        digits = f"{abs(control.numbers[stop]):e}".split("e")[0].rstrip("0")
        return len(digits), abs(2 * stop - low - high)

    return min(range(low + 1, high), key=awkwardness)


def _required(control: Control, named: set[float]) -> list[int]:
    """All of a menu; a slider's start, its ends, and each stop whose number is in the text."""
    return [
        stop
        for stop in range(len(control.stops))
        if not control.numbers
        or stop in (0, control.start, len(control.stops) - 1)
        or any(isclose(control.numbers[stop], number) for number in named)
    ]
