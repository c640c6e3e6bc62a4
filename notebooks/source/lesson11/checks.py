"""The checks of lesson 11's exercises."""

from collections.abc import Callable
from typing import Any

import numpy as np
import sympy as sp
from scipy.special import ndtr, ndtri

from pckv_lib import _checks as check
from pckv_lib._types import Floats
from pckv_lib.classroom.exercises.accuracy import case_like
from pckv_lib.classroom.exercises.checking import Wrong, exercise, refusal_is_wrong
from pckv_lib.classroom.exercises.symbolic import (
    ROUNDING,
    at_least,
    at_most,
    number,
    require_formula,
    whole,
)
from pckv_lib.classroom.exercises.verdicts import numbered, require_mechanism
from pckv_lib.data import datasets
from pckv_lib.mechanisms.grr import grr
from pckv_lib.mechanisms.pckv_grr import PCKVGRR
from pckv_lib.mechanisms.pckv_ue import PCKVUE
from pckv_lib.theory.symbols import a, b, ell, f

MEMBERS, QUARTERS, YEARLY_BUDGET = 400_000, 4, 2.0
FREQUENCY_ERROR, AGE_ERROR = 0.025, 4.0


@exercise("11.1")
def fake_users(shift: Any) -> str:
    phi = sp.Symbol("phi", positive=True)
    fakes = phi * ell * (1 - b) / (a - b)
    right, honest = fakes - phi * f, phi * (ell - f)
    slips = {
        right + f: "That is the new expected estimate. The shift is its distance from f.",
        fakes: "The honest users are no longer all of the reports, so their part shrinks.",
        honest: "Your fakes perturb their reports. These skip that, and always name the key.",
    }
    at, given = {phi: 0.05, ell: 3, a: 0.5, b: 0.2, f: 0.1}, [b < a, a < 1, phi < 1, f > 0, f < 1]
    hint = "First find the share of all reports that name the key."
    require_formula(shift, right, at, given, slips, hint)
    return "Proved: that is the shift. It grows with ℓ, and as a - b shrinks."


@exercise("11.2")
def size_reports(report_size: Callable[..., Any], rng: np.random.Generator) -> str:
    sizes = {cap: numbered("the size", [*range(cap + 2), 1000]) for cap in (4, 1)}
    cases = (case_like(_capped, report_size, sizes[cap], cap=cap) for cap in sizes)
    covering = "the sizes from 0 to cap + 1, and 1,000, with caps of 1 and 4"
    return f"No budget is wasted. {require_mechanism(cases, covering, rng)}"


def _capped(size: int, budget: float, cap: int, rng: Any) -> int:
    return grr(min(size, cap), budget, cap + 1, rng)


@exercise("11.3")
def error_bar(half_width: Callable[..., Any]) -> str:
    cases = [
        (PCKVUE(1, 10), 10**5, 0.3),
        (PCKVGRR(0.5, 20, padding=3), 10**7, 0.05),
        (PCKVGRR(6, 10, padding=8), 10**4, 0.6),
        (PCKVGRR(6, 4), 10**5, 0.5),  # where a poll's sampling error would dominate
        (PCKVUE(6, 10, padding=2), 10**5, 0.0),
    ]
    for m, n, frequency in cases:
        given = half_width(m, n, frequency)
        with refusal_is_wrong():
            width = check.number("The half-width", given)
        spread = np.sqrt(m.frequency_variance(n, frequency))
        if abs((coverage := 2 * ndtr(max(width, 0) / spread) - 1) - 0.95) > 0.01:
            raise Wrong(
                f"With ε = {m.epsilon:g}, ℓ = {m.padding} and f = {frequency}, your bar is too "
                f"{'narrow' if coverage < 0.95 else 'wide'}: at {width / spread:.3g} standard "
                f"errors, it would hold the truth in {coverage:.1%} of runs."
            )
    return "Your bar holds the truth in about 95% of runs, in all five settings tried."


@exercise("11.4")
def false_discoveries(confidence: Any, users: Any) -> str:
    with refusal_is_wrong():
        confidence = check.probability("confidence", number(confidence))
    if (users := whole("users", users)) > 3_000_000:
        raise Wrong(f"You asked for {users:,} users, and there are only 3 million.")
    any_false = 1 - ((1 + confidence) / 2) ** 999
    some = "Some key that nobody holds is detected in {}% of runs"
    at_most(100 * any_false, 5, f"{some}: each of the 999 gets its own chance.")
    unheld, held = np.sqrt(PCKVUE(1, 1000).frequency_variance(users, [0, 0.01]))
    power = ndtr((0.01 - ndtri((1 + confidence) / 2) * unheld) / held)
    at_least(100 * power, 90, "The real key is detected in only {}% of runs.")
    return f"A false discovery in {any_false:.1%} of runs, and the real key found in {power:.1%}."


def _within(error: float, bias: Floats, variance: Floats) -> Floats:
    return ndtr((error - bias) / np.sqrt(variance)) - ndtr((-error - bias) / np.sqrt(variance))


@exercise("11.5")
def deployment(mechanism: Any, users: Any, reports_each: Any) -> str:
    pilot = datasets.diagnoses()
    if type(mechanism) not in (PCKVUE, PCKVGRR) or mechanism.d != pilot.d:
        raise Wrong("The mechanism must be a pk.PCKVUE or a pk.PCKVGRR with d = 10.")
    users = whole("users", users)
    with refusal_is_wrong():
        reports_each = check.whole("reports_each", reports_each, 1, QUARTERS)
    spent = reports_each * mechanism.epsilon
    at_most(
        spent,
        YEARLY_BUDGET,
        "A member spends ε = {} in the year, which is over the budget.",
        ROUNDING,
    )
    if QUARTERS * users > MEMBERS * reports_each:
        raise Wrong(
            f"The year needs {QUARTERS * users:,} reports, "
            f"and the members send only {MEMBERS * reports_each:,}."
        )
    error, scale = mechanism.predict(pilot), pilot.n / users
    # Those who report in a quarter are a random sample of the members.
    sampling = pilot.frequency * (1 - pilot.frequency) * (1 / users - 1 / MEMBERS)
    variance = scale * error.frequency_variance + sampling
    chance = _within(FREQUENCY_ERROR, error.frequency_bias, variance)
    worst = chance.argmin()
    bias, spread = error.frequency_bias[worst], np.sqrt(variance[worst])
    close = f"The frequency of {pilot.keys[worst]} is close enough in only {{}}% of runs"
    why = f"its bias is {bias:.3f}, and its standard deviation {spread:.3f}"
    at_least(100 * chance[worst], 95, f"{close}: {why}.")
    key, years = pilot.keys.index("diabetes"), np.ptp(pilot.value_range) / 2
    members = mechanism.predict(pilot.resample(users, rng=0))
    age = _within(AGE_ERROR / years, members.mean_bias, members.mean_variance)[key]
    at_least(100 * age, 95, "The mean age for diabetes is close enough in only {}% of runs.")
    return (
        f"A member spends ε = {spent:.3g} a year. By Theorem 4, each frequency is close enough in "
        f"at least {chance.min():.0%} of runs, and the mean age in {age:.0%}."
    )
