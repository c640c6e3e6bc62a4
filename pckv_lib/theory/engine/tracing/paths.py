"""One run of the traced code: the choices that it made, and what they say of its draws."""

import math
import operator
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import sympy as sp

from pckv_lib.theory.engine.integrating.systems import Form, Integrator, System
from pckv_lib.theory.engine.tracing.assumptions import Setting, unwatched
from pckv_lib.theory.engine.tracing.standins import ONE, ZERO, Draw, Real, do

MAX_CHOICES = 200  # along one path
MAX_OPTIONS = 10_000  # in one draw, and entries in one array of draws


class Path:
    """One run's draws. It takes the options in `script`, and after those each first option."""

    def __init__(self, integrator: Integrator, script: list[list[int]]) -> None:
        self.integrator, self.setting = integrator, integrator.setting
        self.script = script  # [option taken, number of options] each
        self.conditions: list[Real] = []  # each is above 0
        self.depth = 0
        self.chances: list[sp.Expr] = []
        self.tape: list[int | Draw] = []

    def choose(self, options: int) -> int:
        if options == 1:
            return 0
        if options > MAX_OPTIONS:
            self.setting.refuse(f"a draw with {options:,} outcomes makes too many paths")
        if self.depth == MAX_CHOICES:
            self.setting.refuse(f"{MAX_CHOICES} draws in one call: a loop may have no bound")
        if self.depth == len(self.script):
            self.script.append([0, options])
        taken, before = self.script[self.depth]
        if before != options:
            self.setting.refuse("the same draws led somewhere else on an earlier call")
        self.depth += 1
        return taken

    def continuous(self, family: str, numpy: bool) -> Any:
        self.tape.append(draw := Draw(family, self))
        return Real(self.setting, ZERO, {draw: ONE}, numpy)

    def above_zero(self, gap: Real) -> bool:
        """Whether this form in the draws is above 0. If it may be either, the path takes a side."""
        coin = self._coin(gap)
        sides = coin[-1] if coin else self.sides(gap)
        if len(sides) == 1:
            return sides[0]
        above = sides[self.choose(2)]
        if not coin:
            self.conditions.append(gap if above else -gap)
            for draw in gap.terms:
                draw.compared = True
        elif above == sides[0]:
            coin[0].high = coin[1]
        else:
            coin[0].low = coin[1]
        return above

    def _coin(self, gap: Real) -> tuple[Draw, sp.Expr, tuple[bool, ...]] | None:
        """A uniform draw that is only compared with numbers needs no more than an interval."""
        (draw, slope), *others = gap.terms.items()
        if others or draw.family != "Uniform" or draw.compared:
            return None
        return draw, *_cut(gap.offset, slope, draw.low, draw.high, self.setting)

    def sides(self, gap: Real) -> tuple[bool, ...]:
        """The answers to gap > 0 that what the path knows leaves open."""
        if coin := self._coin(gap):
            return coin[-1]
        if any(draw.family == "Normal" for draw in gap.terms):
            self.setting.refuse("a draw of rng.normal may be added to a report, but not compared")
        for draw, c in gap.terms.items():
            if draw.family == "Laplace" and not draw.compared and self.setting.size(c):
                return True, False
        known, possible = self.bearing_on([gap]), self.integrator.possible
        self.setting.size(next(iter(gap.terms.values())))  # or else gap might be 0 for certain
        found = [
            side for side in (True, False) if possible(system([*known, gap if side else -gap]))
        ]
        return tuple(found) or (True, False)  # if neither, the path itself has no chance

    def bearing_on(self, forms: Iterable[Real]) -> list[Real]:
        """The conditions that share a draw with these forms, or with such a condition."""
        draws, size = {draw for form in forms for draw in form.terms}, 0
        while size < (size := len(draws)):
            for condition in self.conditions:
                if not draws.isdisjoint(condition.terms):
                    draws.update(condition.terms)
        return [condition for condition in self.conditions if not draws.isdisjoint(condition.terms)]

    def coins(self, reported: Iterable[Real]) -> list[sp.Expr]:
        """The chances of the path's choices, but for those that its conditions and report hold."""
        shown = {draw for form in reported for draw in form.terms}
        return self.chances + [
            do(operator.sub, draw.high, draw.low)
            for draw in self.tape
            if type(draw) is Draw and not (draw.compared or draw in shown)
        ]

    def index(self, n: int) -> int:
        """One of 0 to n - 1, each as likely."""
        if n < 1:
            raise ValueError("there is nothing to draw from")
        return self._take(self.choose(n), _share(n))

    @unwatched
    def weighted(self, p: Any, without: tuple[int, ...] = ()) -> int:
        options = _options(tuple(map(self._exact, p)), without, self.setting)
        return self._take(*options[self.choose(len(options))])

    @unwatched
    def binomial(self, n: int, p: Any) -> int:
        p = self._exact(p)
        _options((p, 1 - p), (), self.setting)
        k = 0 if p == 0 else n if p == 1 else self.choose(n + 1)
        self.chances += [p] * k + [1 - p] * (n - k)
        return self._take(k, sp.Integer(math.comb(n, k)))

    def _take(self, index: int, chance: sp.Expr) -> int:
        self.chances.append(chance)
        self.tape.append(index)
        return index

    def _exact(self, value: Any) -> sp.Expr:
        if type(value) is not Real:
            return self.setting.number(value)
        return value.needs_a_value() if value.terms else value.offset


