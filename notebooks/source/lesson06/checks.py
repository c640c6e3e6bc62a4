"""Checks for lesson 6."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import sympy as sp
from pckv_lib.lessons.lesson06.rounds import rounds_error

from pckv_lib.classroom.exercises.accuracy import case_like
from pckv_lib.classroom.exercises.checking import Wrong, exercise
from pckv_lib.classroom.exercises.symbolic import apart, require_formula, whole
from pckv_lib.classroom.exercises.verdicts import require_mechanism
from pckv_lib.mechanisms.rivals.kvue import KVUE
from pckv_lib.mechanisms.rivals.privkv import MAX_ROUNDS, PrivKV
from pckv_lib.theory.symbols import d, epsilon, f, m, mu, n, p, q

_USERS = {"a holder of 1": 1.0, "a holder of -1": -1.0, "a non-holder": None} | {
    f"a holder of {value:g}": value for value in (0.5, -0.25, 0.0)
}


def _state(kind: type[KVUE | PrivKV], value: float | None, budget: float, rng: Any) -> int:
    return kind(budget, 1).report([] if value is None else [(0, value)], rng)[1]


_KVUE, _PRIVKV = partial(_state, KVUE), partial(_state, PrivKV)


@exercise("6.1")
def mean_when_perturbed_apart(pile_mean: Any) -> str:
    holders, others = f * p, (1 - f) * q
    total = holders * m + others * mu
    slips = {
        total: "If holders and strangers have the same mean, the result must be that mean, and "
        "yours is not. Your two weights do not add up to 1.",
    }
    at, given = {f: 0.2, m: 0.8, mu: -0.5, p: 0.6, q: 0.1}, [f > 0, f < 1, p < 1, q < 1]
    hint = (
        "Each group counts by how many users it has, and by how likely each is to report this key."
    )
    require_formula(pile_mean, total / (holders + others), at, given, slips, hint)
    return "Proved equal. There is no n in it, so more users cannot remove the bias."


@exercise("6.2")
def kvue(my_kvue: Callable[..., Any], rng: np.random.Generator) -> str:
    return f"The reports have KVUE's probabilities. {_require_user(my_kvue, _KVUE, rng)}"


@exercise("6.3")
def privkv(mended: Callable[..., Any], rng: np.random.Generator) -> str:
    return f"The reports have PrivKV's probabilities. {_require_user(mended, _PRIVKV, rng)}"


def _require_user(answer: Callable[..., Any], model: Callable[..., int], rng: Any) -> str:
    case = case_like(model, answer, _USERS)
    return require_mechanism([case], "a non-holder and holders of five values, ±1 included", rng)


@exercise("6.4")
def price_of_many_keys(kvue_variance: Any) -> str:
    odds = sp.exp(epsilon)
    one_key = 2 * odds / (n * (odds - 1) ** 2)
    right = d * one_key
    slips = {
        one_key: "Your variance does not grow with d. How many of the n users report on this key?",
        right * (odds + 1) / (2 * odds): "A non-holder has two ways of reporting a non-zero state.",
    }
    hint = "Find the variance of y first."
    require_formula(kvue_variance, right, {epsilon: 1, d: 10, n: 1000}, (), slips, hint)
    return "Proved equal. Ten times as many keys cost as much as losing nine users in ten."


@exercise("6.5")
def enough_rounds(real_rounds: Any) -> str:
    rounds = whole("rounds", real_rounds, MAX_ROUNDS)
    bias, variance = rounds_error(2, 20, rounds, 10**7, frequency=0.2, mean=0.8)
    verdict = (
        f"With c = {rounds} the predicted MSE is {apart(bias**2 + variance, 0.012)}: "
        f"bias² {bias**2:.4f} and variance {variance:.4f}."
    )
    if bias**2 + variance > 0.012:
        if bias**2 > variance:
            raise Wrong(f"{verdict} Fake values still pull the estimate too far.")
        raise Wrong(f"{verdict} Thin budgets make each round too noisy.")
    return f"{verdict} Every user must answer {rounds} times to get it."
