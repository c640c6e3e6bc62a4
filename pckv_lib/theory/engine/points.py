"""Look for a point at which statements hold, and check it exactly.

A point shows that premises are consistent, or that a claim is false. It never proves a claim.
"""

import random
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import sympy as sp
from sympy.core.assumptions import assumptions, check_assumptions
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational
from sympy.logic.boolalg import BooleanAtom, BooleanFunction

from pckv_lib.theory.engine.calculus import elementary, work_out
from pckv_lib.theory.engine.constants import sign_of
from pckv_lib.theory.engine.definedness import BINDERS, INFINITE, check_declared, domain, peel, span
from pckv_lib.theory.engine.effort import SYMPY_ERRORS, Unsupported, remembered
from pckv_lib.theory.engine.signs import OPERATORS
from pckv_lib.theory.engine.statements import ForAll, Holds, spelled_out

Values = dict[Any, Any]
SIMPLE = sp.sympify("[1, 2, 1/2, 0, -1, 3, 1/4, 3/4, -1/2, -2, 1/10, 5, 10, -5, 1/100]")
SIMPLE_POINTS, TRIALS = 12, 150


class Undefined(Exception):
    """A division by zero, or a logarithm or root outside its domain."""


def _head(term: sp.Expr) -> Any:
    """What an unknown is an entry of: x for x[i], f for f(y), and a symbol itself."""
    return term.base if isinstance(term, sp.Indexed) else term.func if term.args else term


def _allowed(term: sp.Expr, number: sp.Expr) -> bool:
    declared = assumptions(term) if isinstance(term, AppliedUndef) else _head(term).assumptions0
    return bool(check_assumptions(number, **declared))


