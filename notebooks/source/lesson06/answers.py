import numpy as np
import sympy as sp

import pckv_lib as pk
from pckv_lib.theory.symbols import d, epsilon, f, m, mu, n, p, q
from tests.lessons.answering import Answers


def from_channel(model, scale=1.0):
    def sample(value, size, epsilon, rng):
        odds, v = np.exp(scale * epsilon / (1 if model is pk.KVUE else 2)), value or 0
        if model is pk.KVUE:
            some = (2 if value is None else odds + 1) / (odds + 2)
        else:
            some = (1 if value is None else odds) / (odds + 1)
        lean = v * (odds - 1) / (odds + 1)
        return rng.choice(
            [1, -1, 0], size, p=[some * (1 + lean) / 2, some * (1 - lean) / 2, 1 - some]
        )

    return sample


def rounds_to_nearest(value, size, epsilon, rng):
    return from_channel(pk.KVUE)(value and np.sign(value), size, epsilon, rng)


def takes_zero_for_none(value, size, epsilon, rng):
    return from_channel(pk.KVUE)(value or None, size, epsilon, rng)


def ignores_epsilon(value, size, epsilon, rng):
    return from_channel(pk.KVUE)(value, size, 1.0, rng)


def one_coin(value, size, epsilon, rng):
    coin = rng.random(size) < 1 / (1 + np.exp(-epsilon / 2))
    signs = np.where(rng.random(size) < (1 + (value or 0)) / 2, 1, -1)
    return np.where(coin == (value is not None), np.where(coin, signs, -signs), 0)


e = sp.exp(epsilon)
ANSWERS = {
    "6.1": Answers(
        right=[
            m + (mu - m) * (q - f * q) / (q + f * (p - q)),
            mu + (m - mu) / (1 + (1 - f) * q / (f * p)),
        ],
        wrong=[
            (f * p * m + (1 - f) * q * mu, "add up to 1"),
            (f * m + (1 - f) * mu, "should give 0.28"),
            ((p * m + q * mu) / (p + q), "should give 0.28"),
            (mu + (m - mu) * f * p / (f * p + (1 - f) * (1 - p)), "should give 0.28"),
        ],
    ),
    "6.2": Answers(
        right=[from_channel(pk.KVUE)],
        wrong=[
            (from_channel(pk.KVUE, 2), "its budget"),
            (from_channel(pk.KVUE, 0.5), "too rarely"),
            (rounds_to_nearest, "holder of 0.5 as if it were a holder of 1"),
            (takes_zero_for_none, "as if it were a non-holder"),
            (ignores_epsilon, "its budget"),
            (
                lambda value, *rest: from_channel(pk.KVUE)(
                    value and (value if value > 0 else -1), *rest
                ),
                "holder of -0.25",
            ),
        ],
    ),
    "6.3": Answers(
        right=[from_channel(pk.PrivKV)],
        wrong=[
            (one_coin, "its budget"),
            (from_channel(pk.PrivKV, 2), "its budget"),
            (from_channel(pk.PrivKV, 0.5), "where it should be"),
        ],
    ),
    "6.4": Answers(
        right=[d / n * 2 / (e + 1 / e - 2), d / (2 * n * sp.sinh(epsilon / 2) ** 2)],
        wrong=[
            (2 * e / (n * (e - 1) ** 2), "grow with d"),
            (d * (e + 1) / (n * (e - 1) ** 2), "two ways"),
        ],
    ),
    "6.5": Answers(
        right=[9, 15.0, sp.Integer(11)],
        wrong=[(3, "Fake values"), (40, "Thin budgets"), (2.5, "whole number"), (8, "Fake values")],
    ),
}
