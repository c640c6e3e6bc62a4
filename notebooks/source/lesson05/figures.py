"""Figures for lesson 5: composition."""

from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from scipy.special import expit, gammaln
from scipy.stats import binom, nbinom

from pckv_lib._types import Floats
from pckv_lib.analysis.composition import compose
from pckv_lib.classroom.figures import Draw, explorer, still
from pckv_lib.classroom.widgets import controls, style

__all__ = ["averaging_attack", "privacy_loss", "three_bounds"]

_BOUNDS: dict[str, dict[str, Any]] = {
    "basic": {"color": style.BLACK, "linestyle": "-"},
    "advanced": {"color": style.RED, "linestyle": "--"},
    "optimal": {"color": style.BLUE, "linestyle": "-."},
}


@explorer()
def averaging_attack(paths: Axes, success: Axes, /) -> Draw:
    """Running averages of noisy answers close in on a secret, and guesses become certain."""
    most, attackers = 10_000, 6
    repeats = controls.count("answers k", 100, 1, most)
    stops = np.array([value for _, value in repeats.options])
    steps = np.union1d(np.geomspace(1, most, 70).round().astype(int), stops)
    noise = np.random.default_rng(0).laplace(size=(most, attackers))
    unit_averages = noise.cumsum(axis=0)[steps - 1] / steps[:, None]
    for ax in (paths, success):
        ax.set(xscale="log", xlim=(0.8, 1.25 * most), xlabel="answers averaged")
    ticks = [-100, -10, -1, 0, 1, 10, 100]
    paths.set_yscale("symlog", linthresh=1)
    paths.set_yticks(ticks, [str(tick).replace("-", "−") for tick in ticks])
    paths.set(ylim=(-700, 700), ylabel="average so far (people)", title="Six attackers")
    paths.axhspan(-700, 0.5, color=style.LIGHT, alpha=0.5, label="wrong guess")
    paths.axhline(1, **style.line("truth", linewidth=1, label="the secret"))
    success.set(ylim=(0.48, 1.02), ylabel="chance of a right guess", title="Their chances")
    success.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    smooth = np.geomspace(1, most, 100)

    def draw(
        epsilon: float = controls.epsilon(0.5, 0.01, 2.0, "ε per answer"), k: int = repeats
    ) -> str:
        seen, colour = steps <= k, style.colour("Laplace")
        averages = 1 + unit_averages[seen] / epsilon
        broken = np.vstack([averages, np.full(attackers, np.nan)]).T.ravel()  # one artist
        paths.plot(np.tile([*steps[seen], np.nan], attackers), broken, color=colour, lw=0.7)
        paths.plot(np.full(attackers, k), averages[-1], "D", color=colour, markersize=4)
        chances = [_averaging_success(epsilon, int(stop)) for stop in stops]
        success.plot(stops, chances, color=colour, label="averaging")
        limit = style.look("reference", label="limit for any attack")
        success.plot(smooth, expit(smooth * epsilon), **limit)
        chance = _averaging_success(epsilon, k)
        success.plot(k, chance, "D", color=colour)
        return (
            f"The average has standard error {np.sqrt(2 / k) / epsilon:.3g}, and the guess "
            f"is right {chance:.1%} of the time. Budget spent: kε = {k * epsilon:,g}."
        )

    return draw


@still(height=3.2)
def privacy_loss(ax: Axes, /, losses: Floats, epsilon: float, k: int, delta: float) -> None:
    """The privacy loss forms a narrow bell near 0. The optimal and advanced bounds stand in its
    right tail, and the basic bound at the far end.
    """
    lies = np.arange(k + 1)
    loss = (k - 2 * lies) * epsilon
    seen = np.bincount(np.rint((k - losses / epsilon) / 2).astype(int), minlength=k + 1)
    look = {"facecolor": style.colour("GRR"), "label": "simulation"}
    style.bars(ax, loss, seen / len(losses), 1.6 * epsilon, **look)
    exact = binom.pmf(lies, k, expit(-epsilon))
    ax.plot(loss, exact, ".", color=style.BLACK, markersize=4, label="theory")
    for method, line in _BOUNDS.items():
        total = compose(epsilon, k, delta, method)
        ax.axvline(total, label=f"{method}: {total:.2f}", **line)
    ax.set(xlabel=f"privacy loss L of all {k} answers", ylabel="probability")


@explorer()
def three_bounds(total: Axes, share: Axes, /) -> Draw:
    """Three composition bounds against k. Optimal is lowest; advanced beats basic only for many
    releases of small ε.
    """
    releases = controls.count("releases k", 100, 1, 1000)
    stops = [value for _, value in releases.options]
    ks = np.union1d(np.geomspace(1, 1000, 22).round().astype(int), stops)
    for ax in (total, share):
        ax.set(xscale="log", yscale="log", xlim=(0.8, 1250), xlabel="releases k")
    total.set(ylim=(0.004, 3e4), ylabel="total budget ε′")
    ticks = [0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10]
    share.set(ylim=(0.04, 16), ylabel="as a multiple of basic")
    share.set_yticks(ticks, [f"{tick:g}" for tick in ticks])

    def draw(
        epsilon: float = controls.epsilon(0.1, 0.01, 2.0, "ε per release"),
        k: int = releases,
        delta: float = controls.slider("slack δ", [1 / 10**j for j in range(12, 2, -1)], 1e-5),
    ) -> str:
        at, here = ks.tolist().index(k), {}
        for method, line in _BOUNDS.items():
            curve = np.array([compose(epsilon, each, delta, method) for each in ks])
            total.plot(ks, curve, label=method, marker="o", markevery=[at], **line)
            share.plot(ks, curve / (ks * epsilon), marker="o", markevery=[at], **line)
            here[method] = float(curve[at])
        verdict = " Advanced is worse than basic." * (here["advanced"] > here["basic"])
        totals = (f"{method} {value:.2f}" for method, value in here.items())
        return f"Total budget for k = {k:,}: {', '.join(totals)}.{verdict}"

    return draw


def _averaging_success(epsilon: float, k: int) -> float:
    """The exact chance that the average of k Laplace draws of scale 1/ε is below 1/2.

    At scale 1 their sum is G - H, for two Gamma(k) variables. G exceeds x + H when a Poisson
    process has fewer than k points before x + H: a Poisson(x) and a negative binomial number.
    """
    x, (log_factorials, few_after) = k * epsilon / 2, _poisson_tables(k)
    return float(1 - np.exp(np.arange(k) * np.log(x) - x - log_factorials) @ few_after)


@cache
def _poisson_tables(k: int) -> tuple[Floats, Floats]:
    before = np.arange(k)
    return gammaln(before + 1), nbinom.cdf(k - 1 - before, k, 0.5)
