import numpy as np
import sympy as sp
from scipy.special import ndtri
from sympy import exp

import pckv_lib as pk
from pckv_lib.theory.symbols import delta, epsilon, epsilon_1
from tests.lessons.answering import Answers

p = 1 / (1 + exp(-epsilon_1))
rr = 1 / (1 + exp(-epsilon))


def least(d, eps, slack):
    return pk.Gaussian(eps, slack).scale * d**0.5


def textbook(d, eps, slack):
    return np.sqrt(2 * d * np.log(1.25 / slack)) / eps


def noisy(sigma=least, unit=lambda rng, shape: rng.standard_normal(shape)):
    def release(totals, eps, slack, size, rng):
        return totals + sigma(len(totals), eps, slack) * unit(rng, (size, len(totals)))

    return release


def unreadable(rng, shape):
    return ndtri(rng.random(shape))


def rare_outliers(rng, shape):
    return unreadable(rng, shape) * np.where(rng.random(shape) < 0.001, 3, 1) / 1.008**0.5


ANSWERS = {
    "13.1": Answers(
        right=[p * (1 - exp(epsilon - epsilon_1)), sp.Max(0, p - exp(epsilon) * (1 - p))],
        wrong=[
            (p, "whole probability"),
            (2 * p - 1, "at ε = 0"),
            (1 - p - exp(epsilon) * p, "other one"),
            (p - rr, "should give 0.557"),
        ],
    ),
    "13.2": Answers(
        right=[
            noisy(),
            noisy(lambda *s: 1.01 * least(*s)),
            noisy(unit=unreadable),
            lambda t, eps, slack, size, rng: pk.Gaussian(eps, slack, len(t) ** 0.5).release(
                np.tile(t, (size, 1)), rng
            ),
        ],
        wrong=[
            (noisy(lambda d, *promise: least(1, *promise)), "too little"),
            (noisy(lambda d, *promise: least(d**2, *promise)), "too much"),
            (noisy(textbook), "too much"),
            (noisy(lambda *s: 0.9999 * least(*s)), "too little.* 0.9999 times"),
            (noisy(lambda *s: 1.0151 * least(*s)), "too much"),
            (noisy(unit=rare_outliers), "shape"),
            (noisy(lambda *s: 0.97 * least(*s), unreadable), "too little"),
            (noisy(lambda *s: 1.04 * least(*s), unreadable), "too much"),
            (noisy(unit=lambda rng, shape: rng.uniform(-1, 1, shape) * 3**0.5), "shape"),
            (noisy(lambda *s: min(least(*s), textbook(*s))), "ε = 10.*too little"),
            (noisy(lambda d, eps, slack: least(d, eps, 1e-5)), "δ = 1e-08.*too little"),
            (noisy(unit=lambda rng, shape: rng.normal(size=(shape[0], 1))), "share noise"),
            (noisy(unit=lambda rng, shape: rng.laplace(0, 0.5**0.5, shape)), "shape"),
            (
                noisy(unit=lambda _, shape: np.random.default_rng(0).normal(size=shape)),
                "same noise",
            ),
        ],
    ),
    "13.3": Answers(
        right=[1.61e-4, sp.Rational(16, 100_000)],
        wrong=[(1e-5, "notes claim"), (9.55e-5, "not 0"), (5.56e-5, "on D′"), (0.3, "not 0.3")],
    ),
    "13.4": Answers(
        right=[delta + (1 - delta) * rr],
        wrong=[(rr, "δ = 0"), (rr + delta, "no attacker"), (1 - rr, "two lines")],
    ),
    "13.5": Answers(
        right=[1146, 1155.0],
        wrong=[(1034, "all 24"), (1145, "rounded"), (1160, "more noise"), (0, "above 0")],
    ),
}
