"""The verdict on a claim, and the message that explains a refusal."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

import sympy as sp
from sympy.core.relational import Relational

from pckv_lib.theory.engine.definedness import BINDERS, essential
from pckv_lib.theory.engine.effort import Unsupported, limited, remembered
from pckv_lib.theory.engine.points import SIMPLE_POINTS, Point, Undefined, Values, candidates, find
from pckv_lib.theory.engine.search import Statements, follows, goals, prepare, refuted, valid
from pckv_lib.theory.engine.slopes import by_slope
from pckv_lib.theory.engine.statements import ForAll, relation
from pckv_lib.theory.engine.typeset import Line, plain
from pckv_lib.theory.errors import refusal
from pckv_lib.theory.symbols import USUAL

Sides = tuple[str, str] | None  # what to call the two sides of an equation, if they have names


def decide(claim: sp.Basic, premises: Statements, facts: Statements, sides: Sides = None) -> None:
    """Return if the claim follows, else raise ProofError. The `facts` follow from `premises`."""
    guesses: list[Values] = []

    def unproved(slopes: bool) -> tuple[sp.Basic, bool] | None:
        _check_consistent(premises)
        known = prepare(premises + facts)
        for goal, is_condition in goals(claim, known):
            if not (follows(goal, known, guesses) or (slopes and by_slope(goal, known))):
                return goal, is_condition
        return None

    hint = _hint(claim, premises)
    symbols = sp.Tuple(claim, *premises).free_symbols
    usual = tuple(bound for symbol, bound in USUAL.items() if symbol in symbols)
    failed: tuple[sp.Basic, bool] | None = None
    needed: sp.Basic | None = None

    def refute(bounds: Statements, most: int | None = None) -> None:
        known, near = premises + facts, guesses
        if bounds and failed and follows(failed[0], prepare(known + bounds), near := []):
            return
        points = islice(candidates(near, valid, simple_first=True), most)
        if point := find(points, [*bounds, *known], claim if needed is None else needed):
            lines = [*_refutation(claim, needed, point, sides), *_unusual(usual, point), *hint]
            raise refusal("false", *lines, counterexample=point.values)

    def try_simple_points() -> None:
        """A slow proof is often of a false claim. These points come first below too."""
        with suppress(Unsupported):
            limited(partial(refute, usual, SIMPLE_POINTS), share=0.5)

    why: Line = ("no proof and no counterexample was found.",)
    try:
        if (failed := limited(lambda: unproved(False), if_slow=try_simple_points)) is None:
            return
        if failed[1]:
            why = ("it needs ", failed[0], ", which was not shown.")
            needed = failed[0] if failed[0] in essential(claim) else None
    except Unsupported as error:
        why = (f"{error}.",)
    for bounds in dict.fromkeys([usual, ()]):
        with suppress(Unsupported):
            limited(partial(refute, bounds), share=0.5)
    with suppress(Unsupported):  # last, since on a false claim it is slow to fail
        if failed and limited(lambda: unproved(True), share=0.5) is None:
            return
    raise refusal("undecided", (claim, ":"), why, *hint)


@remembered
def _check_consistent(premises: Statements) -> None:
    """Anything follows from a contradiction, so insist on a point where all premises hold."""
    guesses: list[Values] = []
    if sp.false in premises:
        raise refusal("contradictory", ("sympy evaluated a premise to False as it was typed.",))
    for levels in (1, 3):
        if refuted(list(prepare(premises)), guesses, levels):
            raise refusal("contradictory", ("no values satisfy all of",), (*_listed(premises), "."))
        if any(isinstance(premise, ForAll) for premise in premises):
            refuted(list(prepare(tuple(map(_instance, premises)))), guesses, levels)
        if find(candidates(guesses, valid, simple_first=False), list(premises), sp.false):
            return
    listed = (*_listed(premises), ", so they may conflict.")
    raise refusal("undecided", ("no values were found that satisfy all of",), listed)


def _instance(premise: sp.Basic) -> sp.Basic:
    return _instance(premise.args[0]) if isinstance(premise, ForAll) else premise


def _listed(items: Iterable[Any]) -> Line:
    return tuple(piece for item in items for piece in (", ", item))[1:]


def _refutation(claim: sp.Basic, needed: sp.Basic | None, point: Point, sides: Sides) -> list[Line]:
    if claim is sp.false:
        return [("sympy evaluated the claim to False as it was typed.",)]
    numbers = None
    if needed is None and isinstance(claim, Relational):
        with suppress(Undefined, Unsupported):
            left, right = (_number(point.value(side)) for side in claim.args)
            numbers = (f"the left side is {left} and the right side is {right}.",)
            if sides:
                numbers = (f"{sides[0]} gives {left} and {sides[1]} gives {right}.",)
    values = sorted((_setting(*item) for item in point.values.items()), key=plain)
    where = (" at ", *_listed(values)) if values else ()
    if needed is not None:
        return [(claim,), ("is undefined", *where, "."), ("It needs the premise ", needed, ".")]
    if sides and numbers:
        both = [(f"{sides[0]} gives ", claim.lhs, ","), (f"but {sides[1]} gives ", claim.rhs, ".")]
        return [*both, ("They differ", *where, ":"), numbers] if values else both
    return [(claim,), ("fails", *where, ":" if numbers else "."), *filter(None, [numbers])]


def _unusual(usual: Statements, point: Point) -> list[Line]:
    """Name the usual bounds that a counterexample breaks, since a premise may be missing."""
    chosen = [bound for bound in usual if bound.free_symbols <= point.values.keys()]
    broken = [bound for bound in chosen if not point.truth(bound)]
    return [("If you meant ", *_listed(broken), ", add that to the premises.")] if broken else []


def _setting(unknown: Any, value: sp.Expr) -> Relational:
    if isinstance(value, sp.Lambda):
        unknown, value = unknown(*value.variables), value.expr
    return relation(unknown, "==", value)


def _number(value: sp.Expr) -> str:
    short = value.is_Rational and value.q < 10_000 and abs(value.p) < 10**12
    return str(value) if short else f"about {value.evalf(6)}"


def _hint(claim: sp.Basic, premises: Statements) -> list[Line]:
    """Point out two classic slips: a premise about a bound index, and symbols that share a name."""
    free = set().union(*(premise.free_symbols for premise in premises))
    bound = {index for term in claim.atoms(*BINDERS) for index in term.variables}
    if shared := sorted(free & bound, key=str):
        return [("A premise about ", shared[0], " speaks of one value of it; for all, use a rule.")]
    whole = sp.Tuple(claim, *premises)
    labels = {base.label for base in whole.atoms(sp.IndexedBase)}
    names = sorted(symbol.name for symbol in whole.atoms(sp.Symbol) - labels)
    twice = [name for name in names if names.count(name) > 1]
    return [(f"Two different symbols are both named {twice[0]}.",)] if twice else []
