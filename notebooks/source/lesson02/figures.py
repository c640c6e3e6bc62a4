"""Lesson 2: the ratio of two Laplace densities, and the norm that bounds it."""

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike
from scipy import stats

from pckv_lib.classroom.figures import Draw, explorer, still
from pckv_lib.classroom.widgets import controls, style

__all__ = ["measured_loss", "norms", "two_densities"]

_NOISE = style.colour("Laplace")


@explorer()
def two_densities(left: Axes, right: Axes, /, shift: float = 1.0) -> Draw:
    """Two shifted densities, and the log of their ratio against a band from −ε to ε."""
    left.set(xlim=(-6, 6), ylim=(0, 1.03), xlabel="output y (units of Δf)", ylabel="density")
    right.set(xlim=(-6, 6), ylim=(-4.3, 4.3), xlabel="output y (units of Δf)")
    right.set_ylabel("privacy loss, ln P(y)/Q(y)")
    y = np.linspace(-6, 6, 241)

    def draw(
        epsilon: float = controls.epsilon(low=0.25, high=2.0),
        shift: float = controls.slider("shift (units of Δf)", np.r_[-2:2.1:0.25].tolist(), shift),
        noise: str = controls.choice("noise", ["Laplace", "Gaussian"]),
    ) -> str:
        b, gaussian = 1 / epsilon, noise == "Gaussian"
        family, scale = (stats.norm, b * np.sqrt(2)) if gaussian else (stats.laplace, b)
        here, there = (family.logpdf(y, mu, scale) for mu in (0, shift))  # of variance 2b²
        left.plot(y, np.exp(here), color=_NOISE, label="P: on table D")
        left.plot(y, np.exp(there), "--", color=_NOISE, label="Q: on table D′")
        right.fill_between([-6, 6], -epsilon, epsilon, color=style.LIGHT, label="band ±ε")
        right.plot(y, here - there, color=style.BLACK, label="privacy loss")
        if not shift:
            return "The two densities are the same, so the loss is 0 at every output."
        if gaussian:
            low, high = shift / 2 + np.array([-2, 2]) * b / abs(shift)
            return (
                "With Gaussian noise of the same variance the loss is a sloping line. It has "
                f"no bound, and is inside the band only from y = {low:z.1f} to {high:z.1f}."
            )
        verdict = "outside the band: the shift is more than Δf" if abs(shift) > 1 else None
        verdict = verdict or ("exactly ε" if abs(shift) == 1 else "inside the band")
        return f"The scale is b = {b:.3g}. The loss reaches ± {abs(shift) / b:.3g}, {verdict}."

    return draw


@still(height=3.0)
def measured_loss(
    ax: Axes, /, edges: ArrayLike, measured: ArrayLike, shift: float, epsilon: float
) -> None:
    """The measured log-ratio in each bin against theory and the band ±ε."""
    edges = np.asarray(edges)
    middles = (edges[:-1] + edges[1:]) / 2
    here, there = (np.diff(stats.laplace.cdf(edges, mu, 1 / epsilon)) for mu in (0, shift))
    ax.axhspan(-epsilon, epsilon, color=style.LIGHT, alpha=0.6, linewidth=0, label="band ±ε")
    ax.stairs(np.log(here / there), edges, baseline=None, color=style.BLACK, label="theory")
    ax.plot(middles, measured, **style.points("Laplace", ms=5, label="simulation"))
    ax.set(xlabel="output y (units of Δf), in bins", ylabel="ln of the ratio of counts")


@explorer()
def norms(left: Axes, right: Axes, /, d: int = 100) -> Draw:
    """The worst privacy loss stays at ε for L1 calibration and grows as the square root of d for
    L2, whose simulated releases leave the band.
    """
    most, releases = 1000, 200
    left.set(xscale="log", yscale="log", xlim=(0.8, 1250), ylim=(0.15, 150))
    left.set(xlabel="coordinates d", ylabel="worst privacy loss")
    style.ticks(left.xaxis, [1, 10, 100, 1000])
    style.ticks(left.yaxis, [1, 10, 100])
    right.set(xlim=(0, releases), ylim=(-4, 5), ylabel="privacy loss (multiples of ε)")
    right.set_xlabel(f"{releases} simulated releases")
    right.axhspan(-1, 1, color=style.LIGHT, alpha=0.6, linewidth=0, label="band ±ε")
    unit_noise = np.random.default_rng(0).laplace(size=(most, releases)).astype(np.float32)

    def draw(
        epsilon: float = controls.epsilon(low=0.25, high=3.0),
        d: int = controls.count("coordinates d", d, 1, most),
    ) -> str:
        noise, ends, outside = unit_noise[:d], np.array([1, d]), []
        for power, norm, name in (1.0, "L1", "Laplace"), (0.5, "L2", "mistake"):
            look = style.look(name, label=f"b = {norm} norm / ε")
            step = epsilon / d**power  # each coordinate's shift, in units of b
            loss = (abs(noise - step) - abs(noise)).sum(axis=0) / epsilon
            outside.append(np.mean(abs(loss) > 1.001))  # allowing for rounding
            left.plot(ends, epsilon * ends ** (1 - power), **style.line(name, label=look["label"]))
            left.plot(d, d * step, look["marker"], color=look["color"], markersize=8)
            right.plot(loss, look["marker"], color=look["color"], ms=4, markeredgewidth=0)
        return (
            f"The shift has L1 norm {d:,} and L2 norm {d**0.5:.3g}. Calibrated to L1, the "
            f"worst loss is {epsilon:g} and {outside[0]:.0%} of releases leave the band. "
            f"Calibrated to L2, it is {epsilon * d**0.5:.3g} and {outside[1]:.0%} leave."
        )

    return draw
