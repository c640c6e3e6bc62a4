"""Running an exercise's check, and telling the student the outcome."""

import inspect
import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from textwrap import shorten
from typing import Any, Literal, TypeVar

import sympy as sp

from pckv_lib import _display as display
from pckv_lib._checks import generator
from pckv_lib._types import Rng
from pckv_lib.classroom.course import folders
from pckv_lib.classroom.exercises import unfinished
from pckv_lib.classroom.exercises.containment import Clock, OutOfTime, muffled

Checker = TypeVar("Checker", bound=Callable[..., str])
Status = Literal["passed", "wrong", "unattempted"]
VARIABLES: ContextVar[Mapping[str, Any]] = ContextVar("the variables of the notebook being checked")
_COURSE: dict[str, Callable[..., str]] = {}
_OWN: dict[str, Callable[..., str]] = {}
_LOOKS = {
    "passed": ("✓", "passed", "#009e73"),
    "wrong": ("✗", "not right yet", "#d55e00"),
    "unattempted": ("○", "not attempted yet", "#888888"),
}


class Wrong(Exception):
    """Raised by an exercise's check: what is wrong and why, without giving the answer away."""


@contextmanager
def refusal_is_wrong(lead_in: str = "") -> Iterator[None]:
    """If the library refuses an answer as bad input, its message becomes the feedback."""
    try:
        yield
    except (TypeError, ValueError) as error:
        raise Wrong(f"{lead_in}{error}.") from None


@contextmanager
def wrong_about(subject: str) -> Iterator[None]:
    """Say which part or setting the feedback is about, if there is one."""
    try:
        yield
    except Wrong as wrong:
        raise Wrong(f"{subject}: {wrong}" if subject else wrong) from None


@dataclass(frozen=True, repr=False)
class Feedback:
    """The outcome of `check`."""

    label: str
    status: Status
    message: str

    @property
    def passed(self) -> bool:
        """Whether the answer is right."""
        return self.status == "passed"

    def __bool__(self) -> bool:
        return self.passed

    def require(self) -> "Feedback":
        """Raise AssertionError unless the answer is right, as an autograder needs."""
        if not self.passed:
            raise AssertionError(repr(self))
        return self

    def _headline(self) -> str:
        mark, verdict, _ = _LOOKS[self.status]
        return f"{mark} Exercise {self.label}: {verdict}."

    def __repr__(self) -> str:
        return f"{self._headline()} {self.message}"

    def _repr_html_(self) -> str:
        box = f"border-left:4px solid {_LOOKS[self.status][2]};padding:4px 10px"
        message = re.sub("`([^`]+)`", r"<code>\1</code>", display.text(self.message))
        return f'<div style="{box}"><b>{display.text(self._headline())}</b> {message}</div>'


def exercise(label: str) -> Callable[[Checker], Checker]:
    """Make a function the check that `check(label, ...)` runs: `@exercise("mine.1")`.

    The function takes the answers, then a seeded generator `rng` if it has a parameter of that
    name. It returns a sentence of praise or raises `Wrong`. Name its parameters after the
    student's variables, since the feedback on a half-filled answer uses those names.

    Any label will do but that of one of the course's exercises. Using your own label again
    replaces its check, so a cell can be run twice.
    """
    if not isinstance(label, str) or not label.strip():
        raise TypeError(f'label must be text, as in @exercise("mine.1"), got {label!r}')

    def register(checker: Checker) -> Checker:
        if not callable(checker):
            raise TypeError(f"the check of exercise {label} must be a function, got {checker!r}")
        if getattr(checker, "__module__", "").startswith("pckv_lib.lessons."):
            _COURSE[label] = checker
        elif _course_checker(label):
            raise ValueError(
                f'label "{label}" belongs to an exercise of the course; '
                f'choose another, such as "mine.{label}"'
            )
        else:
            _OWN[label] = checker
        return checker

    return register


