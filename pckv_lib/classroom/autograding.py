"""What the kit adds to nbgrader. A course's nbgrader_config.py calls `configure`."""

import asyncio
import csv
import re
from pathlib import Path
from typing import Any

from nbclient.exceptions import CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_output
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde
from nbgrader.plugins import CsvExportPlugin
from nbgrader.preprocessors import Execute, NbGraderPreprocessor

from pckv_lib.classroom.course import sources
from pckv_lib.classroom.marking import setting

MAX_OUTPUT = 10_000_000  # characters from one cell, pictures included
Result = tuple[NotebookNode, dict]


def configure(config: Any) -> None:
    """Put the kit's steps among nbgrader's own."""
    usual = Autograde.class_traits()
    config.Autograde.sanitize_preprocessors = [
        FindChecks,
        *usual["sanitize_preprocessors"].default(),
    ]
    steps = usual["autograde_preprocessors"].default()
    at = steps.index(Execute)
    steps[at : at + 1] = [ExecuteApart, MarkHomework]
    config.Autograde.autograde_preprocessors = steps
    config.ExportApp.setdefault("plugin_class", ExportExercises)


class FindChecks(NbGraderPreprocessor):
    """Match a notebook to its assignment, though either may come from another version of the kit.

    Lessons of version 0.1.0 have no nbgrader metadata, and its assignments lock the set-up cell.
    """

    def preprocess(self, nb: NotebookNode, resources: dict) -> Result:
        course = resources["nbgrader"]
        with Gradebook(course["db_url"]) as book:
            assigned = book.find_notebook(course["notebook"], course["assignment"])
            known = {cell.name: cell.source for cell in assigned.source_cells}
            checks = [cell.name for cell in assigned.grade_cells if cell.name.startswith("check-")]
        if not checks:  # none of the kit's
            return nb, resources
        for cell in nb.cells:
            if _name(cell) not in known or re.fullmatch(r"setup-\d+", _name(cell)):
                cell.metadata.pop("nbgrader", None)
            if "skip-execution" in sources.tags(cell):  # a check that does not run earns its point
                cell.metadata.tags = [tag for tag in cell.metadata.tags if tag != "skip-execution"]
        for name in checks:
            if name not in map(_name, nb.cells):
                nb.cells.insert(self._place(nb, name, course), _check(known[name], name, nb))
        return nb, resources

    def _place(self, nb: NotebookNode, name: str, course: dict) -> int:
        for position, cell in reversed(list(enumerate(nb.cells, 1))):
            if name == sources.cell_name("check", sources.checked_label(cell) or ""):
                return position
        self.log.warning("%s handed in no cell for %s; it runs last.", course["student"], name)
        return len(nb.cells)


def _name(cell: NotebookNode) -> str:
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def _check(source: str, name: str, nb: NotebookNode) -> NotebookNode:
    cell = sources.mark(new_code_cell(source), name, grade=True)
    if nb.nbformat_minor < 5:  # cells had no ids then
        del cell["id"]
    return cell


