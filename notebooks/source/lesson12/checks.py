"""Checks for lesson 12: hashing."""

from collections.abc import Callable
from itertools import product
from math import exp
from typing import Any

import numpy as np
import sympy as sp

from pckv_lib.classroom.exercises.accuracy import case_like
from pckv_lib.classroom.exercises.checking import Wrong, exercise
from pckv_lib.classroom.exercises.symbolic import (
    apart,
    at_most,
    number,
    require_formula,
)
from pckv_lib.classroom.exercises.verdicts import Case, require_mechanism
from pckv_lib.mechanisms.hashing.collision import collision
from pckv_lib.mechanisms.hashing.family import noise
from pckv_lib.theory.symbols import epsilon, f

g = sp.Symbol("g", integer=True, positive=True)
_WRONG_Q = "You used GRR's q. Another value is supported with probability 1/g."


@exercise("12.1")
def two_buckets(price: Any) -> str:
    odds = sp.exp(epsilon)
    right = (odds + 1) ** 2 / (4 * odds)
    slips = {
        1 / right: "That is OUE's base variance divided by this one. Turn it over.",
        (odds + 1) ** 2 / (odds - 1) ** 2: "That is nV₀ itself. Divide it by OUE's.",
        sp.Rational(1, 4): _WRONG_Q,
    }
    require_formula(price, right, {epsilon: 1}, slips=slips)
    return "Proved: two buckets are almost as good as OUE only when ε is small."


@exercise("12.2")
def the_collector(olh_estimate: Callable[..., Any], rng: np.random.Generator) -> str:
    for budget, buckets, users, d in (1.0, 4, 60, 25), (2.0, 3, 7, 40), (0.5, 9, 200, 5):
        hashes, sent = rng.integers(buckets, size=(users, d)), rng.integers(buckets, size=users)
        share, lie = np.mean(hashes == sent[:, None], axis=0), 1 / (exp(budget) + buckets - 1)
        p, q = exp(budget) * lie, 1 / buckets
        right, at = (share - q) / (p - q), f"With ε = {budget:g}, g = {buckets} and {users} users"
        yours = np.asarray(olh_estimate(hashes, sent, budget, buckets))
        if yours.shape != (d,) or yours.dtype.kind not in "iuf":
            raise Wrong(f"{at}, return one number for each of the {d} values.")
        slips = {
            _WRONG_Q: (share - lie) / (p - lie),
            "That is the share of support. Correct it with p and q.": share,
            "Do not clip: an unbiased estimate must sometimes be negative.": right.clip(0, 1),
        }
        if not np.allclose(yours, right):
            x = int(np.argmax(~np.isclose(yours, right)))
            why = next((text for text, slip in slips.items() if np.allclose(yours, slip)), "")
            raise Wrong(
                f"{at}, a value that {share[x]:.1%} of the reports support gets "
                f"{apart(yours[x], right[x])}, and should get {apart(right[x], yours[x])}. {why}"
            )
    return "Your estimates equal the unbiased ones on three sets of reports."


def _bucket(places: tuple[int, ...], *others: Any) -> int:
    """Collision, for a user whose key k has the value 1 and is hashed to `places[k]`."""
    return collision([(k, 1) for k in range(len(places))], np.repeat(places, 2).tolist(), *others)


@exercise("12.3")
def item_or_bucket(
    bad_places: Any, repaired_collision: Callable[..., Any], rng: np.random.Generator
) -> str:
    def listed(places: tuple[int, ...], *others: Any) -> Any:
        return repaired_collision(list(places), *others)

    def case(padding: int, t: int, lists: list[list[int]]) -> Case:
        inputs = {f"places = {places}": tuple(places) for places in lists}
        return case_like(_bucket, listed, inputs, padding=padding, t=t)

    possible = [list(places) for size in range(3) for places in product(range(4), repeat=size)]
    if (places := np.asarray(bad_places, dtype=object).tolist()) not in possible:
        raise Wrong("`bad_places` must be a list of at most two buckets, each from 0 to 3.")
    if len(set(places)) == len(places):
        raise Wrong("For those places their version is right. Which case does it forget?")
    cases = case(2, 4, [[1, 1], [], [3], [2, 0]]), case(3, 5, [[4, 0, 4], [2, 2, 2], [1, 2, 3]])
    privacy = require_mechanism(cases, "seven lists of places, at two sizes", rng)
    return f"Those two items collide, and your repair is Collision. {privacy}"


@exercise("12.4")
def one_hash_for_everybody(expected: Any) -> str:
    slips = {
        sp.S.Zero: "That is the true frequency. With one hash the estimate is biased.",
        f: "That is what GRR's own estimator gives for the bucket. This one uses q = 1/g.",
    }
    require_formula(expected, (g * f - 1) / (g - 1), {f: 0.5, g: 4, epsilon: 1}, [g >= 2], slips)
    return "Proved: the bias depends neither on ε nor on the number of users."


@exercise("12.5")
def one_byte(my_t: Any) -> str:
    if (t := number(my_t)) not in range(17, 257):
        raise Wrong("t must be a whole number above ℓ = 16, and at most 256 to fit in one byte.")
    found = 2 * noise(3, 16, t)
    at_most(found, 8, f"With t = {t:g}, nV₀ is {{}}, which is above 8.")
    if 2 * noise(3, 16, t - 1) <= 8:
        raise Wrong(f"With t = {t:g}, nV₀ is {found:.3f}, but fewer buckets are enough.")
    return f"With t = {t:g}, nV₀ is {found:.3f}, and one bucket fewer is not enough."