@lru_cache(2**10)
def _options(p: tuple, without: tuple[int, ...], setting: Setting) -> list[tuple[int, sp.Expr]]:
    if any(chance.is_number and not (chance.is_finite and chance >= 0) for chance in p):
        raise ValueError("probabilities must be numbers from 0 to 1")
    for chance in p:
        if not setting.always(chance):
            setting.refuse(f"the probability {chance} was not shown to be >= 0", symbolic=True)
    excess, allowed = _total(p, setting) - 1, sp.Rational(1, 10**8)  # as numpy allows
    if not (setting.always(allowed - excess) and setting.always(allowed + excess)):
        if excess.is_number:
            raise ValueError("probabilities do not sum to 1")
        setting.refuse("the probabilities were not shown to add up to 1", symbolic=True)
    left = [i for i, chance in enumerate(p) if i not in without and not setting.always(-chance)]
    if not left:
        raise ValueError("too few entries have a positive probability")
    total = _total([p[i] for i in left], setting)
    return [(i, p[i] / total) for i in left]


def _total(p: Iterable[sp.Expr], setting: Setting) -> sp.Expr:
    total = sp.Add(*p)
    return ONE if setting.quotient(total) and setting.sign(total - 1) == 0 else sp.cancel(total)


@lru_cache(2**10)
def _share(n: int) -> sp.Expr:
    return sp.Rational(1, n)


@lru_cache(2**12)
def _cut(
    offset: sp.Expr, slope: sp.Expr, low: sp.Expr, high: sp.Expr, setting: Setting
) -> tuple[sp.Expr, tuple[bool, ...]]:
    """Where offset + slope·u is 0, and whether it is positive on each part of u's range."""
    cut, falls = -offset / slope, setting.size(slope) != slope
    if setting.always(low - cut):
        return cut, (not falls,)
    if setting.always(cut - high):
        return cut, (falls,)
    if not (setting.always(cut - low) and setting.always(high - cut)):
        setting.refuse(f"{cut} was not shown to stay between {low} and {high}", symbolic=True)
    return cut, (falls, not falls)


def draws_in(forms: Iterable[Real]) -> list[Draw]:
    return list(dict.fromkeys(draw for form in forms for draw in form.terms))


def system(conditions: list[Real], entries: Iterable[Real] = ()) -> System:
    """These forms, with their draws numbered as they appear."""
    numbers = {draw: i for i, draw in enumerate(draws_in([*conditions, *entries]))}

    def form(real: Real) -> Form:
        return real.offset, tuple([(numbers[draw], c) for draw, c in real.terms.items()])

    draws = tuple([(draw.family, draw.low, draw.high) for draw in numbers])
    return System(draws, tuple(map(form, conditions)), tuple(map(form, entries)))
