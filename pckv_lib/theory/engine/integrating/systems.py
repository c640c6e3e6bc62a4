"""The chance that linear conditions on independent draws hold, and the density of forms in them.

On each side of 0 a draw's density is one exponential, so the draws are integrated out one at a
time, and exactly. Whatever symbols the offsets hold become the parameters of `towers`.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import sympy as sp
from sympy import QQ

from pckv_lib.theory.engine.integrating import sums
from pckv_lib.theory.engine.integrating.sums import Row, Sum, reduced
from pckv_lib.theory.engine.integrating.towers import EVERYWHERE, Cell, Pieces, Space, negated
from pckv_lib.theory.engine.tracing.assumptions import Setting, simplest
from pckv_lib.theory.symbols import epsilon

MAX_TERMS = 20_000  # in one integral, at any stage
MAX_DRAWS = 64  # in one integral
MAX_CONDITIONS = 32  # that bear on one which they might settle
Form = tuple[sp.Expr, tuple[tuple[int, sp.Expr], ...]]  # an offset, and each draw's coefficient
Parameters = tuple[sp.Expr, ...]


class System(NamedTuple):
    """Draws, forms in them that are known to be positive, and forms that are reported."""

    draws: tuple[tuple[str, sp.Expr, sp.Expr], ...]  # the family, and a uniform draw's two ends
    conditions: tuple[Form, ...]
    entries: tuple[Form, ...] = ()


class Linear(NamedTuple):
    """Rational coefficients: of each parameter, and of each draw by its number."""

    offset: dict[sp.Expr, Any]
    terms: dict[int, Any]

    def listed(self, parameters: Parameters, variables: Sequence[int]) -> tuple:
        offset = (self.offset.get(x, QQ.zero) for x in parameters)
        return (*offset, *(self.terms.get(i, QQ.zero) for i in variables))


class Rational(NamedTuple):
    """A system with only rational coefficients. Its variable for draw i is scales[i] times it."""

    conditions: list[Linear]
    entries: list[Linear]
    scales: list[sp.Expr]

    @property
    def parameters(self) -> set[sp.Expr]:
        return {x for form in self.conditions + self.entries for x in form.offset}


def ordered(parameters: Iterable[sp.Expr]) -> Parameters:
    found = set(parameters) or {epsilon}
    return tuple(found if len(found) == 1 else sp.ordered(found))


def _row(coefficients: Sequence[Any]) -> Row:
    common = math.lcm(*(c.denominator for c in coefficients))
    return reduced([c.numerator * (common // c.denominator) for c in coefficients])


class Integrator:
    """Works on the systems of one setting, and remembers what it has found."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.space, self.possible = cache(self._space), cache(self._possible)
        self._ratio, self._offset = cache(self._quotient), cache(self._in_parameters)
        self._size, self._solved = cache(self._magnitude), cache(self._solve)
        self.expression = cache(lambda terms, at: sums.expression(dict(terms), at))

    def _space(self, parameters: Parameters) -> Space:
        return Space(len(parameters), lambda row: self.setting.sign(self.form(row, parameters)))

    @staticmethod
    def form(row: Row, variables: Sequence[sp.Expr]) -> sp.Expr:
        return sp.Add(*(n * x for n, x in zip(row, variables, strict=True)))

    def _magnitude(self, expr: sp.Expr) -> sp.Expr:
        return self.setting.fixed(self.setting.size(expr))

    def _quotient(self, top: sp.Expr, bottom: sp.Expr) -> sp.Expr:
        found = self.setting.fixed(top / bottom)
        return found if found.is_Rational else simplest(found)

    def _in_parameters(self, offset: sp.Expr, unit: sp.Expr) -> dict[sp.Expr, Any]:
        whole = self.setting.fixed(offset / unit)
        if any(x.base.is_Add and x.exp.is_negative for x in whole.atoms(sp.Pow)):
            whole = simplest(whole)  # a fraction is best kept in one piece
        parts = (
            whole if sp.fraction(whole)[1].has(sp.Add) else sp.expand(whole)
        ).as_coefficients_dict()
        found = {x: QQ(c.p, c.q) for x, c in parts.items() if c}
        if (at := self.setting.at) and sp.S.One in found:  # as a multiple of ε, cells are cones
            found[epsilon] = found.pop(sp.S.One) / QQ(at.p, at.q)
        return found

    def units(self, systems: Sequence[System]) -> Parameters:
        """What to measure each entry in: the scale of some noise in it."""
        found: dict[int, sp.Expr] = {}
        for system in systems:
            for j, (_, terms) in enumerate(system.entries):
                for i, c in terms:
                    if system.draws[i][0] != "Uniform":
                        found.setdefault(j, self._size(c))
        return tuple(found.get(j, sp.S.One) for j in range(len(systems[0].entries)))

    def rational(self, system: System, units: Parameters = ()) -> Rational:
        """A uniform draw can be stretched to fit the others, which must have scales in step."""
        if len(system.draws) > MAX_DRAWS:
            self.setting.refuse(f"over {MAX_DRAWS} draws are added to or compared with each other")
        if any(family == "Normal" for family, *_ in system.draws):
            self.setting.refuse("noise from rng.normal is read only if it is simply added")
        scales = {i: sp.S.One for i, draw in enumerate(system.draws) if draw[0] != "Uniform"}

        def linear(form: Form, unit: sp.Expr | None = None) -> Linear:
            offset, terms = form
            if unit is None:
                known = (self._size(self._ratio(c, scales[i])) for i, c in terms if i in scales)
                unit = next(known, sp.S.One)
            found = Linear(self._offset(offset, unit), {})
            for i, c in terms:
                c = self._ratio(c, unit)
                c = self._ratio(c, scales.get(i) or scales.setdefault(i, self._size(c)))
                if not c.is_Rational:
                    reason = f"two noises have scales in the ratio {c}, which is not a fraction"
                    self.setting.refuse(reason, symbolic=True)
                found.terms[i] = QQ(c.p, c.q)
            return found

        entries = list(map(linear, system.entries, units))
        conditions = list(map(linear, system.conditions))
        for i, (family, low, high) in enumerate(system.draws):
            scale = scales.setdefault(i, sp.S.One)
            if family != "Laplace":
                conditions.append(Linear(self._offset(-low * scale, sp.S.One), {i: QQ(1)}))
            if family == "Uniform":
                conditions.append(Linear(self._offset(high * scale, sp.S.One), {i: QQ(-1)}))
        return Rational(conditions, entries, [scales[i] for i in range(len(scales))])

    def _cell(self, found: Rational, parameters: Parameters, order: Sequence[int]) -> Cell | None:
        rows = (_row(form.listed(parameters, order)) for form in found.conditions)
        return self.space(parameters).narrowed(EVERYWHERE, rows)

    def _towers(self, system: System) -> tuple[Rational, Parameters, list[int], Iterable]:
        found = self.rational(system)
        parameters, order = ordered(found.parameters), _order(found)
        cell = self._cell(found, parameters, order)
        towers = () if cell is None else self.space(parameters).towers(cell, len(order))
        return found, parameters, order, towers

    def _possible(self, system: System) -> bool:
        """False if the conditions were shown never to hold together."""
        if len(system.conditions) > MAX_CONDITIONS:
            self.setting.refuse("too many comparisons bear on each other: a loop may have no bound")
        return any(self._towers(system)[-1])

    def point(self, system: System, shares: Sequence[float]) -> list[float] | None:
        """Draws that meet the conditions at the setting's probe, if floats can find some."""
        found, parameters, order, towers = self._towers(system)
        values = list(map(self.setting.approximate, parameters))
        for tower in towers:
            point = tower.point(values, shares)
            rows = (form.listed(parameters, order) for form in found.conditions)
            sides = ([float(c) * x for c, x in zip(row, point, strict=True)] for row in rows)
            if all(sum(terms) > 1e-9 * sum(map(abs, terms)) for terms in sides):
                draws = dict(zip(order, point[len(values) :], strict=True))
                return [draws[i] / self.setting.approximate(s) for i, s in enumerate(found.scales)]
        return None

    def density(self, system: System, found: Rational, parameters: Parameters) -> Pieces:
        """In the parameters and the entries. It is yet to be divided by the scales and units."""
        found, draws = _in_running_sums(found)
        variables = [*range(-len(found.entries), 0), *_order(found, draws)]
        cell = self._cell(found, parameters, variables)
        if cell is None:
            return {}
        planes = tuple(
            Linear(offset, {**terms, j: QQ(-1)}).listed(parameters, variables)
            for j, (offset, terms) in enumerate(found.entries, -len(found.entries))
        )
        factors = (
            (family, draw.listed(parameters, variables))
            for (family, *_), draw in zip(system.draws, draws, strict=True)
        )
        return self._solved(cell, planes, frozenset(factors), parameters)

    def _solve(self, cell: Cell, planes: tuple, draws: frozenset, parameters: Parameters) -> Pieces:
        space, size = self.space(parameters), len(parameters) + len(planes) + len(draws)
        pieces, left = {cell: sums.constant(1, size)}, list(planes)
        for _ in draws:
            for family, form in draws:  # each density is brought in only when it is needed
                if form[size - 1] and not any(form[size:]):
                    pieces = space.multiplied(pieces, _density(family, form[:size]))
            size -= 1
            if plane := next((plane for plane in left if plane[-1]), None):  # it settles this draw
                left.remove(plane)
                left = [
                    tuple(x - y * other[-1] / plane[-1] for x, y in zip(other, plane, strict=True))
                    for other in left
                ]
                stretch = {EVERYWHERE: sums.constant(1 / abs(plane[-1]), size)}
                pieces = space.multiplied(space.restricted(pieces, _row(plane)), stretch)
            else:
                pieces = space.integrated(pieces)
            left = [other[:-1] for other in left]
            if sum(map(len, pieces.values())) > MAX_TERMS:
                self.setting.refuse("too many draws are compared with each other")
        return pieces

    def _total(self, pieces: Pieces, parameters: Parameters) -> Sum:
        for cell in filter(None, pieces):
            gap = self.form(min(cell), parameters)
            self.setting.refuse(f"a probability turns on the sign of {gap}", symbolic=True)
        return pieces.get(EVERYWHERE, {})

    def chance(self, systems: Iterable[System]) -> sp.Expr:
        """The total over these systems of the chance that the conditions hold."""
        totals: dict[tuple[Parameters, sp.Expr], Sum] = {}
        for system in systems:
            found = self.rational(system := system._replace(entries=()))
            parameters = ordered(found.parameters)
            mass = self._total(self.density(system, found, parameters), parameters)
            sums.collected(mass.items(), totals.setdefault((parameters, sp.Mul(*found.scales)), {}))
        return sp.Add(
            *(
                self.expression(frozenset(f.items()), at) / scale
                for (at, scale), f in totals.items()
            )
        )

    def moment(self, system: System, power: int) -> sp.Expr:
        """The integral of this power of the system's one entry."""
        found = self.rational(system, units := self.units([system]))
        parameters = ordered(found.parameters)
        space, zeros = self.space(parameters), (0,) * len(parameters)
        weight = {EVERYWHERE: {((1, *zeros, 0), (*zeros, power)): QQ(1)}}
        pieces = space.multiplied(self.density(system, found, parameters), weight)
        total = sums.expression(self._total(space.integrated(pieces), parameters), parameters)
        return total * units[0] ** power / sp.Mul(*found.scales)

    def density_at(self, system: System, point: Sequence[Any]) -> sp.Expr:
        """The density of the entries, as a total of Piecewise expressions."""
        found = self.rational(system, units := self.units([system]))
        parameters = ordered(found.parameters)
        at = (*parameters, *(y / unit for y, unit in zip(point, units, strict=True)))
        total = sp.S.Zero
        for cell, f in self.density(system, found, parameters).items():
            inside = sp.And(*(self._side(row, at, point, units) for row in cell))
            total += sp.Piecewise((sums.expression(f, at), inside), (0, True))
        return total / sp.Mul(*found.scales, *units)

    def _side(self, row: Row, at: tuple, point: Sequence[Any], units: Parameters) -> Any:
        """row > 0, solved for its last entry. A boundary counts once, with the cell above it."""
        last = max(i for i, n in enumerate(row) if n)
        if (j := last - len(row) + len(point)) < 0:
            return self.form(row, at) > 0
        bound = simplest(-self.form(row[:last], at[:last]) * units[j] / row[last])
        return point[j] >= bound if row[last] > 0 else point[j] < bound


