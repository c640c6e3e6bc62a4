"""Slides from the cells of executed lessons, by their tags. docs/_static/slides.js lays them out.

A translated lesson has its cells in the same places as the English, and so has the same slides.
"""

import json
import re
from base64 import b64decode
from collections.abc import Collection, Iterator, Mapping, Sequence
from html import escape
from pathlib import Path

from nbconvert import SlidesExporter
from nbformat import NotebookNode, v4

from pckv_lib.classroom.course import catalogues, paragraphs
from pckv_lib.classroom.course.sources import tags
from scripts.website import DOCS, plan, player
from scripts.website.flipbook import Flipbook

Books = Mapping[int, Flipbook]
Lessons = Mapping[str, NotebookNode]
_REASON_BELOW = re.compile(r"^(.{,200})\\\\\[\w+\]\n& (?=\\qquad \{\\small)", re.M)
_PREMISES = r"\\text\{[^}]*\}\\;\\;"  # how that row starts: "given", in any language
_SHOWN = {"slide", "fragment", "notes"}
_OPENINGS = {"heading ", "heading title"}  # the kinds of a slide's heading, but for a picture's
_HEADINGS = re.compile(r"(?:#+ .*\n*)*")


def write(
    folder: Path,
    english: Lessons,
    lessons: Lessons,
    books: Mapping[str, Books],
    parts: Collection[str],
    language: str,
) -> None:
    """Write the decks that `parts` names: "class", or any of `lessons`, in this language."""
    decks = {"class": _class_deck(english, lessons, books, language)} if "class" in parts else {}
    for name, lesson in lessons.items():
        if name in parts:
            chosen = _tagged(lesson, _SHOWN)
            decks[name] = title(lesson), list(_slides(name, lesson, books[name], chosen, language))
    template = Path(__file__).with_suffix(".html.j2")
    exporter = SlidesExporter(template_file=str(template), exclude_anchor_links=True)
    others = catalogues.others(language)
    folder.mkdir(parents=True, exist_ok=True)
    for name, (heading, cells) in decks.items():
        page = {"name": name, "title": heading, "language": language, "others": others}
        html, _ = exporter.from_notebook_node(v4.new_notebook(cells=cells), {"page": page})
        (folder / f"{name}.html").write_text(html, "utf-8")


def title(lesson: NotebookNode) -> str:
    """The lesson's first heading."""
    return lesson.cells[0].source.splitlines()[0].lstrip("# ")


def _class_deck(
    english: Lessons, lessons: Lessons, books: Mapping[str, Books], language: str
) -> tuple[str, list[NotebookNode]]:
    """The guide's plan, each row's cells tagged "class" and its question, then any other such."""
    guide = (DOCS / "teaching.md").read_text("utf-8")
    translated = paragraphs.translated(guide, catalogues.translator("teaching", language))
    heading, header, rows = plan.read(translated)
    agenda = "".join(f"\n| {row.minutes} | {row.topics} |" for row in rows)
    cells = [_start([heading]), _part(f"| {header.minutes} | {header.what} |\n|---|---|{agenda}")]
    cells.append(_part("\n".join(f"- {row.minutes}: {row.what}" for row in rows), "notes"))
    left: dict[str, list[int]] = {}  # each lesson's cells for the class that are not yet shown
    for original, row in zip(plan.read(guide).rows, rows, strict=True):
        name = next(name for name in english if name.startswith(original.lesson))
        chosen = [] if name in left else [0]
        left.setdefault(name, _tagged(english[name], _SHOWN | {"exercise"}, "class"))
        chosen += [
            at for at in plan.positions(english[name].cells, original.what) if at in left[name]
        ]
        left[name] = [at for at in left[name] if at not in chosen]
        part = list(_slides(name, lessons[name], books[name], chosen, language))
        part.insert(1, _part(f"{row.minutes}: {row.what}", "notes"))
        question = [_start([header.question.capitalize()], "question"), _part(row.question)]
        starts = [at for at, cell in enumerate(part) if cell.metadata.kind in _OPENINGS]
        closing = [cell.metadata.kind for cell in part[starts[-1] :]]
        # The room is asked last, or else before a closing Predict and its answer.
        place = starts[-2] if "text asked" in closing else len(part)
        cells += [*part[:place], *question, *part[place:]]
    for name, chosen in left.items():
        cells += _slides(name, lessons[name], books[name], chosen, language)
    return heading, cells


def _tagged(lesson: NotebookNode, any_of: set[str], *all_of: str) -> list[int]:
    found = [set(tags(cell)) for cell in lesson.cells]
    return [at for at, has in enumerate(found) if has & any_of and has.issuperset(all_of)]


def steps(latex: str) -> list[int]:
    """For each row of a typeset chain, the step that shows it. The premises are there from 0."""
    found, step = [], 0
    for row in re.findall(r"^& (.*)", latex, re.M):
        step = 0 if re.match(_PREMISES, row) else step + row.startswith(r"\quad ")
        found.append(step)
    return found


