"""What `verify` found, and how it reads."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import sympy as sp

from pckv_lib import _checks as check
from pckv_lib import _display as html
from pckv_lib.theory.engine.tracing.assumptions import Refusal
from pckv_lib.theory.engine.tracing.outcomes import mapped
from pckv_lib.theory.engine.tracing.slack import Some
from pckv_lib.theory.printing import printable
from pckv_lib.theory.witness import Witness

LONGEST = 80  # characters of an input or a report
LONGEST_COST = 32  # characters of a formula that a sentence can hold
MAX_NAMED = 3  # reports in a witness's set


@dataclass(frozen=True, repr=False, eq=False)
class Verification:
    """What `verify` found. `epsilon` is the budget that was tried, or None for every budget.

    >>> def too_little_noise(count, epsilon, rng):
    ...     return count + rng.laplace(0, 0.5 / epsilon)
    >>> v = pk.verify(too_little_noise, [0, 1])
    >>> v.private, v.exact_cost, v.cost(0.25)
    (False, 2*epsilon, 0.5)
    >>> v.witness
    report 0.0 has density 1 for input 0, and 0.1353 for 1
    """

    epsilon: float | None
    delta: float
    witness: Witness | None
    covered: str
    _findings: Any  # None if the code branches on ε
    _again: Callable[[float], "Verification"]
    _for_any_budget: bool = False  # whether the findings give the cost at every budget

    @property
    def private(self) -> bool:
        """Whether it costs at most ε: for every ε > 0, or at the numbers given."""
        return self.witness is None

    def __bool__(self) -> bool:
        return self.private

    @property
    def exact_cost(self) -> sp.Expr | None:
        """Its least true ε as a sympy expression, or None if no one formula was found."""
        return self._findings and self._findings.formula

    @property
    def least_delta(self) -> float | None:
        """If `delta` was given, the least δ with which it keeps to this ε."""
        return self._findings.least_delta if self.delta else None

    def cost(self, epsilon: float | None = None) -> float:
        """Its least true ε when run with this budget; inf if a report rules an input out."""
        budget = check.positive("epsilon", self.epsilon if epsilon is None else epsilon)
        if not (self._for_any_budget or (self.epsilon and math.isclose(budget, self.epsilon))):
            return self._again(budget).cost()
        try:
            return self._findings.cost(budget)
        except Refusal as refusal:
            raise refusal.error("") from None

    def _lines(self) -> tuple[str, str]:
        w = self.witness
        if self.delta:
            at = f"at ε = {self.epsilon:g}, δ = {self.delta:g}."
            least = f"The least δ at this ε is {self.least_delta:.6g}."
            if w is None:
                return f"✓ Private {at}", least
            return f"✗ Not private {at}", f"{self._evidence(w)} {least}"
        if w is None:
            if self.epsilon is not None:
                return f"✓ Private at ε = {self.epsilon:g}.", f"It costs {self.cost():.6g}."
            return "✓ Private for every ε.", self._formula()
        assert w.epsilon is not None  # only an audit's witness has no budget
        excess = self.cost(w.epsilon) - w.epsilon
        cost = f"{w.epsilon + excess:.6g}" if excess > 1e-4 * w.epsilon else f"ε + {excess:.2g}"
        so = f"It costs {cost}." if excess > 0 else "It costs a shade more than ε."
        so = so if excess < math.inf else "No ε is large enough."
        return f"✗ Not private at ε = {w.epsilon:g}.", f"{self._evidence(w)} {so}"

    def _formula(self) -> str:
        cost = self.exact_cost if self._findings.worst_is_short() else None
        if cost is not None:
            rounded = {x: sp.nsimplify(f"{float(x):.9g}") for x in cost.atoms(sp.Rational)}
            short = cost.xreplace({x: y for x, y in rounded.items() if x.q > 10**9})
            text = str(short).replace("epsilon", "ε").replace("log", "ln")
            if len(text) <= LONGEST_COST:
                return f"It costs {'exactly' if short == cost else 'about'} {text}."
        return f"At ε = 1 it costs {self.cost(1):.6g}."

    def _evidence(self, w: Witness) -> str:
        tiny = w.q == 0 and not self.delta and self.cost(w.epsilon) < math.inf
        p, q = (f"{x:.6g}" for x in (w.p, w.q))
        p, q = p if w.p else "less than 1e-300", "less than 1e-300" if tiny else q
        x, other = shown(w.x), shown(w.other)
        chances = f"{p} from the input {x}, and {q} from {other}."
        if not self.delta:
            chance = "density" if w.densities else "probability"
            return f"The report {shown(w.report)} has {chance} {chances}"
        if len(w.report) > MAX_NAMED or any(isinstance(y, Some) for y in w.report):
            return (
                f"Take the reports that are over e^ε times as likely from {x} as from {other}. "
                f"Together they have probability {chances}"
            )
        return (
            f"The chance of reporting {' or '.join(shown(y, 200) for y in w.report)} is {chances}"
        )

    def __repr__(self) -> str:
        return printable(f"{' '.join(self._lines())}\n{self.covered}")

    def _repr_html_(self) -> str:
        headline, evidence = map(html.text, self._lines())
        box = f"border-left:4px solid {'#009e73' if self else '#d55e00'};padding:4px 10px"
        covered = f"<small>{html.text(self.covered)}</small>"
        return f'<div style="{box}"><b>{headline}</b> {evidence}<br>{covered}</div>'


def shown(value: Any, longest: int = LONGEST) -> str:
    """An input or a report on one line. In a long one, a run of equal answers is counted."""
    value = mapped(value, lambda x: (round(x, 6) or x) if isinstance(x, float) else x)
    text = repr(value)
    if len(text) > longest and isinstance(value, tuple):
        runs = [(item, len(list(run))) for item, run in groupby(map(repr, value))]
        text = f"({', '.join(item if n == 1 else f'{item} {n} times' for item, n in runs)})"
    return text if len(text) <= longest else f"{text[: longest - 3]}…"
