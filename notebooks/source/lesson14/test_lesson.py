"""Lesson 14's proofs are about its own functions, and its numbers are right."""

from functools import partial
from itertools import product

import numpy as np
import pytest
import sympy as sp
from pckv_lib.lessons.lesson14 import figures
from scipy.special import softmax

import pckv_lib as pk
from pckv_lib.theory.symbols import epsilon
from tests.lessons.running import run


@pytest.fixture(scope="module")
def lesson():
    return run(14, until="versions =")


def chances(function, x, budget=1):
    return {report: float(chance) for report, chance in pk.law(function, x, budget).items()}


def test_the_check_values(lesson):
    chosen = chances(lesson["choose"], [0, 1, 3])
    assert chosen == pytest.approx({0: 0.140244, 1: 0.231224, 2: 0.628532}, abs=1e-6)
    first = pk.law(lesson["noisy_max"], [0, 1], epsilon)[0]
    assert sp.expand(first - (1 + epsilon / 4) * sp.exp(-epsilon / 2) / 2) == 0
    assert float(first.subs(epsilon, 1)) == pytest.approx(0.379082, abs=1e-6)
    assert float(lesson["chance"].subs(epsilon, 1)) == pytest.approx(0.250522, abs=1e-6)


def test_the_figures_integrate_to_the_code_s_chances(lesson):
    scores = np.array([-3, 0, 2])
    largest = chances(lesson["noisy_max"], scores)
    assert figures.largest_chances(scores, 2) == pytest.approx(
        [largest[index] for index in range(3)], abs=1e-4
    )
    said = chances(lesson["sparse_vector"], scores)
    assert figures.stop_chances(scores, 1) == pytest.approx(
        [said[("below",) * belows + ("above",)] for belows in range(3)], abs=1e-4
    )
    assert list(figures.richer() - figures.THRESHOLD) == lesson["scores"]


def test_the_numbers_in_the_text(lesson):
    counts, scores = lesson["counts"], np.array(lesson["scores"])
    for budget, percents in (0.05, [49, 17]), (0.2, [96, 45]):
        both = softmax(budget * counts / 2), figures.largest_chances(counts, 10 / budget)
        assert [round(100 * each[counts.argmax()]) for each in both] == percents
    assert np.argmax(scores >= 0) == 43 and lesson["levels"][43] == 57
    assert round(figures.stop_chances(scores, 0.05)[:43].sum(), 2) == 0.84
    assert figures.stop_chances(scores, 0.2)[43:45].sum() > 0.97
    assert 1e6 * np.exp(-37 / 2) < 0.01


@pytest.mark.parametrize(("number", "first"), [(3, 5), (4, 2), (5, 2), (6, 3)])
def test_each_wrong_version_first_leaks_at_this_many_scores(lesson, number, first):
    def private(d):
        lists = [[most] * (d - 1) + [last] for most, last in product([0, 1], repeat=2)]
        return pk.verify(lesson["versions"][number], lists).private

    assert private(first - 1) and not private(first)


def test_version_1_is_the_lesson_s_own(lesson):
    ours = chances(partial(lesson["sparse_vector"], c=2), [0, 1, 1])
    assert chances(lesson["versions"][1], [0, 1, 1]) == pytest.approx(ours)


@pytest.mark.parametrize(
    ("until", "edit"),
    [
        ("line_1 =", ("max(x)) / 2", "max(x))")),
        ("agrees =", ("4 * c / epsilon", "2 * c / epsilon")),
        ("agrees =", ("rng.laplace(0, 2 / epsilon), []", "0, []")),
    ],
)
def test_too_little_noise_breaks_the_first_line(until, edit):
    with pytest.raises(pk.ProofError, match=r"^False: \(1\), .*: the code gives"):
        run(14, until=until, edit=edit)


def test_the_numbers_of_the_mark_schemes(lesson):
    revenues = [price * sum(most >= price for most in (1, 1, 2, 3, 3, 3)) for price in (1, 2, 3)]
    assert softmax(np.log(2) * np.array(revenues)) == pytest.approx(np.array([1, 4, 8]) / 13)

    def seventh(x, budget, rng):
        return all(score + rng.laplace(0, 4 / budget) < 0 for score in x)

    assert pk.law(seventh, [1] * 5, epsilon)[True] == sp.exp(-5 * epsilon / 4) / 32
