"""The pages that Sphinx reads, laid out as in the repository so that their links hold."""

import copy
import inspect
import re
import shutil
from base64 import b64decode
from collections.abc import Mapping
from pathlib import Path

import nbformat
from nbformat import NotebookNode

import pckv_lib as pk
from pckv_lib.classroom.course import catalogues, paragraphs
from pckv_lib.classroom.course.catalogues import LANGUAGES
from pckv_lib.classroom.course.sources import tags
from scripts.website import DOCS, ROOT, binder, player, slides
from scripts.website.flipbook import Flipbook


def stage(
    folder: Path,
    lessons: Mapping[str, NotebookNode],
    books: Mapping[str, dict[int, Flipbook]],
    language: str,
) -> None:
    """Write every page of one language. Both mappings go by a lesson's name, such as "03_grr"."""
    _ = catalogues.translator("general", language)
    repository = binder.repository(ROOT)
    unwanted = shutil.ignore_patterns("node_modules", "_*", "conf.py", "*.json")
    shutil.copytree(DOCS, folder / "docs", ignore=unwanted)
    (folder / "docs" / "api.rst").write_text(api_reference(), "utf-8")
    if language != "en":
        translate_manual(folder / "docs", language)
    survey = (
        '<a href="../survey.html">' + _("Open the survey page, which needs no server.") + "</a>"
    )
    decks = [
        deck_link("class", _("Slides for the 90-minute class")),
        deck_link("index", _("All slides")),
    ]
    for name, line in {"survey": survey, "teaching": " · ".join(decks)}.items():
        file = folder / "docs" / f"{name}.md"
        file.write_text(below_title(file.read_text("utf-8"), line), "utf-8")
    (folder / "notebooks").mkdir()
    root = "../" if language == "en" else "../../"
    for name, lesson in lessons.items():
        path = f"notebooks/{name}.ipynb"
        links = [
            deck_link(name, _("Slides for this lesson")),
            binder.link(repository, path, language),
        ]
        page = lesson_page(lesson, books[name], " · ".join(filter(None, links)), root)
        nbformat.write(page, folder / path)
    (folder / "slides").mkdir()
    (folder / "slides" / "index.md").write_text(deck_list(lessons, language), "utf-8")
    names = [f"notebooks/{name}" for name in lessons]
    listed = re.findall(r"^\| \[.*?\]\((docs/\w+)\.md\)", readme("en"), re.M)
    manual = dict.fromkeys([*listed, *sorted(f"docs/{page.stem}" for page in DOCS.glob("*.md"))])
    index = below_title(readme(language), binder.link(repository, f"{names[0]}.ipynb", language))
    index += contents(_("Lessons"), [*names, "slides/index"])
    index += contents(_("Manual"), [*manual, "docs/api"])
    (folder / "index.md").write_text(index, "utf-8")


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


def lesson_page(
    lesson: NotebookNode, books: Mapping[int, Flipbook], link: str, root: str
) -> NotebookNode:
    """The lesson with working explorers. `root` leads from the page to the top of the site."""
    page = copy.deepcopy(lesson)
    page.cells[0].source = below_title(page.cells[0].source, link)
    for position, cell in enumerate(page.cells):
        if "check" in tags(cell):
            cell.outputs = []  # "not attempted yet" tells a reader nothing
        for output in cell.get("outputs", []):
            if position in books and output.output_type == "execute_result":
                output.data = {"text/html": player.explorer(books[position], root)}
            elif png := output.get("data", {}).get("image/png"):
                alt = output.metadata.get("image/png", {}).get("alt", "")
                output.data = {"text/html": player.still(b64decode(png), alt, root)}
    return page


def below_title(markdown: str, paragraph: str) -> str:
    """The text with a paragraph after its first line."""
    title, rest = markdown.split("\n", 1)
    return f"{title}\n\n{paragraph}\n{rest}"


def api_reference() -> str:
    """A page with every public name."""
    # Search finds an object if each word of the query is in its name or in its page's title.
    # So "pk" in the title is what lets a search for pk.GRR.estimate succeed.
    title = "API reference (pk)"
    page = f"{title}\n{'=' * len(title)}\n\nEvery name is reached by ``import pckv_lib as pk``.\n"
    for name in pk.__all__:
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
