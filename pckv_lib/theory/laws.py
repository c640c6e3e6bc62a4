"""`law`: the exact distribution of what a function returns, read from the function itself."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from numbers import Number
from typing import Any

import numpy as np
import sympy as sp

from pckv_lib.theory.engine import typeset
from pckv_lib.theory.engine.tracing.assumptions import Refusal, Setting, simplest
from pckv_lib.theory.engine.tracing.outcomes import (
    Continuous,
    Noisy,
    RealValued,
    Spread,
    Tied,
    leaves,
    mapped,
    same,
)
from pckv_lib.theory.engine.tracing.standins import Real
from pckv_lib.theory.engine.tracing.walk import Tables
from pckv_lib.theory.printing import printable
from pckv_lib.theory.steps import flatten
from pckv_lib.theory.words import text

MAX_ROWS = 16


class Law(Mapping):
    """A mapping from each possible output to its exact probability. Arrays are tuples here.

    >>> dice = pk.law(lambda rng: rng.integers(1, 7, size=2))
    >>> dice[6, 6], dice.of(sum)[7]
    (1/36, 1/6)
    >>> dice.of(sum).mean(), dice.of(sum).variance()
    (7, 35/6)
    """

    def __init__(self, chances: Mapping[Any, sp.Expr]) -> None:
        self._chances = dict(chances)
        with suppress(TypeError):  # outputs of mixed kinds have no order
            self._chances = {output: chances[output] for output in sorted(chances)}

    def __getitem__(self, output: Any) -> sp.Expr:
        return self._chances[mapped(output, same)]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._chances)

    def __len__(self) -> int:
        return len(self._chances)

    def of(self, function: Callable[[Any], Any]) -> "Law":
        """The law of function(output), such as one entry: `law.of(lambda y: y[0])`."""
        parts: dict[Any, list[sp.Expr]] = {}
        for output, chance in self.items():
            parts.setdefault(mapped(function(output), same), []).append(chance)
        return Law({output: _factored(sp.Add(*part)) for output, part in parts.items()})

    def density(self, *point: Any) -> sp.Expr:
        """The density of an output with added noise, given a symbol or number for each entry.

        Noise that is clamped has some values with a probability, and the density of the rest.
        """
        clamped = any(type(entry) is Continuous for entry in leaves(tuple(self)))
        total = sp.S.Zero
        for output, chance in self.items():
            entries = output if isinstance(output, tuple) else (output,)
            if clamped and not any(isinstance(entry, RealValued) for entry in entries):
                continue
            if len(entries) != len(point) or not all(map(_has_noise, entries)):
                raise ValueError(
                    f"the output {output} has no density in {len(point)} variable(s): "
                    "each entry needs one variable, and noise of its own"
                )
            total += self._density(output, chance, entries, point)
        return total

    def _density(self, output: Any, chance: sp.Expr, entries: tuple, point: tuple) -> sp.Expr:
        for entry, y in zip(entries, point, strict=True):
            if isinstance(entry, Tied):
                y -= sum(c * point[j] for j, c in entry.links)
                entry = entry.shift
            chance *= entry.density(y)
        return chance

    def mean(self) -> Any:
        """The exact mean of a numeric output. For an array, a tuple of each entry's."""
        return self._of_entries(Law.mean) or _simplest(self._moment(1))

    def variance(self) -> Any:
        """The exact variance of a numeric output. For an array, a tuple of each entry's."""
        return self._of_entries(Law.variance) or _simplest(self._moment(2) - self._moment(1) ** 2)

    def _of_entries(self, statistic: Callable[["Law"], Any]) -> tuple:
        lengths = {len(output) if isinstance(output, tuple) else 0 for output in self}
        size = lengths.pop() if len(lengths) == 1 else 0
        return tuple(statistic(self.of(lambda y, i=i: y[i])) for i in range(size))  # type: ignore[misc]

    def _moment(self, power: int) -> sp.Expr:
        return sp.Add(*(self._part(output, chance, power) for output, chance in self.items()))

    def _part(self, output: Any, chance: sp.Expr, power: int) -> sp.Expr:
        """What this output adds to the mean of the first or second power."""
        if isinstance(output, Noisy):
            variance = output.scale**2 * (2 if output.family == "Laplace" else 1)
            return chance * (output.centre**power + (power - 1) * variance)
        if not isinstance(output, Number | sp.Expr):
            raise TypeError(
                f"a mean needs numbers, or arrays of one shape, but an output is {output!r}; "
                "pick a number out of it with law.of(...)"
            )
        return chance * Setting().number(output) ** power

    def _rows(self) -> tuple[list[tuple[Any, sp.Expr]], str]:
        rows = list(self.items())[:MAX_ROWS]
        more = f"… and {len(self) - MAX_ROWS:,} more" if len(self) > MAX_ROWS else ""
        return [(y, sp.N(p, 6) if p.is_Rational and p.q > 10**12 else p) for y, p in rows], more

    def __repr__(self) -> str:
        rows, more = self._rows()
        lines = [f"{y!r}: {typeset.plain(p)}" for y, p in rows]
        return printable("\n".join([*lines, more]).strip())

    def _repr_latex_(self) -> str:
        rows, more = self._rows()
        lines = [rf"{_typeset(y)} & \displaystyle {typeset.latex(p)}" for y, p in rows]
        body = " \\\\[6pt]\n".join(lines + [text(more)] * bool(more))
        head = r"\text{output} & \text{probability} \\ \hline"
        return f"$\\displaystyle \\begin{{array}}{{r|l}} {head}\n{body}\n\\end{{array}}$"


