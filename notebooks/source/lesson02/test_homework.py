"""The homework is solved again by another method, from the text that a student is shown."""

import itertools

import numpy as np
from scipy import optimize, stats

from tests.lessons.solving import (
    require_same_answers,
)


def solve(text, shift, scales, y, epsilon):
    def ratio(y, scales):
        return np.prod(stats.laplace.pdf(y, 0, scales) / stats.laplace.pdf(y, shift, scales))

    def excess(third):
        corners = itertools.product(*[(-1, s + 1) for s in shift])
        return np.log(max(ratio(y, (*scales[:2], third)) for y in corners)) - epsilon

    return ratio(y, scales), optimize.brentq(excess, 10, 1e4)


def test_the_answers_follow_from_what_is_shown():
    require_same_answers(__file__, solve)
