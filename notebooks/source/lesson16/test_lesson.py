"""Lesson 16's proofs are about the functions that it shows, and its numbers are right."""

import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pckv_lib.lessons.lesson16 import simulation
from pckv_lib.lessons.lesson16.people import first_diagnoses
from scipy import optimize

import pckv_lib as pk
from tests.lessons.running import run


@pytest.fixture(scope="module")
def lesson():
    return run(16, until="repaired =")


def w(epsilon):
    return 1 / np.sinh(epsilon / 2) ** 2


@pytest.mark.parametrize(
    ("edit", "refusal"),
    [
        (("word[:j]), epsilon, g", "word[:j]), 2 * epsilon, g"), r"\(1\), prefix_report"),
        (("H(word[:j]), epsilon, g", "H(word), epsilon, g"), r"\(1\), prefix_report"),
        (("estimate - c, 0", "estimate - c / 2, 0"), "subtract"),
    ],
)
def test_an_edit_to_a_mechanism_breaks_its_proof(edit, refusal):
    with pytest.raises(pk.ProofError, match=refusal):
        run(16, "never_worse =", edit)


def test_the_proofs_stand_and_fall_with_their_matches():
    names = run(16, "never_worse =")
    assert all(names[step].proved for step in ("private", "few", "squared", "never_worse"))
    names["line_1"].withdraw("line_1")
    names["agrees"][0].withdraw("agrees")
    assert not names["private"].proved and not names["never_worse"].proved


def test_the_words_are_each_person_s_earliest_diagnosis():
    data, words = pk.datasets.diagnoses(), first_diagnoses()
    assert len(words) == 17_549 and {len(word) for word in words} == {8}
    for user in range(0, data.n, 97):
        key, _ = min(data.pairs_of(user), key=lambda pair: pair[1], default=(None, 0))
        assert words[user] == ("none" if key is None else data.keys[key])[:8].ljust(8)
    assert len({word[0] for word in words}) == 256 - 249


