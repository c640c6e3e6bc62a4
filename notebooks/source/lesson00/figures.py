"""Lesson 0: a survey by randomized response, and what a snoop learns from it."""

import numpy as np
from matplotlib.axes import Axes

from pckv_lib._draws import binomial
from pckv_lib.classroom.figures import Draw, explorer
from pckv_lib.classroom.widgets import controls, style
from pckv_lib.mechanisms.grr import GRR

__all__ = ["repeated_surveys", "snoop"]


@explorer()
def repeated_surveys(ax: Axes, /) -> Draw:
    """Forty surveys. The reports' share of yes is pulled towards 50%, while the estimates scatter
    round the true share.
    """
    surveys, low, high = np.arange(1, 41), -20, 120
    ax.set(xlim=(0, 41), ylim=(low, high), ylabel="share of yes (%)")
    ax.set_xlabel("survey number (the same people, new coin tosses)")

    def draw(
        epsilon: float = controls.epsilon(1.1, low=0.25, high=5.0),
        n: int = controls.count("people n", 1000, 100, 10**6),
        percent: int = controls.slider("true share (%)", range(10, 100, 10), 30),
    ) -> str:
        oracle, rng, yes = GRR(epsilon, 2), np.random.default_rng(0), n * percent // 100
        said = binomial([[yes, n - yes]] * 40, [oracle.p, oracle.q], rng).sum(axis=1)
        estimates = 100 * (said / n - oracle.q) / (oracle.p - oracle.q)
        margin = 196 * np.sqrt(oracle.variance(n))
        orange = style.colour("GRR")
        ax.plot([0, 41], [percent] * 2, **style.line("truth"))
        ax.plot(surveys, 100 * said / n, "^", color=style.GREY, markersize=5, label="reports")
        ax.vlines(surveys, estimates - margin, estimates + margin, color=orange)
        ax.plot(surveys, estimates, "o", color=orange, ms=5, label="estimate, 95% error bar")
        hits = np.sum(abs(estimates - percent) <= margin)
        outside = np.sum((estimates < low) | (estimates > high))
        return (
            f"A report is true with probability p = {oracle.p:.2f}. The reports average "
            f"{said.mean() / n:.0%} yes and the estimates {estimates.mean():z.0f}%. The error "
            f"bars are ± {margin:.1f} points, and {hits} of 40 cover the truth."
        ) + (f" Estimates off the scale: {outside}." if outside else "")

    return draw


@explorer()
def snoop(ax: Axes, /, epsilon: float = 1.1) -> Draw:
    """Belief after one report against belief before it: two curves that bow away from the diagonal
    as ε grows.
    """
    ax.set(xlim=(0, 100), ylim=(-2, 102), ylabel="belief after the report (%)")
    ax.set_xlabel("snoop's belief, before the report, that your true answer is yes (%)")
    ax.plot([0, 100], [0, 100], **style.look("reference", label="nothing learnt"))
    before = np.linspace(0, 100, 401)

    def draw(
        epsilon: float = controls.epsilon(epsilon, high=5.0),
        prior: int = controls.slider("belief before (%)", [1, 5, *range(10, 100, 10), 95, 99], 30),
    ) -> str:
        beliefs = np.append(before, prior)
        up, down = (
            100 * beliefs * factor / (beliefs * factor + 100 - beliefs)
            for factor in np.exp([epsilon, -epsilon])
        )
        orange = style.colour("GRR")
        ax.plot(before, up[:-1], color=orange, label="after a report of yes")
        ax.plot(before, down[:-1], "--", color=orange, label="after a report of no")
        ax.plot([prior] * 2, [down[-1], up[-1]], "o-", color=style.BLACK)
        return (
            f"A snoop who was {prior}% sure becomes {up[-1]:.1f}% sure after a report of yes, "
            f"and {down[-1]:.1f}% sure after a report of no. The odds move by a factor of "
            f"{np.exp(epsilon):.1f}."
        )

    return draw
