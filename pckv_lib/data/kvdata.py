"""A population of users, each holding a set of key-value pairs."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from pckv_lib import _checks as check
from pckv_lib import _display as display
from pckv_lib import _draws as draws
from pckv_lib import _memory as memory
from pckv_lib._types import Floats, Ints, Rng

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class KVData:
    """n users and the pairs they hold. Build one with `from_pairs`.

    Users are stored in groups: group g stands for `weights[g]` users who all hold the same
    `sizes[g]` pairs, so a population can be far larger than memory. The groups' pairs lie end to
    end in `pair_keys` (0-based, rising within a group) and `pair_values` (on [-1, 1]).

    >>> data = pk.KVData.from_pairs([1, 1, 2], ["tea", "jam", "tea"], [5, 2, 4], (1, 5))
    >>> data.n, data.d, data.n_pairs, data.keys
    (2, 2, 3, ('jam', 'tea'))
    >>> data.frequency, data.mean
    (array([0.5, 1. ]), array([-0.5 ,  0.75]))
    >>> data.size_counts
    array([0, 1, 1])
    """

    keys: tuple[Any, ...]
    sizes: Ints
    weights: Ints
    pair_keys: Ints
    pair_values: Floats
    value_range: tuple[float, float] = (-1.0, 1.0)
    notes: tuple[str, ...] = ()
    """What a reader should know about how the data was made; shown with it."""

    def __post_init__(self) -> None:
        for name in ("keys", "sizes", "weights", "pair_keys", "pair_values"):
            memory.require_column(name, getattr(self, name))
        if len(self.keys) == 0 or len(set(self.keys)) < len(self.keys):
            raise ValueError(f"keys must be one or more distinct labels, got {self.keys!r:.200}")
        arrays = {
            "sizes": check.per_user("sizes", check.wholes("sizes", self.sizes)),
            "weights": check.per_user("weights", check.wholes("weights", self.weights, low=1)),
            "pair_keys": check.wholes("pair_keys", self.pair_keys, high=self.d - 1),
            "pair_values": check.reals("pair_values", self.pair_values, -1, 1),
        }
        for name, array in arrays.items():
            check.set_fields(self, **{name: check.frozen(array)})
        check.set_fields(self, keys=tuple(self.keys), value_range=checked_range(self.value_range))
        check.whole("the number of users", self.weights.sum(dtype=float))
        pairs = (int(self.sizes.sum()),)
        if self.sizes.shape != self.weights.shape or not (
            self.pair_keys.shape == self.pair_values.shape == pairs
        ):
            shapes = ", ".join(f"{name} {array.shape}" for name, array in arrays.items())
            raise ValueError(f"lengths differ: {shapes}, and the sizes add up to {pairs[0]}")
        not_rising = np.flatnonzero(self.pair_keys[1:] <= self.pair_keys[:-1]) + 1
        if not np.isin(not_rising, self.starts).all():
            raise ValueError("pair_keys must rise within each group: no user may hold a key twice")

    @classmethod
    def from_pairs(
        cls,
        users: ArrayLike,
        keys: ArrayLike,
        values: ArrayLike,
        value_range: tuple[float, float] = (-1, 1),
        key_domain: ArrayLike | None = None,
        n_users: int | None = None,
        duplicates: str = "error",
    ) -> KVData:
        """Data from three equally long columns, with one row for each pair.

        Users and keys are any labels. Users are ordered by label, and so are keys unless
        `key_domain` lists them, which may add keys that nobody holds. `n_users` counts in users who
        hold nothing; they come last. A (user, key) that occurs twice is refused, because it voids
        Theorem 3, unless `duplicates` says to keep the "mean", the "first" or the "last".

        >>> pk.KVData.from_pairs(["ann", "bob"], ["tea", "tea"], [5, 4], (1, 5), n_users=10)
        KVData: 10 users, 1 keys, 2 pairs, values from 1 to 5
        """
        from pckv_lib.data.pairs import grouped_by_user  # pandas is slow to load

        low, high = checked_range(value_range)
        memory.require_column("values", values)
        values = check.reals("values (see value_range)", values, low, high)
        labels, sizes, weights, pair_keys, values = grouped_by_user(
            users, keys, values, key_domain, n_users, duplicates
        )
        values = np.clip((values - low) / (high - low) * 2 - 1, -1, 1)
        return KVData(labels, sizes, weights, pair_keys, values, (low, high))

    @cached_property
    def n(self) -> int:
        """The number of users, with those who hold nothing."""
        return int(self.weights.sum())

    @property
    def d(self) -> int:
        """The number of keys."""
        return len(self.keys)

    @property
    def n_pairs(self) -> int:
        """The number of pairs held by all users together."""
        return int(self.sizes @ self.weights)

    @cached_property
    def starts(self) -> Ints:
        """Where each group's pairs begin in `pair_keys` and `pair_values`."""
        return check.frozen(np.cumsum(self.sizes) - self.sizes)

    @cached_property
    def frequency(self) -> Floats:
        """The share of users who hold each key."""
        return check.frozen(self.total_by_key(1.0) / self.n)

    @cached_property
    def mean(self) -> Floats:
        """Each key's mean value over its holders, on [-1, 1]; NaN where nobody holds it."""
        with np.errstate(invalid="ignore"):
            return check.frozen(self.total_by_key(self.pair_values) / self.total_by_key(1.0))

    @property
    def size_counts(self) -> Ints:
        """How many users hold 0, 1, 2, … pairs."""
        return np.bincount(self.sizes, self.weights).astype(np.int64)

    def total_by_key(self, amounts: float | Floats) -> Floats:
        """For each key, the sum over its holders of `amounts`, given for each stored pair."""
        weighted = np.repeat(self.weights, self.sizes) * amounts
        return np.bincount(self.pair_keys, weighted, minlength=self.d).astype(float)

    def to_units(self, mean: ArrayLike) -> Floats:
        """Values on [-1, 1], mapped back to the units of `value_range`.

        >>> pk.KVData.from_pairs([1], ["tea"], [5], (1, 5)).to_units([-1, 0, 1])
        array([1., 3., 5.])
        """
        low, high = self.value_range
        return low + (np.asarray(mean, dtype=float) + 1) / 2 * (high - low)

    def pairs_of(self, user: int) -> list[tuple[int, float]]:
        """The (0-based key, value on [-1, 1]) pairs of the user at this position.

        >>> pk.KVData.from_pairs([1, 1], ["tea", "jam"], [5, 2], (1, 5)).pairs_of(0)
        [(0, -0.5), (1, 1.0)]
        """
        user = check.whole("user", user, 0, self.n - 1)
        group = np.searchsorted(np.cumsum(self.weights), user, side="right")
        own = slice(self.starts[group], self.starts[group] + self.sizes[group])
        return list(zip(self.pair_keys[own].tolist(), self.pair_values[own].tolist(), strict=True))

    @cached_property
    def grouped(self) -> KVData:
        """The same users, reordered so that identical ones form one group. Worked out once."""
        first, weights = [], []
        by_size = np.argsort(self.sizes, kind="stable")
        for groups in np.split(by_size, np.flatnonzero(np.diff(self.sizes[by_size])) + 1):
            where = self.starts[groups, None] + np.arange(self.sizes[groups[0]])
            rows = np.column_stack(
                [self.sizes[groups], self.pair_keys[where], self.pair_values[where]]
            )
            whole_rows = rows.view(np.dtype((np.void, rows.itemsize * rows.shape[1]))).ravel()
            _, index, same = np.unique(whole_rows, return_index=True, return_inverse=True)
            first.append(groups[index])
            weights.append(np.bincount(same, self.weights[groups]))
        return self._select(np.concatenate(first), np.concatenate(weights))

    def resample(self, n: int, rng: Rng = None) -> KVData:
        """n users drawn from these with replacement. n may be far beyond memory.

        >>> pk.KVData.from_pairs([1, 2], ["tea", "jam"], [1, 0]).resample(10**12).n
        1000000000000
        """
        data = self.grouped
        weights = draws.multinomial(check.whole("n", n), data.weights, check.generator(rng))
        return data._select(np.arange(len(weights)), weights)

    def split(self, share: float, rng: Rng = None) -> tuple[KVData, KVData]:
        """Two disjoint parts: a random `share` of the users, whatever they hold, and the rest.

        >>> data = pk.KVData.from_pairs(range(10), ["tea"] * 10, [1] * 10)
        >>> [part.n for part in data.split(0.3)]
        [3, 7]
        """
        share, rng = check.probability("share", share), check.generator(rng)
        if self.n < 2:
            raise ValueError(f"data must have at least 2 users to be split, got {self.n}")
        wanted = min(max(round(share * self.n), 1), self.n - 1)
        if self.n < 10**9:
            part = rng.multivariate_hypergeometric(self.weights, wanted)
        else:  # past numpy's limit, each user joins the first part independently
            part = draws.binomial(self.weights, share, rng)
        groups = np.arange(len(part))
        return self._select(groups, part), self._select(groups, self.weights - part)

    def _select(self, groups: Ints, weights: Ints) -> KVData:
        groups, weights = groups[weights > 0], weights[weights > 0]
        sizes = self.sizes[groups]
        shift = self.starts[groups] - (np.cumsum(sizes) - sizes)
        where = np.repeat(shift, sizes) + np.arange(sizes.sum())
        return replace(
            self,
            sizes=sizes,
            weights=weights,
            pair_keys=self.pair_keys[where],
            pair_values=self.pair_values[where],
        )

    def _truth(self) -> dict[str, Any]:
        return {"key": self.keys, "frequency": self.frequency, "mean": self.to_units(self.mean)}

    def to_frame(self) -> pd.DataFrame:
        """The truth, one row for each key, with means in the data's own units.

        >>> pk.KVData.from_pairs([1, 2], ["tea", "tea"], [5, 4], (1, 5)).to_frame()
           key  frequency  mean
        0  tea        1.0   4.5
        """
        import pandas as pd

        return pd.DataFrame(self._truth())

    def __repr__(self) -> str:
        low, high = self.value_range
        return (
            f"KVData: {self.n:,} users, {self.d:,} keys, {self.n_pairs:,} pairs, "
            f"values from {low:g} to {high:g}"
        )

    def _repr_html_(self) -> str:
        return display.table(repr(self), self._truth(), self.notes)


def checked_range(value_range: Any) -> tuple[float, float]:
    """Two finite numbers, the first below the second."""
    try:
        low, high = value_range
    except (TypeError, ValueError):
        raise TypeError(f"value_range must be a pair (low, high), got {value_range!r}") from None
    low, high = check.number("value_range", low), check.number("value_range", high)
    if not 0 < high - low < np.inf:
        raise ValueError(f"value_range must have low < high, a finite way apart, got {value_range}")
    return low, high


def checked_data(data: Any, d: int | None = None) -> KVData:
    """`data`, if it is KVData over d keys."""
    if not isinstance(data, KVData):
        raise TypeError(f"data must be KVData (see KVData.from_pairs), got {type(data).__name__}")
    if d is not None and data.d != d:
        raise ValueError(f"data has d = {data.d} keys, but the mechanism was made for d = {d}")
    return data
