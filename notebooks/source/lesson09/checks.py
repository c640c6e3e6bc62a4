"""Checks for lesson 9."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
import sympy as sp

from pckv_lib import _checks as check
from pckv_lib.analysis.exact_audit import audit
from pckv_lib.classroom.exercises.checking import Wrong, exercise, refusal_is_wrong
from pckv_lib.classroom.exercises.symbolic import (
    ROUNDING,
    apart,
    at_most,
    number,
    require_formula,
    whole,
)
from pckv_lib.mechanisms.pckv_ue import PCKVUE
from pckv_lib.theory.symbols import x


@exercise("9.1")
def error_of_a_coin(coin_mse: Any) -> str:
    right = x**2 + sp.Rational(1, 3)
    slips = {
        2 * right: "That is twice the MSE. Do the density of m and the coin's chances add up to 1?",
        x**2: "At x = 0 the answer is always 0, and the error is then the average of m², not 0.",
    }
    hint = "Expand the square for +x and for -x, and see which terms survive the average."
    require_formula(coin_mse, right, {x: 0.4}, (), slips, hint)
    return "Proved equal. Noise clipped to ±1 scores 4/3, four times the floor."


@exercise("9.2")
def precision(my_precision: Callable[..., Any], rng: np.random.Generator) -> str:
    settings = (10, 3, 3), (10, 4, 0), (40, 10, 7), (200, 20, 5), (6, 1, 1), (6, 1, 0), (5, 5, 5)
    for (d, k, found), level in product(settings, (0.0, -1.0)):  # estimates may all be negative
        truth = rng.dirichlet(np.ones(d))
        order = np.argsort(-truth)
        chosen = np.concatenate([order[:found][::-1], order[k : 2 * k - found]])
        ranking = np.concatenate([chosen, rng.permutation(np.setdiff1d(order, chosen))])
        estimate = np.empty(d)
        estimate[ranking] = level + np.sort(rng.uniform(-0.2, 0.2, d))[::-1] * rng.random()
        slips = {
            found: " It should be a share, not a count.",
            np.mean(order[:k] == chosen): " The order within the top does not matter.",
            np.isin(order[-k:], ranking[-k:]).mean(): " Is it the largest keys that you compare?",
        }
        got = _number("Your precision", my_precision(truth, estimate, k))
        if not np.isclose(got, found / k):
            raise Wrong(
                f"With {d} keys, {found} of the estimated top {k} were in the true top {k}, and "
                f"your function returned {apart(got, found / k)}.{slips.get(got, '')}"
            )
    return "Right on a perfect ranking in reverse order, on a useless one, and in between."


@exercise("9.3")
def honest_error(honest_score: Callable[..., Any], rng: np.random.Generator) -> str:
    for repeats, d, bias in ((20, 50, 0.0), (5, 30, 0.2), (1, 8, 0.1), (6, 6, -2.0), (4, 1, 0)):
        truth = rng.uniform(-1, 1, d)
        errors = bias + rng.normal(0, 0.1, (repeats, d))
        got = _number("Your MSE", honest_score(truth + errors, truth))
        if np.isclose(got, right := np.mean(errors**2)):
            continue
        if np.isclose(got, np.mean(errors.mean(axis=0) ** 2)):
            cause = f"It scores an estimate that would cost each user {repeats} times ε."
        elif np.isclose(got**2, right):
            cause = "That is the root of the MSE: leave it squared."
        elif any(
            np.isclose(got, errors.var(axis=0, ddof=i).mean()) for i in range(min(repeats, 2))
        ):
            cause = "It measures how the runs differ from each other, and would miss any bias."
        elif np.isclose(got / right, [repeats, d, repeats * d]).any():
            cause = "It should not grow with the number of runs or of keys."
        else:
            cause = "Every entry of `runs` is one estimate, with a squared error of its own."
        raise Wrong(f"Your score is {apart(got / right, 1, 2)} times one collection's MSE. {cause}")
    return "That is the error of one collection, measured more precisely with each repeat."


@exercise("9.4")
def users_needed(users: Any) -> str:
    n = whole("users", users)
    needed, unpadded = (
        float(PCKVUE(2, 500, padding).mean_variance(1, 0.01, 0.7)) / 0.004 for padding in (2, 1)
    )
    ratio = apart(needed / n, 1) if n < needed else f"{needed / n:.3g}"
    verdict = f"With {n:,} users the predicted variance is {ratio} times the floor."
    if n < needed * (1 - 1e-12):
        slip = " That is the number for no padding, at ℓ = 1." * (abs(n / unpadded - 1) < 0.01)
        raise Wrong(f"{verdict} It takes that many times as many users.{slip}")
    if n > 2 * np.ceil(needed):
        raise Wrong(f"{verdict} Fewer than half as many users would do.")
    return f"{verdict} A small shop can learn little about its means this way."


@exercise("9.5")
def frequencies_first(epsilon_key: Any, epsilon_value: Any) -> str:
    with refusal_is_wrong():
        mechanism = PCKVUE.from_split(number(epsilon_key), number(epsilon_value), d=2)
    found = audit(mechanism)
    at_most(
        found.epsilon, 1, f"Your split spends ε = {{}}, more than 1: {found.witness}.", ROUNDING
    )
    share = float(mechanism.frequency_variance(1) / PCKVUE(1, 2).frequency_variance(1))
    noisy = "It is private, but its frequency variance is {} times the optimized allocation's."
    at_most(share, 0.5, f"{noisy} Which of the two budgets does the frequency depend on?")
    return (
        f"An exact audit gives ε = {found.epsilon:.3f}, and the frequency variance is {share:.2f} "
        "times the optimized allocation's. The means pay for it."
    )


def _number(name: str, value: Any) -> float:
    try:
        return check.number(name, value)
    except (TypeError, ValueError):
        raise Wrong(f"{name} must be one finite number, got {value!r:.60}.") from None
