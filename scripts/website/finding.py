"""Finding a lesson's explorers, and making them again outside a kernel."""

import ast
import contextlib
import io
import tempfile
from collections.abc import Sequence
from typing import Any

from nbformat import NotebookNode

from pckv_lib.classroom.course.sources import tags
from pckv_lib.classroom.widgets.explorer import Explorer


def explorer_cells(lesson: NotebookNode) -> list[int]:
    """The positions of the cells whose stored output is an explorer."""
    return [
        position
        for position, cell in enumerate(lesson.cells)
        for output in cell.get("outputs", [])
        if output.get("data", {}).get("text/plain", "").startswith("Explorer:")
    ]


def program(cells: Sequence[NotebookNode], position: int) -> str:
    """The code that leads to a cell's value, without comments.

    That is the cell after the lesson's imports. If it uses anything else of the lesson's, it is
    the cell after all that come before it, since any of them may have drawn from a generator.
    """
    own = ast.parse(cells[position].source)
    above = [
        statement
        for cell in cells[:position]
        if cell.cell_type == "code" and not {"check", "raises-exception"} & set(tags(cell))
        for statement in ast.parse(cell.source).body
    ]
    imports = [line for line in above if isinstance(line, ast.Import | ast.ImportFrom)]
    defined = {name for line in above for name in _bound(line)}
    used = {node.id for node in ast.walk(own) if isinstance(node, ast.Name)}
    return "\n".join(map(ast.unparse, [*(above if used & defined else imports), *own.body]))


def _bound(statement: ast.stmt) -> set[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    names = (node for node in ast.walk(statement) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, ast.Store)}


def run(code: str) -> Explorer:
    """The explorer that a program ends in. What it prints, and any file it writes, is dropped."""
    *steps, last = ast.parse(code).body
    namespace: dict[str, Any] = {"__name__": "__main__", "display": print}
    with (
        tempfile.TemporaryDirectory() as scratch,
        contextlib.chdir(scratch),
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()),
    ):
        exec(compile(ast.Module(steps, []), "<lesson>", "exec"), namespace)
        value = eval(ast.unparse(last), namespace) if isinstance(last, ast.Expr) else None
    if not isinstance(value, Explorer):
        raise ValueError(f"an explorer must be its cell's last value, not {ast.unparse(last)!r}")
    return value
