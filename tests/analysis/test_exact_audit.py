"""The exact audit against the theorems, the known mistakes and a plain triple loop."""

from itertools import permutations, product
from math import exp, inf, log
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import pckv_lib as pk

SPLITS = [(1, 1), (0.5, 2), (2, 0.5)]
MAKERS = [pk.GRR, pk.SUE, pk.OUE, pk.PCKVUE, pk.PCKVGRR, pk.KVUE]


@pytest.mark.parametrize("epsilon", [1e-6, 0.1, 1, 6, 20])
@pytest.mark.parametrize("make", MAKERS)
def test_each_mechanism_spends_its_budget_while_floats_hold_its_chances(make, epsilon):
    assert pk.audit(make(epsilon, 3)).epsilon == approx(epsilon, rel=1e-7)


@pytest.mark.parametrize("epsilon", [33, 40, 50])
@pytest.mark.parametrize("make", [*MAKERS, pk.PrivKV])
def test_where_floats_round_a_chance_the_audit_is_of_what_runs(make, epsilon):
    m = make(epsilon, 2)
    runs = SimpleNamespace(report=m.report, inputs=m.inputs)  # it has no table, so it is traced
    assert pk.audit(m).epsilon == approx(pk.audit(runs).epsilon, rel=1e-9)


@pytest.mark.parametrize("make", [pk.GRR, pk.PCKVUE, pk.PCKVGRR, pk.KVUE])
def test_audit_and_verify_both_convict_a_report_that_never_lies(make):
    assert pk.audit(make(40, 2)).epsilon == np.inf and not pk.verify(make(40, 2)).private


@pytest.mark.parametrize("split", [*SPLITS, (0.3, 3), (1e-6, 15), (15, 1e-6), (15, 15)])
@pytest.mark.parametrize("padding", [1, 2, 3])
@pytest.mark.parametrize("d", [1, 2, 3, 4])
def test_theorem_3_is_always_reached_and_theorem_2_when_a_set_can_fill_the_padding(
    d, padding, split
):
    grr, ue = (make.from_split(*split, d, padding) for make in (pk.PCKVGRR, pk.PCKVUE))
    assert pk.audit(grr).epsilon == approx(grr.epsilon, rel=1e-9)
    if d >= padding:
        assert pk.audit(ue).epsilon == approx(ue.epsilon, rel=1e-9)
    else:
        assert pk.audit(ue).epsilon < ue.epsilon - 1e-8


@pytest.mark.parametrize(
    ("split", "costs"),
    [
        ((1, 1), (1.379885, 0.911167, 0.688879)),
        ((0.5, 2), (2.000000, 1.030592, 0.717553)),
        ((2, 0.5), (2.219070, 1.629120, 1.317192)),
    ],
)
def test_known_costs(split, costs):
    cases = [(pk.PCKVUE, 2), (pk.PCKVGRR, 2), (pk.PCKVGRR, 3)]
    found = [pk.audit(make.from_split(*split, 3, padding)).epsilon for make, padding in cases]
    assert found == approx(costs, abs=1e-6)


def test_theorem_2_is_not_tight_with_more_padding_than_keys():
    assert pk.audit(pk.PCKVUE.from_split(1, 1, 2, 3)).epsilon == approx(1.092918, abs=1e-6)


@pytest.mark.parametrize("epsilon", [0.1, 1, 5])
@pytest.mark.parametrize(("d", "padding"), [(1, 2), (1, 4), (2, 3), (2, 5), (3, 4)])
def test_what_optimized_pckv_ue_costs_with_more_padding_than_keys(d, padding, epsilon):
    cost = log(1 + d / padding * (exp(epsilon) - 1))
    assert pk.audit(pk.PCKVUE(epsilon, d, padding)).epsilon == approx(cost)


def test_a_key_held_twice_breaks_theorem_3_but_not_theorem_2():
    found = pk.audit(pk.PCKVGRR(1, 3, padding=2), copies=2)
    assert found.epsilon == approx(1.489880, abs=1e-6)
    assert (found.witness.input, found.inputs) == ([(0, 1), (0, 1)], 6**3)
    assert pk.audit(pk.PCKVUE(1, 3, padding=2), copies=2).epsilon == approx(1)


