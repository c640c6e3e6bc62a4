"""Reading the gettext catalogues: one for each lesson or page, in each language.

Babel is imported where it is used, since the command line and every picture import this module.
"""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from pckv_lib.classroom.course import folders

if TYPE_CHECKING:
    from babel.messages import Catalog

FOLDER = Path(__file__).parent
OTHERS = tuple(sorted({file.parent.name for file in FOLDER.glob("*/*.po")}))
LANGUAGES = ("en", *OTHERS)
Translator = Callable[[str], str]


def path(name: str, language: str) -> Path:
    """Where a catalogue is kept. `name` is a lesson's, such as "03_grr", or a page's."""
    if name[:2].isdecimal():
        return folders.folder(int(name[:2])) / f"{language}.po"
    return FOLDER / language / f"{name}.po"


@cache
def translator(name: str, language: str) -> Translator:
    """A function that translates one entry. What is missing or out of date stays in English."""
    if language not in LANGUAGES:
        raise ValueError(f"language must be one of {', '.join(LANGUAGES)}, got {language!r}")
    return read(path(name, language))


def read(file: Path) -> Translator:
    """The translator of one catalogue. If there is no such file, all stays in English."""
    if not file.exists():
        return str
    known = {m.id: str(m.string) for m in parsed(file) if m.id and m.string and not m.fuzzy}
    return lambda english: known.get(english, english)


def parsed(file: Path) -> "Catalog":
    """The catalogue in a file. ValueError if a line of it cannot be read."""
    from babel.messages.pofile import PoFileError, read_po

    try:
        return read_po(file.read_text("utf-8-sig").split("\n"), abort_invalid=True)
    except (PoFileError, UnicodeDecodeError) as error:
        raise ValueError(f"{file} is not a UTF-8 catalogue: {error}") from None


def others(language: str) -> list[tuple[str, str, str]]:
    """Each other language's code, its own name, and the way to it from this one's part of the site.

    English is at the top of the site, and every other language in a folder named by its code.
    """
    from babel import Locale

    up = "" if language == "en" else "../"
    return [
        (code, str(Locale.parse(code).display_name), up if code == "en" else f"{up}{code}/")
        for code in LANGUAGES
        if code != language
    ]


def sentences(alt: str) -> list[str]:
    """The entries of an alt text. One whose numbers have changed then leaves the rest usable."""
    return re.split(r"(?<=\.) (?=\S)", alt.strip())


def alt_text(alt: str, translate: Translator) -> str:
    """A picture's alt text, translated."""
    return " ".join(map(translate, sentences(alt)))
