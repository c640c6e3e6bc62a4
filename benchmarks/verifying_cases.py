"""The 33 mechanisms on which verifiers of privacy are usually judged, right ones and wrong ones.

`cases(n)` lists them for n queries. `private` says whether one costs at most ε on its inputs at
n = 3. The six sparse vectors are numbered as in Lyu, Su and Li (2017); their threshold is 0.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

Rng = np.random.Generator


class Case(NamedTuple):
    name: str
    report: Callable[..., Any]
    inputs: Sequence[Any]
    neighbours: Callable[[Any, Any], bool] | None
    private: bool
    epsilon: float | None = None
    delta: float = 0.0


def all_differ(x: Any, other: Any) -> bool:
    return max(abs(a - b) for a, b in zip(x, other, strict=True)) <= 1


def one_differs(x: Any, other: Any) -> bool:
    return sum(abs(a - b) for a, b in zip(x, other, strict=True)) <= 1


def adjacent(x: int, other: int) -> bool:
    return abs(x - other) == 1


def laplace(x: Any, epsilon: float, rng: Rng, scale: float = 1) -> Any:
    return np.array(x) + rng.laplace(0, scale / epsilon, np.shape(x))


def upside_down(x: Any, epsilon: float, rng: Rng) -> Any:
    return laplace(x, 1 / epsilon, rng)


def partial_sum(x: Any, epsilon: float, rng: Rng, scale: float = 1) -> Any:
    return laplace(sum(x), epsilon, rng, scale)


def prefix_sum(x: Any, epsilon: float, rng: Rng, scale: float = 1) -> Any:
    return np.cumsum(laplace(x, epsilon, rng, scale))


def clamped(x: int, epsilon: float, rng: Rng, scale: float = 1) -> Any:
    return min(max(laplace(x, epsilon, rng, scale), 0), 3)


def rounded(x: int, epsilon: float, rng: Rng, noisy: Any = laplace, scale: float = 1) -> int:
    return round(noisy(x, epsilon, rng, scale))


def noisy_max(
    x: Any,
    epsilon: float,
    rng: Rng,
    one_sided: bool = False,
    pick: Any = np.argmax,
    scale: float = 2,
) -> Any:
    noise = rng.exponential if one_sided else rng.laplace
    return pick(np.array(x) + noise(scale=scale / epsilon, size=len(x)))


def sparse_vector(
    x: Any,
    epsilon: float,
    rng: Rng,
    bar_scale: float = 2,
    scale: float = 4,
    stop_after: int | None = 1,
    redraw: bool = False,
    above: str = "yes",
) -> list[Any]:
    """`above` says what is answered over the threshold: "yes", "value", "gap" or "fresh"."""
    bar, answers, found = rng.laplace(0, bar_scale / epsilon), list[Any](), 0
    for query in x:
        noisy = query + rng.laplace(0, scale / epsilon) if scale else query
        if noisy < bar:
            answers.append(False)
            continue
        if above == "fresh":
            answers.append(query + rng.laplace(0, 3 / epsilon))
        else:
            answers.append({"yes": True, "value": noisy, "gap": noisy - bar}[above])
        if (found := found + 1) == stop_after:
            break
        if redraw:
            bar = rng.laplace(0, bar_scale / epsilon)
    return answers


def smart_sum(
    x: Any, epsilon: float, rng: Rng, scale: float = 1, noisy_blocks: bool = True
) -> list[Any]:
    """Running totals, which start afresh from each block of two."""
    totals, running = [], 0.0
    for i, query in enumerate(x):
        if i % 2 == 0:
            running += query + rng.laplace(0, scale / epsilon)
        else:
            running = x[i - 1] + query + (rng.laplace(0, scale / epsilon) if noisy_blocks else 0)
        totals.append(running)
    return totals


def one_time_rappor(
    x: int, epsilon: float, rng: Rng, bits: int = 4, hashes: int = 2, scale: float = 2
) -> Any:
    bloom = np.isin(np.arange(bits), [(x * hashes + j) % bits for j in range(hashes)])
    f, u = 2 / (np.exp(epsilon / (scale * hashes)) + 1), rng.random(bits)
    return np.where(u < f / 2, True, np.where(u < f, False, bloom))


def rappor(x: int, epsilon: float, rng: Rng, q: float = 0.55, scale: float = 2) -> Any:
    return rng.random(4) < np.where(one_time_rappor(x, epsilon, rng, scale=scale), q, 1 - q)


def geometric(x: int, epsilon: float, rng: Rng) -> Any:
    p = 1 - np.exp(-epsilon)
    return np.clip(x + rng.geometric(p) - rng.geometric(p), 0, 5)


def geometric_table(x: int, epsilon: float, rng: Rng, scale: float = 1) -> Any:
    a = np.exp(-epsilon / scale)
    chances = [a ** abs(y - x) * (1 if y in (0, 5) else 1 - a) / (1 + a) for y in range(6)]
    return rng.choice(6, p=chances)


def exponential(x: Any, epsilon: float, rng: Rng, scale: float = 2) -> Any:
    weights = np.exp(epsilon * np.array(x) / scale)
    return rng.choice(len(x), p=weights / weights.sum())


def gaussian(x: int, epsilon: float, rng: Rng, scale: float = 1) -> Any:
    return x + rng.normal(0, scale * math.sqrt(2 * math.log(1.25 / 1e-5)) / epsilon)


def cases(n: int = 3) -> list[Case]:
    queries = list(product((-1, 0, 1), repeat=n))
    each, one, counts = (queries, all_differ), (queries, one_differs), (range(4), adjacent)
    svt = partial(partial, sparse_vector)
    return [
        Case("laplace", laplace, *counts, True),
        Case("noisy max", noisy_max, *each, True),
        Case("noisy max, exponential", partial(noisy_max, one_sided=True), *each, True),
        Case("largest value", partial(noisy_max, pick=np.max), *each, False),
        Case(
            "the same, exponential", partial(noisy_max, one_sided=True, pick=np.max), *each, False
        ),
        Case("sparse vector 1", sparse_vector, *each, True),
        Case("sparse vector 2", svt(bar_scale=4, scale=8, stop_after=2, redraw=True), *each, True),
        Case("sparse vector 3", svt(scale=2, above="value"), *each, False),
        Case("sparse vector 4", svt(bar_scale=4, scale=4 / 3), *each, False),
        Case("sparse vector 5", svt(scale=0, stop_after=None), *each, False),
        Case("sparse vector 6", svt(scale=2, stop_after=None), *each, False),
        Case("numeric sparse vector", svt(bar_scale=3, scale=6, above="fresh"), *each, True),
        Case("sparse vector with gap", svt(above="gap"), *each, True),
        Case("sparse vector with value", svt(above="value"), *each, True),  # it leaks from n = 5
        Case("histogram", laplace, *one, True),
        Case("histogram, upside down", upside_down, *one, False),
        Case("partial sum", partial_sum, *one, True),
        Case("partial sum, half the noise", partial(partial_sum, scale=0.5), *one, False),
        Case("prefix sum", prefix_sum, *one, True),
        Case("smart sum", smart_sum, *one, False),
        Case("smart sum, twice the noise", partial(smart_sum, scale=2), *one, True),
        Case("smart sum, bare blocks", partial(smart_sum, noisy_blocks=False), *one, False),
        Case("one-time RAPPOR", one_time_rappor, [0, 1], None, True),
        Case("RAPPOR", rappor, [0, 1], None, True),
        Case("RAPPOR, 20 bits", partial(one_time_rappor, bits=20, hashes=4), [0, 1], None, True),
        Case("geometric", geometric, range(6), adjacent, True),
        Case("geometric, as a table", geometric_table, range(6), adjacent, True),
        Case("exponential mechanism", exponential, *each, True),
        Case("the same without its 2", partial(exponential, scale=1), *each, False),
        Case("clamped", clamped, *counts, True),
        Case("rounded", rounded, *counts, True),
        Case("clamped and rounded", partial(rounded, noisy=clamped), *counts, True),
        Case("gaussian", gaussian, *counts, True, 0.5, 1e-5),
    ]
