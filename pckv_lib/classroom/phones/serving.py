"""The survey's web server, which answers only at the students' address and the projector's."""

import asyncio
import ipaddress
import logging
import secrets
import socket
import sys
from contextlib import suppress
from datetime import datetime, timedelta
from http import HTTPStatus
from pathlib import Path
from typing import Any

import filelock
import psutil
from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, HTTPError, RequestHandler

from pckv_lib import _checks as check
from pckv_lib.classroom.phones import screens
from pckv_lib.classroom.phones.ledger import Ledger

# How the interfaces of containers, virtual machines and VPNs begin. No phone reaches those.
_VIRTUAL = ("br", "docker", "tailscale", "tap", "tun", "utun", "vbox", "veth", "vir", "vm", "wg")
_ONE_SITTING = timedelta(minutes=30)


class _Handler(RequestHandler):
    def initialize(self, ledger: Ledger, page: str = "") -> None:
        self.ledger, self.page = ledger, page

    def set_default_headers(self) -> None:
        self.set_header("Cache-Control", "no-store")


class _Students(_Handler):
    def get(self) -> None:
        self.write(self.page)

    def post(self) -> None:
        try:
            self.set_status(self.ledger.add(self.request.body.decode("ascii", "replace")))
        except OSError as error:
            print(f"Cannot write {self.ledger.path}: {error.strerror}", file=sys.stderr)
            self.set_status(HTTPStatus.SERVICE_UNAVAILABLE)  # the phone will try again


class _Projector(_Handler):
    def get(self, secret: str | None) -> None:
        # The room can read the address bar, so the page drops the secret from it.
        # A reload then comes with the cookie alone.
        given = secret or self.get_cookie("secret") or ""
        if not secrets.compare_digest(given.encode(), self.ledger.secret.encode()):
            raise HTTPError(HTTPStatus.NOT_FOUND)
        path = f"/{self.ledger.code}/projector"
        self.set_cookie("secret", given, path=path, httponly=True, samesite="Strict")
        self.write(self.page)


class _Figures(_Handler):
    def get(self, wanted: str) -> None:
        tally = self.ledger.tally()
        names = ("n", "yes", "estimate", "margin") if wanted == "estimate" and tally.n else ("n",)
        self.write({name: getattr(tally, name) for name in names})


def local_addresses() -> list[str]:
    """This machine's IPv4 addresses, with the one that phones are likeliest to reach first."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (name.lower().startswith(_VIRTUAL), ipaddress.ip_address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
    ]
    found.sort(key=lambda pair: pair[0])
    return [str(ip) for _, ip in found if not (ip.is_loopback or ip.is_link_local)]


def serve(
    question: str, epsilon: float, host: str, port: int | None = None, language: str = "en"
) -> None:
    """Run the survey until Ctrl+C, with its files in the current folder."""
    ledger = Ledger(Path.cwd(), question, epsilon)
    port = None if port is None else check.whole("port", port, least=0, most=65535)
    names = local_addresses() if host in ("", "0.0.0.0", "::") else [host]
    if not names:
        raise ValueError("this machine is on no network; to try it alone, add --host 127.0.0.1")
    logging.getLogger("tornado").setLevel(logging.CRITICAL)  # its lines hold phones' addresses
    try:
        with filelock.FileLock(ledger.path.with_suffix(".lock"), timeout=0):
            if _for_a_new_class(ledger):
                print(f"The earlier reports are now in {ledger.put_aside()}")
            ledger.resume()
            port = ledger.port if port is None else port
            with suppress(KeyboardInterrupt):
                asyncio.run(_listen(ledger, host, port, names, language))
    except filelock.Timeout:
        raise ValueError(
            "this survey is running already, in this folder; use it, or stop it with Ctrl+C"
        ) from None
    print(f"\nStopped. Reports in {ledger.path}: {len(ledger.answers):,}")


def _for_a_new_class(ledger: Ledger) -> bool:
    """Ask whoever is at the terminal, if the survey has long been idle."""
    if not (ledger.path.exists() and sys.stdin.isatty()):
        return False
    when = ledger.last_written()
    if datetime.now() - when < _ONE_SITTING:
        return False
    print(f"This question was asked before, on {when:%Y-%m-%d at %H:%M}. Its reports are kept.")
    answer = ""
    while answer not in ("new", "same"):
        answer = input("Is this a new class, or the same? Type new or same: ").strip().lower()
    return answer == "new"


async def _listen(ledger: Ledger, host: str, port: int, names: list[str], language: str) -> None:
    try:
        sockets = bind_sockets(port, host, backlog=1024)
    except OSError as error:
        raise ValueError(
            f"cannot listen on {host}, port {port}: {error.strerror}. "
            "Choose another --host or --port"
        ) from None
    port = sockets[0].getsockname()[1]
    name = f"[{names[0]}]" if ":" in names[0] else names[0]
    students = f"http://{name}:{port}/{ledger.code}"
    asked = ledger.question, ledger.epsilon
    phone = {"ledger": ledger, "page": screens.phone(*asked, language)}
    wall = {"ledger": ledger, "page": screens.projector(*asked, students, ledger.secret, language)}
    routes: list[Any] = [
        (f"/{ledger.code}/?", _Students, phone),
        (rf"/{ledger.code}/projector(?:/(\w+))?", _Projector, wall),
        (f"/{ledger.secret}/(count|estimate)", _Figures, {"ledger": ledger}),
    ]
    ledger.begin(port)
    HTTPServer(
        Application(routes),
        no_keep_alive=True,  # a laptop may allow a process fewer open files than there are phones
        max_header_size=16_384,
        max_body_size=256,
        idle_connection_timeout=10,
        body_timeout=10,
    ).add_sockets(sockets)
    print(f"Students:  {students}\nProjector: {students}/projector/{ledger.secret}")
    print(f"Keep the projector's address to yourself. Reports go to {ledger.path}")
    if ledger.answers:
        print(f"Resumed, with {len(ledger.answers):,} so far.")
        print("For a new class, stop the survey, rename that file, and start again.")
    if names[1:]:
        print(f"If phones cannot connect, try --host {' or --host '.join(names[1:])}")
    print("Ctrl+C stops the survey.", flush=True)
    while not ledger.moved():
        await asyncio.sleep(0.5)
    raise ValueError(
        f"{ledger.path.name} was renamed or edited, so the survey has stopped, at "
        f"{len(ledger.answers):,} reports. Run the command again: if that file is gone, it starts "
        "empty, with new addresses"
    )
