"""The upload control: choose a file of pairs, and see PCKV against its truth."""

import ast
import io
import re
import warnings
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import ipywidgets as widgets
from traitlets import List

from pckv_lib import _display as display
from pckv_lib.classroom import reopening
from pckv_lib.classroom.widgets.comparison import compare
from pckv_lib.classroom.widgets.explorer import Explorer
from pckv_lib.data import datasets
from pckv_lib.data.kvdata import KVData
from pckv_lib.data.reading import read_pairs

__all__ = ["Upload"]

_HINTS = {
    "value_range": "lowest and highest, such as 1, 5",
    **dict.fromkeys(("user", "key", "value"), "a column's name, or position from 0"),
    "duplicates": "mean, first or last",
    "key_domain": "such as apple, pear, plum",
    "n_users": "counting those who hold nothing",
    "sep": r"such as ; or \t",
    "decimal": ". or ,",
    "encoding": "such as cp1252",
    "header": "True or False",
    "skip": "lines to pass over at the top",
    "sheet": "a sheet's name, or position from 0",
}
_MAX_MESSAGE = 10 * 2**20 - 2**12  # Jupyter's limit, less room for what travels with the file


class _Herald(widgets.Label):
    """Tells the kernel the name and size of a chosen file, ahead of the file itself.

    Jupyter's server hangs up on a message above its limit, so the kernel never hears of a large
    file. The browser copies the button's value here and sends it as JSON, which omits the bytes.
    """

    files: Any = List().tag(sync=True)

    def __init__(self, button: widgets.FileUpload, announce: Callable[[Any], None]) -> None:
        super().__init__(layout={"display": "none"})
        self.link = widgets.jsdlink((button, "value"), (self, "files"))
        self.observe(announce, "files")


