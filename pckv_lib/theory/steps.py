"""`prove`, and the checked step that it returns."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import sympy as sp

from pckv_lib.theory import withdrawing, words
from pckv_lib.theory.engine import typeset
from pckv_lib.theory.engine.decide import decide
from pckv_lib.theory.engine.search import Statements
from pckv_lib.theory.engine.statements import Moment, as_statement
from pckv_lib.theory.errors import ProofError, refusal

FROM_SYMPY = (
    "Taken from sympy, not proved: it made the claim True as it was typed.\n"
    "To have it checked, put the two sides in a pk.Chain."
)


@dataclass(frozen=True, repr=False, eq=False)
class Step:
    """A checked `claim`, the premises it was `given`, and the names of the `rules` it trusts.

    Steps come from `prove`, `Chain` and the rules. Pass one in `given` to build on it. `proved` is
    False for a step built by hand, for a claim that sympy made True as it was typed, and for a
    step that is withdrawn or rests on one.
    """

    claim: sp.Basic
    given: Statements
    rules: tuple[str, ...]
    name: str = field(default="", kw_only=True)  # what the written proof calls it, such as "(3)"
    _checked: bool = field(default=False, init=False)
    _basis: tuple["Step", ...] = field(default=(), init=False)  # all the steps that it rests on
    _withdrawn: str = field(default="", init=False)  # the variable whose cell failed

    @property
    def proved(self) -> bool:
        """Whether the checker established the claim, and it still stands."""
        return self._checked and not self._fallen()

    def withdraw(self, variable: str) -> None:
        """Stop counting this step, which `variable` holds, and all that rest on it."""
        vars(self)["_withdrawn"] = variable

    def _fallen(self) -> ProofError | None:
        for step in (*self._basis, self):
            if step._withdrawn:
                why = f"this rests on “{step._withdrawn}”, whose cell failed when it was last run."
                return refusal("withdrawn", (why,), ("Mend that cell, and run on from there.",))
        return None

    def _shown_premises(self) -> list[sp.Basic]:
        definitions = {x.definition for premise in self.given for x in premise.atoms(Moment)}
        return [premise for premise in self.given if premise not in definitions]

    def _footer(self) -> list[str]:
        premises = ", ".join(map(typeset.plain, self._shown_premises()))
        return [f"given {premises}"] if premises else []

    def _phrases(self) -> list[str]:
        """The words beside its formulas."""
        return [self.name, trusting(self.rules), words.GIVEN if self._shown_premises() else ""]

    def _plain(self) -> str:
        if self.claim is sp.true:
            return FROM_SYMPY
        heading = spaced("Proved" if self.proved else "Not checked", self.name)
        claim = spaced(f"{heading}:", typeset.plain(self.claim), trusting(self.rules))
        return "\n".join([claim, *self._footer()])

    def _rows(self) -> list[str]:
        if self.claim is sp.true:
            return [words.text(row) for row in FROM_SYMPY.splitlines()]
        parts = self.claim.args if isinstance(self.claim, sp.And) else [self.claim]
        rows = [row for part in parts for row in typeset.statement_rows(part)]
        rows[-1] += r" \quad \checkmark" if self.proved else r" \quad \text{(not checked)}"
        rows = typeset.with_notes(rows, typeset.width(parts[-1]), self.name)
        rows = typeset.with_notes(rows, words.WIDTH, trusting(self.rules))
        return rows + typeset.premise_rows(self._shown_premises())

    def __repr__(self) -> str:
        return str(self._fallen() or self._plain())

    def _repr_latex_(self) -> str | None:
        fallen = self._fallen()
        return fallen._repr_latex_() if fallen else typeset.block(self._rows())

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict, dict]:
        """A notebook stores the phrases with the output, so that they can be translated."""
        return {}, {"phrases": list(dict.fromkeys(filter(None, self._phrases())))}


withdrawing.watch(Step)
AnyStep = TypeVar("AnyStep", bound=Step)


def checked(step: AnyStep, using: Any, proved: bool = True) -> AnyStep:
    """Mark a step as proved `using` these. Only for code that has just established its claim."""
    direct = [item for item in flatten(using) if isinstance(item, Step)]
    basis = dict.fromkeys(each for item in direct for each in (*item._basis, item))
    vars(step).update(_checked=proved, _basis=tuple(basis))
    return step


def spaced(*parts: str) -> str:
    return " ".join(filter(None, parts))


def label(name: Any) -> str:
    """A line's name as the written proof shows it: 3 is "(3)"."""
    if not isinstance(name, str | int):
        raise TypeError(f"name must be a number or a few words, not {name!r}")
    return f"({name})" if name != "" else ""


def trusting(rules: tuple[str, ...]) -> str:
    """The mark that a line carries when it rests on rules taken on trust."""
    return f"[trusted rule{'s' * (len(rules) > 1)}: {'; '.join(rules)}]" if rules else ""


def flatten(given: Any) -> list[Any]:
    """One premise, or any nesting of lists of them, as a flat list."""
    if isinstance(given, Iterable) and not isinstance(given, str | dict | sp.Basic):
        items = sp.ordered(given) if isinstance(given, set | frozenset) else given
        return [item for part in items for item in flatten(part)]
    return [given]


def gather(given: Any) -> tuple[Statements, Statements, tuple[str, ...]]:
    """Sort `given` into premises, proved facts and rules. A step brings its own premises along.

    The claim of a step that was not proved is one more premise.
    """
    premises: list[sp.Basic] = []
    facts: list[sp.Basic] = []
    rules: list[str] = []
    for item in flatten(given):
        if isinstance(item, Step):
            if fallen := item._fallen():
                raise fallen
            premises += item.given
            (facts if item.proved else premises).extend(_conjuncts(item.claim))
            rules += item.rules
        else:
            premises += _conjuncts(as_statement(item, "given"))
    return tuple(dict.fromkeys(premises)), tuple(dict.fromkeys(facts)), tuple(dict.fromkeys(rules))


def _conjuncts(statement: sp.Basic) -> list[sp.Basic]:
    parts = statement.args if isinstance(statement, sp.And) else [statement]
    return [part for part in parts if part is not sp.true]


def prove(claim: Any, given: Any = (), name: str | int = "") -> Step:
    """Check that `claim` holds for all real values that satisfy the premises `given`.

    `claim` is a sympy relation, such as `x <= y` or `sp.Eq(x, y)`, or several joined by And, Or
    or Implies. `given` holds relations and earlier steps. `name` is the number or name of this
    line in the written proof. Returns the checked step, or raises ProofError: the claim is false,
    could not be decided, or has contradictory premises.

    >>> from pckv_lib.theory.symbols import p, q
    >>> pk.prove(p / q > 1, given=q < p, name=1)
    Proved (1): p/q > 1
    given q < p
    """
    claim, name = as_statement(claim, "claim"), label(name)
    try:
        premises, facts, rules = gather(given)
        decide(claim, premises, facts)
    except ProofError as error:
        raise (error.at(f"line {name}") if name else error) from None
    return checked(Step(claim, premises, rules, name=name), given, proved=claim is not sp.true)
