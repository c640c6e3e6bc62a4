"""The guide's own example goes from its source to a mark."""

import re
from pathlib import Path

import nbformat
import pytest

from pckv_lib.classroom import cli
from pckv_lib.classroom._storing import write_whole
from pckv_lib.classroom.course import building, passed, sources
from pckv_lib.classroom.marking import keys
from tests.classroom.nbgrading import filled, marks, nbgrader

GUIDE = (Path(__file__).parents[2] / "docs/authoring.md").read_text("utf-8")
EXAMPLE = re.search(r"```python\n(.*?)```", GUIDE, re.S)[1]


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("coin.py").write_text(EXAMPLE, "utf-8")
    return Path("coin.py")


@pytest.mark.slow
def test_the_example_builds_and_is_marked(source, capsys):
    Path("helper.py").write_text("NINE = 9")
    source.write_text(EXAMPLE + "\n# %%\nimport helper\n", "utf-8-sig", newline="\r\n")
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

    nbgrader("built/marks", "generate_feedback", "coin")
    feedback = Path("built/marks/feedback/s1/coin/coin.html").read_text("utf-8")
    assert "data:image/png" in feedback and "widget-view" not in feedback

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
        (
            "pk.check(",
            "### BEGIN HIDDEN TESTS\n1\n### END HIDDEN TESTS\npk.check(",
            "hides nothing",
        ),
        ("### END SOLUTION", "### END SOLUTION\n# begin solution\n1", "hides nothing"),
        ("### END SOLUTION", "### END SOLUTION\nodds = 9  # SOLUTION", "hides nothing"),
        ("# Which budget", "# === BEGIN MARK SCHEME ===\n# Which budget", "hides nothing"),
        ('# %% [markdown] tags=["solution"]', '# % [markdown] tags=["solution"]', "hides nothing"),
        ('tags=["solution"]', 'tags="solution"', "Write tags as in"),
        ('tags=["solution"]', 'tags=["slide, solution"]', "Write tags as in"),
        *[
            ('tags=["solution"]', header, "would be given")
            for header in [
                *(f'tags=["{tag}"]' for tag in ("solutions", "Solution", "soltuion", "hidden")),
                *('tags=["answer"]', 'tag=["solution"]', "tags=[solution]"),
                *("tags=[“solution”]", 'tags=["solution"', "solution"),
            ]
        ],
    ],
    ids=lambda text: text[:30],
)
def test_a_faulty_source_is_refused_with_the_reason(source, old, new, complaint, capsys):
    source.write_text(EXAMPLE.replace(old, new), "utf-8")
    assert cli.main(["build", "coin.py"]) == 1
    assert complaint in capsys.readouterr().err and not Path("built").exists()


def plain_lesson(*labels, solution="7", more=""):
    """A lesson whose own `pk.check` stands in for the kit's, so that it runs at once."""
    return f"""
# %%
class pk:
    def check(label, answer):
        print("✓" if answer == 7 else "○", f"Exercise {{label}}: so.")
{more}
""" + "".join(
        f"""
# %% [markdown] tags=["exercise", "hide-input"]
# Which number?

# %% tags=["answer"]
### BEGIN SOLUTION
x = {solution}
### END SOLUTION

# %% tags=["check"]
pk.check("{label}", x)
"""
        for label in labels
    )


def test_labels_of_any_letters_and_length_get_their_own_cells(source):
    labels = ["练习一", "练习二", "a.1", "a-1", "long" * 20]
    source.write_text(plain_lesson(*labels), "utf-8")
    nbformat.validate(notebook := sources.read(source))
    found = sources.exercises(notebook)
    assert [exercise.label for exercise in found] == labels
    assert len({exercise.check.metadata.nbgrader.grade_id for exercise in found}) == 5


@pytest.mark.slow
@pytest.mark.parametrize(
    "text, complaint",
    [
        (plain_lesson("a", solution="8"), "does not pass its own check in a"),
        (plain_lesson("a", more="import warnings; warnings.warn('Two stops.')"), "Two stops."),
        (plain_lesson("a").replace("END SOLUTION", "END SOLUTION\nx = 7"), "given the answer"),
    ],
    ids=["fails", "warns", "gives away"],
)
def test_a_lesson_that_runs_badly_writes_nothing(source, text, complaint, capsys):
    source.write_text(text, "utf-8")
    assert cli.main(["build", "coin.py"]) == 1
    assert complaint in capsys.readouterr().err and not Path("built").exists()


