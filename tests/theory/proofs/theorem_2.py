"""Theorem 2: PCKV-UE spends max{ε₂, ε₁ + ln(2/(1 + e^-ε₂))}, which is at most ε₁ + ε₂."""

import sympy as sp
from sympy import Eq, Max, Min, Sum, exp, log

from pckv_lib.theory import formulas, rules
from pckv_lib.theory.chain import Chain
from pckv_lib.theory.steps import prove
from pckv_lib.theory.symbols import a, b, d, ell, epsilon_1, epsilon_2, i, p, v

half = sp.Rational(1, 2)
setting = [b < a, a < 1, half <= p, p < 1]

# %% Ψ
# Ψ is what sampling a position does to its probability. The other positions cancel with Φ.
up, down = (1 + v) / 2, (1 - v) / 2  # rounding v to +1 or -1
sampled = {1: up * a * p + down * a * (1 - p), -1: up * a * (1 - p) + down * a * p, 0: 1 - a}
not_sampled = {1: b / 2, -1: b / 2, 0: 1 - b}
psi = {1: (1 + (2 * p - 1) * v) * a / b, -1: (1 - (2 * p - 1) * v) * a / b, 0: (1 - a) / (1 - b)}
for symbol in (1, -1, 0):
    prove(Eq(sampled[symbol] / not_sampled[symbol], psi[symbol]), given=setting)

# %% bounds on Ψ
# A dummy key has v = 0, so it is covered too.
lower, upper = Min((1 - a) / (1 - b), 2 * (1 - p) * a / b), 2 * p * a / b
for symbol in (1, -1, 0):
    prove(psi[symbol] <= upper, given=[setting, abs(v) <= 1])
    prove(psi[symbol] >= lower, given=[setting, abs(v) <= 1])

# %% sampling weights
# Each of a user's s pairs is sampled with η/s, and each of the ℓ dummies with (1 - η)/ℓ.
s = sp.Symbol("s", integer=True, positive=True)
eta = s / Max(s, ell)
prove((eta / s >= 0) & ((1 - eta) / ell >= 0))
Chain(Sum(eta / s, (i, 1, s)) + Sum((1 - eta) / ell, (i, 1, ell))).eq(1, "one key is sampled")

# %% average
# Pr(y|S)/Φ(y) is an average of Ψ over the key sampled, and so is Pr(y|S')/Φ(y).
keys = (i, 1, d + ell)
averages, bounds = [], []
for prime in ("", "'"):
    Psi, W = sp.IndexedBase(f"Psi{prime}", real=True), sp.IndexedBase(f"w{prime}", real=True)
    weights = [W[i] >= 0, Eq(Sum(W[i], keys), 1)]
    between = [lower <= Psi[i], Psi[i] <= upper]
    averages.append(Sum(W[i] * Psi[i], keys))
    bounds.append(rules.average_between(Psi[i], W[i], keys, lower, upper, [weights, between]))
ratio = Chain(averages[0] / averages[1], given=[setting, bounds]).le(
    upper / lower, "the largest average over the smallest"
)

# %% the ratio is e^ε
split = [Eq(epsilon_1, log(a * (1 - b) / (b * (1 - a)))), Eq(epsilon_2, log(p / (1 - p)))]
theorem = (
    Chain(upper / lower, given=[setting, split])
    .eq(Max(p / (1 - p), 2 * p * a * (1 - b) / (b * (1 - a))), "divide by each lower bound")
    .eq(Max(exp(epsilon_2), exp(epsilon_1) * 2 / (1 + exp(-epsilon_2))), "write with ε₁ and ε₂")
    .eq(exp(formulas.pckv_ue_epsilon), "exp is increasing")
)
private = prove(ratio.first <= theorem.last, given=[ratio, theorem])

# %% never worse than sequential
(
    Chain(formulas.pckv_ue_epsilon)
    .le(Max(epsilon_2, epsilon_1 + epsilon_2), "2/(1 + e^-ε₂) ≤ e^ε₂")
    .eq(epsilon_1 + epsilon_2, "ε₁ is positive")
)
prove(formulas.pckv_ue_epsilon < epsilon_1 + epsilon_2)
