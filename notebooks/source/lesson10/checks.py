"""The checks of lesson 10: audits."""

from collections.abc import Callable
from itertools import pairwise, permutations
from math import exp, inf, isclose, log
from typing import Any

import numpy as np
import sympy as sp

from pckv_lib import _checks as check
from pckv_lib._types import Floats
from pckv_lib.analysis.exact_audit import audit
from pckv_lib.analysis.sampled_audit import lower_bound
from pckv_lib.classroom.exercises.checking import Wrong, exercise, refusal_is_wrong
from pckv_lib.classroom.exercises.measures import require_unbiased, require_variance
from pckv_lib.classroom.exercises.symbolic import (
    apart,
    at_least,
    at_most,
    expression,
    require_formula,
)
from pckv_lib.classroom.exercises.verdicts import Case, numbered, require_mechanism
from pckv_lib.mechanisms.pckv_grr import PCKVGRR
from pckv_lib.mechanisms.pckv_ue import PCKVUE
from pckv_lib.theory.symbols import d, ell, epsilon


@exercise("10.1")
def cost_with_few_keys(true_cost: Any) -> str:
    formula = expression(true_cost, [epsilon, d, ell])
    for budget, keys, padding in (1, 2, 3), (2, 1, 4):  # an audit says more than a bare "false"
        yours = sp.N(formula.subs({epsilon: budget, d: keys, ell: padding}))
        audited = audit(PCKVUE(budget, keys, padding)).epsilon
        if not yours.is_real or not isclose(yours, audited, rel_tol=1e-9):
            advice = "Average the weight over what each of the witness's two users may sample."
            if yours.is_real and isclose(yours, exp(audited)):
                advice = "That is the worst ratio itself, and ε is on another scale."
            elif yours.is_real and yours < audited:
                advice = f"The witness does worse. {advice}"
            raise Wrong(
                f"At ε = {budget}, d = {keys} and ℓ = {padding} your formula gives "
                f"{sp.N(yours, 4)}, but the exact audit finds {audited:.4f}. {advice}"
            )
    right = sp.log(1 + d / ell * (sp.exp(epsilon) - 1))
    require_formula(formula, right, {epsilon: 0.5, d: 3, ell: 7}, [d < ell])
    return "Your formula is proved equal to the witness's log-ratio, and the exact audit agrees."


@exercise("10.2")
def central_audit(central_epsilon: Callable[[Floats], Any], rng: np.random.Generator) -> str:
    channels: list[list[list[float]]] = [
        [[0.8, 0.2], [0.6, 0.4]],
        [[0.6, 0.4], [0.8, 0.2]],
        [[0.8, 0.2], [0.5, 0.5], [0.2, 0.8]],
        [[0.5, 0.5, 0], [0.25, 0.75, 0]],
        [[0.5, 0.5], [1, 0]],
        [[0, 1], [0.5, 0.5]],
        [[0.5, 0.5, 0], [0.5, 0.5, 0], [0.5, 0.4, 0.1]],
        [[0.3, 0.7], [0.3, 0.7]],
        [[1, 1e-20, 1e-30], [1, 1e-40, 1e-25]],
    ]
    for worst in range(5):  # each pair of adjacent rows in turn decides
        before, after = ((rng.multinomial(92, [0.25] * 4) + 2) / 100 for _ in range(2))
        channels.append([before.tolist()] * (worst + 1) + [after.tolist()] * (5 - worst))
    for listed in channels:
        with np.errstate(all="ignore"):
            yours = np.asarray(central_epsilon(np.array(listed)))
        if yours.shape != () or yours.dtype.kind not in "iuf":
            raise Wrong(f"Return one number; for the channel {listed} you gave {yours.tolist()!r}.")
        truth = max(audit(pair).epsilon for pair in pairwise(listed))
        if not isclose(yours, truth, abs_tol=1e-9):
            raise Wrong(
                f"For the channel {listed} you return {apart(float(yours), truth)}, but the least "
                f"ε is {apart(truth, float(yours))}. {_slip(float(yours), truth, listed)}".strip()
            )
    return f"Your auditor agrees with the library's on {len(channels)} channels, zeros included."


