"""Where one piecewise density is largest against another."""

import math
from collections.abc import Iterator, Sequence
from functools import reduce
from typing import Any, NamedTuple

import numpy as np
import sympy as sp

from pckv_lib.theory.engine.integrating import sums
from pckv_lib.theory.engine.integrating.positivity import nonnegative_on
from pckv_lib.theory.engine.integrating.sums import Row, Sum
from pckv_lib.theory.engine.integrating.systems import Integrator, System, ordered
from pckv_lib.theory.engine.integrating.towers import EVERYWHERE, Cell, Space, Tower, negated
from pckv_lib.theory.symbols import epsilon

Weighted = dict[sp.Expr, Sum]  # the total of each weight times its sum
Mixture = frozenset[tuple[System, sp.Expr]]  # systems with their weights
SHARES = np.array([1e-4, 0.003, 0.03, *np.linspace(0.1, 0.9, 9), 0.95, 0.98, 0.995, 0.9999])
MAX_RAYS = 10  # of a cone: each one multiplies the work of the sign test
HALVINGS = 2  # of a cone on which the sign test fails


class Densities:
    """The densities of several mixtures with the same entries, all in the same variables."""

    def __init__(self, integrator: Integrator, mixtures: Sequence[Mixture]) -> None:
        self.integrator = integrator
        systems = list({system for each in mixtures for system, _ in each})
        self.units = integrator.units(systems)
        self._rational = {system: integrator.rational(system, self.units) for system in systems}
        self.parameters = ordered(x for each in self._rational.values() for x in each.parameters)
        self._space: Space = integrator.space(self.parameters)
        self._cells = {mixture: self._disjoint(mixture) for mixture in mixtures}

    def _disjoint(self, mixture: Mixture) -> list[tuple[Cell, Weighted]]:
        """The density on cells that cover the space and do not overlap."""
        cells: list[tuple[Cell, Weighted]] = [(EVERYWHERE, {})]
        for system, chance in mixture:
            found = self._rational[system]
            weight = chance / sp.Mul(*found.scales)
            for rows, f in self.integrator.density(system, found, self.parameters).items():
                cells = [part for cell in cells for part in self._overlaid(*cell, rows, weight, f)]
        return cells

    def _overlaid(
        self, cell: Cell, before: Weighted, rows: Cell, weight: sp.Expr, f: Sum
    ) -> Iterator[tuple[Cell, Weighted]]:
        if (inside := self._narrowed(cell, *rows)) is None:
            yield cell, before
            return
        yield inside, {**before, weight: sums.plus(before.get(weight, {}), f)}
        rows_in_order = sorted(rows)
        for i, row in enumerate(rows_in_order):
            if (outside := self._narrowed(cell, *rows_in_order[:i], negated(row))) is not None:
                yield outside, before

    def _narrowed(self, cell: Cell, *rows: Row) -> Cell | None:
        part = self._space.narrowed(cell, rows)
        return part if part is not None and any(self._space.towers(part, len(self.units))) else None

    def regions(self, one: Mixture, other: Mixture) -> Iterator["Region"]:
        """They cover all the points at which the first density is not 0."""
        for cell, f in self._cells[one]:
            for rows, g in self._cells[other] if f else ():
                if (both := self._space.narrowed(cell, rows)) is not None:
                    for tower in self._space.towers(both, len(self.units)):
                        yield Region(f, g, tower, self)


class End(NamedTuple):
    """The two densities at a corner of a region, or numbers in their limiting ratio there."""

    p: sp.Expr
    q: sp.Expr
    corner: tuple[int, ...]  # 0 for the low end of each variable, and 1 for the high end


