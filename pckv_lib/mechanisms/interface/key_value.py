"""The base of the mechanisms whose users each hold a set of key-value pairs."""

import numbers
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Any

from pckv_lib import _checks as check
from pckv_lib._types import Pairs
from pckv_lib.data.kvdata import KVData, checked_data
from pckv_lib.mechanisms.interface.mechanism import Mechanism
from pckv_lib.mechanisms.interface.results import KVCounts, KVEstimate
from pckv_lib.mechanisms.sampling import lost_share, pair_sets


class KeyValueMechanism(Mechanism):
    """A local mechanism for a set of (key, value) pairs, with keys in 0..d-1 and values in [-1, 1].

    To make your own, define `report(pairs, rng)` and `estimate(counts)`. Unless you also define
    `aggregate`, the counts are the reports themselves.

    >>> class Silent(pk.KeyValueMechanism):
    ...     def report(self, pairs, rng):
    ...         return 0
    ...     def estimate(self, reports):
    ...         return pk.KVEstimate(np.full(self.d, 1 / self.d), np.zeros(self.d))
    >>> Silent(epsilon=1, d=4).collect(pk.datasets.synthetic(100, 4, rng=0)).frequency
    array([0.25, 0.25, 0.25, 0.25])
    """

    _may_truncate = True

    @abstractmethod
    def estimate(self, counts: Any) -> KVEstimate:
        """Each key's frequency and mean."""

    def inputs(self) -> Iterator[Pairs]:
        """Every set of pairs with values ±1, shortest first.

        Values in between need no trying if a value v is rounded to +1 with probability (1 + v)/2:
        the chance of a report is then linear in v, and is greatest and least at +1 or -1.
        """
        return pair_sets(self.d)

    def _set_padding(self, padding: int | None, most: int = check.MAX_USERS) -> int:
        """Set ℓ. If none is given it is 1, and then no set may be longer."""
        length = 1 if padding is None else check.whole("padding", padding, most=most)
        self._set(padding=length, _may_truncate=padding is not None)
        return length

    def _population(self, data: Any) -> KVData:
        data = checked_data(data, self.d)
        if not self._may_truncate and (longest := data.sizes.max()) > 1:
            raise ValueError(
                f"{type(self).__name__} was given no padding, so it keeps one pair of each user, "
                f"but these users hold up to {longest:,}: frequencies would come out too low. Give "
                'it padding= (in an experiment, "padding" in the grid), or let pk.choose_padding '
                "find one privately"
            )
        return data

    def _users(self, data: KVData) -> tuple[Iterator[Pairs], int]:
        return each_set(data), data.n

    def _truncation(self, data: KVData) -> tuple[str, ...]:
        padding = getattr(self, "padding", None)
        if not (lost := lost_share(data, padding)):
            return ()
        return (
            f"Some users hold more pairs than the padding of {padding}, so truncation loses "
            f"{100 * lost:.3g}% of all pairs. Frequencies come out too low, means favour short "
            "sets, and intervals allow for neither.",
        )

    def _pairs(self, pairs: Iterable[Any], repeats: bool = False) -> Pairs:
        """One user's pairs, checked. A value may be a symbol, for `pk.law`."""
        try:
            held = [(key, value) for key, value in pairs]
        except (TypeError, ValueError):
            raise TypeError(f"pairs must be (key, value) pairs, got {pairs!r:.200}") from None
        for key, value in held:
            plain = type(key) is int and type(value) in check.PLAIN
            if not (plain and 0 <= key < self.d and -1 <= value <= 1):
                held = [self._pair(*pair) for pair in held]
                break
        if not repeats and len(dict(held)) < len(held):
            raise ValueError(f"pairs must have distinct keys, got {[key for key, _ in held]}")
        return held

    def _pair(self, key: Any, value: Any) -> tuple[int, Any]:
        symbolic = hasattr(value, "free_symbols") and not isinstance(value, numbers.Real)
        if not symbolic and abs(check.number("values", value)) > 1:
            raise ValueError(f"values must lie between -1 and 1, got {value}")
        return check.whole("keys", key, 0, self.d - 1), value

    def _counts(self, counts: Any, kind: type = KVCounts) -> Any:
        if not isinstance(counts, kind):
            raise TypeError(
                f"counts must come from {type(self).__name__}'s aggregate or simulate, "
                f"or be {kind.__name__}; got {type(counts).__name__}"
            )
        if (keys := len(getattr(counts, "plus", ()))) != self.d:
            raise ValueError(f"counts must have d = {self.d} keys, got {keys}")
        self._require_own(counts)
        return counts


def each_set(data: KVData) -> Iterator[Pairs]:
    """Each user's pairs, in order."""
    for start, size, users in zip(data.starts, data.sizes, data.weights, strict=True):
        own = slice(start, start + size)
        pairs = zip(data.pair_keys[own].tolist(), data.pair_values[own].tolist(), strict=True)
        yield from repeat(tuple(pairs), users)
