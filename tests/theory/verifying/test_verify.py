"""`verify` acquits what is private, convicts what is not, and refuses what it cannot read."""

import functools
import itertools
import math
import os
import random
import sys
import time
from uuid import uuid4

import numpy as np
import pandas as pd
import pytest
import sympy as sp
from scipy import special, stats

import pckv_lib as pk
from pckv_lib.mechanisms.grr import grr
from pckv_lib.theory.symbols import epsilon

BITS, POINTS = [0, 1], [(0, 0), (1, 1), (0, 1)]


def keeping(chance):
    return lambda x, e, rng: x if rng.random() < chance(e) else 1 - x


def rr(x, e, rng):
    return grr(x, e, 2, rng)


def duchi(x, e, rng):
    reach = (np.exp(e) + 1) / (np.exp(e) - 1)
    return reach if rng.random() < (1 + x / reach) / 2 else -reach


def exponential(x, e, rng):
    weights = np.exp(-e * np.abs(np.arange(3) - x) / 4)
    return rng.choice(["a", "b", "c"], p=weights / weights.sum())


def in_place(x, e, rng):
    rng.shuffle(x)
    return rr(x.pop(), e, rng)


@pytest.mark.parametrize(
    ("report", "inputs", "cost"),
    [
        (rr, BITS, epsilon),
        (lambda x, e, rng: grr(x, e / 3, 5, rng), range(5), epsilon / 3),
        (lambda x, e, rng: {"a": rr(x, e / 2, rng), "b": [rr(x, e / 2, rng)]}, BITS, epsilon),
        (lambda x, e, rng: (rr(x, e, rng), None), BITS, epsilon),
        (lambda x, e, rng: rng.integers(2), BITS, 0),
        (lambda x, e, rng: [math.nan, float("nan")][rr(x, e, rng)], BITS, 0),
        (keeping(lambda e: np.e**e / (np.e**e + 1)), BITS, epsilon),
        (keeping(lambda e: (1 + np.tanh(e / 2)) / 2), BITS, epsilon),
        (keeping(lambda e: (1 + e) / (2 + e)), BITS, sp.log(1 + epsilon)),
        (lambda x, e, rng: rr(x, np.log1p(np.expm1(e) / 2), rng), BITS, None),
        (duchi, [-1, 0.3, 1], epsilon),
        (exponential, range(3), epsilon / 2),
        (in_place, [[0, 0], [0, 1], [1, 1]], epsilon),
        (lambda x, e, rng: x + rng.laplace(0, 37.21 / e), [0, 12.5, 37.21], epsilon),
        (lambda x, e, rng: rng.laplace(x, 2 / e), POINTS, epsilon),
        (lambda x, e, rng: x + rng.laplace(0, 1 / e) > 0.5, BITS, None),
        (lambda x, e, rng: rr(x, e, rng) + rng.laplace(0, 1 / e), BITS, None),
        (lambda x, e, rng: (x + rng.laplace(0, 1 / e)) * np.array([1, 2]), BITS, epsilon),
    ],
)
def test_private_for_every_budget(report, inputs, cost):
    v = pk.verify(report, inputs)
    assert v.private and v.witness is None and "Private for every ε" in repr(v)
    assert v.cost(1.5) < 1.5 if cost is None else sp.simplify(v.exact_cost - cost) == 0


def reused(x, e, rng):
    u, p = rng.random(), np.exp(e / 2) / (np.exp(e / 2) + 1)
    return [bit if u < p else 1 - bit for bit in x]


def late(e):
    """Odds of t(t + 10⁶)/(t + 10⁶ + 1 - t/1.2e6), which pass t = e^ε at ε = 13.998."""
    t = np.exp(e)
    odds = t * (t + 10**6 + t / 1.2e6) / (t + 10**6 + 1)
    return odds / (odds + 1)


def narrow(e):
    """Odds above t = e^ε only for t between 20 and 20.001."""
    t = np.exp(e)
    odds = t * (1 - (t - 20) * (t - 20.001) / (1000 * t**2))
    return odds / (odds + 1)


