"""The `pckv-kit` command. Each subcommand's `run` does its work, and may return an exit status.

Each imports what it needs when it runs, so that --help and progress answer at once.
"""

import argparse
import io
import sys
from collections.abc import Sequence
from pathlib import Path

from pckv_lib.classroom.course import folders, passed
from pckv_lib.classroom.course.catalogues import LANGUAGES


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console may lack the letters of a path
        sys.stdout.reconfigure(errors="backslashreplace")
    words = list(sys.argv[1:] if argv is None else argv)
    divide = words.index("--") if "--" in words and words[0] == "start" else len(words)
    try:
        given = _parser().parse_args(words[:divide])
        given.lab_options = words[divide + 1 :]
        return given.run(given) or 0
    except OSError as error:
        problem = f"cannot use {error.filename}: {error.strerror}" if error.filename else str(error)
    except ValueError as error:
        problem = str(error)
    except KeyboardInterrupt:
        return 130
    print(f"pckv-kit: {problem}", file=sys.stderr)
    return 1


def _start(given: argparse.Namespace) -> int:
    from pckv_lib.classroom.course import workspace

    folder = workspace.place_lessons(given.dir, given.solutions, given.language)
    return 0 if given.no_launch else workspace.launch(folder, given.lab_options)


def _nbgrader(given: argparse.Namespace) -> None:
    from pckv_lib.classroom.marking import grading

    grading.export(given.dir, given.language)


def _homework(given: argparse.Namespace) -> None:
    from pckv_lib.classroom.marking import setting

    setting.export(given.dir, given.students, given.language, given.lessons)


def _build(given: argparse.Namespace) -> None:
    from pckv_lib.classroom.course import authoring

    for lesson in given.lessons:
        authoring.publish(lesson, given.to, given.course, given.files, given.force, given.language)


def _survey(given: argparse.Namespace) -> None:
    from pckv_lib.classroom.phones import serving

    serving.serve(given.question, given.epsilon, given.host, given.port, given.language)


def _progress(given: argparse.Namespace) -> None:
    print(passed.summary(given.dir or folders.nearest_workspace()))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="pckv-kit", description="A Jupyter course in differential privacy."
    )
    commands = parser.add_subparsers(dest="command", required=True)

    start = commands.add_parser(
        "start",
        help="open the course in JupyterLab",
        description="Put the lessons in DIR, never over a file that is there, and open the first.",
        epilog="Options after -- go to JupyterLab, as in: pckv-kit start -- --port=8890",
    )
    default = f"default: {folders.WORKSPACE}/"
    start.add_argument("dir", nargs="?", type=_folder, metavar="DIR", help=default)
    start.add_argument("--no-launch", action="store_true", help="do not start JupyterLab")
    start.add_argument("--solutions", action="store_true", help="add the worked solutions")
    start.set_defaults(run=_start)

    progress = commands.add_parser("progress", help="list the exercises that you have passed")
    progress.add_argument("dir", nargs="?", type=_folder, metavar="DIR", help="your lessons")
    progress.set_defaults(run=_progress)

    survey = commands.add_parser(
        "survey",
        help="ask a class a question, by randomized response on their phones",
        description="Print the students' address, then the projector's. Reports go to a CSV file "
        "in this folder, and the same question and epsilon resume it.",
    )
    survey.add_argument("question", metavar="QUESTION", help="to answer with yes or no, in quotes")
    survey.add_argument("--epsilon", type=float, default=1.5, help="the budget; default: 1.5")
    survey.add_argument("--host", default="0.0.0.0", help="listen only here; default: everywhere")
    survey.add_argument("--port", type=int, help="default: this survey's last, or any free one")
    survey.set_defaults(run=_survey)

    export = commands.add_parser(
        "nbgrader",
        help="export the exercises as an nbgrader course",
        description="Write one assignment for each lesson, never over a file that is there.",
    )
    export.add_argument("dir", type=_folder, metavar="DIR", help="the course's folder")
    export.set_defaults(run=_nbgrader)

    homework = commands.add_parser(
        "homework", help="add problems that differ by student to an nbgrader course"
    )
    homework.add_argument("dir", type=_folder, metavar="DIR", help="the course's folder")
    homework.add_argument("students", type=_path, metavar="STUDENTS", help="a list of their ids")
    homework.add_argument(
        "--lesson",
        dest="lessons",
        action="append",
        default=[],
        type=_lesson,
        metavar="LESSON",
        help="a lesson's folder or number; may be repeated; default: all of the kit's",
    )
    homework.set_defaults(run=_homework)

    build = commands.add_parser(
        "build", help="make a lesson's source into notebooks and an assignment"
    )
    build.add_argument(
        "lessons",
        nargs="+",
        type=_lesson,
        metavar="SOURCE",
        help="a .py file, a lesson's folder, or the number of one of the kit's lessons",
    )
    build.add_argument("--to", type=_folder, metavar="DIR", help="default: built/, beside SOURCE")
    build.add_argument("--course", type=_folder, help="an nbgrader course; default: DIR/marks")
    build.add_argument(
        "--with",
        dest="files",
        action="append",
        default=[],
        type=_path,
        metavar="FILE",
        help="a file or folder that the lesson needs; may be repeated",
    )
    build.add_argument("--force", action="store_true", help="overwrite notebooks edited by hand")
    build.set_defaults(run=_build)

    for command in (start, survey, export, homework, build):
        command.add_argument(
            "--language", choices=LANGUAGES, default="en", help="zh is Chinese; default: en"
        )
    return parser


def _path(text: str) -> Path:
    try:
        return Path(text).expanduser()
    except RuntimeError:
        raise argparse.ArgumentTypeError(f"{text} starts with an unknown home folder") from None


def _lesson(text: str) -> Path:
    lesson = _path(text)
    if text.isdecimal() and not lesson.exists():
        lesson = folders.folder(int(text))
    if not lesson.exists():
        raise argparse.ArgumentTypeError(f"there is no lesson {lesson}")
    return lesson


def _folder(text: str) -> Path:
    folder = _path(text)
    if folder.exists() and not folder.is_dir():
        raise argparse.ArgumentTypeError(f"{text} is a file; name a folder, new or existing")
    return folder


if __name__ == "__main__":
    sys.exit(main())
