"""Algorithm 1 of PCKV, padding-and-sampling: from a user's set to one key and one sign."""

from collections.abc import Iterator

import numpy as np

from pckv_lib import _checks as check
from pckv_lib import _memory as memory
from pckv_lib._types import Floats, Ints, Pairs, Rng
from pckv_lib.data.kvdata import KVData, checked_data
from pckv_lib.mechanisms.bulk import groups_in_chunks, round_to_sign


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
    """Each user's sampled key (d and up are dummies) and its value rounded to +1 or -1.

    >>> data = pk.KVData.from_pairs(users=[0, 1], keys=["tea", "rum"], values=[1, -1])
    >>> pk.pad_and_sample(data, padding=1, rng=0)
    (array([1, 0]), array([ 1, -1]))
    """
    data, padding = checked_data(data), check.whole("padding", padding)
    memory.require_reports(data.n, 16)
    keys, signs = np.empty((2, data.n), dtype=np.int64)
    for users, some_keys, some_signs in sample_in_chunks(data, padding, check.generator(rng)):
        keys[users], signs[users] = some_keys, some_signs
    return keys, signs


def sample_in_chunks(
    data: KVData, padding: int, rng: np.random.Generator, width: int = 1
) -> Iterator[tuple[slice, Ints, Ints]]:
    """`pad_and_sample` for a few users at a time, whose reports have `width` entries each."""
    for users, group in groups_in_chunks(data.weights, width):
        slot = rng.integers(np.maximum(data.sizes[group], padding))
        real = slot < data.sizes[group]  # with probability |S|/max(|S|, ℓ)
        pair = (data.starts[group] + slot)[real]
        keys = data.d + rng.integers(padding, size=len(group))
        values = np.zeros(len(group))
        keys[real], values[real] = data.pair_keys[pair], data.pair_values[pair]
        yield users, keys, round_to_sign(values, rng)


def lost_share(data: KVData, padding: int | None) -> float:
    """The share of all pairs that lie beyond the padding, if there is one."""
    if padding is None or data.sizes.max() <= padding:
        return 0.0
    return float(np.sum(np.maximum(data.sizes - padding, 0.0) * data.weights) / data.n_pairs)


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


def pair_sets(d: int, copies: int = 1) -> Iterator[Pairs]:
    """Every set of pairs with values ±1 that holds no key over `copies` times, shortest first."""
    yield ()
    sets: list[Pairs] = [()]
    for held in sets:  # the list grows: each set is a shorter one with a pair added at its end
        last_key, last_sign = held[-1] if held else (0, 1)
        full = sum(key == last_key for key, _ in held) == copies
        for key in range(last_key + full, d):
            for sign in (-1,) if (key, last_sign) == (last_key, -1) else (1, -1):
                sets.append((*held, (key, sign)))
                yield sets[-1]
