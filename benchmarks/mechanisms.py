"""The mechanisms' speed: against multi-freq-ldpy, for one call, for your own, and as n and d grow.

uv run --group bench python benchmarks/mechanisms.py [peer] [calls] [own] [collect] [growth]
"""

import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

import numpy as np
from multi_freq_ldpy.pure_frequency_oracles.GRR import GRR_Aggregator_MI, GRR_Client
from multi_freq_ldpy.pure_frequency_oracles.UE import UE_Aggregator_MI, UE_Client

import pckv_lib as pk
from pckv_lib.mechanisms.grr import grr
from pckv_lib.mechanisms.pckv_grr import pckv_grr
from pckv_lib.mechanisms.pckv_ue import pckv_ue
from pckv_lib.mechanisms.unary import unary

EPSILON, N, D, RUNS = 1.0, 10**5, 100, 5
Work = Callable[[], Any]


def seconds(work: Work, repeats: int = 5) -> float:
    """The median processor time, after one run to warm up."""
    times = []
    for _ in range(repeats + 1):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return median(times[1:])


def by_reports(mechanism: Any, data: Any) -> Any:
    """Perturb, aggregate and estimate."""
    return mechanism.estimate(mechanism.aggregate(mechanism.perturb(data)))


def span(numbers: Any, form: str) -> str:
    """The least and the greatest."""
    return f"{min(numbers):{form}}–{max(numbers):{form}}"


def table(*columns: str, rows: dict[str, tuple[Work, Work]], unit: float = 1e3) -> None:
    """For each row, the times of two pieces of work, and the second divided by the first."""
    print(f"\n| work | {' | '.join(columns)} | ratio |\n|---|---|---|---|")
    for name, both in rows.items():
        first, second = unit * np.array([list(map(seconds, both)) for _ in range(RUNS)]).T
        times = f"{span(first, ',.2f')} | {span(second, ',.2f')}"
        print(f"| {name} | {times} | {span(second / first, ',.2f')}× |", flush=True)


def their_grr(values: list[int], d: int) -> Any:
    return GRR_Aggregator_MI([GRR_Client(v, d, EPSILON) for v in values], d, EPSILON)


def their_oue(values: list[int], d: int) -> Any:
    return UE_Aggregator_MI([UE_Client(v, d, EPSILON, True) for v in values], EPSILON)


def peer() -> None:
    rows: dict[str, tuple[Work, Work]] = {}
    for kind, theirs in (pk.GRR, their_grr), (pk.OUE, their_oue):
        for d in 10, 100, 1000:
            n = N // 10 if kind is pk.OUE and d == 1000 else N  # their reports would take 800 MB
            values = np.random.default_rng(0).integers(d, size=n)
            ours = partial(by_reports, kind(EPSILON, d), values)
            rows[f"{kind.__name__}, d = {d:,}"] = ours, partial(theirs, values.tolist(), d)
    table("ours (ms)", "multi-freq-ldpy (ms)", rows=rows)


def calls(times: int = 5000) -> None:
    def loop(function: Callable[..., Any], *arguments: Any) -> Work:
        return lambda: [function(*arguments) for _ in range(times)]

    rng, held = np.random.default_rng(0), [(3, 0.5), (7, -1.0)]
    g, u = pk.GRR(EPSILON, D), pk.OUE(EPSILON, D)
    kg, ku = pk.PCKVGRR(EPSILON, D, 2), pk.PCKVUE(EPSILON, D, 2)
    laplace, gaussian = pk.Laplace(EPSILON), pk.Gaussian(EPSILON, 1e-5)
    rows = {
        "Laplace.release": (loop(rng.laplace, 0.0, 1.0), loop(laplace.release, 5.0, rng)),
        "Gaussian.release": (loop(rng.normal, 0.0, 1.0), loop(gaussian.release, 5.0, rng)),
        "GRR.report": (loop(grr, 3, EPSILON, D, rng), loop(g.report, 3, rng)),
        "OUE.report": (loop(unary, 3, u.p, u.q, D, rng), loop(u.report, 3, rng)),
        "PCKVGRR.report": (loop(pckv_grr, held, kg.a, kg.p, D, 2, rng), loop(kg.report, held, rng)),
        "PCKVUE.report": (
            loop(pckv_ue, held, ku.a, ku.b, ku.p, D, 2, rng),
            loop(ku.report, held, rng),
        ),
    }
    table("numpy's draw, or the plain function (µs)", "ours (µs)", rows=rows, unit=1e6 / times)


