"""Random programs get the laws, costs and verdicts that brute force and simulation give them."""

import json
import math
from collections import Counter
from itertools import pairwise

import mpmath
import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binom

import pckv_lib as pk
from pckv_lib.theory.refusals import OutOfReach
from pckv_lib.theory.symbols import y

BUDGETS = (0.05, 0.8, 3.0)


def program(body):
    namespace = {"np": np}
    exec("def program(x, e, rng):\n    " + "\n    ".join(body), namespace)
    return namespace["program"]


# Coins and dice, against every outcome in plain floats.
CHANCES = ["0.3", "1 / 3", "s", "1 - s", "s * s", "np.exp(-e / 2)", "0", "1"]
CHANCE = st.sampled_from(CHANCES)
TERM = st.recursive(
    st.one_of(
        st.sampled_from(["x", "1 - x", "0", "1", "int(rng.integers(3))"]),
        st.builds("int({} < {})".format, st.sampled_from(["u", "rng.random()"]), CHANCE),
        st.builds("int(rng.choice([x, 1 - x], p=[{0}, 1 - ({0})]))".format, CHANCE),
    ),
    lambda terms: st.one_of(
        st.builds("({} + {}) % 3".format, terms, terms),
        st.builds("({} if rng.random() < {} else {})".format, terms, CHANCE, terms),
        st.builds("({} if {} else {})".format, terms, terms, terms),
    ),
    max_leaves=3,
)
SENT = st.builds(str.format, st.sampled_from(["{}"] * 6 + ["bool({})", "({}) * 1.0", "[{}]"]), TERM)


class Exhausting:
    """A generator whose uniform draw is the middle of one of the stretches between the chances."""

    def __init__(self, taken, cuts):
        self.taken, self.cuts, self.chance = iter(taken), cuts, 1.0

    def choice(self, values, p):
        if (i := next(self.taken, None)) is None:
            raise LookupError(p)
        self.chance *= p[i]
        return values[i]

    def integers(self, n):
        return self.choice(range(n), [1 / n] * n)

    def random(self):
        return self.choice([(a + b) / 2 for a, b in pairwise(self.cuts)], np.diff(self.cuts))


def brute_law(function, x, e):
    s = np.exp(e) / (np.exp(e) + 1)
    cuts = sorted({float(eval(chance, {"np": np, "s": s, "e": e})) for chance in CHANCES})
    law, waiting = Counter(), [()]
    for taken in waiting:
        try:
            report = json.dumps(function(x, e, rng := Exhausting(taken, cuts)))
            law[report] += rng.chance
        except LookupError as more:
            waiting += [(*taken, i) for i, chance in enumerate(more.args[0]) if chance > 0]
    return law


def brute_cost(function, e):
    one, other = (brute_law(function, x, e) for x in (0, 1))
    if set(one) != set(other):
        return math.inf
    return max(abs(math.log(one[report] / other[report])) for report in one)


def judged_as_by_brute_force(one, chance, other):
    first = "s, u = np.exp(e) / (np.exp(e) + 1), rng.random()"
    function = program([first, f"return {one} if rng.random() < {chance} else {other}"])
    costs = {e: brute_cost(function, e) for e in BUDGETS}
    for e, cost in costs.items():
        v = pk.verify(function, [0, 1], e)
        assert v.cost() == pytest.approx(cost, abs=1e-9) and v.private == (cost <= e + 1e-9)
    try:
        v = pk.verify(function, [0, 1])
    except OutOfReach as refusal:  # two thresholds of one draw may change places as ε grows
        assert "was not shown to stay between" in refusal.reason
        return
    assert {e: v.cost(e) for e in BUDGETS} == pytest.approx(costs, abs=1e-9)
    if v.private:
        assert all(cost <= e + 1e-9 for e, cost in costs.items())
    else:
        assert brute_cost(function, v.witness.epsilon) > v.witness.epsilon


@settings(max_examples=12)
@given(SENT, CHANCE, SENT)
def test_coins(one, chance, other):
    judged_as_by_brute_force(one, chance, other)


@pytest.mark.slow
@settings(max_examples=100)
@given(SENT, CHANCE, SENT)
def test_many_coins(one, chance, other):
    judged_as_by_brute_force(one, chance, other)


