"""Sums of terms c·(powers of the variables)·exp(a linear form), with every number rational.

Such sums stay so when they are multiplied, differentiated, or integrated between linear bounds.
They are plain dicts with integer keys, since sympy is a thousand times too slow for this.
"""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from operator import add, mul
from typing import Any

import sympy as sp
from sympy import QQ

from pckv_lib.theory.symbols import epsilon

Row = tuple[int, ...]  # the coefficients of a linear form
Term = tuple[Row, Row]  # the exponent as (denominator, *numerators), and the powers
Sum = dict[Term, Any]  # each term's coefficient, which is not 0
MAX_TERMS = 2000


def reduced(row: Sequence[int]) -> Row:
    """The row over the common divisor of its entries."""
    divisor = math.gcd(*row)
    return tuple([x // divisor for x in row]) if divisor > 1 else tuple(row)


def constant(value: Any, variables: int) -> Sum:
    zeros = (0,) * variables
    return {((1, *zeros), zeros): QQ(value)} if value else {}


def collected(terms: Iterable[tuple[Term, Any]], into: Sum | None = None) -> Sum:
    """Add up these terms with their coefficients."""
    total: Sum = {} if into is None else into
    for term, c in terms:
        if term in total:
            c += total.pop(term)
        if c:
            total[term] = c
    return total


def plus(f: Sum, g: Sum, factor: Any = 1) -> Sum:
    """f + factor·g."""
    return collected(((term, factor * c) for term, c in g.items()), dict(f))


def times(f: Sum, g: Sum) -> Sum:
    return collected((_product(s, t), b * c) for s, b in f.items() for t, c in g.items())


@lru_cache(2**16)
def _product(first: Term, second: Term) -> Term:
    ((m, *one), powers), ((n, *other), more) = first, second
    exponent = [m * n, *(a * n + b * m for a, b in zip(one, other, strict=True))]
    return reduced(exponent), tuple(map(add, powers, more))


def rate(term: Term, direction: Row) -> Any:
    """How fast the exponent grows in this direction."""
    return QQ(sum(map(mul, term[0][1:], direction)), term[0][0])


def derivative(f: Sum, direction: Row, less: Any = 0) -> Sum:
    """The derivative of f in this direction, minus less·f."""
    terms = [(term, c * (rate(term, direction) - less)) for term, c in f.items()]
    for (exponent, powers), c in f.items():
        for i, n in enumerate(powers):
            if n and direction[i]:
                lower = (*powers[:i], n - 1, *powers[i + 1 :])
                terms.append(((exponent, lower), c * n * direction[i]))
    return collected(terms)


def along(f: Sum, ray: Row) -> Sum:
    """f(t·ray), in the one variable t."""
    return collected(
        (
            (reduced((exponent[0], sum(map(mul, exponent[1:], ray)))), (sum(powers),)),
            c * math.prod(map(pow, ray, powers)),
        )
        for (exponent, powers), c in f.items()
    )


def widened(f: Sum, more: int) -> Sum:
    """f, as a function of more variables."""
    zeros = (0,) * more
    return {(exponent + zeros, powers + zeros): c for (exponent, powers), c in f.items()}


def on_plane(f: Sum, row: Row) -> Sum:
    """f without its last variable, which takes the value that makes `row` 0."""
    return collected((t, b * c) for term, c in f.items() for t, b in _on_plane(term, row))


@lru_cache(2**16)
def _on_plane(term: Term, row: Row) -> tuple[tuple[Term, Any], ...]:
    (denominator, *rates, last_rate), (*powers, last_power) = term
    *others, pivot = row if row[-1] > 0 else [-x for x in row]
    moved = (pivot * r - last_rate * x for r, x in zip(rates, others, strict=True))
    found = {(reduced([denominator * pivot, *moved]), tuple(powers)): QQ(1)}
    flat, size = (1, *[0] * len(others)), range(len(others))
    value = {
        (flat, tuple(int(i == j) for j in size)): QQ(-x, pivot) for i, x in enumerate(others) if x
    }
    return tuple(reduce(times, [value] * last_power, found).items())


def antiderivative(f: Sum) -> Sum:
    """In the last variable. It is 0 at whichever infinity f vanishes."""
    return collected((t, b * c) for term, c in f.items() for t, b in _antiderivative(term))


@lru_cache(2**16)
def _antiderivative(term: Term) -> tuple[tuple[Term, Any], ...]:
    exponent, (*powers, n) = term
    if not exponent[-1]:
        return (((exponent, (*powers, n + 1)), QQ(1, n + 1)),)
    inverse = QQ(exponent[0], exponent[-1])
    return tuple(
        ((exponent, (*powers, n - j)), (-1) ** j * math.perm(n, j) * inverse ** (j + 1))
        for j in range(n + 1)
    )


def expression(f: Sum, variables: Sequence[sp.Expr]) -> sp.Expr:
    """f in sympy, with these for its variables."""
    variables = tuple(variables)
    return sp.Add(*(QQ.to_sympy(c) * _expression(term, variables) for term, c in f.items()))


@lru_cache(2**12)
def _expression(term: Term, variables: tuple[sp.Expr, ...]) -> sp.Expr:
    (denominator, *rates), powers = term
    growth = sp.exp(sp.Add(*map(mul, rates, variables)) / denominator)
    return sp.Mul(growth, *map(pow, variables, powers))


ONE = constant(1, 1)


@lru_cache(2**14)
def quotient(expr: sp.Expr) -> tuple[Sum, Sum] | None:
    """expr as one sum in ε over another, if it is such."""
    if expr.is_Rational:
        return constant(QQ(expr.p, expr.q), 1), ONE
    if expr == epsilon:
        return {((1, 0), (1,)): QQ(1)}, ONE
    if isinstance(expr, sp.exp):
        r = expr.exp / epsilon
        return ({((r.q, r.p), (0,)): QQ(1)}, ONE) if r.is_Rational else None
    if expr.is_Pow and expr.exp.is_Integer and abs(expr.exp) <= 100:
        base = quotient(expr.base)
        parts = [base and (base if expr.exp > 0 else base[::-1])] * abs(int(expr.exp))
    elif expr.is_Add or expr.is_Mul:
        parts = [quotient(part) for part in expr.args]
    else:
        return None
    top, bottom = {} if expr.is_Add else ONE, ONE
    for part in parts:
        if part is None or len(top) + len(bottom) > MAX_TERMS:
            return None
        if not expr.is_Add:
            top, bottom = times(top, part[0]), times(bottom, part[1])
        elif part[1] == bottom:
            top = plus(top, part[0])
        else:
            top, bottom = plus(times(top, part[1]), times(part[0], bottom)), times(bottom, part[1])
    return top, bottom
