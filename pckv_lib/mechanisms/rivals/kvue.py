"""KVUE (Sun et al. 2019)."""

import numpy as np

from pckv_lib import _checks as check
from pckv_lib._types import Floats, Ints, Pairs, Rng
from pckv_lib.mechanisms.bulk import other_than
from pckv_lib.mechanisms.grr import grr, grr_chances
from pckv_lib.mechanisms.interface.results import KVEstimate, ratio
from pckv_lib.mechanisms.rivals.three_state import StateCounts, ThreeState
from pckv_lib.mechanisms.sampling import to_sign


def kvue(pairs: Pairs, epsilon: float, d: int, rng: np.random.Generator) -> tuple[int, int]:
    """One user's report: a random key, and GRR on their state for it, which is +1, -1 or 0."""
    key, held = int(rng.integers(d)), dict(pairs)
    state = to_sign(held[key], rng) if key in held else 0
    return key, grr(state + 1, epsilon, 3, rng) - 1


class KVUE(ThreeState):
    """Draw one of the d keys, and report your state for it by GRR over +1, -1 and 0.

    >>> data = pk.KVData.from_pairs([0, 0, 1], [0, 1, 1], [1, -1, -1]).resample(10**6, rng=0)
    >>> pk.KVUE(epsilon=2, d=2).collect(data, rng=0).frequency.round(1)
    array([0.5, 1. ])
    """

    @property
    def p(self) -> float:
        """The chance that the true state is reported."""
        return grr_chances(self.epsilon, 3)[0]

    @property
    def q(self) -> float:
        """The chance that a given other state is reported."""
        return grr_chances(self.epsilon, 3)[1]

    def report(self, pairs: Pairs, rng: Rng = None) -> tuple[int, int]:
        """One user's report."""
        return kvue(self._pairs(pairs), self.epsilon, self.d, check.drawer(rng))

    def _randomise(self, keys: Ints, states: Ints, rng: np.random.Generator) -> Ints:
        lie = rng.random(len(states)) < 2 * self.q
        return np.where(lie, other_than(states + 1, 3, rng) - 1, states)

    def _channel(self) -> Floats:
        return np.broadcast_to(np.where(np.eye(3), self.p, self.q), (self.d, 3, 3))

    def estimate(self, counts: StateCounts) -> KVEstimate:
        """GRR's estimates of the two signs' counts, each clipped, then their sum and balance.

        Clipping at 0 pushes the frequency of a rare key upwards.
        """
        drawn = self._counts(counts, StateCounts).drawn
        signs = np.array([counts.plus, counts.minus])
        plus, minus = np.clip((signs - self.q * drawn) / (self.p - self.q), 0, drawn)
        return KVEstimate(
            ratio(plus + minus, drawn.astype(float)), ratio(plus - minus, plus + minus)
        )
