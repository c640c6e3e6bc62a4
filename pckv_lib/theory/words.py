"""Words inside a typeset proof, and the same proof with its words in another language."""

import re
import textwrap
from collections.abc import Callable, Iterable

WIDTH = 72  # characters that fit on a line of a notebook on a laptop
NEW_ROW = " \\\\[4pt]\n& "
GIVEN = "given"
# Inside \text{}, MathJax 3 shows escapes literally, so special characters are set in math mode.
_SPECIAL = {
    **{character: "\\" + character for character in "{}%#&_"},
    **{"\\": r"\backslash ", "<": r"\lt ", ">": r"\gt ", "~": r"\sim ", "^": r"\hat{\ }"},
    **{"$": r"\unicode{x24}", "`": r"\unicode{x60}"},
}


def text(words: str) -> str:
    """LaTeX that shows `words` literally, whatever they contain."""
    pieces = re.split("([" + re.escape("".join(_SPECIAL)) + "])", " ".join(words.split()))
    return "".join(
        f"{{{_SPECIAL[piece]}}}" if piece in _SPECIAL else rf"\text{{{piece}}}"
        for piece in pieces
        if piece
    )


def small(words: str) -> str:
    """A remark in small type, on as many rows as it needs."""
    rows = (rf"{{\small {text(row)}}}" for row in textwrap.wrap(words, WIDTH))
    return rf"{NEW_ROW}\qquad ".join(rows)


def translated(latex: str, phrases: Iterable[str], translate: Callable[[str], str]) -> str:
    """A typeset step with each of its `phrases` translated. Its formulas stay as they are."""
    for phrase in phrases:
        if phrase == GIVEN:
            latex = latex.replace(f"& {text(phrase)}", f"& {text(translate(phrase))}")
        latex = latex.replace(small(phrase), small(translate(phrase)))
    return latex
