"""`match`: the step that ties a written formula to the code."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import sympy as sp

from pckv_lib.theory import words
from pckv_lib.theory.engine.decide import decide
from pckv_lib.theory.engine.statements import as_expression, relation
from pckv_lib.theory.errors import ProofError
from pckv_lib.theory.steps import Step, checked, gather

MATCHES = "The code matches the formula:"


@dataclass(frozen=True, repr=False, eq=False)
class Match(Step):
    """The code agrees with a formula. In `given` it adds no premise, but it must still stand."""

    about: str = ""

    def _phrases(self) -> list[str]:
        return [MATCHES, self.about]

    def _plain(self) -> str:
        return f"{MATCHES} {self.about}"

    def _rows(self) -> list[str]:
        return [rf"{words.small(MATCHES)} \; {words.small(self.about)} \quad \checkmark"]


def match(code: Any, formula: Any, about: str, given: Any = ()) -> Match:
    """Prove that what `pk.law` read from the code equals what the written proof says.

    `code` and `formula` are two expressions, or two tables of {outcome: probability}, in which a
    missing outcome has probability 0. `about` names the mechanism and the input, for the refusal.
    Put the result in the `given` of the steps that use the formula, so that they fall with it.

    >>> from pckv_lib.theory.symbols import p
    >>> law = pk.law(lambda p, rng: int(rng.random() < p), p, given=p < 1)
    >>> pk.match(law, {1: p, 0: 1 - p}, "one coin")
    The code matches the formula: one coin
    """
    if not isinstance(about, str) or not about.strip():
        raise TypeError(f"about must name the mechanism and its input in words, not {about!r}")
    if isinstance(code, Mapping) != isinstance(formula, Mapping):
        raise TypeError("code and formula must be two tables, or two expressions, not one of each")
    pairs = {about: (code, formula)}
    if isinstance(code, Mapping):
        pairs = {
            f"{about}, the chance of {outcome!r}": (code.get(outcome, 0), formula.get(outcome, 0))
            for outcome in [*formula, *code]
        }
    premises, facts, rules = gather(given)
    for place, (left, right) in pairs.items():
        left, right = as_expression(left, "code"), as_expression(right, "formula")
        try:
            decide(relation(left, "==", right), premises, facts, sides=("the code", "the formula"))
        except ProofError as error:
            raise error.at(place) from None
    return checked(Match(sp.true, (), rules, about=" ".join(about.split())), given)
