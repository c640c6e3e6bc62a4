"""The first step of PrivKV and KVUE: each user draws one key uniformly from all d.

The user's state for that key is its value rounded to +1 or -1, or 0 if they do not hold it.
"""

from collections.abc import Iterator

import numpy as np

from pckv_lib import _draws as draws
from pckv_lib._types import Ints
from pckv_lib.data.kvdata import KVData
from pckv_lib.mechanisms.bulk import groups_in_chunks, round_to_sign, tally


def draw_in_chunks(data: KVData, rng: np.random.Generator) -> Iterator[tuple[slice, Ints, Ints]]:
    """Each user's drawn key and true state, for a few users at a time."""
    groups, d = len(data.weights), data.d
    # Numbered group·d + key, the stored pairs rise, so one search finds a user's pair.
    held = np.repeat(np.arange(groups), data.sizes) * d + data.pair_keys
    held = np.append(held, groups * d)
    for users, group in groups_in_chunks(data.weights, 8):
        keys, states = rng.integers(d, size=len(group)), np.zeros_like(group)
        pair = np.searchsorted(held, group * d + keys)
        holds = held[pair] == group * d + keys
        states[holds] = round_to_sign(data.pair_values[pair[holds]], rng)
        yield users, keys, states


def draw_counts(data: KVData, rng: np.random.Generator) -> Ints:
    """How many users draw each key (rows) in state +1, -1 and 0, a whole group at a time."""
    data, d = data.grouped, data.d
    waiting, passed = data.weights.copy(), np.zeros_like(data.weights)
    takers, groups, gaps = np.zeros_like(data.pair_keys), np.arange(len(waiting)), []
    # Walk up each group's keys. Who is still waiting is uniform on the keys not yet passed.
    for slot in range(data.sizes.max()):
        groups = groups[(data.sizes[groups] > slot) & (waiting[groups] > 0)]
        pair, low = data.starts[groups] + slot, passed[groups]
        key = data.pair_keys[pair]
        below = draws.binomial(waiting[groups], (key - low) / (d - low), rng)
        takers[pair] = draws.binomial(waiting[groups] - below, 1 / (d - key), rng)
        gaps.append((low, key, below))
        waiting[groups] -= below + takers[pair]
        passed[groups] = key + 1
    gaps.append((passed, np.full_like(passed, d), waiting))
    low, high, users = np.concatenate(gaps, axis=1)
    plus = draws.binomial(takers, (1 + data.pair_values) / 2, rng)
    holders = [tally(data.pair_keys, count, d) for count in (plus, takers - plus)]
    return np.column_stack([*holders, _spread(low, high, users, d, rng)])


def _spread(low: Ints, high: Ints, users: Ints, d: int, rng: np.random.Generator) -> Ints:
    """Arrivals at each key, when `users[i]` each pick uniformly from low[i] ≤ key < high[i].

    Pair the keys into blocks of two. An interval's odd ends stick out: settle who lands on those,
    and what remains is the same problem on half as many blocks.
    """
    low, high, users = (column[users > 0] for column in (low, high, users))
    if len(users) == 0:
        return np.zeros(d, dtype=np.int64)
    on_first = draws.binomial(users, low % 2 / (high - low), rng)
    on_last = draws.binomial(users - on_first, high % 2 / np.maximum(high - low - low % 2, 1), rng)
    blocks = _spread((low + 1) // 2, high // 2, users - on_first - on_last, d // 2, rng)
    arrivals = tally(low, on_first, d) + tally(high - 1, on_last, d)
    left = draws.binomial(blocks, 0.5, rng)
    arrivals[: d - d % 2] += np.column_stack([left, blocks - left]).ravel()
    return arrivals
