"""Which exercises a student has passed, read from the outputs in their saved notebooks.

Notebooks are read as plain JSON here, since nbformat takes seconds to import.
"""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pckv_lib.classroom.course.catalogues import LANGUAGES

Json = Mapping[str, Any]
_CHECK = re.compile(r"""^(?:print\()?pk\.check\(\s*["']([^"']+)["']""", re.M)
_STATUS = {"✓": "passed", "✗": "not right yet", "○": "to do"}
_NOT_RUN, _STOPPED = "not run", "not run, as an error stopped the run before them"


def checked_label(cell: Json) -> str | None:
    """The label of the exercise that the cell checks, if it checks one."""
    call = _CHECK.search("".join(cell["source"])) if cell["cell_type"] == "code" else None
    return call[1] if call else None


def statuses(notebook: Json) -> dict[str, str]:
    """What each exercise's check said when it was last run. Nothing is run here."""
    found: dict[str, str] = {}
    stopped = False
    for cell in notebook["cells"]:
        if label := checked_label(cell):  # Run All clears the cells that it does not reach
            found.setdefault(label, _STOPPED if stopped else _NOT_RUN)
        stopped |= any(output["output_type"] == "error" for output in cell.get("outputs", []))
    for cell in sorted(notebook["cells"], key=lambda cell: cell.get("execution_count") or 0):
        if label := checked_label(cell):
            for output in cell["outputs"]:
                text = output.get("data", {}).get("text/plain") or output.get("text")
                verdict = rf"^([✓✗○]) [^:\n]*{re.escape(label)}(?!\d)"
                if said := re.search(verdict, "".join(text or output.get("evalue", "")), re.M):
                    found[label] = _STATUS[said[1]]
                elif output["output_type"] == "error":
                    found[label] = "not right yet"
    return found


def summary(folder: Path) -> str:
    """A line for each notebook in the folder that has exercises, then the total."""
    lines = {}
    done: dict[tuple[str, str], bool] = {}  # an exercise counts once, in however many copies
    places = [folder, *(folder / language for language in LANGUAGES)]
    for path in [path for place in places for path in sorted(place.glob("*.ipynb"))]:
        name = path.relative_to(folder).with_suffix("").as_posix()
        try:
            notebook = json.loads(path.read_text("utf-8-sig", errors="replace"))
            found = statuses(notebook)
        except (OSError, ValueError, TypeError, LookupError, AttributeError):
            lines[name] = "could not be read"
            continue
        for label, status in found.items():
            # Numbers such as 3.1 are the course's, but two lecturers may choose the same label.
            opening = "".join(notebook["cells"][0]["source"])
            exercise = label, "" if re.fullmatch(r"\d+\.\d+", label) else opening
            done[exercise] = done.get(exercise, False) or status == "passed"
        if found:
            lines[name] = _line(found)
    if not lines:
        raise ValueError(f"there are no lessons in {folder.resolve()}; name the folder with yours")
    width = max(map(len, lines))
    rows = [f"{name:{width}}  {line}" for name, line in lines.items()]
    total = f"{sum(done.values())} of {len(done)} passed, as saved in {folder.resolve()}"
    return "\n".join([*rows, total])


def _line(found: Mapping[str, str]) -> str:
    parts = [f"{list(found.values()).count('passed')} of {len(found)}"]
    for status in (*_STATUS.values(), _NOT_RUN, _STOPPED):
        if labels := [label for label in found if found[label] == status]:
            parts.append(f"{status}: {' '.join(labels)}")
    return "   ".join(parts)
