"""What PCKV-UE and PCKV-GRR share (Gu, Li, Cheng, Xiong and Cao 2020)."""

from abc import abstractmethod
from dataclasses import dataclass, field, replace
from math import exp
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from pckv_lib import _checks as check
from pckv_lib import _display as display
from pckv_lib import _draws as draws
from pckv_lib._types import Floats, Ints
from pckv_lib.data.kvdata import KVData
from pckv_lib.mechanisms.bulk import tally
from pckv_lib.mechanisms.inference import predictions
from pckv_lib.mechanisms.inference.intervals import interval_ends
from pckv_lib.mechanisms.inference.shrinkage import shrinkage
from pckv_lib.mechanisms.interface.key_value import KeyValueMechanism
from pckv_lib.mechanisms.interface.mechanism import formula
from pckv_lib.mechanisms.interface.results import (
    KVCounts,
    KVEstimate,
    KVIntervals,
    PredictedError,
    ratio,
)

ALLOCATIONS = ("naive", "tight", "optimized")


@dataclass(frozen=True, init=False, repr=False)
class PCKV(KeyValueMechanism):
    """Sample one pair of a user's padded set, then perturb its key and its sign together.

    The sampled key is reported with probability a, with its true sign with probability p; any
    other key is reported with probability b, with a fair sign.

    `allocation` divides `epsilon` into `epsilon_key` and `epsilon_value`. "naive" halves it, and
    so costs less than it may. "tight" gives the value half and the key as much as the theorem
    allows. "optimized" is the paper's closed form, which is close to the least error of the mean.

    `padding` is the ℓ that sets are padded or cut to. Left out, it is 1, and a population with a
    longer set is refused.

    Precondition: a user's keys are distinct and values lie in [-1, 1]. KVData ensures both.
    """

    d: int
    padding: int
    epsilon_key: float
    epsilon_value: float
    _call: str = field(compare=False)  # how it was made, for repr

    def __init__(
        self, epsilon: float, d: int, padding: int | None = None, allocation: str = "optimized"
    ) -> None:
        epsilon = check.epsilon(epsilon)
        sizes = self._set_sizes(d, padding)
        if check.choice("allocation", allocation, ALLOCATIONS) == "naive":
            key, value = epsilon / 2, epsilon / 2
        elif allocation == "tight":
            key, value = self._largest_key_budget(epsilon, epsilon / 2), epsilon / 2
        else:
            key, value = self._optimized_split(epsilon)
        asked = {"epsilon": epsilon, **sizes, "allocation": allocation}
        self._set(epsilon_key=key, epsilon_value=value, _call=display.arguments(asked))

    @classmethod
    def from_split(
        cls, epsilon_key: float, epsilon_value: float, d: int, padding: int | None = None
    ) -> Self:
        """The mechanism with budgets ε₁ and ε₂ of your choice; `epsilon` tells what it costs."""
        budgets = {
            "epsilon_key": check.epsilon(epsilon_key, "epsilon_key"),
            "epsilon_value": check.epsilon(epsilon_value, "epsilon_value"),
        }
        mechanism = cls.__new__(cls)
        asked = budgets | mechanism._set_sizes(d, padding)
        mechanism._set(**budgets, _call=".from_split" + display.arguments(asked))
        return mechanism

    def _set_sizes(self, d: int, padding: int | None) -> dict[str, Any]:
        """Set d and ℓ, and return those that were given."""
        self._set(d=check.whole("d", d))
        self._set_padding(padding)
        return {"d": self.d} | ({} if padding is None else {"padding": self.padding})

    @property
    @abstractmethod
    def a(self) -> float:
        """The chance that the sampled key is reported."""

    @property
    @abstractmethod
    def b(self) -> float:
        """The chance that a given other key is reported."""

    @property
    def p(self) -> float:
        """The chance that the sampled key, if reported, keeps its sign."""
        return 1 / (1 + exp(-self.epsilon_value))

    @property
    @abstractmethod
    def epsilon(self) -> float:  # type: ignore[override]
        """What Theorem 2 or 3 says the mechanism costs."""

    @abstractmethod
    def _largest_key_budget(self, epsilon: float, epsilon_value: float) -> float: ...

    @abstractmethod
    def _optimized_split(self, epsilon: float) -> tuple[float, float]: ...

    def _simulate(self, data: KVData, rng: np.random.Generator) -> KVCounts:
        """Each step of `report`, for all users at once. The rows count +1 and -1 for each key."""
        signs = sampled_signs(data, self.padding, rng)
        kept = draws.binomial(signs, self.a, rng)
        flipped = draws.binomial(kept, 1 - self.p, rng)
        stray = self._strays(data.n, signs.sum(axis=0), kept.sum(axis=0), rng)
        stray_plus = draws.binomial(stray, 0.5, rng)
        plus, minus = kept - flipped + flipped[::-1] + [stray_plus, stray - stray_plus]
        return KVCounts(data.n, plus, minus, source=self)

    @abstractmethod
    def _strays(self, n: int, sampled: Ints, kept: Ints, rng: np.random.Generator) -> Ints:
        """How often each real key is reported by users who did not sample it."""

    def estimate(self, counts: KVCounts, method: str = "corrected") -> KVEstimate:
        """Frequencies and means: "corrected" is Algorithm 4, "baseline" clips nothing.

        "shrinkage" pulls each key towards the others by empirical Bayes. It lowers the error
        averaged over many keys, but is biased, and underrates a key that is unlike the rest.
        """
        check.choice("method", method, (*ESTIMATORS, "shrinkage"))
        counts = self._counts(counts)
        if method == "shrinkage":
            found = shrinkage(self, counts)
        else:
            found = ESTIMATORS[method](*self._calibrated(counts), counts.n, self.padding)
        return replace(found, notes=(*counts.notes, *found.notes), padding=self.padding)

    def _calibrated(self, counts: KVCounts) -> tuple[Floats, Floats]:
        """Unbiased estimates of how many users sampled each key, and of the sum of their signs."""
        samplers = (counts.plus + counts.minus - counts.n * self.b) / (self.a - self.b)
        sign_sum = (counts.plus - counts.minus) / (self.a * (2 * self.p - 1))
        return samplers, sign_sum

    @formula
    def intervals(self, counts: KVCounts, confidence: float = 0.95) -> KVIntervals:
        """A confidence interval for each key's frequency and mean, each valid on its own.

        They allow for noise, not for truncation: if sets are longer than the padding, they cover
        what the baseline estimates, which is a lower frequency, and a mean that favours short sets.
        """
        confidence, counts = check.probability("confidence", confidence), self._counts(counts)
        ends = interval_ends(self, counts, confidence)
        found = baseline(*self._calibrated(counts), counts.n, self.padding)
        mean = np.where(ends[0] > 0, found.mean.clip(-1, 1), np.nan)
        centre = KVEstimate(found.frequency.clip(0, 1), mean, padding=self.padding)
        return KVIntervals(confidence, *ends, centre, notes=counts.notes, padding=self.padding)

    @formula
    def frequency_variance(self, n: int, frequency: ArrayLike = 0.0) -> Floats:
        """The exact variance of the baseline frequency, if no set is longer than the padding."""
        f = check.reals("frequency", frequency, 0, 1)
        chance = f / self.padding
        return predictions.frequency_variance(
            self, check.whole("n", n), chance, chance / self.padding
        )

    @formula
    def mean_variance(self, n: int, frequency: ArrayLike, mean: ArrayLike = 0.0) -> Floats:
        """Theorem 4's approximate variance of the baseline mean. It fails near frequency 0."""
        f, m = check.reals("frequency", frequency, 1e-15, 1), check.reals("mean", mean, -1, 1)
        return predictions.mean_variance(self, check.whole("n", n), f / self.padding, m)

    @formula
    def predict(self, data: KVData) -> PredictedError:
        """The baseline's bias and variance on this population, with sets of any length."""
        return predictions.predict(self, self._population(data))

    def __repr__(self) -> str:
        return type(self).__name__ + self._call


