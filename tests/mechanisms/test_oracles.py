import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import pckv_lib as pk
from pckv_lib.mechanisms.bulk import coins, coins_by_eights
from tests.fit import LEVEL, assert_fits, assert_same_distribution

ORACLES = [pk.GRR(1, 3), pk.GRR(0.2, 2), pk.SUE(1, 3), pk.OUE(2, 3), pk.UE(0.9, 0.35, 3)]
each_oracle = pytest.mark.parametrize("m", ORACLES, ids=repr)


def all_reports(m):
    if isinstance(m, pk.GRR):
        return np.arange(m.d)
    return np.array(list(itertools.product([0, 1], repeat=m.d)))


def test_check_values():
    assert pk.GRR(1, 4).p == pytest.approx(0.475367, abs=1e-6)
    assert pk.SUE(1, 4).p == pytest.approx(0.622459, abs=1e-6)
    assert pk.OUE(1, 4).q == pytest.approx(0.268941, abs=1e-6)


@given(st.floats(1e-6, 18), st.sampled_from([pk.GRR, pk.SUE, pk.OUE]))
def test_declared_probabilities_cost_exactly_epsilon(epsilon, kind):
    m = kind(epsilon, 3)
    ratio = m.probability(all_reports(m), 0) / m.probability(all_reports(m), 1)
    assert np.log(ratio.max()) == pytest.approx(epsilon, rel=1e-8)
    assert np.isfinite(m.estimate(m.simulate([0, 1, 1], rng=0))).all()


def test_ue_works_out_its_epsilon():
    assert pk.UE(0.75, 0.25, 2).epsilon == pytest.approx(np.log(9))


@pytest.mark.parametrize("epsilon", [0.5, 1, 3])
def test_grr_beats_oue_below_the_crossover(epsilon):
    for d in range(2, 80):
        better = pk.GRR(epsilon, d).variance(100) < pk.OUE(epsilon, d).variance(100)
        assert better == (d < 3 * np.exp(epsilon) + 2)


@each_oracle
@pytest.mark.parametrize("value", [0, 1])
def test_sampler_fits_its_declared_probabilities(m, value):
    reports = m.perturb(np.full(150_000, value), rng=value)
    assert_fits(reports, all_reports(m), m.probability(all_reports(m), value))


@each_oracle
def test_simulate_fits_perturb_jointly(m):
    values, runs, rng = [0, 0, 1], 4000, np.random.default_rng(0)
    reports = m.perturb(np.tile(values, runs), rng)
    bits = np.eye(m.d, dtype=int)[reports] if isinstance(m, pk.GRR) else reports
    assert list(m.aggregate(reports)) == list(bits.sum(axis=0))
    simulated = [m.simulate(values, rng).support for _ in range(runs)]
    assert_same_distribution(bits.reshape(runs, 3, m.d).sum(axis=1, dtype=int), simulated)


@each_oracle
def test_estimate_is_unbiased_with_the_stated_variance(m):
    f, n, runs, rng = (
        np.arange(m.d) / np.arange(m.d).sum(),
        3 * 10**9,
        3000,
        np.random.default_rng(1),
    )
    estimates = [m.estimate(m.simulate_histogram(np.rint(n * f), rng)) for _ in range(runs)]
    z = (np.array(estimates) - f) / np.sqrt(m.variance(n, f))
    assert abs(z.mean(axis=0)).max() < 4.5 / np.sqrt(runs)
    assert abs(z.var(axis=0) - 1).max() < 4.5 * np.sqrt(2 / runs)


@pytest.mark.parametrize("chance", [0.001, 0.268941, 0.5, 0.999])
def test_coins_are_not_rounded_to_a_byte(chance):
    bits = coins(chance, (3001, 3001), np.random.default_rng(0))
    assert stats.binomtest(np.count_nonzero(bits), bits.size, chance).pvalue > LEVEL


@pytest.mark.parametrize("chance", [1e-6, 0.002, 0.268941, 0.5, 0.999])
def test_coins_drawn_by_eights_are_independent_and_not_rounded_to_a_slot(chance):
    bits = coins_by_eights(chance, 8 * 4_000_000, np.random.default_rng(0))
    assert stats.binomtest(np.count_nonzero(bits), bits.size, chance).pvalue > LEVEL
    seen = np.bincount(np.packbits(bits), minlength=256)
    ones = np.array([pattern.bit_count() for pattern in range(256)])
    law = stats.binom(4_000_000, chance**ones * (1 - chance) ** (8 - ones))
    assert np.minimum(law.cdf(seen), law.sf(seen - 1)).min() > LEVEL / 512


def test_narrow_integers_do_not_overflow():
    values = np.full(70_000, 127, dtype=np.int8)
    assert pk.GRR(0.1, 1000).perturb(values, rng=0).max() == 999
    assert list(pk.OUE(1, 2).aggregate(np.ones((70_000, 2), dtype=np.int8))) == [70_000] * 2
    assert pk.GRR(1, np.uint8(255)).variance(np.int8(100)) == pk.GRR(1, 255).variance(100)


def test_grr_estimates_from_a_plain_array_of_counts():
    assert pk.GRR(np.log(3), 2).estimate([60, 40]) == pytest.approx([0.7, 0.3])
