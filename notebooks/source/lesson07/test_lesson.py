"""Theorem 4, as lesson 7 derives it, is about the code that the lesson shows."""

import numpy as np
import pytest
import sympy as sp

import pckv_lib as pk
from pckv_lib.theory import formulas
from pckv_lib.theory.symbols import a, b, ell, f, m, n
from tests.lessons.running import run

FREQUENCY, MEAN = "line_1 =", "signs = [\n"


@pytest.fixture(scope="module")
def lesson():
    return run(7, until="shift =")


def test_the_code_gives_the_variance_with_the_sampling_term(lesson):
    variance = lesson["variance"]
    assert variance.proved
    assert sp.simplify(variance.last - formulas.pckv_frequency_variance) == 0
    with pytest.raises(pk.ProofError) as refusal:
        pk.Chain(variance.first, given=lesson["C"]).eq(formulas.pckv_frequency_variance_quoted)
    assert refusal.value.verdict == "false"


def test_the_taylor_terms_are_the_formulas_of_the_library(lesson):
    for found, formula in [
        (lesson["spread"].last, formulas.pckv_mean_variance),
        (m + lesson["shift"].last, formulas.pckv_mean_expectation),
    ]:
        assert sp.simplify(found.subs(lesson["signals"]) - formula) == 0


def test_the_estimator_in_the_proof_is_the_librarys(lesson):
    estimate = pk.PCKVGRR(2, d=10, padding=10).estimate(lesson["counts"], method="baseline")
    np.testing.assert_allclose(lesson["found"], [estimate.frequency, estimate.mean])


def test_the_numbers_of_the_example_and_of_the_mark_scheme(lesson):
    baseline, variance = lesson["baseline"], lesson["variance"].last
    assert baseline(287, 203, 2000, 0.5, 0.2, 0.9, 4) == pytest.approx((0.6, 0.7))
    example = variance.subs({n: 2000, a: 0.5, b: 0.2, ell: 4, f: 0.6})
    assert float(example) == pytest.approx(367.25 / 150**2)
    assert baseline(402, 258, 5000, 0.5, 0.1, 0.8, 3) == pytest.approx((0.24, 1.2))
    assert lesson["corrected"](402, 258, 5000, 0.5, 0.1, 0.8, 3) == pytest.approx((0.24, 1))
    question = variance.subs({n: 5000, a: 0.5, b: 0.1, ell: 3, f: 0.24})
    assert float(question) == pytest.approx(0.0010125 + 0.000144 + 0.000096)


@pytest.mark.parametrize(
    ("until", "edit", "user"),
    [
        (FREQUENCY, ("max(len(pairs), padding)", "max(len(pairs), 1)"), "UE, key 0 alone"),
        (FREQUENCY, ("[b / 2, b / 2, 1 - b]", "[b / 4, b / 4, 1 - b / 2]"), "UE, key 0 alone"),
        (FREQUENCY, ("integers(1, d + padding)", "integers(d + padding)"), "GRR, keys 0 and 1"),
        (MEAN, ("(1 + value) / 2", "(2 + value) / 4"), "UE, key 0 alone"),
    ],
)
def test_an_edit_to_the_code_stops_the_proof(until, edit, user):
    with pytest.raises(pk.ProofError, match=f"^False: .*PCKV-{user}.*: the code gives"):
        run(7, until=until, edit=edit)


def test_the_later_lines_fall_with_the_first():
    names = run(7, until="shift =")
    names["line_1"][0].withdraw("line_1")
    assert not any(names[step].proved for step in ("unbiased", "variance", "spread", "shift"))
