"""Reports and survey files, exactly as the releases wrote them."""

from pckv_lib.classroom import survey
from pckv_lib.classroom.phones.ledger import Ledger

SETTINGS = """{
 "question": "喝茶吗? Tea?",
 "epsilon": 1.5,
 "code": "sttwqtbk",
 "secret": "f6565c81ddc6a1098a0175ce37a664f5",
 "port": 8123
}"""
REPORTS = "report\nRR-yes-1.5-kqzbhmtw\nRR-no-1.5-hszjfqpc\n"


def test_reports_pasted_under_e9ad584_are_counted():
    chat = "A: RR-yes-1.5-kqzbhmtw\nB: rr-no-1,5-dwpxcgnr :)\nC: RR-yes-1e-06-bcdfghjk"
    counts = [survey.tally(chat, epsilon) for epsilon in (1.5, 1e-6)]
    assert [(count.yes, count.no) for count in counts] == [(1, 1), (1, 0)]


def test_a_survey_of_663e3b0_resumes_at_its_addresses(tmp_path):
    settings = tmp_path / "survey-466d3d4d02f3.json"
    settings.write_text(SETTINGS, "utf-8")
    settings.with_suffix(".csv").write_bytes(REPORTS.encode())
    book = Ledger(tmp_path, "喝茶吗? Tea?", 1.5)
    book.resume()
    assert (book.code, book.secret[:8], book.port) == ("sttwqtbk", "f6565c81", 8123)
    book.begin(book.port)
    assert book.add("RR-yes-1.5-bcdfghjk") == 204 and book.tally() == survey.Tally(2, 1, 1.5)
    assert book.path.read_text() == f"{REPORTS}RR-yes-1.5-bcdfghjk\n"
    assert settings.read_text("utf-8") == SETTINGS
