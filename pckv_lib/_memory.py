"""Keeping work inside the memory there is."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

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


def require_reports(n: int, bytes_each: int) -> None:
    """Refuse at once if one report for each of n users will not fit."""
    require(
        n * bytes_each,
        f"the reports of {n:,} users",
        "use simulate, which draws the same counts without making reports",
    )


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
