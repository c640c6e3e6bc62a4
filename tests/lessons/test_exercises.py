"""Every exercise: the solution passes, so does another right answer, and wrong ones do not."""

import ast
import inspect
import os
import re
from functools import cache, partial
from types import SimpleNamespace

import pytest

import pckv_lib as pk
from pckv_lib.classroom.course import folders, sources
from pckv_lib.classroom.exercises import checking
from tests.lessons.answering import Several

SEEDS = range(1, 1 + int(os.environ.get("PCKV_SEEDS", "1")))
# All that ask for a mechanism but 10.3, whose clamped noise the verifier cannot read.
VERIFIED = "0.1 1.2 1.3 2.4 3.2 3.3 4.2 4.3 5.2 6.2 6.3 7.2 8.2 11.2 12.3 13.2".split()  # noqa: SIM905
LESSONS = {path.name[:2]: sources.read(path) for path in folders.source_files()}


def labels(lesson):
    return [exercise.label for exercise in sources.exercises(LESSONS[lesson])]


each_exercise = pytest.mark.parametrize(
    ("lesson", "label"),
    [pytest.param(n, label, id=f"lesson{n}-{label}") for n in LESSONS for label in labels(n)],
)


@cache
def after_setup(lesson):
    namespace = {}
    for cell in LESSONS[lesson].cells:
        if "setup" in sources.tags(cell) and cell.cell_type == "code":
            exec(cell.source, namespace)
    return namespace


def run(notebook, lesson, label, seed):
    """The exercise's own cells, given only the lesson's setup cells."""
    (exercise,) = (found for found in sources.exercises(notebook) if found.label == label)
    namespace = dict(after_setup(lesson))
    exec(exercise.answer.source, namespace)
    seeded = SimpleNamespace(check=partial(pk.check, rng=seed))
    return eval(exercise.check.source, namespace | {"pk": seeded})


def answers(lesson, label):
    return folders.module(int(lesson), "answers").ANSWERS[label]


def checked(label, answer, seed):
    return pk.check(label, *(answer if isinstance(answer, Several) else [answer]), rng=seed)


@each_exercise
def test_the_solution_passes(lesson, label):
    for seed in SEEDS:
        feedback = run(LESSONS[lesson], lesson, label, seed)
        assert feedback.passed, feedback
        assert ("Verified exactly" in feedback.message) == (label in VERIFIED), feedback


@each_exercise
def test_feedback_calls_the_answers_what_the_lesson_does(lesson, label):
    (exercise,) = (found for found in sources.exercises(LESSONS[lesson]) if found.label == label)
    _, *answers = ast.parse(exercise.check.source, mode="eval").body.args
    names = inspect.signature(checking._course_checker(label)).parameters
    assert [name for name in names if name != "rng"] == list(map(ast.unparse, answers))


@each_exercise
def test_the_blank_is_unattempted(lesson, label):
    assert run(sources.for_students(LESSONS[lesson]), lesson, label, 0).status == "unattempted"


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
