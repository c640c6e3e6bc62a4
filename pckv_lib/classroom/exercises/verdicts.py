"""Whether a student's mechanism is private: verified exactly where its code allows, else audited.

A check describes each setting that it tries as a `Case`, and returns `require_mechanism(...)`.
The audit accuses a right answer with probability below about 1e-7, whatever the seed.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from math import inf
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pckv_lib.classroom.exercises.checking import Wrong, wrong_about
from pckv_lib.classroom.exercises.measures import outputs, require_new_noise, require_no_leak
from pckv_lib.classroom.exercises.symbolic import apart
from pckv_lib.theory.engine.tracing.outcomes import Continuous
from pckv_lib.theory.laws import law
from pckv_lib.theory.refusals import OutsideRandomness, Undecided
from pckv_lib.theory.verifier import Verification, verify

Row = tuple[Any, ...]
Law = dict[Row, float]  # each report, as a row, and its probability
FAR_BUDGETS = (0.1, 4.0)  # also audited, if the verifier cannot speak for every ε
_OUTSIDE = (
    "Your function takes randomness from outside `rng`, so its privacy cannot be verified. Draw "
    "from the `rng` you are given: `rng.random(size)`, not `np.random.rand(size)`."
)


@dataclass(frozen=True)
class Case:
    """A student's mechanism at one setting, such as one domain size, and what is asked of it."""

    setting: str  # "d = 3", or "" if there is only one
    report: Callable[[Any, int, Any, Any], Any]  # report(x, size, epsilon, rng)
    inputs: Mapping[str, Any]  # by the names that the feedback gives them
    accurate: Callable[["Case", float, np.random.Generator], None]  # raises Wrong at a budget
    neighbours: Sequence[tuple[str, str]] | None = None  # the worst pair first; None for all
    shape: tuple[int, ...] = ()  # of one report
    allowed: Sequence[int] | None = None  # the values that an entry of a report may take
    budgets: tuple[float, ...] = (0.5, 2.0)
    any_budget: bool = True  # False if `report` ignores epsilon, and is built for the one budget
    whole_law: bool = False  # whether `accurate` tests the whole law, which no long audit betters

    def outputs(self, name: str, size: int, epsilon: float, rng: Any) -> NDArray[Any]:
        """A batch of reports, or `Wrong` if it is not `size` possible ones."""

        def sample(name: str, size: int, rng: Any) -> Any:
            return self.report(self.inputs[name], size, epsilon, rng)

        return outputs(sample, name, size, rng, self.shape, self.allowed)

    def law(self, name: str, epsilon: float, size: int = 1) -> Law | None:
        """The exact law of a batch, with its reports in one row. None if it is no table."""
        report, x = self.report, self.inputs[name]
        try:
            found = flat_law(lambda rng: report(x, size, epsilon, rng))
        except OutsideRandomness:
            raise Wrong(_OUTSIDE) from None
        except Undecided:
            return None
        return None if any(type(y) is Continuous for row in found for y in row) else found


def flat_law(function: Callable[[Any], Any]) -> Law:
    """The exact law of `function(rng)`, with each output as one row."""
    chances: Law = {}
    for row, chance in law(lambda rng: np.ravel(function(rng))).items():
        chances[tuple(row)] = chances.get(tuple(row), 0) + float(chance)
    return chances


def numbered(what: str, values: Iterable[Any]) -> dict[str, Any]:
    """Inputs named for the feedback: "the value 0", "the value 1", ..."""
    return {f"{what} {value}": value for value in values}


def shown(report: Row) -> str:
    """A report as a student would write it."""
    entries = ", ".join(f"{y:zg}" if isinstance(y, float) else repr(y) for y in report)
    return entries if len(report) == 1 else f"[{entries}]"


def require_mechanism(cases: Iterable[Case], covering: str, rng: np.random.Generator) -> str:
    """Raise `Wrong` unless the mechanism is private and accurate in every case.

    Returns a sentence that says how its privacy was checked, `covering` which inputs. The verifier
    reads a call with `size = 1`, so larger batches are audited whatever it finds.
    """
    findings = []
    for case in cases:
        with wrong_about(case.setting and f"With {case.setting}"):
            findings.append(_examine(case, rng))
    budgets = " and ".join(f"{budget:g}" for budget in case.budgets)
    tried = f"at ε = {budgets}" if case.any_budget else "at each setting's budget"
    if refusal := next((found for found in findings if isinstance(found, Undecided)), None):
        return not_decided(refusal, tried)
    return (
        f"Verified exactly over {covering}: a call for one report is private "
        f"{'for every ε' if all(findings) else tried}. Larger batches were sampled, and agree."
    )


def not_decided(refusal: Undecided, tried: str) -> str:
    """The sentence for an answer whose privacy could only be audited."""
    return (
        f"Its privacy was sampled, not verified: {tried}, an audit of a few inputs found no "
        f"leak. That is evidence, not proof. The verifier could not decide: {refusal.reason}."
    )


