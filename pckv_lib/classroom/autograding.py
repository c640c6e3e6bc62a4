"""What a course's nbgrader_config.py calls."""

from typing import Any

from nbgrader.converters import Autograde
from nbgrader.preprocessors import Execute

from pckv_lib.classroom.marking import exporting, matching, steps


def configure(config: Any) -> None:
    """Put the kit's steps among nbgrader's own."""
    usual = Autograde.class_traits()
    config.Autograde.sanitize_preprocessors = [
        matching.MatchCells,
        *usual["sanitize_preprocessors"].default(),
    ]
    marking = usual["autograde_preprocessors"].default()
    at = marking.index(Execute)
    marking[at : at + 1] = [steps.ExecuteApart, steps.MarkHomework, steps.PlainFeedback]
    config.Autograde.autograde_preprocessors = marking
    config.ExportApp.setdefault("plugin_class", exporting.ExportExercises)
