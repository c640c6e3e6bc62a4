"""A text cell can hold the picture of the explorer above it, at another setting."""

from base64 import b64decode

import nbformat
import pytest

from pckv_lib.classroom.course import building, sources
from pckv_lib.classroom.marking import grading

EXPLORER = """\
import pckv_lib as pk

def scene(fig):
    ax = fig.subplots()
    ax.set(xlim=(0, 4), ylim=(0, 4))

    def draw(x, y):
        ax.plot([x], [y], "o")

    return draw

explorer = pk.Explorer(scene, x=[1, 2, 3], y=[1, 2, 3])
"""
TEXT = """
# %% [markdown]
# ![Right.](attachment:right.png "x=3") ![Up.](attachment:up.png "y=3")
"""


def test_each_picture_is_the_explorer_at_its_own_setting(tmp_path):
    source = tmp_path / "dot.py"
    source.write_text(f"# %%\n{EXPLORER}explorer\n{TEXT}")
    notebook = sources.read(source)
    building.execute(notebook)
    nbformat.validate(notebook)
    names = {}
    exec(EXPLORER, names)
    explorer = names["explorer"]
    _, text = notebook.cells
    stored = {name: b64decode(data["image/png"]) for name, data in text.attachments.items()}
    assert stored == {"right.png": explorer.still(x=3), "up.png": explorer.still(y=3)}
    assert stored["right.png"] != stored["up.png"] and explorer.values == {"x": 2, "y": 2}
    assert grading.assignment(sources.read(source), notebook).cells[1] == text


def test_a_picture_with_no_explorer_above_it_is_refused(tmp_path):
    source = tmp_path / "dot.py"
    source.write_text(f"# %%\n1 + 1\n{TEXT}")
    with pytest.raises(ValueError, match="must follow the cell that shows its explorer"):
        building.run(building.targets(source, tmp_path))
