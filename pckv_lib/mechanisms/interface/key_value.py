"""The base of the mechanisms whose users each hold a set of key-value pairs."""

import numbers
import warnings
from abc import abstractmethod
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Any

import numpy as np

from pckv_lib import _checks as check
from pckv_lib._types import Pairs, Rng
from pckv_lib.data.kvdata import KVData, checked_data
from pckv_lib.mechanisms.interface.mechanism import Mechanism, one_by_one
from pckv_lib.mechanisms.interface.overrides import describes
from pckv_lib.mechanisms.interface.results import KVCounts, KVEstimate


class TruncationWarning(UserWarning):
    """Some users hold more pairs than the padding, so the estimates will be biased."""


class KeyValueMechanism(Mechanism):
    """A local mechanism for a set of (key, value) pairs, with keys in 0..d-1 and values in [-1, 1].

    To make your own, define `report(pairs, rng)` and `estimate(counts)`. Unless you also define
    `aggregate`, the counts are the reports themselves.
    """

    @abstractmethod
    def estimate(self, counts: Any) -> KVEstimate:
        """Each key's frequency and mean."""

    def inputs(self) -> Iterator[Pairs]:
        """Every set of pairs with values ±1, shortest first.

        Values in between need no trying if a value v is rounded to +1 with probability (1 + v)/2:
        the chance of a report is then linear in v, and is greatest and least at +1 or -1.
        """
        return pair_sets(self.d)

    def perturb(self, data: KVData, rng: Rng = None) -> np.ndarray:
        """The users' side: one report each. It warns if sets are longer than the padding."""
        data, rng = checked_data(data, self.d), check.generator(rng)
        if describes(self, "_perturb"):
            reports = self._perturb(data, rng)
        else:
            reports = one_by_one(self, each_set(data), data.n, rng)
        for note in self._truncation(data):
            warnings.warn(note, TruncationWarning, stacklevel=2)
        return reports

    def simulate(self, data: KVData, rng: Rng = None) -> Any:
        """Counts distributed exactly as `aggregate(perturb(data))`, if possible with no reports.

        Their `notes` say if sets are longer than the padding, and pass on to the estimates.
        """
        data, rng = checked_data(data, self.d), check.generator(rng)
        if describes(self, "_simulate"):
            counts = self._simulate(data, rng)
        else:
            with warnings.catch_warnings(action="ignore", category=TruncationWarning):
                counts = self.aggregate(self.perturb(data, rng))
        if isinstance(counts, KVCounts):
            check.set_fields(counts, notes=(*counts.notes, *self._truncation(data)))
        return counts

    def collect(self, data: KVData, rng: Rng = None) -> KVEstimate:
        """Simulate, then estimate."""
        return self.estimate(self.simulate(data, rng))

    def _truncation(self, data: KVData) -> tuple[str, ...]:
        padding = getattr(self, "padding", np.inf)
        if data.sizes.max() <= padding:
            return ()
        lost = np.maximum(data.sizes - padding, 0.0) @ data.weights / data.n_pairs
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
        for _, value in held:
            symbolic = hasattr(value, "free_symbols") and not isinstance(value, numbers.Real)
            if not symbolic and abs(check.number("values", value)) > 1:
                raise ValueError(f"values must lie between -1 and 1, got {value}")
        keys = [check.whole("keys", key, 0, self.d - 1) for key, _ in held]
        if not repeats and len(set(keys)) < len(keys):
            raise ValueError(f"pairs must have distinct keys, got {keys}")
        return [(key, value) for key, (_, value) in zip(keys, held, strict=True)]

    def _alone(self, pairs: Pairs) -> KVData:
        self._require_room()
        held: Any = np.reshape(sorted(self._pairs(pairs)), (-1, 2))
        return KVData(
            tuple(range(self.d)), np.array([len(held)]), np.array([1]), held[:, 0], held[:, 1]
        )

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


def pair_sets(d: int, copies: int = 1) -> Iterator[Pairs]:
    """Every set of pairs with values ±1 that holds no key over `copies` times, shortest first."""
    yield ()
    sets: list[Pairs] = [()]
    for held in sets:  # the list grows: each set is a shorter one with a pair added at its end
        last_key, last_sign = held[-1] if held else (0, 1)
        full = sum(key == last_key for key, _ in held) == copies
        for key in range(last_key + full, d):
            for sign in (-1,) if (key, last_sign) == (last_key, -1) else (1, -1):
                sets.append((*held, (key, sign)))
                yield sets[-1]


def each_set(data: KVData) -> Iterator[Pairs]:
    """Each user's pairs, in order."""
    for start, size, users in zip(data.starts, data.sizes, data.weights, strict=True):
        own = slice(start, start + size)
        pairs = zip(data.pair_keys[own].tolist(), data.pair_values[own].tolist(), strict=True)
        yield from repeat(tuple(pairs), users)
