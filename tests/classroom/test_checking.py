import signal
import sys
import threading
from functools import partial

import numpy as np
import pytest
import sympy as sp

import pckv_lib as pk
from pckv_lib.classroom.exercises import checking, containment
from pckv_lib.classroom.exercises.checking import Wrong, exercise
from pckv_lib.classroom.exercises.symbolic import equivalent, expression, number
from pckv_lib.theory.symbols import d, epsilon


@pytest.fixture(autouse=True)
def doubling_exercise(monkeypatch):
    monkeypatch.setattr(checking, "_OWN", {})

    @exercise("<i>mine")
    def doubles(double):
        if double(2) - 4:
            raise Wrong("<b>2</b> should become 4")
        return "It doubles."


def unwritten(*args):
    raise NotImplementedError


def endless(x):
    while True:
        pass


def stubborn(x):
    while True:
        try:
            x / 0
        except:  # noqa: E722
            continue


class Calling:
    def __init__(self, function):
        self.function = function

    def __call__(self, x):
        return self.function(x)


@pytest.mark.parametrize("form", [lambda function: function, partial, Calling])
@pytest.mark.parametrize(
    ("answer", "status", "message"),
    [
        (lambda x: x + x, "passed", "It doubles"),
        (lambda x: x, "wrong", "should become 4"),
        (lambda x: x / 0, "wrong", "Your function raised ZeroDivisionError"),
        (lambda x: None, "wrong", "returned None"),
        (lambda x: "4", "wrong", "could not use your answer"),
        (lambda x: sys.exit(), "wrong", "tried to exit"),
        (unwritten, "unattempted", "Fill in"),
    ],
)
def test_no_answer_raises_and_only_a_right_one_earns_a_mark(form, answer, status, message):
    feedback = pk.check("<i>mine", form(answer))
    assert feedback.status == status and message in feedback.message
    assert "<b>2" not in feedback._repr_html_() and "<i>" not in feedback._repr_html_()
    if status != "passed":
        with pytest.raises(AssertionError, match=message):
            feedback.require()


@pytest.mark.parametrize("answer", [endless, partial(endless), Calling(endless), stubborn])
def test_an_endless_loop_is_stopped_and_leaves_nothing_behind(answer, monkeypatch):
    monkeypatch.setattr(containment, "CALL_SECONDS", 0.05)
    before = signal.getsignal(signal.SIGINT), threading.active_count()
    assert "ran for 0.05 seconds" in pk.check("<i>mine", answer).message
    assert (signal.getsignal(signal.SIGINT), threading.active_count()) == before


def test_many_short_calls_and_an_objects_methods_are_stopped_too(monkeypatch):
    monkeypatch.setattr(containment, "CHECK_SECONDS", 0.05)
    monkeypatch.setattr(containment, "CALL_SECONDS", 1)
    exercise("calls")(lambda function: all(function(1) for _ in iter(int, 1)))
    exercise("method")(lambda kind: kind(endless)(1))
    assert "too slow" in pk.check("calls", abs).message
    assert "too slow" in pk.check("method", Calling).message


def test_under_nbgrader_only_a_right_answer_raises_nothing(monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "validate")
    assert pk.check("<i>mine", lambda x: 4).passed
    with pytest.raises(AssertionError, match="not attempted"):
        pk.check("<i>mine", ...)


def test_the_stop_button_still_works():
    with pytest.raises(KeyboardInterrupt):
        pk.check("<i>mine", lambda x: signal.raise_signal(signal.SIGINT))


def test_a_check_runs_in_another_thread():
    marks = []
    thread = threading.Thread(target=lambda: marks.append(pk.check("<i>mine", lambda x: 4)))
    thread.start()
    thread.join()
    assert marks[0].passed


@pytest.mark.parametrize(("lines", "shown"), [(2, 2), (100_000, 11)])
def test_only_the_first_prints_are_shown(lines, shown, capsys):
    def chatty(x):
        for line in range(lines):
            print(line, file=(sys.stdout, sys.stderr)[line % 2])
        return 4

    assert pk.check("<i>mine", chatty).passed
    printed = capsys.readouterr()
    assert printed.out.startswith("0\n1\n") and not printed.err
    assert len(printed.out.splitlines()) == shown


@pytest.mark.parametrize(
    ("label", "answers", "missing", "present"),
    [
        ("1.1", [d, ...], "of_the_mean", "of_the_sum"),
        ("3.3", [4, unwritten], "repaired", "giveaway"),
        ("3.3", [..., lambda *args: 0], "giveaway", "repaired"),
        ("2.3", [2 * epsilon, (0, ...)], "interval", "really_spends"),
    ],
)
def test_a_half_filled_answer_is_told_what_is_missing(label, answers, missing, present):
    feedback = pk.check(label, *answers)
    assert feedback.status == "wrong"
    assert f"missing: `{missing}" in feedback.message and present not in feedback.message


@pytest.mark.parametrize("label", ["3.99", "98.1", 3.1, "../x", []])
def test_an_unknown_exercise(label):
    with pytest.raises(ValueError, match="label must be"):
        pk.check(label, 1)


def test_an_instructor_may_replace_their_own_check_but_none_of_the_courses():
    for label in ("Week 2, question 1", "3.6", "97.1"):
        exercise(label)(lambda answer: "first")
        exercise(label)(lambda answer, rng: f"drew {rng.integers(1000)}")
        assert (
            pk.check(label, 1, rng=5).message == f"drew {np.random.default_rng(5).integers(1000)}"
        )
    with pytest.raises(ValueError, match="belongs to an exercise of the course"):
        exercise("9.4")(lambda answer: "Anything goes.")
    assert not pk.check("9.4", 1)
    with pytest.raises(TypeError, match="label must be text"):
        exercise(unwritten)


@pytest.mark.parametrize("verdict", [False, True, None])
def test_a_check_that_returns_no_praise_awards_no_mark(verdict):
    exercise("mine.2")(lambda answer: verdict)
    with pytest.raises(TypeError, match="must return a sentence"):
        pk.check("mine.2", 1)


def test_floats_and_a_students_own_symbols_are_understood():
    written = expression(1 / 3 * sp.exp(0.5 * sp.Symbol("epsilon")), [epsilon])
    assert equivalent(written, sp.sqrt(sp.exp(epsilon)) / 3)
    assert not equivalent(written, sp.exp(epsilon) / 3)
    assert expression(sp.solve(d - 2, d)) == 2
    for exact in (-sp.log(2), sp.log(3), sp.sqrt(2) / 2, sp.E, sp.exp(-2), sp.Rational(1, 10**6)):
        assert expression(float(exact)) == exact
    assert number(np.array([1.0986])) == 1.0986


@pytest.mark.parametrize("answer", ["epsilon", sp.Eq(epsilon, 1), d, epsilon / 0, np.inf, [1, 2]])
def test_what_is_no_formula_in_the_allowed_symbols(answer):
    with pytest.raises(Wrong):
        expression(answer, [epsilon])
