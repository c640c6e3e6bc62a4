"""Where the lessons are. Lesson NN is the folder source/lessonNN, and its text is NN_name.py."""

from importlib import import_module
from pathlib import Path
from types import ModuleType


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
