"""The numbers of this lesson's homework problem, and its answers."""

from random import Random

import numpy as np

from pckv_lib.classroom.marking.problems import Drawn, between


def problem(rng: Random) -> Drawn:
    padding, n = rng.randint(3, 6), 1000 * rng.randint(30, 90)
    sizes = [rng.randint(1, padding - 1), padding + rng.randint(1, 3), padding + rng.randint(4, 12)]
    holders = [10 * rng.randint(50, 600) for _ in sizes]
    values = [between(rng, low, high, 2) for low, high in ((0.5, 1), (0.2, 0.5), (0.01, 0.2))]
    seen = np.array(holders) * padding / np.maximum(sizes, padding)
    groups = zip(holders, sizes, values, strict=True)
    table = "\n".join("| {} | {} | {} |".format(*group) for group in groups)
    return dict(padding=padding, n=n, table=table), (seen.sum() / n, seen @ values / seen.sum())
