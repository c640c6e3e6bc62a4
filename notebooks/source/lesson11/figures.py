"""Lesson 11: a padding chosen privately, shrinkage, error bars, and repeated collection."""

from dataclasses import replace
from functools import cache

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from pckv_lib._types import Floats
from pckv_lib.analysis.padding import choose_padding
from pckv_lib.classroom.figures import Draw, explorer, still
from pckv_lib.classroom.widgets import controls, style
from pckv_lib.classroom.widgets.comparison import MECHANISMS
from pckv_lib.data import datasets
from pckv_lib.data.kvdata import KVData
from pckv_lib.mechanisms.interface.results import KVIntervals
from pckv_lib.mechanisms.pckv import PCKV

__all__ = ["before_and_after", "chosen_padding", "error_bars", "snooping"]

_KEYS = 16


@cache
def _population(name: str) -> KVData:
    """Without values, which frequencies do not depend on: users then fall into few groups."""
    if name == "diagnoses":
        data = datasets.diagnoses()
    else:
        data = datasets.synthetic_sets(3000, _KEYS, name.split()[0], rng=11)
    return replace(data, pair_values=0 * data.pair_values).grouped


def _frequency_mse(mechanisms: list[PCKV], users: KVData, truth: Floats) -> Floats:
    """Each mechanism's exact baseline error on these users, averaged over the keys."""
    errors, drift = (m.predict(users) for m in mechanisms), users.frequency - truth
    return np.mean([(e.frequency_bias + drift) ** 2 + e.frequency_variance for e in errors], axis=1)


@explorer()
def chosen_padding(ax: Axes, /) -> Draw:
    """Frequency error against padding length: the true U-shaped curve, the collector's private
    forecast of it, and a star at the padding chosen.
    """
    ax.set(xlim=(0.5, _KEYS + 0.5), xticks=range(1, _KEYS + 1), yscale="log", ylim=(0.3, 300))
    ax.set(xlabel="padding length ℓ", ylabel="frequency MSE (times the best)")
    style.ticks(ax.yaxis, [0.5, 1, 2, 5, 10, 30, 100])
    ax.axhline(1, color=style.LIGHT, linewidth=1)

    def draw(
        epsilon: float = controls.epsilon(1.0, low=0.25),
        n: int = controls.count("users n", 20_000, 5_000, 10**7),
        run: int = controls.slider("run", range(1, 10)),
        mechanism: str = controls.choice("mechanism", list(MECHANISMS)),
        population: str = controls.choice("population", ["diagnoses", "light tail", "heavy tail"]),
    ) -> str:
        data, kind = _population(population).resample(n, rng=0), MECHANISMS[mechanism]
        paddings = np.arange(1, data.d + 1)
        if ax.get_xlim()[1] != data.d + 0.5:  # only the population menu changes it
            ax.set_xlim(0.5, data.d + 0.5)
        fixed = [kind(epsilon, data.d, padding) for padding in paddings.tolist()]
        truth = _frequency_mse(fixed, data, data.frequency)
        choice = choose_padding(data, epsilon, kind, rng=run)
        [paid] = _frequency_mse([choice.mechanism], choice.remaining, data.frequency)
        best, rule = truth.min(), int(np.searchsorted(np.cumsum(data.size_counts), 0.9 * n))
        ax.plot(paddings, truth / best, **style.look("truth", label="true MSE"))
        forecast = style.line(mechanism, linestyle="--", label="private forecast")
        ax.plot(paddings, choice.forecast.mse / best, **forecast)
        chosen = style.look(mechanism, marker="*", linestyle="", label="chosen, and its cost")
        ax.plot(choice.padding, paid / best, markersize=16, **chosen)
        ax.axvline(rule, **style.look("reference", label="90th percentile of sizes"))
        return (
            f"Chosen ℓ = {choice.padding}; the true best is {truth.argmin() + 1}. "
            f"Counting the users spent, the choice costs {paid / best:.2f} times the best "
            f"error. The 90th percentile, ℓ = {rule}, costs {truth[rule - 1] / best:,.1f} "
            "times." + (" The curve runs off the top." if truth.max() > 300 * best else "")
        )

    return draw


