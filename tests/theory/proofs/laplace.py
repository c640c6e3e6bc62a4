"""The Laplace mechanism is ε-DP in any number of dimensions d."""

import sympy as sp
from sympy import Eq, Integral, Product, Sum, exp, oo

from pckv_lib.theory import formulas, rules
from pckv_lib.theory.chain import Chain
from pckv_lib.theory.steps import prove
from pckv_lib.theory.symbols import Delta_f, b, d, epsilon, i, mu, p, q, x, y

# %% moments
density = exp(-abs(y - mu) / b) / (2 * b)
prove(Eq(density, formulas.laplace_density))
prove(Eq(Integral(density, (y, -oo, oo)), 1))
prove(Eq(Integral(y * density, (y, -oo, oo)), mu))
prove(Eq(Integral((y - mu) ** 2 * density, (y, -oo, oo)), 2 * b**2))

# %% triangle
# Translate so that f(D) = 0 and f(D') = (Δ₁, ..., Δ_d). The output is (y₁, ..., y_d).
Y, Delta = sp.IndexedBase("y", real=True), sp.IndexedBase("Delta", real=True)
coordinates = (i, 1, d)
gap = abs(Y[i] - Delta[i]) - abs(Y[i])
triangle = prove(gap <= abs(Delta[i]))

# %% ratio
here = Product(density.subs({y: Y[i], mu: 0}), coordinates)
there = Product(density.subs({y: Y[i], mu: Delta[i]}), coordinates)
merged = [rules.product_of_exponentials(here), rules.product_of_exponentials(there)]
sensitivity = Sum(abs(Delta[i]), coordinates) <= Delta_f
scale = Eq(b, Delta_f / epsilon)
ratio = (
    Chain(here / there, given=[sensitivity, scale])
    .eq(exp(Sum(gap, coordinates) / b), "the constants cancel", using=merged)
    .le(
        exp(Sum(abs(Delta[i]), coordinates) / b),
        "triangle inequality",
        using=rules.sum_pointwise(triangle, coordinates),
    )
    .le(exp(Delta_f / b), "definition of sensitivity")
    .eq(exp(epsilon), "choice of scale")
)

# %% symmetry
summed = rules.sum_pointwise(-gap <= abs(Delta[i]), coordinates)
prove(there / here <= exp(epsilon), given=[sensitivity, scale, merged, summed])

# %% sets
# A set S of outputs is given by its indicator, 1 inside and 0 outside. Integrate one coordinate
# at a time: `ratio` bounds the densities, and each integral keeps the bound, so d of them do.
P, Q = sp.Function("P", positive=True), sp.Function("Q", positive=True)
inside = sp.Function("1_S", nonnegative=True)
bounded = P(y) / Q(y) <= exp(epsilon)
pointwise = prove(inside(y) * P(y) <= exp(epsilon) * inside(y) * Q(y), given=bounded)
sets = Chain(Integral(inside(y) * P(y), (y, -oo, oo))).le(
    exp(epsilon) * Integral(inside(y) * Q(y), (y, -oo, oo)),
    "from densities to probabilities",
    using=rules.integrate_pointwise(pointwise, (y, -oo, oo)),
)

# %% sets in one dimension
# The same step with the two Laplace densities written out.
first, second = density.subs(mu, 0), density.subs(mu, x)
pointwise = prove(
    inside(y) * first <= exp(epsilon) * inside(y) * second, given=[abs(x) <= Delta_f, scale]
)
rules.integrate_pointwise(pointwise, (y, -oo, oo))

# %% reached
# The bound is reached when every y_i lies on the far side of 0 from Δ_i.
far_side = rules.sum_pointwise(Eq(gap, abs(Delta[i])), coordinates, given=Y[i] * Delta[i] <= 0)
worst = Eq(Sum(abs(Delta[i]), coordinates), Delta_f)
prove(Eq(here / there, exp(epsilon)), given=[worst, scale, merged, far_side])

# %% other norms
# Calibrated to the L2 norm √d of the shift (1, ..., 1), the loss is ε√d.
prove(Eq(Sum(1, coordinates) / (sp.sqrt(d) / epsilon), epsilon * sp.sqrt(d)))

# %% norms fall
# Scaled so that the p-norm is 1, every size |x_i| is at most 1.
size = sp.IndexedBase("s", nonnegative=True)
smaller = prove(size[i] ** q <= size[i] ** p, given=[size[i] <= 1, p <= q])
(
    Chain(Sum(size[i] ** q, coordinates), given=Eq(Sum(size[i] ** p, coordinates), 1))
    .le(Sum(size[i] ** p, coordinates), "q ≥ p", using=rules.sum_pointwise(smaller, coordinates))
    .eq(1, "the scaling")
)
