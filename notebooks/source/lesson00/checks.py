"""The checks of lesson 0."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp

from pckv_lib.classroom.exercises.accuracy import case_like
from pckv_lib.classroom.exercises.checking import Wrong, exercise
from pckv_lib.classroom.exercises.symbolic import (
    ROUNDING,
    at_least,
    at_most,
    number,
    require_formula,
)
from pckv_lib.classroom.exercises.verdicts import numbered, require_mechanism
from pckv_lib.mechanisms import grr
from pckv_lib.theory.symbols import epsilon


@exercise("0.1")
def randomized_response(my_response: Callable[..., Any], rng: np.random.Generator) -> str:
    case = case_like(grr.randomized_response, my_response, numbered("a true", (0, 1)))
    privacy = require_mechanism([case], "the two answers", rng)
    return f"The reports are as truthful as the budget allows. {privacy}"


@exercise("0.2")
def snoops_curve(belief: Any) -> str:
    s, odds = sp.Symbol("s", positive=True), sp.exp(epsilon)
    p, after_no = odds / (odds + 1), s / (s + (1 - s) * odds)
    slips = {
        s * odds / (1 - s): "Those are the snoop's new odds. Now turn them into a probability.",
        after_no: "That belief falls as ε grows. It is the curve for a report of no.",
        s * p: "That is the chance of a true yes and a report of yes. Now divide by the total "
        "probability of a report of yes.",
    }
    hint = "A report multiplies the odds s/(1 − s) by the ratio of its two probabilities."
    right = s * odds / (s * odds + 1 - s)
    require_formula(belief, right, {s: 0.1, epsilon: 1}, [s < 1], slips, hint)
    return "Proved equal to Bayes' rule for every belief s and every ε."


@exercise("0.3")
def one_coin(leaky_report: Any, largest_chance: Any) -> str:
    report = leaky_report.strip().lower() if isinstance(leaky_report, str) else None
    if report not in ("yes", "no"):
        raise Wrong('Give the report as the text "yes" or "no".')
    if report == "yes":
        raise Wrong("A yes has probabilities 1 and 1/2, so your colleague is right about that one.")
    if not 0 <= (chance := number(largest_chance)) <= 1:
        raise Wrong(f"Give a probability between 0 and 1, not {chance:g}.")
    if chance == 1:
        raise Wrong("That is the colleague's scheme, in which a report of no is a giveaway.")
    low, high = sorted((chance, 1 - chance))
    now = "You found the report. But now one report has probability {} under a true yes"
    at_least(
        low, 1 / 4, f"{now} and 0.5 under a true no, which is more than a factor of 2.", ROUNDING
    )
    at_least(chance, 3 / 4, "A chance of {} keeps the promise, but so does a larger one.", ROUNDING)
    return (
        f"A yes now has the ratio {2 * high:.2g} and a no the ratio {0.5 / low:.2g}, so ε = ln 2."
    )


@exercise("0.4")
def plan_a_survey(budget: Any, people: Any) -> str:
    spent, n = number(budget, 0.001, 50), number(people)
    if n % 1 or not 1 <= n <= 9000:
        raise Wrong(f"The sponsor pays for a whole number of people from 1 to 9,000, not {n:g}.")
    belief = math.exp(spent) / (math.exp(spent) + 9)
    margin = 196 * math.sqrt(grr.GRR(spent, 2).variance(int(n)))
    at_most(
        100 * belief,
        25,
        "The board objects: a yes takes the snoop from 10% to {}%.",
        100 * ROUNDING,
    )
    at_most(margin, 2, "The board is content, but the margin is {} points, more than 2.", ROUNDING)
    return f"The snoop reaches at most {belief:.1%}, and the margin is {margin:.2f} points."