class Point:
    """Exact values of the unknowns, drawn when first needed. `holds` decides closed statements."""

    def __init__(self, guess: Values, seed: int, holds: Holds) -> None:
        self.guess, self.rng, self.holds = dict(guess), random.Random(seed), holds
        self.pool = SIMPLE[: 5 + seed // 4]
        self.uniform = seed % 2 == 0  # whether all the entries of a sequence are equal
        self.solving = seed % 8 == 7  # whether to try irrational roots of equations
        self.values: Values = {}

    def _unknown(self, term: sp.Expr, written: sp.Expr) -> sp.Expr:
        if term not in self.values:
            options = [self.guess.get(written), self.guess.get(term)]
            if self.uniform and term.args:
                seen = self.values | self.guess
                options += [v for t, v in seen.items() if t.args and _head(t) == _head(term)]
            options += [sp.ceiling(x) for x in options if x is not None and x.is_Rational]
            options += self.rng.sample(self.pool, len(self.pool)) + SIMPLE
            fitting = (x for x in options if x is not None and _allowed(term, x))
            if (number := next(fitting, None)) is None:
                raise Unsupported(f"no simple value fits the assumptions of {term}")
            self.values[term] = number
        return self.values[term]

    def _function(self, term: sp.Expr, decaying: bool) -> sp.Expr:
        """Give a whole unknown function a formula: a constant, or a Laplace-shaped bump."""
        if term.func not in self.values:
            if any(isinstance(t, AppliedUndef) and t.func == term.func for t in self.values):
                raise Unsupported(f"{term.func} already has single values")
            names = sp.symbols(f"t:{len(term.args)}", real=True)
            height = self._unknown(term, term)
            del self.values[term]
            shape = sp.Mul(*(sp.exp(-abs(x)) / 2 for x in names)) if decaying else 1
            if not _allowed(term, height * shape):
                raise Unsupported(f"no simple formula fits the assumptions of {term.func}")
            self.values[term.func] = sp.Lambda(names, height * shape)
        return self.values[term.func](*term.args)

    def _close(self, node: sp.Basic) -> sp.Basic:
        """Fill in every unknown of an integral, a derivative or a statement about all reals."""
        if any(entry.free_symbols - node.free_symbols for entry in node.atoms(sp.Indexed)):
            raise Unsupported("a sequence under an integral")
        decaying = node.has(*INFINITE)
        filled = node.replace(
            lambda x: isinstance(x, AppliedUndef), lambda x: self._function(x, decaying)
        )
        return filled.xreplace(
            {entry: self.value(entry) for entry in sp.ordered(filled.atoms(sp.Indexed))}
        )

    def _fill(self, node: sp.Basic, keep: Any = ()) -> sp.Basic:
        return node.subs({x: self.value(x) for x in sp.ordered(node.free_symbols) if x not in keep})

    def _holds_here(self, goal: sp.Basic) -> bool:
        return self.holds(self._fill(goal, keep=goal.atoms(sp.Dummy)))

    def _range(self, low: sp.Expr, high: sp.Expr) -> range:
        low, high = self.value(low), self.value(high)
        if not (low.is_Integer and high.is_Integer and -1 <= high - low < 200):
            raise Unsupported("a range that is too long to write out")
        return range(low, high + 1)

    def value(self, expr: sp.Expr) -> sp.Expr:
        if isinstance(expr, sp.Symbol):
            return self._unknown(expr, expr)
        if isinstance(expr, sp.Indexed):
            return self._unknown(expr.base[tuple(map(self.value, expr.indices))], expr)
        if isinstance(expr, AppliedUndef):
            parts = [self.value(part) for part in expr.args]
            if expr.func in self.values:
                return self.value(self.values[expr.func](*parts))
            if not all(part.is_Rational for part in parts):
                return self.value(self._function(expr.func(*parts), False))
            return self._unknown(expr.func(*parts), expr)
        if isinstance(expr, sp.Sum | sp.Product) and not expr.has(*INFINITE):
            body, index, low, high = peel(expr)
            check_declared(index, self.value(low), whole=True)
            terms = [self.value(body.subs(index, k)) for k in self._range(low, high)]
            return sp.Add(*terms) if isinstance(expr, sp.Sum) else sp.Mul(*terms)
        if isinstance(expr, sp.Derivative):
            closed = spelled_out(self._close(expr))
            if not all(map(self.truth, domain(closed))):
                raise Undefined
            slope = work_out(closed, self._holds_here)
            if slope.has(sp.Derivative):
                raise Unsupported(f"{expr} has no closed form")
            return self.value(slope)
        if isinstance(expr, BINDERS):
            if (result := _worked(self._fill(self._close(expr)), self.holds)) is None:
                raise Unsupported(f"{expr} has no closed form, or may not exist")
            return self.value(result)
        if isinstance(expr, sp.Piecewise):
            for piece, condition in expr.args:
                if self.truth(condition):
                    return self.value(piece)
            raise Undefined
        return _apply(expr, [self.value(part) for part in expr.args])

    def truth(self, statement: sp.Basic) -> bool:
        if isinstance(statement, Relational):
            gap = self.value(statement.lhs) - self.value(statement.rhs)
            return sign_of(gap) in OPERATORS[statement.rel_op]
        if isinstance(statement, ForAll):
            body, (index, low, high), whole = statement.args
            if whole:
                return all(self.truth(body.subs(index, k)) for k in self._range(low, high))
            indices, inside = {index}, span(index, low, high, False)
            while isinstance(body, ForAll) and not body.args[2]:
                body, (index, low, high), _ = body.args
                indices, inside = indices | {index}, inside + span(index, low, high, False)
            self._close(statement)  # chooses the functions
            closed = self._close(sp.Implies(sp.And(*inside), body))
            if not self.holds(self._fill(closed, keep=indices)):
                raise Unsupported("a premise about all reals was not confirmed")
            return True
        if isinstance(statement, sp.Implies):
            return not self.truth(statement.args[0]) or self.truth(statement.args[1])
        if isinstance(statement, BooleanFunction):
            return bool(statement.func(*map(self.truth, statement.args)))
        if isinstance(statement, BooleanAtom):
            return bool(statement)
        raise Unsupported(f"{statement} is not a relation")

    def _aim(self, side: sp.Expr, other: sp.Expr) -> bool:
        """Try to make an equation hold by choosing a symbol, a root or the entries of a sum."""
        if side.is_Symbol and side not in self.values and not other.has(side):
            self.guess[side] = self.value(other)
            return self.value(side) == self.guess[side]
        free = [x for x in sp.ordered((side - other).free_symbols) if x not in self.values]
        solvable = self.solving and free and all(x.is_Symbol for x in free)
        if solvable and (side - other).is_polynomial(*free):
            poly = self._fill(side - other, keep=free[:1])
            if roots := sp.roots(poly, free[0], filter="R", cubics=False, quartics=False):
                self.guess[free[0]] = self.rng.choice([*sp.ordered(roots)])
                return self.value(free[0]) in roots
        if isinstance(side, sp.Sum) and len(side.limits) == 1 and not side.has(*INFINITE):
            index, low, high = side.limits[0]
            indices = self._range(low, high)
            for entry in side.function.atoms(sp.Indexed):
                entries = [entry.subs(index, k) for k in indices]
                if self.uniform:
                    self.guess |= dict.fromkeys(entries, self.value(other) / len(entries))
                elif entry == side.function and entries:
                    self.guess[entries[0]] = self.value(other - sp.Add(*entries[1:]))
        return False

    def satisfy(self, statements: list[sp.Basic]) -> bool:
        """Whether all the statements hold. Equations, which chance seldom meets, choose first."""
        for equation in statements:
            if isinstance(equation, sp.Eq) and not self._aim(equation.lhs, equation.rhs):
                self._aim(equation.rhs, equation.lhs)
        return all(map(self.truth, statements))


@remembered
def _worked(expr: sp.Expr, holds: Holds) -> sp.Expr | None:
    """The value of a sum or an integral with no unknowns left."""
    with suppress(Unsupported):
        if all(map(holds, domain(expr))) and not (result := work_out(expr, holds)).has(*BINDERS):
            return result
    return None


def _apply(expr: sp.Expr, parts: list[sp.Expr]) -> sp.Expr:
    """One operation on exact numbers."""
    if expr in (*INFINITE, sp.zoo, sp.nan, sp.I):
        raise Undefined
    if isinstance(expr, sp.Abs | sp.sign):
        return sign_of(parts[0]) * (parts[0] if isinstance(expr, sp.Abs) else sp.S.One)
    if isinstance(expr, sp.Max | sp.Min):
        best, way = parts[0], 1 if isinstance(expr, sp.Max) else -1
        for part in parts[1:]:
            best = part if sign_of(part - best) == way else best
        return best
    if isinstance(expr, sp.log) and sign_of(parts[0]) <= 0:
        raise Undefined
    if isinstance(expr, sp.Pow):
        base, power = map(sign_of, parts)
        if (base == 0 and power < 0) or (base < 0 and not parts[1].is_Integer):
            raise Undefined
        if sign_of(abs(parts[1]) - 10_000) > 0:
            raise Unsupported("a power that is too large")
    if isinstance(expr, sp.factorial | sp.binomial) and sign_of(abs(parts[0]) - 10_000) > 0:
        raise Unsupported("a factorial that is too large")
    if isinstance(expr, sp.Subs | sp.Idx):
        raise Unsupported(f"{expr} has no value at a point")
    return elementary(expr, parts)


def candidates(guesses: list[Values], holds: Holds, simple_first: bool) -> Iterator[Point]:
    """The solver's guesses, small simple values, and mixtures of the two, in a fixed order."""
    guided = [Point(guess, seed, holds) for seed in range(4) for guess in guesses]
    if simple_first:
        yield from (Point({}, seed, holds) for seed in range(SIMPLE_POINTS))
    yield from guided
    for seed in range(TRIALS):
        rng = random.Random(seed)
        guess = rng.choice([{}, *guesses])
        yield Point({x: v for x, v in guess.items() if rng.random() < 0.7}, seed, holds)


def find(points: Iterator[Point], premises: list[sp.Basic], claim: sp.Basic) -> Point | None:
    """The first point at which the premises hold and the claim does not."""
    for point in points:
        with suppress(Undefined, Unsupported, *SYMPY_ERRORS):
            if point.satisfy(premises) and not point.truth(claim):
                return point
    return None
