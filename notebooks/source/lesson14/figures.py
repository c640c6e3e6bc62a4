"""Lesson 14: which choice is named, and where the sparse vector stops."""

from functools import cache

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy.special import softmax

from pckv_lib._types import Floats, Ints
from pckv_lib.classroom.figures import Draw, explorer, still
from pckv_lib.classroom.widgets import controls, style
from pckv_lib.data import datasets

__all__ = ["chances", "measured_stops", "threshold"]

LEVELS, THRESHOLD = np.arange(100, 49, -1), 200
_UNIT = np.linspace(-20, 20, 1001)  # Laplace noise of scale 1, for integrating over it
_MASS = softmax(-abs(_UNIT))
_LEVEL = "level (dollars an hour), as asked"


def _below(u: Floats) -> Floats:
    """The chance that Laplace noise of scale 1 is below u."""
    tail = np.exp(-abs(u)) / 2
    return np.where(u < 0, tail, 1 - tail)


def largest_chances(scores: Ints, scale: float) -> Floats:
    """The chance that each score is the largest, after Laplace noise on all."""
    leads = (scores[:, None] - scores)[..., None] / scale
    beats = _below(leads + _UNIT)
    beats[np.diag_indices(len(scores))] = 1
    return np.average(beats.prod(axis=1), axis=1, weights=_MASS)


def stop_chances(scores: Ints, epsilon: float) -> Floats:
    """The chance that the sparse vector's first "above" comes at each score."""
    # In units of the scores' scale, 4/ε, the threshold has scale 1/2.
    below = _below(_UNIT / 2 - epsilon * scores[:, None] / 4)
    still_going = np.average(below.cumprod(axis=0), axis=1, weights=_MASS)
    return -np.diff(still_going, prepend=1)


@cache
def richer() -> Ints:
    """How many workers earn more than each level."""
    return (datasets.workers().earnings.to_numpy() > LEVELS[:, None]).sum(axis=1)


@explorer()
def chances(ax: Axes, /) -> Draw:
    """The chance that each diagnosis is named by the exponential mechanism, and by the largest of
    ten noisy counts.
    """
    data = datasets.diagnoses()
    counts = np.bincount(data.pair_keys[data.to_units(data.pair_values) >= 80])
    order, places = np.argsort(-counts), np.arange(data.d)
    counts, names = counts[order], [data.keys[key] for key in order]
    labels = [f"{name} ({count})" for name, count in zip(names, counts, strict=True)]
    ax.set_xticks(places, labels, rotation=30, ha="right")
    ax.set(xlim=(-0.6, data.d - 0.4), ylim=(0, 1.05), ylabel="chance of being named")
    ax.set_xlabel("diagnosis (true count)")

    def draw(epsilon: float = controls.epsilon(0.05, low=0.01, high=1.0)) -> str:
        chosen, largest = softmax(epsilon * counts / 2), largest_chances(counts, data.d / epsilon)
        style.bars(ax, places, chosen, color=style.SKY, label="exponential mechanism")
        ax.plot(places, largest, **style.points("Laplace", label="largest of ten published counts"))
        return (
            f"The exponential mechanism names {names[0]} with probability {chosen[0]:.0%}. Ten "
            f"counts with noise of scale {data.d / epsilon:,.0f} name it with {largest[0]:.0%}."
        )

    return draw


@explorer()
def threshold(left: Axes, right: Axes, /) -> Draw:
    """One simulated run of the sparse vector against its noisy threshold, and the chance that a
    run stops at each level.
    """
    counts = richer()
    first = int(np.argmax(counts >= THRESHOLD))
    left.set(xlim=(101, 49), ylim=(-400, 700), xlabel=_LEVEL, ylabel="workers who earn more")
    right.set(xlim=(101, 49), ylim=(0, 1.03), xlabel=_LEVEL, ylabel="chance of stopping here")
    left.plot(LEVELS, counts, **style.line("truth", label="true count"))
    right.axvline(LEVELS[first], **style.line("reference", label="true count reaches 200"))

    def draw(
        epsilon: float = controls.epsilon(0.2, low=0.03, high=1.0),
        run: int = controls.slider("run", range(1, 11), 1),
    ) -> str:
        noise = np.random.default_rng(run).laplace(size=len(counts) + 1) / epsilon
        bar, noisy = THRESHOLD + 2 * noise[0], counts + 4 * noise[1:]
        above = np.flatnonzero(noisy >= bar)[:1]
        asked = above[0] if above.size else len(counts)
        left.plot(LEVELS[[0, -1]], [bar, bar], "--", color=style.GREEN, label="noisy threshold")
        left.plot(LEVELS[:asked], noisy[:asked], **style.points("Laplace", ms=3, label="below"))
        left.plot(LEVELS[above], noisy[above], "^", color=style.RED, ms=9, label="above")
        stops = stop_chances(counts - THRESHOLD, epsilon)
        style.bars(right, LEVELS, stops, color=style.SKY)
        end = f"stops at {LEVELS[asked]} dollars" if above.size else "never stops"
        return (
            f"This run {end}. Of all runs, {stops[:first].sum():.0%} stop too early, "
            f"{stops[first]:.0%} at {LEVELS[first]} dollars, and "
            f"{1 - stops[: first + 1].sum():z.0%} go on too long."
        )

    return draw


@still(height=3.0)
def measured_stops(ax: Axes, /, stops: ArrayLike, epsilon: float) -> None:
    """The share of simulated runs that stop at each level, against the proof's integral."""
    shares = (np.asarray(stops) == LEVELS[:, None]).mean(axis=1)
    theory = stop_chances(richer() - THRESHOLD, epsilon)
    style.bars(ax, LEVELS, theory, color=style.SKY, label="theory")
    ax.plot(LEVELS, shares, **style.points("Laplace", ms=4, label="simulation"))
    ax.set(xlim=(101, 49), xlabel=_LEVEL, ylabel="share of runs that stop here")
