import numpy as np
import sympy as sp

import pckv_lib as pk
from pckv_lib.theory.symbols import ell, f
from tests.lessons.answering import Answers

s, t, u, v = sp.symbols("s t u v")


def from_table(false_sign_kept=0.5, may_lie_truly=False, value_scale=1.0, key_scale=1.0):
    def perturb(key, sign, size, epsilon_key, epsilon_value, padded, rng):
        a = 1 / (1 + (padded - 1) * np.exp(-key_scale * epsilon_key))
        p = 1 / (1 + np.exp(-value_scale * epsilon_value))
        false = (1 - a) / (padded - (not may_lie_truly))
        table = np.tile([false * false_sign_kept, false * (1 - false_sign_kept)], (padded, 1))
        table[key] = may_lie_truly * table[key] + [a * p, a * (1 - p)]
        keys, flipped = np.divmod(rng.choice(2 * padded, size, p=table.ravel()), 2)
        return np.stack([keys, sign * (1 - 2 * flipped)], axis=1)

    return perturb


def by_matrix(divide=True, clip=True):
    def corrected(n1, n2, n, a, b, p, padding):
        frequency = np.clip(padding * ((n1 + n2) / n - b) / (a - b), 1 / n, 1)
        total = n * frequency / (padding if divide else 1)
        matrix = a * np.array([[p, 1 - p], [1 - p, p]]) - b / 2
        solved = np.linalg.solve(matrix, np.array([n1, n2]) - n * b / 2)
        up, down = np.clip(solved, 0, total) if clip else solved
        return [frequency, (up - down) / total]

    return corrected


def clips_the_mean(*args):
    frequency, mean = by_matrix(clip=False)(*args)
    return frequency, np.clip(mean, -1, 1)


class Boastful(pk.PCKVGRR):
    epsilon = 1.5


ANSWERS = {
    "7.1": Answers(
        right=[f * t * (ell - s) / s, f * (t * ell / s + 1 - t) - f],
        wrong=[
            (f * t * (1 - ell / s), "sign"),
            (f * (1 - t) + f * t * ell / s, "expectation"),
            (t * (ell / s - 1), "share of the frequency"),
            (-f * t, "gives -0.12, where"),
        ],
    ),
    "7.2": Answers(
        right=[from_table()],
        wrong=[
            (from_table(false_sign_kept=1.0), "its budget"),
            (from_table(false_sign_kept=0.6), "false key comes with the true sign too often"),
            (from_table(may_lie_truly=True), "key is true too often"),
            (from_table(value_scale=0.5), "sign flipped"),
            (from_table(key_scale=0.5), "key is true too rarely"),
            (lambda *args: from_table()(*args)[:, ::-1], "a key from 0"),
            (from_table(value_scale=1.01), "sign flipped too rarely"),
        ],
    ),
    "7.3": Answers(
        right=[
            by_matrix(),
            lambda *args: pk.KVEstimate(*by_matrix()(*args)),
            lambda *args: np.array(by_matrix()(*args)),
        ],
        wrong=[
            (by_matrix(divide=False), "ordinary key, your mean"),
            (by_matrix(clip=False), "negative, your mean"),
            (clips_the_mean, "below the background, your mean"),
            (lambda *args: by_matrix()(*args)[1], "two arrays"),
            (lambda n1, n2, n, *rest: by_matrix()(n1, n2, 10_000, *rest), "With ℓ = 1"),
        ],
    ),
    "7.4": Answers(
        right=[u + (v - u) * ell / (s + ell)],
        wrong=[
            ((u + v) / 2, "true mean"),
            ((ell * u + s * v) / (s + ell), "weights"),
            ((u + v * ell / s) / 2, "denominator"),
        ],
    ),
    "7.5": Answers(
        right=[pk.PCKVGRR(1.5, 10, 5), pk.PCKVGRR(1.5, 10, 7), pk.PCKVGRR(1.4, 10, 6, "tight")],
        wrong=[
            (pk.PCKVGRR(1.5, 10, 2), "bias"),
            (pk.PCKVGRR(1.5, 10, 10), "variance"),
            (pk.PCKVUE(1.5, 10, 6), "variance"),
            (pk.PCKVGRR(2, 10, 6), "over the budget"),
            (6, "Give a pk.PCKVUE"),
            (Boastful.from_split(5, 5, 10, 6), "Give a pk.PCKVUE"),
        ],
    ),
}
