"""Build the static site in build/site from the README, docs/ and the executed lessons.

The first build fetches MathJax and reveal.js with npm. Later builds, and the site, need no network.
"""

import argparse
import multiprocessing
import os
import shutil
import sys
from collections.abc import Collection, Mapping
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import nbformat

from scripts.website import DOCS, ROOT, SITE, SOURCE, flipbook, plan

MOST_MEGABYTES = 500  # GitHub Pages takes 1,000


def draw(
    lessons: Mapping[str, nbformat.NotebookNode], full: Collection[str], jobs: int | None
) -> dict[str, dict[int, flipbook.Flipbook]]:
    """Each lesson's flipbooks. Each is drawn in a new process, whose imports are its inputs."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its idle threads would spin
    method = "forkserver" if "forkserver" in multiprocessing.get_all_start_methods() else "spawn"
    multiprocessing.set_forkserver_preload([flipbook.__name__, "pandas", "scipy.stats", "sympy"])
    context = multiprocessing.get_context(method)
    with ProcessPoolExecutor(jobs, context, max_tasks_per_child=1) as pool:
        stores = [flipbook.CACHE / name for name in lessons]
        drawn = pool.map(flipbook.of_lesson, lessons.values(), [n in full for n in lessons], stores)
        return dict(zip(lessons, drawn, strict=True))


def main() -> None:
    # Imported here, or the processes that draw would count all of this among their inputs.
    from pckv_lib.classroom.course.catalogues import LANGUAGES
    from scripts.website import edition, rendering

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--full",
        nargs="*",
        metavar="NN",
        help="draw the explorers' full grid of frames, for these lessons or else for all",
    )
    parser.add_argument(
        "--only",
        nargs="+",
        metavar="PART",
        help="make only these: a lesson's number, 'class' (its deck) or 'manual'; "
        "every other page is just its headings",
    )
    parser.add_argument("--language", choices=LANGUAGES, help="make only this edition")
    parser.add_argument("--jobs", type=int, help="processes at once (default: one for each core)")
    arguments = parser.parse_args()
    files = sorted(ROOT.glob("notebooks/[0-9][0-9]_*.ipynb"))
    lessons = {file.stem: nbformat.read(file, as_version=4) for file in files}
    known = {name[:2]: name for name in lessons} | {"class": "class", "manual": "manual"}

    def named(given: list[str] | None) -> set[str]:
        keys = {key.zfill(2) for key in given or known}
        if unknown := keys - known.keys():
            parser.error(f"there is no lesson {min(unknown)}; there are {', '.join(known)}")
        return {known[key] for key in keys}

    parts, full = named(arguments.only), set() if arguments.full is None else named(arguments.full)
    shown = set(parts)
    if "class" in parts:
        shown |= named(
            [row.lesson for row in plan.read((DOCS / "teaching.md").read_text("utf-8")).rows]
        )
    books = draw({name: lessons[name] for name in lessons if name in shown}, full, arguments.jobs)

    for folder in (SOURCE, SITE):
        shutil.rmtree(folder, ignore_errors=True)
    rendering.fetch_packages()  # before the languages are built side by side
    languages = [arguments.language] if arguments.language else LANGUAGES
    with ThreadPoolExecutor(arguments.jobs) as threads:
        list(threads.map(partial(edition.write, lessons, books, parts), languages))

    megabytes = sum(file.stat().st_size for file in SITE.rglob("*") if file.is_file()) / 1e6
    frames = len(list(SITE.glob("frames/*/*.png")))
    print(f"The site is in {SITE}: {megabytes:.0f} MB, with {frames:,} frames.")
    if not full:
        print("Its sliders have two or three stops each. To publish it, build with --full.")
    if megabytes > MOST_MEGABYTES:
        sys.exit(f"That is over {MOST_MEGABYTES} MB: lower FRAMES in scripts/website/grid.py.")


if __name__ == "__main__":
    main()
