"""Figures for lesson 3: generalised randomized response."""

import io
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike
from PIL import Image

from pckv_lib._types import Floats
from pckv_lib.classroom import reopening
from pckv_lib.classroom.figures import Draw, explorer, still
from pckv_lib.classroom.widgets import controls, picture, style
from pckv_lib.data import datasets
from pckv_lib.mechanisms.grr import GRR
from pckv_lib.mechanisms.laplace import Laplace

__all__ = [
    "central_and_local",
    "channel",
    "error_bars",
    "raw_and_corrected",
    "spread",
    "with_still",
]

_YOUNGEST, _AGES = 21, 44


@explorer()
def channel(grid: Axes, rows: Axes, /, d: int = 4) -> Draw:
    """GRR's channel matrix, darkest on the diagonal, beside a bar chart of two of its rows."""
    most = 8
    ticks, limits = range(most), (-0.5, most - 0.5)
    grid.set(xlim=limits, ylim=limits[::-1], xticks=ticks, yticks=ticks)
    grid.set(xlabel="report y", ylabel="true value x", title="Probability of y given x")
    rows.set(xlim=limits, ylim=(0, 1), xticks=ticks, title="The first two rows")
    rows.set(xlabel="report y", ylabel="probability of the report")
    shade: dict = {"cmap": "Oranges", "vmin": -0.1, "vmax": 1}
    key = grid.scatter([], [], c=[], **shade)
    grid.figure.colorbar(key, ax=grid, boundaries=np.linspace(0, 1, 51), ticks=[0, 0.5, 1])

    def draw(
        epsilon: float = controls.epsilon(),
        d: int = controls.slider("values d", range(2, most + 1), d),
    ) -> str:
        grr, values, edges = GRR(epsilon, d), np.arange(d), np.arange(d + 1) - 0.5
        matrix = np.where(np.eye(d), grr.p, grr.q)
        grid.pcolormesh(edges, edges, matrix, edgecolors="white", linewidth=0.5, **shade)
        first = {"facecolor": style.colour("GRR"), "label": "a user who holds 0"}
        second = {"facecolor": "white", "edgecolor": style.BLACK, "label": "a user who holds 1"}
        style.bars(rows, values - 0.2, matrix[0], 0.36, **first)
        style.bars(rows, values + 0.2, matrix[1], 0.36, **second)
        return (
            f"The truth has probability p = {grr.p:.3f} and each lie q = {grr.q:.3g}, so "
            f"p/q = {grr.p / grr.q:.3g}. In all, {1 - grr.p:.1%} of reports are lies."
        )

    return draw


@still(height=3.2, sharey=True)
def raw_and_corrected(
    left: Axes,
    right: Axes,
    /,
    labels: ArrayLike,
    truth: ArrayLike,
    raw: ArrayLike,
    estimate: ArrayLike,
) -> None:
    """The reports' shares are nearly flat, but the corrected estimates follow the true shares."""
    x = np.arange(np.size(labels))
    for ax, title in ((left, "What the collector receives"), (right, "After the correction")):
        style.bars(ax, x, truth, facecolor=style.LIGHT, label="truth")
        ax.set_xticks(x, [style.literal(name) for name in np.asarray(labels)])
        ax.set(xlabel="education (years)", title=title)
        ax.axhline(0, color=style.GREY, linewidth=0.8)
    left.plot(x, raw, "s", color=style.BLACK, fillstyle="none", label="share of reports")
    right.plot(x, estimate, **style.points("GRR", label="estimate"))
    left.set(ylabel="share of workers")
    left.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))


@still(height=3.2)
def spread(bell: Axes, errors: Axes, /, truth: Floats, estimates: Floats, variance: Floats) -> None:
    """Simulated estimates form the predicted bell around the truth, and their standard errors lie
    on the predicted curve, which rises gently with the frequency.

    `estimates` has a row for each run.
    """
    top = int(np.argmax(truth))
    sd, order = np.sqrt(variance), np.argsort(truth)
    theory: dict = {"color": style.BLACK, "label": "theory"}
    bell.hist(estimates[:, top], 35, density=True, color=style.colour("GRR"))
    z = np.linspace(-4, 4, 161)
    density = np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi) / sd[top]
    bell.plot(truth[top] + z * sd[top], density, **theory)
    bell.axvline(truth[top], **style.look("reference", color=style.BLACK, label="true frequency"))
    bell.set(xlabel="estimated frequency", ylabel="density", title="The commonest value")
    errors.plot(truth[order], sd[order], **theory)
    errors.plot(truth, estimates.std(axis=0), **style.points("GRR", label="simulation"))
    errors.set(xlabel="true frequency f", ylabel="standard error", title="Every value")
    errors.set_ylim(0, 1.25 * sd.max())