@lru_cache(2**10)
def _density(family: str, draw: tuple) -> Pieces:
    """Of a draw, given as a form. A uniform or exponential draw's range is among the conditions."""
    zeros, (common, *up) = (0,) * len(draw), _row([QQ.one, *draw])
    if family == "Laplace":
        sides = (tuple(up), negated(tuple(up)))
        return {frozenset([reduced(x)]): {((common, *negated(x)), zeros): QQ(1, 2)} for x in sides}
    exponent = (1, *zeros) if family == "Uniform" else (common, *negated(tuple(up)))
    return {EVERYWHERE: {(exponent, zeros): QQ.one}}


def _in_running_sums(found: Rational) -> tuple[Rational, list[Linear]]:
    """Draws that only ever appear as one total are added up one at a time, and not all at once.

    So each one's variable becomes the total so far. Returns the system so, and each draw in them.
    """
    shared = [form.terms for form in found.conditions if len(form.terms) > 1]
    shared += [form.terms for form in found.entries]
    draws = []
    latest: dict[Any, tuple] = {}  # the last draw with each pattern of coefficients, and its size
    for i in range(len(found.scales)):
        column = [(n, terms[i]) for n, terms in enumerate(shared) if terms.get(i)]
        size = column[0][1] if column else QQ.one
        key = tuple((n, c / size) for n, c in column) or i
        before, its_size = latest.get(key, (None, 0))
        draws.append({i: QQ.one} if before is None else {i: QQ.one, before: -its_size / size})
        latest[key] = i, size

    def rewritten(form: Linear) -> Linear:
        parts = ((j, c * b) for i, c in form.terms.items() for j, b in draws[i].items())
        return Linear(form.offset, sums.collected(parts))  # type: ignore[arg-type]

    if len(latest) < len(draws):
        conditions, entries = (list(map(rewritten, forms)) for forms in found[:2])
        found = Rational(conditions, entries, found.scales)
    return found, [Linear({}, terms) for terms in draws]


def _order(found: Rational, more: Sequence[Linear] = ()) -> list[int]:
    """The draws, ending with those that are tied to the fewest, which are integrated first.

    Ties go by the coefficients, so systems that differ only in numbering often come out alike.
    """
    near: dict[int, set[int]] = {i: set() for i in range(len(found.scales))}
    marks: dict[int, list[tuple]] = {i: [] for i in near}
    for offset, terms in (*found.conditions, *found.entries, *more):
        for i, c in terms.items():
            near[i].update(terms)
            marks[i].append((c, offset.get(epsilon, 0)))
    order: list[int] = []
    while near:
        last = min(near, key=lambda i: (len(near[i]), len(marks[i]), sorted(marks[i])))
        order.insert(0, last)
        tied = near.pop(last) - {last}
        for i in tied:
            near[i] = (near[i] | tied) - {last}
    return order
