"""The language of a saved notebook, and of the one that this kernel runs."""

import json
import os
from functools import cache
from pathlib import Path

from pckv_lib.classroom.course import catalogues


def edition(notebook: Path) -> tuple[str, str]:
    """The catalogue and the language that a notebook was made with. Any other file is English."""
    try:
        mark = json.loads(notebook.read_bytes())["metadata"]["pckv_kit"]
        if mark["language"] in catalogues.OTHERS:
            return str(mark["catalogue"]), mark["language"]
    except (OSError, ValueError, LookupError, TypeError):
        pass
    return "", "en"


def alt_text(alt: str) -> str:
    """A picture's alt text, in the language of the notebook that Jupyter's server runs here."""
    name, language = _session(os.environ.get("JPY_SESSION_NAME", ""))
    if language == "en":
        return alt
    return catalogues.alt_text(alt, catalogues.translator(name, language))


@cache
def _session(notebook: str) -> tuple[str, str]:
    return edition(Path(notebook))
