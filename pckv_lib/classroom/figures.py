"""How a lesson's figures.py is written. `lesson07`, for one, is that file of lesson 7.

A figure is a function that is handed a blank panel for each argument before its `/`. The first
paragraph of its docstring is its alt text. The decorators take the keywords of `subplots`.
An argument named after a control says where that control opens, and must be one of its stops.
"""

import inspect
import re
from collections.abc import Callable
from functools import partial, wraps
from types import ModuleType
from typing import Any, TypeVar

from matplotlib.figure import Figure

from pckv_lib.classroom.course import folders
from pckv_lib.classroom.widgets import style
from pckv_lib.classroom.widgets.explorer import Explorer
from pckv_lib.classroom.widgets.picture import Picture
from pckv_lib.classroom.widgets.stage import Draw as Draw

Shown = TypeVar("Shown", Explorer, Picture)


def _decorator(
    kind: type[Shown], height: float = style.HEIGHT, nrows: int = 1, **layout: Any
) -> Callable[[Callable[..., Any]], Callable[..., Shown]]:
    def decorate(paint: Callable[..., Any]) -> Callable[..., Shown]:
        every = inspect.signature(paint).parameters.values()
        own = [argument for argument in every if argument.kind != argument.POSITIONAL_ONLY]
        alt = " ".join(str(inspect.getdoc(paint)).split("\n\n")[0].split())

        @wraps(paint)
        def make(*args: Any, **keywords: Any) -> Any:
            def scene(fig: Figure) -> Any:
                fig.subplots(nrows, (len(every) - len(own)) // nrows, **layout)
                return paint(*fig.axes, *args, **keywords)

            if kind is Explorer:
                return Explorer(scene, alt, height=height)
            more = scene(fig := style.figure(height))
            return Picture(fig, f"{alt} {more or ''}".strip())

        vars(make)["__signature__"] = inspect.Signature(own, return_annotation=kind)
        return make

    return decorate


explorer = partial(_decorator, Explorer)  # it returns `draw`, with the controls as defaults
still = partial(_decorator, Picture)  # it may return more alt text


def __getattr__(name: str) -> ModuleType:
    lesson = re.fullmatch(r"lesson(\d\d)", name)
    if lesson and (figures := folders.module(int(lesson[1]), "figures")):
        return figures
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
