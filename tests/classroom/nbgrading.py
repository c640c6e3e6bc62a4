"""Driving the real nbgrader."""

import io
import os
import sysconfig
import warnings
from contextlib import suppress
from importlib.util import find_spec

import nbformat
import pandas as pd
import pytest
from jupyter_core.application import NoStart

from tests.needs import need


def nbgrader(course, *words):
    """Run a command, in this process since a new one takes seconds. Return what validate says."""
    need(find_spec("nbgrader"), "nbgrader is not installed: it is in the extra named grading")
    from nbgrader.apps import NbGraderApp
    from nbgrader.validator import Validator

    with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="nbgrader")
        patch.chdir(course)
        patch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)  # for alembic
        patch.setattr(Validator, "stream", said := io.StringIO())
        app = NbGraderApp.instance()
        try:
            app.initialize(list(words))
            with suppress(NoStart):  # how it ends after a subcommand; a failure is SystemExit
                app.start()
        finally:
            app.reset()
    return said.getvalue()


def filled(path, **cells):
    """The notebook with these cells rewritten. `answer_3_1` names the cell answer-3-1."""
    notebook = nbformat.read(path, 4)
    by_id = {cell.id.replace("-", "_"): cell for cell in notebook.cells}
    for name, source in cells.items():
        by_id[name].source = source
    return notebook


def marks(course, assignment, submissions):
    """Mark each student's notebook, and return the exercises that each earned a point for."""
    for student, notebook in submissions.items():
        folder = course / "submitted" / student / assignment
        folder.mkdir(parents=True)
        nbformat.write(notebook, folder / f"{assignment}.ipynb")
    nbgrader(course, "autograde", assignment)
    nbgrader(course, "export")
    table = pd.read_csv(course / "grades_by_exercise.csv", dtype={"exercise": str})
    totals = pd.read_csv(course / "grades.csv")
    table, totals = (rows[rows.assignment == assignment] for rows in (table, totals))
    assert table.score.sum() == totals.score.sum()
    return {
        student: list(rows.exercise[rows.score == 1])
        for student, rows in table.groupby("student_id")
    }
