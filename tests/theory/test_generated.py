"""Generated claims, judged by mpmath's numbers and by z3, which share no code with the checker."""

import operator
import os
import random
from contextlib import suppress

import mpmath
import pytest
import sympy as sp
import z3

from pckv_lib.theory.engine import effort
from pckv_lib.theory.engine.calculus import work_out
from pckv_lib.theory.engine.search import follows, goals
from pckv_lib.theory.errors import ProofError
from pckv_lib.theory.steps import prove
from pckv_lib.theory.symbols import i, n, x, y

CASES = int(os.environ.get("GENERATED_CLAIMS", "20"))  # of each kind
# The parameter x takes the values at which a typical formula breaks down.
VALUES = [sp.S(-1), sp.S.Zero, sp.S.Half, sp.S.One, sp.S(2)]


def integral(rng):
    factors = [y, y - x, sp.exp(x * y), sp.exp(-y), abs(y - x), sp.exp(-x * y**2)]
    alone = [1 / (y + x) ** 2, y**x, 1 / (y**2 + x), sp.log(y + x), sp.sqrt(y + x)]
    body = rng.choice([rng.choice(factors) * rng.choice(factors)] * 2 + [rng.choice(alone)])
    return sp.Integral(body, (y, *rng.choice([(0, 1), (-1, 2), (1, 3), (1, sp.oo)])))


def series(rng):
    growing = [x**i, sp.exp(-x * i), (-x / 2) ** i, (x - 1) ** (2 * i), sp.exp(-abs(i - 2))]
    body = rng.choice([1, i, i + x, i**2]) * rng.choice([*growing, 1])
    return sp.Sum(body, (i, rng.choice([0, 1]), rng.choice([n, n, sp.oo])))


def derivative(rng):
    parts = [x, (1 - x) ** n, x**n, sp.sqrt(x**2 + x), sp.log(x + 1), sp.exp(x), 1 / (x - 2)]
    parts += [sp.Integral(sp.exp(x * y), (y, 0, 1)), sp.Sum(x**i, (i, 0, n))]
    return sp.Derivative(rng.choice(parts) * rng.choice(parts), x, rng.choice([1, 1, 2]))


def number(expr, at):
    """The value by quadrature, by adding terms, or by finite differences."""
    if isinstance(expr, sp.Derivative):
        order = int(expr.derivative_count)
        return mpmath.diff(lambda t: number(expr.expr, at | {x: t}), at[x], order)
    if isinstance(expr, sp.Integral | sp.Sum):
        index, low, high = expr.limits[0]

        def body(t):
            return number(expr.function, at | {index: t})

        if isinstance(expr, sp.Sum):
            last = 150 if high == sp.oo else int(number(high, at))
            return mpmath.fsum(map(body, range(low, last + 1)))
        cuts = [t for t in (-1, 0, 0.5, 1, 2) if low < t < high]
        return mpmath.quad(body, [int(low), *cuts, mpmath.inf if high == sp.oo else int(high)])
    if expr.is_Symbol:
        return at[expr]
    if expr.is_Atom:
        return mpmath.mpmathify(expr.evalf(40))
    parts = [number(part, at) for part in expr.args]
    simple = {sp.Add: mpmath.fsum, sp.Mul: mpmath.fprod}
    if expr.func in simple:
        return simple[expr.func](parts)
    return getattr(mpmath, {sp.Pow: "power", sp.Abs: "fabs"}.get(expr.func, expr.func.__name__))(
        *parts
    )


def value_found(expr, known):
    """What the checker takes the expression to equal, or None if it declines to say."""
    with suppress(effort.Unsupported):
        *conditions, _ = goals(sp.Eq(expr, sp.Dummy(), evaluate=False), known)
        if all(follows(condition, known, []) for condition, _ in conditions):
            return work_out(expr, lambda goal: follows(goal, known, []))
    return None


@pytest.mark.parametrize("generate", [integral, series, derivative])
def test_every_value_that_the_checker_finds_is_the_numerical_one(generate):
    rng, compared = random.Random(0), 0
    for _ in range(CASES):
        expr, point = generate(rng), {x: rng.choice(VALUES), n: sp.S(rng.choice([1, 3]))}
        found = value_found(expr, tuple(sp.Eq(*pair) for pair in point.items()))
        if found is None or found.has(sp.Sum):
            continue
        with mpmath.workdps(25):
            at = {name: mpmath.mpf(value.p) / value.q for name, value in point.items()}
            truth = number(expr, at)
            assert abs(number(found, at) - truth) < 1e-9 * (1 + abs(truth)), (expr, point, found)
        compared += 1
    assert compared >= CASES // 4


def piecewise(rng, depth):
    """One random expression, for sympy and for z3."""
    if not depth:
        whole = rng.randint(-2, 2)
        return rng.choice([(x, z3.Real("x")), (y, z3.Real("y")), (sp.S(whole), z3.RealVal(whole))])
    (a, s), (b, t) = piecewise(rng, depth - 1), piecewise(rng, rng.randrange(depth))
    return [
        lambda: (a + b, s + t),
        lambda: (a * b, s * t),
        lambda: (a / (b**2 + 1), s / (t * t + 1)),
        lambda: (abs(a - b), z3.If(s > t, s - t, t - s)),
        lambda: (sp.Max(a, b), z3.If(s > t, s, t)),
    ][rng.randrange(5)]()


def test_z3_gives_the_same_verdicts():
    rng, verdicts = random.Random(0), []
    for _ in range(CASES):
        statements = []
        for depth in (2, 1):
            (a, s), (b, t) = piecewise(rng, depth), piecewise(rng, depth - 1)
            name, compare = rng.choice(
                [(">=", operator.ge), (">", operator.gt), ("!=", operator.ne)]
            )
            statements.append((sp.Rel(a, b, name, evaluate=False), compare(s, t)))
        (claim, their_claim), (premise, their_premise) = statements
        expected = "proved"
        if z3.Solver().check(their_premise) == z3.unsat:
            expected = "contradictory"
        elif z3.SolverFor("QF_NRA").check(z3.And(their_premise, z3.Not(their_claim))) == z3.sat:
            expected = "false"
        try:
            verdicts.append("proved" if prove(claim, premise).proved else None)
        except ProofError as error:
            verdicts.append(error.verdict)
        assert verdicts[-1] in (expected, "undecided"), (claim, premise)
    assert min(map(verdicts.count, ["proved", "false"])) > verdicts.count("undecided")
