from importlib.util import find_spec

import pytest

from tests.needs import need


def test_an_export_that_fails_leaves_the_last_marks(tmp_path):
    need(find_spec("nbgrader"), "nbgrader is not installed: it is in the extra named grading")
    from pckv_lib.classroom.marking.exporting import ExportExercises

    class Unreadable:
        @property
        def assignments(self):
            raise OSError("the gradebook cannot be read")

    (marks := tmp_path / "grades.csv").write_text("the last marks")
    with pytest.raises(OSError, match="gradebook"):
        ExportExercises(to=str(marks)).export(Unreadable())
    assert marks.read_text() == "the last marks"
