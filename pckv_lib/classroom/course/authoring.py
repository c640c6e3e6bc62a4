"""An instructor's own lesson, from its source to its notebooks and its assignment."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from pckv_lib.classroom.course import building, passed, sources
from pckv_lib.classroom.marking import grading


def publish(
    source: Path,
    folder: Path | None = None,
    course: Path | None = None,
    files: Sequence[Path] = (),
    force: bool = False,
) -> None:
    """Build all three, and put `files` beside each."""
    if source.suffix != ".py":
        raise ValueError(f"{source} must be a .py file, with cells that start with # %%")
    folder = folder or source.parent / "built"
    course = course or folder / "marks"
    try:
        notebooks = building.targets(source, folder)
        grading.assignment(sources.read(source))  # so that a fault is found before the run
    except SyntaxError as error:
        raise ValueError(f"{source}: {error.msg} in {error.text!r}") from None
    except UnicodeDecodeError:
        raise ValueError(f"{source} must be saved as UTF-8") from None
    path = course / grading.source_path(source.stem)
    if not force:
        building.refuse_edited([path])
    building.build(notebooks, force, files)
    building.write(grading.assignment(sources.read(source), next(iter(notebooks.values()))), path)
    grading.configure(course)
    print(path)
    for place in [*notebooks, path]:
        for file in files:
            if file.resolve().parent != place.resolve().parent:
                shutil.copyfile(file, place.with_name(file.name))
    *_, solved = notebooks.values()
    if failed := [label for label, said in passed.statuses(solved).items() if said != "passed"]:
        raise ValueError(f"the solution does not pass its own check in {', '.join(failed)}")
