"""Running key-value mechanisms over a grid of settings, and scoring them against the truth."""

import inspect
import itertools
import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from math import prod
from typing import Any

import numpy as np
import pandas as pd
from tqdm.auto import tqdm

from pckv_lib import _checks as check
from pckv_lib._types import Rng
from pckv_lib.analysis import own, scores
from pckv_lib.data.kvdata import KVData, checked_data
from pckv_lib.mechanisms.pckv_grr import PCKVGRR
from pckv_lib.mechanisms.pckv_ue import PCKVUE
from pckv_lib.mechanisms.rivals.kvue import KVUE
from pckv_lib.mechanisms.rivals.privkv import PrivKVM

Maker = Callable[..., Any]
Row = dict[str, Any]
MAX_RUNS = 10**6


def paper_mechanisms() -> dict[str, Maker]:
    """The five mechanisms that the PCKV paper compares."""
    return {
        "PCKV-UE": PCKVUE,
        "PCKV-GRR": PCKVGRR,
        "PrivKVM 1r": PrivKVM,
        "PrivKVM 1r5v": partial(PrivKVM, virtual_rounds=5),
        "KVUE": KVUE,
    }


def run_experiment(
    data: KVData | Callable[..., KVData],
    mechanisms: Mapping[str, Maker] | Iterable[Maker],
    grid: Mapping[str, Any],
    repeats: int = 10,
    *,
    top: int | None = None,
    precision: Iterable[int] | int = (),
    rng: Rng = None,
    progress: bool = True,
) -> pd.DataFrame:
    """Run each mechanism `repeats` times at every combination of the values in `grid`.

        pk.run_experiment(data, [pk.PCKVUE, pk.KVUE], {"epsilon": [1, 2], "padding": 2})

    A mechanism is a class or a function that makes something with `report` and `estimate`, or
    with `collect(data, rng)`; a dict gives them names. Each receives those of the grid's settings,
    and the data's `d`, that it has arguments for. So does `data` if it is a function, once for
    each setting that it takes. The setting `method` goes to the estimator. A warning names any
    mechanism of yours that ignores ε, or a setting that varies.

    The result has one row for each run: `mechanism`, the settings, `n`, `d`, `repeat`, and for
    both `frequency` and `mean`

    - `…_mse`: the squared error, averaged over the `top` truly most frequent keys (default: all).
      Means are on [-1, 1], and keys that nobody holds have none to score;
    - `…_floor`: the same for the best single constant, chosen with the truth in hand;
    - `…_theory`: the same as predicted for the unclipped estimator; NaN if there is no `predict`.

    For each k in `precision`, `precision_k` is the share of the estimated top k that is right.
    """
    makers, points = _named(mechanisms), _points(grid)
    repeats, rng = (
        check.whole("repeats", repeats, most=MAX_RUNS // len(points)),
        check.generator(rng),
    )
    top = None if top is None else check.whole("top", top)
    ks = check.wholes("precision", _listed(precision), 1).tolist()
    source = data if callable(data) else partial(checked_data, data)
    for_data = own.accepted(data, points[0]) if callable(data) else {}

    populations: dict[str, KVData] = {}
    applied: dict[str, set[str]] = {}
    work = []  # everything is built first, so that a bad setting is refused before any run
    for point in points:
        wanted = {name: point[name] for name in for_data}
        if repr(wanted) not in populations:
            populations[repr(wanted)] = _scorable(source(**wanted), point, ks)
        population = populations[repr(wanted)]
        settings = point | {"n": population.n, "d": population.d}
        for name, maker in makers.items():
            mechanism = _made(name, maker, settings)
            collect, by_method = own.collector(mechanism, point.get("method"))
            applied[name] = {*own.accepted(maker, point), *["method"] * by_method}
            score = _scorer(mechanism, collect, population, top, ks)
            work.append(({"mechanism": name, **settings}, score))
    _check_applied(points, for_data, applied, makers)

    runs = itertools.product(work, range(repeats))
    with tqdm(
        runs, total=len(work) * repeats, unit="run", leave=False, disable=not progress
    ) as bar:
        return pd.DataFrame([row | {"repeat": repeat} | score(rng) for (row, score), repeat in bar])


def _scorer(
    mechanism: Any, collect: own.Collect, data: KVData, top: int | None, ks: list[int]
) -> Callable[[np.random.Generator], Row]:
    """A function that runs the mechanism once and scores it."""
    chosen = scores.scored_keys(data, top)
    scored = {"frequency": chosen, "mean": chosen[data.frequency[chosen] > 0]}
    truth = {what: getattr(data, what)[keys] for what, keys in scored.items()}
    fixed = {f"{what}_floor": scores.constant_floor(truth[what]) for what in scored}
    theory = mechanism.predict(data) if own.predicts(mechanism, "predict") else None
    for what, keys in scored.items():
        fixed[f"{what}_theory"] = getattr(theory, f"{what}_mse")[keys].mean() if theory else np.nan

    def score(rng: np.random.Generator) -> Row:
        estimate = collect(data, rng)
        found = {what: np.asarray(getattr(estimate, what, None)) for what in scored}
        if any(each.shape != (data.d,) for each in found.values()):
            raise TypeError(
                f"{type(mechanism).__name__} must estimate pk.KVEstimate(frequency, mean), each "
                f"with one entry for each of d = {data.d} keys, got {estimate!r:.200}"
            )
        row = {
            f"{what}_mse": np.mean((found[what][keys] - truth[what]) ** 2)
            for what, keys in scored.items()
        }
        for k in ks:
            top_k = scores.most_frequent(found["frequency"], k, rng)
            row[f"precision_{k}"] = scores.top_precision(data.frequency, top_k)
        return row | fixed

    return score


def _listed(values: Any) -> list[Any]:
    """The values, or one more of them than could ever be run."""
    several = np.iterable(values) and not isinstance(values, str)
    return list(itertools.islice(values, MAX_RUNS + 1)) if several else [values]


def _named(mechanisms: Any) -> dict[str, Maker]:
    if isinstance(mechanisms, Mapping):
        named = list(mechanisms.items())
    else:
        named = [(_name(maker), maker) for maker in _listed(mechanisms)]
    for _, maker in named:
        if not callable(maker):
            raise TypeError(
                "mechanisms must be classes or functions, such as pk.PCKVUE or "
                f"lambda epsilon, d: pk.PCKVUE(epsilon, d, padding=2); got {maker!r}"
            )
    if not named or len(dict(named)) < len(named):
        raise ValueError(
            "mechanisms must be one or more, with distinct names (a dict gives them names); "
            f"got {[name for name, _ in named]}"
        )
    return dict(named)


def _name(maker: Any) -> str:
    return re.sub("PCKV(?=UE|GRR)", "PCKV-", getattr(_bare(maker), "__name__", ""))


def _bare(maker: Any) -> Any:
    return getattr(maker, "func", maker)


def _points(grid: Any) -> list[Row]:
    if not isinstance(grid, Mapping):
        raise TypeError(f'grid must be a dict such as {{"epsilon": [1, 2]}}, got {grid!r}')
    axes = {name: _listed(values) for name, values in grid.items()}
    for name, values in axes.items():
        if name in ("mechanism", "repeat"):
            raise ValueError(f"grid must not have a setting named {name!r}: the result uses it")
        if not values:
            raise ValueError(f"grid[{name!r}] must have at least one value, got none")
    if prod(map(len, axes.values())) > MAX_RUNS:
        raise ValueError(f"grid must have at most {MAX_RUNS:,} combinations, got more")
    return [dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values())]


