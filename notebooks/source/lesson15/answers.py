import numpy as np
import sympy as sp
from sympy import exp

from pckv_lib.theory.symbols import epsilon, v
from tests.lessons.answering import Answers


def duchi(value, eps, rng):
    bound = 1 / np.tanh(eps / 2)
    return -bound if rng.random() < (bound - value) / (2 * bound) else bound


def in_years(low, high, spend=1):
    def report(age, eps, rng):
        sent = duchi(2 * (age - low) / (high - low) - 1, spend * eps, rng)
        return low + (high - low) * (sent + 1) / 2

    return report


def one_of_two(factor):
    def report(x, eps, rng):
        if rng.random() < 0.5:
            return factor * duchi(x[0], eps, rng), 0
        return 0, factor * duchi(x[1], eps, rng)

    return report


def both(share):
    return lambda x, eps, rng: [duchi(value, share * eps, rng) for value in x]


ANSWERS = {
    "15.1": Answers(
        right=[v * sp.tanh(epsilon / 2)],
        wrong=[
            ((1 + v * sp.tanh(epsilon / 2)) / 2, "chance of"),
            (v / sp.tanh(epsilon / 2), "must shrink"),
        ],
    ),
    "15.2": Answers(
        right=[in_years(21, 64)],
        wrong=[
            (in_years(0, 64), "should have"),
            (in_years(21, 64, spend=2), "spends"),
            (lambda age, eps, rng: duchi((age - 42.5) / 21.5, eps, rng), "should have"),
        ],
    ),
    "15.3": Answers(
        right=[(exp(epsilon / 2) - 1) / exp(epsilon / 2)],
        wrong=[(exp(-epsilon / 2), "Duchi's"), (1 - exp(-epsilon), "s is")],
    ),
    "15.4": Answers(
        right=[one_of_two(2)],
        wrong=[
            (both(1), "spends"),
            (both(0.5), "variance"),
            (one_of_two(1), "bias|average|mean"),
            (lambda x, eps, rng: duchi(x[0], eps, rng), "two numbers"),
        ],
    ),
}
