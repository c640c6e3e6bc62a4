"""Theorem 4, as lesson 7 derives it, is about the code that the lesson shows."""

import numpy as np
import pytest
import sympy as sp

import pckv_lib as pk
from pckv_lib.theory import formulas
from tests.lessons.running import run

VARIANCE, MEAN = "add the coins", "false signs cancel"


@pytest.fixture(scope="module")
def lesson():
    return run(7, until=VARIANCE)


def test_the_code_gives_the_variance_with_the_sampling_term(lesson):
    variance = lesson["variance"]
    assert variance.proved
    assert sp.simplify(variance.last - formulas.pckv_frequency_variance) == 0
    chain = pk.Chain(variance.first, given=lesson["setting_f"])
    with pytest.raises(pk.ProofError) as refusal:
        chain.eq(formulas.pckv_frequency_variance_quoted, using=lesson["C"])
    assert refusal.value.verdict == "false"


def test_the_estimator_in_the_proof_is_the_librarys(lesson):
    estimate = lesson["grr"].estimate(lesson["counts"], method="baseline")
    np.testing.assert_allclose(lesson["found"], [estimate.frequency, estimate.mean])


@pytest.mark.parametrize(
    ("until", "edit"),
    [
        (VARIANCE, ("max(len(pairs), padding)", "max(len(pairs), 1)")),
        (VARIANCE, ("[b / 2, b / 2, 1 - b]", "[b / 4, b / 4, 1 - b / 2]")),
        (VARIANCE, ("rng.integers(1, d + padding)", "rng.integers(d + padding)")),
        (MEAN, ("(1 + value) / 2", "(2 + value) / 4")),
    ],
)
def test_an_edit_to_the_code_stops_the_proof(until, edit):
    with pytest.raises(pk.ProofError) as refusal:
        run(7, until=until, edit=edit)
    assert refusal.value.verdict == "false"
