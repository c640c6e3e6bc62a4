"""The homework is solved again by another method, from the text that a student is shown."""

import itertools

import numpy as np
from scipy.stats import binom

import pckv_lib as pk
from tests.lessons.solving import require_same_answers


def solve(text, budget, users, colluding, promised, companions):
    grr, honest = pk.GRR(budget, 2), users - colluding
    lists = np.array(list(itertools.product([0, 1], repeat=honest)))

    def counts(holders):
        chances = np.where(lists == (np.arange(honest) < holders), grr.p, grr.q).prod(axis=1)
        return np.bincount(lists.sum(axis=1), chances)

    pairs = itertools.pairwise(map(counts, range(honest + 1)))
    slack = max(pk.audit(np.array(pair)).delta(promised) for pair in pairs)
    return slack, binom.std(companions, grr.q / grr.p)


def test_the_answers_follow_from_what_is_shown():
    require_same_answers(__file__, solve)
