"""The checks of lesson 1."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp

from pckv_lib.classroom.exercises.accuracy import laplace_case
from pckv_lib.classroom.exercises.checking import Wrong, exercise, wrong_about
from pckv_lib.classroom.exercises.symbolic import apart, number, require_formula
from pckv_lib.classroom.exercises.verdicts import Case, require_mechanism
from pckv_lib.data import datasets
from pckv_lib.mechanisms.laplace import Laplace
from pckv_lib.theory.symbols import n


@exercise("1.1")
def two_sensitivities(of_the_sum: Any, of_the_mean: Any) -> str:
    low, high = sp.symbols("L U", real=True)
    rows, given = sp.Symbol("r", integer=True, positive=True), [low >= 0, low < high]
    at = {low: 2, high: 7, rows: 3, n: 10}
    person = "The unit of privacy is a person, who may have more than one row."
    vanish = (
        "A removed person's rows vanish, and nothing takes their place. What is the most that they "
        "could have added up to?"
    )
    with wrong_about("The sum"):
        slips = {high: person, high - low: person, rows * (high - low): vanish}
        require_formula(of_the_sum, rows * high, at, given, slips)
    slips = {
        high - low: "One person matters less in a larger table.",
        high / n: "The old value and the new one both lie in the range. How far apart can they be?",
    }
    with wrong_about("The sum is right. The mean"):
        require_formula(of_the_mean, (high - low) / n, at, given, slips)
    return "Both formulas are proved equal to the sensitivities."


@exercise("1.2")
def clipped_sum(private_sum: Callable[..., Any], rng: np.random.Generator) -> str:
    def case(low: float, high: float) -> Case:
        table, worst = [1.0, 7.0, -2.5], 500.0 if high > -low else -500.0
        return laplace_case(
            f"low = {low} and high = {high}",
            lambda x, size, e, rng: private_sum(np.array(x), low, high, e, size, rng),
            [(table, [*table, worst]), (table, [*table, -worst]), ([], [0.0])],
            lambda x: np.clip(x, low, high).sum(),
            max(-low, high),
        )

    cases = case(6, 10), case(-8, 2), case(-0.5, -0.25)
    privacy = require_mechanism(cases, "three pairs of tables on each of three ranges", rng)
    return f"The sum has just the noise that it needs. {privacy}"


@exercise("1.3")
def histogram(private_histogram: Callable[..., Any], rng: np.random.Generator) -> str:
    def case(d: int) -> Case:
        return laplace_case(
            f"d = {d}",
            lambda x, size, e, rng: private_histogram(np.array(x, dtype=int), d, e, size, rng),
            [([0, 0], [0, 0, 1]), ([], [d - 1]), ([0, 0, 1], [0, 0, 1, d - 1])],
            lambda x: np.bincount(np.array(x, dtype=int), minlength=d),
            1,
        )

    privacy = require_mechanism([case(3), case(4)], "three pairs of tables at d = 3 and 4", rng)
    return f"Every bin has the right noise. {privacy}"


@exercise("1.4")
def same_seed(recover: Callable[..., Any], rng: np.random.Generator) -> str:
    for budget, bound in (0.1, 80), (0.5, 200), (2.0, 35):
        pay, seed = round(rng.uniform(5, bound), 2), int(rng.integers(2**32))
        count, total = Laplace(budget), Laplace(0.25, sensitivity=bound)
        noisy_count, noisy_pay = count.release(0, seed), total.release(pay, seed)
        guess = number(recover(noisy_count, count.scale, noisy_pay, total.scale))
        if not math.isclose(guess, pay, abs_tol=0.006):
            as_if_equal = math.isclose(guess, noisy_pay - noisy_count, abs_tol=0.006)
            raise Wrong(
                f"With the scales {count.scale:g} and {total.scale:g} you returned {guess:.2f}, "
                f"but the pay was {pay:.2f}. {'The two noises are not equal. ' * int(as_if_equal)}"
                "How are two noises from one seed related?"
            )
    return "You recovered the pay to the cent, under three different secret seeds."


@exercise("1.5")
def choose_a_bound(bound: Any, budget: Any) -> str:
    top, spent = number(bound), number(budget)
    if not 0 < spent <= 0.5:
        raise Wrong(f"The budget must be above 0 and at most 0.5, not {apart(spent, 0.5)}.")
    if top <= 0:
        raise Wrong(f"The bound must be above 0, not {top:g}.")
    earnings, tops = np.asarray(datasets.workers().earnings[:500]), np.r_[top, 1:200:0.25]
    bias = 100 * (1 - earnings.clip(0, tops[:, None]).sum(axis=1) / earnings.sum())
    noise = 100 * math.sqrt(2) * tops / spent / earnings.sum()
    error = np.hypot(bias, noise)
    parts = (
        f"The error is {apart(error[0], 1.6)}%, from a bias of {bias[0]:.2f}% and noise of "
        f"{noise[0]:.2f}%."
    )
    if error.min() > 1.6:
        raise Wrong(f"{parts} No bound reaches 1.6% on so small a budget.")
    if error[0] > 1.6:
        raise Wrong(f"{parts} Work on the {'bias' if top < tops[error.argmin()] else 'noise'}.")
    return parts