def _examine(case: Case, rng: np.random.Generator) -> bool | Undecided:
    """What `_verify` found. A leak and its likely cause, wrong noise, are told together."""
    for name in case.inputs:
        case.outputs(name, 500, case.budgets[0], rng)
    require_fresh_noise(case, next(iter(case.inputs)), rng)
    faults = []
    try:
        found = _verify(case)
        undecided = isinstance(found, Undecided)
        for budget in case.budgets:
            _audit(case, budget, rng, thorough=undecided and not case.whole_law)
        for budget in FAR_BUDGETS if undecided and case.any_budget else ():
            _audit(case, budget, rng, thorough=False)
    except Wrong as leak:
        faults.append(str(leak))
    try:
        for budget in case.budgets:
            case.accurate(case, budget, rng)
    except Wrong as inaccurate:
        faults.append(str(inaccurate))
    if faults:
        raise Wrong(" ".join(dict.fromkeys(faults)))
    return found


def require_fresh_noise(case: Case, name: str, rng: np.random.Generator) -> None:
    """Raise `Wrong` if the noise for this input repeats, or does not come from `rng`."""
    once, again = (case.outputs(name, 500, case.budgets[0], rng) for _ in range(2))
    if (once == once[0]).all():
        raise Wrong(
            f"For {name}, all 500 reports of one call were the same. Each needs randomness of its "
            "own."
        )
    require_new_noise(once, again)
    for budget in case.budgets + FAR_BUDGETS * case.any_budget:
        require_only_rng(lambda r, e=budget: case.outputs(name, 500, e, r).tolist(), rng)


def require_only_rng(sample: Callable[..., list[Any]], rng: np.random.Generator) -> None:
    """Raise `Wrong` unless `sample(generator)` is the same for two generators of one seed."""
    seed = rng.integers(2**32)
    if repr(sample(np.random.default_rng(seed))) != repr(sample(np.random.default_rng(seed))):
        raise Wrong(_OUTSIDE)


def _verify(case: Case) -> bool | Undecided:
    report, inputs, pairs = case.report, case.inputs, case.neighbours

    def one(name: str, epsilon: Any, rng: Any) -> Any:
        batch = report(inputs[name], 1, epsilon, rng)
        # An array has one type for all its reports, which is no part of any. A list has not.
        numeric = isinstance(batch, np.ndarray) and batch.dtype.kind in "biu"
        return batch[0].astype(float) if numeric else batch[0]

    near = (lambda *pair: pair in pairs) if pairs else None
    return verified(one, list(inputs), near, case.budgets, case.any_budget)


def verified(
    report: Callable[..., Any],
    inputs: list[Any],
    neighbours: Callable[[Any, Any], bool] | None,
    budgets: Sequence[float],
    any_budget: bool = True,
) -> bool | Undecided:
    """True if private for every ε, False if verified at the budgets only, or why it is neither.

    Raises `Wrong` for a leak, and for randomness that would keep the verifier from finding one.
    """
    for tried in [[None]] * any_budget + [list[Any](budgets)]:
        try:
            for budget in tried:
                _require_no_witness(report, verify(report, inputs, budget, neighbours))
            return tried == [None]
        except OutsideRandomness:
            raise Wrong(_OUTSIDE) from None
        except Undecided as error:
            refusal = error
    return refusal


def _require_no_witness(report: Callable[..., Any], found: Verification) -> None:
    if (w := found.witness) is None:
        return
    assert w.epsilon is not None  # only an audit's witness has no budget
    cost = found.cost(w.epsilon)
    spends = f"ε = {apart(cost, w.epsilon)}" if cost < inf else "an infinite ε"
    chance = "density" if w.densities else "probability"
    written, why = shown(w.report if isinstance(w.report, tuple) else (w.report,)), ""
    rng = np.random.default_rng(0)
    others = (report(copy(w.other), w.epsilon, rng) for _ in range(200))
    if w.q == 0 and any(np.array_equal(w.report, other) for other in others):
        written = repr(w.report)
        why = " Its type gives it away: 0, 0.0, -0.0 and False are all sent differently."
    raise Wrong(
        f"The verifier finds that your mechanism spends {spends} when its budget is "
        f"{apart(w.epsilon, cost)}: the report {written} has {chance} {w.p:.3g} for {w.x}, "
        f"but {w.q:.3g} for {w.other}.{why}"
    )


def _audit(case: Case, budget: float, rng: np.random.Generator, thorough: bool) -> None:
    """Raise `Wrong` if large batches show a leak. If thorough, an excess of 0.2 is caught."""
    names = list(case.inputs)
    ends = list(dict.fromkeys(names[:2] + names[-2:])) if thorough else [names[0], names[-1]]
    groups: Sequence[Sequence[str]] = case.neighbours or [ends]
    trials = 50_000 if thorough else 10_000
    for group in groups if thorough else groups[:1]:
        require_no_leak(lambda x, n, r: case.outputs(x, n, budget, r), group, budget, rng, trials)
