"""The checks of lesson 15."""

from typing import Any

import numpy as np
import sympy as sp

from pckv_lib.classroom.exercises.checking import Wrong, exercise
from pckv_lib.classroom.exercises.measures import require_unbiased, require_variance
from pckv_lib.classroom.exercises.reports import Report, require_report
from pckv_lib.classroom.exercises.symbolic import require_formula
from pckv_lib.theory.symbols import epsilon, v


@exercise("15.1")
def impossible_reports(clipped_mean: Any) -> str:
    shrunk = v * (sp.exp(epsilon) - 1) / (sp.exp(epsilon) + 1)
    slips = {
        (1 + shrunk) / 2: "That is the chance of +1. The report −1 counts towards the mean too.",
        v**2 / shrunk: "Clipping moves the reports towards 0, so the mean must shrink.",
    }
    hint = "The clipped reports are +1 and −1, with the probabilities of +B and −B."
    require_formula(clipped_mean, shrunk, {v: 0.5, epsilon: 1}, (), slips, hint)
    return "Proved equal to the clipped report's mean, for every v and ε."


def _age(age: float, epsilon: float, rng: np.random.Generator) -> float:
    bound = (np.exp(epsilon) + 1) / (np.exp(epsilon) - 1)
    up = rng.random() < (1 + (2 * age - 85) / 43 / bound) / 2
    return 42.5 + 21.5 * (bound if up else -bound)


@exercise("15.2")
def age_in_one_bit(report_age: Report, rng: np.random.Generator) -> str:
    privacy = require_report(report_age, [21, 64, 30, 50], rng, like=_age)
    return f"That is Duchi's mechanism, in years. {privacy}"


@exercise("15.3")
def same_variance(alpha: Any) -> str:
    slips = {
        sp.exp(-epsilon / 2): "That is the chance of running Duchi's mechanism.",
        1 - sp.exp(-epsilon): "In the Piecewise variance, s is e^(ε/2).",
    }
    hint = "The terms in v² are v²/(s − 1) and −v². Which average of them is 0?"
    require_formula(alpha, 1 - sp.exp(-epsilon / 2), {epsilon: 1}, (), slips, hint)
    return "With that chance the terms in v² cancel, for every ε."


@exercise("15.4")
def two_values(report_pair: Report, rng: np.random.Generator) -> str:
    def accurate(x: list[float], epsilon: float, reports: list[Any]) -> None:
        if any(np.shape(report) != (2,) for report in reports):
            raise Wrong("Return two numbers, one for each value.")
        require_unbiased(reports, x, what="report")
        require_variance(reports, 2 / np.tanh(epsilon / 2) ** 2, what="report", at_most=True)

    pairs = [[1, 1], [1, -1], [0, 0.5], [-1, -1]]
    privacy = require_report(report_pair, pairs, rng, useful=accurate)
    return f"In a simulation, both numbers are unbiased and accurate enough. {privacy}"
