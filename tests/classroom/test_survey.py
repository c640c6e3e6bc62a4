"""The live class survey: fresh randomness, messy pastes, and an honest error bar."""

import inspect
import math
import random
import re
import uuid
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from pckv_lib.classroom import survey
from pckv_lib.classroom.widgets import forms

YES, NO = "RR-yes-1.5-bcdfghjk", "RR-no-1.5-mnpqrstv"


def counted(text, epsilon=1.5):
    result = survey.tally(text, epsilon)
    return result.yes, result.no, [(note.line, note.reason) for note in result.notes]


@pytest.mark.parametrize(("answer", "epsilon"), [("yes", 1.5), (" No ", 0.5)])
def test_reports_are_true_with_probability_p(answer, epsilon):
    # A report cannot be seeded, so the tolerance allows a false alarm once in a billion runs.
    reports = [survey.respond(answer, epsilon) for _ in range(4000)]
    true = sum(f"-{answer.strip().lower()}-" in report for report in reports)
    low, high = stats.binom.interval(1 - 1e-9, 4000, 1 / (1 + math.exp(-epsilon)))
    assert low <= true <= high


def test_no_seed_makes_two_students_toss_the_same_coins():
    def session():
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002
        return [survey.respond("yes", 0.1).split("-")[1] for _ in range(64)]

    assert session() != session()
    assert list(inspect.signature(survey.respond).parameters) == ["answer", "epsilon"]


@pytest.mark.parametrize("epsilon", [1e-6, 0.1, 1, math.log(3), np.float32(1.1), 50])
def test_every_report_is_read_back(epsilon):
    reports = [survey.respond("yes", epsilon) for _ in range(30)]
    yes = sum("-yes-" in report for report in reports)
    assert counted("\n".join(reports), epsilon) == (yes, 30 - yes, [])


@pytest.mark.parametrize(
    "text",
    [
        f"{YES}\r\n\r\n{NO}\r\n",
        f"{YES} {NO}",
        f"{YES},{NO};",
        f"[10:01] Noa: '{YES}'\n10:02:33\tFrom Reyes to Everyone:\t{NO}.",
        f"**{YES}**\n_{NO}_",
        f"{YES.upper()}\n{NO.lower()}",
        f"{YES.replace('-', '–')}\n{NO.replace('-', '−')}",
        f"\ufeff{YES[:5]}\u200b{YES[5:]}\u2028\u202a{NO}\u202c",
        f"ＲＲ－ｙｅｓ－１．５－ｂｃｄｆｇｈｊｋ\n学生：我的是{NO}。",
        f"{YES.replace('1.5', '1,5')}\n{NO.replace('1.5', '1.50')}",
    ],
)
def test_what_chat_programs_do_to_text_changes_nothing(text):
    assert counted(text) == (1, 1, [])


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("yes", "not part of a report"),
        ("no idea how this works", "not part of a report"),
        ("1", "no report"),
        ("👍", "no report"),
        (NO[:-1], "damaged"),
        (NO[1:], "damaged"),
        ("RR-maybe-1.5-mnpqrstv", "damaged"),
        (NO.replace("1.5", "15"), "ε = 15, not 1.5"),
        (f"> {YES}", "repeats a report of line 1"),
    ],
)
def test_anything_else_is_listed_and_not_counted(line, reason):
    result = survey.tally(f"{YES}\n\n{line}", 1.5)
    assert (result.yes, result.no) == (1, 0)
    [note] = result.notes
    assert note[:2] == (3, line)
    assert reason in note.reason


def test_a_good_report_does_not_hide_a_bad_one_on_its_line():
    assert counted(f"{YES} {NO[:-2]}") == (1, 0, [(1, "holds a damaged report")])
    assert len(counted(f"A: {YES} B: no")[2]) == 1


@pytest.mark.parametrize("glue", ["", " ", "10:02 Noa: ", "Chris", "Mr", "学生", ":)12"])
def test_a_chat_that_lost_its_line_breaks_is_counted_in_full(glue):
    reports = [survey.respond("yes", 1.5) for _ in range(30)]
    yes = sum("-yes-" in report for report in reports)
    assert counted("".join(glue + report for report in reports)) == (yes, 30 - yes, [])


@pytest.mark.parametrize("lost", range(1, 9))
def test_a_cut_report_is_named_and_does_not_swallow_the_next(lost):
    cut = "RR-yes-1.5-zzzzzzzz"[:-lost]
    result = survey.tally(YES + cut + NO, 1.5)
    assert (result.yes, result.no) == (1, 1)
    assert result.notes == ((1, cut.lower(), "holds a damaged report"),)


def test_a_repeat_is_folded_away_and_is_no_problem():
    html = survey.tally(f"{YES}\n> {YES}", 1.5)._repr_html_()
    assert "<details><summary>Repeats" in html
    assert "please check" not in html
    assert (
        "<details open><summary>Not counted: please check (1)"
        in survey.tally(f"{YES}\n> {YES}\nyes", 1.5)._repr_html_()
    )


