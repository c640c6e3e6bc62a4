"""(ε, δ) at numbers: the least δ is the most by which P(S) passes e^ε·Q(S), over sets S."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count, permutations
from typing import Any, NamedTuple

from pckv_lib.theory.engine.tracing.assumptions import PRECISE, Refusal
from pckv_lib.theory.engine.tracing.findings import MAX_ROUNDING, allowance, filled
from pckv_lib.theory.engine.tracing.outcomes import Continuous, mapped
from pckv_lib.theory.engine.tracing.progress import Progress
from pckv_lib.theory.engine.tracing.ratios import Parts, by_shape, mass
from pckv_lib.theory.engine.tracing.walk import Tables
from pckv_lib.theory.witness import Witness

TIE = PRECISE.mpf(10) ** -30  # the sums have 40 digits; what agrees to 30 is taken as equal
LARGEST = 1e9  # a cost above this is infinite
WITHOUT_DELTA = (
    "Leave out `delta=`: Laplace noise is then read in any use, and a pass covers any δ."
)


@dataclass(frozen=True)
class Beyond:
    """An entry of a report that lies on one side of `edge`."""

    edge: float
    above: bool

    def __repr__(self) -> str:
        return f"any number {'above' if self.above else 'below'} {self.edge:.8g}"


@dataclass(frozen=True)
class Some:
    """Those reports of this shape that are over e^ε times as likely from the first input."""

    shape: Any

    def __repr__(self) -> str:
        return f"some of {self.shape}"


class Part(NamedTuple):
    """Reports of one shape, which two inputs give with the chances p and q."""

    shape: Any
    p: Any
    q: Any
    family: str = ""  # of the noise, if the centres differ
    distance: Any = 0  # between the centres, in units of the noise's scale
    axis: tuple = ()  # if one entry tells: its number, its centre, and a scale away from the other

    def _lead(self, budget: Any) -> Any:
        return PRECISE.log(self.p) - PRECISE.log(self.q) - budget

    def _start(self, budget: Any) -> Any:
        """Where the ratio passes e^ε: in scales from the first centre, away from the second."""
        lead, s = self._lead(budget), self.distance
        return -(lead / s + s / 2) if self.family == "Normal" else -(lead + s) / 2

    def worst(self, budget: Any) -> tuple[Any, Any]:
        """The two chances of the reports that are more than e^ε times as likely from the first."""
        p, q, s = self.p, self.q, self.distance
        lead, start = self._lead(budget), self._start(budget)
        if self.family == "Normal":
            return p * PRECISE.ncdf(-start), q * PRECISE.ncdf(-start - s)
        if lead + s <= TIE:
            return 0, 0
        if lead >= s:
            return p, q
        if self.family != "Laplace":
            reason = "δ is found for Laplace noise only if neighbours differ in one entry"
            raise Refusal(reason, fix=WITHOUT_DELTA)
        return p * (1 - PRECISE.exp(start) / 2), q * PRECISE.exp(-start - s) / 2

    def tail(self, report: Any, budget: Any) -> Any:
        """`report`, narrowed to those that `worst` counts."""
        if not self.axis:
            return Some(report)
        entry, centre, step = self.axis
        beyond, n = Beyond(float(centre + step * self._start(budget)), step > 0), count()
        return mapped(report, lambda y: beyond if y == Continuous() and next(n) == entry else y)


def _delta(parts: list[Part], budget: Any) -> Any:
    return sum(p - PRECISE.exp(budget) * q for p, q in (part.worst(budget) for part in parts))


class Slack:
    """What the tables come to at their setting's budget, with this δ."""

    formula = None
    least_delta = 0.0

    def __init__(self, tables: Tables, near: Sequence[set[int]] | None, delta: float) -> None:
        self._tables, self._setting, self._budget = tables, tables.setting, tables.setting.probe
        self._delta = self._value(self._setting.number(delta))
        shapes, part = by_shape(tables), cache(self._part)
        inputs = permutations(range(len(tables.laws)), 2)
        pairs = [(x, other) for x, other in inputs if near is None or other in near[x]]
        with Progress("Comparing") as progress:
            self._pairs = {
                (x, other): [
                    Part(shape, *part(given[x], given[other]))
                    for (shape, _), given in shapes.items()
                    if given[x]
                ]
                for x, other in progress.each(pairs, len(pairs) * len(shapes))
            }

    def _value(self, expr: Any) -> Any:
        return self._setting.value(expr, self._budget)

    def _part(self, one: Parts, other: Parts) -> tuple:
        p, q = (self._value(mass(parts, self._tables.integrator)) for parts in (one, other))
        spreads = [spread for spread, _ in (*one, *other) if spread]
        if one == other or not (spreads and p and q):
            return (p, q) if p else (p, PRECISE.one)
        own, theirs, *more = spreads
        noises = list(zip(own.noises, theirs.noises, strict=False))
        if (
            more
            or not noises
            or own.links != theirs.links
            or any(a.family != b.family or self._value(a.scale - b.scale) for a, b in noises)
        ):
            reason = "δ is found for discrete reports, and for added noise of one scale"
            is_normal = any(draw[0] == "Normal" for x in spreads for draw in x.system.draws)
            raise Refusal(reason, fix="" if is_normal else WITHOUT_DELTA)
        gaps = [self._value((a.centre - b.centre) / a.scale) for a, b in noises]
        moved = [j for j, gap in enumerate(gaps) if gap]
        families, distances = [own.noises[j].family for j in moved], [abs(gaps[j]) for j in moved]
        if len(moved) == 1:
            noise = own.noises[j := moved[0]]
            axis = j, self._value(noise.centre), self._value(noise.scale) * PRECISE.sign(gaps[j])
            return p, q, noise.family, distances[0], () if own.links[j] else axis
        if "Normal" not in families:
            return p, q, "several", sum(distances)
        if "Laplace" in families:
            raise Refusal("δ is not found for Laplace and normal noise together")
        return p, q, "Normal", PRECISE.norm(distances)

    def leaks(self) -> Iterator[Witness]:
        """A witness whose report lists a set of reports. It ends only if there is none."""
        budget, spare = self._value(self._budget), allowance(self._tables, self._budget)

        def exceeds(parts: list[Part], spare: float) -> bool:
            return _delta(parts, budget + spare) > self._delta * (1 + TIE + spare)

        (x, other), parts = max(self._pairs.items(), key=lambda item: _delta(item[1], budget))
        self.least_delta = float(_delta(parts, budget))
        if exceeds(parts, spare):
            reports, p, q = [], 0, 0
            for part in parts:
                own, theirs = part.worst(budget)
                report = filled(part.shape, [], self._tables, self._budget)
                reports += [report if own == part.p else part.tail(report, budget)] if own else []
                p, q = p + own, q + theirs
            inputs = self._tables.inputs
            yield Witness(inputs[x], inputs[other], reports, float(p), float(q), float(budget))
        if any(exceeds(parts, min(spare, MAX_ROUNDING)) for parts in self._pairs.values()):
            raise Refusal("whether it keeps to δ turns on the rounding of its floats")

    def cost(self, _: float) -> float:
        """The least ε that goes with this δ, by bisection."""
        cost, allowed = 0.0, self._delta * (1 + TIE)
        for parts in self._pairs.values():
            if _delta(parts, cost) > allowed:
                if _delta(parts, LARGEST) > allowed:
                    return math.inf
                low, cost = cost, LARGEST
                while cost - low > 1e-13 * cost:
                    middle = (low + cost) / 2
                    low, cost = (middle, cost) if _delta(parts, middle) > allowed else (low, middle)
        return cost
