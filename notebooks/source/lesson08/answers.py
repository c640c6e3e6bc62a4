import numpy as np
import sympy as sp
from sympy import exp, log

import pckv_lib as pk
from pckv_lib.theory.symbols import ell, epsilon, epsilon_2
from tests.lessons.answering import Answers, Several, grr

c = sp.Symbol("c")
half_sum = (exp(epsilon_2) + 1) / 2
joint = ell * half_sum * exp(epsilon) - (ell - 1) * half_sum


def grr_with(budget):
    def perturb(symbols, epsilon, d, padding, rng):
        return grr(symbols, budget(epsilon, padding), 2 * (d + padding), rng)

    return perturb


def split_of(make, allocation="optimized"):
    def split(epsilon, padding):
        m = make(epsilon, 5, padding, allocation)
        return [m.epsilon_key, m.epsilon_value]

    return split


def first_symbol_for_all(symbols, *rest):
    right = grr_with(lambda e, padding: np.log(1 + padding * (np.exp(e) - 1)))
    return right(symbols * 0 + symbols[0], *rest)


ANSWERS = {
    "8.1": Answers(
        right=[
            log(joint) - epsilon_2,
            log((ell * (exp(epsilon) - 1) + 1) * (1 + exp(-epsilon_2))) + log(0.5),
        ],
        wrong=[
            (joint / exp(epsilon_2), "budget itself"),
            (epsilon - log(2 / (1 + exp(-epsilon_2))), "ignores ℓ"),
            (log(ell * half_sum) + epsilon - epsilon_2, "where it should give 1.6"),
        ],
    ),
    "8.2": Answers(
        right=[grr_with(lambda e, padding: np.log(1 + padding * (np.exp(e) - 1)))],
        wrong=[
            (grr_with(lambda e, padding: e), "too rarely"),
            (grr_with(lambda e, padding: e * padding), "its budget"),
            (grr_with(lambda e, padding: e + np.log(padding)), "its budget"),
            (lambda symbols, *_: symbols, "infinite ε"),
            (first_symbol_for_all, "for the symbol 0"),
        ],
    ),
    "8.3": Answers(
        right=[
            split_of(pk.PCKVUE),
            lambda epsilon, padding: (log((exp(epsilon) + 1) / 2), epsilon),
        ],
        wrong=[
            (split_of(pk.PCKVGRR), "really spends ε = 1.48988"),
            (split_of(pk.PCKVUE, "naive"), "spends only"),
            (split_of(pk.PCKVUE, "tight"), "not at its corner"),
            (lambda epsilon, padding: (0, epsilon), "positive"),
        ],
    ),
    "8.4": Answers(
        right=[
            log(c / ell * (ell * (exp(epsilon) - 1) + 1) + 1 - c / ell),
            epsilon + log(c - (c - 1) * exp(-epsilon)),
        ],
        wrong=[
            (c * epsilon, "upper bound"),
            (c * exp(epsilon) - c + 1, "ratio"),
            (epsilon + log(c), "should give 1.49"),
        ],
    ),
    "8.5": Answers(
        right=[Several(0.75, 0.58), Several(log(sp.Rational(21, 10)), 0.6)],
        wrong=[
            (Several(0.5, 0.5), "key needs more"),
            (Several(0.78, 0.5), "value needs more"),
            (Several(0.75, 1.0), "more than 1"),
        ],
    ),
}
