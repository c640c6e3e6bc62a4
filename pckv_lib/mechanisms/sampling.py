"""Algorithm 1 of PCKV, padding-and-sampling: from a user's set to one key and one sign."""

import numpy as np

from pckv_lib import _checks as check
from pckv_lib import _memory as memory
from pckv_lib._types import Floats, Ints, Rng
from pckv_lib._types import Pairs as Pairs
from pckv_lib.data.kvdata import KVData, checked_data
from pckv_lib.mechanisms.bulk.pair_draws import sample_in_chunks
from pckv_lib.mechanisms.interface.key_value import pair_sets as pair_sets


def to_sign(value: float, rng: np.random.Generator) -> int:
    """A value in [-1, 1], rounded at random to +1 or -1 so that its expectation is kept."""
    return 1 if rng.random() < (1 + value) / 2 else -1


def sample_pair(pairs: Pairs, d: int, padding: int, rng: np.random.Generator) -> tuple[int, int]:
    """One (key, sign) from a user's pairs, padded with dummy keys d, d + 1, ... of value 0."""
    slot = int(rng.integers(max(len(pairs), padding)))
    if slot < len(pairs):
        key, value = pairs[slot]
    else:
        key, value = d + int(rng.integers(padding)), 0
    return key, to_sign(value, rng)


def pad_and_sample(data: KVData, padding: int, rng: Rng = None) -> tuple[Ints, Ints]:
    """Each user's sampled key (d and up are dummies) and its value rounded to +1 or -1."""
    data, padding = checked_data(data), check.whole("padding", padding)
    memory.require_reports(data.n, 16)
    keys, signs = np.empty((2, data.n), dtype=np.int64)
    for users, some_keys, some_signs in sample_in_chunks(data, padding, check.generator(rng)):
        keys[users], signs[users] = some_keys, some_signs
    return keys, signs


def sampling_chances(data: KVData, padding: int) -> Floats:
    """For each stored pair, the chance 1/max(|S|, ℓ) that its holder samples it."""
    return np.repeat(1 / np.maximum(data.sizes, padding), data.sizes)


def sample_distribution(pairs: Pairs, d: int, padding: int) -> tuple[Floats, Floats]:
    """For one user, the chance of sampling each of the d + ℓ keys with +1, and with -1.

    A key may occur twice here, unlike in KVData, so that an audit can show what that costs.
    """
    keys = check.wholes("keys", [key for key, _ in pairs], high=d - 1)
    values = check.reals("values", [value for _, value in pairs], -1, 1)
    slots = max(len(pairs), padding)
    plus, minus = np.zeros((2, d + padding))
    np.add.at(plus, keys, (1 + values) / 2 / slots)
    np.add.at(minus, keys, (1 - values) / 2 / slots)
    plus[d:] = minus[d:] = (slots - len(pairs)) / slots / padding / 2
    return plus, minus
