"""The language of a saved notebook, and of the one that this kernel runs."""

import json
import os
import sys
from functools import cache
from pathlib import Path
from typing import Any

from pckv_lib.classroom.course import catalogues
from pckv_lib.theory import words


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


def proof(step: Any) -> str:
    """A typeset step, with the reasons beside its lines in the language of that notebook."""
    name, language = _session(os.environ.get("JPY_SESSION_NAME", ""))
    if language == "en":
        return str(step._repr_latex_())
    phrases = step._repr_mimebundle_()[1]["phrases"]
    return words.translated(step._repr_latex_(), phrases, catalogues.translator(name, language))


@cache
def _session(notebook: str) -> tuple[str, str]:
    return edition(Path(notebook))


# Every lesson's figures import this module. Naming the class keeps sympy from being imported.
if _shell := "IPython" in sys.modules and sys.modules["IPython"].get_ipython():
    _latex = _shell.display_formatter.formatters["text/latex"]
    _latex.for_type_by_name("pckv_lib.theory.steps", "Step", proof)