def test_the_search_finds_the_common_words_and_estimates_them(lesson):
    oracle, n = pk.OLH(4, 256), len(lesson["words"])
    assert oracle.g == lesson["buckets"]
    for word, holders in lesson["holders"].most_common(5):
        f = holders / n
        error = math.sqrt(oracle.variance(n // 8, f) + 7 * f * (1 - f) / n)
        assert abs(lesson["found"][word] - f) < 4 * error


def test_every_prefix_costs_the_sum_of_the_budgets(lesson):
    assert pk.verify(lesson["every_prefix"], lesson["short_words"], 0.7).cost() == pytest.approx(
        1.4
    )


def test_the_two_simulations_agree():
    """One draws every candidate's support for the real people, the other only the largest."""
    rng, (words, holders) = np.random.default_rng(0), simulation.population()
    found = [len(set(simulation.kept_prefixes(2, rng)[-1]) & set(words[:6])) for _ in range(200)]
    [quick] = simulation.recall(2, [holders.sum()], True, 4000, rng)
    assert abs(np.mean(found) - 6 * quick) < 4 * np.std(found) / math.sqrt(190)


def test_at_a_budget_of_1_the_two_most_common_words_usually_survive_alone():
    rng, (words, _) = np.random.default_rng(0), simulation.population()
    real = Counter(frozenset(simulation.kept_prefixes(1, rng)[-1]) & set(words) for _ in range(50))
    assert real[frozenset(words[:2])] > 35


@pytest.mark.parametrize(("epsilon", "g", "variance"), [(1, 4, 3.691655), (2, 8, 0.724591)])
def test_olh_s_check_values(epsilon, g, variance):
    oracle = pk.OLH(epsilon, 256)
    assert (oracle.g, oracle.variance(1)) == (g, pytest.approx(variance, abs=1e-6))


def test_olh_is_within_about_3_per_cent_of_w(lesson):
    assert pk.OLH(1, 256).p == pytest.approx(0.475367, abs=1e-6)
    assert float(lesson["W"](1)) == pytest.approx(3.682694, abs=1e-6)
    budgets = [math.log(2) / 2, *np.geomspace(0.01, 10, 300)]
    excess = [pk.OLH(e, 256).variance(1) / w(e) - 1 for e in budgets]
    assert min(excess) >= -1e-12 and round(max(excess), 2) == 0.03


@pytest.mark.parametrize(
    ("epsilon", "padding", "t", "p", "variance"),
    [(1, 1, 4, 0.475367, 7.3833), (1, 4, 19, 0.105062, 36.2768), (2, 6, 59, 0.075914, 9.5844)],
)
def test_the_check_values_of_hashing_a_set(epsilon, padding, t, p, variance):
    mechanism = pk.Collision(epsilon, 100, padding)
    assert (mechanism.t, mechanism.p) == (t, pytest.approx(p, abs=1e-6))
    assert mechanism.frequency_variance(1) == pytest.approx(variance, abs=1e-4)


@pytest.mark.parametrize(
    ("epsilon", "d", "padding", "ratio"),
    [
        (1, 100, 1, 1.36),
        (1, 100, 4, 3.97),
        (1, 1000, 8, 8.65),
        (1, 5850, 2, 2.36),
        (1, 10, 6, 0.49),
        (4, 100, 4, 0.47),
    ],
)
def test_the_check_values_of_pckv_against_hashing(epsilon, d, padding, ratio):
    *pckv, hashing = (
        kind(epsilon, d, padding).frequency_variance(1)
        for kind in (pk.PCKVUE, pk.PCKVGRR, pk.Collision)
    )
    assert min(pckv) / hashing == pytest.approx(ratio, abs=0.005)


@pytest.mark.parametrize(
    ("estimates", "result"),
    [
        ([0.7, 0.5, 0.05, -0.2], [0.6, 0.4, 0, 0]),
        ([0.8, 0.4, 0.05, -0.1], [0.7, 0.3, 0, 0]),
        ([1] + [0.1] * 10, [10 / 11] + [1 / 110] * 10),
        ([-1, -1], [0.5, 0.5]),
    ],
)
def test_norm_sub_s_check_values(lesson, estimates, result):
    assert lesson["norm_sub"](np.array(estimates)) == pytest.approx(result)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.floats(-2, 2), st.integers(0, 9)), min_size=1, max_size=8))
def test_norm_sub_meets_its_definition_and_cannot_hurt(lesson, pairs):
    raw, weights = np.array(pairs).T
    weights[0] += 1
    truth, repaired = weights / weights.sum(), lesson["norm_sub"](raw)
    c = optimize.brentq(lambda c: np.maximum(raw - c, 0).sum() - 1, -4, 2)
    assert repaired == pytest.approx(np.maximum(raw - c, 0), abs=1e-9)
    assert repaired == pytest.approx(simulation.norm_sub(raw))
    assert np.sum((repaired - truth) ** 2) <= np.sum((raw - truth) ** 2) + 1e-12


def test_the_numbers_in_the_text():
    assert round(2**64 / 1e9 / (365.25 * 86_400)) == 585
    assert [round(x, 1) for x in (w(1), 8 * w(1), w(1 / 8))] == [3.7, 29.5, 255.7]
    ratios = [pk.OLH(e / 8, 256).variance(1) / (8 * pk.OLH(e, 256).variance(1)) for e in (1, 6)]
    assert [round(ratio) for ratio in ratios] == [9, 85]
    assert [round(3 * math.sqrt(8 * w(e) / 17_549), 2) for e in (1, 4)] == [0.12, 0.02]
    assert round(0.03 / math.sqrt(8 * w(4) / 17_549)) == 5
    assert [round(rounds * w(2) / 0.002**2, -4) for rounds in (6, 8)] == [1.09e6, 1.45e6]
    assert math.sqrt(4 * w(math.log(3)) / 120_000) == pytest.approx(0.01)
    assert round((1 / 11) ** 2 + 10 / 110**2, 3) == 0.009
    errors = np.array([[0.8, 0.4, 0.05, -0.1], [0.7, 0.3, 0, 0]]) - [0.6, 0.3, 0.1, 0]
    assert (errors**2).sum(axis=1) == pytest.approx([0.0625, 0.02])
