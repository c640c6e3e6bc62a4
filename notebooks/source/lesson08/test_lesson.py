"""Lesson 8 proves Theorems 2 and 3 about the code that it shows."""

import numpy as np
import pytest
import sympy as sp

import pckv_lib as pk
from pckv_lib.classroom.figures import lesson08
from pckv_lib.mechanisms.pckv_grr import pckv_grr
from pckv_lib.theory import formulas
from pckv_lib.theory.symbols import d, ell, epsilon_1, epsilon_2, k, w
from tests.lessons.running import run

UNPADDED = ("max(len(pairs), padding)", "max(len(pairs), 1)")


@pytest.fixture(scope="module")
def lesson():
    return run(8, until="average =")


def test_the_theorems_are_the_formulas_of_the_library(lesson):
    pk.prove(sp.Eq(sp.log(lesson["theorem_2"].last), formulas.pckv_ue_epsilon))
    pk.prove(sp.Eq(sp.log(lesson["theorem_3"].last), formulas.pckv_grr_epsilon))


def test_the_bounds_on_the_average_assume_only_the_cases_of_psi(lesson):
    assert lesson["average"].proved
    [premise] = [x for x in lesson["average"].given if x.has(lesson["Psi"])]
    assert all(isinstance(case, sp.Eq) for case in premise.args[0].args)
    assert tuple(premise.args[1]) == (k, 1, d + ell)


def test_theorem_3_assumes_no_bound_on_a_weight(lesson):
    assert lesson["theorem_3"].proved
    [premise] = [x for x in lesson["theorem_3"].given if x.has(w)]
    assert all(isinstance(kind, sp.Eq) for kind in premise.args)


@pytest.mark.parametrize(
    ("edit", "place"),
    [
        (("[b / 2, b / 2, 1 - b]", "[b / 4, 3 * b / 4, 1 - b]"), r"\(1\), PCKV-UE, a key not"),
        (("[a * p, a * (1 - p), 1 - a]", "[a, 0, 1 - a]"), r"\(1\), PCKV-UE, a sampled key"),
        (("np.insert(others, key, own)", "np.insert(others, 0, own)"), r"\(2\), PCKV-UE"),
        (UNPADDED, r"\(1\), sample_pair"),  # Theorem 2, which comes first, still stands
        (("sign if rng.random() < p else -sign", "sign"), r"\(2\), PCKV-GRR"),
        (("1 if rng.random() < 1 / 2 else -1", "sign"), r"\(2\), PCKV-GRR"),
    ],
)
def test_a_leak_in_the_code_fails_the_line_that_it_makes_false(edit, place):
    with pytest.raises(pk.ProofError, match=f"^False: {place}.*: the code gives"):
        run(8, until="theorem_3 =", edit=edit)


def test_each_theorem_falls_with_its_own_first_line():
    names = run(8, until="theorem_3 =")
    names["kinds"].withdraw("kinds")
    assert names["theorem_2"].proved
    assert not names["theorem_3"].proved
    names["ue_1"][1].withdraw("ue_1")
    assert not names["theorem_2"].proved


def test_the_ratios_of_the_examples_and_mark_schemes(lesson):
    def ratio(theorem, key, value, padding=1):
        numbers = {epsilon_1: sp.log(key), epsilon_2: sp.log(value), ell: padding}
        return float(lesson[theorem].last.subs(numbers))

    assert [ratio("theorem_2", 4, 3), ratio("theorem_2", 3, 4)] == pytest.approx([6, 4.8])
    assert [ratio("theorem_3", 4, 3, n) for n in (1, 2, 3)] == pytest.approx([6, 3.5, 16 / 6])
    assert ratio("theorem_3", 6, 4, 2) == pytest.approx(5.3)
    sets = [(0, 1)], [(0, -1)], [(1, 1)], [(0, 1), (0, 1)]
    chances = [float(pk.law(pckv_grr, pairs, 0.6, 0.8, 3, 2)[0, 1]) for pairs in sets]
    assert chances == pytest.approx([0.265, 0.085, 0.05, 0.48])


def test_the_faulty_mechanism_of_question_b_reaches_its_bound():
    def faulty(pair, rng):
        key, sign = pair
        own = rng.choice([sign, -sign, 0], p=[0.4, 0.1, 0.5])
        return np.insert(rng.choice([1, -1, 0], size=1, p=[0.05, 0.2, 0.75]), key, own)

    laws = [pk.law(faulty, (key, sign)) for key in (0, 1) for sign in (1, -1)]
    assert max(one[y] / other[y] for one in laws for other in laws for y in one) == 16


def test_at_padding_1_the_two_mechanisms_afford_the_same_split():
    caption = lesson08.budget_plane(padding=1).caption
    assert "(1.43, 2.00) and (1.43, 2.00)" in caption
