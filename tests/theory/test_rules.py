import pytest
import sympy as sp
from sympy import Eq, Integral, Product, Sum, exp, oo

from pckv_lib.theory import rules
from pckv_lib.theory.errors import ProofError
from pckv_lib.theory.steps import prove
from pckv_lib.theory.symbols import a, b, d, i, k, n, p, q, x, y

u, w = sp.IndexedBase("u", real=True), sp.IndexedBase("w", real=True)
g = sp.Function("g", real=True)
every, line = (i, 1, d), (y, -oo, oo)
weights = [w[i] >= 0, Eq(Sum(w[i], every), 1)]
coin = [(n, {1: p, 0: 1 - p})]


def test_each_rule_states_its_conclusion_and_its_name():
    steps = [
        rules.sum_pointwise(u[i] < u[i] ** 2 + 1, every),
        rules.multiply_pointwise(u[i] ** 2 <= 1, every, abs(u[i]) <= 1),
        rules.integrate_pointwise(g(y) >= 0, (y, 0, 1), g(y) >= y),
        rules.product_of_exponentials(Product(a * exp(u[i]), (i, 0, d))),
        rules.average_between(u[i], w[i], every, 0, 1, [weights, u[i] >= 0, u[i] <= 1]),
        total := rules.independent_sum(coin, p < 1),
        rules.independent_product({u[i]: p, 0: 1 - p}, every, p < 1),
    ]
    assert [step.rules for step in steps] == [(name,) for name in rules.TRUSTED]
    conclusions = [
        Sum(u[i], every) <= Sum(u[i] ** 2, every) + d,
        Product(u[i] ** 2, every) <= 1,
        Integral(g(y), (y, 0, 1)) >= 0,
        Eq(Product(a * exp(u[i]), (i, 0, d)), a ** (d + 1) * exp(Sum(u[i], (i, 0, d)))),
        abs(Sum(w[i] * u[i], every)) <= 1,
        Eq(total.mean, n * p) & Eq(total.variance, n * p * (1 - p)),
        Eq(steps[-1].mean, Product(p * u[i], every)),
    ]
    for step, conclusion in zip(steps, conclusions, strict=True):
        assert prove(conclusion, step).rules == step.rules


def test_the_range_is_available_to_the_pointwise_proof():
    assert rules.sum_pointwise(i * u[i] ** 2 <= d * u[i] ** 2, every).given == ()
    assert rules.sum_pointwise(1 / u[i] <= 1, every, u[i] >= 1).claim.lhs == Sum(1 / u[i], every)


@pytest.mark.parametrize(
    "build",
    [
        lambda: rules.sum_pointwise(u[i] <= 1, every),
        lambda: rules.sum_pointwise(u[i] <= 1, every, u[1] <= 1),
        lambda: rules.sum_pointwise(i <= 1, (i, 1, 3), Eq(i, 1)),
        lambda: rules.sum_pointwise(prove(i >= 2, i > 1), every),
        lambda: rules.sum_pointwise(u[i] <= u[i] ** 2 + 1, (i, n, d)),
        lambda: rules.multiply_pointwise(u[i] <= 1, every, u[i] <= 1),
        lambda: rules.integrate_pointwise(g(y) <= g(y) ** 2 + 1, (y, a, b)),
        lambda: rules.integrate_pointwise(a * y <= a * y**2 + a, line),
        lambda: rules.average_between(u[i], w[i], every, 0, 1, [weights, u[i] >= 0]),
        lambda: rules.independent_sum(coin),
        lambda: rules.independent_sum([(n, {1: p, 0: q})], [p < 1, q < 1]),
        lambda: rules.independent_sum([(x, {1: 1})]),
    ],
)
def test_a_rule_checks_its_premises(build):
    with pytest.raises(ProofError):
        build()


def test_two_totals_of_one_name_do_not_constrain_each_other():
    first = rules.independent_sum(coin, p < 1)
    second = rules.independent_sum([(n, {1: q, 0: 1 - q})], q < 1)
    with pytest.raises(ProofError, match="False"):
        prove(Eq(p, q), [first, second])
    assert "given p < 1, E[C] = 3" in repr(prove(n > 3, [first, Eq(first.mean, 3)]))


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: rules.sum_pointwise(k >= 1, (k, 0, d)), "one relation"),
        (lambda: rules.sum_pointwise(k * u[k] ** 2 >= u[k] ** 2, (k, 0, d)), "k is declared"),
        (
            lambda: rules.integrate_pointwise(abs(a) * x**2 >= -(g(a) ** 2) + x, (a, -1, 1)),
            "a is dec",
        ),
        (lambda: rules.integrate_pointwise(i**2 >= i, (i, 0, 1)), "i is declared"),
        (lambda: rules.sum_pointwise(sp.Ne(u[i], 0), every), "one relation"),
        (lambda: rules.sum_pointwise(u[i] <= 1, i), r"limits must be \(symbol, low, high\)"),
        (lambda: rules.sum_pointwise(u[i] <= 1, (i, 1, x)), "integer=True"),
        (lambda: rules.product_of_exponentials(Product(u[i] * exp(u[i]), every)), "free of i"),
        (lambda: rules.product_of_exponentials(exp(x)), "must be an sp.Product"),
        (lambda: rules.average_between(u[i], w[i], every, u[i], 1, weights), "must not depend"),
        (lambda: rules.independent_sum([n, {1: 1}]), "groups must hold"),
        (lambda: rules.independent_sum(coin, p < 1, name="}$"), "name must be a word"),
    ],
)
def test_a_rule_checks_the_shape_of_the_step(build, message):
    with pytest.raises((TypeError, ValueError), match=message):
        build()
