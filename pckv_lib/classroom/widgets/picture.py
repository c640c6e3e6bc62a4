"""Still pictures, with alt text."""

import io
import struct
import textwrap
import zlib
from base64 import b64encode
from html import escape
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from pckv_lib.classroom.course import running
from pckv_lib.classroom.widgets import fonts, style


class Picture:
    """A finished figure, as a notebook shows and stores it. `alt` says what it shows."""

    def __init__(self, figure: Figure, alt: str) -> None:
        style.finish(figure)
        self.figure, self.alt = figure, alt
        self.png = png(render(figure))

    def html(self) -> str:
        """An image element, for a widget to show."""
        source = f"data:image/png;base64,{b64encode(self.png).decode()}"
        alt = escape(running.alt_text(self.alt))
        return f'<img src="{source}" alt="{alt}" style="max-width:100%">'

    def __repr__(self) -> str:
        return f"Picture: {self.alt}"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        return bundle(self.png, self.alt, repr(self))


def bundle(still: bytes, alt: str, text: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The data and metadata of a notebook output that holds a picture."""
    data = {"image/png": b64encode(still).decode(), "text/plain": text}
    return data, {"image/png": {"alt": running.alt_text(alt)}}


def pixels(figure: Figure) -> Image.Image:
    """A copy of what is on the figure's canvas now."""
    canvas: Any = figure.canvas
    return Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")


def render(figure: Figure) -> Image.Image:
    """Draw the whole figure."""
    figure.canvas.draw()
    return pixels(figure)


def with_footer(image: Image.Image, caption: str, small_print: str) -> Image.Image:
    """The image with a caption and grey lines below it."""
    lines = [(line, style.BLACK) for line in textwrap.wrap(caption, 100)]
    for sentence in small_print.splitlines():
        lines += [(line, "#595959") for line in textwrap.wrap(sentence, 100)]
    footer = style.figure(0.19 * len(lines) + 0.1)
    for row, (line, colour) in enumerate(lines):
        height = 1 - (row + 0.9) / (len(lines) + 0.5)
        footer.text(0.01, height, line, color=colour, size=9.5, parse_math=False)
    fonts.provide(footer.texts)
    strip = render(footer)
    both = Image.new("RGB", (image.width, image.height + strip.height), "white")
    both.paste(image)
    both.paste(strip, (0, image.height))
    return both


def png(image: Image.Image) -> bytes:
    """The image, for storing in a notebook."""
    buffer = io.BytesIO()
    image.save(buffer, "png")
    return buffer.getvalue()


def quick_png(image: Image.Image) -> bytes:
    """An RGB image, for a moving slider.

    Pillow always tries several filters on each row. That is most of a frame's time, and a plot
    comes out no smaller.
    """

    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    rows = image.tobytes("raw", "RGB", 3 * image.width + 1)  # each padded with a zero: "no filter"
    header = struct.pack(">IIBBBBB", *image.size, 8, 2, 0, 0, 0)
    parts = b"IHDR" + header, b"IDAT" + zlib.compress(b"\0" + rows[:-1], 1), b"IEND"
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, parts))
