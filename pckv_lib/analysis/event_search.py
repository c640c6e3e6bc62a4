"""Looking for the event that best tells two inputs apart.

Nothing here has to be right for an audit to be valid: a poor event only gives a weak bound.
Events are built on one half of the sample and compared on the other, so that an event which
merely fits the noise does not win.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from pckv_lib._types import Floats
from pckv_lib.analysis.events import (
    Event,
    Feature,
    Mask,
    Rows,
    WholeRow,
    difference,
    entry,
    weighted_sum,
)
from pckv_lib.mechanisms.inference.tails import chance_between

NARROW = 16  # longer rows hardly ever repeat, so they are not looked at as a whole
_PAIRS_COMBINED, _ENTRIES_COMBINED = 3, 12
_LOPSIDED, _HARDLY_EVER = 4, 5


class Candidate(NamedTuple):
    """An event that looks likelier under input `first` than under input `second`."""

    merit: float
    first: int
    second: int
    event: Event


def best_event(samples: Sequence[Rows], near: Mask, risk: float) -> Candidate:
    """The most promising event, given equally many outputs for each input.

    `near` says which pairs of inputs may be compared. `risk` is what each limit of the final
    measurement will be allowed.
    """
    search = _Search(samples, near, risk)
    candidates = list(search.candidates())
    best = max(candidate.merit for candidate in candidates)
    return next(each for each in candidates if each.merit >= best - 1e-9)  # the simplest of equals


class _Scan(NamedTuple):
    """For each ordered pair of inputs, the best set of a feature's cells and its merit."""

    feature: Feature
    merit: Floats
    cells: Mask

    def candidate(self, first: int, second: int) -> Candidate:
        event = self.feature.event(self.cells[first, second])
        return Candidate(self.merit[first, second], first, second, event)

    def best(self) -> Candidate:
        return self.candidate(*divmod(int(self.merit.argmax()), len(self.merit)))


