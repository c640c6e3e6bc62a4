"""The Collision mechanism (Wang and others, arXiv 2304.04410), for sets of key-value pairs."""

from dataclasses import dataclass, replace
from math import exp
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pckv_lib import _checks as check
from pckv_lib import _display as display
from pckv_lib._types import Floats, Ints, Pairs
from pckv_lib.data.kvdata import KVData
from pckv_lib.mechanisms.hashing import bucket_draws
from pckv_lib.mechanisms.hashing.family import MAX_BUCKETS, best_buckets
from pckv_lib.mechanisms.hashing.public_hash import PublicHash
from pckv_lib.mechanisms.interface.key_value import KeyValueMechanism
from pckv_lib.mechanisms.interface.mechanism import formula
from pckv_lib.mechanisms.interface.results import KVCounts, KVEstimate, PredictedError, ratio
from pckv_lib.mechanisms.pckv import ESTIMATORS
from pckv_lib.mechanisms.sampling import sampling_chances, to_sign


def collision(
    pairs: Pairs, H: Any, epsilon: float, padding: int, t: int, rng: np.random.Generator
) -> int:
    """One user's bucket: each one that their items hit with probability p, else another."""
    if len(pairs) > padding:
        pairs = [pairs[i] for i in rng.choice(len(pairs), padding, replace=False)]
    items = [2 * key + (to_sign(value, rng) < 0) for key, value in pairs]
    hit = sorted({H[item] for item in items})
    p = np.exp(epsilon) / (padding * np.exp(epsilon) + t - padding)
    if rng.random() < len(hit) * p:
        return hit[rng.integers(len(hit))]
    bucket = int(rng.integers(t - len(hit)))
    for taken in hit:  # step over the buckets that were hit
        bucket += bucket >= taken
    return bucket


@dataclass(frozen=True, eq=False)
class ItemCounts(KVCounts):
    """Of n reports, how many support ⟨key, +1⟩ and how many ⟨key, -1⟩. One may support both."""

    def __post_init__(self) -> None:
        check.set_fields(self, n=check.whole("n", self.n))
        check.per_key(self, "plus", "minus", high=self.n)


@dataclass(frozen=True, init=False, repr=False)
class Collision(PublicHash, KeyValueMechanism):
    """Hash up to `padding` pairs to t buckets, and send the seed with one bucket.

    Item 2k is ⟨k, +1⟩ and item 2k + 1 is ⟨k, -1⟩. A report supports each item that the user kept
    with probability p, and any other with q = 1/t. Its variance grows as ℓ, and PCKV-UE's as ℓ².
    With no `padding`, ℓ is 1, and a population with a longer set is refused.

    >>> m = pk.Collision(epsilon=1, d=1000, padding=8)
    >>> m.t
    39
    >>> bool(8 * m.frequency_variance(1) < pk.PCKVUE(1, 1000, padding=8).frequency_variance(1))
    True
    """

    epsilon: float
    d: int
    padding: int
    t: int
    p: float
    q: float

    def __init__(self, epsilon: float, d: int, padding: int | None = None) -> None:
        epsilon, d = check.epsilon(epsilon), check.whole("d", d)
        padding = self._set_padding(padding, most=MAX_BUCKETS // 4)
        t = best_buckets(epsilon, padding)
        p = exp(epsilon) / (padding * exp(epsilon) + t - padding)
        self._set(epsilon=epsilon, d=d, t=t, p=p, q=1 / t)
        self._set(_items=2 * d, _buckets=t)

    def aggregate(self, reports: ArrayLike) -> KVCounts:
        """The collector's side: hash every item with every user's seed, and count the matches."""
        n, support = self._support(reports)
        return ItemCounts(n, support[::2], support[1::2], source=self)

    def estimate(self, counts: KVCounts, method: str = "corrected") -> KVEstimate:
        """Frequencies and means: "baseline" clips nothing, "corrected" clips as PCKV does."""
        estimator = ESTIMATORS[check.choice("method", method, tuple(ESTIMATORS))]
        counts, gain = self._counts(counts), self.p - self.q
        # A key's two counts add up to p + q for each holder and to 2q for anyone else, on average.
        holders = (counts.plus + counts.minus - 2 * self.q * counts.n) / gain
        found = estimator(holders, (counts.plus - counts.minus) / gain, counts.n, padding=1)
        return replace(found, notes=counts.notes, padding=self.padding)

    @formula
    def frequency_variance(self, n: int, frequency: ArrayLike = 0.0) -> Floats:
        """The exact variance of the baseline frequency, if no set is longer than the padding."""
        f, p, q = check.reals("frequency", frequency, 0, 1), self.p, self.q
        return (f * p * (1 - p) + (2 - f) * q * (1 - q)) / (check.whole("n", n) * (p - q) ** 2)

    @formula
    def mean_variance(self, n: int, frequency: ArrayLike, mean: ArrayLike = 0.0) -> Floats:
        """The baseline mean's variance, to first order, if values are ±1. It fails near f = 0."""
        f, m = check.reals("frequency", frequency, 1e-15, 1), check.reals("mean", mean, -1, 1)
        # Var(sum of signs - m·holders)/f². Only the noise of the holders' own items is correlated.
        noise, variance = self.frequency_variance(n), self.frequency_variance(n, f)
        return (2 * m**2 * noise + (1 - m**2) * (variance + f / n)) / f**2

    @formula
    def predict(self, data: KVData) -> PredictedError:
        """The baseline's bias and variance on this population, with sets of any length."""
        data = self._population(data).grouped
        kept = self.padding * sampling_chances(data, self.padding)
        f, f2, total = (
            data.total_by_key(x) / data.n for x in (kept, kept**2, kept * data.pair_values)
        )
        f, held = np.minimum(f, 1), f > 0
        mean = np.clip(ratio(total, f), -1, 1)
        variance = self.mean_variance(data.n, np.where(held, f, 1), mean)
        bias = mean * self.frequency_variance(data.n) / np.where(held, f, np.nan) ** 2
        return PredictedError(
            frequency_bias=f - data.frequency,
            frequency_variance=self.frequency_variance(data.n, f) + (f - f2) / data.n,
            mean_bias=mean + bias - data.mean,
            mean_variance=np.where(held, variance, np.nan),
        )

    def _bucket(self, x: Pairs, H: Any, rng: Any) -> int:
        return collision(self._pairs(x), H, self.epsilon, self.padding, self.t, rng)

    def _perturb(self, data: KVData, rng: np.random.Generator) -> Ints:
        return bucket_draws.collision_reports(data, self.padding, self.t, self.p, rng)

    def _simulate(self, data: KVData, rng: np.random.Generator) -> KVCounts:
        plus, minus = bucket_draws.item_counts(data, self.padding, self.p, self.q, rng)
        return ItemCounts(data.n, plus, minus, source=self)

    def __repr__(self) -> str:
        given = {"padding": self.padding} if self._may_truncate else {}
        return type(self).__name__ + display.arguments(
            {"epsilon": self.epsilon, "d": self.d} | given
        )
