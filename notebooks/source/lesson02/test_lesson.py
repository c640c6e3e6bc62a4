"""Lesson 2's proof is about the function that it shows."""

import pytest
import sympy as sp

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
def test_too_little_noise_breaks_the_ratio(edit):
    with pytest.raises(pk.ProofError, match="^False"):
        run(2, until="bounded =", edit=edit)


def test_one_draw_for_all_coordinates_has_no_joint_density():
    with pytest.raises(ValueError, match="noise of its own"):
        run(2, until="joint =", edit=(", np.shape(value)", ""))
