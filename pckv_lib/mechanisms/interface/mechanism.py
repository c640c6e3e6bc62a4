"""The base of every local mechanism: all that follows from one user's `report`."""

import inspect
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import wraps
from itertools import islice
from math import isclose
from typing import Any, TypeVar, cast

import numpy as np

from pckv_lib import _checks as check
from pckv_lib import _display as display
from pckv_lib import _memory as memory
from pckv_lib._types import Rng

Method = TypeVar("Method", bound=Callable[..., Any])

MAX_ONE_BY_ONE = 10**7
PROBABILITIES = ("a", "b", "p", "q", "p1", "p2")
_USERS_PER_TICK = 1000  # of the progress bar
_SYMBOLS = {
    **{"epsilon": "ε", "epsilon_key": "ε₁ (key)", "epsilon_value": "ε₂ (value)", "d": "d"},
    **{"padding": "ℓ", "a": "a", "b": "b", "p": "p", "q": "q", "p1": "p₁", "p2": "p₂"},
    **{"g": "g", "t": "t"},
}


class TruncationWarning(UserWarning):
    """Some users hold more pairs than the padding that you chose, so estimates will be biased.

    >>> import warnings
    >>> data = pk.datasets.diagnoses()
    >>> with warnings.catch_warnings(action="ignore", category=pk.TruncationWarning):
    ...     reports = pk.PCKVGRR(1, data.d, padding=2).perturb(data, rng=0)
    """


class Mechanism(ABC):
    """Each user sends a `report`. The collector runs `aggregate` on those, and then `estimate`.

    `_perturb` and `_simulate` are short cuts that a subclass may have. They are given checked
    arguments, and are taken only if `serves` says that they still stand for `report`.
    """

    epsilon: float
    d: int
    _perturb: Any
    _simulate: Any

    _set = check.set_fields

    def __init__(self, epsilon: float, d: int) -> None:
        self._set(epsilon=check.epsilon(epsilon), d=check.whole("d", d))

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        nearest = next(c for c in cls.__mro__ if {"report", "perturb"} & vars(c).keys())
        if "report" not in vars(nearest):
            raise TypeError(
                f"{nearest.__name__} defines perturb without report, so verifiers and audits would "
                "judge code that does not run. Write report(self, x, rng), which is what one user "
                "sends. If perturb only speeds up a parent, add the line `report = Parent.report`"
            )

    @abstractmethod
    def report(self, x: Any, rng: Any, /) -> Any:
        """What one user who holds x sends. All its randomness comes from `rng`."""

    def perturb(self, data: Any, rng: Rng = None) -> np.ndarray:
        """The users' side: `report` for each of them. It warns if the padding truncates sets."""
        data = self._population(data)
        reports = self._reports(data, check.generator(rng))
        for note in self._truncation(data):
            warnings.warn(note, TruncationWarning, stacklevel=2)
        return reports

    def aggregate(self, reports: Any) -> Any:
        """The collector's side: what `estimate` needs. By default, the reports themselves."""
        return reports

    @abstractmethod
    def estimate(self, counts: Any, /) -> Any:
        """What the collector concludes from `aggregate`'s counts."""

    def simulate(self, data: Any, rng: Rng = None) -> Any:
        """Counts distributed exactly as `aggregate(perturb(data))`, if possible with no reports.

        Their `notes` say if the padding truncates sets, and pass on to the estimates.
        """
        data, rng = self._population(data), check.generator(rng)
        if serves(self, "_simulate", "aggregate"):
            counts = self._simulate(data, rng)
        elif type(self).perturb is not Mechanism.perturb and serves(self, "perturb"):
            counts = self.aggregate(self.perturb(data, rng))
        else:
            counts = self.aggregate(self._reports(data, rng))
        if hasattr(counts, "notes"):
            check.set_fields(counts, notes=(*counts.notes, *self._truncation(data)))
        return counts

    def collect(self, data: Any, rng: Rng = None, method: str | None = None) -> Any:
        """Simulate, then estimate, by `method` if one is given."""
        counts = self.simulate(self._population(data), check.generator(rng))
        return self.estimate(counts, **({} if method is None else {"method": method}))

    @abstractmethod
    def inputs(self) -> Iterable[Any]:
        """The inputs that privacy must hide from each other, one at a time."""

    @abstractmethod
    def _population(self, data: Any) -> Any:
        """All the users' inputs, checked."""

    @abstractmethod
    def _users(self, data: Any) -> tuple[Iterator[Any], int]:
        """Each user's input, as `report` takes it, and how many users there are."""

    def _reports(self, data: Any, rng: np.random.Generator) -> np.ndarray:
        if serves(self, "_perturb"):
            return self._perturb(data, rng)
        return one_by_one(self, *self._users(data), rng)

    def _truncation(self, data: Any) -> tuple[str, ...]:
        """A note, if the mechanism drops some of what these users hold."""
        return ()

    def _require_room(self) -> None:
        """Refuse at once if a few numbers for each key will not fit."""
        if (keys := self.d + getattr(self, "padding", 0)) > 10**6:
            memory.require(32 * keys, f"counts for {keys:,} keys", "use a smaller d or padding")

    def _require_own(self, counts: Any) -> None:
        """Refuse counts that another mechanism made, which this estimator would misread."""
        source = getattr(counts, "source", None)
        if source is None or source is self:
            return
        for name in ("padding", *PROBABILITIES):
            if not isclose(getattr(source, name, 0), getattr(self, name, 0)):
                raise ValueError(
                    f"counts must come from the mechanism that estimates, {self!r:.200}, but these "
                    f"come from {source!r:.200}; to misread them on purpose, pass "
                    "dataclasses.replace(counts, source=None)"
                )

    def _facts(self) -> dict[str, Any]:
        return {
            shown: getattr(self, name) for name, shown in _SYMBOLS.items() if hasattr(self, name)
        }

    def __repr__(self) -> str:
        arguments = {
            name: getattr(self, name)
            for name, parameter in inspect.signature(type(self)).parameters.items()
            if hasattr(self, name) and not np.array_equal(getattr(self, name), parameter.default)
        }
        return type(self).__name__ + display.arguments(arguments)

    def _repr_html_(self) -> str:
        return display.card(type(self).__name__.replace("PCKV", "PCKV-"), self._facts())