def sampled_signs(data: KVData, padding: int, rng: np.random.Generator) -> Ints:
    """How many users sample each real key with +1, and with -1, a whole group at a time."""
    data = data.grouped
    slots, waiting = np.maximum(data.sizes, padding), data.weights.copy()
    takers = np.zeros(len(data.pair_keys), dtype=np.int64)
    groups = np.arange(len(slots))
    for slot in range(data.sizes.max()):  # a multinomial, drawn as one binomial for each slot
        groups = groups[(data.sizes[groups] > slot) & (waiting[groups] > 0)]
        taken = draws.binomial(waiting[groups], 1 / (slots[groups] - slot), rng)
        takers[data.starts[groups] + slot] = taken
        waiting[groups] -= taken
    plus = draws.binomial(takers, (1 + data.pair_values) / 2, rng)
    return np.array([tally(data.pair_keys, users, data.d) for users in (plus, takers - plus)])


def baseline(samplers: Floats, sign_sum: Floats, n: int, padding: int) -> KVEstimate:
    """Nothing is clipped, so the frequency may leave [0, 1] and the mean [-1, 1]."""
    return KVEstimate(padding * samplers / n, ratio(sign_sum, samplers))


def corrected(samplers: Floats, sign_sum: Floats, n: int, padding: int) -> KVEstimate:
    """Algorithm 4: clip the frequency, and then the calibrated counts of +1 and -1."""
    frequency = np.clip(padding * samplers / n, 1 / n, 1)
    total = n * frequency / padding
    # The paper's 2×2 system, solved by adding and subtracting its two rows.
    plus = np.clip((samplers + sign_sum) / 2, 0, total)
    minus = np.clip((samplers - sign_sum) / 2, 0, total)
    return KVEstimate(frequency, (plus - minus) / total)


ESTIMATORS = {"corrected": corrected, "baseline": baseline}
