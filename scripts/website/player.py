"""The HTML of a cell's explorer or picture. docs/_static/explorer.js and explorer.css run it.

The functions put the files that their HTML needs in `site`. `root` is the way from the page to
the top of the site, such as "../".
"""

import io
import json
import re
import shutil
from base64 import b64decode
from html import escape
from pathlib import Path

from nbformat import NotebookNode
from PIL import Image

from scripts.website import SITE
from scripts.website.flipbook import Flipbook, frame_name
from scripts.website.grid import Control
from scripts.website.inputs import digest

ATTACHED = re.compile(r'!\[((?:(?!!\[).)*?)\]\(attachment:([^\s)]+)(?:\s+"[^"]*")?\)', re.S)
_NO_MATHS = "tex2jax_ignore mathjax_ignore"


def root(language: str) -> str:
    """The way from a lesson's page or deck to the top of the site."""
    return "../" if language == "en" else "../../"


def explorer(book: Flipbook, root: str, site: Path = SITE) -> str:
    """Controls above a picture and its caption. With no script, the first frame still shows."""
    path = f"frames/{book.version}"
    if not (site / path).exists():  # a page and its slides share the frames, in every language
        (site / path).mkdir(parents=True, exist_ok=True)
        for name in book.captions:
            shutil.copyfile(book.folder / f"{name}.png", site / path / f"{name}.png")
    # A script and not JSON, which a page opened from disk may not fetch.
    script = f"document.currentScript.captions = {json.dumps(book.captions)};"
    captions = f"{digest(script.encode())}.js"
    (site / path / captions).write_text(script)

    first = frame_name([control.start for control in book.controls])
    alt = f"{book.alt} {book.captions[first]}".strip()
    return (
        f'<div class="pckv-player {_NO_MATHS}" data-frames="{root}{path}/" '
        f'data-captions="{captions}" data-alt="{escape(book.alt)}">'
        f'<div class="pckv-controls">{"".join(map(_control, book.controls, book.kept))}</div>'
        f"{_picture(f'{root}{path}/{first}.png', alt, *book.size)}"
        f'<div class="pckv-caption" role="status">{escape(book.captions[first])}</div></div>'
    )


def still(png: bytes, alt: str, root: str, site: Path = SITE) -> str:
    """A picture that does not move."""
    path = f"pictures/{digest(png)}.png"
    (site / path).parent.mkdir(parents=True, exist_ok=True)
    (site / path).write_bytes(png)
    return _picture(root + path, alt, *Image.open(io.BytesIO(png)).size)


def attached(cell: NotebookNode, image: re.Match[str], root: str) -> str:
    """The picture that a match of `ATTACHED` in this text cell stands for."""
    png = b64decode(cell.attachments[image[2]]["image/png"])
    return still(png, " ".join(image[1].split()), root)


def with_pictures(cell: NotebookNode, root: str) -> str:
    """A text cell's Markdown, with HTML for each picture that is attached to it."""
    return ATTACHED.sub(lambda image: f"\n\n{attached(cell, image, root)}\n\n", cell.source)


def formula(latex: str) -> str:
    """A cell's typeset value, as a displayed formula."""
    return (
        rf'<div class="math notranslate nohighlight">\[{escape(latex.strip().strip("$"))}\]</div>'
    )


def _picture(address: str, alt: str, width: int, height: int) -> str:
    return (
        '<div class="pckv-frame">'
        f'<button type="button" class="pckv-picture"><img loading="lazy" src="{address}" '
        f'alt="{escape(alt)}" width="{width}" height="{height}"></button></div>'
    )


def _control(control: Control, kept: list[int]) -> str:
    """A slider or menu, whose value counts along the stops that were kept."""
    labels, start = [control.stops[stop] for stop in kept], kept.index(control.start)
    shared = (
        f'autocomplete="off" aria-label="{escape(control.label)}" '
        f'data-stops="{kept}" data-labels="{escape(json.dumps(labels))}"'
    )
    if control.numbers:
        field = f'<input type="range" max="{len(kept) - 1}" value="{start}" {shared}>'
        field += f'<span class="pckv-readout">{escape(labels[start])}</span>'
    else:
        options = "".join(
            f'<option value="{at}"{" selected" * (at == start)}>{escape(label)}</option>'
            for at, label in enumerate(labels)
        )
        field = f"<select {shared}>{options}</select>"
    return f"<label><span>{escape(control.label)}</span>{field}</label>"
