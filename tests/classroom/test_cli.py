import io
import json
import os
import shutil
import subprocess
import sys
import time
import urllib.error
import urllib.request
from pathlib import Path

import pytest

from pckv_lib.classroom import cli
from pckv_lib.classroom.course import folders

ROOT = Path(__file__).parents[2]
NAMES = [f"{path.stem}.ipynb" for path in folders.source_files()]


def test_start_adds_what_is_missing_and_overwrites_nothing(tmp_path, capsys):
    folder = tmp_path / "my course"
    folder.mkdir()
    (folder / NAMES[1]).write_text("my work")
    assert cli.main(["start", str(folder), "--no-launch"]) == 0
    assert sorted(path.name for path in folder.iterdir()) == NAMES
    said = capsys.readouterr().out
    assert "1 left as they were" in said and Path(NAMES[1]).stem in said.split("earlier version")[1]
    cli.main(["start", str(folder), "--no-launch", "--solutions"])
    assert sorted(path.name for path in (folder / "solutions").iterdir()) == NAMES
    assert (folder / NAMES[1]).read_text() == "my work"


def test_a_checkout_keeps_work_apart_from_its_tests_and_loses_none(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("pyproject.toml").touch()
    tracked, course = tmp_path / "notebooks", tmp_path / "pckv-course"
    shutil.copytree(ROOT / "notebooks", tracked)
    work = {NAMES[3]: (tracked / NAMES[3]).read_bytes().replace(b"= ...", b"= 42"), "my.csv": b"1"}
    for name, content in work.items():
        (tracked / name).write_bytes(content)
    assert cli.main(["start", "--no-launch"]) == 0
    assert capsys.readouterr().out.count("is your work: a copy") == 2
    assert sorted(path.name for path in course.iterdir()) == [*NAMES, "my.csv"]
    for name, content in work.items():
        assert (course / name).read_bytes() == (tracked / name).read_bytes() == content
    (course / NAMES[3]).write_text("later work")
    cli.main(["start", "--no-launch"])
    assert f"{NAMES[3]} is your work: A DIFFERENT copy" in capsys.readouterr().out
    assert (course / NAMES[3]).read_text() == "later work"
    assert "/pckv-course/" in (ROOT / ".gitignore").read_text().split()


def test_a_console_that_lacks_the_letters_of_a_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdout", console := io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert cli.main(["start", str(tmp_path / "课程"), "--no-launch"]) == 0
    console.flush()
    assert rb"\u8bfe\u7a0b" in console.buffer.getvalue()


@pytest.mark.parametrize("name", ["~nosuchuser/course", "x" * 5000, "loop/course"])
def test_an_impossible_folder_gives_no_traceback(name, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("loop").symlink_to("loop")
    with pytest.raises(SystemExit, match="[12]"):
        sys.exit(cli.main(["start", name, "--no-launch"]))
    assert name in capsys.readouterr().err


def test_a_folder_that_cannot_be_made_is_named(tmp_path, capsys):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit):
        cli.main(["start", str(tmp_path / "file")])
    assert "is a file" in capsys.readouterr().err
    assert cli.main(["start", str(tmp_path / "file" / "inside")]) == 1
    assert "cannot use" in capsys.readouterr().err


def test_start_serves_the_first_lesson_on_loopback_behind_a_token(tmp_path):
    private = {
        name: str(tmp_path / "jupyter") for name in ("JUPYTER_RUNTIME_DIR", "JUPYTER_CONFIG_DIR")
    }
    command = [sys.executable, "-m", cli.__name__, "start", tmp_path / "a", "--", "--no-browser"]
    server = subprocess.Popen(command, env=os.environ | private, stderr=subprocess.DEVNULL)
    try:
        for _ in range(600):
            if list(tmp_path.glob("jupyter/jpserver-*-open.html")) or server.poll() is not None:
                break
            time.sleep(0.2)
        info = json.loads(next(tmp_path.glob("jupyter/jpserver-*.json")).read_text())
        assert info["hostname"] == "localhost"
        assert f"/lab/tree/{NAMES[0]}" in next(tmp_path.glob("jupyter/*-open.html")).read_text()
        lesson = f"{info['url']}api/contents/{NAMES[0]}"
        fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
        assert json.load(fetch(f"{lesson}?token={info['token']}"))["type"] == "notebook"
        with pytest.raises(urllib.error.HTTPError, match="403"):
            fetch(lesson)
    finally:
        server.terminate()
        server.wait(60)
