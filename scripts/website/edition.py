"""The site in one language."""

from collections.abc import Collection, Mapping

import nbformat

from pckv_lib.classroom.course import catalogues, editions
from pckv_lib.classroom.phones import screens
from scripts.website import SITE, SOURCE, pages, rendering, slides
from scripts.website.flipbook import Flipbook


def write(
    english: slides.Lessons,
    books: Mapping[str, slides.Books],
    parts: Collection[str],
    language: str,
) -> None:
    """English goes at the top of the site, and any other language in its own folder.

    `parts` names what to make in full: lessons such as "03_grr", "class" and "manual".
    """
    target = SITE if language == "en" else SITE / language
    lessons = {name: editions.lesson(lesson, name, language) for name, lesson in english.items()}
    books = {name: _described(found, name, language) for name, found in books.items()}
    pages.stage(SOURCE / language, english, lessons, books, parts, language)
    rendering.render(SOURCE / language, target, *rendering.language_options(language))
    slides.write(target / "slides", english, lessons, books, parts, language)
    (target / "survey.html").write_text(screens.standalone(language), "utf-8")
    for name, lesson in lessons.items():  # the download button must give the lesson itself
        nbformat.write(lesson, target / "_sources" / "notebooks" / f"{name}.ipynb")


def _described(books: slides.Books, name: str, language: str) -> dict[int, Flipbook]:
    """A lesson's flipbooks, with their alt text in this language."""
    translate = catalogues.translator(name, language)
    return {at: b._replace(alt=catalogues.alt_text(b.alt, translate)) for at, b in books.items()}
