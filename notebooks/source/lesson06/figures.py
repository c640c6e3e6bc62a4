"""Lesson 6: key-value data, and the mechanisms that came before PCKV."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from pckv_lib.lessons.lesson06.rounds import rounds_error

from pckv_lib._types import Floats
from pckv_lib.classroom import plots
from pckv_lib.classroom.figures import Draw, explorer, still
from pckv_lib.classroom.widgets import controls, style
from pckv_lib.data.kvdata import KVData
from pckv_lib.mechanisms.rivals.kvue import KVUE
from pckv_lib.mechanisms.rivals.privkv import PrivKV, PrivKVM

__all__ = ["domain_cost", "fake_values", "mixed_up_means", "rounds"]

_MEAN_AXES = {"xlabel": "true mean (on −1 to 1)", "ylabel": "estimated mean (on −1 to 1)"}


@still(height=3.2)
def mixed_up_means(ax: Axes, /, truth: Floats, estimate: Floats) -> None:
    """The estimated means lie on a line much flatter than the diagonal of perfect ones."""
    ax.set(xlim=(-1, 1), ylim=(-1, 1), **_MEAN_AXES)
    ax.plot([-1, 1], [-1, 1], **style.line("truth", label="a perfect estimate"))
    ax.axhline(float(np.mean(truth)), **style.look("reference", label="average of all keys"))
    ax.plot(truth, estimate, **style.points("mistake", label="perturbed apart"))


@explorer(sharey=True)
def fake_values(left: Axes, right: Axes, /, f: float = 0.1) -> Draw:
    """Estimated against true means of ten keys, from a million users, by PrivKV and KVUE."""
    d, n, frequencies = 10, 10**6, [0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9]
    means = np.linspace(-0.9, 0.9, d)
    for ax, title in ((left, "PrivKV"), (right, "KVUE")):
        ax.set(xlim=(-1, 1), ylim=(-1.08, 1.08), title=title, xlabel=_MEAN_AXES["xlabel"])
        ax.plot([-1, 1], [-1, 1], **style.line("truth", label="a perfect estimate"))
        ax.set_xticks([-1, -0.5, 0, 0.5, 1])
    left.set_ylabel(_MEAN_AXES["ylabel"])

    def draw(
        epsilon: float = controls.epsilon(2.0, high=10.0),
        f: float = controls.slider("frequency f", frequencies, f),
    ) -> str:
        holders = round(f * n)
        weights, sizes = np.array([holders, n - holders]), np.array([d, 0])
        data = KVData(tuple(range(d)), sizes, weights, np.arange(d), means)
        privkv = PrivKV(epsilon, d)
        theta = (1 - f) * (1 - privkv.p1) / (f * privkv.p1 + (1 - f) * (1 - privkv.p1))
        theory = style.line("PrivKVM", label="theory: (1 − θ)m")
        left.plot([-1, 1], [theta - 1, 1 - theta], **theory)
        left.plot(means, privkv.collect(data, 0).mean, **style.points("PrivKVM", label="PrivKV"))
        look = style.points("KVUE", markersize=8)
        right.plot(means, KVUE(epsilon, d).collect(data, 0).mean, **look)
        return (
            f"θ = {theta:.1%} of the signs that PrivKV receives are fake, so a true mean of "
            f"0.90 comes out near {0.9 * (1 - theta):.2f}."
        )

    return draw


@explorer()
def rounds(ax: Axes, /) -> Draw:
    """Squared bias falls and variance rises with PrivKVM's rounds, so their sum has a dip."""
    d, held, mean = 10, 3, 0.6
    keys = np.sort((np.arange(d)[:, None] + np.arange(held)) % d).ravel()
    counts, simulated = np.arange(1, 13), [1, 3, 6]
    ax.set(xlim=(0.7, 12.3), ylim=(1e-5, 1e2), yscale="log", xticks=counts)
    ax.set(xlabel="real rounds c", ylabel="MSE of mean (on −1 to 1)")
    ax.axhline(mean**2, color=style.LIGHT, linewidth=4, label="always answering 0")

    def draw(
        epsilon: float = controls.epsilon(2.0, low=0.5),
        n: int = controls.count("users n", 10**5, 10**4, 10**7),
    ) -> str:
        bias, variance = np.transpose(
            [rounds_error(epsilon, d, c, n, held / d, mean) for c in counts.tolist()]
        )
        total = bias**2 + variance
        ax.plot(counts, bias**2, color=style.INDIGO, linestyle="--", label="bias²")
        ax.plot(counts, variance, color=style.OLIVE, linestyle=":", lw=2, label="variance")
        ax.plot(counts, total, color=style.colour("PrivKVM"), label="their sum")
        sizes, weights = np.full(d, held), np.full(d, n // d)
        data = KVData(tuple(range(d)), sizes, weights, keys, np.full(len(keys), mean))
        errors = [
            np.mean((PrivKVM(epsilon, d, c).collect(data, c).mean - mean) ** 2) for c in simulated
        ]
        ax.plot(simulated, errors, **style.points("PrivKVM", markersize=8, label="simulated"))
        best = int(total.argmin())
        caption = (
            f"The best of these is c = {counts[best]}, with a typical error of "
            f"{total[best] ** 0.5:.2g}."
        )
        if total.max() > mean**2:
            caption += " The curves ignore clipping, so they overstate large errors."
        if min((bias**2).min(), variance.min()) < 1e-5:
            caption += " What is negligible falls below the axis."
        return caption

    return draw


@still(height=3.3)
def domain_cost(ax: Axes, /, errors: pd.DataFrame, theory: dict[str, Floats]) -> None:
    """PrivKV's and KVUE's errors grow in proportion to d, while OUE's stays level.

    `errors` has a row for each d, and a column for each mechanism.
    """
    ax.set(xscale="log", yscale="log", xlabel=plots.AXES["d"], ylabel=plots.ERRORS["frequency"])
    for name in errors:
        family = "PrivKVM" if name == "PrivKV" else name
        ax.plot(errors[name], **style.points(family, markersize=8, label=name))
        if name in theory:
            ax.plot(errors.index, theory[name], **style.line(family, label=f"{name}, theory"))
