"""The checks of lesson 2."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp

from pckv_lib.classroom.exercises.accuracy import laplace_case
from pckv_lib.classroom.exercises.checking import Wrong, exercise
from pckv_lib.classroom.exercises.symbolic import (
    ROUNDING,
    at_most,
    number,
    require_formula,
    require_symbols,
)
from pckv_lib.classroom.exercises.verdicts import Case, require_mechanism
from pckv_lib.theory import formulas
from pckv_lib.theory.errors import ProofError
from pckv_lib.theory.steps import Step, prove
from pckv_lib.theory.symbols import Delta_f, b, d, epsilon, i, k, mu, y


@exercise("2.1")
def attackers_chances(chance: Any) -> str:
    misled = sp.exp(-epsilon / 2) / 2
    slips = {
        misled: "That falls as ε grows. It is the chance of a wrong guess.",
        1 - 2 * misled: "As ε tends to 0 the attacker is tossing a coin, but your formula tends to "
        "0. Does noise in both directions mislead the attacker?",
    }
    hint = "In which direction, and how large, must the noise be to mislead?"
    require_formula(chance, 1 - misled, {epsilon: 1}, (), slips, hint)
    return "Proved equal to the chance of a right guess, for every ε."


@exercise("2.2")
def group_proof(proof: Any) -> str:
    if not isinstance(proof, Step):
        raise Wrong(f"Give the pk.Chain itself, not {type(proof).__name__}.")
    if not proof.proved:
        raise Wrong(
            "The checker has proved nothing in this step. Start a pk.Chain at Q / P, and add its "
            "lines with .eq and .le."
        )
    require_symbols(sp.Tuple(proof.claim, *proof.given), [k, epsilon, b, Delta_f])
    output, shift = (sp.IndexedBase(name, real=True)[i] for name in ("y", "Delta"))
    here, there = (
        sp.Product(formulas.laplace_density.subs({y: output, mu: centre}), (i, 1, d))
        for centre in (0, shift)
    )
    allowed = [sp.Sum(abs(shift), (i, 1, d)) <= k * Delta_f, sp.Eq(b, Delta_f / epsilon)]
    for premise in proof.given:
        if premise not in allowed and not _follows(premise, allowed):
            raise Wrong(f"Your proof assumes {premise}, which the two premises do not give you.")
    smaller, larger = getattr(proof.claim, "lts", None), getattr(proof.claim, "gts", None)
    if smaller != there / here or larger != sp.exp(k * epsilon):
        raise Wrong(
            "Every line is right, but they do not add up to the goal. The chain must start at "
            "Q / P and end at exp(k * epsilon)."
        )
    return "Your proof holds for every d and k, from the two premises alone."


def _follows(claim: Any, given: Any) -> bool:
    if claim.has(sp.Product):  # a fact about the densities is the student's to prove
        return False
    try:
        prove(claim, given)
    except (ProofError, TypeError):
        return False
    return True


@exercise("2.3")
def half_the_noise(really_spends: Any, interval: Any) -> str:
    hint = "The constants 1/(2b) cancel in the ratio: what is left in the exponent?"
    require_formula(really_spends, 2 * epsilon, {epsilon: 0.3}, hint=hint)
    if np.shape(interval) != (2,):
        raise Wrong("Give the interval as a pair of numbers, (low, high).")
    low, high = map(float, interval)
    if not low < high:
        raise Wrong("That interval has probability 0 on both tables. It needs low < high.")
    here, there = (_log_chance(2 * (low - answer), 2 * (high - answer)) for answer in (0, 1))
    ratio = f"Your interval is {math.exp(abs(here - there)):.2f} times as likely on one table"
    if abs(here - there) <= 1 + ROUNDING:
        raise Wrong(f"The cost is right. {ratio}, which ε = 1 allows. Where is the loss largest?")
    return f"{ratio}, and ε = 1 allows only {math.e:.2f}."


def _log_chance(low: float, high: float) -> float:
    """ln Pr[low < Y < high] for Laplace noise of scale 1, accurate far out in the tails."""
    if low < 0 < high:
        return math.log(-(math.expm1(low) + math.expm1(-high)) / 2)
    return math.log(-math.expm1(low - high) / 2) - min(abs(low), abs(high))


@exercise("2.4")
def many_counts(release_totals: Callable[..., Any], rng: np.random.Generator) -> str:
    def case(*tables: list[int]) -> Case:
        return laplace_case(
            f"d = {len(tables[0])}",
            lambda x, size, e, rng: release_totals(np.array(x, dtype=float), e, size, rng),
            [(totals, [total + 1 for total in totals]) for totals in tables],
            np.array,
            len(tables[0]),
        )

    cases = case([40, 25], [0, 0]), case([7, 0, 12, 12, 3]), case([5])
    privacy = require_mechanism(cases, "four pairs of tables at d = 1, 2 and 5", rng)
    return f"The noises are independent and sized right. {privacy}"


@exercise("2.5")
def two_scales(b_count: Any, b_total: Any) -> str:
    scales = {"count": number(b_count), "total": number(b_total)}
    if min(scales.values()) <= 0:
        raise Wrong("Both scales must be above 0.")
    spent = 1 / scales["count"] + 80 / scales["total"]
    both = "A person who earns 80 moves both numbers at once"
    at_most(spent, 1, both + ", and the loss reaches {}, more than 1.", ROUNDING)
    for name, most in (("count", 10), ("total", 140)):
        noisy = f"the {name}'s noise has standard deviation {{}}, more than {most}."
        at_most(math.sqrt(2) * scales[name], most, f"It is private, but {noisy}", ROUNDING)
    return f"The pair spends ε = {spent:.3f}, and both numbers are accurate enough."
