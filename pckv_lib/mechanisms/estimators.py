"""PCKV's two estimators from the paper: the baseline, and Algorithm 4's correction."""

import numpy as np

from pckv_lib._types import Floats
from pckv_lib.mechanisms.inference import Chances
from pckv_lib.mechanisms.interface.results import KVCounts, KVEstimate


def calibrate(m: Chances, counts: KVCounts) -> tuple[Floats, Floats]:
    """Unbiased estimates of how many users sampled each key, and of the sum of their signs."""
    samplers = (counts.plus + counts.minus - counts.n * m.b) / (m.a - m.b)
    sign_sum = (counts.plus - counts.minus) / (m.a * (2 * m.p - 1))
    return samplers, sign_sum


def ratio(top: Floats, bottom: Floats, otherwise: float | Floats = 0.0) -> Floats:
    """top/bottom, or `otherwise` where there is nothing to divide by."""
    return np.divide(top, bottom, out=np.zeros(np.shape(top)) + otherwise, where=bottom != 0)


def baseline(m: Chances, counts: KVCounts) -> KVEstimate:
    """Nothing is clipped, so the frequency may leave [0, 1] and the mean [-1, 1]."""
    samplers, sign_sum = calibrate(m, counts)
    return KVEstimate(m.padding * samplers / counts.n, ratio(sign_sum, samplers))


def corrected(m: Chances, counts: KVCounts) -> KVEstimate:
    """Algorithm 4: clip the frequency, and then the calibrated counts of +1 and -1."""
    samplers, sign_sum = calibrate(m, counts)
    frequency = np.clip(m.padding * samplers / counts.n, 1 / counts.n, 1)
    total = counts.n * frequency / m.padding
    # The paper's 2×2 system, solved by adding and subtracting its two rows.
    plus = np.clip((samplers + sign_sum) / 2, 0, total)
    minus = np.clip((samplers - sign_sum) / 2, 0, total)
    return KVEstimate(frequency, (plus - minus) / total)
