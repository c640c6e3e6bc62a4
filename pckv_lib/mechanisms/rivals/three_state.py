"""What PrivKV and KVUE share: a report is a uniformly drawn key and a state, +1, -1 or 0."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from pckv_lib import _checks as check
from pckv_lib import _display as display
from pckv_lib import _draws as draws
from pckv_lib import _memory as memory
from pckv_lib._types import Floats, Ints, Pairs
from pckv_lib.data.kvdata import KVData
from pckv_lib.mechanisms.interface.key_value import KeyValueMechanism
from pckv_lib.mechanisms.interface.mechanism import formula
from pckv_lib.mechanisms.rivals.key_draws import draw_counts, draw_in_chunks

STATES = np.array([1, -1, 0])
_POSITION = np.array([2, 0, 1])  # indexed by a state, gives its place in STATES


@dataclass(frozen=True, eq=False)
class StateCounts:
    """For each key, how many of the users who drew it reported +1, -1 and 0."""

    plus: Ints
    minus: Ints
    absent: Ints
    source: Any = field(default=None, kw_only=True, repr=False)

    def __post_init__(self) -> None:
        check.per_key(self, "plus", "minus", "absent")
        check.whole("the number of reports", self.drawn.sum(dtype=float))

    @property
    def drawn(self) -> Ints:
        """How many users drew each key."""
        return self.plus + self.minus + self.absent

    @property
    def n(self) -> int:
        """The number of reports."""
        return int(self.drawn.sum())

    def _repr_html_(self) -> str:
        columns = {"key": range(len(self.plus)), "+1": self.plus, "-1": self.minus}
        return display.table(f"Counts from {self.n:,} reports", columns | {"0": self.absent})


@dataclass(frozen=True, init=False, repr=False)
class ThreeState(KeyValueMechanism):
    """Draw one of the d keys, whatever the user holds, and randomise their state for it.

    Precondition: a user's keys are distinct and values lie in [-1, 1]. KVData ensures both.
    """

    epsilon: float
    d: int

    @abstractmethod
    def _randomise(self, keys: Ints, states: Ints, rng: np.random.Generator) -> Ints:
        """Each user's reported state."""

    @abstractmethod
    def _channel(self) -> Floats:
        """Chances indexed [key, true state, reported state], in the order of STATES."""

    def _perturb(self, data: KVData, rng: np.random.Generator) -> Ints:
        memory.require_reports(data.n, 16)
        reports = np.empty((data.n, 2), dtype=np.int64)
        for users, keys, states in draw_in_chunks(data, rng):
            reports[users, 0], reports[users, 1] = keys, self._randomise(keys, states, rng)
        return reports

    def _simulate(self, data: KVData, rng: np.random.Generator) -> StateCounts:
        reported = draws.multinomial(draw_counts(data, rng), self._channel(), rng)
        return StateCounts(*reported.sum(axis=1).T, source=self)

    def outputs(self) -> Iterator[tuple[int, int]]:
        """Every possible report."""
        return ((key, state) for key in range(self.d) for state in (1, -1, 0))

    def aggregate(self, reports: ArrayLike) -> StateCounts:
        """The collector's side: count the states reported for each key."""
        keys, states = self._columns(reports)
        columns = (np.bincount(keys[states == s], minlength=self.d) for s in STATES)
        return StateCounts(*columns, source=self)

    @formula
    def probability(self, reports: ArrayLike, pairs: Pairs) -> Floats:
        """The chance of each row of `reports` from a user who holds these (key, value) pairs."""
        keys, states = self._columns(reports)
        truth = np.tile([0.0, 0.0, 1.0], (self.d, 1))
        for key, value in self._pairs(pairs):
            truth[key] = (1 + value) / 2, (1 - value) / 2, 0
        return (truth[keys] * self._channel()[keys, :, _POSITION[states]]).sum(axis=1) / self.d

    def _columns(self, reports: ArrayLike) -> tuple[Ints, Ints]:
        self._require_room()
        keys, states = check.per_user("reports", check.wholes("reports", reports, -1), 2).T
        check.wholes("the keys in reports", keys, 0, self.d - 1)
        check.wholes("the states in reports", states, -1, 1)
        return keys, states