@pytest.mark.parametrize(
    ("report", "inputs", "least_budget"),
    [
        (lambda x, e, rng: x if rng.random() < 1e-12 else rr(x, e, rng), BITS, 0),
        (lambda x, e, rng: (x, x) if rng.random() < 1e-300 else rr(x, e, rng), BITS, 0),
        (lambda x, e, rng: rr(x, e, rng) if rng.random() < 1 - 2e-16 else x + 2, BITS, 0),
        (lambda x, e, rng: x if rng.random() < 1e-12 else x + rng.laplace(0, 1 / e), BITS, 0),
        (keeping(late), BITS, 13.99),
        (keeping(narrow), BITS, 2.99),
        (lambda x, e, rng: x if e > 14 else rr(x, e, rng), BITS, 14),
        (keeping(lambda e: min(1, 1 / (1 + np.exp(-e)) + max(0, e - 14) / 1e9)), BITS, 14),
        (keeping(lambda e: 1 / (1 + math.exp(-2 * e))), BITS, 0),
        (keeping(lambda e: 0.75), BITS, 0),
        (reused, POINTS, 0),
        (lambda x, e, rng: np.array(x) + rng.laplace(0, 2 / e), POINTS, 0),
        (lambda x, e, rng: rng.laplace(x, 1.9999999 / e), POINTS, 0),
        (lambda x, e, rng: x + rng.laplace(0, e), BITS, 0),
        (lambda x, e, rng: x + rng.laplace(0, (100 + x) / e), BITS, 0),
        (lambda x, e, rng: x * rng.laplace(0, 1 / e), BITS, 0),
        (lambda x, e, rng: rng.choice([0, x]) + rng.laplace(0, 0.4 / e), BITS, 0),
        (lambda x, e, rng: x + rng.uniform(-1, 1) / e > 0, BITS, 0),
        (lambda x, e, rng: rr(x, e, np.random.default_rng(0)), BITS, 0),
        (lambda x, e, rng: pd.Series([rr(x, e, rng)], index=[x]), BITS, 0),
        (lambda x, e, rng: dict.fromkeys([x, 1 - x], 0), BITS, 0),
    ],
)
def test_convicted(report, inputs, least_budget):
    v = pk.verify(report, inputs)
    w = v.witness
    assert not v.private and not v and "Not private" in repr(v)
    assert w.epsilon > least_budget and v.cost(w.epsilon) > w.epsilon
    assert w.p > math.exp(w.epsilon) * w.q and w.x != w.other
    assert not pk.verify(report, inputs, w.epsilon).private


def test_the_witness_has_the_laws_own_probabilities():
    def careless(x, e, rng):
        return x if rng.random() < np.exp(e) / (np.exp(e) + 3) else rng.integers(4)

    v = pk.verify(careless, range(4))
    w = v.witness
    assert v.cost(1.0) == pytest.approx(1.531341, abs=1e-6)
    for x, chance in ((w.x, w.p), (w.other, w.q)):
        assert float(pk.law(careless, x, w.epsilon)[w.report]) == pytest.approx(chance)


def test_a_density_too_small_for_a_float_is_not_shown_as_zero():
    v = pk.verify(lambda x, e, rng: x + rng.laplace(0, e / 80), [0, 80], 0.5)
    assert v.cost() == 12_800 and "less than 1e-300" in repr(v)


def test_a_mixture_of_noises_costs_what_a_fine_grid_finds():
    def report(x, e, rng):
        return rng.choice([0, x, 3 * x], p=[0.5, 0.3, 0.2]) + rng.laplace(0, 1 / e)

    y, density = np.linspace(-10, 10, 20_001), stats.laplace.pdf
    ratio = (0.5 * density(y) + 0.3 * density(y - 1) + 0.2 * density(y - 3)) / density(y)
    assert pk.verify(report, BITS).cost(1) == pytest.approx(np.abs(np.log(ratio)).max())


