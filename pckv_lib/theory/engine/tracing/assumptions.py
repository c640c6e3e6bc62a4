"""What is known of the symbols while a function is traced, and the signs that follow from it."""

import math
import sys
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import cache, wraps
from typing import Any, NoReturn

import mpmath
import numpy as np
import sympy as sp
from sympy.core.evalf import PrecisionExhausted

from pckv_lib.theory.engine.integrating import positivity, sums
from pckv_lib.theory.engine.integrating.sums import Sum
from pckv_lib.theory.errors import ProofError
from pckv_lib.theory.refusals import OutOfReach, OutsideRandomness, Undecided
from pckv_lib.theory.steps import prove
from pckv_lib.theory.symbols import epsilon

T = sp.Dummy("t", positive=True)  # a root of e^ε
MAX_DEGREE = 200  # in t; sympy's polynomials are too slow above it
FLOAT_ERROR = 2**-50  # allowed for each float that the code worked out: a few roundings
OUTSIDE = "it uses randomness or input from outside `rng`"
PRECISE = mpmath.mp.clone()
PRECISE.dps = 40


class Refusal(BaseException):
    """The code did something that cannot be traced. Its own `except Exception` cannot hide this."""

    def __init__(self, reason: str, symbolic: bool = False, place: str = "", fix: str = "") -> None:
        self.reason, self.place = reason, place
        self.symbolic = symbolic  # plain numbers in place of the symbols might get past it
        self.fix = fix  # a small change to the code that gets past it

    def error(self, advice: str) -> Undecided:
        if self.reason == OUTSIDE:
            return OutsideRandomness(OUTSIDE, self.place, "Use `rng` for every draw.")
        return OutOfReach(self.reason, self.place, f"{self.fix} {advice}".strip())


def unwatched(function: Callable[..., Any]) -> Any:
    """This is not the traced code's work, and is much faster without Python's trace hook."""

    @wraps(function)
    def run(*args: Any) -> Any:
        watcher = sys.gettrace()
        sys.settrace(None)
        try:
            return function(*args)
        finally:
            sys.settrace(watcher)

    return run


