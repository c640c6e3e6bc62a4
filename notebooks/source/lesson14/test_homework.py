"""The homework is solved again by another method, from the text that a student is shown."""

import numpy as np
from scipy.special import softmax

from tests.lessons.solving import require_same_answers


def solve(text, scores, most, epsilon):
    here = np.sort(scores)
    there = here + most * np.array([1, -1, -1, -1])
    old, new = (softmax(epsilon / 2 * x / most) for x in (here, there))
    return old[-1], np.log(new[0] / old[0])


def test_the_answers_follow_from_what_is_shown():
    require_same_answers(__file__, solve)
