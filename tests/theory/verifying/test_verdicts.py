"""Code that is easy to misjudge: by a value's type, a float's rounding, or a large score."""

import io
import math
import random
import re
import sys
from functools import partial

import numpy as np
import pytest
import sympy as sp

import pckv_lib as pk
from pckv_lib.mechanisms.grr import grr
from pckv_lib.theory.refusals import OutOfReach, OutsideRandomness
from pckv_lib.theory.symbols import epsilon

BITS = [0, 1]


def rr(x, e, rng):
    return grr(x, e, 2, rng)


def keep(e):
    return np.exp(e) / (np.exp(e) + 1)


def laplace(x, e, rng):
    return x + rng.laplace(0, 1 / e)


def acquitted(report, inputs):
    try:
        return pk.verify(report, inputs).private
    except OutOfReach:
        return False


def test_a_test_of_the_budgets_type_goes_the_way_of_a_float():
    def unary(x, e, rng):
        each = np.full(2, e) if np.isscalar(e) else e / 2
        return rng.random(2) < np.where(np.arange(2) == x, keep(each), 1 - keep(each))

    assert pk.verify(unary, BITS).cost(0.4) == pytest.approx(0.8)


def swallowing(test):
    def report(x, e, rng):
        try:
            if test(e) or e > 10:
                return x
        except Exception:
            pass
        return laplace(x, e, rng)

    return report


@pytest.mark.parametrize(
    "report",
    [
        lambda x, e, rng: x if isinstance(e, int | float) and e > 10 else laplace(x, e, rng),
        lambda x, e, rng: x if type(e) is float and e > 10 else laplace(x, e, rng),
        lambda x, e, rng: rr(x, 2 * e if type(e) is float else e, rng),
        lambda x, e, rng: laplace(x, 1.01 * e if hasattr(e, "hex") else e, rng) > 0,
        lambda x, e, rng: x if type(e) is float and 3 < e < 4 else rr(x, e, rng),
        lambda x, e, rng: x if np.asarray(e).dtype == float and 3 < e < 4 else rr(x, e, rng),
        lambda x, e, rng: x if isinstance(np.exp(e), np.generic) and 3 < e < 4 else rr(x, e, rng),
        swallowing(np.isinf),
        swallowing(np.signbit),
        swallowing(lambda e: e.is_integer() and False),
    ],
)
def test_the_stand_in_for_the_budget_hides_no_branch(report):
    assert not acquitted(report, BITS)


@pytest.mark.parametrize(
    ("report", "inputs"),
    [
        (lambda x, e, rng: x if rng.random() < keep(e) else not x, BITS),
        (lambda x, e, rng: x if rng.random() < keep(e) else 1.0 - x, BITS),
        (lambda x, e, rng: [x] if rng.random() < keep(e) else np.array([1.0 - x]), BITS),
        (lambda v, e, rng: v * rng.choice([1 - 2 * rr(0, e, rng), 0]), [-1.0, 1.0]),
        (lambda v, e, rng: v * (e - e), [-1, 1]),
        (lambda x, e, rng: 0 * (x + rng.random() - 0.5), BITS),
        (lambda x, e, rng: np.rint(rng.uniform(-0.4 * x, 0.4)), BITS),
        (lambda x, e, rng: {"a": 1} if x else [("a", 1)], BITS),
        (lambda x, e, rng: np.array([e, 1])[1] if x else 1, BITS),
    ],
)
def test_reports_that_are_sent_differently_differ(report, inputs):
    assert pk.verify(report, inputs).cost(1) == math.inf


@pytest.mark.parametrize(
    "report",
    [
        lambda x, e, rng: np.int8(x) if rng.random() < keep(e) else 1 - x,
        lambda x, e, rng: np.array([x]) if rng.random() < keep(e) else (1 - x,),
        lambda x, e, rng: np.array([e, 1])[1] if x else 1.0,
        lambda x, e, rng: 1 / np.tanh(e / 2) if x else (1 + np.exp(-e)) / -np.expm1(-e),
    ],
)
def test_reports_that_are_sent_alike_are_one(report):
    assert pk.verify(report, BITS).private


def test_a_test_of_the_budgets_type_is_seen_on_the_last_of_many_paths():
    def report(x, e, rng):
        n = rng.integers(400)
        return n, x if n == 399 and type(e) is float and 3 < e < 4 else 0

    assert not acquitted(report, BITS)


