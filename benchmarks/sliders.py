"""From a key press on the ε slider to the new picture, in real JupyterLab, for every explorer.

    uv run python -m benchmarks.sliders [PART_OF_A_NAME ...]

The rival is `ipywidgets.interact` with the same controls, making the same figure anew with pyplot.
The floor is a slider that changes only a caption: the trip to the kernel and back.
"""

import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from tests.browser.lab import Lab, jupyterlab
from tests.lessons.test_explorers import explorer_functions

ROUNDS, PRESSES = 3, 4
FLOOR = """
import pckv_lib as pk
from pckv_lib.classroom.widgets import controls

pk.Explorer(lambda fig: lambda epsilon: str(epsilon), height=0.1, epsilon=controls.epsilon())
"""
STOCK = """
import matplotlib.pyplot as plt
from ipywidgets import interact
from pckv_lib.classroom.widgets import style

twin = make()
for control in twin.controls.values():
    control.unobserve(twin._refresh, "value")

@interact(**twin.controls)
def stock(**values):
    fig = plt.figure(figsize=twin.stage.figure.get_size_inches(), layout="constrained")
    caption = twin.scene(fig)(**values)
    style.finish(fig)
    plt.show()
    print(caption)
"""
STOPWATCH = """box => {
    const before = box.querySelector('img');
    // A step may leave our picture as it was. The caption is sent after it, and ends the lap then.
    const caption = () => box.querySelector('[role=status]')?.textContent;
    const state = () => box.querySelector('img')?.src + caption();
    const old = state();
    window.lap = new Promise((done, fail) => box.addEventListener('keydown', event => {
        const poll = () => {
            const image = box.querySelector('img');
            const fresh = image && (image != before || state() != old);
            const shown = fresh && image.complete && image.naturalWidth;
            const lap = performance.now() - event.timeStamp;
            if (shown) done(lap);
            else if (lap > 60_000) fail(new Error('the key press changed nothing'));
            else setTimeout(poll, 2);
        };
        poll();
    }, {capture: true, once: true}));
}"""


def presses(lab: Lab, box: Any) -> list[float]:
    """The milliseconds of several presses, after two to warm up."""
    box.locator("img").wait_for()
    box.scroll_into_view_if_needed()
    handle = box.locator(".widget-slider", has_text="ε").first.locator(".noUi-handle")
    keys = ["ArrowLeft", "ArrowRight"]
    if float(handle.get_attribute("aria-valuenow")) == 0:
        keys.reverse()
    laps = []
    for press in range(PRESSES + 2):
        box.evaluate(STOPWATCH)
        handle.press(keys[press % 2])
        laps.append(lab.page.evaluate("window.lap"))
        lab.page.wait_for_timeout(150)
    return laps[2:]


def latencies(lab: Lab, boxes: list[Any]) -> list[float]:
    """Each box's median. They take turns, so that a busy moment slows them alike."""
    laps: list[list[float]] = [[] for _ in boxes]
    for _ in range(ROUNDS):
        for box, own in zip(boxes, laps, strict=True):
            own += presses(lab, box)
    return [median(own) for own in laps]


def main(*only: str) -> None:
    ratios = []
    print("| explorer | floor (ms) | ours (ms) | stock interact (ms) | ratio |")
    print("|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, jupyterlab(folder) as lab:
        for found in explorer_functions():
            if only and not any(part in found.id for part in only):
                continue
            (make,) = found.values
            ours = f"from {make.__module__} import {make.__name__} as make\nmake()"
            kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
            cells = [new_code_cell(source) for source in (FLOOR, ours, STOCK)]
            notebook = new_notebook(cells=cells, metadata=kernel)
            nbformat.write(notebook, Path(folder, f"{found.id}.ipynb"))
            lab.open(f"{found.id}.ipynb")
            if errors := lab.run_all():
                raise RuntimeError(errors)
            boxes = [*lab.explorers(), lab.page.locator(".widget-interact")]
            floor, fast, slow = latencies(lab, boxes)
            ratios.append(slow / fast)
            times = f"{floor:.0f} | {fast:.0f} | {slow:.0f}"
            print(f"| {found.id} | {times} | {ratios[-1]:.1f}× |", flush=True)
    print(f"\n{len(ratios)} explorers: median {median(ratios):.1f}×, least {min(ratios):.1f}×.")


if __name__ == "__main__":
    main(*sys.argv[1:])
