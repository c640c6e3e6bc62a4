"""Bring the catalogues up to date with the English, and list what needs a translator."""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import write_po

from pckv_lib.classroom.course import catalogues, editions, folders, paragraphs, sources

ROOT = Path(__file__).parents[1]
CLASSROOM = ROOT / "pckv_lib" / "classroom"
PAGES = ("setup", "teaching")
_SCALES = {"million": 10**6, "billion": 10**9, "万": 10**4, "亿": 10**8}
_NUMBER = re.compile(rf"([−+±]?)(\d+(?:,\d{{3}})*(?:\.\d+)?)(%?)(?: ?({'|'.join(_SCALES)}))?")


def originals() -> dict[str, list[Path]]:
    """Each catalogue's name, and the files that hold its English."""
    lessons = {
        source.stem: [
            source,
            *sorted(ROOT.glob(f"notebooks/**/{source.stem}.ipynb")),
            *source.parent.glob("homework.md"),
        ]
        for source in folders.source_files()
    }
    survey = CLASSROOM / "phones" / "phrases.py"
    code = {*CLASSROOM.rglob("*.py"), *ROOT.glob("scripts/website/*.py")} - {survey}
    return {
        **lessons,
        **{page: [ROOT / "docs" / f"{page}.md"] for page in PAGES},
        "homework": [CLASSROOM / "marking" / "instructions.md"],
        "survey": [survey],
        "general": sorted(file for file in code if re.search(rb"\b_\(", file.read_bytes())),
    }


def english(name: str) -> list[str]:
    """The entries that a catalogue should have, in reading order."""
    found = []
    for file in originals()[name]:
        if file.suffix == ".md":
            found += paragraphs.entries(file.read_text("utf-8"))
        elif file.suffix == ".ipynb":
            built = sources.saved(file)
            built.cells = [cell for cell in built.cells if cell.cell_type == "code"]
            found += editions.entries(built)
        elif file in folders.source_files():
            found += editions.entries(sources.read(file))
        else:
            found += [str(message[1]) for message in extract_from_file("python", file)]
    return list(dict.fromkeys(found))


def read(name: str, language: str) -> Catalog:
    """The catalogue, or an empty one."""
    path = catalogues.path(name, language)
    if not path.exists():
        credit = {"last_translator": "model-translated", "language_team": "none"}
        about = {"project": "pckv-kit", "version": "1", "msgid_bugs_address": "none"}
        header = "# See docs/contributing.md."
        return Catalog(language, header_comment=header, fuzzy=False, **credit, **about)
    return catalogues.parsed(path)


def write(catalogue: Catalog, name: str, language: str) -> None:
    """Save it with one line for each text."""
    for message in catalogue:
        message.flags &= {"fuzzy"}  # Babel takes "5% of" and LaTeX's braces for format strings
    path = catalogues.path(name, language)
    path.parent.mkdir(exist_ok=True)
    with path.open("wb") as file:
        write_po(file, catalogue, width=0, ignore_obsolete=True, include_previous=True)


def updated(name: str, language: str) -> Catalog:
    """The catalogue with today's entries. A changed one keeps its translation, marked fuzzy."""
    catalogue, template = read(name, language), Catalog()
    for entry in english(name):
        template.add(entry)
    catalogue.update(template, update_creation_date=False)
    return catalogue


def problems(catalogue: Catalog, wanted: list[str]) -> Iterator[tuple[str, str]]:
    """Each entry that is missing, out of date or unfaithful, with what is wrong."""
    for message in catalogue:
        if message.id and message.id not in wanted:
            yield str(message.id), "stale: the English no longer has it"
    for entry in wanted:
        message = catalogue.get(entry)
        if message is None or not message.string:
            yield entry, "missing"
        elif message.fuzzy:
            yield entry, "fuzzy: the English has changed"
        else:
            yield from ((entry, fault) for fault in faults(entry, str(message.string)))


def faults(original: str, translation: str) -> Iterator[str]:
    """How a translation differs from the English in what must not be translated."""
    ours, theirs = _fixed_parts(original), _fixed_parts(translation)
    for verb, parts in (("lacks", ours - theirs), ("adds", theirs - ours)):
        for kind, text in parts.elements():
            yield f"{verb} the {kind} {text}"
    blocks = [[t.type for t in paragraphs.PARSER.parse(text)] for text in (original, translation)]
    if blocks[0] != blocks[1] or "\n" in translation:
        yield "must be one line, of the same kind as the English"


def _fixed_parts(entry: str) -> Counter[tuple[str, str]]:
    parts: Counter[tuple[str, str]] = Counter()
    tokens = list(paragraphs.PARSER.parseInline(entry)[0].children or [])
    for token in tokens:
        tokens += token.children or []  # an image's alt text
        if token.type.startswith("math_inline"):
            parts["formula", " ".join(token.content.split())] += 1
        elif token.type in ("code_inline", "html_inline"):
            parts["code", token.content] += 1
        elif token.type in ("link_open", "image"):
            parts["link", str(token.attrs.get("href") or token.attrs.get("src"))] += 1
        elif token.type == "text":
            for sign, digits, percent, scale in _NUMBER.findall(token.content):
                value = Decimal(digits.replace(",", "")) * _SCALES.get(scale, 1)
                parts["number", f"{sign}{int(value) if scale else value}{percent}"] += 1
            parts.update(("placeholder", name) for name in re.findall(r"\{+\w+\}+", token.content))
            # A star that stays in the text is emphasis that failed, as in **定义。**文字.
            parts.update(("literal mark", mark) for mark in re.findall(r"[*|$~]", token.content))
    return parts


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="catalogues, as in 03 or setup; default: all")
    parser.add_argument("--language", help="only this one, which may be new")
    given = parser.parse_args()
    known = list(originals())
    if unknown := [n for n in given.names if not any(name.startswith(n) for name in known)]:
        parser.error(f"there is no catalogue {unknown[0]}; there are {', '.join(known)}")
    count = 0
    for language in [given.language] if given.language else catalogues.OTHERS:
        for name in known:
            if name.startswith(tuple(given.names) or ""):
                catalogue = updated(name, language)
                write(catalogue, name, language)
                for entry, problem in problems(catalogue, english(name)):
                    print(f"{name} ({language}): {entry[:50]!r} {problem}")
                    count += 1
    print(f"{count} problem(s).")
    return 1 if count else 0


if __name__ == "__main__":
    sys.exit(main())
