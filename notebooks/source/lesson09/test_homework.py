"""The homework is solved again by another method, from the text that a student is shown."""

import numpy as np
from scipy import optimize

from tests.lessons.solving import require_same_answers


def solve(text, means, few, many, n, first, second):
    bias, noise = np.linalg.solve([[1, 1 / few], [1, 1 / many]], [first, second])
    floor = optimize.minimize_scalar(lambda c: np.mean((np.array(means) - c) ** 2)).fun
    assert 0 < bias < floor
    return bias + noise, optimize.brentq(lambda users: bias + noise * n / users - floor, 1, 1e9)


def test_the_answers_follow_from_what_is_shown():
    require_same_answers(__file__, solve)
