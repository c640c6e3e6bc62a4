"""The guide's own example goes from its source to a mark."""

import re
from pathlib import Path

import nbformat
import pytest

from pckv_lib.classroom import cli
from pckv_lib.classroom.course import building, passed, sources
from tests.classroom.nbgrading import filled, marks, nbgrader

GUIDE = (Path(__file__).parents[2] / "docs/authoring.md").read_text("utf-8")
EXAMPLE = re.search(r"```python\n(.*?)```", GUIDE, re.S)[1]


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("coin.py").write_text(EXAMPLE, "utf-8")
    return Path("coin.py")


def test_the_example_builds_and_is_marked(source, capsys):
    Path("helper.py").write_text("NINE = 9")
    source.write_text(EXAMPLE + "\n# %%\nimport helper\n", "utf-8")
    assert cli.main(["build", "coin.py", "--with", "helper.py"]) == 0
    assert all(Path(name).exists() for name in re.findall(r"`(built/\S+\.ipynb)`", GUIDE))
    assert len(list(Path("built").rglob("helper.py"))) == 3
    lesson = Path("built/coin.ipynb")
    text = lesson.read_text("utf-8")
    assert "image/png" in text and "log(9)" not in text and "9 to 1" not in text
    assert passed.statuses(sources.saved(lesson)) == {"coin.1": "to do"}

    nbgrader("built/marks", "generate_assignment", "coin")
    work = filled(lesson, answer_coin_1="budget = 2.197", checker_1="raise SystemError")
    assert marks(Path("built/marks"), "coin", {"s1": work}) == {"s1": ["coin.1"]}

    nbformat.write(work, lesson)
    assert cli.main(["build", "coin.py"]) == 1
    assert "edited since" in capsys.readouterr().err and "2.197" in lesson.read_text("utf-8")


def test_changed_points_count_as_an_edit(source):
    notebook, path = sources.read(source), Path("coin.ipynb")
    building.write(notebook, path)
    assert not building.edited(path)
    sources.exercises(notebook)[0].check.metadata.nbgrader.points = 5
    nbformat.write(notebook, path)
    assert building.edited(path)


@pytest.mark.parametrize(
    "old, new, complaint",
    [
        ("### END SOLUTION", "", "students would be given it"),
        ('pk.check("coin.1", budget)', "", "must be followed by"),
        ('pk.check("coin.1", budget)', 'pk.check("coin.1", budget)\n1', "must end with"),
        ("np.log(9)", "np.log(9", "never closed"),
        ('markdown] tags=["exercise"]', "markdown]", "students would be given it"),
        ("# **Solution.**", EXAMPLE, "two exercises have the label"),
    ],
    ids=range(6),
)
def test_a_faulty_source_is_refused_with_the_reason(source, old, new, complaint, capsys):
    source.write_text(EXAMPLE.replace(old, new), "utf-8")
    assert cli.main(["build", "coin.py"]) == 1
    assert complaint in capsys.readouterr().err and not Path("built").exists()
