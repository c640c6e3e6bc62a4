"""Lesson 1: Laplace noise on counts, histograms and clipped sums."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from pckv_lib.classroom.figures import Draw, explorer, still
from pckv_lib.classroom.widgets import controls, style
from pckv_lib.data import datasets
from pckv_lib.mechanisms.laplace import Laplace

__all__ = ["clipping", "noise_density", "noisy_histogram", "tail_check"]

_NOISE = style.colour("Laplace")


@explorer()
def noise_density(ax: Axes, /) -> Draw:
    """The Laplace density, a sharp peak at zero that flattens and widens as b grows."""
    ax.set(xlim=(-25, 25), ylim=(0, 0.52), xlabel="noise (in the answer's units)", ylabel="density")
    noise = np.linspace(-25, 25, 501)
    ax.plot(noise, np.exp(-abs(noise)) / 2, **style.look("reference", label="b = 1"))

    def draw(
        epsilon: float = controls.epsilon(0.5, low=0.25, high=1.0),
        sensitivity: int = controls.slider("sensitivity Δf", [1, 2, 3, 4], 2),
    ) -> str:
        b = Laplace(epsilon, sensitivity).scale
        density, reach = np.exp(-abs(noise) / b) / (2 * b), b * np.log(20)
        middle = abs(noise) <= reach
        ax.fill_between(
            noise[middle], density[middle], color=_NOISE, alpha=0.2, lw=0, label="middle 95%"
        )
        ax.vlines([-reach, reach], 0, 0.05, color=_NOISE, linewidth=1)
        ax.plot(noise, density, **style.line("Laplace", label="b = Δf/ε"))
        return (
            f"The scale is b = {sensitivity}/{epsilon:g} = {b:.3g} and the variance is "
            f"{2 * b**2:.3g}. The noise is within ± {reach:.1f} in 95% of releases"
            f"{', which is wider than the picture' if reach > 25 else ''}."
        )

    return draw


@still(height=3.0)
def tail_check(ax: Axes, /, errors: ArrayLike, b: float) -> None:
    """Simulated tail probabilities against theory, a line on a log scale."""
    sizes, t = np.abs(np.asarray(errors)), np.linspace(0, 7 * b, 15)
    ax.plot(t, np.exp(-t / b), **style.line("truth", label="theory: exp(−t/b)"))
    shares = [np.mean(sizes > size) for size in t]
    ax.plot(t, shares, **style.points("Laplace", label="simulation"))
    ax.set(yscale="log", xlabel="size of error t (workers)", ylabel="share of errors beyond ± t")


@explorer(width_ratios=[3, 2])
def noisy_histogram(left: Axes, right: Axes, /) -> Draw:
    """A histogram of years of education with its noisy counts, and the error in each bin."""
    years, education = np.arange(6, 21), datasets.workers().education.to_numpy()
    for ax in (left, right):
        ax.set(xlim=(5, 21), xticks=years[::2], xlabel="years of education")
        ax.axhline(0, color=style.GREY, linewidth=0.8)
    left.set(ylim=(-25, 60), ylabel="count (% of the n workers)")
    right.set(ylim=(-50, 50), ylabel="released − true count (workers)")

    def draw(
        epsilon: float = controls.epsilon(0.2, low=0.15, high=5.0),
        n: int = controls.count("workers n", 500, 200, len(datasets.workers())),
        run: int = controls.slider("run", range(1, 10)),
    ) -> str:
        counts = np.bincount(education[:n], minlength=21)[6:]
        released = np.asarray(Laplace(epsilon).release(counts, rng=run))
        errors = released - counts
        style.bars(left, years, 100 * counts / n, color=style.LIGHT, label="true")
        left.plot(years, 100 * released / n, "D", color=_NOISE, ms=5, label="released")
        style.bars(right, years, errors, width=0.5, color=_NOISE)
        worst = abs(errors).max()
        return (
            f"The largest error is {worst:.1f} workers, or {100 * worst / n:.2g}% of the "
            f"{n:,}. Negative counts: {np.sum(released < 0)} of 15."
        )

    return draw


@explorer(width_ratios=[2, 3])
def clipping(left: Axes, right: Axes, /) -> Draw:
    """The earnings with the clipping bound, and the error of their sum against the bound: bias
    falls, the standard error rises, and the total has a minimum between.
    """
    bounds, edges = np.arange(5, 151), np.arange(0, 80, 5)
    earnings = datasets.workers().earnings.to_numpy()
    left.set(xlim=(0, 155), ylim=(0, 36), xlabel="earnings (dollars an hour)")
    left.set_ylabel("workers (%)")
    right.set(xlim=(0, 155), ylim=(1e-3, 150), yscale="log", ylabel="error (% of true total)")
    right.set_xlabel("clipping bound U (dollars an hour)")
    style.ticks(right.yaxis, [0.001, 0.01, 0.1, 1, 10, 100])

    def draw(
        epsilon: float = controls.epsilon(0.5, high=5.0),
        bound: int = controls.slider("bound U", range(5, 151, 5), 80),
        n: int = controls.count("workers n", 1000, 100, len(datasets.workers())),
    ) -> str:
        values = np.sort(earnings[:n])
        running = np.append(0, values.cumsum())
        below = np.searchsorted(values, bounds)
        bias = 100 * (1 - (running[below] + (n - below) * bounds) / running[-1])
        spread = 100 * np.sqrt(2) * bounds / epsilon / running[-1]
        total, at = np.hypot(bias, spread), bound - bounds[0]
        best = total.argmin()
        shares = 100 * np.diff(np.searchsorted(values, edges)) / n
        style.bars(left, edges[:-1] + 2.5, shares, width=4.5, color=style.LIGHT)
        left.plot([bound] * 2, [0, 36], color=style.BLACK, linewidth=1)
        right.plot(bounds, total, color=style.SKY, linewidth=5, alpha=0.5, label="total error")
        right.plot(bounds, np.maximum(bias, 1e-9), "--", color=style.WINE, label="bias")
        right.plot(bounds, spread, color=_NOISE, label="standard error")
        right.plot(bounds[best], total[best], "*", color=style.RED, ms=11, label="best U")
        right.plot(bound, total[at], "o", color=style.BLACK, label="your U")
        return (
            f"U = {bound} clips {np.sum(values > bound):,} of the {n:,} "
            f"workers. Bias {bias[at]:.3f}%, standard error {spread[at]:.3f}%, total error "
            f"{total[at]:.3f}%. The least error is {total[best]:.3f}%, at U = {bounds[best]}."
        )

    return draw
