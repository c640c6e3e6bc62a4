"""The shuffled ε agrees with other computations, and each guarantee covers what it claims to."""

import itertools

import numpy as np
import pytest
from pckv_lib.lessons.lesson17.accounting import (
    binomial,
    clones,
    every_k,
    guarantee,
    largest_budget,
    least_delta,
    least_epsilon,
    two_counts,
)
from scipy.stats import binom

import pckv_lib as pk


def exact(n, budget, k=0, delta=1e-6):
    return least_epsilon(*two_counts(k, n - 1 - k, budget), delta)


@pytest.mark.parametrize(
    ("budget", "n", "at_zero", "worst", "by_clones"),
    [(1, 1000, 0.126614, 0.126614, 0.182412), (2, 2000, 0.215117, 0.215217, 0.370601)],
)
def test_the_check_values(budget, n, at_zero, worst, by_clones):
    each = [exact(n, budget, k) for k in range(n // 2)]
    assert (each[0], max(each)) == pytest.approx((at_zero, worst), abs=5e-7)
    assert least_epsilon(*next(clones(n, budget))) == pytest.approx(by_clones, abs=5e-7)
    assert max(each) <= guarantee(every_k(n, budget)) <= 1.015 * max(each)


@pytest.mark.parametrize(
    ("epsilon", "sigma", "delta", "within"),
    [
        *[(e, sigma, 1e-5, 1e-3) for e, sigma in [(0.1, 30.749566), (1, 3.730632), (10, 0.499889)]],
        (0.1, 48.448053, 2.6e-9, 0.02),
        (1, 4.844805, 4.1e-8, 0.02),
        (10, 0.484481, 2.3e-5, 0.03),
        (4.377178, 1, 1e-5, 1e-3),  # 100 releases at σ = 10
    ],
)
def test_the_sum_of_excesses_gives_the_known_slack_of_gaussian_noise(epsilon, sigma, delta, within):
    y = np.linspace(-12, 12, 20_001) * sigma
    P, Q = (np.exp(-((y - centre) ** 2) / (2 * sigma**2)) for centre in (0, 1))
    assert least_delta(P / P.sum(), Q / Q.sum(), epsilon) == pytest.approx(delta, rel=within)


@pytest.mark.parametrize("n", [0, 1, 50, 10**4, 10**6])
@pytest.mark.parametrize("chance", [1e-7, 0.02, 0.5, 0.99])
def test_a_binomial_leaves_out_only_what_the_lesson_says(n, chance):
    values, chances = binomial(n, chance)
    assert chances == pytest.approx(binom.pmf(values, n, chance), rel=1e-8, abs=1e-300)
    assert binom.cdf(values[0] - 1, n, chance) + binom.sf(values[-1], n, chance) < 1e-19


def test_a_million_users_by_binomial_tails():
    n, q, found = 10**6, 1 / (np.exp(4) + 1), exact(10**6, 4)
    cuts = np.arange(16_000, 20_000)
    below, at = binom.cdf(cuts - 1, n - 1, q), binom.cdf(cuts, n - 1, q)
    P, Q = (1 - q) * below + q * at, q * below + (1 - q) * at
    assert (Q - np.exp(found) * P).max() == pytest.approx(1e-6, rel=1e-6)


@pytest.mark.parametrize("n", [1, 2, 3, 99, 100, 151, 302])
@pytest.mark.parametrize("budget", [0.5, 2])
def test_the_guarantee_covers_every_k(n, budget):
    worst = max(exact(n, budget, k, 1e-4) for k in range(n))
    assert worst <= guarantee(every_k(n, budget), 1e-4) <= 1.05 * worst


@pytest.mark.parametrize("cover", [every_k, clones])
def test_the_largest_budget_is_the_last_that_keeps_the_promise(cover):
    budget = largest_budget(cover, 3000, 0.5)
    assert guarantee(cover(3000, budget)) <= 0.5 < guarantee(cover(3000, budget + 0.01))


@pytest.mark.parametrize("mechanism", [pk.GRR(1, 3), pk.PCKVGRR(1, d=1, padding=1)], ids=repr)
def test_clones_cover_every_small_crowd(mechanism):
    """The proof's unchecked paragraph, against the exact law of five users' shuffled reports."""
    reports = np.array(list(mechanism.outputs()))
    rows = [mechanism.probability(reports, x) for x in mechanism.inputs()]
    lists = np.array(list(itertools.product(range(len(reports)), repeat=5)))
    _, multiset = np.unique(np.sort(lists), axis=0, return_inverse=True)
    for others in itertools.combinations_with_replacement(rows, 4):
        rest = np.array(others)[range(4), lists[:, 1:]].prod(axis=1)
        laws = [np.bincount(multiset, rest * row[lists[:, 0]]) for row in rows]
        for pair, epsilon in itertools.product(itertools.combinations(laws, 2), (0, 0.3, 0.8)):
            assert least_delta(*pair, epsilon) <= least_delta(*next(clones(5, 1)), epsilon)
