"""Checks for lesson 5: composition."""

from collections.abc import Callable
from math import isclose, sqrt
from typing import Any

import numpy as np
import sympy as sp

from pckv_lib.analysis.composition import compose
from pckv_lib.classroom.exercises.accuracy import laplace_case
from pckv_lib.classroom.exercises.checking import Wrong, exercise
from pckv_lib.classroom.exercises.symbolic import ROUNDING, at_most, number, require_formula
from pckv_lib.classroom.exercises.verdicts import require_mechanism
from pckv_lib.theory.symbols import Delta_f, epsilon, k


@exercise("5.1")
def asking_in_pieces(averaged_variance: Any) -> str:
    once = 2 * (Delta_f / epsilon) ** 2
    slips = {
        once / k: "That spends the whole of ε on every answer, and so kε in all.",
        k**2 * once: "That is the variance of one answer. Now average k of them.",
        once: "That is the variance of asking once, with the whole budget.",
        k * once / 2: "That is too small by a factor of 2: noise of scale b has variance 2b².",
    }
    hint = "Go from the budget to one answer's scale."
    require_formula(averaged_variance, k * once, {k: 3, Delta_f: 5, epsilon: 2}, (), slips, hint)
    return "Proved: asking in k pieces has k times the variance of asking once."


@exercise("5.2")
def two_queries(count_and_sum: Callable[..., Any], rng: np.random.Generator) -> str:
    table = [12.0, 31.5, 70.0]
    case = laplace_case(
        "",
        lambda x, size, e, rng: count_and_sum(np.array(x), size, e, rng),
        [([1.0, 4.0], [1.0, 4.0, 400.0]), (table, [*table, 50.0]), ([], [0.0])],
        lambda x: [len(x), np.minimum(x, 50).sum()],
        [2 * 1, 2 * 50],  # each answer has half of the budget
        ("count", "clipped sum"),
    )
    privacy = require_mechanism([case], "three pairs of tables", rng)
    return f"Each answer has the right noise. {privacy}"


@exercise("5.3")
def creative_accounting(add_remove: Any, replace: Any) -> str:
    joining, changing = number(add_remove), number(replace)
    if not isclose(joining, 0.5):
        raise Wrong(
            f"Under add/remove, {joining:g} is too small. How many counts can one person be in?"
            if joining < 0.5
            else f"Under add/remove, {joining:g} is more than is spent. Which counts can one "
            "person be in, and which items look at the data?"
        )
    if not isclose(changing, 0.7):
        raise Wrong(
            f"Under replace, {changing:g} is too small. Which counts move when a person changes "
            "region and earnings?"
            if changing < 0.7
            else f"Under replace, {changing:g} is a valid bound but not the smallest. How far can "
            "one replacement move each count?"
        )
    return "Both totals are right: overlapping groups add up, and a move touches two regions."


@exercise("5.4")
def slack_for_two_answers(least_slack: Any) -> str:
    odds = sp.exp(epsilon)
    two_truths, two_lies = (odds / (odds + 1)) ** 2, 1 / (odds + 1) ** 2
    slips = {
        two_truths: "That is the chance that the loss exceeds ε. It is enough slack, but not the "
        "least: the ratio bound covers part of it."
    }
    hint = "An output's allowance is e^ε times its probability under the other truth."
    require_formula(least_slack, two_truths - odds * two_lies, {epsilon: 1}, (), slips, hint)
    return "Proved: that is exactly the probability that the ratio bound leaves uncovered."


@exercise("5.5")
def daily_budget(daily: Any) -> str:
    daily = number(daily, 1e-6, 50)
    noise, total = sqrt(2) / daily, compose(daily, 365, 1e-6, "optimal")
    at_most(total, 2, "Even by the tightest theorem, the year costs ε′ = {}, over 2.", ROUNDING)
    spare = f"By the tightest theorem your year costs only ε′ = {total:.3g}."
    at_most(
        noise,
        70,
        "Private enough, but the noise has standard deviation {}, over 70. " + spare,
        ROUNDING,
    )
    return f"The year is ({total:.2f}, 1e-6)-DP, and the noise has standard deviation {noise:.0f}."
