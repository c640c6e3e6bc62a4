"""The survey's files and its server."""

import errno
import io
import json
import os
import socket
import time
from types import SimpleNamespace

import pandas as pd
import psutil
import pytest

from pckv_lib.classroom import cli, survey
from pckv_lib.classroom.phones import ledger, screens, serving
from pckv_lib.classroom.phones.ledger import Ledger
from tests.surveying import Survey, fetch

YES, NO = "RR-yes-1.5-kqzbhmtw", "RR-no-1.5-hszjfqpc"


def begun(folder, question="Tea?", epsilon=1.5):
    book = Ledger(folder, question, epsilon)
    book.resume()
    book.begin(port=8123)
    return book


@pytest.mark.parametrize("epsilon", [1e-6, 1.0986122886681098, 50])
def test_the_file_is_csv_and_lesson_0_reads_it(tmp_path, epsilon):
    book = begun(tmp_path, epsilon=epsilon)
    reports = [survey.respond(answer, epsilon) for answer in ["yes", "no"] * 10]
    assert {book.add(report) for report in reports * 2} == {204}
    assert list(pd.read_csv(book.path)["report"]) == reports
    pasted = survey.tally(book.path.read_text(), epsilon)
    assert (pasted.yes, pasted.n) == (book.tally().yes, 20)
    assert [note.reason for note in pasted.notes] == ["holds no report"]


def test_only_the_same_question_and_epsilon_resume(tmp_path):
    first = begun(tmp_path)
    first.add(YES)
    for other in (begun(tmp_path, "Coffee?"), begun(tmp_path, epsilon=2)):
        assert other.path != first.path and other.code != first.code and not other.answers
    again = begun(tmp_path, " Tea?\n")
    assert vars(again) == vars(first)
    kept = first.path.rename(tmp_path / "monday.csv")
    fresh = begun(tmp_path)
    assert fresh.code != first.code and not fresh.answers and YES in kept.read_text()


def test_a_torn_line_costs_no_other_report(tmp_path):
    path = begun(tmp_path).path
    path.write_text(f"report\n{YES}\n{NO[:-3]}")
    assert begun(tmp_path).add(NO) == 204
    assert path.read_text().split() == ["report", YES, NO[:-3], NO]
    assert begun(tmp_path).tally() == survey.Tally(1, 1, 1.5)


@pytest.mark.parametrize("settings", ["", "[]", "{}"])
def test_reports_without_their_codes_are_left_alone(tmp_path, settings):
    book = begun(tmp_path)
    book.add(YES)
    book.path.with_suffix(".json").write_text(settings)
    with pytest.raises(ValueError, match="rename survey-"):
        begun(tmp_path)
    assert YES in book.path.read_text()


def test_a_full_survey_still_confirms_what_it_has(tmp_path, monkeypatch):
    monkeypatch.setattr(ledger, "MOST_REPORTS", 1)
    book = begun(tmp_path)
    assert [book.add(report) for report in (YES, NO, YES)] == [204, 403, 204]


def test_the_server_takes_reports_and_nothing_else(tmp_path):
    with Survey(tmp_path, "Tea?") as running:
        students, projector = running.students, running.projector
        root, secret = students.rsplit("/", 1)[0], projector.rsplit("/", 1)[1]
        assert json.loads(fetch(f"{root}/{secret}/estimate")[1]) == {"n": 0}
        assert fetch(students, YES)[0] == 204
        assert fetch(students, YES.replace("yes", "no"))[0] == 409
        for body in ("", "yes", f"{NO}\n", f"={NO}", NO.replace("1.5", "3"), b"\xff", NO * 20):
            assert fetch(students, body)[0] == 400
        elsewhere = [f"{root}/{path}" for path in ("", running.csv.name, "x/count", "favicon.ico")]
        for address in (*elsewhere, f"{students}/projector", projector[:-1], f"{students}/count"):
            assert fetch(address)[0] == 404
        assert fetch(f"{root}/bbbbbbbb", NO)[0] == 404
        assert secret not in fetch(students)[1]
        assert json.loads(fetch(f"{root}/{secret}/count")[1]) == {"n": 1}
        assert "127.0.0.1" not in running.kill()


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="needs Linux")
def test_on_a_full_disk_the_phone_is_told_to_try_again(tmp_path):
    with Survey(tmp_path, "Tea?") as running:
        server = psutil.Process(running.process.pid)
        usual = server.rlimit(psutil.RLIMIT_FSIZE)
        server.rlimit(psutil.RLIMIT_FSIZE, (15, usual[1]))  # room for part of a report
        assert fetch(running.students, NO)[0] == 503
        assert running.csv.read_text() == "report\n"
        server.rlimit(psutil.RLIMIT_FSIZE, usual)
        assert fetch(running.students, NO)[0] == 204 and running.reports() == [NO]
        assert "Cannot write" in running.kill()


