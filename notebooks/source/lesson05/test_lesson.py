"""Lesson 5's example of composition is about the function that it shows."""

import pytest

import pckv_lib as pk
from tests.lessons.running import run


def test_a_more_honest_coin_fails_the_cost_of_two_answers():
    with pytest.raises(pk.ProofError, match="False"):
        run(5, "pk.Chain(ratio)", ("+ 1)", "+ 0.5)"))
