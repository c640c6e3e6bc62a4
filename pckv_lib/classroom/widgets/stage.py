"""One persistent figure that redraws only what a slider changes."""

from collections.abc import Callable
from typing import Any

from matplotlib.artist import Artist
from matplotlib.collections import Collection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from PIL import Image

from pckv_lib.classroom.widgets import fonts, picture, style

Draw = Callable[..., str | None]
Scene = Callable[[Figure], Draw]


class Stage:
    """Draws a scene's frames over a cached background.

    `scene(fig)` sets up axes and whatever never moves, and returns `draw`. Each `draw(**values)`
    plots one frame, which is removed before the next. If it also changes the background (limits,
    titles, ticks or legend labels), the frame is still right, but several times slower.
    """

    def __init__(self, scene: Scene, height: float = style.HEIGHT) -> None:
        self.figure = style.figure(height)
        self.draw = scene(self.figure)
        if not callable(self.draw):
            raise TypeError(f"scene must return the function that draws, got {self.draw!r}")
        self._axes = list(self.figure.axes)
        self._fixed = set(self._artists())
        self._containers = [list(ax.containers) for ax in self._axes]
        self._places = {
            ax: ax.get_position(original=True) for ax in self._axes if ax.get_in_layout()
        }
        self._legend: Any = None
        self._background: Any = None
        self._background_of: Any = None
        self.full_redraws = 0

    def frame(self, values: dict[str, Any]) -> tuple[Image.Image, str]:
        """The picture and the caption for these control values."""
        self._clear()
        caption = self.draw(**values)
        if self.figure.axes != self._axes:
            raise ValueError("draw must not add axes or colour bars: make them in the scene")
        fonts.provide(self._moving(), self.figure)
        moving = sorted(self._moving(), key=lambda artist: artist.get_zorder())
        canvas: Any = self.figure.canvas
        if self._describe() != self._background_of or any(part.stale for part in self._fixed):
            self._redraw_background(moving)
        canvas.restore_region(self._background)
        for artist in moving:
            artist.draw(canvas.get_renderer())
        return picture.pixels(self.figure), caption if isinstance(caption, str) else ""

    def _artists(self) -> list[Artist]:
        return [*self.figure.texts, *(child for ax in self._axes for child in ax.get_children())]

    def _moving(self) -> list[Artist]:
        return [artist for artist in self._artists() if artist not in self._fixed]

    def _clear(self) -> None:
        for artist in self._moving():
            artist.remove()
        for ax, containers in zip(self._axes, self._containers, strict=True):
            ax.containers[:] = containers
            ax.set_prop_cycle(None)

    def _describe(self) -> Any:
        """What the background depends on, besides the fixed artists."""
        limits = [(ax.get_xlim(), ax.get_ylim()) for ax in self._axes]
        entries = style.labelled(self.figure).items()
        return limits, [(label, str(_colour(handle))) for label, handle in entries]

    def _redraw_background(self, moving: list[Artist]) -> None:
        if self._legend is not None:
            self._legend.remove()
        for ax, place in self._places.items():  # the layout must not depend on earlier frames
            ax.set_position(place)
            ax.set_in_layout(True)
        self._legend = style.finish(self.figure)
        for ax in self._axes:
            ax.set_autoscale_on(False)  # limits that the scene left open follow the first frame
        shown = [artist for artist in moving if artist.get_visible()]
        for artist in shown:
            artist.set_visible(False)
        canvas: Any = self.figure.canvas
        canvas.draw()
        self._background = canvas.copy_from_bbox(self.figure.bbox)
        self._background_of = self._describe()
        for artist in shown:
            artist.set_visible(True)
        for artist in self._fixed:
            artist.stale = False
        self.full_redraws += 1


def _colour(handle: Any) -> Any:
    first = handle[0] if isinstance(handle, tuple) and handle else handle  # bars and error bars
    if isinstance(first, Collection):
        return first.get_facecolor()[:1], first.get_edgecolor()[:1]
    if isinstance(first, Patch):
        return first.get_facecolor(), first.get_edgecolor()
    return first.get_color() if isinstance(first, Line2D) else None
