"""How any answer is checked. A lesson's own checks are in its folder, as checks.py."""

from pckv_lib.classroom.exercises.checking import Feedback, Wrong, check, exercise

__all__ = ["Feedback", "Wrong", "check", "exercise"]
