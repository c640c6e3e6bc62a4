"""How good an estimate is, and how good one could be without asking anybody."""

import numpy as np

from pckv_lib._checks import generator
from pckv_lib._types import Floats, Ints, Rng
from pckv_lib.data.kvdata import KVData


def scored_keys(data: KVData, top: int | None = None) -> Ints:
    """The `top` truly most frequent keys, or all of them, the most frequent first."""
    return np.argsort(-data.frequency, kind="stable")[:top]


def constant_floor(truth: Floats) -> float:
    """The MSE of answering every key with the best single number: the variance of the truth."""
    return float(np.var(truth))


def most_frequent(estimate: Floats, k: int, rng: Rng = None) -> Ints:
    """The k keys with the largest estimates.

    Ties are broken by lot. Clipping makes many, and the keys' order may give the truth away.
    """
    return np.lexsort((generator(rng).random(len(estimate)), -estimate))[:k]


def top_precision(truth: Floats, chosen: Ints) -> float:
    """The share of the k chosen keys that are truly in the top k. A tie for last place counts."""
    return float(np.mean(truth[chosen] >= np.sort(truth)[-len(chosen)]))
