"""`law`: the exact distribution of what a function returns, read from the function itself."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
import sympy as sp

from pckv_lib.theory.engine import typeset
from pckv_lib.theory.engine.tracing.assumptions import Refusal, Setting
from pckv_lib.theory.engine.tracing.outcomes import Noisy, mapped
from pckv_lib.theory.engine.tracing.standins import Real
from pckv_lib.theory.engine.tracing.walk import Tables
from pckv_lib.theory.steps import flatten

MAX_ROWS = 16


class Law(Mapping):
    """A mapping from each possible output to its exact probability. Arrays are tuples here."""

    def __init__(self, chances: Mapping[Any, sp.Expr]) -> None:
        self._chances = dict(chances)
        with suppress(TypeError):  # outputs of mixed kinds have no order
            self._chances = {output: chances[output] for output in sorted(chances)}

    def __getitem__(self, output: Any) -> sp.Expr:
        return self._chances[mapped(output, lambda item: item)]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._chances)

    def __len__(self) -> int:
        return len(self._chances)

    def of(self, function: Callable[[Any], Any]) -> "Law":
        """The law of function(output), such as one entry: `law.of(lambda y: y[0])`."""
        parts: dict[Any, list[sp.Expr]] = {}
        for output, chance in self.items():
            parts.setdefault(mapped(function(output), lambda item: item), []).append(chance)
        return Law({output: _factored(sp.Add(*part)) for output, part in parts.items()})

    def density(self, *point: Any) -> sp.Expr:
        """The density of an output with added noise, given a symbol or number for each entry."""
        total = sp.S.Zero
        for output, chance in self.items():
            entries = output if isinstance(output, tuple) else (output,)
            if len(entries) != len(point) or not all(isinstance(x, Noisy) for x in entries):
                raise ValueError(
                    f"the output {output} has no density in {len(point)} variable(s): "
                    "each entry needs one variable, and Laplace or normal noise of its own"
                )
            total += chance * sp.Mul(*map(Noisy.density, entries, point))
        return total

    def _rows(self) -> tuple[list[tuple[Any, sp.Expr]], str]:
        rows = list(self.items())[:MAX_ROWS]
        more = f"… and {len(self) - MAX_ROWS:,} more" if len(self) > MAX_ROWS else ""
        return [(y, sp.N(p, 6) if p.is_Rational and p.q > 10**12 else p) for y, p in rows], more

    def __repr__(self) -> str:
        rows, more = self._rows()
        return "\n".join([*(f"{y!r}: {typeset.plain(p)}" for y, p in rows), more]).strip()

    def _repr_latex_(self) -> str:
        rows, more = self._rows()
        lines = [rf"{_typeset(y)} & \displaystyle {typeset.latex(p)}" for y, p in rows]
        body = " \\\\[6pt]\n".join(lines + [typeset.text(more)] * bool(more))
        head = r"\text{output} & \text{probability} \\ \hline"
        return f"$\\displaystyle \\begin{{array}}{{r|l}} {head}\n{body}\n\\end{{array}}$"


def _typeset(output: Any) -> str:
    if isinstance(output, tuple):
        return "(" + r",\ ".join(map(_typeset, output)) + ")"
    if isinstance(output, Noisy):
        centre, scale = typeset.latex(output.centre), typeset.latex(output.scale)
        return rf"{centre} + \operatorname{{{output.family}}}\left({scale}\right)"
    if isinstance(output, sp.Expr) or type(output) is int:
        return typeset.latex(sp.S(output))
    return typeset.text(repr(output))


def _factored(chance: sp.Expr) -> sp.Expr:
    """Factored as on a blackboard: p(1 - q), where sympy writes -p(q - 1)."""
    number, factors = sp.factor(chance).as_coeff_mul()
    written = []
    for base, power in (factor.as_base_exp() for factor in factors):
        flip = base.is_Add and power.is_Integer and base.as_coeff_Add()[0] < 0
        if flip and not base.has(sp.exp, sp.Dummy):
            base, number = -base, number * (-1) ** power
        written.append(base**power)
    return sp.Mul(number, *written)


def law(function: Callable[..., Any], *args: Any, given: Any = ()) -> Law:
    """The exact probability of each output of `function(*args, rng)`, shown as a table.

        pk.law(grr, 0, epsilon, 3)

    The arguments may be, or hold, sympy symbols. `given` says what else is known of those, such
    as `p < 1`. Draws are treated as exact real numbers. Code that cannot be traced raises a
    ProofError that names the line.
    """
    if not callable(function):
        raise TypeError(f"function must be callable, got {function!r}")
    setting = Setting(tuple(flatten(given)), normal=True)
    try:
        tables = Tables(function, [_standing_in(args, setting)], setting, replay=False)
    except Refusal as refusal:
        advice = "State more in `given`, or pass numbers" if refusal.symbolic else "Simulate it"
        raise refusal.error(f"{advice}.") from None
    written = cache(lambda chance: tables.expression(chance, _factored))
    return Law({output: written(chance) for output, chance in tables.laws[0].items()})


def _standing_in(value: Any, setting: Setting) -> Any:
    if isinstance(value, sp.Expr):
        return Real(setting, value)
    if type(value) in (tuple, list):
        return type(value)(_standing_in(item, setting) for item in value)
    if isinstance(value, dict):
        return {key: _standing_in(item, setting) for key, item in value.items()}
    if isinstance(value, np.ndarray) and value.dtype == object:
        return np.array(_standing_in(value.tolist(), setting))
    return value
