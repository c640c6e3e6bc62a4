"""Checks for lesson 17: shuffling."""

from collections.abc import Callable
from itertools import product
from math import sinh, sqrt
from typing import Any

import numpy as np
import sympy as sp

from pckv_lib.classroom.exercises.checking import Wrong, exercise
from pckv_lib.classroom.exercises.reports import require_report
from pckv_lib.classroom.exercises.symbolic import apart, at_most, number, require_formula, whole
from pckv_lib.mechanisms.grr import grr
from pckv_lib.theory.symbols import n, p, q, y

from .accounting import (
    clones,
    every_k,
    guarantee,
    least_delta,
    two_counts,
)

_PAIRS = list(product(range(3), (1, -1)))


@exercise("17.1")
def ratio_at_each_count(count_ratio: Any) -> str:
    right = (y * p / q + (n - y) * q / p) / n
    slips = {
        1 / right: "That is Q(y)/P(y). P is for a target who holds 1.",
        p / q: "That is the ratio for a report with a name on it, or for the count y = n.",
        right.subs(y, n - y): "That counts the zeros. y is the number of ones.",
    }
    at, hint = {n: 10, y: 3, p: 0.75, q: 0.25}, "Divide each of P's two terms by Q(y)."
    require_formula(count_ratio, right, at, [sp.Eq(p + q, 1), y >= 0, y <= n], slips, hint)
    return "Proved: the ratio is a straight line in y, from q/p to p/q."


def _one_of_six(x: tuple[int, int], epsilon: float, rng: np.random.Generator) -> tuple[int, int]:
    return _PAIRS[grr(_PAIRS.index(x), epsilon, len(_PAIRS), rng)]


@exercise("17.2")
def random_reports(blanket: Callable[..., Any], rng: np.random.Generator) -> str:
    privacy = require_report(blanket, _PAIRS, rng, like=_one_of_six)
    return f"That is the thinnest blanket that is private. {privacy}"


@exercise("17.3")
def worse_case(refuting_k: Any) -> str:
    k = number(refuting_k, 0, 119)
    if not k.is_integer():
        raise Wrong(f"k counts users, so give a whole number, not {k:g}.")
    needed = least_delta(*two_counts(int(k), 119 - int(k), 0.5), 0.1536)
    found = f"At k = {k:g}, the least δ is {apart(needed, 1e-5)}"
    if needed <= 1e-5:
        raise Wrong(f"{found}, so the announcement holds there. Try the other values of k.")
    return f"{found}, which is over 1e-05. The announcement is false."


@exercise("17.4")
def plan_for_collusion(robust_budget: Any) -> str:
    budget = number(robust_budget, 0.01, 16)
    covered, error = guarantee(every_k(10_000, budget)), sqrt(20_000) / (2 * sinh(budget / 2))
    at_most(covered, 0.5, "Among 10,000 honest users, the guarantee is only ε = {}, over 0.5.")
    at_most(error, 15, "Private enough, but the standard error is {} people, over 15.")
    return f"Honest users get ε = {covered:g} for every k, and the standard error is {error:.1f}."


@exercise("17.5")
def batch_size(batch: Any) -> str:
    size = whole("batch", batch, most=200_000)
    covered = guarantee(clones(size, 4))
    complaint = "PCKV-UE's report is not one bit, and clones guarantee only ε = {}, over 0.5."
    at_most(covered, 0.5, complaint)
    if guarantee(clones(int(np.ceil(size / 1.05)) - 1, 4)) <= 0.5:
        raise Wrong(f"That is enough, with ε = {covered:g}, but over 5% above the least batch.")
    return f"By clones, a batch of {size:,} is ({covered:g}, 1e-6)-DP."