class Setting:
    """Every value of the symbols that satisfies `given`, or else the one budget ε = `at`."""

    def __init__(
        self,
        given: tuple = (),
        at: float | None = None,
        normal: bool = False,
        as_sent: bool = False,
    ) -> None:
        self.as_sent = as_sent  # whether every two floats must be told apart, as an observer can
        self.given = given
        self.normal = normal  # whether normal noise is read: without a δ it has no guarantee
        self.refusal: Refusal | None = None
        self.place: Callable[[], str] = str  # the line that the traced code is on
        self.rounding = 0.0  # the relative error that one rounded float can give a probability
        self.largest = 0.0  # of the rounded floats
        self.misread = 0.0  # the farthest that a float lies from the short number taken for it
        self.overflowed = False  # whether a float was NaN, as after inf/inf
        self._read, self.always = cache(self._float), cache(unwatched(self._always))
        self.quotient, self.value = cache(self._quotient), cache(self._value)
        self.log, self.approximate = cache(self._log), cache(self._approximate)
        self.at = None if at is None else self.number(at)
        self.probe = self.at or sp.Rational(7, 10)  # the budget at which floats are tried

    def refuse(self, reason: str, symbolic: bool = False, fix: str = "") -> NoReturn:
        self.refusal = self.refusal or Refusal(reason, symbolic, self.place(), fix)
        raise self.refusal

    def number(self, value: Any) -> sp.Expr:
        """A Python, numpy or sympy number, exactly."""
        if isinstance(value, float | np.floating | sp.Float):
            return self._read(float(value))
        if isinstance(value, int | np.integer | np.bool_):
            return sp.Integer(int(value))
        return sp.sympify(value)

    def _float(self, x: float) -> sp.Expr:
        """The short number that x stands for. If it has none, x counts as rounded."""
        if not math.isfinite(x):
            self.overflowed |= math.isnan(x)
            return sp.sympify(x)
        short = short_form(x)
        if short is not None and (float(short) == x or not self.as_sent):
            self.misread = max(self.misread, float(abs(short - Fraction(x))))
            return sp.Rational(short)
        self.rounding = max(self.rounding, FLOAT_ERROR * max(abs(x), 1 / abs(x), 1 / abs(1 - x)))
        self.largest = max(self.largest, abs(x))
        return sp.Rational(x)

    def fixed(self, expr: sp.Expr) -> sp.Expr:
        """With the one budget for ε, but not in e^ε, whose algebra is easier as it stands."""
        kept = {x: x for x in expr.atoms(sp.exp)}
        return expr.xreplace({**kept, epsilon: self.at}) if self.at else expr

    def _value(self, expr: sp.Expr, budget: sp.Expr) -> Any:
        """To 40 digits. A difference that is 0 to a thousand digits is taken as 0."""
        try:
            found = expr.xreplace({epsilon: budget}).evalf(40, strict=True, maxn=1000)
        except PrecisionExhausted:
            return PRECISE.zero
        if not found.is_extended_real:
            self.refuse(f"{expr} is not a real number at ε = {float(budget):g}", symbolic=True)
        return PRECISE.mpf(found if found.is_Float else float(found))

    def _log(self, expr: sp.Expr, budget: sp.Expr) -> Any:
        return PRECISE.log(max(self.value(expr, budget), 0))

    def _approximate(self, expr: sp.Expr) -> float:
        return float(self.value(expr, self.probe))

    def _quotient(self, expr: sp.Expr) -> tuple[Sum, Sum] | None:
        """expr as a sum of exponentials in ε, over one that is positive at every ε."""
        top, bottom = sums.quotient(expr) or ({}, {})
        with suppress(positivity.Unsettled):
            for sign in (1, -1):
                if positivity.positive(below := sums.plus({}, bottom, sign)):
                    return sums.plus({}, top, sign), below
        return None

    def _always(self, expr: sp.Expr, strictly: bool = False) -> bool:
        """Whether expr >= 0, or > 0, was proved throughout the setting."""
        if expr.is_Rational:
            return expr.p >= strictly
        with suppress(positivity.Unsettled):
            if (found := self.quotient(expr)) and (self._holds(found[0], strictly)):
                return True
            if found and not self.given:
                return False
        if self.at is not None or expr.is_number:
            return self._sign(expr.xreplace({epsilon: self.probe})) >= strictly
        if self._by_factors(expr, strictly):
            return True
        try:
            prove(sp.Rel(expr, 0, ">" if strictly else ">=", evaluate=False), self.given)
        except ProofError as error:
            if error.verdict == "contradictory":
                raise
            return False
        return True

    def _by_factors(self, expr: sp.Expr, strictly: bool) -> bool:
        """The prover is slow on a sum of fractions in e^ε, and quick on each of its factors."""
        if not expr.has(sp.exp) or expr.free_symbols == {epsilon}:
            return False
        [plain], back = in_powers([expr])
        number, factors = sp.factor(plain).as_coeff_mul()
        sign = sp.sign(number)
        if len(factors) == 1 and factors[0].is_Add:
            return False
        for base, power in (factor.as_base_exp() for factor in factors):
            base, strict = base.xreplace(back), strictly or bool(power.is_negative)
            if base == expr or not power.is_Integer:
                return False
            if not self.always(base, strict):
                if not self.always(-base, strict):
                    return False
                sign *= (-1) ** power
        return bool(sign >= int(strictly))

    def _holds(self, f: Sum, strictly: bool = False) -> bool:
        if not f:
            return not strictly
        if self.at is None:
            return positivity.positive(f)
        return positivity.sign_at(f, Fraction(self.at.p, self.at.q)) >= strictly

    def _sign(self, constant: sp.Expr) -> int:
        try:
            value = constant if constant.is_Rational else constant.evalf(strict=True, maxn=1000)
        except PrecisionExhausted:
            if (value := sp.simplify(constant)) != 0:
                self.refuse(f"the sign of {constant} could not be settled", symbolic=True)
        if not value.is_extended_real:
            self.refuse("a number here is not real", symbolic=True)
        return int(sp.sign(value))

    def sign(self, expr: sp.Expr) -> int | None:
        """1 if it is never below 0, -1 if never above, 0 if both, and None if neither was shown."""
        if self.always(expr, True):
            return 1
        up, down = self.always(expr), self.always(-expr)
        return up - down if up or down else None

    def size(self, expr: sp.Expr) -> sp.Expr:
        """The absolute value of something that must never be 0."""
        for signed in (expr, -expr):
            if self.always(signed, True):
                return signed
        self.refuse(f"{expr} was not shown to keep one sign", symbolic=True)

    def gap(self, one: tuple[sp.Expr, sp.Expr], other: tuple[sp.Expr, sp.Expr]) -> Sum | None:
        """A sum with the sign of the first product minus the second, if there is one."""
        factors = [self.quotient(factor) for factor in (*one, *other)]
        if None in factors:
            return None
        (a, over_a), (b, over_b), (c, over_c), (d, over_d) = factors  # type: ignore[misc]
        left = sums.times(sums.times(a, b), sums.times(over_c, over_d))
        return sums.plus(left, sums.times(sums.times(c, d), sums.times(over_a, over_b)), -1)

    def at_most(self, p: sp.Expr, q: sp.Expr, top: sp.Expr, bottom: sp.Expr = sp.S.One) -> bool:
        """Whether p/q <= top/bottom was proved throughout the setting. None of them is negative."""
        with suppress(positivity.Unsettled):
            if (gap := self.gap((top, q), (p, bottom))) is not None:
                return self._holds(gap)
        if q == 0 or self.at is not None:
            return self.always(top * q - p * bottom)
        return self.always(cancelled(top / bottom) - cancelled(p / q))


