"""One persistent figure that redraws only what a slider changes."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import Collection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.text import Text
from matplotlib.transforms import Bbox
from PIL import Image

from pckv_lib.classroom.widgets import fonts, picture, style

Draw = Callable[..., str | None]
Scene = Callable[[Figure], Draw]


class Stage:
    """Draws a scene's frames over a cached background.

    `scene(fig)` sets up axes and whatever never moves, and returns `draw`. Each `draw(**values)`
    plots one frame, which is removed before the next, and may set titles. If it also changes the
    background (limits, labels, ticks or the legend), the frame is still right, but slower. Limits
    that are left open hold the first frame, and widen for a frame that needs more room.
    """

    def __init__(self, scene: Scene, height: float = style.HEIGHT) -> None:
        self.figure = style.figure(height)
        self.draw = scene(self.figure)
        if not callable(self.draw):
            raise TypeError(f"scene must end with `return draw`, but it returned {self.draw!r}")
        self._axes = list(self.figure.axes)
        self._fixed = set(self._artists())
        self._containers = [list(ax.containers) for ax in self._axes]
        self._places = {
            ax: ax.get_position(original=True) for ax in self._axes if ax.get_in_layout()
        }
        self._titles = {title: title.get_text() for title in self._all_titles()}
        self._reach: dict[Axes, Bbox] = {}  # of the first frame's data
        self._legend: Any = None
        self._background: Any = None
        self._background_of: Any = None
        self.full_redraws = 0

    def frame(self, values: dict[str, Any]) -> tuple[Image.Image, str]:
        """The picture and the caption for these control values."""
        self._clear()
        with _no_pyplot():
            caption = self.draw(**values)
        if self.figure.axes != self._axes:
            raise ValueError("draw must not add axes or colour bars: make them in the scene")
        self._reach = self._reach or {ax: ax.dataLim.frozen() for ax in self._axes}
        moving = sorted(self._moving(), key=lambda artist: artist.get_zorder())
        titles = [t for t in self._all_titles() if t.get_text() != self._titles.get(t, "")]
        fonts.provide([*moving, *titles], self.figure)
        canvas: Any = self.figure.canvas
        blank = [title for title, text in self._titles.items() if not text]  # set_title marks all
        stale = any(part.stale for part in self._fixed.difference(titles, blank))
        if stale or self._describe(titles) != self._background_of:
            self._redraw_background(moving, titles)
        canvas.restore_region(self._background)
        for artist in (*moving, *titles):
            artist.draw(canvas.get_renderer())
        return picture.pixels(self.figure), caption if isinstance(caption, str) else ""

    def _artists(self) -> list[Artist]:
        return [*self.figure.texts, *(child for ax in self._axes for child in ax.get_children())]

    def _moving(self) -> list[Artist]:
        """What `draw` has plotted. Headings, and the parts that `ax.clear()` renews, are not."""
        plotted: set[Artist | None] = {
            text for text in self.figure.texts if text.get_text() not in self._headings()
        }
        for ax in self._axes:
            plotted.update(ax.lines, ax.patches, ax.collections, ax.texts, ax.images, ax.tables)
            plotted.update(ax.artists, ax.child_axes, [ax.get_legend()])
        plotted -= self._fixed
        return [artist for artist in self._artists() if artist in plotted]

    def _all_titles(self) -> list[Text]:
        """Each panel's left, centre and right title."""
        texts = ((ax, part) for ax in self._axes for part in ax.get_children())
        return [text for ax, text in texts if isinstance(text, Text) and text not in ax.texts]

    def _headings(self) -> list[str]:
        return [
            self.figure.get_suptitle(),
            self.figure.get_supxlabel(),
            self.figure.get_supylabel(),
        ]

    def _clear(self) -> None:
        for artist in self._moving():
            artist.remove()
        for ax, containers in zip(self._axes, self._containers, strict=True):
            ax.containers[:] = containers
            ax.set_prop_cycle(None)
        for ax, reach in self._reach.items():
            ax.dataLim.set(reach.frozen())

    def _describe(self, titles: list[Text]) -> Any:
        """What the background depends on, besides the fixed artists."""
        limits = [(ax.get_xlim(), ax.get_ylim()) for ax in self._axes]
        room = [(title, title.get_text().count("\n"), title.get_fontsize()) for title in titles]
        entries = style.labelled(self.figure).items()
        legend = [(label, str(_colour(handle))) for label, handle in entries]
        return limits, room, self._headings(), legend

    def _redraw_background(self, moving: list[Artist], titles: list[Text]) -> None:
        if self._legend is not None:
            self._legend.remove()
        for ax, place in self._places.items():  # the layout must not depend on earlier frames
            ax.set_position(place)
            ax.set_in_layout(True)
        self._legend = style.finish(self.figure)
        shown = [artist for artist in moving if artist.get_visible()]
        for artist in shown:
            artist.set_visible(False)
        alphas = {title: title.get_alpha() for title in titles}
        for title in titles:
            title.set_alpha(0)  # unseen, but the layout leaves room for it
        canvas: Any = self.figure.canvas
        canvas.draw()
        self._background = canvas.copy_from_bbox(self.figure.bbox)
        self._background_of = self._describe(titles)
        for title, alpha in alphas.items():
            title.set_alpha(alpha)
        for artist in shown:
            artist.set_visible(True)
        for artist in self._fixed:
            artist.stale = False
        self.full_redraws += 1


@contextmanager
def _no_pyplot() -> Iterator[None]:
    """`plt.plot` would draw on a figure of its own, and leave the explorer blank."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    before = set(pyplot.get_fignums()) if pyplot else set()
    yield
    if pyplot and (strays := set(pyplot.get_fignums()) - before):
        for number in strays:
            pyplot.close(number)
        raise ValueError(
            "draw must use the scene's axes, not pyplot: write ax.plot(...) for plt.plot(...), "
            "and ax.set_title(...) for plt.title(...)"
        )


def _colour(handle: Any) -> Any:
    first = handle[0] if isinstance(handle, tuple) and handle else handle  # bars and error bars
    if isinstance(first, Collection):
        return first.get_facecolor()[:1], first.get_edgecolor()[:1]
    if isinstance(first, Patch):
        return first.get_facecolor(), first.get_edgecolor()
    return first.get_color() if isinstance(first, Line2D) else None
