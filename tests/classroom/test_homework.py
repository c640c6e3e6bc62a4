"""Setting and marking homework. Each lesson's folder tests its own problem's answers."""

import re
import shutil
from collections import Counter
from itertools import permutations
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pckv_lib.classroom import cli, homework
from pckv_lib.classroom.marking import class_lists, keys, setting
from tests.classroom.nbgrading import filled, marks, nbgrader

SECRET = b"a secret for the tests"
each_lesson = pytest.mark.parametrize("folder", setting.lessons(), ids=lambda folder: folder.name)


def toy(rng):
    x = rng.randint(1000, 9999)
    return f"What are a third and a seventh of {x}?", (x / 3, x / 7)


def test_lessons_have_homework_and_each_tests_its_answers():
    assert setting.lessons()
    assert all((folder / "test_homework.py").exists() for folder in setting.lessons())


@each_lesson
def test_the_text_shows_each_number_and_asks_for_each_answer(folder):
    problem = setting.Problem(folder)
    numbers, answers = problem.numbers(Random(0))
    assert set(re.findall(r"\{\{(\w+)\}\}", problem.template)) == set(numbers)
    assert len(re.findall(r"\*\*\([a-z]\)\*\*", problem.template)) == len(answers)
    assert not any(re.search(r"\d{9}", problem.draw(Random(seed))[0]) for seed in range(20))


@each_lesson
def test_in_a_class_of_thirty_nobody_can_use_anothers_answer(folder):
    key = keys.extend({}, map(str, range(30)), setting.Problem(folder).draw, SECRET, "any")
    for mine, theirs in permutations([drawn["answers"] for drawn in key.values()], 2):
        for part, copied in theirs.items():
            assert not keys.is_right(copied, mine[part])
            assert not keys.is_right(float(f"{copied:.3g}"), mine[part])


@given(st.floats(1e-9, 1e9), st.sampled_from([-1, 1]))
def test_three_digits_are_right_and_one_per_cent_off_is_not(size, sign):
    assert keys.is_right(float(f"{sign * size:.3g}"), sign * size)
    assert not keys.is_right(sign * size * 1.01, sign * size)


def test_the_third_digit_counts_and_a_tie_rounds_either_way():
    assert [keys.is_right(x, 21.805) for x in (21.8, 21.81, 21.7, 21.9, 22)] == [1, 1, 0, 0, 0]
    assert keys.is_right(21.8, 21.85) and keys.is_right(21.9, 21.85)


def test_no_point_is_earned_by_repeating_a_number_of_the_problem():
    def lazy(rng):
        x = rng.randint(100, 999)
        return f"Change {x}.", (x + rng.choice([0.1, 50]), x + rng.choice([50.1, 2000]))

    for drawn in keys.extend({}, "abcdefghij", lazy, SECRET, "lazy").values():
        x = int(drawn["problem"][7:10])
        assert drawn["answers"] == {"a": x + 50, "b": x + 2000}
    with pytest.raises(ValueError, match="must differ"):
        keys.extend({}, "a", lambda rng: ("Write 5.", (5,)), SECRET, "lazy")


def test_a_problem_depends_on_the_id_and_the_secret():
    draws = [("a", SECRET), ("a", SECRET), ("b", SECRET), ("a", SECRET + b"!")]
    texts = [keys.extend({}, [who], toy, secret, "toy")[who]["problem"] for who, secret in draws]
    assert list(Counter(texts).values()) == [2, 1, 1]


def set_homework(course, ids):
    """Set the homework of one lesson, and return the exit status."""
    (listed := course / "class.txt").write_bytes(ids)
    return cli.main(["homework", str(course), str(listed), "--lesson", str(setting.lessons()[0])])


def stored_key(course):
    [path] = course.glob("homework/*.json")
    return path.stem, keys.read_json(path)


def test_added_students_get_problems_and_the_rest_keep_theirs(tmp_path, monkeypatch):
    assert set_homework(tmp_path, b"Ann.Lee\ns2") == 0
    _, early = stored_key(tmp_path)
    (tmp_path / "homework/secret.txt").write_bytes(SECRET)
    assert set_homework(tmp_path, b"s3\nann.lee") == 0
    name, key = stored_key(tmp_path)
    assert key == early | {"s3": key["s3"]}
    monkeypatch.chdir(tmp_path / "source" / name)
    lesson = setting.Problem(setting.lessons()[0]).lesson
    for typed in ("Ann.Lee", "ann.lee", " ANN.LEE\u200b"):
        assert homework.show(lesson, typed).data == key["Ann.Lee"]["problem"]
    with pytest.raises(ValueError, match="no problem for the id 's4'"):
        homework.show(lesson, "s4")


