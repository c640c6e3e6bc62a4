"""The checks of lesson 13."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp
from scipy.special import ndtr

from pckv_lib.classroom.exercises.accuracy import Family, Noise
from pckv_lib.classroom.exercises.checking import Wrong, exercise, wrong_about
from pckv_lib.classroom.exercises.symbolic import apart, number, require_formula
from pckv_lib.classroom.exercises.verdicts import Case, require_fresh_noise
from pckv_lib.mechanisms.gaussian import Gaussian, least_delta
from pckv_lib.theory.symbols import delta, epsilon, epsilon_1

GAUSSIAN = Family("Gaussian", "Normal", 2, 3, math.sqrt(1 / 2), math.sqrt(24) / 3)


@exercise("13.1")
def curve_of_a_coin(coin_delta: Any) -> str:
    truth, lie = sp.exp(epsilon_1) / (sp.exp(epsilon_1) + 1), 1 / (sp.exp(epsilon_1) + 1)
    slips = {
        truth: "That is the whole probability of the true answer. Subtract what ε allows.",
        truth - lie: "That is the excess at ε = 0. The allowance is e^ε times the other chance.",
        lie - sp.exp(epsilon) * truth: "That output is below its allowance. Try the other one.",
    }
    right, at = truth - sp.exp(epsilon) * lie, {epsilon_1: 2, epsilon: 1}
    hint = "How far is the true answer's probability above e^ε times that on the other table?"
    require_formula(coin_delta, right, at, [epsilon < epsilon_1], slips, hint)
    return "Proved equal to the least δ, for every ε below ε₁."


@exercise("13.2")
def many_counts_again(release_totals: Callable[..., Any], rng: np.random.Generator) -> str:
    def exact(totals: list[int], budget: float, slack: float) -> bool:
        def release(x: list[int], size: int, budget: float, rng: Any) -> Any:
            return release_totals(np.array(x, dtype=float), budget, slack, size, rng)

        d, name = len(totals), "these totals"
        case = Case("", release, {name: totals}, lambda *_: None, shape=(d,), budgets=(budget,))
        sigma = Gaussian(budget, slack, math.sqrt(d)).scale
        least = Noise(GAUSSIAN, np.array(totals), sigma, spare=0.015)
        with wrong_about(f"With d = {d} and δ = {slack:g}"):
            require_fresh_noise(case, name, rng)
            return least.require(case, name, budget, rng, size=400_000)

    settings = ([40, 25, 0, 0], 1.0, 1e-5), ([7], 0.3, 1e-8), ([3, 3, 0, 12, 5, 9], 10.0, 1e-5)
    noises = "At three settings, the noises {} independent and Gaussian, with the least σ"
    if all([exact(*setting) for setting in settings]):
        return f"{noises.format('are')} or at most 1.5% more. Verified exactly, for two releases."
    return f"{noises.format('look')} to within 2%. This was sampled, so it is not a proof."


@exercise("13.3")
def except_with_probability(chance: Any) -> str:
    mu, given = 1 / Gaussian(1, 1e-5).scale, number(chance)
    right = ndtr(mu / 2 - 1 / mu)
    if math.isclose(given, right, rel_tol=0.011):
        return f"The loss is above ε with probability {right:.2g}, which is {right / 1e-5:.0f}δ."
    slips = {
        1e-5: "That is δ, which is what the notes claim. Compute the tail of the loss itself.",
        ndtr(-1 / mu): "The mean of the loss is not 0.",
        ndtr(-mu / 2 - 1 / mu): "That is the probability on D′. On D the mean loss is positive.",
    }
    known = (why for slip, why in slips.items() if math.isclose(given, slip, rel_tol=0.011))
    raise Wrong(next(known, f"It is not {given:.3g}. What are the loss's mean and deviation?"))


@exercise("13.4")
def guess_against_any(best_guess: Any) -> str:
    odds = sp.exp(epsilon)
    slips = {
        odds / (odds + 1): "That is right for δ = 0. How much does δ add?",
        odds / (odds + 1) + delta: "That is a bound, but no attacker reaches it. Solve for the "
        "chance after you add the two inequalities.",
    }
    at, hint = {epsilon: 1, delta: 0.1}, "Where do the two lines meet?"
    require_formula(best_guess, (odds + delta) / (odds + 1), at, [delta < 1], slips, hint)
    return "Proved equal to the best chance, for every ε and δ."


@exercise("13.5")
def year_of_reports(sigma_total: Any) -> str:
    if (sigma := number(sigma_total)) <= 0:
        raise Wrong("σ must be above 0.")

    def spent(sigma: float) -> float:
        return float(least_delta(1, math.sqrt(12) * math.hypot(1 / 30, min(80 / sigma, 100))))

    if spent(sigma) > 1e-5 * (1 + 1e-6):
        raise Wrong(
            f"At ε = 1 the year needs δ = {apart(spent(sigma), 1e-5)}, more than 1e-05. "
            "Have you counted all 24 releases, and rounded σ up?"
        )
    if spent(sigma / 1.0101) < 1e-5:
        raise Wrong("It is private, but has more noise than is needed. Did you add μ², and not μ?")
    return f"The year is (1, {spent(sigma):.2g})-DP, and σ is within 1% of the least."
