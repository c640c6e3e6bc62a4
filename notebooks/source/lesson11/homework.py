"""The numbers of this lesson's homework problem, and its answers."""

from math import sqrt
from random import Random
from statistics import NormalDist

from pckv_lib.classroom.marking.problems import Drawn, between


def problem(rng: Random) -> Drawn:
    b, f, target = between(rng, 0.1, 0.35), between(rng, 0.01, 0.05), between(rng, 0.1, 0.4, 2)
    padding, n, d = rng.randint(2, 8), 1000 * rng.randint(50, 900), 10 * rng.randint(5, 200)
    fakes = n * (target - f) / (padding * (1 - b) / (0.5 - b) - target)
    threshold = NormalDist().inv_cdf(1 - 0.05 / d) * padding * sqrt(b * (1 - b) / n) / (0.5 - b)
    return dict(b=b, f=f, target=target, padding=padding, n=n, d=d), (fakes, threshold)
