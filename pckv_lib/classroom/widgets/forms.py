"""A form in a notebook: what its output stores, and how it outlasts a second run of its cell."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets
from IPython import get_ipython

from pckv_lib.classroom import reopening
from pckv_lib.classroom.widgets import picture, style

_FORMS: dict[tuple[Any, ...], "Form"] = {}
_CALLS: Counter[str] = Counter()


@dataclass(frozen=True, repr=False)
class Form:
    """A widget that leaves nothing typed in it in the saved output, only a picture of its parts."""

    widget: widgets.VBox
    description: str
    parts: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"[{self.description} To use it, {reopening.STEP}.]"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        fig = style.figure(0.5)
        frame = {"boxstyle": "square,pad=0.5", "facecolor": "#eeeeee", "edgecolor": style.LIGHT}
        for column, part in enumerate(self.parts):
            fig.text(0.02 + column / 8, 0.4, f"{part:^12}", color="#595959", bbox=frame)
        small_print = f"Still picture. To use the form, {reopening.STEP}."
        still = picture.with_footer(picture.render(fig), self.description, small_print)
        alt = f"{self.description} {small_print}"
        data, metadata = picture.bundle(picture.png(still), alt, repr(self))
        return data | reopening.view(self.widget), metadata


def kept(make: Callable[[float], Form], epsilon: float) -> Form:
    """`make(epsilon)`, or the form that this call gave when its notebook cell last ran."""
    request = getattr(get_ipython(), "parent_header", {})
    cell = request.get("metadata", {}).get("cellId")
    if cell is None:
        return make(epsilon)
    run = request["header"]["msg_id"]
    _CALLS[run] += 1  # one cell may make several forms
    key = cell, _CALLS[run], make, epsilon
    if key not in _FORMS:
        _FORMS[key] = make(epsilon)
    return _FORMS[key]