def test_only_neighbours_are_compared_and_in_both_directions():
    def count(x, e, rng):
        return x + rng.laplace(0, 1 / e)

    assert pk.verify(count, range(4), neighbours=lambda x, other: other == x + 1).private
    assert pk.verify(count, range(4)).cost(2) == 6
    one_way = pk.verify(lambda x, e, rng: x * rng.integers(2), BITS, neighbours=lambda a, b: a < b)
    assert one_way.cost(1) == math.inf


@pytest.mark.parametrize("chance", [lambda e: 1 / (1 + math.exp(-e)), special.expit])
@pytest.mark.parametrize("budget", [0.01, 1.3, 12])
def test_code_that_needs_a_number_is_decided_at_one(chance, budget):
    with pytest.raises(pk.ProofError, match="`epsilon=`"):
        pk.verify(keeping(chance), BITS)
    v = pk.verify(keeping(chance), BITS, budget)
    assert v.private and v.cost() == pytest.approx(budget) and "rounding" in v.covered
    assert v.cost(2.0) == pytest.approx(2)


@pytest.mark.parametrize("kind", [pk.GRR, pk.OUE])
def test_code_may_call_the_library(kind):
    assert pk.verify(lambda x, e, rng: kind(e, 3).report(x, rng), BITS, 1.0).private


def test_rounding_excuses_no_rare_leak():
    sound = keeping(lambda e: 1 / (1 + math.exp(-e)))
    leaky = pk.verify(lambda x, e, rng: x if rng.random() < 1e-12 else sound(x, e, rng), BITS, 1)
    assert not leaky.private


SHARED, CALLS, TICKS, TOTALS = np.random.default_rng(0), [], itertools.count(), np.zeros(1)
LAST = 0


def listing(x, e, rng):
    CALLS.append(x)
    return x if len(CALLS) > 10**6 else rr(x, e, rng)


def previous(x, e, rng):
    global LAST
    LAST, before = x + LAST + 1, LAST
    return rr(x, e, rng), before > 10**6


def totalling(x, e, rng):
    TOTALS[0] += 1
    return rr(x, e, rng)


def by_default(x, e, rng, seen={}):  # noqa: B006
    seen[len(seen)] = x
    return rr(x, e, rng)


def closed():
    calls = 0

    def counting(x, e, rng):
        nonlocal calls
        calls += 1
        return rr(x, e, rng)

    return counting


class Tiring:
    calls = 0

    def __call__(self, x, e, rng):
        Tiring.calls += 1
        return rr(x, e, rng)


@functools.cache
def notebook():
    return []


def endless(x, e, rng):
    while True:
        x += 1


def geometric(x, e, rng):
    while rng.random() < np.exp(-e):
        x += 1
    return x


def hiding(x, e, rng):
    try:
        return x + rng.normal()
    except BaseException:
        return 0


def importing(x, e, rng):
    import secrets

    return x if secrets.randbelow(10**12) == 0 else rr(x, e, rng)


def rarely(source):
    return lambda x, e, rng: x if source() < 1e-12 else rr(x, e, rng)


