"""Controls for explorers. Sliders stop on round values, so the text can name a setting."""

import math
import re
import warnings
from collections.abc import Iterable, Mapping
from fractions import Fraction
from numbers import Integral, Real
from typing import Any

import ipywidgets as widgets

_EPSILONS = (
    *(0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9),
    *(1.0, 1.1, 1.25, 1.5, 1.75, 2.0, 2.5, 3.0, 3.5, 4.0, 4.5, 5.0, 6.0, 7.0, 8.0, 10.0),
)
_LABEL = {"description_width": "130px"}
_WORDS = {"billion": 10**9, "million": 10**6}
_MOST_STOPS = 10_000


def control_for(name: str, given: Any) -> widgets.ValueWidget:
    """The control that an explorer's keyword asks for: itself, or a slider over its values."""
    if isinstance(given, widgets.ValueWidget):
        return given
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise TypeError(
            f"{name} must be a list of values, a range (low, high, step) or a widget, got {given!r}"
        )
    short = isinstance(given, tuple) and len(given) in (2, 3)
    if short and all(isinstance(part, Real) and not isinstance(part, bool) for part in given):
        given = _range_or_values(name, tuple(given))
    return slider(name, given)


def _range_or_values(name: str, given: tuple[Any, ...]) -> Iterable[Any]:
    """ipywidgets reads two or three numbers as a range, but (0.5, 1, 2) can only be values."""
    low, high, step = (*given, math.nan)[:3]
    fits, rising = 0 < step <= high - low, low < high < step
    if fits and not rising:
        if not (high - low) / step <= _MOST_STOPS:
            raise ValueError(f"{name} must have at most {_MOST_STOPS:,} steps, got {given!r}")
        kind = int if all(isinstance(part, Integral) for part in given) else float
        start, end, stride = (Fraction(str(part)) for part in given)  # so that 3 × 0.1 is 0.3
        return [kind(start + i * stride) for i in range((end - start) // stride + 1)]
    if fits or not rising:
        warnings.warn(
            f"{name}={given!r} gives a slider with only these {len(given)} values. Write "
            f"{list(given)} if you mean that, or else list the values of the range, as np.arange "
            "does.",
            stacklevel=4,
        )
    return given


def slider(label: str, values: Iterable[Any], value: Any = None) -> widgets.SelectionSlider:
    """A slider over `values`, starting at `value` or in the middle."""
    steps = list(values)
    if not steps or (value is not None and value not in steps):
        raise ValueError(f"the slider {label!r} must start on one of {steps}, got {value!r}")
    return widgets.SelectionSlider(
        description=label,
        options=[(shown(stop), stop) for stop in steps],
        value=steps[len(steps) // 2] if value is None else value,
        continuous_update=True,
        style=_LABEL,
        layout={"width": "385px"},
    )


def epsilon(
    value: float = 1.0, low: float = 0.1, high: float = 6.0, label: str = "ε"
) -> widgets.SelectionSlider:
    """The ε slider, with finer steps at the small end."""
    steps = {stop for stop in _EPSILONS if low <= stop <= high} | {low, float(value), high}
    return slider(label, sorted(steps), value)


def count(label: str, value: int, low: int, high: int) -> widgets.SelectionSlider:
    """A slider over 1, 2, 5, 10, 20, 50, … for numbers of users, keys or trials."""
    steps = {digit * 10**power for digit in (1, 2, 5) for power in range(13)} | {low, value, high}
    return slider(label, sorted(stop for stop in steps if low <= stop <= high), value)


def choice(label: str, options: Iterable[str] | Mapping[str, Any]) -> widgets.Dropdown:
    """A menu that starts on its first option. A mapping gives each name a value."""
    items = list(options.items() if isinstance(options, Mapping) else options)
    return widgets.Dropdown(
        description=label, options=items, style=_LABEL, layout={"width": "385px"}
    )


def with_readout(control: widgets.ValueWidget) -> widgets.Widget:
    """A slider beside a box that shows its value, and moves it to the stop nearest a typed one.

    A SelectionSlider's own readout accepts typing but ignores it. Other controls need no box.
    """
    if not isinstance(control, widgets.SelectionSlider) or not control.readout:
        return control
    control.readout, control.layout.flex = False, "1 1 230px"
    box = widgets.Text(
        readout(control),
        description=f"value of {control.description}",  # for screen readers
        continuous_update=False,
        style={"description_width": "0"},
        layout={"width": "104px", "flex": "none"},
    )

    def show(_change: Any) -> None:
        box.value = readout(control)

    def typed(change: Any) -> None:
        if change.new != readout(control):
            index = _nearest([label for label, _ in stops(control)], change.new.strip())
            control.index = control.index if index is None else index
            show(change)

    control.observe(show, "value")
    box.observe(typed, "value")
    layout = {"width": "395px", "max_width": "100%", "flex_flow": "row wrap"}  # wraps on a phone
    return widgets.HBox([control, box], layout=layout | {"justify_content": "flex-end"})


def _nearest(labels: list[str], typed: str) -> int | None:
    if typed in labels:
        return labels.index(typed)
    wanted = _number(typed)
    gaps = [(abs(_number(label) - wanted), index) for index, label in enumerate(labels)]
    return min((gap for gap in gaps if math.isfinite(gap[0])), default=(0, None))[1]


def _number(text: str) -> float:
    """The number in "1,000", "0,5", "30%" or "2 million", or NaN."""
    text = text.lower().replace("\N{MINUS SIGN}", "-").replace(" ", "").rstrip("%")
    for word, size in _WORDS.items():
        if text.endswith(word):
            return _number(text.removesuffix(word)) * size
    thousands = re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text)
    try:
        return float(text.replace(",", "" if thousands else "."))
    except ValueError:
        return math.nan


def stops(control: widgets.ValueWidget) -> list[tuple[str, Any]]:
    """The (label, value) of each option; none for a continuous control."""
    options = getattr(control, "options", ())
    pairs = options.items() if isinstance(options, Mapping) else options
    return [stop if isinstance(stop, tuple) else (shown(stop), stop) for stop in pairs]


def readout(control: widgets.ValueWidget) -> str:
    """Where a control stands, in words."""
    options = stops(control)
    return options[control.index][0] if options else shown(control.value)


def shown(value: Any) -> str:
    """A control's value as its readout."""
    if isinstance(value, float):
        return f"{value:.6g}"
    if isinstance(value, int) and not isinstance(value, bool):
        for word, size in _WORDS.items():
            if value >= size and value % size == 0:
                return f"{value // size} {word}"
        return f"{value:,}"
    return str(value)
