"""The numbers of this lesson's homework problem, and its answers."""

from math import log, sqrt
from random import Random

from pckv_lib.classroom.marking.problems import Drawn, between


def problem(rng: Random) -> Drawn:
    p, q, f = between(rng, 0.55, 0.8), between(rng, 0.05, 0.3), between(rng, 0.05, 0.5, 2)
    faults = {"|=": p + q - p * q, "^=": p + q - 2 * p * q}
    fault, n = rng.choice(list(faults)), 100 * rng.randint(20, 900)
    own = faults[fault]
    variance = (f * own * (1 - own) + (1 - f) * q * (1 - q)) / (n * (own - q) ** 2)
    answers = log(own * (1 - q) / (q * (1 - own))), sqrt(variance)
    return dict(p=p, q=q, f=f, n=n, fault=fault), answers