def _check_applied(
    points: list[Row], for_data: Row, applied: dict[str, set[str]], makers: dict[str, Maker]
) -> None:
    """Every row is labelled with every setting, so say where one was not applied."""
    for setting in points[0]:
        ignoring = [name for name, taken in applied.items() if setting not in taken]
        if not ignoring or (setting in for_data and setting != "epsilon"):
            continue
        if len(ignoring) == len(applied) and setting not in for_data:
            raise ValueError(
                f"grid has {setting!r}, but neither data nor any mechanism takes such an argument"
            )
        if setting != "method":  # ours spell their arguments rightly: KVUE just has no padding
            ignoring = [name for name in ignoring if not own.is_built_in(_bare(makers[name]))]
        varies = len({repr(point[setting]) for point in points}) > 1
        if ignoring and (varies or setting == "epsilon"):
            warnings.warn(
                f"{setting!r} is not applied to {', '.join(map(str, ignoring))}, for want of "
                "an argument of that name, although the rows are labelled with it",
                stacklevel=3,
            )


def _scorable(data: Any, point: Row, ks: list[int]) -> KVData:
    if checked_data(data).n_pairs == 0:
        raise ValueError("data must hold at least one pair, or there is no mean to score")
    for name in ("n", "d"):
        if point.get(name, getattr(data, name)) != getattr(data, name):
            raise ValueError(
                f"grid asks for {name} = {point[name]}, but data has {getattr(data, name)}; "
                f"to vary it, pass a function of {name} as data"
            )
    if max(ks, default=0) > data.d:
        raise ValueError(f"precision must be at most d = {data.d}, got {max(ks)}")
    return data


def _made(name: str, maker: Maker, settings: Row) -> Any:
    arguments = own.accepted(maker, settings)
    try:
        inspect.signature(maker).bind(**arguments)
    except TypeError as error:
        raise TypeError(f"grid must give {name} its settings: {error}") from None
    return maker(**arguments)
