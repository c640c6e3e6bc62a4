"""Drawing and counting for a million users at a time."""

from collections.abc import Iterator
from functools import lru_cache
from math import prod

import numpy as np
from numpy.typing import NDArray

from pckv_lib import _memory as memory
from pckv_lib._types import Floats, Ints


def groups_in_chunks(weights: Ints, width: int) -> Iterator[tuple[slice, Ints]]:
    """A few users at a time, who need `width` entries each, and the group that each is in."""
    ends = np.cumsum(weights)
    for users in memory.chunks(int(ends[-1]), width):
        yield users, np.searchsorted(ends, np.arange(users.start, users.stop), side="right")


def coins(chance: float, shape: tuple[int, ...], rng: np.random.Generator) -> NDArray[np.bool_]:
    """Independent bits that are True with probability `chance`, like `rng.random(shape) < chance`.

    A uniform number's first byte settles the comparison 255 times out of 256, so the rest of it is
    drawn only for the ties. Nothing is rounded: P(True) = whole/256 + (1/256)·rest = chance.
    """
    whole, rest = divmod(256 * chance, 1)
    size = prod(shape)
    first_byte = rng.integers(2**64, size=size // 8 + 1, dtype=np.uint64).view(np.uint8)[:size]
    bits = first_byte < int(whole)
    ties = np.flatnonzero(first_byte == int(whole))
    bits[ties] = rng.random(len(ties)) < rest
    return bits.reshape(shape)


def coins_by_eights(chance: float, size: int, rng: np.random.Generator) -> NDArray[np.uint8]:
    """`coins` as 0 and 1, from a quarter of the random bits: quicker if one chance serves millions.

    Eight coins fall in one of 256 patterns. Each pattern owns its whole share of 2¹⁶ slots, and the
    few slots left over are divided among the patterns' remainders, so again nothing is rounded.
    """
    owners, remainders = _slots(chance)
    slots = rng.integers(2**64, size=size // 32 + 1, dtype=np.uint64).view(np.uint16)
    patterns = owners.take(slots, mode="clip")
    left_over = np.flatnonzero(slots >= len(owners))
    patterns[left_over] = remainders.searchsorted(rng.random(len(left_over)) * remainders[-1])
    return np.unpackbits(patterns, count=size)


@lru_cache(maxsize=8)
def _slots(chance: float) -> tuple[NDArray[np.uint8], Floats]:
    """The pattern that owns each whole slot, and the running total of the patterns' remainders."""
    patterns = np.arange(256, dtype=np.uint8)
    ones = np.unpackbits(patterns[:, None], axis=1).sum(axis=1)
    whole, rest = np.divmod(2**16 * chance**ones * (1 - chance) ** (8 - ones), 1)
    return np.repeat(patterns, whole.astype(int)), np.cumsum(rest)


def round_to_sign(values: Floats, rng: np.random.Generator) -> Ints:
    """+1 with probability (1 + v)/2, else -1, so that the expectation is still v."""
    return np.where(rng.random(values.shape) < (1 + values) / 2, 1, -1)


def flip_signs(signs: Ints, chance: float, rng: np.random.Generator) -> Ints:
    """Each sign reversed with probability `chance`."""
    return np.where(rng.random(signs.shape) < chance, -signs, signs)


def other_than(values: Ints, d: int, rng: np.random.Generator) -> Ints:
    """For each value, one of the other d - 1 in 0..d-1, uniformly."""
    others = rng.integers(d - 1, size=values.shape)
    others += others >= values
    return others


def tally(keys: Ints, users: Ints, d: int) -> Ints:
    """The total of `users` for each key in 0..d-1."""
    return np.bincount(keys, users, minlength=d).astype(np.int64)


def column_sums(bits: np.ndarray) -> Ints:
    """How many ones each column has. Up to 255 bits add up in a byte, which is far faster."""
    bits = bits.view(np.uint8) if bits.itemsize == 1 else bits
    whole, width = len(bits) - len(bits) % 255, bits.shape[1]
    blocks = bits[:whole].reshape(255, -1, width).sum(axis=0, dtype=np.uint8)
    return blocks.sum(axis=0, dtype=np.int64) + bits[whole:].sum(axis=0, dtype=np.int64)
