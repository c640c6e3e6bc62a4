"""Data to learn on. The sources and licences of the real data are in `bundled/README.md`.

>>> pk.datasets.diagnoses().n
17549
"""

from functools import cache
from importlib.resources import files

import numpy as np
import pandas as pd
from scipy.special import ndtr, ndtri

from pckv_lib import _checks as check
from pckv_lib import _draws as draws
from pckv_lib import _memory as memory
from pckv_lib._types import Floats, Ints, Rng
from pckv_lib.data.kvdata import KVData

__all__ = ["diagnoses", "synthetic", "synthetic_sets", "workers"]

KEY_SPREAD = 50
MAX_KEYS = 10**7
MAX_DRAWN_SETS = 200_000
_AGES = (18, 100)


def workers() -> pd.DataFrame:
    """61,395 U.S. workers aged 21 to 64, from the Current Population Survey of March 2005.

    Columns: earnings (dollars an hour in 2004), gender, age, region, education (years).

    >>> pk.datasets.workers().shape
    (61395, 5)
    """
    return _bundled("workers").copy()


def diagnoses() -> KVData:
    """17,549 adults and 10 diagnoses, from a study of fatty liver disease (Allen et al. 2018).

    The key is the diagnosis. The value is the age at its first occurrence, clipped to the public
    range 18 to 100. The 5,095 people with no diagnosis count in n, and come last.

    >>> pk.datasets.diagnoses()
    KVData: 17,549 users, 10 keys, 32,578 pairs, values from 18 to 100
    """
    table = _bundled("diagnoses")
    pairs = table.dropna()
    return KVData.from_pairs(
        pairs.person,
        pairs.diagnosis,
        pairs.age.clip(*_AGES),
        value_range=_AGES,
        n_users=table.person.nunique(),
    )


def synthetic(n: int, d: int, distribution: str = "gaussian", rng: Rng = None) -> KVData:
    """The PCKV paper's data: each of n users holds one of d keys, with exactly that key's mean.

    "uniform": keys and key means are uniform. "gaussian": the key is ⌈|N(0, 50²)|⌉ - 1, redrawn
    until below d, and key means are N(0, 1), redrawn until on [-1, 1]. d of the users hold one key
    each, so that every key has a holder. It costs O(d), and a seed gives the same means at any n.

    >>> pk.datasets.synthetic(10**9, 100, rng=0)
    KVData: 1,000,000,000 users, 100 keys, 1,000,000,000 pairs, values from -1 to 1
    """
    n, d = check.whole("n", n), check.whole("d", d, most=MAX_KEYS)
    check.choice("distribution", distribution, ("gaussian", "uniform"))
    if n < d:
        raise ValueError(f"n must be at least d = {d:,}, so that every key has a holder, got {n:,}")
    rng = check.generator(rng)
    if distribution == "uniform":
        means, popularity = rng.uniform(-1, 1, d), np.ones(d)
    else:
        means, popularity = _gaussian_means(d, rng), -np.diff(ndtr(-np.arange(d + 1) / KEY_SPREAD))
    holders = 1 + draws.multinomial(n - d, popularity, rng)
    return KVData(tuple(range(d)), np.ones(d, dtype=np.int64), holders, np.arange(d), means)


def synthetic_sets(
    n: int, d: int, tail: str = "light", mean_size: float = 3.0, rng: Rng = None
) -> KVData:
    """n users who each hold one or more of d keys, `mean_size` on average before a cap at d.

    A set has 1 + Poisson(rate) keys. With a "light" tail all users share one rate. With a "heavy"
    tail rates follow a Pareto law of index 1.5, so a few users hold very many keys. Keys are drawn
    without replacement with weights 1, 1/2, 1/3, …, and values are as in the Gaussian `synthetic`.
    At most 200,000 sets are drawn, and more users than that share them evenly.

    >>> data = pk.datasets.synthetic_sets(10_000, 500, mean_size=4, rng=0)
    >>> round(data.n_pairs / data.n)
    4
    """
    n, d = check.whole("n", n), check.whole("d", d, most=MAX_KEYS)
    check.choice("tail", tail, ("light", "heavy"))
    if not 1 <= check.number("mean_size", mean_size) <= d:
        raise ValueError(f"mean_size must be between 1 and d = {d:,}, got {mean_size}")
    rng, sets = check.generator(rng), min(n, MAX_DRAWN_SETS)
    memory.require(60 * sets * mean_size, f"{sets:,} sets", "lower n or mean_size")
    means = _gaussian_means(d, rng)
    rate = np.ones(sets) if tail == "light" else rng.pareto(1.5, sets) / 2  # mean 1 either way
    sizes = np.minimum(1 + rng.poisson((mean_size - 1) * rate), d)
    large = 16 * sizes >= d  # which may look at every key, and still cost O(1) for each pair
    keys = np.empty(sizes.sum(), dtype=np.int64)
    keys[np.repeat(large, sizes)] = _keys_by_racing(sizes[large], d, rng)
    keys[np.repeat(~large, sizes)] = _keys_by_redrawing(sizes[~large], d, rng)
    weights = n // sets + (np.arange(sets) < n % sets)
    return KVData(tuple(range(d)), sizes, weights, keys, means[keys])


def _gaussian_means(d: int, rng: np.random.Generator) -> Floats:
    """N(0, 1) conditioned on [-1, 1], by inverting its distribution function."""
    return np.clip(ndtri(rng.uniform(ndtr(-1), ndtr(1), d)), -1, 1)


def _keys_by_racing(sizes: Ints, d: int, rng: np.random.Generator) -> Ints:
    """Key k arrives after an exponential wait of mean k + 1, and each user keeps the first few."""
    keys = [np.empty(0, dtype=np.int64)]
    for part in memory.chunks(len(sizes), d):
        waits = rng.standard_exponential((len(sizes[part]), d)) * np.arange(1, d + 1)
        last = np.sort(waits, axis=1)[np.arange(len(waits)), sizes[part] - 1]
        keys.append(np.nonzero(waits <= last[:, None])[1])
    return np.concatenate(keys)


def _keys_by_redrawing(sizes: Ints, d: int, rng: np.random.Generator) -> Ints:
    """The same law: each user draws keys by their weights, and draws again for every repeat."""
    ends = np.cumsum(1 / np.arange(1, d + 1))
    users, missing = np.arange(len(sizes)), sizes
    done = [held := np.empty(0, dtype=np.int64)]  # as user * d + key
    while len(users):
        drawn = np.searchsorted(ends, rng.uniform(0, ends[-1], missing.sum()))
        held = np.sort(np.append(held, np.repeat(users, missing) * d + drawn))
        held = held[np.diff(held, prepend=-1) > 0]
        counts = np.diff(np.searchsorted(held, users * d), append=len(held))
        short = counts < sizes[users]
        done.append(held[np.repeat(~short, counts)])
        held = held[np.repeat(short, counts)]
        users, missing = users[short], (sizes[users] - counts)[short]
    return np.sort(np.concatenate(done)) % d


@cache
def _bundled(name: str) -> pd.DataFrame:
    """Read once and shared, so it must never be handed out uncopied."""
    with files("pckv_lib.data").joinpath("bundled", f"{name}.csv.gz").open("rb") as file:
        return pd.read_csv(file, compression="gzip")
