"""A blackboard calculation, checked line by line."""

from dataclasses import dataclass
from typing import Any

import sympy as sp

from pckv_lib.theory import words
from pckv_lib.theory.engine import typeset
from pckv_lib.theory.engine.statements import as_expression, relation
from pckv_lib.theory.errors import ProofError
from pckv_lib.theory.steps import Step, checked, flatten, gather, label, prove, spaced, trusting


@dataclass(frozen=True)
class Line:
    """One line of a chain: `operator expression`, its name, its reason and its trusted rules."""

    operator: str
    expression: sp.Expr
    name: str
    reason: str
    rules: tuple[str, ...]

    @property
    def notes(self) -> tuple[str, ...]:
        return self.name, self.reason, trusting(self.rules)


class Chain(Step):
    """`Chain(start, given).eq(next, "why").le(next, "why")`: each line is proved as it is added.

    Every method returns a new chain, so a cell can be run again. A chain is a step: its claim is
    its `conclusion`, and it can be a premise of later steps. A line's `name` is its number or name
    in the written proof.

    >>> from pckv_lib.theory.symbols import epsilon, x
    >>> pk.Chain(2 * x, given=x <= epsilon).le(x + epsilon, "the premise", name=1).le(2 * epsilon)
    2*x
      <= epsilon + x    (1) the premise
      <= 2*epsilon
    given x <= epsilon
    """

    first: sp.Expr
    lines: tuple[Line, ...]
    _context: tuple[Any, ...]

    def __init__(self, start: Any, given: Any = ()) -> None:
        first = as_expression(start, "start")
        context = tuple(flatten(given))
        premises, _, rules = gather(context)
        super().__init__(sp.true, premises, rules)
        vars(self).update(first=first, lines=(), _context=context)

    @property
    def last(self) -> sp.Expr:
        """The expression on the last line."""
        return self.lines[-1].expression if self.lines else self.first

    @property
    def conclusion(self) -> sp.Basic:
        """The relation between the first expression and the last."""
        return self.claim

    def eq(
        self, expression: Any, reason: str = "", using: Any = (), name: str | int = ""
    ) -> "Chain":
        """Add the line `= expression`. `using` holds the steps or rules that this line needs."""
        return self._extend("==", expression, reason, using, label(name))

    def le(
        self, expression: Any, reason: str = "", using: Any = (), name: str | int = ""
    ) -> "Chain":
        """Add the line `≤ expression`."""
        return self._extend("<=", expression, reason, using, label(name))

    def lt(
        self, expression: Any, reason: str = "", using: Any = (), name: str | int = ""
    ) -> "Chain":
        """Add the line `< expression`."""
        return self._extend("<", expression, reason, using, label(name))

    def ge(
        self, expression: Any, reason: str = "", using: Any = (), name: str | int = ""
    ) -> "Chain":
        """Add the line `≥ expression`."""
        return self._extend(">=", expression, reason, using, label(name))

    def gt(
        self, expression: Any, reason: str = "", using: Any = (), name: str | int = ""
    ) -> "Chain":
        """Add the line `> expression`."""
        return self._extend(">", expression, reason, using, label(name))

    def _extend(
        self, operator: str, expression: Any, reason: str, using: Any, name: str
    ) -> "Chain":
        expression, using = as_expression(expression, "expression"), flatten(using)
        if not isinstance(reason, str):
            raise TypeError(f"reason must be a string, not {reason!r}; steps go in using=")
        for item in using:
            if not isinstance(item, Step):
                raise TypeError(
                    f"using must hold checked steps or rules, not {item!r}; "
                    "prove it first, or assume it in Chain(..., given=...)"
                )
        operators = {line.operator for line in self.lines} | {operator}
        if operators & {"<", "<="} and operators & {">", ">="}:
            raise ValueError(
                f"a chain runs one way: a line with {operator} cannot follow the opposite "
                "inequality, since nothing would follow about its two ends"
            )
        if fallen := self._fallen():
            raise fallen
        try:
            line_claim = relation(self.last, operator, expression)
            step = prove(line_claim, [self.given, self._context, using])
        except ProofError as error:
            where = f"line {name or len(self.lines) + 1}"
            raise error.at(f"{where}, “{reason}”" if reason else where) from None
        overall = next(op for op in ("<", ">", "<=", ">=", "==") if op in operators)
        line = Line(operator, expression, name, " ".join(reason.split()), gather(using)[2])
        longer = object.__new__(Chain)
        vars(longer).update(
            vars(self),
            claim=relation(self.first, overall, expression),
            given=step.given,
            rules=tuple(dict.fromkeys(self.rules + step.rules)),
            lines=(*self.lines, line),
        )
        return checked(longer, [self, step])

    def _inherited(self) -> str:
        """The mark for rules that came in through `given`, and so may be used on any line."""
        return trusting(gather(self._context)[2])

    def _phrases(self) -> list[str]:
        notes = [note for line in self.lines for note in line.notes]
        return [*notes, self._inherited(), words.GIVEN if self._shown_premises() else ""]

    def _plain(self) -> str:
        rows = [typeset.plain(self.first)]
        for line in self.lines:
            operator = "=" if line.operator == "==" else line.operator
            note = spaced(*line.notes)
            note = f"({note})" if note and not line.name else note
            rows.append(f"  {operator} {typeset.plain(line.expression)}    {note}".rstrip())
        return "\n".join(filter(None, [*rows, *self._footer(), self._inherited()]))

    def _rows(self) -> list[str]:
        rows = typeset.expression_rows(self.first)
        for line in self.lines:
            first, *more = typeset.expression_rows(line.expression)
            rows += [rf"\quad {typeset.LATEX_OPERATORS[line.operator]} {first}", *more]
            rows = typeset.with_notes(rows, typeset.width(line.expression), line.name, line.reason)
            rows = typeset.with_notes(rows, words.WIDTH, trusting(line.rules))
        rows += typeset.premise_rows(self._shown_premises())
        return typeset.with_notes(rows, words.WIDTH, self._inherited())
