"""The numbers of this lesson's homework problem, and its answers."""

from math import comb, exp
from random import Random

from pckv_lib.classroom.marking.problems import Drawn, between, truthful


def problem(rng: Random) -> Drawn:
    b1, b2, b3 = rng.randint(4, 40), rng.randint(10, 90), rng.randint(200, 900)
    levels, hours, k = rng.randint(3, 8), rng.randint(40, 70), rng.randint(3, 6)
    each = between(rng, 0.3, 1)
    total, p = between(rng, each, (k - 1) * each, 2), truthful(each)
    excess = [
        comb(k, j) * (p ** (k - j) * (1 - p) ** j - exp(total) * p**j * (1 - p) ** (k - j))
        for j in range(k + 1)
    ]
    answers = 2 / b1 + levels / b2 + 2 * hours / b3, sum(max(0, x) for x in excess)
    numbers = dict(b1=b1, b2=b2, b3=b3, levels=levels, hours=hours, k=k, each=each, total=total)
    return numbers, answers
