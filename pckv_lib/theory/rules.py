"""The general rules taken on trust. `TRUSTED` lists them all.

Each function checks its rule's premises with the prover, builds the conclusion itself, and returns
it as a step that carries the rule's name. Pass that step to `using=` or `given=`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import sympy as sp
from sympy.core.relational import Relational

from pckv_lib.theory.engine.definedness import BINDERS, INFINITE, check_declared, span
from pckv_lib.theory.engine.effort import Unsupported
from pckv_lib.theory.engine.statements import ForAll, Moment, as_expression, as_statement, relation
from pckv_lib.theory.steps import Step, checked, gather, prove

__all__ = [
    "TRUSTED",
    "Total",
    "average_between",
    "independent_product",
    "independent_sum",
    "integrate_pointwise",
    "multiply_pointwise",
    "product_of_exponentials",
    "sum_pointwise",
]

TRUSTED = {
    "sum term by term": "If a_i ≤ b_i for every i, then Σ a_i ≤ Σ b_i.",
    "multiply factor by factor": "If 0 ≤ a_i ≤ b_i for every i, then Π a_i ≤ Π b_i.",
    "integrate point by point": "If g(y) ≤ h(y) for every y, then ∫ g ≤ ∫ h over the same set.",
    "product of exponentials": "Π c·exp(a_i) = cⁿ·exp(Σ a_i), over n factors.",
    "an average lies between its bounds": (
        "If w_i ≥ 0, Σ w_i = 1 and L ≤ x_i ≤ U for every i, then L ≤ Σ w_i·x_i ≤ U."
    ),
    "independent sum": "The means of independent terms add up, and so do their variances.",
    "independent product": "The mean of a product of independent terms is their means' product.",
}
_SUM, _MULTIPLY, _INTEGRATE, _EXPONENTIALS, _AVERAGE, _INDEPENDENT, _FACTORS = TRUSTED


def sum_pointwise(pointwise: Any, limits: Any, given: Any = ()) -> Step:
    """From a_i ≤ b_i (or =, ≥) conclude Σ a_i ≤ Σ b_i, with `limits` such as (i, 1, d)."""
    claim, given = _pointwise(pointwise, given)
    limits = _limits(limits, whole=True)
    return _conclude(_SUM, _apply(sp.Sum, claim, limits), _for_all(claim, limits, given, True))


def multiply_pointwise(pointwise: Any, limits: Any, given: Any = ()) -> Step:
    """From 0 ≤ a_i ≤ b_i (or =, ≥) conclude Π a_i ≤ Π b_i."""
    claim, given = _pointwise(pointwise, given)
    limits = _limits(limits, whole=True)
    checks = [_for_all(claim, limits, given, True)]
    if not isinstance(claim, sp.Eq):
        checks.append(_for_all(relation(claim.lts, ">=", sp.S.Zero), limits, given, True))
    return _conclude(_MULTIPLY, _apply(sp.Product, claim, limits), *checks)


def integrate_pointwise(pointwise: Any, limits: Any, given: Any = ()) -> Step:
    """From g(y) ≤ h(y) (or =, ≥) conclude ∫ g ≤ ∫ h, with `limits` such as (y, -oo, oo)."""
    claim, given = _pointwise(pointwise, given)
    limits = _limits(limits, whole=False)
    check = _for_all(claim, limits, given, False)
    return _conclude(_INTEGRATE, _apply(sp.Integral, claim, limits), check)


def product_of_exponentials(product: Any, given: Any = ()) -> Step:
    """Conclude Π c·exp(a_i) = cⁿ·exp(Σ a_i) for a `sp.Product` of that shape."""
    product = as_expression(product, "product")
    if not isinstance(product, sp.Product) or len(product.limits) != 1:
        raise TypeError(f"product must be an sp.Product over one index, not {product}")
    index, low, high = limits = _limits(product.limits[0], whole=True)
    factors = sp.Mul.make_args(product.function)
    exponent = sp.Add(*(factor.exp for factor in factors if isinstance(factor, sp.exp)))
    constant = sp.Mul(*(factor for factor in factors if not isinstance(factor, sp.exp)))
    if constant.has(index):
        raise ValueError(
            f"product must multiply terms c*exp(...) with c free of {index}, but c is {constant}"
        )
    check = _for_all(relation(product.function, "==", product.function), limits, given, True)
    merged = constant ** (high - low + 1) * sp.exp(sp.Sum(exponent, limits))
    return _conclude(_EXPONENTIALS, relation(product, "==", merged), check)


def average_between(
    value: Any, weight: Any, limits: Any, lower: Any, upper: Any, given: Any = ()
) -> Step:
    """Conclude lower ≤ Σ weight·value ≤ upper. `given` must imply that the weights sum to 1."""
    value, weight = as_expression(value, "value"), as_expression(weight, "weight")
    lower, upper = as_expression(lower, "lower"), as_expression(upper, "upper")
    limits = _limits(limits, whole=True)
    if lower.has(limits[0]) or upper.has(limits[0]):
        raise ValueError(f"lower and upper must not depend on {limits[0]}: got {lower}, {upper}")
    pairs = [(sp.S.Zero, weight), (lower, value), (value, upper)]
    checks = [_for_all(relation(x, "<=", y), limits, given, True) for x, y in pairs]
    checks.append(_for_all(relation(sp.Sum(weight, limits), "==", sp.S.One), limits, given, True))
    checks.append(prove(relation(limits[1], "<=", limits[2]), checks[-1].given))
    average = sp.Sum(weight * value, limits)
    claim = sp.And(relation(lower, "<=", average), relation(average, "<=", upper))
    return _conclude(_AVERAGE, claim, *checks)


@dataclass(frozen=True, repr=False, eq=False)
class Total(Step):
    """The step that gives the values of the symbols `mean` and `variance` of a random total."""

    mean: sp.Symbol
    variance: sp.Symbol


def independent_sum(groups: Any, given: Any = (), name: str = "C") -> Total:
    """The mean and variance of a total of independent terms, one for each user.

    `groups` lists (number of users, {outcome: probability}). Each table is checked to be a
    distribution. That the users are independent is the model, and is what is taken on trust.
    """
    mean = variance = sp.S.Zero
    name, checks = _word(name), [prove(sp.true, given)]
    if not isinstance(groups, list | tuple):
        raise TypeError(
            f"groups must be a list of (size, {{outcome: probability}}), not {groups!r}"
        )
    for group in groups:
        paired = isinstance(group, tuple | list) and len(group) == 2
        if not (paired and isinstance(group[1], Mapping)):
            raise TypeError(f"groups must hold (size, {{outcome: probability}}), not {group!r}")
        size = as_expression(group[0], "a group's size")
        table, needed = _distribution(group[1])
        checks += [prove(claim, given) for claim in (relation(size, ">=", sp.S.Zero), *needed)]
        first, second = (sp.Add(*(x**k * chance for x, chance in table)) for k in (1, 2))
        mean += size * first
        variance += size * sp.factor(second - first**2)
    names = Moment(f"E[{name}]", mean), Moment(f"Var[{name}]", variance)
    definitions = [moment.definition for moment in names]
    checks += [prove(relation(x, "==", x), given) for x in (mean, variance)]
    step = _conclude(_INDEPENDENT, sp.And(*definitions), *checks)
    return checked(Total(step.claim, (*step.given, *definitions), step.rules, *names), step)


@dataclass(frozen=True, repr=False, eq=False)
class Factors(Step):
    """The step that gives the value of the symbol `mean` of a random product."""

    mean: sp.Symbol


def independent_product(table: Any, limits: Any, given: Any = (), name: str = "Z") -> Factors:
    """The mean of a product of independent factors: the product of their means.

    `table` is {value: probability} for factor i, with `limits` such as (i, 1, k). It is checked to
    be a distribution. That the factors are independent is the model, and is taken on trust.
    """
    limits = _limits(limits, whole=True)
    pairs, needed = _distribution(table)
    checks = [_for_all(claim, limits, given, True) for claim in needed]
    product = sp.Product(sp.Add(*(x * chance for x, chance in pairs)), limits)
    mean = Moment(f"E[{_word(name)}]", product)
    step = _conclude(_FACTORS, mean.definition, *checks)
    return checked(Factors(step.claim, (*step.given, mean.definition), step.rules, mean), step)


def _distribution(table: Any) -> tuple[list[tuple[sp.Expr, sp.Expr]], list[Relational]]:
    """A table's (outcome, probability) pairs, and the claims that make it a distribution."""
    if not isinstance(table, Mapping):
        raise TypeError(f"table must be {{value: probability}}, not {table!r}")
    chances = [as_expression(chance, "a probability") for chance in table.values()]
    pairs = [(as_expression(x, "an outcome"), p) for x, p in zip(table, chances, strict=True)]
    signs = [relation(chance, ">=", sp.S.Zero) for chance in chances]
    return pairs, [*signs, relation(sp.Add(*chances), "==", sp.S.One)]


