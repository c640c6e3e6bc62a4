"""`verify`: whether a function is private, decided from its exact law on each input."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import combinations, islice
from typing import Any

from pckv_lib import _checks as check
from pckv_lib.theory import symbols
from pckv_lib.theory.engine.tracing.assumptions import OUTSIDE, Refusal, Setting
from pckv_lib.theory.engine.tracing.findings import BUDGETS, MAX_ROUNDING, Findings, finest
from pckv_lib.theory.engine.tracing.slack import Slack
from pckv_lib.theory.engine.tracing.standins import Real
from pckv_lib.theory.engine.tracing.walk import Tables
from pckv_lib.theory.refusals import OutOfReach
from pckv_lib.theory.verification import Verification, shown

MAX_INPUTS = 1000
MAX_SAMPLED = 100  # the inputs that pk.audit_sampler takes
MAX_FLOAT_BUDGET = 15.0  # above it, floats lose the chance of a lie


def verify(
    report: Any,
    inputs: Iterable[Any] | None = None,
    epsilon: float | None = None,
    neighbours: Callable[[Any, Any], bool] | None = None,
    delta: float = 0.0,
) -> Verification:
    """Decide whether `report(x, epsilon, rng)` is ε-DP on these inputs, for every ε > 0.

    With a number for `epsilon`, decide it at that budget alone; with `delta` too, decide (ε, δ).
    `neighbours(x, other)` says which pairs of inputs to compare; by default all are. `verify(m)`
    takes a mechanism object, over its own inputs, at its own ε. If it cannot decide, it raises
    ProofError with the line and the way out. An error of the function's own is raised as it is.

    >>> def clamped(count, epsilon, rng):
    ...     return max(count + rng.laplace(0, 1 / epsilon), 0)
    >>> pk.verify(clamped, [0, 1]).exact_cost
    epsilon
    >>> def gaussian(count, epsilon, rng):
    ...     return count + rng.normal(0, 4 / epsilon)
    >>> pk.verify(gaussian, [0, 1], epsilon=1, delta=1e-5).private
    True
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
    if not 0 <= (delta := check.number("delta", delta)) < 1:
        raise ValueError(f"delta must be from 0 to below 1, got {delta}")
    if delta and epsilon is None:
        raise ValueError("epsilon must be a number if delta is given, as in epsilon=1, delta=1e-5")
    if not isinstance(inputs, Iterable):
        raise TypeError(f"inputs must list the values to compare, such as range(4); got {inputs!r}")
    listed = list(islice(inputs, MAX_INPUTS + 1))
    if len(listed) > MAX_INPUTS:
        raise OutOfReach(f"there are over {MAX_INPUTS:,} inputs", advice="Use fewer.")
    near = None if neighbours is None else _neighbours(listed, neighbours)
    if len(listed) < 2 or (near and not any(near)):
        raise ValueError(f"inputs must hold two neighbours to compare, got {_listing(listed)}")
    pairs = "neighbouring pairs" if neighbours else "all pairs"
    covered = f"Covers {name} on {pairs} of the inputs {_listing(listed)}."
    function = report.report if is_object else report
    return _Problem(function, listed, near, float(delta), covered, is_object).decided(epsilon)


def _neighbours(inputs: list[Any], neighbours: Callable[[Any, Any], bool]) -> list[set[int]]:
    near: list[set[int]] = [set() for _ in inputs]
    for (i, x), (j, other) in combinations(enumerate(inputs), 2):
        if neighbours(x, other) or neighbours(other, x):
            near[i].add(j)
            near[j].add(i)
    return near


@dataclass(frozen=True)
class _Problem:
    function: Callable[..., Any]
    inputs: list[Any]
    near: list[set[int]] | None  # each input's neighbours; None if all are
    delta: float
    covered: str
    has_own_budget: bool

    def decided(self, budget: float | None) -> Verification:
        try:
            return self._for_every_budget() if budget is None else self._at(budget)
        except Refusal as refusal:
            raise refusal.error(self._advice(refusal, budget)) from None

    def _advice(self, refusal: Refusal, budget: float | None) -> str:
        call = f"`{self._sampling(budget)}`"
        if self.delta:
            return (
                f"{call} tests ε with no δ, so a bound above ε does not refute this claim. "
                "Its witness does, if the first share of hits is clearly over e^ε times the "
                "second, plus δ."
            )
        advice = f"test it with {call}."
        if refusal.symbolic and budget is None:
            advice = f"give a number as `epsilon=`, or {advice}"
        return f"Or {advice}" if refusal.fix else advice[0].upper() + advice[1:]

    def _sampling(self, budget: float | None) -> str:
        """The call that samples what this one could not read."""
        few = len(self.inputs) <= MAX_SAMPLED
        inputs = "inputs" if few else f"list(inputs)[:{MAX_SAMPLED}]"
        name = getattr(self.function, "__name__", "f")
        arguments = [name if name.isidentifier() else "f", inputs, f"epsilon={budget or 1:g}"]
        if self.has_own_budget:
            arguments = ["mechanism"] + [f"list(mechanism.inputs())[:{MAX_SAMPLED}]"] * (not few)
        arguments += ["neighbours=neighbours"] if self.near else []
        return f"pk.audit_sampler({', '.join(arguments)})"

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
                except Refusal as again:
                    if budget == BUDGETS[0] and (again.reason == OUTSIDE or not again.symbolic):
                        raise again from None  # which a number would not get past
                    refusal.symbolic = budget != BUDGETS[0]
                    break
                except (ArithmeticError, ValueError):  # the code need not take every budget
                    if budget == BUDGETS[0]:
                        raise
                    continue
                if not found.private:
                    return Verification(None, 0.0, found.witness, found.covered, None, self._again)
            raise refusal from None

    def _at(self, budget: float, floats: bool = True) -> Verification:
        try:
            return self._traced(budget, exact=not self.has_own_budget)
        except Refusal as refusal:
            if self.has_own_budget or not (floats and refusal.symbolic):
                raise
        return self._traced(budget, exact=False)

    def _traced(self, budget: float | None, exact: bool) -> Verification:
        setting = Setting(at=budget, normal=self.delta > 0, as_sent=True)
        given = [] if self.has_own_budget else [Real(setting, symbols.epsilon) if exact else budget]
        tables = Tables(self.function, [(x, *given) for x in self.inputs], setting)
        findings = (
            Slack(tables, self.near, self.delta) if self.delta else Findings(tables, self.near)
        )
        leak = next(findings.leaks(), None)
        # Reports that are formulas in ε may coincide at some budgets, and then cost less there.
        everywhere = budget is None and not tables.reader.has_formulas
        doubted = leak.epsilon if leak and budget is None and not everywhere else None
        if doubted and self._at(doubted).private:
            raise Refusal("its reports coincide at some budgets only", symbolic=True)
        if not leak and setting.misread > MAX_ROUNDING * finest(tables, setting.probe):
            raise Refusal("its noise is finer than its floats can show")
        if exact:
            tables.require_same_with_floats()
        covered = f"{self.covered} Draws are treated as exact real numbers."
        if setting.rounding:
            covered += " The code's floats are taken as they are, up to their rounding."
        return Verification(budget, self.delta, leak, covered, findings, self._again, everywhere)


def _listing(inputs: list[Any]) -> str:
    listed = ", ".join(map(shown, inputs[:5]))
    return f"{listed}, … ({len(inputs):,} in all)" if len(inputs) > 5 else listed or "none"
