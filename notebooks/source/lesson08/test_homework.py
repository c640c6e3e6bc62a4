"""The homework is solved again by another method, from the text that a student is shown."""

import itertools

import numpy as np

import pckv_lib as pk
from tests.lessons.solving import (
    cost,
    require_same_answers,
)


def solve(text, a, b, p, key, value, padding, copies):
    noise = [b / 2, b / 2, 1 - b]
    own = [[a * s, a * (1 - s), 1 - a] for s in (p, 1 - p, 0.5)]  # +1, -1, and the dummy
    unary = [
        np.einsum("i,j,k", *[own[sign] if j == held else noise for j in range(3)]).ravel()
        for held, sign in [(0, 0), (0, 1), (1, 0), (1, 1), (2, 2)]
    ]
    keys = 3 + padding
    true_key, keep, dummies = pk.GRR(key, keys), pk.GRR(value, 2).p, range(3, keys)

    def law(k, plus):
        table = np.full((keys, 2), true_key.q / 2)
        table[k] = true_key.p * np.array([plus, 1 - plus])
        return table.ravel()

    sets = [
        [law(0, keep)] * up + [law(0, 1 - keep)] * down + [law(1, keep)] * other
        for up, down, other in itertools.product(range(copies + 1), repeat=3)
        if up + down <= copies and other in (0, copies)
    ]
    dummy = np.mean([law(k, 0.5) for k in dummies], axis=0)
    rows = np.array([np.mean(held + [dummy] * (padding - len(held)), axis=0) for held in sets])
    return cost(unary), cost([rows.max(axis=0), rows.min(axis=0)])


def test_the_answers_follow_from_what_is_shown():
    require_same_answers(__file__, solve)
