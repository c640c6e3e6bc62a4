from itertools import pairwise
from math import e, inf, log

import numpy as np
import sympy as sp

import pckv_lib as pk
from pckv_lib.theory.symbols import d, ell, epsilon
from tests.lessons.answering import Answers, Several


def by_loops(channel):
    worst = 0
    for upper, lower in pairwise(channel):
        for pair in zip(upper, lower, strict=True):
            if max(pair) > 0:
                worst = max(worst, log(max(pair) / min(pair)) if min(pair) else inf)
    return worst


def geometric(count, size, epsilon, rng):
    up, down = rng.geometric(1 - np.exp(-epsilon), (2, size))
    return (count + up - down).clip(0)


def redrawn(count, size, epsilon, rng):
    noisy = count + rng.laplace(0, 1 / epsilon, 4 * size + 200)
    return noisy[noisy >= 0][:size]


def clamped(scale):
    return lambda count, size, epsilon, rng: (count + rng.laplace(0, scale(epsilon), size)).clip(0)


def with_rare_report(p, rare):
    return [[p * (1 - rare), (1 - p) * (1 - rare), rare], [1 - p, p, 0]]


ANSWERS = {
    "10.1": Answers(
        right=[
            sp.log(d * sp.exp(epsilon) + ell - d) - sp.log(ell),
            sp.log(1 + 2 * d / ell * sp.exp(epsilon / 2) * sp.sinh(epsilon / 2)),
        ],
        wrong=[
            (epsilon, "exact audit finds 0.763"),
            (epsilon * d / ell, "does worse"),
            (sp.log(1 + (sp.exp(epsilon) - 1) / ell), "does worse"),
            (1 + d / ell * (sp.exp(epsilon) - 1), "ratio itself"),
        ],
    ),
    "10.2": Answers(
        right=[by_loops],
        wrong=[
            (lambda channel: pk.audit(channel).epsilon, "neighbours"),
            (lambda channel: np.nanmax(np.log(channel[1:] / channel[:-1])), "both directions"),
            (lambda channel: np.abs(np.diff(np.log(channel), axis=0)).max(), "never happens"),
            (lambda channel: np.abs(np.diff(np.log(channel + 1e-15), axis=0)).max(), "is inf"),
            (
                lambda channel: by_loops(np.where(channel > 1e-15, channel, 0)),
                r"1e-40.* is 46.1\.$",
            ),
            (lambda channel: by_loops(channel[:4]), r"you return 0, .*\d\.$"),
            (lambda channel: np.exp(by_loops(channel)), "ratio itself"),
        ],
    ),
    "10.3": Answers(
        right=[
            geometric,
            lambda count, size, epsilon, rng: abs(rng.laplace(count, 1 / epsilon, size)),
        ],
        wrong=[
            (redrawn, "its budget"),
            (lambda count, size, epsilon, rng: rng.laplace(count, 1 / epsilon, size), "negative"),
            (
                lambda count, size, epsilon, rng: count + rng.exponential(1 / epsilon, size),
                "spends",
            ),
            (lambda count, size, epsilon, rng: redrawn(count, size, epsilon / 2, rng), "noisier"),
            (clamped(lambda epsilon: 1 / (2 * epsilon)), "its budget"),
            (clamped(lambda epsilon: 1), "its budget"),
            (lambda count, *rest: clamped(lambda eps: 1 / eps)(count, *rest).clip(0, 1000), "5000"),
        ],
    ),
    "10.4": Answers(
        right=[
            Several([(2, -1)], [(1, 0.5), (2, 1)], [2, 1]),
            Several([], [(3, 1.0), (0, -1.0)], (0, -1)),
        ],
        wrong=[
            (Several([(0, 1), (1, 1), (2, 1)], [], (0, 1)), "log-ratio of 1.000"),
            (Several([(0, 1)], [], (1, 1)), "which ε = 1 allows"),
            (Several([(0, 1), (0, 1)], [], (0, 1)), "twice"),
            (Several([(0, 5)], [], (0, 1)), "not a possible"),
            (Several((0, 1), [], (0, 1)), "list of"),
        ],
    ),
    "10.5": Answers(
        right=[np.array([[0.72, 0.28 - 1e-6, 1e-6], [0.28, 0.72 - 1e-9, 1e-9]])],
        wrong=[
            (with_rare_report(e / (e + 1), 0), "at least 5"),
            (with_rare_report(e / (e + 1), 0.01), "convicts you"),
            (with_rare_report(0.5, 1e-6), "more informative"),
            ([[0.73, 0.27, 1e-6], [0.27, 0.73, 0]], "sum to 1"),
        ],
    ),
}
