"""The homework is solved again by another method, from the text that a student is shown."""

import numpy as np
from scipy import optimize

from pckv_lib.mechanisms.hashing.olh import olh
from tests.lessons.solving import channel, require_same_answers, standard_error


def solve(text, r, n, epsilon, g, estimates):
    rows = channel(olh, range(g), list(range(g)), epsilon, g)
    c = optimize.brentq(lambda c: np.maximum(np.array(estimates) - c, 0).sum() - 1, -2, 2)
    return standard_error(rows[0, 0], rows[:, 0].mean(), n / r, 0), max(estimates) - c


def test_the_answers_follow_from_what_is_shown():
    require_same_answers(__file__, solve)
