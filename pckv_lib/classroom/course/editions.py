"""A lesson in another language, made from the English notebook. Code and results are shared."""

import copy
import re
from collections.abc import Iterator
from os.path import commonprefix

from nbformat import NotebookNode

from pckv_lib.classroom.course import catalogues, folders, paragraphs
from pckv_lib.theory import words


def notice(language: str) -> str:
    """What a reader of a translation should be told once."""
    _ = catalogues.translator("general", language)
    return _(
        "This edition is model-translated from the English. Code, printed output, the checks' "
        "feedback and the labels inside plots stay in English."
    )


def lesson(
    english: NotebookNode, name: str, language: str, translate: catalogues.Translator | None = None
) -> NotebookNode:
    """A copy of the notebook, with the same cells, in this language.

    `name` is as in "03_grr", and finds the kit's catalogue unless `translate` is given.
    """
    translate = translate or catalogues.translator(name, language)
    notebook = copy.deepcopy(english)
    if language == "en":
        return notebook
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = paragraphs.translated(cell.source, translate)
    for output in _pictures(notebook):
        image = output.metadata["image/png"]
        image["alt"] = catalogues.alt_text(image["alt"], translate)
    for output in _proofs(notebook):
        latex, phrases = output.data["text/latex"], output.metadata["phrases"]
        output.data["text/latex"] = words.translated(latex, phrases, translate)
    if name == folders.source_files()[0].stem:
        notebook.cells[0].source += f"\n\n> {notice(language)}"
    notebook.metadata.update(mark(name, language))
    return notebook


def mark(name: str, language: str) -> dict[str, dict[str, str]]:
    """The metadata by which a translated notebook is known again."""
    return {} if language == "en" else {"pckv_kit": {"language": language, "catalogue": name}}


def entries(notebook: NotebookNode) -> list[str]:
    """The notebook's prose, its pictures' alt text, then the words beside its proofs' lines."""
    prose = (cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    found = [entry for text in prose for entry in paragraphs.entries(text)]
    for output in _pictures(notebook):
        alt, text = output.metadata["image/png"]["alt"], output.data["text/plain"]
        if text.startswith("Explorer: "):  # its caption is printed output, and follows the sliders
            alt = commonprefix([alt, text.removeprefix("Explorer: ")])
        found += filter(None, catalogues.sentences(alt))
    phrases = (phrase for output in _proofs(notebook) for phrase in output.metadata["phrases"])
    return found + [phrase for phrase in phrases if re.search("[a-z]{2}", phrase)]


def _proofs(notebook: NotebookNode) -> list[NotebookNode]:
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    return [output for output in outputs if "phrases" in output.get("metadata", {})]


def _pictures(notebook: NotebookNode) -> Iterator[NotebookNode]:
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if output.get("metadata", {}).get("image/png", {}).get("alt"):
                yield output
