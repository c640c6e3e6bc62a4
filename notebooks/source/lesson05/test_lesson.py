"""Lesson 5's proofs are about the function that it shows, and its numbers are right."""

import numpy as np
import pytest

import pckv_lib as pk
from tests.lessons.running import run


@pytest.fixture(scope="module")
def lesson():
    return run(5, "def three_totals")


def test_a_more_honest_coin_fails_the_cost_of_two_answers():
    with pytest.raises(pk.ProofError, match="False: the ratio for two answers.*the code gives"):
        run(5, "pk.match(ratio", ("+ 1)", "+ 0.5)"))


def test_the_composition_theorems_are_proved_and_fall_with_the_coin():
    names = run(5, "advanced =")
    steps = [*names["reduction"][2:], names["optimal"], names["advanced"]]
    assert all(step.proved for step in steps)
    names["coin"].withdraw("coin")
    assert not any(step.proved for step in steps)


@pytest.mark.parametrize(
    ("groups", "totals"),
    [([(100, 0.1)], (10, 5.2981, 4.3068)), ([(50, 0.1), (4, 0.5)], (7, 6.6166, 4.5506))],
)
def test_the_totals_for_equal_and_unequal_budgets(lesson, groups, totals):
    assert lesson["three_totals"](groups, 1e-5) == pytest.approx(totals, abs=5e-5)


def test_the_library_agrees_with_the_theorem(lesson):
    assert pk.compose(0.1, 100, 1e-5, "advanced") == pytest.approx(5.8502, abs=5e-5)
    assert pk.compose(1, 500, 1e-5, "advanced") == pytest.approx(966.4392, abs=5e-5)
    assert lesson["slack"](311.7676, [(500, 1)]) == pytest.approx(1e-5, rel=1e-4)
    assert lesson["slack"](pk.compose(0.3, 7, 0.01, "optimal"), [(7, 0.3)]) == pytest.approx(0.01)


@pytest.mark.parametrize("seed", range(20))
def test_adaptive_releases_need_no_more_slack_than_the_coins(lesson, seed):
    """The proof's one unchecked argument, on two releases, the second chosen by the first."""
    rng = np.random.default_rng(seed)

    def pair(budget):
        here = rng.dirichlet(np.ones(3))
        there = here * np.exp(rng.choice([-budget, budget], 3) / 2)
        return np.array([here, there / there.sum()])

    first, second = pair(1), np.stack([pair(0.4) for _ in range(3)], axis=1)
    here, there = first[:, :, None] * second
    for total in (0, 0.3, 0.9):
        needed = np.maximum(0, here - np.exp(total) * there).sum()
        assert needed <= lesson["slack"](total, [(1, 1), (1, 0.4)])


def test_the_numbers_of_question_b():
    table = np.array([[0.5, 0.3, 0.2], [0.25, 0.25, 0.5]])
    assert pk.audit(table).epsilon == pytest.approx(np.log(2.5))
    assert np.maximum(0, table - 1.5 * table[::-1]).sum(axis=1) == pytest.approx([0.125, 0.2])
    assert pk.audit(table @ [[0, 1], [1, 0], [0, 1]]).epsilon == pytest.approx(np.log(1.2))
