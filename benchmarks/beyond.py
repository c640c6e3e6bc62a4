"""Private padding, shrinkage, intervals and the planner, measured against the truth.

`python benchmarks/beyond.py TABLE [--free-time CSV] [--clothing CSV] [--seed N]` prints a table of
docs/performance.md. Each file has the columns user, key and value.
"""

import argparse
import time
import tracemalloc
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import ndtri

import pckv_lib as pk
from pckv_lib._types import Floats
from pckv_lib.analysis.scores import scored_keys
from pckv_lib.data.kvdata import KVData
from pckv_lib.mechanisms.inference.predictions import frequency_variance
from pckv_lib.mechanisms.pckv import PCKV
from pckv_lib.mechanisms.sampling import sampling_chances

MECHANISMS = {"UE": pk.PCKVUE, "GRR": pk.PCKVGRR}
NORMAL = ndtri((np.arange(200) + 0.5) / 200)[:, None]
Real = dict[str, KVData]
Rng = np.random.Generator


def read(path: Path, value_range: tuple[int, int]) -> KVData:
    table = pd.read_csv(path)
    values = table.value.clip(*value_range)
    return KVData.from_pairs(table.user, table.key, values, value_range, duplicates="mean")


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells: object) -> None:
    row(*cells)
    print("|" + "---|" * len(cells))


def frequency_mse(m: PCKV, users: KVData, everyone: KVData) -> Floats:
    """The baseline's exact error over all keys and over the top 50, then Algorithm 4's."""
    chance = sampling_chances(users, m.padding)
    w, w2 = users.total_by_key(chance) / users.n, users.total_by_key(chance**2) / users.n
    variance, truth = frequency_variance(m, users.n, w, w2), everyone.frequency
    baseline = (m.padding * w - truth) ** 2 + variance
    clipped = np.clip(m.padding * w + np.sqrt(variance) * NORMAL, 1 / users.n, 1)
    return np.array(
        [
            baseline.mean(),
            baseline[scored_keys(everyone, 50)].mean(),
            np.mean((clipped - truth) ** 2),
        ]
    )


def padding(real: Real, rng: Rng, repeats: int = 40) -> None:
    """Error with the chosen ℓ on the remaining users, over that of the best ℓ on all users."""
    populations = {
        f"{tail} tail, n = {n:,}, d = {d}": pk.datasets.synthetic_sets(n, d, tail, size, rng)
        for tail, (n, d, size) in product(("light", "heavy"), [(10**5, 100, 3), (10**6, 40, 5)])
    }
    epsilons = (0.5, 1, 2, 4)
    header("data", "PCKV", *(f"ε = {e}" for e in epsilons), "Algorithm 4", "top 50", "90% rule")
    for name, data in (real | populations).items():
        data = replace(data, pair_values=0 * data.pair_values).grouped  # far fewer groups
        rule = np.searchsorted(np.cumsum(data.size_counts), 0.9 * data.n)
        for short, mechanism in MECHANISMS.items():
            ratios, rule_ratios = [], []
            for epsilon in epsilons:
                fixed = [
                    frequency_mse(mechanism(epsilon, data.d, ell), data, data)
                    for ell in range(1, min(data.sizes.max(), 100) + 1)
                ]
                best = np.min(fixed, axis=0)
                choices = (pk.choose_padding(data, epsilon, mechanism, rng) for _ in range(repeats))
                errors = [frequency_mse(c.mechanism, c.remaining, data) for c in choices]
                ratios.append(np.mean(errors, axis=0) / best)
                rule_ratios.append(fixed[rule - 1][0] / best[0])
            _, top_50, clipped = np.max(ratios, axis=0)
            cells = [*(ratio[0] for ratio in ratios), clipped, top_50, max(rule_ratios)]
            row(name, short, *(f"{cell:.2f}" for cell in cells))


