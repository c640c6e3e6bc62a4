"""The numbers of this lesson's homework problem, and its answers."""

from random import Random

from pckv_lib.classroom.marking.problems import Drawn, between, truthful


def problem(rng: Random) -> Drawn:
    f, m, epsilon = between(rng, 0.02, 0.2), between(rng, 0.3, 0.9), between(rng, 0.5, 1.5, 2)
    p, rounds = truthful(epsilon), rng.randint(3, 7)
    fake = (1 - f) * (1 - p) / (f * p + (1 - f) * (1 - p))
    answers = m * (1 - fake), m * (1 - fake**rounds)
    return dict(f=f, m=m, epsilon=epsilon, rounds=rounds), answers
