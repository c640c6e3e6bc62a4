"""Every exercise: another right answer than the worked one passes, and wrong ones do not.

nbval runs each worked solution and each blank, and holds them to the outputs that are read here.
"""

import ast
import builtins
import dis
import inspect
import os
import re
from functools import cache

import pytest

import pckv_lib as pk
from pckv_lib.classroom.course import folders, passed, sources
from pckv_lib.classroom.exercises import checking
from pckv_lib.classroom.exercises.history import names_in
from tests.lessons.answering import Several

SEEDS = range(1, 1 + int(os.environ.get("PCKV_SEEDS", "1")))
PATHS = {path.name[:2]: path for path in folders.source_files()}
LESSONS = {lesson: sources.read(path) for lesson, path in PATHS.items()}


def labels(lesson):
    return [exercise.label for exercise in sources.exercises(LESSONS[lesson])]


each_exercise = pytest.mark.parametrize(
    ("lesson", "label"),
    [pytest.param(n, label, id=f"lesson{n}-{label}") for n in LESSONS for label in labels(n)],
)


def exercise(lesson, label):
    (found,) = (found for found in sources.exercises(LESSONS[lesson]) if found.label == label)
    return found


@cache
def stored_feedback(lesson, folder):
    """What each check says in a built notebook."""
    notebook = sources.saved(folders.lessons_directory() / folder / f"{PATHS[lesson].stem}.ipynb")
    return {
        label: cell.outputs[-1]["data"]["text/plain"]
        for cell in notebook.cells
        if (label := passed.checked_label(cell))
    }


def answers(lesson, label):
    return folders.module(int(lesson), "answers").ANSWERS[label]


def checked(label, answer, seed):
    return pk.check(label, *(answer if isinstance(answer, Several) else [answer]), rng=seed)


@each_exercise
def test_the_solution_passes_and_the_blank_is_unattempted(lesson, label):
    praise = stored_feedback(lesson, "solutions")[label]
    assert praise.startswith("✓"), praise
    assert bool(re.search("(privacy|This) was sampled", praise)) == answers(lesson, label).sampled
    assert stored_feedback(lesson, "")[label].startswith("○")


@each_exercise
def test_the_solution_needs_only_the_setup_cells(lesson, label):
    cells = LESSONS[lesson].cells
    setup = [c.source for c in cells if "setup" in sources.tags(c) and c.cell_type == "code"]
    known = {*dir(builtins), *names_in("\n".join(setup)).sets}
    answer = names_in(source := exercise(lesson, label).answer.source)
    code = compile(source, label, "exec")
    assert {*answer.reads, *globals_of(code)} - {*answer.sets} <= known


def globals_of(code):
    """The notebook's variables that the functions in this code read."""
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for inner in filter(inspect.iscode, code.co_consts):
        yield from globals_of(inner)


@each_exercise
def test_feedback_calls_the_answers_what_the_lesson_does(lesson, label):
    _, *answers = ast.parse(exercise(lesson, label).check.source, mode="eval").body.args
    names = inspect.signature(checking._course_checker(label)).parameters
    assert [name for name in names if name != "rng"] == list(map(ast.unparse, answers))


@each_exercise
def test_a_right_answer_written_another_way_passes(lesson, label):
    assert answers(lesson, label).right
    for answer in answers(lesson, label).right:
        for seed in SEEDS:
            feedback = checked(label, answer, seed)
            assert feedback.passed, feedback


@each_exercise
def test_plausible_wrong_answers_fail_with_their_reason(lesson, label):
    assert len(answers(lesson, label).wrong) >= 2
    for answer, reason in answers(lesson, label).wrong:
        for seed in SEEDS:
            feedback = checked(label, answer, seed)
            assert feedback.status == "wrong", feedback
            assert re.search(reason, feedback.message), feedback
            assert "could not use your answer" not in feedback.message


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda n: f"lesson{n}")
def test_each_exercise_has_a_task_a_hint_an_answer_a_check_and_a_worked_solution(lesson):
    parts = ["exercise", "answer", "check", "solution"]
    cells = LESSONS[lesson].cells
    starts = [i for i, cell in enumerate(cells) if "exercise" in sources.tags(cell)]
    assert len(starts) >= 4
    assert labels(lesson) == [f"{int(lesson)}.{i + 1}" for i in range(len(starts))]
    for start, label in zip(starts, labels(lesson), strict=True):
        assert [sources.tags(cell)[0] for cell in cells[start : start + 4]] == parts
        kinds = "derive|build|find the mistake|design"
        assert re.match(rf"### Exercise {label} \(({kinds})\)", cells[start].source)
        assert "<summary>Hint</summary>" in cells[start].source
        assert "### BEGIN SOLUTION" in cells[start + 1].source
