"""The numbers of this lesson's homework problem, and its answers."""

from math import exp
from random import Random

from pckv_lib.classroom.marking.problems import Drawn, between


def problem(rng: Random) -> Drawn:
    shift = [rng.randint(1, 3), rng.randint(10, 30), rng.randint(40, 90)]
    scales = [between(rng, 2 * s, 6 * s, 1) for s in shift]
    y = [between(rng, -4, -0.1, 1), between(rng, 1, 0.4 * shift[1], 1), shift[2] + 5]
    loss = sum((abs(x - s) - abs(x)) / b for x, s, b in zip(y, shift, scales, strict=True))
    spent = shift[0] / scales[0] + shift[1] / scales[1]
    epsilon = between(rng, spent + 0.1, spent + 0.9, 2)
    numbers = dict(shift=tuple(shift), scales=tuple(scales), y=tuple(y), epsilon=epsilon)
    return numbers, (exp(loss), shift[2] / (epsilon - spent))
