"""The numbers of this lesson's homework problem, and its answers."""

from math import log
from random import Random

import numpy as np

from pckv_lib.classroom.marking.problems import Drawn, between, truthful


def problem(rng: Random) -> Drawn:
    d, epsilon, f = rng.randint(4, 20), between(rng, 0.5, 2.5), between(rng, 0.3, 0.7)
    faults = [("d - 1", "d", d - 1, range(d)), ("d - 1", "1, d + 2", d - 1, range(1, d + 2))]
    faults += [("d - 3", "1, d", d - 3, range(1, d)), ("1", "1, d", 1, range(1, d))]
    others, steps, other_count, moves = rng.choice(faults)
    honest = truthful(epsilon, other_count + 1)
    row = (1 - honest) * np.bincount(np.array(moves) % d) / len(moves)  # by distance moved
    row[0] += honest
    p = truthful(epsilon, d)
    q, named = (1 - p) / (d - 1), f * row[0] + (1 - f) * (1 - row[0]) / (d - 1)
    answers = log(row.max() / row.min()), (named - q) / (p - q)
    return dict(d=d, epsilon=epsilon, f=f, others=others, steps=steps), answers
