"""Argument checks. Each returns the value in the form the library computes with, or raises."""

import inspect
import math
import numbers
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pckv_lib._types import Floats, Ints, Rng

MIN_EPSILON, MAX_EPSILON = 1e-6, 50.0
MAX_USERS = 10**12  # counts pass through float64, which holds whole numbers up to 9e15
_WHOLE = frozenset({int, np.int64})
PLAIN = _WHOLE | {float, np.float64}  # these skip the slow tests, as a loop may check millions


def number(name: str, value: Any) -> float:
    """A finite real number."""
    if type(value) in PLAIN and -1e300 < value < 1e300:
        return float(value)
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a real number, got {value!r}")
    if isinstance(value, int) and value.bit_length() > 1000:
        raise ValueError(f"{name} must be below 1e300, got a number of {value.bit_length()} bits")
    if not math.isfinite(value):
        raise ValueError(f"{name} must be finite, got {value}")
    return float(value)


def positive(name: str, value: Any) -> float:
    """A finite number above 0."""
    if number(name, value) <= 0:
        raise ValueError(f"{name} must be positive, got {value}")
    return float(value)


def epsilon(value: Any, name: str = "epsilon", least: float = MIN_EPSILON) -> float:
    """A privacy budget in the range where floating point gives the stated probabilities."""
    if not least <= positive(name, value) <= MAX_EPSILON:
        raise ValueError(f"{name} must be between {least:g} and {MAX_EPSILON:g}, got {value}")
    return float(value)


def probability(name: str, value: Any) -> float:
    """A number strictly between 0 and 1."""
    if not 0 < number(name, value) < 1:
        raise ValueError(f"{name} must be strictly between 0 and 1, got {value}")
    return float(value)


def whole(name: str, value: Any, least: int = 1, most: int = MAX_USERS) -> int:
    """A whole number in [least, most]. 1e6 counts as one; 2.5 does not."""
    if type(value) in _WHOLE and least <= value <= most:
        return int(value)
    if number(name, value) % 1 or not least <= float(value) <= most:
        raise ValueError(f"{name} must be a whole number from {least} to {most:,}, got {value}")
    return int(value)


def choice(name: str, value: Any, allowed: tuple[str, ...]) -> str:
    """One of a few named options."""
    if not isinstance(value, str) or value not in allowed:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, allowed))}, got {value!r}")
    return value


def numeric(name: str, values: ArrayLike) -> NDArray[Any]:
    """A rectangular array of numbers, in whatever type it came."""
    if np.ma.is_masked(values):
        raise ValueError(f"{name} must have no missing entries, got a masked array with some")
    try:
        array = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} must be a rectangular array, got rows that differ") from None
    if array.dtype.kind not in "biuf":
        for item in array.ravel().tolist():
            if not isinstance(item, numbers.Real):
                raise TypeError(f"{name} must hold numbers, got {item!r}")
        array = array.astype(float)
    return array


def _inside(name: str, array: NDArray[Any], low: float, high: float) -> None:
    if array.size == 0:
        return
    # One pass in place of two: read as unsigned, a negative number is vast.
    unsigned = low == 0 and high < 2**63 and array.dtype in (np.int64, np.uint8)
    if unsigned and array.view(f"u{array.itemsize}").max().item() <= high:
        return
    for end in (array.min().item(), array.max().item()):  # both are NaN if any entry is
        if not np.isfinite(end):
            raise ValueError(f"{name} must be finite, got {end}")
        if not low <= end <= high:
            raise ValueError(f"{name} must lie between {low:.15g} and {high:.15g}, got {end}")


def reals(name: str, values: ArrayLike, low: float = -np.inf, high: float = np.inf) -> Floats:
    """An array of finite numbers in [low, high]."""
    array = numeric(name, values).astype(np.float64, copy=False)
    _inside(name, array, low, high)
    return array


def small_wholes(name: str, values: ArrayLike, low: int, high: int) -> NDArray[Any]:
    """An array of whole numbers in [low, high], uncopied and in whatever type it came."""
    array = numeric(name, values)
    _inside(name, array, low, high)
    if array.dtype.kind == "f" and (fractional := array[array != np.rint(array)]).size:
        raise ValueError(f"{name} must be whole numbers, got {fractional[0]}")
    return array


def wholes(name: str, values: ArrayLike, low: int = 0, high: int = MAX_USERS) -> Ints:
    """The same as 64-bit integers, so that later arithmetic cannot overflow."""
    return small_wholes(name, values, low, high).astype(np.int64, copy=False)


def by_label(name: str, counts: Any, d: int | None = None) -> Any:
    """Counts in the order 0..d-1. A pandas Series, as from `value_counts`, is read by its index."""
    if not hasattr(counts, "value_counts") or counts.ndim != 1 or not hasattr(counts, "index"):
        return counts
    labels, d = counts.index.tolist(), d or len(counts)
    if len(set(labels)) == len(labels) and all(
        isinstance(label, numbers.Real) and 0 <= float(label) < d and label % 1 == 0
        for label in labels
    ):
        return counts.set_axis(list(map(int, labels))).reindex(range(d), fill_value=0)
    by_size = counts.name == "count" and counts.is_monotonic_decreasing
    if by_size and not counts.index.is_monotonic_increasing:
        raise ValueError(
            f"{name} must be labelled 0 to {d - 1} or be in order, but is sorted by size, "
            f"with labels {labels!r:.100}; use .reindex(ordered_labels, fill_value=0).to_numpy()"
        )
    return counts


def per_user(name: str, array: NDArray[Any], width: int | None = None) -> NDArray[Any]:
    """An array with one entry for each user, or one row of `width` entries."""
    if array.size == 0:
        raise ValueError(f"{name} is empty: there must be at least one user")
    if array.ndim == 0 or array.shape[1:] != (() if width is None else (width,)):
        each = "one entry" if width is None else f"one row of {width} entries"
        raise ValueError(f"{name} must have {each} for each user, got shape {array.shape}")
    return array


def per_key(counts: Any, *names: str, high: int = MAX_USERS) -> None:
    """Check and freeze these fields of `counts`, which hold a whole number for each key."""
    columns = {s: frozen(wholes(s, by_label(s, getattr(counts, s)), high=high)) for s in names}
    shapes = {name: column.shape for name, column in columns.items()}
    if len(first := shapes[names[0]]) != 1 or 0 in first or len(set(shapes.values())) > 1:
        raise ValueError(f"counts must have one entry for each key, got shapes {shapes}")
    set_fields(counts, **columns)


def generator(rng: Rng) -> np.random.Generator:
    """The generator for a seed, a Generator (used as it is) or None (fresh entropy)."""
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError) as error:
        raise type(error)(
            f"rng must be a seed (a whole number from 0), a numpy Generator or None, got {rng!r}"
        ) from None


def drawer(rng: Any) -> np.random.Generator:
    """`generator`, except that the stand-in of `pk.law` passes as it is."""
    if type(rng) is np.random.Generator:
        return rng
    return rng if hasattr(rng, "random") and not inspect.ismodule(rng) else generator(rng)


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    """A read-only copy."""
    array = array.copy()
    array.flags.writeable = False
    return array


def set_fields(instance: Any, **fields: Any) -> None:
    """Store checked values in a frozen dataclass that is being made."""
    for name, value in fields.items():
        object.__setattr__(instance, name, value)
