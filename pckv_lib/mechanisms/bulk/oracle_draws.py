"""GRR and unary encoding for many users. `miss` is 1 - p."""

import numpy as np
from numpy.typing import NDArray

from pckv_lib import _draws as draws
from pckv_lib import _memory as memory
from pckv_lib._types import Ints
from pckv_lib.mechanisms.bulk.coins import coins


def grr_reports(values: Ints, q: float, d: int, rng: np.random.Generator) -> Ints:
    """GRR's channel, put another way: with probability dq, answer uniformly among all d values."""
    memory.require_reports(len(values), 8)
    reports = np.empty(len(values), dtype=np.int64)
    narrow = np.min_scalar_type(16 * d)  # few random bits for each draw, and few draws rejected
    for users in memory.chunks(len(values)):
        own, sent = values[users], reports[users]
        sent[:] = rng.integers(d, size=len(own), dtype=narrow)
        honest = np.flatnonzero(~coins(d * q, own.shape, rng))
        sent[honest] = own[honest]
    return reports


def grr_support(holders: Ints, q: float, rng: np.random.Generator) -> Ints:
    """How often each value is reported, by the same channel."""
    random = draws.binomial(holders, len(holders) * q, rng)
    return holders - random + draws.multinomial(random.sum(), np.ones(len(holders)), rng)


def unary_reports(
    values: Ints, miss: float, q: float, d: int, rng: np.random.Generator
) -> NDArray[np.uint8]:
    """One row of d bits for each value."""
    memory.require_reports(len(values), d)
    reports = np.empty((len(values), d), dtype=np.uint8)
    for users in memory.chunks(*reports.shape):
        own = values[users]
        bits = coins(q, (len(own), d), rng, out=reports[users].view(np.bool_))
        own_bits = np.arange(0, bits.size, d) + own
        bits.reshape(-1)[own_bits] = rng.random(len(own)) >= miss  # set or cleared
    return reports


def unary_support(holders: Ints, miss: float, q: float, rng: np.random.Generator) -> Ints:
    """How many reports have each bit set."""
    from_holders = holders - draws.binomial(holders, miss, rng)
    return from_holders + draws.binomial(holders.sum() - holders, q, rng)
