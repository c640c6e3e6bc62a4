"""Reports that are real numbers: noise that is combined, clamped or uniform, and (ε, δ)."""

import math
import re
from functools import partial

import numpy as np
import pytest
import sympy as sp
from scipy import integrate, stats

import pckv_lib as pk
from pckv_lib.theory.refusals import OutOfReach
from pckv_lib.theory.symbols import b, epsilon, mu, v, y

BITS, COUNTS = [0, 1], [(0, 0, 1), (0, 1, 1)]
E, S = sp.exp(epsilon), sp.exp(epsilon / 2)


def noisy(x, e, rng):
    return np.array(x) + rng.laplace(0, 1 / e, np.shape(x))


def clamped(x, e, rng):
    return np.clip(noisy(x, e, rng), 0, 3)


def piecewise(value, e, rng, exp=np.exp, share=2):
    s = exp(e / share)
    reach = (s + 1) / (s - 1)
    left = (reach + 1) * value / 2 - (reach - 1) / 2
    if rng.random() < s / (s + 1):
        return rng.uniform(left, left + reach - 1)
    u = rng.uniform(-reach, 1)
    return u if u < left else u + reach - 1


def duchi(value, e, rng):
    reach = (np.exp(e) + 1) / (np.exp(e) - 1)
    return reach if rng.random() < (1 + value / reach) / 2 else -reach


@pytest.mark.parametrize(
    "after",
    [
        sorted,
        np.mean,
        np.cumsum,
        np.diff,
        lambda y: y - y.mean(),
        lambda y: np.maximum(y, 0),
        lambda y: np.round(np.clip(y[:2], -1, 1)).astype(int),
        lambda y: int(min(max(y[1], -2), 4)),
    ],
)
def test_what_is_done_to_noisy_counts_costs_nothing_more(after):
    found = pk.verify(lambda x, e, rng: after(noisy(x, e, rng)), COUNTS)
    assert found.private and found.cost(0.6) == pytest.approx(0.6)
    assert not pk.verify(lambda x, e, rng: after(noisy(x, 1.01 * e, rng)), COUNTS).private


def test_a_mean_of_many_answers_is_no_dearer_to_read():
    assert pk.verify(lambda x, e, rng: noisy([x] * 20, e / 20, rng).mean(), BITS).private


@pytest.mark.parametrize(
    "after",
    [
        lambda y, x: y if y < 1e6 else y + x,
        lambda y, x: y + 1e-9 if x and 3 < y < 3 + 1e-9 else y,
        lambda y, x: (y, y > x),
        lambda y, x: (y, y * (1 + 1e-12 * x)),
        lambda y, x: max(y, x - 50),
    ],
)
def test_a_second_look_at_the_input_is_found_however_far_or_narrow(after):
    assert pk.verify(lambda x, e, rng: after(noisy(x, e, rng), x), BITS).cost(1) == math.inf


def test_noise_is_added_in_place_only_to_an_array_with_one_name():
    def in_place(x, e, rng, shared=False):
        total = np.array(x, float)
        other = total if shared else None
        total += rng.laplace(0, 1 / e, len(x))
        return other > 0.5 if shared else total

    assert pk.verify(in_place, COUNTS).exact_cost == epsilon
    with pytest.raises(OutOfReach, match=r"a = a \+ noise"):
        pk.verify(partial(in_place, shared=True), COUNTS)


def test_a_loop_of_comparisons_with_no_bound_is_refused():
    def arrivals(x, e, rng):
        while x < 3:
            x += rng.exponential(1 / e)
        return x

    with pytest.raises(OutOfReach, match="no bound"):
        pk.verify(arrivals, BITS)


def test_piecewise():
    values = [-1, -0.5, 0.3, 1]
    assert pk.verify(piecewise, values).exact_cost == epsilon
    assert pk.verify(piecewise, [0, 0.5]).private  # whose steps pass each other as ε grows
    assert pk.verify(partial(piecewise, exp=math.exp), values, 1.3).cost() == pytest.approx(1.3)
    assert pk.verify(partial(piecewise, share=1), values).cost(1) == pytest.approx(2)


@pytest.mark.parametrize(
    ("report", "variance"),
    [
        (lambda value, e, rng: value + rng.laplace(0, 2 / e), 8 / epsilon**2),
        (
            lambda value, e, rng: value + rng.normal(0, 3 / e) + rng.normal(0, 4 / e),
            25 / epsilon**2,
        ),
        (duchi, ((E + 1) / (E - 1)) ** 2 - v**2),
        (piecewise, v**2 / (S - 1) + (S + 3) / (3 * (S - 1) ** 2)),
    ],
)
def test_means_and_variances_are_the_known_ones(report, variance):
    law = pk.law(report, v, epsilon, given=[v >= -1, v <= 1])
    root = {epsilon: 2 * sp.log(sp.Symbol("s", positive=True))}
    assert law.mean() == v and sp.cancel((law.variance() - variance).subs(root)) == 0


def test_an_array_has_a_mean_for_each_entry_and_text_has_none():
    law = pk.law(lambda e, rng: np.cumsum(noisy((3, 4), e, rng)), epsilon)
    assert law.mean() == (3, 7) and law.variance() == (2 / epsilon**2, 4 / epsilon**2)
    assert law.density(3, 8) == epsilon**2 * sp.exp(-epsilon) / 4
    with pytest.raises(TypeError, match="needs numbers"):
        pk.law(lambda rng: rng.choice(["a", "b"])).mean()


