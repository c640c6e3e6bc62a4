"""PrivKV, PrivKVM and KVUE."""

import dataclasses
import itertools
from functools import partial

import numpy as np
import pytest
from scipy import stats

import pckv_lib as pk
from pckv_lib.mechanisms.rivals.key_draws import draw_counts
from pckv_lib.mechanisms.rivals.three_state import StateCounts
from tests.fit import LEVEL, assert_fits, assert_same_distribution
from tests.reference import assert_agrees_with_authors

ONE_ROUND = {
    "KVUE": pk.KVUE(1, 3),
    "PrivKV": pk.PrivKV(1.5, 3),
    "fakes": pk.PrivKV(2, 3, fake=[-1, 0.6, 0.2]),
    "later round": pk.PrivKVM(6, 3, rounds=2).round(2, fake=[0.9, -0.5, 0]),
}
each_round = pytest.mark.parametrize("m", ONE_ROUND.values(), ids=ONE_ROUND)
each_kind = pytest.mark.parametrize(
    "make", [pk.KVUE, pk.PrivKV, pk.PrivKVM, partial(pk.PrivKVM, rounds=3, virtual_rounds=5)]
)
REPORTS = list(itertools.product(range(3), (1, -1, 0)))


def population(d, *groups):
    """Each group is (how many users, their pairs)."""
    pairs = [pair for _, held in groups for pair in held]
    return pk.KVData(
        tuple(range(d)),
        np.array([len(held) for _, held in groups]),
        np.array([users for users, _ in groups]),
        np.array([key for key, _ in pairs], dtype=int),
        np.array([value for _, value in pairs]),
    )


def one_key(frequency, mean, n=10**12):
    holders = round(n * frequency)
    return population(1, (holders, [(0, mean)]), (n - holders, []))


def table(counts):
    return np.column_stack([counts.plus, counts.minus, counts.absent]).ravel()


@each_round
@pytest.mark.parametrize("pairs", [[], [(1, 0.5)], [(0, -1), (1, 0.2), (2, 1)]])
def test_both_samplers_fit_the_declared_probabilities(m, pairs):
    chances = m.probability(REPORTS, pairs)
    assert_fits(m.perturb(population(3, (60_000, pairs)), 1), REPORTS, chances)
    counts = table(m.simulate(population(3, (10**9, pairs)), 2))
    assert stats.chisquare(counts, 10**9 * chances).pvalue > LEVEL


@each_round
def test_simulate_fits_perturb_jointly(m):
    sets, runs, rng = [[(0, 1), (2, -0.5)], [(1, 0.3)]], 1500, np.random.default_rng(3)
    reports = m.perturb(population(3, *((runs, held) for held in sets)), rng).reshape(2, runs, 2)
    data = population(3, *((1, held) for held in sets))
    assert_same_distribution(
        [table(m.aggregate(reports[:, run])) for run in range(runs)],
        [table(m.simulate(data, rng)) for _ in range(runs)],
    )


@pytest.mark.parametrize("d", [1, 2, 7, 16, 37])
def test_groups_draw_every_key_alike_whatever_they_hold(d):
    rng = np.random.default_rng(d)
    holds, users = rng.random((5, d)) < [[0], [0.1], [0.4], [0.8], [1]], 10**8
    data = population(d, *((users, [(k, 1) for k in np.flatnonzero(row)]) for row in holds))
    plus, minus, absent = draw_counts(data, rng).T
    assert (plus + absent).sum() == data.n and not minus.any()
    for seen, groups in ((plus, holds.sum(axis=0)), (absent, (~holds).sum(axis=0))):
        assert np.all(abs(seen - groups * users / d) <= 5 * np.sqrt(groups * users / d))