@pytest.mark.parametrize(
    "code, given, place",
    [
        ('open("data/x.csv")', "data/x.csv", "data/x.csv"),
        ('Path("data") / "x.csv"', "data", "data/x.csv"),
        ('data = open("x.csv")', "data/x.csv", "x.csv"),
    ],
)
def test_a_file_goes_where_the_lesson_looks_for_it(source, code, given, place, monkeypatch):
    monkeypatch.setattr(building, "execute", lambda notebook, files: None)
    source.write_text(f"# %%\n{code}")
    Path("data").mkdir()
    Path("data/x.csv").write_text("1")
    assert cli.main(["build", "coin.py", "--with", given]) == 0
    beside = ["built", "built/solutions", "built/marks/source/coin"]
    assert set(Path("built").rglob("*.csv")) == {Path(folder, place) for folder in beside}


def test_a_source_is_not_handed_out_as_a_file(source, capsys):
    assert cli.main(["build", "coin.py", "--with", "coin.py"]) == 1
    assert "would be given it" in capsys.readouterr().err


FOLDER = {
    "dice.py": """
# %% [markdown]
# A fair die.

# %%
import checks
import figures

import pckv_lib as pk

print(figures.FACES, open("data/rolls.csv").read())

# %% [markdown] tags=["exercise"]
# How many faces?

# %% tags=["answer"]
### BEGIN SOLUTION
faces = 2 * 3
### END SOLUTION

# %% tags=["check"]
pk.check("练习一", faces)

# %% [markdown] tags=["exercise"]
# How many faces?

# %% tags=["answer"]
### BEGIN SOLUTION
again = 6
### END SOLUTION

# %% tags=["check"]
pk.check("练习二", again)
""",
    "figures.py": "FACES = range(6)",
    "checks.py": """
import pckv_lib as pk

@pk.exercise("练习一")
@pk.exercise("练习二")
def six(faces):
    if faces != 6:
        raise pk.Wrong("Count again.")
    return "Yes."
""",
    "data/rolls.csv": "1,4",
    "zh.po": 'msgid "A fair die."\nmsgstr "一颗均匀的骰子。"\n',
    "homework.md": "What is a third of {{x}}?",
    "homework.py": "def problem(rng):\n    x = rng.randint(1, 999)\n    return {'x': x}, (x / 3,)",
    "notes.txt": "For the lecturer alone.",
}


@pytest.mark.slow
def test_a_folder_builds_with_its_translation_and_homework_and_is_marked(source, capsys):
    for name, text in FOLDER.items():
        write_whole(Path("dice", name), text)
    assert cli.main(["build", "dice", "--language", "zh", "--to", "out"]) == 0
    assert "2 entries stay in English" in capsys.readouterr().out
    assert "How many faces?" in Path("dice/zh.po").read_text("utf-8")
    handed_out = {path.name for path in Path("out/dice").rglob("*.*")}
    assert handed_out == {"dice.ipynb", "figures.py", "checks.py", "rolls.csv"}
    text = (lesson := Path("out/dice/dice.ipynb")).read_text("utf-8")
    assert "均匀的骰子" in text and "2 * 3" not in text and not building.edited(lesson)

    work = sources.saved(lesson)
    sources.exercises(work)[1].answer.source = "again = 6"
    nbgrader(course := Path("out/marks"), "generate_assignment", "dice")
    assert marks(course, "dice", {"s1": work}) == {"s1": ["练习二"]}

    Path("class.txt").write_text("s1")
    assert cli.main(["homework", "out/marks", "class.txt", "--lesson", "dice"]) == 0
    nbgrader(course, "generate_assignment", "homework_dice")
    answer = keys.read(course, "homework_dice")["s1"]["answers"]["a"]
    work = filled(
        course / "release/homework_dice/homework_dice.ipynb", answer_Hdice_a=f"answer_a = {answer}"
    )
    assert marks(course, "homework_dice", {"s1": work}) == {"s1": ["Hdice.a"]}
