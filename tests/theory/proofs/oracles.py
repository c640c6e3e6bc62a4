"""GRR and unary encoding: their guarantees, their estimator and its variance, and OUE's optimum."""

import sympy as sp
from sympy import Eq, exp, log

from pckv_lib.theory import formulas, rules
from pckv_lib.theory.chain import Chain
from pckv_lib.theory.formulas import grr, oracle_noise, oue, sue
from pckv_lib.theory.steps import prove
from pckv_lib.theory.symbols import d, epsilon, f, n, p, q

useful = [q < p, p < 1]

# %% GRR's probabilities
conditions = [Eq(p + (d - 1) * q, 1), Eq(p / q, exp(epsilon))]
prove(Eq(p, exp(epsilon) / (exp(epsilon) + d - 1)), given=conditions)
prove(Eq(q, 1 / (exp(epsilon) + d - 1)), given=conditions)

# %% GRR's guarantee
# Whatever the input, a report has probability p or q.
here, there = sp.symbols("P Q", positive=True)
either = [Eq(here, p) | Eq(here, q), Eq(there, p) | Eq(there, q)]
grr_private = (
    Chain(here / there, given=[either, Eq(p, grr[p]), Eq(q, grr[q])])
    .le(p / q, "the largest over the smallest")
    .eq(exp(epsilon), "choice of p and q")
)

# %% UE's guarantee
# Two inputs x and x' differ in two bits. The other bits have the same probability under both.
rest = sp.Symbol("R", positive=True)
own, other = {1: p, 0: 1 - p}, {1: q, 0: 1 - q}
for at_x in (0, 1):
    for at_x_prime in (0, 1):
        ratio = (own[at_x] * other[at_x_prime] * rest) / (other[at_x] * own[at_x_prime] * rest)
        Chain(ratio, given=useful).le(p * (1 - q) / (q * (1 - p)), "worst when the bits are 1, 0")

# %% SUE and OUE spend ε
ue_epsilon = log(p * (1 - q) / (q * (1 - p)))
prove(Eq(ue_epsilon.subs(sue), epsilon))
prove(Eq(ue_epsilon.subs(oue), epsilon))

# %% SUE without the halving spends 2ε
careless = {p: exp(epsilon) / (exp(epsilon) + 1), q: 1 / (exp(epsilon) + 1)}
prove(Eq(ue_epsilon.subs(careless), 2 * epsilon))

# %% unbiased
holders, others = (n * f, {1: p, 0: 1 - p}), (n * (1 - f), {1: q, 0: 1 - q})
count = rules.independent_sum([holders, others], given=[useful, f <= 1])
unbiased = (
    Chain((count.mean / n - q) / (p - q), given=useful)
    .eq((f * p + (1 - f) * q - q) / (p - q), "holders and others", using=count)
    .eq(f, "cancel p - q")
)

# %% variance
variance = (
    Chain(count.variance / (n * (p - q)) ** 2, given=useful)
    .eq((f * p * (1 - p) + (1 - f) * q * (1 - q)) / (n * (p - q) ** 2), "add up", using=count)
    .eq(q * (1 - q) / (n * (p - q) ** 2) + f * (1 - p - q) / (n * (p - q)), "collect f")
    .eq(formulas.oracle_variance)
)

# %% each oracle's noise
prove(Eq(oracle_noise.subs(grr), (exp(epsilon) + d - 2) / (n * (exp(epsilon) - 1) ** 2)))
prove(Eq(oracle_noise.subs(sue), exp(epsilon / 2) / (n * (exp(epsilon / 2) - 1) ** 2)))
prove(Eq(oracle_noise.subs(oue), 4 * exp(epsilon) / (n * (exp(epsilon) - 1) ** 2)))

# %% OUE's optimum
# Among all (p, q) that spend ε, not only those near OUE.
spends = [useful, Eq(ue_epsilon, epsilon)]
t = exp(epsilon)
best = 4 * t / (n * (t - 1) ** 2)
optimum = (
    Chain(oracle_noise, given=spends)
    .eq((1 + (t - 1) * q) ** 2 / (n * (t - 1) ** 2 * q * (1 - q)), "eliminate p")
    .eq(best + ((t + 1) * q - 1) ** 2 / (n * (t - 1) ** 2 * q * (1 - q)), "complete the square")
    .ge(best, "a square is not negative")
)
prove(Eq(p, sp.Rational(1, 2)) & Eq(q, 1 / (t + 1)), given=[spends, Eq(oracle_noise, best)])

# %% crossover
grr_wins = oracle_noise.subs(grr) < oracle_noise.subs(oue)
prove(sp.Equivalent(grr_wins, d < 3 * exp(epsilon) + 2), given=d >= 2)
