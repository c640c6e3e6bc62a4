"""A student's folder: putting the lessons there, and opening it in JupyterLab."""

import os
import re
import subprocess
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

import nbformat

from pckv_lib.classroom._storing import write_whole
from pckv_lib.classroom.course import building, editions, folders, running, sources


def place_lessons(folder: Path | None, solutions: bool = False, language: str = "en") -> Path:
    """Add the missing lessons to the folder, or to the default one, and return where they are."""
    root = None if folder else folders.checkout()
    folder = _folder_for(language, folder or folders.default_workspace())
    lessons = root / "notebooks" if root else folders.lessons_directory()
    work = _work_in(lessons) if root and language == "en" else []
    paths = [*lessons.glob("*.ipynb"), *(lessons.glob("solutions/*.ipynb") if solutions else [])]
    files = {path.relative_to(lessons): path.read_bytes() for path in sorted(paths + work)}
    if language != "en":
        for path in paths:
            lesson = editions.lesson(sources.saved(path), path.stem, language)
            files[path.relative_to(lessons)] = nbformat.writes(lesson).encode()
    write_new(folder, files)
    for path in work:
        name = path.relative_to(lessons)
        same = (folder / name).read_bytes() == files[name]
        print(f"  {path} is your work: {'a' if same else 'A DIFFERENT'} copy is in {folder.name}.")
    if work:
        print("The tests read notebooks/. When you have all you need from it, restore it with git.")
    kept = [folder / name for name in files if re.fullmatch(r"\d\d_\w+\.ipynb", str(name))]
    if old := [path.stem for path in kept if b'"nbgrader"' not in path.read_bytes()]:
        print(
            f"From an earlier version: {', '.join(old)}. These still run and can be handed in, but "
            "nbgrader's Validate cannot see their exercises. Use `pckv-kit progress`."
        )
    return folder


def _folder_for(language: str, folder: Path) -> Path:
    """The folder itself, unless it holds lessons in another language, which have the same names."""
    first = min(folder.glob("[0-9][0-9]_*.ipynb"), default=None)
    if first is None or running.edition(first)[1] == language:
        return folder
    print(f"{folder} holds lessons in another language, so these go in {folder / language}.")
    return folder / language


def refuse_other_language(notebooks: Iterable[Path], language: str) -> None:
    """Raise ValueError if one of these is there already, in another language."""
    for path in filter(Path.exists, notebooks):
        if (other := running.edition(path)[1]) != language:
            raise ValueError(
                f"{path} is in the language {other!r}, and is never overwritten. "
                f"Add --language {other}, or name another folder."
            )


def _work_in(lessons: Path) -> list[Path]:
    """The files that somebody changed or added in a checkout's notebooks/."""
    found = []
    for path in sorted(lessons.rglob("*")):
        parts = path.relative_to(lessons).parts
        if parts[0] == "source" or any(part.startswith((".", "__")) for part in parts):
            continue
        if path.is_file() and (path.suffix != ".ipynb" or building.edited(path)):
            found.append(path)
    return found


def write_new(folder: Path, files: Mapping[Path, bytes]) -> None:
    """Write those of the files that are not there yet."""
    new = [name for name in files if not os.path.lexists(folder / name)]
    for name in new:  # half a notebook would be kept for ever as the student's own
        write_whole(folder / name, files[name])
    kept = len(files) - len(new)
    print(f"{folder.resolve()}: {len(new)} file(s) added, {kept} left as they were.")


def launch(folder: Path, options: list[str]) -> int:
    """Open JupyterLab at the first lesson, and return its exit status."""
    first = f"{folders.source_files()[0].stem}.ipynb"
    command = [sys.executable, "-m", "jupyterlab", f"--LabApp.default_url=/lab/tree/{first}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as in most containers
        command.append("--allow-root")
    sys.stdout.flush()
    os.chdir(folder)
    if os.name == "posix":  # JupyterLab takes this process over, and with it Ctrl-C
        os.execv(sys.executable, command + options)
    return subprocess.call(command + options)
