"""The parts of the static site's build, which docs/contributing.md describes."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
DOCS, BUILD = ROOT / "docs", ROOT / "build"
SOURCE = BUILD / "site-source"
SITE = BUILD / "site"
