"""Watching traced code for what its draws do not explain: other randomness, and kept state.

Everything that the code can reach by name is noted before it runs, and must stay as it was.
"""

import dis
import gc
import linecache
import pickle
import random
import sys
import sysconfig
import traceback
from collections.abc import Callable
from operator import is_
from types import BuiltinFunctionType, CodeType, FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np
import sympy as sp

from pckv_lib.theory.engine.tracing.assumptions import OUTSIDE, Refusal, Setting
from pckv_lib.theory.engine.tracing.generator import BITS
from pckv_lib.theory.engine.tracing.standins import Real

MAX_LINES = 10**6  # in one call
CLOSE_LOOK = 200  # state is compared after each of this many lines, and then after each call
KEPT = "it keeps state between calls"
ABC_CACHE = "_abc_impl"  # where Python keeps the answers of isinstance
_SOURCES = {"random", "secrets", "uuid", "time", "datetime", "os", "posix", "nt", "io", "_io"}
_OPENINGS = (open, input, id, eval, exec, globals, __import__)
_ENTROPY = {random.SystemRandom.getrandbits.__code__, random.SystemRandom.random.__code__}
_INSTALLED = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
_CONSTANTS = (int, float, str, bytes, range, np.generic, np.ufunc, sp.Basic, Real, CodeType)


