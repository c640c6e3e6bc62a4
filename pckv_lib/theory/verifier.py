"""`verify`: whether a function is ε-DP, decided from its exact law on each input."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from itertools import combinations, islice
from typing import Any

import sympy as sp

from pckv_lib import _checks as check
from pckv_lib import _display as html
from pckv_lib.theory import symbols
from pckv_lib.theory.engine.tracing.assumptions import Refusal, Setting, between_roots
from pckv_lib.theory.engine.tracing.outcomes import mapped
from pckv_lib.theory.engine.tracing.ratios import Ratio, ratios
from pckv_lib.theory.engine.tracing.standins import Real
from pckv_lib.theory.engine.tracing.walk import Tables
from pckv_lib.theory.refusals import OutOfReach
from pckv_lib.theory.witness import Witness

MAX_INPUTS = 1000
BUDGETS = (1.0, 0.1, 5.0, 15.0, 0.001, 50.0)  # where a witness is looked for first
MAX_FLOAT_BUDGET = 15.0  # above it, floats lose the chance of a lie
MAX_ROUNDING = 1e-6  # the most that is put down to the rounding of floats


@dataclass(frozen=True, repr=False, eq=False)
class Verification:
    """What `verify` found. `epsilon` is the budget that was tried, or None for every budget.

    `exact_cost` is the least true ε as a sympy expression, or None if it has no one formula.
    """

    epsilon: float | None
    exact_cost: sp.Expr | None
    witness: Witness | None
    covered: str
    _again: Callable[[float], "Verification"]

    @property
    def private(self) -> bool:
        """Whether it costs at most ε: for every ε > 0, or at the number given."""
        return self.witness is None

    def __bool__(self) -> bool:
        return self.private

    def cost(self, epsilon: float | None = None) -> float:
        """Its least true ε when run with this budget; inf if a report rules an input out."""
        budget = check.positive("epsilon", self.epsilon if epsilon is None else epsilon)
        if self.exact_cost is None or not math.isclose(budget, self.epsilon or budget):
            return self._again(budget).cost()
        return _value(self.exact_cost, budget)

    def _lines(self) -> tuple[str, str]:
        if (w := self.witness) is None:
            if self.epsilon is not None:
                return f"✓ Private at ε = {self.epsilon:g}.", f"It costs {self.cost():.6g}."
            cost = str(self.exact_cost).replace("epsilon", "ε").replace("log", "ln")
            return "✓ Private for every ε.", f"It costs exactly {cost}."
        x, other, report = map(_shown, (w.x, w.other, w.report))
        chance = "density" if w.densities else "probability"
        excess = self.cost(w.epsilon) - w.epsilon
        q = "less than 1e-300" if w.q == 0 and excess < math.inf else f"{w.q:.6g}"
        evidence = f"The report {report} has {chance} {w.p:.6g} from the input {x}, "
        evidence += f"and {q} from {other}."
        cost = f"{w.epsilon + excess:.6g}" if excess > 1e-4 * w.epsilon else f"ε + {excess:.2g}"
        so = f"It costs {cost}." if excess < math.inf else "No ε is large enough."
        return f"✗ Not private at ε = {w.epsilon:g}.", f"{evidence} {so}"

    def __repr__(self) -> str:
        return f"{' '.join(self._lines())}\n{self.covered}"

    def _repr_html_(self) -> str:
        headline, evidence = map(html.text, self._lines())
        box = f"border-left:4px solid {'#009e73' if self else '#d55e00'};padding:4px 10px"
        covered = f"<small>{html.text(self.covered)}</small>"
        return f'<div style="{box}"><b>{headline}</b> {evidence}<br>{covered}</div>'


def verify(
    report: Any,
    inputs: Iterable[Any] | None = None,
    epsilon: float | None = None,
    neighbours: Callable[[Any, Any], bool] | None = None,
) -> Verification:
    """Decide whether `report(x, epsilon, rng)` is ε-DP on these inputs, for every ε > 0.

    With a number for `epsilon`, decide it at that budget alone. `neighbours(x, other)` says which
    pairs of inputs to compare; by default all are. `verify(m)` takes a mechanism object, over its
    own inputs, at its own ε. Raises ProofError, with the line and the way out, if it cannot decide.
    """
    if epsilon is not None:
        epsilon = check.positive("epsilon", epsilon)
    name = getattr(report, "__name__", "<lambda>").replace("<lambda>", "this function")
    is_object = hasattr(report, "report") and not isinstance(report, type)
    if is_object:
        name, epsilon = repr(report), epsilon or check.positive("its epsilon", report.epsilon)
        inputs = report.inputs() if inputs is None else inputs
    elif not callable(report) or isinstance(report, type):
        raise TypeError(f"report must be a function (x, epsilon, rng) or a mechanism, got {report}")
    if not isinstance(inputs, Iterable):
        raise TypeError(f"inputs must list the values to compare, such as range(4); got {inputs!r}")
    listed = list(islice(inputs, MAX_INPUTS + 1))
    if len(listed) > MAX_INPUTS:
        raise OutOfReach(f"there are over {MAX_INPUTS:,} inputs", advice="Use fewer.")

    @cache
    def near(i: int, j: int) -> bool:
        return not neighbours or any(neighbours(listed[a], listed[b]) for a, b in ((i, j), (j, i)))

    if not any(near(*pair) for pair in combinations(range(len(listed)), 2)):
        raise ValueError(f"inputs must hold two neighbours to compare, got {_listing(listed)}")
    pairs = "neighbouring pairs" if neighbours else "all pairs"
    covered = f"Covers {name} on {pairs} of the inputs {_listing(listed)}."
    problem = _Problem(report.report if is_object else report, listed, near, covered, is_object)
    return problem.decided(epsilon)


@dataclass(frozen=True)
class _Problem:
    function: Callable[..., Any]
    inputs: list[Any]
    near: Callable[[int, int], bool]
    covered: str
    has_own_budget: bool

    def decided(self, budget: float | None) -> Verification:
        try:
            return self._for_every_budget() if budget is None else self._at(budget)
        except Refusal as refusal:
            number = "Give a number as `epsilon=`, or test" if refusal.symbolic else "Test"
            advice = f"{number if budget is None else 'Test'} it with pk.audit_sampler."
            raise refusal.error(advice) from None

    def _again(self, budget: float) -> Verification:
        if self.has_own_budget:
            raise ValueError(f"epsilon must be the mechanism's own budget, got {budget}")
        return self.decided(budget)

    def _for_every_budget(self) -> Verification:
        try:
            return self._traced(None, exact=True)
        except Refusal as refusal:
            # Code that branches on ε cannot be acquitted, but one budget is enough to convict it.
            for budget in BUDGETS if refusal.symbolic else ():
                try:
                    found = self._at(budget, floats=budget <= MAX_FLOAT_BUDGET)
                except Refusal:
                    refusal.symbolic = budget != BUDGETS[0]  # else a number is no way out
                    break
                if not found.private:
                    return Verification(None, None, found.witness, found.covered, self._again)
            raise refusal from None

    def _at(self, budget: float, floats: bool = True) -> Verification:
        try:
            return self._traced(budget, exact=not self.has_own_budget)
        except Refusal as refusal:
            if self.has_own_budget or not (floats and refusal.symbolic):
                raise
        return self._traced(budget, exact=False)

    def _traced(self, budget: float | None, exact: bool) -> Verification:
        setting = Setting(at=budget)
        given = [] if self.has_own_budget else [Real(setting, symbols.epsilon) if exact else budget]
        tables = Tables(self.function, [(x, *given) for x in self.inputs], setting, replay=True)
        worst = _largest(ratios(tables, self.near, setting), setting)
        cost = sp.Max(*(sp.expand_log(sp.log(r.bound)) for r in worst), evaluate=False)
        cost = cost.args[0] if len(worst) == 1 and isinstance(cost, sp.Max) else cost
        covered = f"{self.covered} Draws are treated as exact real numbers."
        rounding = min(setting.rounding * (tables.depth + 1), 0.01)
        if rounding:
            covered += " The code's floats are taken as they are, up to their rounding."
        witness = self._witness(worst, setting, budget, rounding)
        return Verification(budget, cost if worst else sp.S.Zero, witness, covered, self._again)

    def _witness(
        self, worst: list[Ratio], setting: Setting, budget: float | None, rounding: float
    ) -> Witness | None:
        """None only if every ratio was proved to be at most e^ε."""
        allowed = sp.exp(symbols.epsilon)
        unproved = [r for r in worst if r.bound is sp.oo or not setting.always(allowed - r.bound)]
        excess = 0.0
        for r in unproved:
            for at in [budget] if budget else [*BUDGETS, *between_roots(allowed - r.bound)]:
                excess = _value(sp.log(r.bound) - symbols.epsilon, at)
                if excess > rounding * (1 + at) and _value(sp.sign(r.p), at) > 0:
                    report = mapped(r.report, lambda y, at=at: _entry(y, at))  # type: ignore[misc]
                    p, q = _value(r.p, at), _value(r.q, at)
                    x, other = self.inputs[r.one], self.inputs[r.other]
                    return Witness(x, other, report, p, q, at, r.densities)
        if not unproved or (budget and rounding and excess <= MAX_ROUNDING):
            return None
        why = "the rounding of its floats" if rounding else "a ratio that the checker cannot bound"
        raise Refusal(f"whether it costs more than ε turns on {why}", symbolic=True)


def _largest(found: Iterable[Ratio], setting: Setting) -> list[Ratio]:
    """The ratios that no other was proved to bound throughout the setting."""
    distinct: dict[sp.Expr, Ratio] = {}
    for ratio in found:
        if ratio.bound is sp.oo:
            return [ratio]
        distinct.setdefault(ratio.bound, ratio)
    at, kept = {symbols.epsilon: setting.at or 1}, list[Ratio]()
    for bound in sorted(distinct, key=lambda x: x.xreplace(at).evalf(30), reverse=True):
        if not any(setting.always(ratio.bound - bound) for ratio in kept):
            kept.append(distinct[bound])
    return kept


def _value(expr: sp.Expr, budget: float) -> float:
    """The expression at this ε. A difference that is 0 to a thousand digits is taken as 0."""
    exact = expr.xreplace({symbols.epsilon: Setting(at=budget).at})
    try:
        return float(exact.evalf(strict=True, maxn=1000))
    except sp.PrecisionExhausted:
        return 0.0


def _entry(entry: Any, budget: float) -> Any:
    return _value(entry, budget) if isinstance(entry, sp.Expr) else entry


def _shown(value: Any) -> str:
    text = repr(mapped(value, lambda x: round(x, 6) if isinstance(x, float) else x))
    text = text.replace("Ellipsis", "any number")
    return text if len(text) <= 80 else f"{text[:77]}…"


def _listing(inputs: list[Any]) -> str:
    shown = ", ".join(map(_shown, inputs[:5]))
    return f"{shown}, … ({len(inputs):,} in all)" if len(inputs) > 5 else shown or "none"
