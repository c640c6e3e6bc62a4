"""Optimized local hashing (Wang, Blocki, Li and Jha 2017)."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pckv_lib import _checks as check
from pckv_lib import _memory as memory
from pckv_lib._types import Ints
from pckv_lib.mechanisms.grr import grr, grr_chances, grr_reports
from pckv_lib.mechanisms.hashing.family import SEED_BITS, best_buckets, hashed
from pckv_lib.mechanisms.hashing.public_hash import PublicHash
from pckv_lib.mechanisms.oracle import Counts, FrequencyOracle
from pckv_lib.mechanisms.unary import independent_support


def olh(value: int, H: Any, epsilon: float, g: int, rng: np.random.Generator) -> int:
    """One user's bucket: GRR over the g buckets, applied to the bucket of their value."""
    return grr(H[value], epsilon, g, rng)


@dataclass(frozen=True, init=False, repr=False)
class OLH(PublicHash, FrequencyOracle):
    """Hash the value to one of g ≈ e^ε + 1 buckets, and send the seed with GRR's report of it.

    It has almost OUE's variance, with a report whose size does not depend on d.

    >>> m = pk.OLH(epsilon=np.log(3), d=1000)
    >>> seed, bucket = m.report(7, rng=0)
    >>> m.g, bucket in range(4)
    (4, True)
    """

    epsilon: float
    d: int
    g: int
    p: float
    q: float
    _lie: float  # the chance of each other bucket

    def __init__(self, epsilon: float, d: int) -> None:
        epsilon, d = check.epsilon(epsilon), check.whole("d", d, least=2)
        g = best_buckets(epsilon)
        p, lie = grr_chances(epsilon, g)
        self._set(epsilon=epsilon, d=d, g=g, p=p, q=1 / g)
        self._set(_lie=lie, _items=d, _buckets=g)

    def aggregate(self, reports: ArrayLike) -> Counts:
        """The collector's side: hash every value with every user's seed, and count the matches."""
        return Counts(*self._support(reports), source=self)

    def _bucket(self, x: int, H: Any, rng: Any) -> int:
        return olh(self._value(x), H, self.epsilon, self.g, rng)

    def _perturb(self, values: Ints, rng: np.random.Generator) -> Ints:
        memory.require_reports(len(values), 48)
        seeds = rng.integers(2**SEED_BITS, size=len(values))
        own = hashed(seeds, values, self.g)
        return np.column_stack([seeds, grr_reports(own, self._lie, self.g, rng)])

    def _simulate_support(self, holders: Ints, rng: np.random.Generator) -> Ints:
        # A random hash sends each value its own way, so supports are independent, like unary bits.
        return independent_support(holders, self.p, self.q, rng)
