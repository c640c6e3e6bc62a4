"""The homework is solved again by another method, from the text that a student is shown."""

import numpy as np

from tests.lessons.solving import cost, require_same_answers


def solve(text, yes, no, prior):
    rows = np.array([[yes, 1 - yes], [no, 1 - no]])
    joint = rows * [[prior], [1 - prior]]
    return cost(rows), joint[0, 1] / joint[:, 1].sum()


def test_the_answers_follow_from_what_is_shown():
    require_same_answers(__file__, solve)