class Region(NamedTuple):
    """A tower on which each of two densities, f and g, has one formula."""

    f: Weighted
    g: Weighted
    tower: Tower
    densities: Densities

    @property
    def when(self) -> list[sp.Expr]:
        """The region is there at the budgets which make all of these positive."""
        return [Integrator.form(row, self.densities.parameters) for row in self.tower.when]

    def ends(self, any_shape: bool = False) -> list[End] | None:
        """The corners. None if f/g may be larger in between, unless `any_shape`."""
        found = [(self.f, self.g, tuple[int, ...]())]
        for bounds in reversed(self.tower.bounds):
            if not (any_shape or all(_monotone(f, g) for f, g, _ in found)):
                return None
            found = [
                (*_at_end(f, g, bounds[side], side), (side, *corner))
                for f, g, corner in found
                for side in ((0, 1) if len(_shapes(f, g)) > 1 else (0,))
            ]
        integrator, at = self.densities.integrator, self.densities.parameters

        def total(h: Weighted) -> sp.Expr:
            return sp.Add(
                *(w * integrator.expression(frozenset(s.items()), at) for w, s in h.items())
            )

        return [End(total(f), total(g), corner) for f, g, corner in found]

    def within(self, bound: sp.Expr) -> bool:
        """Whether f ≤ bound·g was proved, throughout the region and for every ε."""
        setting = self.densities.integrator.setting
        parts = [(-w, s) for w, s in self.f.items()] + [(bound * w, s) for w, s in self.g.items()]
        weights: list[Any] = [setting.quotient(w) for w, _ in parts]
        rays = self.tower.rays()
        if self.densities.parameters != (epsilon,) or None in weights or len(rays) > MAX_RAYS:
            return False
        bottoms = {frozenset(bottom.items()): bottom for _, bottom in weights}.values()
        gap: Sum = {}
        for (top, bottom), (_, s) in zip(weights, parts, strict=True):
            cleared = reduce(sums.times, (b for b in bottoms if b != bottom), top)
            gap = sums.plus(gap, sums.times(sums.widened(cleared, len(self.tower.bounds)), s))
        return _proved(gap, rays, HALVINGS)

    def at(self, shares: Sequence[sp.Expr]) -> tuple[list[sp.Expr], sp.Expr, sp.Expr]:
        """The entries at this place in the tower, and the two densities there, exactly."""
        parameters, units = self.densities.parameters, self.densities.units
        values = self.tower.point(parameters, shares)
        p, q = (
            sp.Add(*(w * sums.expression(s, values) for w, s in h.items())) / sp.Mul(*units)
            for h in (self.f, self.g)
        )
        return [y * unit for y, unit in zip(values[len(parameters) :], units, strict=True)], p, q

    def is_sliver(self) -> bool:
        """Whether it is only as wide, and as likely, as a gap that rounded floats can leave."""
        setting, size = self.densities.integrator.setting, len(self.tower.bounds)
        budgets = [setting.at] if setting.at else [setting.probe, sp.Rational(53, 7)]

        def thin(j: int, budget: sp.Expr) -> bool:
            values = [setting.value(x, budget) for x in self.densities.parameters]
            ends = [[end if i == j else sp.S.Half for i in range(size)] for end in (0, 1)]
            low, high = (self.tower.point(values, map(float, x))[j - size] for x in ends)
            unit = setting.value(self.densities.units[j], budget)
            if (width := abs(high - low) * unit) > 1e-14 * max(abs(high) * unit, setting.largest):
                return False
            return all(width * setting.value(self.at(x)[1], budget) < 1e-13 for x in ends)

        bounded = (j for j, bounds in enumerate(self.tower.bounds) if all(bounds))
        return any(all(thin(j, budget) for budget in budgets) for j in bounded)

    def peak(self, budget: sp.Expr, zooms: int = 0) -> tuple[float, list[float]]:
        """The largest ln(f/g) that a search in floats finds, and the shares that give it."""
        setting = self.densities.integrator.setting
        parameters = [float(setting.value(x, budget)) for x in self.densities.parameters]
        f, g = (_in_floats(h, lambda w: setting.log(w, budget)) for h in (self.f, self.g))
        size = len(self.tower.bounds)
        best, shares = -math.inf, [0.5] * size
        for j in list(range(size)) * size:
            tried = SHARES
            for _ in range(zooms + 1):
                point = self.tower.point(parameters, [*shares[:j], tried, *shares[j + 1 :]])
                points = np.array(np.broadcast_arrays(*point))
                losses = np.nan_to_num(f(points) - g(points), nan=-np.inf, neginf=-np.inf)
                if losses[i := int(losses.argmax())] >= best:
                    best, shares[j] = float(losses[i]), float(tried[i])
                tried = np.linspace(tried[max(i - 1, 0)], tried[min(i + 1, len(tried) - 1)], 33)
        return best, shares


