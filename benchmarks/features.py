"""Every feature through each interface, on a small and a large input, in processor seconds (Linux).

python -m benchmarks.features [python] [notebook] [command] [site]
"""

import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import nbformat
import numpy as np
import pandas as pd
from nbclient import NotebookClient

import pckv_lib as pk
from pckv_lib.classroom.course import folders

ROOT = Path(__file__).parents[1]
Row = tuple[str, str, float, str, float]  # a feature, then each input with its time
CLOCK = "print(__import__('time').process_time())"
PEAK = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"


def seconds(work: Callable[[], Any]) -> float:
    """The processor time of this process and of those that it waits for."""

    def used() -> float:
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = used()
    work()
    return used() - start


def noisy_max(scores: tuple[int, ...], epsilon: float, rng: np.random.Generator) -> int:
    return int(np.argmax(np.array(scores) + rng.laplace(0, 2 / epsilon, len(scores))))


def in_python() -> Iterator[Row]:
    def population(n: int, d: int) -> Iterator[tuple[str, Callable[[], Any]]]:
        rng = np.random.default_rng(n)
        values, sets = rng.integers(d, size=n), pk.datasets.synthetic_sets(n, d, rng=rng)
        pairs = {"user": np.arange(n), "key": values, "value": rng.uniform(-1, 1, n).round(3)}
        pd.DataFrame(pairs).to_csv("pairs.csv", index=False)
        pckv = pk.PCKVGRR(2, d, 4)
        counts, grid = pckv.simulate(sets, rng), {"epsilon": [1, 2, 4]}
        yield "`synthetic_sets`", lambda: pk.datasets.synthetic_sets(n, d, rng=rng)
        yield "`read_pairs`", lambda: pk.read_pairs("pairs.csv")
        yield "Laplace's `release`", lambda: pk.Laplace(1).release(values, rng)
        for m in (pk.GRR(1, d), pk.OUE(1, d), pk.OLH(1, d)):
            name = type(m).__name__
            yield f"{name}: all reports", lambda m=m: m.aggregate(m.perturb(values, rng))
        for m in (pk.PCKVUE(2, d, 4), pckv, pk.Collision(2, d, 4), pk.PrivKVM(2, d, 3)):
            yield f"{type(m).__name__}: `collect`", lambda m=m: m.collect(sets, rng)
        yield "shrinkage", lambda: pckv.estimate(counts, method="shrinkage")
        yield "`intervals`", lambda: pckv.intervals(counts)
        yield "`choose_padding`", lambda: pk.choose_padding(sets, 2, rng=rng)
        yield "`plan`", lambda: pk.plan(0.01, epsilon=1, d=d, padding=4)
        yield "`run_experiment`", lambda: pk.run_experiment(values, [pk.GRR, pk.OUE], grid)

    def scores(n: int) -> list[tuple[int, ...]]:
        return [(0,) * n, (1,) * n, (1,) + (0,) * (n - 1), (0,) + (1,) * (n - 1)]

    for _, work in population(500, 7):  # so that no row pays for an import
        work()
    small = {name: seconds(work) for name, work in population(3000, 13)}
    for name, work in population(700_000, 700):
        yield name, "n = 3,000, d = 13", small[name], "n = 700,000, d = 700", seconds(work)

    sized: list[tuple[str, str, int, int, Callable[[int], Any]]] = [
        ("optimal `compose`", "k", 30, 300_000, lambda k: pk.compose(0.01, k, 1e-6, "optimal")),
        ("`audit` of PCKV-UE", "d", 2, 5, lambda d: pk.audit(pk.PCKVUE(1, d, 2))),
        ("`audit_sampler` of GRR", "d", 3, 30, lambda d: pk.audit_sampler(pk.GRR(1, d), rng=d)),
        ("`verify` of GRR", "d", 5, 130, lambda d: pk.verify(pk.GRR(1, d))),
        ("`verify` of noisy max", "queries", 3, 5, lambda n: pk.verify(noisy_max, scores(n))),
    ]
    for name, letter, few, many, run in sized:
        run(2)
        times = [seconds(lambda run=run, size=size: run(size)) for size in (few, many)]
        yield name, f"{letter} = {few:,}", times[0], f"{letter} = {many:,}", times[1]


