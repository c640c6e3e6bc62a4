"""An explorer's frames, drawn by its own code and cached between builds."""

import json
import shutil
from collections.abc import Sequence
from functools import cache
from itertools import product
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

from ipywidgets import SelectionSlider
from nbformat import NotebookNode
from PIL import Image

from pckv_lib.classroom.widgets.controls import stops
from pckv_lib.classroom.widgets.explorer import Explorer
from scripts.website import BUILD, finding, grid, inputs
from scripts.website.grid import Control

CACHE = BUILD / "frames"
Setting = Sequence[int]  # the position of each control among all of its stops


class Flipbook(NamedTuple):
    """One explorer. `folder` holds NAME.png for each name in `captions`.

    `version` changes whenever the frames may have, so that no browser shows old ones.
    """

    folder: Path
    version: str
    alt: str
    size: list[int]
    controls: list[Control]
    kept: list[list[int]]
    captions: dict[str, str]


def frame_name(setting: Setting) -> str:
    """As in "3-0"."""
    return "-".join(map(str, setting)) or "0"


def of_lesson(lesson: NotebookNode, full: bool, store: Path) -> dict[int, Flipbook]:
    """Each explorer of an executed lesson, by its cell's position. `store` is this lesson's own."""
    books = {}
    for position in finding.explorer_cells(lesson):
        code = finding.program(lesson.cells, position)
        text = grid.prose(lesson.cells, position) if full else None
        books[position] = _flipbook(code, store / inputs.digest(code.encode()), text)
    for unused in set(store.glob("*")) - {book.folder for book in books.values()}:
        shutil.rmtree(unused)
    return books


def _flipbook(code: str, folder: Path, text: str | None) -> Flipbook:
    """Draw the frames that the folder lacks: the full grid for this text, or else the coarse."""
    explorer, index = cache(lambda: finding.run(code)), folder / "index.json"
    known = json.loads(index.read_text()) if index.exists() else {}
    if not known or known["state"] != inputs.state(known["inputs"]):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        known = _describe(explorer())
    controls = [Control(*fields) for fields in known["controls"]]
    kept = grid.coarse(controls) if text is None else grid.full(controls, text)
    settings = {frame_name(setting): setting for setting in product(*kept)}
    if missing := [at for name, at in settings.items() if name not in known["captions"]]:
        for setting in _in_quick_order(explorer(), missing):
            name = frame_name(setting)
            known["captions"][name] = _draw(explorer(), setting, folder / f"{name}.png")
        files = sorted({*known["inputs"], *inputs.loaded()})
        known |= {"inputs": files, "state": inputs.state(files)}
        index.write_text(json.dumps(known))
    captions = {name: known["captions"][name] for name in settings}
    version = inputs.digest(code.encode(), known["state"].encode())
    return Flipbook(folder, version, known["alt"], known["size"], controls, kept, captions)


def _in_quick_order(explorer: Explorer, settings: list[Setting]) -> list[Setting]:
    """The settings, so that a control that changes the background moves as seldom as may be."""
    at, slow = list(settings[0]), []
    _frame(explorer, at)
    for control, stop in enumerate(settings[-1]):
        at[control], before = stop, explorer.stage.full_redraws
        _frame(explorer, at)
        if explorer.stage.full_redraws > before:
            slow.append(control)
    return sorted(settings, key=lambda setting: [setting[control] for control in slow])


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
    return {
        "alt": explorer.alt,
        "size": list(size),
        "controls": controls,
        "captions": {},
        "inputs": [],
    }


def _frame(explorer: Explorer, setting: Setting) -> tuple[Image.Image, str]:
    pairs = zip(explorer.controls.items(), setting, strict=True)
    return explorer.stage.frame({name: stops(widget)[at][1] for (name, widget), at in pairs})


def _draw(explorer: Explorer, setting: Setting, file: Path) -> str:
    """Save one frame, and return its caption."""
    image, caption = _frame(explorer, setting)
    # A plot has few colours. Lossless WebP would be a fifth smaller, and twice as slow to write.
    palette = image.quantize(128, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
    palette.save(file)
    return caption
