"""Lesson 2's proof is about the function that it shows."""

import numpy as np
import pytest
import sympy as sp
from scipy import stats

import pckv_lib as pk
from pckv_lib.theory.symbols import Delta_f, mu
from tests.lessons.running import run


def test_the_step_to_sets_has_the_code_s_densities_and_only_the_theorem_s_premises():
    names = run(2, until="on_sets =")
    assert set(names["bounded"].given) == {names["sensitivity"], names["scale"]}
    assert set(names["on_sets"].given) == {abs(mu) <= Delta_f, names["scale"]}
    [integral] = names["on_sets"].last.atoms(sp.Integral)
    assert integral.function == names["inside"] * names["density"]


@pytest.mark.parametrize(
    "edit", [("sensitivity / epsilon", "sensitivity / (2 * epsilon)"), ("value +", "2 * value +")]
)
def test_too_little_noise_breaks_the_first_line(edit):
    with pytest.raises(pk.ProofError, match=r"^False: \(1\), laplace on .*: the code gives"):
        run(2, until="bounded =", edit=edit)


def test_the_later_lines_fall_with_the_first():
    names = run(2, until="reached =")
    names["line_1"].withdraw("line_1")
    assert not any(names[step].proved for step in ("bounded", "line_6", "reached"))


def test_the_numbers_of_the_mark_schemes():
    assert round(stats.expon.cdf(1), 2) == 0.63
    assert stats.dlaplace.pmf(0, np.log(2)) == pytest.approx(1 / 3)


def test_one_draw_for_all_coordinates_has_no_joint_density():
    with pytest.raises(ValueError, match="noise of its own"):
        run(2, until="joint =", edit=(", np.shape(value)", ""))
