"""PCKV-GRR: Algorithm 3 and Theorem 3 of the paper."""

from collections.abc import Iterator
from math import exp, expm1, log1p

import numpy as np
from numpy.typing import ArrayLike

from pckv_lib import _checks as check
from pckv_lib import _draws as draws
from pckv_lib import _memory as memory
from pckv_lib._types import Floats, Ints, Pairs, Rng
from pckv_lib.data.kvdata import KVData
from pckv_lib.mechanisms.bulk import flip_signs, other_than
from pckv_lib.mechanisms.interface.mechanism import formula
from pckv_lib.mechanisms.interface.results import KVCounts
from pckv_lib.mechanisms.pckv import PCKV
from pckv_lib.mechanisms.sampling import sample_distribution, sample_in_chunks, sample_pair


def pckv_grr(
    pairs: Pairs, a: float, p: float, d: int, padding: int, rng: np.random.Generator
) -> tuple[int, int]:
    """One user's report: the sampled key with probability a, else another with a fair sign."""
    key, sign = sample_pair(pairs, d, padding, rng)
    if rng.random() < a:
        return key, (sign if rng.random() < p else -sign)
    other = (key + int(rng.integers(1, d + padding))) % (d + padding)
    return other, (1 if rng.random() < 1 / 2 else -1)


class PCKVGRR(PCKV):
    """PCKV whose report is one pair: a key among d + ℓ, and a sign.

    `allocation` is "naive", "tight" or "optimized"; `from_split` takes any other.

    >>> data = pk.datasets.diagnoses()
    >>> m = pk.PCKVGRR(epsilon=4, d=data.d, padding=10)
    >>> reports = m.perturb(data, rng=0)
    >>> reports.shape
    (17549, 2)
    >>> bool(abs(m.estimate(m.aggregate(reports)).frequency - data.frequency).max() < 0.06)
    True
    """

    @property
    def a(self) -> float:
        """The chance that the sampled key is the one reported."""
        return exp(self.epsilon_key) / (exp(self.epsilon_key) + (self.d + self.padding - 1))

    @property
    def b(self) -> float:
        """The chance that a given other key is the one reported."""
        return (1 - self.a) / (self.d + self.padding - 1)

    @property
    def epsilon(self) -> float:  # type: ignore[override]
        """Theorem 3: ln((e^(ε₁+ε₂) + λ)/(min{e^ε₁, (e^ε₂ + 1)/2} + λ))."""
        # Each e^x is written 1 + u, which keeps the digits when ε is tiny.
        u1, u2 = expm1(self.epsilon_key), expm1(self.epsilon_value)
        lam, least = (self.padding - 1) * (1 + u2 / 2), min(u1, u2 / 2)
        return log1p((u1 + u2 + u1 * u2 - least) / (1 + least + lam))

    def _largest_key_budget(self, epsilon: float, epsilon_value: float) -> float:
        # Theorem 3 solved for ε₁. For ε₂ ≤ ε the solution has e^ε₁ ≥ (e^ε₂ + 1)/2, as assumed.
        u, u2 = expm1(epsilon), expm1(epsilon_value)
        return log1p((1 + u2 / 2) * self.padding * u + u2 / 2) - epsilon_value

    def _optimized_split(self, epsilon: float) -> tuple[float, float]:
        amplified = self.padding * expm1(epsilon)
        return log1p(amplified / 2), log1p(amplified)

    def report(self, pairs: Pairs, rng: Rng = None) -> tuple[int, int]:
        """One user's report."""
        pairs, rng = self._pairs(pairs, repeats=True), check.drawer(rng)
        return pckv_grr(pairs, self.a, self.p, self.d, self.padding, rng)

    @formula
    def probability(self, reports: ArrayLike, pairs: Pairs) -> Floats:
        """The chance of each row of `reports` from a user who holds these (key, value) pairs."""
        keys, signs = self._columns(reports)
        sampled = sample_distribution(self._pairs(pairs, repeats=True), self.d, self.padding)
        plus, minus = (chance[keys] for chance in sampled)
        same, opposite = np.where(signs == 1, plus, minus), np.where(signs == 1, minus, plus)
        if_kept = self.p * same + (1 - self.p) * opposite
        return self.a * if_kept + (1 - plus - minus) * self.b / 2

    def outputs(self) -> Iterator[tuple[int, int]]:
        """Every possible report."""
        return ((key, sign) for key in range(self.d + self.padding) for sign in (1, -1))

    def aggregate(self, reports: ArrayLike) -> KVCounts:
        """The collector's side: count the signs reported for each real key."""
        keys, signs = self._columns(reports)
        real = keys < self.d
        plus, minus = (np.bincount(keys[real & (signs == s)], minlength=self.d) for s in (1, -1))
        return KVCounts(len(keys), plus, minus, source=self)

    def _columns(self, reports: ArrayLike) -> tuple[Ints, Ints]:
        self._require_room()
        last = self.d + self.padding - 1
        keys, signs = check.per_user("reports", check.wholes("reports", reports, -1, last), 2).T
        check.wholes("the keys in reports", keys, 0, last)
        if (wrong := signs[(signs != 1) & (signs != -1)]).size:
            raise ValueError(f"the signs in reports must be +1 or -1, got {wrong[0]}")
        return keys, signs

    def _perturb(self, data: KVData, rng: np.random.Generator) -> np.ndarray:
        memory.require_reports(data.n, 16)
        reports = np.empty((data.n, 2), dtype=np.int64)
        for users, keys, signs in sample_in_chunks(data, self.padding, rng, width=8):
            lie, fair = rng.random(len(keys)) < 1 - self.a, rng.choice([-1, 1], len(keys))
            reports[users, 0] = np.where(lie, other_than(keys, self.d + self.padding, rng), keys)
            reports[users, 1] = np.where(lie, fair, flip_signs(signs, 1 - self.p, rng))
        return reports

    def _strays(self, n: int, sampled: Ints, kept: Ints, rng: np.random.Generator) -> Ints:
        d = self.d  # a lie names one key, so the keys' counts are not independent
        from_dummies = draws.binomial(n - sampled.sum(), d * self.b, rng)
        moved = draws.binomial(sampled - kept, (d - 1) / (d + self.padding - 1), rng)
        return draws.multinomial(from_dummies, np.ones(d), rng) + draws.scatter(moved, rng)
