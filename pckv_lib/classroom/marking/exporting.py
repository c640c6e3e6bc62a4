"""What `nbgrader export` writes."""

import csv
import io
import re
from pathlib import Path
from tempfile import TemporaryDirectory

from nbgrader.api import Grade, Gradebook
from nbgrader.plugins import CsvExportPlugin

from pckv_lib.classroom._storing import write_whole
from pckv_lib.classroom.course import passed


class ExportExercises(CsvExportPlugin):
    """Write nbgrader's table of assignments, and beside it a table of exercises."""

    def export(self, gradebook: Gradebook) -> None:
        totals = Path(self.to or "grades.csv")
        with TemporaryDirectory() as scratch:  # nbgrader empties its file before it writes
            draft = Path(scratch, totals.name)
            chosen = {"student": self.student, "assignment": self.assignment}
            CsvExportPlugin(to=str(draft), **chosen).export(gradebook)
            write_whole(totals, draft.read_bytes())
        path = totals.with_stem(f"{totals.stem}_by_exercise")
        students, assignments = set(map(str, self.student)), set(map(str, self.assignment))
        rows = [
            (assigned.name, work.student.id, _label(grade), grade.score, grade.max_score)
            for assigned in gradebook.assignments
            if not assignments or assigned.name in assignments
            for work in assigned.submissions
            if not students or work.student.id in students
            for notebook in work.notebooks
            for grade in notebook.grades
        ]
        table = csv.writer(text := io.StringIO())
        table.writerow(["assignment", "student_id", "exercise", "score", "max_score"])
        for row in sorted(rows):  # a spreadsheet would run text that starts like a formula
            table.writerow([*(re.sub(r"^(?=[-=+@])", "'", word) for word in row[:3]), *row[3:]])
        write_whole(path, text.getvalue().encode("utf-8-sig"))
        self.log.info("Exported the marks to %s, and by exercise to %s", totals, path)


def _label(grade: Grade) -> str:
    if not grade.name.startswith("check-"):
        return grade.name
    code = {cell.name: cell.source for cell in grade.notebook.notebook.source_cells}[grade.name]
    label = passed.checked_label({"cell_type": "code", "source": code})
    return label or ".".join(grade.name.removeprefix("check-").rsplit("-", 1))  # homework's
