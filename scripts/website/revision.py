"""One page to print and revise from: every definition, theorem and written proof."""

import re
from collections.abc import Mapping

from nbformat import NotebookNode

from pckv_lib.classroom.course import catalogues
from pckv_lib.classroom.course.sources import tags
from scripts.website import player, slides

KINDS = ("definition", "theorem", "proof")


def page(lessons: Mapping[str, NotebookNode], language: str) -> str:
    """Markdown that stands beside the lessons, made from their cells that are tagged as `KINDS`."""
    _ = catalogues.translator("general", language)
    about = _(
        "Every definition, theorem and written proof of the course, from the lessons' own text. "
        "To keep a copy, print this page."
    )
    blocks = ["# " + _("Revision notes"), about]
    for name, lesson in lessons.items():
        if entries := [entry for cell in lesson.cells if (entry := _entry(cell, language))]:
            blocks += [f"## [{slides.title(lesson)}]({name}.ipynb)", *entries]
    return "\n\n".join(blocks) + "\n"


def _entry(cell: NotebookNode, language: str) -> str:
    """The cell's text without headings, and with nothing folded. It is empty for any other cell."""
    kinds = [kind for kind in KINDS if kind in tags(cell)]
    if cell.cell_type != "markdown" or not kinds:
        return ""
    text = player.with_pictures(cell, player.root(language))
    text = re.sub(r"^#+ .*", "", text, flags=re.M).replace("<details>", "<details open>")
    return f"`````{{container}} pckv-{kinds[0]}\n\n{text.strip()}\n`````"
