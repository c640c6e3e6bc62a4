"""Every table, bulk path and formula is held to the law of the mechanism's plain function."""

from collections import Counter

import numpy as np
import pytest
import sympy as sp

import pckv_lib as pk
from pckv_lib.mechanisms.grr import grr, randomized_response
from pckv_lib.mechanisms.pckv_grr import pckv_grr
from pckv_lib.mechanisms.pckv_ue import pckv_ue
from pckv_lib.mechanisms.unary import unary
from pckv_lib.theory import formulas
from pckv_lib.theory.symbols import a, b, d, ell, epsilon, f, n, p, q
from tests.fit import assert_fits

ORACLES = [pk.GRR(1, 3), pk.SUE(1, 3), pk.OUE(2, 3), pk.UE(0.9, 0.35, 3)]
PCKV = [pk.PCKVUE.from_split(1, 0.7, 2, 1), pk.PCKVGRR.from_split(1, 0.7, 2, 3)]
RIVALS = [pk.KVUE(1, 2), pk.PrivKV(1, 2, fake=[0.5, -1]), pk.PrivKVM(2, 2, 3).round(2, 0.25)]
SETS = [(), ((1, 0.5),), ((0, -1), (1, 0.25))]
CASES = [(m, 1) for m in ORACLES] + [(m, held) for m in PCKV + RIVALS for held in SETS]


def users(m, x, count):
    if isinstance(x, int):
        return np.full(count, x)
    keys, values = np.reshape(x, (-1, 2)).T
    return pk.KVData(tuple(range(m.d)), [len(x)], [count], keys, values)


def flat(counts):
    names = [name for name in ("support", "plus", "minus", "absent") if hasattr(counts, name)]
    return np.concatenate([getattr(counts, name) for name in names])


@pytest.mark.filterwarnings("ignore:Some users hold more pairs")
@pytest.mark.parametrize(("m", "x"), CASES, ids=repr)
def test_probability_perturb_and_simulate_follow_report(m, x):
    law, reports = dict(pk.law(m.report, x)), list(m.outputs())
    chances = np.array([float(law.get(report, 0)) for report in reports])
    assert m.probability(reports, x) == pytest.approx(chances, rel=1e-9)
    assert_fits(m.perturb(users(m, x, 20_000), rng=0), reports, chances)
    # Each user adds 0 or 1 to a count, so it is binomial. Joint tests are beside each mechanism's.
    share, many = chances @ [flat(m.aggregate([report])) for report in reports], 10**10
    total = m.simulate_histogram([0, many, 0], 0) if x == 1 else m.simulate(users(m, x, many), 0)
    assert (abs(flat(total) - many * share) <= 4.5 * np.sqrt(many * share * (1 - share))).all()


@pytest.mark.parametrize("m", [pk.Laplace(0.7, 3), *ORACLES, *PCKV, pk.KVUE(1, 2)], ids=repr)
def test_report_costs_the_stated_epsilon(m):
    verdict = pk.verify(m)
    assert verdict.private and verdict.cost(m.epsilon) == pytest.approx(m.epsilon)


def test_privkvm_has_a_report_only_with_one_real_round():
    assert pk.verify(pk.PrivKVM(1, 1, virtual_rounds=5)).private
    with pytest.raises(ValueError, match="rounds must be 1"):
        pk.PrivKVM(1, 1, rounds=2).report([])


def same(one, other):
    return sp.simplify(one - other) == 0


def test_oracle_formulas():
    law = pk.law(grr, 0, epsilon, 4)
    assert same(law[0], formulas.grr[p].subs(d, 4)) and same(law[3], formulas.grr[q].subs(d, 4))
    assert same(pk.law(randomized_response, 1, epsilon)[1], formulas.grr[p].subs(d, 2))
    own, other = (pk.law(unary, value, p, q, 2, given=[p < 1, q < 1]) for value in (0, 1))
    assert same(own[1, 0] / other[1, 0], sp.exp(formulas.ue_epsilon))
    on, off = (law[1, 0] + law[1, 1] for law in (own, other))
    assert same(formulas.oracle_estimate(n * (f * on + (1 - f) * off)), f)
    variance = n * (f * on * (1 - on) + (1 - f) * off * (1 - off))
    assert same(variance * formulas.oracle_estimate(q * n + 1) ** 2, formulas.oracle_variance)


@pytest.mark.parametrize("one_key", [False, True])
def test_pckv_formulas(one_key):
    """For key 0, which a share f of the users hold with value 1/2, when d = 1 and ℓ = 2."""
    given, sizes = [a < 1, b < 1, p < 1], {ell: 2} | ({b: (1 - a) / 2} if one_key else {})

    def signs(held):
        if one_key:
            law = pk.law(pckv_grr, held, a, p, 1, 2, given=given)
            return law[0, 1], law[0, -1]
        chances = Counter()
        for report, chance in pk.law(pckv_ue, held, a, b, p, 1, 2, given=given).items():
            chances[report[0]] += chance
        return sp.expand(chances[1]), sp.expand(chances[-1])

    holder, other = signs([(0, sp.Rational(1, 2))]), signs([])
    plus, minus = (n * (f * on + (1 - f) * off) for on, off in zip(holder, other, strict=True))
    assert sp.cancel(formulas.pckv_frequency_estimate(plus, minus).subs(sizes)) == f
    assert sp.cancel(formulas.pckv_mean_estimate(plus, minus).subs(sizes)) == sp.Rational(1, 2)
    on, off = sum(holder), sum(other)
    variance = (f * on * (1 - on) + (1 - f) * off * (1 - off)) * ell**2 / (n * (a - b) ** 2)
    assert sp.cancel((variance - formulas.pckv_frequency_variance).subs(sizes)) == 0


@pytest.mark.parametrize("m", [pk.Laplace(0.7, 3), pk.Gaussian(0.7, 1e-5, 3)], ids=repr)
@pytest.mark.parametrize("value", [5, 5.0, np.int64(5), np.float32(5), np.array(5)], ids=repr)
def test_one_number_gets_the_noise_that_the_plain_function_gives_an_array(m, value):
    noisy = m.release(value, 0)
    assert type(noisy) is float and noisy == m.release([5], 0)[0]
