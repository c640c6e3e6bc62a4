"""Checks for the exercises of lesson 7."""

from collections.abc import Callable
from itertools import product
from typing import Any

import numpy as np
import sympy as sp

from pckv_lib.classroom.exercises.accuracy import Events, law_of, require_law, tally
from pckv_lib.classroom.exercises.checking import Wrong, exercise
from pckv_lib.classroom.exercises.symbolic import ROUNDING, apart, at_most, require_formula
from pckv_lib.classroom.exercises.verdicts import Case, Law, numbered, require_mechanism
from pckv_lib.data import datasets
from pckv_lib.mechanisms.interface.results import KVCounts, KVEstimate
from pckv_lib.mechanisms.pckv_grr import PCKVGRR, pckv_grr
from pckv_lib.mechanisms.pckv_ue import PCKVUE
from pckv_lib.theory.symbols import ell, f, v

_s, _t = sp.symbols("s t", positive=True)
_u = sp.Symbol("u", real=True)


@exercise("7.1")
def padding_bias(bias: Any) -> str:
    right = -f * _t * (1 - ell / _s)
    slips = {
        right + f: "That is the expectation of the estimate. The bias is its gap from the truth.",
        -right: "Check the sign: are the holders with long sets overcounted or undercounted?",
        right / f: "That is the bias as a share of the frequency. t counts holders, not users.",
    }
    at, given = {f: 0.3, _t: 0.4, _s: 7, ell: 2}, [_s > ell, _t < 1, f > 0, f < 1]
    hint = "How often does each kind of holder sample the key?"
    require_formula(bias, right, at, given, slips, hint)
    return "Proved equal to the bias. Neither more users nor more budget would shrink it."


@exercise("7.2")
def algorithm_3(perturb_grr: Callable[..., Any], rng: np.random.Generator) -> str:
    def case(epsilon_key: float, epsilon_value: float, padded: int) -> Case:
        # The sample is given, so nothing amplifies the privacy: this is Theorem 3 at ℓ = 1.
        m = PCKVGRR.from_split(epsilon_key, epsilon_value, d=padded - 1)
        pairs = list(product(range(padded), (1, -1)))

        def right(pair: tuple[int, int], _budget: float) -> Law:
            return law_of(pckv_grr, (pair,), m.a, m.p, m.d, 1)

        def report(pair: tuple[int, int], size: int, _budget: Any, rng: Any) -> Any:
            return perturb_grr(*pair, size, epsilon_key, epsilon_value, padded, rng)

        def accurate(case: Case, budget: float, rng: np.random.Generator) -> None:
            if not set(tally(case.outputs("the sample (0, 1)", 500, budget, rng))) <= set(pairs):
                raise Wrong(
                    f"Each row must be a key from 0 to {padded - 1}, then a sign, +1 or -1."
                )
            require_law(right, case, budget, rng, _events)

        return Case(
            f"ε₁ = {epsilon_key:g}, ε₂ = {epsilon_value:g} and d′ = {padded}",
            report,
            numbered("the sample", pairs),
            accurate,
            shape=(2,),
            budgets=(m.epsilon,),
            any_budget=False,
        )

    cases = case(1.0, 0.6, 4), case(0.5, 1.5, 3), case(2.5, 0.2, 2)
    privacy = require_mechanism(cases, "the samples at three splits, with d′ = 2, 3 and 4", rng)
    return f"Keys and signs have Algorithm 3's probabilities. {privacy}"


def _events(pair: tuple[int, int]) -> Events:
    return {
        "the key is true": lambda y: y[0] == pair[0],
        "the true key comes with its sign flipped": lambda y: y == (pair[0], -pair[1]),
        "a false key comes with the true sign": lambda y: y[0] != pair[0] and y[1] == pair[1],
    }


@exercise("7.3")
def algorithm_4(corrected: Callable[..., Any]) -> str:
    cases = {  # the share of users who seem to have sampled the key, times ℓ, and their mean
        "an ordinary key": (0.3, 0.5),
        "a key whose baseline frequency is negative": (-0.05, 3.0),
        "a key whose counts are both below the background": (-0.05, 0.5),
        "a key whose baseline frequency is above 1": (1.2, -0.4),
        "a key whose baseline mean is above 1": (0.1, 1.6),
        "a key whose baseline mean is below -1": (0.1, -1.6),
    }
    frequency, mean = np.array(list(cases.values())).T
    settings = (PCKVGRR, 1, 4, 10_000), (PCKVGRR, 2, 1, 3_000), (PCKVUE, 0.5, 6, 250_000)
    for kind, epsilon, padding, n in settings:
        m = kind(epsilon, len(cases), padding)
        total = n * (m.b + (m.a - m.b) * frequency / padding)
        gap = n * m.a * (2 * m.p - 1) * frequency * mean / padding
        plus, minus = np.rint([(total + gap) / 2, (total - gap) / 2]).astype(np.int64)
        right = m.estimate(KVCounts(n, plus, minus), "corrected")
        found = corrected(plus.copy(), minus.copy(), n, m.a, m.b, m.p, padding)
        if isinstance(found, KVEstimate):
            found = found.frequency, found.mean
        if not (np.iterable(found) and [*map(np.shape, found)] == [plus.shape] * 2):
            raise Wrong("Return two arrays, the frequencies and the means, with an entry per key.")
        for name, theirs in zip(("frequency", "mean"), found, strict=True):
            for case, got, wanted in zip(cases, theirs, getattr(right, name), strict=True):
                if not np.isclose(got, wanted, rtol=1e-6, atol=1e-9):
                    raise Wrong(
                        f"With ℓ = {padding}, for {case}, your {name} is {apart(got, wanted)} "
                        f"where Algorithm 4 gives {apart(wanted, got)}."
                    )
    return "It agrees with Algorithm 4 at three paddings, with and without clipping."


@exercise("7.4")
def limit_of_the_mean(limit: Any) -> str:
    slips = {
        (_u + v) / 2: "That is the true mean. Do the two halves sample the key equally often?",
        (ell * _u + _s * v) / (_s + ell): "Your weights are swapped: which half samples it more?",
        (_u + v * ell / _s) / 2: "If every holder has the same value, the estimate should approach "
        "it, and yours does not. The denominator is undercounted too.",
    }
    right, at = (_s * _u + ell * v) / (_s + ell), {_u: 0.8, v: -0.3, _s: 7, ell: 2}
    require_formula(limit, right, at, [_s > ell], slips, "How often does each half sample the key?")
    return "Proved equal to the limit: a weighted average that leans towards the short sets."


@exercise("7.5")
def survey_on_a_budget(design: Any) -> str:
    data, budget, target = datasets.diagnoses(), 1.5, 0.033
    if type(design) not in (PCKVUE, PCKVGRR) or design.d != data.d:
        raise Wrong(f"Give a pk.PCKVUE or pk.PCKVGRR made for d = {data.d} keys.")
    at_most(
        design.epsilon, budget, "Your mechanism spends ε = {}, over the budget of 1.5.", ROUNDING
    )
    predicted = design.predict(data)
    key = predicted.frequency_mse.argmax()
    error = np.sqrt(predicted.frequency_mse[key])
    mostly_bias = predicted.frequency_bias[key] ** 2 > predicted.frequency_variance[key]
    cause = (
        f"Most of it is {'bias from sets longer than the padding' if mostly_bias else 'variance'}."
    )
    at_most(error, target, f"The error for {data.keys[key]} is {{}}, above {target}. {cause}")
    return f"It spends ε = {design.epsilon:.3g}, and its largest error is {error:.4f}."