def test_a_restart_on_a_full_disk_resumes(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    first = begun(tmp_path)
    first.add(YES)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    monkeypatch.setattr(os, "fsync", full)
    again = begun(tmp_path)
    assert vars(again) == vars(first)
    with pytest.raises(OSError, match="No space"):
        again.begin(port=8124)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize("left", [None, "report\n"])
def test_a_renamed_or_emptied_file_takes_no_more_reports(tmp_path, left):
    book = begun(tmp_path)
    book.add(YES)
    kept = book.path.rename(tmp_path / "monday.csv")
    if left:
        book.path.write_text(left)
    assert book.add(NO) == 403 and book.tally().n == 1
    assert kept.read_text() == f"report\n{YES}\n"
    assert (book.path.read_text() if book.path.exists() else None) == left


def test_one_server_has_the_file_until_it_is_renamed(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with Survey(tmp_path, "Tea?") as running:
        assert cli.main(["survey", "Tea?", "--host", "127.0.0.1", "--port", "0"]) == 1
        assert "running already" in capsys.readouterr().err
        assert fetch(running.students, YES)[0] == 204
        running.csv.rename(tmp_path / "monday.csv")
        assert running.process.wait(30) == 1 and "was renamed" in running.kill()


@pytest.mark.parametrize(
    ("minutes", "typed", "resumed"), [(5, "", 1), (90, "\nsame\n", 1), (90, "y\nNew\n", 0)]
)
def test_a_later_class_is_not_added_unasked(tmp_path, monkeypatch, minutes, typed, resumed):
    async def listen(book, *_):
        found.append(book.tally().n)

    found, first, keyboard = [], begun(tmp_path), io.StringIO(typed)
    first.add(YES)
    os.utime(first.path, (time.time() - 60 * minutes,) * 2)
    keyboard.isatty = lambda: True
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", keyboard)
    monkeypatch.setattr(serving, "_listen", listen)
    serving.serve("Tea?", 1.5, "127.0.0.1")
    assert found == [resumed]
    assert [YES in path.read_text() for path in tmp_path.glob("survey-*.csv")] == [True]


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_only_the_owner_can_read_the_files(tmp_path):
    path = begun(tmp_path).path
    assert [file.stat().st_mode & 0o777 for file in tmp_path.iterdir()] == [0o600] * 2
    path.chmod(0o644)
    assert begun(tmp_path).path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ([" "], "question must have"),
        (["?" * 301], "question must have"),
        (["Tea?", "--epsilon", "nan"], "epsilon"),
        (["Tea?", "--epsilon", "0"], "epsilon"),
        (["Tea?", "--port", "70000"], "port must be"),
        (["Tea?"], "cannot listen on 127.0.0.1"),
    ],
)
def test_bad_input_is_named_and_stores_nothing(tmp_path, monkeypatch, capsys, words, cause):
    monkeypatch.chdir(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        where = ["--host", "127.0.0.1", "--port", str(taken.getsockname()[1])]
        assert cli.main(["survey", *where, *words]) == 1
    assert cause in capsys.readouterr().err
    assert {path.suffix for path in tmp_path.iterdir()} <= {".lock"}


def test_the_address_shown_is_a_real_network_s(monkeypatch):
    machine = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "unplugged": "192.0.2.9",
        "eth1": "169.254.3.4",
        "Wi-Fi": "192.0.2.7",
    }
    entries = {
        name: [
            SimpleNamespace(family=socket.AF_INET6, address="2001:db8::1"),
            SimpleNamespace(family=socket.AF_INET, address=address),
        ]
        for name, address in machine.items()
    }
    states = {name: SimpleNamespace(isup=name != "unplugged") for name in machine}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: states)
    assert serving.local_addresses() == ["192.0.2.7", "172.17.0.1"]


def test_an_unknown_language_is_refused():
    with pytest.raises(ValueError, match="language must be one of .*'xx'"):
        screens.standalone("xx")
