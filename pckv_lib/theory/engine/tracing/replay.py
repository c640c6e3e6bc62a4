"""Holding the stand-ins to account: with plain floats, the code must do what was traced."""

import cmath
import copy
from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp

from pckv_lib.theory.engine.tracing.generator import OffScript, Replay, Scripted
from pckv_lib.theory.engine.tracing.outcomes import mapped, same
from pckv_lib.theory.engine.tracing.paths import Path, draws_in, system
from pckv_lib.theory.engine.tracing.standins import Draw, Real

DIFFERS = "with floats it does not do what was traced"
SHARES = [0.1 + 0.8 * (0.618034 * n % 1) for n in range(1, 98)]  # of a draw's range: all unlike
_UNCHANGING = {int, float, str, bool, Real}


def fresh(value: Any) -> Any:
    """The function may sort or shuffle its argument in place."""
    return value if type(value) in _UNCHANGING else copy.deepcopy(value)


def aimed(path: Path) -> dict[Draw, float] | None:
    """Plain draws that take this path at the setting's probe. None if floats cannot hit it."""
    approximate, draws = path.setting.approximate, {}
    for n, draw in enumerate([item for item in path.tape if type(item) is Draw]):
        low, high = approximate(draw.low), approximate(draw.high)
        if high - low <= 1e-13 * high:
            return None
        draws[draw] = low + (high - low) * SHARES[n % len(SHARES)]
        if draw.family in ("Laplace", "Normal"):
            draws[draw] -= 0.6
    if compared := draws_in(path.conditions):
        shares = [SHARES[n % len(SHARES)] for n in range(len(compared))]
        if (point := path.integrator.point(system(path.conditions), shares)) is None:
            return None
        draws.update(zip(compared, point, strict=True))
    return draws


def plain(item: Any, draws: dict[Draw, float]) -> Any:
    """The float that a stand-in stands for."""
    if type(item) is not Real:
        return item
    approximate = item.setting.approximate
    return approximate(item.offset) + sum(
        [approximate(c) * draws[x] for x, c in item.terms.items()]
    )


def rerun(
    function: Callable[..., Any], args: tuple, path: Path, draws: dict[Draw, float], rng: Scripted
) -> Any:
    """What the function returns along this path with floats. Its own error is raised as it is."""
    tape = iter([draws[item] if type(item) is Draw else item for item in path.tape])
    value = function(
        *[fresh(plain(x, draws)) for x in args], rng.following(Replay(path.setting, tape))
    )
    if next(tape, None) is not None:
        raise OffScript
    return value


def confirmed(
    function: Callable[..., Any], args: tuple, path: Path, report: Any, rng: Scripted
) -> Any:
    """The report as floats give it, which has the true types. The stand-ins' if there is none."""
    if (draws := aimed(path)) is None:
        return report
    try:
        again = mapped(rerun(function, args, path, draws, rng), same)
    except OffScript:
        path.setting.refuse(DIFFERS, symbolic=True)
    if not alike(
        again, report if type(report) is int else mapped(report, lambda x: plain(x, draws))
    ):
        path.setting.refuse(DIFFERS, symbolic=True)
    return _typed(report, again)


def _typed(report: Any, again: Any) -> Any:
    """The float's entries, but for a stand-in's, which is a float however the replay rounded it."""
    if isinstance(report, tuple):
        return type(again)(map(_typed, report, again))
    return (
        report if type(report) is Real and (again or report.terms or report.offset != 0) else again
    )


def alike(one: Any, other: Any) -> bool:
    """Whether two results of `mapped` are equal, but for rounding."""
    if isinstance(one, tuple) and isinstance(other, tuple):
        return one == other or (len(one) == len(other) and all(map(alike, one, other)))
    if isinstance(one, float) or isinstance(other, float):
        if not (isinstance(one, int | float) and isinstance(other, int | float)):
            return False
        both_nan = one != one and other != other
        return both_nan or cmath.isclose(one, other, rel_tol=1e-7, abs_tol=1e-9)
    if type(one).__hash__ in (None, object.__hash__):  # such a report is refused for itself
        return type(one) is type(other)
    return bool(one == other)


def in_numbers(record: Any, path: Path, budget: sp.Expr) -> Any:
    """A path's chance, length, report and conditions at this budget, for `alike`."""
    order = {item: n for n, item in enumerate(path.tape) if type(item) is Draw}

    def number(expr: sp.Expr) -> float:
        return float(path.setting.value(expr, budget))

    def leaf(item: Any) -> Any:
        if type(item) is not Real:
            return item
        terms = sorted((order[x], *map(number, (c, x.low, x.high))) for x, c in item.terms.items())
        terms = [term for term in terms if abs(term[1]) > 1e-9]  # floats may lose the others
        return (number(item.offset), *terms) if terms else number(item.offset)

    chance = float(np.prod([number(factor) for factor in path.coins([])]))
    return chance, len(path.tape), mapped(record, leaf), mapped(path.conditions, leaf)
