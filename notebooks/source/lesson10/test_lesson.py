"""Lesson 10's verdicts are about the functions that it shows."""

import numpy as np
import pytest

import pckv_lib as pk
from tests.lessons.running import run


def test_the_exact_audit_reads_the_function():
    def spent(edit):
        names = run(10, until="def true_epsilon", edit=edit)
        return names["true_epsilon"](names["channel_of"](names["grr"]))

    assert spent(None) == pytest.approx(1)
    assert spent(("+ d - 1)", "+ 1)")) == pytest.approx(1 + np.log(3))


def test_the_verifier_convicts_the_slip_that_sampling_misses():
    names = run(10, until="def private_at")
    assert names["missed"].epsilon_lower < 1
    assert names["slipped"].cost(1) == np.inf
    assert names["noisy_count"].exact_cost == names["four_values"].exact_cost == names["epsilon"]
    assert names["private_at"](4) and not names["private_at"](5)
    assert names["my_verdict"].cost(0.5) == pytest.approx(2)
    mine = names["mine"]
    mended = pk.verify(lambda x, epsilon, rng: mine(x, epsilon / 4, rng), range(1, 6))
    assert mended.private and mended.cost(0.5) == pytest.approx(0.5)


def test_an_upside_down_scale_is_convicted_though_it_is_right_at_one():
    edit = ("sensitivity / epsilon", "epsilon / sensitivity")
    verdict = run(10, until="noisy_count =", edit=edit)["noisy_count"]
    assert not verdict.private and verdict.cost(1) == pytest.approx(1)


def test_the_worked_limits_and_the_mark_schemes_are_right():
    bound = run(10, until="def lower_bound")["lower_bound"]
    assert bound(500, 100, 1000) == pytest.approx(np.log(0.459 / 0.127), abs=0.003)
    assert bound(1000, 0, 1000) == pytest.approx(5.24, abs=0.005)
    channel = [[0.6, 0.3, 0.1], [0.3, 0.3, 0.4], [0.25, 0.5, 0.25]]
    assert pk.audit(channel).epsilon == pytest.approx(np.log(4))
    assert pk.audit([[a, b + c] for a, b, c in channel]).epsilon == pytest.approx(np.log(2.4))


def test_a_wrong_rounding_stops_the_proof_of_the_lemma():
    with pytest.raises(pk.ProofError, match="to_sign on the value v"):
        run(10, until="line_1 =", edit=("(1 + value) / 2", "(1 + value) / 4"))
