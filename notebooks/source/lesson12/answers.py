import numpy as np
import sympy as sp

from pckv_lib.theory.symbols import ell, epsilon, f, p
from tests.lessons.answering import Answers, Several

g, u = sp.symbols("g u")


def unsimplified(p):
    return (f * p + (1 - f) * (1 - p) / (g - 1) - 1 / g) / (p - 1 / g)


def with_sympy(hashes, sent, epsilon, g):
    p = sp.exp(epsilon) / (sp.exp(epsilon) + g - 1)
    return (np.mean(hashes == sent[:, None], axis=0) - 1 / g) / (p - 1 / g)


def collector(other, low=-np.inf):
    def estimate(hashes, sent, epsilon, g):
        p = np.exp(epsilon) / (np.exp(epsilon) + g - 1)
        q = other(p, g)
        return [max((np.mean(column == sent) - q) / (p - q), low) for column in hashes.T]

    return estimate


def client(hits=set, omega=lambda odds, padding, t, k: padding * odds + t - padding):
    def sample(places, size, epsilon, padding, t, rng):
        hit, odds = list(hits(places)), np.exp(epsilon)
        p = odds / omega(odds, padding, t, len(hit))
        rest = (1 - len(hit) * p) / (t - len(set(hit)))
        return rng.choice(t, size, p=[hit.count(y) * p if y in hit else rest for y in range(t)])

    return sample


ANSWERS = {
    "12.1": Answers(
        right=[sp.cosh(epsilon / 2) ** 2],
        wrong=[
            (sp.sech(epsilon / 2) ** 2, "Turn it over"),
            (sp.coth(epsilon / 2) ** 2, "nV₀ itself"),
            (sp.Rational(1, 4), "GRR's q"),
        ],
    ),
    "12.2": Answers(
        right=[collector(lambda p, g: 1 / g)],
        wrong=[
            (collector(lambda p, g: (1 - p) / (g - 1)), "GRR's q"),
            (collector(lambda p, g: 1 / g, low=0), "Do not clip"),
            (collector(lambda p, g: 1 / 4), "g = 3"),
            (lambda hashes, sent, epsilon, g: sent, "each of the 25 values"),
            (with_sympy, "returned sympy objects"),
        ],
    ),
    "12.3": Answers(
        right=[Several((3, 3), client())],
        wrong=[
            (Several([1, 1], client(hits=list)), "its budget"),
            (Several([1, 1], client(omega=lambda odds, _, t, k: k * odds + t - k)), "its budget"),
            (Several([0, 1], client()), "their version is right"),
            (Several([1, 1, 1], client()), "at most two"),
        ],
    ),
    "12.4": Answers(
        right=[
            f - (1 - f) / (g - 1),
            unsimplified(p),
            unsimplified(sp.exp(epsilon) / (ell * sp.exp(epsilon) + u)),
        ],
        wrong=[
            (f * p, "uses p"),
            (0, "true frequency"),
            (f, "own estimator"),
            (f - 1 / g, "should give 0.333"),
        ],
    ),
    "12.5": Answers(
        right=[218.0],
        wrong=[(352, "one byte"), (256, "fewer buckets"), (218 - 1, "above 8"), (200.5, "whole")],
    ),
}
