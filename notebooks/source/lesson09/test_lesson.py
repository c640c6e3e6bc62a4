"""Lesson 9's floor is proved from its premises, and is the one that experiments draw."""

import pytest

import pckv_lib as pk
from tests.lessons.running import run


@pytest.fixture(scope="module")
def names():
    return run(9, until="def avg")


def test_the_cross_term_needs_the_average(names):
    assert names["floor"].proved
    start = pk.Chain(names["floor"].first, given=names["variance"])
    with pytest.raises(pk.ProofError):
        start.eq(names["g"] ** 2 + names["s"] ** 2)


def test_an_experiment_draws_the_theorems_floor():
    data = pk.KVData.from_pairs(range(4), range(4), [-0.2, 0.1, 0.4, 0.9])  # Question 9.A
    results = pk.run_experiment(data, [pk.PCKVUE], {"epsilon": 1}, 1, rng=0, progress=False)
    assert results.mean_floor.item() == pytest.approx(0.165)
