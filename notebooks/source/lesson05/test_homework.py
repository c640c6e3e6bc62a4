"""The homework is solved again by another method, from the text that a student is shown."""

import itertools

import numpy as np

import pckv_lib as pk
from tests.lessons.solving import (
    require_same_answers,
)


def solve(text, b1, b2, b3, levels, hours, k, each, total):
    tables = [
        np.r_[region / b1, (pay > np.arange(levels)) / b2, region * worked / b3]
        for region in np.eye(4)
        for pay in range(levels + 1)
        for worked in (0, hours / 2, hours)
    ]
    grr, said = pk.GRR(each, 2), np.array(list(itertools.product([0, 1], repeat=k)))
    yes, no = (np.where(said == truth, grr.p, grr.q).prod(axis=1) for truth in (1, 0))
    furthest = max(abs(one - np.array(tables)).sum(axis=1).max() for one in tables)
    return furthest, np.maximum(yes - np.exp(total) * no, 0).sum()


def test_the_answers_follow_from_what_is_shown():
    require_same_answers(__file__, solve)
