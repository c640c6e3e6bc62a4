import numpy as np
import sympy as sp

from pckv_lib.theory.formulas import optimal_composition_delta
from pckv_lib.theory.symbols import Delta_f, epsilon, k
from tests.lessons.answering import Answers, Several


def release(spend=lambda e: e / 2, cap=50, columns=2):
    def sample(earnings, size, epsilon, rng):
        exact = np.array([earnings.size, np.minimum(earnings, cap).sum()])
        noise = rng.laplace(size=(size, columns)) / spend(epsilon)
        return exact + noise * [1, 50]

    return sample


def scaled_by_the_table(earnings, size, epsilon, rng):
    clipped = np.minimum(earnings, 50)
    scales = np.array([1, clipped.max(initial=1)]) * 2 / epsilon
    return rng.laplace([len(earnings), clipped.sum()], scales, (size, 2))


ANSWERS = {
    "5.1": Answers(
        right=[k * (sp.sqrt(2) * Delta_f / epsilon) ** 2],
        wrong=[
            (2 * Delta_f**2 / (k * epsilon**2), "whole of ε"),
            (2 * (k * Delta_f / epsilon) ** 2, "one answer"),
            (2 * Delta_f**2 / epsilon**2, "asking once"),
            (k * Delta_f**2 / epsilon**2, "factor of 2"),
            (2 * k * Delta_f / epsilon, "gives 15, where it should give 37.5"),
        ],
    ),
    "5.2": Answers(
        right=[release()],
        wrong=[
            (release(lambda e: e), "its budget"),
            (release(cap=np.inf), "its budget"),
            (release(cap=40), "clipped sum"),
            (release(lambda e: e / 4), "count .* 2 times"),
            (release(lambda e: 0.5), "its budget"),
            (release(columns=1), "independent noise"),
            (scaled_by_the_table, "infinite ε.* clipped sum .* too little noise"),
            (
                lambda earnings, *rest: release()(earnings[earnings > 0], *rest),
                r"count for the input \[0.0\].* biased",
            ),
        ],
    ),
    "5.3": Answers(
        right=[Several(sp.Rational(1, 2), 0.7)],
        wrong=[
            (Several(0.3, 0.6), "too small"),
            (Several(1.1, 1.1), "more than is spent"),
            (Several(0.5, 0.5), "changes region"),
            (Several(0.5, 1.0), "not the smallest"),
        ],
    ),
    "5.4": Answers(
        right=[optimal_composition_delta(epsilon).subs(k, 2).doit()],
        wrong=[
            (1 / (1 + sp.exp(-epsilon)) ** 2, "not the least"),
            ((sp.exp(epsilon) - 1) / (sp.exp(epsilon) + 1), "allowance"),
            (0, "allowance"),
        ],
    ),
    "5.5": Answers(
        right=[0.021, 0.023, sp.sqrt(2) / 70],
        wrong=[(2 / 365, "costs only"), (0.0186, "costs only"), (2 / 365**0.5, "year costs")],
    ),
}
