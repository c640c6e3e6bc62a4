import copy
from importlib.util import find_spec

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

from pckv_lib.classroom import cli
from pckv_lib.classroom.course import building, folders, sources
from pckv_lib.classroom.marking import grading
from tests.classroom.nbgrading import filled, marks, nbgrader
from tests.needs import need

REASON = "That is not seven, " + "and it is not near seven either, " * 3 + "so try again."
TINY = f"""
# %% tags=["setup"]
import pckv_lib as pk

# %% tags=["checker"]
def is_seven(answer):
    if answer != 7:
        raise pk.Wrong("{REASON}")
    return "Yes."

for label in "12345":
    pk.exercise("t." + label)(is_seven)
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


@pytest.mark.slow
def test_validate_gives_the_reason_whole_and_no_traceback(tiny):
    nbformat.write(filled(tiny, answer_t_1="x1 = 7", answer_t_2="x2 = 8"), tiny)
    said = nbgrader(tiny.parent, "validate", tiny.name)
    assert "VALIDATION FAILED ON 4 CELL(S)" in said and "t.2: not right yet" in said
    assert "Traceback" not in said and " ".join(said.split()).count(REASON) == 1


@pytest.mark.slow
def test_no_damage_to_one_notebook_costs_another_student_a_mark(tiny):
    course = tiny.parent
    assignment = sources.saved(path := course / grading.source_path("tiny"))
    essay = sources.mark(new_markdown_cell("Why?"), "essay", solution=True, grade=True)
    task = sources.mark(new_markdown_cell("Draw it."), "drawing")
    task.metadata.nbgrader |= {"task": True, "points": 2}
    assignment.cells += [essay, task]  # as an instructor may add in nbgrader, to mark by hand
    nbformat.write(assignment, path)
    nbgrader(course, "generate_assignment", "tiny")
    right = {f"answer_t_{i}": f"x{i} = 7" for i in "12345"}
    messy = filled(tiny, **right | {"answer_t_1": "x1 = 0", "answer_t_5": "x5 = 8"})
    cells = {cell.id: cell for cell in messy.cells}
    again = copy.deepcopy([cells["answer-t-1"], cells["check-t-1"]])
    again[0].source, again[0].id, again[1].id = "x1 = 7", "copied-answer", "copied-check"
    messy.cells += [*again, essay, task]
    cells["answer-t-2"].metadata.nbgrader = {}
    cells["check-t-2"].metadata.nbgrader.schema_version = 99
    cells["check-t-3"].metadata.nbgrader |= {"grade": False, "points": 50}
    messy.cells.remove(cells["check-t-4"])
    cells["check-t-5"].source = "pass"
    assert marks(course, "tiny", {"ann": messy}) == {"ann": ["t.1", "t.2", "t.3", "t.4"]}
    feedback = sources.saved(course / "autograded/ann/tiny/tiny.ipynb").cells
    [shown] = [
        cell.outputs[0].traceback for cell in feedback if '"t.5"' in cell.source.replace("'", '"')
    ]
    assert " ".join(shown) == f"✗ Exercise t.5: not right yet. {REASON}"
    assert max(map(len, shown)) <= 80

    (course / "submitted/bob/tiny").mkdir(parents=True)
    (course / "submitted/bob/tiny/tiny.ipynb").write_text("{ half a notebook")
    with pytest.raises(SystemExit):  # nbgrader reports bob, once it has marked the rest
        marks(course, "tiny", {"cat": filled(tiny, **right)})
    assert (course / "autograded/cat/tiny/tiny.ipynb").exists()


@pytest.mark.slow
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
    next(cell for cell in stuck.cells if cell.id == "check-t-1").metadata.tags += ["skip-execution"]
    assert marks(course, "tiny", {"=stuck": stuck}) == {"'=stuck": ["t.5"]}
    marked = (course / "autograded/=stuck/tiny/tiny.ipynb").read_text("utf-8")
    assert all(why in marked for why in ("did not finish", "printed too much", "ended the kernel"))


def test_a_released_course_is_brought_up_to_date_or_told_how(tmp_path, capsys, monkeypatch):
    config = tmp_path / "nbgrader_config.py"
    mine = tmp_path / grading.source_path(folders.source_files()[0].stem)
    mine.parent.mkdir(parents=True)
    mine.write_text("my own questions")
    released = (
        'c = get_config()  # noqa: F821\nc.CourseDirectory.course_id = "pckv"\n'
        "c.ExecutePreprocessor.timeout = 120\n"
    )
    config.write_text(released)
    first = folders.source_files()[:1]
    monkeypatch.setattr(folders, "source_files", lambda: first)
    for _ in range(2):
        cli.main(["nbgrader", str(tmp_path)])
        assert config.read_text() == released + grading.PLUG_IN
    assert "Add these lines" not in capsys.readouterr().out
    config.write_text(changed := released.replace("pckv", "dp101"))
    cli.main(["nbgrader", str(tmp_path)])
    assert grading.PLUG_IN in capsys.readouterr().out
    assert (config.read_text(), mine.read_text()) == (changed, "my own questions")


def test_a_new_cell_changes_no_other_id_and_any_tag_passes(tmp_path):
    (shorter := tmp_path / "shorter.py").write_text(TINY.lstrip())
    (longer := tmp_path / "longer.py").write_text(
        '# %% tags=["slide", "class"]\n1\n\n' * 2 + TINY.lstrip()
    )
    first, second, *rest = sources.read(longer).cells
    assert [cell.id for cell in rest] == [cell.id for cell in sources.read(shorter).cells]
    assert first.id != second.id and sources.tags(first) == ["slide", "class"]
