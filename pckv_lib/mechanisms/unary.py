"""Unary encoding: the general form, and its symmetric and optimised choices of p and q."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import exp, log, log1p

import numpy as np
from numpy.typing import ArrayLike

from pckv_lib import _checks as check
from pckv_lib import _draws as draws
from pckv_lib import _memory as memory
from pckv_lib._types import Floats, Ints, Rng
from pckv_lib.mechanisms.bulk import coins_by_eights, column_sums
from pckv_lib.mechanisms.interface.mechanism import formula
from pckv_lib.mechanisms.oracle import Counts, FrequencyOracle


def unary(value: int, p: float, q: float, d: int, rng: np.random.Generator) -> Ints:
    """One user's d bits: their own is 1 with probability p, and each other with probability q."""
    chance = np.where(np.arange(d) == value, p, q)
    return np.where(rng.random(d) < chance, 1, 0)


@dataclass(frozen=True, init=False, repr=False)
class UE(FrequencyOracle):
    """Report d independent bits: the user's own is 1 with probability p, each other with q.

    It costs ε = ln(p(1 - q)/(q(1 - p))). Precondition: 0 < q < p < 1.

    >>> m = pk.UE(p=0.75, q=0.25, d=4)
    >>> round(m.epsilon, 3), m.report(1, rng=0)
    (2.197, array([0, 1, 1, 1]))
    """

    epsilon: float
    d: int
    p: float
    q: float

    def __init__(self, p: float, q: float, d: int) -> None:
        p, q = check.probability("p", p), check.probability("q", q)
        if p <= q:
            raise ValueError(f"p must be greater than q, got p = {p} and q = {q}")
        cost = log(p) - log(q) + log1p(-q) - log1p(-p)
        check.epsilon(round(cost, 12), f"the epsilon of p = {p} and q = {q}")
        self._set(epsilon=cost, d=check.whole("d", d, least=2), p=p, q=q)

    def report(self, value: int, rng: Rng = None) -> Ints:
        """One user's report."""
        self._require_room()
        return unary(self._value(value), self.p, self.q, self.d, check.drawer(rng))

    @formula
    def probability(self, reports: ArrayLike, value: int) -> Floats:
        """The chance of each row of `reports` from a user who holds `value`."""
        bits, own = self._bits(reports), np.arange(self.d) == self._value(value)
        one, zero = np.where(own, self.p, self.q), np.where(own, 1 - self.p, 1 - self.q)
        return np.where(bits, one, zero).prod(axis=1)

    def outputs(self) -> Iterator[tuple[int, ...]]:
        """Every possible report."""
        self._require_room()
        return (bits[::-1] for bits in product((0, 1), repeat=self.d))

    def aggregate(self, reports: ArrayLike) -> Counts:
        """The collector's side: how many reports have each bit set."""
        bits = self._bits(reports)
        return Counts(len(bits), column_sums(bits), source=self)

    def _bits(self, reports: ArrayLike) -> np.ndarray:
        return check.per_user("reports", check.small_wholes("reports", reports, 0, 1), self.d)

    def _perturb(self, values: Ints, rng: np.random.Generator) -> np.ndarray:
        memory.require_reports(len(values), self.d)
        reports = np.empty((len(values), self.d), dtype=np.uint8)
        for users in memory.chunks(*reports.shape):
            own = values[users]
            bits = coins_by_eights(self.q, len(own) * self.d, rng)
            bits[np.arange(0, bits.size, self.d) + own] = rng.random(len(own)) < self.p
            reports[users] = bits.reshape(-1, self.d)
        return reports

    def _simulate_support(self, holders: Ints, rng: np.random.Generator) -> Ints:
        return independent_support(holders, self.p, self.q, rng)


class SUE(UE):
    """Symmetric unary encoding: every bit flips with probability q = 1/(e^(ε/2) + 1).

    >>> m = pk.SUE(epsilon=2 * np.log(3), d=4)
    >>> round(m.p, 2), round(m.q, 2)
    (0.75, 0.25)
    """

    def __init__(self, epsilon: float, d: int) -> None:
        epsilon, d = check.epsilon(epsilon), check.whole("d", d, least=2)
        q = 1 / (exp(epsilon / 2) + 1)
        self._set(epsilon=epsilon, d=d, p=1 - q, q=q)


class OUE(UE):
    """Optimised unary encoding: p = 1/2 and q = 1/(e^ε + 1), the least variance for rare values.

    >>> m = pk.OUE(epsilon=np.log(3), d=2)
    >>> m.p, round(m.q, 2)
    (0.5, 0.25)
    >>> m.collect([0] * 80_000 + [1] * 20_000, rng=0).round(1)
    array([0.8, 0.2])
    """

    def __init__(self, epsilon: float, d: int) -> None:
        epsilon, d = check.epsilon(epsilon), check.whole("d", d, least=2)
        self._set(epsilon=epsilon, d=d, p=0.5, q=1 / (exp(epsilon) + 1))


def independent_support(holders: Ints, p: float, q: float, rng: np.random.Generator) -> Ints:
    """How many reports support each value, if each does so by a coin of its own."""
    from_holders = holders - draws.binomial(holders, 1 - p, rng)
    return from_holders + draws.binomial(holders.sum() - holders, q, rng)
