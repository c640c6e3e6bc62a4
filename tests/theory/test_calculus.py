"""Sums, integrals and derivatives: what must be proved, and what sympy alone gets wrong."""

import pytest
import sympy as sp
from sympy import Derivative, Integral, Rational, Sum, erf, exp, log, oo, pi, sqrt

from pckv_lib.theory import rules
from pckv_lib.theory.chain import Chain
from pckv_lib.theory.engine import points
from pckv_lib.theory.errors import ProofError
from pckv_lib.theory.steps import prove
from pckv_lib.theory.symbols import a, b, epsilon, f, i, k, mu, n, p, q, theta, x, y

sigma = sp.Symbol("sigma", positive=True)
j = sp.Symbol("j", integer=True)
u = sp.IndexedBase("u", real=True)
line = (y, -oo, oo)


@pytest.fixture(autouse=True)
def few_trial_points(monkeypatch):
    """The search for a counterexample takes most of the time, and can never accept a claim."""
    monkeypatch.setattr(points, "TRIALS", 0)


def equal(left, right):
    return sp.Eq(left, right, evaluate=False)


def at_most(left, right):
    return sp.Le(left, right, evaluate=False)


def normal(centre):
    return exp(-((y - centre) ** 2) / (2 * sigma**2)) / (sigma * sqrt(2 * pi))


def below(z):
    return (1 + erf(z / sqrt(2))) / 2


TRUE = [
    (log(exp(-abs(x) / b) / exp(-abs(x - y) / b)) <= abs(y) / b, []),
    (equal(log(exp(x**2) / exp((x - 1) ** 2)), 2 * x - 1), []),
    (equal(log(normal(mu) / normal(0)), mu * y / sigma**2 - mu**2 / (2 * sigma**2)), []),
    (equal(sp.sech(epsilon / 4) ** 2 / 4, exp(epsilon / 2) / (exp(epsilon / 2) + 1) ** 2), []),
    (equal(sp.coth(epsilon) ** 2 - sp.csch(epsilon) ** 2, 1), []),
    (exp(epsilon) - 1 <= 2 * epsilon, [epsilon <= 1]),
    (sp.tanh(epsilon / 2) <= epsilon / 2, []),
    (sp.tanh(epsilon / 2) < epsilon / 2, []),
    (exp(x) >= 1 + x + x**2 / 2, [x >= 0]),
    (exp(x) <= 1 + x + x**2, [x <= 1, x >= 0]),
    (log(1 + f) >= f - f**2 / 2, []),
    (equal(Sum(exp(-epsilon * i), (i, 0, oo)), 1 / (1 - exp(-epsilon))), []),
    (equal(Sum(exp(-epsilon * abs(i)), (i, -oo, oo)), sp.coth(epsilon / 2)), []),
    (equal(Sum(k * q**k, (k, 1, oo)), q / (1 - q) ** 2), [q < 1]),
    (equal(Sum(x**i, (i, 0, oo)), 1 / (1 - x)), [abs(x) < 1]),
    (equal(Sum(q**i, (i, 0, n)), (1 - q ** (n + 1)) / (1 - q)), [q < 1]),
    (equal(Sum(1 / (k * (k + 1)), (k, 1, oo)), 1), []),
    (equal(Sum(k, (k, j, n)), (n + j) * (n - j + 1) / 2), [j >= 1, j <= n]),
    (
        equal(
            Integral(epsilon / 2 * exp(-epsilon * y), (y, Rational(1, 2), oo)),
            exp(-epsilon / 2) / 2,
        ),
        [],
    ),
    (equal(Integral(log(y), (y, 0, 1)), -1), []),
    (equal(Integral(1 / sqrt(y), (y, 0, 1)), 2), []),
    (equal(Integral(1 / (1 + y**2), line), pi), []),
    (equal(Integral(exp(y) / (1 + exp(y)) ** 2, line), 1), []),
    (equal(Integral(normal(mu), line), 1), []),
    (equal(Integral((y - mu) ** 2 * normal(mu), line), sigma**2), []),
    (equal(Integral(normal(mu), (y, x, oo)), below((mu - x) / sigma)), []),
    (equal(Integral(exp(x * y) * normal(0), line), exp(x**2 * sigma**2 / 2)), []),
    (equal(Integral(log(normal(mu) / normal(0)) * normal(mu), line), mu**2 / sigma**2 / 2), []),
    (equal(Derivative((1 - p) ** n, p), -n * (1 - p) ** (n - 1)), []),
    (equal(Derivative(Sum(q**i, (i, 0, oo)), q), 1 / (1 - q) ** 2), [q < 1]),
    (equal(Derivative(Sum((u[i] - x) ** 2, (i, 1, n)), x, 2), 2 * n), []),
    (equal(Derivative(1 / n, n), -1 / n**2), []),
]

