"""Lesson 13: the Gaussian's privacy loss, its best attacker, and when it beats Laplace noise."""

from functools import partial

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri
from scipy.stats import norm

from pckv_lib._types import Floats
from pckv_lib.classroom.figures import Draw, explorer, still
from pckv_lib.classroom.widgets import controls, style
from pckv_lib.mechanisms.gaussian import Gaussian, least_delta
from pckv_lib.mechanisms.laplace import Laplace

__all__ = ["best_attacker", "loss_and_delta", "measured_roc", "two_noises"]

_DELTAS = (1e-10, 1e-8, 1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.1)


def _rates(ax: Axes) -> None:
    ax.set(xlabel="false positive rate, FPR", ylabel="true positive rate, TPR")
    ax.plot([1e-12, 1], [1e-12, 1], **style.look("reference", label="guessing"))


def _roc(false: Floats, mu: float) -> Floats:
    return ndtr(ndtri(false) + mu)


@explorer()
def loss_and_delta(left: Axes, right: Axes, /) -> Draw:
    """The bell-shaped density of the privacy loss, with δ shaded as a part of its tail beyond ε,
    and δ against ε on a logarithmic scale.
    """
    left.set(xlim=(-4, 8), ylim=(0, 0.85), xlabel="privacy loss L", ylabel="density on table D")
    right.set(xlim=(0, 5.2), yscale="log", ylim=(1e-12, 1.5), xlabel="ε", ylabel="least δ")
    style.ticks(right.yaxis, [1e-12, 1e-9, 1e-6, 1e-3, 1])

    def draw(
        epsilon: float = controls.epsilon(low=0.1, high=5.0),
        mu: float = controls.slider("μ = shift / σ", [0.5, 0.75, 1.0, 1.25, 1.5, 2.0], 1.0),
    ) -> str:
        density = partial(norm.pdf, loc=mu**2 / 2, scale=mu)
        losses, tail = np.linspace(-4, 8, 241), np.linspace(epsilon, 8, 121)
        allowed, budgets = density(tail) * np.exp(epsilon - tail), np.linspace(0, epsilon, 40)
        left.fill_between(tail, allowed, color=style.LIGHT, lw=0, label="covered by ε")
        left.fill_between(tail, allowed, density(tail), color=style.RED, lw=0, label="δ")
        left.plot(losses, density(losses), **style.line("Gaussian"))
        left.plot([epsilon, epsilon], [0, 0.85], ":", color=style.BLACK, label="L = ε")
        deltas = least_delta(budgets, mu)
        right.plot(budgets, deltas, color=style.RED, marker="o", markevery=[-1])
        return (
            f"The loss has mean {mu**2 / 2:.3g} and standard deviation {mu:g}. It is above ε "
            f"with probability {ndtr(mu / 2 - epsilon / mu):.3g}, and δ = {deltas[-1]:.3g}."
        )

    return draw


@explorer()
def best_attacker(left: Axes, right: Axes, /) -> Draw:
    """The best attacker's true positive rate against the false positive rate, under the straight
    lines that (ε, δ) allows, on ordinary and on logarithmic scales.
    """
    left.set(xlim=(0, 1), ylim=(0, 1.02), title="all tests")
    right.set(xscale="log", yscale="log", xlim=(1e-12, 1), ylim=(1e-12, 1.5))
    right.set_title("the same, on logarithmic scales")
    for axis in (right.xaxis, right.yaxis):
        style.ticks(axis, [1e-12, 1e-9, 1e-6, 1e-3, 1])
    _rates(left)
    _rates(right)
    false = np.r_[np.geomspace(1e-12, 0.004, 80), np.linspace(0.005, 1, 200)]

    def draw(
        epsilon: float = controls.epsilon(low=0.25, high=5.0),
        delta: float = controls.slider("δ", _DELTAS, 0.1),
    ) -> str:
        def bound(false: ArrayLike) -> Floats:
            mirrored = 1 - (np.subtract(1 - delta, false)) / np.exp(epsilon)
            return np.minimum(np.multiply(np.exp(epsilon), false) + delta, mirrored).clip(max=1)

        mu = 1 / Gaussian(epsilon, delta).scale
        touch = ndtr(-epsilon / mu - mu / 2)
        for ax in (left, right):
            ax.plot(false, bound(false), color=style.BLACK, label="bound from (ε, δ)")
            ax.plot(false, _roc(false, mu), **style.line("Gaussian", label="best attacker"))
            ax.plot(touch, bound(touch), "o", color=style.RED, label="they touch")
        return (
            f"σ = {1 / mu:.3g} Δf. At an FPR of 10%, the best TPR is "
            f"{_roc(np.array(0.1), mu):.1%} and the bound is {bound(0.1):.1%}. "
            f"They touch at an FPR of {touch:.2g}."
        )

    return draw


@still(height=3.2)
def measured_roc(ax: Axes, /, false: ArrayLike, true: ArrayLike, mu: float) -> None:
    """The measured rates of threshold tests against the theoretical ROC curve."""
    _rates(ax)
    grid = ndtr(np.linspace(-5, 5, 200))
    ax.plot(grid, _roc(grid, mu), color=style.BLACK, label="theory")
    ax.plot(false, true, **style.points("Gaussian", ms=7, label="simulation"))


@explorer()
def two_noises(ax: Axes, /, d: int = 2) -> Draw:
    """The standard deviation of Laplace and of Gaussian noise on each count, against the number of
    counts, on logarithmic scales.
    """
    sizes = [*range(1, 11), 20, 50, 100, 200, 500, 1000]
    ax.set(xscale="log", yscale="log", xlim=(0.9, 1150), ylim=(0.2, 8000))
    ax.set(xlabel="number of counts d", ylabel="standard deviation of noise (people)")
    style.ticks(ax.xaxis, [1, 3, 10, 30, 100, 300, 1000])
    style.ticks(ax.yaxis, [1, 10, 100, 1000])

    def draw(
        epsilon: float = controls.epsilon(low=0.25, high=5.0),
        delta: float = controls.slider("δ", _DELTAS, 1e-5),
        d: int = controls.slider("counts d", sizes, d),
        changed: str = controls.choice("a person changes", ["every count", "one count"]),
    ) -> str:
        ends = np.array([1, d])
        l1 = ends if changed == "every count" else np.ones(2)
        laplace = l1 * np.sqrt(Laplace(epsilon).variance)
        normal = np.sqrt(l1) * Gaussian(epsilon, delta).scale
        ax.plot(ends, laplace, **style.look("Laplace", markevery=[1], ms=8))
        ax.plot(ends, normal, **style.look("Gaussian", markevery=[1], ms=9))
        return (
            f"The L1 sensitivity is {l1[1]:g} and the L2 sensitivity is {l1[1] ** 0.5:.3g}. "
            f"The standard deviation is {laplace[1]:,.2f} for Laplace noise, and "
            f"{normal[1]:,.2f} for Gaussian noise."
        )

    return draw
