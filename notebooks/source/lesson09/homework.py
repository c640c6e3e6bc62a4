"""The numbers of this lesson's homework problem, and its answers."""

from random import Random
from statistics import pvariance

from pckv_lib.classroom.marking.problems import Drawn, between


def problem(rng: Random) -> Drawn:
    means = [between(rng, low, low + 0.2, 2) for low in (0.7, 0.5, 0.3, 0.1, -0.2)]
    few, many, n = rng.randint(2, 4), rng.randint(20, 50), 1000 * rng.randint(10, 90)
    lowest = pvariance(means)
    bias, noise = lowest * rng.uniform(0.1, 0.6), lowest * rng.uniform(2, 6)
    first, second = (round(bias + noise / repeats, 4) for repeats in (few, many))
    noise = (first - second) / (1 / few - 1 / many)  # again, from the scores as they are shown
    bias = first - noise / few
    numbers = dict(means=means, few=few, many=many, n=n, first=first, second=second)
    return numbers, (bias + noise, n * noise / (lowest - bias))
