"""`read_pairs` against `pandas.read_csv` followed by `KVData.from_pairs`, in one run.

`python benchmarks/reading.py [ROWS]`. Each time is the best of three, in processor seconds. The
memory is the peak that Python and numpy allocate while the file is read.
"""

import argparse
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import pckv_lib as pk

RANGE = (0, 5)


def tables(rows: int) -> Iterator[tuple[str, pd.DataFrame, dict[str, Any]]]:
    """A name, a table, and how it is saved."""
    rng, row = np.random.default_rng(0), np.arange(rows)
    keys = row % 144 * 187 + rng.integers(187, size=rows)
    stars = rng.integers(1, 11, rows) / 2
    ratings = pd.DataFrame({"user": row // 144, "item": keys, "rating": stars, "time": 10**9 + row})
    yield "like MovieLens", ratings, {}
    measured = ratings.assign(rating=rng.uniform(*RANGE, rows))
    yield "semicolons, all values distinct", measured, {"sep": ";", "decimal": ","}
    worded = ratings.assign(user=[f"u{i // 5}" for i in row], item=[f"tea, no. {k}" for k in keys])
    yield "text labels, quoted commas", worded, {}
    yield "one row for each user", ratings.assign(user=rng.permutation(rows)), {}


def from_frame(frame: pd.DataFrame) -> pk.KVData:
    return pk.KVData.from_pairs(frame.user, frame.item, frame.rating, RANGE)


def from_file(path: Path, saved: dict[str, Any]) -> pk.KVData:
    return from_frame(pd.read_csv(path, **saved))


def seconds(*readers: Callable[[], pk.KVData]) -> list[float]:
    """The readers take turns, and must agree."""
    times, found = [], []
    for read in readers * 3:
        start = time.process_time()
        data = read()
        times.append(time.process_time() - start)
        found.append((data.n, data.keys, data.mean.round(9).tolist()))
    assert found[0] == found[1]
    return np.reshape(times, (3, -1)).min(axis=0).tolist()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="?", type=int, default=10**6)
    rows = parser.parse_args().rows
    print(f"{'':32}  file s  ratio  DataFrame s  ratio  bytes/row")
    with tempfile.TemporaryDirectory() as folder:
        path, read = Path(folder, "table.csv"), partial(pk.read_pairs, value_range=RANGE)
        for name, frame, saved in tables(rows):
            frame.to_csv(path, index=False, **saved)
            file, file_peer = seconds(partial(read, path), partial(from_file, path, saved))
            held, held_peer = seconds(partial(read, frame), partial(from_frame, frame))
            tracemalloc.start()
            read(path)
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            print(
                f"{name:32} {file:7.2f} {file / file_peer:6.1f} {held:12.2f} "
                f"{held / held_peer:6.1f} {peak / rows:10.0f}"
            )


if __name__ == "__main__":
    main()
