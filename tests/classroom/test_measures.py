"""The measures behind the build exercises: as sensitive as they say, and no more."""

import re

import numpy as np
import pytest

import pckv_lib as pk
from pckv_lib.classroom.exercises import checking
from pckv_lib.classroom.exercises.checking import Wrong
from pckv_lib.classroom.exercises.measures import (
    outputs,
    require_private,
    require_unbiased,
    require_variance,
)
from pckv_lib.classroom.exercises.verdicts import Case, numbered, require_mechanism


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def judged(report, rng, **options):
    case = Case("", report, numbered("input", [0, 1]), lambda *_: None, **options)
    return require_mechanism([case], "both inputs", rng)


def laplace(spend=lambda e: e):
    return lambda x, size, e, rng: x + rng.laplace(0, 1 / spend(e), size)


def unreadable(spend):
    def report(x, size, e, rng):
        return x + (rng.gamma(1, size=size) - rng.gamma(1, size=size)) / spend(e)

    return report


def with_rare_leak(x, size, e, rng):
    return np.where(rng.random(size) < 1e-12, x, laplace()(x, size, e, rng))


@pytest.mark.parametrize(
    ("report", "claim"),
    [
        (laplace(), "Verified exactly over both inputs.* for every ε"),
        (laplace(float), "Verified exactly over both inputs.* at ε = 0.5 and 2"),
        (unreadable(float), "sampled, not verified.* evidence, not proof"),
    ],
)
def test_the_praise_claims_only_what_was_done(report, claim, rng):
    assert re.search(claim, judged(report, rng))


@pytest.mark.parametrize(
    ("report", "options", "message"),
    [
        (with_rare_leak, {}, "verifier finds .* an infinite ε"),
        (laplace(lambda e: e + e**2 / 10**6), {}, "verifier finds .* ε = 1.000001 when"),
        (laplace(lambda e: e if e < 14 else 2 * e), {}, "verifier finds .* its budget is 15"),
        (unreadable(lambda e: e + 0.2), {"budgets": (0.5,)}, "Sampling shows .* ε = 0.6"),
        (unreadable(lambda e: e + 0.2), {"budgets": (2,)}, r"Sampling shows .* ε = 2\.[01]"),
        (lambda x, size, e, rng: laplace()(x, size, e * min(size, 2), rng), {}, "Sampling shows"),
        (lambda x, size, e, rng: laplace()(x, size, e, np.random.default_rng(1)), {}, "same noise"),
        (lambda x, size, e, rng: np.full(size, x), {}, "were the same"),
        (lambda x, size, e, rng: x + rng.laplace(), {}, r"shape \(500,\), got shape \(\)"),
        (lambda x, size, e, rng: np.full(size, np.nan), {}, "finite, got nan"),
        (laplace(), {"shape": (3,)}, r"must have shape \(500, 3\)"),
        (lambda x, size, e, rng: [4] * size, {"allowed": range(4)}, "returned 4"),
    ],
)
def test_each_fault_is_explained(report, options, message, rng):
    with pytest.raises(Wrong, match=message):
        judged(report, rng, **options)


def test_an_instructors_check_can_verify_the_function_that_it_is_handed(monkeypatch):
    monkeypatch.setattr(checking, "_OWN", {})

    @pk.exercise("mine.1")
    def private(report):
        if not (found := pk.verify(report, [0, 1])):
            raise pk.Wrong(str(found))
        return str(found)

    assert "for every ε" in pk.check("mine.1", lambda x, e, rng: x + rng.laplace(0, 1 / e)).message
    assert "Not private" in pk.check("mine.1", lambda x, e, rng: x + rng.laplace(0, e)).message


@pytest.mark.parametrize("size", [100, 1000])
def test_right_answers_pass_again_and_again(size, rng):
    for _ in range(300):
        noise = [rng.normal(size=size), rng.laplace(size=size), rng.integers(2, size=size)]
        require_unbiased(np.transpose(noise), [0, 0, 0.5])
        require_variance(np.transpose(noise), [1, 2, 0.25])
    require_unbiased(np.zeros(size), 1e-4, variance=1e-4)


