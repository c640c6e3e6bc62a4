"""Watching traced code for what its draws do not explain: other randomness, and kept state.

Everything that the code can reach by name is noted before it runs, and must stay as it was.
"""

import builtins
import dis
import gc
import linecache
import pickle
import random
import re
import sys
import sysconfig
from collections.abc import Callable
from operator import is_
from types import BuiltinFunctionType, CodeType, FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np
import sympy as sp

from pckv_lib.theory.engine.tracing.assumptions import OUTSIDE, Setting
from pckv_lib.theory.engine.tracing.generator import BITS
from pckv_lib.theory.engine.tracing.standins import Real

MAX_LINES = 10**6  # in one call
# State is compared after each of so many lines, and of so many calls. Then it is compared after
# a call that reaches a new line, after one call in 16, and when an input is done.
CLOSE_LOOK = 200
KEPT = "it keeps state between calls"
ABC_CACHE = "_abc_impl"  # where Python keeps the answers of isinstance
_SOURCES = {"random", "secrets", "uuid", "time", "datetime", "os", "posix", "nt", "io", "_io"}
_TIMES, _CLOCKS = {"Timestamp", "datetime64"}, ("now", "utcnow", "today")  # pandas' and numpy's
_OPENINGS = (open, input, id, eval, exec, globals, __import__)
_ENTROPY = {random.SystemRandom.getrandbits.__code__, random.SystemRandom.random.__code__}
_RANDOM_MODULES = {"secrets", "uuid", "tempfile"}  # whoever calls them
_OF_STAND_INS = re.compile(r"\bReals?\b|ufunc|dtype\('O'\)|in place")
_INSTALLED = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
_LIBRARIES = {"numpy", "sympy", "mpmath", "scipy", "pandas"}  # wherever they were installed
_CONSTANTS = (int, float, str, bytes, range, np.generic, np.ufunc, sp.Basic, Real, CodeType)


def _is_ours(frame: FrameType) -> bool:
    return (frame.f_globals.get("__name__") or "").startswith("pckv_lib.")


