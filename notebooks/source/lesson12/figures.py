"""Figures for lesson 12: hashing."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from pckv_lib.classroom.figures import Draw, explorer, still
from pckv_lib.classroom.widgets import controls, style
from pckv_lib.mechanisms.hashing.collision import Collision
from pckv_lib.mechanisms.hashing.family import best_buckets, hashed, noise
from pckv_lib.mechanisms.pckv_grr import PCKVGRR
from pckv_lib.mechanisms.pckv_ue import PCKVUE

__all__ = ["buckets", "number_of_buckets", "theory_and_simulation", "winners"]

_KINDS = {"Collision": Collision, "PCKV-GRR": PCKVGRR, "PCKV-UE": PCKVUE}
_RING: dict[str, Any] = {"color": style.BLACK, "fillstyle": "none", "markersize": 17}


@explorer()
def number_of_buckets(ax: Axes, /) -> Draw:
    """The base variance against the number of buckets, with the chosen and the best marked."""
    ax.set(xscale="log", yscale="log", xlim=(1.7, 700), ylim=(5e-3, 1e5))
    ax.set(xlabel="buckets g", ylabel="n × base variance, nV₀")

    def draw(
        epsilon: float = controls.epsilon(5.0),
        g: int = controls.slider("buckets g", [2, 3, 4, 6, 10, 21, 40, 100, 200, 500], 10),
    ) -> str:
        every = np.unique(np.geomspace(2, 700, 120).round())
        line = style.line("OLH", label="every number of buckets")
        ax.plot(every, noise(epsilon, 1, every), **line)
        best = best_buckets(epsilon)
        least, here = (noise(epsilon, 1, count) for count in (best, g))
        ax.plot(best, least, **style.points("OLH", label="the best"))
        ax.plot(g, here, "o", label="your choice", **_RING)
        return (
            f"With {g} buckets, nV₀ is {here:,.3f}. "
            f"The best number is {best:,}, with nV₀ = {least:,.3f}."
        )

    return draw


@explorer(nrows=2, sharex=True, height_ratios=[1, 2.5])
def buckets(items: Axes, chances: Axes, /) -> Draw:
    """A user's items fall into twelve buckets. Bars show each bucket's chance to be sent."""
    padding, t = 4, 12
    items.set(ylim=(0.3, 4.7), yticks=[], ylabel="items", title="ℓ = 4 and t = 12 buckets")
    chances.set(xlim=(-0.6, t - 0.4), xticks=range(t), ylim=(0, 0.27))
    chances.set(xlabel="bucket", ylabel="probability")

    def draw(
        epsilon: float = controls.epsilon(),
        held: int = controls.slider("items held", range(padding + 1), padding),
        seed: int = controls.slider("seed", range(1, 9), 1),
    ) -> str:
        places = hashed(seed, 2 * np.arange(held), t)
        stacked = [np.sum(places[: i + 1] == place) for i, place in enumerate(places)]
        items.plot(places, stacked, "o", color=style.BLACK, markersize=7)
        hit, omega = np.unique(places), padding * np.exp(epsilon) + t - padding
        p, k = np.exp(epsilon) / omega, len(hit)
        rest, others = (1 - k * p) / (t - k), np.setdiff1d(range(t), hit)
        style.bars(chances, hit, p, color=style.colour("Collision"), label="hit")
        style.bars(chances, others, rest, color=style.LIGHT, label="empty")
        chances.axhline(p, color=style.BLACK, linestyle="--", label="$e^ε/Ω$")
        chances.axhline(1 / omega, color=style.BLACK, linestyle=":", label="$1/Ω$")
        return (
            f"Items: {held}. Buckets hit: {k}. An empty bucket has probability {rest:.3g}. "
            f"The lines are at {1 / omega:.3g} and {p:.3g}, and their ratio is e^ε."
        )

    return draw


@explorer()
def winners(ax: Axes, /) -> Draw:
    """A map over the number of keys and the padding, marked with the most accurate mechanism."""
    sizes, paddings = [10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000], [1, 2, 3, 5, 8, 10]
    grid = np.array([(d, padding) for d in sizes for padding in paddings])

    def variances(epsilon: float, d: int, padding: int) -> list[float]:
        return [float(kind(epsilon, d, padding).frequency_variance(1)) for kind in _KINDS.values()]

    ax.set(xscale="log", xlim=(7, 14_000), ylim=(0, 11), yticks=paddings)
    ax.set(xlabel="keys d", ylabel="padding ℓ", title="Which has the least base variance")

    def draw(
        epsilon: float = controls.epsilon(),
        d: int = controls.slider("keys d", sizes, 1000),
        padding: int = controls.slider("padding ℓ", paddings, 8),
    ) -> str:
        best = np.array([np.argmin(variances(epsilon, *point)) for point in grid.tolist()])
        for place, name in enumerate(_KINDS):
            fill = "left" if name == "PCKV-GRR" else "full"  # its marker is like Collision's
            ax.plot(*grid[best == place].T, **style.points(name, markersize=10, fillstyle=fill))
        ax.plot(d, padding, "o", label="your setting", **_RING)
        here = zip(_KINDS, variances(epsilon, d, padding), strict=True)
        return "nV₀: " + ", ".join(f"{name} {x:,.3f}" for name, x in here) + "."

    return draw


@still()
def theory_and_simulation(ax: Axes, /, runs: pd.DataFrame) -> None:
    """Simulated errors lie on the predicted curves. Collision's are the lowest of the three."""
    for name, own in runs.groupby("mechanism", sort=False):
        errors = own.groupby("epsilon")[["frequency_theory", "frequency_mse"]].mean()
        ax.plot(errors.frequency_theory, **style.line(str(name), label=None))
        ax.plot(errors.frequency_mse, **style.points(str(name)))
    ax.set(yscale="log", xlabel="privacy budget ε", ylabel="mean squared error of a frequency")
    ax.set(title="Lines: theory. Points: simulation.")
