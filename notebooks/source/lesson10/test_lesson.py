"""Lesson 10's verdicts are about the functions that it shows."""

import numpy as np
import pytest

from tests.lessons.running import run


def test_the_exact_audit_reads_the_function():
    def spent(edit):
        names = run(10, until="def true_epsilon", edit=edit)
        return names["true_epsilon"](names["channel_of"](names["grr"]))

    assert spent(None) == pytest.approx(1)
    assert spent(("+ d - 1)", "+ 1)")) == pytest.approx(1 + np.log(3))


def test_the_verifier_convicts_the_slip_that_sampling_misses():
    names = run(10, until="def private_at")
    assert names["once_in"] == 100_000 and names["bound"] < 1
    assert names["slipped"].cost(1) == np.inf
    assert names["noisy_count"].exact_cost == names["four_values"].exact_cost == names["epsilon"]
    assert names["private_at"](4) and not names["private_at"](5)


def test_an_upside_down_scale_is_convicted_though_it_is_right_at_one():
    edit = ("sensitivity / epsilon", "epsilon / sensitivity")
    verdict = run(10, until="noisy_count =", edit=edit)["noisy_count"]
    assert not verdict.private and verdict.cost(1) == pytest.approx(1)
