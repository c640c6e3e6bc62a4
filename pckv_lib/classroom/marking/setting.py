"""The instructor's side of homework: a problem for each student, and the assignment to hand out."""

import json
import re
import runpy
import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from pckv_lib.classroom import homework
from pckv_lib.classroom._storing import write_whole
from pckv_lib.classroom.course import catalogues, editions, folders, paragraphs, sources, workspace
from pckv_lib.classroom.marking import class_lists, grading, keys

INSTRUCTIONS = Path(__file__).with_name("instructions.md")
# The hidden test fails, so that a course with no marker gives no points. It carries the answer.
UNMARKED = "Not marked, as nbgrader_config.py does not call the kit. The answer was "


class Problem:
    """The homework in a lesson's folder: homework.py draws the numbers of homework.md."""

    def __init__(self, folder: Path, language: str = "en") -> None:
        self.lesson: int | str = folders.text(folder).stem
        if folders.is_ours(folder):
            self.lesson = int(str(self.lesson)[:2])
        self.name = homework.lesson_name(self.lesson)
        self.template = paragraphs.translated(
            (folder / "homework.md").read_text("utf-8-sig"),
            catalogues.read(folder / f"{language}.po"),
        )
        defined = runpy.run_path(str(folder / "homework.py"))
        if "problem" not in defined:
            raise ValueError(f"{folder / 'homework.py'} must define a function problem(rng)")
        self.numbers = defined["problem"]

    def draw(self, rng: Random) -> tuple[str, tuple[float, ...]]:
        """One student's problem as Markdown, and its answers."""
        numbers, answers = self.numbers(rng)
        return filled(self.template, numbers), answers


def lessons() -> list[Path]:
    """The folders of the kit's lessons that have homework."""
    return [
        text.parent for text in folders.source_files() if text.with_name("homework.py").exists()
    ]


def export(course: Path, class_list: Path, language: str = "en", own: Sequence[Path] = ()) -> None:
    """Give each listed student a problem for each lesson. Those who have one keep it."""
    students = class_lists.read(class_list)
    workspace.refuse_other_language(course.glob("source/homework_*/homework_*.ipynb"), language)
    secret = course / "homework" / "secret.txt"
    seed = secret.read_bytes().strip() if secret.exists() else secrets.token_hex(32).encode()
    if len(seed) < 16:
        raise ValueError(f"{secret} is too short to be a secret. Delete it to get a new one.")
    _refuse_lost_keys(course)
    stored: dict[Path, dict] = {}  # a key comes before its sheet, so no problem lacks its answers
    notebooks = {}
    for folder in own or lessons():
        problem = Problem(folder, language)
        name = f"homework_{problem.name}"
        key = keys.extend(keys.read(course, name), students, problem.draw, seed, problem.name)
        path = grading.source_path(name)
        stored[keys.path(course, name)] = key
        stored[course / path.with_name(homework.sheet_name(problem.lesson))] = _sheet(key)
        parts = list(next(iter(key.values()))["answers"])
        notebooks[path] = nbformat.writes(assignment(problem.lesson, parts, language)).encode()
    secret.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not secret.exists():
        write_whole(secret, seed, private=True)
    for path, content in stored.items():
        write_whole(path, json.dumps(content, indent=1, ensure_ascii=False, sort_keys=True))
    workspace.write_new(course, notebooks)
    grading.configure(course)
    print(f"{len(key)} student(s) have homework. Keep {secret.parent} to yourself.")


def _refuse_lost_keys(course: Path) -> None:
    """Raise ValueError if a problem that students may hold has no stored answers."""
    for place in ("source", "release"):
        for sheet in sorted(course.glob(f"{place}/homework_*/problems_*.json")):
            known = {given["problem"] for given in keys.read(course, sheet.parent.name).values()}
            if set(keys.read_json(sheet).values()) - known:
                raise ValueError(
                    f"{sheet} holds problems whose answers are not in {course / 'homework'}. "
                    "Put that folder back from the course that they were set in, or from its "
                    "latest backup. For new problems, name a new course folder."
                )


def _sheet(key: keys.Key) -> dict[str, str]:
    """Each problem, filed under its id as listed, and as typed in any other case."""
    return {
        homework.entry(spelt(student)): given["problem"]
        for spelt in (homework.plain, str)
        for student, given in key.items()
    }


def filled(template: str, numbers: Mapping[str, Any]) -> str:
    """A Markdown template, with each {{placeholder}} filled in."""
    try:
        return re.sub(r"\{\{(\w+)\}\}", lambda found: str(numbers[found[1]]), template).strip()
    except KeyError as name:
        raise ValueError(f"homework.py gives no number for {name} of homework.md") from None


def assignment(lesson: int | str, parts: Sequence[str], language: str = "en") -> NotebookNode:
    """The one notebook that the whole class gets, in nbgrader's source format."""
    imports = "import numpy as np\n\nimport pckv_lib as pk\nfrom pckv_lib.classroom import homework"
    translate = catalogues.translator("homework", language)
    instructions = paragraphs.translated(INSTRUCTIONS.read_text("utf-8"), translate)
    cells = [
        new_markdown_cell(filled(instructions, {"lesson": lesson}), id="instructions"),
        new_code_cell(f'{imports}\n\nhomework.show({lesson!r}, student="")', id="problem"),
    ]
    for part in parts:
        label, name = f"H{lesson}.{part}", f"answer_{part}"
        answer = new_code_cell(f"# ({part}) {name} = ...\n### BEGIN SOLUTION\n### END SOLUTION")
        check = new_code_cell(
            f"homework.confirm({name})\n### BEGIN HIDDEN TESTS\n"
            f"raise RuntimeError({UNMARKED!r} + repr(float({name})))\n### END HIDDEN TESTS"
        )
        cells += [
            sources.mark(answer, sources.cell_name("answer", label), solution=True),
            sources.mark(check, sources.cell_name("check", label), grade=True),
        ]
    return new_notebook(
        cells=cells, metadata=sources.METADATA | editions.mark("homework", language)
    )