def _word(name: Any) -> str:
    if not (isinstance(name, str) and name.isidentifier()):
        raise ValueError(f"name must be a word such as 'C' or 'n_1', not {name!r}")
    return name


def _pointwise(pointwise: Any, given: Any) -> tuple[Relational, Any]:
    """The relation to apply, and what it may be proved from."""
    if isinstance(pointwise, Step):
        pointwise, given = pointwise.claim, [pointwise, given]
    claim = as_statement(pointwise, "pointwise")
    if not isinstance(claim, Relational) or isinstance(claim, sp.Ne):
        raise TypeError(
            f"pointwise must be one relation with <=, >= or sp.Eq, not {claim}. If sympy evaluated "
            "it as you typed it, write sp.Le(left, right, evaluate=False)"
        )
    return claim, given


def _limits(limits: Any, whole: bool) -> tuple[sp.Symbol, sp.Expr, sp.Expr]:
    if not (isinstance(limits, tuple | list | sp.Tuple) and len(limits) == 3):
        raise TypeError(f"limits must be (symbol, low, high), not {limits!r}")
    index, low, high = (as_expression(part, "limits") for part in limits)
    if not isinstance(index, sp.Symbol) or low.has(index) or high.has(index):
        raise ValueError(f"limits must be a symbol and two ends free of it, not {limits!r}")
    if whole and not (low.is_integer and high.is_integer):
        raise ValueError(f"limits must have finite ends declared integer=True, not {limits!r}")
    if low == sp.oo or high == -sp.oo:
        raise ValueError(f"limits must run upwards, not {limits!r}")
    try:
        check_declared(index, low, whole)
    except Unsupported as error:
        raise ValueError(f"limits do not fit their symbol: {error}") from None
    return index, low, high


