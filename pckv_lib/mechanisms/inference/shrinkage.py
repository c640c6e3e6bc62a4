"""Empirical Bayes for PCKV: learn from all the keys what a key is like, then judge each by that.

The prior is a histogram over frequency times a histogram over mean. It is flat inside each cell,
and the noise is integrated over the cell rather than taken at its centre. So when the noise is
much finer than the cells, the estimates stay where the baseline put them.
"""

import numpy as np

from pckv_lib import _memory as memory
from pckv_lib._types import Floats, Ints
from pckv_lib.mechanisms.inference import Chances
from pckv_lib.mechanisms.inference.intervals import interval_ends
from pckv_lib.mechanisms.inference.predictions import frequency_variance
from pckv_lib.mechanisms.interface.results import KVCounts, KVEstimate

FREQUENCY_CELLS, MEAN_CELLS = 28, 12
EM_STEPS = 40
# Imaginary keys, spread evenly over the cells, keep the prior broad when real keys are few.
FREQUENCY_PSEUDO_KEYS, MEAN_PSEUDO_KEYS = 1, 6


def shrinkage(m: Chances, counts: KVCounts) -> KVEstimate:
    """Each key's posterior mean frequency and mean, under a prior fitted to these counts."""
    d = len(counts.plus)
    shape = (d, FREQUENCY_CELLS, MEAN_CELLS)
    size = 16 * d * FREQUENCY_CELLS * MEAN_CELLS
    memory.require(size, f"shrinkage for d = {d:,} keys", 'use method="corrected"')
    of_total, frequencies = _frequency_cells(m, counts)
    likelihood, means = np.empty(shape), np.empty(shape)
    for keys in memory.chunks(d, FREQUENCY_CELLS * MEAN_CELLS):
        plus, minus = counts.plus[keys, None], counts.minus[keys, None]
        of_signs, means[keys] = _mean_cells(m, plus, minus, frequencies[keys])
        likelihood[keys] = of_total[keys, :, None] * of_signs

    posterior = np.multiply(likelihood, _fit_prior(likelihood), out=likelihood)
    posterior /= posterior.sum(axis=(1, 2), keepdims=True)
    frequency = np.einsum("kij,ki->k", posterior, frequencies).clip(0, 1)
    mean = np.einsum("kij,kij->k", posterior, means).clip(-1, 1)
    low, high, mean_low, mean_high = interval_ends(m, counts, 0.95)
    user = 1 / counts.n  # a frequency's ends are whole numbers of users
    inside = (low - user < frequency) & (frequency < high + user)
    inside &= (mean_low <= mean) & (mean <= mean_high)
    unseen = np.count_nonzero(low == 0)
    note = f"{unseen:,} of {d:,} keys are not detected, so their means lean on the other keys."
    return KVEstimate(frequency, mean, ~inside, notes=(note,) if unseen else ())


def _frequency_cells(m: Chances, counts: KVCounts) -> tuple[Floats, Floats]:
    """For each key and frequency cell: the likelihood of plus + minus, and the best guess there."""

    def noise(frequency: Floats) -> Floats:
        w = np.clip(frequency, 0, 1) / m.padding
        rounding = (m.padding / (counts.n * (m.a - m.b))) ** 2 / 12  # counts are whole numbers
        return np.sqrt(frequency_variance(m, counts.n, w, w / m.padding) + rounding)

    seen = m.padding * ((counts.plus + counts.minus) / counts.n - m.b) / (m.a - m.b)
    spread = noise(seen)
    seen = np.clip(seen, -5 * spread, 1 + 5 * spread)  # further out, every cell would get 0
    top = min(np.max(np.maximum(seen, 0) + 3 * spread), 1)
    bottom = min(0.1 / len(seen), spread.min() / 3, top / 10)
    edges = np.append(0, np.geomspace(bottom, top, FREQUENCY_CELLS))
    nearest = np.clip(seen[:, None], edges[:-1], edges[1:])
    mass, guess = _normal_over_cells(seen[:, None], noise(nearest), edges)
    return mass / np.diff(edges) + 1e-100, guess


def _mean_cells(m: Chances, plus: Ints, minus: Ints, frequencies: Floats) -> tuple[Floats, Floats]:
    """The same for the signs and each mean cell, given plus + minus and a frequency.

    A report of the key is genuine or stray, and only the genuine ones lean towards the mean. So
    the average sign has expectation slope × mean, with slope = (2p - 1) × the genuine share.
    """
    reports, w = np.maximum(plus + minus, 1), frequencies / m.padding
    spread = np.sqrt((1 - ((plus - minus) / (reports + 2)) ** 2) / reports)
    genuine = m.a * w / (m.a * w + m.b * (1 - w))
    slope = np.maximum((2 * m.p - 1) * genuine, 1e-4 * spread)  # any less is lost in rounding
    centre, width = ((plus - minus) / reports / slope)[..., None], (spread / slope)[..., None]
    mass, guess = _normal_over_cells(centre, width, np.linspace(-1, 1, MEAN_CELLS + 1))
    return mass * width + 1e-100, guess


def _normal_over_cells(centre: Floats, spread: Floats, edges: Floats) -> tuple[Floats, Floats]:
    """A normal distribution's mass between consecutive edges, and its mean there."""
    from scipy.special import ndtr  # here, because it takes longer to import than all mechanisms

    low, high = edges[:-1], edges[1:]
    left, right = (low - centre) / spread, (high - centre) / spread
    # In the upper tail both terms would round to 1, so there the mirror image is used.
    side = np.where(left > 0, -1, 1)
    mass = np.abs(ndtr(side * right) - ndtr(side * left))
    pull = (np.exp(-(left**2) / 2) - np.exp(-(right**2) / 2)) / (np.sqrt(2 * np.pi) * mass + 1e-300)
    return mass, np.clip(centre + spread * pull, low, high)


def _fit_prior(likelihood: Floats) -> Floats:
    """The chance of each cell. Each histogram is a mixture of bumps, with weights fitted by EM."""
    by_key = likelihood.reshape(len(likelihood), -1)
    f_bumps, m_bumps = _bumps(FREQUENCY_CELLS), _bumps(MEAN_CELLS)
    f_weights, m_weights = (np.full(cells, 1 / cells) for cells in likelihood.shape[1:])
    for _ in range(EM_STEPS):
        f_prior, m_prior = f_bumps @ f_weights, m_bumps @ m_weights
        evidence = by_key @ np.outer(f_prior, m_prior).ravel()
        support = ((1 / evidence) @ by_key).reshape(likelihood.shape[1:])
        # A bump's new weight is the expected number of keys that came from it.
        f_keys = f_weights * (support @ m_prior @ f_bumps) + FREQUENCY_PSEUDO_KEYS / FREQUENCY_CELLS
        m_keys = m_weights * (f_prior @ support @ m_bumps) + MEAN_PSEUDO_KEYS / MEAN_CELLS
        f_weights, m_weights = f_keys / f_keys.sum(), m_keys / m_keys.sum()
    return np.outer(f_bumps @ f_weights, m_bumps @ m_weights)


def _bumps(cells: int) -> Floats:
    """Column j is a bell curve over the cells, centred on cell j and about one cell wide."""
    bumps = np.exp(-(np.subtract.outer(np.arange(cells), np.arange(cells)) ** 2) / 2)
    return bumps / bumps.sum(axis=0)
