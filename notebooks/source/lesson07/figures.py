"""Lesson 7: PCKV's estimates on the diagnoses data, and their errors."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FormatStrFormatter, NullFormatter

from pckv_lib._types import Floats, Ints
from pckv_lib.classroom.figures import Draw, explorer, still
from pckv_lib.classroom.widgets import controls, style
from pckv_lib.classroom.widgets.comparison import MECHANISMS
from pckv_lib.data import datasets
from pckv_lib.data.kvdata import KVData
from pckv_lib.mechanisms.interface.results import KVEstimate
from pckv_lib.mechanisms.pckv import PCKV
from pckv_lib.mechanisms.pckv_ue import PCKVUE

from .journey import one_user

__all__ = ["bias_and_variance", "estimates_against_truth", "one_user", "spread_against_theory"]


@explorer(sharey=True)
def estimates_against_truth(shares: Axes, ages: Axes, /, padding: int = 2) -> Draw:
    """The true and the estimated frequency and mean age of each of ten diagnoses."""
    study = datasets.diagnoses()
    users = controls.count("users n", study.n, 10_000, 10**9)
    populations = {
        n: (study if n == study.n else study.resample(n, rng=0)).grouped for _, n in users.options
    }
    rows = _rows(shares, study)
    shares.set(xlim=(-0.15, 0.85), xlabel="frequency (share of users)")
    ages.set(xlim=(10, 108), xlabel="mean age at diagnosis (years)")
    shares.axvspan(-0.15, 0, color="#eeeeee", label="impossible")
    for low, high in ((10, study.value_range[0]), (study.value_range[1], 108)):
        ages.axvspan(low, high, color="#eeeeee")
    ages.plot([], [], ">", color=style.GREY, label="off the scale")

    def draw(
        epsilon: float = controls.epsilon(1.0),
        padding: int = controls.slider("padding ℓ", range(1, study.d + 1), padding),
        n: int = users,
        mechanism: str = controls.choice("mechanism", ["PCKV-GRR", "PCKV-UE"]),
        method: str = controls.choice(
            "estimator", {"baseline": "baseline", "Algorithm 4": "corrected"}
        ),
    ) -> str:
        data, m = populations[n], MECHANISMS[mechanism](epsilon, study.d, padding)
        found, predicted = m.collect(data, rng=0, method=method), m.predict(data)
        true_ages, found_ages = data.to_units(data.mean), data.to_units(found.mean)
        _compare(shares, rows, data.frequency, found.frequency, mechanism)
        _compare(ages, rows, true_ages, found_ages, mechanism)
        key = data.frequency.argmax()
        return (
            f"For {data.keys[key]}, the frequency is {data.frequency[key]:.3f} and is "
            f"estimated as {found.frequency[key]:.3f} (the baseline's bias is "
            f"{predicted.frequency_bias[key]:z.4f} and its standard error "
            f"{np.sqrt(predicted.frequency_variance[key]):.4f}). The mean age is "
            f"{true_ages[key]:.1f} and is estimated as {found_ages[key]:.1f}."
        )

    return draw


@explorer(sharey=True)
def bias_and_variance(ue: Axes, grr: Axes, /) -> Draw:
    """Frequency error against padding for both mechanisms. The bias falls as the padding grows, the
    standard error mostly rises, and their total is least in between.
    """
    study = datasets.diagnoses()  # its values do not matter here, and without them groups are few
    data = replace(study, pair_values=0 * study.pair_values).grouped
    paddings = range(1, data.d + 1)
    biases = [PCKVUE(1, data.d, padding).predict(data).frequency_bias for padding in paddings]
    bias = np.sqrt(np.mean(np.square(biases), axis=1))
    axes = {"PCKV-UE": ue, "PCKV-GRR": grr}
    for name, ax in axes.items():
        ax.set(yscale="log", ylim=(3e-5, 2), xlim=(0.5, data.d + 0.5), xticks=paddings)
        ax.set(xlabel="padding ℓ", title=name)
        ax.yaxis.set_major_formatter(FormatStrFormatter("%g"))
        ax.plot(paddings, bias, color=style.BLACK, linestyle="-.", label="bias")
    ue.set_ylabel("frequency error\n(root mean square over keys)")

    def draw(
        epsilon: float = controls.epsilon(2.0, low=0.3),
        n: int = controls.count("users n", data.n, 10_000, 10**7),
    ) -> str:
        words = []
        for name, ax in axes.items():
            errors = [MECHANISMS[name](epsilon, data.d, each).predict(data) for each in paddings]
            spread = np.sqrt([error.frequency_variance.mean() * data.n / n for error in errors])
            total = np.hypot(bias, spread)
            best = total.argmin()
            ax.plot(paddings, spread, **style.look("reference", label="standard error"))
            ax.plot(paddings, total, **style.look(name, label=f"{name} total", markersize=4))
            ax.plot(paddings[best], total[best], "ko", markersize=13, mfc="none", label="best")
            words.append(f"{name} is best at ℓ = {paddings[best]}, with error {total[best]:.4f}.")
        return " ".join(words)

    return draw


@still(sharey=True)
def spread_against_theory(
    shares: Axes,
    ages: Axes,
    /,
    data: KVData,
    m: PCKV,
    runs: list[KVEstimate],
    exact: Floats,
    quoted: Floats,
    taylor: Floats,
) -> None:
    """Simulated and predicted standard errors of each diagnosis's estimated frequency and mean
    age. The frequency formula as commonly quoted falls short of the simulation.
    """
    rows, years = _rows(shares, data), np.ptp(data.value_range) / 2
    name = "PCKV-UE" if isinstance(m, PCKVUE) else "PCKV-GRR"
    seen = style.points(name, label=f"{len(runs)} simulated collections")
    theory = style.points("truth", marker="|", markersize=14, label="Theorem 4")
    shares.plot(np.std([run.frequency for run in runs], axis=0), rows, **seen)
    shares.plot(np.sqrt(exact), rows, **theory)
    shares.plot(np.sqrt(quoted), rows, **style.points("mistake", label="as commonly quoted"))
    shares.set(xlim=(0, None), xlabel="standard error of the frequency")
    shares.locator_params(axis="x", nbins=5)
    ages.plot(years * np.std([run.mean for run in runs], axis=0), rows, **seen)
    ages.plot(years * np.sqrt(taylor), rows, **theory)
    ages.set(xscale="log", xlabel="standard error of the mean (years)")
    ages.xaxis.set(major_formatter=FormatStrFormatter("%g"), minor_formatter=NullFormatter())


def _rows(ax: Axes, data: KVData) -> Ints:
    """Label a row for each key, with the commonest on top, and return each key's row."""
    rows = np.argsort(np.argsort(data.frequency, kind="stable"))
    ax.set_yticks(rows, [style.literal(key) for key in data.keys])
    ax.set_ylim(-0.5, data.d - 0.5)
    return rows


def _compare(ax: Axes, rows: Ints, truth: Floats, found: Floats, mechanism: str) -> None:
    """Join each estimate to its truth. One that is off the scale becomes an arrow at the edge."""
    low, high = ax.get_xlim()
    margin, colour = 0.015 * (high - low), style.colour(mechanism)
    shown = np.clip(found, low + margin, high - margin)
    ax.hlines(rows, truth, shown, color=colour, linewidth=1)
    ax.plot(shown[shown == found], rows[shown == found], **style.points(mechanism))
    for off, marker in ((found < shown, "<"), (found > shown, ">")):
        if off.any():
            ax.plot(shown[off], rows[off], marker, color=colour)
    ax.plot(truth, rows, **style.points("truth"))
