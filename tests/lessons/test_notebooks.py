"""The built notebooks match their sources. nbval checks that their outputs are current."""

import re
import subprocess
import sys

import nbformat
import pytest

from pckv_lib.classroom import reopening
from pckv_lib.classroom.course import building, folders, sources

BUILT = {
    path: notebook
    for source in folders.source_files()
    for path, notebook in building.targets(source, folders.lessons_directory()).items()
}
each_notebook = pytest.mark.parametrize("path", BUILT, ids=lambda p: f"{p.parent.name}/{p.stem}")


def test_there_is_a_source_for_every_notebook_and_fifty_exercises():
    assert set(folders.lessons_directory().glob("*/[0-9]*.ipynb")) - set(BUILT) <= set(
        folders.lessons_directory().glob(".ipynb_checkpoints/*")
    )
    assert sum(len(sources.exercises(sources.read(path))) for path in folders.source_files()) >= 50


@each_notebook
def test_no_drift(path):
    stored, built = (
        [(cell.id, cell.cell_type, cell.source, cell.metadata) for cell in notebook.cells]
        for notebook in (nbformat.read(path, 4), BUILT[path])
    )
    assert stored == built, "run pckv-kit build on this lesson"


@pytest.mark.parametrize("source", folders.source_files(), ids=lambda path: path.stem)
def test_students_see_the_outputs_that_nbval_checks_in_the_solution(source):
    students, solved = (
        {
            cell.id: [(o.get("text"), o.get("data", {}) | {"image/png": ""}) for o in cell.outputs]
            for cell in nbformat.read(path, 4).cells
            if cell.cell_type == "code" and not {"answer", "check"} & set(sources.tags(cell))
        }
        for path in BUILT
        if path.stem == source.stem
    )
    assert students and students == {name: solved[name] for name in students}


@each_notebook
def test_no_cell_looks_as_if_it_had_run_and_nbval_compares_them_all(path):
    cells = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    assert {cell.execution_count for cell in cells} == {0}
    assert not any(output.get("execution_count") for cell in cells for output in cell.outputs)


@each_notebook
def test_it_reads_well_with_no_kernel(path):
    notebook = nbformat.read(path, 4)
    assert "widgets" not in notebook.metadata
    for cell in notebook.cells:
        for link in re.findall(r"\]\((?!http)([\w./]+\.\w+)", cell.source):
            assert (path.parent / link) in BUILT
        for output in cell.get("outputs", []):
            assert output.output_type != "error" and output.get("name") != "stderr"
            data = output.get("data", {})
            assert reopening.VIEW not in data
            assert "image/png" in data or not data.get("text/plain", "").startswith("Explorer")
            assert "image/png" not in data or output.metadata["image/png"]["alt"]
        if "check" in sources.tags(cell):
            verdict = "passed" if path.parent.name == "solutions" else "not attempted"
            assert f": {verdict}" in cell.outputs[-1].data["text/plain"]


def test_the_build_recognises_a_notebook_that_someone_has_worked_in(tmp_path):
    path = next(iter(BUILT))
    assert not building.edited(path)
    notebook = nbformat.read(path, 4)
    notebook.cells[-1].source += "\nMy notes."
    nbformat.write(notebook, tmp_path / "mine.ipynb")
    assert building.edited(tmp_path / "mine.ipynb")


@each_notebook
def test_no_formula_spans_lines_of_a_blockquote(path):
    """JupyterLab would typeset the quote's > as a part of the formula."""
    for cell in BUILT[path].cells:
        if cell.cell_type == "markdown":
            formulas = re.findall(r"\$\$.*?\$\$|\$.*?\$", cell.source, re.S)
            assert [formula for formula in formulas if "\n>" in formula] == []


@each_notebook
def test_no_wrapped_sentence_becomes_a_list(path):
    """A line that starts with "1." or "-" begins a list, even in the middle of a sentence."""
    for cell in BUILT[path].cells:
        if cell.cell_type == "markdown":
            assert not re.search(r"^[A-Za-z*].*[a-z,]\n(1\.|[-+]) ", cell.source, re.M), cell.source


def test_a_lessons_set_up_does_not_wait_for_nbformat():
    """With JupyterLab's dependencies it takes seconds to import, and Validate allows a cell 30."""
    program = (
        "import sys, pckv_lib as pk; pk.Explorer, pk.check; sys.exit('nbformat' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
