"""Checking one user's function, `report(x, epsilon, rng)`, as `pk.verify` takes it.

A report may be a number, a text, or lists of those of any length. What is sampled accuses a right
answer with probability below about 1e-7, whatever the seed.
"""

import copy
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from itertools import permutations, product
from math import isclose, log, sqrt
from numbers import Real
from typing import Any

import numpy as np
from scipy.special import bdtr
from scipy.stats import ecdf

from pckv_lib.classroom.exercises.checking import Wrong, wrong_about
from pckv_lib.classroom.exercises.measures import TAIL, require_no_leak
from pckv_lib.classroom.exercises.symbolic import apart
from pckv_lib.classroom.exercises.verdicts import (
    FAR_BUDGETS,
    not_decided,
    require_only_rng,
    verified,
)
from pckv_lib.theory.laws import law
from pckv_lib.theory.refusals import Undecided
from pckv_lib.theory.verifier import verify

Report = Callable[[Any, Any, Any], Any]
Neighbours = Callable[[Any, Any], bool] | None
BUDGETS = (0.5, 2.0)
TRIALS = 10_000
MOST_SAMPLED = 4  # inputs
_REAL = "a real number"


def require_report(
    answer: Report,
    inputs: Iterable[Any],
    rng: np.random.Generator,
    *,
    like: Report | None = None,
    useful: Callable[[Any, float, list[Any]], None] | None = None,
    neighbours: Neighbours = None,
) -> str:
    """Raise `Wrong` unless the answer is ε-DP on these inputs for every ε, and is useful.

    Pure noise is private too, so give `like`, a plain function whose law the answer must have, or
    `useful(x, epsilon, reports)`, which raises `Wrong` about 10,000 reports of x, or both. They are
    tried at ε = 0.5 and 2. Whatever has to be sampled uses at most four inputs, evenly spread over
    the list. Returns a sentence that says whether privacy was verified or only sampled.

    >>> from pckv_lib.classroom.exercises.reports import require_report
    >>> def coin(x, epsilon, rng):
    ...     return x if rng.random() < 1 / (1 + np.exp(-epsilon)) else 1 - x
    >>> require_report(coin, [0, 1], np.random.default_rng(0), like=coin)
    'Verified exactly over 2 inputs: it is private for every ε.'
    """
    if like is None and useful is None:
        raise TypeError("give `like` or `useful`, or an answer that is pure noise would pass")
    inputs = list(inputs)
    few = [inputs[int(i)] for i in np.unique(np.linspace(0, len(inputs) - 1, MOST_SAMPLED).round())]
    for x in inputs:  # so that a plain bug is met with plain numbers first
        with wrong_about(f"For the input {x}"):
            if None in _drawn(answer, x, BUDGETS[0], rng, 5, _plain):
                raise Wrong("Your function gave no report.")
    for x, budget in product(few, BUDGETS + FAR_BUDGETS):
        require_only_rng(partial(_drawn, answer, x, budget, size=50, form=_plain), rng)
    found = verified(answer, inputs, neighbours, BUDGETS)
    if isinstance(found, Undecided):
        _audit(answer, inputs, neighbours, rng)
    for budget, x in product(BUDGETS if found is True else BUDGETS + FAR_BUDGETS, inputs):
        sampled = any(x is chosen for chosen in few)
        with wrong_about(f"At ε = {budget:g}, for the input {x}"):
            if like and not _same_exact_law(answer, like, x, budget) and sampled:
                _require_alike(*(_drawn(f, x, budget, rng, TRIALS, _plain) for f in (answer, like)))
            if useful and sampled and budget in BUDGETS:
                useful(x, budget, _drawn(answer, x, budget, rng, TRIALS))
    if isinstance(found, Undecided):
        return not_decided(found, "at four budgets")
    if like:
        _require_same_cost(answer, like, inputs, neighbours)
    budgets = "for every ε" if found else "at ε = 0.5 and 2"
    return f"Verified exactly over {len(inputs)} inputs: it is private {budgets}."


def _drawn(
    report: Report, x: Any, budget: float, rng: Any, size: int, form: Callable = lambda y: y
) -> list[Any]:
    """Reports of x. Each call gets a copy, since a function may change its input."""
    return [form(report(copy.copy(x), budget, rng)) for _ in range(size)]


def _plain(report: Any) -> Any:
    """A report by its value: every sequence is a tuple, and rounding error is left out."""
    if isinstance(report, np.ndarray | np.generic):
        report = report.tolist()
    if isinstance(report, Mapping):
        report = list(report.items())
    if isinstance(report, list | tuple):
        return tuple(map(_plain, report))
    return float(f"{report:.10g}") if isinstance(report, float) else report


