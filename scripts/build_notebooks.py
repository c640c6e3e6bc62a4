"""Build the course's executed student and solution notebooks from notebooks/source.

python scripts/build_notebooks.py          every lesson
python scripts/build_notebooks.py 03 07    only these
"""

import argparse
import sys

from pckv_lib.classroom.course import building, folders


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("lessons", nargs="*", help="lesson numbers (default: all)")
    parser.add_argument("--force", action="store_true", help="overwrite notebooks edited by hand")
    arguments = parser.parse_args()
    known = {path.name[:2]: path for path in folders.source_files()}
    numbers = [number.zfill(2) for number in arguments.lessons] or list(known)
    if unknown := set(numbers) - set(known):
        parser.error(f"there is no lesson {min(unknown)}; there are {', '.join(known)}")
    try:
        work = {}
        for number in numbers:
            work |= building.targets(known[number], folders.lessons_directory())
        building.build(work, arguments.force)
    except ValueError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
