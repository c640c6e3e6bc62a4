"""The numbers of this lesson's homework problem, and its answers."""

from math import exp, sqrt, tanh
from random import Random

from pckv_lib.classroom.marking.problems import Drawn, between


def problem(rng: Random) -> Drawn:
    most, minutes = rng.randrange(120, 190, 10), rng.randint(10, 45)
    epsilon, n = between(rng, 0.8, 3, 2), rng.randrange(200, 900, 10)
    v, s = 2 * minutes / most - 1, exp(epsilon / 2)
    variance = v**2 / (s - 1) + (s + 3) / (3 * (s - 1) ** 2)
    numbers = dict(most=most, epsilon=epsilon, minutes=minutes, n=n)
    return numbers, ((1 + v * tanh(epsilon / 2)) / 2, most / 2 * sqrt(variance / n))