@pytest.mark.parametrize(
    ("report", "line", "reason"),
    [
        (rarely(lambda: np.random.random()), "np.random.random", "outside"),  # noqa: NPY002
        (rarely(lambda: np.random.default_rng().random()), "default_rng", "outside"),
        (rarely(lambda: SHARED.random()), "SHARED", "outside"),
        (rarely(lambda: SHARED.spawn(1)[0].random()), "spawn", "outside"),
        (rarely(lambda: id(object())), "id(", "outside"),
        (rarely(random.SystemRandom().random), "lambda", "outside"),
        (rarely(lambda: stats.uniform.rvs()), "rvs", "outside"),
        (rarely(lambda: random.random()), "random.random", "outside"),
        (rarely(random.Random(0).random), "lambda", "outside"),
        (rarely(lambda: time.time() % 1), "time.time", "outside"),
        (rarely(time.perf_counter), "lambda", "outside"),
        (rarely(lambda: os.urandom(1)[0] + 1), "urandom", "outside"),
        (rarely(lambda: pd.Timestamp.now().microsecond + 1), "now", "outside"),
        (importing, "import secrets", "outside"),
        (listing, "CALLS.append", "state"),
        (previous, "LAST, before", "state"),
        (totalling, "TOTALS", "state"),
        (by_default, "seen", "state"),
        (closed(), "calls += 1", "state"),
        (Tiring(), "calls += 1", "state"),
        (rarely(lambda: next(TICKS) + 1), "TICKS", "state"),
        (rarely(lambda: notebook().append(0) or 1), "", "state"),
        (endless, "", "loop"),
        (geometric, "while", "loop"),
        (hiding, "", "rng.normal"),
        (lambda x, e, rng: x + rng.geometric(0.5), "geometric", "cannot be traced"),
        (lambda x, e, rng: x + rng.normal(0, 100 / e), "", "needs a δ"),
        (lambda x, e, rng: (rng.laplace(x, 1 / e), rng.normal(x)), "", "needs a δ"),
        (lambda x, e, rng: rng.random(40) < 0.5, "40", "paths"),
        (lambda x, e, rng: rng.integers(2**32), "2**32", "paths"),
        (lambda x, e, rng: x + rng.laplace() * rng.laplace(), "", "not linear"),
        (lambda x, e, rng: {x, 8 * rr(x, e, rng)}, "", "sorted"),
        (lambda x, e, rng: round(x + rng.laplace()), "round", "Clamp it"),
        (lambda x, e, rng: f"{x + rng.laplace()}", "", "not made a float"),
        (lambda x, e, rng: x if e > 100 else rr(x, e, rng), "e > 100", "branches"),
        (lambda x, e, rng: x if e == 0.25 else rr(x, e, rng), "e == 0.25", "branches"),
        (lambda x, e, rng: {0.25: x}.get(e, 0), "get", "plain number"),
        (lambda x, e, rng: x * (type(rng.random()) is float), "", "with floats"),
        (lambda x, e, rng: object(), "", "cannot be compared"),
        (rarely(lambda: uuid4().int % 1000), "uuid4", "outside"),
        (lambda x, e, rng: sys.exit(), "exit", "SystemExit"),
    ],
)
def test_refused_with_the_line_and_a_way_out(report, line, reason):
    watcher = sys.gettrace()
    with pytest.raises(pk.ProofError, match="audit_sampler|Use `rng`") as error:
        pk.verify(report, BITS)
    place, _, why = error.value.detail.rpartition("`: ")
    assert error.value.verdict == "undecided" and "at line " in place
    assert line in place and reason in why
    assert sys.gettrace() is watcher


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ((rr, [0]), ValueError, "two neighbours"),
        ((rr, BITS, None, lambda x, other: False), ValueError, "two neighbours"),
        ((rr, BITS, 0), ValueError, "epsilon must be positive"),
        ((rr, BITS, math.nan), ValueError, "epsilon must be finite"),
        ((rr,), TypeError, "inputs must"),
        ((pk.GRR,), TypeError, "report must"),
        ((grr, BITS), TypeError, r"takes \(value, epsilon, d, rng\).* 2 argument"),
        ((lambda x, rng: x, BITS), TypeError, r"takes \(x, rng\).* 2 argument"),
        ((rr, range(10**12)), pk.ProofError, "inputs"),
    ],
)
def test_bad_arguments(arguments, error, words):
    with pytest.raises(error, match=words):
        pk.verify(*arguments)


def test_law_names_an_argument_that_was_left_out():
    with pytest.raises(TypeError, match=r"takes \(value, epsilon, d, rng\).* 2 argument"):
        pk.law(grr, 0, 3)


def test_the_verdict_says_what_it_covered_and_shows_text_as_text():
    v = pk.verify(lambda x, e, rng: x, ["<b>", "$x$"])
    assert "'<b>', '$x$'" in v.covered and "exact real numbers" in v.covered
    assert "'<b>" not in v._repr_html_() and "$x$" not in v._repr_html_()


def test_long_work_shows_progress(monkeypatch, capsys):
    monkeypatch.setattr("pckv_lib.theory.engine.tracing.progress.LONG", 1000)
    assert pk.verify(lambda x, e, rng: rng.integers(2000), BITS).private
    assert "Tracing" in capsys.readouterr().err