# Each is false or meaningless.
NEVER = [
    (equal(Integral(1 / (x**2 + x + b), (x, 0, 1)), 0), [sp.Eq(b, 1)]),
    (equal(Derivative((1 - p) ** n, p), 0), [sp.Eq(p, 1), sp.Eq(n, 1)]),
    (equal(Derivative(sqrt(x**2 + f), x), x / sqrt(x**2 + f)), []),
    (equal(Derivative(Integral(exp(x * y), (y, 0, 1)), x), 0), [sp.Eq(x, 0)]),
    (equal(Derivative(Sum(x**i, (i, 0, n)), x), 0), [sp.Eq(x, 1)]),
    (equal(Derivative(u[n], n), 0), []),
    (equal(Integral(y**x, (y, 0, 1)), 1 / (x + 1)), [x < -1]),
    (equal(Integral(exp(-x * y), (y, 0, oo)), 1 / x), [x < 0]),
    (equal(Integral(1 / (y - x) ** 2, (y, 0, 1)), 1 / (x - 1) - 1 / x), [x > 0, x < 1]),
    (equal(Integral(y / (1 + y**2), line), 0), []),
    (equal(Integral(1 / (1 + f * y) ** 2, (y, 0, oo)), 0), [sp.Eq(f, 0)]),
    (equal(Sum((-1) ** i, (i, 0, oo)), Rational(1, 2)), []),
    (equal(Sum(exp(-f * i), (i, 0, oo)), 0), [sp.Eq(f, 0)]),
    (equal(Sum(Sum(i * j, (j, 1, n)), (i, j, j)), Sum(j**2, (j, 1, n))), []),
    (at_most(sp.binomial(n - 2, 3), 0), [n >= 10]),
    (at_most(Sum(sp.Max(sp.binomial(k, 3), 0), (k, 1, n)), 0), []),
    (exp(epsilon) - 1 <= 2 * epsilon, [epsilon <= Rational(1257, 1000)]),
    (sp.tanh(x) <= x, []),
    (sp.tanh(f) < f, []),
]


@pytest.mark.parametrize(("claim", "given"), TRUE, ids=str)
def test_true_claims_are_proved(claim, given):
    assert prove(claim, given).proved


@pytest.mark.parametrize(("claim", "given"), NEVER, ids=str)
def test_false_claims_are_refused(claim, given):
    with pytest.raises(ProofError):
        prove(claim, given)


@pytest.mark.parametrize(
    "claim",
    [
        equal(Integral(normal(0), (y, -sigma, sigma)), Rational(2, 3)),
        equal(Sum(exp(-epsilon * i), (i, 1, oo)), 1 / (1 - exp(-epsilon))),
        equal(sp.sech(epsilon) ** 2, 1 - sp.tanh(epsilon)),
    ],
    ids=str,
)
def test_a_slip_gets_a_counterexample(claim):
    with pytest.raises(ProofError, match=r"^False"):
        prove(claim)


@pytest.mark.parametrize(
    ("start", "bound"),
    [
        (Integral(exp(-abs(theta)) / 2, (theta, -1, 1)), 1),
        (Sum(exp(-epsilon * abs(k)), (k, -1, 1)), 3),
        (Integral(abs(a), (a, -oo, 1)), 0),
    ],
    ids=str,
)
def test_a_declared_sign_must_fit_the_range(start, bound):
    for line_of in (Chain(start).gt, Chain(start).lt):
        with pytest.raises(ProofError, match=r"Could not decide.*is declared"):
            line_of(bound)


def test_a_moment_depends_on_its_parameters():
    count = rules.independent_sum([(n, {1: p, 0: 1 - p})], given=[p < 1])
    slope = Chain(Derivative(count.mean, p))
    assert slope.eq(n, using=count).rules == count.rules
    with pytest.raises(ProofError, match=r"^False"):
        slope.eq(0, using=count)
    with pytest.raises(ProofError, match="use its rule"):
        slope.eq(n)
    with pytest.raises(ProofError, match="depends on p"):
        Chain(Integral(count.mean, (p, 0, 1))).eq(count.mean, using=count)