class ExecuteApart(Execute):
    """Run a notebook. If a cell hangs, floods or ends the kernel, start again without that cell."""

    def preprocess(self, nb: NotebookNode, resources: Any = None, km: Any = None) -> Result:
        self.interrupt_on_timeout, self.shutdown_kernel = False, "immediate"
        self.left_out: dict[int, str] = {}
        while True:
            self.position = -1
            try:
                return super().preprocess(nb, resources, km)
            except (CellTimeoutError, DeadKernelError) as error:
                if self.position < 0 or self.position in self.left_out:
                    raise
                why = self._why(error)
                student = resources["nbgrader"]["student"]
                self.log.warning("Cell %d of %s %s.", self.position + 1, student, why)
                self.left_out[self.position] = f"This cell {why}, so the rest ran without it."

    def preprocess_cell(self, cell: NotebookNode, resources: dict, index: int) -> Result:
        if index in self.left_out:
            cell.outputs = [_failure("Stopped", self.left_out[index])]
            return cell, resources
        self.position, self.printed = index, 0
        cell, resources = super().preprocess_cell(cell, resources, index)
        if _name(cell).startswith("check-"):
            for output in cell.outputs:
                if output.get("name") == "stderr":  # nbgrader would take a warning for a failure
                    output.name = "stdout"
        return cell, resources

    def on_cell_executed(self, **event: Any) -> None:
        payloads = event["execute_reply"]["content"].get("payload", [])
        exited = any(payload["source"] == "ask_exit" for payload in payloads)  # IPython's exit()
        if exited or self.printed > MAX_OUTPUT:
            raise DeadKernelError
        super().on_cell_executed(**event)

    def output(self, outs: list, msg: dict, display_id: Any, cell_index: int) -> Any:
        if self.printed > MAX_OUTPUT:
            return None
        self.printed += len(str(msg["content"])) + 1000  # many small outputs are slow too
        if self.printed > MAX_OUTPUT:
            self.interruption = asyncio.ensure_future(self.km.interrupt_kernel())
        return super().output(outs, msg, display_id, cell_index)

    def _why(self, error: Exception) -> str:
        if self.printed > MAX_OUTPUT:
            return "printed too much"
        if isinstance(error, DeadKernelError):
            return "ended the kernel"
        return f"did not finish in {self.timeout} seconds"


class MarkHomework(NbGraderPreprocessor):
    """Compare homework with the student's own answers, which never enter the student's kernel."""

    def preprocess(self, nb: NotebookNode, resources: dict) -> Result:
        student, assignment = (resources["nbgrader"][name] for name in ("student", "assignment"))
        for cell in nb.cells:
            if not (_name(cell).startswith("check-") and setting.UNMARKED in cell.source):
                continue
            key = setting.read_key(Path(), assignment)  # nbgrader works in the course's folder
            if student not in key:
                raise ValueError(f"{setting.key_path(Path(), assignment)} has no id {student!r}")
            expected = key[student]["answers"][_name(cell).rpartition("-")[2]]
            errors = "".join(output.get("evalue", "") for output in cell.outputs)
            given = re.fullmatch(re.escape(setting.UNMARKED) + r"(-?\d+\.?\d*(e[-+]\d+)?)", errors)
            if given is None:
                cell.outputs = [_failure("Wrong", f"✗ No number was handed in. {errors}")]
            elif setting.is_right(float(given[1]), expected):
                cell.outputs = [new_output("stream", text=f"✓ {given[1]} is right.\n")]
            else:
                cell.outputs = [_failure("Wrong", f"✗ {given[1]} is not right for your problem.")]
        return nb, resources


class ExportExercises(CsvExportPlugin):
    """Write nbgrader's table of assignments, and beside it a table of exercises."""

    def export(self, gradebook: Gradebook) -> None:
        super().export(gradebook)
        totals = Path(self.to or "grades.csv")
        path = totals.with_stem(f"{totals.stem}_by_exercise")
        students, assignments = set(map(str, self.student)), set(map(str, self.assignment))
        rows = [
            (assigned.name, work.student.id, _label(grade.name), grade.score, grade.max_score)
            for assigned in gradebook.assignments
            if not assignments or assigned.name in assignments
            for work in assigned.submissions
            if not students or work.student.id in students
            for notebook in work.notebooks
            for grade in notebook.grades
        ]
        with path.open("w", encoding="utf-8-sig", newline="") as file:
            table = csv.writer(file)
            table.writerow(["assignment", "student_id", "exercise", "score", "max_score"])
            for row in sorted(rows):  # a spreadsheet would run text that starts like a formula
                table.writerow([*(re.sub(r"^(?=[-=+@])", "'", text) for text in row[:3]), *row[3:]])
        self.log.info("Exporting the marks for each exercise to %s", path)


def _label(name: str) -> str:
    return name.removeprefix("check-").replace("-", ".") if name.startswith("check-") else name


def _failure(name: str, message: str) -> NotebookNode:
    """An output by which nbgrader gives its cell no point."""
    return new_output("error", ename=name, evalue=message, traceback=[message])