class _RealValuedLaw(Law):
    """Its keys only describe the real numbers in an output, so it keeps the function as well."""

    def __init__(self, tables: Tables, function: Callable[..., Any], args: tuple) -> None:
        self._integrator, self._call = tables.integrator, (function, args)
        self._spreads: dict[Any, list[tuple[Any, sp.Expr]]] = defaultdict(list)
        rows: dict[Any, list[sp.Expr]] = defaultdict(list)
        for (shape, _, spread), element in tables.laws[0].items():
            chance = tables.expression(element, _factored)
            if spread and not spread.noises:
                self._spreads[shape].append((spread.system, chance))
                chance *= self._integrator.chance([spread.system])
            rows[_with_noises(shape, spread)].append(chance)
        super().__init__({y: _simplest(sp.Add(*row)) for y, row in rows.items()})

    def of(self, function: Callable[[Any], Any]) -> Law:
        whole, args = self._call
        given = self._integrator.setting.given
        return law(lambda *args: function(mapped(whole(*args), same)), *args, given=given)

    def _density(self, output: Any, chance: sp.Expr, entries: tuple, point: tuple) -> sp.Expr:
        if output not in self._spreads:
            return super()._density(output, chance, entries, point)
        with _refusing():
            return sum(p * self._integrator.density_at(x, point) for x, p in self._spreads[output])

    def _part(self, output: Any, chance: sp.Expr, power: int) -> sp.Expr:
        if type(output) is not Continuous:
            return super()._part(output, chance, power)
        with _refusing():
            return sum(p * self._integrator.moment(x, power) for x, p in self._spreads[output])


def _with_noises(shape: Any, spread: Spread | None) -> Any:
    """The shape with its noise written in, if that is simply added."""
    noises = zip(spread.links, spread.noises, strict=True) if spread else ()
    entries = (Tied(links, noise) if links else noise for links, noise in noises)
    return mapped(shape, lambda item: next(entries, item) if type(item) is Continuous else item)


def _has_noise(entry: Any) -> bool:
    return isinstance(entry.shift if isinstance(entry, Tied) else entry, RealValued)


def _simplest(expr: sp.Expr) -> sp.Expr:
    return simplest(expr, _factored)


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        advice = "State more in `given`, or pass numbers." if refusal.symbolic else "Simulate it."
        raise refusal.error(advice) from None


def _typeset(output: Any) -> str:
    if isinstance(output, tuple):
        return "(" + r",\ ".join(map(_typeset, output)) + ")"
    if isinstance(output, Noisy):
        centre, scale = typeset.latex(output.centre), typeset.latex(output.scale)
        return rf"{centre} + \operatorname{{{output.family}}}\left({scale}\right)"
    if isinstance(output, sp.Expr) or type(output) is int:
        return typeset.latex(sp.S(output))
    return text(repr(output))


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

    The arguments may be, or hold, sympy symbols. `given` says what else is known of those, such
    as `p < 1`. Draws are treated as exact real numbers. Code that cannot be traced raises a
    ProofError that names the line.

    >>> from pckv_lib.theory.symbols import epsilon
    >>> def survey(truth, epsilon, rng):
    ...     return truth if rng.random() < 1 / (1 + np.exp(-epsilon)) else 1 - truth
    >>> pk.law(survey, 1, epsilon)[0]
    1/(exp(epsilon) + 1)
    >>> pk.law(lambda epsilon, rng: 5 + rng.laplace(0, 1 / epsilon), epsilon).variance()
    2/epsilon**2
    """
    if not callable(function):
        raise TypeError(f"function must be callable, got {function!r}")
    setting = Setting(tuple(flatten(given)), normal=True)
    with _refusing():
        tables = Tables(function, [_standing_in(args, setting)], setting)
        if any(outcome.spread for outcome in tables.laws[0]):
            return _RealValuedLaw(tables, function, args)
    written = cache(lambda chance: tables.expression(chance, _factored))
    return Law({outcome.shape: written(chance) for outcome, chance in tables.laws[0].items()})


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
