"""Lesson 0's theorem is about the function that it shows."""

import pytest

import pckv_lib as pk
from tests.lessons.running import run

PRIVACY, VERDICT, NO_BIAS = "given=from_code", "pk.verify(", "cancel 2p"


def test_the_theorem_holds_as_written():
    names = run(0, until=NO_BIAS)
    assert pk.verify(names["randomized_response"], [0, 1]).exact_cost == names["epsilon"]


def test_telling_the_truth_more_often_breaks_the_ratio():
    with pytest.raises(pk.ProofError, match="^False"):
        run(0, until=PRIVACY, edit=("+ 1)", "+ 0.5)"))


def test_the_verifier_sees_a_leak_that_the_ratio_for_yes_misses():
    """Both chances of a yes keep their ratio, but a true yes never reports no."""
    edit = ("truth if rng.random() < p else 1 - truth", "int(truth or rng.random() < 1 / p - 1)")
    names = run(0, until=VERDICT, edit=edit)
    assert pk.verify(names["randomized_response"], [0, 1]).witness.report == 0
    with pytest.raises(pk.ProofError, match="^False"):
        run(0, until=NO_BIAS, edit=edit)
