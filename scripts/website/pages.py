"""The pages that Sphinx reads, laid out as in the repository so that their links hold."""

import copy
import inspect
import re
import shutil
from base64 import b64decode
from collections.abc import Collection, Mapping
from pathlib import Path

import nbformat
from nbformat import NotebookNode, v4

import pckv_lib as pk
from pckv_lib.classroom.course import catalogues, paragraphs
from pckv_lib.classroom.course.catalogues import LANGUAGES
from pckv_lib.classroom.course.sources import tags
from pckv_lib.classroom.reopening import STEP
from scripts.website import DOCS, ROOT, binder, player, revision, slides
from scripts.website.flipbook import Flipbook

# What is stored as the text of a form, of lesson 9's upload and of a plain ipywidgets box.
_WIDGET = re.compile(rf"{STEP}|^Upload: |^\w+\(children=")


def stage(
    folder: Path,
    english: slides.Lessons,
    lessons: slides.Lessons,
    books: Mapping[str, slides.Books],
    parts: Collection[str],
    language: str,
) -> None:
    """Write every page of one language. The mappings go by a lesson's name, such as "03_grr".

    A lesson that is not in `parts` is only its headings, and so is the manual. Links still hold.
    """
    _ = catalogues.translator("general", language)
    repository = binder.repository(ROOT)
    stage_manual(folder / "docs", "manual" in parts, language)
    (folder / "notebooks").mkdir()
    for name, lesson in lessons.items():
        path = f"notebooks/{name}.ipynb"
        links = [
            deck_link(name, _("Slides for this lesson")),
            binder.link(repository, path, language),
        ]
        page = lesson_page(lesson, books[name], language) if name in parts else outline(lesson)
        page.cells[0].source = below_title(page.cells[0].source, " · ".join(filter(None, links)))
        page.metadata["also_called"] = "\n".join(other_names(name, english[name]))
        nbformat.write(page, folder / path)
    made = {name: lesson for name, lesson in lessons.items() if name in parts}
    (folder / "notebooks" / "revision.md").write_text(revision.page(made, language), "utf-8")
    (folder / "slides").mkdir()
    (folder / "slides" / "index.md").write_text(deck_list(lessons, language), "utf-8")
    names = [f"notebooks/{name}" for name in lessons]
    index = below_title(readme(language), binder.link(repository, f"{names[0]}.ipynb", language))
    index += contents(_("Lessons"), [*names, "notebooks/revision", "slides/index"])
    for reader, manual in readers(language).items():
        index += contents(reader, manual)
    (folder / "index.md").write_text(index, "utf-8")


def stage_manual(folder: Path, whole: bool, language: str) -> None:
    """Write the pages of docs/, and the API reference."""
    _ = catalogues.translator("general", language)
    unwanted = shutil.ignore_patterns("node_modules", "_*", "conf.py", "*.json")
    shutil.copytree(DOCS, folder, ignore=unwanted)
    (folder / "api.rst").write_text(api_reference(pk.__all__ if whole else []), "utf-8")
    if language != "en":
        translate_manual(folder, language)
    survey = _("Open the survey page, which needs no server.")
    decks = [
        deck_link("class", _("Slides for the 90-minute class")),
        deck_link("index", _("All slides")),
    ]
    links = {"survey": f'<a href="../survey.html">{survey}</a>', "teaching": " · ".join(decks)}
    for file in folder.glob("*.md"):
        text = file.read_text("utf-8")
        text = below_title(text if whole else headings(text), links.get(file.stem, ""))
        file.write_text(text, "utf-8")


def readers(language: str) -> dict[str, list[str]]:
    """The manual's pages by reader, as the README's table of docs has them."""
    _ = catalogues.translator("general", language)
    captions = {
        "Students": _("For students"),
        "Instructors": _("For instructors"),
        "Library users": _("For library users"),
        "Contributors": _("For contributors"),
    }
    found: dict[str, list[str]] = {}
    table = readme("en").split("\n## Docs\n")[1]
    for reader, page in re.findall(r"^\|([^|]*)\| \[.*?\]\((docs/\w+)\.md\)", table, re.M):
        if reader.strip():
            group = found[captions[reader.strip()]] = []
        group.append(page)
    found[captions["Library users"]].append("docs/api")
    return found


def other_names(name: str, english: NotebookNode) -> list[str]:
    """What a reader may type to find a lesson: its number and its title, in any language."""
    names = []
    for language in LANGUAGES:
        _ = catalogues.translator("general", language)
        names.append(_("Lesson {number}").format(number=int(name[:2])))
        names.append(catalogues.translator(name, language)(slides.title(english)))
    return names


def headings(markdown: str) -> str:
    """A text's headings alone, with the labels of its definitions and theorems."""
    prose = re.sub(r"^```.*?^```", "", markdown, flags=re.M | re.S)
    return "\n\n".join(re.findall(r"^#+ .*|^> \*\*.*?\*\*", prose, re.M)) + "\n"


def outline(lesson: NotebookNode) -> NotebookNode:
    """The lesson's headings alone."""
    text = "\n".join(cell.source for cell in lesson.cells if cell.cell_type == "markdown")
    return v4.new_notebook(cells=[v4.new_markdown_cell(headings(text))], metadata=lesson.metadata)


