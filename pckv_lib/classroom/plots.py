"""Pictures of what `pk.run_experiment` returns.

A marker is the average over the repeats, and its bar runs from the lowest to the highest.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.transforms import ScaledTranslation

from pckv_lib.classroom.widgets import style
from pckv_lib.classroom.widgets.picture import Picture

__all__ = ["plot_errors", "plot_precision"]

FLOOR: dict = {"color": style.GREY, "lw": 4, "alpha": 0.45, "label": "floor: best constant"}
ERRORS = {"frequency": "MSE of frequency (share²)", "mean": "MSE of mean (on −1 to 1)"}
AXES = {"epsilon": "privacy budget ε", "d": "number of keys d", "n": "number of users n"}
_OURS = ("PCKV-UE", "PCKV-GRR", "Collision", "KVUE", "GRR", "SUE", "OUE", "OLH")
_FAMILIES = {name: name for name in _OURS} | {"PrivKV": "PrivKVM"}
_VARIANTS = (("v", (0, (5, 1)), 0.55), ("D", (0, (1, 1)), 1.45), ("*", (0, (3, 1, 1, 1)), 0.25))
_SPARE = (style.ORANGE, style.OLIVE, style.SKY, style.WINE, style.BLACK)


def plot_errors(results: pd.DataFrame, x: str = "epsilon", theory: bool = True) -> Picture:
    """The MSE of frequencies, and of means if there are any, against the setting `x`, with floors.

    Theory, where a mechanism has one, is a thin line. It is for the unclipped estimator, and is
    left to run off the top where clipping has taken over.
    """
    runs = _checked(results, x, ["frequency_mse", "frequency_floor"])
    errors = {what: label for what, label in ERRORS.items() if f"{what}_floor" in runs}
    fig = style.figure(4.0)
    axes = fig.subplots(1, len(errors), squeeze=False)[0]
    for ax, (what, label) in zip(axes, errors.items(), strict=True):
        _curves(ax, runs, x, f"{what}_mse")
        floor = runs.groupby("_x")[f"{what}_floor"].mean()
        ax.plot(floor, zorder=1, marker="_" if len(floor) == 1 else "", markersize=40, **FLOOR)
        shown = np.concatenate([runs[f"{what}_mse"], floor])
        shown = shown[shown > 1e-30] if (shown > 1e-30).any() else np.ones(1)
        ax.set(ylim=(shown.min() / 2, shown.max() * 3), yscale="log", ylabel=label)
        if theory and f"{what}_theory" in runs:
            _theory(ax, runs, f"{what}_theory")
    of_means = " and of means" if "mean" in errors else ""
    return Picture(fig, _alt(f"Mean squared error of frequencies{of_means}", runs, x))


def plot_precision(results: pd.DataFrame, x: str = "d") -> Picture:
    """Each `precision_k` column against the setting `x`, with what guessing would score."""
    runs = _checked(results, x, ["d"])
    ks = [int(name[10:]) for name in runs if str(name).startswith("precision_")]
    if not ks:
        raise ValueError("results has no precision: pass precision=(10, 20) to run_experiment")
    fig = style.figure(4.0)
    for ax, k in zip(fig.subplots(1, len(ks), squeeze=False)[0], ks, strict=True):
        _curves(ax, runs, x, f"precision_{k}")
        ax.plot(k / runs.groupby("_x").d.mean(), zorder=1, **FLOOR | {"label": "floor: guessing"})
        ax.set(ylim=(-0.03, 1.03), ylabel=f"share of the top {k} found")
    return Picture(fig, _alt("Precision of the most frequent keys", runs, x))


def looks(names: Iterable[Any]) -> dict[Any, dict[str, Any]]:
    """Keywords for `Axes.plot`. Variants of one mechanism get shades of its colour."""
    families = {
        name: next((own for start, own in _FAMILIES.items() if str(name).startswith(start)), "")
        for name in names
    }
    taken = {style.colour(family) for family in families.values() if family}
    spare = cycle(pair for pair in zip(_SPARE, "Dov<>", strict=True) if pair[0] not in taken)
    found, seen = {}, Counter[str]()
    look: dict[str, Any]
    for name, family in families.items():
        if not family:
            look = dict(zip(("color", "marker"), next(spare), strict=True))
        elif not seen[family]:
            look = style.look(family)
        else:
            marker, dashes, shade = _VARIANTS[(seen[family] - 1) % len(_VARIANTS)]
            rgb = np.array(to_rgb(style.colour(family)))
            rgb = rgb * shade if shade < 1 else 1 - (1 - rgb) * (2 - shade)
            look = {"color": tuple(rgb), "marker": marker, "linestyle": dashes}
        seen[family] += 1
        found[name] = look | {"label": style.literal(name), "markersize": 5}
    return found


def _curves(ax: Axes, runs: pd.DataFrame, x: str, column: str) -> None:
    every = looks(runs.mechanism.unique())
    for place, (name, look) in enumerate(every.items()):
        summary = runs[runs.mechanism == name].groupby("_x")[column].agg(["mean", "min", "max"])
        ax.plot(summary["mean"], **look)
        bars = ax.vlines(summary.index, summary["min"], summary["max"], look["color"], linewidth=1)
        aside = 1.3 * (place - (len(every) - 1) / 2)  # points, so that bars do not hide each other
        bars.set_transform(
            ax.transData + ScaledTranslation(aside / 72, 0, ax.figure.dpi_scale_trans)
        )
    ax.set_xlabel(AXES.get(x, style.literal(x)))
    ticks = runs.groupby("_x")[x].first()
    if runs.attrs["log"]:
        ax.set_xscale("log")
    if runs.attrs["named"]:
        ax.set_xticks(ticks.index, [style.literal(tick) for tick in ticks])
    elif runs.attrs["log"] and len(ticks) <= 7 and ticks.max() < 10**4:
        style.ticks(ax.xaxis, ticks)


def _theory(ax: Axes, runs: pd.DataFrame, column: str) -> None:
    for name, look in looks(runs.mechanism.unique()).items():
        curve = runs[runs.mechanism == name].groupby("_x")[column].mean().dropna()
        if len(curve):
            ax.plot([], [], color=style.BLACK, linewidth=0.7, label="thin lines: theory")
            ax.plot(curve, color=look["color"], linewidth=0.7)


def _checked(results: Any, x: str, needed: list[str]) -> pd.DataFrame:
    """The results with a column `_x` of positions on the axis, if nothing else varies."""
    needed = ["mechanism", "repeat", *needed]
    if not isinstance(results, pd.DataFrame) or not set(needed) <= set(results):
        raise TypeError(f"results must come from run_experiment, with columns {', '.join(needed)}")
    if results.empty:
        raise ValueError("results has no rows: does your selection match any run?")
    settings = [name for name in results.loc[:, :"repeat"] if name not in ("mechanism", "repeat")]
    if x not in settings:
        raise ValueError(f"x must be one of the settings {', '.join(settings)}, got {x!r}")
    for name in settings:
        if results.groupby(["mechanism", x])[name].nunique().max() > 1:
            raise ValueError(
                f"results vary in {name} as well as {x}, and averaging would hide it; choose one, "
                f"as in results[results[{name!r}] == {results[name].tolist()[0]!r}]"
            )
    named = results[x].dtype.kind not in "iuf"
    runs = results.assign(_x=pd.factorize(results[x])[0] if named else results[x])
    wide = not named and x != "epsilon" and 0 < 20 * results[x].min() <= results[x].max()
    runs.attrs.update(named=named, log=wide)
    return runs


def _alt(what: str, runs: pd.DataFrame, x: str) -> str:
    names = ", ".join(map(str, runs.mechanism.unique()))
    return (
        f"{what} against {AXES.get(x, x)}, for {names}. Bars span {runs['repeat'].nunique()} "
        "repeats, and a thick grey line marks what can be had without asking anybody."
    )
