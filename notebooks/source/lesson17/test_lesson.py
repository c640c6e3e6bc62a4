"""Lesson 17's proofs are about the functions that it shows, and its numbers are right."""

import numpy as np
import pytest
from pckv_lib.lessons.lesson17.accounting import (
    clones,
    every_k,
    guarantee,
    largest_budget,
    least_delta,
    least_epsilon,
    two_counts,
)

import pckv_lib as pk
from tests.lessons.running import run


def test_a_more_honest_coin_fails_the_first_theorem():
    with pytest.raises(pk.ProofError, match="the count, when the target holds 1.*the code gives"):
        run(17, "agrees = [", ("(np.exp(epsilon) + 1)", "(np.exp(epsilon) + 0.5)"))


def test_the_numerical_distributions_are_those_of_the_protocol():
    names = run(17, "no_gain =")
    for others in (0, 0, 0), (1, 0, 0), (1, 1, 0):
        pair = two_counts(sum(others), 3 - sum(others), 0.7)
        for target, chances in zip((1, 0), pair, strict=True):
            law = pk.law(names["shuffled"], (target, *others), 0.7).of(sum)
            assert [float(law[ones]) for ones in range(5)] == pytest.approx(chances)
    assert names["no_gain"].proved
    names["agrees"][0].withdraw("agrees")
    assert not names["no_gain"].proved


def test_the_numbers_in_the_folded_answers():
    assert least_epsilon(*two_counts(0, 9999, 2)) == pytest.approx(0.087, abs=5e-4)
    covered = [guarantee(every_k(n, 4)) for n in (100, 10**4, 10**6)]
    assert covered == pytest.approx([4, 0.32, 0.024], rel=0.015)
    for n in 10**4, 10**6:
        grr = pk.GRR(largest_budget(every_k, n, 0.5), 2)
        assert np.sqrt(n * grr.p * grr.q) / (grr.p - grr.q) == pytest.approx(9.6, abs=0.05)
        assert n * grr.q == pytest.approx(90, abs=3)


def test_the_numbers_in_the_solutions():
    each = [least_epsilon(*two_counts(k, 119 - k, 0.5), 1e-5) for k in range(60)]
    assert max(each[:2]) < 0.1536 < each[2] == max(each) == pytest.approx(0.15367, abs=5e-6)
    assert guarantee(clones(13_820, 4)) <= 0.5 < guarantee(clones(13_800, 4))


@pytest.mark.parametrize(
    ("k", "P", "Q", "slack"),
    [(0, [4, 12, 9, 2], [8, 12, 6, 1], 4), (1, [2, 9, 12, 4], [4, 12, 9, 2], 5)],
)
def test_the_numbers_of_question_a(k, P, Q, slack):
    pair = two_counts(k, 2 - k, np.log(2))
    assert 27 * np.array(pair) == pytest.approx(np.array([P, Q]))
    assert 27 * least_delta(*pair, 0) == pytest.approx(slack)


def test_the_numbers_of_question_b():
    parts = np.array([[6, 0, 2], [0, 6, 2], [1, 1, 6]]) / 8  # U, V and W
    weights = np.array([[2 / 3, 1 / 3, 0], [1 / 3, 2 / 3, 0], [1 / 4, 1 / 4, 1 / 2]])
    rows = [pk.GRR(np.log(2), 3).probability(range(3), x) for x in range(3)]
    assert weights @ parts == pytest.approx(np.array(rows))
