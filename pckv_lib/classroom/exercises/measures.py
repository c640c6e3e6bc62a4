"""Judging a student's function by its outputs alone: their form, privacy, bias and variance.

Each `require_` function raises `Wrong` with the evidence, and accuses a right answer with
probability below about 1e-7, whatever the seed.
"""

from collections.abc import Iterable, Mapping
from math import floor
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtrit

from pckv_lib import _checks as check
from pckv_lib._types import Floats
from pckv_lib.analysis import sampled_audit
from pckv_lib.analysis.outputs import BadOutputs, numbers
from pckv_lib.analysis.sampled_audit import SampledAudit, Sampler
from pckv_lib.classroom.exercises.checking import Wrong, refusal_is_wrong, wrong_about
from pckv_lib.theory.witness import brief

__all__ = ["outputs", "require_private", "require_unbiased", "require_variance"]

FALSE_ALARM = 1e-7
MIN_DRAWS = 100
TAIL = 1e-10  # far below FALSE_ALARM: a check makes many tests, and some are only nearly normal


def outputs(
    sample: Sampler,
    x: Any,
    size: int,
    rng: np.random.Generator,
    shape: tuple[int, ...] | None = None,
    allowed: Iterable[float] | None = None,
) -> NDArray[Any]:
    """`sample(x, size, rng)` as an array, or `Wrong` if it is not `size` finite outputs.

    `shape` is that of one output: () for a number, (d,) for a row, None for either. `allowed` lists
    the values that an entry may take, such as `range(d)` or `(-1, 0, 1)`.
    """
    try:
        with wrong_about(f"For {_called(x)}"):
            drawn = numbers("its result", sample(x, size, rng), size, shape).copy()
    except BadOutputs as error:
        raise Wrong(f"For {_called(x)}, with size = {size:,}, {error}.") from None
    if allowed is not None and (stray := drawn[~np.isin(drawn, legal := list(allowed))]).size:
        raise Wrong(
            f"For {_called(x)} your function returned {stray[0]:g}, but the only possible values "
            f"are {brief(legal)}."
        )
    return drawn


def _called(x: Any) -> str:
    return x if isinstance(x, str) else f"input {brief(x)}"


def require_new_noise(once: NDArray[Any], again: NDArray[Any]) -> None:
    """Raise `Wrong` if two calls gave the same noisy outputs."""
    if np.array_equal(once, again) and np.count_nonzero(once[1:] != once[:-1]) > 20:
        raise Wrong(
            "Two calls of your function gave exactly the same noise, so anyone could subtract "
            "it. Draw from the `rng` you are given, and make no generator of your own."
        )


def require_private(
    sample: Sampler,
    inputs: Iterable[Any] | Mapping[str, Any],
    epsilon: float,
    rng: np.random.Generator,
    *,
    trials: int = 50_000,
    shape: tuple[int, ...] | None = None,
    allowed: Iterable[float] | None = None,
) -> SampledAudit:
    """Raise `Wrong` if an audit shows that `sample(x, size, rng)` spends more than `epsilon`.

    Every two of `inputs` must be neighbours; two to four are enough. Pass a dict to name them in
    the message: {"the table": t, "the smaller table": u}. `shape` and `allowed` are as in
    `outputs`. A function that seeds its own generator is refused as well.

    At the default `trials` it reliably catches an excess of 0.2 at ε from 0.5 to 2 on a small
    domain. It can show no ε above about 7, so check at moderate budgets. Passing is evidence, not
    proof: say "the audit found no leak". Returns the audit, for its `epsilon_lower`.
    """
    names, values = sampled_audit.named_inputs(inputs, sampled_audit.MAX_INPUTS)
    inputs = dict(zip(names, values, strict=True)) if isinstance(inputs, Mapping) else values
    legal = None if allowed is None else list(allowed)
    for x in values:
        require_new_noise(*(outputs(sample, x, 2000, rng, shape, legal) for _ in range(2)))
    return require_no_leak(sample, inputs, epsilon, rng, trials)


def require_no_leak(
    sample: Sampler, inputs: Iterable[Any], epsilon: float, rng: np.random.Generator, trials: int
) -> SampledAudit:
    """The audit alone."""
    try:
        found = sampled_audit.audit_sampler(sample, inputs, trials, 1 - FALSE_ALARM, rng)
    except BadOutputs as error:
        raise Wrong(f"Your function's result cannot be measured: {error}.") from None
    if (spent := found.epsilon_lower) > epsilon:
        down = (floor(spent * 10**k) / 10**k for k in range(1, 9))  # the fewest decimals first
        least, w = next((rounded for rounded in down if rounded > epsilon), spent), found.witness
        raise Wrong(
            f"Sampling shows that your mechanism spends at least ε = {least:g} when its budget is "
            f"{epsilon:.4g}: {w.event} in {w.hits:,} of {w.trials:,} trials for "
            f"{_called(w.input)}, but in {w.other_hits:,} for {_called(w.other)}."
        )
    return found


