"""Lesson 12's proofs rest on the functions that it shows."""

import pytest

import pckv_lib as pk
from tests.lessons.running import run


def test_local_hashing_with_too_large_a_budget_fails_its_verification():
    with pytest.raises(AssertionError, match="hash .* leaks"):
        run(
            12, until="def verify_with", edit=("grr(H[value], epsilon", "grr(H[value], 2 * epsilon")
        )


@pytest.mark.parametrize(
    "edit",
    [
        ("sorted({H[item] for item in items})", "sorted([H[item] for item in items])"),
        ("(padding * np.exp(epsilon) + t - padding)", "(padding * np.exp(epsilon) + t)"),
    ],
)
def test_an_edit_to_collision_breaks_its_theorem(edit):
    with pytest.raises(pk.ProofError, match=r"\(1\), collision, items in"):
        run(12, until="agrees =", edit=edit)
