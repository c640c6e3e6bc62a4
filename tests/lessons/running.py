"""Run a lesson's code as a student would, after an edit to the mechanism that it shows."""

from pckv_lib.classroom.course import folders, sources


def run(lesson, until, edit=None):
    """Run lesson number `lesson` through the first code cell that holds the text `until`.

    `edit` is (old, new), applied to the cells tagged "library", or to those tagged "setup" if
    none of them holds it. Pictures are skipped. Returns the lesson's variables.
    """
    [path] = [path for path in folders.source_files() if int(path.name[:2]) == lesson]
    notebook = sources.for_solutions(sources.read(path))
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    last = next(position for position, cell in enumerate(cells) if until in cell.source)
    cells = cells[: last + 1]
    if edit:
        holding = [c for c in cells if edit[0] in c.source]
        edited = [c for c in holding if "library" in sources.tags(c)]
        edited = edited or [c for c in holding if "setup" in sources.tags(c)]
        assert edited, f"no library or setup cell holds {edit[0]!r}"
        for cell in edited:
            cell.source = cell.source.replace(*edit)
    names = {"__name__": "__main__"}
    for cell in cells:
        if not cell.source.startswith("figures.") and "raises-exception" not in sources.tags(cell):
            exec(cell.source, names)
    return names
