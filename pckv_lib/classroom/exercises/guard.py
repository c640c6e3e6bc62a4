"""A student's function as a check sees it, and what to say when it misbehaves."""

import inspect
import linecache
from collections.abc import Callable
from traceback import walk_tb
from typing import Any

import numpy as np
import sympy as sp

from pckv_lib.classroom.exercises.history import briefly


class Guarded:
    """Calls the function, and notes results that would explain a failed check.

    It catches nothing, so `verify` and an author's own check see the function's own errors.
    """

    def __init__(self, answer: Callable[..., Any], name: str) -> None:
        self.__wrapped__, self.name = answer, name
        self._returned_none = self._returned_sympy = False

    def __getattr__(self, name: str) -> Any:
        if name == "__signature__":
            return inspect.signature(self.__wrapped__)
        return getattr(self.__wrapped__, name)

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        result = self.__wrapped__(*args, **keywords)
        self._returned_none, self._returned_sympy = result is None, _is_sympy(result)
        return result

    def advice(self) -> str:
        """What was amiss with the kind of its last result, or ""."""
        if self._returned_sympy:
            return (
                f"`{self.name}` returned sympy objects. For plain numbers, use numpy's functions, "
                "such as `np.exp` in place of `sp.exp`."
            )
        return f"`{self.name}` returned None. Is its `return` missing?" * self._returned_none


def _is_sympy(result: Any) -> bool:
    if isinstance(result, np.ndarray):
        return result.dtype == object and result.size > 0 and _is_sympy(result.flat[0])
    if isinstance(result, list | tuple):
        return len(result) > 0 and _is_sympy(result[0])
    return isinstance(result, sp.Basic)


def raiser(error: BaseException) -> Guarded | None:
    """The student's function out of which this error came, if it came from one."""
    frames = (frame for frame, _ in walk_tb(error.__traceback__))
    return next((f.f_locals["self"] for f in frames if f.f_code is Guarded.__call__.__code__), None)


def described(error: BaseException) -> str:
    """The error as feedback, with the line of the student's that it came from."""
    text = briefly(f"{type(error).__name__}: {error}")
    if not (function := raiser(error)):
        return f"The check could not use your answer ({text})."
    home = getattr(function, "__globals__", None)
    lines = [
        linecache.getline(frame.f_code.co_filename, line).strip()
        for frame, line in walk_tb(error.__traceback__)
        if frame.f_globals is home
    ]
    return f"Your function raised {text}" + (f", at `{lines[-1]}`." if any(lines[-1:]) else ".")
