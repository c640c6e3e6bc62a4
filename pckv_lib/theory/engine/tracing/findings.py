"""Whether all the ratios are within e^ε: a proof for each, or a budget and a report that fail."""

import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from typing import Any

import numpy as np
import sympy as sp

from pckv_lib.theory.engine.integrating import positivity
from pckv_lib.theory.engine.integrating.regions import Region
from pckv_lib.theory.engine.tracing.assumptions import FLOAT_ERROR, Refusal, cancelled
from pckv_lib.theory.engine.tracing.outcomes import Continuous, Tied, mapped
from pckv_lib.theory.engine.tracing.progress import Progress
from pckv_lib.theory.engine.tracing.ratios import Pair, Ratio, Ratios, Sample, corners
from pckv_lib.theory.engine.tracing.standins import ONE
from pckv_lib.theory.engine.tracing.walk import Tables
from pckv_lib.theory.symbols import epsilon
from pckv_lib.theory.witness import Witness

BUDGETS = (1.0, 0.1, 5.0, 15.0, 0.001, 50.0)  # where a witness is looked for first
MAX_ROUNDING = 1e-6  # the most that is put down to the rounding of floats
MAX_FORMULAS = 8  # in a cost that is the largest of several


def finest(tables: Tables, budget: sp.Expr) -> float:
    """The least scale of any noise."""
    forms = (form for each in tables.systems for form in each.conditions + each.entries)
    scales = {c for _, terms in forms for _, c in terms}
    sizes = (abs(float(tables.setting.value(c, budget))) for c in scales)
    return min(filter(None, sizes), default=math.inf)


def allowance(tables: Tables, budget: sp.Expr, chances: bool = True) -> float:
    """How far rounded floats can move a cost: as centres of noise, and perhaps as `chances`."""
    setting = tables.setting
    if not setting.rounding:
        return 0.0
    error = (setting.rounding if chances else FLOAT_ERROR) * (1 + float(budget))
    return min(
        (error + FLOAT_ERROR * setting.largest / finest(tables, budget)) * (tables.depth + 1), 0.01
    )


def filled(shape: Any, point: Sequence[float], tables: Tables, budget: sp.Expr) -> Any:
    """A report of this shape in plain numbers, with these, if any, for its noisy entries."""
    values = iter(point)

    def number(item: Any) -> Any:
        if isinstance(item, Tied) and point:
            return number(item.shift) + sum(number(c) * point[j] for j, c in item.links)
        if isinstance(item, Continuous):
            return next(values, item)
        return float(tables.setting.value(item, budget)) if isinstance(item, sp.Expr) else item

    return mapped(shape, number)


