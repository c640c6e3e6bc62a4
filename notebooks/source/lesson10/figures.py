"""The figures of lesson 10: exact and sampled audits."""

from collections.abc import Callable, Mapping
from functools import cache
from math import exp

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator
from numpy.typing import ArrayLike
from scipy.stats import laplace

from pckv_lib import _draws as draws
from pckv_lib.analysis.exact_audit import Audit, audit
from pckv_lib.analysis.sampled_audit import lower_bound
from pckv_lib.classroom.figures import Draw, explorer, still
from pckv_lib.classroom.widgets import controls, style
from pckv_lib.mechanisms.grr import GRR
from pckv_lib.mechanisms.pckv_grr import PCKVGRR
from pckv_lib.mechanisms.pckv_ue import PCKVUE
from pckv_lib.mechanisms.rivals.kvue import KVUE
from pckv_lib.mechanisms.rivals.privkv import PrivKV
from pckv_lib.mechanisms.unary import OUE, SUE, UE


def _lie_may_be_true(epsilon: float) -> Audit:
    p = GRR(epsilon, 4).p
    return audit(p * np.eye(4) + (1 - p) / 4)


def _bit_not_cleared(epsilon: float) -> Audit:
    q = OUE(epsilon, 4).q
    return audit(UE(q + (1 - q) / 2, q, 4))


# The name in the menu: whose look it has, and its audit at a claimed ε.
_SUSPECTS: dict[str, tuple[str, Callable[[float], Audit]]] = {
    "GRR whose lie may be true": ("mistake", _lie_may_be_true),
    "SUE with ε for each bit": ("mistake", lambda e: audit(SUE(2 * e, 4))),
    "OUE, own bit not cleared": ("mistake", _bit_not_cleared),
    "PCKV-GRR, key held twice": ("mistake", lambda e: audit(PCKVGRR(e, 2, 2), copies=2)),
    "GRR": ("GRR", lambda e: audit(GRR(e, 4))),
    "OUE": ("OUE", lambda e: audit(OUE(e, 4))),
    "PCKV-UE": ("PCKV-UE", lambda e: audit(PCKVUE(e, 2, 2))),
    "PCKV-GRR": ("PCKV-GRR", lambda e: audit(PCKVGRR(e, 2, 2))),
    "PCKV-GRR, naive split": ("PCKV-GRR", lambda e: audit(PCKVGRR(e, 2, 2, "naive"))),
    "PrivKV": ("PrivKVM", lambda e: audit(PrivKV(e, 2))),
    "KVUE": ("KVUE", lambda e: audit(KVUE(e, 2))),
}


@explorer(width_ratios=[3, 2])
def claimed_and_audited(
    curve: Axes, worst: Axes, /, first: str = "GRR whose lie may be true"
) -> Draw:
    """Audited against claimed ε, above the diagonal for a faulty mechanism, beside the
    probabilities of the worst report under two inputs.
    """
    slider = controls.epsilon(high=4, label="claimed ε")
    claims = [value for _, value in slider.options]

    @cache
    def audits(suspect: str) -> dict[float, Audit]:
        return {claim: _SUSPECTS[suspect][1](claim) for claim in claims}

    curve.set(xlim=(0, 4.1), ylim=(0, 8.3), xlabel="claimed ε", ylabel="audited ε")
    curve.fill_between([0, 4.1], [0, 4.1], 8.3, color=style.LIGHT, alpha=0.35, linewidth=0)
    curve.text(0.1, 7.5, "promise broken")
    curve.text(4.0, 0.3, "promise kept", ha="right")
    curve.plot([0, 4.1], [0, 4.1], **style.look("reference", label="what the claim allows"))
    worst.set(xlim=(-0.6, 1.6), ylim=(1e-5, 4), yscale="log")
    worst.set(ylabel="probability of the worst report", xlabel="the witness's two inputs")
    worst.set_xticks([0, 1], ["first", "second"])
    worst.yaxis.set_minor_locator(NullLocator())

    def draw(
        epsilon: float = slider,
        suspect: str = controls.choice("mechanism", sorted(_SUSPECTS, key=lambda x: x != first)),
    ) -> str:
        look, found = _SUSPECTS[suspect][0], audits(suspect)[epsilon]
        costs = [each.epsilon for each in audits(suspect).values()]
        at = [claims.index(epsilon)]
        curve.plot(claims, costs, **style.look(look, label=None, markevery=at, ms=10))
        w = found.witness
        style.bars(worst, [0, 1], [w.probability, w.other_probability], 0.6, fc=style.colour(look))
        allowed = exp(epsilon) * w.other_probability
        worst.plot([-0.5, 0.5], [allowed, allowed], color=style.BLACK, linestyle=":", lw=2)
        return f"Claimed ε = {epsilon:g}, audited ε = {found.epsilon:.3f}: {w}."

    return draw


def _typical_bound(chance: float, other_chance: float, trials: int) -> float:
    return lower_bound(round(chance * trials), round(other_chance * trials), trials)


