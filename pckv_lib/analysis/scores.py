"""How good an estimate is, and how good one could be without asking anybody."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from pckv_lib._checks import generator
from pckv_lib._types import Floats, Ints, Rng
from pckv_lib.analysis import own
from pckv_lib.data.kvdata import KVData


@dataclass(frozen=True, eq=False)
class Values:
    """n users who each hold one value in 0..d-1, and the share that holds each."""

    values: Ints
    n: int
    d: int
    frequency: Floats


def scorer(
    mechanism: Any, collect: own.Collect, data: KVData | Values, top: int | None, ks: list[int]
) -> Callable[[np.random.Generator], dict[str, float]]:
    """A function that runs the mechanism once and scores it."""
    scored = {"frequency": (chosen := scored_keys(data, top))}
    if isinstance(data, KVData):
        scored["mean"] = chosen[data.frequency[chosen] > 0]
    truth = {what: getattr(data, what)[keys] for what, keys in scored.items()}
    theory, unknown = _predicted(mechanism, data), np.full(data.d, np.nan)
    fixed = {f"{what}_floor": constant_floor(truth[what]) for what in scored} | {
        f"{what}_theory": theory.get(what, unknown)[keys].mean() for what, keys in scored.items()
    }

    def score(rng: np.random.Generator) -> dict[str, float]:
        found = _estimated(mechanism, collect, data, rng)
        row = {
            f"{what}_mse": np.mean((found[what][keys] - truth[what]) ** 2)
            for what, keys in scored.items()
        }
        for k in ks:
            top_k = most_frequent(found["frequency"], k, rng)
            row[f"precision_{k}"] = top_precision(data.frequency, top_k)
        return row | fixed

    return score


def _predicted(mechanism: Any, data: KVData | Values) -> dict[str, Floats]:
    """Each key's mean squared errors, if the mechanism has a formula for them."""
    if isinstance(data, Values) and own.predicts(mechanism, "variance"):
        return {"frequency": mechanism.variance(data.n, data.frequency)}
    if isinstance(data, KVData) and own.predicts(mechanism, "predict"):
        error = mechanism.predict(data)
        return {"frequency": error.frequency_mse, "mean": error.mean_mse}
    return {}


def _estimated(
    mechanism: Any, collect: own.Collect, data: KVData | Values, rng: np.random.Generator
) -> dict[str, Floats]:
    if isinstance(data, Values):
        estimate, wanted = collect(data.values, rng), "an array of frequencies"
        found = {"frequency": np.asarray(estimate)}
    else:
        estimate, wanted = collect(data, rng), "pk.KVEstimate(frequency, mean), each"
        found = {what: np.asarray(getattr(estimate, what, None)) for what in ("frequency", "mean")}
    if any(each.shape != (data.d,) for each in found.values()):
        raise TypeError(
            f"{type(mechanism).__name__} must estimate {wanted} with one entry for each of "
            f"d = {data.d} keys, got {estimate!r:.200}"
        )
    return found


def scored_keys(data: KVData | Values, top: int | None = None) -> Ints:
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
