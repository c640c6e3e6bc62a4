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
    assert first == "03_grr  1 of 3   passed: 3.1   not right yet: 3.2   to do: 3.3"
    assert len(junk) == 5 and all("could not be read" in line for line in junk)
    assert total.startswith("1 of 3 passed")
    assert cli.main(["progress", "elsewhere"]) == 1
    assert "no lessons" in capsys.readouterr().err
