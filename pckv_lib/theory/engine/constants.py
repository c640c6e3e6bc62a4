"""The sign of a constant such as e - log(15), by interval arithmetic with outward rounding."""

from math import prod
from typing import Any

import sympy as sp
from mpmath.ctx_iv import MPIntervalContext

from pckv_lib.theory.engine.effort import Unsupported, remembered

_INTERVALS = MPIntervalContext()
_INTERVALS.prec = 300


def _interval(number: sp.Expr) -> Any:
    if number.is_Rational:
        return _INTERVALS.mpf(number.p) / number.q
    if number in (sp.E, sp.pi):
        return +(_INTERVALS.e if number == sp.E else _INTERVALS.pi)
    if isinstance(number, sp.Add | sp.Mul | sp.Pow | sp.exp | sp.log | sp.erf):
        parts = [_interval(part) for part in number.args]
        if number.is_Add or number.is_Mul:
            return sum(parts) if number.is_Add else prod(parts)
        if isinstance(number, sp.exp) and abs(parts[0]).b < 10**5:
            return _INTERVALS.exp(parts[0])
        if isinstance(number, sp.log) and len(parts) == 1 and parts[0].a > 0:
            return _INTERVALS.log(parts[0])
        if isinstance(number, sp.erf) and abs(parts[0]).b < 10:
            return _erf(parts[0])
        if number.is_Pow and abs(parts[1]).b < 10**5:
            if number.exp.is_Integer and 0 not in parts[0]:
                return parts[0] ** int(number.exp)
            if parts[0].a > 0:
                return _INTERVALS.exp(parts[1] * _INTERVALS.log(parts[0]))
    raise Unsupported(f"{number} cannot be bounded exactly")


def _erf(x: Any) -> Any:
    """2/√π · exp(-x²) · Σ x(2x²)ⁿ/(2n+1)!!. From n = 300 each term is under half the one before."""
    total = term = x
    for n in range(1, 301):
        term = term * 2 * x**2 / (2 * n + 1)
        total += term
    total += term * _INTERVALS.mpf([0, 1])
    return 2 / _INTERVALS.sqrt(_INTERVALS.pi) * _INTERVALS.exp(-(x**2)) * total


def enclose(number: sp.Expr) -> tuple[sp.Rational, sp.Rational]:
    """Two fractions, about 10⁻¹² apart, with the number strictly between them."""
    scaled = _interval(number) * 10**12
    return sp.Rational(int(scaled.a) - 1, 10**12), sp.Rational(int(scaled.b) + 1, 10**12)


@remembered
def sign_of(number: sp.Expr) -> int:
    """-1, 0 or 1. Zero is only ever established by algebra."""
    if number.is_Rational:
        return (number.p > 0) - (number.p < 0)
    interval = _interval(number)
    if 0 not in interval:
        return 1 if interval.a > 0 else -1
    if sp.cancel(number) == 0 or sp.simplify(number) == 0:
        return 0
    raise Unsupported(f"{number} cannot be told from zero")
