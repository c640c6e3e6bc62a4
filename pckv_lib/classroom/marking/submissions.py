"""The first step of marking: finding the assignment's cells in what a student handed in."""

import re

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell
from nbgrader.api import Gradebook, Notebook
from nbgrader.preprocessors import NbGraderPreprocessor

from pckv_lib.classroom.course import passed, sources

Result = tuple[NotebookNode, dict]


class MatchCells(NbGraderPreprocessor):
    """Give each of the assignment's cells to one cell, with the metadata of the gradebook.

    Nothing of the student's nbgrader metadata is kept but names. A copied or split cell repeats
    its name, and that or any damage would make nbgrader stop before the students who come later.
    """

    def preprocess(self, nb: NotebookNode, resources: dict) -> Result:
        course = resources["nbgrader"]
        with Gradebook(course["db_url"]) as book:
            assigned = _cells(book.find_notebook(course["notebook"], course["assignment"]))
        found: dict[str, NotebookNode] = {}
        for cell in nb.cells:
            found[cell_name(cell)] = cell  # of several copies, the last sees the last attempt
            cell.metadata.pop("nbgrader", None)
            if "skip-execution" in sources.tags(cell):  # a check that does not run earns its point
                cell.metadata.tags = [tag for tag in cell.metadata.tags if tag != "skip-execution"]
        for name, original in assigned.items():
            if name in found:
                found[name].metadata.nbgrader = original.metadata.nbgrader
            elif name.startswith("check-"):
                nb.cells.insert(self._place(nb, original, course["student"]), original)
        nb.nbformat_minor = max(nb.nbformat_minor, 5)  # the first in which cells have ids
        for position, cell in enumerate(nb.cells):
            cell.id = f"cell-{position}"
        return nb, resources

    def _place(self, nb: NotebookNode, check: NotebookNode, student: str) -> int:
        """Just after the student's own call of this check. The first lessons named no cells."""
        label = passed.checked_label(check)
        for position, cell in reversed(list(enumerate(nb.cells, 1))):
            if label and passed.checked_label(cell) == label:
                return position
        self.log.warning("%s handed in no cell for %s; it runs last.", student, cell_name(check))
        return len(nb.cells)


def cell_name(cell: NotebookNode) -> str:
    """What nbgrader calls the cell, if anything."""
    marks = cell.metadata.get("nbgrader")
    return str(marks.get("grade_id", "")) if isinstance(marks, dict) else ""


def _cells(notebook: Notebook) -> dict[str, NotebookNode]:
    """The text and metadata that the gradebook holds for each cell, by name."""
    tasks = {cell.name for cell in notebook.task_cells}
    solutions = {cell.name for cell in notebook.solution_cells}
    points = {cell.name: cell.max_score for cell in [*notebook.grade_cells, *notebook.task_cells]}
    ours = any(name.startswith("check-") for name in points)
    cells = {}
    for stored in notebook.source_cells:
        name = stored.name
        # The first assignments locked the set-up cell, which would undo a student's own imports.
        if ours and re.fullmatch(r"setup-\d+", name):
            continue
        marks = {
            "schema_version": 3,
            "grade_id": name,
            "grade": name in points and name not in tasks,
            "solution": name in solutions,
            "task": name in tasks,
            "locked": stored.locked,
        } | ({"points": points[name]} if name in points else {})
        cells[name] = new_code_cell(stored.source, metadata=from_dict({"nbgrader": marks}))
    return cells
