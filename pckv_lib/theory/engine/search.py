"""Look for a proof: a goal follows when what is known and its negation have no solution."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

import sympy as sp

from pckv_lib.theory.engine.calculus import work_out
from pckv_lib.theory.engine.cases import replace
from pckv_lib.theory.engine.definedness import BINDERS, domain, essential, span
from pckv_lib.theory.engine.effort import Unsupported, remembered
from pckv_lib.theory.engine.encode import Encoding
from pckv_lib.theory.engine.points import Values
from pckv_lib.theory.engine.reals import solve
from pckv_lib.theory.engine.statements import ForAll

Statements = tuple[sp.Basic, ...]


def goals(claim: sp.Basic, known: Statements) -> Iterator[tuple[sp.Basic, bool]]:
    """What must be shown, in order: that the claim is defined (marked True), then the claim."""
    if claim.has(ForAll):
        raise Unsupported("state the claim for one index, and use a rule")

    def holds(statement: sp.Basic) -> bool:
        return follows(statement, known, [])

    yield from ((work_out(condition, holds), True) for condition in domain(claim))
    worked = work_out(claim, holds)
    for part in worked.args if isinstance(worked, sp.And) else [worked]:
        yield part, False


@remembered
def prepare(statements: Statements) -> Statements:
    """The statements, worked out. To assume 1/x > 0 is also to assume that x is not 0."""
    known: Statements = ()
    waiting = set(statements)
    for statement in [*statements, *statements]:  # one statement may need a later one
        if statement not in waiting:
            continue
        with suppress(Unsupported):  # a statement that is not understood is left unused
            for condition in domain(statement):
                holds = partial(follows, known=known, guesses=[])
                worked = work_out(condition, holds)
                if condition in essential(statement):
                    known += (worked,)
                elif not holds(worked):
                    break
            else:
                known += (work_out(statement, partial(follows, known=known, guesses=[])),)
                waiting.remove(statement)
    return tuple(dict.fromkeys(known))


def refuted(statements: list[sp.Basic], guesses: list[Values], levels: int = 3) -> bool:
    """Whether the statements were shown to have no solution. If not, add to `guesses`."""
    for level in range(levels):
        if (found := _attempt(tuple(statements), level)) is None:
            return True
        guesses[:0] = found
    return False


@remembered
def _attempt(statements: Statements, level: int) -> list[Values] | None:
    encoding = Encoding(list(statements))
    if level and not encoding.kinds & {"exp", "log"}:
        return []
    point = solve(encoding.formula(level))
    return None if point is None else encoding.guesses(point)


def follows(goal: sp.Basic, known: Statements, guesses: list[Values]) -> bool:
    """Try with no premises, then with those about the goal's own symbols, then with all."""
    if goal is sp.true or goal in known:
        return True
    known += _instances(known, goal)
    near = tuple(s for s in known if s.free_symbols <= goal.free_symbols)
    attempts = [(goal, (), 1), (_split_logs(goal, near), near, 1), (goal, known, 2)]
    attempts += [(_substituted(goal, known), known, 2), (goal, known, 3)]
    for target, subset, levels in dict.fromkeys(attempts):
        found: list[Values] = []
        if refuted([sp.Not(target, evaluate=False), *subset], found, levels):
            return True
    guesses[:] = found
    return False


def _substituted(goal: sp.Basic, known: Statements) -> sp.Basic:
    """The goal after using each equation that gives the value of a symbol, a sum or a product."""
    for equation in known:
        if isinstance(equation, sp.Eq):
            for old, new in (equation.args, equation.args[::-1]):
                scale = sp.S.One
                if old.has(*BINDERS):
                    scale, old = old.as_independent(*BINDERS, as_Add=False)
                named = isinstance(old, (sp.Symbol, *BINDERS))
                if named and scale.is_positive and not new.has(old):
                    goal = replace(goal, old, new / scale)
                    break
    return goal


def _split_logs(goal: sp.Basic, known: Statements) -> sp.Basic:
    """An equation with log(x*y) written as log(x) + log(y), wherever x and y are positive."""
    logs = goal.atoms(sp.log) if isinstance(goal, sp.Eq) else ()
    for term in sp.ordered(logs) if len(logs) > 1 else ():
        number, rest = sp.factor(term.args[0]).as_coeff_Mul()
        powers = [
            (x, 1) if isinstance(x, sp.exp) else x.as_base_exp() for x in sp.Mul.make_args(rest)
        ]
        powers += sp.factorrat(number, limit=1000).items()
        if all(refuted([sp.Le(x, 0, evaluate=False), *known], [], 1) for x, _ in powers):
            goal = replace(goal, term, sp.Add(*(k * sp.log(x) for x, k in powers)))
    return goal


def _instances(known: Statements, goal: sp.Basic) -> Statements:
    """The premises about every index, at the indices that the goal's sums have set free."""
    found = []
    for premise in known:
        for name in sp.ordered(goal.free_symbols) if isinstance(premise, ForAll) else ():
            body, (index, low, high), whole = premise.args
            if name.is_Dummy and (name.is_integer or not whole) and not body.has(ForAll):
                inside = sp.And(*span(name, low, high, whole))
                found.append(sp.Implies(inside, body.subs(index, name)))
    return tuple(instance for instance in found if not instance.has(*BINDERS, sp.Derivative))


@remembered
def valid(statement: sp.Basic) -> bool:
    return all(follows(goal, (), []) for goal, _ in goals(statement, ()))
