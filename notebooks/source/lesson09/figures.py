"""Lesson 9: the paper's evaluation."""

from functools import cache, partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from pckv_lib.analysis import scores
from pckv_lib.analysis.experiments import paper_mechanisms, run_experiment
from pckv_lib.classroom import plots
from pckv_lib.classroom.figures import Draw, explorer
from pckv_lib.classroom.widgets import controls, style
from pckv_lib.data.datasets import synthetic

__all__ = ["errors", "top_keys"]

_USERS = 10**6
_SIZES = (50, 100, 200, 500, 1000, 2000)


@explorer(height=4.0, sharey=True)
def errors(
    left: Axes, right: Axes, /, results: pd.DataFrame | None = None, epsilon: float | None = None
) -> Draw:
    """Each mechanism's mean squared error against ε and against the number of keys.

    With no `results` it runs a small experiment.
    """
    if results is None:
        grid = {"epsilon": (0.1, 1, 3, 6), "d": (50, 100, 500, 2000)}
        data = partial(synthetic, _USERS, rng=0)
        results = run_experiment(data, paper_mechanisms(), grid, 3, top=20, rng=0, progress=False)
    epsilons, sizes = (sorted(set(results[name].tolist())) for name in ("epsilon", "d"))
    looks = plots.looks(results.mechanism.unique())
    names, colours = list(looks), [look["color"] for look in looks.values()]
    cells = pd.MultiIndex.from_product([names, epsilons, sizes])
    runs = results.groupby(["mechanism", "epsilon", "d"])
    parts = ("mse", "mean"), ("mse", "min"), ("mse", "max"), ("floor", "mean")

    @cache
    def table(what: str) -> np.ndarray:
        """Indexed [part, mechanism, ε, d]."""
        columns = [runs[f"{what}_{part}"].agg(summary).reindex(cells) for part, summary in parts]
        return np.reshape(columns, (-1, *cells.levshape))

    left.set(xlim=(0, 1.04 * epsilons[-1]), yscale="log", xlabel=plots.AXES["epsilon"])
    right.set(xlim=(sizes[0] / 1.2, sizes[-1] * 1.2), xscale="log", xlabel=plots.AXES["d"])
    style.ticks(right.xaxis, sizes, ",")

    def draw(
        epsilon: float = controls.slider("ε", epsilons, epsilon),
        d: int = controls.slider("keys d", sizes, sizes[min(1, len(sizes) - 1)]),
        what: str = controls.choice("error of", ["mean", "frequency"]),
    ) -> str:
        every, row, column = table(what), epsilons.index(epsilon), sizes.index(d)
        if left.get_ylabel() != plots.ERRORS[what]:
            limits = np.nanmin(every[every > 0]) / 2, np.nanmax(every) * 2
            left.set(ylim=limits, ylabel=plots.ERRORS[what])
        for ax, xs, here, (mean, low, high, floor) in (
            (left, epsilons, epsilon, every[:, :, :, column]),
            (right, sizes, d, every[:, :, row]),
        ):
            ax.plot([here, here], left.get_ylim(), color=style.BLACK, linewidth=0.6, zorder=1)
            ax.plot(xs, floor[0], zorder=1, **plots.FLOOR)
            ends = np.stack(np.broadcast_arrays(xs, low, xs, high), axis=-1).reshape(-1, 2, 2)
            each = [colour for colour in colours for _ in xs]
            bars = LineCollection(list(ends), colors=each, linewidths=1)
            ax.add_collection(bars, autolim=False)  # much quicker than vlines on log axes
            for curve, look in zip(mean, looks.values(), strict=True):
                ax.plot(xs, curve, **look)
        mean, _, _, floor = every[:, :, row, column]
        return (
            f"Left: d = {d:,}. Right: ε = {epsilon:g}. At the upright lines, the lowest MSE is "
            f"{names[mean.argmin()]}'s {mean.min():.2g}, and the floor is {floor[0]:.2g}."
        )

    return draw


@explorer()
def top_keys(ax: Axes, /) -> Draw:
    """Estimated frequencies by true rank, with the keys chosen as most frequent marked."""
    populations = {d: synthetic(_USERS, d, rng=0) for d in _SIZES}
    makers, ceiling = paper_mechanisms(), 0.05
    del makers["PrivKVM 1r5v"]  # virtual rounds leave the frequencies as they are
    ax.set(xscale="log", xlim=(0.9, 2200), ylim=(-0.002, ceiling + 0.002))
    ax.set(xlabel="a key's true rank (1 is the most frequent)")
    ax.set(ylabel="frequency (share of users)")
    ranks = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000]
    ax.set_xticks(ranks, [f"{rank:,}" for rank in ranks])

    def draw(
        epsilon: float = controls.epsilon(3.0),
        d: int = controls.slider("keys d", _SIZES, 100),
        k: int = controls.slider("top", [5, 10, 20, 30, 40], 10),
        mechanism: str = controls.choice("mechanism", list(makers)),
    ) -> str:
        data = populations[d]
        order = scores.scored_keys(data)
        truth, rank = data.frequency[order], np.arange(1, d + 1)
        estimate = makers[mechanism](epsilon, d).collect(data, 0).frequency[order]
        chosen, shown = scores.most_frequent(estimate, k, 0), np.clip(estimate, 0, ceiling)
        right, wrong = chosen[truth[chosen] >= truth[k - 1]], chosen[truth[chosen] < truth[k - 1]]
        ax.axvline(k + 0.5, **style.look("reference", label="end of the true top"))
        ax.plot(rank, shown, ".", color="#aaaaaa", markersize=3, label="estimates")
        ax.plot(rank, truth, **style.line("truth"))
        colour = plots.looks([mechanism])[mechanism]["color"]
        ax.plot(rank[right], shown[right], "o", color=colour, label="rightly chosen")
        ax.plot(rank[wrong], shown[wrong], **style.points("mistake", label="wrongly chosen"))
        outside = np.count_nonzero(shown != estimate)
        return (
            f"Rightly chosen: {len(right)} of {k}. The precision is "
            f"{len(right) / k:.0%}, where guessing scores {k / d:.1%}."
            + (f" Estimates off the scale ({outside:,}) are drawn at its edge." * bool(outside))
        )

    return draw
