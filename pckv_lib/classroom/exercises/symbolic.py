"""Checking a student's formula: any way of writing the right one passes."""

import math
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np
import sympy as sp

from pckv_lib import _checks as check
from pckv_lib.classroom.exercises.checking import VARIABLES, Wrong, refusal_is_wrong
from pckv_lib.classroom.exercises.history import POWERS, no_longer_symbols
from pckv_lib.theory.errors import ProofError
from pckv_lib.theory.steps import prove

ROUNDING = 1e-9  # the slack for a limit that a right answer may meet exactly
_HYPERBOLIC = (sp.sinh, sp.cosh, sp.tanh, sp.coth, sp.sech, sp.csch)


def expression(
    answer: Any, allowed_symbols: Iterable[sp.Symbol] = (), optional: Iterable[sp.Symbol] = ()
) -> sp.Expr:
    """The answer as an exact expression in these symbols, which are matched by name."""
    needed = list(allowed_symbols)
    if isinstance(answer, np.ndarray) and answer.size == 1:
        answer = answer.item()
    if isinstance(answer, list) and len(answer) == 1:  # as sp.solve returns it
        answer = answer[0]
    try:
        formula = sp.sympify(answer, strict=True)
    except sp.SympifyError:
        formula = None
    require_symbols(formula, needed)
    if isinstance(formula, sp.Xor | sp.Not):
        raise Wrong(POWERS)
    if not isinstance(formula, sp.Expr):
        kind = "an equation or inequality" if isinstance(formula, sp.Rel) else type(answer).__name__
        raise Wrong(f"Give a sympy expression or a number, not {kind}.")
    allowed = {str(symbol): symbol for symbol in [*needed, *optional]}
    same_symbols = {symbol: allowed.get(str(symbol), symbol) for symbol in formula.free_symbols}
    exact = {number: _exact(float(number)) for number in formula.atoms(sp.Float)}
    formula = formula.xreplace(same_symbols | exact).doit().rewrite(_HYPERBOLIC, sp.exp)
    for tidy in sp.cancel, sp.simplify:  # another symbol may only seem to matter
        if formula.free_symbols - set(allowed.values()):
            formula = tidy(formula)
    if extra := sorted(map(str, formula.free_symbols - set(allowed.values()))):
        only = f"only on {', '.join(allowed)}" if allowed else "on no symbol"
        raise Wrong(f"Your answer uses {', '.join(extra)}, but it should depend {only}.")
    if formula.has(sp.nan, sp.zoo) or formula.is_finite is False:
        raise Wrong("Your answer is infinite or undefined.")
    return formula


def number(answer: Any, low: float = -math.inf, high: float = math.inf) -> float:
    """The answer as a real number, whether it came from Python, numpy or sympy."""
    value = expression(answer).evalf()
    if not value.is_real:
        raise Wrong(f"Give a real number, not {value.n(4)}.")
    if not low <= float(value) <= high:
        raise Wrong(f"Give a number from {low:g} to {high:g}, not {float(value):g}.")
    return float(value)


def whole(name: str, answer: Any, most: int = check.MAX_USERS) -> int:
    """The answer as a whole number from 1 to `most`."""
    with refusal_is_wrong():
        return check.whole(name, number(answer), most=most)


def at_most(value: float, limit: float, complaint: str, slack: float = 0.0) -> None:
    """Raise `Wrong`, with the value in the `{}`, if it is over the limit by more than `slack`."""
    if value > limit + slack:
        raise Wrong(complaint.replace("{}", apart(value, limit)))


def at_least(value: float, limit: float, complaint: str, slack: float = 0.0) -> None:
    """The same, if it is under the limit."""
    if value < limit - slack:
        raise Wrong(complaint.replace("{}", apart(value, limit)))


def require_symbols(formula: Any, needed: Iterable[sp.Symbol]) -> None:
    """Raise `Wrong` if the formula lacks a symbol whose name holds something else by now."""
    used = set(map(str, getattr(formula, "free_symbols", ())))
    variables = VARIABLES.get({})
    lost = [
        symbol
        for symbol in needed
        if symbol.name not in used and not isinstance(variables.get(symbol.name, symbol), sp.Symbol)
    ]
    if lost:
        raise Wrong(no_longer_symbols(lost, variables))


def _exact(value: float) -> sp.Expr:
    """Python makes floats of 1/3, log(0.5), 2**0.5 and e before sympy sees them; turn them back."""
    if 1e-3 < (size := abs(value)) < 100:
        ways = (size, sp.S), (size**2, sp.sqrt), (math.exp(size), sp.log), (math.log(size), sp.exp)
        for inner, outer in ways:
            fraction = Fraction(inner).limit_denominator(1000)
            guess = outer(sp.Rational(fraction))
            if abs(fraction) < 10_000 and math.isclose(guess, size, rel_tol=1e-14):
                return guess if value > 0 else -guess
    return sp.Rational(f"{value:.15g}")


def require_formula(
    answer: Any,
    right: sp.Expr,
    at: Mapping[sp.Symbol, float],
    given: Iterable[Any] = (),
    slips: Mapping[sp.Expr, str] | None = None,
    hint: str = "",
) -> None:
    """Raise `Wrong` unless the answer is proved equal to the right formula under the premises.

    `at` gives a typical value to each symbol that the answer may use. `slips` maps the formula that
    a known mistake leads to, to its explanation. Any other wrong formula is shown its value `at`
    that point, and the `hint`, which blames nothing.
    """
    formula = expression(answer, filter(right.has, at), at)
    point, given = {symbol: _exact(value) for symbol, value in at.items()}, list(given)

    def agrees(other: sp.Expr) -> bool:
        gap = (formula - other).subs(point).evalf()
        return bool(gap.is_finite and abs(gap) < 1e-12)

    if agrees(right):
        if equivalent(formula, right, given):
            return
        raise Wrong(f"Your formula is right at {_place(at)}, but not everywhere. {hint}".strip())
    for slip, explanation in (slips or {}).items():
        if agrees(slip) and equivalent(formula, slip, given):
            raise Wrong(explanation)
    yours, wanted = formula.subs(point).evalf(), float(right.subs(point))
    if not yours.is_real:
        raise Wrong(f"At {_place(at)} your formula is not a real number. {hint}".strip())
    raise Wrong(
        f"At {_place(at)} your formula gives {apart(float(yours), wanted)}, where it should give "
        f"{apart(wanted, float(yours))}. {hint}".strip()
    )


def _place(point: Mapping[sp.Symbol, float]) -> str:
    return ", ".join(f"{symbol} = {value:g}" for symbol, value in point.items())


def apart(value: float, other: float, digits: int = 3) -> str:
    """`value` with as many digits as it takes to tell it from `other`."""
    enough = (k for k in range(digits, 16) if f"{value:.{k}g}" != f"{other:.{k}g}")
    return f"{float(f'{value:.{next(enough, digits)}g}'):z,.15g}"


def equivalent(answer: sp.Expr, expected: sp.Expr, given: Iterable[Any] = ()) -> bool:
    """True if the two are proved equal under the premises, False if a counterexample is found.

    If the prover can do neither, the student is told so, and not that the answer is false.
    """
    try:
        prove(sp.Eq(answer, expected, evaluate=False), given=list(given))
    except ProofError as error:
        if error.verdict == "false":
            return False
        raise Wrong(
            "The prover could neither confirm nor refute your formula. "
            "Simplify it, with exact numbers such as sp.Rational(1, 2), and try again."
        ) from error
    return True
