"""The numbers of this lesson's homework problem, and its answers."""

from itertools import accumulate
from math import sqrt
from random import Random

from pckv_lib.classroom.marking.problems import Drawn, between, truthful


def problem(rng: Random) -> Drawn:
    r, g, epsilon = rng.randint(4, 12), rng.randint(4, 9), between(rng, 1, 2.2, 2)
    n = r * 100 * rng.randint(10, 90)
    p, q = truthful(epsilon, g), 1 / g
    ranges = (0.55, 0.9), (0.35, 0.5), (0.26, 0.34), (0.005, 0.05), (-0.2, -0.02)
    falling = [between(rng, low, high) for low, high in ranges]
    c = max((total - 1) / m for m, total in enumerate(accumulate(falling), 1))
    numbers = dict(r=r, n=n, epsilon=epsilon, g=g, estimates=tuple(rng.sample(falling, 5)))
    return numbers, (sqrt(q * (1 - q) * r / n) / (p - q), falling[0] - c)
