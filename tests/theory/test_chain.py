import re
from dataclasses import replace
from pathlib import Path

import pytest
import sympy as sp

from pckv_lib.theory import rules, words
from pckv_lib.theory.chain import Chain
from pckv_lib.theory.engine import typeset
from pckv_lib.theory.errors import ProofError
from pckv_lib.theory.steps import Step, prove
from pckv_lib.theory.symbols import d, epsilon, i, k, x, y

u = sp.IndexedBase("u", real=True)


def test_the_conclusion_joins_the_two_ends():
    start = Chain(x, given=x < y)
    assert start.eq(x).conclusion.rel_op == "=="
    assert start.eq(x).le(y).conclusion == (x <= y)
    assert start.lt(y).le(abs(y)).conclusion == sp.Lt(x, abs(y), evaluate=False)
    assert Chain(y, given=x < y).gt(x).ge(x - 1).conclusion == (y > x - 1)
    assert start.lines == () and start.last == x


def test_a_chain_cannot_turn_round():
    with pytest.raises(ValueError, match="runs one way"):
        Chain(x).le(x + 1).eq(1 + x).ge(x - 1)


def test_a_wrong_line_is_named_and_refuted():
    with pytest.raises(ProofError, match=r"False: line 2, “halve it”") as refusal:
        Chain(x).le(abs(x)).le(abs(x) / 2, "halve it")
    assert refusal.value.counterexample[x] != 0


def test_premises_of_different_lines_may_not_conflict():
    above, below = prove(x >= 0, x > 1), prove(x <= 0, x < -1)
    with pytest.raises(ProofError) as refusal:
        Chain(0).le(x, using=above).le(0, using=below)
    assert refusal.value.verdict == "contradictory"


def test_premises_and_rules_travel_with_a_chain():
    total = sp.Sum(u[i], (i, 1, d))
    summed = rules.sum_pointwise(u[i] <= 1, (i, 1, d), given=u[i] <= 1)
    chain = Chain(total).le(d, "each is at most 1", using=summed).lt(d + 1)
    later = prove(total < d + 2, given=chain)
    assert later.given == summed.given and later.rules == ("sum term by term",)
    assert [line.rules for line in chain.lines] == [("sum term by term",), ()]
    for shown in (chain, later, Chain(total, given=chain).le(d + 1)):
        assert "[trusted rule: sum term by term]" in repr(shown)
        assert "trusted rule: sum term by term" in shown._repr_latex_()
        assert "given u[i] <= 1 for all i from 1 to d" in repr(shown)


def test_plain_text_and_latex():
    chain = Chain(x, given=x <= epsilon).le(epsilon, "assumed").lt(sp.exp(epsilon))
    assert repr(chain) == "x\n  <= epsilon    (assumed)\n  < exp(epsilon)\ngiven x <= epsilon"
    assert r"\le \varepsilon \qquad {\small \text{assumed}}" in chain._repr_latex_()
    assert repr(prove(sp.Eq(2 * x, 2), sp.Eq(x, 1))) == "Proved: 2*x = 2\ngiven x = 1"


def test_a_reason_stays_text():
    reason = r"$5 & 10% #1 a_b^c ~ <b>x</b> } \end{aligned} \href{u}{v} `"
    chain = Chain(x).eq(x, reason)
    code = chain._repr_latex_()
    assert reason in repr(chain)
    assert code.count("$") == 2 and code.count(r"\end") == 1
    assert not any(piece in code for piece in ("<", ">", "`", r"\href"))
    unescaped = re.sub(r"\\[{}%#&_]", "", code)
    assert unescaped.count("{") == unescaped.count("}") and not set("%#_") & set(unescaped)


def test_long_lines_are_broken():
    long_sum = sum((x + j) ** j for j in range(2, 14))
    code = Chain(long_sum).eq(long_sum, "a long reason " * 12)._repr_latex_()
    assert all(len(row) <= words.WIDTH for row in re.findall(r"\\text\{(.*?)\}", code))
    rows = typeset.expression_rows(long_sum)
    assert len(rows) > 1 and "".join(rows).count(r"\left(") == 12


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Chain("x"), "start must be a sympy expression"),
        (lambda: Chain(x).le(x <= y), "expression must be a sympy expression"),
        (lambda: Chain(x).le(y, prove(sp.true)), "reason must be a string"),
        (lambda: Chain(x).le(y, using=x <= y), "using must hold checked steps"),
    ],
)
def test_bad_input(build, message):
    with pytest.raises(TypeError, match=message):
        build()


def test_the_manual_lists_every_rule():
    page = (Path(__file__).parents[2] / "docs" / "verify.md").read_text(encoding="utf-8")
    assert all(f"| {name} |" in page for name in rules.TRUSTED)


@pytest.mark.parametrize(
    ("power", "expected"),
    [
        ("-x/2", "e^{- x/2}"),
        ("(x + y)/(2*b)", r"e^{(x + y)/\left(2 b\right)}"),
        ("Max(x, y)", r"\exp\!\left(\max\left(x, y\right)\right)"),
    ],
)
def test_exponents_are_never_stacked(power, expected):
    assert typeset.latex(sp.exp(sp.S(power))) == expected


def test_only_a_checked_step_is_proved():
    step = prove(x <= abs(x))
    assert step.proved
    assert Chain(x).le(abs(x)).proved
    assert rules.sum_pointwise(i <= abs(i), (i, 1, d)).proved
    assert not Chain(x).proved
    assert not replace(step, claim=x > 1).proved


def test_a_step_built_by_hand_is_only_an_assumption():
    forged = Step(x > 1, (), ())
    assert not forged.proved
    assert repr(forged) == "Not checked: x > 1"
    assert "checkmark" not in forged._repr_latex_()
    assert prove(x > 0, given=forged).given == (x > 1,)
    assert Chain(x).gt(0, using=forged).given == (x > 1,)


@pytest.mark.parametrize("claim", [sp.binomial(d - 2, 3) < 0, sp.Sum(k, (k, -3, d)) > 0])
def test_what_sympy_made_true_is_not_shown_as_proved(claim):
    step = prove(claim)
    assert not step.proved
    assert repr(step).startswith("Taken from sympy")
    assert "Taken from sympy" in step._repr_latex_()
    assert "checkmark" not in step._repr_latex_()