class _Search:
    def __init__(self, samples: Sequence[Rows], near: Mask, risk: float) -> None:
        self.near, half = near, len(samples[0]) // 2
        self.build, self.compare = [s[:half] for s in samples], [s[half:] for s in samples]
        self.risk, self.n, self.width = risk, len(self.compare[0]), samples[0].shape[1]
        self.z = 1 - ndtri(risk)  # one more, since the best of many always looks too good

    def candidates(self) -> Iterator[Candidate]:
        """The events worth trying, those that are easiest to read first."""
        names = [f"entry {j}" for j in range(self.width)] if self.width > 1 else ["the output"]
        scans = [self.scan(Feature(name, entry(j), self.build)) for j, name in enumerate(names)]
        yield from (scan.best() for scan in scans)
        if self.width == 1:
            return
        leak = sum(np.maximum(scan.merit, 0) for scan in scans) + 1e-6 * scans[0].merit
        for pair in np.argsort(-leak, axis=None, kind="stable")[:_PAIRS_COMBINED]:
            first, second = divmod(int(pair), len(self.build))
            if self.near[first, second]:
                yield from self.conjunctions(scans, first, second)
                yield from self.projection(first, second)
        real = [j for j, scan in enumerate(scans) if len(scan.feature.cuts) > 16]
        if self.width <= NARROW:
            yield self.scan(WholeRow(self.build)).best()
        for i, j in combinations(real, 2) if len(real) <= 4 else pairwise(real):
            yield self.scan(
                Feature(f"entry {i} minus entry {j}", difference(i, j), self.build)
            ).best()

    def merit(self, hits: ArrayLike, other_hits: ArrayLike, doubt: ArrayLike = 0) -> Floats:
        """Roughly the bound that these counts would give, from Wilson's quick intervals.

        `doubt` is a handicap in standard errors: an intricate event must clearly beat a plain one.
        """
        z = self.z + np.asarray(doubt)

        def limit(k: Floats, side: int) -> Floats:
            spread = z * np.sqrt(k * (1 - k / self.n) + z**2 / 4)
            return np.maximum(k + z**2 / 2 + side * spread, 1e-9)

        return np.log(limit(np.asarray(hits, float), -1) / limit(np.asarray(other_hits, float), 1))

    def scan(self, feature: Feature, compare: Sequence[Rows] | None = None) -> _Scan:
        """Try the lowest cells, the highest, and those with the largest likelihood ratios."""
        counts = np.array([feature.count(rows) for rows in compare or self.compare])
        inputs, size = counts.shape
        others, rising = np.arange(inputs), np.broadcast_to(np.arange(size), counts.shape)
        merit, cells = np.empty((inputs, inputs)), np.empty((inputs, inputs, size), dtype=bool)
        doubt = np.array([[0], [0], [1]]) + isinstance(feature, WholeRow)
        for first in range(inputs):
            ratio = feature.seen[first] / (feature.seen + 1)
            orders = np.stack([rising, rising[:, ::-1], np.argsort(-ratio, kind="stable")], axis=1)
            hits, other_hits = counts[first][orders], counts[others[:, None, None], orders]
            merits = self.merit(hits.cumsum(axis=2), other_hits.cumsum(axis=2), doubt)
            merits = merits.reshape(inputs, -1)
            order, last = np.divmod(merits.argmax(axis=1), size)
            merit[first] = merits.max(axis=1)
            cells[first] = orders[others, order].argsort(axis=1) <= last[:, None]
            # A rare leak is drowned by that caution. But the few most lopsided cells are one event,
            # not the best of many, so what they would show in a whole sample can be believed.
            rare = ratio >= np.maximum(ratio.max(axis=1, keepdims=True) / 2, _LOPSIDED)
            hits, other_hits = rare @ counts[first], (rare * counts).sum(axis=1)
            for second in np.flatnonzero((other_hits <= _HARDLY_EVER) & (hits > _HARDLY_EVER)):
                doubled = 2 * np.array([hits[second], other_hits[second]])
                least, most = chance_between(doubled, 2 * self.n, self.risk)
                if (shown := np.log(least[0] / most[1])) > merit[first, second]:
                    merit[first, second], cells[first, second] = shown, rare[second]
        merit[np.eye(inputs, dtype=bool) if compare else ~self.near] = -np.inf
        return _Scan(feature, merit, cells)

    def conjunctions(self, scans: list[_Scan], first: int, second: int) -> Iterator[Candidate]:
        """Ask for the best events of several entries at once, as long as each one helps."""
        ranked = sorted(scans, key=lambda scan: -scan.merit[first, second])[:_ENTRIES_COMBINED]
        so_far = ranked[0].candidate(first, second)
        inside = [so_far.event.contains(self.compare[x]) for x in (first, second)]
        for scan in ranked[1:]:
            event = scan.candidate(first, second).event
            both = [
                inside[i] & event.contains(self.compare[x]) for i, x in enumerate((first, second))
            ]
            merit = float(self.merit(*map(np.count_nonzero, both)))
            if merit > so_far.merit:
                so_far, inside = Candidate(merit, first, second, so_far.event & event), both
                yield so_far

    def projection(self, first: int, second: int) -> Iterator[Candidate]:
        """Add up many small leaks, by weighting each entry by how far its mean moves."""
        pair = [self.build[first], self.build[second]]
        weights = np.zeros(self.width)
        for j in range(self.width):
            one, other = (rows[:, j].astype(float) for rows in pair)
            shift, variance = one.mean() - other.mean(), one.var() + other.var()
            if 0 < 9 * variance < len(one) * shift**2:  # by more than three standard errors
                weights[j] = shift / variance
        if (used := np.count_nonzero(weights)) > 2:
            feature = Feature(f"a weighted sum of {used} entries", weighted_sum(weights), pair)
            found = self.scan(feature, [self.compare[first], self.compare[second]]).candidate(0, 1)
            yield found._replace(first=first, second=second)
