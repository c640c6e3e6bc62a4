"""Lesson 11's numbers are right, and its proof of the bias reads the code."""

import numpy as np
import pytest

import pckv_lib as pk
from pckv_lib.classroom.figures import lesson11
from tests.lessons.running import run


@pytest.mark.parametrize(("moved", "cost"), [({"epsilon": 0.25}, 5.7), ({"n": 10_000_000}, 7.9)])
def test_the_percentile_rule_costs_what_the_answer_says(moved, cost):
    assert f"ℓ = 4, costs {cost} times" in lesson11.chosen_padding().set(**moved).caption


@pytest.mark.parametrize("padding", [1, 2, 5, 10])
def test_the_biases_add_up_to_the_pairs_beyond_the_padding(padding):
    data = pk.datasets.diagnoses()
    bias = pk.PCKVUE(1, data.d, padding).predict(data).frequency_bias
    lost = np.average(np.maximum(data.sizes - padding, 0), weights=data.weights)
    assert bias.max() < 1e-12 and bias.sum() == pytest.approx(-lost, abs=1e-9)


def test_a_sampler_that_does_not_pad_stops_the_proof_of_the_bias():
    with pytest.raises(pk.ProofError, match="sample_pair, a set of 1"):
        run(11, until="one_pair =", edit=("max(len(pairs), padding)", "len(pairs)"))


def test_the_first_questions_mark_scheme_agrees_with_the_library():
    pckv = pk.PCKVUE.from_split(np.log(4), 1, d=10, padding=2)
    assert (pckv.a, pckv.b) == pytest.approx((0.5, 0.2))
    variance = pckv.frequency_variance(1, 0.3)
    assert 1.96 * np.sqrt(variance / 40_000) == pytest.approx(0.028, abs=5e-4)
    assert variance * (1.96 / 0.01) ** 2 == pytest.approx(308_000, abs=500)
