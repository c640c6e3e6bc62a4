"""The numbers of this lesson's homework problem, and its answers."""

from math import exp, floor, log, sqrt
from random import Random

from pckv_lib.classroom.marking.problems import Drawn, between, truthful


def problem(rng: Random) -> Drawn:
    epsilon, g, f = between(rng, 0.5, 2.5), rng.randint(2, 16), between(rng, 0.05, 0.4, 2)
    n, padding = 100 * rng.randint(20, 900), rng.randint(3, 8)
    p, q = truthful(epsilon, g), 1 / g
    variance = (f * p * (1 - p) + (1 - f) * q * (1 - q)) / (n * (p - q) ** 2)
    t, hit = floor(padding * exp(epsilon)) + rng.randint(2, 12), rng.randint(1, padding - 1)
    each = exp(epsilon) / (padding * exp(epsilon) + t - padding)
    answers = sqrt(variance), log(each * (t - hit) / (1 - hit * each))
    return dict(epsilon=epsilon, g=g, f=f, n=n, padding=padding, t=t, hit=hit), answers