@pytest.mark.parametrize("spare", [np.random.default_rng(0), random.Random(0)])
def test_a_generator_in_a_namespace_is_refused_only_if_it_is_used(spare):
    names = {"rr": rr, "spare": spare}
    exec("", names)  # which adds Python's builtins, as a notebook has them
    assert pk.verify(lambda x, e, rng: names["rr"](x, e, rng), BITS).private
    with pytest.raises(OutsideRandomness):
        pk.verify(lambda x, e, rng: x if names["spare"].random() < 1e-12 else 0, BITS)


def test_a_long_cost_is_shown_as_a_number():
    v = pk.verify(exponential, [(0, 1, 2), (1, 0, 3)])
    assert f"At ε = 1 it costs {float(v.exact_cost.subs(epsilon, 1)):.6g}." in repr(v)
    assert "It costs exactly ε/2." in repr(pk.verify(lambda x, e, rng: rr(x, e / 2, rng), BITS))


def test_a_function_that_forgets_to_return_is_told_so():
    def forgetful(x, e, rng):
        rr(x, e, rng)

    for call in (partial(pk.verify, forgetful, BITS), partial(pk.law, forgetful, 0, 1)):
        with pytest.raises(TypeError, match="returns nothing"):
            call()


@pytest.mark.parametrize("budget", [None, 0.3])
def test_a_centres_rounding_is_no_leak_but_a_little_more_is(budget):
    def share(count, e, rng):
        return count / 1500 + rng.laplace(0, 1 / (1500 * e))

    def mean(values, e, rng, spend=1):
        return np.mean(values) + rng.laplace(0, 1 / (500 * e * spend))

    assert pk.verify(share, [503, 504], budget).private
    for seed in range(4):
        rest = np.random.default_rng(seed).random(499)
        tables = [np.r_[0, rest], np.r_[1, rest]]
        v = pk.verify(mean, tables, budget)
        assert v.private and "rounding" in v.covered and len(repr(v).splitlines()[0]) < 60
        assert not pk.verify(partial(mean, spend=1 + 1e-7), tables, budget).private


@pytest.mark.parametrize(
    ("report", "inputs"),
    [
        (lambda x, e, rng: x + rng.laplace(0, 1e-18 / e), [1.0, 1.0000000000000002]),
        (lambda x, e, rng: (x + rng.laplace(0, 1e-18 / e)) * 1e18, [1, 1.0000000000000002]),
        (lambda x, e, rng: x + 1e-18 * rng.random() > 1 + 2e-16, [1.0, 1.0000000000000002]),
        (lambda x, e, rng: x + rng.laplace(0, 0.01 / e), [1e15, 1e15 + 0.25]),
        (lambda x, e, rng: x + rng.laplace(0, 1e-17 / e), [0.1, math.nextafter(0.1, 0)]),
        (lambda x, e, rng: x * e / e, [0.3, 0.1 + 0.2]),
    ],
)
def test_two_floats_are_never_read_as_one(report, inputs):
    assert not acquitted(report, inputs)


def test_a_chance_that_is_one_rounding_off_is_no_leak():
    def report(x, e, rng):
        return rr(x, e, rng) if rng.random() < (1 - 0.7 if x else 0.3) else 2

    assert pk.verify(report, BITS).private


@pytest.mark.parametrize(("budget", "d"), [(0.429, 2), (2.271, 5)])
def test_a_chance_that_lies_by_a_short_decimal_is_still_rounded(budget, d):
    assert pk.verify(pk.GRR(budget, d)).private


def exponential(scores, e, rng, factor=2):
    weights = np.exp(e * np.array(scores) / factor)
    return rng.choice(len(scores), p=weights / weights.sum())


@pytest.mark.parametrize(
    ("report", "inputs", "private"),
    [
        (exponential, [(12, 30, 45), (13, 29, 45)], True),
        (exponential, [(120, 300, 451), (121, 299, 450)], True),
        (partial(exponential, factor=1), [(120, 300, 451), (121, 299, 450)], False),
        (lambda x, e, rng: laplace(x, e, rng) > 10.5, [1000, 1001], True),
        (lambda x, e, rng: x if rng.random() < 2.72**e / (2.72**e + 1) else 1 - x, BITS, False),
        (lambda x, e, rng: x if rng.random() < 2**e / (2**e + 1) else 1 - x, BITS, True),
    ],
)
def test_large_scores_and_other_bases_get_a_verdict(report, inputs, private):
    v = pk.verify(report, inputs)
    assert v.private == private and (v.cost(1) <= 1) == private and repr(v)


