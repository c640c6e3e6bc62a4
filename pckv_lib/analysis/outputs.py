"""Reading what a sampler returns: numbers, rows of numbers, or anything hashable."""

from collections.abc import Hashable
from contextlib import suppress
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pckv_lib import _checks as check
from pckv_lib.analysis.events import Event, Rows

_FAR = 1e140  # labels are numbered in steps of this, out of the way of real outputs
_g = "{:g}".format


class BadOutputs(ValueError):
    """A sampler did not return one usable output for each trial."""


def numbers(name: str, returned: Any, size: int, each: tuple[int, ...] | None) -> NDArray[Any]:
    """One finite number or one row of them for each trial, of shape `each` if that is known."""
    try:
        outputs = check.numeric(name, returned)
        if outputs.dtype.kind == "f":
            outputs = check.reals(name, outputs, -1e150, 1e150)
    except (TypeError, ValueError) as error:
        raise BadOutputs(str(error)) from None
    if each is not None and outputs.shape != (size, *each):
        raise BadOutputs(f"{name} must have shape {(size, *each)}, got shape {outputs.shape}")
    if outputs.ndim not in (1, 2) or len(outputs) != size or outputs.size == 0:
        raise BadOutputs(
            f"{name} must be one number or one row for each of size = {size} trials, "
            f"got shape {outputs.shape}"
        )
    return outputs


class Reader:
    """Turns outputs into rows of numbers like the `first` ones. Any other output is a label.

    Each label gets a number of its own while `learning`. After that, all new ones share one.
    """

    def __init__(self, first: Any) -> None:
        self.shape: tuple[int, ...] = ()
        self.labels: dict[Hashable, float] = {}
        self.learning = True
        with suppress(BadOutputs, TypeError):
            self.shape = numbers("", first, len(first), None).shape[1:]

    def rows(self, name: str, returned: Any, size: int | None = None) -> Rows:
        """A copy of the outputs, since a sampler may reuse its array."""
        size = len(returned) if size is None else size
        try:
            outputs = numbers(name, returned, size, self.shape)
        except BadOutputs as error:
            numeric = isinstance(returned, np.ndarray) and returned.dtype.kind in "biufc"
            if numeric or isinstance(returned, str) or not np.iterable(returned):
                raise
            try:
                outputs = numbers(name, [self._read(one) for one in returned], size, self.shape)
            except TypeError:  # not hashable
                raise error from None
        return np.array(outputs.reshape(size, -1), order="F")

    def _read(self, output: Any) -> Any:
        output = hashable(output) if isinstance(output, np.ndarray | np.generic) else output
        if output not in self.labels:
            parts = output if self.shape and isinstance(output, tuple) else (output,)
            if all(isinstance(part, Real) for part in parts) and np.shape(output) == self.shape:
                return output
            if self.learning:
                self.labels[output] = _FAR * (len(self.labels) + 1)
        code = self.labels.get(output, -_FAR)
        return [code] * self.shape[0] if self.shape else code

    def describe(self, event: Event, sample: Rows) -> str:
        """The event in words. Labels have no order, so with them it lists what `sample` has."""
        if not self.labels:
            return event.description
        rows, counts = np.unique(sample[event.contains(sample)], axis=0, return_counts=True)
        labels = {code: repr(label) for label, code in self.labels.items()}
        names = [
            labels.get(row[0], ("[{}]" if self.shape else "{}").format(", ".join(map(_g, row))))
            for row in rows[np.argsort(-counts)[:3]]
        ]
        if not 0 < len(rows) <= 3:
            return f"the output is in a set that holds {', '.join(names)} and others"
        return f"the output is {' or '.join(names)}"


def hashable(output: Any) -> Any:
    """An output with numpy's numbers as Python's, and every collection as a tuple in its order."""
    if isinstance(output, np.ndarray | np.generic):
        output = output.tolist()
    if isinstance(output, tuple | list | set | dict):
        return tuple(map(hashable, output.items() if isinstance(output, dict) else output))
    return output