def test_a_bias_of_13_standard_errors_is_caught_and_located(rng):
    for _ in range(50):
        with pytest.raises(Wrong, match=r"Your histogram is biased.*entry 1"):
            require_unbiased(rng.normal([5, 7.13], size=(10_000, 2)), [5, 7], what="histogram")


@pytest.mark.parametrize(
    ("kind", "variance", "size", "factor"),
    [("normal", 1, 1000, 2), ("laplace", 2, 3000, 2), ("laplace", 2, 100_000, 1.1)],
)
def test_a_wrong_variance_is_caught_on_both_sides(kind, variance, size, factor, rng):
    for _ in range(20):
        draws = getattr(rng, kind)(size=size)
        with pytest.raises(Wrong, match="noisier"):
            require_variance(draws, variance / factor, at_most=True)
        with pytest.raises(Wrong, match="less noisy"):
            require_variance(draws, variance * factor)
        require_variance(draws, variance * factor, at_most=True)
        require_variance(draws, variance * factor, tolerance=factor - 1)


def test_no_noise_and_one_wild_draw_are_not_excused(rng):
    with pytest.raises(Wrong, match="less noisy"):
        require_variance(np.ones(1000), 1)
    with pytest.raises(Wrong, match="noisier"):
        require_variance(np.r_[rng.normal(size=999), 100], 1)


@pytest.mark.parametrize("require", [require_unbiased, require_variance])
def test_unusable_draws(require):
    with pytest.raises(Wrong, match="finite"):
        require([np.inf] * 100, 1)
    with pytest.raises(Wrong, match=r"should have shape \(3,\)"):
        require(np.ones((100, 2)), [1, 1, 1])
    with pytest.raises(ValueError, match="at least 100"):
        require(np.ones(5), 1)


def noisy(epsilon):
    return lambda x, size, rng: x + rng.laplace(0, 1 / epsilon, size)


def oracle(make):
    return lambda epsilon: lambda x, size, rng: make(epsilon, 4).perturb(np.full(size, x), rng)


@pytest.mark.parametrize("spending", [noisy, oracle(pk.GRR), oracle(pk.OUE)])
@pytest.mark.parametrize("epsilon", [0.5, 2])
def test_the_budget_passes_and_a_little_more_does_not(spending, epsilon, rng):
    for _ in range(5):
        assert require_private(spending(epsilon), [0, 1], epsilon, rng).epsilon_lower > 0
        with pytest.raises(Wrong, match=r"spends at least ε = [\d.]+ .* input \d, but .* input \d"):
            require_private(spending(epsilon + 0.2), [0, 1], epsilon, rng)


def test_the_stated_cost_is_rounded_down_and_inputs_are_named(rng):
    with pytest.raises(Wrong, match=r"ε = 1\.[89] when its budget is 1: .* for with(out)? her"):
        require_private(noisy(2), {"with her": 1, "without her": 0}, 1, rng)


@pytest.mark.parametrize(
    ("sample", "options", "message"),
    [
        (lambda x, size, rng: noisy(1)(x, size, np.random.default_rng(1)), {}, "same noise"),
        (lambda x, size, rng: np.full(size, x), {}, "spends at least"),
        (lambda x, size, rng: x + rng.laplace(), {}, r"one number or one row.*shape \(\)"),
        (lambda x, size, rng: np.full(size, np.nan), {}, "finite, got nan"),
        (noisy(1), {"shape": (3,)}, r"must have shape \(2000, 3\)"),
        (lambda x, size, rng: np.full(size, 4), {"allowed": range(4)}, "returned 4"),
    ],
)
def test_other_faults_are_explained(sample, options, message, rng):
    with pytest.raises(Wrong, match=message):
        require_private(sample, [0, 1], 1, rng, **options)


def test_outputs_may_be_a_list(rng):
    assert outputs(lambda x, size, rng: [x] * size, 2, 3, rng, (), [2]).tolist() == [2, 2, 2]
