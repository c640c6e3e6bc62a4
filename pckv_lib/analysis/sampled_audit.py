"""A lower bound on the ε of a black box, from its outputs alone. It can convict, never acquit."""

from collections.abc import Callable, Iterable, Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from math import log
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pckv_lib import _checks as check
from pckv_lib import _display as display
from pckv_lib import _memory as memory
from pckv_lib._types import Rng
from pckv_lib.analysis.event_search import best_event
from pckv_lib.analysis.events import Event, Rows
from pckv_lib.analysis.outputs import BadOutputs, Reader, hashable
from pckv_lib.mechanisms.inference.tails import chance_between
from pckv_lib.theory.witness import brief

Sampler = Callable[[Any, int, np.random.Generator], ArrayLike]
MAX_INPUTS = 100  # every ordered pair of them is examined


@dataclass(frozen=True, repr=False)
class SampledWitness:
    """In fresh trials, `event` happened `hits` times for `input` and `other_hits` for `other`."""

    input: Any
    other: Any
    event: str
    hits: int
    other_hits: int
    trials: int
    _event: Event = field(compare=False)
    _reader: Reader = field(compare=False)

    def contains(self, outputs: ArrayLike) -> NDArray[np.bool_]:
        """Which of `outputs` lie in the event, so that the evidence can be checked again."""
        return self._event.contains(self._reader.rows("outputs", outputs))

    def __repr__(self) -> str:
        return (
            f"{self.event} in {self.hits:,} of {self.trials:,} trials for input "
            f"{brief(self.input)}, and in {self.other_hits:,} for {brief(self.other)}"
        )


@dataclass(frozen=True, repr=False)
class SampledAudit:
    """The true ε is at least `epsilon_lower`, with the stated confidence. It may be far more."""

    epsilon_lower: float
    confidence: float
    witness: SampledWitness

    def _headline(self) -> str:
        return f"ε ≥ {self.epsilon_lower:.3f} with {100 * self.confidence:.12g}% confidence"

    def __repr__(self) -> str:
        return f"{self._headline()}: {self.witness}"

    def _repr_html_(self) -> str:
        w = self.witness
        columns = {
            "input": [brief(w.input), brief(w.other)],
            f"trials in which {w.event}": [f"{w.hits:,}", f"{w.other_hits:,}"],
            "out of": [f"{w.trials:,}"] * 2,
        }
        return display.table(f"Sampled audit: {self._headline()}", columns)


def audit_sampler(
    sample: Any,
    inputs: Iterable[Any] | Mapping[Any, Any] | None = None,
    trials: int | None = None,
    confidence: float = 0.99,
    rng: Rng = None,
    *,
    epsilon: float | None = None,
    neighbours: Callable[[Any, Any], bool] | None = None,
) -> SampledAudit:
    """A lower bound on ε that is too high with probability at most 1 - `confidence`.

    With `epsilon`, `sample` is the function that `pk.verify` takes: `report(x, epsilon, rng)`,
    which makes one output. A mechanism needs no `epsilon`, and has `inputs` of its own.

    >>> def thin(count, epsilon, rng):
    ...     return count + rng.laplace(0, 0.5 / epsilon)
    >>> 1 < pk.audit_sampler(thin, [0, 1], epsilon=1, rng=0).epsilon_lower < 2
    True

    Without it, `sample(x, size, rng)` returns `size` outputs at once, which is far quicker. So
    `trials` is 200,000 for such a sampler, and 20,000 for outputs that are made one at a time.

    Outputs are independent draws: numbers, rows of numbers, or anything hashable. A first sample of
    `trials` for each input chooses two inputs and an event. A second, fresh one measures that event
    alone, so the search costs no confidence. `neighbours(x, other)` says which inputs to compare;
    by default all are. `inputs` may be a dict from names to inputs, for the witness to use.
    """
    draw = _sampler(sample, epsilon)
    if inputs is None and hasattr(sample, "inputs"):
        inputs = sample.inputs()
    names, values = named_inputs(inputs, MAX_INPUTS)
    near = _neighbouring(values, neighbours)
    usual = 200_000 if draw is sample else 20_000
    trials = check.whole("trials", usual if trials is None else trials, least=10)
    confidence, rng = check.probability("confidence", confidence), check.generator(rng)

    probe = draw(values[0], 10, rng)
    reader = Reader(probe)
    try:
        first_rows = reader.rows(f"the outputs for input {brief(names[0])}", probe, 10)
    except BadOutputs as error:
        if draw is sample:
            error.add_note("If it makes one report from (x, epsilon, rng), pass epsilon=1.")
        raise
    memory.require(
        trials * (len(values) + 2) * (first_rows[0].nbytes + 32),
        f"{trials:,} trials for each of {len(values)} inputs",
        "use fewer trials or fewer inputs",
    )

    def outputs(index: int) -> Rows:
        name = f"the outputs for input {brief(names[index])}"
        return reader.rows(name, draw(values[index], trials, rng), trials)

    samples = [outputs(i) for i in range(len(values))]
    if list(reader.labels) == [None] and all((s == reader.labels[None]).all() for s in samples):
        raise BadOutputs("sample returns nothing for any input: is a `return` missing?")
    _, first, second, event = best_event(samples, near, (1 - confidence) / 2)
    reader.learning = False  # the event must be fixed before it is measured
    words = reader.describe(event, samples[first])
    del samples
    hits, other_hits = (int(event.contains(outputs(i)).sum()) for i in (first, second))
    witness = SampledWitness(
        names[first], names[second], words, hits, other_hits, trials, event, reader
    )
    return SampledAudit(lower_bound(hits, other_hits, trials, confidence), confidence, witness)


