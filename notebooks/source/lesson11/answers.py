import numpy as np
import sympy as sp

import pckv_lib as pk
from pckv_lib.theory.symbols import a, b, ell, f
from tests.lessons.answering import Answers, Several, grr

phi = sp.Symbol("phi")


def plain(size, users, epsilon, cap, rng):
    return grr(np.full(users, min(size, cap)), epsilon, cap + 1, rng)


def as_if_two_sizes(size, users, epsilon, cap, rng):
    truthful = rng.random(users) < np.exp(epsilon) / (np.exp(epsilon) + 1)
    own = min(size, cap)
    return np.where(truthful, own, (own + rng.integers(1, cap + 1, users)) % (cap + 1))


def uncapped(size, users, epsilon, cap, rng):
    truthful = rng.random(users) < np.expm1(epsilon) / (np.exp(epsilon) + cap)
    return np.where(truthful, size, rng.integers(cap + 1, size=users))


def half_budget(size, users, epsilon, cap, rng):
    return plain(size, users, epsilon / 2, cap, rng)


def wrapped(size, users, epsilon, cap, rng):
    return plain(size % (cap + 1), users, epsilon, cap, rng)


def by_hand(m, n, f):
    holder = m.b + (m.a - m.b) / m.padding
    variance = f * holder * (1 - holder) + (1 - f) * m.b * (1 - m.b)
    return 2 * m.padding / (m.a - m.b) * np.sqrt(variance / n)


ANSWERS = {
    "11.1": Answers(
        right=[ell * ((1 - phi) * (b + (a - b) * f / ell) + phi - b) / (a - b) - f],
        wrong=[
            (phi * ell * (1 - b) / (a - b), "no longer all"),
            (phi * ell * (1 - b) / (a - b) + (1 - phi) * f, "new expected estimate"),
            (phi * (ell - f), "perturb"),
            (phi / (a - b), "gives 0.167, where"),
        ],
    ),
    "11.2": Answers(
        right=[plain],
        wrong=[
            (as_if_two_sizes, "its budget"),
            (uncapped, "only possible values"),
            (half_budget, "too rarely"),
            (wrapped, "size 5 as if it were the size 0"),
            (
                lambda size, *rest: plain(max(size, 1), *rest),
                "size 0 as if it were the size 1",
            ),
        ],
    ),
    "11.3": Answers(
        right=[by_hand],
        wrong=[
            (lambda m, n, f: 1.96 * np.sqrt(f * (1 - f) / n), "too narrow"),
            (lambda m, n, f: 1.96 * np.sqrt(m.frequency_variance(n)), "ε = 6.*too narrow"),
            (lambda m, n, f: 1.96 * m.frequency_variance(n, f), "too narrow"),
            (lambda m, n, f: 1.0, "too wide"),
            (
                lambda m, n, f: 1.96 * np.sqrt(m.frequency_variance(n, f) + f * (1 - f) / n),
                "too wide",
            ),
            (lambda m, n, f: 1.96 * np.sqrt(m.frequency_variance(n, 0.55)), "too wide"),
        ],
    ),
    "11.4": Answers(
        right=[
            Several(0.9999, 2.75e6),
            Several(0.99992, 3_000_000),
            Several(1 - sp.Rational(1, 10**4), sp.Integer(2_900_000)),
        ],
        wrong=[
            (Several(0.95, 3_000_000), "nobody holds"),
            (Several(0.9999, 1_525_000), "real key"),
            (Several(0.9999, 10**8), "only 3 million"),
            (Several(99.99, 3_000_000), "between 0 and 1"),
        ],
    ),
    "11.5": Answers(
        right=[Several(pk.PCKVGRR(2, 10, 8), 1e5, 1), Several(pk.PCKVGRR(2, 10, 6), 95_000, 1)],
        wrong=[
            (Several(pk.PCKVGRR(2, 10, 7), 400_000, 4), "over the budget"),
            (Several(pk.PCKVGRR(2, 10, 7), 400_000, 1), "members send only"),
            (Several(pk.PCKVGRR(0.5, 10, 7), 400_000, 4), "close enough in only"),
            (Several(pk.PCKVGRR(2, 10, 2), 100_000, 1), "its bias is -0.0[89]"),
            (Several(pk.PCKVUE(2, 10, 6), 100_000, 1), "close enough in only"),
            (Several(pk.PCKVGRR.from_split(3.7, 0.1, 10, 7), 100_000, 1), "mean age"),
            (Several(pk.PCKVGRR, 100_000, 1), "must be a pk.PCKVUE"),
        ],
    ),
}