def gains(
    draw: Callable[[], KVData], make: Callable[[int], PCKV], rng: Rng, repeats: int, keys: list[int]
) -> Floats:
    """Algorithm 4's MSE over shrinkage's: a (frequency, mean) row for each number of top keys."""
    total = np.zeros((2, len(keys), 2))
    for _ in range(repeats):
        data = draw()
        m = make(data.d)
        counts = m.simulate(data, rng)
        for errors, method in zip(total, ("corrected", "shrinkage"), strict=True):
            estimate = m.estimate(counts, method)
            misses = np.array([estimate.frequency - data.frequency, estimate.mean - data.mean])
            errors += [np.mean(misses[:, scored_keys(data, count)] ** 2, axis=1) for count in keys]
    return total[0] / total[1]


def gain_rows(
    names: Iterable[str],
    draw: Callable[[], KVData],
    ell: int,
    rng: Rng,
    repeats: int,
    keys: list[int],
) -> None:
    table = {
        short: np.array(
            [
                gains(draw, lambda d, e=e, kind=kind: kind(e, d, ell), rng, repeats, keys)
                for e in (0.5, 1, 2, 4, 6)
            ]
        )
        for short, kind in MECHANISMS.items()
    }
    for (index, name), (short, found) in product(enumerate(names), table.items()):
        cells = [np.exp(np.log(found[:3, index]).mean(axis=0)), *found[3:, index]]
        row(name, short, *(f"{frequency:,.2f} / {mean:.2f}" for frequency, mean in cells))


def shrinkage(real: Real, rng: Rng) -> None:
    """How many times lower the MSE is than Algorithm 4's, as frequency / mean."""
    header("data", "PCKV", "ε = 0.5, 1, 2", "ε = 4", "ε = 6")
    for kind, n, d, repeats in [
        ("gaussian", 10**5, 100, 200),
        ("gaussian", 10**4, 100, 50),
        ("gaussian", 10**6, 100, 50),
        ("gaussian", 10**5, 20, 100),
        ("gaussian", 10**5, 1000, 10),
        ("uniform", 10**5, 100, 50),
    ]:
        name = f"{kind}, n = {n:,}, d = {d:,}"
        draw = lambda n=n, d=d, kind=kind: pk.datasets.synthetic(n, d, kind, rng)  # noqa: E731
        gain_rows([name], draw, 1, rng, repeats, [d])
    data = real["diagnoses"]
    gain_rows(["diagnoses, ℓ = 4"], lambda: data, 4, rng, 100, [data.d])
    if clothing := real.get("clothing"):
        names = [f"clothing, ℓ = 2, {keys}" for keys in ("all keys", "top 50", "top 5")]
        gain_rows(names, lambda: clothing, 2, rng, 20, [clothing.d, 50, 5])


def intervals(real: Real, rng: Rng) -> None:
    """The share of 95% intervals that hold the truth, as frequency / mean (share detected)."""
    epsilons = (0.5, 2, 6)
    cases = {
        f"gaussian, n = {n:,}, d = 100": (pk.datasets.synthetic(n, 100, rng=rng), 1, 200)
        for n in (1000, 10**5, 10**7)
    }
    cases["diagnoses, ℓ = 10"] = (real["diagnoses"], 10, 400)
    cases["diagnoses, ℓ = 2 (truncated)"] = (real["diagnoses"], 2, 400)
    if "clothing" in real:
        cases["clothing, ℓ = 2 (truncated)"] = (real["clothing"], 2, 10)
    header("data", "PCKV", *(f"ε = {e}" for e in epsilons))
    for (name, (data, ell, repeats)), (short, kind) in product(cases.items(), MECHANISMS.items()):
        cells = []
        for m in (kind(epsilon, data.d, ell) for epsilon in epsilons):
            hits = np.zeros(3)
            for _ in range(repeats):
                found = m.intervals(m.simulate(data, rng))
                hits += [
                    np.mean(
                        (found.frequency_low <= data.frequency)
                        & (data.frequency <= found.frequency_high)
                    ),
                    np.mean((found.mean_low <= data.mean) & (data.mean <= found.mean_high)),
                    np.mean(found.detected),
                ]
            cells.append("{:.1f} / {:.1f} ({:.0f})".format(*100 * hits / repeats))
        row(name, short, *cells)