def test_clamped_noise_has_two_values_and_a_density_between():
    law = pk.law(clamped, 1, epsilon)
    assert (law[0], law[3]) == (1 / (2 * E), 1 / (2 * E**2)) and sp.cancel(sum(law.values())) == 1
    density = law.density(y).subs(epsilon, 1)
    for point in (-1, 0.5, 1, 2.5, 4):
        expected = stats.laplace.pdf(point, 1) * (0 < point < 3)
        assert float(density.subs(y, point)) == pytest.approx(expected)


def test_two_noises_with_symbols_for_their_centre_and_scale():
    law = pk.law(lambda m, b, rng: rng.laplace(m, b) > rng.laplace(0, b), mu, b, given=mu > 0)
    assert sp.simplify(law[False] - (2 + mu / b) * sp.exp(-mu / b) / 4) == 0


def hockey_stick(one, other, budget):
    grid = np.linspace(-60, 60, 1_200_001)
    return integrate.trapezoid(
        np.maximum(one.pdf(grid) - np.exp(budget) * other.pdf(grid), 0), grid
    )


@pytest.mark.parametrize(
    ("report", "one", "other"),
    [
        (lambda x, e, rng: x + rng.normal(0, 2), stats.norm(0, 2), stats.norm(1, 2)),
        (lambda x, e, rng: np.cumsum(rng.normal([3 * x, 4 * x], 5)), stats.norm(), stats.norm(1)),
        (lambda x, e, rng: x + rng.laplace(0, 0.5), stats.laplace(0, 0.5), stats.laplace(1, 0.5)),
    ],
)
def test_the_least_delta_is_what_quadrature_finds(report, one, other):
    least = hockey_stick(one, other, 1)
    kept, broken = (pk.verify(report, BITS, 1, delta=least * k) for k in (1.001, 0.999))
    assert kept.private and not broken.private and kept.least_delta == pytest.approx(least)
    assert hockey_stick(one, other, kept.cost()) == pytest.approx(least * 1.001)
    assert broken.witness.p - math.e * broken.witness.q == pytest.approx(least)


def test_the_textbook_gaussian_fails_at_a_large_budget():
    def gaussian(x, e, rng):
        return x + rng.normal(0, math.sqrt(2 * math.log(1.25 / 1e-5)) / e)

    assert pk.verify(gaussian, BITS, 1, delta=1e-5).least_delta == pytest.approx(4.1e-8, rel=0.01)
    assert "✗ Not private at ε = 10, δ = 1e-05" in repr(pk.verify(gaussian, BITS, 10, delta=1e-5))


@pytest.mark.parametrize(
    ("report", "inputs", "noise"),
    [
        (lambda x, e, rng: x + rng.normal(0, 2), [0, 1], stats.norm(0, 2)),
        (lambda x, e, rng: x + rng.laplace(0, 0.5), [4, 3], stats.laplace(0, 0.5)),
        (lambda x, e, rng: ["a", *rng.normal([7, x], 2)], [4, 3], stats.norm(0, 2)),
    ],
)
def test_a_witness_with_a_delta_names_its_tail(report, inputs, noise):
    found = pk.verify(report, inputs, 1, delta=1e-5)
    words = r"The chance of reporting .*any number (above|below) ([-.\d]+)\)? is "
    side, edge = re.search(words, repr(found)).groups()
    tail, w = noise.sf if side == "above" else noise.cdf, found.witness
    assert [tail(float(edge) - x) for x in (w.x, w.other)] == pytest.approx([w.p, w.q], rel=1e-5)


@pytest.mark.parametrize(
    "report",
    [
        lambda x, e, rng: rng.normal([x, x], 2),
        lambda x, e, rng: np.cumsum(rng.normal([0, x], 2)),
        lambda x, e, rng: (x, rng.integers(5)),
    ],
)
def test_a_set_that_is_hard_to_name_is_described(report):
    words = "times as likely from 0 as from 1. Together they have probability"
    assert words in repr(pk.verify(report, BITS, 1, delta=1e-5))


def test_the_advice_with_a_delta_says_what_sampling_tests():
    with pytest.raises(OutOfReach, match="tests ε with no δ") as refusal:
        pk.verify(lambda x, e, rng: rng.normal(0, 1 + x), BITS, 1, delta=1e-5)
    assert "Leave out" not in refusal.value.advice

    def twice(x, e, rng):
        return rng.laplace([x, x], 1.5 / e)

    with pytest.raises(OutOfReach, match="Leave out `delta=`"):
        pk.verify(twice, BITS, 1, delta=1e-5)
    assert pk.verify(twice, BITS, 1).cost() == pytest.approx(4 / 3)


def test_delta_for_discrete_reports_and_for_a_rare_slip():
    def coin(x, e, rng):
        return x if rng.random() < 0.9 else 1 - x

    def slip(x, e, rng):
        return x if rng.random() < 1e-5 else noisy(x, e, rng)

    found = pk.verify(coin, BITS, 1, delta=0.5)
    assert found.least_delta == pytest.approx(0.9 - 0.1 * math.e) and found.witness.report == [0]
    assert found.cost() == pytest.approx(math.log(4))
    assert pk.verify(slip, BITS, 1, delta=1e-5).private
    assert pk.verify(slip, BITS, 1, delta=0.99999e-5).cost() == math.inf


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ({"delta": 1e-5}, ValueError, "epsilon must be a number"),
        ({"epsilon": 1, "delta": 1}, ValueError, "delta must be"),
        ({"epsilon": 1, "delta": -0.1}, ValueError, "delta must be"),
        ({"epsilon": 1, "delta": 1e-5}, OutOfReach, "Leave out `delta=`"),
    ],
)
def test_a_delta_that_cannot_be_used(arguments, error, words):
    with pytest.raises(error, match=words):
        pk.verify(clamped, BITS, **arguments)
