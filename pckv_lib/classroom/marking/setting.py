"""The instructor's side of homework: drawing each student's problem, and keeping the answers."""

import hmac
import json
import math
import re
import secrets
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from random import Random
from string import ascii_lowercase
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from pckv_lib.classroom import homework
from pckv_lib.classroom.course import catalogues, editions, folders, paragraphs, sources, workspace
from pckv_lib.classroom.marking import grading
from pckv_lib.classroom.marking.problems import Drawn

INSTRUCTIONS = Path(__file__).with_name("instructions.md")
TOLERANCE = 1e-5  # relative: six significant digits are always within it
MAX_STUDENTS = 1000
# The hidden test fails, so that a course with no marker gives no points. It carries the answer.
UNMARKED = "Not marked, as nbgrader_config.py does not call the kit. The answer was "


def problems() -> dict[int, Callable[[Random], Drawn]]:
    """The function that draws each lesson's problem, for the lessons that have homework."""
    found = {number: folders.module(number, "homework") for number in folders.numbers()}
    return {number: module.problem for number, module in found.items() if module}


def export(course: Path, class_list: Path, language: str = "en") -> None:
    """Give each listed student a problem for each lesson. Those who have one keep it."""
    students = _read_class(class_list)
    workspace.refuse_other_language(course.glob("source/homework_*/homework_*.ipynb"), language)
    (course / "homework").mkdir(mode=0o700, parents=True, exist_ok=True)
    secret = course / "homework" / "secret.txt"
    if not secret.exists():
        secret.write_text(secrets.token_hex(32))
    if len(seed := secret.read_bytes().strip()) < 16:
        raise ValueError(f"{secret} is too short to be a secret. Delete it to get a new one.")
    notebooks = {}
    for lesson in problems():
        name = f"homework_{lesson:02}"
        key = extend(read_key(course, name), lesson, students, seed, language)
        _replace(key_path(course, name), key)
        path = grading.source_path(name)
        sheet = {homework.entry(student): given["problem"] for student, given in key.items()}
        _replace(course / path.with_name(homework.sheet_name(lesson)), sheet)
        notebooks[path] = nbformat.writes(
            assignment(lesson, list(key[students[0]]["answers"]), language)
        )
    workspace.write_new(course, {path: text.encode() for path, text in notebooks.items()})
    grading.configure(course)
    print(f"{len(key)} student(s) have homework. Keep {secret.parent} to yourself.")


def _read_class(path: Path) -> list[str]:
    try:
        lines = path.read_text("utf-8-sig").splitlines()
    except UnicodeDecodeError:
        raise ValueError(f"{path} must be UTF-8 text, with one student id on each line") from None
    students = list(dict.fromkeys(filter(None, map(str.strip, lines))))
    if odd := [student for student in students if re.search(r'[,;/\\"\x00-\x1f]', student)]:
        raise ValueError(f"each line of {path} must hold one student id alone, got {odd[0]!r}")
    if not 1 <= len(students) <= MAX_STUDENTS:
        raise ValueError(f"{path} must list 1 to {MAX_STUDENTS} students, got {len(students)}")
    return students


def extend(
    key: dict, lesson: int, students: Sequence[str], secret: bytes, language: str = "en"
) -> dict:
    """The key with these students added, drawing again where an answer is near a classmate's."""
    key, draw = dict(key), problems()[lesson]
    taken = {_band(part, x) for given in key.values() for part, x in given["answers"].items()}
    for student in students:
        if student in key:
            continue
        rng = Random(hmac.digest(secret, f"{lesson}:{student}".encode(), "sha256"))
        for _ in range(1000):
            numbers, values = draw(rng)
            answers = dict(zip(ascii_lowercase, map(float, values), strict=False))
            bands = {_band(part, x) for part, x in answers.items()}
            if not taken & {(part, band + step) for part, band in bands for step in (-1, 0, 1)}:
                break
        else:
            raise ValueError(f"lesson {lesson} has no different problem left for {student!r}")
        taken |= bands
        key[student] = {"problem": wording(lesson, numbers, language), "answers": answers}
    return key


def _band(part: str, answer: float) -> tuple[str, int]:
    """No number is right for two answers that have a whole band between them."""
    return part, math.floor(math.log(abs(answer)) / (3 * TOLERANCE))


def is_right(answer: float, expected: float) -> bool:
    """Whether the answer earns its point."""
    return abs(answer - expected) <= TOLERANCE * abs(expected)


def wording(lesson: int, numbers: Mapping[str, Any], language: str = "en") -> str:
    """A lesson's problem with these numbers, as Markdown."""
    template = (folders.folder(lesson) / "homework.md").read_text("utf-8")
    translate = catalogues.translator(f"{lesson:02}", language)
    return _filled(paragraphs.translated(template, translate), numbers)


def _filled(template: str, numbers: Mapping[str, Any]) -> str:
    """A Markdown template, with each {{placeholder}} filled in."""
    return re.sub(r"\{\{(\w+)\}\}", lambda found: str(numbers[found[1]]), template).strip()


def assignment(lesson: int, parts: Sequence[str], language: str = "en") -> NotebookNode:
    """The one notebook that the whole class gets, in nbgrader's source format."""
    imports = "import numpy as np\n\nimport pckv_lib as pk\nfrom pckv_lib.classroom import homework"
    translate = catalogues.translator("homework", language)
    instructions = paragraphs.translated(INSTRUCTIONS.read_text("utf-8"), translate)
    cells = [
        new_markdown_cell(_filled(instructions, {"lesson": lesson}), id="instructions"),
        new_code_cell(f'{imports}\n\nhomework.show({lesson}, student="")', id="problem"),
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


def key_path(course: Path, assignment: str) -> Path:
    """Where the problems and answers are kept: outside all that nbgrader releases."""
    return course / "homework" / f"{assignment}.json"


def read_key(course: Path, assignment: str) -> dict:
    """Each student's problem and answers. They are stored, so no later version can change them."""
    path = key_path(course, assignment)
    try:
        return json.loads(path.read_text("utf-8")) if path.exists() else {}
    except ValueError as error:
        raise ValueError(f"{path} is damaged: {error}") from None


def _replace(path: Path, content: dict) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".part")
    draft.write_text(json.dumps(content, indent=1, ensure_ascii=False, sort_keys=True), "utf-8")
    draft.replace(path)
