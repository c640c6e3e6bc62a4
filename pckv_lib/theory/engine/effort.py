"""Giving up: on what the checker does not understand, and after a fixed amount of work."""

import inspect
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from types import FrameType
from typing import Any, TypeVar

from sympy.core.cache import clear_cache
from sympy.polys.polyerrors import BasePolynomialError

from pckv_lib.theory.errors import ProofError

MAX_CALLS = 12_000_000
FASTEST = 20_000_000  # calls a second: three times what sympy was measured to make
# How sympy says that an expression is beyond it.
SYMPY_ERRORS = (ArithmeticError, BasePolynomialError, NotImplementedError, TypeError, ValueError)
Result = TypeVar("Result")
_FORGET: list[Callable[[], None]] = [clear_cache]


class Unsupported(Exception):
    """An expression is outside what the checker understands. The message says why."""


class _Exhausted(BaseException):
    """Not an Exception, so that sympy's own handlers let it through."""


def remembered(function: Callable[..., Result]) -> Callable[..., Result]:
    """Cache a function's results, until some work has to be counted."""
    cached = lru_cache(maxsize=20_000)(function)
    _FORGET.append(cached.cache_clear)
    return cached


def limited(
    work: Callable[[], Result], share: float = 1.0, if_slow: Callable[[], None] | None = None
) -> Result:
    """Do the work. Raise Unsupported if sympy fails, or after `share` of MAX_CALLS function calls.

    Unlike a clock, a count gives the same verdict on a slow or busy machine. But counting doubles
    the time. So the work first runs uncounted, for too short a time to reach the limit. If it is
    not done by then, `if_slow` is called. Then the work starts again with empty caches, counted.
    """
    calls, previous = int(share * MAX_CALLS), sys.gettrace()
    try:
        sys.settrace(None)
        if hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread():
            with suppress(_Exhausted):
                return _timed(work, calls / FASTEST)
            if if_slow:
                if_slow()
            for forget in _FORGET:
                forget()
        return _counted(work, calls)
    except (_Exhausted, RecursionError):
        raise Unsupported("the work limit was reached; try smaller steps") from None
    except ProofError:
        raise
    except SYMPY_ERRORS as error:
        raise Unsupported(f"sympy could not handle it ({type(error).__name__})") from error
    finally:
        sys.settrace(previous)


def _timed(work: Callable[[], Result], seconds: float) -> Result:
    def stop(number: int, frame: FrameType | None) -> None:
        if frame and frame.f_globals is not globals() and _can_stop(frame):
            raise _Exhausted

    previous = signal.signal(signal.SIGVTALRM, stop)
    try:
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds, 0.01)
        return work()
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def _counted(work: Callable[[], Result], left: int) -> Result:
    """sympy cannot be asked to give up, so Python's trace hook does the counting."""

    def count(frame: FrameType, event: str, argument: Any) -> None:
        nonlocal left
        left -= 1
        if left < 0 and _can_stop(frame):
            raise _Exhausted

    try:
        sys.settrace(count)
        return work()
    finally:
        sys.settrace(None)


def _can_stop(frame: FrameType) -> bool:
    """Python swallows an exception in clean-up code: a generator being closed, or a finalizer."""
    package = frame.f_globals.get("__name__", "").partition(".")[0]
    return package in ("sympy", "pckv_lib") and not frame.f_code.co_flags & inspect.CO_GENERATOR
