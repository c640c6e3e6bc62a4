"""Decide whether polynomial sign conditions have a real solution, in exact arithmetic.

`solve` returns None only when it has shown that there is none. Otherwise it returns a candidate
point, which nobody trusts: `points.py` checks it against the original claim.
"""

from fractions import Fraction
from itertools import product
from math import ceil, floor, prod

from pckv_lib.theory.engine.cylinders import Point, between, solve_open, solve_univariate, value
from pckv_lib.theory.engine.signs import (
    ANY,
    FALSE,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    POSITIVE,
    TRUE,
    ZERO,
    Formula,
    Join,
    Known,
    Poly,
    Sign,
    all_of,
    any_of,
    flip,
    has_sign,
    possible_signs,
    rewrite,
    term_signs,
    variables,
)

__all__ = ["solve"]


def solve(formula: Formula) -> Point | None:
    """Split the formula into cases, and eliminate one variable after another from each."""
    known: Known = {}
    rest = _propagate(formula, known)
    if rest == FALSE:
        return None
    facts = [Sign(poly, signs) for poly, signs in known.items()]
    if pivot := _pivot(known):
        return _substitute(all_of(*facts, rest), *pivot)
    if rest == TRUE:
        return _solve_groups(known)
    if all(poly.is_linear for poly in known) and _solve_groups(known) is None:
        return None
    assert isinstance(rest, Join)
    choice, *others = rest.parts if rest.every else (rest,)
    assert isinstance(choice, Join)
    return _first(all_of(*facts, *others), *choice.parts)


def _first(common: Formula, *cases: Formula) -> Point | None:
    for case in cases:
        if (point := solve(all_of(case, common))) is not None:
            return point
    return None


def _propagate(formula: Formula, known: Known) -> Formula:
    """Move the conditions that must hold into `known`, and return the choices that remain."""

    def settle(sign: Sign) -> Formula:
        possible = known.get(sign.poly, ANY) & term_signs(sign.poly, known)
        return FALSE if not possible & sign.signs else TRUE if possible <= sign.signs else sign

    while True:
        parts = formula.parts if isinstance(formula, Join) and formula.every else (formula,)
        for part in parts:
            if isinstance(part, Sign):
                known[part.poly] = known.get(part.poly, ANY) & part.signs
        if not all(signs & term_signs(poly, known) for poly, signs in known.items()):
            return FALSE
        if not any(isinstance(part, Sign) for part in parts):
            break
        formula = rewrite(formula, settle)
    for poly in [poly for poly in known if not poly.is_generator]:
        possible = term_signs(poly, known)
        if possible <= known[poly]:
            del known[poly]
        else:
            known[poly] &= possible
    return formula


def _pivot(known: Known) -> tuple[int, Poly, Poly] | None:
    """Find a substitution x = top/bottom: solve an equation, or move a lower bound to zero."""
    for poly in sorted((poly for poly in known if known[poly] == ZERO), key=len):
        for x in sorted(variables(poly), key=lambda x: len(poly.coeff_wrt(x, 1))):
            if poly.degree(x) == 1 and 0 not in term_signs(poly.coeff_wrt(x, 1), known):
                return x, -poly.coeff_wrt(x, 0), poly.coeff_wrt(x, 1)
    for poly, signs in known.items():
        if poly.is_linear and len(poly) == 2 and poly.const() and signs <= NONNEGATIVE:
            (x,) = variables(poly)
            return x, poly.ring.gens[x] - poly.const(), poly.coeff_wrt(x, 1)
    return None


def _substitute(formula: Formula, x: int, top: Poly, bottom: Poly) -> Point | None:
    """Solve with x replaced by top/bottom, where bottom is not zero."""

    def change(sign: Sign) -> Formula:
        degree = sign.poly.degree(x)
        if not degree:
            return sign
        cleared = sign.poly.coeff_wrt(x, degree)
        for k in reversed(range(degree)):
            cleared = cleared * top + sign.poly.coeff_wrt(x, k) * bottom ** (degree - k)
        return has_sign(sign.signs, cleared, *[bottom] * (degree % 2))

    point = solve(all_of(has_sign(NONZERO, bottom), rewrite(formula, change)))
    if point is not None:
        point[x] = value(top, point) / (value(bottom, point) or 1)
    return point


def _solve_groups(known: Known) -> Point | None:
    """Solve separately the groups of conditions that share no variable."""
    groups: list[tuple[set[int], Known]] = []
    for poly, signs in known.items():
        names, members = set(variables(poly)), {poly: signs}
        for group in [group for group in groups if group[0] & names]:
            groups.remove(group)
            names, members = names | group[0], group[1] | members
        groups.append((names, members))
    point: Point = {}
    for names, members in sorted(groups, key=lambda group: len(group[0])):
        if (part := _eliminate(members, sorted(names))) is None:
            return None
        point |= part
    return point


