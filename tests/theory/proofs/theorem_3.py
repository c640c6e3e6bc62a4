"""Theorem 3: what PCKV-GRR spends, and how sampling amplifies its privacy."""

import sympy as sp
from sympy import Eq, Max, Min, exp

from pckv_lib.theory import formulas
from pckv_lib.theory.chain import Chain
from pckv_lib.theory.formulas import pckv_grr, pckv_grr_epsilon
from pckv_lib.theory.steps import prove
from pckv_lib.theory.symbols import a, b, d, ell, epsilon_1, epsilon_2, p, v, w

setting = [b < a, a < 1, sp.Rational(1, 2) <= p, p < 1]

# %% the mechanism fits the setting
prove(sp.And(*setting).subs(pckv_grr))
prove(Eq((a + (d + ell - 1) * b).subs(pckv_grr), 1))

# %% chance of sampling a key
# Keys are distinct, so each of a user's pairs is sampled with 1/max(size, ℓ).
size = sp.Symbol("size", integer=True, nonnegative=True)
prove(1 / Max(size, ell) <= 1 / ell)
prove((1 - size / Max(size, ell)) / ell <= 1 / ell)  # a dummy key

# %% chance of a report
# The report is ⟨k, s⟩ with s = ±1. Key k is sampled with probability w, and has value v.
s = sp.Symbol("s", real=True)
agrees = (1 + s * v) / 2  # the chance that v is rounded to s
chance = w * a * (1 + (2 * p - 1) * s * v) / 2 + (1 - w) * b / 2
prove(Eq(w * (agrees * a * p + (1 - agrees) * a * (1 - p)) + (1 - w) * b / 2, chance))
user = [Eq(abs(s), 1), abs(v) <= 1, w <= 1 / ell]

# %% upper bound
upper = (
    Chain(chance, given=[setting, user])
    .le(w * a * p + (1 - w) * b / 2, "largest when v = s")
    .le(a * p / ell + (1 - 1 / ell) * b / 2, "ap > b/2, so largest at w = 1/ℓ")
)

# %% lower bound
# a(1 - p) may be on either side of b/2, so either end of w's range may be the worse.
lower = (
    Chain(chance, given=[setting, user])
    .ge(w * a * (1 - p) + (1 - w) * b / 2, "smallest when v = -s")
    .ge(Min(b / 2, a * (1 - p) / ell + (1 - 1 / ell) * b / 2), "linear in w")
)

# %% two users
here, there = sp.symbols("P Q", positive=True)
prove(here / there <= upper.last / lower.last, [setting, here <= upper.last, there >= lower.last])

# %% the ratio is e^ε
lam = (ell - 1) * (exp(epsilon_2) + 1) / 2
smaller = Min(exp(epsilon_1), (exp(epsilon_2) + 1) / 2)
theorem = (
    Chain((upper.last / lower.last).subs(pckv_grr))
    .eq((exp(epsilon_1 + epsilon_2) + lam) / (smaller + lam), "multiply through by ℓ(e^ε₂ + 1)/b")
    .eq(exp(pckv_grr_epsilon))
)

# %% amplification
prove(Eq(pckv_grr_epsilon.subs(ell, 1), formulas.pckv_ue_epsilon))
prove(pckv_grr_epsilon.subs(ell, ell + 1) < pckv_grr_epsilon)

# %% never worse than sequential
(
    Chain(pckv_grr_epsilon)
    .le(formulas.pckv_ue_epsilon, "largest at ℓ = 1")
    .lt(epsilon_1 + epsilon_2, "as for Theorem 2")
)
