"""Lesson 8 proves Theorems 2 and 3 about the code that it shows."""

import pytest
import sympy as sp

import pckv_lib as pk
from pckv_lib.classroom.figures import lesson08
from pckv_lib.theory import formulas
from pckv_lib.theory.symbols import d, ell, i
from tests.lessons.running import run


@pytest.fixture(scope="module")
def lesson():
    return run(8, until="theorem_2 =")


def test_the_theorems_are_the_formulas_of_the_library(lesson):
    pk.prove(sp.Eq(lesson["cost_ue"], formulas.pckv_ue_epsilon))
    pk.prove(sp.Eq(lesson["cost_grr"], formulas.pckv_grr_epsilon))


def test_theorem_2_assumes_no_bound_on_psi_or_its_average(lesson):
    assert lesson["theorem_2"].proved
    for premise in lesson["theorem_2"].given:
        names = {base.name for base in premise.atoms(sp.IndexedBase)}
        if names & {"Ψ", "Ψ'"}:
            assert isinstance(premise.args[0], sp.Eq)
            assert tuple(premise.args[1]) == (i, 1, d + ell)


def test_theorem_3_assumes_no_bound_on_a_weight_or_a_chance(lesson):
    assert lesson["theorem_3"].proved
    about_weights = [x for x in lesson["theorem_3"].given if x.has(lesson["w"], lesson["w2"])]
    assert len(about_weights) == 2
    assert all(isinstance(kind, sp.Eq) for premise in about_weights for kind in premise.args)


@pytest.mark.parametrize(
    ("until", "old", "new"),
    [
        ("worst =", "[b / 2, b / 2, 1 - b]", "[b / 4, 3 * b / 4, 1 - b]"),
        ("worst =", "[a * p, a * (1 - p), 1 - a]", "[a, 0, 1 - a]"),
        ("The formula matches", "np.insert(others, key, own)", "np.insert(others, 0, own)"),
        ("theorem_3 =", "sign if rng.random() < p else -sign", "sign"),
        ("theorem_3 =", "1 if rng.random() < 1 / 2 else -1", "sign"),
        ("The formulas match", "max(len(pairs), padding)", "max(len(pairs), 1)"),
    ],
)
def test_a_leak_in_the_code_fails_the_proof(until, old, new):
    with pytest.raises(pk.ProofError) as refusal:
        run(8, until=until, edit=(old, new))
    assert refusal.value.verdict == "false"


def test_the_budget_plane_opens_where_the_two_mechanisms_agree():
    caption = lesson08.budget_plane(padding=1).caption
    assert "(1.43, 2.00) and (1.43, 2.00)" in caption
