import numpy as np
import sympy as sp
from sympy import exp

from pckv_lib.theory.symbols import d, epsilon
from tests.lessons.answering import Answers

g = sp.Symbol("g", nonnegative=True)


def weighted(divisor):
    def choose(x, eps, rng):
        weights = [np.exp(eps * (min(x) - total) / divisor) for total in x]
        return int(rng.choice(len(x), p=[weight / sum(weights) for weight in weights]))

    return choose


def numeric(threshold_scale, score_scale, value_scale=None):
    def first_large(x, eps, rng):
        threshold, said = rng.laplace(scale=threshold_scale / eps), []
        for score in x:
            noisy = rng.laplace(score, score_scale / eps)
            if noisy > threshold:
                return [*said, rng.laplace(score, value_scale / eps) if value_scale else noisy]
            said.append("below")
        return said

    return first_large


def largest(scale, pick=np.argmax):
    return lambda x, eps, rng: pick([count + rng.laplace(0, scale / eps) for count in x])


ANSWERS = {
    "14.1": Answers(
        right=[1 / (1 + (d - 1) * exp(-epsilon * g / 2))],
        wrong=[
            (1 / (1 + (d - 1) * exp(-epsilon * g)), "has a 2"),
            (1 / (1 + d * exp(-epsilon * g / 2)), "fewer rivals"),
            (exp(epsilon * g / 2) / d, "total of all"),
        ],
    ),
    "14.2": Answers(
        right=[weighted(6)],
        wrong=[
            (weighted(2), "spends"),
            (weighted(3), "spends"),
            (weighted(-6), "should have"),
            (weighted(12), "should have"),
        ],
    ),
    "14.3": Answers(
        right=[0.5 * epsilon * d],
        wrong=[(d * epsilon, "one noisy score"), ((d - 1) * epsilon / 2, "all d noisy")],
    ),
    "14.4": Answers(
        right=[numeric(4, 8, 2)],
        wrong=[
            (numeric(4, 8), "right answer's"),
            (numeric(2, 4, 1), "spends"),
            (numeric(2, 4, 2), "right answer's|spends"),
            (numeric(2, 8, 2), "right answer's|spends"),
            (numeric(4, 8, 4), "right answer's"),
        ],
    ),
    "14.5": Answers(
        right=[largest(1)],
        wrong=[
            (largest(2), "should have"),
            (largest(0.5), "spends"),
            (largest(1, np.max), "spends"),
        ],
    ),
}
