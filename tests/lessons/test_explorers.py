"""Every explorer of every lesson, at the ends of every control."""

import inspect
import itertools

import pytest

from pckv_lib.classroom.course import folders
from pckv_lib.classroom.widgets.explorer import Explorer


def explorer_functions():
    for number in folders.numbers():
        module = folders.module(number, "figures")
        for name, function in inspect.getmembers(module, inspect.isfunction):
            own = function.__module__.startswith(module.__package__) and not name.startswith("_")
            if own and inspect.signature(function).return_annotation is Explorer:
                yield pytest.param(function, id=f"lesson{number:02}-{name}")


def ends(control):
    """A slider's two ends, or all of a menu's options, as positions."""
    last = len(control.options) - 1
    return [0, last] if "Slider" in type(control).__name__ else list(range(last + 1))


def move(explorer, control, index):
    control.index = index
    if explorer.error:
        raise explorer.error


def test_every_lesson_has_an_explorer():
    found = {explorer.id.partition("-")[0] for explorer in explorer_functions()}
    assert found == {source.parent.name for source in folders.source_files()} != set()


@pytest.mark.parametrize("make", list(explorer_functions()))
def test_every_control_changes_the_picture_at_its_ends(make):
    explorer = make()
    assert len(explorer.alt) > 30
    assert any(make.__name__ + "(" in path.read_text("utf-8") for path in folders.source_files())
    opening = explorer.png
    for name, control in explorer.controls.items():
        start, pictures, redraws = control.index, set(), explorer.stage.full_redraws
        for index in ends(control):
            move(explorer, control, index)
            pictures.add(explorer.png)
        assert len(pictures) == len(ends(control)), f"{name} does not change the picture"
        move(explorer, control, start)
        assert explorer.png == opening, f"the picture depends on where {name} has been"
        if "Slider" in type(control).__name__:
            assert explorer.stage.full_redraws == redraws, f"{name} redraws the background"

    sliders = [c for c in explorer.controls.values() if "Slider" in type(c).__name__]
    assert any("ε" in slider.description for slider in sliders)
    for corner in itertools.product(*map(ends, sliders)):
        for slider, index in zip(sliders, corner, strict=True):
            move(explorer, slider, index)
        assert "nan" not in explorer.caption.lower().split()