class Watch:
    """Calls functions under a trace, which knows the line they are on."""

    def __init__(self, function: Callable[..., Any], setting: Setting) -> None:
        self.setting = setting
        self.lines = self._limit = 0
        self._importing = False  # loading a module on first use is not the code's own work
        self._own = {"pckv_lib", (getattr(function, "__module__", "") or "").partition(".")[0]}
        self._line: tuple[CodeType, int] | None = None
        self._followed: dict[CodeType, bool] = {}
        self._seen: dict[int, Any] = {}
        self._states: list[tuple[Callable[[], Any], Any, str]] = []
        self._roots = [np.random.get_bit_generator(), BITS, function]  # type: ignore[attr-defined]

    def call(self, function: Callable[..., Any], *args: Any) -> Any:
        """function(*args), or a Refusal that names the line."""
        self._limit, before = self.lines + MAX_LINES, sys.gettrace()
        try:
            sys.settrace(self._on_call)
            try:
                result = function(*args)
            finally:
                sys.settrace(before)
            self._compare()
        except Refusal:
            pass
        except (Exception, SystemExit) as error:
            problem = Refusal(f"it raised {type(error).__name__}: {error}", symbolic=True)
            self.setting.refusal = self.setting.refusal or problem
        if self.setting.refusal:  # even if the code caught it
            raise self.setting.refusal
        return result

    def place(self) -> str:
        """The last line that the traced code was on."""
        if self._line is None:
            return ""
        code, line = self._line
        text = linecache.getline(code.co_filename, line).strip()
        return f"line {line} of {code.co_name}" + (f", `{text}`" if text else "")

    def _on_call(self, frame: FrameType, *_: Any) -> Any:
        code = frame.f_code
        if self._importing:
            return None
        if code.co_name == "<module>":
            self._importing = True
            return self._on_import
        if (followed := self._followed.get(code)) is None:
            if code in _ENTROPY:
                self.setting.refuse(OUTSIDE)
            followed = self._followed[code] = self._is_traced(frame.f_globals)
            if followed:
                line = self._line
                self._note_names(frame)
                self._line = line
        return self._on_line if followed else None

    def _on_import(self, _: FrameType, event: str, __: Any) -> Any:
        self._importing = event != "return"
        return self._on_import

    def _on_line(self, frame: FrameType, event: str, value: Any) -> Any:
        if self.lines < CLOSE_LOOK:
            self._compare()
        if event == "return" and value is not None:  # and so not by an exception
            for caller, line in traceback.walk_stack(frame.f_back):
                if caller.f_code is Watch.call.__code__:
                    break
                if self._followed.get(caller.f_code):
                    self._line = caller.f_code, line
                    break
        elif event == "line":
            self.lines += 1
            self._line = frame.f_code, frame.f_lineno
            if self.lines > self._limit:
                self.setting.refuse(f"one call ran {MAX_LINES:,} lines: a loop may have no bound")
        return self._on_line

    def _is_traced(self, namespace: dict[str, Any]) -> bool:
        """Installed libraries are taken to be functions of their arguments."""
        name = namespace.get("__name__") or ""
        if name.startswith("pckv_lib.theory"):
            return False
        installed = (namespace.get("__file__") or "").startswith(_INSTALLED)
        return not installed or name.partition(".")[0] in self._own

    def _note_names(self, frame: FrameType) -> None:
        """Note the globals that this code names, and the members of modules that it names."""
        namespace, code = frame.f_globals, frame.f_code
        self._line = code, code.co_firstlineno
        while self._roots:
            self._note(self._roots.pop())
        value = None
        for step in dis.get_instructions(code):
            self._line = code, (step.positions and step.positions.lineno) or code.co_firstlineno
            if step.opname.endswith("_GLOBAL"):
                value = self._note_member(namespace, step.argval)
                value = frame.f_builtins.get(step.argval) if value is None else value
            elif step.opname == "IMPORT_NAME":
                value = sys.modules.get(step.argval) or ModuleType(step.argval)
            elif step.opname in ("LOAD_ATTR", "LOAD_METHOD") and isinstance(value, ModuleType):
                module, value = value, getattr(value, step.argval, None)  # it may load lazily
                self._note_member(vars(module), step.argval)
            else:
                value = None
            self._note(value)

    def _note_member(self, namespace: dict[str, Any], name: str) -> Any:
        if self._is_traced(namespace):
            self._remember(lambda: [namespace.get(name)])
        return namespace.get(name)

    def _note(self, root: Any) -> None:
        waiting = [root]
        while waiting:
            value = waiting.pop()
            if value is None or isinstance(value, _CONSTANTS) or id(value) in self._seen:
                continue
            self._seen[id(value)] = value
            waiting += self._parts(value)

    def _parts(self, value: Any) -> list[Any]:
        """Remember this object's own state, and return the objects that it holds."""
        if isinstance(value, ModuleType | BuiltinFunctionType | type):
            home = value.__name__ if isinstance(value, ModuleType) else value.__module__
            if (home or "").partition(".")[0] in _SOURCES or any(value is x for x in _OPENINGS):
                self.setting.refuse(OUTSIDE)
        if isinstance(value, random.Random):
            self.setting.refuse(OUTSIDE)
        if isinstance(value, ModuleType):
            return []
        if isinstance(value, np.random.BitGenerator):
            self._remember(lambda: pickle.dumps(value.state), OUTSIDE)
            return []
        if isinstance(value, type):
            module = sys.modules.get(value.__module__)
            if module and (value.__module__ == "builtins" or not self._is_traced(vars(module))):
                return []
            self._remember(lambda: list(vars(value).values()))
            return [*value.__bases__, *(x for name, x in vars(value).items() if name != ABC_CACHE)]
        if isinstance(value, FunctionType):
            if not self._is_traced(value.__globals__):
                return []
            return [value.__closure__, value.__defaults__, value.__kwdefaults__, vars(value)]
        if hasattr(type(value), "__array__"):
            self._remember(lambda: pickle.dumps(np.asarray(value)))
            return []
        if isinstance(value, tuple | frozenset):
            return list(value)
        getattr(value, "__dict__", None)  # Python makes it on first use, which is no change
        if not gc.get_referents(value)[1:] and not isinstance(value, list | dict | set):
            self._remember(lambda: repr(value))  # a counter or buffer that is kept in C
        elif hasattr(type(value), "__next__"):
            self.setting.refuse(KEPT)
        return self._remember(lambda: gc.get_referents(value))

    def _remember(self, state: Callable[[], Any], reason: str = KEPT) -> Any:
        self._states.append((state, now := state(), reason))
        return now

    def _compare(self) -> None:
        for state, before, reason in self._states:
            now = state()
            same = len(now) == len(before) and (
                all(map(is_, now, before)) if isinstance(now, list) else now == before
            )
            if not same:
                self.setting.refuse(reason)