def _eliminate(known: Known, names: list[int]) -> Point | None:
    """Remove one variable from a conjunction, by the cheapest method that applies."""

    def without(poly: Poly) -> Formula:
        return all_of(*(Sign(other, signs) for other, signs in known.items() if other != poly))

    def cost(x: int) -> tuple[int, int]:
        slopes = [possible_signs(poly.coeff_wrt(x, 1), known) for poly in known if poly.degree(x)]
        return prod(map(len, slopes)), len(slopes)

    linear = [x for x in names if all(poly.degree(x) <= 1 for poly in known)]
    if len(names) == 1 and not linear:
        return solve_univariate(known, names[0])
    for poly, x in product(known, names):
        if known[poly] == ZERO and poly.degree(x) == 1:
            slope, offset = poly.coeff_wrt(x, 1), poly.coeff_wrt(x, 0)
            if (point := _substitute(without(poly), x, -offset, slope)) is not None:
                return point
            return solve(all_of(without(poly), has_sign(ZERO, slope), has_sign(ZERO, offset)))
    if linear:
        x = min(linear, key=cost)
        for poly, signs in known.items():
            if signs == NONZERO and poly.degree(x):
                return _first(without(poly), Sign(poly, POSITIVE), Sign(poly, NEGATIVE))
        return _fourier_motzkin(known, x)
    if weak := [poly for poly, signs in known.items() if 0 in signs and signs != ZERO]:
        poly = min(weak, key=lambda poly: 1 not in poly.degrees())
        return _first(without(poly), Sign(poly, known[poly] - ZERO), Sign(poly, ZERO))
    for poly, x in product(known, names):
        if known[poly] == ZERO and poly.degree(x) == 2:
            return _quadratic(without(poly), poly, x)
    # Leaving out the remaining equations can only add solutions.
    return solve_open({poly: signs for poly, signs in known.items() if 0 not in signs})


def _fourier_motzkin(known: Known, x: int) -> Point | None:
    """Eliminate x, which is linear throughout: each lower bound must be below each upper bound."""
    others = [Sign(poly, signs) for poly, signs in known.items() if not poly.degree(x)]
    rows = []  # slope*x + offset > 0, or >= 0
    for poly, signs in known.items():
        if poly.degree(x):
            poly, signs = (poly, signs) if 1 in signs else (-poly, flip(signs))
            rows.append((poly.coeff_wrt(x, 1), poly.coeff_wrt(x, 0), signs))
    for directions in product(*(sorted(possible_signs(row[0], known))[::-1] for row in rows)):
        case = list(zip(directions, rows, strict=True))
        lower, flat, upper = ([row for way, row in case if way == side] for side in (1, 0, -1))
        point = solve(
            all_of(
                *others,
                *(has_sign(frozenset({way}), row[0]) for way, row in case),
                *(has_sign(signs, offset) for _, offset, signs in flat),
                *(
                    has_sign(low[2] & high[2], low[0] * high[1] - high[0] * low[1])
                    for low, high in product(lower, upper)
                ),
            )
        )
        if point is not None:
            lows, highs = (
                [-value(offset, point) / (value(slope, point) or 1) for slope, offset, _ in side]
                for side in (lower, upper)
            )
            low = max(lows, default=Fraction(ceil(min(highs, default=2)) - 2))
            point[x] = between(low, min(highs, default=Fraction(floor(low) + 2)))
            return point
    return None


def _quadratic(formula: Formula, equation: Poly, x: int) -> Point | None:
    """Eliminate x by the quadratic formula, x = (-b ± √D)/(2a), without taking the root."""
    c, b, a = (equation.coeff_wrt(x, k) for k in range(3))
    discriminant = b * b - 4 * a * c
    for branch in (1, -1):

        def change(sign: Sign, branch: int = branch) -> Formula:
            degree = sign.poly.degree(x)
            if not degree:
                return sign
            u, v = sign.poly.coeff_wrt(x, degree), a.ring.zero  # (2a)^degree * poly = u + v√D
            for k in reversed(range(degree)):
                u, v = branch * v * discriminant - u * b, branch * u - v * b
                u += sign.poly.coeff_wrt(x, k) * (2 * a) ** (degree - k)
            u, v = (u * a, v * a) if degree % 2 else (u, v)
            gap = u * u - v * v * discriminant  # the larger of the two terms sets the sign
            return any_of(
                all_of(has_sign(POSITIVE, gap), has_sign(sign.signs, u)),
                all_of(has_sign(NEGATIVE, gap), has_sign(sign.signs, v)),
                all_of(
                    has_sign(ZERO, gap),
                    any_of(
                        all_of(has_sign(POSITIVE, u, v), has_sign(sign.signs, u)),
                        has_sign(NEGATIVE | ZERO, u, v) if 0 in sign.signs else FALSE,
                    ),
                ),
            )

        real = all_of(has_sign(NONZERO, a), has_sign(NONNEGATIVE, discriminant))
        if (point := solve(all_of(real, rewrite(formula, change)))) is not None:
            root = Fraction(abs(value(discriminant, point)) ** 0.5).limit_denominator(1000)
            point[x] = (branch * root - value(b, point)) / (2 * value(a, point) or 1)
            return point
    return solve(all_of(formula, has_sign(ZERO, a), has_sign(ZERO, b * a.ring.gens[x] + c)))