@explorer(width_ratios=(2, 1))
def error_bars(ages: Axes, errors: Axes, /) -> Draw:
    """A histogram of ages with GRR's estimates and error bars, and the error against d."""
    by_year = np.bincount(datasets.workers().age - _YOUNGEST, minlength=_AGES)
    bands, low, high = (2, 4, 11, 22, 44), -4.0, 9.0
    ages.set(xlim=(_YOUNGEST, _YOUNGEST + _AGES), ylim=(low, high), xlabel="age (years)")
    ages.set(ylabel="% of people per year of age", title="Every band")
    ages.axhline(0, color=style.GREY, linewidth=0.8)
    errors.set(xscale="log", yscale="log", xlim=(1.7, 52), ylim=(1e-6, 5), xlabel="bands d")
    errors.set(ylabel="share of people", title="An average band")
    errors.plot(bands, 1 / np.array(bands), **style.look("reference", label="its share, 1/d"))
    style.ticks(errors.xaxis, bands)

    def draw(
        epsilon: float = controls.epsilon(),
        d: int = controls.slider("bands d", bands, 11),
        n: int = controls.count("users n", 50_000, 1000, 10**9),
        run: int = controls.slider("run", range(1, 21), 1),
    ) -> str:
        width = _AGES // d
        holders = _scaled(by_year.reshape(d, width).sum(axis=1), n)
        grr, truth = GRR(epsilon, d), holders / n
        estimate = grr.estimate(grr.simulate_histogram(holders, rng=run))
        margin = 1.96 * np.sqrt(grr.variance(n, truth))
        x, unit = _YOUNGEST + width * (np.arange(d) + 0.5), 100 / width
        style.bars(ages, x, unit * truth, 0.92 * width, facecolor=style.LIGHT, label="truth")
        y, colour = unit * estimate, style.colour("GRR")
        ages.vlines(x, y - unit * margin, y + unit * margin, color=colour, linewidth=1)
        label = "estimate ± 1.96 standard errors"
        ages.plot(x, y, **style.points("GRR", markersize=4, label=label))
        for outside, edge, arrow in ((y > high, high, "^"), (y < low, low, "v")):
            look: dict = {"color": style.BLACK, "markersize": 4, "clip_on": False}
            if outside.any():
                ages.plot(x[outside], np.full(outside.sum(), edge), arrow, **look)
        curve = [np.sqrt(GRR(epsilon, size).variance(n, 1 / size)) for size in bands]
        errors.plot(bands, curve, color=colour, label="its standard error")
        errors.plot(d, curve[bands.index(d)], "o", color=colour)
        off = np.sum((y > high) | (y < low))
        return (
            f"An average band holds {1 / d:.1%} of people, with a standard error of "
            f"{float(f'{100 * curve[bands.index(d)]:.2g}'):g} points. "
            f"{np.sum(abs(estimate - truth) <= margin)} of {d} error bars cover the truth."
            + (f" Black arrows mark estimates off the chart ({off})." if off else "")
        )

    return draw


@explorer()
def central_and_local(ax: Axes, /, d: int = 12) -> Draw:
    """Error against n on log scales: the central line falls twice as steeply as the local."""
    sizes = 10 ** np.arange(1, 10)
    ax.set(xscale="log", yscale="log", xlim=(7, 1.5e9), ylim=(1e-10, 300))
    ax.set(xlabel="users n", ylabel="standard error of a share")
    ax.axhline(0.01, **style.look("reference", label="one percentage point"))

    def draw(
        epsilon: float = controls.epsilon(high=4.0), d: int = controls.count("values d", d, 2, 1000)
    ) -> str:
        grr, laplace = GRR(epsilon, d), Laplace(epsilon, sensitivity=2)
        local, central = np.sqrt(grr.variance(1, 1 / d)), np.sqrt(laplace.variance)
        ax.plot(sizes, local / np.sqrt(sizes), **style.look("GRR", label="local: GRR"))
        ax.plot(sizes, central / sizes, **style.look("Laplace", label="central: Laplace"))
        return (
            f"A standard error of one percentage point takes {np.ceil(central / 0.01):,.0f} "
            f"users with a trusted curator, and {np.ceil((local / 0.01) ** 2):,.0f} without."
        )

    return draw


def with_still(widget: widgets.Widget, image: widgets.Image) -> "_WithStill":
    """A plain widget, with what `image` shows as its stored picture for readers with no kernel."""
    return _WithStill(widget, image)


@dataclass(frozen=True, repr=False)
class _WithStill:
    widget: widgets.Widget
    image: widgets.Image

    def __repr__(self) -> str:
        return "The same picture, drawn with plain ipywidgets."

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        shown = Image.open(io.BytesIO(self.image.value)).convert("RGB")
        small_print = "Still picture. This slider works only in a running notebook."
        stored = picture.png(picture.with_footer(shown, "", small_print))
        data, metadata = picture.bundle(stored, repr(self), repr(self))
        return data | reopening.view(self.widget), metadata


def _scaled(counts: np.ndarray, n: int) -> np.ndarray:
    """Whole numbers that add up to n, in the proportions of `counts`."""
    return np.diff(np.rint(n * np.cumsum(counts) / counts.sum()).astype(np.int64), prepend=0)
