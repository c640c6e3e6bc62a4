"""Building a lesson source into executed student and solution notebooks."""

import hashlib
import json
import re
import tempfile
import time
from collections.abc import Iterable, Mapping
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from pckv_lib.classroom import reopening
from pckv_lib.classroom._storing import write_whole
from pckv_lib.classroom.course import passed, sources

# ![alt text](attachment:NAME.png "d=8") in a text cell shows the explorer above it at d = 8.
_PICTURE = re.compile(r'\]\(attachment:([\w-]+\.png)\s+"([^"]*)"\)')
_DRAW = """\
from IPython.display import display_png as _display_png
_shown = get_ipython().displayhook._  # not _ itself, which a lesson's own loop may have taken
if not hasattr(_shown, "still"):
    raise ValueError("a picture in a text cell must follow the cell that shows its explorer")
_display_png(_shown.still({}), raw=True)"""


def targets(source: Path, folder: Path, within: str = "") -> dict[Path, NotebookNode]:
    """The students' notebook and the solved one, not yet executed, by where they belong."""
    lesson, name = sources.read(source), Path(within, f"{source.stem}.ipynb")
    return {
        folder / name: sources.for_students(lesson),
        folder / "solutions" / name: sources.for_solutions(lesson),
    }


def run(notebooks: Mapping[Path, NotebookNode], files: Mapping[Path, bytes] | None = None) -> None:
    """Execute the notebooks beside these files. ValueError if a cell fails or warns."""
    for path, notebook in notebooks.items():
        start = time.perf_counter()
        try:
            execute(notebook, files)
        except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
            raise ValueError(f"{path} was not built. {error}") from None
        for cell in notebook.cells:
            said = [out.text for out in cell.get("outputs", []) if out.get("name") == "stderr"]
            if warning := re.search(r"\w*Warning: .*", "".join(said)):
                raise ValueError(
                    f"{path} was not built, since it would store this warning and your paths: "
                    f"{warning[0]}\nMend or filter it. It comes from:\n{cell.source}"
                )
        print(f"Ran {path.parent.name}/{path.name} in {time.perf_counter() - start:.0f} s.")


def refuse_wrong_verdicts(for_students: NotebookNode, solved: NotebookNode) -> None:
    """Raise ValueError unless each check passes with its solution, and only with it."""
    blank, worked = passed.statuses(for_students), passed.statuses(solved)
    for label, _, _, check in sources.exercises(solved):
        if worked[label] != "passed":
            said = [out.get("data", {}).get("text/plain", "") for out in check.outputs]
            raise ValueError(
                f"the solution does not pass its own check in {label}. {''.join(said)}"
            )
        if blank[label] == "passed":
            raise ValueError(
                f"{label} passes with its solution taken out, so students would be given the answer"
            )


def execute(notebook: NotebookNode, files: Mapping[Path, bytes] | None = None) -> None:
    """Run it in a fresh kernel, and keep only outputs that mean something with no kernel."""
    cells, drawn = notebook.cells, []
    notebook.cells = []
    for cell in cells:
        notebook.cells.append(cell)
        for name, settings in _PICTURE.findall(cell.source) if cell.cell_type == "markdown" else []:
            notebook.cells.append(drawing := new_code_cell(_DRAW.format(settings)))
            drawn.append((cell, name, drawing))
    with tempfile.TemporaryDirectory() as scratch:
        for relative, content in (files or {}).items():
            write_whole(scratch / relative, content)
        client = NotebookClient(
            notebook, timeout=600, record_timing=False, store_widget_state=False
        )
        client.coalesce_streams = True
        client.execute(cwd=scratch)
    notebook.cells = cells
    for cell, name, drawing in drawn:
        png = drawing.outputs[-1].data["image/png"]
        cell["attachments"] = cell.get("attachments", {}) | {name: {"image/png": png}}
    notebook.metadata.language_info = sources.METADATA["language_info"]
    for cell in notebook.cells:
        if cell.cell_type == "code":
            # JupyterLab shows 0 as "not run", which is true of the reader's kernel. So it would
            # None, but nbval does not compare the outputs of a cell that has no count.
            cell.execution_count = 0
        for output in cell.get("outputs", []):
            if "execution_count" in output:
                output.execution_count = None
            # The frames of an error that is meant would name the author's paths.
            if "traceback" in output:
                output.traceback = output.traceback[-1:]
            # A stored widget shows "model not found" until it is run; its still picture does not.
            output.get("data", {}).pop(reopening.VIEW, None)


def write(notebook: NotebookNode, path: Path) -> None:
    """Save it with its fingerprint, by which `edited` knows it again."""
    notebook.metadata.setdefault("pckv_kit", {})["built"] = fingerprint(notebook)
    write_whole(path, nbformat.writes(notebook) + "\n")


def fingerprint(notebook: NotebookNode) -> str:
    """A digest of everything that a person types into a notebook."""
    cells = [(cell.cell_type, cell.source, sources.tags(cell)) for cell in notebook.cells]
    points = [cell.metadata.get("nbgrader", {}).get("points", 1) for cell in notebook.cells]
    typed = cells if set(points) <= {1} else [cells, points]
    return hashlib.sha256(json.dumps(typed).encode()).hexdigest()[:16]


def refuse_edited(paths: Iterable[Path]) -> None:
    """Raise ValueError if writing over these files would lose somebody's work."""
    if kept := ", ".join(str(path) for path in paths if edited(path)):
        raise ValueError(f"edited since the last build: {kept}. Move them, or use --force.")


def edited(path: Path) -> bool:
    """Whether the file holds anything that a build did not put there."""
    if not path.exists():
        return False
    try:
        notebook = sources.saved(path)
    except ValueError:
        return True
    return notebook.metadata.get("pckv_kit", {}).get("built") != fingerprint(notebook)
