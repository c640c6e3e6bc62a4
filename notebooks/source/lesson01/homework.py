"""The numbers of this lesson's homework problem, and its answers."""

from math import exp
from random import Random

from pckv_lib.classroom.marking.problems import Drawn, between


def problem(rng: Random) -> Drawn:
    rows, low, high = rng.randint(2, 9), -rng.randint(60, 200), rng.randint(10, 55)
    epsilon = between(rng, 0.2, 1.5)
    faults = {"high": high, "(high - low)": high - low, "rows * high": rows * high}
    fault, sensitivity = rng.choice(list(faults)), rows * -low
    miss = round(sensitivity / epsilon * rng.uniform(0.5, 3))
    answers = epsilon * sensitivity / faults[fault], exp(-miss * epsilon / sensitivity)
    return dict(rows=rows, low=low, high=high, epsilon=epsilon, fault=fault, miss=miss), answers
