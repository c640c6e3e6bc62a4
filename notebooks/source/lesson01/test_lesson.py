"""Lesson 1's verdict and error bar are about the function that it shows."""

import pytest

import pckv_lib as pk
from tests.lessons.running import run

UPSIDE_DOWN = ("sensitivity / epsilon", "epsilon / sensitivity")


def test_the_count_costs_exactly_its_budget():
    names = run(1, until="error_beyond_t =")
    assert names["verdict"].private and names["verdict"].exact_cost == names["epsilon"]


def test_the_scale_upside_down_is_convicted():
    verdict = run(1, until="verdict =", edit=UPSIDE_DOWN)["verdict"]
    assert not verdict.private and verdict.cost(0.5) == pytest.approx(2)


def test_other_noise_has_other_tails():
    with pytest.raises(pk.ProofError, match="the density of laplace's noise"):
        run(1, until="error_beyond_t =", edit=("(0, scale", "(0, 2 * scale"))
