"""What is known of the symbols while a function is traced, and the signs that follow from it."""

import math
import sys
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any, NoReturn

import numpy as np
import sympy as sp
from sympy.core.evalf import PrecisionExhausted

from pckv_lib.theory.errors import ProofError
from pckv_lib.theory.refusals import OutOfReach, OutsideRandomness, Undecided
from pckv_lib.theory.steps import prove
from pckv_lib.theory.symbols import epsilon

T = sp.Dummy("t", positive=True)  # a root of e^ε
RING = sp.ring([T], sp.QQ)[0]
MAX_DEGREE = 200
OUTSIDE = "it uses randomness or input from outside `rng`"
FLOAT_ERROR = 2**-50  # allowed for each float that the code worked out: a few roundings


class Refusal(BaseException):
    """The code did something that cannot be traced. Its own `except Exception` cannot hide this."""

    def __init__(self, reason: str, symbolic: bool = False) -> None:
        self.reason = reason
        self.symbolic = symbolic  # plain numbers in place of the symbols might get past it
        self.place = ""

    def error(self, advice: str) -> Undecided:
        if self.reason == OUTSIDE:
            return OutsideRandomness(OUTSIDE, self.place, "Use `rng` for every draw.")
        return OutOfReach(self.reason, self.place, advice)


class Setting:
    """Every value of the symbols that satisfies `given`, or else the one budget ε = `at`."""

    def __init__(self, given: tuple = (), at: float | None = None, normal: bool = False) -> None:
        self.given = given
        self.normal = normal  # whether normal noise is read; `ratios` knows only Laplace's
        self.refusal: Refusal | None = None
        self.rounding = 0.0  # the relative error that one rounded float can give a probability
        self._read = lru_cache(None)(self._float)
        self.always = lru_cache(None)(self._always)
        self.at = None if at is None else self.number(at)

    def refuse(self, reason: str, symbolic: bool = False) -> NoReturn:
        self.refusal = self.refusal or Refusal(reason, symbolic)
        raise self.refusal

    def number(self, value: Any) -> sp.Expr:
        """A Python, numpy or sympy number, exactly."""
        if isinstance(value, float | np.floating | sp.Float):
            return self._read(float(value))
        return sp.sympify(int(value) if isinstance(value, int | np.integer | np.bool_) else value)

    def _float(self, x: float) -> sp.Expr:
        """0.1 is 1/10 and 1/3 is a third. A float with no short form counts as rounded."""
        if not math.isfinite(x):
            return sp.sympify(x)
        for short in (Fraction(x).limit_denominator(1000), Fraction(f"{x:.12g}")):
            hides_a_chance = short == 1 and x < 1
            if abs(short - Fraction(x)) <= 2 * math.ulp(x) and not hides_a_chance:
                return sp.Rational(short)
        self.rounding = max(self.rounding, FLOAT_ERROR * max(abs(x), 1 / abs(x), 1 / abs(1 - x)))
        return sp.Rational(x)

    def _always(self, expr: sp.Expr, strictly: bool = False) -> bool:
        """Whether expr >= 0, or > 0, was proved throughout the setting."""
        watcher = sys.gettrace()
        sys.settrace(None)  # this is not the traced code's work
        try:
            if self.at is not None or expr.is_number:
                return self._sign(expr.xreplace({epsilon: self.at or 1})) >= strictly
            if not self.given and (found := _polynomial(expr)):
                return _stays_up(found[0], strictly) or (
                    found[0].degree() > MAX_DEGREE and self._proved(expr, strictly)
                )
            return self._proved(expr, strictly)
        finally:
            sys.settrace(watcher)

    def _proved(self, expr: sp.Expr, strictly: bool) -> bool:
        try:
            prove(sp.Rel(expr, 0, ">" if strictly else ">=", evaluate=False), self.given)
        except ProofError as error:
            if error.verdict == "contradictory":
                raise
            return False
        return True

    def _sign(self, constant: sp.Expr) -> int:
        try:
            value = constant if constant.is_Rational else constant.evalf(strict=True, maxn=1000)
        except PrecisionExhausted:
            if (value := sp.simplify(constant)) != 0:
                self.refuse(f"the sign of {constant} could not be settled", symbolic=True)
        if not value.is_extended_real:
            self.refuse("a number here is not real", symbolic=True)
        return int(sp.sign(value))


def in_powers(exprs: list[sp.Expr]) -> tuple[dict[sp.Expr, sp.Expr], int]:
    """Each e^(rε) in them, for rational r, as a whole power of t = e^(ε/n); and that n."""
    rates = {x: x.exp / epsilon for expr in exprs for x in expr.atoms(sp.exp)}
    rates = {x: rate for x, rate in rates.items() if rate.is_Rational}
    n = math.lcm(*(rate.q for rate in rates.values()))
    return {x: T ** (rate * n) for x, rate in rates.items()}, n


def _polynomial(expr: sp.Expr) -> tuple[Any, int] | None:
    """A polynomial in t = e^(ε/n) with the sign of expr, and n, if there is one."""
    powers, n = in_powers([expr])
    top, bottom = expr.xreplace(powers).as_numer_denom()
    try:
        product = RING(top) * RING(bottom)
    except ValueError:
        return None
    return product, n


def _stays_up(polynomial: Any, strictly: bool) -> bool:
    """Whether it is >= 0, or > 0, for all t > 1."""
    if not polynomial or polynomial.LC < 0:
        return not polynomial and not strictly
    # With sums s of the leading coefficients, it is the total of s·(a power - the next power).
    if all(total >= 0 for total in accumulate(polynomial.coeffs())):
        return True
    if polynomial.degree() > MAX_DEGREE:
        return False
    factors = sp.Poly(polynomial.as_expr(), T).sqf_list()[1]
    crossing = [factor for factor, power in factors if strictly or power % 2]
    return all(factor.count_roots(1) == (factor.eval(1) == 0) for factor in crossing)


def between_roots(expr: sp.Expr) -> list[float]:
    """A budget in each stretch on which expr keeps its sign, where those can be found."""
    polynomial, n = _polynomial(expr) or (None, 1)
    if not polynomial or not 0 < polynomial.degree() <= MAX_DEGREE:
        return []
    roots = set(sp.Poly(polynomial.as_expr(), T).real_roots())
    ends = sorted({0.0, *(float(n * sp.log(root.evalf(30))) for root in roots if root > 1)})
    return [(low + high) / 2 for low, high in pairwise(ends)] + [math.floor(ends[-1]) + 1.0]