def check(label: str, *answers: Any, rng: Rng = 0) -> Feedback:
    """Check the answer to an exercise, such as "3.1". A wrong or missing answer never raises.

    Nor does one that loops for ever or exits: a call of it may take 10 seconds, and the whole check
    90. Only the first lines that it prints are shown. The exception is a run by nbgrader, which
    withholds a mark only from a cell that raises.
    """
    checker = (_course_checker(label) or _OWN.get(label)) if isinstance(label, str) else None
    if checker is None:
        raise ValueError(
            f'label must be the number of an exercise, such as "3.1", or a label that was given to '
            f"@pk.exercise in a cell that has run, got {label!r}"
        )
    parameters = inspect.signature(checker).parameters
    wanted = [name for name in parameters if name != "rng"]
    if len(answers) != len(wanted):
        raise TypeError(f"exercise {label} takes {', '.join(wanted)}; got {len(answers)} answer(s)")
    keywords = {"rng": generator(rng)} if "rng" in parameters else {}
    frame = inspect.currentframe()
    token = VARIABLES.set(frame.f_back.f_globals if frame and frame.f_back else {})
    try:
        with muffled():
            status, message = _outcome(checker, dict(zip(wanted, answers, strict=True)), keywords)
    finally:
        VARIABLES.reset(token)
    if not isinstance(message, str):  # above all, `return False` must not earn the mark
        raise TypeError(
            f"the check of exercise {label} must return a sentence of praise or raise Wrong, "
            f"but it returned {message!r}"
        )
    feedback = Feedback(label, status, message)
    return feedback.require() if "NBGRADER_EXECUTION" in os.environ else feedback


def _course_checker(label: str) -> Callable[..., str] | None:
    if numbered := re.fullmatch(r"(\d\d?)\.\d+", label):
        folders.module(int(numbered[1]), "checks")  # importing them registers them
    return _COURSE.get(label)


def _outcome(
    checker: Callable[..., str], answers: dict[str, Any], keywords: dict[str, Any]
) -> tuple[Status, str]:
    if any(map(unfinished.is_blank, answers.values())):
        return unfinished.explain(answers)
    clock = Clock(_Guarded.__call__.__code__)
    # A class or a sympy object can be called too, but is handed in for what it is.
    functions = {
        name: _Guarded(answer, name)
        for name, answer in answers.items()
        if callable(answer) and not isinstance(answer, type | sp.Basic)
    }
    try:
        return "passed", clock.run(lambda: checker(**(answers | functions), **keywords))
    except _Unwritten as unwritten:
        return unfinished.explain(answers, str(unwritten))
    except OutOfTime as error:
        return "wrong", str(error)
    except SystemExit:
        return "wrong", "Your code tried to exit Python. Use `return` to leave a function."
    except Exception as error:
        silent = [name for name, function in functions.items() if function.returned_none]
        advice = [f"`{name}` returned None. Is its `return` missing?" for name in silent]
        if isinstance(error, Wrong):
            return "wrong", " ".join([str(error), *advice])
        unusable = f"The check could not use your answer ({_described(error)})."
        return "wrong", " ".join(advice) or unusable


class _Unwritten(BaseException):
    """Not an Exception, so that it passes through a checker that catches those."""


class _Guarded:
    """A student's function, made to report its errors as feedback."""

    def __init__(self, answer: Callable[..., Any], name: str) -> None:
        self.__wrapped__, self._name = answer, name
        self.returned_none = False

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        try:
            result = self.__wrapped__(*args, **keywords)
        except NotImplementedError:
            raise _Unwritten(self._name) from None
        except Wrong:
            raise
        except Exception as error:
            raise Wrong(f"Your function raised {_described(error)}") from error
        self.returned_none = result is None
        return result


def _described(error: Exception) -> str:
    return shorten(f"{type(error).__name__}: {error}", 400, placeholder=" …")
