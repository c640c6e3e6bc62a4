"""The numbers of this lesson's homework problem, and its answers."""

from math import log
from random import Random

import numpy as np
from scipy.special import betaincinv

from pckv_lib.classroom.marking.problems import Drawn, between, truthful


def problem(rng: Random) -> Drawn:
    d, epsilon, slip = rng.randint(3, 8), between(rng, 0.5, 2), between(rng, 0.02, 0.2)
    values = np.arange(d)
    faults = {"value == 0": values == 0, "value > 0": values > 0, "value % 2": values % 2}
    fault, p = rng.choice(list(faults)), truthful(epsilon, d)
    slips = slip * faults[fault][:, None]
    channel = slips * np.eye(d) + (1 - slips) * np.where(np.eye(d), p, (1 - p) / (d - 1))
    trials, hits, other = 1000 * rng.randint(2, 50), rng.randint(300, 900), rng.randint(5, 90)
    low = betaincinv(hits, trials - hits + 1, 0.005)
    high = betaincinv(other + 1, trials - other, 0.995)
    numbers = dict(d=d, epsilon=epsilon, slip=slip, fault=fault)
    answers = log((channel.max(axis=0) / channel.min(axis=0)).max()), log(low / high)
    return numbers | dict(trials=trials, hits=hits, other=other), answers
