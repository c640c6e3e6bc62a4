"""How an explorer reads its keywords, and what typing into a readout does."""

import math

import ipywidgets as widgets
import numpy as np
import pytest

import pckv_lib as pk
from pckv_lib.classroom.widgets import controls


def values(given):
    return [value for _, value in controls.stops(controls.control_for("e", given))]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ((0.1, 5.0, 0.1), [tenths / 10 for tenths in range(1, 51)]),
        ((np.float64(0), 1, 0.3), [0.0, 0.3, 0.6, 0.9]),
        ((-2, 4, 2), [-2, 0, 2, 4]),
        ((0.5, 1, 2), [0.5, 1, 2]),
        ([1, 5, 2], [1, 5, 2]),
        ((1, 9, 2, 4), [1, 9, 2, 4]),
        ((False, True), [False, True]),
    ],
)
def test_a_range_is_read_as_ipywidgets_reads_it_and_values_stay_values(given, expected):
    assert repr(values(given)) == repr(expected)


@pytest.mark.parametrize("given", [(0.1, 5.0), (-5, 0, 1), (5, 1, 0.5), (1, 5, 0)])
def test_a_tuple_that_could_be_either_gives_its_values_and_a_warning(given):
    with pytest.warns(UserWarning, match="only these"):
        assert values(given) == list(given)


@pytest.mark.parametrize("given", [1.0, "abc", None, (0, 1e9, 1e-3), (0, math.inf, 1)])
def test_anything_else_is_refused_by_name(given):
    with pytest.raises((TypeError, ValueError), match="^e must"):
        pk.Explorer(lambda fig: lambda e: None, e=given)


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        *[("0.5", "0.5"), (" 0,4 ", "0.5"), ("0,500", "0.5"), ("1,100", "1,000"), ("30%", "30")],
        *[("−9", "-1"), ("1.9 Million", "2 million"), ("1e9", "2 million"), ("all", "all")],
        *[("", "3"), ("much", "3"), ("nan", "3"), ("3.1", "3")],
    ],
)
def test_typing_moves_to_the_nearest_stop_and_the_readout_stays_true(typed, label):
    row = controls.with_readout(controls.slider("n", [-1, 0.5, 3, 30, 1000, 2 * 10**6, "all"], 3))
    slider, box = row.children
    box.value = typed
    assert box.value == controls.readout(slider) == label
    slider.value = 30
    assert box.value == "30"


def test_a_control_that_handles_typing_itself_is_left_alone():
    slider = widgets.FloatSlider()
    assert controls.with_readout(slider) is slider
    assert slider.readout
