"""Lesson 4's theorems are about the function that it shows, and its numbers are right."""

import numpy as np
import pytest

import pckv_lib as pk
from tests.lessons.running import run


@pytest.mark.parametrize(
    ("edit", "size"),
    [
        (("rng.random(d)", "rng.random()"), 2),
        (("value, p, q)", "value, p, q / 2)"), 2),
        (("chance, 1, 0)", "chance, 0, 1)"), 2),
        (("rng.random(d)", "rng.random(d if d < 4 else 1)"), 4),
    ],
    ids=["one draw for all bits", "the lesson's own edit", "inverted bits", "at one size"],
)
def test_an_edit_is_refused_with_the_size_and_the_user(edit, size):
    with pytest.raises(pk.ProofError, match=f"unary with d = {size}, a user who holds"):
        run(4, "line_1 =", edit)


def test_every_theorem_is_proved():
    names = run(4, "border =")
    steps = "line_3", "sue_cost", "unbiased", "spread", "least", "reached", "border"
    assert all(names[step].proved for step in steps)


def test_the_numbers_in_the_text():
    assert (pk.SUE(1, 4).p, pk.OUE(1, 4).q) == pytest.approx((0.622459, 0.268941), abs=1e-6)
    assert pk.UE(0.6, 0.2, 5).epsilon == pytest.approx(np.log(6))
    asked = pk.UE(0.8, 0.25, 6)
    assert asked.epsilon == pytest.approx(np.log(12))
    assert asked.variance(1) == pytest.approx(0.620, abs=5e-4)
    assert pk.OUE(asked.epsilon, 6).variance(1) == pytest.approx(48 / 121)
    assert pk.GRR(asked.epsilon, 38).variance(1) == pytest.approx(48 / 121)
