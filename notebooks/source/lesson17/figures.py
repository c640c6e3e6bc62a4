"""Figures for lesson 17: shuffling."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from pckv_lib._types import Floats, Ints
from pckv_lib.classroom.figures import Draw, explorer, still
from pckv_lib.classroom.widgets import controls, style
from pckv_lib.data.kvdata import KVData

from .accounting import (
    every_k,
    guarantee,
    largest_budget,
    least_epsilon,
    two_counts,
)

__all__ = ["against_simulation", "amplification", "counts", "pckv_estimates", "three_models"]

_MOST = 10**6
_YES: dict[str, Any] = {"color": style.BLUE, "linestyle": "-", "label": "P: the target holds 1"}
_NO: dict[str, Any] = {"color": style.RED, "linestyle": "--", "label": "Q: the target holds 0"}


@explorer()
def counts(chances: Axes, losses: Axes, /) -> Draw:
    """The shuffled count's two distributions, for a target who holds 1 or 0, and the privacy loss
    of each count. With more users the distributions overlap, and likely counts have a small loss.
    """
    for ax in (chances, losses):
        ax.set(xlim=(-6, 6), xlabel="count − its mean (standard deviations)")
    chances.set(ylim=(0, 1.05), ylabel="probability ÷ the largest")
    losses.set(ylim=(-4.3, 4.3), ylabel="privacy loss ln(P/Q)")

    def draw(
        epsilon_0: float = controls.epsilon(2.0, 0.5, 4.0, "local ε₀"),
        n: int = controls.count("users n", 50, 10, _MOST),
        percent: int = controls.slider("others with 1 (%)", [0, 10, 25, 50], 0),
    ) -> str:
        k = (n - 1) * percent // 100
        P, Q = two_counts(k, n - 1 - k, epsilon_0)
        places = np.arange(len(P))
        mean = np.average(places, weights=P + Q)
        z = (places - mean) / np.sqrt(np.average((places - mean) ** 2, weights=P + Q))
        near = np.flatnonzero(abs(z) < 6)
        shown = near[:: 1 + len(near) // 200]
        marker = "." if len(shown) < 60 else ""
        for curve, look in (P, _YES), (Q, _NO):
            chances.plot(z[shown], curve[shown] / max(P.max(), Q.max()), marker=marker, **look)
        loss = np.log(P[shown] / Q[shown])
        losses.plot(z[shown], loss, marker=marker, color=style.BLACK, label="loss")
        limits = [epsilon_0, epsilon_0, np.nan, -epsilon_0, -epsilon_0]
        losses.plot([-6, 6, np.nan, -6, 6], limits, **style.look("reference", label="±ε₀"))
        return (
            f"When k = {k:,} of the {n - 1:,} others hold 1, the exact ε at δ = 1e-6 is "
            f"{least_epsilon(P, Q):.4g}. Without shuffling it is {epsilon_0:g}."
        )

    return draw


@still(height=3.2)
def against_simulation(
    ax: Axes, /, simulated: Ints, ones: int, zeros: int, epsilon_0: float
) -> None:
    """Bars of simulated counts follow the exact distribution P. Q lies slightly to its left."""
    P, Q = two_counts(ones, zeros, epsilon_0)
    q, places = 1 / (np.exp(epsilon_0) + 1), np.arange(len(P))
    places += round((ones + 1) * (1 - q) + zeros * q - np.sum(places * P))  # P omits far tails
    values, times = np.unique(simulated, return_counts=True)
    look: dict[str, Any] = {"facecolor": style.LIGHT, "label": "simulation"}
    style.bars(ax, values, times / len(simulated), **look)
    ax.plot(places, P, **_YES)
    ax.plot(places, Q, **_NO)
    ax.set(xlim=(values[0] - 1, values[-1] + 1), xlabel="count of ones", ylabel="probability")


@explorer()
def amplification(ax: Axes, /) -> Draw:
    """The shuffled ε against the number of users. It stays at the local budget for a small crowd,
    and then falls. The guarantee for every k lies just above the exact curve for k = 0.
    """
    users = controls.count("users n", 10_000, 10, _MOST)
    ns = [value for _, value in users.options]
    ax.set(xscale="log", yscale="log", xlim=(8, 1.25 * _MOST), ylim=(0.001, 12))
    ax.set(xlabel="users n", ylabel="central ε at δ = 1e-6")
    style.ticks(ax.yaxis, [0.001, 0.01, 0.1, 1, 10])

    def draw(epsilon_0: float = controls.epsilon(4.0, 0.5, 8.0, "local ε₀"), n: int = users) -> str:
        reached = ns[: ns.index(n) + 1]
        exact = [_at_zero(each, epsilon_0) for each in reached]
        covered = guarantee(every_k(n, epsilon_0))
        ax.plot(ns, np.full(len(ns), epsilon_0), **style.look("reference", label="no shuffling"))
        ax.plot(reached, exact, **style.line("GRR", label="exact, at k = 0"))
        ax.plot(n, covered, "v", color=style.BLACK, label="guarantee, for every k")
        return (
            f"For {n:,} users, ε = {covered:g} covers every k. No guarantee can be below the "
            f"exact ε at k = 0, which is {exact[-1]:.5f}."
        )

    return draw


@explorer()
def three_models(ax: Axes, /) -> Draw:
    """The standard error of a count against the number of users. The local error keeps growing.
    The shuffled error levels off, above the constant central error.
    """
    users = controls.slider("users n", [10**power for power in range(1, 7)], 10_000)
    stops = np.array([value for _, value in users.options])
    ax.set(xscale="log", yscale="log", xlim=(8, 1.25 * _MOST), ylim=(0.4, 15_000))
    ax.set(xlabel="users n", ylabel="standard error (people)")
    style.ticks(ax.yaxis, [1, 10, 100, 1000, 10_000], ",")

    def draw(epsilon: float = controls.epsilon(0.5, 0.1, 2.0, "promised ε"), n: int = users) -> str:
        ns = stops[stops <= n]
        budgets = np.array([_budget(int(each), epsilon) for each in ns])
        local, shuffled = (np.sqrt(ns) / (2 * np.sinh(e / 2)) for e in (epsilon, budgets))
        central = np.full(len(ns), np.sqrt(2) / epsilon)
        ax.plot(ns, local, markevery=[-1], **style.look("GRR", label="local"))
        ax.plot(ns, shuffled, "s--", markevery=[-1], color=style.GREEN, label="shuffled")
        ax.plot(ns, central, markevery=[-1], **style.look("Laplace", label="central"))
        return (
            f"Standard errors for {n:,} users: local {local[-1]:,.1f}, shuffled "
            f"{shuffled[-1]:.1f} (with ε₀ = {budgets[-1]:g}), central {central[-1]:.1f}."
        )

    return draw


@still(height=3.4)
def pckv_estimates(ax: Axes, /, data: KVData, estimates: Mapping[str, Floats]) -> None:
    """Estimated frequencies of ten diagnoses. Those from shuffled reports lie close to the truth,
    and those from the local model are scattered around it.
    """
    order, rows = np.argsort(data.frequency), np.arange(data.d)
    looks: list[dict[str, Any]] = [
        {"color": style.colour("PCKV-GRR"), "marker": "o", "markerfacecolor": "none"},
        {"color": style.GREEN, "marker": "s"},
    ]
    for (name, found), look in zip(estimates.items(), looks, strict=True):
        ax.plot(found[order], rows, linestyle="", label=name, **look)
    ax.plot(data.frequency[order], rows, **style.points("truth"))
    ax.set_yticks(rows, [style.literal(data.keys[key]) for key in order])
    ax.set(xlabel="frequency (share of users)")


@cache
def _at_zero(n: int, epsilon_0: float) -> float:
    return least_epsilon(*two_counts(0, n - 1, epsilon_0))


@cache
def _budget(n: int, epsilon: float) -> float:
    return largest_budget(every_k, n, epsilon)
