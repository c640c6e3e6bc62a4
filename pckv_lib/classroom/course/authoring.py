"""Any lesson, the kit's or a lecturer's, from its source to its notebooks and its assignment."""

import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import write_po
from nbformat import NotebookNode

from pckv_lib.classroom._storing import write_whole
from pckv_lib.classroom.course import (
    building,
    catalogues,
    editions,
    folders,
    hiding,
    paragraphs,
    sources,
    workspace,
)
from pckv_lib.classroom.marking import grading

HANDED_OUT = ("figures.py", "checks.py", "data")  # of a lesson's folder, and nothing else of it


def publish(
    lesson: Path,
    folder: Path | None = None,
    course: Path | None = None,
    extras: Sequence[Path] = (),
    force: bool = False,
    language: str = "en",
) -> None:
    """Build a lesson's file or folder. Nothing is written unless all of it has run well."""
    text, ours = folders.text(lesson), folders.is_ours(lesson)
    if folder is None:
        folder = folders.lessons_directory() if ours else lesson.resolve().parent / "built"
        folder = folder if language == "en" else folder / language
    # The kit's own modules are installed with it, and `pckv-kit nbgrader` makes its course.
    carried = lesson.is_dir() and not ours
    course = course or (None if ours else folder / "marks")
    parts = [lesson / name for name in HANDED_OUT if carried and (lesson / name).exists()]
    try:
        source = sources.read(text)
        notebooks = building.targets(text, folder, text.stem if carried else "")
        grading.assignment(source)  # so that a fault is found before the run
    except SyntaxError as error:
        raise ValueError(f"{text}: {error.msg} in {error.text!r}") from None
    files = _files([*parts, *extras], text)
    assignment = [course / grading.source_path(text.stem)] if course else []
    places = [*notebooks, *assignment]
    if any(place.parent.resolve() == lesson.resolve() for place in places):
        raise ValueError(f"students would be given the source in {lesson}. Name another with --to.")
    if not force:
        building.refuse_edited(places)
        workspace.refuse_other_language(places, language)

    building.run(notebooks, files)
    for_students, solved = notebooks.values()
    building.refuse_wrong_verdicts(for_students, solved)
    notebooks |= {path: grading.assignment(source, for_students) for path in assignment}
    catalogue = text.with_name(
        f"{language}.po" if carried or ours else f"{text.stem}.{language}.po"
    )
    if language != "en" and not ours:
        _update(catalogue, language, notebooks.values(), lesson / "homework.md")
    translate = catalogues.read(catalogue)
    for path, notebook in notebooks.items():
        for name, content in files.items():
            write_whole(path.parent / name, content)
        building.write(editions.lesson(notebook, text.stem, language, translate), path)
        print(path)
    if course:
        grading.configure(course)


def _files(given: Sequence[Path], text: Path) -> dict[Path, bytes]:
    """What goes beside each notebook, by its path from there."""
    found = [(top, file) for top in given for file in _inside(top)]
    code = text.read_text("utf-8")
    for _, file in found:
        if file.suffix.lower() in (".py", ".ipynb"):
            program = file.read_text("utf-8", errors="replace")
            hiding.refuse_markers(program, str(file))
            code += program
    files: dict[Path, bytes] = {}
    for top, file in found:
        name, content = _place(top, text.parent, code) / file.relative_to(top), file.read_bytes()
        if files.setdefault(name, content) != content:
            raise ValueError(f"two different files would both be handed out as {name}")
    return files


def _inside(top: Path) -> list[Path]:
    """The file itself, or a folder's files but for hidden ones and Python's caches."""
    if not top.is_dir():
        return [top]
    files = sorted(file for file in top.rglob("*") if file.is_file())
    unwanted = re.compile(r"(^|/)(\.|__pycache__)")
    return [file for file in files if not unwanted.search(file.relative_to(top).as_posix())]


def _place(given: Path, home: Path, code: str) -> Path:
    """Where the lesson looks for it: in its folder if the code names that, or else beside it."""
    whole = given.parent.resolve() / given.name
    for root in (home.resolve(), Path.cwd()):
        if whole.parent.is_relative_to(root) and given.name != "..":
            top = re.escape(whole.relative_to(root).parts[0])
            if re.search(rf"""["'/]{top}["'/\\]|(from|import) {top}\b""", code):
                return whole.relative_to(root)
    return Path(given.resolve().name if given.is_dir() else given.name)


def _update(file: Path, language: str, notebooks: Iterable[NotebookNode], homework: Path) -> None:
    """Give a lecturer's catalogue an entry for each paragraph. No translation is dropped."""
    english = [entry for notebook in notebooks for entry in editions.entries(notebook)]
    if homework.exists():
        english += paragraphs.entries(homework.read_text("utf-8-sig"))
    catalogue = catalogues.parsed(file) if file.exists() else Catalog(language, fuzzy=False)
    if new := [entry for entry in english if entry not in catalogue]:
        for entry in new:
            catalogue.add(entry).flags.clear()  # Babel takes "5% of" for a format string
        write_po(saved := io.BytesIO(), catalogue, width=0)
        write_whole(file, saved.getvalue())
    if left := {
        entry for entry in english if catalogue[entry].fuzzy or not catalogue[entry].string
    }:
        print(f"{len(left)} entries stay in English. Translate them in {file}, and build again.")
