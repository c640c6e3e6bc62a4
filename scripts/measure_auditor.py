"""Print what `pk.audit_sampler` finds at its defaults, on many seeds, for docs/performance.md."""

import argparse
from math import e

import numpy as np

import pckv_lib as pk
from pckv_lib.analysis.sampled_audit import Sampler
from pckv_lib.mechanisms.oracle import FrequencyOracle


def oracle(mechanism: FrequencyOracle) -> Sampler:
    """The sampler of a frequency oracle."""
    return lambda x, size, rng: mechanism.perturb(np.full(size, x), rng)


def laplace(scale: float) -> Sampler:
    """The sampler of a noisy count."""
    return lambda x, size, rng: x + rng.laplace(0, scale, size)


def slipping(chance: float) -> Sampler:
    """A noisy count that now and then gets no noise."""
    return lambda x, size, rng: x + rng.laplace(0, 1, size) * (rng.random(size) >= chance)


def main() -> None:
    """Print Markdown tables with a row for each sampler; all of them claim ε = 1."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100)
    runs, q = parser.parse_args().runs, 1 / (e + 1)
    careless = pk.GRR(1, 4).p * np.eye(4) + (1 - pk.GRR(1, 4).p) / 4
    oracles = {  # each fault has the distribution of a correct oracle with a larger budget
        "GRR": pk.GRR(1, 4),
        "OUE": pk.OUE(1, 4),
        "SUE with ε for each bit": pk.UE(1 - q, q, 4),
        "OUE, own bit not cleared": pk.UE((1 + q) / 2, q, 4),
        "GRR whose lie may be true": pk.GRR(pk.audit(careless).epsilon, 4),
    }
    cases = {name: (oracle(m), range(4), pk.audit(m).epsilon) for name, m in oracles.items()}
    for name, scale in ("Laplace", 1.0), ("Laplace, scale 20% too small", 0.8):
        cases[name] = (laplace(scale), range(2), 1 / scale)
    print("| sampler | true ε | least bound | median | greatest | above 1 |\n" + "|---" * 6 + "|")
    for name, (sample, inputs, true) in cases.items():
        found = [pk.audit_sampler(sample, inputs, rng=seed).epsilon_lower for seed in range(runs)]
        numbers = " | ".join(f"{x:.3f}" for x in (true, *np.quantile(found, [0, 0.5, 1])))
        print(f"| {name} | {numbers} | {sum(x > 1 for x in found)} of {runs} |")

    print("\n| no noise once in | expected hits | median bound | above 1 |\n" + "|---" * 4 + "|")
    for once_in in 2000, 4000, 5000, 7000, 10_000, 100_000:
        sample = slipping(1 / once_in)
        found = [pk.audit_sampler(sample, [0, 1], rng=seed).epsilon_lower for seed in range(runs)]
        caught = f"{sum(x > 1 for x in found)} of {runs}"
        print(f"| {once_in:,} | {200_000 / once_in:.0f} | {np.median(found):.2f} | {caught} |")


if __name__ == "__main__":
    main()
