"""What a notebook's cells have done, so that a check judges the answer that is on the screen.

A kernel keeps a variable when the cell that set it fails or is rewritten, and any other cell may
change it. Stored notebooks cannot be made to guard against that, so `import pckv_lib` has IPython
report each cell here. Nothing in the notebook is changed, and nothing heavy is imported.
"""

import ast
import re
import symtable
import sys
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field
from traceback import walk_tb
from typing import Any, NamedTuple

POWERS = "In Python `^` is not a power: write `x**2`, and `sp.exp(x)` for a power of e."
_NUMBERS_ONLY = (
    "The functions of numpy and `math` need numbers. In a formula use sympy's: `sp.exp`, "
    "`sp.log`, `sp.sqrt`."
)
_ADVICE = {  # by the words of the error
    r"loop of ufunc|Cannot convert expression to float": _NUMBERS_ONLY,
    r"for \^|bitwise_xor|expecting bool or Boolean": POWERS,
}
_BUILT = re.compile(r"answer-.*|[0-9a-f]{8}-\d+")  # the ids of a lesson's own cells
_SETS = re.compile(r"^\s*(?:(?:def|class)\s+(\w+)|([\w, ]+)=(?!=))", re.M)


class Names(NamedTuple):
    """The notebook's variables that some code uses."""

    sets: dict[str, float]  # each with the last line of the last statement that sets it
    reads: set[str]  # outside any function, and before it sets them


def names_in(source: str) -> Names:
    """The names that a cell sets and reads. In what is not Python, they are known by their look."""
    found = Names({}, set())
    try:
        with warnings.catch_warnings(action="ignore"):  # IPython gives them too
            # IPython numbers a cell's lines from the first that is not blank.
            for statement in ast.parse(re.sub(r"\A\s*\n", "", source)).body:
                names = symtable.symtable(ast.unparse(statement), "cell", "exec").get_symbols()
                found.reads.update(
                    {n.get_name() for n in names if n.is_referenced()} - {*found.sets}
                )
                stored = (n.get_name() for n in names if n.is_assigned() or n.is_imported())
                found.sets.update(dict.fromkeys(stored, statement.end_lineno or 0))
    except (SyntaxError, ValueError, RecursionError):
        words = re.findall(r"\w+", " ".join(map(" ".join, _SETS.findall(source))))
        return Names(dict.fromkeys(words, float("inf")), set())
    return found


@dataclass
class _Run:
    """One run of a cell. Jupyter gives the cell's id; nbgrader and a terminal do not."""

    cell: str | None
    names: Names
    lost: dict[str, Any]  # the symbols that it read, whose names held something else by then
    error: str = ""
    left: dict[str, int] = field(default_factory=dict)  # the id of each value it failed to replace


class Notebook:
    """The cells that one IPython shell has run."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._running = _Run(None, Names({}, set()), {})
        self._latest: dict[str | None, _Run] = {}  # by the cell's id
        self._setter: dict[str, _Run] = {}  # by variable: the last run that had to set it
        self._symbols: dict[str, Any] = {}
        shell.events.register("pre_run_cell", self._before)
        shell.events.register("post_run_cell", self._after)

    def _before(self, info: Any) -> None:
        variables, names = self._shell.user_ns, names_in(info.raw_cell)
        if sympy := sys.modules.get("sympy"):
            for name, value in list(variables.items()):
                if isinstance(value, sympy.Symbol) and value.name == name:
                    self._symbols[name] = value
        lost = {
            name: symbol
            for name, symbol in self._symbols.items()
            if name in names.reads and variables.get(name, symbol) is not symbol
        }
        run = self._running = self._latest[info.cell_id] = _Run(info.cell_id, names, lost)
        dropped = [name for name, old in self._setter.items() if run.cell and old.cell == run.cell]
        run.left = {name: id(variables.get(name)) for name in dropped if name not in names.sets}
        self._setter |= dict.fromkeys([*dropped, *names.sets], run)

    def _after(self, result: Any) -> None:
        if not result or (error := result.error_before_exec or result.error_in_exec) is None:
            return
        run, variables = self._running, self._shell.user_ns
        frames = walk_tb(error.__traceback__)
        line = next((line for frame, line in frames if frame.f_globals is variables), 0)
        run.error = f"{type(error).__name__}: {error}"
        for name, last_line in run.names.sets.items():
            if last_line >= line:
                run.left[name] = id(variables.get(name))
        if run.lost and (run.cell or "").startswith("answer-"):
            print(no_longer_symbols(run.lost.values(), variables))

    def not_on_screen(self, label: str, name: str) -> str:
        """Why this variable does not hold what the answer's cell says, or "" if it does."""
        if (run := self._setter.get(name)) is None:
            return ""
        own = self._latest.get(f"answer-{label.replace('.', '-')}", run)
        if own is not run and name in own.names.sets and _BUILT.fullmatch(run.cell or ""):
            return (
                f"Another cell of the lesson has used the name `{name}` since you answered. "
                "Run your answer's cell again."
            )
        if run.left.get(name) != id(self._shell.user_ns.get(name)):
            return ""
        if not run.error:
            return f"Your cell no longer sets `{name}`. Give your answer that name."
        stopped = f"Your cell stopped before it set `{name}`"
        advice = next((text for words, text in _ADVICE.items() if re.search(words, run.error)), "")
        if not advice and (lost := self.lost_symbols([name])):
            return f"{stopped}, with {run.error.partition(':')[0]}. {lost}"
        return f"{stopped}, with {briefly(run.error)}. {advice or 'Mend that, and run it again.'}"

    def lost_symbols(self, names: list[str]) -> str:
        """What to say if these variables were made from names that had ceased to be symbols."""
        runs = [self._running, *(self._setter[name] for name in names if name in self._setter)]
        lost = {
            name: symbol for run in runs for name, symbol in run.lost.items() if name not in names
        }
        return no_longer_symbols(lost.values(), self._shell.user_ns)


def briefly(error: str) -> str:
    """The start of an error's text, on one line and with no full stop."""
    text = " ".join(error.split()).rstrip(".:")
    return text if len(text) <= 300 else f"{text[:300]} …"


def no_longer_symbols(lost: Iterable[Any], variables: Any) -> str:
    """That these symbols' names held something else, and how to get them back. "" if none did."""
    if not (lost := list(lost)):
        return ""
    import sympy as sp

    from pckv_lib.theory import symbols

    facts, cures = [], []
    for symbol in lost:
        name, value = symbol.name, variables.get(symbol.name)
        if isinstance(value, sp.Symbol) and value.name == name:
            facts.append(f"`{name}` was not a symbol when your cell ran")
            continue
        known = isinstance(value, int | float | sp.Expr) and len(str(value)) < 60
        facts.append(f"`{name}` is no longer a symbol" + (f": it is now {value}" if known else ""))
        ours = getattr(symbols, name, None) == symbol
        cure = (
            f"from {symbols.__name__} import {name}" if ours else f"{name} = sp.{sp.srepr(symbol)}"
        )
        cures.append(f"`{cure}`")
    steps = f"To get it back, run {' and '.join(cures)}, then" if cures else "Run"
    return f"In your notebook {', and '.join(facts)}. {steps} your cell again."


def notebook() -> Notebook | None:
    """The running IPython shell's record, which the first call starts. None outside IPython."""
    ipython = sys.modules.get("IPython")
    if not (shell := ipython and ipython.get_ipython()):
        return None
    if __name__ not in shell.meta:
        shell.meta[__name__] = Notebook(shell)
    return shell.meta[__name__]
