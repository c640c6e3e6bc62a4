"""An event's description is what a student reads, so it must name the set that was measured."""

import numpy as np
import pytest

from pckv_lib.analysis.events import Feature, entry


def event_of(values, lowest_gap=False, highest_gap=False, extra=()):
    """The event that a digit is one of `values`. Each of `extra` is seen too rarely to be a cut."""
    sample = np.r_[np.repeat(np.arange(10.0), 10_000 + np.arange(10)), extra][:, None]
    feature = Feature("the output", entry(0), [sample])
    cells = np.zeros(21, dtype=bool)
    cells[2 * np.array(values) + 1] = True
    cells[0], cells[-1] = lowest_gap, highest_gap
    return feature.event(cells)


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ([2, 7], "is 2 or 7"),
        ([2, 3, 4, 5], "is at least 2 and at most 5"),
        ([0, 1, 2, 7], "is in [0, 2] or 7"),
        ([1, 3, 4, 8, 9], "is 1 or in [3, 4] or in [8, 9]"),
        ([0, 2, 4, 5, 8], "is in [4, 5] or in one of 3 other separate ranges"),
    ],
)
def test_the_description_names_the_values(values, words):
    event = event_of(values)
    assert event.description == f"the output {words}"
    assert np.flatnonzero(event.contains(np.arange(10.0)[:, None])).tolist() == values


def test_both_tails_are_unbounded():
    event = event_of([0], lowest_gap=True, highest_gap=True, extra=[-0.5, 9.5])
    assert event.description == "the output is in (-∞, 0] or in (9, ∞)"
    inside = event.contains(np.array([[-1e9], [0], [0.1], [9], [9.1], [1e9]]))
    assert inside.tolist() == [True, True, False, False, True, True]
