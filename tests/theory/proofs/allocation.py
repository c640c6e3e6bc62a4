"""The tight and optimized allocations spend exactly ε; the naive one leaves some unspent."""

import sympy as sp
from sympy import Eq, Max, exp, log

from pckv_lib.theory import formulas
from pckv_lib.theory.chain import Chain
from pckv_lib.theory.formulas import pckv_grr_epsilon, pckv_ue_epsilon
from pckv_lib.theory.steps import prove
from pckv_lib.theory.symbols import a, b, d, ell, epsilon, epsilon_1, epsilon_2, p, theta

# %% naive
naive = {epsilon_1: epsilon / 2, epsilon_2: epsilon / 2}
prove(pckv_ue_epsilon.subs(naive) < epsilon)
prove(pckv_grr_epsilon.subs(naive) < epsilon)

# %% PCKV-UE's frontier
frontier = {epsilon_1: log(theta), epsilon_2: -log(2 * theta * exp(-epsilon) - 1)}
allowed = [(exp(epsilon) + 1) / 2 <= theta, theta < exp(epsilon)]
prove((frontier[epsilon_1] > 0) & (frontier[epsilon_2] > 0), given=allowed)
(
    Chain(pckv_ue_epsilon.subs(frontier), given=allowed)
    .eq(Max(frontier[epsilon_2], epsilon), "ε₂ was chosen to make the second term ε")
    .eq(epsilon, "θ ≥ (e^ε + 1)/2 keeps ε₂ ≤ ε")
)

# %% PCKV-UE's allocations
ue_tight = {epsilon_1: log((exp(epsilon) + exp(epsilon / 2)) / 2), epsilon_2: epsilon / 2}
ue_optimized = {epsilon_1: log((exp(epsilon) + 1) / 2), epsilon_2: epsilon}
prove(Eq(pckv_ue_epsilon.subs(ue_tight), epsilon))
prove(Eq(pckv_ue_epsilon.subs(ue_optimized), epsilon))

# %% PCKV-GRR's allocations
L = ell * (exp(epsilon) - 1)
grr_tight = {epsilon_1: log((L + 1) * (1 + exp(-epsilon / 2)) / 2), epsilon_2: epsilon / 2}
grr_optimized = {epsilon_1: log(L / 2 + 1), epsilon_2: log(L + 1)}
prove(Eq(pckv_grr_epsilon.subs(grr_tight), epsilon))
prove(Eq(pckv_grr_epsilon.subs(grr_optimized), epsilon))

# %% tight means no larger ε₁ fits
prove(pckv_ue_epsilon.subs(epsilon_2, epsilon / 2) > epsilon, epsilon_1 > ue_tight[epsilon_1])
prove(pckv_grr_epsilon.subs(epsilon_2, epsilon / 2) > epsilon, epsilon_1 > grr_tight[epsilon_1])

# %% the two coincide without padding
for part in (epsilon_1, epsilon_2):
    prove(Eq(grr_optimized[part].subs(ell, 1), ue_optimized[part]))

# %% optimized PCKV-GRR is plain GRR
chances = {symbol: value.subs(grr_optimized) for symbol, value in formulas.pckv_grr.items()}
prove(Eq(chances[a], (L + 2) / (L + 2 * (d + ell))))
prove(Eq(chances[p], (L + 1) / (L + 2)))
prove(Eq(chances[a] * (1 - chances[p]), chances[b] / 2))

# %% g is least at the optimized end of the frontier
g = formulas.allocation_g.subs(formulas.pckv_ue)
prove(g.subs(frontier) >= g.subs(ue_optimized), given=allowed)

# %% h is least at the other end
h = formulas.allocation_h.subs(formulas.pckv_ue).subs(frontier)
prove(sp.Derivative(h, theta) < 0, given=allowed)