def test_known_mistakes():
    p, q = exp(1) / (exp(1) + 1), pk.OUE(1, 4).q
    assert pk.audit(pk.UE(p, 1 - p, 4)).epsilon == approx(2)
    assert pk.audit(pk.UE(q + (1 - q) / 2, q, 4)).epsilon == approx(1.551445, abs=1e-6)
    p = pk.GRR(1, 4).p
    assert pk.audit(p * np.eye(4) + (1 - p) / 4).epsilon == approx(1.531341, abs=1e-6)


@pytest.mark.parametrize("epsilon", [1e-6, 1, 50])
def test_privkv_spends_all_it_claims_only_with_an_extreme_fake_value(epsilon):
    cost = epsilon - np.log1p(np.expm1(epsilon / 2) / 2)
    assert pk.audit(pk.PrivKV(epsilon, 2)).epsilon == approx(cost)
    assert pk.audit(pk.PrivKVM(epsilon, 2, virtual_rounds=5)).epsilon == approx(cost)
    assert pk.audit(pk.PrivKV(epsilon, 2, fake=[0, -1])).epsilon == approx(epsilon)


def test_several_real_rounds_are_refused_and_the_way_out_gives_the_claimed_budget():
    mechanism = pk.PrivKVM(1, 2, rounds=3)
    with pytest.raises(ValueError, match=r"earlier reports.*mechanism\.round"):
        pk.audit(mechanism)
    assert sum(pk.audit(mechanism.round(r, 1)).epsilon for r in (1, 2, 3)) == approx(1)


def test_the_claim_is_never_consulted():
    class Careless(pk.GRR):
        def probability(self, reports, value):
            return self.p * (reports == value) + (1 - self.p) / self.d

    assert Careless(1, 4).epsilon == 1
    assert pk.audit(Careless(1, 4)).epsilon == approx(1.531341, abs=1e-6)


@pytest.mark.parametrize("make", [*MAKERS, pk.PrivKV])
def test_the_witness_can_be_checked(make):
    mechanism = make(0.7, 3)
    found = pk.audit(mechanism)
    w = found.witness
    chances = [mechanism.probability([w.report], x)[0] for x in (w.input, w.other)]
    assert chances == approx([w.probability, w.other_probability])
    assert log(chances[0] / chances[1]) == approx(found.epsilon)


@given(st.lists(st.dictionaries(st.integers(0, 1), st.floats(-1, 1)), min_size=2, max_size=5))
def test_values_between_the_ends_do_no_worse(sets):
    for mechanism in pk.PCKVUE(1, 2, 3), pk.PCKVGRR(1, 2, 2), pk.PrivKV(1, 2):
        between = pk.audit(mechanism, inputs=[list(held.items()) for held in sets])
        assert between.epsilon <= pk.audit(mechanism).epsilon + 1e-12


@given(st.integers(2, 5), st.integers(1, 5), st.integers(0, 1000))
def test_a_channel_agrees_with_the_definition(rows, columns, seed):
    channel = np.random.default_rng(seed).dirichlet(np.ones(columns), rows)
    worst = max(log(a[y] / b[y]) for a, b in permutations(channel, 2) for y in range(columns))
    found = pk.audit(channel)
    assert found.epsilon == approx(worst, abs=1e-12)
    assert found.witness.input != found.witness.other


@pytest.mark.parametrize("epsilon", [0, 0.5, 1.999, 2, 10**6])
def test_delta_of_grr(epsilon):
    m = pk.GRR(2, 5)
    assert pk.audit(m).delta(epsilon) == approx(max(m.p - exp(min(epsilon, 3)) * m.q, 0))


@given(st.floats(0, 3), st.integers(0, 1000))
def test_delta_is_the_worst_event(epsilon, seed):
    channel = np.random.default_rng(seed).dirichlet(np.ones(4), 3)
    chances = channel @ np.array([*product((0, 1), repeat=4)]).T
    worst = max((one - exp(epsilon) * other).max() for one, other in permutations(chances, 2))
    assert pk.audit(channel).delta(epsilon) == approx(worst, abs=1e-12)


