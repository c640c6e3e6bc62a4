"""What a homework notebook calls. Nothing here knows an answer."""

import hashlib
import json
import math
from pathlib import Path
from typing import Any

from IPython.display import Markdown


def sheet_name(lesson: int) -> str:
    """The file that holds the class's problems, beside the notebook."""
    return f"problems_{lesson:02}.json"


def entry(student: str) -> str:
    """What a student's problem is filed under, so that the sheet is not a class list."""
    return hashlib.sha256(student.strip().encode()).hexdigest()[:16]


def show(lesson: int, student: str | int) -> Markdown:
    """This student's problem."""
    sheet = Path(sheet_name(lesson))
    if not sheet.exists():
        raise FileNotFoundError(f"put {sheet}, which came with this notebook, in the same folder")
    problems = json.loads(sheet.read_text("utf-8"))
    if entry(str(student)) not in problems:
        raise ValueError(
            f"there is no problem for the id {student!r}. Type your id between the quotes exactly "
            "as your instructor has it, or ask them to add you."
        )
    return Markdown(problems[entry(str(student))])


def confirm(answer: Any) -> None:
    """Confirm that the answer is a number, or raise."""
    if answer is ...:
        raise ValueError("not attempted yet: fill in the cell above, run it, then run this one")
    try:
        number = float(answer)
    except (TypeError, ValueError):
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"the answer must be one finite number, got {answer!r}")
    print(f"Your answer is {number:.8g}. Whether it is right is decided after you hand in.")
