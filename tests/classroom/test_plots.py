from functools import partial

import numpy as np
import pytest

import pckv_lib as pk
from pckv_lib.analysis.experiments import paper_mechanisms
from pckv_lib.classroom import plots
from pckv_lib.classroom.widgets import style

run = partial(pk.run_experiment, repeats=3, rng=0, progress=False)
population = partial(pk.datasets.synthetic, 10**5, rng=0)
RESULTS = run(
    population, paper_mechanisms(), {"epsilon": [1, 4], "d": [20, 500]}, precision=(5, 10)
)


def line(ax, label):
    return next(line for line in ax.lines if line.get_label() == label).get_ydata()


def test_errors_show_average_spread_floor_and_theory():
    results = RESULTS[RESULTS.d == 20]
    own = results[results.mechanism == "PCKV-UE"].groupby("epsilon")
    for ax, what in zip(plots.plot_errors(results).figure.axes, plots.ERRORS, strict=True):
        errors = own[f"{what}_mse"]
        assert np.allclose(line(ax, "PCKV-UE"), errors.mean(), atol=0)
        bars = np.array(ax.collections[0].get_segments())[:, :, 1]
        assert np.allclose(bars, errors.agg(["min", "max"]), atol=0)
        floor = np.var(getattr(population(20), what))
        assert np.allclose(line(ax, plots.FLOOR["label"]), floor, atol=0)
        theory = own[f"{what}_theory"].mean()
        assert any(np.array_equal(line.get_ydata(), theory) for line in ax.lines)


def test_precision_shows_what_guessing_scores():
    _, ax = plots.plot_precision(RESULTS[RESULTS.epsilon == 4]).figure.axes
    assert list(line(ax, "floor: guessing")) == [0.5, 0.02] and ax.get_xscale() == "log"


def test_variants_keep_their_family_but_look_different():
    looks = plots.looks([*paper_mechanisms(), "mine", "yours"])
    assert looks["PrivKVM 1r"]["color"] == style.colour("PrivKVM")
    assert len({look["color"] for look in looks.values()}) == 7


def test_named_settings_odd_labels_and_a_zero_floor_can_be_drawn():
    same = pk.KVData.from_pairs([0, 1], [0, 1], [1, 1])
    results = run(same, {"$5 & $_": pk.PCKVUE}, {"epsilon": 1, "allocation": ["naive", "tight"]})
    ax, _ = plots.plot_errors(results, x="allocation").figure.axes
    assert [tick.get_text() for tick in ax.get_xticklabels()] == ["naive", "tight"]
    assert len(line(ax, r"\$5 & \$_")) == 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plots.plot_errors(RESULTS), r"vary in d.*== 20"),
        (lambda: plots.plot_errors(RESULTS, x="eps"), "one of the settings"),
        (lambda: plots.plot_errors(RESULTS[RESULTS.d == 7]), "no rows"),
        (lambda: plots.plot_errors([1]), "run_experiment"),
        (lambda: plots.plot_precision(run(population(5), [pk.KVUE], {"epsilon": 1})), "precision="),
    ],
)
def test_what_would_mislead_is_refused(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()


def test_a_name_that_starts_with_an_underscore_is_in_the_legend():
    picture = plots.plot_errors(run(population(5), {"_mine": pk.KVUE}, {"epsilon": [1, 2]}))
    assert any(label.endswith("_mine") for label in style.labelled(picture.figure))
