import numpy as np
import sympy as sp

import pckv_lib as pk
from pckv_lib.theory.formulas import grr, oracle_variance
from pckv_lib.theory.symbols import d, epsilon, f, n, p, q
from tests.lessons.answering import Answers, Several
from tests.lessons.answering import grr as respond


def degree(spend=lambda e: e, least=16):
    def report(value, size, epsilon, rng):
        return respond(np.full(size, value >= least), spend(epsilon), 2, rng)

    def share(reports, epsilon):
        oracle = pk.GRR(spend(epsilon), 2)
        return (reports.mean() - oracle.q) / (oracle.p - oracle.q)

    return Several(report, share)


def signed_report(value, size, epsilon, rng):
    flip = rng.random(size) < 1 / (1 + np.exp(epsilon))
    return np.where(flip ^ (value > 15), 1, -1)


def signed_share(reports, epsilon):
    return (1 + reports.mean() / np.tanh(epsilon / 2)) / 2


def all_years(value, size, epsilon, rng):
    return respond(np.full(size, value - 6), epsilon, 15, rng)


def five_estimates(reports, epsilon):
    oracle = pk.GRR(epsilon, 15)
    return (np.mean(reports >= 10) - 5 * oracle.q) / (oracle.p - oracle.q)


def plain_grr(spend=lambda e: e):
    return lambda x, size, e, d, rng: respond(np.full(size, x), spend(e), d, rng)


def lies_below(missing):
    def sample(value, size, epsilon, d, rng):
        honest = rng.random(size) < pk.GRR(epsilon, d).p
        return np.where(honest, value, rng.integers(d - missing, size=size))

    return sample


def truthful_in_batches(value, size, *rest):
    reports = signed_report(value, size, *rest)
    return np.where(value == 17 and size > 1 and np.arange(size) % 2, 1, reports)


def bit_by(has_degree):
    return Several(lambda value, *rest: signed_report(16 * has_degree(value), *rest), signed_share)


ANSWERS = {
    "3.1": Answers(
        right=[1 - d * grr[q], grr[p] - grr[q], 1 / (1 + d / (sp.E**epsilon - 1))],
        wrong=[
            (grr[p], "spends 1.531"),
            (grr[q], "spends 0.614"),
            (sp.exp(epsilon), "probability"),
            (sp.tanh(epsilon / 2), "spends 1.4"),
        ],
    ),
    "3.2": Answers(
        right=[Several(signed_report, signed_share)],
        wrong=[
            (degree(lambda e: 2 * e), "its budget"),
            (degree(lambda e: e / 2), "noisier"),
            (degree(lambda e: 0.5), "noisier"),
            (Several(truthful_in_batches, signed_share), "17 years"),
            (degree(least=17), "biased"),
            (Several(degree()[0], lambda reports, epsilon: reports.mean()), "biased"),
            (
                Several(signed_report, lambda *given: max(signed_share(*given), 0)),
                "biased.* never negative",
            ),
            (Several(all_years, five_estimates), "noisier"),
            (
                bit_by(lambda years: years in (16, 18, 20)),
                "17 years, it averages 0 where it should average 1",
            ),
            (bit_by(lambda years: years >= 16 or years == 7), "7 years"),
            (Several(signed_report, lambda *given: signed_share(*given) + 0.001), "averages 0.001"),
            (
                Several(signed_report, lambda reports, eps: signed_share(reports[:10], eps)),
                "estimate from",
            ),
            (Several(lambda *given: signed_report(*given) / 2, signed_share), "whole number"),
        ],
    ),
    "3.3": Answers(
        right=[Several(np.int64(4), plain_grr())],
        wrong=[
            (Several(4, lies_below(1)), "its budget"),
            (Several(4, lies_below(0)), "its budget"),
            (Several(4, plain_grr(lambda e: e / 2)), "report is 0 too rarely"),
            (Several(0, plain_grr()), "anyone can send 0"),
            (Several(5, plain_grr()), "from 0 to 4"),
        ],
    ),
    "3.4": Answers(
        right=[
            oracle_variance + f * (1 - f) / n,
            ((q + f * (p - q)) / f - (q + f * (p - q)) ** 2 / f) * f / n / (q - p) ** 2,
        ],
        wrong=[
            (oracle_variance, "fixed users"),
            (f * (1 - f) / n, "gives 0.0021"),
            ((q + f * (p - q)) * (1 - q - f * (p - q)) / (n * (p - q)), "square"),
        ],
    ),
    "3.5": Answers(
        right=[1.65, sp.Rational(5, 3)],
        wrong=[
            (1.3, "too large"),
            (2, "5% smaller"),
            (0, "from 0.01"),
            (1.5, r"too large\. The variance depends on f"),
            (0.5, r"too large\.$"),
        ],
    ),
}
