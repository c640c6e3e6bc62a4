"""What shuffled reports cost. The lesson shows these functions, and its figures call them."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from scipy.optimize import brentq
from scipy.signal import convolve

from pckv_lib._types import Floats, Ints

Pair = tuple[Floats, Floats]


def binomial(n: int, chance: float) -> tuple[Ints, Floats]:
    """The likely values of Bin(n, chance), and their probabilities."""
    mean, reach = n * chance, 10 * np.sqrt(n * chance * (1 - chance)) + 30
    j = np.arange(max(0, int(mean - reach)), min(n, int(mean + reach)) + 1)
    steps = (n - j[:-1]) / j[1:] * chance / (1 - chance)  # from each probability to the next
    weights = np.cumprod(np.append(1, steps))
    return j, weights / weights.sum()


def with_target(B: Floats, epsilon_0: float) -> Pair:
    """P and Q, from the distribution B of the others' count."""
    q = 1 / (np.exp(epsilon_0) + 1)
    return np.convolve(B, [q, 1 - q]), np.convolve(B, [1 - q, q])


def two_counts(ones: int, zeros: int, epsilon_0: float) -> Pair:
    """P and Q, when this many other users hold 1, and this many hold 0."""
    q = 1 / (np.exp(epsilon_0) + 1)
    from_ones = binomial(ones, q)[1][::-1]  # each of their lies is a 1 less
    from_zeros = binomial(zeros, q)[1]
    return with_target(convolve(from_ones, from_zeros).clip(0), epsilon_0)


def least_delta(P: Floats, Q: Floats, epsilon: float) -> float:
    """The sum of the excesses, in the worse direction."""
    t = np.exp(epsilon)
    return max(np.maximum(0, P - t * Q).sum(), np.maximum(0, Q - t * P).sum())


def least_epsilon(P: Floats, Q: Floats, delta: float = 1e-6) -> float:
    """The least ε at which this δ is enough."""
    if least_delta(P, Q, 0) <= delta:
        return 0.0
    return brentq(lambda epsilon: least_delta(P, Q, epsilon) - delta, 0, 30)


def every_k(n: int, epsilon_0: float) -> Iterator[Pair]:
    """One pair P, Q for each block of values of k. Together they cover every k."""
    width = max(1, n // 50)
    for low in range(0, (n - 1) // 2 + 1, width):
        high = low + width - 1
        yield two_counts(low, n - 1 - high, epsilon_0)


def guarantee(pairs: Iterable[Pair], delta: float = 1e-6) -> float:
    """An ε that is enough for all these pairs, rounded up."""
    worst = 0.0
    for P, Q in pairs:
        if least_delta(P, Q, worst) > delta:
            worst = least_epsilon(P, Q, delta)
    return np.ceil(worst * 1e5) / 1e5


def clones(n: int, epsilon_0: float) -> Iterator[Pair]:
    """One pair P, Q that covers every mechanism. It lists the outcomes (C, A), C by C."""
    parts = [
        with_target(chance * binomial(C, 1 / 2)[1], epsilon_0)
        for C, chance in zip(*binomial(n - 1, np.exp(-epsilon_0)), strict=True)
    ]
    yield np.concatenate([P for P, _ in parts]), np.concatenate([Q for _, Q in parts])


def largest_budget(
    cover: Callable[[int, float], Iterable[Pair]], n: int, epsilon: float, delta: float = 1e-6
) -> float:
    """The largest ε₀ below 16, to two decimals, at which all of cover(n, ε₀) keep the promise."""
    safe, unsafe = 0, 1600  # in hundredths
    while unsafe - safe > 1:
        middle = (safe + unsafe) // 2
        if all(least_delta(P, Q, epsilon) <= delta for P, Q in cover(n, middle / 100)):
            safe = middle
        else:
            unsafe = middle
    return safe / 100
