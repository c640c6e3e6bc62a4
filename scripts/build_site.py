"""Build the static site in build/site from the README, docs/ and the executed lessons.

The first build fetches MathJax and reveal.js with npm. Later builds, and the site, need no network.
"""

import argparse
import shutil
import sys
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import nbformat

from pckv_lib.classroom.course import catalogues, editions
from pckv_lib.classroom.phones import screens
from scripts.website import BUILD, ROOT, SITE, flipbook, pages, rendering, slides

MOST_MEGABYTES = 200
SOURCE = BUILD / "site-source"


def described(books: slides.Books, name: str, language: str) -> dict[int, flipbook.Flipbook]:
    """A lesson's flipbooks, with their alt text in this language."""
    translate = catalogues.translator(name, language)
    return {at: b._replace(alt=catalogues.alt_text(b.alt, translate)) for at, b in books.items()}


def edition(
    english: Mapping[str, nbformat.NotebookNode],
    books: Mapping[str, dict[int, flipbook.Flipbook]],
    language: str,
) -> None:
    """Build the site in one language: English at the top, and any other in its own folder."""
    target = SITE if language == "en" else SITE / language
    lessons = {name: editions.lesson(lesson, name, language) for name, lesson in english.items()}
    books = {name: described(books[name], name, language) for name in lessons}
    pages.stage(SOURCE / language, lessons, books, language)
    rendering.render(SOURCE / language, target, *rendering.language_options(language))
    slides.write(target / "slides", english, lessons, books, language)
    (target / "survey.html").write_text(screens.standalone(language), "utf-8")
    for name, lesson in lessons.items():  # the download button must give the lesson itself
        nbformat.write(lesson, target / "_sources" / "notebooks" / f"{name}.ipynb")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--full",
        nargs="*",
        metavar="NN",
        help="draw the explorers' full grid of frames, for these lessons or else for all",
    )
    parser.add_argument("--jobs", type=int, help="processes that draw (default: one for each core)")
    arguments = parser.parse_args()
    files = sorted(ROOT.glob("notebooks/[0-9][0-9]_*.ipynb"))
    known = [file.name[:2] for file in files]
    full = [] if arguments.full is None else [n.zfill(2) for n in arguments.full] or known
    if unknown := set(full) - set(known):
        parser.error(f"there is no lesson {min(unknown)}; there are {', '.join(known)}")

    lessons = {file.stem: nbformat.read(file, as_version=4) for file in files}
    flipbook.prune()
    with ProcessPoolExecutor(arguments.jobs) as pool:
        drawn = pool.map(flipbook.of_lesson, lessons.values(), [n in full for n in known])
        books = dict(zip(lessons, drawn, strict=True))

    for folder in (SOURCE, SITE):
        shutil.rmtree(folder, ignore_errors=True)
    for package in ("mathjax", "reveal.js"):  # before the languages are built side by side
        rendering.npm_package(package)
    with ThreadPoolExecutor(arguments.jobs) as threads:
        list(threads.map(partial(edition, lessons, books), catalogues.LANGUAGES))

    megabytes = sum(file.stat().st_size for file in SITE.rglob("*") if file.is_file()) / 1e6
    frames = len(list(SITE.glob("frames/*/*.webp")))
    print(f"The site is at {SITE / 'index.html'}: {megabytes:.0f} MB, with {frames:,} frames.")
    if not full:
        print("Its sliders have two or three stops each. To publish it, build with --full.")
    if megabytes > MOST_MEGABYTES:
        sys.exit(f"That is over {MOST_MEGABYTES} MB: lower FRAMES in scripts/website/grid.py.")


if __name__ == "__main__":
    main()
