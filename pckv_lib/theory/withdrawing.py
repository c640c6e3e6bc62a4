"""In a notebook, a cell that stops with an error withdraws the steps that it names.

Otherwise those names would keep their steps from an earlier run, and later cells would go on to
prove things about code that has since been broken.
"""

import ast
import sys
from collections.abc import Iterator
from contextlib import suppress
from typing import Any


def watch(kind: type) -> None:
    """If IPython is running, have each failed cell call `withdraw` on its values of this kind."""
    if not (shell := "IPython" in sys.modules and sys.modules["IPython"].get_ipython()):
        return

    def after_cell(result: Any) -> None:
        if result is not None and result.error_in_exec is not None:
            with suppress(SyntaxError):
                for name in _assigned(shell.transform_cell(result.info.raw_cell)):
                    for step in _held(shell.user_ns.get(name), kind):
                        step.withdraw(name)

    shell.events.register("post_run_cell", after_cell)


def _assigned(code: str) -> Iterator[str]:
    """The names that the code sets. `proof = proof.le(...)` leaves the shorter proof standing."""
    for node in ast.parse(code).body:
        if isinstance(node, ast.Assign):
            names = [name for name in ast.walk(node) if isinstance(name, ast.Name)]
            read = {name.id for name in names if isinstance(name.ctx, ast.Load)}
            yield from (name.id for name in names if name.id not in read)


def _held(value: Any, kind: type) -> list[Any]:
    items = value.values() if isinstance(value, dict) else value
    found = items if isinstance(value, list | tuple | dict) else [value]
    return [item for item in found if isinstance(item, kind)]
