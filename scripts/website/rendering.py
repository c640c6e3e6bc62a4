"""Running Sphinx, and supplying the files that its pages load."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

from babel.core import get_global

from pckv_lib.classroom.course import catalogues
from scripts.website import DOCS

_PACKAGES = DOCS / "node_modules"
# What the site takes from each package, and the folder of _static that it goes to. MathJax's parts,
# loaded one by one, are half the size of its bundle.
_SUPPLIES = [
    ("mathjax", "mathjax", "startup.js core.js input/tex.js input/tex output/chtml.js LICENSE"),
    ("mathjax", "mathjax", "a11y/assistive-mml.js"),
    ("@mathjax/mathjax-tex-font", "mathjax/mathjax-tex-font", "chtml.js chtml"),
    ("reveal.js", "reveal", "dist/reveal.js dist/reveal.css plugin/notes/notes.js LICENSE"),
]


def fetch_packages() -> None:
    """Install docs/package.json's packages, unless those versions are there."""
    for name, version in json.loads((DOCS / "package.json").read_bytes())["dependencies"].items():
        about = _PACKAGES / name / "package.json"
        if not about.exists() or json.loads(about.read_bytes())["version"] != version:
            npm = shutil.which("npm") or sys.exit(f"The first build needs npm, to fetch {name}.")
            subprocess.run([npm, "ci", "--silent", "--no-audit"], cwd=DOCS, check=True)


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
    sphinx = [sys.executable, "-m", "sphinx", "--quiet", "--fail-on-warning", "-c", str(DOCS)]
    if status := subprocess.call([*sphinx, *options, "-d", pages / ".doctrees", pages, target]):
        sys.exit(status)
    for package, folder, names in _SUPPLIES:
        for name in names.split():
            source, copy = _PACKAGES / package / name, target / "_static" / folder / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            (shutil.copytree if source.is_dir() else shutil.copy)(source, copy)
    # The theme loads 1.5 MB of script to draw icons that its own web font draws as well.
    (target / "_static" / "scripts" / "fontawesome.js").write_text("")
