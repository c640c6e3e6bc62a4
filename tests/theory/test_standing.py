"""A refusal says what did not match, and stops what rests on the broken step."""

import subprocess
import sys

import pytest
import sympy as sp

import pckv_lib as pk
from pckv_lib.theory import rules, words
from pckv_lib.theory.symbols import a, b, d, i, k, p, v, x, y


def coin(p, rng):
    return int(rng.random() < p)


def test_a_mismatch_names_the_mechanism_the_outcome_and_each_side():
    law = pk.law(coin, p, given=p < 1)
    with pytest.raises(pk.ProofError) as refusal:
        pk.match(law, {1: p**2, 0: 1 - p**2}, "one coin")
    assert str(refusal.value).startswith(
        "False: one coin, the chance of 1: the code gives p, but the formula gives p**2. "
        "They differ at p = 1/2: the code gives 1/2 and the formula gives 1/4."
    )
    with pytest.raises(pk.ProofError, match="the chance of 0: the code gives 1 - p"):
        pk.match(law, {1: p}, "one coin")
    with pytest.raises(TypeError, match="two tables"):
        pk.match(law, p, "one coin")


def test_a_match_adds_no_premise():
    agrees = pk.match(abs(1 - p), 1 - p, "a chance", given=p < 1)
    assert agrees.proved and pk.prove(x <= abs(x), given=agrees).given == ()


def test_a_named_line_shows_its_name_and_so_does_its_refusal():
    chain = pk.Chain(x).le(abs(x), "drop the sign", name=3)
    assert repr(chain) == "x\n  <= Abs(x)    (3) drop the sign"
    assert r"\text{(3)}" in chain._repr_latex_()
    with pytest.raises(pk.ProofError, match=r"^False: line \(4\), “halve it”: "):
        chain.le(abs(x) / 2, "halve it", name=4)
    with pytest.raises(pk.ProofError, match=r"^False: line \(Lemma 1\): "):
        pk.prove(x <= y, name="Lemma 1")


def test_a_counterexample_keeps_to_the_meaning_of_the_symbols():
    with pytest.raises(pk.ProofError) as refusal:
        pk.Chain(a * (2 * p - 1) * v + b).eq(a * p * v + b)
    at = refusal.value.counterexample
    assert max(at[a], at[b], at[p]) < 1 and abs(at[v]) <= 1


def test_a_claim_that_needs_the_usual_bound_says_so():
    with pytest.raises(pk.ProofError, match="If you meant p < 1, add that"):
        pk.prove(p**2 <= p)


def test_what_rests_on_a_withdrawn_step_falls():
    base = pk.prove(i <= abs(i))
    summed = rules.sum_pointwise(base, (i, 1, d))
    count = rules.independent_sum([(d, {1: p, 0: 1 - p})], given=[p < 1, summed])
    chain = pk.Chain(count.mean).eq(d * p, using=count)
    assert chain.proved
    base.withdraw("base")
    assert not chain.proved and repr(chain).startswith("Not proved: this rests on “base”")
    for attempt in (lambda: chain.le(d), lambda: pk.prove(x <= abs(x), given=chain)):
        with pytest.raises(pk.ProofError) as refusal:
            attempt()
        assert refusal.value.verdict == "withdrawn"


NOTEBOOK = """
from IPython import InteractiveShell
shell = InteractiveShell.instance()
def ok(cell): return shell.run_cell(cell).success
check = "agrees = [pk.match(code, p, 'a coin')]"
use = "bound = pk.Chain(p, given=[agrees, p < 1]).le(1)"
assert ok("import pckv_lib as pk; from pckv_lib.theory.symbols import p; code = p")
assert ok(check) and ok(use)
assert not ok("bound = bound.le(0)") and ok("bound.le(2)")
assert ok("code = p / 2") and not ok(check)
assert not ok("bound.le(2)") and not ok(use)
assert ok("code = p") and ok(check) and not ok("bound.le(2)")
assert ok(use) and ok("bound.le(2)")
assert ok("del code") and not ok(check) and not ok(use)
"""


def test_a_failed_cell_withdraws_the_result_of_its_earlier_run():
    ran = subprocess.run([sys.executable, "-c", NOTEBOOK], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr


def test_the_words_beside_the_lines_can_be_translated():
    summed = rules.sum_pointwise(i <= abs(i), (i, 1, d))
    chain = pk.Chain(sp.Sum(i, (i, 1, d)), given=x < y).le(summed.claim.rhs, "a < b, so", summed)
    phrases = chain._repr_mimebundle_()[1]["phrases"]
    assert phrases == ["a < b, so", "[trusted rule: sum term by term]", "given"]
    latex = words.translated(chain._repr_latex_(), phrases, str.upper)
    assert all(words.text(phrase.upper()) in latex for phrase in phrases)
    assert not any(words.text(phrase) in latex for phrase in phrases)


def test_the_mean_of_an_independent_product():
    product = rules.independent_product({i: p, 0: 1 - p}, (i, 1, k), given=p < 1)
    assert product.mean.value.subs(k, 3).doit() == 6 * p**3
    with pytest.raises(pk.ProofError, match="False"):
        rules.independent_product({2: p, 0: p}, (i, 1, k), given=p < 1)
    with pytest.raises(pk.ProofError, match="False"):  # a distribution only for the first factor
        rules.independent_product({2: i, 0: 1 - i}, (i, 1, k))
    with pytest.raises(TypeError, match="table must be"):
        rules.independent_product([2, 0], (i, 1, k))
