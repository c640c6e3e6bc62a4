"""Lesson 4's theorems are about the function that it shows."""

import pytest

import pckv_lib as pk
from tests.lessons.running import run

AT_THREE, EVERY_D, OPTIMUM = "sp.Max(*ratios.values())", "sp.Max(*four)", "complete the square"


@pytest.mark.parametrize(
    "edit",
    [("value, p, q)", "value, p, q / 2)"), ("rng.random(d)", "rng.random()")],
    ids=["the lesson's own edit", "one draw for all bits"],
)
def test_a_leak_fails_the_proof_of_the_cost(edit):
    with pytest.raises(pk.ProofError):
        run(4, AT_THREE, edit)


@pytest.mark.parametrize(
    ("edit", "holds", "fails"),
    [
        (("rng.random(d)", "rng.random(d if d < 4 else 1)"), AT_THREE, EVERY_D),
        (("chance, 1, 0)", "chance, 0, 1)"), EVERY_D, OPTIMUM),
    ],
    ids=["the cost for every d", "inverted bits are as private, but bias the estimator"],
)
def test_each_later_theorem_reads_the_code_again(edit, holds, fails):
    run(4, holds, edit)
    with pytest.raises(pk.ProofError, match="False"):
        run(4, fails, edit)
