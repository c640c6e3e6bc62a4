"""A mechanism's true ε, from the chance of every report under every input."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, islice
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from pckv_lib import _checks as check
from pckv_lib import _display as display
from pckv_lib import _memory as memory
from pckv_lib._types import Floats
from pckv_lib.analysis.sampled_audit import named_inputs
from pckv_lib.mechanisms.interface.key_value import KeyValueMechanism
from pckv_lib.mechanisms.interface.mechanism import serves
from pckv_lib.mechanisms.rivals.privkv import PrivKVM
from pckv_lib.mechanisms.sampling import pair_sets
from pckv_lib.theory.witness import Witness, brief

_TIE = 1e-13  # rounding must not decide which of several equally bad cases is the witness
MAX_INPUTS = 20_000
MAX_REPORT_ENTRIES = 2 * 10**6  # reports × the entries of one report: this bounds the memory
MAX_ENTRIES = 10**8  # the same × inputs: this bounds the time
MAX_TRACED_INPUTS = 250
MAX_DELTA_TERMS = 2 * 10**9  # inputs² × reports


@dataclass(frozen=True, repr=False)
class Audit:
    """The least ε that the mechanism satisfies, found among this many inputs and reports."""

    epsilon: float
    witness: Witness
    inputs: int
    reports: int
    _chances: Callable[[int], Floats] = field(compare=False)

    def delta(self, epsilon: float) -> float:
        """The least δ for which the mechanism is (ε, δ)-private. It is 0 from `self.epsilon` on.

        That is the largest Σ max(0, P(report) - e^ε·Q(report)) over ordered pairs of inputs.
        """
        if check.number("epsilon", epsilon) < 0:
            raise ValueError(f"epsilon must be at least 0, got {epsilon}")
        if epsilon >= self.epsilon:
            return 0.0
        if self.inputs**2 * self.reports > MAX_DELTA_TERMS:
            raise ValueError(
                f"delta compares every two inputs, so inputs² × reports must be at most "
                f"{MAX_DELTA_TERMS:,}, got {self.inputs:,}² × {self.reports:,}; audit fewer inputs"
            )
        memory.require(32 * self.inputs * self.reports, "delta", "audit fewer inputs")
        table = np.array([self._chances(index) for index in range(self.inputs)])
        with np.errstate(divide="ignore"):
            allowed = np.exp(np.minimum(np.log(table) + float(epsilon), 0))
        return min(max(float(np.maximum(row - allowed, 0).sum(axis=1).max()) for row in table), 1)

    def __repr__(self) -> str:
        return f"ε = {self.epsilon:.7g}: {self.witness}"

    def _repr_html_(self) -> str:
        w = self.witness
        title = f"Exact audit of {self.inputs:,} inputs and {self.reports:,} reports"
        columns = {
            "input": [brief(w.input), brief(w.other)],
            f"probability of report {brief(w.report)}": [w.probability, w.other_probability],
        }
        return display.table(f"{title}: ε = {self.epsilon:.7g}", columns)


def audit(
    mechanism: Any,
    *,
    inputs: Iterable[Any] | Mapping[Any, Any] | None = None,
    reports: ArrayLike | None = None,
    copies: int = 1,
) -> Audit:
    """The largest ln(Pr[report | input]/Pr[report | other input]), and where it is reached.

    `mechanism` is a channel matrix (an array or DataFrame with a row for each input and a column
    for each report), or a local mechanism. Its chances come from `probability(reports, input)` if
    that describes it, and else from `pk.law` of `report(input, rng)`. `inputs` and `reports` stand
    in for its `inputs()` and `outputs()`. The ε that it claims is never used.

    For key-value mechanisms an input is a list of (key, value) pairs, and `copies=2` lets a user
    of PCKV hold each key twice. The result is infinite if a report rules an input out.

    >>> pk.audit([[0.75, 0.25], [0.25, 0.75]])
    ε = 1.098612: report 0 has probability 0.75 for input 0, and 0.25 for 1
    >>> round(pk.audit(pk.PCKVUE.from_split(1, 1, d=2, padding=3)).epsilon, 3)
    1.093
    """
    if isinstance(mechanism, PrivKVM) and serves(mechanism, "_only_round"):
        mechanism = mechanism._only_round()
    copies = check.whole("copies", copies)
    if isinstance(mechanism, np.ndarray | list | tuple | pd.DataFrame):
        if inputs is not None or reports is not None or copies != 1:
            raise ValueError(
                "inputs, reports and copies must be left out for a channel matrix; "
                "to name its rows and columns, pass a DataFrame"
            )
        return _audit_matrix(mechanism)
    tabled = serves(mechanism, "probability")
    if isinstance(mechanism, type) or not (tabled or hasattr(mechanism, "report")):
        raise TypeError(
            "mechanism must be a local mechanism such as GRR(1, 4), a channel matrix, or an object "
            "with a method report(input, rng) or probability(reports, input), "
            f"got {mechanism!r}; for real-valued outputs, use audit_sampler"
        )
    if copies != 1 and (inputs is not None or not hasattr(mechanism, "padding")):
        raise ValueError(f"copies must be 1 except for PCKV with no inputs given, got {copies}")
    inputs = _every_input(mechanism, copies) if inputs is None else inputs
    names, values = named_inputs(inputs, MAX_INPUTS)
    if not tabled:
        return _audit_code(mechanism.report, names, values)
    every = _every_report(mechanism, reports, len(values))
    return _worst_case(partial(_from_table, mechanism, every, values), names, every)


def _from_table(mechanism: Any, reports: Any, inputs: list[Any], index: int) -> Floats:
    try:
        with np.errstate(under="raise"):  # or a tiny chance would pass for an impossible report
            return check.reals("the probabilities", mechanism.probability(reports, inputs[index]))
    except FloatingPointError:
        raise ValueError(
            f"{mechanism!r} gives a report a probability below 1e-308, which floating point "
            "loses; audit it with a smaller d or ε"
        ) from None


def _audit_code(report: Callable[..., Any], names: list[Any], inputs: list[Any]) -> Audit:
    # Imported here, so that only such an audit loads sympy.
    from pckv_lib.theory.engine.tracing.outcomes import RealValued, leaves
    from pckv_lib.theory.laws import law

    if len(inputs) > MAX_TRACED_INPUTS:
        raise ValueError(
            f"inputs must be at most {MAX_TRACED_INPUTS} for a mechanism whose probabilities are "
            f"read from its report, got {len(inputs):,}; use a smaller d, or audit_sampler"
        )
    laws = [law(report, x) for x in inputs]
    reports = list(dict.fromkeys(y for each in laws for y in each))
    if any(isinstance(entry, RealValued) for entry in leaves(reports)):
        raise TypeError("mechanism must not add real-valued noise; use pk.verify or audit_sampler")
    table = np.array([[float(each.get(y, 0)) for y in reports] for each in laws])
    return _worst_case(table.__getitem__, names, reports)


def _audit_matrix(channel: Any) -> Audit:
    matrix = check.reals("a channel matrix", channel)
    if matrix.ndim != 2 or len(matrix) < 2 or matrix.size == 0:
        raise ValueError(
            "a channel matrix must have a row for each of two or more inputs and a column for "
            f"each report, got shape {matrix.shape}"
        )
    labelled = channel if isinstance(channel, pd.DataFrame) else pd.DataFrame(matrix)
    return _worst_case(matrix.copy().__getitem__, list(labelled.index), list(labelled.columns))


def _worst_case(chances: Callable[[int], Floats], inputs: list[Any], reports: Any) -> Audit:
    """For each report keep its greatest and least chance: no pair of inputs can do worse."""
    high, low = np.zeros(len(reports)), np.full(len(reports), np.inf)
    likeliest, rarest = np.zeros((2, len(reports)), dtype=np.int64)
    for index, name in enumerate(inputs):
        row = _distribution(chances(index), name, len(reports))
        likeliest[row > high * (1 + _TIE)] = index
        rarest[row < low * (1 - _TIE)] = index
        high, low = np.maximum(high, row), np.minimum(low, row)
    with np.errstate(divide="ignore", invalid="ignore"):
        loss = np.where(high > 0, np.log(high) - np.log(low), -np.inf)  # skip impossible reports
    y = int(np.argmax(loss >= loss.max() - _TIE))
    first, second = likeliest[y], rarest[y]
    if first == second:  # nothing leaks, so any two inputs will do
        second = (first + 1) % len(inputs)
    report = reports[y].tolist() if isinstance(reports[y], np.ndarray | np.generic) else reports[y]
    witness = Witness(inputs[first], inputs[second], report, float(high[y]), float(low[y]))
    return Audit(float(loss.max()), witness, len(inputs), len(reports), chances)


def _distribution(chances: ArrayLike, name: Any, reports: int) -> Floats:
    what = f"the probabilities for input {brief(name)}"
    row = check.reals(what, chances, 0, 1 + 1e-9)
    if row.shape != (reports,):
        raise ValueError(f"{what} must be one for each of {reports} reports, got shape {row.shape}")
    if abs(row.sum() - 1) > 1e-9:
        raise ValueError(
            f"{what} must sum to 1, got {row.sum():.10g}; every report must be listed once, "
            "and a channel matrix has a row (not a column) for each input"
        )
    return row


def _every_input(m: Any, copies: int) -> list[Any]:
    """The inputs that the mechanism lists; with `copies`, sets that hold a key that many times."""
    if not hasattr(m, "inputs"):
        raise TypeError(f"inputs must be listed for a {type(m).__name__}, which has no inputs()")
    inputs = m.inputs() if copies == 1 else pair_sets(m.d, copies)
    return _listed(m, map(list, inputs) if isinstance(m, KeyValueMechanism) else inputs, MAX_INPUTS)


def _every_report(m: Any, reports: Any, inputs: int) -> NDArray[Any]:
    """The `reports` given, or else those that the mechanism lists."""
    if reports is None and not hasattr(m, "outputs"):
        raise TypeError(f"reports must be listed for a {type(m).__name__}, which has no outputs()")
    each = m.outputs() if reports is None else reports
    if not np.iterable(each) or not (first := list(islice(each := iter(each), 1))):
        raise ValueError(f"reports must list every report, got {reports!r}")
    most = min(MAX_REPORT_ENTRIES, MAX_ENTRIES // inputs) // max(np.size(first[0]), 1)
    return np.array(_listed(m, chain(first, each), most))


def _listed(m: Any, items: Iterable[Any], most: int) -> list[Any]:
    if len(listed := list(islice(items, most + 1))) > most:
        raise ValueError(
            f"mechanism is too large to enumerate: {m!r:.200}. The limits are {MAX_INPUTS:,} "
            f"inputs, {MAX_REPORT_ENTRIES:,} entries in all reports, and {MAX_ENTRIES:,} for the "
            "two multiplied; use a smaller d or padding, or audit_sampler"
        )
    return listed
