"""Running mechanisms over a grid of settings, and scoring them against the truth."""

import inspect
import itertools
import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from math import prod
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from tqdm.auto import tqdm

from pckv_lib import _checks as check
from pckv_lib import _memory as memory
from pckv_lib._types import Rng
from pckv_lib.analysis import own, scores
from pckv_lib.data.kvdata import KVData
from pckv_lib.mechanisms.pckv_grr import PCKVGRR
from pckv_lib.mechanisms.pckv_ue import PCKVUE
from pckv_lib.mechanisms.rivals.kvue import KVUE
from pckv_lib.mechanisms.rivals.privkv import PrivKVM
from pckv_lib.mechanisms.sampling import lost_share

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
    data: KVData | ArrayLike | Callable[..., KVData | ArrayLike],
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

    `data` is KVData, or each user's value in 0..d-1 for frequency oracles. There d is the largest
    value plus 1, unless the grid gives it.

    >>> values, grid = np.repeat(range(50), 100), {"epsilon": [1, 6]}
    >>> results = pk.run_experiment(values, [pk.GRR, pk.OUE], grid, rng=0, progress=False)
    >>> errors = results.pivot_table("frequency_mse", "epsilon", "mechanism")
    >>> errors.idxmin(axis=1).to_dict()
    {1: 'OUE', 6: 'GRR'}

    A mechanism is a class or a function that makes something with `report` and `estimate`, or
    with `collect(data, rng)`; a dict gives them names. Each receives those of the grid's settings,
    and the data's `d`, that it has arguments for. So does `data` if it is a function, once for
    each setting that it takes. The setting `method` goes to the estimator. A mechanism that would
    run with another ε or setting than its rows show is refused.

    The result has one row for each run: `mechanism`, the settings, `n`, `d`, `repeat`, and for
    `frequency` and, with KVData, `mean`

    - `…_mse`: the squared error, averaged over the `top` truly most frequent keys (default: all).
      Means are on [-1, 1], and keys that nobody holds have none to score;
    - `…_floor`: the same for the best single constant, chosen with the truth in hand;
    - `…_theory`: the same as predicted for the unclipped estimator; NaN if there is no formula.

    For each k in `precision`, `precision_k` is the share of the estimated top k that is right.
    If a padding truncates sets, `pairs_lost` is the share of all pairs that each row loses.
    """
    makers, points = _named(mechanisms), _points(grid)
    repeats, rng = (
        check.whole("repeats", repeats, most=MAX_RUNS // len(points)),
        check.generator(rng),
    )
    top = None if top is None else check.whole("top", top)
    ks = check.wholes("precision", _listed(precision), 1).tolist()
    source = data if callable(data) else lambda: data
    for_data = own.accepted(data, points[0]) if callable(data) else {}

    made: dict[str, Any] = {}
    taken, losses = set(for_data), []
    work = []  # everything is built first, so that a bad setting is refused before any run
    for point in points:
        wanted = {name: point[name] for name in for_data}
        if repr(wanted) not in made:
            made[repr(wanted)] = source(**wanted)
        population = _scorable(made[repr(wanted)], point, ks)
        pairs = isinstance(population, KVData)
        settings = point | {"n": population.n, "d": population.d}
        for name, maker in makers.items():
            mechanism = _made(name, maker, settings)
            collect, by_method = own.collector(mechanism, point.get("method"), pairs)
            applied = {*own.accepted(maker, point), *["method"] * by_method}
            _require_as_labelled(name, mechanism, {s: point[s] for s in point.keys() - applied})
            taken |= applied
            score = scores.scorer(mechanism, collect, population, top, ks)
            work.append(({"mechanism": name, **settings}, score))
            padding = getattr(mechanism, "padding", None)
            losses.append(lost_share(population, padding) if isinstance(population, KVData) else 0)
    if unused := [name for name in points[0] if name not in taken]:
        raise ValueError(
            f"grid has {unused[0]!r}, but neither data nor any mechanism takes such an argument"
        )

    runs = itertools.product(work, range(repeats))
    with tqdm(
        runs, total=len(work) * repeats, unit="run", leave=False, disable=not progress
    ) as bar:
        rows = [row | {"repeat": repeat} | score(rng) for (row, score), repeat in bar]
    results = pd.DataFrame(rows)
    return results.assign(pairs_lost=np.repeat(losses, repeats)) if any(losses) else results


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
    bare = getattr(maker, "func", maker)
    return re.sub("PCKV(?=UE|GRR)", "PCKV-", getattr(bare, "__name__", ""))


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


def _require_as_labelled(name: str, mechanism: Any, ignored: Row) -> None:
    """Every row shows every setting. One may mean nothing to a mechanism, as padding to KVUE."""
    for setting, value in ignored.items():
        used: Any = getattr(mechanism, setting, value)
        if setting == "epsilon" or not np.array_equal(used, value):
            raise ValueError(
                f"the rows of {name} would show {setting} = {value!r}, but it has no argument of "
                f"that name and would run with its own; give it an argument `{setting}`"
            )


def _scorable(data: Any, point: Row, ks: list[int]) -> KVData | scores.Values:
    if not isinstance(data, KVData):
        what = "data, unless it is KVData,"
        values = check.per_user(what, check.wholes(what, data))
        d = max(int(values.max()) + 1, check.whole("d", point.get("d", 1)))
        memory.require(32 * d, f"counts for values up to {d - 1:,}", "number the values from 0")
        data = scores.Values(values, len(values), d, np.bincount(values, minlength=d) / len(values))
    elif data.n_pairs == 0:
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
