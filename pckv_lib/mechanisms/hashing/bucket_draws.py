"""Collision for many users."""

import numpy as np

from pckv_lib import _draws as draws
from pckv_lib import _memory as memory
from pckv_lib._types import Ints
from pckv_lib.data.kvdata import KVData
from pckv_lib.mechanisms.bulk import groups_in_chunks, round_to_sign, tally
from pckv_lib.mechanisms.hashing.family import SEED_BITS, hashed


def collision_reports(
    data: KVData, padding: int, t: int, p: float, rng: np.random.Generator
) -> Ints:
    """One row (seed, bucket) for each user."""
    memory.require_reports(data.n, 16)
    reports = np.empty((data.n, 2), dtype=np.int64)
    for users, group in groups_in_chunks(data.weights, int(data.sizes.max()) + 1):
        seeds = rng.integers(2**SEED_BITS, size=len(group))
        user, slot = _places(data.sizes[group])
        kept = np.lexsort((rng.random(len(user)), user))[slot < padding]  # ℓ of each shuffled set
        user, pair = user[kept], (data.starts[group][user] + slot)[kept]
        items = 2 * data.pair_keys[pair] + (round_to_sign(data.pair_values[pair], rng) < 0)
        user, hit = np.divmod(np.unique(user * t + hashed(seeds[user], items, t)), t)
        k = np.bincount(user, minlength=len(group))
        honest, rank = rng.random(len(k)) < k * p, _places(k)[1]
        choice = rng.integers(np.where(honest, k, t - k))
        sent = choice + np.bincount(user[hit - rank <= choice[user]], minlength=len(k))  # skip hits
        sent[honest] = hit[honest[user] & (rank == choice[user])]
        reports[users] = np.column_stack([seeds, sent])
    return reports


def _places(sizes: Ints) -> tuple[Ints, Ints]:
    """For lists of these sizes laid end to end: each entry's list, and its place in it."""
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return owner, np.arange(len(owner)) - (np.cumsum(sizes) - sizes)[owner]


def item_counts(data: KVData, padding: int, p: float, q: float, rng: np.random.Generator) -> Ints:
    """The support of each key with +1 and with -1, under hashes that are truly random."""
    data = data.grouped
    outcomes = _kept_pairs(data, padding, p, q, rng)
    plus = draws.binomial(outcomes, (1 + data.pair_values) / 2, rng)
    missed, supported = np.array(
        [
            [tally(data.pair_keys, users, data.d) for users in signs]
            for signs in zip(plus, outcomes - plus, strict=True)
        ]
    )
    return supported + draws.binomial(data.n - missed - supported, q, rng)


def _kept_pairs(data: KVData, padding: int, p: float, q: float, rng: np.random.Generator) -> Ints:
    """For each stored pair, how many users keep it and do not support it, and how many do both.

    The first kept item to be supported is number j = 0, 1, … with probability p(1 - q)ʲ. Each later
    one shares its bucket with probability q. So go through the slots, with a group's users counted
    by state: how many items they have kept, and whether one of those was supported.
    """
    outcomes, width = np.zeros((2, len(data.pair_keys)), dtype=np.int64), 2 * (padding + 1)
    states, users = width * np.arange(len(data.sizes)), data.weights
    for slot in range(data.sizes.max()):
        states, users = states[users > 0], users[users > 0]
        going = data.sizes[states // width] > slot
        states, place = np.unique(states[going], return_inverse=True)
        users = tally(place, users[going], len(states))
        group, j, found = states // width, states % width // 2, states % 2
        kept = draws.binomial(users, np.minimum((padding - j) / (data.sizes[group] - slot), 1), rng)
        apart = (1 - q) ** np.minimum(j, padding - 1)
        first = np.minimum(p * apart / (1 - p * (1 - apart) / q), 1)
        supported = draws.binomial(kept, np.where(found, q, first), rng)
        np.add.at(
            outcomes.T, data.starts[group] + slot, np.transpose([kept - supported, supported])
        )
        states = np.concatenate([states, states + 2, (states + 2) | 1])
        users = np.concatenate([users - kept, kept - supported, supported])
    return outcomes
