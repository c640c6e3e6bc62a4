"""The wheel is the whole kit: away from the checkout it starts, checks an exercise and marks."""

import csv
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

from pckv_lib.classroom.course import folders, sources
from tests.needs import need

pytestmark = pytest.mark.slow
ROOT = Path(__file__).parents[1]


def test_the_wheel_starts_checks_and_marks(tmp_path):
    uv = need(shutil.which("uv"), "uv, which builds the wheel, is not on PATH")
    subprocess.run([uv, "build", "--quiet", "--wheel", "-o", tmp_path], cwd=ROOT, check=True)
    installed = tmp_path / "installed"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(installed)
    scripts = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    environment = os.environ | {"PYTHONPATH": str(installed), "PATH": scripts}

    def python(*words, folder=tmp_path):
        command = [sys.executable, *words]
        return subprocess.check_output(command, cwd=folder, env=environment, text=True)

    where = "import pckv_lib as pk; pk.datasets.diagnoses(); print(pk.__file__)"
    assert str(installed) in python("-c", where)
    assert not [*installed.rglob("answers.py"), *installed.rglob("test_*.py")]

    python("-m", "pckv_lib.classroom.cli", "start", "--no-launch", "--solutions")
    placed = sorted(path.stem for path in (tmp_path / "pckv-course").glob("*.ipynb"))
    assert placed == [path.stem for path in folders.source_files()]

    name, course = placed[0], tmp_path / "marks"
    python("-m", "pckv_lib.classroom.cli", "nbgrader", "marks")
    python("-m", "nbgrader", "generate_assignment", name, folder=course)
    for student, lesson in (("blank", f"{name}.ipynb"), ("solved", f"solutions/{name}.ipynb")):
        (course / "submitted" / student / name).mkdir(parents=True)
        shutil.copy(tmp_path / "pckv-course" / lesson, course / "submitted" / student / name)
    python("-m", "nbgrader", "autograde", name, folder=course)
    python("-m", "nbgrader", "export", folder=course)
    rows = csv.DictReader((course / "grades.csv").read_text("utf-8-sig").splitlines())
    exercises = sources.exercises(sources.read(folders.source_files()[0]))
    marks = {row["student_id"]: float(row["score"]) for row in rows}
    assert marks == {"blank": 0, "solved": len(exercises)}