def test_a_chance_that_is_zero_at_the_budget_given():
    v = pk.verify(lambda x, e, rng: rng.binomial(1, min(e, 1) if x else 0.5), BITS, 1)
    assert v.cost() == math.inf and v.exact_cost == sp.oo and v.witness.q == 0


def test_two_noises_are_never_equal():
    law = pk.law(lambda rng: rng.laplace(0, 1, 2))
    assert law.of(lambda y: y[0] == y[1]) == {False: 1}
    assert law.of(lambda y: y[0] < y[1]) == {False: sp.S.Half, True: sp.S.Half}


@pytest.mark.parametrize(
    ("report", "error"),
    [
        (lambda x, e, rng: rr(x, epsilom, rng), NameError),  # noqa: F821
        (lambda x, e, rng: rr(x, e, rng) if rng.random() < 1 - 1e-9 else [][x], IndexError),
        (lambda x, e, rng: rr(x, math.exp(e), rng) + "1", TypeError),
        (lambda x, e, rng: rng.choice(2, p=[0.5, 0.6]), ValueError),
        (lambda x, e, rng: rng.laplace(x, -1 / e), ValueError),
        (lambda x, r, e: rr(x, e, r), TypeError),
    ],
)
def test_a_bug_is_shown_as_that_bug(report, error):
    with pytest.raises(error) as caught:
        pk.verify(report, BITS)
    assert not isinstance(caught.value, pk.ProofError)


def test_swapped_arguments_are_named():
    with pytest.raises(TypeError, match=r"takes \(x, rng, epsilon\)"):
        pk.verify(lambda x, rng, epsilon: rr(x, epsilon, rng), BITS)


def with_math(x, e, rng):
    return x if rng.random() < 1 / (1 + math.exp(-e)) else 1 - x


def test_a_refusal_names_the_easy_way():
    with pytest.raises(OutOfReach, match=r"np\.exp"):
        pk.verify(with_math, BITS)
    with pytest.raises(OutsideRandomness, match="Use `rng`"):
        pk.verify(lambda x, e, rng: math.exp(e) and np.random.rand() < 0.5, BITS)  # noqa: NPY002


def test_a_refusal_names_the_line_that_caused_it_and_no_wrappers():
    def wrapper(*args):
        try:
            return with_math(*args)
        except Exception:
            raise

    with pytest.raises(OutOfReach, match=r"of with_math, `return x if"):
        pk.verify(wrapper, BITS)


def two_sided(x, e, rng):
    return x + rng.geometric(-np.expm1(-e)) - rng.geometric(-np.expm1(-e))


@pytest.mark.parametrize("neighbours", [None, lambda x, other: abs(x - other) == 1])
def test_the_advice_works_when_pasted(neighbours):
    inputs = [0, 1, 2] if neighbours else BITS
    with pytest.raises(OutOfReach) as refusal:
        pk.verify(two_sided, inputs, neighbours=neighbours)
    [call] = re.findall(r"`(pk\.audit_sampler.*)`", refusal.value.advice)
    found = eval(call, globals() | {"inputs": inputs, "neighbours": neighbours})
    assert 0.8 < found.epsilon_lower <= 1.05


def test_a_verdict_prints_on_a_console_without_greek(monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), "cp1252")
    monkeypatch.setattr("sys.stdout", console)
    print(pk.verify(rr, BITS), pk.verify(lambda x, e, rng: x, ["茶", "水"]), flush=True)
    assert b"Private for every epsilon" in console.buffer.getvalue()


def test_the_advice_for_a_mechanism_object_works_too():
    mechanism = pk.OUE(1, 30)
    with pytest.raises(OutOfReach) as refusal:
        pk.verify(mechanism)
    assert "`pk.audit_sampler(mechanism)`" in refusal.value.advice
    assert pk.audit_sampler(mechanism, trials=500, rng=0).epsilon_lower <= 1


def test_an_interrupt_gets_through_and_leaves_no_trace():
    def interrupted(x, e, rng):
        raise KeyboardInterrupt

    watcher = sys.gettrace()
    with pytest.raises(KeyboardInterrupt):
        pk.verify(interrupted, BITS)
    assert sys.gettrace() is watcher