def serves(mechanism: Any, shortcut: str, *steps: str) -> bool:
    """Whether the mechanism has this speed-up or formula, and it still stands for what runs.

    It does if `report`, the probabilities and any further `steps` that it skips are the same
    objects on the mechanism's class as on the class that it was written for. An abstract class
    writes for the one that completes it.
    """
    kind = type(mechanism)
    author = next((c for c in kind.__mro__ if shortcut in vars(c)), kind)
    written_for = next(
        c for c in reversed(kind.__mro__) if issubclass(c, author) and not inspect.isabstract(c)
    )
    return hasattr(mechanism, shortcut) and all(
        getattr(kind, name, None) is getattr(written_for, name, None)
        for name in ("report", *PROBABILITIES, *steps)
    )


def formula(method: Method) -> Method:
    """Make a method refuse, rather than give the parent's answer for a subclass that differs."""

    @wraps(method)
    def guarded(self: Any, *args: Any, **kwargs: Any) -> Any:
        if not serves(self, name := method.__name__):
            raise TypeError(
                f"{type(self).__name__} changes how reports are made, so {method.__qualname__} "
                f"may not describe it; define {name} too (if the parent's still holds, as "
                f"`{name} = Parent.{name}`), or use pk.law(m.report, x)"
            )
        return method(self, *args, **kwargs)

    return cast(Method, guarded)


def one_by_one(m: Any, users: Iterator[Any], n: int, rng: np.random.Generator) -> np.ndarray:
    """`m.report` for each of n users: a row of numbers each if possible, else an object each."""
    from tqdm.auto import tqdm  # here, as it is slow to import

    name, report = type(m).__name__, m.report
    if n > MAX_ONE_BY_ONE:
        raise ValueError(
            f"{name} makes its reports one at a time, so there must be at most "
            f"{MAX_ONE_BY_ONE:,} users, got {n:,}; use fewer, or define perturb or simulate too"
        )
    reports = [report(next(users), rng)]
    each = 2 * getattr(reports[0], "nbytes", 0) + 128
    memory.require(n * each, f"{n:,} reports", "use fewer users")
    few = n <= _USERS_PER_TICK
    with tqdm(desc=name, total=n, initial=1, unit="user", delay=2, leave=False, disable=few) as bar:
        while some := [report(x, rng) for x in islice(users, _USERS_PER_TICK)]:
            reports += some
            bar.update(len(some))
    with suppress(ValueError):  # rows that differ in length
        if (rows := np.array(reports)).dtype.kind in "biuf":
            return rows
    return np.fromiter(reports, dtype=object, count=n)
