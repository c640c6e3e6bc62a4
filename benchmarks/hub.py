"""A class on a real JupyterHub, on loopback, set up by the teaching guide's recipe.

Each student follows the guide's link in Chromium, runs lesson 7 and moves a slider. One then comes
back to a new server, and an assignment goes through nbgrader's exchange from release to feedback.
It installs the last commit, and needs uv, npm and git: `python -m benchmarks.hub [STUDENTS]`.
"""

import csv
import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median
from types import SimpleNamespace

import psutil
from playwright.sync_api import Browser, expect, sync_playwright

from pckv_lib.classroom import reopening
from tests.browser.lab import QUIET, SETTINGS, Lab, find_chromium

ROOT = Path(__file__).parents[1]
GUIDE = (ROOT / "docs" / "teaching.md").read_text("utf-8")
LESSON, ASSIGNMENT, MOVES = "dp-course/07_pckv.ipynb", "00_start", 10


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Hub:
    """A hub in one folder. Its students share an account, and each has a home folder."""

    def __init__(self, root: Path) -> None:
        self.root, self.password, self.token = root, secrets.token_hex(16), secrets.token_hex(16)
        self.url = f"http://127.0.0.1:{free_port()}"
        path = [root / "env/bin", root / "node_modules/.bin", os.environ["PATH"]]
        self.environment = os.environ | {"PATH": os.pathsep.join(map(str, path))}

    def run(self, *command: str | Path, folder: str = "", user: str = "teacher") -> None:
        environment = self.environment | {"JUPYTERHUB_USER": user}
        if command[0] == "nbgrader":
            environment["HOME"] = str(self.root / "home" / user)
        done = subprocess.run(command, cwd=self.root / folder, env=environment, capture_output=True)
        if done.returncode:
            sys.exit(f"{command} failed:\n{done.stderr.decode()}")

    def install(self) -> None:
        self.run("uv", "venv", "--python", sys.executable, "env")
        packages = f"pckv-kit[grading] @ git+{ROOT.as_uri()}", "jupyterhub", "nbgitpuller"
        self.run("uv", "pip", "install", "--compile-bytecode", "--python", "env", *packages)
        self.run("npm", "install", "--prefix", ".", "configurable-http-proxy")
        self.run("pckv-kit", "start", "dp-course", "--no-launch")
        git = "git", "-c", "user.name=teacher", "-c", "user.email=teacher@example.org"
        for step in ("init --initial-branch main", "add .", "commit --message Lessons"):
            self.run(*git, *step.split(), folder="dp-course")
        (exchange := self.root / "exchange").mkdir()
        config = re.findall(r"```ini\n(.*?Exchange.*?)```", GUIDE, re.S)[0]
        config = config.replace("/srv/nbgrader/exchange", str(exchange))
        (self.root / "env/etc/jupyter/nbgrader_config.py").write_text(config)
        overrides = {f"@jupyterlab/{k.replace('/', ':')}": v for k, v in SETTINGS.items()}
        (settings := self.root / "env/share/jupyter/lab/settings").mkdir(exist_ok=True)
        (settings / "overrides.json").write_text(json.dumps(overrides))

    @contextmanager
    def running(self) -> Iterator[None]:
        service = {"name": "benchmark", "api_token": self.token}
        role = {"name": "benchmark", "scopes": ["admin:servers"], "services": ["benchmark"]}
        lab = ["--allow-root", "--LabApp.expose_app_in_browser=True"]
        config = {
            "JupyterHub": {
                "bind_url": self.url,
                "hub_bind_url": f"http://127.0.0.1:{free_port()}",
                "authenticator_class": "shared-password",
                "spawner_class": "simple",
                "services": [service],
                "load_roles": [role],
            },
            "ConfigurableHTTPProxy": {"api_url": f"http://127.0.0.1:{free_port()}"},
            "SharedPasswordAuthenticator": {"user_password": self.password, "allow_all": True},
            "SimpleLocalProcessSpawner": {"home_dir_template": f"{self.root}/home/{{username}}"},
            "Spawner": {"args": lab, "http_timeout": 300, "env_keep": ["PATH", "LANG"]},
        }
        (self.root / "hub.json").write_text(json.dumps(config))
        with (self.root / "hub.log").open("w") as log:
            command = ["jupyterhub", "-f", "hub.json"]
            self.process = psutil.Popen(
                command, cwd=self.root, env=self.environment, stdout=log, stderr=log
            )
        try:
            for _ in range(300):
                with suppress(OSError):
                    self.ask("GET", "")
                    break
                time.sleep(0.5)
            yield
        finally:
            self.process.terminate()
            self.process.wait(300)

    def ask(self, method: str, path: str) -> None:
        headers = {"Authorization": f"token {self.token}"}
        request = urllib.request.Request(f"{self.url}/hub/api/{path}", None, headers, method=method)
        urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).close()

    def processes(self, student: str) -> list[psutil.Process]:
        """The student's server and kernels."""
        running = self.process.children(recursive=True)
        alive = [process for process in running if process.status() != psutil.STATUS_ZOMBIE]
        return [process for process in alive if process.environ().get("JUPYTERHUB_USER") == student]

    def seconds(self, student: str) -> float:
        return sum(sum(process.cpu_times()[:4]) for process in self.processes(student))

    def megabytes(self, student: str, kind: str) -> float:
        return sum(getattr(p.memory_full_info(), kind) for p in self.processes(student)) / 1e6


