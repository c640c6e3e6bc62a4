import numpy as np
import sympy as sp

import pckv_lib as pk
from pckv_lib.theory.formulas import oue, sue, ue_epsilon
from pckv_lib.theory.symbols import epsilon, p, q
from tests.lessons.answering import Answers, Several


def unary(spend, clear=True, shared=False):
    def sample(held, size, epsilon, d, rng):
        q = 1 / (np.exp(spend(epsilon)) + 1)
        chance = [(0.5 if clear else (1 + q) / 2) if j in np.ravel(held) else q for j in range(d)]
        if shared:
            return rng.random((size, 1)) < chance
        return np.transpose([rng.binomial(1, one, size) for one in chance])

    return sample


def library_oue(value, size, epsilon, d, rng):
    return pk.OUE(epsilon, d).perturb(np.full(size, value), rng)


ANSWERS = {
    "4.1": Answers(
        right=[
            sue[p] * sue[q],
            1 / (2 + sp.exp(epsilon / 2) + sp.exp(-epsilon / 2)),
            sp.sech(epsilon / 4) ** 2 / 4,
            0.25 * (1 - sp.tanh(0.25 * epsilon) ** 2),
        ],
        wrong=[
            (sp.exp(epsilon) / (sp.exp(epsilon) + 1) ** 2, "where it should give 0.235"),
            (sp.Rational(1, 2), "where it should give 0.235"),
            (0.235, "where it should give 0.235"),
            (1 / sp.sinh(epsilon / 2) ** 2, "where it should give 0.235"),
            (
                sue[p] * sue[q] + sp.Rational(1, 10**6),
                "gives 0.235005, where it should give 0.235004",
            ),
        ],
    ),
    "4.2": Answers(
        right=[unary(lambda e: e / 2)],
        wrong=[
            (unary(lambda e: e), "its budget"),
            (unary(lambda e: e / 2, clear=False), "its budget"),
            (unary(lambda e: e / 2, shared=True), "its budget"),
            (unary(lambda e: e / 4), "too often"),
            (unary(lambda e: 0.5), "its budget is 0.1"),
            (
                lambda pair, *rest: unary(lambda e: e / 2)((pair[0], pair[0] + 1), *rest),
                r"as if it were the pair \(0, 1\)",
            ),
        ],
    ),
    "4.3": Answers(
        right=[Several((True, False, False), library_oue)],
        wrong=[
            (Several([1, 0, 0], unary(lambda e: e, shared=True)), "its budget"),
            (Several([1, 0, 0], unary(lambda e: e, clear=False)), "its budget"),
            (Several([1, 0, 0], unary(lambda e: e / 2)), "too often"),
            (Several([1, 1, 1], library_oue), "anyone can send"),
            (Several([0, 1, 0], library_oue), "never sends"),
            (Several(0, library_oue), "three bits"),
            (
                Several([1, 0, 0], lambda value, *rest: unary(lambda e: e)(min(value, 2), *rest)),
                "d = 4",
            ),
        ],
    ),
    "4.4": Answers(
        right=[
            ue_epsilon.subs({p: (1 + oue[q]) / 2, q: oue[q]}),
            epsilon + sp.log(1 + 2 * sp.exp(-epsilon)),
            sp.log(0.5 * sp.exp(epsilon) + 1) + np.log(2),
        ],
        wrong=[
            (2 * epsilon, "gives 2, where"),
            (sp.exp(epsilon) + 2, "logarithm"),
            (sp.log((1 + oue[q]) / (2 * oue[q])), "two bits"),
        ],
    ),
    "4.5": Answers(
        right=[Several(0.25, 0.044), Several(sp.Rational(27, 100), 0.048)],
        wrong=[
            (Several(0.5, 1 / (np.exp(2) + 1)), "ones on average"),
            (Several(0.5, 0.049), "over the budget"),
            (Several(0.2, 0.049), "standard error"),
            (Several(0.049, 0.27), "greater than q"),
            (Several(0.2757, 0.04978), "has 50.01 ones"),
        ],
    ),
}
