import math

import numpy as np
import sympy as sp

import pckv_lib as pk
from tests.lessons.answering import Answers, Several

s, epsilon = sp.symbols("s epsilon")
p = 1 / (1 + sp.exp(-epsilon))


def flipping(chance):
    return lambda answer, size, eps, rng: answer ^ (rng.random(size) < chance(eps))


def lie_may_be_true(answer, size, eps, rng):
    honest = rng.random(size) < np.exp(eps) / (np.exp(eps) + 1)
    return np.where(honest, answer, rng.integers(2, size=size))


def bare_above_three(coins):
    def respond(answer, size, eps, rng):
        return answer ^ (coins(rng, size) < (eps <= 3) / (1 + np.exp(eps)))

    return respond


def lying_with(lie):
    def respond(answer, size, eps, rng):
        honest = np.exp(eps) / (np.exp(eps) + 1)
        return [answer if rng.random() < honest else lie(answer) for _ in range(size)]

    return respond


def careless(when, leak):
    """Right, except that `leak(reports, answer, rng)` spoils batches of the sizes in `when`."""

    def respond(answer, size, eps, rng):
        reports = answer ^ (rng.random(size) < 1 / (1 + np.exp(eps)))
        return leak(reports, answer, rng) if size in when else reports

    return respond


ANSWERS = {
    "0.1": Answers(
        right=[
            lying_with(lambda answer: 1 - answer),
            flipping(lambda eps: 1 / (1 + np.exp(eps))),
            lambda answer, size, eps, rng: pk.GRR(eps, 2).perturb([answer] * size, rng) == 1,
            lambda answer, size, eps, rng: [
                answer ^ (rng.random() * (1 + math.exp(eps)) < 1) for _ in range(size)
            ],
        ],
        wrong=[
            (lying_with(lambda answer: not answer), "infinite ε.* Its type gives it away"),
            (lying_with(lambda answer: 1.0 - answer), r"the report [01]\S* has.* Its type"),
            (bare_above_three(lambda rng, size: np.random.rand(size)), "outside `rng`"),  # noqa: NPY002
            (bare_above_three(lambda rng, size: rng.beta(1, 1, size)), "its budget is 4"),
            (lambda answer, size, eps, rng: [answer] * size + 1, "raised TypeError.* at `.*size"),
            (flipping(lambda eps: 1 / 4), "its budget"),
            (lie_may_be_true, "its budget"),
            (lambda answer, size, eps, rng: [answer ^ (rng.random() < 0.3)] * size, "its own"),
            (flipping(lambda eps: 1 / (1 + np.exp(eps / 2))), "0.562, where it should be 0.622"),
            (flipping(lambda eps: 1 / (1 + np.exp(-eps))), "as if it were a true 1"),
            (flipping(lambda eps: 1 / (1 + np.exp(1.001 * eps))), "spends ε = 1.001 when"),
            (
                flipping(lambda eps: 1 / (1 + np.exp(0.999 * eps))),
                "0.6223, where it should be 0.6225",
            ),
            (
                flipping(lambda eps: {0.5: 0.3775406687981454}.get(eps, 0.11920292202211755)),
                "its budget",
            ),
            (
                careless(
                    range(10, 10**9),
                    lambda reports, answer, rng: reports | answer,
                ),
                "Sampling shows",
            ),
            (
                careless(range(3, 10**9), lambda reports, answer, rng: np.r_[answer, reports[1:]]),
                "in report 1 of 5",
            ),
            (
                careless(range(3, 10**9), lambda reports, answer, rng: np.sort(reports)),
                "not independent",
            ),
            (careless([2], lambda reports, answer, rng: reports[[0, 0]]), "two independent"),
        ],
    ),
    "0.2": Answers(
        right=[
            s * p / (s * p + (1 - s) * (1 - p)),
            1 / (1 + (1 / s - 1) * sp.exp(-epsilon)),
            s / (1 - s) * np.e**epsilon / (1 + s / (1 - s) * np.e**epsilon),
        ],
        wrong=[
            (s * p, "divide"),
            (s / (1 - s) * p / (1 - p), "new odds"),
            (s * sp.exp(epsilon), "gives 0.272, where it should give 0.232"),
            (s * (1 - p) / (s * (1 - p) + (1 - s) * p), "report of no"),
            (s * p / (s * p + 1 - s), "odds"),
            (0.1 * p / (0.1 * p + 0.9 * (1 - p)), "not everywhere"),
        ],
    ),
    "0.3": Answers(
        right=[Several("No", sp.Rational(3, 4))],
        wrong=[
            (Several("yes", 0.75), "colleague is right"),
            (Several("no", 0.9), "more than a factor of 2"),
            (Several("no", 1), "giveaway"),
            (Several("no", 75), "between 0 and 1"),
            (Several("no", 2 / 3), "a larger one"),
            (Several("no", 0.7501), "probability 0.2499 "),
            (Several("no", 0.2), "more than a factor of 2"),
        ],
    ),
    "0.4": Answers(
        right=[Several(np.log(3), 7203), Several(1, np.int64(9000)), Several(sp.log(3), 8e3)],
        wrong=[
            (Several(1.1, 9000), "board objects"),
            (Several(np.log(2.5), 9000), "margin"),
            (Several(1, 10_000), "sponsor"),
            (Several(np.log(3), 7202), "margin is 2.0001 "),
            (Several(1.0987, 9000), "to 25.002%"),
            (Several(1, 8999.5), "whole number"),
        ],
    ),
}
