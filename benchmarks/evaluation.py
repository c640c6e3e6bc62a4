"""The PCKV paper's comparison on a file of (user, key, value) rows, as a Markdown table.

python benchmarks/evaluation.py clothing.csv.gz --range 1 5 --duplicates mean
"""

import argparse

import pandas as pd

import pckv_lib as pk
from pckv_lib.analysis.experiments import paper_mechanisms
from pckv_lib.data.pairs import DUPLICATES


def markdown(results: pd.DataFrame) -> str:
    """Each MSE as its average ± the standard deviation over the repeats, and the floors."""
    epsilons = results.epsilon.unique()
    lines = [
        ["MSE of", "mechanism", *(f"ε = {epsilon:g}" for epsilon in epsilons)],
        ["---"] * (2 + len(epsilons)),
    ]
    for what, unit, label in (("frequency", 1e-6, "frequency, × 10⁻⁶"), ("mean", 1, "mean")):
        for name, runs in results.groupby("mechanism", sort=False):
            errors = (runs[f"{what}_mse"] / unit).groupby(runs.epsilon, sort=False)
            cells = [f"{rounded(own.mean())} ± {rounded(own.std(), 1)}" for _, own in errors]
            lines.append([label, name, *cells])
        floor = rounded(results[f"{what}_floor"].iloc[0] / unit)
        lines.append([label, "**best constant**", *[f"**{floor}**"] * len(epsilons)])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def rounded(number: float, digits: int = 2) -> str:
    """To a few significant digits."""
    return f"{float(f'{number:.{digits}g}'):,.10g}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("path", help="any file that pk.read_pairs reads")
    parser.add_argument("--range", type=float, nargs=2, default=(-1, 1), metavar=("LOW", "HIGH"))
    parser.add_argument("--duplicates", choices=DUPLICATES, default="error")
    parser.add_argument("--epsilon", type=float, nargs="+", default=[1, 2, 4, 6])
    parser.add_argument("--padding", type=int, default=2)
    parser.add_argument("--top", type=int, default=50, help="score this many most frequent keys")
    parser.add_argument("--repeats", type=int, default=20)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    try:
        data = pk.read_pairs(given.path, value_range=given.range, duplicates=given.duplicates)
        grid = {"epsilon": given.epsilon, "padding": given.padding}
        results = pk.run_experiment(
            data, paper_mechanisms(), grid, given.repeats, top=given.top, rng=given.seed
        )
    except (OSError, ValueError) as error:
        parser.error(str(error))
    print(repr(data), *data.notes, "", markdown(results), sep="\n")


if __name__ == "__main__":
    main()
