"""Checks for lesson 3: generalised randomized response."""

from collections.abc import Callable
from functools import partial
from math import inf, sqrt
from typing import Any

import numpy as np
import sympy as sp

from pckv_lib._types import Floats
from pckv_lib.classroom.exercises.accuracy import case_like, tally
from pckv_lib.classroom.exercises.checking import Wrong, exercise
from pckv_lib.classroom.exercises.measures import require_unbiased, require_variance
from pckv_lib.classroom.exercises.symbolic import (
    ROUNDING,
    apart,
    at_most,
    expression,
    number,
    require_formula,
)
from pckv_lib.classroom.exercises.verdicts import Case, numbered, require_mechanism
from pckv_lib.mechanisms.grr import GRR, grr
from pckv_lib.theory import formulas
from pckv_lib.theory.symbols import d, epsilon, f, n, p, q


@exercise("3.1")
def truthful_then_die(truthful: Any) -> str:
    w = expression(truthful, [epsilon, d])
    for budget, size in ((1, 4), (2, 10)):
        chance, at = w.subs({epsilon: budget, d: size}).evalf(), f"At ε = {budget} and d = {size}"
        if not (chance.is_real and 0 <= chance < 1):
            raise Wrong(f"{at} your formula gives {chance.n(4)}, not a probability below 1.")
        if abs((spent := float(sp.log(1 + size * chance / (1 - chance)))) - budget) > 1e-9:
            raise Wrong(
                f"{at} your design spends {apart(spent, budget, 4)}. The truth can be reported in "
                "two ways, and any other value in one."
            )
    odds = sp.exp(epsilon)
    require_formula(w, (odds - 1) / (odds + d - 1), {epsilon: 1, d: 4}, [d >= 2])
    return "Proved: the truth is exactly e^ε times as likely as any other report."


@exercise("3.2")
def degree_survey(
    degree_reports: Callable[..., Any], degree_share: Callable[..., Any], rng: np.random.Generator
) -> str:
    years = {f"{value} years": value for value in range(6, 21)}
    case = Case("", degree_reports, years, partial(_require_share, degree_share))
    privacy = require_mechanism([case], "the values from 6 to 20", rng)
    return f"The estimate is unbiased and accurate. {privacy}"


def _require_share(
    share: Callable[..., Any], case: Case, budget: float, rng: np.random.Generator
) -> None:
    """Each user alone must be estimated without bias, and so must a whole survey."""
    runs, users = 400, []
    for name, years in case.inputs.items():
        reports = case.outputs(name, 20_000, budget, rng)
        if (reports % 1).any():
            raise Wrong(f"A report must be a whole number, not {reports[reports % 1 > 0][0]:g}.")
        users.append(reports[: runs * (years % 7 + 1)].reshape(runs, -1))
        for law, draws in (case.law(name, budget), inf), (tally(reports), len(reports)):
            if law:
                alone = [number(share(np.array(y, dtype=reports.dtype), budget)) for y in law]
                _require_one_user(years, budget, np.array(alone), list(law.values()), draws)
    surveys = np.hstack(users)
    truth = sum(group.shape[1] for group in users[10:]) / surveys.shape[1]
    estimates = [share(reports, budget) for reports in surveys]
    what = f"estimate from {surveys.shape[1]} users at ε = {budget:g}"
    require_unbiased(estimates, truth, what=what)
    require_variance(estimates, GRR(budget, 2).variance(surveys.shape[1]), what=what, at_most=True)


def _require_one_user(
    years: int, budget: float, estimates: Floats, chances: list[float], draws: float
) -> None:
    """The estimates from each single report, whose chances were measured in so many draws."""
    mean, most = float(estimates @ chances), float(GRR(budget, 2).variance(1))
    variance, error = float((estimates - mean) ** 2 @ chances), 1e-9 + 7 / sqrt(draws)
    if abs(mean - (truth := int(years >= 16))) > error * sqrt(max(variance, most)):
        clipped = " It is never negative, but an unbiased estimate sometimes must be."
        raise Wrong(
            f"Your estimate is biased. At ε = {budget:g}, if the only user has {years} years, it "
            f"averages {apart(round(mean, 9), truth)} where it should average {truth}."
            + (clipped if estimates.min() >= 0 else "")
        )
    if variance > most * (1 + 4 * error):
        raise Wrong(
            f"Your estimate is noisier than it need be. At ε = {budget:g} its variance is "
            f"{apart(variance / most, 1)} times that of randomized response."
        )


@exercise("3.3")
def one_value_too_few(
    giveaway: Any, repaired_grr: Callable[..., Any], rng: np.random.Generator
) -> str:
    if (report := number(giveaway)) not in range(5):
        raise Wrong("With d = 5, a report is a whole number from 0 to 4.")
    if report != 4:
        raise Wrong(f"In their version anyone can send {report:g} as a lie.")
    cases = (case_like(grr, repaired_grr, numbered("the value", range(d)), d=d) for d in (5, 2))
    privacy = require_mechanism(cases, "the values at d = 2 and 5", rng)
    return f"Only a holder could send that report, and your repair is GRR. {privacy}"


@exercise("3.4")
def variance_with_sampling(sampled_variance: Any) -> str:
    right = formulas.oracle_variance + f * (1 - f) / n
    slips = {
        formulas.oracle_variance: "That is the variance for fixed users. Now the number of holders "
        "is random too.",
        right * (p - q): "Dividing by a constant divides the variance by the square of it.",
        right * (p - q) ** 2: "That is the variance of C/n. The estimate also divides by p − q.",
    }
    at, given = {n: 100, f: 0.3, p: 0.6, q: 0.1}, [q < p, p < 1, f > 0, f < 1]
    hint = "Find the variance of the count C first."
    require_formula(sampled_variance, right, at, given, slips, hint)
    return "Proved: that is the variance from the coins plus the variance of an ordinary poll."


@exercise("3.5")
def smallest_budget(budget: Any) -> str:
    budget = number(budget, 0.01, 50)

    def worst_error(budget: float) -> float:
        return float(np.sqrt(GRR(budget, 12).variance(20_000, 0.4)))

    hint = " The variance depends on f." if GRR(budget, 12).variance(20_000) <= 1e-4 else ""
    some = f"At ε = {budget:g} some allowed frequency has a standard error of {{}}"
    at_most(worst_error(budget), 0.01, f"{some}, which is too large.{hint}", 0.01 * ROUNDING)
    if worst_error(budget / 1.05) < 0.01:
        raise Wrong(
            f"ε = {budget:g} has a standard error of only {worst_error(budget):.3g}: a budget over "
            "5% smaller is accurate enough too."
        )
    return f"At ε = {budget:.3g} the largest standard error is {worst_error(budget):.4f}."
