"""Whether a sum of exponentials stays above 0: for all t > 0, or throughout a cone.

Let λ be the least rate in f. Then f' - λf has one term fewer, and has the sign of the slope of
f·exp(-λt). So if f(0) ≥ 0 and f' - λf ≥ 0, then f ≥ 0. The work does not grow with the rates.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import Any

from mpmath.ctx_iv import MPIntervalContext

from pckv_lib.theory.engine.integrating import sums
from pckv_lib.theory.engine.integrating.sums import Row, Sum

MAX_STRETCHES = 300  # that one search may look at
BITS = (200, 4000)  # of interval arithmetic: the second is tried if the first leaves a sign open
Whole = dict[tuple[int, int], int]  # the coefficient of each exp(rate·t)·t^power


class Unsettled(Exception):
    """The search found neither a proof nor a point below 0, as at a double root."""


def _whole(f: Sum) -> tuple[Whole, int]:
    """A positive multiple of f(n·t) that has only integers in it, and n."""
    n = math.lcm(*(exponent[0] for exponent, _ in f))
    common = math.lcm(*(c.denominator for c in f.values()))
    return {
        (r * n // d, k): c.numerator * (common // c.denominator) * n**k
        for ((d, r), (k,)), c in f.items()
    }, n


def _chain(f: Whole) -> Iterator[Whole]:
    """f, f' - λf, and so on, down to a single term."""
    while f:
        yield f
        least = min(f)[0]
        slope = {(r, k): c * (r - least) for (r, k), c in f.items()}
        for (r, k), c in f.items():
            if k:
                slope[r, k - 1] = slope.get((r, k - 1), 0) + c * k
        f = {term: c for term, c in slope.items() if c}


def _at_zero(f: Whole) -> int:
    return sum(c for (_, k), c in f.items() if not k)


@cache
def _intervals(bits: int) -> Any:
    context = MPIntervalContext()
    context.prec = bits
    return context


def _sign(f: Whole, low: Fraction, high: Fraction, bits: int) -> int:
    """The sign that f surely has from low to high, or else 0."""
    iv = _intervals(bits)
    t = iv.mpf([iv.mpf(low.numerator) / low.denominator, iv.mpf(high.numerator) / high.denominator])
    top = max(f)[0]
    value: Any = sum(c * t**k * iv.exp((r - top) * t) for (r, k), c in f.items())
    return 1 if value.a > 0 else -1 if value.b < 0 else 0


def _sign_at(f: Whole, t: Fraction) -> int:
    if not t:
        return (_at_zero(f) > 0) - (_at_zero(f) < 0)
    if f and (sign := _sign(f, t, t, BITS[0])):
        return sign
    by_rate: dict[int, Fraction] = defaultdict(Fraction)
    for (r, k), c in f.items():
        by_rate[r] += c * t**k
    if not any(by_rate.values()):  # the only way to be 0, since e is transcendental
        return 0
    if sign := _sign(f, t, t, BITS[1]):
        return sign
    raise Unsettled


def sign_at(f: Sum, t: Fraction) -> int:
    """The exact sign of f(t)."""
    whole, n = _whole(f)
    return _sign_at(whole, t / n)


def positive(f: Sum) -> bool:
    """Whether f(t) > 0 for every t > 0. May raise Unsettled."""
    chain = list(_chain(_whole(f)[0]))
    starts = [start for start in map(_at_zero, chain) if start]
    if not starts or starts[0] < 0 or starts[-1] < 0:  # it is 0, or negative near 0 or infinity
        return False
    return min(starts) > 0 or dip(f) is None


def dip(f: Sum) -> Fraction | None:
    """A point t > 0 at which f < 0, or None if f > 0 at all of them. May raise Unsettled.

    By Fourier's theorem, a stretch holds no more roots than the chain loses changes of sign on it.
    """
    whole, n = _whole(f)
    chain = list(_chain(whole))

    @cache
    def changes(t: Fraction | None) -> int:
        signs = [] if t is None else [sign for g in chain if (sign := _sign_at(g, t))]
        return sum(a != b for a, b in pairwise(signs))

    stretches: list[tuple[Fraction, Fraction | None]] = [(Fraction(0), None)]
    for low, high in stretches:
        middle = 2 * low + Fraction(1, n) if high is None else (low + high) / 2
        sign = _sign_at(whole, middle)
        if sign < 0:
            return middle * n
        if not sign or len(stretches) > MAX_STRETCHES:
            raise Unsettled
        if changes(low) != changes(high) and not (high and _sign(whole, low, high, BITS[0])):
            stretches += [(low, middle), (middle, high)]
    return None


def nonnegative_on(f: Sum, rays: Sequence[Row]) -> bool:
    """Whether f ≥ 0 was proved at every sum of nonnegative multiples of these rays."""
    *face, ray = rays
    if not face:
        line = sums.along(f, ray)
        try:
            return not line or positive(line)
        except Unsettled:
            return False
    while f:
        if not nonnegative_on(f, face):
            return False
        f = sums.derivative(f, ray, min(sums.rate(term, ray) for term in f))
    return True