def _slides(
    name: str, lesson: NotebookNode, books: Books, chosen: Sequence[int], language: str
) -> Iterator[NotebookNode]:
    """The chosen cells as nbconvert's. Each slide has the headings of the section that it is in."""
    headings: dict[int, str] = {}
    footer = f"[{title(lesson)}](../notebooks/{name}.html)"
    cells, last_paragraph = list(enumerate(lesson.cells)), ""
    for at in books:  # an answer that is folded above its explorer would give the result away
        if lesson.cells[at - 1].source.startswith("<details>"):
            cells[at - 1], cells[at] = cells[at], cells[at - 1]
    pictures: list[NotebookNode] = []  # slides for the pictures in the text of the current one
    for position, cell in cells:
        prose = player.ATTACHED.sub("", cell.source) if cell.cell_type == "markdown" else ""
        text = _HEADINGS.sub("", prose, count=1)
        headings = _under(headings, prose.removesuffix(text))
        if position in chosen and "notes" in tags(cell):
            yield _part(_on_site(text), "notes")
        elif position in chosen:
            parts = [_part(_on_site(text))] if text else []
            if "library" in tags(cell):
                parts.append(_part(f"```python\n{cell.source}\n```", "code"))
            if "tall" in tags(cell):
                chain, premises = _apart(cell.outputs[-1].data["text/latex"])
                yield _formula(premises)
                parts.append(_formula(chain))
            else:
                parts += _outputs(cell, books.get(position), language)
            titles = [title for rank, title in headings.items() if rank > 1] or [title(lesson)]
            if position == chosen[0] or "fragment" not in tags(cell):
                yield from pictures
                pictures = []
                yield _start(titles, "" if position else "title", footer)
                if text.startswith("<details>"):  # an answer's own slide repeats the question
                    yield _part(_on_site(last_paragraph), "text asked")
            elif parts:
                parts[0].metadata.slideshow = {"slide_type": "fragment"}
            yield from parts
            for image in player.ATTACHED.finditer(cell.source):
                drawn_by = lesson.cells[max((at for at in books if at < position), default=0)]
                html = player.attached(cell, image, player.root(language))
                still = _html(html, "still", label=_label(drawn_by, language))
                pictures += [_start(titles, "picture", footer), _part(image[1]), still]
            last_paragraph = text.split("\n\n")[-1] or last_paragraph
        headings = _under(headings, text)
    yield from pictures


def _under(headings: dict[int, str], markdown: str) -> dict[int, str]:
    """The headings in force after this text, by rank."""
    for marks, title in re.findall(r"^(#+) (.*)", markdown, re.M):
        headings = {rank: kept for rank, kept in headings.items() if rank < len(marks)}
        headings[len(marks)] = title
    return headings


def _on_site(markdown: str) -> str:
    """Links lead to the site's pages, and text folded under a question is one more step."""
    markdown = re.sub(r"\]\((\w+)\.ipynb", r"](../notebooks/\1.html", markdown)
    markdown = re.sub(r"\]\((\.\./docs/\w+)\.md", r"](\1.html", markdown)
    markdown = markdown.replace("\n<details>", '\n<details open class="fragment">')
    return markdown.replace("<details>", "<details open>")


def _outputs(cell: NotebookNode, book: Flipbook | None, language: str) -> list[NotebookNode]:
    """A cell's outputs. The first says if it was stored or simulated, lest it be taken as live."""
    parts = [_output(output, book, player.root(language)) for output in cell.get("outputs", [])]
    results = [part for part in parts if part.metadata.kind in {"printed", "result", "still"}]
    if labelled := parts if "simulated" in tags(cell) else results:
        labelled[0].metadata.data["label"] = _label(cell, language)
    return parts


def _label(cell: NotebookNode, language: str) -> str:
    _ = catalogues.translator("general", language)
    return _("Simulated") if "simulated" in tags(cell) else _("Stored result")


def _output(output: NotebookNode, book: Flipbook | None, root: str) -> NotebookNode:
    data = output.get("data", {})
    if book and output.output_type == "execute_result":
        longest = max(book.captions.values(), key=len)
        return _html(player.explorer(book, root), "explorer", longest=longest)
    if png := data.get("image/png"):
        alt = output.metadata.get("image/png", {}).get("alt", "")
        return _html(player.still(b64decode(png), alt, root), "still")
    if html := data.get("text/html"):
        return _html(html, "result")
    if latex := data.get("text/latex"):
        return _formula(latex)
    if markdown := data.get("text/markdown"):
        return _part(markdown)
    text = output.get("text") or data.get("text/plain") or f"{output.ename}: {output.evalue}"
    return _html(f"<pre>{escape(text.rstrip())}</pre>", "printed")


def _formula(latex: str) -> NotebookNode:
    latex = _REASON_BELOW.sub(r"\1", latex)  # beside its line, unless that is long
    return _html(escape(latex), "formula", steps=json.dumps(steps(latex)))


def _apart(latex: str) -> tuple[str, str]:
    """A typeset chain without its premises, and the premises alone."""
    chain, premises = re.split(rf"\\\\\[\w+\](?=\n& {_PREMISES})", latex)
    first, *_, last = latex.splitlines()
    return chain + last, first + premises


def _start(headings: list[str], kind: str = "", footer: str = "") -> NotebookNode:
    cell = _part("\n\n".join([*headings[:-1], f"## {headings[-1]}"]), f"heading {kind}")
    cell.metadata.update(slideshow={"slide_type": "slide"}, footer=footer)
    return cell


def _part(markdown: str, kind: str = "text") -> NotebookNode:
    return v4.new_markdown_cell(markdown, metadata={"kind": kind, "data": {}})


def _html(html: str, kind: str, **data: str) -> NotebookNode:
    return v4.new_raw_cell(html, metadata={"kind": kind, "data": data})
