"""Padding-and-sampling, PCKV-UE and PCKV-GRR for many users. `flip` is 1 - p."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from pckv_lib import _draws as draws
from pckv_lib import _memory as memory
from pckv_lib._types import Ints
from pckv_lib.data.kvdata import KVData
from pckv_lib.mechanisms.bulk.coins import coins, flip_signs, other_than, round_to_sign
from pckv_lib.mechanisms.bulk.sums import column_sums, tally
from pckv_lib.mechanisms.inference import Chances


def sample_in_chunks(
    data: KVData, padding: int, rng: np.random.Generator, width: int = 1
) -> Iterator[tuple[slice, Ints, Ints]]:
    """`pad_and_sample` for a few users at a time, whose reports have `width` entries each."""
    ends = np.cumsum(data.weights)
    for users in memory.chunks(data.n, width):
        group = np.searchsorted(ends, np.arange(users.start, users.stop), side="right")
        slot = rng.integers(np.maximum(data.sizes[group], padding))
        real = slot < data.sizes[group]  # with probability |S|/max(|S|, ℓ)
        pair = (data.starts[group] + slot)[real]
        keys = data.d + rng.integers(padding, size=len(group))
        values = np.zeros(len(group))
        keys[real], values[real] = data.pair_keys[pair], data.pair_values[pair]
        yield users, keys, round_to_sign(values, rng)


def sample_counts(data: KVData, padding: int, rng: np.random.Generator) -> tuple[Ints, Ints]:
    """How many users sample each real key with +1, and with -1, a whole group at a time."""
    data = data.grouped
    slots, waiting = np.maximum(data.sizes, padding), data.weights.copy()
    takers = np.zeros(len(data.pair_keys), dtype=np.int64)
    groups = np.arange(len(slots))
    for slot in range(data.sizes.max()):  # a multinomial, drawn as one binomial for each slot
        groups = groups[(data.sizes[groups] > slot) & (waiting[groups] > 0)]
        taken = draws.binomial(waiting[groups], 1 / (slots[groups] - slot), rng)
        takers[data.starts[groups] + slot] = taken
        waiting[groups] -= taken
    plus = draws.binomial(takers, (1 + data.pair_values) / 2, rng)
    return tally(data.pair_keys, plus, data.d), tally(data.pair_keys, takers - plus, data.d)


def ue_reports(m: Chances, flip: float, data: KVData, rng: np.random.Generator) -> NDArray[np.int8]:
    """One row of d + ℓ entries for each user."""
    width = data.d + m.padding
    memory.require_reports(data.n, width)
    reports = np.empty((data.n, width), dtype=np.int8)
    for users, keys, signs in sample_in_chunks(data, m.padding, rng, width):
        shape = (len(keys), width)
        rows = coins(m.b, shape, rng) * (2 * coins(0.5, shape, rng).view(np.int8) - 1)
        kept = rng.random(len(keys)) < m.a
        rows[np.arange(len(keys)), keys] = kept * flip_signs(signs, flip, rng)
        reports[users] = rows
    return reports


def grr_reports(m: Chances, flip: float, data: KVData, rng: np.random.Generator) -> Ints:
    """One row (key, sign) for each user."""
    padded = data.d + m.padding
    memory.require_reports(data.n, 16)
    reports = np.empty((data.n, 2), dtype=np.int64)
    for users, keys, signs in sample_in_chunks(data, m.padding, rng, width=8):
        lie = rng.random(len(keys)) < (padded - 1) * m.b  # 1 - a
        fair = rng.choice([-1, 1], len(keys))
        reports[users, 0] = np.where(lie, other_than(keys, padded, rng), keys)
        reports[users, 1] = np.where(lie, fair, flip_signs(signs, flip, rng))
    return reports


def sign_sums(rows: np.ndarray) -> Ints:
    """How many entries of each column are +1, and how many -1."""
    sums = np.zeros((2, rows.shape[1]), dtype=np.int64)
    for users in memory.chunks(*rows.shape):
        sums += column_sums(rows[users] > 0), column_sums(rows[users] < 0)
    return sums


def sign_counts(
    m: Chances, flip: float, data: KVData, rng: np.random.Generator, *, one_key: bool
) -> Ints:
    """Each real key's counts of +1 and -1, if a report names `one_key` (GRR) or any number (UE)."""
    signs = np.array(sample_counts(data, m.padding, rng))  # rows: +1 and -1
    kept = draws.binomial(signs, m.a, rng)
    flipped = draws.binomial(kept, flip, rng)
    sampled = signs.sum(axis=0)
    # A stray report is one of a key that its user did not sample. Its sign is fair.
    if one_key:
        from_dummies = draws.binomial(data.n - sampled.sum(), data.d * m.b, rng)
        moved = draws.binomial(
            sampled - kept.sum(axis=0), (data.d - 1) / (data.d + m.padding - 1), rng
        )
        stray = draws.multinomial(from_dummies, np.ones(data.d), rng) + draws.scatter(moved, rng)
    else:
        stray = draws.binomial(data.n - sampled, m.b, rng)
    stray_plus = draws.binomial(stray, 0.5, rng)
    return kept - flipped + flipped[::-1] + [stray_plus, stray - stray_plus]