def deck_link(name: str, text: str) -> str:
    """A link to a deck, in HTML since Sphinx does not know the decks."""
    return f'<a href="../slides/{name}.html">{text}</a>'


def deck_list(lessons: Mapping[str, NotebookNode], language: str) -> str:
    """The page that leads to every deck."""
    _ = catalogues.translator("general", language)
    keys = _(
        "The arrow keys step through a deck, F fills the screen, and Esc shows all its slides. "
        "After moving a slider, press Esc to give the keys back to the deck."
    )
    titles = {name: slides.title(lesson) for name, lesson in lessons.items()}
    titles = {"class": _("Slides for the 90-minute class"), **titles}
    items = [f"- {deck_link(name, title)}" for name, title in titles.items()]
    return "\n".join(["# " + _("Slides"), "", keys, "", *items, ""])


def readme(language: str) -> str:
    """The front page's text, whose links to other READMEs lead to those front pages."""
    names = {code: "README.md" if code == "en" else f"README.{code}.md" for code in LANGUAGES}
    text = (ROOT / names[language]).read_text("utf-8")
    for code, _name, folder in catalogues.others(language):
        link = rf"\[([^]]*)\]\({re.escape(names[code])}\)"
        text = re.sub(link, rf'<a href="{folder}index.html">\1</a>', text)
    return text


def translate_manual(folder: Path, language: str) -> None:
    """Translate the staged pages that have a catalogue, and mend the links to their headings."""
    _ = catalogues.translator("general", language)
    texts, moved = {}, {}
    for page in folder.glob("*.md"):
        english = page.read_text("utf-8")
        if not catalogues.path(page.stem, language).exists():
            texts[page] = below_title(english, "> " + _("This page is not translated."))
            continue
        texts[page] = paragraphs.translated(english, catalogues.translator(page.stem, language))
        for old, new in zip(_anchors(english), _anchors(texts[page]), strict=True):
            moved[f"({page.name}#{old})"] = f"({page.name}#{new})"
            texts[page] = texts[page].replace(f"(#{old})", f"(#{new})")
    for page, text in texts.items():
        page.write_text(re.sub(r"\(\w+\.md#.*?\)", lambda m: moved.get(m[0], m[0]), text), "utf-8")


def _anchors(markdown: str) -> list[str]:
    """Each heading's anchor, by GitHub's rule, which MyST follows."""
    titles = re.findall(r"^#+ (.*)", markdown, re.M)
    return [re.sub(r"[^\w\- ]", "", title.lower()).replace(" ", "-") for title in titles]


def lesson_page(lesson: NotebookNode, books: Mapping[int, Flipbook], language: str) -> NotebookNode:
    """The lesson with working explorers, and a note in place of any other widget."""
    root = player.root(language)
    page = copy.deepcopy(lesson)
    for position, cell in enumerate(page.cells):
        if cell.get("attachments"):
            cell.source = player.with_pictures(cell, root)
        if "check" in tags(cell):
            cell.outputs = []  # "not attempted yet" tells a reader nothing
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if position in books and output.output_type == "execute_result":
                output.data = {"text/html": player.explorer(books[position], root)}
            elif _WIDGET.search(data.get("text/plain", "")):
                output.data = {"text/html": _needs_a_kernel(cell.source, language)}
            elif png := data.get("image/png"):
                alt = output.metadata.get("image/png", {}).get("alt", "")
                output.data = {"text/html": player.still(b64decode(png), alt, root)}
            elif latex := data.get("text/latex"):  # only a displayed formula breaks its lines
                output.data = {"text/html": player.formula(latex)}
    return page


def _needs_a_kernel(code: str, language: str) -> str:
    _ = catalogues.translator("general", language)
    words = _("This cell's controls work only in the notebook.")
    if "survey." in code:
        survey = _("Open the survey page, which needs no server.")
        words += f' <a href="../survey.html">{survey}</a>'
    return f'<p class="pckv-note">{words}</p>'


def below_title(markdown: str, paragraph: str) -> str:
    """The text with a paragraph after its first line."""
    title, rest = markdown.split("\n", 1)
    return f"{title}\n\n{paragraph}\n{rest}"


def api_reference(names: list[str]) -> str:
    """A page with these public names."""
    # Search finds an object if each word of the query is in its name or in its page's title.
    # So "pk" in the title is what lets a search for pk.GRR.estimate succeed.
    title = "API reference (pk)"
    page = f"{title}\n{'=' * len(title)}\n\nEvery name is reached by ``import pckv_lib as pk``.\n"
    for name in names:
        member = getattr(pk, name)
        page += f"\n{name}\n{'-' * len(name)}\n\n"
        if inspect.ismodule(member):
            page += f".. automodule:: {member.__name__}\n   :members:\n"
        elif inspect.isclass(member):
            page += f".. autoclass:: pckv_lib.{name}\n   :members:\n"
            page += "   :inherited-members: BaseException\n"
        else:
            page += f".. autofunction:: pckv_lib.{name}\n"
    return page


def contents(caption: str, pages: list[str]) -> str:
    """A section of the sidebar."""
    return "\n".join(["", "```{toctree}", ":hidden:", f":caption: {caption}", *pages, "```", ""])
