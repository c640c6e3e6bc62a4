"""The Laplace mechanism (Dwork, McSherry, Nissim and Smith 2006)."""

from dataclasses import dataclass

import numpy as np

from pckv_lib import _display as display
from pckv_lib._types import Floats
from pckv_lib.mechanisms.interface.added_noise import AddedNoise


def laplace(value: Floats, epsilon: float, sensitivity: float, rng: np.random.Generator) -> Floats:
    """The true answer, a number or an array, with its own Laplace noise added to each entry."""
    scale = sensitivity / epsilon
    return value + rng.laplace(0, scale, np.shape(value))


@dataclass(frozen=True)
class Laplace(AddedNoise):
    """Adds independent Laplace noise of scale sensitivity/epsilon to each coordinate.

    Precondition: `sensitivity` bounds the L1 distance between the answers on any two neighbouring
    tables, over all coordinates together. Each call of `release` spends `epsilon` again.

    >>> m = pk.Laplace(epsilon=0.5, sensitivity=2)
    >>> m.scale, m.variance
    (4.0, 32.0)
    >>> round(m.release(1200, rng=0))
    1201
    """

    epsilon: float
    sensitivity: float = 1.0

    @property
    def scale(self) -> float:
        """b = Δf/ε."""
        return self.sensitivity / self.epsilon

    @property
    def variance(self) -> float:
        """2b², in each coordinate."""
        return 2 * self.scale**2

    def _noisy(self, value: Floats, rng: np.random.Generator) -> Floats:
        return laplace(value, self.epsilon, self.sensitivity, rng)

    def _one_draw(self, rng: np.random.Generator) -> float:
        return rng.laplace(0.0, self.scale)

    def _repr_html_(self) -> str:
        facts = {"ε": self.epsilon, "sensitivity": self.sensitivity, "scale": self.scale}
        return display.card("Laplace mechanism", facts | {"variance": self.variance})
