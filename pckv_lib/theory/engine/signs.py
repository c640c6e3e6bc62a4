"""Statements about the signs of integer polynomials, joined by "and" and "or"."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from sympy.polys.rings import PolyElement as Poly

from pckv_lib.theory.engine.effort import remembered

Signs = frozenset[int]
NEGATIVE, ZERO, POSITIVE = frozenset({-1}), frozenset({0}), frozenset({1})
NONNEGATIVE, NONPOSITIVE, NONZERO = POSITIVE | ZERO, NEGATIVE | ZERO, POSITIVE | NEGATIVE
ANY = NONZERO | ZERO
OPERATORS = {
    "<": NEGATIVE,
    "<=": NONPOSITIVE,
    "==": ZERO,
    "!=": NONZERO,
    ">=": NONNEGATIVE,
    ">": POSITIVE,
}


@dataclass(frozen=True)
class Sign:
    """The sign of the irreducible polynomial `poly` is one of `signs`."""

    poly: Poly
    signs: Signs


@dataclass(frozen=True)
class Join:
    """All the parts hold (`every`), or at least one does."""

    every: bool
    parts: tuple["Formula", ...]


Formula = Sign | Join
Known = dict[Poly, Signs]
TRUE, FALSE = Join(True, ()), Join(False, ())


def join(every: bool, parts: Iterable[Formula]) -> Formula:
    """Join formulas, flattening nested joins and stopping at a part that settles the whole."""
    kept: list[Formula] = []
    for part in parts:
        if isinstance(part, Join) and part.every == every:
            kept.extend(part.parts)
        elif isinstance(part, Join) and not part.parts:
            return part
        else:
            kept.append(part)
    return kept[0] if len(kept) == 1 else Join(every, tuple(kept))


def all_of(*parts: Formula) -> Formula:
    return join(True, parts)


def any_of(*parts: Formula) -> Formula:
    return join(False, parts)


def rewrite(formula: Formula, change: Callable[[Sign], Formula]) -> Formula:
    """Replace every sign condition in a formula."""
    if isinstance(formula, Sign):
        return change(formula)
    return join(formula.every, (rewrite(part, change) for part in formula.parts))


def flip(signs: Signs) -> Signs:
    return frozenset(-sign for sign in signs)


@remembered
def variables(poly: Poly) -> tuple[int, ...]:
    return tuple(x for x, degree in enumerate(poly.degrees()) if degree > 0)


@remembered
def factors(poly: Poly) -> tuple[tuple[Poly, int], ...]:
    """The irreducible factors, each with a positive leading coefficient, and their powers."""
    if poly.is_ground:
        return ()
    ring = poly.ring
    shared = tuple(map(min, zip(*poly, strict=True)))
    if any(shared):
        powers = tuple((x, k) for x, k in zip(ring.gens, shared, strict=True) if k)
        return powers + factors(poly.quo_term((shared, 1)))
    poly = poly.primitive()[1] * (1 if poly.LC > 0 else -1)
    linear = [x for x in variables(poly) if poly.degree(x) == 1]
    if any(len(poly.coeff_wrt(x, k)) == 1 for x in linear for k in (0, 1)):
        return ((poly, 1),)
    # sympy factors far faster in a ring without the unused variables.
    small = poly.set_ring(ring.clone(symbols=tuple(ring.symbols[x] for x in variables(poly))))
    if linear:
        x = variables(poly).index(linear[0])
        common = small.coeff_wrt(x, 1).gcd(small.coeff_wrt(x, 0)).set_ring(ring)
        rest = poly.exquo(common)
        return ((rest if rest.LC > 0 else -rest, 1), *factors(common))
    found = [(factor.set_ring(ring), power) for factor, power in small.factor_list()[1]]
    return tuple((factor if factor.LC > 0 else -factor, power) for factor, power in found)


def has_sign(signs: Signs, *polys: Poly) -> Formula:
    """Say that the product of `polys` has one of `signs`, in terms of its irreducible factors."""
    if not all(polys):
        return TRUE if 0 in signs else FALSE
    powers: dict[Poly, int] = {}
    for poly in polys:
        signs = signs if poly.LC > 0 else flip(signs)
        for factor, power in factors(poly):
            powers[factor] = powers.get(factor, 0) + power
    if signs == ZERO:
        return any_of(*(Sign(factor, ZERO) for factor in powers))
    if signs == NONZERO:
        return all_of(*(Sign(factor, NONZERO) for factor in powers))
    if list(powers.values()) == [1]:
        return Sign(next(iter(powers)), signs)
    # `same` says the product so far has one of `signs`; `opposite` says its negative has.
    same: Formula = TRUE if 1 in signs else FALSE
    opposite: Formula = TRUE if -1 in signs else FALSE
    for factor, power in sorted(powers.items(), key=lambda item: -len(item[0])):
        up, down = Sign(factor, POSITIVE), Sign(factor, NEGATIVE)
        if power % 2 == 0:
            same, opposite = (all_of(Sign(factor, NONZERO), part) for part in (same, opposite))
        else:
            same, opposite = (
                any_of(all_of(up, same), all_of(down, opposite)),
                any_of(all_of(up, opposite), all_of(down, same)),
            )
    return any_of(same, *(Sign(factor, ZERO) for factor in powers if 0 in signs))


def term_signs(poly: Poly, known: Known) -> Signs:
    """The signs `poly` can take, judging only by its coefficients and its variables' signs."""
    ranges = {x: known.get(poly.ring.gens[x], ANY) for x in variables(poly)}
    seen: set[int] = set()
    can_vanish = True
    for monomial, coefficient in poly.items():
        term = {1 if coefficient > 0 else -1}
        for x, allowed in ranges.items():
            if monomial[x]:
                term = {old * new ** monomial[x] for old in term for new in allowed}
        seen |= term - {0}
        can_vanish &= 0 in term
        if len(seen) == 2:
            return ANY
    return frozenset(seen | {0} if can_vanish else seen)


def possible_signs(poly: Poly, known: Known) -> Signs:
    """The signs `poly` can take, judging factor by factor."""
    if not poly:
        return ZERO
    signs = {1 if poly.LC > 0 else -1}
    for factor, power in factors(poly):
        allowed = known.get(factor, ANY) & term_signs(factor, known)
        signs = {old * new**power for old in signs for new in allowed}
    return frozenset(signs)
