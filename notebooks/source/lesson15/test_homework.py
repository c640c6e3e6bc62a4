"""The homework is solved again by another method, from the text that a student is shown."""

import numpy as np
from scipy.special import expit

from tests.lessons.solving import require_same_answers


def solve(text, most, epsilon, minutes, n):
    up, keep = minutes / most, expit(epsilon)
    v, s = 2 * up - 1, np.exp(epsilon / 2)
    top = (s + 1) / (s - 1)
    left = (top + 1) * v / 2 - (top - 1) / 2
    edges = np.array([-top, left, left + top - 1, top])
    heights = np.array([1, np.exp(epsilon), 1])
    variance = heights @ np.diff((edges - v) ** 3 / 3) / (heights @ np.diff(edges))
    return up * keep + (1 - up) * (1 - keep), most / 2 * np.sqrt(variance / n)


def test_the_answers_follow_from_what_is_shown():
    require_same_answers(__file__, solve)
