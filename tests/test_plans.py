"""Every plan in the teaching guide runs as written: the set-up cell, then the sections it names.

The plans by the week name whole lessons, which nbval runs.
"""

import re
from collections import defaultdict
from pathlib import Path

import pytest

from pckv_lib.classroom.course import folders, sources
from scripts.website import plan

GUIDE = (Path(__file__).parents[1] / "docs" / "teaching.md").read_text("utf-8")
LESSONS = {int(path.name[:2]): path for path in folders.source_files()}
ROW = re.compile(r"\| Lesson (\d+): ([^|]+)")


def plans():
    """The rows of each plan, by lesson, since they share that lesson's kernel."""
    for part in GUIDE.split("\n## "):
        by_lesson = defaultdict(list)
        for number, row in ROW.findall(part):
            by_lesson[LESSONS[int(number)]].append(row)
        for path, rows in by_lesson.items():
            yield pytest.param(path, rows, id=path.stem)


def code(cells, row):
    """The positions of the code cells that this row asks for."""
    chosen = [at for at in plan.positions(cells, row) if cells[at].cell_type == "code"]
    assert chosen, f"{row!r} holds no code"
    return chosen


def run(cells, positions):
    names = {"__name__": "__main__"}
    for position in positions:
        cell = cells[position]
        try:
            exec(cell.source, names)
        except Exception as error:
            if isinstance(error, NameError) or "raises-exception" not in sources.tags(cell):
                error.add_note(f"in the cell\n{cell.source}")
                raise


@pytest.mark.parametrize(("path", "rows"), list(plans()))
def test_it_runs_after_the_set_up_cell(path, rows, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = sources.for_solutions(sources.read(path)).cells
    set_up, *rest = [position for position, cell in enumerate(cells) if cell.cell_type == "code"]
    planned = [position for row in rows for position in code(cells, row) if position != set_up]
    run(cells, [set_up, *planned])
    slides = [position for position in rest if "class" in sources.tags(cells[position])]
    assert set(slides) <= set(planned), "a code cell tagged class is outside the guide's plan"
    if slides and slides != planned:
        run(cells, [set_up, *slides])


def test_every_timed_row_names_its_lesson():
    assert len(ROW.findall(GUIDE)) == len(re.findall(r"^\| \d+–\d+ \|", GUIDE, re.M)) > 0


def numbers(section, column):
    """For each row of a section's table, the lessons that this column names."""
    rows = re.findall(r"^\| \d.*", GUIDE.split(f"\n## {section}")[1].split("\n## ")[0], re.M)
    return [[int(n) for n in re.findall(r"\d+", row.split("|")[column])] for row in rows]


@pytest.mark.parametrize(
    ("section", "column"),
    [("A unit", 2), ("A unit", 5), ("A unit", 6), ("A module", 2), ("A module", 3)],
)
def test_the_weeks_keep_the_path_in_order_and_each_elective_after_what_it_needs(section, column):
    needs = dict(zip(sum(numbers("Electives", 1), []), numbers("Electives", 2), strict=True))
    named = sum(numbers(section, column), [])
    path = [number for number in named if number not in needs]
    assert path and path == sorted(LESSONS.keys() & path)
    for position, number in enumerate(named):
        assert set(needs.get(number, [])) <= set(named[:position])


def test_the_hub_s_link_opens_the_folder_that_it_fills():
    assert re.search(r"git-pull\?.*&targetPath=([\w-]+)&urlpath=lab/tree/\1/00_start", GUIDE)
