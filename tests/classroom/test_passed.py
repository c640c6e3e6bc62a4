import subprocess
import sys

import nbformat
from nbformat.v4 import new_code_cell, new_notebook, new_output

from pckv_lib.classroom import cli
from pckv_lib.classroom.course import folders, passed, sources


def check(label, said, count=1):
    """A check cell as the released lessons saved it: with no metadata."""
    output = new_output("execute_result", {"text/plain": said}, execution_count=count)
    return new_code_cell(f'pk.check("{label}", x)', outputs=[output], execution_count=count)


def test_the_built_notebooks_are_read_rightly():
    for folder, status in (("", "to do"), ("solutions", "passed")):
        for path in folders.source_files():
            saved = sources.saved(folders.lessons_directory() / folder / f"{path.stem}.ipynb")
            labels = [exercise.label for exercise in sources.exercises(sources.read(path))]
            assert passed.statuses(saved) == dict.fromkeys(labels, status)


def test_progress_reads_the_latest_run_and_survives_damaged_files(tmp_path, monkeypatch, capsys):
    cells = [
        check("3.1", "✓ Exercise 3.1: passed. Proved.", count=9),
        check("3.1", "✗ Exercise 3.1: not right yet.", count=2),
        check("3.2", "✗ Exercise 3.2: not right yet. It has not passed."),
        new_code_cell('pk.check("3.3", x)'),
    ]
    nbformat.write(new_notebook(cells=cells), tmp_path / "03_grr.ipynb")
    for number, junk in enumerate(
        [b"", b"[1]", b"{}", b"\xff\xfe", b'{"nbformat": 4, "cells": 3}']
    ):
        (tmp_path / f"junk{number}.ipynb").write_bytes(junk)
    monkeypatch.chdir(tmp_path)
    assert cli.main(["progress"]) == 0
    first, *junk, total = capsys.readouterr().out.splitlines()
    assert first == "03_grr  1 of 3   passed: 3.1   not right yet: 3.2   not run: 3.3"
    assert len(junk) == 5 and all("could not be read" in line for line in junk)
    assert total.startswith("1 of 3 passed")
    assert cli.main(["progress", "elsewhere"]) == 1
    assert "no lessons" in capsys.readouterr().err


def test_checks_that_run_all_did_not_reach_are_told_apart(tmp_path):
    broken = new_code_cell("1 / 0", outputs=[new_output("error", ename="ZeroDivisionError")])
    cleared = [new_code_cell(f'pk.check("5.{number}", x)') for number in (2, 3)]
    cells = [check("5.1", "✓ Exercise 5.1: passed."), broken, *cleared]
    nbformat.write(new_notebook(cells=cells), tmp_path / "lesson.ipynb")
    line = "1 of 3   passed: 5.1   not run, as an error stopped the run before them: 5.2 5.3"
    assert line in passed.summary(tmp_path)


def test_an_exercise_counts_once_in_any_number_of_copies(tmp_path):
    for name, title, label, mark in [
        ("fresh", "A", "3.1", "○"),
        ("renamed", "A, as it once began", "3.1", "✓"),
        ("hers", "B", "one", "✓"),
        ("hers-Copy1", "B", "one", "✗"),
        ("his", "C", "one", "○"),
    ]:
        cells = [new_code_cell(title), check(label, f"{mark} Exercise {label}: ...")]
        nbformat.write(new_notebook(cells=cells), tmp_path / f"{name}.ipynb")
    assert passed.summary(tmp_path).splitlines()[-1].startswith("2 of 3 passed")


def test_progress_and_help_wait_for_no_large_library():
    program = (
        "import sys; from pckv_lib.classroom import cli; cli.main(['progress', sys.argv[1]]);"
        "sys.exit(' '.join({'numpy', 'nbformat', 'babel', 'IPython'} & set(sys.modules)) or 0)"
    )
    subprocess.run([sys.executable, "-c", program, folders.lessons_directory()], check=True)
