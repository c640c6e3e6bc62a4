"""The numbers of this lesson's homework problem, and its answers."""

from math import exp, sqrt
from random import Random
from statistics import NormalDist

from scipy.special import ndtr

from pckv_lib.classroom.marking.problems import Drawn, between


def problem(rng: Random) -> Drawn:
    d, k, epsilon = rng.randint(3, 30), rng.randint(4, 52), between(rng, 0.5, 2, 2)
    sigma, alarms = round(sqrt(k * d) / rng.uniform(0.4, 1.5), 1), between(rng, 0.01, 0.1)
    mu = sqrt(k * d) / sigma
    delta = ndtr(mu / 2 - epsilon / mu) - exp(epsilon) * ndtr(-mu / 2 - epsilon / mu)
    numbers = dict(d=d, k=k, epsilon=epsilon, sigma=sigma, alarms=alarms)
    return numbers, (delta, ndtr(NormalDist().inv_cdf(alarms) + mu))
