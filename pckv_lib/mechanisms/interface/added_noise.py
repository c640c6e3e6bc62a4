"""What the mechanisms that add noise to a real-valued answer have in common."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pckv_lib import _checks as check
from pckv_lib._types import Floats, Rng


class AddedNoise(ABC):
    """The base of a frozen dataclass with these two fields, a `scale` and a plain function."""

    epsilon: float
    sensitivity: float

    def __post_init__(self) -> None:
        epsilon = check.epsilon(self.epsilon)
        sensitivity = check.positive("sensitivity", self.sensitivity)
        if not 1e-100 <= sensitivity <= 1e100:
            raise ValueError(f"sensitivity must be from 1e-100 to 1e100, got {sensitivity}")
        check.set_fields(self, epsilon=epsilon, sensitivity=sensitivity)

    @property
    @abstractmethod
    def scale(self) -> float:
        """The size of the noise."""

    @abstractmethod
    def _noisy(self, value: Floats, rng: np.random.Generator) -> Floats:
        """A call of the plain function."""

    @abstractmethod
    def _one_draw(self, rng: np.random.Generator) -> float:
        """The noise that the plain function would add to one number, without its arrays."""

    def inputs(self) -> tuple[float, float]:
        """Two answers as far apart as those on neighbouring tables can be."""
        return 0.0, self.sensitivity

    def report(self, value: ArrayLike, rng: Rng = None) -> Any:
        """`value` plus noise: a float for a number, an array for an array."""
        rng, most = check.drawer(rng), 1e12 * self.scale
        number: Any = value
        if type(number) in check.PLAIN and -most <= number <= most:
            return float(number) + self._one_draw(rng)
        exact = check.reals("value", value)
        if (largest := np.abs(exact).max(initial=0)) > most:
            raise ValueError(
                f"value must be within 1e12 times the noise scale {self.scale:g}, "
                f"or rounding would swallow the noise; got magnitude {largest:g}"
            )
        return self._noisy(exact, rng) if exact.ndim else float(exact) + self._one_draw(rng)

    def release(self, value: ArrayLike, rng: Rng = None) -> Any:
        """`report`, under the name that the central model gives it."""
        return self.report(value, rng)
