"""Lesson 11's folded answer quotes what its explorer shows."""

import pytest

from pckv_lib.classroom.figures import lesson11


@pytest.mark.parametrize(("moved", "cost"), [({"epsilon": 0.25}, 5.7), ({"n": 10_000_000}, 7.9)])
def test_the_percentile_rule_costs_what_the_answer_says(moved, cost):
    assert f"ℓ = 4, costs {cost} times" in lesson11.chosen_padding().set(**moved).caption
