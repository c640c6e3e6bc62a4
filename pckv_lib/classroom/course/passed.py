"""Which exercises a student has passed, read from the outputs in their saved notebooks."""

import re
from pathlib import Path

from nbformat import NotebookNode

from pckv_lib.classroom.course import sources
from pckv_lib.classroom.course.catalogues import LANGUAGES

_STATUS = {"✓": "passed", "✗": "not right yet", "○": "to do"}


def statuses(notebook: NotebookNode) -> dict[str, str]:
    """What each exercise's check said when it was last run. Nothing is run here."""
    found: dict[str, str] = {}
    for cell in sorted(notebook.cells, key=lambda cell: cell.get("execution_count") or 0):
        if label := sources.checked_label(cell):
            found.setdefault(label, "to do")
            for output in cell.outputs:
                text = output.get("data", {}).get("text/plain") or output.get("text")
                verdict = rf"^([✓✗○]) [^:\n]*{re.escape(label)}(?!\d)"
                if said := re.search(verdict, text or output.get("evalue", ""), re.M):
                    found[label] = _STATUS[said[1]]
                elif output.output_type == "error":
                    found[label] = "not right yet"
    labels = dict.fromkeys(filter(None, map(sources.checked_label, notebook.cells)))
    return {label: found[label] for label in labels}


def summary(folder: Path) -> str:
    """A line for each notebook in the folder that has exercises, then the total."""
    lines = {}
    everything: list[str] = []
    places = [folder, *(folder / language for language in LANGUAGES)]
    for path in [path for place in places for path in sorted(place.glob("*.ipynb"))]:
        name = path.relative_to(folder).with_suffix("").as_posix()
        try:
            found = statuses(sources.saved(path))
        except (OSError, ValueError):
            lines[name] = "could not be read"
            continue
        if found:
            everything += found.values()
            groups = {
                status: " ".join(label for label in found if found[label] == status)
                for status in _STATUS.values()
            }
            lines[name] = f"{list(found.values()).count('passed')} of {len(found)}   " + (
                "   ".join(f"{status}: {labels}" for status, labels in groups.items() if labels)
            )
    if not lines:
        raise ValueError(f"there are no lessons in {folder.resolve()}; name the folder with yours")
    width = max(map(len, lines))
    total = f"{everything.count('passed')} of {len(everything)} passed, as saved in"
    rows = [f"{name:{width}}  {line}" for name, line in lines.items()]
    return "\n".join([*rows, f"{total} {folder.resolve()}"])
