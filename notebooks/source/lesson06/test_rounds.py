import numpy as np
import pytest
from pckv_lib.lessons.lesson06.rounds import rounds_error

import pckv_lib as pk


@pytest.mark.parametrize("rounds", [1, 4])
def test_the_predicted_error_is_the_simulated_one(rounds):
    """Five equally likely keys with one mean give five samples a run."""
    data = pk.KVData(tuple(range(5)), [1] * 5, [2 * 10**6] * 5, np.arange(5), [0.6] * 5)
    means = np.ravel([pk.PrivKVM(2, 5, rounds).collect(data, seed).mean for seed in range(300)])
    bias, variance = rounds_error(2, 5, rounds, data.n, 0.2, 0.6)
    assert means.mean() == pytest.approx(0.6 + bias, abs=4 * np.sqrt(variance / len(means)))
    assert means.var() == pytest.approx(variance, rel=4 * np.sqrt(2 / len(means)))
