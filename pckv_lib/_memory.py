"""Keeping work inside the memory there is."""

import os
from collections.abc import Iterator
from contextlib import suppress
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
import psutil

CHUNK_CELLS = 2**18
_CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def available() -> int:
    """Bytes this process can still use. On Binder the container's limit binds, not the host's."""
    limits = [os.environ.get("MEM_LIMIT", "")]  # JupyterHub sets this
    for path in _CONTAINER_LIMITS:
        with suppress(OSError):
            limits.append(Path(path).read_text().strip())
    used = psutil.Process().memory_info().rss
    left = [max(int(limit) - used, 0) for limit in limits if limit.isdigit()]
    return min([psutil.virtual_memory().available, *left])


def require(size: float, what: str, way_out: str) -> None:
    """Refuse at once if `size` bytes will not fit."""
    if size > 2**26 and size > (free := available()):
        raise ValueError(
            f"{what} would need {size / 1e9:,.1f} GB of memory, "
            f"and {free / 1e9:,.1f} GB is free; {way_out}"
        )


def for_reports(n: int, *width: int, dtype: Any = np.int64) -> np.ndarray:
    """An array for one report from each of n users, or a refusal at once if it will not fit."""
    way_out = "use simulate, which draws the same counts without making reports"
    require(n * prod(width) * np.dtype(dtype).itemsize, f"the reports of {n:,} users", way_out)
    return np.empty((n, *width), dtype)


def require_column(name: str, column: Any) -> None:
    """Refuse at once a column that is cheap to write, like range(10**12), but too long to hold."""
    if isinstance(column, range):  # whose len() may overflow, and whose entries become objects
        length, each = min((column.stop - column.start) // column.step, 10**30), 100
    else:
        length, each = len(column) if isinstance(column, list) else getattr(column, "size", 0), 8
    require(each * length, f"{name}, with {length:,} entries,", "pass fewer")


def chunks(rows: int, width: int = 1) -> Iterator[slice]:
    """Slices that cover `rows` rows, each small enough that its temporaries do not matter."""
    step = max(CHUNK_CELLS // width, 1)
    for start in range(0, rows, step):
        yield slice(start, min(start + step, rows))
