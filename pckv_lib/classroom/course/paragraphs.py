"""Markdown as catalogue entries: paragraphs, headings, list items, table rows and folds' titles.

The words in a displayed formula, such as the reasons beside a proof's lines, are entries too.
An entry is one line, without the marks that place it, such as `> ` or `## `. So a translation
cannot change a page's structure, and rewrapping the English outdates nothing.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

PARSER = MarkdownIt().enable("table").use(dollarmath_plugin, double_inline=True)
_WORDS = re.compile(r"\\text\{ *([^{}\n]*?) *\}")


def entries(markdown: str) -> list[str]:
    """What there is to translate, in order."""
    return [text for _, _, text in _located(markdown)]


def translated(markdown: str, translate: Callable[[str], str]) -> str:
    """The same Markdown with each entry replaced."""
    for start, end, text in reversed(_located(markdown)):
        if (new := translate(text)) != text:
            markdown = markdown[:start] + new + markdown[end:]
    return markdown


@cache
def _located(markdown: str) -> list[tuple[int, int, str]]:
    return [span for span in _spans(markdown) if _has_words(span[2])]


def _spans(markdown: str) -> Iterator[tuple[int, int, str]]:
    starts = [0, *(line.end() for line in re.finditer("\n", markdown)), len(markdown)]
    in_row = False
    for token in PARSER.parse(markdown):
        in_row = token.type == "tr_open" or (in_row and token.type != "tr_close")
        if not token.map:
            continue
        start, end = (starts[line] for line in token.map)
        if token.type in ("tr_open", "html_block"):
            pattern = r"\|.*\|" if in_row else r"(?<=<summary>).*(?=</summary>)"
            for found in re.compile(pattern).finditer(markdown, start, end):
                yield *found.span(), found[0]
        elif token.type.startswith("math_block"):
            for found in _WORDS.finditer(markdown, start, end):
                yield *found.span(1), found[1]
        elif token.type == "inline" and not in_row:
            lines = [line.strip() for line in token.content.split("\n")]
            first = markdown.index(lines[0], start)
            yield first, markdown.rindex(lines[-1], first, end) + len(lines[-1]), " ".join(lines)


def _has_words(text: str) -> bool:
    """Whether there is more to it than formulas, code, numbers and placeholders."""
    parts = PARSER.parseInline(re.sub(r"\{\{\w+\}\}", "", text))[0].children or []
    return any(re.search("[a-z]{2}", p.content) for p in parts if p.type in ("text", "image"))
