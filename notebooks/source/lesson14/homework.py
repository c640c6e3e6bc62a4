"""The numbers of this lesson's homework problem, and its answers."""

from math import exp, log
from random import Random

from pckv_lib.classroom.marking.problems import Drawn, between


def problem(rng: Random) -> Drawn:
    most, epsilon = rng.randint(2, 5), between(rng, 0.4, 1.4, 2)
    scores = rng.sample(range(20, 20 + 5 * most), 4)
    weights = [exp(epsilon * score / (2 * most)) for score in scores]
    least = min(weights) / sum(weights)
    loss = -log(least + (1 - least) * exp(-epsilon))
    numbers = dict(scores=tuple(scores), most=most, epsilon=epsilon)
    return numbers, (max(weights) / sum(weights), loss)
