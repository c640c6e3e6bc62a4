"""Courses and notebooks that earlier versions stored open, and are marked.

Each zip was made by that version's own code and nbgrader, and cut down to one lesson. Its
students answered all but the last exercise, and their notebooks' pictures were dropped. Never
change one. checks.txt has the check cells of all the lessons of both versions.
"""

import zipfile
from pathlib import Path

import pytest

from pckv_lib.classroom import cli
from pckv_lib.classroom.course import folders, passed, sources
from pckv_lib.classroom.marking import keys
from tests.classroom.nbgrading import marks

HERE = Path(__file__).parent
LESSON, HOMEWORK, EARNED = "00_start", "homework_00", ["0.1", "0.2", "0.3"]  # as in the zips
COURSE = Path("marks")


@pytest.fixture
def unpack(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda version: zipfile.ZipFile(HERE / f"course_{version}.zip").extractall()


def contents():
    return {path: path.read_bytes() for path in COURSE.rglob("*") if path.is_file()}


def test_todays_checks_read_the_names_that_stored_lessons_set():
    lessons = map(sources.read, folders.source_files())
    checks = {exercise.check.source for lesson in lessons for exercise in sources.exercises(lesson)}
    assert set((HERE / "checks.txt").read_text("utf-8").splitlines()) <= checks


@pytest.mark.parametrize("version", [1, 2])
def test_progress_reads_a_stored_lesson(unpack, version):
    unpack(version)
    assert "to do: 0.1 0.2 0.3 0.4" in passed.summary(COURSE / "submitted/lesson" / LESSON)


@pytest.mark.slow
def test_a_course_of_version_1_marks_its_assignment_and_its_lesson(unpack):
    unpack(1)
    before = contents()
    assert cli.main(["nbgrader", "marks"]) == 0
    assert [path.name for path in before if path.read_bytes() != before[path]] == [
        "nbgrader_config.py"
    ]
    assert marks(COURSE, LESSON, {}) == {"assignment": EARNED, "lesson": EARNED}


@pytest.mark.slow
def test_a_course_of_version_2_marks_its_lesson_homework_and_own_lesson(unpack):
    unpack(2)
    assert marks(COURSE, LESSON, {}) == {"lesson": EARNED}
    assert marks(COURSE, HOMEWORK, {}) == {"ann.lee": ["H0.a"]}
    assert marks(COURSE, "coin", {}) == {"s2": ["coin.1"]}


def test_stored_homework_keeps_its_problems_when_a_student_joins(unpack):
    unpack(2)
    key, sheet = keys.read(COURSE, HOMEWORK), next(COURSE.glob("source/*/problems_*.json"))
    handed_out = keys.read_json(sheet)
    Path("class.txt").write_text("ann.lee\ns2\ns3")
    assert cli.main(["homework", "marks", "class.txt", "--lesson", "0"]) == 0
    now = keys.read(COURSE, HOMEWORK)
    assert now == key | {"s3": now["s3"]} and keys.read_json(sheet).items() > handed_out.items()


@pytest.mark.slow
def test_a_stored_source_builds_to_the_cells_that_its_course_holds(unpack):
    unpack(2)
    before = sources.saved(path := COURSE / "source/coin/coin.ipynb")
    assert cli.main(["build", "coin.py", "--course", "marks"]) == 0
    assert sources.saved(path).cells == before.cells
