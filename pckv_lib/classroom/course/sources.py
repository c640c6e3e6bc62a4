"""Lesson sources, and the student and solution notebooks made from each.

A source is a jupytext percent script. Tags mark its cells: "setup" for what exercises need, then
for each exercise "exercise" (task and hint), "answer", "check" and "solution" (the worked text).
A cell tagged "library" holds only imports, and the notebook shows those functions' own text.
A cell tagged "checker" defines a lesson's own checks. Other tags are passed on as they are.
"""

import ast
import copy
import hashlib
import inspect
import re
from collections import Counter
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

import jupytext
import nbformat
from nbformat import NotebookNode, from_dict

from pckv_lib.classroom.course import hiding, passed

_SOLUTION = re.compile(
    r"^(?P<indent>[ \t]*)### BEGIN SOLUTION *\n(?P<body>.*?)^[ \t]*### END SOLUTION *$", re.M | re.S
)
METADATA = {
    "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


class Exercise(NamedTuple):
    """An exercise's number, such as "3.1", and the cells that a student sees."""

    label: str
    task: NotebookNode
    answer: NotebookNode
    check: NotebookNode


def tags(cell: NotebookNode) -> list[str]:
    """The cell's tags."""
    return cell.metadata.get("tags", [])


def read(path: Path) -> NotebookNode:
    """A source as a notebook, with its solution markers still in."""
    try:
        text = path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{path} must be saved as UTF-8") from None
    if path.suffix.lower() != ".py" or not re.search(r"^# ?%%", text, re.M):
        raise ValueError(f"{path} must be a .py file, with cells that start with # %%")
    try:
        notebook = jupytext.reads(text, fmt="py:percent")
    except nbformat.ValidationError as error:
        raise ValueError(f'{path}: {error.message}. Write tags as in tags=["a", "b"].') from None
    notebook.metadata = from_dict(METADATA)
    seen: Counter[str] = Counter()
    for cell in notebook.cells:
        hiding.refuse_doubtful_tags(cell)
        digest = hashlib.sha256(cell.source.encode()).hexdigest()[:8]
        seen[digest] += 1
        cell.id = f"{digest}-{seen[digest]}"  # so that a new cell changes no other cell's id
        cell.metadata = from_dict({"tags": tags(cell)} if tags(cell) else {})
        if "library" in tags(cell):
            cell.source = _library_text(cell.source)
    checkers = [cell for cell in notebook.cells if "checker" in tags(cell)]
    for number, cell in enumerate(checkers, 1):
        cell.metadata["jupyter"] = {"source_hidden": True}
        mark(cell, f"checker-{number}")
    names: set[str] = set()
    for label, task, answer, check in exercises(notebook):
        if cell_name("", label) in names or len(label) > 55:  # an id is 64 ASCII letters at most
            label = hashlib.sha256(label.encode()).hexdigest()[:8]
        names.add(cell_name("", label))
        task.id = cell_name("task", label)
        mark(answer, cell_name("answer", label), solution=True)
        mark(check, cell_name("check", label), grade=True)
    return notebook


def saved(path: Path) -> NotebookNode:
    """A notebook as somebody saved it. ValueError if the file holds anything else."""
    text = path.read_text("utf-8-sig", errors="replace")
    try:
        return nbformat.reads(text, as_version=4)
    except (ValueError, TypeError, AttributeError, KeyError, nbformat.ValidationError):
        raise ValueError(f"{path} is not a notebook, or is damaged") from None


def cell_name(role: str, label: str) -> str:
    """The id of an exercise's cell, in the notebook and in nbgrader, such as "check-3-1"."""
    return f"{role}-{re.sub(r'[^A-Za-z0-9_]', '-', label)}"


def mark(
    cell: NotebookNode, name: str, solution: bool = False, grade: bool = False
) -> NotebookNode:
    """Make it one of nbgrader's cells: an answer, or else read-only, and perhaps worth a point."""
    cell.id = name
    cell.metadata["deletable"] = False
    cell.metadata["nbgrader"] = {
        "schema_version": 3,
        "grade_id": name,
        "solution": solution,
        "grade": grade,
        "locked": not solution,
        "task": False,
    } | ({"points": 1} if grade else {})
    if not solution:
        cell.metadata["editable"] = False
        # nbgrader's own checksum, by which Validate notices that the cell was changed.
        signed = f"{cell.source}{cell.cell_type}{grade}FalseTrue{name}{'1.0' if grade else ''}"
        digest = hashlib.md5(signed.encode(), usedforsecurity=False)
        cell.metadata.nbgrader["checksum"] = digest.hexdigest()
    return cell


def _library_text(imports: str) -> str:
    """The text of each function that these lines import, without its type annotations."""
    texts = [
        inspect.getsource(resolve_name(f"{line.module}:{alias.name}"))
        for line in ast.parse(imports).body
        if isinstance(line, ast.ImportFrom)
        for alias in line.names
    ]
    return "\n\n".join(map(_unannotated, texts)).rstrip()


def _unannotated(text: str) -> str:
    function = ast.parse(text).body[0]
    assert isinstance(function, ast.FunctionDef)
    for argument in function.args.args:
        argument.annotation = None
    body = re.split(r":\n", text, maxsplit=1)[1]
    return f"def {function.name}({ast.unparse(function.args)}):\n{body}"


def for_solutions(source: NotebookNode) -> NotebookNode:
    """The notebook with every answer filled in and explained."""
    notebook = copy.deepcopy(source)
    for cell in notebook.cells:
        cell.source = _SOLUTION.sub(lambda block: block["body"].rstrip("\n"), cell.source)
    return notebook


def for_students(source: NotebookNode) -> NotebookNode:
    """The notebook with the answers blanked, in a way that still runs from top to bottom."""
    notebook = copy.deepcopy(source)
    notebook.cells = [cell for cell in notebook.cells if "solution" not in tags(cell)]
    checks = {answer.id: check for _, _, answer, check in exercises(notebook)}
    for cell in notebook.cells:
        if cell.id in checks and _SOLUTION.search(cell.source):
            cell.source = _blanked(cell.source, checks[cell.id].source)
        elif cell.id in checks or "answer" in tags(cell):
            raise ValueError(
                "an answer must stand between the lines ### BEGIN SOLUTION and ### END SOLUTION, "
                'in the cell after one tagged "exercise", or students would be given it:\n'
                + cell.source
            )
        hiding.refuse_markers(cell.source)
    return notebook


def exercises(source: NotebookNode) -> list[Exercise]:
    """The lesson's exercises, in order."""
    found: dict[str, Exercise] = {}
    for position, task in enumerate(source.cells):
        if "exercise" not in tags(task):
            continue
        title, after = task.source.split("\n")[0], source.cells[position + 1 : position + 3]
        if len(after) < 2 or not (label := passed.checked_label(after[1])):
            raise ValueError(
                f'{title!r} must be followed by an answer cell, then by pk.check("LABEL", ...)'
            )
        if label in found:
            raise ValueError(f"two exercises have the label {label!r}")
        found[label] = Exercise(label, task, *after)
    return list(found.values())


def answer_names(answer: str, check: str) -> list[str]:
    """The variables that the check reads and a top-level solution block sets."""
    blocks = [block["body"] for block in _SOLUTION.finditer(answer) if not block["indent"]]
    return [name for name in _names("".join(blocks), ast.Store) if name in _names(check, ast.Load)]


def _blanked(answer: str, check: str) -> str:
    def blank(block: re.Match[str]) -> str:
        if block["indent"]:
            return f"{block['indent']}raise NotImplementedError  # replace this with your code"
        names = answer_names(block[0], check)
        return "\n".join(f"{name} = ...  # replace the dots with your answer" for name in names)

    return _SOLUTION.sub(blank, answer)


def _names(code: str, use: type) -> list[str]:
    nodes = list(ast.walk(ast.parse(code)))
    names = [node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, use)]
    if use is ast.Store:
        names += [node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    return list(dict.fromkeys(names))
