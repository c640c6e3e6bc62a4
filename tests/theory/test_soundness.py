"""Plant a point at which the premises hold and the claim fails. The prover must not accept."""

from contextlib import suppress
from fractions import Fraction
from math import prod

import pytest
import sympy as sp
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from pckv_lib.theory.engine import effort
from pckv_lib.theory.engine.cylinders import value
from pckv_lib.theory.engine.reals import solve
from pckv_lib.theory.engine.signs import OPERATORS, all_of, has_sign
from pckv_lib.theory.errors import ProofError
from pckv_lib.theory.steps import prove
from pckv_lib.theory.symbols import epsilon, x, y

RING, *GENS = sp.ring("r s t", sp.ZZ)
small = st.integers(-3, 3)
fractions = st.builds(Fraction, small, st.integers(1, 3))


def quick(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


@pytest.fixture
def give_up_early(monkeypatch):
    monkeypatch.setattr(effort, "MAX_CALLS", 300_000)


def operators_for(sign):
    return st.sampled_from([name for name, signs in OPERATORS.items() if sign in signs])


monomials = st.lists(st.sampled_from(GENS), min_size=1, max_size=2).map(prod)
polynomials = st.lists(st.tuples(small, monomials), min_size=1, max_size=3).map(
    lambda terms: sum(c * monomial for c, monomial in terms)
)


@pytest.mark.usefixtures("give_up_early")
@quick(150)
@given(
    st.tuples(fractions, fractions, fractions),
    st.lists(polynomials, min_size=1, max_size=3),
    st.data(),
)
def test_the_solver_never_loses_a_solution(point, polys, data):
    # A small box with the point at one corner leaves few other solutions to hide a lost one.
    conditions = []
    for variable, number in zip(GENS, point, strict=True):
        offset = data.draw(st.sampled_from([1, -1])) * (
            variable * number.denominator - number.numerator
        )
        conditions += [has_sign(OPERATORS[">="], offset), has_sign(OPERATORS["<"], 10 * offset - 1)]
    for poly in polys:
        number = value(poly, dict(enumerate(point)))
        sign = data.draw(st.sampled_from([0, 0, 1, -1]))  # on the boundary, or just off it
        shifted = poly * number.denominator - number.numerator + sign
        conditions.append(has_sign(OPERATORS[data.draw(operators_for(sign))], shifted))
    with suppress(effort.Unsupported):  # giving up is sound
        assert effort.limited(lambda: solve(all_of(*conditions))) is not None


@pytest.mark.parametrize("side", [1, -1])
def test_both_roots_of_a_quadratic_are_kept(side):
    r, s, _ = GENS
    circle = has_sign(OPERATORS["=="], r**2 + s**2 - 1)
    for bound, solvable in [(14, True), (15, False)]:  # r + s reaches √2 = 1.41...
        beyond = has_sign(OPERATORS[">"], 10 * side * (r + s) - bound)
        assert (solve(all_of(circle, beyond)) is not None) == solvable


OPERATIONS = [
    lambda left, right: left + right,
    lambda left, right: left - right,
    lambda left, right: left * right,
    lambda left, right: left / (abs(right) + 1),
    lambda left, right: left / right,
    lambda left, right: abs(left - right),
    lambda left, right: sp.Max(left, right),
    lambda left, right: sp.Min(left, right),
    lambda left, right: sp.log(abs(left) + 1) - right,
    lambda left, right: sp.sqrt(abs(left)) + right,
    lambda left, right: sp.exp(left / 2) * right,
]
leaves = st.sampled_from([x, y, epsilon, sp.exp(epsilon), sp.exp(-epsilon / 2), sp.S.One, sp.S(2)])


@st.composite
def expressions(draw):
    expr = draw(leaves)
    for _ in range(draw(st.integers(1, 2))):
        expr = draw(st.sampled_from(OPERATIONS))(expr, draw(leaves))
    return expr


@pytest.mark.usefixtures("give_up_early")
@quick(40)
@given(fractions, fractions, st.sampled_from([sp.log(4), sp.S.One]), st.data())
def test_a_claim_that_fails_somewhere_is_never_accepted(at_x, at_y, at_epsilon, data):
    point = {x: sp.Rational(at_x), y: sp.Rational(at_y), epsilon: at_epsilon}
    facts = []
    for expr in data.draw(st.lists(expressions(), min_size=1, max_size=3)):
        number = expr.xreplace(point)
        assume(number.is_real)
        sign = data.draw(st.sampled_from([0, 0, 1, -1]))
        operator = data.draw(operators_for(sign))
        facts.append(sp.Rel(expr, number - sp.Rational(sign, 100), operator, evaluate=False))
    with pytest.raises(ProofError) as refusal:
        prove(facts[0].negated, facts[1:])
    assert refusal.value.verdict != "contradictory"


linear = st.builds(lambda i, j, k: i * x + j * y + k, small, small, small)


@quick(12)
@given(linear, linear, linear)
def test_piecewise_linear_claims_are_always_decided(first, second, third):
    assert prove(abs(first + second) - sp.Min(third, 0) <= abs(first) + abs(second) + abs(third))
    claim = sp.Le(abs(first) - abs(second), sp.Max(third, first))
    try:
        prove(claim)
    except ProofError as error:
        assert error.verdict == "false"
        assert claim.subs(error.counterexample) is sp.false
