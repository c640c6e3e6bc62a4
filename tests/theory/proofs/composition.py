"""Sequential composition, with post-processing, parallel composition and group privacy."""
# ruff: noqa: SIM300  (P and Q are symbols, not constants)

import sympy as sp
from sympy import Eq, Integral, Product, Sum, exp, oo

from pckv_lib.theory import rules
from pckv_lib.theory.chain import Chain
from pckv_lib.theory.steps import prove
from pckv_lib.theory.symbols import epsilon, epsilon_1, epsilon_2, i, k, n, y

# P is a probability (or density) under the data D, and Q the same under its neighbour D'.
P1, Q1, P2, Q2 = sp.symbols("P_1 Q_1 P_2 Q_2", nonnegative=True)
P, Q = sp.IndexedBase("P", nonnegative=True), sp.IndexedBase("Q", nonnegative=True)

# %% two mechanisms
# P_2 and Q_2 are conditional on the first answer, so the second query may depend on it.
first, second = P1 <= exp(epsilon_1) * Q1, P2 <= exp(epsilon_2) * Q2
two = (
    Chain(P1 * P2, given=[first, second])
    .le(exp(epsilon_1) * Q1 * P2, "the first is ε₁-DP")
    .le(exp(epsilon_1) * Q1 * exp(epsilon_2) * Q2, "the second is ε₂-DP")
    .eq(exp(epsilon_1 + epsilon_2) * Q1 * Q2, "exponents add")
)

# %% k mechanisms
spent, queries = sp.IndexedBase("epsilon", positive=True), (i, 1, k)
each = P[i] <= exp(spent[i]) * Q[i]
many = (
    Chain(Product(P[i], queries))
    .le(
        Product(exp(spent[i]) * Q[i], queries),
        "each mechanism is private",
        using=rules.multiply_pointwise(each, queries, given=each),
    )
    .eq(
        exp(Sum(spent[i], queries)) * Product(Q[i], queries),
        "exponents add",
        using=rules.product_of_exponentials(Product(exp(spent[i]), queries)),
    )
)

# %% k equal mechanisms
each = P[i] <= exp(epsilon) * Q[i]
multiplied = rules.multiply_pointwise(each, queries, given=each)
prove(Product(P[i], queries) <= exp(k * epsilon) * Product(Q[i], queries), given=multiplied)

# %% sets of answers
# A bound on the joint density of two answers is a bound on every set of pairs.
z = sp.Symbol("z", real=True)
joint_p, joint_q, inside = (sp.Function(name, nonnegative=True) for name in ("P", "Q", "1_S"))
total = exp(epsilon_1 + epsilon_2)
pointwise = prove(
    inside(y, z) * joint_p(y, z) <= total * inside(y, z) * joint_q(y, z),
    given=joint_p(y, z) <= total * joint_q(y, z),
)
over_y = rules.integrate_pointwise(pointwise, (y, -oo, oo))
plane = [(y, -oo, oo), (z, -oo, oo)]
Chain(Integral(inside(y, z) * joint_p(y, z), *plane)).le(
    total * Integral(inside(y, z) * joint_q(y, z), *plane),
    "integrate twice",
    using=rules.integrate_pointwise(over_y, (z, -oo, oo)),
)

# %% post-processing
# T_i is the chance that answer i is turned into the published result.
T, answers = sp.IndexedBase("T", nonnegative=True), (i, 1, n)
weighted = prove(T[i] * P[i] <= exp(epsilon) * T[i] * Q[i], given=P[i] <= exp(epsilon) * Q[i])
Chain(Sum(T[i] * P[i], answers)).le(
    exp(epsilon) * Sum(T[i] * Q[i], answers),
    "T does not see the data",
    using=rules.sum_pointwise(weighted, answers),
)

# %% parallel
# The user is in one part of the data, so the other part's answer does not change.
one_part = (first & Eq(P2, Q2)) | (Eq(P1, Q1) & second)
prove(P1 * P2 <= exp(sp.Max(epsilon_1, epsilon_2)) * Q1 * Q2, given=one_part)

# %% groups
# The step of an induction: data that differ in k people, then in one more.
R = sp.Symbol("R", nonnegative=True)
(
    Chain(P1, given=[P1 <= exp(k * epsilon) * Q1, Q1 <= exp(epsilon) * R])
    .le(exp(k * epsilon) * Q1, "k people")
    .le(exp((k + 1) * epsilon) * R, "one more")
)
