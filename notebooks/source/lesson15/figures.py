"""Lesson 15: three reports of a value, their variances, and the price of the local model."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from pckv_lib.classroom.figures import Draw, explorer, still
from pckv_lib.classroom.widgets import controls, style

__all__ = ["measured_variances", "price", "reports", "variances"]

_LOOKS = {
    "Laplace": style.look("Laplace"),
    "Duchi": style.look("GRR", linestyle="--", label="Duchi"),
    "Piecewise": dict(color=style.GREEN, marker="s", linestyle="-.", label="Piecewise"),
}


def _line(name: str, **changes: Any) -> dict[str, Any]:
    return _LOOKS[name] | {"marker": ""} | changes


def _points(name: str, label: str | None = None) -> dict[str, Any]:
    return _LOOKS[name] | {"linestyle": "", "label": label}


def variance(name: str, v: Any, epsilon: Any) -> Any:
    """The variance of one report of the value v."""
    s = np.exp(epsilon / 2)
    return {
        "Laplace": 8 / epsilon**2 + 0 * v,
        "Duchi": 1 / np.tanh(epsilon / 2) ** 2 - v**2,
        "Piecewise": v**2 / (s - 1) + (s + 3) / (3 * (s - 1) ** 2),
    }[name]


def largest(name: str, epsilon: Any) -> Any:
    """The same, for the worst value."""
    return np.maximum(variance(name, 0, epsilon), variance(name, 1, epsilon))


@explorer()
def reports(left: Axes, middle: Axes, right: Axes, /) -> Draw:
    """The distribution of one value's report under the Laplace, Duchi's and the Piecewise
    mechanism.
    """
    panels = left, middle, right
    for ax, name in zip(panels, _LOOKS, strict=True):
        ax.set(title=name, xlim=(-6, 6), ylim=(0, 1.5), xlabel="report", ylabel="density")
    middle.set(ylim=(0, 1), ylabel="probability")

    def draw(
        epsilon: float = controls.epsilon(low=0.7, high=3.0),
        v: float = controls.slider("value v", np.r_[-1:1.1:0.25].tolist(), 0.5),
    ) -> str:
        s, bound = np.exp(epsilon / 2), 1 / np.tanh(epsilon / 2)
        y = v + np.linspace(-7, 7, 281)
        left.plot(y, epsilon / 4 * np.exp(-epsilon * abs(y - v) / 2), color=style.INDIGO)
        two, chances = np.array([-bound, bound]), (1 + np.array([-v, v]) / bound) / 2
        style.bars(middle, two, chances, width=0.4, color=_LOOKS["Duchi"]["color"])
        edges = np.array([-s - 1, s * v - 1, s * v + 1, s + 1]) / (s - 1)
        heights = np.array([1, s**2, 1]) * (s - 1) / (2 * s * (s + 1))
        right.plot(edges.repeat(2), np.r_[0, heights.repeat(2), 0], color=style.GREEN)
        for ax in panels:
            ax.plot([v, v], [0, 1.5], **style.line("truth", linestyle=":", label="true value"))
        near = heights @ np.diff(edges.clip(v - 0.5, v + 0.5))
        return (
            f"Duchi's reports are ±{bound:.2f}. Within 0.5 of the value are "
            f"{-np.expm1(-epsilon / 4):.0%} of Laplace's reports, "
            f"{chances[abs(two - v) <= 0.5].sum():.0%} of Duchi's and {near:.0%} of Piecewise's."
        )

    return draw


@explorer()
def variances(left: Axes, right: Axes, /) -> Draw:
    """Each mechanism's variance against the value, and its largest variance against ε."""
    values = np.linspace(-1, 1, 41)
    left.set(xlim=(-1, 1), ylim=(0, 2.3), xlabel="value v")
    left.set_ylabel("variance (multiples of Laplace's)")
    right.set(xscale="log", yscale="log", xlim=(0.23, 4.4), ylim=(0.15, 160))
    right.set(xlabel="privacy budget ε", ylabel="largest variance")
    style.ticks(right.xaxis, [0.25, 0.5, 1, 2, 4])
    style.ticks(right.yaxis, [1, 10, 100])

    def draw(epsilon: float = controls.epsilon(low=0.25, high=4.0)) -> str:
        budgets = np.geomspace(0.25, epsilon, 40)  # no further, so that the rest can be predicted
        worst = {name: largest(name, epsilon) for name in _LOOKS}
        for name in _LOOKS:
            left.plot(values, variance(name, values, epsilon) / worst["Laplace"], **_line(name))
            right.plot(budgets, largest(name, budgets), **_line(name))
            right.plot(epsilon, worst[name], **_points(name))
        ranked = (f"{name} {worst[name]:.2f}" for name in sorted(worst, key=worst.__getitem__))
        return f"Largest variances, the best first: {', '.join(ranked)}."

    return draw


@still(height=3.0)
def measured_variances(
    ax: Axes, /, budgets: ArrayLike, measured: Mapping[str, ArrayLike], values: ArrayLike
) -> None:
    """Each mechanism's measured variance against ε, on the curve of its formula."""
    budgets = np.asarray(budgets)
    smooth = np.geomspace(budgets.min(), budgets.max(), 60)
    typical = np.sqrt(np.mean(np.square(values)))  # each variance is linear in v²
    for name, found in measured.items():
        ax.plot(smooth, variance(name, typical, smooth), **_line(name, label=f"{name}, theory"))
        ax.plot(budgets, found, **_points(name, f"{name}, simulated"))
    ax.set(xscale="log", yscale="log", xlabel="privacy budget ε", ylabel="variance of a report")
    style.ticks(ax.xaxis, budgets.tolist())
    style.ticks(ax.yaxis, [0.1, 1, 10, 100])


@explorer()
def price(ax: Axes, /) -> Draw:
    """The largest error of a population's mean against the number of users: Duchi's mechanism, the
    local model's lower bound, and a trusted curator.
    """
    n, workers = np.geomspace(1e3, 1e7, 60), 61_395
    ax.set(xscale="log", yscale="log", xlim=(1e3, 1e7), ylim=(1e-5, 2), xlabel="users n")
    ax.set_ylabel("root of the mean squared error")

    def draw(epsilon: float = controls.epsilon(0.1, low=0.05, high=2.0)) -> str:
        def errors(n: Any) -> tuple[Any, ...]:
            local, noise = 1 / np.tanh(epsilon / 2) / np.sqrt(n), np.sqrt(8) / (epsilon * n)
            return local, local / np.sqrt(32), np.sqrt(1 / n + noise**2), noise

        local, bound, central, noise = errors(n)
        ax.plot(n, local, **_line("Duchi"))
        ax.plot(n, bound, color=style.BLACK, label="local lower bound")
        ax.plot(n, central, **style.line("Laplace", linestyle="-.", label="curator"))
        ax.plot(n, noise, **style.line("Laplace", linestyle=":", label="curator's noise alone"))
        local, bound, central, noise = errors(workers)
        return (
            f"With {workers:,} users, Duchi's error is {local:.4f}, and no local method can "
            f"promise less than {bound:.4f}. A curator's is {central:.4f}, nearly all from "
            "drawing the users."
        )

    return draw
