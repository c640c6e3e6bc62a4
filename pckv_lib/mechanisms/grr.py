"""Generalised randomized response."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pckv_lib import _checks as check
from pckv_lib import _draws as draws
from pckv_lib import _memory as memory
from pckv_lib._types import Floats, Ints, Rng
from pckv_lib.mechanisms.bulk import coins
from pckv_lib.mechanisms.interface.mechanism import formula
from pckv_lib.mechanisms.oracle import Counts, FrequencyOracle


def randomized_response(truth: int, epsilon: float, rng: np.random.Generator) -> int:
    """One person's answer, 0 or 1: the truth with probability p, else its opposite."""
    p = np.exp(epsilon) / (np.exp(epsilon) + 1)
    return truth if rng.random() < p else 1 - truth


def grr(value: int, epsilon: float, d: int, rng: np.random.Generator) -> int:
    """One user's report: their value with probability p, else one of the other d - 1."""
    p = np.exp(epsilon) / (np.exp(epsilon) + d - 1)
    if rng.random() < p:
        return value
    return (value + int(rng.integers(1, d))) % d


def grr_chances(epsilon: float, d: int) -> tuple[float, float]:
    """The chance p of the truth and q of each lie, in the very floats that `grr` runs with."""
    p = float(np.exp(epsilon) / (np.exp(epsilon) + d - 1))
    return p, (1 - p) / (d - 1)


@dataclass(frozen=True, init=False, repr=False)
class GRR(FrequencyOracle):
    """Report the true value with probability p = e^ε/(e^ε + d - 1), else any other one.

    With d = 2 this is Warner's randomized response.

    >>> m = pk.GRR(epsilon=np.log(2), d=3)
    >>> round(m.p, 2), round(m.q, 2)
    (0.5, 0.25)
    >>> reports = m.perturb([0] * 70_000 + [2] * 30_000, rng=0)
    >>> abs(m.estimate(m.aggregate(reports))).round(1)
    array([0.7, 0. , 0.3])
    """

    epsilon: float
    d: int
    p: float
    q: float

    def __init__(self, epsilon: float, d: int) -> None:
        epsilon, d = check.epsilon(epsilon), check.whole("d", d, least=2)
        p, q = grr_chances(epsilon, d)
        self._set(epsilon=epsilon, d=d, p=p, q=q)

    def report(self, value: int, rng: Rng = None) -> int:
        """One user's report."""
        return grr(self._value(value), self.epsilon, self.d, check.drawer(rng))

    @formula
    def probability(self, reports: ArrayLike, value: int) -> Floats:
        """The chance of each of `reports` from a user who holds `value`."""
        return np.where(self._population(reports, "reports") == self._value(value), self.p, self.q)

    def outputs(self) -> range:
        """Every possible report."""
        return range(self.d)

    def aggregate(self, reports: ArrayLike) -> Counts:
        """The collector's side: how often each value was reported."""
        self._require_room()
        seen = self._population(reports, "reports")
        return Counts(len(seen), np.bincount(seen, minlength=self.d), source=self)

    def _shares(self, counts: Counts | ArrayLike) -> Floats:
        if not isinstance(counts, Counts):  # a plain array will do here, as it adds up to n
            support = self._histogram("counts", counts)
            counts = Counts(check.whole("the sum of counts", support.sum()), support)
        return super()._shares(counts)

    def _perturb(self, values: Ints, rng: np.random.Generator) -> Ints:
        return grr_reports(values, self.q, self.d, rng)

    def _simulate_support(self, holders: Ints, rng: np.random.Generator) -> Ints:
        # Each user answers uniformly with probability dq, as in `grr_reports`.
        random = draws.binomial(holders, self.d * self.q, rng)
        return holders - random + draws.multinomial(random.sum(), np.ones(self.d), rng)


def grr_reports(values: Ints, q: float, d: int, rng: np.random.Generator) -> Ints:
    """GRR's channel, put another way: with probability dq, answer uniformly among all d values."""
    memory.require_reports(len(values), 8)
    reports = np.empty(len(values), dtype=np.int64)
    narrow = np.min_scalar_type(16 * d)  # few random bits for each draw, and few draws rejected
    for users in memory.chunks(len(values)):
        own, sent = values[users], reports[users]
        sent[:] = rng.integers(d, size=len(own), dtype=narrow)
        honest = np.flatnonzero(~coins(d * q, own.shape, rng))
        sent[honest] = own[honest]
    return reports
