"""Each notebook's run time and its kernel's peak memory, from a fresh kernel (Linux).

uv run python benchmarks/lessons.py
"""

import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from pckv_lib.classroom.course import folders

PEAK = "print(open('/proc/self/status').read().split('VmHWM:')[1].split()[0])"


def measure(path: Path) -> str:
    """Seconds and megabytes, as two table cells."""
    notebook = nbformat.read(path, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell(PEAK))
    start = time.perf_counter()
    NotebookClient(notebook, store_widget_state=False).execute()
    kibibytes = int(notebook.cells[-1].outputs[0].text)
    return f"{time.perf_counter() - start:.0f} | {kibibytes * 1024 / 1e6:.0f}"


if __name__ == "__main__":
    print("| lesson | seconds | peak MB | with solutions: seconds | peak MB |\n" + "|---" * 5 + "|")
    for lesson in sorted(folders.lessons_directory().glob("*.ipynb")):
        solved = lesson.parent / "solutions" / lesson.name
        print(f"| {lesson.stem} | {measure(lesson)} | {measure(solved)} |", flush=True)
