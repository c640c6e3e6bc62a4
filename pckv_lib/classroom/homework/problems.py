"""A problem for each lesson. Each draws the numbers for `wording/NN.md`, and gives the answers.

The answers are to parts (a), (b) and so on. Each must be far from 0 and take thousands of values.
"""

from collections.abc import Callable
from math import comb, exp, floor, log, sqrt
from random import Random
from statistics import NormalDist, pvariance
from typing import Any

import numpy as np
from scipy.special import betaincinv, ndtr

Drawn = tuple[dict[str, Any], tuple[float, ...]]
PROBLEMS: dict[int, Callable[[Random], Drawn]] = {}
_quantile = NormalDist().inv_cdf


def problem(draw: Callable[[Random], Drawn]) -> Callable[[Random], Drawn]:
    """Register a function named lesson_NN."""
    PROBLEMS[int(draw.__name__[-2:])] = draw
    return draw


def _between(rng: Random, low: float, high: float, decimals: int = 3) -> float:
    return round(rng.uniform(low, high), decimals)


def _truthful(epsilon: float, d: int = 2) -> float:
    return exp(epsilon) / (exp(epsilon) + d - 1)


@problem
def lesson_00(rng: Random) -> Drawn:
    yes, no, prior = _between(rng, 0.6, 0.95), _between(rng, 0.05, 0.4), _between(rng, 0.1, 0.7)
    cost = log(max(yes / no, (1 - no) / (1 - yes)))
    belief = prior * (1 - yes) / (prior * (1 - yes) + (1 - prior) * (1 - no))
    return dict(yes=yes, no=no, prior=prior), (cost, belief)


@problem
def lesson_01(rng: Random) -> Drawn:
    rows, low, high = rng.randint(2, 9), -rng.randint(60, 200), rng.randint(10, 55)
    epsilon = _between(rng, 0.2, 1.5)
    faults = {"high": high, "(high - low)": high - low, "rows * high": rows * high}
    fault, sensitivity = rng.choice(list(faults)), rows * -low
    miss = round(sensitivity / epsilon * rng.uniform(0.5, 3))
    answers = epsilon * sensitivity / faults[fault], exp(-miss * epsilon / sensitivity)
    return dict(rows=rows, low=low, high=high, epsilon=epsilon, fault=fault, miss=miss), answers


@problem
def lesson_02(rng: Random) -> Drawn:
    shift = [rng.randint(1, 3), rng.randint(10, 30), rng.randint(40, 90)]
    scales = [_between(rng, 2 * s, 6 * s, 1) for s in shift]
    y = [_between(rng, -4, -0.1, 1), _between(rng, 1, 0.4 * shift[1], 1), shift[2] + 5]
    loss = sum((abs(x - s) - abs(x)) / b for x, s, b in zip(y, shift, scales, strict=True))
    spent = shift[0] / scales[0] + shift[1] / scales[1]
    epsilon = _between(rng, spent + 0.1, spent + 0.9, 2)
    numbers = dict(shift=tuple(shift), scales=tuple(scales), y=tuple(y), epsilon=epsilon)
    return numbers, (exp(loss), shift[2] / (epsilon - spent))


@problem
def lesson_03(rng: Random) -> Drawn:
    d, epsilon, f = rng.randint(4, 20), _between(rng, 0.5, 2.5), _between(rng, 0.3, 0.7)
    faults = [("d - 1", "d", d - 1, range(d)), ("d - 1", "1, d + 2", d - 1, range(1, d + 2))]
    faults += [("d - 3", "1, d", d - 3, range(1, d)), ("1", "1, d", 1, range(1, d))]
    others, steps, other_count, moves = rng.choice(faults)
    honest = _truthful(epsilon, other_count + 1)
    row = (1 - honest) * np.bincount(np.array(moves) % d) / len(moves)  # by distance moved
    row[0] += honest
    p = _truthful(epsilon, d)
    q, named = (1 - p) / (d - 1), f * row[0] + (1 - f) * (1 - row[0]) / (d - 1)
    answers = log(row.max() / row.min()), (named - q) / (p - q)
    return dict(d=d, epsilon=epsilon, f=f, others=others, steps=steps), answers


