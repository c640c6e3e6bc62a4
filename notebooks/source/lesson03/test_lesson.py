"""Lesson 3's theorems are about the function that it shows."""

import pytest

import pckv_lib as pk
from tests.lessons.running import run

AT_FOUR, EVERY_D, NOISE = "pk.Chain(P, given=entries)", "given=[entries, chosen]", "noise_12 ="
COIN = "rng.random() < p"


@pytest.mark.parametrize(
    "edit",
    [("+ d - 1)", "+ d - 2)"), ("rng.integers(1, d)", "rng.integers(d)"), (")) % d", "))")],
    ids=["the lesson's own edit", "a lie that may be true", "a report outside the domain"],
)
def test_a_leak_fails_the_privacy_proof(edit):
    with pytest.raises(pk.ProofError, match="False"):
        run(3, AT_FOUR, edit)


@pytest.mark.parametrize(
    ("edit", "holds", "fails"),
    [
        ((COIN, f"d == 5 or {COIN}"), AT_FOUR, EVERY_D),
        ((COIN, f"{COIN} / (2 if d == 12 else 1)"), EVERY_D, NOISE),
    ],
    ids=["privacy for every d", "the noise"],
)
def test_each_later_theorem_reads_the_code_again(edit, holds, fails):
    run(3, holds, edit)
    with pytest.raises(pk.ProofError, match="False"):
        run(3, fails, edit)
