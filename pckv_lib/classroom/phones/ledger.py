"""A survey's two files: its reports as CSV, and beside them what a restart needs, as JSON."""

import hashlib
import json
import os
import re
import secrets
from contextlib import suppress
from datetime import datetime
from http import HTTPStatus
from pathlib import Path

from pckv_lib import _checks as check
from pckv_lib.classroom._storing import write_whole
from pckv_lib.classroom.survey import LETTERS, Tally

MOST_REPORTS, LONGEST_QUESTION = 10_000, 300


class Ledger:
    """The survey in `folder` with this question and ε. Nothing is read until `resume`."""

    def __init__(self, folder: Path, question: str, epsilon: float) -> None:
        self.question = " ".join(question.split())
        if not 0 < len(self.question) <= LONGEST_QUESTION:
            raise ValueError(
                f"the question must have 1 to {LONGEST_QUESTION} characters, "
                f"got {len(self.question):,}"
            )
        # Rounded as a report spells it, so that the coin has exactly the ε that is written down.
        self.epsilon = float(f"{check.epsilon(epsilon):g}")
        name = hashlib.sha256(f"{self.epsilon} {self.question}".encode()).hexdigest()[:12]
        self.path = folder / f"survey-{name}.csv"
        self._settings = self.path.with_suffix(".json")
        spent = re.escape(f"{self.epsilon:g}")
        self._report = re.compile(rf"RR-(yes|no)-{spent}-([{LETTERS}]{{8}})")
        self.code = "".join(secrets.choice(LETTERS) for _ in range(8))
        self.secret, self.port = secrets.token_hex(16), 0
        self.answers: dict[str, str] = {}  # by ticket
        self._size = 0  # of the CSV, as this survey last left it

    def last_written(self) -> datetime:
        """When the CSV last changed."""
        return datetime.fromtimestamp(self.path.stat().st_mtime)

    def put_aside(self) -> Path:
        """Keep an earlier class's reports under a name with their date, and return it."""
        return self.path.rename(
            self.path.with_stem(f"{self.path.stem}-{self.last_written():%Y-%m-%d-%H%M%S}")
        )

    def resume(self) -> None:
        """Take up the reports and the addresses of an earlier run, if its CSV is there."""
        if not self.path.exists():
            return
        try:
            saved = json.loads(self._settings.read_text("utf-8"))
            self.code, self.secret, self.port = saved["code"], saved["secret"], saved["port"]
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            raise ValueError(
                f"cannot resume this survey, as {self._settings} is missing or damaged; "
                f"rename {self.path.name} to keep its reports and start afresh"
            ) from None
        for answer, ticket in self._report.findall(self.path.read_text("utf-8", "replace")):
            self.answers.setdefault(ticket, answer)

    def begin(self, port: int) -> None:
        """Write what a restart needs. At the same port, that takes no room on the disk."""
        if port != self.port:
            self.port = port
            keys = "question", "epsilon", "code", "secret", "port"
            saved = json.dumps({key: vars(self)[key] for key in keys}, indent=1, ensure_ascii=False)
            write_whole(self._settings, saved, private=True)
        if not self.path.exists():
            write_whole(self.path, "report\n", private=True)
        with suppress(PermissionError):  # a memory stick has no owners
            self.path.chmod(0o600)
        self._size = self.path.stat().st_size

    def moved(self) -> bool:
        """Whether something else has renamed, removed or edited the CSV, which ends the survey."""
        try:
            return self.path.stat().st_size != self._size
        except FileNotFoundError:
            return True

    def add(self, report: str) -> HTTPStatus:
        """Count a report, once. NO_CONTENT means that it is on the disk."""
        if not (match := self._report.fullmatch(report)):
            return HTTPStatus.BAD_REQUEST
        answer, ticket = match.groups()
        if ticket not in self.answers:
            if len(self.answers) >= MOST_REPORTS or self.moved():
                return HTTPStatus.FORBIDDEN
            self._append(report)
            self.answers[ticket] = answer
        return HTTPStatus.NO_CONTENT if self.answers[ticket] == answer else HTTPStatus.CONFLICT

    def tally(self) -> Tally:
        """The reports so far."""
        yes = sum(answer == "yes" for answer in self.answers.values())
        return Tally(yes, len(self.answers) - yes, self.epsilon)

    def _append(self, line: str) -> None:
        try:
            with self.path.open("rb+") as file:  # which never makes a new one
                file.seek(max(self._size - 1, 0))
                torn = file.read(1) not in (b"", b"\n")  # as a power cut leaves it
                file.write(b"\n" * torn + line.encode() + b"\n")
                file.flush()
                os.fsync(file.fileno())
                self._size = file.tell()
        except OSError:
            os.truncate(self.path, self._size)  # a full disk may have taken half of the line
            raise
