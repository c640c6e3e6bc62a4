"""Theorem 4: the errors of PCKV's baseline estimator.

A user samples a given key with probability w: 1/max(|S|, ℓ) if they hold it, else 0. The formulas
take `w` and `w2`, the averages of w and w² over all users. If every |S| ≤ ℓ, they are f/ℓ and f/ℓ².
"""

import numpy as np

from pckv_lib._types import Floats
from pckv_lib.data.kvdata import KVData
from pckv_lib.mechanisms.inference import Chances
from pckv_lib.mechanisms.interface.results import PredictedError
from pckv_lib.mechanisms.sampling import sampling_chances


def frequency_variance(m: Chances, n: int, w: Floats, w2: Floats) -> Floats:
    """Exact: each user reports the key by an independent coin of bias b + (a - b)w.

    With every |S| ≤ ℓ this is the formula as commonly quoted, plus the sampling term (ℓ - 1)f/n.
    """
    a, b = m.a, m.b
    per_user = b * (1 - b) + (a - b) * (1 - 2 * b) * w - (a - b) ** 2 * w2
    return m.padding**2 * np.maximum(per_user, 0) / (n * (a - b) ** 2)


def mean_variance(m: Chances, n: int, w: Floats, mean: Floats) -> Floats:
    """Approximate, from a first-order Taylor expansion of the ratio."""
    b, delta, gamma = m.b, (m.a - m.b) * w, m.a * (2 * m.p - 1) * w
    variance = (b + delta) / (n * gamma**2) + mean**2 * (b * (1 - b) - delta) / (n * delta**2)
    return np.maximum(variance, 0)


def mean_expectation(m: Chances, n: int, w: Floats, mean: Floats) -> Floats:
    """Approximate, from a second-order Taylor expansion of the ratio."""
    b, delta = m.b, (m.a - m.b) * w
    return mean * (1 + (1 - b - delta) * b / (n * delta**2))


def predict(m: Chances, data: KVData) -> PredictedError:
    """All four errors. Long sets are sampled less often, which biases both estimates."""
    data = data.grouped
    chance = sampling_chances(data, m.padding)
    w, w2, wv = (
        data.total_by_key(amount) / data.n
        for amount in (chance, chance**2, chance * data.pair_values)
    )
    held = np.where(w > 0, w, np.nan)
    sampled_mean = wv / held
    return PredictedError(
        frequency_bias=m.padding * w - data.frequency,
        frequency_variance=frequency_variance(m, data.n, w, w2),
        mean_bias=mean_expectation(m, data.n, held, sampled_mean) - data.mean,
        mean_variance=mean_variance(m, data.n, held, sampled_mean),
    )