class Student(Lab):
    """A browser that has logged in and followed the guide's link."""

    def __init__(self, browser: Browser, hub: Hub, name: str) -> None:
        self.hub, self.name = hub, name
        super().__init__(browser, SimpleNamespace(url=hub.url), token="")

    def reload(self) -> None:
        link = re.findall(r"https://HUB(/hub/user-redirect/git-pull\S+)", GUIDE)[0]
        repository = (self.hub.root / "dp-course").as_uri()
        self.page.goto(self.hub.url + link.replace("REPOSITORY_URL", repository))
        if "/hub/login" in self.page.url:
            self.page.fill("[name=username]", self.name)
            self.page.fill("[name=password]", self.hub.password)
            self.page.click("#login_submit")
        self.page.wait_for_url("**/lab/**")
        self.page.wait_for_function("window.jupyterapp")
        self.page.evaluate("jupyterapp.restored")
        self.page.wait_for_function("jupyterapp.shell.currentWidget?.context?.path.includes('00_')")

    def attend(self) -> dict[str, float]:
        """Work the lesson, and return the processor seconds of each step."""
        marks = [0, self.hub.seconds(self.name)]
        self.open(LESSON)
        assert self.run_all() == []
        explorer = self.explorers()[-1]
        marks.append(self.hub.seconds(self.name))
        for key in ["ArrowRight", "ArrowLeft"] * (MOVES // 2):
            self.press(explorer, explorer.locator(".noUi-handle").first, key)
        marks.append(self.hub.seconds(self.name))
        self.save()
        self.page.goto("about:blank")  # the server and its kernels go on
        start, lesson, moves = (b - a for a, b in zip(marks, marks[1:], strict=False))
        return {"log in and pull": start, "run the lesson": lesson, "move a slider": moves / MOVES}

    def come_back(self) -> None:
        """A new server, and the link again: the saved lesson is kept, and has its pictures."""
        path = self.hub.root / "home" / self.name / LESSON
        saved = path.read_text("utf-8")
        assert reopening.VIEW in saved
        self.hub.ask("DELETE", f"users/{self.name}/server")
        while self.hub.processes(self.name):
            time.sleep(0.5)
        time.sleep(2)  # until the hub has noticed
        self.reload()
        self.open(LESSON)
        outputs = self.outputs()
        assert not any(reopening.VIEW in data for data in outputs)
        pictures = self.page.locator(".jp-Notebook:visible .jp-RenderedImage img")
        expect(pictures).to_have_count(sum("image/png" in data for data in outputs), timeout=60_000)
        assert pictures.count() and path.read_text("utf-8") == saved
        print(f"The saved lesson reopened with its {pictures.count()} pictures.")


def hand_in(hub: Hub, student: str) -> None:
    """Release, fetch, answer, submit, collect, mark, and fetch the feedback."""
    home = f"home/{student}"
    named = ASSIGNMENT, "--student", student  # nbgrader goes by the account, which ours share
    hub.run("pckv-kit", "nbgrader", "course")
    hub.run("pckv-kit", "start", "worked", "--no-launch", "--solutions")
    for step in ("generate_assignment", "release_assignment"):
        hub.run("nbgrader", step, ASSIGNMENT, folder="course")
    hub.run("nbgrader", "fetch_assignment", ASSIGNMENT, folder=home, user=student)
    shutil.copy(hub.root / f"worked/solutions/{ASSIGNMENT}.ipynb", hub.root / home / ASSIGNMENT)
    hub.run("nbgrader", "submit", *named, folder=home, user=student)
    for step in ("collect", "autograde", "generate_feedback", "release_feedback"):
        hub.run("nbgrader", step, ASSIGNMENT, folder="course")
    hub.run("nbgrader", "export", folder="course")
    hub.run("nbgrader", "fetch_feedback", *named, folder=home, user=student)
    [mark] = csv.DictReader((hub.root / "course/grades.csv").read_text("utf-8-sig").splitlines())
    [feedback] = (hub.root / home / ASSIGNMENT).glob("feedback/*/*.html")
    assert mark["student_id"] == student and mark["score"] == mark["max_score"]
    print(f"{student} scored {mark['score']} of {mark['max_score']}, and has {feedback.name}.")


def main(count: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        hub = Hub(Path(scratch))
        hub.install()
        with hub.running(), sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=find_chromium(), args=QUIET)
            students, costs = [], []
            for number in range(count):
                students.append(Student(browser, hub, f"student{number}"))
                costs.append(students[-1].attend())
            for step in costs[0]:
                seconds = [cost[step] for cost in costs]
                print(f"{step}: {median(seconds):.3g} processor s, at most {max(seconds):.3g}")
            for kind, meaning in (("rss", "alone"), ("pss", "with shared pages divided")):
                used = [hub.megabytes(student.name, kind) for student in students]
                print(f"memory, {meaning}: {median(used):.0f} MB, at most {max(used):.0f}")
            students[0].come_back()
            hand_in(hub, students[0].name)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 20)
