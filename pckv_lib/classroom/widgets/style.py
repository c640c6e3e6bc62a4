"""One look for every figure: Okabe and Ito's colour-blind-safe palette, and a second cue."""

from collections.abc import Collection
from functools import partial
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from pckv_lib.classroom.widgets import fonts

BLACK, GREY, LIGHT = "#000000", "#777777", "#d0d0d0"
ORANGE, SKY, GREEN, BLUE = "#e69f00", "#56b4e9", "#009e73", "#0072b2"
RED, PINK, INDIGO, OLIVE, WINE = "#d55e00", "#cc79a7", "#332288", "#999933", "#882255"
WIDTH, HEIGHT, DPI = 8.0, 3.6, 100

_LOOKS = {
    "truth": (BLACK, "x", "-"),
    "reference": (GREY, "", ":"),
    "mistake": (WINE, "X", "--"),
    "Laplace": (INDIGO, "D", "-"),
    "Gaussian": (GREEN, "h", "--"),
    "GRR": (ORANGE, "o", "-"),
    "SUE": (OLIVE, "v", ":"),
    "OUE": (SKY, "s", "--"),
    "OLH": (PINK, "d", "-."),
    "PCKV-UE": (BLUE, "s", "-"),
    "PCKV-GRR": (RED, "o", "--"),
    "Collision": (INDIGO, "h", "-"),
    "PrivKVM": (GREEN, "^", "-."),
    "KVUE": (PINK, "P", ":"),
}


def colour(name: str) -> str:
    """The colour that a mechanism, the "truth", a "reference" or a "mistake" has throughout."""
    return _LOOKS[name][0]


def look(name: str, **changes: Any) -> dict[str, Any]:
    """Its colour, marker, line style and label, as keywords for `Axes.plot`."""
    keys = "color", "marker", "linestyle", "label"
    return dict(zip(keys, (*_LOOKS[name], name), strict=True)) | changes


line, points = partial(look, marker=""), partial(look, linestyle="")


def figure(height: float = HEIGHT) -> Figure:
    """A blank figure that pyplot knows nothing about."""
    fig = Figure((WIDTH, height), dpi=DPI, facecolor="white", layout="constrained")
    FigureCanvasAgg(fig)
    return fig


def literal(label: Any) -> str:
    """A user's label as plot text.

    matplotlib would read `$5 & $10` as a formula, and leave `_mine` out of the legend.
    """
    text = str(label).replace("$", r"\$")
    return "\N{ZERO WIDTH SPACE}" * text.startswith("_") + text


def ticks(axis: Axis, places: Collection[float], spec: str = "g") -> None:
    """Only these ticks, as plain numbers, where a log axis would show powers of ten."""
    axis.set_ticks(list(places), [format(place, spec) for place in places])
    axis.set_ticks([], minor=True)


def bars(
    ax: Axes, x: ArrayLike, heights: ArrayLike, width: float = 0.8, **keywords: Any
) -> PolyCollection:
    """Like `ax.bar`, but one artist for all the bars, which draws many times faster."""
    centre, top = np.broadcast_arrays(np.asarray(x, float), np.asarray(heights, float))
    xs = centre[:, None] + width * np.array([-0.5, -0.5, 0.5, 0.5])
    ys = top[:, None] * np.array([0, 1, 1, 0])
    collection = PolyCollection(list(np.stack([xs, ys], axis=-1)), **keywords)
    collection.sticky_edges.y.append(0)
    ax.add_collection(collection)
    ax.autoscale_view()
    return collection


def labelled(fig: Figure) -> dict[str, Any]:
    """One artist for each label used in the figure."""
    found: dict[str, Any] = {}
    for ax in fig.axes:
        for handle, label in zip(*ax.get_legend_handles_labels(), strict=True):
            found.setdefault(label, handle)
    return found


def finish(fig: Figure) -> Any:
    """Drop the axes' boxes and, unless the figure has a legend, add and return one below it."""
    for ax in fig.axes:
        if ax.get_label() != "<colorbar>":
            ax.spines[["top", "right"]].set_visible(False)
        ax.get_xticklabels(), ax.get_yticklabels()  # ticks have no text until asked
    fonts.provide([fig], fig)
    entries = labelled(fig)
    if not entries or fig.legends or any(ax.get_legend() for ax in fig.axes):
        return None
    for columns in range(min(len(entries), 6), 0, -1):
        legend = fig.legend(
            entries.values(), entries, loc="outside lower center", ncols=columns, frameon=False
        )
        fonts.provide([legend], fig)
        if columns == 1 or legend.get_window_extent().width <= fig.bbox.width:
            return legend
        legend.remove()