class Watch:
    """Calls functions under a trace, which knows the line they are on."""

    def __init__(self, function: Callable[..., Any], setting: Setting) -> None:
        self.setting, setting.place = setting, self.place
        self.lines = self._limit = self._calls = 0
        self._visited: set[tuple[int, int]] = set()  # lines, by their code's id
        self.closely = False  # whether to note `steps`: each instruction that the user's code runs
        self.steps: set[tuple[int, int]] = set()
        self._importing = False  # loading a module on first use is not the code's own work
        self._stumble: BaseException | None = None  # an error that a stand-in caused
        self._own = {"pckv_lib", (getattr(function, "__module__", "") or "").partition(".")[0]}
        self._line: tuple[CodeType, int] | None = None
        self._users_line = False  # once there is one, a line of this library is never named
        self._tracers: dict[int, Any] = {}  # for each code object met, by its id
        self._seen: dict[int, Any] = {}
        self._states: dict[str, list[tuple[Callable[[], Any], Any]]] = {OUTSIDE: [], KEPT: []}
        shared = [np.random.get_bit_generator(), random.getstate.__self__]  # type: ignore[attr-defined]
        self._roots = [*shared, BITS, function]

    def call(self, function: Callable[..., Any], *args: Any) -> Any:
        """function(*args). It may raise its own error, or a Refusal that names the line."""
        self._limit, before = self.lines + MAX_LINES, sys.gettrace()
        self._stumble, visited = None, len(self._visited)
        self.steps.clear()
        sys.settrace(self._on_call)
        try:
            result = function(*args)
        finally:
            sys.settrace(before)
            if self.setting.refusal:  # even if the code caught it
                raise self.setting.refusal from None
        if self._stumble:
            raise self._stumble
        self._calls += 1
        if self._calls < CLOSE_LOOK or self._calls % 16 == 0 or len(self._visited) > visited:
            self.compare()
        return result

    def place(self) -> str:
        """The last line that the traced code was on, or the one that raised an error."""
        if self._line is None:
            return ""
        code, line = self._line
        text = linecache.getline(code.co_filename, line).strip()
        return f"line {line} of {code.co_name}" + (f", `{text}`" if text else "")

    def _move(self, frame: FrameType, line: int) -> None:
        library = _is_ours(frame) or frame.f_code.co_filename == "<string>"  # as libraries write
        if not (self._stumble or (library and self._users_line)):
            self._line, self._users_line = (frame.f_code, line), not library

    def _on_call(self, frame: FrameType, _: str, __: Any) -> Any:
        if self._importing:
            return None
        try:
            return self._tracers[id(frame.f_code)]
        except KeyError:
            return self._on_new_code(frame)

    def _on_new_code(self, frame: FrameType) -> Any:
        code = frame.f_code
        if code.co_name == "<module>":
            self._importing = True
            return self._on_import
        if code in _ENTROPY or frame.f_globals.get("__name__") in _RANDOM_MODULES:
            self.setting.refuse(OUTSIDE)
        followed = self._is_traced(frame.f_globals)
        self._seen[id(code)], self._tracers[id(code)] = code, self._on_line if followed else None
        if followed:
            line = self._line, self._users_line
            self._note_names(frame)
            self._line, self._users_line = line
        return self._tracers[id(code)]

    def _on_import(self, _: FrameType, event: str, __: Any) -> Any:
        self._importing = event != "return"
        return self._on_import

    def _on_line(self, frame: FrameType, event: str, value: Any) -> Any:
        if event == "opcode":
            self.steps.add((id(frame.f_code), frame.f_lasti))
            return self._on_line
        if self.lines < CLOSE_LOOK:
            self.compare(thoroughly=True)
        if event == "line":
            frame.f_trace_opcodes = self.closely and not _is_ours(frame)
            self.lines += 1
            self._visited.add((id(frame.f_code), frame.f_lineno))
            self._move(frame, frame.f_lineno)
            if self.lines > self._limit:
                self.setting.refuse(f"one call ran {MAX_LINES:,} lines: a loop may have no bound")
        elif event == "exception":
            self._on_error(frame, value[1])
        elif value is not None and (caller := frame.f_back) and caller.f_trace:  # a return
            self._move(caller, caller.f_lineno)
        return self._on_line

    def _on_error(self, frame: FrameType, error: BaseException) -> None:
        """Code that catches an error which only a stand-in causes goes where no float would."""
        if isinstance(error, TypeError | AttributeError) and _OF_STAND_INS.search(str(error)):
            self._move(frame, frame.f_lineno)
            self._stumble = self._stumble or error

    def _is_traced(self, namespace: dict[str, Any]) -> bool:
        """Installed libraries are taken to be functions of their arguments."""
        name = namespace.get("__name__") or ""
        if name.startswith("pckv_lib.theory"):
            return False
        package = name.partition(".")[0]
        installed = package in _LIBRARIES or (namespace.get("__file__") or "").startswith(
            _INSTALLED
        )
        return not installed or package in self._own

    def _note_names(self, frame: FrameType) -> None:
        """Note the globals that this code names, and the members of modules that it names."""
        namespace, code = frame.f_globals, frame.f_code
        self._move(frame, code.co_firstlineno)
        while self._roots:
            self._note(self._roots.pop())
        value = None
        for step in dis.get_instructions(code):
            self._move(frame, (step.positions and step.positions.lineno) or code.co_firstlineno)
            if step.argval in _CLOCKS and not _TIMES.isdisjoint(code.co_names):
                self.setting.refuse(OUTSIDE)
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
        if isinstance(value, ModuleType | BuiltinFunctionType | FunctionType | type):
            home = value.__name__ if isinstance(value, ModuleType) else value.__module__
            if (home or "").partition(".")[0] in _SOURCES or any(value is x for x in _OPENINGS):
                self.setting.refuse(OUTSIDE)
        if isinstance(value, random.Random):
            self._remember(lambda: pickle.dumps(random.Random.getstate(value)), OUTSIDE)
            return []
        if isinstance(value, ModuleType) or value is vars(builtins):  # which any namespace holds
            return []
        if isinstance(value, np.random.BitGenerator):
            self._remember(lambda: pickle.dumps((value.state, value.seed_seq)), OUTSIDE)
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
        self._states[reason].append((state, now := state()))
        return now

    def compare(self, thoroughly: bool = False) -> None:
        """Refuse if anything has changed. Generators are slow to look at, and never change back."""
        for reason in (OUTSIDE, KEPT) if thoroughly else (KEPT,):
            for state, before in self._states[reason]:
                now = state()
                if len(now) != len(before) or not (
                    all(map(is_, now, before)) if type(now) is list else now == before
                ):
                    self.setting.refuse(reason)
