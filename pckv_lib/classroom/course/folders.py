"""Where the lessons are. Lesson NN is the folder source/lessonNN, and its text is NN_name.py."""

import re
from importlib import import_module
from pathlib import Path
from types import ModuleType

PARTS = ("figures", "checks", "homework", "answers")  # the modules beside a lesson's text
WORKSPACE = "pckv-course"


def lessons_directory() -> Path:
    """The built lessons: inside an installed wheel, or beside the package in a checkout."""
    package = Path(__file__).parents[2]
    packaged = package / "notebooks"
    return packaged if packaged.is_dir() else package.with_name("notebooks")


def folder(number: int) -> Path:
    """The folder that a lesson has, or would have."""
    return lessons_directory() / "source" / f"lesson{number:02}"


def source_files() -> list[Path]:
    """The lessons' texts, in course order."""
    return sorted(lessons_directory().glob("source/lesson[0-9][0-9]/[0-9][0-9]_*.py"))


def numbers() -> list[int]:
    """The lessons' numbers, in course order."""
    return [int(source.name[:2]) for source in source_files()]


def module(number: int, part: str) -> ModuleType | None:
    """A lesson's "figures", "checks" or "homework", if there is such a lesson and it has them."""
    file = folder(number) / f"{part}.py"
    return import_module(f"pckv_lib.lessons.{file.parent.name}.{part}") if file.exists() else None


def is_ours(path: Path) -> bool:
    """Whether this folder or file is of one of the kit's lessons, which is installed with it."""
    return path.resolve().is_relative_to((lessons_directory() / "source").resolve())


def text(lesson: Path) -> Path:
    """The text of any lesson: the file itself, or the one file of cells in a folder."""
    if not lesson.is_dir():
        return lesson
    scripts = [file for file in sorted(lesson.glob("[!.]*.py")) if file.stem not in PARTS]
    scripts = [file for file in scripts if not file.name.startswith("test_")]
    texts = [file for file in scripts if re.search(rb"(?m)^\W*# ?%%", file.read_bytes())]
    if len(texts) != 1:
        raise ValueError(
            f"{lesson} must hold one .py file with cells that start with # %%, "
            f"but it has {', '.join(file.name for file in texts) or 'none'}"
        )
    return texts[0]


def checkout() -> Path | None:
    """The checkout that we are in, or that the kit runs from, if there is one."""
    first = source_files()[0].relative_to(lessons_directory())
    for root in (Path.cwd(), lessons_directory().parent):
        if (root / "pyproject.toml").exists() and (root / "notebooks" / first).exists():
            return root
    return None


def default_workspace() -> Path:
    """Where a student's lessons go when no folder is named."""
    return (checkout() or Path()) / WORKSPACE


def nearest_workspace() -> Path:
    """The current folder if it holds lessons, and otherwise the default one."""
    return Path() if any(Path().glob("[0-9][0-9]_*.ipynb")) else default_workspace()
