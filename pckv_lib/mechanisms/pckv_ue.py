"""PCKV-UE: Algorithm 2 and Theorem 2 of the paper."""

from collections.abc import Iterator
from itertools import product
from math import exp, expm1, log1p

import numpy as np
from numpy.typing import ArrayLike

from pckv_lib import _checks as check
from pckv_lib import _draws as draws
from pckv_lib import _memory as memory
from pckv_lib._types import Floats, Ints, Pairs, Rng
from pckv_lib.data.kvdata import KVData
from pckv_lib.mechanisms.bulk import coins, column_sums, flip_signs
from pckv_lib.mechanisms.interface.mechanism import formula
from pckv_lib.mechanisms.interface.results import KVCounts
from pckv_lib.mechanisms.pckv import PCKV
from pckv_lib.mechanisms.sampling import sample_distribution, sample_in_chunks, sample_pair


def pckv_ue(
    pairs: Pairs, a: float, b: float, p: float, d: int, padding: int, rng: np.random.Generator
) -> Ints:
    """One user's report: +1, -1 or 0 for each of the d + padding keys."""
    key, sign = sample_pair(pairs, d, padding, rng)
    own = rng.choice([sign, -sign, 0], p=[a * p, a * (1 - p), 1 - a])
    others = rng.choice([1, -1, 0], size=d + padding - 1, p=[b / 2, b / 2, 1 - b])
    return np.insert(others, key, own)


class PCKVUE(PCKV):
    """PCKV whose report is a vector of d + ℓ independent entries, each +1, -1 or 0.

    `allocation` is "naive", "tight" or "optimized"; `from_split` takes any other.

    >>> m = pk.PCKVUE(epsilon=2, d=3, padding=2)
    >>> m.report([(0, 1.0), (2, -0.5)], rng=1).shape
    (5,)
    >>> data = pk.KVData.from_pairs([0, 0, 1], [0, 1, 2], [1, 1, -1]).resample(10**7, rng=0)
    >>> found = m.collect(data, rng=0)
    >>> found.frequency.round(1), found.mean.round(1)
    (array([0.5, 0.5, 0.5]), array([ 1.,  1., -1.]))
    """

    @property
    def a(self) -> float:
        """The chance that the sampled position is not 0."""
        return 0.5

    @property
    def b(self) -> float:
        """The chance that any other position is not 0."""
        return 1 / (exp(self.epsilon_key) + 1)

    @property
    def epsilon(self) -> float:  # type: ignore[override]
        """Theorem 2: max{ε₂, ε₁ + ln(2/(1 + e^-ε₂))}."""
        return max(self.epsilon_value, self.epsilon_key - log1p(expm1(-self.epsilon_value) / 2))

    def _largest_key_budget(self, epsilon: float, epsilon_value: float) -> float:
        return epsilon + log1p(expm1(-epsilon_value) / 2)

    def _optimized_split(self, epsilon: float) -> tuple[float, float]:
        return log1p(expm1(epsilon) / 2), epsilon

    def report(self, pairs: Pairs, rng: Rng = None) -> Ints:
        """One user's report."""
        self._require_room()
        pairs, rng = self._pairs(pairs, repeats=True), check.drawer(rng)
        return pckv_ue(pairs, self.a, self.b, self.p, self.d, self.padding, rng)

    @formula
    def probability(self, reports: ArrayLike, pairs: Pairs) -> Floats:
        """The chance of each row of `reports` from a user who holds these (key, value) pairs."""
        y = self._rows(reports).astype(np.int8)
        plus, minus = sample_distribution(self._pairs(pairs, repeats=True), self.d, self.padding)
        a, b, p, flip = self.a, self.b, self.p, 1 - self.p
        unsampled = np.where(y == 0, 1 - b, b / 2)
        sampled = np.select(  # the chance that this position is sampled and then shows y
            [y == 1, y == -1],
            [a * (p * plus + flip * minus), a * (p * minus + flip * plus)],
            (1 - a) * (plus + minus),
        )
        return unsampled.prod(axis=1) * (sampled / unsampled).sum(axis=1)

    def outputs(self) -> Iterator[tuple[int, ...]]:
        """Every possible report."""
        self._require_room()
        return (row[::-1] for row in product((0, 1, -1), repeat=self.d + self.padding))

    def aggregate(self, reports: ArrayLike) -> KVCounts:
        """The collector's side: count the signs at each real position."""
        rows = self._rows(reports)
        sums = np.zeros((2, self.d), dtype=np.int64)
        for users in memory.chunks(len(rows), self.d):
            real = rows[users, : self.d]
            sums += column_sums(real > 0), column_sums(real < 0)
        return KVCounts(len(rows), sums[0], sums[1], source=self)

    def _rows(self, reports: ArrayLike) -> np.ndarray:
        rows = check.small_wholes("reports", reports, -1, 1)
        return check.per_user("reports", rows, self.d + self.padding)

    def _perturb(self, data: KVData, rng: np.random.Generator) -> np.ndarray:
        width = self.d + self.padding
        memory.require_reports(data.n, width)
        reports = np.empty((data.n, width), dtype=np.int8)
        for users, keys, signs in sample_in_chunks(data, self.padding, rng, width):
            shape = (len(keys), width)
            rows = coins(self.b, shape, rng) * (2 * coins(0.5, shape, rng).view(np.int8) - 1)
            kept = rng.random(len(keys)) < self.a
            rows[np.arange(len(keys)), keys] = kept * flip_signs(signs, 1 - self.p, rng)
            reports[users] = rows
        return reports

    def _strays(self, n: int, sampled: Ints, kept: Ints, rng: np.random.Generator) -> Ints:
        return draws.binomial(n - sampled, self.b, rng)