def require_unbiased(
    draws: ArrayLike,
    truth: ArrayLike,
    *,
    what: str = "estimate",
    variance: ArrayLike | None = None,
) -> None:
    """Raise `Wrong` unless the mean of `draws` is `truth`, to within about 6.5 standard errors.

    `draws` holds independent results, at least 100: numbers, or rows if `truth` is a vector.
    `what` names them in the message ("Your estimate is biased ..."). A bias of 13 standard errors,
    13·sqrt(variance/len(draws)), is always caught.

    The standard error comes from the draws, which is safe if they are roughly bell-shaped or number
    10,000 or more. Give the right answer's `variance` if you know it: the larger of the two is
    used, which also covers bits that are rarely 1.
    """
    values, target = _columns(draws, truth, what)
    spread = values.var(axis=0, ddof=1)
    if variance is not None:
        spread = np.maximum(spread, variance)
    mean, error = values.mean(axis=0), np.sqrt(spread / len(values))
    excess = np.abs(mean - target) / (_z(values) * error + 1e-9 * np.abs(target) + 1e-12)
    if excess[j := int(excess.argmax())] > 1:
        digits = 4 + int(np.log10(max(abs(target[j] / (mean[j] - target[j])) / 10, 1)))
        raise Wrong(
            f"Your {what} is biased: over {len(values):,} runs {_subject(values, j)} averages "
            f"{mean[j]:.{digits}g} where it should average {target[j]:.{digits}g}, and chance "
            f"explains a gap of only about {error[j]:.2g}."
        )


def require_variance(
    draws: ArrayLike,
    variance: ArrayLike,
    *,
    what: str = "estimate",
    at_most: bool = False,
    tolerance: float = 0.0,
) -> None:
    """Raise `Wrong` unless `draws` have this (positive) variance, to within sampling error.

    `draws` and `what` are as in `require_unbiased`. With `at_most`, a smaller variance passes, as a
    design exercise needs. `tolerance` is a further share to allow, such as 0.05, where `variance`
    is only an approximation.

    Sampling error allows a factor of about exp(9/sqrt(len(draws))) for bell-shaped draws and
    exp(15/sqrt(len(draws))) for Laplace noise: 1,000 of the former or 3,000 of the latter always
    expose a factor of 2, and 100,000 of either a factor of 1.1.
    """
    values, target = _columns(draws, variance, what)
    check.positive("variance", target.min())
    squares = (values - values.mean(axis=0)) ** 2
    measured = squares.sum(axis=0) / (len(values) - 1)
    kurtosis = ((squares / np.where(measured > 0, measured, 1)) ** 2).mean(axis=0)
    # Floored at the normal's, and capped so that a few wild draws cannot excuse themselves.
    error = np.sqrt(np.clip(kurtosis - 1, 2, max(len(values) / 100, 8)) / len(values))
    gap = np.log(np.maximum(measured / target, 1e-300))
    excess = (gap if at_most else np.abs(gap)) / (_z(values) * error + np.log1p(tolerance))
    if excess[j := int(excess.argmax())] > 1:
        raise Wrong(
            f"Your {what} is {'noisier' if gap[j] > 0 else 'less noisy'} than it should be: over "
            f"{len(values):,} runs {_subject(values, j)} has variance {measured[j]:.3g}, which is "
            f"{measured[j] / target[j]:.3g} times "
            f"{'the most allowed' if at_most else 'the right one'}."
        )


def _columns(draws: ArrayLike, target: ArrayLike, what: str) -> tuple[Floats, Floats]:
    """The draws with a column for each quantity, and the target for each column."""
    with refusal_is_wrong():
        values = check.reals(f"Your {what}", draws, -1e70, 1e70)
    wanted = np.asarray(target, dtype=float)
    if values.ndim == 0 or len(values) < MIN_DRAWS:
        raise ValueError(f"draws must hold at least {MIN_DRAWS} results, got shape {values.shape}")
    if values.ndim > 2 or values.size == 0 or (wanted.ndim and values.shape[1:] != wanted.shape):
        each = f"have shape {wanted.shape}" if wanted.ndim else "be a number"
        raise Wrong(f"Your {what} should {each}, but it has shape {values.shape[1:]}.")
    values = values.reshape(len(values), -1)
    return values, np.broadcast_to(wanted, values.shape[1:])


def _z(values: Floats) -> float:
    return float(-stdtrit(len(values) - 1, TAIL / 2 / values.shape[1]))


def _subject(values: Floats, column: int) -> str:
    return f"its entry {column}" if values.shape[1] > 1 else "it"
