"""Regions cut out by linear inequalities, taken apart one variable at a time.

The first variables are parameters, such as ε, which are never integrated. Boundaries have no mass,
so it does not matter whether an inequality is strict.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from operator import mul
from typing import Any, NamedTuple

from pckv_lib.theory.engine.integrating import sums
from pckv_lib.theory.engine.integrating.sums import Row, Sum, reduced

Cell = frozenset[Row]  # where all of these rows are positive
Pieces = dict[Cell, Sum]  # the total of these sums, each on its own cell; cells may overlap
Bounds = tuple[Row | None, Row | None]  # the rows that stop a variable below and above, if any
EVERYWHERE: Cell = frozenset()


class Tower(NamedTuple):
    """A cell in which each variable runs between two linear forms in the earlier ones."""

    when: Cell  # conditions on the parameters, which may hold for some of their values only
    bounds: tuple[Bounds, ...]

    def point(self, parameters: Iterable, shares: Iterable) -> list:
        """The parameters, and then each variable at this share, from 0 to 1, of its range."""
        values = list(parameters)
        for bounds, t in zip(self.bounds, shares, strict=True):
            low, high = (_root(row, values) for row in bounds)
            if low is None:
                values.append((t / (1 - t) if high is None else high) - (1 - t) / t)
            else:
                values.append(low + (t / (1 - t) if high is None else t * (high - low)))
        return values

    def rays(self) -> list[Row]:
        """With one positive parameter, the tower is the cone that these span."""
        rays: list[Row] = [(1,)]
        for n, (low, high) in enumerate(self.bounds, 1):
            planes = [row for row in (low, high) if row] or [(0,) * n + (1,)]
            rays = [_lifted(ray, row) for ray in rays for row in planes]
            rays += [(0,) * n + (step,) for step, row in ((-1, low), (1, high)) if row is None]
        return list(dict.fromkeys(rays))


def _root(row: Row | None, values: list) -> Any:
    """The last variable's value that makes `row` 0, given those of the others."""
    return None if row is None else -sum(map(mul, row, values)) / row[-1]


def _lifted(ray: Row, row: Row) -> Row:
    """The ray with one more coordinate, which puts it where `row` is 0."""
    pivot, rest = abs(row[-1]), sum(map(mul, row, ray))
    return reduced([*(pivot * x for x in ray), -rest if row[-1] > 0 else rest])


def negated(row: Row) -> Row:
    return tuple([-x for x in row])


@lru_cache(2**16)
def on_plane(row: Row, plane: Row) -> Row:
    """`row` without its last variable, which takes the value that makes `plane` 0."""
    a, b = abs(plane[-1]), row[-1] if plane[-1] > 0 else -row[-1]
    return reduced([a * x - b * y for x, y in zip(row[:-1], plane[:-1], strict=True)])


class Space:
    """`sign` gives 1, 0 or -1 for a form in the parameters, or None if its sign can change."""

    def __init__(self, parameters: int, sign: Callable[[Row], int | None]) -> None:
        self.parameters, self._sign = parameters, cache(sign)
        self._relation = cache(self._compared)
        self.split = lru_cache(2**15)(self._split)

    def narrowed(self, cell: Cell | None, rows: Iterable[Row]) -> Cell | None:
        """The part of the cell where these rows are positive too. None if it is plainly empty."""
        for row in rows:
            if cell is None:
                break
            if any(row[self.parameters :]):
                cell = self._with(cell, row)
            elif (sign := self._sign(row[: self.parameters])) != 1:
                cell = cell | {row} if sign is None else None
        return cell

    def _with(self, cell: Cell, row: Row) -> Cell | None:
        kept = [row]
        for other in cell:
            relation = self._relation(row, other)
            if relation == "excludes":
                return None
            if relation == "follows from":
                return cell
            if relation != "implies":
                kept.append(other)
        return frozenset(kept)

    def _compared(self, row: Row, other: Row) -> str:
        """What one inequality says of another, if their planes are parallel."""
        a, b = next((a, b) for a, b in zip(row[::-1], other[::-1], strict=True) if a)
        ratio = -abs(a) if a * b > 0 else abs(a)
        gap = [abs(b) * x + ratio * y for x, y in zip(row, other, strict=True)]
        if not b or any(gap[self.parameters :]):
            return ""
        sign = self._sign(reduced(gap[: self.parameters]))
        if a * b < 0:
            return "excludes" if sign in (0, -1) else ""
        return "" if sign is None else "implies" if sign < 0 else "follows from"

    def _split(self, cell: Cell) -> list[tuple[Cell, Bounds]]:
        """By which of the last variable's bounds are the tightest: what is left, and those two."""
        rest = frozenset(row[:-1] for row in cell if not row[-1])
        below, above = [row for row in cell if row[-1] > 0], [row for row in cell if row[-1] < 0]
        found: list[tuple[Cell, Bounds]] = []
        open_end: list[Any] = [None]
        for low in below or open_end:
            start = self.narrowed(rest, (on_plane(row, low) for row in below if row != low))
            for high in above or open_end:
                rows = [on_plane(row, high) for row in above if row != high]
                rows += [on_plane(high, low)] if low and high else []
                if (left := self.narrowed(start, rows)) is not None:
                    found.append((left, (low, high)))
        return found

    def towers(self, cell: Cell, variables: int) -> Iterator[Tower]:
        """The cell, which has so many variables after the parameters, cut into towers."""
        if not variables:
            yield Tower(cell, ())
            return
        for left, bounds in self.split(cell):
            for when, earlier in self.towers(left, variables - 1):
                yield Tower(when, (*earlier, bounds))

    def integrated(self, pieces: Pieces) -> Pieces:
        """The integral over the last variable."""
        found: Pieces = defaultdict(dict)
        for cell, f in pieces.items():
            if parts := self.split(cell):
                primitive = sums.antiderivative(f)
                ends = {row for _, bounds in parts for row in bounds if row}
                values = {row: sums.on_plane(primitive, row) for row in ends}
            for left, (low, high) in parts:
                if high:
                    sums.collected(values[high].items(), found[left])
                if low:
                    sums.collected(((t, -c) for t, c in values[low].items()), found[left])
        return {cell: f for cell, f in found.items() if f}

    def restricted(self, pieces: Pieces, plane: Row) -> Pieces:
        """The pieces where `plane` is 0, which settles the last variable."""
        found: Pieces = defaultdict(dict)
        for cell, f in pieces.items():
            left = self.narrowed(EVERYWHERE, (on_plane(row, plane) for row in cell))
            if left is not None:
                sums.collected(sums.on_plane(f, plane).items(), found[left])
        return found

    def multiplied(self, pieces: Pieces, factors: Pieces) -> Pieces:
        found: Pieces = defaultdict(dict)
        for cell, f in pieces.items():
            for rows, g in factors.items():
                if (both := self.narrowed(cell, rows)) is not None:
                    sums.collected(sums.times(f, g).items(), found[both])
        return found
