import subprocess
import sys
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import pckv_lib as pk
from pckv_lib.analysis import scores
from pckv_lib.analysis.experiments import paper_mechanisms

run = partial(pk.run_experiment, rng=0, progress=False)
GAUSSIAN = pk.datasets.synthetic(10**6, 100, rng=0)
# Frequencies 1/4, 3/4, 1/2 and 0; means -1, 1, 0 and none.
SMALL = pk.KVData.from_pairs(
    [0, 0, 1, 2, 2, 3], list("abbbcc"), [-1, 1, 1, 1, 0, 0], key_domain=list("abcd")
)


def answering(frequency, mean):
    estimate = pk.KVEstimate(np.array(frequency), np.array(mean))
    return lambda: SimpleNamespace(collect=lambda data, rng: estimate)


def test_one_row_for_each_run():
    results = run(GAUSSIAN, paper_mechanisms(), {"epsilon": [1, 2], "padding": 2}, repeats=3)
    assert list(results)[:6] == ["mechanism", "epsilon", "padding", "n", "d", "repeat"]
    assert len(results.drop_duplicates(["mechanism", "epsilon", "repeat"])) == len(results) == 30
    assert results.frequency_mse.is_unique
    assert (results.mean_theory.notna() == results.mechanism.str.startswith("PCKV")).all()


def test_scores_worked_by_hand():
    fixed = {"fixed": answering([0.65, 0.75, 0.3, 0.2], [0, 0.5, 0, 1])}
    row = run(SMALL, fixed, {}, 1, precision=(1, 2)).iloc[0]
    assert row.frequency_mse == pytest.approx((0.16 + 0.04 + 0.04) / 4)
    assert [row.mean_mse, row.mean_floor] == pytest.approx([1.25 / 3, 2 / 3])
    assert row.frequency_floor == pytest.approx(5 / 64)
    assert (row.precision_1, row.precision_2) == (1, 0.5)
    top = run(SMALL, fixed, {}, 1, top=2).iloc[0]
    assert [top.frequency_mse, top.mean_mse, top.mean_floor] == pytest.approx([0.02, 0.125, 0.25])


def test_tied_estimates_do_no_better_than_guessing():
    """The Gaussian keys come most frequent first, so breaking ties by position would cheat."""
    results = run(GAUSSIAN, [answering(np.zeros(100), np.zeros(100))], {}, 400, precision=10)
    assert results.precision_10.mean() == pytest.approx(0.1, abs=0.02)


def test_keys_tied_for_last_place_all_count():
    assert scores.top_precision(np.array([3, 2, 2, 1]), np.array([0, 2])) == 1


def test_theory_matches_the_runs_where_nothing_is_clipped():
    results = run(GAUSSIAN, [pk.PCKVUE, pk.PCKVGRR], {"epsilon": 5}, 100, top=20)
    averages = results.groupby("mechanism").mean()
    assert list(averages.index) == ["PCKV-GRR", "PCKV-UE"]
    for what in ("frequency", "mean"):
        assert np.allclose(averages[f"{what}_mse"], averages[f"{what}_theory"], 0.15, 0)


def test_settings_reach_whoever_takes_them_and_data_is_made_once_for_each():
    made, given = [], []

    def population(d):
        made.append(d)
        return pk.datasets.synthetic(1000, d, rng=0)

    def mechanism(epsilon, d, rounds):
        given.append((epsilon, d, rounds))
        return pk.PrivKVM(epsilon, d, rounds)

    results = run(population, [mechanism, pk.KVUE], {"epsilon": [1, 2], "d": [3, 5], "rounds": 2})
    assert made == [3, 5]
    assert given == [(1, 3, 2), (1, 5, 2), (2, 3, 2), (2, 5, 2)]
    assert len(results) == 80


