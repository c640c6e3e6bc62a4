"""The usual benchmark gets its known verdicts, and a slip in any private case is convicted."""

import math
from collections import Counter
from functools import partial

import numpy as np
import pytest
import sympy as sp
from scipy import integrate, stats

import pckv_lib as pk
from benchmarks.verifying_cases import all_differ, cases, noisy_max, sparse_vector
from pckv_lib.theory.symbols import epsilon

CASES = {case.name: case for case in cases()}
REFUSED = {"RAPPOR, 20 bits", "geometric", "rounded"}
COSTS = {
    "largest value": 3 * epsilon / 2,
    "the same, exponential": sp.oo,
    "sparse vector 3": 3 * epsilon / 2,
    "sparse vector 5": sp.oo,
    "sparse vector with value": 3 * epsilon / 4,
    "histogram, upside down": 1 / epsilon,
    "prefix sum": epsilon,
    "smart sum": 2 * epsilon,
    "smart sum, bare blocks": sp.oo,
    "clamped": epsilon,
    "clamped and rounded": epsilon,
}


def verified(case, **changes):
    report = partial(case.report, **changes)
    return pk.verify(report, case.inputs, case.epsilon, case.neighbours, case.delta), report


@pytest.mark.parametrize("name", [name for name in CASES if name not in REFUSED])
def test_the_verdict_is_the_known_one_and_the_law_sums_to_one(name):
    v, report = verified(case := CASES[name])
    assert v.private == case.private
    assert name not in COSTS or v.exact_cost == COSTS[name]
    total = sum(pk.law(report, case.inputs[1], epsilon).values())
    assert sp.cancel(total.subs(epsilon, 24 * sp.log(sp.Symbol("t", positive=True)))) == 1


@pytest.mark.parametrize("name", sorted(REFUSED))
def test_the_others_are_refused(name):
    with pytest.raises(pk.ProofError, match="audit_sampler"):
        verified(CASES[name])


def test_a_verdict_covers_only_the_lengths_given():
    report = CASES["sparse vector with value"].report
    four, five = (pk.verify(report, [(0,) * n, (1,) * n]) for n in (4, 5))
    assert four.private and not five.private and five.cost(1) == pytest.approx(1.25)
    assert "(False, False, False, False, " in repr(five)


def test_a_long_run_of_answers_is_counted():
    v = pk.verify(partial(sparse_vector, scale=0), [(0,) * 20, (0,) * 19 + (1,)])
    assert "The report (False 19 times, True) has" in repr(v)


def test_the_values_worked_out_by_hand():
    assert (
        sp.expand(pk.law(noisy_max, (0, 1), epsilon)[0] * 2 * sp.exp(epsilon / 2))
        == 1 + epsilon / 4
    )
    assert float(pk.law(sparse_vector, (0, 1), 1)[False, True]) == pytest.approx(0.250522, abs=1e-6)


def test_the_sparse_vectors_cost_is_what_quadrature_finds():
    def chances(x):
        bar = np.linspace(-80, 80, 160_001)
        below = [stats.laplace.cdf(bar, query, 4) for query in x]
        stops = [math.prod(below[:i]) * (1 - below[i]) for i in range(3)] + [math.prod(below)]
        return integrate.simpson(np.array(stops) * stats.laplace.pdf(bar, 0, 2), x=bar)

    case = CASES["sparse vector 1"]
    logs = {x: np.log(chances(x)) for x in case.inputs}
    cost = max((logs[x] - logs[y]).max() for x in logs for y in logs if all_differ(x, y))
    assert verified(case)[0].cost(1) == pytest.approx(cost, abs=1e-7)


RUNS = 20_000
MUTANTS = [
    *((name, {"scale": 0.9}, False) for name in ("laplace", "histogram", "partial sum")),
    *((name, {"scale": 0.9}, False) for name in ("prefix sum", "clamped", "clamped and rounded")),
    ("noisy max", {"scale": 1.4}, False),
    ("noisy max", {"pick": np.argsort, "scale": 1.9}, False),
    ("noisy max, exponential", {"scale": 1.9}, False),
    ("sparse vector 1", {"scale": 1}, False),
    ("sparse vector 1", {"stop_after": None}, True),  # three queries are too few to show it
    ("sparse vector 1", {"stop_after": None, "scale": 2}, False),
    ("sparse vector 1", {"stop_after": None, "redraw": True, "bar_scale": 1, "scale": 2}, False),
    ("sparse vector 2", {"redraw": False}, True),
    ("sparse vector 2", {"stop_after": None, "bar_scale": 1, "scale": 2}, False),
    ("numeric sparse vector", {"stop_after": None}, False),
    ("sparse vector with gap", {"scale": 2}, False),
    ("sparse vector with gap", {"stop_after": 2, "scale": 2.5}, False),
    ("sparse vector with value", {"scale": 2.9}, False),
    ("smart sum, twice the noise", {"scale": 1.9}, False),
    ("smart sum, twice the noise", {"noisy_blocks": False}, False),
    ("one-time RAPPOR", {"scale": 1.9}, False),
    ("RAPPOR", {"q": 0.9, "scale": 1}, False),
    ("geometric, as a table", {"scale": 0.9}, False),
    ("exponential mechanism", {"scale": 1.2}, False),
]


def box(report, centre):
    """Whether a report is the witness's, or within 1 of it in each real entry."""
    report, centre = (np.array(y, object).ravel() for y in (report, centre))
    return len(report) == len(centre) and all(
        isinstance(y, float) and abs(y - c) < 1
        if isinstance(c, float)
        else not isinstance(y, float) and y == c
        for y, c in zip(report, centre, strict=True)
    )


def coarse(report):
    entries = np.array(report, object).ravel()
    return tuple(("real", y > 1) if isinstance(y, float) else y for y in entries)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "changes", "private"), MUTANTS)
def test_a_mutant_gets_the_verdict_that_simulation_bears_out(name, changes, private):
    v, report = verified(case := CASES[name], **changes)
    assert v.private == private
    w, rng = v.witness, np.random.default_rng(0)
    budget, pair = (w.epsilon, (w.x, w.other)) if w else (1.0, (case.inputs[13], case.inputs[2]))
    samples = [[report(x, budget, rng) for _ in range(RUNS)] for x in pair]
    one, other = (Counter(map(coarse, sample)) for sample in samples)
    for y in one:  # no event may show a larger cost than was found
        least = stats.beta.ppf(1e-7, one[y], RUNS - one[y] + 1)
        most = stats.beta.isf(1e-7, other[y] + 1, max(RUNS - other[y], 1))
        assert math.log(least / most) <= v.cost(budget)
    if w is None:
        return
    assert w.p > math.exp(budget) * w.q
    for x, chance, sample in zip(pair, (w.p, w.q), samples, strict=True):
        if w.densities:
            chance = float(pk.law(report, x, budget).of(partial(box, centre=w.report)).get(True, 0))
        elif "any number" in repr(w.report):
            continue
        low, high = stats.binom.interval(1 - 1e-7, RUNS, chance)
        assert low <= sum(box(y, w.report) for y in sample) <= high