def test_delta_of_a_leak_and_its_refusals():
    found = pk.audit([[0.01, 0.99], [0, 1]])
    assert found.delta(1e6) == approx(0.01)
    for bad in -1, np.nan, "1":
        with pytest.raises((TypeError, ValueError), match="epsilon"):
            found.delta(bad)
    with pytest.raises(ValueError, match="fewer inputs"):
        pk.audit(pk.GRR(1, 1300)).delta(0.5)


def test_zeros_in_a_channel():
    assert pk.audit([[0.5, 0.5], [1, 0]]).epsilon == inf
    assert pk.audit([[0, 0.75, 0.25], [0, 0.25, 0.75]]).epsilon == approx(log(3))
    assert pk.audit([[1, 1e-320], [1, 0.5e-10]]).epsilon == approx(log(0.5e-10) - log(1e-320))


def test_labels_name_the_witness_and_stay_text():
    channel = pd.DataFrame([[0.9, 0.1], [0.5, 0.5]], ["<b>ill</b>", "well"], ["yes", "$no$"])
    found = pk.audit(channel)
    w = found.witness
    assert (w.input, w.other, w.report) == ("well", "<b>ill</b>", "$no$")
    assert "&lt;b&gt;ill" in found._repr_html_()
    assert "$no$" not in found._repr_html_()
    assert repr(found).startswith("ε = 1.609438: report $no$ has probability 0.5")


COIN = SimpleNamespace(probability=lambda reports, bias: np.where(reports, bias, 1 - bias))


def test_any_object_with_probabilities():
    found = pk.audit(COIN, inputs={"fair": 0.5, "bent": 0.9}, reports=[0, 1])
    assert (found.epsilon, found.witness.input) == (approx(log(5)), "fair")


def test_underflow_is_refused_rather_than_reported_as_a_leak():
    assert pk.audit(pk.OUE(50, 13)).epsilon == approx(50)
    for mechanism in pk.OUE(50, 16), pk.UE(2e-200, 1e-200, 3):
        with pytest.raises(ValueError, match="floating point"):
            pk.audit(mechanism)


@pytest.mark.parametrize("d", [10_001, 10**12])
@pytest.mark.parametrize("make", [*MAKERS, pk.PrivKV, pk.PrivKVM])
def test_a_large_domain_is_refused_before_anything_is_listed(make, d):
    with pytest.raises(ValueError, match=r"too large.*audit_sampler"):
        pk.audit(make(1, d))


@pytest.mark.parametrize(
    ("mechanism", "options", "error", "message"),
    [
        (pk.Laplace(1), {}, TypeError, "audit_sampler"),
        (pk.GRR, {}, TypeError, "mechanism must be"),
        ([[0.75, 0.4], [0.25, 0.6]], {}, ValueError, "input 0 must sum to 1, got 1.15"),
        ([[1.5, -0.5], [0.5, 0.5]], {}, ValueError, "between 0 and 1"),
        ([[np.nan, 1], [0.5, 0.5]], {}, ValueError, "finite"),
        ([[1], [0.5, 0.5]], {}, ValueError, "rectangular"),
        ([0.5, 0.5], {}, ValueError, "two or more inputs"),
        (np.eye(2), {"inputs": [0, 1]}, ValueError, "left out"),
        (pk.GRR(1, 3), {"copies": 2}, ValueError, "copies must be 1"),
        (pk.GRR(1, 3), {"inputs": [0]}, ValueError, "from 2 to"),
        (pk.GRR(1, 3), {"reports": [0, 1]}, ValueError, "every report"),
        (pk.GRR(1, 3), {"reports": []}, ValueError, "every report"),
        (pk.PCKVGRR(1, 3), {"copies": 0}, ValueError, "copies"),
        (pk.PCKVGRR(1, 3), {"copies": 10**9}, ValueError, "too large"),
        (pk.PCKVUE(1, 2, padding=10**9), {}, ValueError, "smaller d or padding"),
        (COIN, {"inputs": [0.1, 0.2]}, TypeError, "reports must be listed"),
        (COIN, {"reports": [0, 1]}, TypeError, "inputs must be listed"),
        (COIN, {"inputs": [0.1, 0.2], "reports": range(10**12)}, ValueError, "too large"),
    ],
)
def test_bad_input(mechanism, options, error, message):
    with pytest.raises(error, match=message):
        pk.audit(mechanism, **options)
