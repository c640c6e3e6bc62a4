"""A homework's key: each student's problem and answers, and what counts as right.

The key is stored, so no later version of the kit can change a student's problem.
"""

import hmac
import json
import math
import re
from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from pathlib import Path
from random import Random
from string import ascii_lowercase

from pckv_lib.classroom.homework import plain

Key = dict[str, dict]  # {student: {"problem": Markdown, "answers": {"a": 1.5, ...}}}
Draw = Callable[[Random], tuple[str, tuple[float, ...]]]  # a problem's text, and its answers
TRIES = 40  # problems drawn for a student, at most, to find one that is unlike the classmates'


def is_right(answer: float, expected: float) -> bool:
    """Whether the answer is as near as rounding to three significant digits leaves it."""
    return abs(answer - expected) <= margin(expected)


def margin(expected: float) -> float:
    """Half a unit in the third significant digit, and a hair so that a tie may round either way."""
    return 0.500001 * 10.0 ** (math.floor(math.log10(abs(expected))) - 2)


def extend(key: Key, students: Iterable[str], draw: Draw, secret: bytes, lesson: str) -> Key:
    """The key with these students added. Each gets the draw that is near the fewest classmates'."""
    key, known = dict(key), set(map(plain, key))
    taken: dict[str, list[float]] = defaultdict(list)

    def take(answers: dict[str, float]) -> None:
        for part, answer in answers.items():
            insort(taken[part], answer)

    def clashes(given: dict) -> int:
        return sum(_near(answer, taken[part]) for part, answer in given["answers"].items())

    for given in key.values():
        take(given["answers"])
    for student in students:
        if plain(student) in known:
            continue
        rng = Random(hmac.digest(secret, f"{lesson}:{student}".encode(), "sha256"))
        tried = []
        for given in islice(_fair_problems(draw, rng, lesson), TRIES):
            tried.append(given)
            if not clashes(given):
                break
        key[student] = min(tried, key=clashes)
        take(key[student]["answers"])
        known.add(plain(student))
    return key


def _near(answer: float, others: list[float]) -> int:
    """How many of these sorted answers are so near that one number could be right for both."""
    reach = margin(answer) + margin(answer * 1.01)  # a neighbour's margin may be ten times wider
    return bisect_right(others, answer + reach) - bisect_left(others, answer - reach)


def _fair_problems(draw: Draw, rng: Random, lesson: str) -> Iterator[dict]:
    """Problems in which no point is earned by repeating the other part, or a number of the text."""
    for _ in range(25 * TRIES):
        text, values = draw(rng)
        if not all(math.isfinite(value) and value for value in values):
            raise ValueError(f"lesson {lesson}'s answers must be finite and not 0, got {values}")
        numbers = [*map(float, re.findall(r"\d+(?:\.\d+)?", text)), *values]
        if all(sum(is_right(number, value) for number in numbers) == 1 for value in values):
            answers = dict(zip(ascii_lowercase, map(float, values), strict=False))
            yield {"problem": text, "answers": answers}
    raise ValueError(f"lesson {lesson}'s answers must differ from each other and from its text")


def path(course: Path, assignment: str) -> Path:
    """Where a key is kept: outside all that nbgrader releases."""
    return course / "homework" / f"{assignment}.json"


def read(course: Path, assignment: str) -> Key:
    """The stored key, or an empty one."""
    file = path(course, assignment)
    return read_json(file) if file.exists() else {}


def read_json(file: Path) -> dict:
    """A key or a sheet of problems."""
    try:
        return json.loads(file.read_text("utf-8-sig"))
    except ValueError as error:
        raise ValueError(f"{file} is damaged: {error}") from None


def given_to(student: str, course: Path, assignment: str) -> dict:
    """This student's problem and answers, however their folder's name is capitalised."""
    key = read_json(path(course, assignment))
    for listed in [student, *key]:
        if listed in key and plain(listed) == plain(student):
            return key[listed]
    raise ValueError(f"{path(course, assignment)} has no id {student!r}")
