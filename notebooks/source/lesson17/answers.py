import numpy as np

from pckv_lib.theory.symbols import n, p, q, y
from tests.lessons.answering import Answers


def covering(share, keep_sign=False):
    def report(x, epsilon, rng):
        if rng.random() >= share(np.exp(epsilon)):
            return list(x)
        drawn = rng.integers(6)
        return [drawn // 2, x[1] if keep_sign else 2 * (drawn % 2) - 1]

    return report


ANSWERS = {
    "17.1": Answers(
        right=[(1 - p) / p + y * (2 * p - 1) / (n * p * (1 - p))],
        wrong=[
            (n * p * q / (y * p**2 + (n - y) * q**2), "target who holds 1"),
            (p / q, "name on it"),
            ((y * q / p + (n - y) * p / q) / n, "counts the zeros"),
            (y * p / (n * q), "two terms"),
        ],
    ),
    "17.2": Answers(
        right=[covering(lambda t: 6 / (t + 5))],
        wrong=[
            (covering(lambda t: 5 / (t + 5)), "[Nn]ot private|its budget"),
            (covering(lambda t: 3 / (t + 2), keep_sign=True), "[Nn]ot private|its budget"),
            (covering(lambda t: 1), "where it should have"),
            (covering(lambda t: 12 / (t + 11)), "where it should have"),
        ],
    ),
    "17.3": Answers(
        right=[117],
        wrong=[(0, "holds there"), (1, "holds there"), (60, "holds there"), (2.5, "whole number")],
    ),
    "17.4": Answers(
        right=[4.51, 4.6],
        wrong=[(5.39, "10,000 honest"), (4.5, "standard error"), (0.5, "standard error")],
    ),
    "17.5": Answers(
        right=[13_820, 14_500],
        wrong=[(5000, "not one bit"), (13_800, "over 0.5"), (1, "over 0.5"), (14_600, "over 5%")],
    ),
}
