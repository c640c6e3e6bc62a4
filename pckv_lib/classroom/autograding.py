"""What a course's nbgrader_config.py calls."""

from typing import Any

from nbgrader.converters import Autograde
from nbgrader.preprocessors import Execute

from pckv_lib.classroom.marking import exporting, scoring, submissions


def configure(config: Any) -> None:
    """Put the kit's steps among nbgrader's own."""
    usual = Autograde.class_traits()
    config.Autograde.sanitize_preprocessors = [
        submissions.MatchCells,
        *usual["sanitize_preprocessors"].default(),
    ]
    marking = usual["autograde_preprocessors"].default()
    at = marking.index(Execute)
    marking[at : at + 1] = [scoring.ExecuteApart, scoring.MarkHomework, scoring.PlainFeedback]
    config.Autograde.autograde_preprocessors = marking
    config.ExportApp.setdefault("plugin_class", exporting.ExportExercises)
