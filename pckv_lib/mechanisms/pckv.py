"""What PCKV-UE and PCKV-GRR share (Gu, Li, Cheng, Xiong and Cao 2020)."""

from abc import abstractmethod
from dataclasses import dataclass, field, replace
from math import exp
from typing import Self

from numpy.typing import ArrayLike

from pckv_lib import _checks as check
from pckv_lib import _display as display
from pckv_lib._types import Floats, Rng
from pckv_lib.data.kvdata import KVData, checked_data
from pckv_lib.mechanisms import estimators
from pckv_lib.mechanisms.inference import predictions
from pckv_lib.mechanisms.inference.intervals import intervals
from pckv_lib.mechanisms.inference.shrinkage import shrinkage
from pckv_lib.mechanisms.interface.key_value import KeyValueMechanism
from pckv_lib.mechanisms.interface.results import KVCounts, KVEstimate, KVIntervals, PredictedError

ALLOCATIONS = ("naive", "tight", "optimized")
ESTIMATORS = {
    "corrected": estimators.corrected,
    "baseline": estimators.baseline,
    "shrinkage": shrinkage,
}


@dataclass(frozen=True, init=False, repr=False)
class PCKV(KeyValueMechanism):
    """Sample one pair of a user's padded set, then perturb its key and its sign together.

    The sampled key is reported with probability a, with its true sign with probability p; any
    other key is reported with probability b, with a fair sign.

    `allocation` divides `epsilon` into `epsilon_key` and `epsilon_value`. "naive" halves it, and
    so costs less than it may. "tight" gives the value half and the key as much as the theorem
    allows. "optimized" is the paper's closed form, which is close to the least error of the mean.

    Precondition: a user's keys are distinct and values lie in [-1, 1]. KVData ensures both.
    """

    d: int
    padding: int
    epsilon_key: float
    epsilon_value: float
    _call: str = field(compare=False)  # how it was made, for repr

    def __init__(
        self, epsilon: float, d: int, padding: int = 1, allocation: str = "optimized"
    ) -> None:
        epsilon = check.epsilon(epsilon)
        self._set(d=check.whole("d", d), padding=check.whole("padding", padding))
        if check.choice("allocation", allocation, ALLOCATIONS) == "naive":
            key, value = epsilon / 2, epsilon / 2
        elif allocation == "tight":
            key, value = self._largest_key_budget(epsilon, epsilon / 2), epsilon / 2
        else:
            key, value = self._optimized_split(epsilon)
        asked = {"epsilon": epsilon, "d": self.d, "padding": self.padding, "allocation": allocation}
        self._set(epsilon_key=key, epsilon_value=value, _call=display.arguments(asked))

    @classmethod
    def from_split(cls, epsilon_key: float, epsilon_value: float, d: int, padding: int = 1) -> Self:
        """The mechanism with budgets ε₁ and ε₂ of your choice; `epsilon` tells what it costs."""
        asked = {
            "epsilon_key": check.epsilon(epsilon_key, "epsilon_key"),
            "epsilon_value": check.epsilon(epsilon_value, "epsilon_value"),
            "d": check.whole("d", d),
            "padding": check.whole("padding", padding),
        }
        mechanism = cls.__new__(cls)
        mechanism._set(**asked, _call=".from_split" + display.arguments(asked))
        return mechanism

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
    def _flip(self) -> float:
        """1 - p, worked out apart: at large ε, p itself rounds to 1."""
        return 1 / (1 + exp(self.epsilon_value))

    @property
    @abstractmethod
    def epsilon(self) -> float:  # type: ignore[override]
        """What Theorem 2 or 3 says the mechanism costs."""

    @abstractmethod
    def _largest_key_budget(self, epsilon: float, epsilon_value: float) -> float: ...

    @abstractmethod
    def _optimized_split(self, epsilon: float) -> tuple[float, float]: ...

    def estimate(self, counts: KVCounts, method: str = "corrected") -> KVEstimate:
        """Frequencies and means: "corrected" is Algorithm 4, "baseline" clips nothing.

        "shrinkage" pulls each key towards the others by empirical Bayes. It lowers the error
        averaged over many keys, but is biased, and underrates a key that is unlike the rest.
        """
        estimator = ESTIMATORS[check.choice("method", method, tuple(ESTIMATORS))]
        found = estimator(self, self._counts(counts))
        return replace(found, notes=(*counts.notes, *found.notes))

    def intervals(self, counts: KVCounts, confidence: float = 0.95) -> KVIntervals:
        """A confidence interval for each key's frequency and mean, each valid on its own.

        They allow for noise, not for truncation: if sets are longer than the padding, they cover
        what the baseline estimates, which is a lower frequency, and a mean that favours short sets.
        """
        found = intervals(self, self._counts(counts), confidence)
        return replace(found, notes=(*counts.notes, *found.notes))

    def collect(self, data: KVData, rng: Rng = None, method: str | None = None) -> KVEstimate:
        """Simulate, then estimate, by `method` if one is given."""
        counts = self.simulate(data, rng)
        return self.estimate(counts) if method is None else self.estimate(counts, method)

    def frequency_variance(self, n: int, frequency: ArrayLike = 0.0) -> Floats:
        """The exact variance of the baseline frequency, if no set is longer than the padding."""
        f = check.reals("frequency", frequency, 0, 1)
        chance = f / self.padding
        return predictions.frequency_variance(
            self, check.whole("n", n), chance, chance / self.padding
        )

    def mean_variance(self, n: int, frequency: ArrayLike, mean: ArrayLike = 0.0) -> Floats:
        """Theorem 4's approximate variance of the baseline mean. It fails near frequency 0."""
        f, m = check.reals("frequency", frequency, 1e-15, 1), check.reals("mean", mean, -1, 1)
        return predictions.mean_variance(self, check.whole("n", n), f / self.padding, m)

    def predict(self, data: KVData) -> PredictedError:
        """The baseline's bias and variance on this population, with sets of any length."""
        return predictions.predict(self, checked_data(data, self.d))

    def __repr__(self) -> str:
        return type(self).__name__ + self._call
