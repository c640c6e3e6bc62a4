"""A seeded family of hashes from items to buckets, and how many buckets to have."""

from dataclasses import dataclass
from math import expm1, floor, sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pckv_lib import _memory as memory
from pckv_lib._types import Ints
from pckv_lib.mechanisms.bulk import column_sums

SEED_BITS = 32
MAX_BUCKETS = 2**24  # so that the buckets share the 2⁶⁴ mixed numbers evenly


def hashed(seeds: ArrayLike, items: ArrayLike, buckets: int) -> Ints:
    """Each item's bucket under each seed, broadcast together.

    Item i gets the leading digits of number i + 1 from the SplitMix64 generator with that seed.
    The generator's last step changes only low bits, and is left out.
    """
    steps = (np.array(items, np.uint64, ndmin=1) + 1) * 0x9E3779B97F4A7C15
    z = np.asarray(seeds, np.uint64) + steps
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        z ^= z >> shift
        z *= factor
    z //= -(-(2**64) // buckets)
    return z.view(np.int64)


@dataclass(frozen=True)
class Hash:
    """One hash of the family. `H[item]` is the item's bucket, as if H were a list."""

    seed: int
    buckets: int

    def __getitem__(self, item: int) -> int:
        return int(hashed(self.seed, item, self.buckets)[0])


def support(seeds: Ints, reported: Ints, items: int, buckets: int) -> Ints:
    """For each item, how many users' hashes send it to the bucket that they reported."""
    counts, every = np.zeros(items, dtype=np.int64), np.arange(items)
    for users in memory.chunks(len(seeds), 8 * items):  # small enough to stay in the cache
        counts += column_sums(hashed(seeds[users, None], every, buckets) == reported[users, None])
    return counts


def noise(epsilon: float, padding: Any, buckets: Any) -> Any:
    """q(1 - q)/(p - q)² for one item, with p = e^ε/(ℓe^ε + t - ℓ) and q = 1/t. OLH has ℓ = 1."""
    gain = expm1(epsilon)
    return (buckets - 1) * ((padding * gain + buckets) / (gain * (buckets - padding))) ** 2


def best_buckets(epsilon: float, padding: int = 1) -> int:
    """The whole number of buckets with the least `noise`, up to `MAX_BUCKETS`."""
    # With L = ℓ(e^ε - 1), the slope is 0 where t² - (L + 3ℓ)t + 2(L + ℓ) - Lℓ = 0.
    gain = padding * expm1(epsilon)
    half = (gain + 3 * padding) / 2
    root = floor(half + sqrt(half**2 - 2 * (gain + padding) + gain * padding))
    near = (min(max(t, padding + 1), MAX_BUCKETS) for t in (root, root + 1))
    return min(near, key=lambda t: noise(epsilon, padding, t))
