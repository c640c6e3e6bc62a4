import numpy as np
import sympy as sp
from sympy import Eq, exp

import pckv_lib as pk
from pckv_lib.theory import formulas, rules
from pckv_lib.theory.steps import Step
from pckv_lib.theory.symbols import Delta_f, b, d, epsilon, i, k, mu, y
from tests.lessons.answering import Answers, Several

output, shift = (sp.IndexedBase(name, real=True)[i] for name in ("y", "Delta"))
each = (i, 1, d)
P, Q = (sp.Product(formulas.laplace_density.subs({y: output, mu: m}), each) for m in (0, shift))
norm, gap = sp.Sum(abs(shift), each), abs(output - shift) - abs(output)
premises = [norm <= k * Delta_f, Eq(Delta_f / b, epsilon)]
facts = [rules.product_of_exponentials(P), rules.product_of_exponentials(Q)]
facts += [rules.sum_pointwise(side <= abs(shift), each) for side in (gap, -gap)]


def noisy(scale, shared=False):
    def release(totals, eps, size, rng):
        shape = (size, 1 if shared else len(totals))
        return totals + scale(len(totals), eps) * rng.laplace(size=shape)

    return release


ANSWERS = {
    "2.1": Answers(
        right=[
            0.5 + (1 - 1 / sp.sqrt(exp(epsilon))) / 2,
            1 - sp.Integral(epsilon / 2 * exp(-epsilon * y), (y, sp.Rational(1, 2), sp.oo)),
            (2 - sp.cosh(epsilon / 2) + sp.sinh(epsilon / 2)) / 2,
        ],
        wrong=[
            (exp(-epsilon / 2) / 2, "wrong guess"),
            (1 - exp(-epsilon / 2), "both directions"),
            (1 - exp(-epsilon) / 2, "how large"),
            (1 / (1 + exp(-epsilon)), "gives 0.731, where it should give 0.697"),
        ],
    ),
    "2.2": Answers(
        right=[pk.prove(exp(k * epsilon) >= Q / P, given=[premises, facts])],
        wrong=[
            (pk.Chain(P / Q, premises).le(exp(k * epsilon), using=facts), "must start at"),
            (pk.Chain(Q / P, premises).le(exp(2 * k * epsilon), using=facts), "must start at"),
            (pk.Chain(Q / P, premises), "proved nothing"),
            (pk.Chain(Q / P, premises).le(exp(norm / b), using=facts), "end at"),
            (
                pk.Chain(Q / P, [norm <= Delta_f, premises]).le(exp(k * epsilon), using=facts),
                "assumes",
            ),
            (pk.Chain(Q / P, exp(k * epsilon) >= Q / P).le(exp(k * epsilon)), "assumes"),
            (exp(k * epsilon) >= Q / P, "Chain itself"),
            (Step(exp(k * epsilon) >= Q / P, (), ()), "proved nothing"),
            (pk.prove(exp(k * epsilon) > 0), "proved nothing"),
            (
                pk.Chain(Q / P, premises).le(
                    exp(k * epsilon), using=Step(exp(k * epsilon) >= Q / P, (), ())
                ),
                "assumes",
            ),
        ],
    ),
    "2.3": Answers(
        right=[
            Several(epsilon / 0.5, [1, np.inf]),
            Several(2 * epsilon, (-sp.oo, sp.Rational(1, 2))),
            Several(2 * epsilon, (1000, 1001)),
        ],
        wrong=[
            (Several(epsilon, (-1, 0)), "gives 0.3, where"),
            (Several(2 * epsilon, (0, 0)), "probability 0"),
            (Several(2 * epsilon, (0, 1)), "which ε = 1 allows"),
            (Several(2 * epsilon, (-np.inf, np.inf)), "which ε = 1 allows"),
        ],
    ),
    "2.4": Answers(
        right=[lambda t, eps, size, rng: pk.Laplace(eps, len(t)).release([t] * size, rng)],
        wrong=[
            (noisy(lambda d, eps: 1 / eps), "its budget"),
            (noisy(lambda d, eps: np.sqrt(d) / eps), "its budget.*too little noise"),
            (noisy(lambda d, eps: 2 / eps), "its budget.*too little noise"),
            (noisy(lambda d, eps: 2 * d / eps), "2 times"),
            (noisy(lambda d, eps: d / eps, shared=True), "share noise"),
            (
                lambda t, eps, size, rng: (
                    t + rng.laplace(0, np.count_nonzero(t) / eps, (size, len(t)))
                ),
                r"\[0, 0\]",
            ),
            (
                lambda t, eps, size, rng: t + rng.laplace(0, len(set(t)) / eps, (size, len(t))),
                "too little noise",
            ),
            (noisy(lambda d, eps: max(d, 2) / eps), "d = 1"),
        ],
    ),
    "2.5": Answers(
        right=[Several(10 / np.sqrt(2), 140 / np.sqrt(2)), Several(6, 96)],
        wrong=[
            (Several(1, 80), "loss reaches 2"),
            (Several(81, 81), "count's noise"),
            (Several(2, 160), "total's noise"),
            (Several(7, 93.3), "reaches 1.0003,"),
        ],
    ),
}
