import numpy as np
import sympy as sp

import pckv_lib as pk
from pckv_lib.theory.symbols import m, x
from tests.lessons.answering import Answers, Several


def by_threshold(truth, estimate, k):
    return np.sum((truth >= np.sort(truth)[-k]) & (estimate >= np.sort(estimate)[-k])) / k


def in_the_same_place(truth, estimate, k):
    return np.mean(np.argsort(-truth)[:k] == np.argsort(-estimate)[:k])


UNPADDED = round(float(pk.PCKVUE(2, 500).mean_variance(1, 0.01, 0.7)) / 0.004)


ANSWERS = {
    "9.1": Answers(
        right=[
            ((x + 1) ** 3 - (x - 1) ** 3) / 6,
            sp.Integral((x**2 + m**2) / 2, (m, -1, 1)),
            x**2 + 1 / 3,
        ],
        wrong=[
            (2 * x**2 + sp.Rational(2, 3), "density"),
            (x**2, "At x = 0"),
            (x**2 - x + sp.Rational(1, 3), "gives 0.0933"),
            (x**2 + 0.33, "gives 0.49, where it should give 0.493"),
        ],
    ),
    "9.2": Answers(
        right=[by_threshold],
        wrong=[
            (in_the_same_place, "order within the top"),
            (lambda truth, estimate, k: by_threshold(truth, estimate, k) * k, "not a count"),
            (lambda truth, estimate, k: by_threshold(-truth, -estimate, k), "largest"),
            (
                lambda truth, estimate, k: np.mean(estimate[np.argsort(truth)[-k:]] > 0.3),
                "your function returned",
            ),
            (
                lambda truth, estimate, k: by_threshold(truth, abs(estimate), k),
                "your function returned",
            ),
        ],
    ),
    "9.3": Answers(
        right=[lambda runs, truth: np.mean(runs.var(axis=0) + (runs.mean(axis=0) - truth) ** 2)],
        wrong=[
            (lambda runs, truth: np.mean((runs.mean(axis=0) - truth) ** 2), "20 times ε"),
            (lambda runs, truth: runs.var(axis=0).mean(), "miss any bias"),
            (lambda runs, truth: np.mean((runs - truth) ** 2) ** 0.5, "leave it squared"),
            (lambda runs, truth: np.sum((runs - truth) ** 2), "not grow"),
            (lambda runs, truth: (runs - truth) ** 2, "one finite number"),
            (lambda runs, truth: np.mean((runs - truth).clip(-1, 1) ** 2), "times one"),
            (lambda runs, truth: np.mean((runs[0] - truth) ** 2), "Every entry"),
        ],
    ),
    "9.4": Answers(
        right=[3e7, 21_358_449, 2 * 21_358_449],
        wrong=[
            (10**6, r"21.4 times the floor.* users\.$"),
            (UNPADDED, "no padding"),
            (10**9, "half as many"),
            (-1, "whole number"),
            (21_000_000, r"1.02 times the floor.* users\.$"),
            (21_358_448, "1.00000004 times"),
        ],
    ),
    "9.5": Answers(
        right=[
            Several(0.95, 0.05),
            Several(0.9, 0.2),
            Several(sp.log(sp.Rational(5, 2)), sp.Rational(1, 10)),
        ],
        wrong=[
            (Several(1, 0.5), "spends ε = 1.2"),
            (Several(0.5, 0.5), "It is private, but"),
            (Several(1, 0), "epsilon_value must be positive"),
        ],
    ),
}
