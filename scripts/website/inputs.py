"""The files that this process's drawing can depend on, so that a cache knows when it is stale."""

import sys
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path

from scripts.website import ROOT

_PACKAGES = ("matplotlib", "numpy", "pandas", "pillow", "scipy", "sympy")
_NOT_DATA = {".py", ".pyc", ".po", ".md", ".html", ".j2", ".css", ".js"}


def digest(*parts: bytes) -> str:
    """A short name for this content."""
    return sha256(b"\0".join(parts)).hexdigest()[:12]


def loaded() -> list[str]:
    """The library's and lessons' modules that have been imported, and any data in their folders.

    Code that was never imported has not run. Any process may list too much, but only one that has
    drawn a single lesson lists little enough to be useful.
    """
    modules = {
        Path(file)
        for name, module in list(sys.modules.items())
        if name.startswith(("pckv_lib", "scripts.website.flipbook", "scripts.website.finding"))
        and (file := getattr(module, "__file__", None))
    }
    beside = (
        file for folder in {module.parent for module in modules} for file in folder.rglob("*.*")
    )
    data = {file for file in beside if file.suffix not in _NOT_DATA}
    return sorted(str(file.relative_to(ROOT)) for file in modules | data)


def state(files: Iterable[str]) -> str:
    """Changes when one of these files does, or the version of a package that draws."""
    paths = (ROOT / file for file in files)
    return digest(_versions(), *(path.read_bytes() if path.is_file() else b"" for path in paths))


@cache
def _versions() -> bytes:
    return " ".join(map(version, _PACKAGES)).encode()
