"""Links that run a lesson on Binder."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import quote

from pckv_lib.classroom.course import catalogues

# Only OWNER/NAME is taken from an address, which may also hold a password or a token.
_GITHUB = re.compile(
    r"(?:\w+://)?(?:[^/]*@)?(?:ssh\.|www\.)?github\.com(?::\d+/|[:/])([\w-]+/[\w.-]+?)(?:\.git)?/?",
    re.I,
)


def repository(checkout: Path) -> str:
    """OWNER/NAME on GitHub, from the running workflow or else the remote; empty if not there."""
    address = ""
    if name := os.environ.get("GITHUB_REPOSITORY"):
        address = f"{os.environ.get('GITHUB_SERVER_URL', 'https://github.com')}/{name}"
    elif shutil.which("git") and (checkout / ".git").exists():
        command = ["git", "ls-remote", "--get-url"]  # prints the address, and contacts nobody
        address = subprocess.run(command, cwd=checkout, capture_output=True, text=True).stdout
    found = _GITHUB.fullmatch(address.strip())
    return found[1] if found else ""


def link(repository: str, notebook: str, language: str = "en") -> str:
    """A Markdown link to a notebook, given by its path in the repository; nothing without one."""
    if not repository:
        return ""
    _ = catalogues.translator("general", language)
    if language != "en":  # where binder/postBuild puts that edition
        notebook = notebook.replace("notebooks/", f"notebooks-{language}/")
    path = quote(f"lab/tree/{notebook}", safe="")
    url = f"https://mybinder.org/v2/gh/{repository}/HEAD?urlpath={path}"
    return "[" + _("Run and edit the code on Binder") + f"]({url})"