# Draws that are added and compared, against simulation.
RUNS = 200_000
DRAW = st.builds(
    str.format,
    st.sampled_from(
        ["rng.laplace(0, {} / e)"] * 3 + ["rng.exponential({} / e)", "rng.uniform(-1, {}) / e"]
    ),
    st.sampled_from([1, 2, 0.5, 3]),
)
NOISY = st.builds("{} + {}".format, st.sampled_from(["x", "x", "-x", "2 * x", "0", "0.5"]), DRAW)
VALUE = st.recursive(
    st.sampled_from(["a", "b", "c", "a", "b", "0.0", "1.0"]),
    lambda values: st.one_of(
        st.builds("({} {} {})".format, values, st.sampled_from(["+", "-", "- 2 *"]), values),
        st.builds("np.{}({}, {})".format, st.sampled_from(["maximum", "minimum"]), values, values),
        st.builds("np.where({} < {}, {}, {})".format, values, values, values, values),
        st.builds("abs({})".format, values),
    ),
    max_leaves=4,
)
REPORT = st.one_of(
    st.builds("{} + a".format, VALUE),
    st.builds("np.maximum({}, b)".format, VALUE),
    st.builds("1.0 * ({} < a) + 2.0 * ({} < b)".format, VALUE, VALUE),
    st.builds("np.maximum({} - c, 0.0)".format, VALUE),
)


class Many:
    """A generator that makes RUNS draws for each one, so that a program runs on arrays."""

    def __init__(self):
        self.rng = np.random.default_rng(0)

    def __getattr__(self, name):
        return lambda *parameters: getattr(self.rng, name)(*parameters, RUNS)


def judged_as_by_simulation(noisy, report):
    function = program([f"a, b, c = {', '.join(noisy)}", f"return {report}"])
    e, cuts = 0.8, [-3.1, -0.3, 0.4, 1.7, 2.5]
    laws = [pk.law(function, x, e) for x in (0, 1)]
    for x, law in enumerate(laws):
        sample = np.broadcast_to(function(x, e, Many()), RUNS)
        stretches = law.of(lambda y: sum(y > cut for cut in cuts))
        assert sp.expand(sum(stretches.values())) == 1
        for k, seen in enumerate(np.bincount(np.searchsorted(cuts, sample), minlength=6)):
            low, high = binom.interval(1 - 1e-8, RUNS, float(stretches.get(k, 0)))
            assert low <= seen <= high
        assert abs(float(law.mean()) - sample.mean()) <= 6 * math.sqrt(law.variance() / RUNS) + 1e-9
    cost, v = cost_on_a_grid(laws), pk.verify(function, [0, 1], e)
    assert cost <= v.cost() + 1e-7 and v.private == (v.cost() <= e + 1e-9)
    assert v.cost() - cost < 0.02 or (v.cost() == math.inf and cost > 10)
    try:
        always = pk.verify(function, [0, 1])
    except OutOfReach:  # where a uniform draw ends may depend on ε
        assert "uniform" in str(noisy)
        return
    assert always.cost(e) == pytest.approx(v.cost(), abs=1e-6) and always.private <= v.private


def cost_on_a_grid(laws):
    """The largest log-ratio of the laws, with densities read close to and far from each joint."""
    values = {value for law in laws for value in law if isinstance(value, int | float)}
    pairs = [[law.get(value, sp.S.Zero) for law in laws] for value in values]
    densities = [noise_density(law) for law in laws]
    joints = {c.rhs for f in densities for c in f.atoms(sp.Rel)} | {sp.S.Zero}
    steps = [sp.Rational(n, 8) + sp.Rational(1, 10**9) for n in range(0, 41, 2)] + [20, 10**6 + 1]
    points = {joint + side * step for joint in joints for side in (-1, 1) for step in steps}
    formulas = sp.lambdify(y, densities, "mpmath")
    with mpmath.workdps(150):
        pairs += [formulas(mpmath.mpf(point.p) / point.q) for point in points]
    logs = [[float(sp.log(sp.N(p, 20))) if p else -math.inf for p in pair] for pair in pairs]
    return max(abs(a - b) for a, b in logs if a != -math.inf or b != -math.inf)


def noise_density(law):
    return sp.S.Zero if all(isinstance(value, int | float) for value in law) else law.density(y)


@settings(max_examples=6)
@given(st.tuples(NOISY, NOISY, NOISY), REPORT)
def test_noise(noisy, report):
    judged_as_by_simulation(noisy, report)


@pytest.mark.slow
@settings(max_examples=50)
@given(st.tuples(NOISY, NOISY, NOISY), REPORT)
def test_much_noise(noisy, report):
    judged_as_by_simulation(noisy, report)
