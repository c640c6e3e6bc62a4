"""The lessons' folders as packages, such as `pckv_lib.lessons.lesson07`."""

from pckv_lib.classroom.course import folders

__path__ = [str(folders.lessons_directory() / "source")]