class Findings:
    """What the ratios of some tables come to, for every ε or at their setting's one budget."""

    def __init__(self, tables: Tables, near: Sequence[set[int]] | None) -> None:
        self._tables, self._setting = tables, tables.setting
        found = Ratios(tables, near)
        at = self._setting.at
        self._budgets = [at] if at else [self._setting.number(budget) for budget in BUDGETS]
        self._regions = found.regions
        self._peaks, self.cost = cache(self._search), cache(self._cost)
        self._ratios = self._worst_first(found.ratios, self._budgets[0])

    def _loss(self, ratio: Ratio, budget: sp.Expr) -> Any:
        """ln(p/q), or -inf if the report does not occur at this budget."""
        setting = self._setting
        if setting.value(ratio.p, budget) <= 0 or any(
            setting.value(x, budget) <= 0 for x in ratio.when
        ):
            return -math.inf
        return setting.log(ratio.p, budget) - setting.log(ratio.q, budget)

    def _worst_first(self, ratios: list[Ratio], budget: sp.Expr) -> list[Ratio]:
        """Among equals the first stays first, but a report with a probability is the plainer."""
        return sorted(ratios, key=lambda r: (-float(self._loss(r, budget)), r.samples is not None))

    def leaks(self) -> Iterator[Witness]:
        """Witnesses, the plainest first. It ends only if there are none, and all was proved."""
        setting, allowed, first = self._setting, sp.exp(epsilon), self._budgets[0]
        for ratio in self._ratios[:1]:
            yield from self._exceeding(ratio, self._budgets[:1])
        for loss, pair, region in self._peaks(first):
            if loss > first + 1e-9:
                yield from self._inside(pair, region, [first])
        for ratio in self._ratios[:1]:
            yield from self._exceeding(ratio, self._budgets[1:])
        unproved, loose = False, self._loose()
        work = len(self._ratios) + sum(3 ** len(region.tower.bounds) for _, region in self._regions)
        with Progress("Proving") as progress:
            for item in progress.each([*self._ratios, *self._regions], work):
                if not unproved and self._within(item, allowed):
                    continue
                if isinstance(item, Ratio):
                    yield from self._exceeding(item, self._budgets)
                    yield from self._exceeding(item, self._dips(item))
                else:
                    yield from self._inside(item[0], item[1], self._budgets)
                unproved = unproved or not (loose and self._within(item, loose))
        if unproved:
            why = (
                "the rounding of its floats" if setting.rounding else "a ratio that was not bounded"
            )
            raise Refusal(f"whether it costs more than ε turns on {why}", symbolic=True)

    def _within(self, item: Any, bound: sp.Expr) -> bool:
        if isinstance(item, Ratio):
            return self._setting.at_most(item.p, item.q, bound)
        return item[1].within(bound)

    def _loose(self) -> sp.Expr | None:
        """e^ε and what is put down to rounding, which for every ε is nearly all a share of ε."""
        at = self._setting.at
        spare = min(allowance(self._tables, at or ONE, chances=bool(at)), MAX_ROUNDING)
        least = 1 if at else 1 + sp.Rational(FLOAT_ERROR) * (self._tables.depth + 1)
        return least * sp.exp(epsilon * (1 + sp.Rational(spare) / (at or 1))) if spare else None

    def _dips(self, ratio: Ratio) -> list[sp.Expr]:
        """A budget at which this ratio is above e^ε, if the sign test finds one."""
        gap = self._setting.gap((sp.exp(epsilon), ratio.q), (ratio.p, ONE))
        with suppress(positivity.Unsettled):
            if gap and not self._setting.at and (point := positivity.dip(gap)):
                return [self._setting.number(float(f"{float(point):.9g}")), sp.Rational(point)]
        return []

    def _too_large(self, p: sp.Expr, q: sp.Expr, budget: sp.Expr) -> bool:
        spare = sp.Rational(allowance(self._tables, budget))
        return self._setting.value(p - sp.exp(epsilon + spare) * q, budget) > 0

    def _exceeding(self, ratio: Ratio, budgets: list[sp.Expr]) -> Iterator[Witness]:
        for budget in budgets:
            near = self._loss(ratio, budget) > float(budget) - 1e-9
            if near and self._too_large(ratio.p, ratio.q, budget):
                samples = ratio.samples() if ratio.samples else [([], ratio.p, ratio.q)]
                yield from self._confirmed(ratio.pair, samples, budget)

    def _peak(self, region: Region, budget: sp.Expr, zooms: int = 0) -> tuple[float, list[float]]:
        if any(self._setting.value(x, budget) <= 0 for x in region.when):
            return -math.inf, []
        with np.errstate(all="ignore"):
            return region.peak(budget, zooms)

    def _search(self, budget: sp.Expr) -> list[tuple[float, Pair, Region]]:
        """Each region with a rough figure for its largest loss, the largest first."""
        with Progress("Searching") as progress:
            regions = progress.each(self._regions, 4 * len(self._regions))
            peaks = [(self._peak(region, budget)[0], pair, region) for pair, region in regions]
        return sorted(peaks, key=lambda peak: -peak[0])

    def _inside(self, pair: Pair, region: Region, budgets: list[sp.Expr]) -> Iterator[Witness]:
        for budget in budgets:
            for ratio in corners(pair, region, any_shape=True) or ():
                yield from self._exceeding(ratio, [budget])
            loss, shares = self._peak(region, budget, zooms=2)
            if loss > budget:
                yield from self._confirmed(
                    pair, [region.at(list(map(sp.Rational, shares)))], budget
                )

    def _confirmed(
        self, pair: Pair, samples: Iterable[Sample], budget: sp.Expr
    ) -> Iterator[Witness]:
        """Whatever found it, a witness is checked in exact arithmetic at one report."""
        for point, p, q in samples:
            if self._too_large(p, q, budget):
                *numbers, p, q = (float(self._setting.value(x, budget)) for x in (*point, p, q))
                report = filled(pair.shape, numbers, self._tables, budget)
                x, other = self._tables.inputs[pair.one], self._tables.inputs[pair.other]
                yield Witness(x, other, report, p, q, float(budget), bool(point))
                return

    @cached_property
    def _with_corners(self) -> list[Ratio]:
        more = (r for item in self._regions for r in corners(*item, any_shape=True) or ())
        distinct = {(r.p, r.q, r.when): r for r in more}
        return self._worst_first([*self._ratios, *distinct.values()], self._budgets[0])

    def _cost(self, budget: float) -> float:
        """Exact, but for a peak inside a region, which is found by a search."""
        at = self._setting.at or self._setting.number(budget)
        cost = float(max([0, *(self._loss(ratio, at) for ratio in self._with_corners)]))
        for rough, _, region in self._peaks(at) if cost < math.inf else ():
            if rough > cost - 0.05:
                peak = self._peak(region, at, zooms=4)[0]
                cost = peak if peak > cost + 1e-9 else cost
        return cost

    def worst_is_short(self) -> bool:
        """Whether `formula` looks quick to find, and short enough to read."""
        sizes = (sp.count_ops(cancelled(r.p / r.q)) for r in self._ratios[:1] if r.q != 0)
        return not self._regions and len(self._ratios) <= 300 and sum(sizes) <= 20

    @cached_property
    def formula(self) -> sp.Expr | None:
        """The cost, from the ratios that no other was proved to bound. None if it has no one."""
        setting, kept = self._setting, list[Ratio]()
        for ratio in sorted(self._with_corners, key=lambda ratio: bool(ratio.when)):
            if setting.sign(ratio.p) == 0:
                continue
            if not ratio.when and setting.sign(ratio.q) == 0:
                return sp.oo
            if not any(setting.at_most(ratio.p, ratio.q, top.p, top.q) for top in kept):
                if ratio.when or len(kept) == MAX_FORMULAS:
                    return None
                kept.append(ratio)
        bounds = [cancelled(ratio.p / ratio.q) for ratio in kept] or [ONE]
        if not all(any(map(region.within, bounds)) for _, region in self._regions):
            return None
        costs = list(map(self._logarithm, bounds))
        return costs[0] if len(costs) == 1 else sp.Max(*costs, evaluate=False)

    def _logarithm(self, ratio: sp.Expr) -> sp.Expr:
        top, bottom = sp.fraction(ratio)
        if self._setting.quotient(bottom) and self._setting.always(bottom, True):
            return sp.expand_log(sp.log(top) - sp.log(bottom))
        return sp.expand_log(sp.log(ratio))