class Mine(pk.GRR):
    """A user's own oracle, with about the cheapest `report` there is."""

    def report(self, value: int, rng: Any = None) -> int:
        return value if rng.random() < self.p else (value + int(rng.integers(1, self.d))) % self.d


class MineInBulk(Mine):
    """The same, with `perturb` in numpy."""

    report = Mine.report

    def perturb(self, data: Any, rng: Any = None) -> Any:
        lies = (data + rng.integers(1, self.d, len(data))) % self.d
        return np.where(rng.random(len(data)) < self.p, data, lies)


def own() -> None:
    rng = np.random.default_rng(0)
    values, mine, ours = rng.integers(D, size=N), Mine(EPSILON, D), pk.GRR(EPSILON, D)
    listed = values.tolist()
    rows: dict[str, tuple[Work, Work]] = {
        "report alone, against a bare loop over it": (
            lambda: [mine.report(value, rng) for value in listed],
            partial(mine.collect, values, rng),
        ),
        "with perturb, against our GRR's reports": (
            partial(by_reports, ours, values),
            partial(MineInBulk(EPSILON, D).collect, values, rng),
        ),
    }
    table("the other (ms)", "collect of your own oracle (ms)", rows=rows)


def collect() -> None:
    data, pckv = pk.datasets.synthetic(10**6, D, rng=0), pk.PCKVUE(EPSILON, D)
    keys = np.repeat(data.pair_keys, data.weights)
    users = pk.KVData.from_pairs(np.arange(data.n), keys, data.mean[keys])
    grouping = time.process_time()
    pckv.collect(users)
    grouping = time.process_time() - grouping
    both = partial(pckv.collect, users), partial(by_reports, pckv, users)
    table("collect (ms)", "per-user reports (ms)", rows={"PCKV-UE": both})
    print(f"\nThe first collect, which groups a million rows, took {grouping * 1e3:.0f} ms.")


def growth() -> None:
    def inputs(kind: Any, n: int, d: int) -> Any:
        if kind in (pk.GRR, pk.OUE):
            return np.random.default_rng(0).integers(d, size=n)
        return pk.datasets.synthetic(n, d, "uniform", rng=0)

    print(
        "\n| work | ms | at 10n | at 10d | peak memory / reports, at 10n |\n|---|---|---|---|---|"
    )
    sizes = [(N, D), (10 * N, D), (N, 10 * D)]
    for kind in (pk.GRR, pk.OUE, pk.PCKVUE, pk.PCKVGRR):
        cases = [(kind(EPSILON, d), inputs(kind, n, d)) for n, d in sizes]
        tracemalloc.start()
        result = cases[1][0].perturb(cases[1][1]).nbytes
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        paths: dict[str, tuple[Any, str]] = {"reports": (by_reports, f"{peak / result:.2f}")}
        if kind in (pk.PCKVUE, pk.PCKVGRR):
            paths["collect"] = (kind.collect, "")
        for name, (run, memory) in paths.items():
            base, more_n, more_d = (seconds(partial(run, *case), 5) for case in cases)
            print(
                f"| {kind.__name__} {name} | {base * 1e3:.2f} "
                f"| {more_n / base:.1f}× | {more_d / base:.1f}× | {memory} |"
            )
    billion = partial(pk.PCKVUE(EPSILON, D).collect, pk.datasets.synthetic(10**9, D, rng=0))
    print(f"\nPCKV-UE collect on a billion users took {seconds(billion) * 1e3:.2f} ms.")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (peer, calls, own, collect, growth)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
