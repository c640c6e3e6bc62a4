"""The phone's page and the projector's. Each is one file that loads nothing else."""

import json
from pathlib import Path
from typing import Any

import segno
from tornado.template import Loader

from pckv_lib import _checks as check
from pckv_lib.classroom.course import catalogues
from pckv_lib.classroom.phones.ledger import LONGEST_QUESTION
from pckv_lib.classroom.phones.phrases import phrases
from pckv_lib.classroom.survey import LETTERS

_WEB = Path(__file__).parent / "web"


def phone(question: str, epsilon: float, language: str = "en") -> str:
    """The page that sends its report to the address that it came from."""
    return _page("phone", language, question=question, epsilon=f"{epsilon:g}", live=True)


def standalone(language: str = "en") -> str:
    """The same page with no server: the link holds the question, and the report goes in a chat."""
    limits = {"least": check.MIN_EPSILON, "most": check.MAX_EPSILON, "longest": LONGEST_QUESTION}
    return _page("phone", language, live=False, **limits)


def projector(
    question: str, epsilon: float, address: str, secret: str, language: str = "en"
) -> str:
    """The QR code of the students' `address`, the count, and on request the estimate."""
    qr = segno.make_qr(address).svg_data_uri(light="white")
    shown = {"question": question, "epsilon": f"{epsilon:g}", "address": address, "qr": qr}
    return _page("projector", language, secret=secret, **shown)


def _page(name: str, language: str, **values: Any) -> str:
    words = phrases(language)
    given = json.dumps({"words": words, "letters": LETTERS, **values}, ensure_ascii=False)
    template = Loader(str(_WEB), whitespace="all").load(f"{name}.html")
    others = catalogues.others(language) if values.get("live") is False else []
    shared = {"language": language, "others": others, "words": words, "given": given}
    return template.generate(**shared, **values).decode()
