"""Running an exercise's check, and telling the student the outcome."""

import inspect
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from types import FrameType
from typing import Any, Literal, TypeVar

import sympy as sp

from pckv_lib import _display as display
from pckv_lib._checks import generator
from pckv_lib._types import Rng
from pckv_lib.classroom._brief import NotPassed
from pckv_lib.classroom.course import folders
from pckv_lib.classroom.exercises import guard, history, unfinished
from pckv_lib.classroom.exercises.containment import Clock, OutOfTime, muffled
from pckv_lib.theory.errors import ProofError
from pckv_lib.theory.steps import Step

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
    """Raised by an exercise's check: what is wrong and why, without giving the answer away.

    >>> @pk.exercise("mine.coin")
    ... def fair(chance):
    ...     if chance != 0.5:
    ...         raise pk.Wrong(f"Heads would come up {chance:.0%} of the time.")
    ...     return "That coin is fair."
    >>> pk.check("mine.coin", 0.75)
    ✗ Exercise mine.coin: not right yet. Heads would come up 75% of the time.
    """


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
    except Exception as error:
        if subject and guard.raiser(error) and not isinstance(error, NotImplementedError):
            raise Wrong(f"{subject}: {guard.described(error)}") from None
        raise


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
            raise NotPassed(repr(self))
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

    >>> @pk.exercise("mine.noise")
    ... def private(report):
    ...     if not (found := pk.verify(report, [0, 1])):
    ...         raise pk.Wrong(str(found))
    ...     return "It is private for every ε."
    >>> pk.check("mine.noise", lambda x, epsilon, rng: x + rng.laplace(0, 1 / epsilon))
    ✓ Exercise mine.noise: passed. It is private for every ε.
    """
    if not isinstance(label, str) or not label.strip():
        raise TypeError(f'label must be text, as in @exercise("mine.1"), got {label!r}')

    def register(checker: Checker) -> Checker:
        if not callable(checker):
            raise TypeError(f"the check of exercise {label} must be a function, got {checker!r}")
        if str(getattr(checker, "__module__", "")).startswith("pckv_lib.lessons."):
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

    In a notebook, an answer is not judged if its cell has since failed to set it.

    >>> pk.check("0.3", "yes", 0.75).status
    'wrong'
    >>> pk.check("0.3", ..., ...).status
    'unattempted'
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
    caller = frame.f_back if frame else None
    token = VARIABLES.set(caller.f_globals if caller else {})
    try:
        with muffled():
            named = dict(zip(wanted, answers, strict=True))
            status, message = _in_notebook(
                label, _variables(caller, answers), lambda: _outcome(checker, named, keywords)
            )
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


def _variables(caller: FrameType | None, answers: tuple[Any, ...]) -> dict[str, Any]:
    """The variables that the calling line hands in as answers."""
    if caller is None:
        return {}
    named = {
        name: caller.f_globals[name] for name in caller.f_code.co_names if name in caller.f_globals
    }
    return {name: value for name, value in named.items() if any(value is x for x in answers)}


def _in_notebook(
    label: str, variables: dict[str, Any], outcome: Callable[[], tuple[Status, str]]
) -> tuple[Status, str]:
    """The outcome, unless the notebook's cells show that it would be that of another answer."""
    if not (notebook := history.notebook()):
        return outcome()
    for name in [*variables, *_helpers(variables.values())]:
        if reason := notebook.not_on_screen(label, name):
            return "wrong", reason
    status, message = outcome()
    formulas = [name for name, value in variables.items() if isinstance(value, sp.Basic | Step)]
    if status == "wrong" and formulas and "In your notebook" not in message:
        message = f"{message} {notebook.lost_symbols(formulas)}".strip()
    return status, message


def _helpers(answers: Iterable[Any]) -> list[str]:
    """The names of the functions that these answers call."""
    called = (inspect.getclosurevars(f).globals for f in answers if inspect.isfunction(f))
    return [name for used in called for name in used if inspect.isfunction(used[name])]


def _outcome(
    checker: Callable[..., str], answers: dict[str, Any], keywords: dict[str, Any]
) -> tuple[Status, str]:
    if missing := unfinished.explain(answers):
        return missing
    clock = Clock(guard.Guarded.__call__.__code__)
    # A class or a sympy object can be called too, but is handed in for what it is.
    functions = {
        name: guard.Guarded(answer, name)
        for name, answer in answers.items()
        if callable(answer) and not isinstance(answer, type | sp.Basic)
    }
    try:
        return "passed", clock.run(lambda: checker(**(answers | functions), **keywords))
    except OutOfTime as error:
        return "wrong", str(error)
    except SystemExit:
        return "wrong", "Your code tried to exit Python. Use `return` to leave a function."
    except Exception as error:
        advice = " ".join(filter(None, (function.advice() for function in functions.values())))
        if isinstance(error, Wrong):
            return "wrong", f"{error} {advice}".strip()
        if function := guard.raiser(error):
            unwritten = function.name if isinstance(error, NotImplementedError) else None
            return unfinished.explain(answers, unwritten) or ("wrong", guard.described(error))
        if isinstance(error, ProofError):
            return "wrong", advice or str(error)
        return "wrong", advice or guard.described(error)