def short_form(x: float) -> Fraction | None:
    """0.1 is 1/10 and 1/3 is a third. Few other floats, under one in a million, lie so near one."""
    exact, ulp = Fraction(x), math.ulp(x)
    largest_denominator = int(min(math.sqrt(1e-7 / ulp), 10**4))
    for short in (exact.limit_denominator(max(largest_denominator, 1)), Fraction(f"{x:.9g}")):
        hides_a_chance = short == 1 and x < 1
        if short == exact or (abs(short - exact) <= 2 * ulp < 1e-7 and not hides_a_chance):
            return short
    return None


def in_powers(exprs: list[sp.Expr]) -> tuple[list[sp.Expr], dict[sp.Expr, sp.Expr]]:
    """These with symbols for their exponentials, and the way back. e^(rε) becomes a power of t."""
    every = {x for expr in exprs for x in expr.atoms(sp.exp)}
    rates = {x: x.exp / epsilon for x in every if (x.exp / epsilon).is_Rational}
    n = math.lcm(*(rate.q for rate in rates.values()))
    if any(abs(rate * n) > MAX_DEGREE for rate in rates.values()):
        rates = {}
    names = {x: sp.Dummy() for x in sp.ordered(every - set(rates))}
    powers = names | {x: T ** (rate * n) for x, rate in rates.items()}
    back = {T: sp.exp(epsilon / n)} | {name: x for x, name in names.items()}
    return [expr.xreplace(powers) for expr in exprs], back


def cancelled(expr: sp.Expr) -> sp.Expr:
    """A ratio in its lowest terms."""
    return sp.powsimp(simplest(expr, sp.cancel))


def simplest(expr: sp.Expr, tidy: Callable[[sp.Expr], sp.Expr] = sp.factor) -> sp.Expr:
    """Factored, with e^(ε/2) and e^ε seen as powers of one thing."""
    [plain], back = in_powers([expr])
    return tidy(plain).xreplace(back)
