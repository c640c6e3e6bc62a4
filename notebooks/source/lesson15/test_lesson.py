"""Lesson 15's proofs are about its own functions, and its numbers are right."""

import numpy as np
import pytest
from pckv_lib.lessons.lesson15 import figures
from scipy import optimize, stats
from sympy import Rational, log

import pckv_lib as pk
from pckv_lib.theory.symbols import y
from tests.lessons.running import run


@pytest.fixture(scope="module")
def lesson():
    return run(15, until="mechanisms =")


@pytest.mark.parametrize(
    ("name", "variances"),
    [("Laplace", (8, 0.5)), ("Duchi", (4.432694, 0.826022)), ("Piecewise", (4.067477, 0.123966))],
)
def test_the_check_values_hold_for_the_code_and_the_figures(lesson, name, variances):
    for budget, variance in zip((1, 4), variances, strict=True):
        law = pk.law(lesson["mechanisms"][name], 0.5, budget)
        assert float(law.mean()) == pytest.approx(0.5)
        assert float(law.variance()) == pytest.approx(variance, abs=1e-6)
        assert figures.variance(name, 0.5, budget) == pytest.approx(variance, abs=1e-6)


@pytest.mark.parametrize(("name", "budget"), [("Piecewise", 1.2898), ("Laplace", 2.3242)])
def test_where_duchi_s_mechanism_is_overtaken(name, budget):
    def lead(epsilon):
        return figures.largest("Duchi", epsilon) - figures.largest(name, epsilon)

    assert optimize.brentq(lead, 0.1, 6) == pytest.approx(budget, abs=5e-5)


def test_piecewise_is_below_laplace():
    budgets = np.geomspace(0.01, 20, 200)
    assert all(figures.largest("Piecewise", budgets) < 2 / 3 * figures.largest("Laplace", budgets))


def test_piecewise_has_the_published_density(lesson):
    v, s = 0.25, np.exp(1 / 2)
    top = (s + 1) / (s - 1)
    left = (top + 1) * v / 2 - (top - 1) / 2
    inside, outside = s / (s + 1) / (top - 1), 1 / (s + 1) / (top + 1)
    edges = np.array([-top, left, left + top - 1, top])
    density = pk.law(lesson["piecewise"], v, 1).density(y)
    for step, heights in (
        (1e-6, [outside, inside, outside, 0]),
        (-1e-6, [0, outside, inside, outside]),
    ):
        assert [float(density.subs(y, edge + step)) for edge in edges] == pytest.approx(heights)


@pytest.mark.parametrize("n", [1, 2, 11, 100, 10_001])
def test_the_best_test_of_the_lower_bound_s_coins_errs_a_quarter_of_the_time(n):
    theta, heads = 1 / np.sqrt(8 * n), np.arange(n + 1)
    up, down = (stats.binom.pmf(heads, n, (1 + mean) / 2) for mean in (theta, -theta))
    one_coin = stats.entropy([1 + theta, 1 - theta], [1 - theta, 1 + theta])
    assert one_coin == pytest.approx(theta * np.log((1 + theta) / (1 - theta)))
    assert abs(up - down).sum() / 2 <= np.sqrt(n * one_coin / 2) <= 1 / 2


@pytest.mark.parametrize(
    ("until", "edit"),
    [
        ("line_1 =", ("(1 + value) / 2", "(2 + value) / 4")),
        ("line_1 =", ("rng.random() >= p", "rng.random() >= (1 + p) / 2")),
        ("heights =", ("np.exp(epsilon / 2)", "np.exp(epsilon)")),
    ],
)
def test_an_edit_to_a_mechanism_breaks_its_first_line(until, edit):
    with pytest.raises(pk.ProofError, match=r"^False: \(1\), .*: the code gives"):
        run(15, until=until, edit=edit)


def test_the_numbers_in_the_text():
    at_1, at_4 = (
        [round(figures.largest(name, budget), 2) for name in ("Duchi", "Piecewise")]
        for budget in (1, 4)
    )
    assert (at_1, at_4) == ([4.68, 5.22], [1.08, 0.24])
    alpha = 1 - np.exp(-1 / 2)
    for v in 0, 0.3, 1:
        parts = figures.variance("Piecewise", v, 1), figures.variance("Duchi", v, 1)
        assert round(np.average(parts, weights=[alpha, 1 - alpha]), 2) == 4.29


def test_the_numbers_of_the_mark_schemes(lesson):
    bit = pk.law(lesson["duchi"], Rational(-3, 5), log(2))
    assert (bit[3], bit.variance()) == (Rational(2, 5), Rational(864, 100))
    right, faulty = (pk.law(lesson["piecewise"], v, 2 * log(2)) for v in (Rational(1, 2), 2))
    assert [right.density(y).subs(y, at) for at in (-1, 1)] == [Rational(1, 12), Rational(1, 3)]
    assert right.of(lambda report: report < 0)[True] == Rational(1, 4)
    assert faulty.of(lambda report: report > 3)[True] == Rational(1, 2)