@problem
def lesson_04(rng: Random) -> Drawn:
    p, q, f = _between(rng, 0.55, 0.8), _between(rng, 0.05, 0.3), _between(rng, 0.05, 0.5, 2)
    faults = {"|=": p + q - p * q, "^=": p + q - 2 * p * q}
    fault, n = rng.choice(list(faults)), 100 * rng.randint(20, 900)
    own = faults[fault]
    variance = (f * own * (1 - own) + (1 - f) * q * (1 - q)) / (n * (own - q) ** 2)
    answers = log(own * (1 - q) / (q * (1 - own))), sqrt(variance)
    return dict(p=p, q=q, f=f, n=n, fault=fault), answers


@problem
def lesson_05(rng: Random) -> Drawn:
    b1, b2, b3 = rng.randint(4, 40), rng.randint(10, 90), rng.randint(200, 900)
    levels, hours, k = rng.randint(3, 8), rng.randint(40, 70), rng.randint(3, 6)
    each = _between(rng, 0.3, 1)
    total, p = _between(rng, each, (k - 1) * each, 2), _truthful(each)
    excess = [
        comb(k, j) * (p ** (k - j) * (1 - p) ** j - exp(total) * p**j * (1 - p) ** (k - j))
        for j in range(k + 1)
    ]
    answers = 2 / b1 + levels / b2 + 2 * hours / b3, sum(max(0, x) for x in excess)
    numbers = dict(b1=b1, b2=b2, b3=b3, levels=levels, hours=hours, k=k, each=each, total=total)
    return numbers, answers


@problem
def lesson_06(rng: Random) -> Drawn:
    f, m, epsilon = _between(rng, 0.02, 0.2), _between(rng, 0.3, 0.9), _between(rng, 0.5, 1.5, 2)
    p, rounds = _truthful(epsilon), rng.randint(3, 7)
    fake = (1 - f) * (1 - p) / (f * p + (1 - f) * (1 - p))
    answers = m * (1 - fake), m * (1 - fake**rounds)
    return dict(f=f, m=m, epsilon=epsilon, rounds=rounds), answers


@problem
def lesson_07(rng: Random) -> Drawn:
    padding, n = rng.randint(3, 6), 1000 * rng.randint(30, 90)
    sizes = [rng.randint(1, padding - 1), padding + rng.randint(1, 3), padding + rng.randint(4, 12)]
    holders = [10 * rng.randint(50, 600) for _ in sizes]
    values = [_between(rng, low, high, 2) for low, high in ((0.5, 1), (0.2, 0.5), (0.01, 0.2))]
    seen = np.array(holders) * padding / np.maximum(sizes, padding)
    groups = zip(holders, sizes, values, strict=True)
    table = "\n".join("| {} | {} | {} |".format(*group) for group in groups)
    return dict(padding=padding, n=n, table=table), (seen.sum() / n, seen @ values / seen.sum())


@problem
def lesson_08(rng: Random) -> Drawn:
    a, b, p = _between(rng, 0.35, 0.7), _between(rng, 0.1, 0.3), _between(rng, 0.6, 0.92)
    unary = (2 * p * a / b) / min((1 - a) / (1 - b), 2 * (1 - p) * a / b)
    key, value, padding = _between(rng, 0.5, 2), _between(rng, 0.5, 2.5), rng.randint(3, 8)
    copies = rng.randint(2, padding - 1)
    share, keep = copies / padding, _truthful(value)
    # A report's chance, over its chance for a user without that key.
    high, low = (share * 2 * exp(key) * sign + 1 - share for sign in (keep, 1 - keep))
    numbers = dict(a=a, b=b, p=p, key=key, value=value, padding=padding, copies=copies)
    return numbers, (log(unary), log(high / min(1, low)))


