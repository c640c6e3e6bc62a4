"""Running Sphinx, and supplying the files that its pages load."""

import shutil
import subprocess
import sys
from pathlib import Path

from babel.core import get_global

from pckv_lib.classroom.course import catalogues
from scripts.website import DOCS

_MATHJAX_PARTS = ("startup.js", "core.js", "a11y/assistive-mml.js", "output/chtml.js")


def npm_package(name: str) -> Path:
    """The folder of a package in docs/package.json, which is fetched the first time."""
    folder = DOCS / "node_modules" / name
    if not folder.exists():
        npm = shutil.which("npm") or sys.exit(f"The first build needs npm, to fetch {name}.")
        subprocess.run([npm, "ci", "--silent", "--no-audit"], cwd=DOCS, check=True)
    return folder


def language_options(language: str) -> list[str]:
    """What Sphinx must be told to build a translation."""
    if language == "en":
        return []
    _ = catalogues.translator("general", language)
    country = get_global("likely_subtags")[language].split("_")[-1]  # its Chinese is zh_CN
    label = _("Model-translated from the English.")
    return [f"-Dlanguage={language}_{country}", f"-Dhtml_theme_options.extra_footer={label}"]


def render(pages: Path, target: Path, *options: str) -> None:
    """Turn staged pages into HTML. `options` go to Sphinx, and any warning ends the build."""
    mathjax = npm_package("mathjax")
    sphinx = [sys.executable, "-m", "sphinx", "--quiet", "--fail-on-warning", "-c", str(DOCS)]
    if status := subprocess.call([*sphinx, *options, "-d", pages / ".doctrees", pages, target]):
        sys.exit(status)
    copy = target / "_static" / "mathjax"
    for folder in ("input", "output/chtml"):
        shutil.copytree(mathjax / "es5" / folder, copy / folder)
    (copy / "a11y").mkdir()
    for file in _MATHJAX_PARTS:
        shutil.copy(mathjax / "es5" / file, copy / file)
    shutil.copy(mathjax / "LICENSE", copy)
    reveal = target / "_static" / "reveal"
    reveal.mkdir()
    for file in ("dist/reveal.js", "dist/reveal.css", "LICENSE"):
        shutil.copy(npm_package("reveal.js") / file, reveal)
    # The theme loads 1.5 MB of script to draw icons that its own web font draws as well.
    (target / "_static" / "scripts" / "fontawesome.js").write_text("")
