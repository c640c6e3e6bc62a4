"""An explorer of PCKV against the truth, on any data and in that data's own units."""

from collections.abc import Callable
from math import floor, log10
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from pckv_lib import _display as display
from pckv_lib._types import Floats
from pckv_lib.analysis import scores
from pckv_lib.classroom.figures import Draw, explorer
from pckv_lib.classroom.widgets import controls, fonts, style
from pckv_lib.data.kvdata import KVData, checked_data
from pckv_lib.mechanisms.pckv import PCKV
from pckv_lib.mechanisms.pckv_grr import PCKVGRR
from pckv_lib.mechanisms.pckv_ue import PCKVUE

__all__ = ["compare"]

MECHANISMS: dict[str, type[PCKV]] = {"PCKV-UE": PCKVUE, "PCKV-GRR": PCKVGRR}
_PADDINGS = (1, 2, 3, 4, 5, 7, 10, 20, 50, 100, 200, 500, 1000)


@explorer(sharey=True)
def compare(
    left: Axes,
    right: Axes,
    /,
    data: KVData,
    epsilon: float = 2.0,
    show_table: Callable[[str], Any] | None = None,
) -> Draw:
    """True and estimated frequency and mean of the most frequent keys, one row for each.

    The function `show_table` gets the numbers as HTML.
    """
    top = scores.scored_keys(checked_data(data), display.MAX_ROWS)
    top = top[data.frequency[top] > 0]
    if len(top) == 0:
        raise ValueError("data must hold at least one pair, or there is nothing to compare")
    rows, (low, high) = np.arange(len(top)), data.value_range
    frequency, mean = data.frequency[top], data.to_units(data.mean[top])
    edge, sizes = min(1.0, 2 * frequency[0]), data.size_counts
    decimals = max(2, 2 - floor(log10(high - low)))
    constant = (high - low) / 2 * scores.constant_floor(data.mean[top]) ** 0.5

    def in_units(values: Floats) -> list[str]:
        return [f"{value:,.{decimals}f}" for value in values]

    left.set(xlim=(-0.03 * edge, 1.04 * edge), xlabel="frequency (share of users)")
    left.set(ylim=(len(top) - 0.5, -0.5))
    left.set_yticks(rows, [_label(data.keys[key], row + 1) for row, key in enumerate(top)])
    margin = 0.04 * (high - low)
    right.set(xlim=(low - margin, high + margin), xlabel="mean (in the data's own units)")
    for ax, truth in ((left, frequency), (right, mean)):
        ax.plot(truth, rows, **style.points("truth", zorder=3))
        ax.locator_params(axis="x", nbins=5)

    paddings = [stop for stop in _PADDINGS if stop <= 2 * (len(sizes) - 1)]
    typical = min(paddings, key=lambda stop: abs(stop - data.n_pairs / data.n))

    def draw(
        epsilon: float = controls.epsilon(epsilon, high=10.0),
        padding: int = controls.slider("padding ℓ", paddings, typical),
        mechanism: str = controls.choice("mechanism", list(MECHANISMS)),
        run: int = controls.slider("run", range(1, 11), 1),
    ) -> str:
        estimate = MECHANISMS[mechanism](epsilon, data.d, padding).collect(data, run)
        f_hat, m_hat = estimate.frequency[top], data.to_units(estimate.mean[top])
        look = style.points(mechanism)
        for ax, truth, at in ((left, frequency, np.minimum(f_hat, edge)), (right, mean, m_hat)):
            ax.hlines(rows, truth, at, color=look["color"], linewidth=1)
            ax.plot(at, rows, **look)
        beyond = rows[f_hat > edge]
        left.plot(np.full(len(beyond), 1.025 * edge), beyond, ">", color=look["color"])
        if show_table:
            columns = {
                "rank": rows + 1,
                "key": [str(data.keys[key]) for key in top],
                "frequency": frequency,
                "estimated frequency": f_hat,
                "mean": in_units(mean),
                "estimated mean": in_units(m_hat),
            }
            show_table(display.table("The most frequent keys", columns))
        error = (high - low) / 2 * np.mean((estimate.mean - data.mean)[top] ** 2) ** 0.5
        ours, theirs = in_units(np.array([error, constant]))
        return (
            f"Root mean squared error of these means: {ours}, against {theirs} for the best "
            f"constant. Users undercounted because their set is longer than ℓ = {padding}: "
            f"{sizes[padding + 1 :].sum():,} of {data.n:,}."
            + (" An arrow marks a frequency beyond the axis." if len(beyond) else "")
        )

    return draw


def _label(key: Any, rank: int) -> str:
    """The key as plot text, or its rank in the table if its script cannot be drawn."""
    text = " ".join(str(key).split())
    if not fonts.handled(text):
        return f"(rank {rank})"
    return style.literal(text if len(text) <= 24 else text[:23] + "…")
