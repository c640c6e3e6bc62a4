"""What all frequency oracles share: their counts, the estimator and its variance."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pckv_lib import _checks as check
from pckv_lib import _display as display
from pckv_lib import _memory as memory
from pckv_lib._types import Floats, Ints, Rng
from pckv_lib.mechanisms.interface.mechanism import Mechanism, formula, serves


@dataclass(frozen=True, eq=False)
class Counts:
    """What the collector keeps: of n reports, `support[i]` speak for value i.

    Indexing it, or passing it to numpy, gives `support`. `source` is the mechanism that counted.

    >>> pk.GRR(epsilon=np.log(3), d=2).estimate(pk.Counts(n=100, support=[60, 40])).round(2)
    array([0.7, 0.3])
    """

    n: int
    support: Ints
    source: Any = field(default=None, kw_only=True, repr=False)

    def __post_init__(self) -> None:
        check.set_fields(self, n=check.whole("n", self.n))
        support = check.wholes("counts", check.by_label("counts", self.support), high=self.n)
        check.set_fields(self, support=check.frozen(support))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Ints:
        return np.array(self.support, dtype=dtype, copy=copy)

    def __len__(self) -> int:
        return len(self.support)

    def __getitem__(self, index: Any) -> Any:
        return self.support[index]

    def _repr_html_(self) -> str:
        columns = {"value": range(len(self)), "count": self.support}
        return display.table(f"Counts from {self.n:,} reports", columns)


class FrequencyOracle(Mechanism):
    """A local mechanism for one value in 0..d-1 (Wang, Blocki, Li and Jha 2017).

    A report supports the user's own value with probability p, and any other with probability q.
    To make your own, set `p` and `q`, and define `report(value, rng)` and an `aggregate(reports)`
    that gives `Counts`. Or define `report` and an `estimate` that takes the reports themselves.

    >>> class Coin(pk.FrequencyOracle):
    ...     p, q = 0.75, 0.25
    ...     def report(self, value, rng):
    ...         return value if rng.random() < self.p else 1 - value
    ...     def aggregate(self, reports):
    ...         return pk.Counts(len(reports), np.bincount(reports, minlength=2))
    >>> Coin(epsilon=np.log(3), d=2).collect([0] * 800 + [1] * 200, rng=0).round(1)
    array([0.8, 0.2])
    """

    p: float
    q: float
    _simulate_support: Any  # the short cut: from each value's holders to its support

    def estimate(self, counts: Counts) -> Floats:
        """Each value's frequency. Unbiased, and so not clipped to [0, 1]."""
        # E[share] = fp + (1 - f)q, solved for f
        return (self._shares(counts) - self.q) / (self.p - self.q)

    @formula
    def variance(self, n: int, frequency: ArrayLike = 0.0) -> Floats:
        """The exact variance of the estimate, from n users, of a value with this frequency."""
        n, f = check.whole("n", n), check.reals("frequency", frequency, 0, 1)
        p, q = self.p, self.q
        # (fp(1 - p) + (1 - f)q(1 - q))/(n(p - q)²)
        return (f * p * (1 - p) + (1 - f) * q * (1 - q)) / (n * (p - q) ** 2)

    def simulate(self, data: ArrayLike, rng: Rng = None) -> Counts:
        """Counts distributed as `aggregate(perturb(data))`, if possible with no reports made."""
        self._require_room()
        if not serves(self, "_simulate_support", "aggregate"):
            return super().simulate(data, rng)
        return self.simulate_histogram(np.bincount(self._population(data), minlength=self.d), rng)

    def simulate_histogram(self, holders: ArrayLike, rng: Rng = None) -> Counts:
        """`simulate`, given how many users hold each value. With no reports it costs O(d)."""
        histogram, rng = self._histogram("holders", holders), check.generator(rng)
        n = check.whole("the number of users in holders", histogram.sum(dtype=float))
        if serves(self, "_simulate_support", "aggregate"):
            return Counts(n, self._simulate_support(histogram, rng), source=self)
        memory.require(16 * n, f"the reports of {n:,} users", "use fewer users")
        return super().simulate(np.repeat(np.arange(self.d), histogram), rng)

    def inputs(self) -> range:
        """Every value that a user may hold."""
        return range(self.d)

    def _population(self, data: ArrayLike, name: str = "values") -> Ints:
        return check.per_user(name, np.atleast_1d(check.wholes(name, data, high=self.d - 1)))

    def _users(self, data: Ints) -> tuple[Iterator[int], int]:
        return chain.from_iterable(data[s].tolist() for s in memory.chunks(len(data))), len(data)

    def _value(self, value: Any) -> int:
        if type(value) is int and 0 <= value < self.d:
            return value
        value = int(value) if isinstance(value, (bool, np.bool_)) else value
        return check.whole("value", value, 0, self.d - 1)

    def _histogram(self, name: str, counts: ArrayLike) -> Ints:
        self._require_room()
        array = check.wholes(name, check.by_label(name, counts, self.d))
        if array.shape != (self.d,):
            raise ValueError(f"{name} must have d = {self.d} entries, got shape {array.shape}")
        return array

    def _shares(self, counts: Counts) -> np.ndarray:
        """The share of the reports that support each value."""
        if not isinstance(counts, Counts):
            raise TypeError(
                "counts must come from an aggregate or simulate that gives Counts(n, support); "
                f"got {type(counts).__name__}"
            )
        self._require_own(counts)
        return self._histogram("counts", counts.support) / counts.n
