"""The homework is solved again by another method, from the text that a student is shown."""

from tests.lessons.solving import (
    channel,
    cost,
    require_same_answers,
    shown_function,
    standard_error,
)


def solve(text, n, f, **_):
    rows = channel(shown_function(text), range(2), 2)
    own, other = rows[:, 2:].sum(axis=1)  # the reports whose first bit is 1
    return cost(rows), standard_error(own, other, n, f)


def test_the_answers_follow_from_what_is_shown():
    require_same_answers(__file__, solve)
