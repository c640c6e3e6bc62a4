"""Lessons as the assignments of an nbgrader course."""

import ast
import copy
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from pckv_lib.classroom._storing import write_whole
from pckv_lib.classroom.course import editions, folders, sources, workspace

BASIC_CONFIG = """\
c = get_config()  # noqa: F821
c.CourseDirectory.course_id = "pckv"
c.ExecutePreprocessor.timeout = 120
"""
PLUG_IN = """\
from pckv_lib.classroom.autograding import configure
configure(c)
"""


def export(course: Path, language: str = "en") -> None:
    """Add an assignment for each lesson that has none, and the course's configuration."""
    files = {}
    for path in folders.source_files():
        lesson = editions.lesson(sources.read(path), path.stem, language)
        built = sources.saved(folders.lessons_directory() / f"{path.stem}.ipynb")
        files[source_path(path.stem)] = nbformat.writes(assignment(lesson, built)).encode()
    workspace.refuse_other_language((course / path for path in files), language)
    workspace.write_new(course, files)
    configure(course)


def configure(course: Path) -> None:
    """Make nbgrader_config.py call the kit, unless somebody has made that file their own."""
    path = course / "nbgrader_config.py"
    text = path.read_text("utf-8", errors="replace") if path.exists() else BASIC_CONFIG
    if text == BASIC_CONFIG:
        write_whole(path, BASIC_CONFIG + PLUG_IN)
    elif "pckv_lib.classroom.autograding" not in text:
        print(
            f"Add these lines to the end of {path}. Without them homework and lessons saved with "
            f"version 0.1.0 score 0, and one stuck cell can lose a whole submission.\n\n{PLUG_IN}"
        )


def source_path(name: str) -> Path:
    """Where an assignment's notebook belongs in a course."""
    return Path("source", name, f"{name}.ipynb")


def assignment(lesson: NotebookNode, built: NotebookNode | None = None) -> NotebookNode:
    """The whole lesson without its worked text, in nbgrader's source format.

    The pictures inside its text are taken from `built`, the students' notebook.
    """
    notebook = copy.deepcopy(lesson)
    notebook.cells = [cell for cell in notebook.cells if "solution" not in sources.tags(cell)]
    for cell, shown in zip(notebook.cells, built.cells if built else [], strict=False):
        if "attachments" in shown:
            cell["attachments"] = shown.attachments
    for label, _, answer, check in sources.exercises(notebook):
        if wanted := sources.answer_names(answer.source, check.source):
            answer.source = f"# Give your answer the name: {', '.join(wanted)}\n{answer.source}"
        *before, call = map(ast.unparse, ast.parse(check.source).body)
        if not call.startswith("pk.check("):
            raise ValueError(f"the check cell of {label} must end with its call of pk.check")
        check.source = "\n".join([*before, f"print({call}.require())"])
        sources.mark(check, check.id, grade=True)
    return notebook
