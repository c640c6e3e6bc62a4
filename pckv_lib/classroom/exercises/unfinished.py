"""What to tell a student whose answer is missing, in whole or in part."""

import inspect
from collections.abc import Mapping
from typing import Any, Literal


def is_blank(answer: Any) -> bool:
    """Whether the answer still holds the notebook's three dots."""
    if isinstance(answer, dict):
        answer = list(answer.values())
    return answer is ... or (isinstance(answer, list | tuple) and any(map(is_blank, answer)))


def explain(
    answers: Mapping[str, Any], unwritten: str | None = None
) -> tuple[Literal["wrong", "unattempted"], str] | None:
    """The status and message, or None if nothing is missing.

    `unwritten` names a function that raised NotImplementedError.
    """
    missing = {
        name: "still has `...` in it" if is_blank(answer) else "still raises NotImplementedError"
        for name, answer in answers.items()
        if is_blank(answer) or name == unwritten or _only_raises(answer)
    }
    if not missing:
        return None
    parts = ", and ".join(f"`{name}` {state}" for name, state in missing.items())
    if len(missing) < len(answers):
        return "wrong", f"Part of your answer is missing: {parts}."
    return "unattempted", f"Fill in the cell above, run it, then run this one: {parts}."


def _only_raises(answer: Any) -> bool:
    return inspect.isfunction(answer) and answer.__code__.co_names == ("NotImplementedError",)
