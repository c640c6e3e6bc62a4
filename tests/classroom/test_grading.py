import json
from importlib.util import find_spec
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from pckv_lib.classroom import cli
from pckv_lib.classroom.course import building, folders, sources
from pckv_lib.classroom.marking import grading
from tests.classroom.nbgrading import filled, marks, nbgrader
from tests.needs import need

LESSON = "03_grr"
SOURCE = folders.folder(int(LESSON[:2])) / f"{LESSON}.py"
RELEASED = json.loads((Path(__file__).parents[1] / "released/v1.json").read_text("utf-8"))
TINY = """
# %% tags=["setup"]
import pckv_lib as pk

# %% tags=["checker"]
def is_seven(answer):
    if answer != 7:
        raise pk.Wrong("No.")
    return "Yes."

for label in "12345":
    pk.exercise(f"t.{label}")(is_seven)
""" + "".join(
    f"""
# %% [markdown] tags=["exercise"]
# Task {i}

# %% tags=["answer"]
### BEGIN SOLUTION
x{i} = 7
### END SOLUTION

# %% tags=["check"]
pk.check("t.{i}", x{i})
"""
    for i in "12345"
)


def released_cells(lesson):
    (cells,) = (code for name, code in RELEASED["programs"].items() if lesson in name)
    return cells


@pytest.fixture
def tiny(tmp_path):
    """A course with one quick lesson, and the student's notebook of it."""
    (tmp_path / "tiny.py").write_text(TINY)
    lesson = sources.read(tmp_path / "tiny.py")
    building.write(sources.for_students(lesson), tmp_path / "tiny.ipynb")
    building.write(grading.assignment(lesson), tmp_path / grading.source_path("tiny"))
    grading.configure(tmp_path)
    return tmp_path / "tiny.ipynb"


@pytest.mark.parametrize("path", folders.source_files(), ids=lambda path: path.stem)
def test_lesson_and_assignment_have_the_same_cells_and_valid_metadata(path):
    need(find_spec("nbgrader"), "nbgrader is not installed: it is in the extra named grading")
    from nbgrader.nbgraderformat import MetadataValidator
    from nbgrader.utils import compute_checksum, is_grade

    source = sources.read(path)
    lesson, assignment = sources.for_students(source), grading.assignment(source)
    assert [cell.id for cell in lesson.cells] == [cell.id for cell in assignment.cells]
    for notebook in (lesson, assignment):
        MetadataValidator().validate_nb(notebook)
        graded = list(filter(is_grade, notebook.cells))
        assert len(graded) == len(sources.exercises(source)) > 0
        assert all(cell.metadata.nbgrader.checksum == compute_checksum(cell) for cell in graded)


@pytest.mark.parametrize("path", folders.source_files()[:12], ids=lambda path: path.stem)
def test_checks_read_the_names_that_released_notebooks_set(path):
    checks = {exercise.check.source for exercise in sources.exercises(sources.read(path))}
    assert {code for code in released_cells(path.stem) if code.startswith("pk.check(")} <= checks


def test_a_lesson_and_a_released_lesson_are_marked(tmp_path):
    assert cli.main(["nbgrader", str(tmp_path)]) == 0
    nbgrader(tmp_path, "generate_assignment", LESSON)
    assert "BEGIN SOLUTION" not in (tmp_path / f"release/{LESSON}/{LESSON}.ipynb").read_text(
        "utf-8"
    )
    source = sources.read(SOURCE)
    worked = {
        answer.id.replace("-", "_"): answer.source for _, _, answer, _ in sources.exercises(source)
    }
    building.write(sources.for_students(source), tmp_path / "lesson.ipynb")
    lesson = filled(
        tmp_path / "lesson.ipynb",
        **worked | {"answer_3_1": "truthful = 0.5", "check_3_1": "pass"},
    )
    old = released_cells(LESSON)
    first = next(i for i, code in enumerate(old) if code.startswith("pk.check(")) - 1
    released = new_notebook(
        cells=[new_code_cell(code) for code in [old[0], *old[first : first + 2]]]
    )
    labels = [exercise.label for exercise in sources.exercises(source)]
    assert marks(tmp_path, LESSON, {"new": lesson, "old": released}) == {
        "new": sorted(set(labels) - {"3.1"}),
        "old": ["3.1"],
    }


def test_validate_tells_the_truth_about_a_lesson(tiny):
    nbformat.write(filled(tiny, answer_t_1="x1 = 7", answer_t_2="x2 = 8"), tiny)
    said = nbgrader(tiny.parent, "validate", tiny.name)
    assert "VALIDATION FAILED ON 4 CELL(S)" in said and "t.2: not right yet" in said


def test_a_bad_cell_costs_its_own_exercise_and_an_added_import_is_kept(tiny):
    course = tiny.parent
    with (course / "nbgrader_config.py").open("a") as config:
        config.write("c.Execute.timeout_func = lambda cell: 1 if 'sleep' in cell.source else 300")
    nbgrader(course, "generate_assignment", "tiny")
    stuck = filled(
        tiny,
        answer_t_1="import time\nwhile True:\n    try: time.sleep(1)\n    except: pass",
        answer_t_2="while True: print('x' * 1000)",
        answer_t_3="import sys; sys.exit()",
        answer_t_4="exit()",
        answer_t_5="x5 = math.isqrt(49)",
    )
    stuck.cells[0].source += "\nimport math"
    sources.mark(stuck.cells[0], "setup-1")  # as in a released assignment
    next(cell for cell in stuck.cells if cell.id == "check-t-1").metadata.tags += ["skip-execution"]
    assert marks(course, "tiny", {"=stuck": stuck}) == {"'=stuck": ["t.5"]}
    marked = (course / "autograded/=stuck/tiny/tiny.ipynb").read_text("utf-8")
    assert all(why in marked for why in ("did not finish", "printed too much", "ended the kernel"))


def test_a_released_course_is_brought_up_to_date_or_told_how(tmp_path, capsys):
    config, mine = tmp_path / "nbgrader_config.py", tmp_path / grading.source_path(LESSON)
    mine.parent.mkdir(parents=True)
    mine.write_text("my own questions")
    released = (
        'c = get_config()  # noqa: F821\nc.CourseDirectory.course_id = "pckv"\n'
        "c.ExecutePreprocessor.timeout = 120\n"
    )
    config.write_text(released)
    for _ in range(2):
        cli.main(["nbgrader", str(tmp_path)])
        assert config.read_text() == released + grading.PLUG_IN
    assert "Add these lines" not in capsys.readouterr().out
    config.write_text(changed := released.replace("pckv", "dp101"))
    cli.main(["nbgrader", str(tmp_path)])
    assert grading.PLUG_IN in capsys.readouterr().out
    assert (config.read_text(), mine.read_text()) == (changed, "my own questions")


def test_a_new_cell_changes_no_other_id_and_any_tag_passes(tmp_path):
    longer = tmp_path / SOURCE.name
    longer.write_text(
        '# %% tags=["slide", "class"]\n1\n\n' * 2 + SOURCE.read_text("utf-8"), "utf-8"
    )
    first, second, *rest = sources.read(longer).cells
    assert [cell.id for cell in rest] == [cell.id for cell in sources.read(SOURCE).cells]
    assert first.id != second.id and sources.tags(first) == ["slide", "class"]
