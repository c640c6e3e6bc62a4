"""Lesson 6's derivations are about the code that it shows."""

import pytest
import sympy as sp

import pckv_lib as pk
from pckv_lib.theory.symbols import f, m, p, theta, x
from tests.lessons.running import run

PRIVKV, KVUE, RATIO = "line_1 =", "agrees =", "spent ="


def test_the_unedited_code_gives_the_bias_and_the_costs():
    names = run(6, until=RATIO)
    assert names["limit"].proved
    assert names["limit"].last == m - theta * (m - x)
    assert sp.simplify(names["fake_share"] - (1 - f) * (1 - p) / (f * p + (1 - f) * (1 - p))) == 0
    assert names["verdict"].cost(2) == pytest.approx(1.379885, abs=1e-6)
    ratio = names["ratio"].subs(p, names["truthful"])
    assert float(sp.log(ratio)) == pytest.approx(1.379885, abs=1e-6)


@pytest.mark.parametrize(
    ("until", "edit"),
    [
        (PRIVKV, ("else not holds", "else False")),
        ("three_keys =", ("int(rng.integers(d)), dict", "0, dict")),
        (PRIVKV, ("else -sign", "else sign")),
        (KVUE, ("if key in held else 0", "if key in held else 1")),
    ],
)
def test_an_edit_to_the_code_stops_the_proof(until, edit):
    with pytest.raises(pk.ProofError) as refusal:
        run(6, until=until, edit=edit)
    assert refusal.value.verdict == "false"
