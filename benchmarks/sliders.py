"""From a key press on the ε slider to the new picture, in real JupyterLab, for every explorer.

    uv run python -m benchmarks.sliders [PART_OF_A_NAME]

The rival is `ipywidgets.interact` with the same controls, making the same figure anew with pyplot.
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

PRESSES = 10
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


def latency(lab: Lab, box: Any) -> float:
    """Median milliseconds over several presses, after two to warm up."""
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
    return median(laps[2:])


def main(only: str = "") -> None:
    ratios = []
    print("| explorer | ours (ms) | stock interact (ms) | ratio |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, jupyterlab(folder) as lab:
        for found in (found for found in explorer_functions() if only in found.id):
            (make,) = found.values
            ours = f"from {make.__module__} import {make.__name__} as make\nmake()"
            kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
            notebook = new_notebook(cells=[*map(new_code_cell, (ours, STOCK))], metadata=kernel)
            nbformat.write(notebook, Path(folder, f"{found.id}.ipynb"))
            lab.open(f"{found.id}.ipynb")
            if errors := lab.run_all():
                raise RuntimeError(errors)
            boxes = (lab.page.locator(name) for name in (".pckv-explorer", ".widget-interact"))
            fast, slow = (latency(lab, box) for box in boxes)
            ratios.append(slow / fast)
            print(f"| {found.id} | {fast:.0f} | {slow:.0f} | {ratios[-1]:.1f}× |", flush=True)
    print(f"\n{len(ratios)} explorers: median {median(ratios):.1f}×, least {min(ratios):.1f}×.")


if __name__ == "__main__":
    main(*sys.argv[1:2])