def _sampler(sample: Any, epsilon: float | None) -> Sampler:
    """A function of (x, size, rng), from any of the three things that may be audited."""
    is_mechanism = hasattr(sample, "report")
    if isinstance(sample, type) or not (is_mechanism or callable(sample)):
        raise TypeError(
            "sample must be a function sample(x, size, rng), a function report(x, epsilon, rng) "
            f"with epsilon= given, or a mechanism such as GRR(1, 4); got {brief(sample)}"
        )
    if is_mechanism:
        report, budget = sample.report, []
    elif epsilon is None:
        return sample
    else:
        report, budget = sample, [check.positive("epsilon", epsilon)]

    def one_at_a_time(x: Any, size: int, rng: np.random.Generator) -> list[Any]:
        # Each call gets a copy, since a function may add its noise in place.
        return [hashable(report(deepcopy(x), *budget, rng)) for _ in range(size)]

    return one_at_a_time


def _neighbouring(
    inputs: list[Any], neighbours: Callable[[Any, Any], bool] | None
) -> NDArray[np.bool_]:
    """Which ordered pairs of inputs are compared."""
    near = np.array([[not neighbours or bool(neighbours(x, y)) for y in inputs] for x in inputs])
    np.fill_diagonal(near, False)
    if not near.any():
        raise ValueError(f"inputs must hold two neighbours to compare, got {brief(inputs)}")
    return near | near.T


def lower_bound(hits: int, other_hits: int, trials: int, confidence: float = 0.99) -> float:
    """The ε shown by an event, fixed beforehand, that happened this often under two inputs.

    It is ln(least plausible first chance / greatest plausible second chance), or 0. Each is an
    exact one-sided binomial (Clopper-Pearson) limit that fails with chance (1 - confidence)/2.
    """
    trials, confidence = check.whole("trials", trials), check.probability("confidence", confidence)
    both = check.whole("hits", hits, 0, trials), check.whole("other_hits", other_hits, 0, trials)
    least, greatest = chance_between(both, trials, (1 - confidence) / 2)
    return log(max(least[0] / greatest[1], 1))


def named_inputs(
    inputs: Iterable[Any] | Mapping[Any, Any] | None, most: int
) -> tuple[list[Any], list[Any]]:
    """What to call each input, and the inputs themselves."""
    if isinstance(inputs, str) or not isinstance(inputs, Iterable):
        raise TypeError(f"inputs must be a list of inputs, or a dict of them, got {brief(inputs)}")
    names = [name for name, _ in zip(inputs, range(most + 1), strict=False)]
    if not 2 <= len(names) <= most:
        got = len(names) if len(names) < 2 else "more"
        raise ValueError(f"inputs must hold from 2 to {most:,} inputs to compare, got {got}")
    return names, list(inputs.values()) if isinstance(inputs, Mapping) else names
