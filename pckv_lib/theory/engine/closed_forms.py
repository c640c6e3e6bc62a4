"""The value of a sum or an integral, as the change in a primitive F between its ends.

F is only a guess, ours or sympy's, until it is checked over the whole range and under the
premises: F′ is the integrand, or F(k + 1) - F(k) is the term.
"""

import sympy as sp

from pckv_lib.theory.engine.cases import BRANCHING
from pckv_lib.theory.engine.definedness import BINDERS, INFINITE, domain, smooth, within
from pckv_lib.theory.engine.effort import Unsupported, remembered
from pckv_lib.theory.engine.limits import growth, limit
from pckv_lib.theory.engine.statements import Holds, relation, swap


def closed_form(body: sp.Expr, x: sp.Dummy, low: sp.Expr, high: sp.Expr, holds: Holds) -> sp.Expr:
    """Sum over x if it is an integer, and integrate if not."""
    whole = bool(x.is_integer)
    if corners := [term for term in body.atoms(*BRANCHING) if term.has(x)]:
        pieces = _pieces(body, next(sp.ordered(corners)), (x, low, high), holds)
        return sp.Add(*(closed_form(part, x, start, end, holds) for part, start, end in pieces))
    if any(term.has(x) for term in body.atoms(*BINDERS)):
        raise Unsupported("the sum or product inside it has no closed form")
    if whole:
        primitive = _guess_sum(body, x, low if low.is_Integer else sp.S.One)
        needed = domain(primitive) + domain(primitive.xreplace({x: x + 1}))
        change = _following(primitive, x) - primitive
    else:
        primitive = _guess_integral(body, x)
        needed, change = smooth(primitive, x), primitive.diff(x)
    inside = within(holds, x, low, high, whole)
    for condition in [*needed, *domain(change)]:
        if not inside(condition):
            raise Unsupported(f"its closed form needs {condition}")
    gap = sp.expand(sp.factor_terms(change) - sp.factor_terms(body))
    if sp.cancel(gap) != 0 and not inside(relation(change, "==", body)):
        raise Unsupported("no closed form for it could be confirmed")

    def at(end: sp.Expr, side: int) -> sp.Expr:
        far = sp.Dummy(positive=True, integer=whole or None)
        if end in INFINITE:
            return limit(primitive.xreplace({x: side * far}), far, holds)
        if all(holds(swap(condition, x, end)) for condition in domain(primitive)):
            return primitive.xreplace({x: end})
        if whole or not _ordered(low, "<", high, holds):
            raise Unsupported(f"its closed form may be undefined at {end}")
        return limit(primitive.xreplace({x: end - side * sp.exp(-far)}), far, holds)

    ends = at(high + int(whole), 1), at(low, -1)
    if any(end in INFINITE for end in ends):
        raise Unsupported("it does not converge")
    return (ends[0] - ends[1]).replace(sp.erf, lambda argument: sp.erf(sp.expand(argument)))


def _following(expr: sp.Expr, x: sp.Dummy) -> sp.Expr:
    """The expression at x + 1, with r**(x + 1) written as r·r**x so that terms cancel."""
    powers = [p for p in expr.atoms(sp.Pow) if not p.base.has(x) and p.exp.diff(x).is_Integer]
    return expr.xreplace({p: p * p.base ** p.exp.diff(x) for p in powers} | {x: x + 1})


def _ordered(left: sp.Expr, operator: str, right: sp.Expr, holds: Holds) -> bool:
    if left in INFINITE or right in INFINITE:
        return left == -sp.oo or right == sp.oo
    return holds(relation(left, operator, right))


def _pieces(body: sp.Expr, corner: sp.Expr, limits: tuple, holds: Holds) -> list[tuple]:
    """Cut the range where an absolute value has its corner."""
    (x, low, high), inner = limits, corner.args[0]
    slope = sp.diff(inner, x) if isinstance(corner, sp.Abs) else x
    ways = (way for way in (1, -1) if not slope.has(x) and _ordered(0, "<", way * slope, holds))
    way = next(ways, 0)
    root = sp.cancel(x - inner / slope)
    if not way or root.has(x) or (x.is_integer and not root.is_integer):
        raise Unsupported(f"split it yourself where its {type(corner).__name__} changes form")
    before, after = (body.xreplace({corner: side * way * inner}) for side in (-1, 1))
    if _ordered(root, "<=", low, holds):
        return [(after, low, high)]
    if _ordered(high, "<=", root, holds):
        return [(before, low, high)]
    if not (_ordered(low, "<=", root, holds) and _ordered(root, "<=", high, holds)):
        raise Unsupported(f"say whether {root} lies between {low} and {high}")
    return [(before, low, root - 1 if x.is_integer else root), (after, root, high)]


def _guess_sum(body: sp.Expr, x: sp.Dummy, start: sp.Expr) -> sp.Expr:
    """Sum polynomial × geometric terms by parts, and ask sympy about anything else."""
    total = sp.S.Zero
    for part in sp.Add.make_args(sp.expand(body)):
        polynomial, exponential, ratio = growth(part, x)
        if ratio in (None, 1) or not polynomial.is_polynomial(x):
            return _known(sp.summation(body, (x, start, x - 1)))
        while polynomial != 0:
            total += polynomial * exponential / (ratio - 1)
            difference = sp.expand(polynomial.xreplace({x: x + 1}) - polynomial)
            polynomial, exponential = difference, exponential * ratio / (1 - ratio)
    return total


def _guess_integral(body: sp.Expr, x: sp.Dummy) -> sp.Expr:
    """Integrate polynomial × exp(linear or quadratic) by parts, and ask sympy about the rest."""
    total = sp.S.Zero
    for part in sp.Add.make_args(sp.expand(body, power_exp=False)):
        polynomial, exponential, _ = growth(part, x)
        power = sp.Add(*(f.exp for f in sp.Mul.make_args(exponential) if isinstance(f, sp.exp)))
        polynomial *= sp.powsimp(exponential * sp.exp(-power))
        if not (polynomial.is_polynomial(x) and power.is_polynomial(x)) or not (
            1 <= sp.degree(power, x) <= 2
        ):
            return _known(_integrate(body.xreplace({x: _X}))).xreplace({_X: x})
        rate, rest = sp.Poly(power.diff(x), x, field=True), sp.Poly(polynomial, x, field=True)
        while rest.degree() >= rate.degree():
            quotient, rest = rest.div(rate)
            total += quotient.as_expr() * sp.exp(power)
            rest -= quotient.diff(x)
        if not rest.is_zero:  # what is left is a Gaussian bump
            centre, width = sp.cancel(-rate.TC() / rate.LC()), sp.sqrt(-2 / rate.LC())
            if isinstance(size := width.as_independent(sp.Abs, as_Add=False)[1], sp.Abs):
                width = width.xreplace({size: size.args[0]})  # either sign will do
            height = rest.as_expr() * sp.exp(sp.expand(power.xreplace({x: centre})))
            total += height * width * sp.sqrt(sp.pi) / 2 * sp.erf((x - centre) / width)
    return total


_X = sp.Dummy("x", real=True)


@remembered
def _integrate(body: sp.Expr) -> sp.Expr:
    return sp.integrate(body, _X, conds="none")


def _known(guess: sp.Expr) -> sp.Expr:
    if guess.has(sp.Sum, sp.Integral, sp.I):
        raise Unsupported("no closed form was found for it, and it may not converge")
    return guess
