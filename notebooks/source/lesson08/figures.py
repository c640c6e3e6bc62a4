"""Lesson 8: the splits that a budget allows, and the error along their frontier."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FormatStrFormatter, NullFormatter, PercentFormatter

from pckv_lib._types import Floats
from pckv_lib.classroom.figures import Draw, explorer, still
from pckv_lib.classroom.widgets import controls, style
from pckv_lib.classroom.widgets.comparison import MECHANISMS
from pckv_lib.mechanisms.pckv import ALLOCATIONS, PCKV
from pckv_lib.mechanisms.pckv_grr import PCKVGRR
from pckv_lib.mechanisms.pckv_ue import PCKVUE

__all__ = ["allocations_against_theory", "budget_plane", "error_along_frontier"]

_MARKS = {"naive": ("v", 8), "tight": ("D", 7), "optimized": ("*", 15)}
_D, _PADDING = 10, 3


@explorer(height=4.3, width_ratios=(3, 2))
def budget_plane(plane: Axes, cost: Axes, /, padding: int = 3) -> Draw:
    """The plane of key and value budgets. Both mechanisms' frontiers lie outside the line of
    sequential composition, with the optimized split at a corner. Beside it, the share of the budget
    that the naive split really spends, against the padding.
    """
    paddings = range(1, 9)
    plane.set(xlim=(0, 5.5), ylim=(0, 5.5), xlabel="key budget ε₁", ylabel="value budget ε₂")
    plane.set_title("Splits that cost ε", size=10)
    cost.set(xlim=(0.5, 8.5), xticks=paddings, xlabel="padding ℓ")
    cost.set(ylim=(0, 1.05), ylabel="share of ε really spent")
    cost.set_title("The naive split, ε₁ = ε₂ = ε/2", size=10)
    cost.yaxis.set_major_formatter(PercentFormatter(1))
    cost.axhline(1, **style.look("reference", label="sequential"))

    def draw(
        epsilon: float = controls.epsilon(2.0, low=1.0, high=3.0),
        padding: int = controls.slider("padding ℓ", paddings, padding),
    ) -> str:
        plane.plot([epsilon, 0], [0, epsilon], **style.look("reference", label=None))
        spent, splits, so_far = {}, {}, paddings[:padding]
        for name, make in MECHANISMS.items():
            key, value = _frontier(epsilon, padding if make is PCKVGRR else 1)
            plane.plot(key, value, **style.line(name, label=None))
            spent[name] = [make(epsilon, _D, each, "naive").epsilon for each in so_far]
            cost.plot(so_far, np.divide(spent[name], epsilon), **style.look(name))
        for allocation in ALLOCATIONS:
            both = [make(epsilon, _D, padding, allocation) for make in MECHANISMS.values()]
            splits[allocation] = [(m.epsilon_key, m.epsilon_value) for m in both]
            plane.plot(*np.transpose(splits[allocation]), **_mark(allocation))
        cost.axvline(padding, color=style.LIGHT, linewidth=1, zorder=1)
        ue, grr = (f"({key:.2f}, {value:.2f})" for key, value in splits["optimized"])
        return (
            f"The naive split costs only {spent['PCKV-UE'][-1]:.2f} in PCKV-UE and "
            f"{spent['PCKV-GRR'][-1]:.2f} in PCKV-GRR. For ε = {epsilon:g} they can "
            f"afford (ε₁, ε₂) = {ue} and {grr}."
        )

    return draw


@explorer(width_ratios=(3, 2))
def error_along_frontier(whole: Axes, close: Axes, /) -> Draw:
    """Predicted error along the frontier. The frequency's error rises with the value budget, while
    the mean's falls towards the optimized split.
    """
    shares = np.linspace(0.1, 1, 361)
    whole.set(xlim=(0.1, 1.04), yscale="log", ylim=(0.1, 200), ylabel="MSE ÷ optimized MSE")
    close.set(xlim=(0.75, 1.02), ylim=(0.94, 1.12))
    whole.yaxis.set(major_formatter=FormatStrFormatter("%g"), minor_formatter=NullFormatter())
    for ax, title in ((whole, "The frontier"), (close, "Close-up of the corner")):
        ax.set_xlabel("ε₂ ÷ optimized ε₂")
        ax.set_title(title, size=10)
        ax.axhline(1, color=style.LIGHT, linewidth=1)

    def draw(
        epsilon: float = controls.epsilon(1.0),
        mean: float = controls.slider("true mean m", [step / 10 for step in range(11)], 0.5),
        mechanism: str = controls.choice("mechanism", list(MECHANISMS)),
    ) -> str:
        make = MECHANISMS[mechanism]
        named = {name: make(epsilon, _D, _PADDING, name) for name in ALLOCATIONS}
        corner = named["optimized"].epsilon_value
        key = _largest_key_budget(epsilon, shares * corner, _PADDING if make is PCKVGRR else 1)
        g, h = _error_terms(make, key, shares * corner)
        unit = g[-1] + h[-1] * mean**2
        error, relative = (g + h * mean**2) / unit, {}
        whole.plot(shares, h / h[-1], **style.look("reference", label="frequency: h"))
        for ax in (whole, close):
            ax.plot(shares, error, **style.line(mechanism, label="mean: g + hm²"))
        for name, m in named.items():
            g, h = _error_terms(make, np.array(m.epsilon_key), np.array(m.epsilon_value))
            relative[name] = (g + h * mean**2) / unit
            whole.plot(m.epsilon_value / corner, relative[name], **_mark(name))
        best = error.argmin()
        close.plot(1, 1, **_mark("optimized"))
        close.plot(shares[best], error[best], "ko", markersize=17, mfc="none", label="least")
        gap = "" if best == len(shares) - 1 else f"{1 / error[best] - 1:.1%} above "
        return (
            f"For the mean, the naive split has {relative['naive']:.1f} times the optimized "
            f"split's MSE and the tight split {relative['tight']:.1f} times. The optimized "
            f"split is {gap}the least on this curve."
        )

    return draw


@still(height=3.2)
def allocations_against_theory(
    ax: Axes, /, results: dict[tuple[str, str], tuple[float, float]]
) -> None:
    """Simulated and predicted error of the mean ages, for each mechanism under the naive, tight and
    optimized allocations.

    `results` maps (mechanism, allocation) to a simulated and a predicted error in years.
    """
    for row, ((name, _), (simulated, predicted)) in enumerate(results.items()):
        hatch = "//" if name == "PCKV-GRR" else None
        look: dict = {"color": style.colour(name), "hatch": hatch, "edgecolor": "white"}
        ax.barh(row, simulated, 0.6, label=f"{name}, simulated", **look)
        ax.plot(predicted, row, "k|", markersize=22, markeredgewidth=2, label="Theorem 4")
    ax.set_yticks(range(len(results)), [style.literal(", ".join(names)) for names in results])
    ax.invert_yaxis()
    ax.set_xlabel("root mean square error of the mean age (years)")


def _mark(allocation: str) -> dict:
    marker, size = _MARKS[allocation]
    return style.look("truth", marker=marker, markersize=size, linestyle="", label=allocation)


def _largest_key_budget(epsilon: float, value: Floats, padding: int) -> Floats:
    """Theorem 3 solved for ε₁, up to the corner. At padding 1 it is Theorem 2."""
    return np.log((padding * np.expm1(epsilon) + 1) * (1 + np.exp(-value)) / 2)


def _frontier(epsilon: float, padding: int) -> tuple[Floats, Floats]:
    """The splits that cost exactly ε: from the ε₁ axis up to the corner, and on beyond it."""
    value = np.linspace(0, np.log1p(padding * np.expm1(epsilon)), 50)
    key = _largest_key_budget(epsilon, value, padding)
    # Beyond the corner the other term of the minimum holds, and ε₂ → ∞ as e^ε₁ falls to c.
    c = (padding - 1) * np.expm1(epsilon) / 2
    theta = np.linspace(np.exp(key[-1]), max(1, c * 1.001), 50)
    beyond = np.log((np.exp(epsilon) * theta + c) / (theta - c))
    return np.append(key, np.log(theta)), np.append(value, beyond)


def _error_terms(make: type[PCKV], key: Floats, value: Floats) -> tuple[Floats, Floats]:
    """g and h for many splits at once."""
    theta = np.exp(key)
    b = 1 / (theta + (1 if make is PCKVUE else _D + _PADDING - 1))
    a = 0.5 if make is PCKVUE else theta * b
    return b / (a * np.tanh(value / 2)) ** 2, b * (1 - b) / (a - b) ** 2  # 2p - 1 = tanh(ε₂/2)
