"""Running `pckv-kit survey` on loopback."""

import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit


def fetch(address, body=None, **headers):
    """The status and text of the reply to a GET, or with a body to a POST."""
    parts = urlsplit(address)
    connection = HTTPConnection(parts.netloc, timeout=30)
    try:
        connection.request("GET" if body is None else "POST", parts.path, body, headers)
        reply = connection.getresponse()
        return reply.status, reply.read().decode()
    finally:
        connection.close()


class Survey:
    """The command's process, which can be killed and started again."""

    def __init__(self, folder, question, *options):
        self.folder, self.arguments = folder, [question, "--host", "127.0.0.1", *options]

    def start(self):
        command = [sys.executable, "-m", "pckv_lib.classroom.cli", "survey", *self.arguments]
        self.process = subprocess.Popen(
            command,
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        lines = [self.process.stdout.readline().strip() for _ in range(3)]
        assert lines[0].startswith("Students:"), lines
        self.students, self.projector = (line.split()[1] for line in lines[:2])
        self.csv = Path(lines[2].split("Reports go to ")[1])
        return self

    def kill(self):
        """End it without warning, and return what else it printed."""
        self.process.kill()
        self.process.wait()
        return self.process.stdout.read()

    def reports(self):
        return self.csv.read_text().split()[1:]

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()
