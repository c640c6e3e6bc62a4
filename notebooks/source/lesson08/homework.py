"""The numbers of this lesson's homework problem, and its answers."""

from math import exp, log
from random import Random

from pckv_lib.classroom.marking.problems import Drawn, between, truthful


def problem(rng: Random) -> Drawn:
    a, b, p = between(rng, 0.35, 0.7), between(rng, 0.1, 0.3), between(rng, 0.6, 0.92)
    unary = (2 * p * a / b) / min((1 - a) / (1 - b), 2 * (1 - p) * a / b)
    key, value, padding = between(rng, 0.5, 2), between(rng, 0.5, 2.5), rng.randint(3, 8)
    copies = rng.randint(2, padding - 1)
    share, keep = copies / padding, truthful(value)
    # A report's chance, over its chance for a user without that key.
    high, low = (share * 2 * exp(key) * sign + 1 - share for sign in (keep, 1 - keep))
    numbers = dict(a=a, b=b, p=p, key=key, value=value, padding=padding, copies=copies)
    return numbers, (log(unary), log(high / min(1, low)))
