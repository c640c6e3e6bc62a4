"""Theorem 4: the baseline estimator's errors, when no user holds more than ℓ pairs."""

import sympy as sp
from sympy import Eq, Sum

from pckv_lib.theory import formulas, rules
from pckv_lib.theory.chain import Chain
from pckv_lib.theory.steps import prove
from pckv_lib.theory.symbols import a, b, ell, f, i, k, m, n, p

setting = [b < a, a < 1, sp.Rational(1, 2) < p, p < 1, f <= 1]

# %% who reports the key
# A holder samples the key with probability 1/ℓ. C = n₁ + n₂ counts its reports of either sign.
r = a / ell + (1 - 1 / ell) * b
count = rules.independent_sum(
    [(n * f, {1: r, 0: 1 - r}), (n * (1 - f), {1: b, 0: 1 - b})], given=setting
)

# %% unbiased
(
    Chain(ell * (count.mean / n - b) / (a - b), given=setting)
    .eq(ell * (f * r + (1 - f) * b - b) / (a - b), "holders and others", using=count)
    .eq(f, "r - b = (a - b)/ℓ")
)

# %% exact frequency variance
factor = ell**2 / (n * (a - b) ** 2)
variance = (
    Chain(factor * count.variance / n, given=setting)
    .eq(factor * (f * r * (1 - r) + (1 - f) * b * (1 - b)), "add up", using=count)
    .eq(factor * b * (1 - b) + ell * f * (1 - a - b) / (n * (a - b)) + (ell - 1) * f / n, "expand")
    .eq(formulas.pckv_frequency_variance)
)

# %% the quoted formula is too small
prove(formulas.pckv_frequency_variance_quoted < variance.last, given=[setting, ell >= 2, f > 0])

# %% moments of the counts
# Every holder has the value m here. X = n₁ - n₂, Y = n₁ + n₂ - nb, and Var(2n₁) gives Cov(X, Y).
tilt = a * (2 * p - 1) * m / ell
plus, minus = (r + tilt) / 2, (r - tilt) / 2
means = [setting, abs(m) <= 1, f > 0]
signed = rules.independent_sum(
    [(n * f, {1: plus, -1: minus, 0: 1 - r}), (n * (1 - f), {1: b / 2, -1: b / 2, 0: 1 - b})],
    given=means,
    name="X",
)
doubled = rules.independent_sum(
    [(n * f, {2: plus, 0: 1 - plus}), (n * (1 - f), {2: b / 2, 0: 1 - b / 2})], means, name="Z"
)
delta, gamma = (a - b) * f / ell, a * (2 * p - 1) * f / ell
mean_x, mean_y = n * gamma * m, n * delta
var_x = n * (b + delta - gamma**2 * m**2 / f)
var_y = n * (b * (1 - b) + delta * (1 - 2 * b) - delta**2 / f)
covariance = n * gamma * m * (1 - b - delta / f)
prove(Eq(signed.mean, mean_x) & Eq(signed.variance, var_x), given=signed)
prove(Eq(count.mean - n * b, mean_y) & Eq(count.variance, var_y), given=[count, f > 0])
prove(
    Eq((doubled.variance - signed.variance - count.variance) / 2, covariance),
    given=[doubled, signed, count],
)

# %% Taylor terms of the mean
# The terms are exact. That the series may stop after them is an approximation, not proved here.
X, Y = sp.symbols("X Y", real=True)
estimate = (a - b) / (a * (2 * p - 1)) * X / Y
centre = {X: mean_x, Y: mean_y}
second_order = (
    estimate.diff(X, 2) * var_x / 2
    + estimate.diff(X, Y) * covariance
    + estimate.diff(Y, 2) * var_y / 2
)
(
    Chain((estimate + second_order).subs(centre), given=means)
    .eq(m * (1 + (1 - b - delta) * b / (n * delta**2)), "second order")
    .eq(formulas.pckv_mean_expectation)
)

# %% Taylor terms of the variance
slope_x, slope_y = estimate.diff(X).subs(centre), estimate.diff(Y).subs(centre)
first_order = slope_x**2 * var_x + 2 * slope_x * slope_y * covariance + slope_y**2 * var_y
(
    Chain(first_order, given=means)
    .eq((b + delta) / (n * gamma**2) + m**2 * (b * (1 - b) - delta) / (n * delta**2), "first order")
    .eq(formulas.pckv_mean_variance)
)

# %% unequal values only lower it
# With k values of mean m, a holder adds r - (c·v_i)² to Var X. All else is linear in v_i.
V, holders, c = sp.IndexedBase("v", real=True), (i, 1, k), a * (2 * p - 1) / ell
tangent = rules.sum_pointwise(V[i] ** 2 >= 2 * m * V[i] - m**2, holders)
Chain(Sum(r - (c * V[i]) ** 2, holders), given=Eq(Sum(V[i], holders), k * m)).le(
    k * (r - (c * m) ** 2), "a parabola lies above its tangent", using=tangent
)
