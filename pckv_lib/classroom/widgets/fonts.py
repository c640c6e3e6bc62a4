"""Chinese, Japanese and Korean text in plots. matplotlib's own font has none of it."""

import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text

ADVICE = (
    "To draw these labels, install a CJK font such as Noto Sans CJK (Debian, Ubuntu: "
    "apt install fonts-noto-cjk), and restart the kernel."
)
_CJK = re.compile("[\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]")


def handled(text: str) -> bool:
    """Whether each letter is in matplotlib's own font, or is one that `provide` sees to."""
    font = font_manager.get_font(font_manager.findfont(font_manager.FontProperties()))
    return all(font.get_char_index(ord(letter)) for letter in _CJK.sub("", text))


def provide(parts: Iterable[Artist], fig: Figure | None = None) -> None:
    """Give each text in these parts a font with its letters, or say on `fig` what to install."""
    for text in (text for part in parts for text in part.findobj(Text)):
        wanted = set(map(ord, _CJK.findall(text.get_text())))
        for family, letters in _installed() if wanted else ():
            if wanted & letters:
                text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), family])))
                wanted -= letters
        if wanted:
            warnings.filterwarnings("ignore", r"Glyph \d+ .* missing from")  # one for each letter
            if fig and all(note.get_text() != ADVICE for note in fig.texts):
                _advise(fig)


def _advise(fig: Figure) -> None:
    box = {"facecolor": "#fff3cd", "edgecolor": "none", "pad": 2}
    fig.text(0.5, 0.995, ADVICE, ha="center", va="top", size=8, bbox=box)
    if isinstance(layout := fig.get_layout_engine(), ConstrainedLayoutEngine):
        layout.set(rect=(0, 0, 1, 1 - 0.2 / fig.get_figheight()))


@cache
def _installed() -> list[tuple[str, set[int]]]:
    """The CJK families and their letters. matplotlib's own list misses newly installed fonts."""
    found = {}
    for path in sorted(font_manager.findSystemFonts()):
        with suppress(OSError, RuntimeError):  # a file that FreeType cannot read or scale
            font = font_manager.get_font(path)
            if any(font.get_char_index(ord(letter)) for letter in "中あ한"):
                font_manager.fontManager.addfont(path)
                found[font.family_name] = set(font.get_charmap())
    usable = [
        font for font in found.items() if "lastresort" not in font[0].lower().replace(" ", "")
    ]
    return sorted(usable, key=lambda font: not re.search("Sans|Hei|PingFang", font[0]))
