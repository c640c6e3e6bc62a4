"""What several releases cost together."""

from fractions import Fraction
from math import expm1, log, sqrt

import numpy as np
from scipy.special import gammaln

from pckv_lib import _checks as check
from pckv_lib import _display as display

METHODS = ("basic", "advanced", "optimal")
MAX_OPTIMAL_K = 10**6


def compose(epsilon: float, k: int, delta: float = 0.0, method: str = "basic") -> float:
    """The total ε of k uses of an ε-DP mechanism, given a slack `delta`.

    "basic" is kε and needs no slack. "advanced" is ε√(2k·ln(1/δ)) + kε(e^ε - 1), returned even
    where it is worse than basic. "optimal" is the least total that holds for every ε-DP mechanism
    (Kairouz, Oh and Viswanath 2015).

    >>> [round(pk.compose(0.1, 100, 1e-5, how), 2) for how in ("basic", "advanced", "optimal")]
    [10.0, 5.85, 4.31]
    """
    epsilon, k = check.epsilon(epsilon), check.whole("k", k)
    check.choice("method", method, METHODS)
    if not 0 <= check.number("delta", delta) < 1:
        raise ValueError(f"delta must be at least 0 and below 1, got {delta}")
    if method == "advanced":
        if delta == 0:
            raise ValueError('delta must be above 0 for method="advanced", got 0')
        return epsilon * sqrt(-2 * k * log(delta)) + k * epsilon * expm1(epsilon)
    if method == "basic" or delta == 0:
        return k * epsilon
    return _optimal(epsilon, check.whole('k, for method="optimal",', k, most=MAX_OPTIMAL_K), delta)


def _optimal(epsilon: float, k: int, delta: float) -> float:
    # The worst mechanism is randomized response, and the worst event is "at most j lies" for some
    # j. Each j demands P ≤ e^total·Q + δ, with P and Q the event's chances on the two neighbours.
    lies = np.arange(k + 1)
    log_ways = gammaln(k + 1) - gammaln(lies + 1) - gammaln(k - lies + 1)
    log_ways -= k * np.logaddexp(0, epsilon)
    excess = np.cumsum(np.exp(log_ways + (k - lies) * epsilon)) - delta
    log_q = np.logaddexp.accumulate(log_ways + lies * epsilon)
    demands = np.log(excess[excess > 0]) - log_q[excess > 0]
    return min(float(demands.max(initial=0)), k * epsilon)


class Budget:
    """A ledger under sequential composition. Overspending is refused and changes nothing.

    Sums are exact. The only slack is for the spends' own rounding: as floats, three tenths are a
    hair above 0.3. Once nothing remains, nothing more is accepted.

    >>> budget = pk.Budget(1.0)
    >>> count = pk.Laplace(budget.spend(0.25)).release(1200)
    >>> budget
    Budget(total=1, spent=0.25, remaining=0.75)
    """

    def __init__(self, total: float) -> None:
        self._total = check.positive("total", total)
        self._left, self._releases = Fraction(self._total), 0
        self._rounding = self._left / 2**51

    @property
    def total(self) -> float:
        """The ε that may be spent in all."""
        return self._total

    @property
    def spent(self) -> float:
        """The sum of what has been spent."""
        return float(Fraction(self.total) - self._left)

    @property
    def remaining(self) -> float:
        """What is left."""
        return float(self._left) if self._left > self._rounding else 0.0

    def spend(self, epsilon: float) -> float:
        """Record a release and return its ε, as in `Laplace(budget.spend(0.1))`."""
        epsilon = check.positive("epsilon", epsilon)
        if not self.remaining or Fraction(epsilon) > self._left + self._rounding:
            raise ValueError(
                f"epsilon = {epsilon:.12g} would overspend the budget: "
                f"{self.remaining:.12g} of {self.total:.12g} remains"
            )
        self._left, self._releases = self._left - Fraction(epsilon), self._releases + 1
        return epsilon

    def __repr__(self) -> str:
        return f"Budget(total={self.total:g}, spent={self.spent:g}, remaining={self.remaining:g})"

    def _repr_html_(self) -> str:
        facts = {"total ε": self.total, "spent": self.spent, "remaining": self.remaining}
        return display.card("Budget", facts | {"releases": self._releases})