def _slip(yours: float, truth: float, channel: list[list[float]]) -> str:
    """The mistake that gives this wrong ε, if it is a known one."""
    with np.errstate(all="ignore"):
        steps = np.diff(np.log(channel), axis=0)
    if truth == inf:
        return "What does an output tell you that only one of two neighbours can give?"
    if not np.isfinite(yours) and np.isnan(steps).any():
        return "What does an output that never happens give away?"
    slips = {
        np.nanmax(steps): "Compare the rows in both directions.",
        np.nanmax(-steps): "Compare the rows in both directions.",
        audit(channel).epsilon: "You compare all rows. Which of them are neighbours?",
        exp(truth): "That is the worst ratio itself, and ε is on another scale.",
    }
    return next((advice for value, advice in slips.items() if isclose(yours, value)), "")


@exercise("10.3")
def no_negative_counts(never_negative: Callable[..., Any], rng: np.random.Generator) -> str:
    def accurate(case: Case, budget: float, rng: np.random.Generator) -> None:
        for name, count in case.inputs.items():
            released = case.outputs(name, 50_000, budget, rng)
            if released.min() < 0:
                raise Wrong(f"For {name} you released {released.min():.3g}, which is negative.")
            if count >= 100:
                what = f"release for {name} at ε = {budget:g}"
                require_unbiased(released, count, what=what)
                require_variance(released, 2 / budget**2, what=what, at_most=True)

    counts = numbered("the count", (0, 1, 2, 3, 100, 101, 5000, 5001))
    pairs = [(one, other) for one, other in pairwise(counts) if counts[other] == counts[one] + 1]
    case = Case("", never_negative, counts, accurate, pairs)
    privacy = require_mechanism([case], "the counts 0 to 3, 100 and 101, 5,000 and 5,001", rng)
    return f"No release was negative, and a large count is as accurate as ever. {privacy}"


@exercise("10.4")
def unpadded_witness(first: Any, second: Any, report: Any) -> str:
    mechanism = PCKVGRR(1, d=4, padding=3)
    try:
        sets = [[(key, value) for key, value in pairs] for pairs in (first, second)]
    except (TypeError, ValueError):
        raise Wrong("Each input must be a list of (key, value) pairs, such as [(0, 1)].") from None
    chances = []
    for pairs in sets:
        if len({key for key, _ in pairs}) < len(pairs):
            raise Wrong(f"{pairs} holds a key twice, so PCKV promises nothing for it.")
        # With no padding, each of the user's pairs is sampled equally often.
        each = [[pair] * mechanism.padding for pair in pairs] or [[]]
        with refusal_is_wrong("That is not a possible input or report: "):
            chances.append(np.mean([mechanism.probability([report], held) for held in each]))
    loss = abs(log(chances[0] / chances[1]))
    found = f"Your report has probabilities {chances[0]:.4f} and {chances[1]:.4f}"
    if loss <= 1 + 1e-9:
        raise Wrong(
            f"{found}, a log-ratio of {loss:.3f}, which ε = 1 allows. For which sets does this "
            "code differ from padding-and-sampling, and which report shows it?"
        )
    return f"{found}: the code spends at least ε = {loss:.3f}, not 1."


@exercise("10.5")
def slips_through(sneaky: Any) -> str:
    with refusal_is_wrong("That is not a channel matrix: "):
        channel = check.reals("channel", sneaky)
        true = audit(channel).epsilon
    if len(channel) != 2 or channel.shape[1] > 10:
        raise Wrong(f"Use two rows and at most 10 columns; your matrix has shape {channel.shape}.")
    at_least(true, 5, "The exact audit finds ε = {}. The goal is at least 5.")
    bound, reports = _typical_audit(channel, 200_000)
    hint = "What must be true of an event for the auditor to learn nothing from it?"
    at_most(bound, 1, f"A typical audit convicts you: reports {reports} show ε ≥ {{}}. {hint}")
    weak = "A typical audit shows only ε ≥ {}, so your mechanism does not pass for one that uses"
    at_least(bound, 0.9, f"{weak} a budget of 1. Its common reports should be more informative.")
    size = "infinite" if true == inf else f"{true:.3f}"
    return f"The true ε is {size}, yet a typical audit shows only ε ≥ {bound:.3f}."


def _typical_audit(channel: Floats, trials: int) -> tuple[float, list[int]]:
    """The best bound, and its event, if every event happened just as often as expected."""
    width = channel.shape[1]
    events = [[y for y in range(width) if bits >> y & 1] for bits in range(1, 2**width)]
    return max(
        (lower_bound(round(one[event].sum()), round(other[event].sum()), trials), event)
        for one, other in permutations(channel * trials)
        for event in events
    )
