"""The widget that every lesson shares: controls above a picture that follows them."""

import inspect
import os
import sysconfig
import threading
import traceback
from base64 import b64encode
from typing import Any

import ipywidgets as widgets
from traitlets import Unicode

from pckv_lib import _display as display
from pckv_lib.classroom import reopening
from pckv_lib.classroom.course import running
from pckv_lib.classroom.widgets import picture, style
from pckv_lib.classroom.widgets.controls import control_for, readout, stops, with_readout
from pckv_lib.classroom.widgets.stage import Scene, Stage


class _Image(widgets.Image):
    """An image whose tooltip serves as its alt text. The front end needs a description for that."""

    description = Unicode("").tag(sync=True)


def _cause(error: Exception) -> str:
    """The error, under the last lines that led to it, other than those of installed libraries."""
    libraries = (
        sysconfig.get_path("stdlib"),
        sysconfig.get_path("purelib"),
        os.path.dirname(__file__),
    )
    lines = [
        f"{step.name}, line {step.lineno}: {step.line}\n"
        for step in traceback.extract_tb(error.__traceback__)
        if not step.filename.startswith(libraries)
    ]
    return "".join(lines[-3:] + traceback.format_exception_only(error))


class Explorer:
    """A live picture. Each keyword names an argument of `draw`, and gives its control or values.

    >>> def scene(fig):  # runs once
    ...     ax = fig.subplots()
    ...     ax.set(xlim=(-5, 5), ylim=(0, 1), xlabel="noise", ylabel="density")
    ...     x = np.linspace(-5, 5, 201)
    ...     def draw(epsilon):  # runs at each move
    ...         ax.plot(x, epsilon / 2 * np.exp(-epsilon * abs(x)))
    ...         return f"The scale is {1 / epsilon:g}."  # an optional caption
    ...     return draw
    >>> pk.Explorer(scene, alt="The Laplace density.", epsilon=[0.5, 1, 2]).set(epsilon=2)
    Explorer: The Laplace density. [epsilon = 2] The scale is 0.5.

    Values are a list, or a range `(low, high, step)` as in ipywidgets. With no keywords, the
    controls are the widgets that `draw` has as defaults. The cell's output also stores a still
    picture, for readers with no kernel.
    """

    def __init__(
        self, scene: Scene, alt: str = "", *, height: float = style.HEIGHT, **controls: Any
    ) -> None:
        if controls.keys() & inspect.signature(scene).parameters.keys():
            raise TypeError(
                "Explorer takes scene(fig), which makes the axes and returns "
                f"draw({', '.join(controls)}). help(pk.Explorer) has an example."
            )
        self.scene, self.alt = scene, alt
        self.stage = Stage(scene, height)
        if not controls:
            arguments = inspect.signature(self.stage.draw).parameters.values()
            controls = {
                a.name: a.default for a in arguments if isinstance(a.default, widgets.ValueWidget)
            }
        self.controls = {name: control_for(name, given) for name, given in controls.items()}
        self.caption = ""
        self.error: Exception | None = None
        self._lock = threading.RLock()  # some kernels run callbacks on other threads
        self._image = _Image(
            format="url",  # a browser shows a data URL sooner than bytes, which it must fetch back
            tooltip=running.alt_text(alt),
            layout={"width": "100%", "max_width": "800px"},
        )
        self._words = widgets.HTML(layout={"max_width": "800px", "min_height": "3em"})
        self._refresh()
        self._raise_error()
        for control in self.controls.values():
            control.observe(self._refresh, "value")  # before the readouts, which would delay it
        panel = widgets.Box(
            [with_readout(control) for control in self.controls.values()],
            layout={"flex_flow": "row wrap", "max_width": "800px"},
        )
        self.widget = widgets.VBox([panel, self._image, self._words])
        self.widget.add_class("pckv-explorer")

    @property
    def values(self) -> dict[str, Any]:
        """Where the controls stand."""
        return {name: control.value for name, control in self.controls.items()}

    @property
    def png(self) -> bytes:
        """The picture now on screen."""
        return picture.quick_png(self._pixels)

    def set(self, **values: Any) -> "Explorer":
        """Move controls from code. An error in drawing is raised, as well as shown."""
        if unknown := values.keys() - self.controls.keys():
            raise ValueError(f"no control named {min(unknown)!r}; there are {list(self.controls)}")
        for name, value in values.items():
            allowed = [stop for _, stop in stops(self.controls[name])]
            if allowed and value not in allowed:
                raise ValueError(f"{name} must be one of {allowed}, got {value!r}")
            self.controls[name].value = value
        self._raise_error()
        return self

    def still(self, **values: Any) -> bytes:
        """The picture and its caption at these settings, as a PNG. No control is left moved."""
        before = self.values
        try:
            self.set(**values)
            small_print = f"At {self._settings()}."
            return picture.png(picture.with_footer(self._pixels, self.caption, small_print))
        finally:
            self.set(**before)

    def _raise_error(self) -> None:
        if self.error is not None:
            raise self.error

    def _refresh(self, _change: Any = None) -> None:
        with self._lock:  # values are read inside, so the last callback draws the latest ones
            try:
                self._pixels, self.caption = self.stage.frame(self.values)
            except Exception as error:  # ipywidgets would hide it in the log console
                self.error = error
                failed = f"The picture is out of date: drawing failed at {self._settings()}."
                self._say(f"<b>{display.text(failed)}</b><pre>{display.text(_cause(error))}</pre>")
            else:
                self.error = None
                self._image.value = b"data:image/png;base64," + b64encode(self.png)
                self._say(display.text(self.caption))

    def _say(self, html: str) -> None:
        self._words.value = f'<div role="status" style="line-height:1.4">{html}</div>'

    def _settings(self) -> str:
        return ", ".join(
            f"{control.description or name} = {readout(control)}"
            for name, control in self.controls.items()
        )

    def __repr__(self) -> str:
        return f"Explorer: {self.alt} [{self._settings()}] {self.caption}".strip()

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        small_print = f"Still picture at {self._settings()}.\nFor the sliders, {reopening.STEP}."
        still = picture.png(picture.with_footer(self._pixels, self.caption, small_print))
        data, metadata = picture.bundle(still, f"{self.alt} {self.caption}".strip(), repr(self))
        return data | reopening.view(self.widget), metadata