def test_copies_that_disagree_are_both_set_aside():
    yes, no, notes = counted(f"{YES}\n{YES.replace('yes', 'no')}\n{NO}")
    assert (yes, no, [line for line, _ in notes]) == (0, 1, [1, 2])


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from([YES, NO, YES[:-3], "yes"]) | st.text(max_size=20)))
def test_every_line_is_counted_or_listed(pieces):
    text = "\n".join(pieces)
    result = survey.tally(text, 1.5)
    assert (result.yes, result.no) == (YES in pieces, NO in pieces)
    visible = [line for line in text.splitlines() if survey._plain(line).strip()]
    assert result.n + len(result.notes) == len(visible)


def test_every_note_is_shown_and_stays_text():
    html = survey.tally("<img src=x> $5 or $6\n" * 40, 1.5)._repr_html_()
    assert html.count("&lt;img src=x&gt;") == 40
    assert "<img" not in html
    assert "$5" not in html


def test_the_estimate_and_margin_of_the_two_coin_survey():
    result = survey.Tally(yes=40, no=60, epsilon=math.log(3))
    assert result.estimate == pytest.approx(0.3)
    assert result.margin == pytest.approx(1.96 * math.sqrt(0.75 / 100))
    assert "outside" in repr(survey.Tally(yes=0, no=30, epsilon=1))


@pytest.mark.parametrize("n", [20, 30, 100])
def test_the_error_bar_covers_the_class_s_true_share_about_95_times_in_100(n):
    p = 1 / (1 + math.exp(-1.5))
    results = [survey.Tally(yes, n - yes, 1.5) for yes in range(n + 1)]
    estimates, margin = np.array([result.estimate for result in results]), results[0].margin
    for holders in range(n + 1):
        kept = stats.binom.pmf(range(holders + 1), holders, p)
        flipped = stats.binom.pmf(range(n - holders + 1), n - holders, 1 - p)
        chances = np.convolve(kept, flipped)
        assert chances @ estimates == pytest.approx(holders / n)
        assert 0.91 < chances[abs(estimates - holders / n) <= margin].sum() < 0.985


def test_no_reports_give_advice_and_no_estimate():
    result = survey.tally("yes\nno", 1.5)
    assert "show of hands" in repr(result)
    with pytest.raises(ValueError, match="at least one report"):
        result.picture()


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda: survey.respond("maybe", 1), "answer"),
        (lambda: survey.respond(None, 1), "answer"),
        (lambda: survey.respond("yes", math.inf), "epsilon"),
        (lambda: survey.tally([YES], 1.5), "text"),
        (lambda: survey.tally(YES, 0), "epsilon"),
        (lambda: survey.Tally(-1, 5, 1), "yes"),
        (lambda: survey.Tally(5, 2.5, 1), "no"),
        (lambda: survey.student_form(-1), "epsilon"),
        (lambda: survey.instructor_form("1"), "epsilon"),
    ],
)
def test_bad_input_is_refused_by_name(call, name):
    with pytest.raises((TypeError, ValueError), match=f"^{name} must"):
        call()


@pytest.mark.parametrize("position", [0, 1])
def test_a_press_goes_from_the_student_s_form_to_the_instructor_s(position):
    student, instructor = survey.student_form(50), survey.instructor_form(50)
    before = student._repr_mimebundle_(), instructor._repr_mimebundle_()
    button = student.widget.children[1].children[position]
    button.click()
    [shown] = student.widget.children
    button.click()
    assert student.widget.children == (shown,)

    paste, image, words = instructor.widget.children
    paste.value = re.sub("<.*?>", "", shown.value)
    assert f"{1 - position} yes and {position} no" in words.value
    assert re.match(f'<img src="data:image/png.* alt=".*{1 - position} yes and', image.value)
    assert (student._repr_mimebundle_(), instructor._repr_mimebundle_()) == before
    paste.value = ""
    assert image.value == ""


@pytest.mark.parametrize("make", [survey.student_form, survey.instructor_form])
def test_a_cell_that_runs_again_gets_its_own_forms_back(make, monkeypatch):
    def run(cell, epsilon=1.5):
        request = {"header": {"msg_id": uuid.uuid4().hex}, "metadata": {"cellId": cell}}
        monkeypatch.setattr(forms, "get_ipython", lambda: SimpleNamespace(parent_header=request))
        return [make(epsilon).widget, make(epsilon).widget]

    first = run("a")
    assert run("a") == first
    assert len({*first, *run("b"), *run("a", epsilon=2), *run(None)}) == 8


def test_an_estimate_just_below_zero_is_not_shown_as_minus_zero():
    result = survey.Tally(yes=249, no=751, epsilon=math.log(3))
    assert result.estimate == pytest.approx(-0.002)
    assert "yes: 0% ±" in repr(result)