def _parted(report: Any, reals: list[float]) -> Any:
    """The report's pattern. Each entry that is not a whole number is moved to `reals`."""
    if isinstance(report, tuple):
        return tuple(_parted(entry, reals) for entry in report)
    if isinstance(report, float) and not report.is_integer():
        reals.append(report)
        return _REAL
    return report


def _shown(report: Any) -> str:
    if isinstance(report, tuple):
        return f"[{', '.join(map(_shown, report))}]"
    return _REAL if report is _REAL else repr(report)


def _is_discrete(report: Any) -> bool:
    if isinstance(report, tuple):
        return all(map(_is_discrete, report))
    return report is None or isinstance(report, Real | str)


def _same_exact_law(answer: Report, model: Report, x: Any, budget: float) -> bool:
    """True if the two laws are equal, False if either is not a table that can be read."""
    laws: list[dict[Any, float]] = []
    for function in model, answer:
        chances: dict[Any, float] = defaultdict(float)
        laws.append(chances)
        try:
            for report, chance in law(function, x, budget).items():
                chances[_plain(report)] += float(chance)
        except Undecided:
            return False
        if not all(map(_is_discrete, chances)):
            return False
    right, yours = laws
    for y in sorted(right | yours, key=lambda y: -abs(yours[y] - right[y])):
        if not isclose(yours[y], right[y], rel_tol=1e-6, abs_tol=1e-12):
            raise Wrong(
                f"The report {_shown(y)} has probability {apart(yours[y], right[y])}, where it "
                f"should have {apart(right[y], yours[y])}."
            )
    return True


def _require_alike(yours: Sequence[Any], right: Sequence[Any]) -> None:
    """Two samples of one size must agree in their patterns, and in each real entry of each."""
    groups: dict[Any, tuple[list, list]] = defaultdict(lambda: ([], []))
    for side, sample in enumerate((yours, right)):
        for report in sample:
            reals: list[float] = []
            groups[_parted(report, reals)][side].append(reals)
    for pattern, sides in groups.items():
        hits, wanted = map(len, sides)
        if bdtr(min(hits, wanted), hits + wanted, 0.5) < TAIL:
            raise Wrong(
                f"The report was {_shown(pattern)} in {hits:,} of {len(yours):,} trials, where a "
                f"right answer's was in {wanted:,}."
            )
        for place, entries in enumerate(zip(*(np.array(side).T for side in sides), strict=False)):
            what = f"Real entry {place + 1} of {_shown(pattern)}"
            _require_same_spread("The report" if pattern is _REAL else what, *entries)


def _require_same_spread(what: str, yours: Any, right: Any) -> None:
    """Kolmogorov and Smirnov's test, which holds with ties too."""
    cuts = np.r_[yours, right]
    below, wanted = (ecdf(sample).cdf.evaluate(cuts) for sample in (yours, right))
    worst = np.abs(below - wanted).argmax()
    if abs(below - wanted)[worst] > sqrt(log(2 / TAIL) / 2 * (1 / len(yours) + 1 / len(right))):
        raise Wrong(
            f"{what} was at most {cuts[worst]:.4g} in {below[worst]:.0%} of the trials, where a "
            f"right answer's was in {wanted[worst]:.0%}."
        )


def _require_same_cost(answer: Report, model: Report, inputs: list, neighbours: Neighbours) -> None:
    """A little too much noise hides in a sample, but leaves some of the budget unspent."""
    budget = BUDGETS[0]

    def cost(report: Report) -> float:
        with suppress(Undecided):  # one formula for every ε is often found sooner than a number
            return verify(report, inputs, None, neighbours).cost(budget)
        return verify(report, inputs, budget, neighbours).cost()

    with suppress(Undecided):
        right, yours = cost(model), cost(answer)
        if yours < right * (1 - 1e-6):
            raise Wrong(
                f"It is private, but noisier than it need be: with a budget of {budget:g} it "
                f"spends only {apart(yours, right)}, where it could spend {apart(right, yours)}."
            )


def _audit(answer: Report, inputs: list, neighbours: Neighbours, rng: np.random.Generator) -> None:
    """Raise `Wrong` if sampling shows a leak between the first, or the last, two neighbours."""
    pairs = [pair for pair in permutations(inputs, 2) if not neighbours or neighbours(*pair)]
    for pair, budget in product((pairs[0], pairs[-1]), BUDGETS + FAR_BUDGETS):

        def sample(x: Any, size: int, rng: Any, budget: float = budget) -> list[Any]:
            return _drawn(answer, x, budget, rng, size, _plain)

        require_no_leak(sample, pair, budget, rng, TRIALS)
