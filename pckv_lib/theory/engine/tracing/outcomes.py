"""What a traced function returned: the parts that are fixed, and the law of those that are not."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import sympy as sp

from pckv_lib.theory.engine.integrating.systems import System
from pckv_lib.theory.engine.tracing.assumptions import Setting, cancelled
from pckv_lib.theory.engine.tracing.paths import Path, system
from pckv_lib.theory.engine.tracing.standins import NOT_FINITE, ONE, ZERO, Draw, Real, do
from pckv_lib.theory.symbols import epsilon

Links = tuple[tuple[int, sp.Expr], ...]  # multiples of a report's earlier noisy entries


class RealValued:
    """An entry of a report that is not one fixed value."""


@dataclass(frozen=True)
class Noisy(RealValued):
    """An entry of a report: `centre` plus its own noise of this `scale` and `family`."""

    centre: sp.Expr
    scale: sp.Expr
    family: str = "Laplace"  # or "Normal", whose scale is its standard deviation

    def density(self, y: Any) -> sp.Expr:
        if self.family == "Normal":
            bell = sp.exp(-((y - self.centre) ** 2) / (2 * self.scale**2))
            return bell / (self.scale * sp.sqrt(2 * sp.pi))
        return sp.exp(-sp.Abs(y - self.centre) / self.scale) / (2 * self.scale)

    def __repr__(self) -> str:
        return f"{self.centre} + {self.family}({self.scale})"


@dataclass(frozen=True)
class Tied(RealValued):
    """An entry that shares the noise of earlier ones: multiples of those, plus `shift`."""

    links: Links
    shift: sp.Expr | Noisy

    def __repr__(self) -> str:
        earlier = sp.Add(*(c * sp.Symbol(f"noisy entry {j + 1}") for j, c in self.links))
        noisy = isinstance(self.shift, Noisy)
        return f"{earlier} + {self.shift}" if noisy else str(earlier + self.shift)


@dataclass(frozen=True)
class Continuous(RealValued):
    """An entry with a density that is not just a centre plus noise."""

    def __repr__(self) -> str:
        return "any number"


class Spread(NamedTuple):
    """The joint law of a report's `Continuous` entries.

    If each is its `links` plus noise of its own, which was never compared, `noises` has that noise.
    """

    system: System
    links: tuple[Links, ...] = ()
    noises: tuple[Noisy, ...] = ()


class Outcome(NamedTuple):
    shape: Any  # the report, with `Continuous` and `Tied` for its real-valued entries
    kinds: tuple = ()  # what tells apart shapes that are equal in Python, such as 1 and True
    spread: Spread | None = None


class Pairs(tuple):
    """The items of a dict."""

    __slots__ = ()


def mapped(value: Any, leaf: Callable[[Any], Any]) -> Any:
    """`value` with arrays, lists and dicts as tuples, and `leaf` of everything else."""
    if isinstance(value, _NUMPY):
        value = value.tolist()
    if type(value) in _LEAVES:
        return leaf(value)
    if isinstance(value, list | tuple):
        items = [item if type(item) is int else mapped(item, leaf) for item in value]
        return Pairs(items) if type(value) is Pairs else tuple(items)
    if isinstance(value, set | frozenset):
        return frozenset(mapped(item, leaf) for item in value)
    if isinstance(value, Mapping) or hasattr(type(value), "to_dict"):  # or pandas', with its labels
        return mapped(Pairs(value.items()), leaf)
    return leaf(value)


_NUMPY, _LEAVES = (np.ndarray, np.generic), {int, float, bool, str, Real}


def same(item: Any) -> Any:
    return item


def leaves(value: Any) -> list[Any]:
    """The entries of a report, but for whole numbers in a list."""
    found: list[Any] = []
    mapped(value, found.append)
    return found


def kinds(report: Any, setting: Setting) -> Any:
    """Two reports are the same if they would be sent as the same JSON: 1, 1.0 and True differ."""
    if type(report) is int:
        return 0
    if isinstance(report, tuple):
        return type(report), *[0 if type(item) is int else kinds(item, setting) for item in report]
    if isinstance(report, frozenset):
        reason = "the report holds a set, whose order can show how it was built"
        setting.refuse(reason, fix="Return `sorted(...)` of it.")
    if type(report) is Real:
        return "0.0" if report.offset is ZERO and not report.terms else float
    if type(report) is float:
        return float if report else repr(report)
    return type(report), repr(report) if type(report).__repr__ is not object.__repr__ else ""


class Reader:
    """Turns returned values into outcomes. Equal numbers become one, however they are written."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.has_formulas = False  # which may be equal at one budget and not at another
        self._written = cache(self._one_way)
        self._seen: dict[str, sp.Expr] = {}

    def outcome(self, report: Any, path: Path) -> tuple[Any, Spread | None, list[Real]]:
        """The shape of a mapped report, the law of its noisy entries, and those entries."""
        if type(report) is int:
            return report, None, []
        entries: list[Real] = []
        news: list[tuple[Real, dict[int, sp.Expr]]] = []  # each entry less its links, and those
        pivots: dict[Draw, int] = {}  # a draw of each of the news, which no later one has

        def leaf(item: Any) -> Any:
            if type(item) is not Real:
                return self._fixed(item)
            if not item.terms or item.offset in NOT_FINITE:
                return _plain(self._written(item.offset))
            new, links = self._less_earlier(item, news, pivots)
            if not new.terms:
                shift, tied = self._written(new.offset), self._links(links)
                return Tied(tied, shift) if tied else _plain(shift)
            pivots[next(reversed(new.terms))] = len(news)
            news.append((new, links))
            entries.append(item)
            return Continuous()

        shape = mapped(report, leaf)
        if not entries:
            return shape, None, []
        spread = Spread(system(path.bearing_on(entries), entries))
        noises = [self._noisy(new) for new, _ in news]
        if None not in noises and sum(len(new.terms) for new, _ in news) == len(
            spread.system.draws
        ):
            links = tuple(self._links(links) for _, links in news)
            spread = Spread(spread.system, links, tuple(noises))  # type: ignore[arg-type]
        return shape, spread, entries

    def _fixed(self, item: Any) -> Any:
        if isinstance(item, float) and math.isnan(item):
            return math.nan  # one object, as no NaN equals another
        if item is not None and type(item).__hash__ in (None, object.__hash__):
            self.setting.refuse(f"a {type(item).__name__} cannot be compared with other reports")
        return item

    def _less_earlier(
        self, entry: Real, news: list[tuple[Real, dict[int, sp.Expr]]], pivots: dict[Draw, int]
    ) -> tuple[Real, dict[int, sp.Expr]]:
        """Gaussian elimination: what is new in the entry, and the multiples of earlier entries."""
        links: dict[int, sp.Expr] = {}
        while True:
            tidied = {draw: do(_tidy, c) for draw, c in entry.terms.items()}
            terms = {draw: c for draw, c in tidied.items() if c is not ZERO}
            entry = Real(self.setting, entry.offset, terms)
            if not (shared := [draw for draw in terms if draw in pivots]):
                for c in terms.values():
                    self.setting.size(c)  # noise that may vanish has no density
                return entry, links
            draw = min(shared, key=pivots.__getitem__)
            new, its_links = news[j := pivots[draw]]
            factor = do(_tidy, terms[draw] / new.terms[draw])
            entry -= new * Real(self.setting, factor)
            entry.terms.pop(draw, None)
            for i, c in [(j, -ONE), *its_links.items()]:
                links[i] = links.get(i, ZERO) - factor * c

    def _links(self, links: dict[int, sp.Expr]) -> Links:
        written = {j: self._written(links[j]) for j in sorted(links)}
        return tuple((j, c) for j, c in written.items() if c is not ZERO)

    def _noisy(self, new: Real) -> Noisy | None:
        families = [draw.family for draw in new.terms if not draw.compared]
        if (
            set(families) != {"Normal"}
            and families != ["Laplace"]
            or len(families) < len(new.terms)
        ):
            return None
        sizes = [self.setting.size(c) for c in new.terms.values()]
        scale = sizes[0] if len(sizes) == 1 else sp.sqrt(sp.Add(*(c**2 for c in sizes)))
        return Noisy(do(_tidy, new.offset), do(_tidy, scale), families[0])

    def _one_way(self, expr: sp.Expr) -> sp.Expr:
        setting = self.setting
        if setting.at is not None and not expr.is_Number:  # as the float that would be sent
            return sp.Rational(setting.approximate(expr))
        if (expr := _tidy(expr)).is_Number or setting.given or expr.free_symbols - {epsilon}:
            return expr
        self.has_formulas = True
        first = self._seen.setdefault(f"{setting.approximate(expr):.12g}", expr)
        return first if first is expr or setting.sign(cancelled(expr - first)) == 0 else expr


def _tidy(expr: sp.Expr) -> sp.Expr:
    return expr if expr.is_Atom else sp.factor(expr)


def _plain(expr: sp.Expr) -> Any:
    """A number that equals what the code returns where no symbol was involved."""
    if expr is sp.nan:
        return math.nan
    return int(expr) if expr.is_Integer else float(expr) if expr.is_Number else expr