def _shapes(f: Weighted, g: Weighted) -> set[tuple[Any, int]]:
    """The rate and the power with which the last variable enters each term."""
    return {_shape(term) for h in (f, g) for s in h.values() for term in s}


def _shape(term: sums.Term) -> tuple[Any, int]:
    return sp.QQ(term[0][-1], term[0][0]), term[1][-1]


def _monotone(f: Weighted, g: Weighted) -> bool:
    """With two shapes, f/g is (a + b·u)/(c + d·u) for some u that rises with the last variable."""
    shapes = _shapes(f, g)
    return len(shapes) <= 2 and all(n == 0 or (n == 1 and (r, 0) in shapes) for r, n in shapes)


def _at_end(f: Weighted, g: Weighted, row: Row | None, side: int) -> tuple[Weighted, Weighted]:
    """f and g at one end of the last variable's range, but for a factor that they share."""
    shapes = _shapes(f, g)
    if not shapes:
        return f, g
    if row is None or len(shapes) == 1:
        outward = 1 if side else -1
        top = max(shapes, key=lambda shape: (outward * shape[0], shape[1]))
        sign = outward ** top[1] if row is None else 1

        def leading(s: Sum) -> Sum:
            kept = ((term, c) for term, c in s.items() if _shape(term) == top)
            return {(sums.reduced(e[:-1]), n[:-1]): sign * c for (e, n), c in kept}

        if row is None or top[1] == 0:
            return {w: leading(s) for w, s in f.items()}, {w: leading(s) for w, s in g.items()}
    inward = (0,) * (len(row) - 1) + (-1 if side else 1,)
    while True:  # where both vanish, l'Hôpital's rule
        p, q = ({w: sums.on_plane(s, row) for w, s in h.items()} for h in (f, g))
        if any(p.values()) or any(q.values()):
            return p, q
        f, g = ({w: sums.derivative(s, inward) for w, s in h.items()} for h in (f, g))


def _proved(gap: Sum, rays: list[Row], halvings: int) -> bool:
    """The sign test depends on the order of the rays, and does better on a narrower cone."""
    if nonnegative_on(gap, rays) or nonnegative_on(gap, rays[::-1]):
        return True
    if not halvings or not all(nonnegative_on(gap, [ray]) for ray in rays):
        return False
    first, *others, last = rays
    middle = sums.reduced([a + b for a, b in zip(first, last, strict=True)])
    halves = ([*others, first, middle], [*others, middle, last])
    return all(_proved(gap, half, halvings - 1) for half in halves)


def _in_floats(h: Weighted, log: Any) -> Any:
    """A function from columns of variables to ln h, which is NaN where too many digits cancel."""
    terms = [(float(log(w)), *term, float(c)) for w, s in h.items() for term, c in s.items()]
    if not terms:
        return lambda points: np.full(points.shape[1], -np.inf)
    logs, exponents, powers, coefficients = (np.array(x, float) for x in zip(*terms, strict=True))
    rates = exponents[:, 1:] / exponents[:, :1]

    def value(points: Any) -> Any:
        growth = rates @ points + logs[:, None]
        top = growth.max(axis=0)
        parts = coefficients[:, None] * (points ** powers[:, :, None]).prod(axis=1)
        parts *= np.exp(growth - top)
        total = parts.sum(axis=0)
        return top + np.log(np.where(total > 1e-6 * np.abs(parts).sum(axis=0), total, np.nan))

    return value
