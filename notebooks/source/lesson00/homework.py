"""The numbers of this lesson's homework problem, and its answers."""

from math import log
from random import Random

from pckv_lib.classroom.marking.problems import Drawn, between


def problem(rng: Random) -> Drawn:
    yes, no, prior = between(rng, 0.6, 0.95), between(rng, 0.05, 0.4), between(rng, 0.1, 0.7)
    cost = log(max(yes / no, (1 - no) / (1 - yes)))
    belief = prior * (1 - yes) / (prior * (1 - yes) + (1 - prior) * (1 - no))
    return dict(yes=yes, no=no, prior=prior), (cost, belief)
