"""The numbers of this lesson's homework problem, and its answers."""

from math import exp, sqrt
from random import Random

from pckv_lib.lessons.lesson17.accounting import least_delta, two_counts

from pckv_lib.classroom.marking.problems import Drawn, between


def problem(rng: Random) -> Drawn:
    honest, colluding, companions = rng.randint(4, 8), rng.randint(2, 9), rng.randint(500, 9000)
    budget = between(rng, 0.8, 2, 2)
    promised, clone = between(rng, 0.05, budget / 2, 2), exp(-budget)
    slack = max(
        least_delta(*two_counts(k, honest - 1 - k, budget), promised) for k in range(honest)
    )
    numbers = dict(
        budget=budget,
        users=honest + colluding,
        colluding=colluding,
        promised=promised,
        companions=companions,
    )
    return numbers, (float(slack), sqrt(companions * clone * (1 - clone)))
