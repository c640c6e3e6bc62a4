"""The course's notation. Each symbol carries only its sign; other bounds are stated as premises."""

import sympy as sp

epsilon = sp.Symbol("epsilon", positive=True)  # the privacy budget ε
epsilon_1 = sp.Symbol("epsilon_1", positive=True)  # ε₁, spent on the key or the first query
epsilon_2 = sp.Symbol("epsilon_2", positive=True)  # ε₂, spent on the value or the second query
delta = sp.Symbol("delta", positive=True)  # the slack δ of approximate privacy
Delta_f = sp.Symbol("Delta_f", positive=True)  # the sensitivity Δf

n = sp.Symbol("n", integer=True, positive=True)  # users
d = sp.Symbol("d", integer=True, positive=True)  # keys, categories or coordinates
k = sp.Symbol("k", integer=True, positive=True)  # queries, or people in a group
ell = sp.Symbol("ell", integer=True, positive=True)  # the padding length ℓ
i = sp.Symbol("i", integer=True)  # the index of a sum or product

f = sp.Symbol("f", nonnegative=True)  # a key's frequency
m = sp.Symbol("m", real=True)  # a key's mean
v = sp.Symbol("v", real=True)  # one user's value
w = sp.Symbol("w", nonnegative=True)  # the chance that a given key is sampled

p = sp.Symbol("p", positive=True)  # the chance of keeping the true answer, bit or sign
q = sp.Symbol("q", positive=True)  # the chance of one particular false answer or bit
a = sp.Symbol("a", positive=True)  # PCKV: the chance that the sampled key is reported
b = sp.Symbol("b", positive=True)  # PCKV: the chance that another key is; Laplace: the scale
theta = sp.Symbol("theta", positive=True)  # e^ε₁ along PCKV-UE's frontier

x = sp.Symbol("x", real=True)
y = sp.Symbol("y", real=True)  # an output
mu = sp.Symbol("mu", real=True)  # the centre of a Laplace density

# What a symbol's meaning usually implies. No proof assumes it, but counterexamples keep to it.
USUAL = {
    **{chance: chance < 1 for chance in (p, q, a, b, delta)},
    **{share: share <= 1 for share in (f, w)},
    **{value: abs(value) <= 1 for value in (m, v)},
}
