"""The closed form that lesson 5's attack explorer uses in place of a simulation."""

import numpy as np
import pytest
from pckv_lib.lessons.lesson05.figures import _averaging_success


@pytest.mark.parametrize(("epsilon", "k"), [(0.5, 1), (2.0, 2), (0.5, 10), (0.05, 10_000)])
def test_the_attackers_chance_agrees_with_simulation(epsilon, k):
    rng, trials = np.random.default_rng(0), 200_000
    sums = rng.gamma(k, size=trials) - rng.gamma(k, size=trials)  # of k Laplace draws
    seen = np.mean(sums / (k * epsilon) < 0.5)
    assert _averaging_success(epsilon, k) == pytest.approx(seen, abs=5 * 0.5 / np.sqrt(trials))
