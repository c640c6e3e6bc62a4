"""Every lesson has the course's shape: written proofs, pictured answers and exam questions."""

import re

import pytest

from pckv_lib.classroom.course import folders, sources

each_lesson = pytest.mark.parametrize("source", folders.source_files(), ids=lambda path: path.stem)


def tagged(cells, tag):
    return [position for position, cell in enumerate(cells) if tag in sources.tags(cell)]


@each_lesson
def test_every_theorem_has_a_written_proof_before_the_next(source):
    cells = sources.read(source).cells
    theorems = tagged(cells, "theorem")
    for start, end in zip(theorems, [*theorems[1:], len(cells)], strict=False):
        proof = "\n".join(cells[at].source for at in tagged(cells, "proof") if start < at < end)
        assert re.search(r"\*\*Idea.*\*\*Proof.*∎", proof, re.S), cells[start].source


@each_lesson
def test_every_definition_and_theorem_is_tagged_for_the_revision_page(source):
    cells = sources.read(source).cells
    for cell in cells:
        for kind in re.findall(
            r"^> \*\*(Definition|Theorem|Lemma)\b(?!.*cited)", cell.source, re.M
        ):
            tag = "definition" if kind == "Definition" else "theorem"
            assert tag in sources.tags(cell), cell.source


@each_lesson
def test_there_are_two_questions_with_mark_schemes(source):
    cells = sources.read(source).cells
    questions = tagged(cells, "question")
    assert len(questions) == 2
    for at in questions:
        assert re.search(r"### Question \d+\.[AB] \(pen and paper, \d+ marks\)", cells[at].source)
        assert "solution" in sources.tags(cells[at + 1])
        assert cells[at + 1].source.startswith("**Mark scheme.**")


@each_lesson
def test_the_folded_answer_below_an_explorer_holds_its_picture(source):
    built = sources.saved(folders.lessons_directory() / f"{source.stem}.ipynb").cells
    for above, cell in zip(built, built[1:], strict=False):
        shown = [
            output.get("data", {}).get("text/plain", "") for output in above.get("outputs", [])
        ]
        if "<summary>Answer" in cell.source and any(s.startswith("Explorer:") for s in shown):
            assert cell.get("attachments"), cell.source
