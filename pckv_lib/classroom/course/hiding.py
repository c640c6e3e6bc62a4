"""Refusing a source in which something that looks meant to be hidden would reach students."""

import re
from difflib import get_close_matches

from nbformat import NotebookNode

_OWN_TAGS = ("exercise", "answer", "check", "checker", "solution")
_SECRET = re.compile(r"solu|soln|answer|hidden|secret|private|instructor|teacher|scheme", re.I)
# Our markers misspelt, nbgrader's and Otter's others, and a cell's first line that lost its %%.
_MARKER = re.compile(
    r"(BEGIN|END) SOLUTION|(?i:"
    r"^[ \t]*[#=]+ *(begin|start|end)[ _-]*(solution|hidden|mark scheme)s?( tests?)?\W*$|"
    r"^\W*(markdown\W*)?tags *= *\[.*solution)|"
    r"# *SOLUTION$",
    re.M,
)


def refuse_doubtful_tags(cell: NotebookNode) -> None:
    """Raise ValueError if the cell's first line, as jupytext read it, nearly says to hide it."""
    header = dict(cell.metadata)
    tags = header.pop("tags", [])
    if "solution" in tags:
        return
    title = header.pop("title", "")  # free words, which may well speak of a solution
    doubtful = [f"{key}={value}" for key, value in header.items() if key != "jupyter"]
    doubtful += [title] if re.search(r"tag|^\W*\w+\W*$", title) else []
    doubtful += [tag for tag in tags if tag not in _OWN_TAGS]
    for word in doubtful:
        if _SECRET.search(word) or get_close_matches(word.lower(), ["solution"], cutoff=0.8):
            raise ValueError(
                f"{word!r} hides nothing, so students would be given this cell. "
                f'Write tags=["solution"] to hide it, or remove the word:\n{cell.source}'
            )


def refuse_markers(text: str, place: str = "") -> None:
    """Raise ValueError if this text, which is for students, still has a marker in it."""
    if marker := _MARKER.search(text):
        raise ValueError(
            f"{marker[0].strip()!r} hides nothing here, so students would be given it. Only two "
            'things are hidden: a cell with tags=["solution"], and the lines from ### BEGIN '
            'SOLUTION to ### END SOLUTION in the cell after one tagged "exercise". It is in:\n'
            f"{place or text}"
        )