def in_a_notebook() -> Iterator[Row]:
    """The quickest and the slowest lesson, each from a fresh kernel. All are listed on stderr."""
    set_up, whole, peak = {}, {}, {}
    for number, source in zip(folders.numbers(), folders.source_files(), strict=True):
        notebook = nbformat.read(folders.lessons_directory() / f"{source.stem}.ipynb", 4)
        first, *rest = [cell for cell in notebook.cells if cell.cell_type == "code"]
        probes = [nbformat.v4.new_code_cell(code) for code in (CLOCK, CLOCK, CLOCK, PEAK)]
        notebook.cells = [probes[0], first, probes[1], *rest, *probes[2:]]
        NotebookClient(notebook, store_widget_state=False).execute()
        start, ready, end, kibibytes = (float(probe.outputs[0].text) for probe in probes)
        name = f"lesson {number}"
        set_up[name], whole[name], peak[name] = ready - start, end - start, kibibytes * 1024 / 1e6
        print(f"{name}: {set_up[name]:.1f}, {whole[name]:.1f}, {peak[name]:.0f}", file=sys.stderr)
    for feature, found in (("set-up cell", set_up), ("Run All", whole), ("peak MB", peak)):
        least, most = min(found, key=found.__getitem__), max(found, key=found.__getitem__)
        yield feature, least, found[least], most, found[most]


def _timed(*command: Any, folder: Path = Path()) -> float:
    arguments = [sys.executable, *map(str, command)]
    return seconds(lambda: subprocess.run(arguments, cwd=folder, capture_output=True, check=True))


def at_the_command_line() -> Iterator[Row]:
    def kit(*words: Any) -> float:
        return _timed("-m", "pckv_lib.classroom.cli", *words)

    yield "`--help`", "the command", kit("--help"), "`build`", kit("build", "--help")
    start, chinese = ("start", "--no-launch"), ("--language", "zh")
    yield "`start`", "English", kit(*start, "a"), "Chinese", kit(*start, "b", *chinese)
    Path("one").mkdir()
    shutil.copy(min(Path("a").glob("*.ipynb")), "one")
    yield "`progress`", "one lesson", kit("progress", "one"), "all", kit("progress", "a")
    yield "`nbgrader`", "English", kit("nbgrader", "c"), "Chinese", kit("nbgrader", "d", *chinese)
    times = []
    for size in (23, 700):
        Path("class.txt").write_text("\n".join(f"s{student}" for student in range(size)))
        times.append(kit("homework", f"homework{size}", "class.txt"))
    yield "`homework`", "23 students", times[0], "700 students", times[1]
    short, *_, long = sorted(folders.source_files(), key=lambda source: source.stat().st_size)
    times = [kit("build", source.parent, "--to", "built") for source in (short, long)]
    yield "`build`", short.stem, times[0], long.stem, times[1]


def on_the_site() -> Iterator[Row]:
    build = "scripts/build_site.py"
    first = folders.source_files()[0].name[:2]
    _timed(build, folder=ROOT)
    one, every = _timed(build, "--only", first, folder=ROOT), _timed(build, folder=ROOT)
    yield "a preview, its frames cached", "one lesson", one, "all", every


INTERFACES = {
    "python": in_python,
    "notebook": in_a_notebook,
    "command": at_the_command_line,
    "site": on_the_site,
}

if __name__ == "__main__":
    print("| through | feature | small | seconds | large | seconds |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for interface in sys.argv[1:] or INTERFACES:
            for feature, small, quick, large, slow in INTERFACES[interface]():
                cells = interface, feature, small, f"{quick:.3g}", large, f"{slow:.3g}"
                print(f"| {' | '.join(cells)} |", flush=True)