def _for_all(claim: sp.Basic, limits: tuple, given: Any, whole: bool) -> Step:
    """Prove a claim at every index. A premise about the index becomes one about all of them."""
    index, low, high = limits
    inside = span(index, low, high, whole)
    step = prove(claim, [given, inside])
    premises = [
        ForAll(premise, limits, whole) if index in premise.free_symbols else premise
        for premise in step.given
        if premise not in inside
    ]
    if low not in INFINITE and high not in INFINITE:
        prove(relation(low, "<=", high + int(whole)), premises)
    return checked(Step(claim, tuple(premises), step.rules), step)


def _apply(operation: type, claim: Relational, limits: tuple) -> Relational:
    """Sum, multiply or integrate both sides. A strict inequality becomes a weak one."""
    operator = {"<": "<=", ">": ">="}.get(claim.rel_op, claim.rel_op)
    return relation(operation(claim.lhs, limits), operator, operation(claim.rhs, limits))


def _conclude(rule: str, claim: sp.Basic, *checks: Step) -> Step:
    premises, _, rules = gather(checks)
    prove(sp.true, premises)  # the premises are consistent
    parts = claim.args if isinstance(claim, sp.And) else [claim]
    for side in dict.fromkeys(side for part in parts for side in part.args if side.has(*BINDERS)):
        prove(relation(side, "==", side), premises)  # this sum or integral exists
    return checked(Step(claim, premises, tuple(dict.fromkeys((*rules, rule)))), checks)
