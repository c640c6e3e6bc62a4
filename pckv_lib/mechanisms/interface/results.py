"""What key-value mechanisms return: counts, estimates, intervals and predicted errors."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from pckv_lib import _checks as check
from pckv_lib import _display as display
from pckv_lib._types import Floats, Ints
from pckv_lib.data.kvdata import KVData, checked_data
from pckv_lib.mechanisms.sampling import lost_share

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class _Noted:
    """A result with `notes` on what may mislead in it, which are shown under its table."""

    notes: tuple[str, ...] = field(default=(), kw_only=True)


@dataclass(frozen=True, eq=False)
class _Estimated(_Noted):
    """A result that can be set beside the truth. `padding` is that of the mechanism behind it."""

    padding: int | None = field(default=None, kw_only=True, repr=False)

    def _frame(self, data: KVData, d: int) -> pd.DataFrame:
        frame = checked_data(data, d).to_frame()
        frame.attrs["notes"] = self.notes
        if lost := lost_share(data, self.padding):  # pandas prints this in the table's corner
            frame.columns.name = f"padding {self.padding} loses {100 * lost:.3g}% of pairs"
        return frame


@dataclass(frozen=True, eq=False)
class KVCounts(_Noted):
    """Of n reports, how many say +1 and how many -1 for each real key.

    >>> counts = pk.KVCounts(n=1000, plus=[300, 100], minus=[100, 100])
    >>> pk.PCKVUE(epsilon=2, d=2).estimate(counts, "baseline").frequency.round(2)
    array([0.67, 0.02])
    """

    n: int
    plus: Ints
    minus: Ints
    source: Any = field(default=None, kw_only=True, repr=False)
    """The mechanism that counted, so that no other takes them for its own."""

    def __post_init__(self) -> None:
        check.set_fields(self, n=check.whole("n", self.n))
        check.per_key(self, "plus", "minus")
        if (most := (self.plus + self.minus).max()) > self.n:
            raise ValueError(f"plus + minus must be at most n = {self.n} for every key, got {most}")

    def _repr_html_(self) -> str:
        columns = {"key": range(len(self.plus)), "+1": self.plus, "-1": self.minus}
        return display.table(f"Counts from {self.n:,} reports", columns, self.notes)


@dataclass(frozen=True, eq=False)
class KVEstimate(_Estimated):
    """Each key's estimated frequency, and its mean on [-1, 1] (see `KVData.to_units`).

    >>> data = pk.KVData.from_pairs(["a", "b"], ["tea", "tea"], [2, 4], value_range=(1, 5))
    >>> pk.KVEstimate(np.array([0.9]), np.array([0.25])).to_frame(data)
       key  frequency  estimated frequency  mean  estimated mean
    0  tea        1.0                  0.9   3.0             3.5
    """

    frequency: Floats
    mean: Floats
    doubtful: NDArray[np.bool_] | None = None
    """For shrinkage: whether it took a key outside that key's own 95% intervals."""

    def to_frame(self, data: KVData) -> pd.DataFrame:
        """The estimates beside the truth in `data`, with means in the data's own units."""
        frame = self._frame(data, len(self.frequency))
        frame.insert(2, "estimated frequency", self.frequency)
        frame.insert(4, "estimated mean", data.to_units(self.mean))
        return frame.assign(**self._marks())

    def _marks(self) -> dict[str, NDArray[np.bool_]]:
        return {} if self.doubtful is None else {"doubtful": self.doubtful}

    def _repr_html_(self) -> str:
        columns = {"key": range(len(self.mean)), "frequency": self.frequency, "mean": self.mean}
        title = "Estimates, with means on the scale from -1 to 1"
        if self.doubtful is not None:
            title += f". Doubtful, as outside their own intervals: {self.doubtful.sum():,} keys"
        return display.table(title, columns | self._marks(), self.notes)


@dataclass(frozen=True, eq=False)
class KVIntervals(_Estimated):
    """The ends of each key's confidence intervals, with means on [-1, 1].

    Where the frequency cannot be told from 0, the mean's interval is the whole of [-1, 1].
    `estimate` is what they surround: the baseline, clipped, with NaN for such a mean.
    """

    confidence: float
    frequency_low: Floats
    frequency_high: Floats
    mean_low: Floats
    mean_high: Floats
    estimate: KVEstimate

    @property
    def detected(self) -> NDArray[np.bool_]:
        """Whether each key's frequency can be told from 0."""
        return self.frequency_low > 0

    def to_frame(self, data: KVData) -> pd.DataFrame:
        """Each interval round its estimate, then the truth in `data`; means in the data's units."""
        frame = self._frame(data, len(self.mean_low))
        found = self._columns(data.to_units) | {
            f"true {name}": frame.pop(name) for name in ("frequency", "mean")
        }
        for place, (name, column) in enumerate(found.items(), 1):
            frame.insert(place, name, column)
        return frame

    def _columns(self, units: Callable[[Floats], Floats] = np.asarray) -> dict[str, Any]:
        mean = units(np.nan_to_num(self.estimate.mean))
        return {
            "frequency low": self.frequency_low,
            "estimated frequency": self.estimate.frequency,
            "frequency high": self.frequency_high,
            "detected": self.detected,
            "mean low": units(self.mean_low),
            "estimated mean": np.where(self.detected, mean, np.nan),
            "mean high": units(self.mean_high),
        }

    def _repr_html_(self) -> str:
        title = f"{100 * self.confidence:g}% intervals, with means on the scale from -1 to 1"
        return display.table(
            title, {"key": range(len(self.mean_low))} | self._columns(), self.notes
        )


@dataclass(frozen=True, eq=False)
class PredictedError:
    """The baseline estimator's error for each key.

    The frequency's bias and variance are exact. The mean's are Taylor approximations, which fail
    where the frequency is near 0, and NaN, like the true mean, where nobody holds the key.
    """

    frequency_bias: Floats
    frequency_variance: Floats
    mean_bias: Floats
    mean_variance: Floats

    @property
    def frequency_mse(self) -> Floats:
        """Bias² plus variance."""
        return self.frequency_bias**2 + self.frequency_variance

    @property
    def mean_mse(self) -> Floats:
        """Bias² plus variance."""
        return self.mean_bias**2 + self.mean_variance

    def _repr_html_(self) -> str:
        columns = {name.replace("_", " "): column for name, column in vars(self).items()}
        return display.table("Predicted error", {"key": range(len(self.mean_bias))} | columns)


def ratio(top: Floats, bottom: Floats, otherwise: float | Floats = 0.0) -> Floats:
    """top/bottom, or `otherwise` where there is nothing to divide by."""
    return np.divide(top, bottom, out=np.zeros(np.shape(top)) + otherwise, where=bottom != 0)