def together(_: Real, rng: Rng) -> None:
    """The share of 400 runs in which every key's interval holds, as frequency / mean."""
    data, m, hits = pk.datasets.synthetic(10**5, 5850, rng=rng), pk.PCKVGRR(2, 5850), np.zeros(2)
    for _ in range(400):
        found = m.intervals(m.simulate(data, rng), 1 - 0.05 / data.d)
        hits += [
            np.all(
                (found.frequency_low <= data.frequency) & (data.frequency <= found.frequency_high)
            ),
            not np.any((data.mean < found.mean_low) | (found.mean_high < data.mean)),
        ]
    print(f"All 5,850 at once, by {m!r}: {hits[0] / 4:.1f} / {hits[1] / 4:.1f}")


def one_key(n: int, d: int, frequency: float, mean: float) -> KVData:
    """n users, of whom this share hold key 0 with this value, and the rest hold nothing."""
    holders = max(round(n * frequency), 1)
    sizes, weights = np.array([1, 0]), np.array([holders, n - holders])
    return KVData(tuple(range(d)), sizes, weights, np.array([0]), np.array([mean]))


def plan(_: Real, rng: Rng, repeats: int = 2000) -> None:
    """The share of runs within the error, with as many users as a 95% plan asks for."""
    header("goal", "ε", "d", "ℓ", "PCKV", "users", "bits", "within the error (%)")
    for of, error, frequency, epsilon, d, ell in [
        ("frequency", 0.01, 0.2, 1, 100, 1),
        ("frequency", 0.02, 0.01, 8, 10, 1),
        ("mean", 0.3, 0.2, 4, 10, 4),
    ]:
        planned = pk.plan(error, epsilon, d, ell, of=of, frequency=frequency, collision=False)
        for option in planned.options:
            shares = []
            for mean in (0.0, 0.8) if of == "mean" else (0.0,):
                data = one_key(option.users, d, frequency, mean)
                runs = [getattr(option.mechanism.collect(data, rng), of)[0] for _ in range(repeats)]
                shares.append(f"{100 * np.mean(abs(runs - getattr(data, of)[0]) <= error):.1f}")
            goal = f"{of} ± {error}, f = {frequency}"
            users = f"{option.users:,}"
            row(goal, epsilon, d, ell, option.name[5:], users, option.bits, ", ".join(shares))


def cost(_: Real, rng: Rng) -> None:
    """CPU time and peak memory of one call of shrinkage."""
    header("d", "CPU time (ms)", "peak memory (MB)")
    for d, repeats in (100, 100), (5850, 3):
        m = pk.PCKVUE(2, d)
        counts = m.simulate(pk.datasets.synthetic(10**5, d, rng=rng), rng)
        tracemalloc.start()
        m.estimate(counts, "shrinkage")
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        start = time.process_time()
        for _run in range(repeats):
            m.estimate(counts, "shrinkage")
        row(f"{d:,}", f"{(time.process_time() - start) / repeats * 1e3:.1f}", f"{peak / 1e6:.0f}")


def main() -> None:
    every = (padding, shrinkage, intervals, together, plan, cost)
    tables = {table.__name__: table for table in every}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("--free-time", type=Path, help="minutes by activity, clipped to 0 to 360")
    parser.add_argument("--clothing", type=Path, help="ratings of garments, from 1 to 5")
    parser.add_argument("--seed", type=int, default=5850)
    args = parser.parse_args()
    real = {"diagnoses": pk.datasets.diagnoses()}
    if args.free_time:
        real["free time"] = read(args.free_time, (0, 360))
    if args.clothing:
        real["clothing"] = read(args.clothing, (1, 5))
    print(tables[args.table].__doc__, end="\n\n")
    tables[args.table](real, np.random.default_rng(args.seed))


if __name__ == "__main__":
    main()