def test_the_probabilities_are_the_papers():
    e = np.e
    assert pk.KVUE(1, 1).probability([[0, 1], [0, 0]], [(0, 1)]) == pytest.approx(
        [e / (e + 2), 1 / (e + 2)]
    )
    m, p = pk.PrivKV(2, 1), e / (e + 1)
    reports = [[0, 1], [0, -1], [0, 0]]
    assert m.probability(reports, [(0, 1)]) == pytest.approx([p * p, p * (1 - p), 1 - p])
    assert m.probability(reports, []) == pytest.approx([(1 - p) / 2, (1 - p) / 2, p])


@pytest.mark.parametrize("epsilon", [1e-6, 1, 20])
def test_what_a_round_really_costs(epsilon):
    def cost(m):
        sets = ([], [(0, 1)], [(0, -1)])
        chances = np.array([m.probability([[0, 1], [0, -1], [0, 0]], held) for held in sets])
        return np.log(chances.max(axis=0) / chances.min(axis=0)).max()

    assert cost(pk.KVUE(epsilon, 1)) == pytest.approx(epsilon)
    assert cost(pk.PrivKV(epsilon, 1, fake=1)) == pytest.approx(epsilon)
    assert cost(pk.PrivKV(epsilon, 1)) == pytest.approx(
        pk.PCKVUE(epsilon, 1, allocation="naive").epsilon
    )
    m = pk.PrivKVM(epsilon, 1, rounds=4)
    assert sum(cost(m.round(number, fake=1)) for number in (1, 2, 3, 4)) == pytest.approx(epsilon)


@pytest.mark.parametrize(
    ("name", "m"),
    [("KVUE", pk.KVUE(2, 6)), ("PrivKVM-1", pk.PrivKVM(2, 6)), ("PrivKVM-3", pk.PrivKVM(2, 6, 3))],
)
def test_agrees_with_the_authors_program(name, m):
    assert_agrees_with_authors(name, m)


@pytest.mark.parametrize(("rounds", "virtual"), [(1, 0), (4, 0), (1, 5), (3, 2)])
def test_each_round_leaves_its_fake_share_of_the_gap(rounds, virtual):
    f, mean, p1 = 0.1, 0.8, np.e / (np.e + 1)
    theta = (1 - f) * (1 - p1) / (f * p1 + (1 - f) * (1 - p1))
    estimate = pk.PrivKVM(2, 1, rounds, virtual).collect(one_key(f, mean), 0)
    gap = theta ** (1 + virtual) * (1 - f) ** (rounds - 1)
    assert estimate.mean == pytest.approx([mean * (1 - gap)], abs=2e-4)
    assert estimate.frequency == pytest.approx([f], abs=1e-5)


@pytest.mark.parametrize("rounds", [1, 3])
def test_the_virtual_gain_is_continuous_at_frequency_zero(rounds):
    at_zero, nearby, at_one = pk.PrivKVM(1, 3, rounds, 5)._virtual_gain(np.array([0, 1e-8, 1]))
    assert at_zero == pytest.approx(nearby, rel=1e-5) and at_one == 1


def test_kvue_has_no_fake_values_to_bias_it():
    estimate = pk.KVUE(2, 1).collect(one_key(0.1, 0.8), 0)
    assert [*estimate.frequency, *estimate.mean] == pytest.approx([0.1, 0.8], abs=1e-4)


def test_estimates_from_known_counts():
    counts = StateCounts([50, 0, 0, 9], [30, 0, 0, 1], [20, 0, 10, 0])
    m = pk.PrivKV(2 * np.log(3), 4, fake=[0, 0.3, -0.2, 0])  # p₁ = p₂ = 3/4
    assert m.estimate(counts).frequency == pytest.approx([1.1, 0, -0.5, 1.5])
    assert m.estimate(counts).mean == pytest.approx([0.5, 0.3, -0.2, 1])
    estimate = pk.KVUE(np.log(3), 4).estimate(counts)  # p = 3/5, q = 1/5
    assert estimate.frequency == pytest.approx([1, 0, 0, 1])
    assert estimate.mean == pytest.approx([0.5, 0, 0, 1])


