"""Whether a student's mechanism adds the right noise. Privacy alone is met by pure noise.

Each `require_` function raises `Wrong` with what is off and by how much. Where it samples, it
accuses a right answer with probability below about 1e-7, whatever the seed.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, cycle, product
from math import isclose, sqrt
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import sympy as sp
from numpy.typing import ArrayLike, NDArray
from scipy.special import bdtr, bdtrc

from pckv_lib._types import Floats
from pckv_lib.classroom.exercises.checking import Wrong
from pckv_lib.classroom.exercises.measures import TAIL, require_unbiased
from pckv_lib.classroom.exercises.symbolic import apart
from pckv_lib.classroom.exercises.verdicts import Case, Law, Row, flat_law, numbered, shown
from pckv_lib.theory.engine.tracing.outcomes import Noisy, Tied

Code = Callable[..., Any]
Events = Mapping[str, Callable[[Row], bool]]
_TIED = "Two numbers share noise, so one can cancel the other's. Each needs independent noise."


class Family(NamedTuple):
    """Noise X whose scale is the `power`-th root of the mean of Y = |X|^power."""

    name: str
    drawn_as: str  # its name in a `Law`
    power: int
    shape: float  # E[Y²] / E[Y]²
    scale_error: float  # the relative standard errors of the two, times √draws
    shape_error: float


LAPLACE = Family("Laplace", "Laplace", 1, 2, 1, 1)


def case_like(
    model: Code, answer: Code, inputs: Mapping, events: Callable = lambda x: {}, **setting: float
) -> Case:
    """A case in which the answer must report each input x with the law of a plain function.

    They are called as `model(x, epsilon, *setting, rng)` and `answer(x, size, epsilon, *setting,
    rng)`. `events(x)` names sets of reports that explain a difference better than one report does.
    """

    def right(x: Any, epsilon: float) -> Law:
        return law_of(model, x, epsilon, *setting.values())

    reports = [y for x in inputs.values() for y in right(x, Case.budgets[0])]
    return Case(
        " and ".join(f"{name} = {value:g}" for name, value in setting.items()),
        lambda x, size, e, rng: answer(x, size, e, *setting.values(), rng),
        inputs,
        partial(require_law, right, events=events),
        shape=np.squeeze(reports[0]).shape,
        allowed=np.unique(reports).tolist(),
        whole_law=True,
    )


@cache
def law_of(model: Code, *arguments: Any) -> Law:
    """The exact law of `model(*arguments, rng)`."""
    return flat_law(partial(model, *arguments))


def require_law(
    model: Callable[[Any, float], Law],
    case: Case,
    epsilon: float,
    rng: np.random.Generator,
    events: Callable[[Any], Events] = lambda x: {},
) -> None:
    """Raise `Wrong` unless each input x is reported by the law `model(x, epsilon)`.

    The law of one report is compared exactly at the case's first budget, where the code allows.
    Batches are always sampled, since `size` may change what the code does.
    """
    laws = {name: model(x, epsilon) for name, x in case.inputs.items()}

    def compare(name: str, found: Law, draws: int | None, when: str = "") -> None:
        if misfit := _misfit(found, draws, laws[name], events(case.inputs[name])):
            twins = (other for other in laws if not _misfit(found, draws, laws[other], {}))
            like = next((f" You treat {name} as if it were {other}." for other in twins), "")
            raise Wrong(f"At ε = {epsilon:.4g}, for {name}{when}, {misfit}.{like}")

    for index, (name, right) in enumerate(laws.items()):
        if exact := epsilon == case.budgets[0] and case.law(name, epsilon):
            compare(name, exact, None)
        if index == 0 and exact and len(right) <= 8:
            pairs = {y + z: right[y] * right[z] for y, z in product(right, right)}
            if (two := case.law(name, epsilon, size=2)) and _misfit(two, None, pairs, {}):
                raise Wrong("One report is right, but size = 2 does not give two independent ones.")
        batch = case.outputs(name, 10_000 if exact else 50_000, epsilon, rng)
        compare(name, tally(batch), len(batch), f" with size = {len(batch):,}" * bool(exact))
        rows = batch.reshape(len(batch) // 2, 2, -1)
        repeats = np.all(rows[:, 0] == rows[:, 1], axis=1)
        if _unlikely(repeats.mean(), len(repeats), sum(chance**2 for chance in right.values())):
            raise Wrong("The reports of one call are not independent: each needs coins of its own.")
    few = np.array([case.outputs(name, 5, epsilon, rng) for _ in range(150)])
    for place in (0, 4):
        compare(name, tally(few[:, place]), len(few), f", in report {place + 1} of 5")


def tally(batch: NDArray[Any]) -> Law:
    """The share of each report in a batch of small whole numbers, or of rows of them."""
    rows = batch.reshape(len(batch), -1).astype(float)
    codes = rows @ np.pi ** np.arange(rows.shape[1])
    _, first, counts = np.unique(codes.round(9), return_index=True, return_counts=True)
    return dict(zip(map(tuple, rows[first].tolist()), (counts / len(rows)).tolist(), strict=True))


def _misfit(found: Law, draws: int | None, right: Law, events: Events) -> str | None:
    """How a law differs from the right one. It was measured in `draws`, or is exact."""
    reports = sorted(found | right, key=lambda y: -abs(found.get(y, 0) - right.get(y, 0)))
    sets = {what: [y for y in reports if holds(y)] for what, holds in events.items()}
    for what, members in (sets | {f"the report is {shown(y)}": [y] for y in reports}).items():
        yours, wanted = (sum(each.get(y, 0) for y in members) for each in (found, right))
        if _unlikely(yours, draws, wanted) if draws else not isclose(yours, wanted, rel_tol=1e-6):
            measured = f" (measured in {draws:,} trials)" if draws else ""
            return (
                f"{what} too {'often' if yours > wanted else 'rarely'}: with probability "
                f"{apart(yours, wanted)}{measured}, where it should be {apart(wanted, yours)}"
            )
    return None


def _unlikely(share: float, draws: int, chance: float) -> bool:
    hits, chance = round(share * draws), min(chance, 1)
    return bool(min(bdtr(hits, draws, chance), bdtrc(hits - 1, draws, chance)) < TAIL)


def laplace_case(
    setting: str,
    release: Code,
    neighbours: Sequence[tuple[list[Any], list[Any]]],
    truth: Callable[[Any], ArrayLike],
    sensitivity: ArrayLike,
    columns: tuple[str, ...] = (),
) -> Case:
    """A case in which each table x must be released as `truth(x)` plus Laplace noise.

    The noises must be independent, of scale `sensitivity / epsilon`. The tables should differ in
    every way that a scale could wrongly depend on. `columns` names the entries of a release.
    """

    def accurate(case: Case, epsilon: float, rng: np.random.Generator) -> None:
        for name, x in case.inputs.items():
            noise = Noise(LAPLACE, np.ravel(truth(x)), np.divide(sensitivity, epsilon), columns)
            noise.require(case, name, epsilon, rng)

    tables, shape = numbered("the input", chain(*neighbours)), np.shape(truth(neighbours[0][0]))
    pairs = [(f"the input {one}", f"the input {other}") for one, other in neighbours]
    return Case(setting, release, tables, accurate, pairs, shape, whole_law=True)


@dataclass(frozen=True)
class Noise:
    """The right release of one table: each of the `centres`, plus independent noise."""

    family: Family
    centres: Floats
    scales: ArrayLike
    columns: tuple[str, ...] = ()
    spare: float = 0.0  # the share by which a scale may be too large

    def require(self, case: Case, name: str, epsilon: float, rng: Any, size: int = 30_000) -> bool:
        """Raise `Wrong` unless this input is released so. True if its law was read exactly."""
        width = len(self.centres)
        parts = self.columns or [f"entry {j}" if case.shape else "release" for j in range(width)]
        whats = [f"{part} for {name} at ε = {epsilon:g}" for part in parts]
        wanted = list(zip(whats, self.centres, np.broadcast_to(self.scales, width), strict=True))
        rows = case.law(name, epsilon, size=2) or ()
        read = [
            self._require_entry(y, *target) for row in rows for y, target in zip(row, cycle(wanted))
        ]
        exact = bool(read) and all(read)
        released = case.outputs(name, 10_000 if exact else size, epsilon, rng).reshape(-1, width)
        for column, target in zip(released.T, wanted, strict=True):
            self._require_draws(column, *target)
        noises = (released - self.centres).reshape(-1, 2 * width)  # two releases side by side
        for sizes in (noises, np.abs(noises)):
            if np.abs(np.triu(np.corrcoef(sizes.T), 1)).max() > 7 / sqrt(len(sizes)):
                raise Wrong(_TIED)
        return exact

    def _require_entry(self, entry: Any, what: str, centre: float, scale: float) -> bool:
        """An entry of a law must be the centre plus this noise. False if it cannot be told."""
        if isinstance(entry, Tied):
            raise Wrong(_TIED)
        if isinstance(entry, Real | sp.Expr):
            raise Wrong(f"Your {what} can be without noise.")
        if not isinstance(entry, Noisy):
            return False
        if not isclose(yours := float(entry.centre), centre, abs_tol=1e-9):
            raise Wrong(
                f"Your {what} is biased: it is centred on {apart(yours, centre)}, not on "
                f"{apart(centre, yours)}."
            )
        self._require_noise(
            what, entry.family == self.family.drawn_as, float(entry.scale), scale, 1e-9
        )
        return True

    def _require_draws(self, draws: Floats, what: str, centre: float, scale: float) -> None:
        """The same, as far as a sample can show it."""
        family, error = self.family, 7 / sqrt(len(draws))
        sizes = np.abs(draws - centre) ** family.power
        _require_never_bare(draws, what, centre)
        require_unbiased(draws, centre, what=what)
        shape, yours = np.mean(sizes**2) / sizes.mean() ** 2, sizes.mean() ** (1 / family.power)
        shaped = abs(shape / family.shape - 1) <= error * family.shape_error
        self._require_noise(what, shaped, yours, scale, error * family.scale_error)

    def _require_noise(
        self, what: str, shaped: bool, yours: float, needed: float, error: float
    ) -> None:
        if not shaped:
            family = self.family.name
            raise Wrong(f"The noise in your {what} lacks the {family} distribution's shape.")
        if not -error <= yours / needed - 1 <= max(error, self.spare):
            times = apart(yours / needed, 1, 2)
            raise Wrong(
                f"Your {what} has too {'much' if yours > needed else 'little'} noise: its scale is "
                f"{apart(yours, needed)}, which is {times} times what is needed."
            )


def _require_never_bare(draws: Floats, what: str, centre: float) -> None:
    """The true value may come up by rounding, but then not far more often than any other."""
    bare = np.count_nonzero(draws == centre)
    rival = np.unique(draws[draws != centre], return_counts=True)[1].max(initial=0)
    rounded = rival > 1
    excess = bare > rival and _unlikely(bare / (bare + rival), bare + rival, 0.5)
    if excess or (bare and not rounded):
        advice = " If you round it, keep more digits." * bool(rounded)
        raise Wrong(
            f"Your {what} was without noise in {bare:,} of {len(draws):,} releases.{advice}"
        )
