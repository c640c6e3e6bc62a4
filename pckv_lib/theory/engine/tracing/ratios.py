"""How much likelier a report can be from one input than from its neighbour."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import permutations
from typing import Any, NamedTuple

import sympy as sp

from pckv_lib.theory.engine.integrating.regions import Densities, Region
from pckv_lib.theory.engine.integrating.systems import Integrator
from pckv_lib.theory.engine.tracing.outcomes import Noisy, Spread
from pckv_lib.theory.engine.tracing.progress import Progress
from pckv_lib.theory.engine.tracing.standins import ZERO, holds
from pckv_lib.theory.engine.tracing.walk import Tables

Parts = frozenset[tuple[Spread | None, sp.Expr]]  # what one input gives of one shape, and how often
Sample = tuple[list[sp.Expr], sp.Expr, sp.Expr]  # a report's noisy entries, and both densities
MAX_REGIONS = 150_000
NUDGES = [
    sp.Rational(1, n) for n in (2, 4, 10, 100, 10**4, 10**8, 10**16)
]  # from a corner into its region


class Pair(NamedTuple):
    """Two neighbouring inputs by their numbers, and the shape of a report."""

    one: int
    other: int
    shape: Any


class Ratio(NamedTuple):
    """The first input gives a report with probability p, and the other with q.

    For a real-valued report, p/q is a ratio of densities or a limit of one, and `samples` gives
    reports that come ever closer to it. It counts at the budgets that make all of `when` positive.
    """

    pair: Pair
    p: sp.Expr
    q: sp.Expr
    samples: Callable[[], Iterator[Sample]] | None = None
    when: tuple[sp.Expr, ...] = ()


def by_shape(tables: Tables) -> dict[tuple, list[Parts]]:
    """For each shape and kind of report, what each input gives. Different ones never coincide."""
    expression, intern = cache(tables.expression), dict[Parts, Parts]()
    found: dict[tuple, list[Parts]] = defaultdict(lambda: [frozenset()] * len(tables.laws))
    for x, law in enumerate(tables.laws):
        for (shape, kinds, spread), chance in law.items():
            parts = found[shape, kinds][x] | {(spread, expression(chance))}
            found[shape, kinds][x] = intern.setdefault(parts, parts)
    return found


class Ratios:
    """At every ε, the largest ratio is among `ratios`, or else lies inside one of `regions`."""

    def __init__(self, tables: Tables, near: Sequence[set[int]] | None) -> None:
        self._integrator, self._setting = tables.integrator, tables.setting
        self._found: dict[tuple, Ratio] = {}
        self.regions: list[tuple[Pair, Region]] = []
        self._loss = cache(self._shift)
        work, compared = [], set()
        for (shape, _), given in by_shape(tables).items():
            holders = defaultdict(list)
            for x, parts in enumerate(given):
                holders[parts].append(x)
            densities = cache(partial(self._densities, list(holders)))
            for one, other in permutations(holders, 2):
                new = one and (one, other) not in compared
                if new and (inputs := _neighbours(holders[one], holders[other], near)):
                    compared.add((one, other))
                    work.append((Pair(inputs[0], inputs[1], shape), one, other, densities))
        noisy = sum(spread is not None for _, one, *_ in work for spread, _ in one)
        with Progress("Comparing") as progress:
            for job in progress.each(work, 4 * noisy):
                for ratio in self._compared(*job):
                    self._found.setdefault((ratio.p, ratio.q, ratio.when), ratio)
        self.ratios = list(self._found.values())

    def _densities(self, every: list[Parts]) -> Densities:
        return Densities(self._integrator, [_mixture(parts) for parts in every if parts])

    def _compared(
        self, pair: Pair, one: Parts, other: Parts, densities: Callable[[], Densities]
    ) -> Iterator[Ratio]:
        (spread, p), *more = one
        if not other:
            yield Ratio(pair, mass(one, self._integrator), ZERO)
            return
        (theirs, q), *others = other
        if spread is None or theirs is None:
            yield Ratio(pair, p, q)
        elif (
            not (more or others)
            and spread.noises
            and theirs.noises
            and spread.links == theirs.links
        ):
            yield self._of_noises(pair, spread, p, theirs, q)
        else:
            for region in densities().regions(_mixture(one), _mixture(other)):
                if self._setting.rounding and region.is_sliver():
                    continue
                if (ends := corners(pair, region)) is None:
                    self.regions.append((pair, region))
                if len(self.regions) > MAX_REGIONS:
                    fix = "Try fewer inputs, or shorter ones."
                    self._setting.refuse("its densities have too many pieces to compare", fix=fix)
                yield from ends or ()

    def _shift(self, own: Noisy, theirs: Noisy) -> tuple[sp.Expr, sp.Expr, bool]:
        """The distance in their scales, our scale over theirs, and whether it is larger."""
        gap, setting = own.centre - theirs.centre, self._setting
        distance = gap if holds(gap, False, setting) else -gap
        heavier = holds(own.scale - theirs.scale, True, setting)
        return distance / theirs.scale, own.scale / theirs.scale, heavier

    def _of_noises(self, pair: Pair, own: Spread, p: sp.Expr, theirs: Spread, q: sp.Expr) -> Ratio:
        """In each entry the ratio is largest at the first centre, unless that tail is heavier."""
        noises = list(zip(own.noises, theirs.noises, strict=True))
        shifts, scales, heavier = zip(*(self._loss(*two) for two in noises), strict=True)

        def samples() -> Iterator[Sample]:
            for far in [0] if not any(heavier) else (10**n for n in range(30)):
                new = [
                    a.centre + far * a.scale * int(h)
                    for (a, _), h in zip(noises, heavier, strict=True)
                ]
                point: list[sp.Expr] = []
                for y, links in zip(new, own.links, strict=True):
                    point.append(y + sum(c * point[j] for j, c in links))
                f, g = (math.prod(map(Noisy.density, x.noises, new)) for x in (own, theirs))
                yield point, p * f, q * g

        if any(heavier):
            return Ratio(pair, p, ZERO, samples)
        return Ratio(pair, p * sp.exp(sp.Add(*shifts)), q * sp.Mul(*scales), samples)


def mass(parts: Parts, integrator: Integrator) -> sp.Expr:
    """The chance of a report of this shape, whatever its noisy entries are."""
    return sp.Add(
        *(p * integrator.chance([x.system]) if x and not x.noises else p for x, p in parts)
    )


def corners(pair: Pair, region: Region, any_shape: bool = False) -> list[Ratio] | None:
    """The ratios at a region's corners. None if a larger may lie between, unless `any_shape`."""

    def samples(corner: tuple[int, ...]) -> Iterator[Sample]:
        for nudge in NUDGES:
            # The later variables were taken to their ends first, so they must lie nearer to them.
            yield region.at([abs(side - nudge ** (j + 1)) for j, side in enumerate(corner)])

    if (ends := region.ends(any_shape)) is None:
        return None
    return [
        Ratio(pair, p, q, partial(samples, corner), tuple(region.when)) for p, q, corner in ends
    ]


def _mixture(parts: Parts) -> Any:
    return frozenset((spread.system, chance) for spread, chance in parts if spread)


def _neighbours(ones: list[int], others: list[int], near: Sequence[set[int]] | None) -> Any:
    for x in ones:
        if found := others if near is None else near[x].intersection(others):
            return x, min(found)
    return None
