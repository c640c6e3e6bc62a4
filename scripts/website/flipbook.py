"""An explorer's frames, drawn by its own code and cached between builds."""

import json
import shutil
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from itertools import product
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

from ipywidgets import SelectionSlider
from nbformat import NotebookNode
from PIL import Image

from pckv_lib.classroom.widgets.controls import stops
from pckv_lib.classroom.widgets.explorer import Explorer
from scripts.website import BUILD, ROOT, finding, grid
from scripts.website.grid import Control

CACHE = BUILD / "frames"


class Flipbook(NamedTuple):
    """One explorer. `folder` holds NAME.webp for each name in `captions`."""

    folder: Path
    alt: str
    size: list[int]
    controls: list[Control]
    kept: list[list[int]]
    captions: dict[str, str]


def frame_name(setting: Sequence[int]) -> str:
    """A frame is named by the position of each control among all of its stops."""
    return "-".join(map(str, setting)) or "0"


def of_lesson(lesson: NotebookNode, full: bool, store: Path = CACHE) -> dict[int, Flipbook]:
    """Each explorer of an executed lesson, by its cell's position."""
    books = {}
    for position in finding.explorer_cells(lesson):
        code = finding.program(lesson.cells, position)
        folder = store / _library_digest() / digest(_library_digest().encode(), code.encode())
        text = grid.prose(lesson.cells, position) if full else None
        books[position] = _flipbook(code, folder, text)
    return books


def prune(store: Path = CACHE) -> None:
    """Delete the frames that another state of the library drew."""
    for folder in store.glob("*"):
        if folder.name != _library_digest():
            shutil.rmtree(folder)


def digest(*parts: bytes) -> str:
    """A short name for this content."""
    return sha256(b"\0".join(parts)).hexdigest()[:12]


@cache
def _library_digest() -> str:
    """Changes with whatever a frame depends on, apart from the lesson's own code."""
    code = [*(ROOT / "pckv_lib").rglob("*.*"), *ROOT.glob("notebooks/source/*/[a-z]*.py")]
    files = [*sorted(code), Path(__file__)]
    drawing = [file for file in files if not {"__pycache__", "languages"} & set(file.parts[-3:])]
    contents = [file.read_bytes() for file in drawing]
    versions = [version(name).encode() for name in ("matplotlib", "numpy", "pillow", "scipy")]
    return digest(*contents, *versions)


def _flipbook(code: str, folder: Path, text: str | None) -> Flipbook:
    """Draw the frames that the folder lacks: the full grid for this text, or else the coarse."""
    explorer, index = cache(lambda: finding.run(code)), folder / "index.json"
    known = json.loads(index.read_text()) if index.exists() else _describe(explorer())
    controls = [Control(*fields) for fields in known["controls"]]
    kept = grid.coarse(controls) if text is None else grid.full(controls, text)
    settings = {frame_name(setting): setting for setting in product(*kept)}
    folder.mkdir(parents=True, exist_ok=True)
    for name, setting in settings.items():
        if name not in known["captions"]:
            known["captions"][name] = _draw(explorer(), setting, folder / f"{name}.webp")
    index.write_text(json.dumps(known))
    captions = {name: known["captions"][name] for name in settings}
    return Flipbook(folder, known["alt"], known["size"], controls, kept, captions)


def _describe(explorer: Explorer) -> dict[str, Any]:
    controls = []
    for name, widget in explorer.controls.items():
        if not stops(widget):
            raise ValueError(f"the site needs a list of stops for the control {name!r}")
        labels, values = map(list, zip(*stops(widget), strict=True))
        slides = isinstance(widget, SelectionSlider) and all(isinstance(v, Real) for v in values)
        numbers = list(map(float, values)) if slides else []
        controls.append(Control(name, widget.description or name, labels, numbers, widget.index))
    size = explorer.stage.figure.canvas.get_width_height()
    return {"alt": explorer.alt, "size": list(size), "controls": controls, "captions": {}}


def _draw(explorer: Explorer, setting: Sequence[int], file: Path) -> str:
    """Save one frame, and return its caption."""
    pairs = zip(explorer.controls.items(), setting, strict=True)
    image, caption = explorer.stage.frame({name: stops(w)[at][1] for (name, w), at in pairs})
    # A plot has few colours. So this is smaller than lossy WebP, and its text stays sharp.
    palette = image.quantize(128, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    palette.save(file, lossless=True, method=1, quality=20)
    return caption