@problem
def lesson_09(rng: Random) -> Drawn:
    means = [_between(rng, low, low + 0.2, 2) for low in (0.7, 0.5, 0.3, 0.1, -0.2)]
    few, many, n = rng.randint(2, 4), rng.randint(20, 50), 1000 * rng.randint(10, 90)
    lowest = pvariance(means)
    bias, noise = lowest * rng.uniform(0.1, 0.6), lowest * rng.uniform(2, 6)
    first, second = (round(bias + noise / repeats, 4) for repeats in (few, many))
    noise = (first - second) / (1 / few - 1 / many)  # again, from the scores as they are shown
    bias = first - noise / few
    numbers = dict(means=means, few=few, many=many, n=n, first=first, second=second)
    return numbers, (bias + noise, n * noise / (lowest - bias))


@problem
def lesson_10(rng: Random) -> Drawn:
    d, epsilon, slip = rng.randint(3, 8), _between(rng, 0.5, 2), _between(rng, 0.02, 0.2)
    values = np.arange(d)
    faults = {"value == 0": values == 0, "value > 0": values > 0, "value % 2": values % 2}
    fault, p = rng.choice(list(faults)), _truthful(epsilon, d)
    slips = slip * faults[fault][:, None]
    channel = slips * np.eye(d) + (1 - slips) * np.where(np.eye(d), p, (1 - p) / (d - 1))
    trials, hits, other = 1000 * rng.randint(2, 50), rng.randint(300, 900), rng.randint(5, 90)
    low = betaincinv(hits, trials - hits + 1, 0.005)
    high = betaincinv(other + 1, trials - other, 0.995)
    numbers = dict(d=d, epsilon=epsilon, slip=slip, fault=fault)
    answers = log((channel.max(axis=0) / channel.min(axis=0)).max()), log(low / high)
    return numbers | dict(trials=trials, hits=hits, other=other), answers


@problem
def lesson_11(rng: Random) -> Drawn:
    b, f, target = _between(rng, 0.1, 0.35), _between(rng, 0.01, 0.05), _between(rng, 0.1, 0.4, 2)
    padding, n, d = rng.randint(2, 8), 1000 * rng.randint(50, 900), 10 * rng.randint(5, 200)
    fakes = n * (target - f) / (padding * (1 - b) / (0.5 - b) - target)
    threshold = _quantile(1 - 0.05 / d) * padding * sqrt(b * (1 - b) / n) / (0.5 - b)
    return dict(b=b, f=f, target=target, padding=padding, n=n, d=d), (fakes, threshold)


@problem
def lesson_12(rng: Random) -> Drawn:
    epsilon, g, f = _between(rng, 0.5, 2.5), rng.randint(2, 16), _between(rng, 0.05, 0.4, 2)
    n, padding = 100 * rng.randint(20, 900), rng.randint(3, 8)
    p, q = _truthful(epsilon, g), 1 / g
    variance = (f * p * (1 - p) + (1 - f) * q * (1 - q)) / (n * (p - q) ** 2)
    t, hit = floor(padding * exp(epsilon)) + rng.randint(2, 12), rng.randint(1, padding - 1)
    each = exp(epsilon) / (padding * exp(epsilon) + t - padding)
    answers = sqrt(variance), log(each * (t - hit) / (1 - hit * each))
    return dict(epsilon=epsilon, g=g, f=f, n=n, padding=padding, t=t, hit=hit), answers


@problem
def lesson_13(rng: Random) -> Drawn:
    d, k, epsilon = rng.randint(3, 30), rng.randint(4, 52), _between(rng, 0.5, 2, 2)
    sigma, alarms = round(sqrt(k * d) / rng.uniform(0.4, 1.5), 1), _between(rng, 0.01, 0.1)
    mu = sqrt(k * d) / sigma
    delta = ndtr(mu / 2 - epsilon / mu) - exp(epsilon) * ndtr(-mu / 2 - epsilon / mu)
    numbers = dict(d=d, k=k, epsilon=epsilon, sigma=sigma, alarms=alarms)
    return numbers, (delta, ndtr(_quantile(alarms) + mu))