def test_a_seed_fixes_the_table():
    table = partial(run, GAUSSIAN, [pk.KVUE], {"epsilon": np.array([1.0])}, 2)
    pd.testing.assert_frame_equal(table(), table())
    assert not table().equals(table(rng=1))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"data": [1, 2]}, "must be for one value"),
        ({"data": ["a"]}, "unless it is KVData"),
        ({"data": [0, 5], "mechanisms": [pk.GRR], "grid": {"epsilon": 1, "d": [6, 3]}}, "has 6"),
        ({"data": [0, 10**12], "mechanisms": [pk.GRR]}, "GB of memory"),
        ({"mechanisms": [pk.KVUE, pk.PCKVGRR]}, "padding=.*pk.choose_padding"),
        ({"data": pk.KVData.from_pairs([], [], [], key_domain=[0], n_users=2)}, "one pair"),
        ({"mechanisms": []}, "one or more"),
        ({"mechanisms": [pk.KVUE, pk.KVUE]}, "distinct names"),
        ({"mechanisms": [pk.KVUE(1, 4)]}, "classes or functions"),
        ({"mechanisms": [pk.GRR]}, "key-value"),
        ({"grid": [1, 2]}, "dict"),
        ({"grid": {}}, "KVUE.*epsilon"),
        ({"grid": {"epsilon": []}}, "at least one value"),
        ({"grid": {"epsilon": [1, -1]}}, "epsilon"),
        ({"grid": {"epsilon": 1, "paddign": 2}}, "paddign"),
        ({"grid": {"epsilon": 1, "repeat": 2}}, "the result uses it"),
        ({"grid": {"epsilon": 1, "d": 7}}, "function of d"),
        ({"grid": {"epsilon": range(1, 10**12)}}, "combinations"),
        ({"grid": {"epsilon": 1, "method": "baseline"}}, "method"),
        ({"precision": range(1, 10**12)}, "precision"),
        ({"repeats": 0}, "repeats"),
        ({"top": 0}, "top"),
        ({"precision": [10]}, "at most d = 4"),
    ],
)
def test_bad_input_is_named(changes, message):
    with pytest.raises((TypeError, ValueError), match=message):
        run(**{"data": SMALL, "mechanisms": [pk.KVUE], "grid": {"epsilon": 1}} | changes)


def test_the_bar_shows_in_a_terminal_unless_turned_off(capsys):
    run(SMALL, [pk.KVUE], {"epsilon": [1, 2]}, 3, progress=True)
    assert "0/6" in capsys.readouterr().err
    run(SMALL, [pk.KVUE], {"epsilon": [1, 2]}, 3)
    assert capsys.readouterr().err == ""


def test_no_row_shows_a_setting_that_its_mechanism_would_not_use():
    def Mine(d, eps=1):
        return pk.PCKVUE(eps, d, 2)

    def Fixed(epsilon, d):
        return pk.PCKVUE(epsilon, d, 2)

    with pytest.raises(ValueError, match="Mine would show epsilon = 0.1"):
        run(SMALL, [Fixed, Mine], {"epsilon": [0.1, 6]}, 1)
    with pytest.raises(ValueError, match="Fixed would show padding = 3"):
        run(SMALL, [pk.PCKVUE, Fixed], {"epsilon": 1, "padding": [2, 3]}, 1)


def test_the_table_says_what_a_chosen_padding_loses():
    results = run(SMALL, [pk.PCKVUE, pk.KVUE], {"epsilon": 1, "padding": [1, 2]}, 2)
    assert list(results.pairs_lost) == pytest.approx([1 / 3] * 2 + [0] * 6)
    assert "pairs_lost" not in run(SMALL, [pk.PCKVUE], {"epsilon": 1, "padding": 2})


def test_frequency_oracles_have_the_errors_of_their_theory():
    values = np.repeat(range(20), np.arange(1, 21) * 50)
    results = run(values, [pk.GRR, pk.OUE, pk.OLH], {"epsilon": 1, "d": 25}, 100)
    assert list(results)[-3:] == ["frequency_mse", "frequency_floor", "frequency_theory"]
    averages = results.groupby("mechanism").mean()  # of 2,500 squares, so to within 2.9% each
    assert np.allclose(averages.frequency_mse, averages.frequency_theory, 0.12, 0)
    assert set(results.d) == {25} and set(run(values, [pk.GRR], {"epsilon": 1}).d) == {20}


@pytest.mark.parametrize("method", ["baseline", "corrected", "shrinkage"])
def test_method_is_a_setting(method):
    row = run(GAUSSIAN, [pk.PCKVGRR], {"epsilon": 1, "method": method}, 1).iloc[0]
    alone = pk.PCKVGRR(1, 100).collect(GAUSSIAN, 0, method)
    assert row.frequency_mse == pytest.approx(np.mean((alone.frequency - GAUSSIAN.frequency) ** 2))


def test_the_benchmark_prints_a_table_for_any_file():
    root = Path(__file__).parents[2]
    command = [root / "benchmarks/evaluation.py", root / "tests/reference/population.csv"]
    printed = subprocess.run(
        [sys.executable, "-X", "utf8", *command, "--repeats", "2"],
        capture_output=True,
        encoding="utf-8",
        check=True,
    ).stdout
    assert printed.count("| PCKV-UE |") == printed.count("best constant") == 2
