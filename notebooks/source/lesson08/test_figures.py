"""The curves that lesson 8 draws agree with the mechanisms."""

import numpy as np
import pytest

import pckv_lib as pk
from pckv_lib.classroom.figures import lesson08


@pytest.mark.parametrize("epsilon", [1, 3])
@pytest.mark.parametrize("padding", [1, 2, 8])
def test_every_point_of_the_frontier_costs_epsilon(epsilon, padding):
    points = np.column_stack(lesson08._frontier(epsilon, padding))[1:-1]  # the ends are on the axes
    costs = [pk.PCKVGRR.from_split(*point, 10, padding).epsilon for point in points]
    assert costs == pytest.approx([epsilon] * len(points))


@pytest.mark.parametrize("make", [pk.PCKVUE, pk.PCKVGRR])
def test_g_and_h_are_theorem_4_for_a_rare_key(make):
    m, f = make.from_split(0.7, 1.3, lesson08._D, lesson08._PADDING), 1e-9
    g, h = lesson08._error_terms(make, np.array(0.7), np.array(1.3))
    assert m.padding**2 * h == pytest.approx(m.frequency_variance(1))
    assert (m.padding / f) ** 2 * (g + h / 4) == pytest.approx(m.mean_variance(1, f, 0.5))


def test_the_caption_shows_the_gap_that_the_lesson_quotes():
    assert "3.0% above" in lesson08.error_along_frontier().set(epsilon=0.1, mean=1.0).caption
