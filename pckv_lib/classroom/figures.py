"""How a lesson's figures.py is written. `lesson07`, for one, is that file of lesson 7.

A figure is a function that is handed a blank panel for each argument before its `/`. The first
paragraph of its docstring is its alt text. The decorators take the keywords of `subplots`.
An argument named after a control says where that control opens, and must be one of its stops.
"""

import inspect
import re
import sys
from collections.abc import Callable
from functools import partial, wraps
from importlib import util
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeVar

from pckv_lib.classroom.course import folders

# A lesson's set-up cell imports this module, and should not wait for matplotlib.
if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from pckv_lib.classroom.widgets.explorer import Explorer
    from pckv_lib.classroom.widgets.picture import Picture

Draw = Callable[..., str | None]
Shown = TypeVar("Shown")
Decorator = Callable[[Callable[..., Any]], Callable[..., Shown]]


def explorer(**layout: Any) -> "Decorator[Explorer]":
    """For a function that returns `draw`, with the controls as its defaults."""
    from pckv_lib.classroom.widgets.explorer import Explorer

    return _decorator(Explorer, Explorer, **layout)


def still(**layout: Any) -> "Decorator[Picture]":
    """For a function that draws once. It may return more alt text."""
    from pckv_lib.classroom.widgets import style
    from pckv_lib.classroom.widgets.picture import Picture

    def show(scene: Callable[..., Any], alt: str, height: float = style.HEIGHT) -> Picture:
        more = scene(fig := style.figure(height))
        return Picture(fig, f"{alt} {more or ''}".strip())

    return _decorator(Picture, show, **layout)


def _decorator(
    kind: type[Shown], show: Callable[..., Shown], nrows: int = 1, **layout: Any
) -> Decorator[Shown]:
    if "height" in layout:
        show = partial(show, height=layout.pop("height"))

    def decorate(paint: Callable[..., Any]) -> Callable[..., Shown]:
        every = inspect.signature(paint).parameters.values()
        own = [argument for argument in every if argument.kind != argument.POSITIONAL_ONLY]
        alt = " ".join(str(inspect.getdoc(paint)).split("\n\n")[0].split())

        @wraps(paint)
        def make(*args: Any, **keywords: Any) -> Any:
            def scene(fig: "Figure") -> Any:
                fig.subplots(nrows, (len(every) - len(own)) // nrows, **layout)
                return paint(*fig.axes, *args, **keywords)

            return show(scene, alt)

        vars(make)["__signature__"] = inspect.Signature(own, return_annotation=kind)
        return make

    return decorate


def __getattr__(name: str) -> ModuleType:
    """A lesson's figures, which are loaded when the first is asked for."""
    lesson = re.fullmatch(r"lesson(\d\d)", name)
    if not (lesson and (folders.folder(int(lesson[1])) / "figures.py").exists()):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    full = f"pckv_lib.lessons.{name}.figures"
    if full not in sys.modules:
        spec: Any = util.find_spec(full)
        spec.loader = util.LazyLoader(spec.loader)
        sys.modules[full] = util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[full])
    return sys.modules[full]
