"""Prefix extending with no hashing: it draws the counts that truly random hashes would give."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np
from pckv_lib.lessons.lesson16.people import LETTERS, first_diagnoses

from pckv_lib._draws import binomial
from pckv_lib._types import Floats, Ints
from pckv_lib.mechanisms.hashing.olh import OLH

KEPT, ALPHABET = 6, 256


@cache
def population() -> tuple[tuple[str, ...], Ints]:
    """The words, most common first, and how many people hold each."""
    words, holders = zip(*Counter(first_diagnoses()).most_common(), strict=True)
    return words, np.array(holders)


def _support(holders: Ints, users: int, oracle: OLH, rng: np.random.Generator) -> Ints:
    return binomial(holders, oracle.p, rng) + binomial(users - holders, oracle.q, rng)


def kept_prefixes(epsilon: float, rng: np.random.Generator) -> list[list[str]]:
    """What each round keeps, best first, in one survey of the real people."""
    (words, holders), oracle = population(), OLH(epsilon, ALPHABET)
    groups = rng.multinomial(holders, np.full(LETTERS, 1 / LETTERS)).T
    rounds = [[""]]
    for j, group in enumerate(groups):
        parents = rounds[-1]
        held = np.zeros((len(parents), ALPHABET), dtype=np.int64)
        for word, count in zip(words, group, strict=True):
            if word[:j] in parents:
                held[parents.index(word[:j]), ord(word[j])] += count
        support = _support(held.ravel(), group.sum(), oracle, rng)
        best = np.argsort(-support - rng.random(held.size))[:KEPT]  # ties fall at random
        rounds.append([parents[at // ALPHABET] + chr(at % ALPHABET) for at in best])
    return rounds[1:]


def recall(
    epsilon: float, users: Sequence[int], split_users: bool, runs: int, rng: np.random.Generator
) -> Floats:
    """The mean recall for each number of users, who are drawn from the real people."""
    words, holders = population()
    oracle = OLH(epsilon if split_users else epsilon / LETTERS, ALPHABET)
    sizes = np.array(users) // (LETTERS if split_users else 1)
    tables = [_distribution(size, oracle.q) for size in sizes]
    shape = len(sizes), runs
    alive = np.ones((*shape, len(words)), dtype=bool)
    for j in range(1, LETTERS + 1):
        if split_users or j == 1:
            group = rng.multinomial(sizes[:, None], holders / holders.sum(), shape)
        _, first, prefix_of = np.unique([word[:j] for word in words], True, True)
        held = group @ (prefix_of[:, None] == np.arange(len(first)))
        tried = alive[..., first]
        true = np.where(tried, _support(held, sizes[:, None, None], oracle, rng), -1)
        # Only the best few false candidates matter, so draw the largest of so many uniforms.
        false = ALPHABET * (KEPT if j > 1 else 1) - tried.sum(axis=-1, keepdims=True)
        gaps = rng.standard_exponential((*shape, KEPT)) / (false - np.arange(KEPT))
        levels = np.exp(-gaps.cumsum(axis=-1))
        rivals = [
            np.interp(u, below, steps) for (below, steps), u in zip(tables, levels, strict=True)
        ]
        scores = np.concatenate([true + rng.random(true.shape), rivals], axis=-1)
        last_kept = np.sort(scores, axis=-1)[..., -KEPT, None]
        alive = (scores >= last_kept)[..., prefix_of]
    return alive[..., :KEPT].mean(axis=(1, 2))


def _distribution(users: int, q: float) -> tuple[Floats, Ints]:
    """A false candidate's support, plus a uniform number that breaks ties.

    Returns its distribution function, and the whole numbers at which that is given.
    """
    reach = 8 * np.sqrt(users * q) + 8
    low, high = int(max(users * q - reach, 0)), int(min(users * q + reach, users))
    counts = np.arange(low, high)
    logs = np.r_[0, np.log((users - counts) / (counts + 1) * q / (1 - q)).cumsum()]
    below = np.r_[0, np.exp(logs - logs.max()).cumsum()]
    return below / below[-1], low + np.arange(len(below))


def norm_sub(estimates: Floats) -> Floats:
    """The nearest estimates that are not negative and add up to 1."""
    sums = np.cumsum(np.sort(estimates)[::-1])
    return np.maximum(estimates - np.max((sums - 1) / np.arange(1, len(sums) + 1)), 0)
