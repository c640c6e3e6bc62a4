"""Confidence intervals: every value that a two-sided test at the counts would not reject.

They assume honest users, and no set longer than the padding.
"""

import numpy as np

from pckv_lib._types import Floats, Ints
from pckv_lib.mechanisms.inference import Chances
from pckv_lib.mechanisms.interface.results import KVCounts


def interval_ends(
    m: Chances, counts: KVCounts, confidence: float
) -> tuple[Floats, Floats, Floats, Floats]:
    """Each key's least and greatest frequency, and then mean, that the counts' own tails allow."""
    risk = (1 - confidence) / 2
    n, total = counts.n, counts.plus + counts.minus
    distinct, place = np.unique(total, return_inverse=True)
    # Tails are known to 1e-12, so that much of the risk is held back.
    low, high = _holders_between(m, n, distinct, risk - 1e-12)[:, place] / n
    means, held = np.outer([-1.0, 1.0], np.ones(len(total))), low > 0
    means[:, held] = _mean_between(m, n, counts.plus[held], total[held], risk)
    return low, high, means[0], means[1]


def _holders_between(m: Chances, n: int, total: Ints, risk: float) -> Floats:
    """The fewest and the most holders h under which a key's `total` of reports is no surprise.

    The total is Binomial(h, q) + Binomial(n - h, b). One that lies beyond what any h leads us to
    expect is moved there first, or it would give an empty interval, or a misleadingly narrow one.
    """
    from pckv_lib.mechanisms.inference.tails import at_least  # here, as scipy is slow to import

    q = m.b + (m.a - m.b) / m.padding
    k = np.array([np.minimum(total, np.floor(n * q)), np.maximum(total, np.ceil(n * m.b)) + 1])
    below, above = np.full(k.shape, -1), np.full(k.shape, n + 1)
    while (open_ := above - below > 1).any():  # bisect for where Pr[k or more] passes each level
        h = np.clip((below + above) // 2, 0, n)
        passed = at_least(k, (h, q), (n - h, m.b)) > [[risk], [1 - risk]]
        below, above = np.where(open_ & ~passed, h, below), np.where(open_ & passed, h, above)
    seen = (total - n * m.b) / (q - m.b)
    return np.clip([np.minimum(above[0], seen), np.maximum(below[1], seen)], 0, n)


def _mean_between(m: Chances, n: int, plus: Ints, total: Ints, risk: float) -> Floats:
    """The means μ for which sign - μ·slope is no surprise as an estimate of 0, as in Fieller's.

    `sign` is the average sign reported for a key. Only genuine reports lean towards the mean, so
    it estimates slope·μ, with slope = (2p - 1) × their share. Each of the two has exact limits,
    and the distances to those limits add as independent errors do.
    """
    from pckv_lib.mechanisms.inference.tails import chance_between

    slope, least, most = (
        (2 * m.p - 1) * m.a / (m.a - m.b) * (1 - m.b / chance)
        for chance in (total / n, *chance_between(total, n, risk))
    )
    signs, ends = 2 * plus / total - 1, []
    for side, limit in zip((-1, 1), chance_between(plus, total, risk), strict=True):
        sign, off = np.clip(signs, -slope, slope), 2 * limit - 1 - signs
        outwards = side * (sign + off) > 0  # then a smaller slope takes μ further
        # The root of (sign - μ·slope)² = off² + μ²·(the slope's error)².
        leading = slope**2 * np.maximum(
            1 - (np.where(outwards, least, most) / slope - 1) ** 2, 1e-9
        )
        root = np.sqrt(np.maximum((sign * slope) ** 2 - leading * (sign**2 - off**2), 0))
        ends.append((sign * slope + side * root) / leading)
    return np.clip(ends, -1, 1)
