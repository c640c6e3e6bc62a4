"""The homework is solved again by another method, from the text that a student is shown."""

import numpy as np

import pckv_lib as pk
from tests.lessons.solving import channel, cost, require_same_answers, shown_function


def solve(text, d, epsilon, f, **_):
    rows = channel(shown_function(text), range(d))
    shares, grr = np.array([f] + [(1 - f) / (d - 1)] * (d - 1)) @ rows, pk.GRR(epsilon, d)
    assert cost(rows) > epsilon
    return cost(rows), (shares[0] - grr.q) / (grr.p - grr.q)


def test_the_answers_follow_from_what_is_shown():
    require_same_answers(__file__, solve)
