"""The homework is solved again by another method, from the text that a student is shown."""

import numpy as np

import pckv_lib as pk
from tests.lessons.solving import require_same_answers


def solve(text, f, m, epsilon, rounds):
    grr, estimates = pk.GRR(epsilon, 2), [0]
    for _ in range(rounds):
        estimates.append(np.average([m, estimates[-1]], weights=[f * grr.p, (1 - f) * grr.q]))
    return estimates[1], estimates[-1]


def test_the_answers_follow_from_what_is_shown():
    require_same_answers(__file__, solve)
