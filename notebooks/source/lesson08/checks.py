"""Checks for the exercises of lesson 8."""

from collections.abc import Callable
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import sympy as sp

from pckv_lib._types import Pairs
from pckv_lib.analysis.exact_audit import audit
from pckv_lib.classroom.exercises.accuracy import law_of, require_law
from pckv_lib.classroom.exercises.checking import Wrong, exercise, refusal_is_wrong
from pckv_lib.classroom.exercises.symbolic import ROUNDING, apart, at_most, number, require_formula
from pckv_lib.classroom.exercises.verdicts import Case, Law, numbered, require_mechanism
from pckv_lib.mechanisms.grr import grr
from pckv_lib.mechanisms.pckv_ue import PCKVUE
from pckv_lib.theory.symbols import ell, epsilon, epsilon_2


@exercise("8.1")
def grr_frontier(key_budget: Any) -> str:
    amplified = ell * (sp.exp(epsilon) - 1) + 1
    theta = amplified * (1 + sp.exp(-epsilon_2)) / 2
    slips = {
        theta: "That is e to the power of the key budget. Give the budget itself.",
        sp.log(theta.subs(ell, 1)): "Your budget ignores ℓ, but sampling amplifies the privacy.",
    }
    at, given = {epsilon: 1, epsilon_2: 0.5, ell: 3}, [sp.exp(epsilon_2) <= amplified]
    hint = "In this range, which term of Theorem 3 is the minimum?"
    require_formula(key_budget, sp.log(theta), at, given, slips, hint)
    return "Proved equal to the key budget at which Theorem 3 charges exactly ε."


@exercise("8.2")
def just_grr(amplified_grr: Callable[..., Any], rng: np.random.Generator) -> str:
    def case(d: int, padding: int) -> Case:
        width = 2 * (d + padding)  # key k with the sign +1 is the symbol 2k, and with -1 is 2k + 1

        def sampled_then_perturbed(pairs: Pairs, size: int, budget: Any, rng: Any) -> Any:
            held = [2 * key + int(value < 0) for key, value in pairs]
            real = np.asarray(rng.random(size) * max(len(held), padding) < len(held), dtype=bool)
            symbols = np.empty(size, dtype=int)
            for users, choices in (real, held), (~real, range(2 * d, width)):
                if users.any():
                    symbols[users] = rng.choice(choices, users.sum())
            return amplified_grr(symbols, budget, d, padding, rng)

        def in_a_crowd(symbol: int, size: int, budget: float, rng: Any) -> Any:
            """The reports of `size` holders of the symbol, who come after one of another."""
            others = [(symbol + 1) % width] * (size > 2)
            reports = amplified_grr(np.array(others + [symbol] * size), budget, d, padding, rng)
            return np.asarray(reports)[len(others) :]

        def right(symbol: int, budget: float) -> Law:
            return law_of(grr, symbol, np.log1p(padding * np.expm1(budget)), width)

        def accurate(case: Case, budget: float, rng: np.random.Generator) -> None:
            symbols = numbered("the symbol", (0, width - 1))
            require_law(right, replace(case, report=in_a_crowd, inputs=symbols), budget, rng)

        sets = (
            [(key, sign) for key, sign in enumerate(signs) if sign]
            for signs in product((1, -1, 0), repeat=d)
        )
        return Case(
            f"d = {d} and ℓ = {padding}",
            sampled_then_perturbed,
            numbered("the set", sets),
            accurate,
            allowed=range(width),
        )

    cases = case(1, 3), case(2, 1)
    covering = "the sets of signs at (d, ℓ) = (1, 3) and (2, 1)"
    return f"No budget is left unspent. {require_mechanism(cases, covering, rng)}"


@exercise("8.3")
def borrowed_amplification(ue_split: Callable[..., Any]) -> str:
    for budget, padding in ((1.0, 2), (0.5, 3), (3.0, 1), (0.05, 2)):
        split, setting = ue_split(budget, padding), f"With ε = {budget:g} and ℓ = {padding}"
        if np.shape(split) != (2,):
            raise Wrong("Return two numbers: the key budget, then the value budget.")
        m = _ue(split[0], split[1], padding)
        found = audit(m)
        at_most(found.epsilon, budget, f"{setting}, your split really spends {found}.", ROUNDING)
        if found.epsilon < budget - 1e-6:
            raise Wrong(
                f"{setting}, your split is private but spends only {apart(found.epsilon, budget)}."
            )
        corner = f"{setting}, your split is on the frontier but not at its corner"
        if (excess := _g(m) / _g(PCKVUE(budget, m.d))) > 1 + 1e-6:
            raise Wrong(f"{corner}: its g is {apart(excess, 1)} times the least.")
    return "At four settings an exact audit shows that it spends ε, and it is at the corner."


@exercise("8.4")
def price_of_repeats(spent: Any) -> str:
    c = sp.Symbol("c", integer=True, positive=True)
    ratio = 1 + c * (sp.exp(epsilon) - 1)
    slips = {
        ratio: "That is the ratio of two probabilities. What budget does it stand for?",
        c * epsilon: "That is a valid upper bound, but the user sends only one report. Be exact.",
    }
    hint = "How often is the repeated pair sampled?"
    require_formula(spent, sp.log(ratio), {epsilon: 1, c: 2, ell: 5}, [c <= ell], slips, hint)
    return "Proved equal to the true cost, which does not depend on the padding."


@exercise("8.5")
def frequencies_first(epsilon_key: Any, epsilon_value: Any) -> str:
    m = _ue(epsilon_key, epsilon_value)
    optimized = PCKVUE(1, m.d)
    at_most(m.epsilon, 1, "By Theorem 2 your split costs ε = {}, more than 1.", ROUNDING)
    h, g = float(m.frequency_variance(1) / optimized.frequency_variance(1)), _g(m) / _g(optimized)
    at_most(h, 0.7, "Your h is {} times the optimized one: the key needs more budget.")
    at_most(g, 3, "Your g is {} times the optimized one: the value needs more budget.")
    return f"It costs ε = {m.epsilon:.3f}, with {h:.2f} times the h and {g:.2f} times the g."


def _ue(epsilon_key: Any, epsilon_value: Any, padding: int = 1) -> PCKVUE:
    """PCKV-UE with the student's split, and enough keys for Theorem 2's bound to be reached."""
    with refusal_is_wrong("The two budgets must be positive numbers: "):
        return PCKVUE.from_split(number(epsilon_key), number(epsilon_value), 3, padding)


def _g(m: PCKVUE) -> float:
    return m.b / (m.a * (2 * m.p - 1)) ** 2