@explorer()
def before_and_after(left: Axes, right: Axes, /) -> Draw:
    """Estimated against true frequencies and means of 100 keys, before and after shrinkage."""
    highest = 5.0  # per cent
    left.set(xlim=(0, 2.2), ylim=(-0.15, highest + 0.15))
    left.set(xlabel="true frequency (%)", ylabel="estimated frequency (%)")
    right.set(xlim=(-1.15, 1.15), ylim=(-1.08, 1.08), yticks=[-1, -0.5, 0, 0.5, 1])
    right.set(xlabel="true mean (scale −1 to 1)", ylabel="estimated mean")
    for ax in left, right:
        ax.axline((0, 0), slope=1, **style.line("truth", linewidth=0.8))

    def draw(
        epsilon: float = controls.epsilon(1.0, low=0.25),
        n: int = controls.count("users n", 100_000, 10_000, 10**7),
        run: int = controls.slider("run", range(1, 10)),
        mechanism: str = controls.choice("mechanism", list(MECHANISMS)),
    ) -> str:
        data = datasets.synthetic(n, 100, rng=0)
        m = MECHANISMS[mechanism](epsilon, 100)
        counts = m.simulate(data, rng=run)
        before, after = m.estimate(counts), m.estimate(counts, "shrinkage")
        hollow: dict = {"color": style.GREY, "marker": "o", "fillstyle": "none", "linestyle": ""}
        solid = style.points(mechanism, label="after: shrinkage")
        errors = []
        for found, look in (before, hollow | {"label": "before: Algorithm 4"}), (after, solid):
            shown = np.minimum(100 * found.frequency, highest)
            left.plot(100 * data.frequency, shown, markersize=4, **look)
            right.plot(data.mean, found.mean, markersize=4, **look)
            misses = [found.frequency - data.frequency, found.mean - data.mean]
            errors.append(np.mean(np.square(misses), axis=1))
        gain, off = errors[0] / errors[1], np.count_nonzero(100 * before.frequency > highest)
        return (
            f"Shrinkage divides the MSE by {gain[0]:,.1f} for frequencies and by {gain[1]:.1f} "
            "for means."
            + (f" Estimates above {highest:g}% are drawn at the top edge." if off else "")
        )

    return draw


@still(sharey=True)
def error_bars(
    left: Axes, right: Axes, /, data: KVData, found: KVIntervals, mechanism: str = "PCKV-GRR"
) -> None:
    """Confidence intervals for each diagnosis. The rarer the diagnosis, the wider its interval for
    mean age, up to the whole range of ages.
    """
    rows = np.argsort(np.argsort(data.frequency))
    frequencies = 100 * np.array([found.frequency_low, found.frequency_high, data.frequency])
    ages = data.to_units([found.mean_low, found.mean_high, data.mean])
    kinds = [
        (found.detected, style.colour(mechanism), "-", f"{found.confidence:.0%} interval"),
        (~found.detected, style.GREY, ":", "not detected"),
    ]
    for ax, (low, high, truth) in (left, frequencies), (right, ages):
        for keys, colour, line, label in kinds:
            if keys.any():
                look: dict = {"color": colour, "linestyle": line, "label": label}
                ax.hlines(rows[keys], low[keys], high[keys], linewidth=3, **look)
        ax.plot(truth, rows, **style.points("truth"))
    left.set_yticks(rows, [style.literal(key) for key in data.keys])
    left.set(xlabel="frequency (%)")
    right.set(xlabel="mean age at diagnosis (years)")


@still()
def snooping(ax: Axes, /, reports: ArrayLike, data: KVData, user: int) -> None:
    """Running counts of the keys in one user's repeated reports. The keys held climb away from all
    the others.
    """
    keys = np.asarray(reports)[:, 0]
    held = [key for key, _ in data.pairs_of(user)]
    for key in range(data.d):
        look = style.look("reference", linestyle="-", linewidth=0.8, label="keys not held")
        if key in held:
            line = ("-", "--", "-.")[held.index(key) % 3]
            look = style.line("PCKV-GRR", linestyle=line, label=style.literal(data.keys[key]))
        ax.plot(np.arange(1, len(keys) + 1), np.cumsum(keys == key), **look)
    ax.set(xlabel="reports from the same user", ylabel="reports that name the key")
