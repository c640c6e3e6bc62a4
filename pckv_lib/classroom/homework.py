"""What a homework notebook calls. Nothing here knows an answer."""

import hashlib
import json
import math
import unicodedata
from pathlib import Path
from typing import Any

from IPython.display import Markdown

from pckv_lib.classroom._brief import BadEntry


def lesson_name(lesson: int | str) -> str:
    """How files name a lesson: one of the kit's by two digits, and any other as it is."""
    return f"{lesson:02}" if isinstance(lesson, int) else lesson


def sheet_name(lesson: int | str) -> str:
    """The file that holds the class's problems, beside the notebook."""
    return f"problems_{lesson_name(lesson)}.json"


def plain(student: str) -> str:
    """An id without what does not tell students apart: case, width and invisible characters."""
    letters = unicodedata.normalize("NFKC", student).casefold()
    return "".join(letter for letter in letters if unicodedata.category(letter) != "Cf").strip()


def entry(student: str) -> str:
    """What a student's problem is filed under. Whoever can guess the id can find it."""
    return hashlib.sha256(student.strip().encode()).hexdigest()[:16]


def show(lesson: int | str, student: str | int) -> Markdown:
    """This student's problem."""
    sheet = Path(sheet_name(lesson))
    if not sheet.exists():
        raise FileNotFoundError(f"put {sheet}, which came with this notebook, in the same folder")
    problems = json.loads(sheet.read_text("utf-8"))
    for spelling in (str(student), plain(str(student))):
        if entry(spelling) in problems:
            return Markdown(problems[entry(spelling)])
    raise BadEntry(
        f"there is no problem for the id {student!r}. Type your id between the quotes exactly "
        "as your instructor has it, or ask them to add you."
    )


def confirm(answer: Any) -> None:
    """Confirm that the answer is a number, or raise."""
    if answer is ...:
        raise BadEntry("not attempted yet: fill in the cell above, run it, then run this one")
    try:
        number = float(answer)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise BadEntry(f"the answer must be one finite number, got {answer!r}")
    print(f"Your answer is {number:.8g}. Whether it is right is decided after you hand in.")
