"""Checks for lesson 4: unary encoding."""

from collections.abc import Callable
from itertools import combinations
from math import exp
from operator import itemgetter
from typing import Any

import numpy as np
import sympy as sp

from pckv_lib.classroom.exercises.accuracy import case_like
from pckv_lib.classroom.exercises.checking import Wrong, exercise, refusal_is_wrong
from pckv_lib.classroom.exercises.symbolic import ROUNDING, at_most, number, require_formula
from pckv_lib.classroom.exercises.verdicts import Case, numbered, require_mechanism
from pckv_lib.mechanisms.unary import UE
from pckv_lib.theory.symbols import epsilon


@exercise("4.1")
def when_sue_wins(tie: Any) -> str:
    root = sp.exp(epsilon / 2)
    hint = "Set the two variances equal: the equation is linear in f."
    require_formula(tie, root / (root + 1) ** 2, {epsilon: 1}, hint=hint)
    return "Proved: at that frequency SUE and OUE have the same variance, for every ε."


@exercise("4.2")
def two_values_each(two_hot: Callable[..., Any], rng: np.random.Generator) -> str:
    cases = (
        _unary(two_hot, 4, numbered("the pair", combinations(range(4), 2))),
        _unary(two_hot, 5, numbered("the pair", [(4, 1), (0, 2)])),
    )
    privacy = require_mechanism(cases, "the six pairs at d = 4 and two at d = 5", rng)
    return f"No more bits are set than necessary. {privacy}"


@exercise("4.3")
def one_coin_for_all_bits(
    giveaway: Any, repaired_oue: Callable[..., Any], rng: np.random.Generator
) -> str:
    bits = np.asarray(giveaway)
    if bits.shape != (3,) or not np.isin(bits, (0, 1)).all():
        raise Wrong("Give the report as a list of three bits, such as [1, 1, 1].")
    if bits.min() == bits.max():
        raise Wrong("In their version anyone can send that report.")
    if bits.tolist() != [1, 0, 0]:
        raise Wrong("In their version a holder of 0 never sends that report.")
    cases = (_unary(repaired_oue, d, numbered("the value", range(d))) for d in (3, 4))
    privacy = require_mechanism(cases, "the values at d = 3 and 4", rng)
    return f"No other user could send that report, and your repair is OUE. {privacy}"


@exercise("4.4")
def uncleared_bit(real_cost: Any) -> str:
    ratio = sp.exp(epsilon) + 2
    slips = {
        ratio: "That is the ratio of two probabilities. A budget is its logarithm.",
        sp.log(ratio / 2): "That is the cost of one bit, but two bits differ between two values.",
    }
    hint = "The own bit can end up 1 in two ways."
    require_formula(real_cost, sp.log(ratio), {epsilon: 1}, (), slips, hint)
    return "Proved. However small ε is, this mechanism spends more than ln 3."


@exercise("4.5")
def short_messages(my_p: Any, my_q: Any) -> str:
    p, q = number(my_p), number(my_q)
    with refusal_is_wrong("That is not a usable unary encoding: "):
        ue = UE(p, q, 1000)
    ones, standard_error = p + 999 * q, float(np.sqrt(ue.variance(100_000)))
    at_most(ue.epsilon, 2, "Your encoding spends ε = {}, which is over the budget of 2.", ROUNDING)
    at_most(
        ones, 50, "A report has {} ones on average, more than 50. The own bit counts too.", ROUNDING
    )
    at_most(standard_error, 0.0032, "The standard error is {}, more than 0.0032.")
    return f"ε = {ue.epsilon:.2f}, {ones:.1f} ones a report, standard error {standard_error:.4f}."


def _unary(answer: Callable[..., Any], d: int, inputs: dict[str, Any]) -> Case:
    bits = {f"bit {j} is 1": itemgetter(j) for j in range(d)}
    return case_like(_optimized, answer, inputs, lambda held: bits, d=d)


def _optimized(held: Any, budget: float, d: int, rng: Any) -> Any:
    """The user's own bits are 1 with chance 1/2, and the others as rarely as ε allows."""
    q = 1 / (exp(budget / np.size(held)) + 1)
    return np.where(rng.random(d) < np.where(np.isin(range(d), held), 0.5, q), 1, 0)
