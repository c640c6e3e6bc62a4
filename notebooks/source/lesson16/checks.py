"""The checks of lesson 16."""

import math
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import sympy as sp

from pckv_lib.classroom.exercises.checking import Wrong, exercise, wrong_about
from pckv_lib.classroom.exercises.reports import require_report
from pckv_lib.classroom.exercises.symbolic import ROUNDING, at_most, number, require_formula, whole
from pckv_lib.mechanisms.grr import grr
from pckv_lib.mechanisms.hashing.family import Hash
from pckv_lib.theory.symbols import epsilon, n

r, m = sp.symbols("r m", integer=True, positive=True)


def _w(budget: Any) -> Any:
    return 4 * sp.exp(budget) / (sp.exp(budget) - 1) ** 2


@exercise("16.1")
def between_the_designs(mixed_variance: Any) -> str:
    each = _w(epsilon / m)
    slips = {
        each * r / n: "That gives a length n/r reports. But each user sends m of them.",
        each / n: "That gives a length all n users. Only some of them pick it.",
        each * r / m: "That is n times the base variance.",
        _w(epsilon) * r / (n * m): "That gives each report the whole budget, so a user spends mε.",
    }
    hint = "Find the budget of one report, and the number of reports for one length."
    require_formula(
        mixed_variance, each * r / (n * m), {epsilon: 1, n: 100, r: 8, m: 3}, (), slips, hint
    )
    return "Proved equal to the base variance, for every ε, n, r and m."


@exercise("16.2")
def threshold_search(search_above: Callable[..., Any]) -> str:
    many = {f"{letter}x": 1 / 16 for letter in "abcdefghijklmnop"}
    cases: list[tuple[dict[str, float], float]] = [
        ({"diabetes": 0.5, "dialysis": 0.3, "stroke  ": 0.15, "gout    ": 0.05}, 0.1),
        ({"tea": 0.4, "ten": 0.15, "toy": 0.15, "\0\xff!": 0.3}, 0.2),
        (many, 0.05),
        (many, 0.5),
        ({"a": 0.75, "b": 0.25}, 0.25),
    ]
    for truth, threshold in cases:
        with wrong_about(f"With the exact shares {truth} and the threshold {threshold}"):
            _require_search(search_above, truth, threshold)
    return "It finds exactly the strings that reach the threshold, and extends only kept prefixes."


def _require_search(search: Callable[..., Any], truth: dict[str, float], threshold: float) -> None:
    def share(prefix: str) -> float:
        return sum(f for word, f in truth.items() if word.startswith(prefix))

    def shares(candidates: Iterable[str], j: int) -> Any:
        candidates = list(candidates)
        for text in candidates:
            if not isinstance(text, str) or len(text) != j:
                raise Wrong(f"You asked round {j} about {text!a}. It needs strings of length {j}.")
            if share(text[:-1]) < threshold:
                raise Wrong(f"You extended {text[:-1]!a}, whose estimate is below the threshold.")
        return np.array([share(text) for text in candidates])

    found = search(shares, len(next(iter(truth))), threshold)
    if isinstance(found, str) or not isinstance(found, Iterable):
        raise Wrong(f"Return a list of strings, not {found!a}.")
    found, right = list(found), [word for word in truth if truth[word] >= threshold]
    if extra := [word for word in found if word not in right]:
        raise Wrong(f"You returned {extra[0]!a}, which is no whole string with a share that large.")
    if missed := [word for word in right if word not in found]:
        raise Wrong(f"You missed {missed[0]!a}, whose share is {truth[missed[0]]:g}.")
    if len(found) > len(right):
        raise Wrong("You returned a string twice.")


def _padded_report(word: str, epsilon: float, rng: np.random.Generator) -> tuple[int, int]:
    j = int(rng.integers(1, 4))
    return j, grr(Hash(16, 4)[int.from_bytes(word.ljust(3)[:j].encode())], epsilon, 4, rng)


@exercise("16.3")
def different_lengths(
    two_words: Any, repaired_report: Callable[..., Any], rng: np.random.Generator
) -> str:
    pair = list(two_words) if isinstance(two_words, list | tuple | set) else []
    if len(pair) != 2 or not all(isinstance(word, str) and 1 <= len(word) <= 3 for word in pair):
        raise Wrong("Give two_words as a pair of strings, each of 1 to 3 letters.")
    if len(pair[0]) == len(pair[1]):
        raise Wrong(
            f"{pair[0]!a} and {pair[1]!a} can give the same reports, since GRR can send any "
            "bucket. Look at the other part of the report."
        )
    words = ["a", "abc", "b", "ab", "no", "yes"]
    privacy = require_report(repaired_report, words, rng, like=_padded_report)
    return f"Your words differ in length, which their j reveals. Your repair hides it. {privacy}"


@exercise("16.4")
def divide_by_the_total(true_shares: Any, raw_estimates: Any) -> str:
    if np.ndim(true_shares) != 1 or np.shape(true_shares) != np.shape(raw_estimates):
        raise Wrong("Give two lists of numbers, of the same length.")
    truth, raw = (np.array([number(x) for x in given]) for given in (true_shares, raw_estimates))
    if abs(truth.sum() - 1) > 1e-9 or truth.min() < 0:
        raise Wrong("True shares are never negative, and add up to 1.")
    if raw.max() <= 0:
        raise Wrong("With no positive estimate the total is 0, and the repair is not defined.")
    clipped = np.maximum(raw, 0)
    before, after = (np.sum((x - truth) ** 2) for x in (raw, clipped / clipped.sum()))
    change = f"The total squared error goes from {before:.3g} to {after:.3g}"
    if after <= before + 1e-12:
        raise Wrong(f"{change}, so it does not rise. Try more values that nobody holds.")
    return f"{change}. Being consistent is not enough."


@exercise("16.5")
def bits_in_a_round(bits: Any, users: Any) -> str:
    bits, users = whole("bits", bits, most=64), whole("users", users)
    if (candidates := 16 * 2**bits) > 100_000:
        raise Wrong(f"A round would have {candidates:,} candidates, more than 100,000.")
    if users > 1_100_000:
        raise Wrong(f"You have at most 1,100,000 users, not {users:,}.")
    rounds = math.ceil(64 / bits)
    error = math.sqrt(rounds * float(_w(2)) / users)
    complaint = f"With {rounds} rounds the standard error is {{}}, more than 0.002."
    at_most(error, 0.002, complaint, 0.002 * ROUNDING)
    return f"{rounds} rounds of up to {candidates:,} candidates have standard error {error:.5f}."
