"""Tables for docs/performance.md: OLH's speed and memory; Collision's errors against PCKV's.

uv run --group bench python benchmarks/hashing.py speed
uv run python benchmarks/hashing.py errors [--clothing CSV]
"""

import argparse
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
from beyond import header, read, row

import pckv_lib as pk

KINDS = (pk.PCKVUE, pk.PCKVGRR, pk.Collision)


def speed() -> None:
    from mechanisms import by_reports, seconds
    from multi_freq_ldpy.pure_frequency_oracles.LH import LH_Aggregator_MI, LH_Client

    values = np.random.default_rng(0).integers(100, size=10**5)
    listed = values.tolist()
    ours = seconds(partial(by_reports, pk.OLH(1, 100), values))
    theirs = seconds(lambda: LH_Aggregator_MI([LH_Client(v, 100, 1) for v in listed], 100, 1), 1)
    print(f"OLH {ours:.3f} s, multi-freq-ldpy {theirs:.2f} s: {theirs / ours:.0f} times faster\n")
    header("d", "aggregate (s)", "its peak memory (MB)", "simulate (ms)")
    for d in 100, 1000, 10_000:
        m = pk.OLH(1, d)
        aggregate = partial(m.aggregate, m.perturb(values, 0))
        tracemalloc.start()
        aggregate()
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        simulate = 1000 * seconds(partial(m.simulate, values))
        row(f"{d:,}", f"{seconds(aggregate, 1):.2f}", f"{peak:.1f}", f"{simulate:.1f}")


def errors(clothing: Path | None) -> None:
    one_each = pk.datasets.synthetic(10**6, 100, rng=0)
    sets = pk.datasets.synthetic_sets(10**4, 1000, rng=0).resample(10**6, rng=0)
    cases = [("one pair each", one_each, 1, None), ("sets", sets, 8, 50)]
    cases += [("diagnoses", pk.datasets.diagnoses(), 6, None)]
    if clothing:
        cases += [("clothing", read(clothing, (1, 5)), 2, 50)]
    scores = "frequency: UE", "GRR", "Collision", "gain", "mean: UE", "GRR", "Collision", "gain"
    header("data", "d", "ℓ", "ε", *scores, "mean's floor")
    for name, data, padding, top in cases:
        for epsilon in 1, 4:
            cells = []
            for what, method in ("frequency", "baseline"), ("mean", "corrected"):
                grid = {"epsilon": epsilon, "padding": padding, "method": method}
                runs = pk.run_experiment(data, KINDS, grid, 20, top=top, rng=0, progress=False)
                mse = runs.groupby("mechanism", sort=False)[f"{what}_mse"].mean().tolist()
                cells += [*(f"{each:.2g}" for each in mse), f"**{min(mse[:2]) / mse[2]:.2f}**"]
            row(name, f"{data.d:,}", padding, epsilon, *cells, f"{runs.mean_floor.mean():.2g}")
    runs = pk.run_experiment(
        sets, KINDS, {"epsilon": 1, "padding": 8, "method": "baseline"}, 20, rng=0, progress=False
    )
    print("\nsets, all keys, ε = 1:", runs.groupby("mechanism").frequency_mse.mean().to_dict())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=["speed", "errors"])
    parser.add_argument("--clothing", type=Path, help="a file with the columns user, key and value")
    arguments = parser.parse_args()
    if arguments.table == "speed":
        speed()
    else:
        errors(arguments.clothing)
