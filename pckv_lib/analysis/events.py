"""Events: yes-or-no questions about a mechanism's output, which is always a row of numbers here."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pckv_lib._types import Floats, Ints

Rows = NDArray[Any]
Mask = NDArray[np.bool_]
Reader = Callable[[Rows], NDArray[Any]]

_TAIL = 2.0 ** -np.arange(6, 13)
_QUANTILES = np.concatenate([_TAIL, np.arange(1, 32) / 32, 1 - _TAIL])
_LEAST_REPEATS, _MOST_VALUES, _MOST_NAMED = 5, 2000, 3


@dataclass(frozen=True)
class Event:
    """A set of outputs: `contains(rows)` says which rows are in it."""

    description: str
    contains: Callable[[Rows], Mask]

    def __and__(self, other: "Event") -> "Event":
        return Event(
            f"{self.description} and {other.description}",
            lambda rows: self.contains(rows) & other.contains(rows),
        )


class Feature:
    """One number read from each output, with its range cut into cells.

    The cuts are the values that repeat in `samples` and some quantiles, so whole numbers, real
    numbers and mixtures need no separate treatment. Cell 2i + 1 is cut i itself, and cell 2i is
    the gap below it.
    """

    def __init__(self, name: str, read: Reader, samples: Sequence[Rows]) -> None:
        self.name, self.read = name, read
        seen = [self._sorted(rows) for rows in samples]
        pooled = np.sort(np.concatenate(seen))
        starts = np.flatnonzero(np.r_[True, pooled[1:] != pooled[:-1]])
        repeats = np.diff(starts, append=len(pooled))
        common = np.flatnonzero(repeats >= _LEAST_REPEATS)
        common = common[np.argsort(-repeats[common], kind="stable")[:_MOST_VALUES]]
        self.cuts = pooled[np.r_[starts[common], (_QUANTILES * len(pooled)).astype(int)]]
        self.cuts = np.unique(self.cuts)
        self.seen = np.array([self._count_sorted(values) for values in seen])

    def count(self, rows: Rows) -> Ints:
        """How many of `rows` fall in each cell."""
        return self._count_sorted(self._sorted(rows))

    def event(self, cells: Mask) -> Event:
        """The event that the number falls in one of `cells`."""

        def contains(rows: Rows) -> Mask:
            values = self._values(rows)
            changes = np.flatnonzero(np.diff(cells))
            if len(changes) > 16:
                sides = (
                    self.cuts.searchsorted(values, "left"),
                    self.cuts.searchsorted(values, "right"),
                )
                return cells[sides[0] + sides[1]]
            inside = np.full(len(values), cells[0])  # the same, by a few quick comparisons
            for cell in changes:
                cut = self.cuts[cell // 2]
                inside ^= values > cut if cell % 2 else values >= cut
            return inside

        return Event(f"{self.name} {self._describe(cells)}", contains)

    def _values(self, rows: Rows) -> NDArray[Any]:
        values = self.read(rows)  # numpy sorts 32-bit numbers far faster than narrower ones
        return values.astype(np.float32 if values.itemsize <= 2 else np.float64, copy=False)

    def _sorted(self, rows: Rows) -> NDArray[Any]:
        return np.sort(self._values(rows))

    def _count_sorted(self, values: NDArray[Any]) -> Ints:
        ends = np.c_[
            values.searchsorted(self.cuts, "left"), values.searchsorted(self.cuts, "right")
        ]
        return np.diff(ends.ravel(), prepend=0, append=len(values))

    def _describe(self, cells: Mask) -> str:
        occurring = self.seen.sum(axis=0) > 0
        chosen, others = np.flatnonzero(cells & occurring), np.flatnonzero(~cells & occurring)
        if 0 < len(chosen) <= _MOST_NAMED and all(chosen % 2):
            return "is " + " or ".join(self._show(cell // 2) for cell in chosen.tolist())
        if len(chosen) == 0 or len(others) == 0:
            return f"lies {'among' if len(chosen) else 'outside'} the values first seen"
        return self._describe_many(chosen, others)

    def _describe_many(self, chosen: Ints, others: Ints) -> str:
        first, last = chosen[0], chosen[-1]
        if np.any((first < others) & (others < last)):
            return self._describe_pieces(chosen, others)
        limits = []
        if others[0] < first:
            limits.append(f"{'at least' if first % 2 else 'above'} {self._show((first - 1) // 2)}")
        if others[-1] > last:
            limits.append(f"{'at most' if last % 2 else 'below'} {self._show(last // 2)}")
        return "is " + " and ".join(limits)

    def _describe_pieces(self, chosen: Ints, others: Ints) -> str:
        pieces = np.split(chosen, np.flatnonzero(np.diff(others.searchsorted(chosen))) + 1)

        def name(piece: Ints) -> str:
            first, last = piece[0], piece[-1]
            if first == last and first % 2:
                return self._show(first // 2)
            low = self._show((first - 1) // 2) if first else "-∞"
            high = self._show(last // 2) if last < 2 * len(self.cuts) else "∞"
            return f"in {'[' if first % 2 else '('}{low}, {high}{']' if last % 2 else ')'}"

        if len(pieces) <= _MOST_NAMED:
            return "is " + " or ".join(map(name, pieces))
        commonest = max(pieces, key=lambda piece: self.seen[:, piece].sum())
        return f"is {name(commonest)} or in one of {len(pieces) - 1} other separate ranges"

    def _show(self, cut: int) -> str:
        """A cut, with enough digits to tell it from the rest of the range."""
        value, spread = float(self.cuts[cut]), float(self.cuts[-1]) - float(self.cuts[0])
        if value.is_integer() and abs(value) < 1e15:
            return str(int(value))
        return f"{value:.{3 + int(np.log10(max(abs(value) / (spread or 1), 0.1)) + 1)}g}"


class WholeRow(Feature):
    """The output as a whole, which shows leaks that lie only in how entries go together."""

    def __init__(self, samples: Sequence[Rows]) -> None:
        weights = 1 + np.random.default_rng(0).random((samples[0].shape[1],))
        super().__init__("the output", weighted_sum(weights), samples)  # unequal rows, unequal sums
        self._samples = samples

    def _describe_many(self, chosen: Ints, others: Ints) -> str:
        if all(chosen % 2):
            return f"is one of {len(chosen)} rows, such as {self._show(chosen[0] // 2)}"
        return "lies in a region chosen from the first sample"

    def _show(self, cut: int) -> str:
        rows = self._samples[int(self.seen[:, 2 * cut + 1].argmax())]
        row = rows[np.argmax(self._values(rows) == self.cuts[cut])]
        return "[" + ", ".join(f"{entry:g}" for entry in row.tolist()) + "]"


def entry(column: int) -> Reader:
    """Reads one entry of each row."""
    return lambda rows: rows[:, column]


def difference(first: int, second: int) -> Reader:
    """Reads one entry minus another, in which noise that they share cancels."""
    return lambda rows: rows[:, first].astype(float) - rows[:, second]


def weighted_sum(weights: Floats) -> Reader:
    """Reads a weighted sum, a column at a time so that equal rows give exactly equal sums."""
    return lambda rows: sum(
        (weights[j] * rows[:, j].astype(float) for j in np.flatnonzero(weights)),
        np.zeros(len(rows)),
    )