@pytest.mark.parametrize("older_backup", [False, True])
def test_problems_whose_answers_are_lost_are_not_replaced(older_backup, tmp_path, capsys):
    set_homework(tmp_path, b"s1")
    shutil.copytree(tmp_path / "homework", tmp_path / "backup")
    set_homework(tmp_path, b"s1\ns2")
    shutil.rmtree(tmp_path / "homework")
    if older_backup:
        shutil.copytree(tmp_path / "backup", tmp_path / "homework")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    assert set_homework(tmp_path, b"s1\ns2") == 1
    assert "Put that folder back" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


@pytest.mark.slow
def test_only_ones_own_answers_earn_marks_and_the_feedback_says_why(tmp_path):
    set_homework(tmp_path, b"Ann.Lee\ns2")
    name, key = stored_key(tmp_path)
    nbgrader(tmp_path, "generate_assignment", name)
    a, b = key["Ann.Lee"]["answers"].values()
    handed_out = "".join(path.read_text("utf-8") for path in tmp_path.glob("release/*/*"))
    secret = (tmp_path / "homework/secret.txt").read_text()
    assert not any(word in handed_out for word in (secret, str(a)[:7], "Ann.Lee", "HIDDEN"))

    work = filled(tmp_path / "release" / name / f"{name}.ipynb")
    work.cells[1].source = work.cells[1].source.replace('""', '"Ann.Lee"')
    off = b * (1.01 if b > key["s2"]["answers"]["b"] else 0.99)  # and not towards the classmate's
    work.cells[2].source, work.cells[4].source = f"answer_a = {a:.3g}", f"answer_b = {off}"
    earned = marks(tmp_path, name, {"ann.lee": work, "s2": work})
    assert {who: [label[-1] for label in earned[who]] for who in earned} == {
        "ann.lee": ["a"],
        "s2": [],
    }
    nbgrader(tmp_path, "generate_feedback", name)
    own, copied = (
        " ".join((tmp_path / "feedback" / who / name / f"{name}.html").read_text("utf-8").split())
        for who in earned
    )
    assert f"The answer is {b:.6g}." in own and "Not marked" not in own
    assert "is not shown above" in copied and "is not shown above" not in own


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbfs1\r\nS2\r\n\r\n s3 \r\ns2",
        b"Student ID\ns1\nS2\ns3",
        "学号\ns1\nS2\u200b\ns3".encode(),
        "s1\nS2\ns3".encode("utf-16"),
        b'Class list, spring term\n\nName,User name,Group\n"Lee, Ann",s1,a\nBo,S2,a\nCy,s3,b',
        b"Email\ns1\nS2\ns3",
        b"sep=;\nid;n\ns1;1\nS2;1\ns3;1",
        b"s1,\nS2,\ns3,",
    ],
)
def test_a_class_list_as_people_save_it_reads_like_a_clean_one(saved, tmp_path):
    (tmp_path / "class.csv").write_bytes(saved)
    assert class_lists.read(tmp_path / "class.csv") == ["s1", "S2", "s3"]


@pytest.mark.parametrize("ids", [["ann", "user", "bo"], ["007", "08"], ["Ann Lee", "Bo Li", "Cy"]])
def test_ids_that_look_like_something_else_are_kept(ids, tmp_path):
    (tmp_path / "class.txt").write_text("\n".join(ids))
    assert class_lists.read(tmp_path / "class.txt") == ids


@pytest.mark.parametrize(
    "ids",
    [
        *(b"", b"id", b"../s1", b"s1,Ann\ns2,Bo", b"id,login\n1,ann", b"id,name\ns1,A\n,B"),
        *(b"Matrikel\n1\n2\n3\n4\n5", b"s1\ns2\n2 students", b"id,n\ns1,3\nTotal,3"),
    ],
)
def test_a_doubtful_class_list_is_refused_before_anything_is_written(ids, tmp_path, capsys):
    assert set_homework(tmp_path, ids) == 1
    assert "class.txt" in capsys.readouterr().err and len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize("answer", [..., "yes", np.nan, [1, 2], None, 1j])
def test_an_answer_must_be_a_number(answer):
    with pytest.raises(ValueError, match="not attempted|one finite number"):
        homework.confirm(answer)
