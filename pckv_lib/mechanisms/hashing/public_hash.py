"""What OLH and Collision share: a report is a seed, which names a hash, and one bucket."""

from abc import abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from pckv_lib import _checks as check
from pckv_lib._types import Ints, Rng
from pckv_lib.mechanisms.hashing.family import SEED_BITS, Hash, support
from pckv_lib.mechanisms.interface.mechanism import Mechanism, formula

MAX_HASHES = 10**11  # reports × items in one `aggregate`: several minutes


class PublicHash(Mechanism):
    """A user draws a hash, whatever their input, and sends it. So each hash must be private."""

    _items: int
    _buckets: int

    @abstractmethod
    def _bucket(self, x: Any, H: Any, rng: Any) -> int:
        """The plain function, after a check of x."""

    def report(self, x: Any, rng: Rng = None) -> tuple[int, int]:
        """One user's seed and bucket."""
        rng = check.drawer(rng)
        seed = int(rng.integers(2**SEED_BITS))  # fix it: m.with_hash(table)
        return seed, self._bucket(x, Hash(seed, self._buckets), rng)

    def inputs(self) -> Any:
        """Refused, since no verifier can try every seed. `with_hash(table)` has the inputs."""
        raise ValueError(
            f"{self!r} sends its hash, so it must be private for each one, and its "
            f"{2**SEED_BITS:,} seeds are too many to try. Verify or audit m.with_hash(table), "
            f"where table lists a bucket from 0 to {self._buckets - 1} for each of the "
            f"{self._items:,} items. Lesson 12 has the proof for every hash"
        )

    @formula
    def with_hash(self, table: ArrayLike) -> "FixedHash":
        """A user whose hash sends item i to bucket `table[i]`, for `pk.verify` and `pk.audit`."""
        buckets = check.wholes("table", table, high=self._buckets - 1)
        if buckets.shape != (self._items,):
            raise ValueError(
                f"table must list a bucket for each of {self._items:,} items, "
                f"got shape {buckets.shape}"
            )
        return FixedHash(self, tuple(buckets.tolist()))

    def _support(self, reports: ArrayLike) -> tuple[int, Ints]:
        """The number of reports, and how many of them support each item."""
        self._require_room()
        rows = check.per_user("reports", check.wholes("reports", reports, high=2**SEED_BITS - 1), 2)
        reported = check.wholes("the buckets in reports", rows[:, 1], high=self._buckets - 1)
        if len(rows) * self._items > MAX_HASHES:
            raise ValueError(
                f"reports × items must be at most {MAX_HASHES:,}, as each takes a hash, got "
                f"{len(rows):,} × {self._items:,}; use simulate, or aggregate in parts"
            )
        return len(rows), support(rows[:, 0], reported, self._items, self._buckets)


@dataclass(frozen=True)
class FixedHash:
    """A mechanism once its hash has been drawn. A report is the bucket alone."""

    mechanism: PublicHash
    table: tuple[int, ...]

    @property
    def epsilon(self) -> float:
        """The mechanism's budget."""
        return self.mechanism.epsilon

    def inputs(self) -> Iterable[Any]:
        """Every value, or every set of pairs."""
        return super(PublicHash, self.mechanism).inputs()  # type: ignore[safe-super]

    def report(self, x: Any, rng: Rng = None) -> int:
        """One user's bucket."""
        return self.mechanism._bucket(x, self.table, check.drawer(rng))

    def __repr__(self) -> str:
        return f"{self.mechanism!r}.with_hash({list(self.table)})"
