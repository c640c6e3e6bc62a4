"""Errors that a student reads as a sentence."""

import textwrap


class Brief(Exception):
    """IPython, and so nbgrader's Validate, shows its message alone, and no traceback."""

    def _render_traceback_(self) -> list[str]:
        return textwrap.wrap(str(self), 80)  # Validate cuts longer lines short


class NotPassed(Brief, AssertionError):
    """An exercise's answer is wrong or missing."""


class BadEntry(Brief, ValueError):
    """What a student typed into a homework is not a known id, or not a number."""
