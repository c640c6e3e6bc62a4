import numpy as np
import sympy as sp

import pckv_lib as pk
from tests.lessons.answering import Answers, Several

L, U, r, n = sp.symbols("L U r n")


def summing(scale, clip=np.clip):
    def release(values, low, high, eps, size, rng):
        return rng.laplace(clip(values, low, high).sum(), scale(low, high, eps), size)

    return release


def largest(low, high, eps):
    return np.abs([low, high]).max() / eps


def library_sum(values, low, high, eps, size, rng):
    total = sum(min(max(value, low), high) for value in values)
    return pk.Laplace(eps, max(-low, high)).release([total] * size, rng)


def in_cents(*arguments):
    return summing(largest)(*arguments).round(2)


def one_at_a_time(values, low, high, eps, size, rng):
    total = np.clip(values, low, high).sum()
    return [pk.Laplace(eps, max(-low, high)).release(total, rng) for _ in range(size)]


def added_in_place(values, d, eps, size, rng):
    out = np.zeros((size, d)) + np.bincount(values, minlength=d)
    out += rng.laplace(0, 1 / eps, (size, d))
    return out


def bare_in_batches(values, low, high, eps, size, rng):
    noisy = summing(largest)(values, low, high, eps, size, rng)
    return np.where(rng.random(size) < 1e-12 * (size > 1), np.clip(values, low, high).sum(), noisy)


def counting(noise):
    def release(values, d, eps, size, rng):
        counts = np.array([np.sum(values == value) for value in range(d)])
        return counts + noise(counts, eps, (size, d), rng)

    return release


def scaled_by(sensitivity):
    def release(values, low, high, eps, size, rng):
        clipped = np.clip(values, low, high)
        return rng.laplace(clipped.sum(), sensitivity(clipped, low, high) / eps, size)

    return release


ANSWERS = {
    "1.1": Answers(
        right=[
            Several(r * sp.Max(abs(L), abs(U)), U / n - L / n),
            Several(U * r * 1.0, abs(L - U) / n),
        ],
        wrong=[
            (Several(U, (U - L) / n), "unit of privacy"),
            (Several(r * (U - L), (U - L) / n), "vanish"),
            (Several(r * U, U - L), "larger table"),
            (Several(r * U, U / n), "How far apart"),
            (
                Several(r * U + L, (U - L) / n),
                "The sum: At L = 2.* gives 23, where it should give 21",
            ),
        ],
    ),
    "1.2": Answers(
        right=[library_sum, in_cents, one_at_a_time],
        wrong=[
            (
                summing(lambda *args: largest(*args) / 2),
                "spends ε = 2 when its budget is 1.* 0.5 times what is needed",
            ),
            (bare_in_batches, "can be without noise"),
            (lambda *args: summing(largest)(*args).round(), "keep more digits|biased"),
            (summing(lambda *args: largest(*args) * 1.2), "too much noise.* 1.2 times"),
            (summing(lambda low, high, eps: (high - low) / eps), "low = 6.*its budget"),
            (summing(lambda low, high, eps: high / eps), "low = -8.*its budget"),
            (summing(largest, clip=lambda values, low, high: values), "its budget"),
            (summing(lambda *args: largest(*args) * 0.99), "too little noise.* 0.99 times"),
            (summing(lambda *args: largest(*args) * 1.01), "too much noise.* 1.01 times"),
            (
                scaled_by(lambda clipped, low, high: np.abs(clipped).max(initial=1)),
                "too little noise",
            ),
            (scaled_by(lambda clipped, low, high: max(-low, high, 1)), "low = -0.5.* 2 times"),
            (summing(largest, clip=lambda values, low, high: np.minimum(values, high)), "biased"),
        ],
    ),
    "1.3": Answers(
        right=[
            counting(lambda c, eps, s, rng: (rng.exponential(1, s) - rng.exponential(1, s)) / eps),
            added_in_place,
        ],
        wrong=[
            (counting(lambda c, eps, s, rng: rng.laplace(0, eps, s)), "its budget"),
            (counting(lambda c, eps, s, _: np.random.laplace(0, 0.98 / eps, s)), "outside `rng`"),  # noqa: NPY002
            (
                counting(lambda c, eps, s, rng: rng.laplace(0, 1 / eps, s) * (c > 0)),
                "without noise",
            ),
            (counting(lambda c, eps, s, rng: rng.laplace(0, len(c) / eps, s)), "3 times"),
            (counting(lambda c, eps, s, rng: rng.normal(0, 2**0.5 / eps, s)), "shape"),
            (counting(lambda c, eps, s, rng: rng.laplace(0, 1 / eps, (s[0], 1))), "share noise"),
            (
                counting(lambda c, eps, s, rng: np.maximum(rng.laplace(0, 1 / eps, s), -c)),
                "biased",
            ),
            (
                counting(lambda c, eps, s, rng: rng.laplace(0, 1 / eps, s) * c.any()),
                r"infinite ε.* the input \[\]",
            ),
        ],
    ),
    "1.4": Answers(
        right=[lambda count, b_count, pay, b_pay: round(pay - count * (b_pay / b_count), 2)],
        wrong=[
            (lambda count, b_count, pay, b_pay: pay - count, "not equal"),
            (lambda count, b_count, pay, b_pay: pay - count * b_count / b_pay, r"was [\d.]+\. How"),
            (lambda count, b_count, pay, b_pay: pay - count * 320 / b_count, "you returned"),
        ],
    ),
    "1.5": Answers(
        right=[Several(45, 0.5), Several(55, 0.5), Several(48.5, 0.48)],
        wrong=[
            (Several(80, 0.5), "Work on the noise"),
            (Several(30, 0.5), "Work on the bias"),
            (Several(50, 1), "at most 0.5"),
            (Several(50, 0.2), "No bound"),
            (Several(40, 0.5), "Work on the bias"),
        ],
    ),
}