@explorer()
def choosing_an_event(density: Axes, shown: Axes, /) -> Draw:
    """Two Laplace densities with their tails beyond a threshold shaded, and the bound that each
    threshold up to that one gives.
    """
    y, thresholds = np.linspace(-4, 10, 281), np.arange(-3, 9.5, 0.5).tolist()
    density.set(xlim=(-4, 10), ylim=(0, 1.05), xlabel="output (people)", ylabel="density")
    shown.set(xlim=(-3.3, 9.3), ylim=(-0.03, 1.08), xlabel="threshold t (people)")
    shown.set(ylabel="ε shown, as a share of the true ε")

    def draw(
        epsilon: float = controls.epsilon(low=0.25, high=2),
        threshold: float = controls.slider("threshold t", thresholds, 1.0),
        trials: int = controls.count("trials N", 10_000, 1000, 10**7),
    ) -> str:
        for count, colour, dashes in (1, style.INDIGO, "-"), (0, style.GREEN, "--"):
            height, tail = laplace.pdf(y, count, 1 / epsilon), y >= threshold - 1e-9
            density.plot(y, height, color=colour, ls=dashes, label=f"true count {count}")
            density.fill_between(y[tail], height[tail], color=colour, alpha=0.3, linewidth=0)
        density.plot([threshold] * 2, [0, 1.05], color=style.GREY, lw=1)
        one, zero = (laplace.sf(thresholds, count, 1 / epsilon) for count in (1, 0))
        bounds = np.array([_typical_bound(p, q, trials) for p, q in zip(one, zero, strict=True)])
        i = thresholds.index(threshold)
        ratio, bound = np.array([np.log(one / zero), bounds])[:, : i + 1] / epsilon
        shown.plot(thresholds[: i + 1], ratio, **style.look("reference", label="true log-ratio"))
        shown.plot(thresholds[: i + 1], bound, "ko-", markevery=[i], label="typical bound")
        return (
            f"Expected hits above {threshold:g}: {one[i] * trials:,.0f} for count 1, and "
            f"{zero[i] * trials:,.0f} for count 0. The true log-ratio is "
            f"{np.log(one[i] / zero[i]):.2f}, and these hits show ε ≥ {bounds[i]:.2f}."
        )

    return draw


# The name in the menu: the scale as a share of the right one, and the chance of adding no noise.
_FAULTS = {
    "none": (1.0, 0.0),
    "scale 20% too small": (0.8, 0.0),
    "scale 2% too small": (0.98, 0.0),
    "no noise once in 100,000": (1.0, 1e-5),
}
_RUNS, _TOP = 4, 2.0


@explorer()
def growing_evidence(ax: Axes, /, first: str = "none") -> Draw:
    """Lower bounds on ε from four audits, against the number of trials. A bound above the claim
    convicts the mechanism.
    """
    slider = controls.count("trials N", 200_000, 100, 10**8)
    sizes = [value for _, value in slider.options]

    @cache
    def bounds(epsilon: float, fault: str) -> np.ndarray:
        share, slip = _FAULTS[fault]
        # Two events, "the output is at least 1" and "it is exactly 1", under counts 1 and 0.
        events = np.array([[(1 + slip) / 2, (1 - slip) * exp(-epsilon / share) / 2], [slip, 0]])
        more = np.diff(sizes, prepend=0)[:, None, None, None]
        rng = np.random.default_rng(10)
        hits = draws.binomial(more, np.stack([events] * _RUNS, axis=1), rng).cumsum(axis=0)
        found = []
        for counts, n in zip(hits, sizes, strict=True):
            tail, exact = (_typical_bound(p, q, n) for p, q in events)
            found.append([lower_bound(j, k, n) for j, k in counts[int(exact > tail)].tolist()])
        return np.array(found)

    ax.set(xscale="log", xlim=(80, 1.3e8), ylim=(-0.05, _TOP + 0.07), xlabel="trials N")
    ax.set(ylabel="lower bound ÷ claimed ε")
    ax.set_yticks([0, 0.5, 1, 1.5, _TOP], ["0", "0.5", "1", "1.5", "2 or more"])
    ax.xaxis.set_minor_locator(NullLocator())
    ax.axhspan(1, _TOP + 0.1, color=style.LIGHT, alpha=0.35, linewidth=0)
    ax.axhline(1, **style.look("reference", label="the claim"))
    ax.text(100, 1.85, "convicted")
    ax.text(1e8, 0.05, "no verdict", ha="right")

    def draw(
        epsilon: float = controls.epsilon(low=0.25, high=4, label="claimed ε"),
        trials: int = slider,
        fault: str = controls.choice("fault", sorted(_FAULTS, key=lambda x: x != first)),
    ) -> str:
        last = sizes.index(trials)
        paths = bounds(epsilon, fault)[: last + 1]
        look = style.look("Laplace" if fault == "none" else "mistake", label=None, lw=1)
        lines = ax.plot(sizes[: last + 1], (paths / epsilon).clip(0, _TOP), markevery=[-1], **look)
        lines[0].set_label(f"{_RUNS} independent audits")
        return (
            f"After {trials:,} trials the bounds run from {paths[-1].min():.3f} to "
            f"{paths[-1].max():.3f}, against a claim of {epsilon:g}: "
            f"{np.sum(paths[-1] > epsilon)} of {_RUNS} audits convict."
        )

    return draw


@still()
def repeated_audits(ax: Axes, /, bounds: Mapping[str, ArrayLike], truth: float) -> str:
    """Lower bounds from repeated audits."""
    ax.figure.set(figheight=1.5 + 0.6 * len(bounds))
    for row, found in enumerate(bounds.values()):
        x = np.asarray(found, dtype=float)
        y = row + np.linspace(-0.3, 0.3, len(x))
        ax.plot(x[x <= truth], y[x <= truth], "o", ms=4, color=style.BLUE, label="a valid bound")
        if np.any(x > truth):
            wrong = style.points("mistake", label="a false accusation")
            ax.plot(x[x > truth], y[x > truth], **wrong)
    ax.axvline(truth, **style.line("truth", label="the true ε"))
    ax.set_yticks(range(len(bounds)), [style.literal(name) for name in bounds])
    ax.set(xlabel="lower bound on ε", ylim=(len(bounds) - 0.5, -0.5))
    above = (f"{name}, {np.greater(x, truth).sum()} of {np.size(x)}" for name, x in bounds.items())
    return f"Above the true ε: {'; '.join(above)}."
