"""The Gaussian mechanism, with the least noise that is private (Balle and Wang 2018)."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import bisect
from scipy.special import erfcx, ndtr

from pckv_lib import _checks as check
from pckv_lib import _display as display
from pckv_lib._types import Floats
from pckv_lib.mechanisms.interface.added_noise import AddedNoise


def gaussian(value: Floats, sigma: float, rng: np.random.Generator) -> Floats:
    """The true answer, a number or an array, with its own Gaussian noise added to each entry."""
    return value + rng.normal(0, sigma, np.shape(value))


def least_delta(epsilon: ArrayLike, mu: float) -> Floats:
    """The least δ at this ε, when neighbours' answers are μ standard deviations apart."""
    # δ = Φ(μ/2 - ε/μ) - e^ε·Φ(-μ/2 - ε/μ). The terms can be tiny and close, so take their ratio.
    z = np.divide(epsilon, mu) - mu / 2
    return ndtr(-z) * (1 - erfcx((z + mu) / np.sqrt(2)) / erfcx(z / np.sqrt(2)))


@dataclass(frozen=True)
class Gaussian(AddedNoise):
    """Adds to each coordinate the least independent Gaussian noise that is (epsilon, delta)-DP.

    Precondition: `sensitivity` bounds the L2 distance between the answers on any two neighbouring
    tables. For k releases within the one budget, multiply it by √k.

    >>> m = pk.Gaussian(epsilon=1, delta=1e-5)
    >>> round(m.scale, 2)
    3.73
    >>> m.release([1200, 800], rng=0).round()
    array([1200.,  800.])
    """

    epsilon: float
    delta: float
    sensitivity: float = 1.0
    _mu: float = field(init=False, repr=False)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 1e-300 <= check.number("delta", self.delta) < 1:
            raise ValueError(
                f"delta must be from 1e-300 to below 1, got {self.delta}: no Gaussian noise gives "
                "delta = 0 (pk.Laplace does), and delta = 1 promises nothing"
            )
        check.set_fields(self, delta=float(self.delta))
        log_mu = bisect(lambda t: least_delta(self.epsilon, np.exp(t)) - self.delta, -21, 4)
        check.set_fields(self, _mu=float(np.exp(log_mu - 1e-11)))  # safely past bisect's tolerance

    @property
    def scale(self) -> float:
        """σ = Δf/μ, for the largest μ whose δ is within `delta`."""
        return self.sensitivity / self._mu

    @property
    def variance(self) -> float:
        """σ², in each coordinate."""
        return self.scale**2

    def _noisy(self, value: Floats, rng: np.random.Generator) -> Floats:
        return gaussian(value, self.scale, rng)

    def _one_draw(self, rng: np.random.Generator) -> float:
        return rng.normal(0.0, self.scale)

    def _repr_html_(self) -> str:
        facts = {"ε": self.epsilon, "δ": self.delta, "L2 sensitivity": self.sensitivity}
        return display.card(
            "Gaussian mechanism", facts | {"σ": self.scale, "variance": self.variance}
        )
