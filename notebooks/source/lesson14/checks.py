"""The checks of lesson 14."""

from itertools import product
from typing import Any

import numpy as np
import sympy as sp

from pckv_lib.classroom.exercises.checking import exercise
from pckv_lib.classroom.exercises.reports import Report, require_report
from pckv_lib.classroom.exercises.symbolic import require_formula
from pckv_lib.theory.symbols import d, epsilon

g = sp.Symbol("g", nonnegative=True)


@exercise("14.1")
def one_leader(leader_wins: Any) -> str:
    def chance(exponent: sp.Expr, rivals: sp.Expr) -> sp.Expr:
        return sp.exp(exponent) / (sp.exp(exponent) + rivals)

    slips = {
        chance(epsilon * g, d - 1): "Look at the weights again: the exponent has a 2 in it.",
        chance(epsilon * g / 2, d): "The leader is one of the d choices, so it has fewer rivals.",
    }
    hint = "Divide the leader's weight by the total of all d weights."
    right = chance(epsilon * g / 2, d - 1)
    require_formula(leader_wins, right, {epsilon: 1, d: 10, g: 4}, (), slips, hint)
    return "Proved equal to the leader's chance, for every ε, d and g."


def _within(most: int) -> Any:
    return lambda x, other: len(x) == len(other) and np.abs(np.subtract(x, other)).max() <= most


def _site(x: list[int], epsilon: float, rng: np.random.Generator) -> int:
    weights = np.exp(-epsilon * np.array(x) / 6)
    return rng.choice(len(x), p=weights / weights.sum())


@exercise("14.2")
def least_travel(choose_site: Report, rng: np.random.Generator) -> str:
    totals = [[3, 6, 6], [6, 3, 3], [6, 6, 6], [9, 3, 6], [0, 12], [3, 9]]
    privacy = require_report(choose_site, totals, rng, like=_site, neighbours=_within(3))
    return f"Each site has the right chance. {privacy}"


@exercise("14.3")
def winners_score(really_costs: Any) -> str:
    slips = {
        epsilon: "That is the claim. Try pk.verify on three scores that are all 0, or all 1.",
        d * epsilon: "The noise has scale 2/ε. What does one noisy score cost?",
    }
    hint = "How much more likely is it that all d noisy scores are low, if each score is 1 less?"
    require_formula(really_costs, d * epsilon / 2, {epsilon: 1, d: 5}, (), slips, hint)
    return "Right: the largest noisy score costs as much as all d of them."


def _first_large(x: list[int], epsilon: float, rng: np.random.Generator) -> list[Any]:
    threshold = rng.laplace(0, 4 / epsilon)
    for place, score in enumerate(x):
        if score + rng.laplace(0, 8 / epsilon) >= threshold:
            return ["below"] * place + [score + rng.laplace(0, 2 / epsilon)]
    return ["below"] * len(x)


@exercise("14.4")
def mended(first_large: Report, rng: np.random.Generator) -> str:
    scores = [[0, 0, 1], [1, 1, 0], [-9, 4]]  # far from the threshold, a wrong scale shows
    privacy = require_report(first_large, scores, rng, like=_first_large, neighbours=_within(1))
    return f"Its reports agree with those of a right answer, in a simulation. {privacy}"


def _most_common(x: list[int], epsilon: float, rng: np.random.Generator) -> Any:
    return np.argmax(x + rng.laplace(0, 1 / epsilon, len(x)))


@exercise("14.5")
def moving_together(most_common: Report, rng: np.random.Generator) -> str:
    def one_way(x: list[int], other: list[int]) -> bool:
        return _within(1)(x, other) and np.ptp(np.subtract(x, other)) <= 1

    counts = [*map(list, product([0, 1], repeat=3)), [0, 4], [1, 4]]
    privacy = require_report(most_common, counts, rng, like=_most_common, neighbours=one_way)
    return f"Half the noise is enough for scores that move together. {privacy}"