@each_kind
def test_one_seed_fixes_every_round(make):
    data = pk.datasets.synthetic(10**6, 10, rng=0)
    first, again, other = (make(3, 10).collect(data, seed) for seed in (1, 1, 2))
    assert np.array_equal(first.mean, again.mean)
    assert np.array_equal(first.frequency, again.frequency)
    assert not np.array_equal(first.mean, other.mean)


def test_rounds_do_not_share_their_noise():
    """Two rounds' noise adds as independent noise does, with the first scaled by 1 - f."""
    m, data = pk.PrivKVM(2, 1, rounds=2), one_key(0.1, 0, 10**6)
    means = [m.collect(data, seed).mean[0] for seed in range(500)]
    p1, signal = m.round(1).p1, 2 * m.round(1).p2 - 1
    variance = (0.9**2 / (0.1 * p1 + 0.9 * (1 - p1)) + 2) / (10**6 * signal**2)
    assert np.var(means) == pytest.approx(variance, rel=4 * np.sqrt(2 / 500))


@each_kind
@pytest.mark.parametrize("epsilon", [1e-6, 50])
@pytest.mark.parametrize("pairs", [[], [(1, 1)]])
def test_keys_that_nobody_holds_or_draws_get_finite_estimates(make, epsilon, pairs):
    estimate = make(epsilon, 20).collect(population(20, (3, pairs)), 0)
    assert np.isfinite(estimate.frequency).all() and np.all(abs(estimate.mean) <= 1)


@each_kind
def test_mechanisms_are_immutable_values_that_display(make):
    m = make(1, 4)
    assert m == make(1.0, 4) != make(2, 4) and hash(m) == hash(make(1, 4))
    assert type(m).__name__ in m._repr_html_() and "d=4" in repr(m)
    with pytest.raises(dataclasses.FrozenInstanceError):
        m.epsilon = 2


@each_kind
def test_bad_arguments_are_named(make):
    for epsilon in (0, -1, np.nan, np.inf, 51):
        with pytest.raises(ValueError, match="epsilon"):
            make(epsilon, 3)
    for d in (0, 2.5):
        with pytest.raises(ValueError, match="d must"):
            make(1, d)
    with pytest.raises(ValueError, match="d = 2 keys"):
        make(1, 3).collect(population(2, (1, [])))
    with pytest.raises(TypeError, match="KVData"):
        make(1, 3).collect([1, 2])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: pk.PrivKVM(1, 3, rounds=0), "rounds"),
        (lambda: pk.PrivKVM(1, 3, virtual_rounds=-1), "virtual_rounds"),
        (lambda: pk.PrivKVM(1, 3, rounds=2).round(3), "number"),
        (lambda: pk.PrivKV(1, 3, fake=1.5), "fake"),
        (lambda: pk.PrivKV(1, 3, fake=[0, 0]), "fake"),
        (lambda: pk.KVUE(1, 3).aggregate([[3, 1]]), "keys in reports"),
        (lambda: pk.KVUE(1, 3).aggregate([[-1, 1]]), "keys in reports"),
        (lambda: pk.KVUE(1, 3).aggregate([[0, 2]]), "states in reports"),
        (lambda: pk.KVUE(1, 3).aggregate([0, 1]), "one row of 2"),
        (lambda: pk.KVUE(1, 3).probability(REPORTS, [(0, 1), (0, 1)]), "distinct"),
        (lambda: pk.KVUE(1, 3).estimate(StateCounts([1], [1], [1])), "d = 3"),
        (lambda: pk.KVUE(1, 1).estimate(pk.KVCounts(2, [1], [1])), "KVUE's aggregate"),
        (lambda: StateCounts([1], [1, 2], [1]), "one entry for each key"),
        (lambda: pk.KVUE(1, 1).perturb(one_key(0.5, 0)), "simulate"),
    ],
)
def test_other_bad_input_is_refused(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