class Upload:
    """A file chooser above an explorer, with a box for the range of the values.

    A box for any other argument of `pk.read_pairs` appears when the reader asks for it.

    It opens on the diagnoses data. `data` is the KVData on show, or None while `error` holds the
    reader's refusal. The button refuses a file above 10 MB, which goes in through JupyterLab's file
    browser instead, with its name in the box beside the button. A new file empties the boxes.
    """

    def __init__(self) -> None:
        self.path = widgets.Text(
            placeholder="or, above 10 MB, drag it into the file browser and type its name here",
            continuous_update=False,
            layout={"width": "560px", "max_width": "98%"},
        )
        self.fields = {"value_range": self._field("value_range")}
        self.status, self.table = widgets.HTML(), widgets.HTML()
        self.data: KVData | None = None
        self.explorer: Explorer | None = None
        self.error: Exception | None = None
        self._file: tuple[str, bytes] | None = None
        self._settings: dict[str, Any] = {"epsilon": 2.0}
        self._named = False
        wrapped = {"flex_flow": "row wrap"}
        self._boxes = widgets.Box(list(self.fields.values()), layout=wrapped)
        self._view = widgets.VBox()
        self._top = widgets.Box(layout=wrapped)
        self._new_button()
        parts = [self._top, self.status, self._boxes, self._view]
        self.widget = widgets.VBox(parts, layout={"max_width": "810px"})
        self.widget.add_class("pckv-upload")
        self._load()
        if self.error:
            raise self.error
        self.path.observe(self._new_file, "value")

    @property
    def arguments(self) -> dict[str, Any]:
        """What the boxes pass to `pk.read_pairs`."""
        return {name: _parsed(name, box.value) for name, box in self.fields.items() if box.value}

    def _field(self, name: str) -> widgets.Text:
        field = widgets.Text(
            description=f"{name}=",
            placeholder=_HINTS[name],
            continuous_update=False,
            style={"description_width": "105px"},
            layout={"width": "390px", "max_width": "98%"},
        )
        field.observe(self._load, "value")
        return field

    def _offer(self, message: str) -> None:
        """Show the range, the boxes in use, and one for each argument that the message names."""
        asked = {"value_range", *self.arguments, *re.findall(r"(\w+)=", message)}
        self.fields = {
            name: self.fields.get(name) or self._field(name) for name in _HINTS if name in asked
        }
        self._boxes.children = tuple(self.fields.values())

    def _new_button(self) -> None:
        self.chooser = widgets.FileUpload(description="Choose a file", layout={"width": "190px"})
        self.chooser.observe(self._chosen, "value")
        self._top.children = (self.chooser, self.path, _Herald(self.chooser, self._announced))

    def _announced(self, change: Any) -> None:
        name, size = next(((file["name"], file["size"]) for file in change["new"]), ("", 0))
        if size > _MAX_MESSAGE:
            self._close_explorer()
            self._new_button()  # the old one waits for ever for an answer to its lost message
            self.data, self.error = None, ValueError(f"{name} is too large for the button")
            self._say(
                f"{name} was not read: it has {size / 2**20:,.1f} MB, and the button takes files "
                "under 10 MB.",
                "Drag it into JupyterLab's file browser, beside this notebook, then type its name "
                "in the box above and press Enter.",
            )

    def _chosen(self, change: Any) -> None:
        for file in change["new"]:
            self._file = file["name"], bytes(file["content"])
            if self.path.value:
                self.path.value = ""  # which loads
            else:
                self._new_file()

    def _new_file(self, _change: Any = None) -> None:
        """Read it afresh: what the boxes said of an earlier file would distort this one."""
        self._close_explorer()
        self._settings.pop("padding", None)
        if self._named:
            self.fields = {}
        self._named = True
        self._load()

    def _load(self, _change: Any = None) -> None:
        path = self.path.value.strip()
        name = path or (self._file[0] if self._file else "")
        self._say(f"Reading {name} …")
        self._close_explorer()
        try:
            source = io.BytesIO(self._file[1]) if self._file and not path else path
            data = read_pairs(source, **self.arguments) if name else datasets.diagnoses()
            self.explorer = compare(data, self._settings["epsilon"], self._show_table)
        except Exception as error:  # ipywidgets would hide it in the log console
            self.data, self.error = None, error
            cause = getattr(error, "strerror", None) or str(error)
            advice = ["Type it into its box below, and press Enter."] if "=" in cause else []
            self._say(f"Could not read {name}:", cause, *advice)
            self._offer(cause)
        else:
            for control, value in self._settings.items():
                with suppress(ValueError):  # such as a padding that these sets do not offer
                    self.explorer.set(**{control: value})
            self.data, self.error = data, None
            title = name or "Until you choose a file: the diagnoses data"
            self._say(title, f"{data!r}.", *data.notes)
            self._offer(" ".join(data.notes))
            self._view.children = (self.explorer.widget, self.table)

    def _close_explorer(self) -> None:
        self._view.children = ()
        if self.explorer:
            self._settings = self.explorer.values
            _close(self.explorer.widget)  # else the kernel would keep every earlier file alive
        self.explorer = None

    def _show_table(self, html: str) -> None:
        self.table.value = f'<div class="jp-RenderedHTMLCommon">{html}</div>'

    def _say(self, headline: str, *lines: str) -> None:
        body = "".join(f"<div>{display.text(line)}</div>" for line in lines)
        self.status.value = (
            '<div role="status" style="line-height:1.4;margin:6px 0">'
            f"<b>{display.text(headline)}</b>{body}</div>"
        )

    def __repr__(self) -> str:
        return f"Upload: {self.error or self.data!r}"

    def _repr_mimebundle_(self, **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        still, metadata = self.explorer._repr_mimebundle_() if self.explorer else ({}, {})
        words = repr(self) if still else f"{self!r}. To use it, {reopening.STEP}."
        return still | reopening.view(self.widget) | {"text/plain": words}, metadata


def _parsed(name: str, typed: str) -> Any:
    """A box's text as the Python literal that it spells, or else as the text itself."""
    if name == "key_domain" and not typed.lstrip().startswith("["):
        return [key.strip() for key in typed.split(",")]
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.literal_eval(typed.strip())
    except (SyntaxError, ValueError):
        return typed.replace(r"\t", "\t") if name == "sep" else typed.strip()


def _close(widget: widgets.Widget) -> None:
    for child in getattr(widget, "children", ()):
        _close(child)
    widget.close()
