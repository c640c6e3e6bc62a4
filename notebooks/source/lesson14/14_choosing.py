# %% [markdown] tags=["slide"]
# # 14. Choosing
#
# Which of ten diagnoses is the most common in old age? We could publish ten noisy counts, and pay
# for all ten. But we want only one name. Can we look at many answers, and pay only for what we say?
# We can, but it is easy to get wrong. Of six published versions of one such method, four spend more
# than they claim. You will find them.

# %% [markdown] tags=["slide"]
# **Time:** 75 minutes. This elective needs lessons 2 and 5.
#
# **You will be able to:**
#
# - prove that the exponential mechanism and noisy max choose among $d$ answers for one
#   $\varepsilon$;
# - use the sparse vector to find the first large answer in a long list, and prove it private;
# - find a wrong version with `pk.verify`, read the evidence, and say what a verdict does not cover.

# %% tags=["setup"]
from itertools import product

import numpy as np
import sympy as sp
from sympy import Eq, Integral, Sum, exp, oo

import pckv_lib as pk
from pckv_lib.classroom.figures import lesson14 as figures
from pckv_lib.theory import rules
from pckv_lib.theory.symbols import b, d, epsilon, i, k

rng = np.random.default_rng(14)
g, s = sp.symbols("g s", nonnegative=True)

# %% [markdown] tags=["slide"]
# ## Ten counts, one name
#
# A trusted curator holds the records of 17,549 adults from a medical study. For each diagnosis, we
# count the people who first received it at age 80 or later.

# %% tags=["fragment"]
data = pk.datasets.diagnoses()
counts = np.bincount(data.pair_keys[data.to_units(data.pair_values) >= 80])
for count, name in sorted(zip(counts, data.keys, strict=True), reverse=True):
    print(f"{count:4}  {name}")

# %% [markdown] tags=["slide"]
# One person changes each diagnosis's count by at most 1. But one person may have all ten diagnoses,
# so the L1 sensitivity is 10. To publish all the counts, the Laplace mechanism needs noise of scale
# $10/\varepsilon$. With a thousand counts it would need $1000/\varepsilon$. This lesson's
# mechanisms need only the first fact: each answer moves by at most 1.

# %% [markdown] tags=["definition", "slide"]
# > **Definition (scores).** *Scores* are the true answers $x_1, \dots, x_d$ to $d$ queries that
# > each have sensitivity 1. If they are $x'_1, \dots, x'_d$ on a neighbouring table, then
# > $|x_i - x'_i| \le 1$ for every $i$. All of them may move at once, some up and some down.

# %% [markdown] tags=["definition", "fragment"]
# > **Definition (exponential mechanism).** Give choice $i$ the *weight*
# > $w_i = e^{\varepsilon x_i/2}$, where $x_i$ is its score. Let $W$ be the total of all the
# > weights. Release one index: $i$ with probability $w_i/W$.

# %% [markdown]
# Take the scores 0, 1 and 3, and $\varepsilon = 1$. The weights are 1, 1.65 and 4.48, and their
# total is 7.13. So the three chances are 0.14, 0.23 and 0.63. The best choice is the most likely,
# but none is impossible.
#
# In the code, we first subtract the largest score. That divides all the weights by one number, so
# the chances stay the same, and no weight is too large for a float.


# %% tags=["setup"]
def choose(x, epsilon, rng):
    weights = np.exp(epsilon * (np.array(x) - max(x)) / 2)
    return rng.choice(len(x), p=weights / weights.sum())


# %%
data.keys[choose(counts, 1, rng)]

# %% [markdown] tags=["slide"]
# Heart failure has the largest count. At ε = 0.05 the exponential mechanism names it in 49% of
# runs. The largest of ten counts published with Laplace noise names it in 17%.
#
# **Predict.** At ε = 0.2, will either method be right in more than 90% of runs?

# %% tags=["fragment"]
figures.chances()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# Only the exponential mechanism, with 96% against 45%. Heart failure leads by 32, so its weight is
# $e^{0.2 \times 32/2} \approx 25$ times the next one. The published counts have noise of scale 50,
# which is larger than that lead.
#
# ![Heart failure is nearly always named.](attachment:answer.png "epsilon=0.2")
#
# </details>

# %% [markdown] tags=["theorem", "slide"]
# ## Why one ε is enough
#
# > **Theorem (exponential mechanism).** Let each of $d$ scores $x_i$ differ by at most 1 between
# > neighbours. Choosing $i$ with probability proportional to $e^{\varepsilon x_i/2}$ is
# > $\varepsilon$-DP, for every $d$.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** A chance is a weight divided by a total. Each of the two moves by a factor of at most
# $e^{\varepsilon/2}$. That is the reason for the 2 in the exponent.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** Write $w_i = e^{\varepsilon x_i/2}$ and $W = \sum_i w_i$ on one table, and $w'_i$ and
# $W'$ on its neighbour. Call the chances of choice $i$ on the two tables $P(i)$ and $Q(i)$.
#
# $$
# \begin{aligned}
# P(i) &= w_i/W,\qquad Q(i) = w'_i/W' && (1)\ \text{the mechanism} \\
# w_i &\le e^{\varepsilon/2}\,w'_i && (2)\ \text{a score moves by at most 1} \\
# W' &\le e^{\varepsilon/2}\,W && (3)\ \text{add up the reverse bounds}
# \end{aligned}
# $$
#
# Line (2) holds because $x_i \le x'_i + 1$. In the same way $w'_i \le e^{\varepsilon/2} w_i$, and
# the sum of this over $i$ is line (3).

# %% [markdown] tags=["proof", "slide"]
# Now divide the two chances of choice $i$. A weight and the total each move by a factor of at most
# $e^{\varepsilon/2}$.
#
# $$
# \begin{aligned}
# P(i)/Q(i) &= (w_i/w'_i)\,(W'/W) \\
# &\le e^{\varepsilon/2}\,W'/W && (4)\ \text{the bound on a weight} \\
# &\le e^{\varepsilon} && (5)\ \text{the bound on the total}
# \end{aligned}
# $$
#
# Adding $P(i) \le e^\varepsilon Q(i)$ over the choices in any set gives the definition of
# $\varepsilon$-DP. ∎

# %% [markdown]
# Here are the same lines for the checker. Line (1) compares the formula with the chances that
# `pk.law` reads from `choose`. Code needs a number for $d$, so it takes three scores, of which the
# last is the largest. The other lines hold for every $d$.

# %%
X, X_other = sp.IndexedBase("x", real=True), sp.IndexedBase("x'", real=True)
weight, weight_other = exp(epsilon * X[i] / 2), exp(epsilon * X_other[i] / 2)

from_code = pk.law(choose, [X[1], X[2], X[3]], epsilon, given=[X[1] < X[2], X[2] < X[3]])
total = Sum(weight, (i, 1, 3)).doit()
formula = {index: weight.subs(i, index + 1) / total for index in range(3)}
line_1 = pk.match(from_code, formula, "(1), choose on three scores")
line_1

# %%
near, choices = abs(X[i] - X_other[i]) <= 1, (i, 1, d)
W, W_other = sp.symbols("W W'", positive=True)
totals = [Eq(W, Sum(weight, choices)), Eq(W_other, Sum(weight_other, choices))]

line_2 = pk.prove(weight <= exp(epsilon / 2) * weight_other, given=near, name=2)
summed = rules.sum_pointwise(weight_other <= exp(epsilon / 2) * weight, choices, given=near)
line_3 = pk.prove(W_other <= exp(epsilon / 2) * W, given=[summed, totals], name=3)
bounded = (
    pk.Chain((weight / W) / (weight_other / W_other), given=line_1)
    .le(exp(epsilon / 2) * W_other / W, "the bound on a weight", using=line_2, name=4)
    .le(exp(epsilon), "the bound on the total", using=line_3, name=5)
)
bounded

# %% [markdown]
# **Try it.** Delete `/ 2` in `choose`, and run the cells again. Line (1) is refused. Delete it in
# the two weights as well: which line is refused now? Then undo the changes.

# %% [markdown] tags=["definition", "slide"]
# ## Noisy max
#
# > **Definition (noisy max).** Add independent Laplace noise of scale $2/\varepsilon$ to each
# > score. Release the index of the largest noisy score, and nothing else.


# %% tags=["setup"]
def noisy_max(x, epsilon, rng):
    return np.argmax(x + rng.laplace(0, 2 / epsilon, len(x)))


# %% [markdown] tags=["fragment"]
# Publishing all $d$ noisy scores would cost $d\varepsilon/2$. The index alone costs only
# $\varepsilon$. To prove that, we need one fact about the chance that noise reaches a given height.

# %% [markdown] tags=["theorem", "slide"]
# > **Lemma (moving a Laplace tail).** Let $Z$ be Laplace noise of scale $b$, and let
# > $G(u) = \Pr[Z \ge u]$. If $u' \le u + s$ with $s \ge 0$, then $G(u) \le e^{s/b}\,G(u')$.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** A move by $s$ changes the density by a factor of at most $e^{s/b}$, at every point.
#
# **Proof.** The density is $h(z) = e^{-|z|/b}/(2b)$, and $|z + s| \le |z| + s$. So
#
# $$
# \begin{aligned}
# h(z) &\le e^{s/b}\,h(z + s) && (1)\ \text{triangle inequality} \\
# G(u) &\le e^{s/b}\,G(u + s) && (2)\ \text{integrate over the tail} \\
# &\le e^{s/b}\,G(u') && (3)\ \text{a lower height is easier}
# \end{aligned}
# $$
#
# Line (2) integrates line (1) over all $z \ge u$, so that $z + s$ runs from $u + s$ upwards. Line
# (3) holds because $u' \le u + s$, and $G$ falls as the height rises. ∎

# %% [markdown]
# For lines (2) and (3), the checker uses the tail's formula, with heights measured in units of $b$.

# %%
z, u, u_other = sp.symbols("z u u'", real=True)


def h(z, b):
    return exp(-abs(z) / b) / (2 * b)


def G(u):
    return sp.Piecewise((exp(-u) / 2, u >= 0), (1 - exp(u) / 2, True))


moved = pk.prove(h(z, b) <= exp(s / b) * h(z + s, b), name=1)
tail = (
    pk.Chain(G(u), given=u_other <= u + s)
    .le(exp(s) * G(u + s), "integrate over the tail", name=2)
    .le(exp(s) * G(u_other), "a lower height is easier", name=3)
)
tail

# %% [markdown] tags=["theorem", "slide"]
# > **Theorem (noisy max).** Let each of $d$ scores $x_i$ differ by at most 1 between neighbours.
# > Add independent Laplace noise of scale $b = 2/\varepsilon$ to each. The index of the largest
# > noisy score is $\varepsilon$-DP, for every $d$.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** Hold all the other noises still. Then one noise decides whether $i$ wins. The height
# that it must reach moves by at most 2: score $i$ may fall by 1, while its best rival rises by 1.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** Fix a choice $i$, and fix the noise of every other score. Let $r$ be the largest of the
# other noisy scores, and $r'$ the same on the neighbour. Every noisy score moves by at most 1, so
# $r' \le r + 1$. Also $x'_i \ge x_i - 1$. Choice $i$ wins when its own noise reaches $r - x_i$.
# (Ties have probability 0.) With $G(u)$ for the chance that this noise reaches $u$,
#
# $$
# \begin{aligned}
# r' - x'_i &\le (r - x_i) + 2 && (1)\ \text{both move by at most 1} \\
# G(r - x_i) &\le e^{2/b}\,G(r' - x'_i) && (2)\ \text{moving a Laplace tail}
# \end{aligned}
# $$
#
# Here $e^{2/b} = e^\varepsilon$. The other noises have the same distribution on both tables, so we
# may average line (2) over them. So $i$ is at most $e^\varepsilon$ times as likely on one table as
# on the other. Add this over the choices in any set. ∎

# %% [markdown]
# The checker confirms the arithmetic: how far the height moves, and the factor that the lemma then
# gives. Applying the lemma and taking the average are our own argument.

# %%
r, r_other = sp.symbols("r r'", real=True)
rise = (r_other - X_other[i]) - (r - X[i])
at_most_2 = pk.prove(rise <= 2, given=[near, r_other <= r + 1], name=1)
pk.Chain(exp(rise / b), given=[at_most_2, Eq(b, 2 / epsilon)]).le(exp(epsilon), name=2)

# %% [markdown]
# `pk.verify` needs no argument from us. It works out the exact chance of each output from the code,
# and compares them for every $\varepsilon$. We give it all eight lists of three scores that are 0
# or 1. Any two of these could come from neighbouring tables. The cost that it finds is for these
# lists alone: at $\varepsilon = 1$ it is 0.74.

# %%
pk.verify(noisy_max, list(product([0, 1], repeat=3)))

# %% [markdown] tags=["slide"]
# ## The sparse vector
#
# Sometimes we want the *first* large answer in a list. Suppose that we need a bound for clipping
# the hourly earnings of 61,395 workers. We ask "how many earn more than 100 dollars?", then 99,
# then 98, and stop when the count reaches a **threshold** of 200.
#
# One rich worker could be in every count. Yet each answer of "below" can be free.

# %% [markdown] tags=["fragment"]
# Call each amount in dollars a *level*. Its score is its count minus 200, so for the scores the
# threshold is 0.

# %% [markdown] tags=["definition", "slide"]
# > **Definition (sparse vector).** Draw a *noisy threshold* once: Laplace noise of scale
# > $2/\varepsilon$. Keep it secret. Add fresh Laplace noise of scale $4c/\varepsilon$ to each score
# > in turn. Say "above" if the result reaches the noisy threshold, and "below" if not. Stop after
# > $c$ answers of "above", where $c$ is fixed beforehand.
#
# It is called sparse because it suits lists in which few scores are large.


# %% tags=["setup"]
def sparse_vector(x, epsilon, rng, c=1):
    threshold, said = rng.laplace(0, 2 / epsilon), []
    for score in x:
        noisy = score + rng.laplace(0, 4 * c / epsilon)
        said.append("above" if noisy >= threshold else "below")
        if said.count("above") == c:
            break
    return said


# %%
earnings, levels = pk.datasets.workers().earnings.to_numpy(), range(100, 49, -1)
scores = [np.sum(earnings > level) - 200 for level in levels]
said = sparse_vector(scores, 1, rng)
print(f"{said.count('below')} times below, then {said[-1]} at {levels[len(said) - 1]} dollars")

# %% [markdown] tags=["slide"]
# The first level whose true count reaches 200 is 57 dollars. With $c = 1$ and ε = 0.2, the sparse
# vector nearly always stops there or at the next level.
#
# **Predict.** The noise is symmetric. At ε = 0.05, will it usually stop too early, usually too
# late, or each about as often?

# %% tags=["fragment", "simulated"]
figures.threshold()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# Usually too early: in 84% of runs. There are 43 scores before the right one, and one large noise
# among them ends the run. So "below" is free in privacy, but each one is another chance of an
# error.
#
# ![At ε = 0.05 most runs stop too early.](attachment:answer.png "epsilon=0.05")
#
# </details>

# %% [markdown] tags=["theorem", "slide"]
# ## Why "below" is free
#
# > **Theorem (sparse vector).** Let each of $d$ scores $x_i$ differ by at most 1 between
# > neighbours. Give the threshold Laplace noise of scale $2/\varepsilon$, once, and each score its
# > own of scale $b = 4c/\varepsilon$. Stop after $c$ answers of "above". The list of answers is
# > $\varepsilon$-DP, for every $d$.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** On the neighbour, raise the secret threshold by 1. That costs $\varepsilon/2$, once. Now
# every "below" is at least as likely as before. Each "above" is harder by at most 2, and there are
# at most $c$ of them to share the other $\varepsilon/2$.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** Fix a possible list of answers. It says "below" at the indices in a set $B$, and
# "above" at the $k \le c$ indices in a set $A$. Let $h$ be the threshold's density, and $G(u)$ the
# chance that a score's noise reaches $u$. Then $F(u) = 1 - G(u)$ is the chance that it stays below
# $u$.
#
# If the threshold is $t$, score $i$ is "above" with probability $G(t - x_i)$, independently of the
# others. Multiply, and average over $t$. The list has probability
#
# $$
# \begin{aligned}
# P &= \textstyle\int h(t) \prod_B F(t - x_i) \\
# &\qquad \times \textstyle\prod_A G(t - x_i)\,dt && (1)
# \end{aligned}
# $$

# %% [markdown] tags=["proof", "slide"]
# On the neighbour, the list's probability $Q$ is the same integral with $x'_i$. Write $t + 1$ for
# $t$ in it, which does not change an integral over all $t$. The height that noise $i$ must reach is
# $u_i = t - x_i$ in $P$, and $u'_i = t + 1 - x'_i$ in $Q$. Because $|x_i - x'_i| \le 1$, we have
# $u_i \le u'_i \le u_i + 2$. Compare the factors, one by one:
#
# $$
# \begin{aligned}
# h(t) &\le e^{\varepsilon/2}\,h(t + 1) && (2)\ \text{the threshold moves by 1} \\
# F(u_i) &\le F(u'_i) && (3)\ \text{below is no harder} \\
# G(u_i) &\le e^{\varepsilon/(2c)}\,G(u'_i) && (4)\ \text{moving a Laplace tail}
# \end{aligned}
# $$
#
# Line (2) is the lemma's line (1), with $s = 1$ and the scale $2/\varepsilon$. Line (3) holds
# because $F$ rises with the height. Line (4) is the lemma with $s = 2$, since
# $2/b = \varepsilon/(2c)$.

# %% [markdown] tags=["proof", "slide"]
# Multiply the bounds for the threshold, for every "below" and for the $k$ answers of "above". Then
# integrate over the threshold.
#
# $$
# \begin{aligned}
# P/Q &\le e^{\varepsilon/2}\,\big(e^{\varepsilon/(2c)}\big)^k \\
# &\le e^\varepsilon && (5)\ \text{it stops in time}
# \end{aligned}
# $$
#
# The last step uses $k \le c$. The number of answers of "below" appears nowhere. Add the bound over
# the lists in any set. ∎

# %% [markdown]
# Line (1) is a claim about the code. We check it on the scores 0 and 1, for the list "below,
# above". The formula for $G$ changes at 0, so the integral has three parts: $t < 0$, $0 < t < 1$
# and $t > 1$.

# %%
t = sp.Symbol("t", real=True)
density = h(t, 2 / epsilon)


def far(u):  # G(u) for u ≥ 0, and also F(-u), at the scale 4/ε
    return exp(-epsilon * u / 4) / 2


integral = (
    Integral(density * far(-t) * (1 - far(1 - t)), (t, -oo, 0))
    + Integral(density * (1 - far(t)) * (1 - far(1 - t)), (t, 0, 1))
    + Integral(density * (1 - far(t)) * far(t - 1), (t, 1, oo))
)
chance = pk.law(sparse_vector, [0, 1], epsilon)["below", "above"]
agrees = pk.match(chance, integral, "(1), sparse_vector on the scores 0 and 1")
agrees

# %% [markdown]
# Lines (2) to (5) hold for every $c$ and $d$. As for noisy max, the checker proves how far each
# height moves and what that costs. Multiplying and integrating the factors is our own argument.

# %%
c = sp.Symbol("c", integer=True, positive=True)
rise, scale = (t + 1 - X_other[i]) - (t - X[i]), Eq(b, 4 * c / epsilon)
factors = [
    pk.prove(density <= exp(epsilon / 2) * h(t + 1, 2 / epsilon), name=2),
    pk.prove(rise >= 0, given=near, name=3),
    pk.prove(rise / b <= epsilon / (2 * c), given=[near, scale], name=4),
]
product_of_bounds = exp(epsilon / 2) * exp(epsilon / (2 * c)) ** k
spent = pk.Chain(product_of_bounds, given=[k <= c, agrees, factors]).le(
    exp(epsilon), "it stops in time", name=5
)
spent

# %% [markdown] tags=["slide"]
# ## Check it against a simulation
#
# We run the sparse vector 2,000 times on the earnings, at $\varepsilon = 0.1$. The proof's
# integral, computed numerically, gives the chance of stopping at each level.

# %% tags=["fragment", "simulated"]
stops = [levels[len(sparse_vector(scores, 0.1, rng)) - 1] for _ in range(2000)]
figures.measured_stops(stops, epsilon=0.1)

# %% [markdown] tags=["slide"]
# ## Break it
#
# Lyu, Su and Li compared six published sparse vectors. Each was claimed to be $\varepsilon$-DP.
#
# | version | threshold's scale | score's scale | stops after | other change |
# |---|---|---|---|---|
# | 1 | $2/\varepsilon$ | $4c/\varepsilon$ | $c$ | none: this is ours |
# | 2 | $2c/\varepsilon$ | $4c/\varepsilon$ | $c$ | a new threshold after each "above" |
# | 3 | $2/\varepsilon$ | $2c/\varepsilon$ | $c$ | gives the noisy score for "above" |
# | 4 | $4/\varepsilon$ | $4/(3\varepsilon)$ | $c$ | none |
# | 5 | $2/\varepsilon$ | no noise | never | none |
# | 6 | $2/\varepsilon$ | $2/\varepsilon$ | never | none |
#
# **Predict.** Which claims are true? Try lines (2) to (5) of the proof on each.

# %% [markdown]
# One function builds all six from the table, with $c = 2$. Its two scales are in units of
# $1/\varepsilon$.


# %% tags=["setup"]
def version(threshold_scale, score_scale, c=None, redraw=False, show=False):
    def report(x, epsilon, rng):
        threshold, said, aboves = rng.laplace(0, threshold_scale / epsilon), [], 0
        for score in x:
            noisy = score + rng.laplace(0, score_scale / epsilon) if score_scale else score
            if noisy < threshold:
                said.append("below")
                continue
            said.append(noisy if show else "above")
            aboves += 1
            if aboves == c:
                break
            if redraw:
                threshold = rng.laplace(0, threshold_scale / epsilon)
        return said

    return report


versions = {
    1: version(2, 8, c=2),
    2: version(4, 8, c=2, redraw=True),
    3: version(2, 4, c=2, show=True),
    4: version(4, 4 / 3, c=2),
    5: version(2, 0),
    6: version(2, 2),
}

# %% [markdown] tags=["slide"]
# `pk.verify` decides each version with $c = 2$, for every $\varepsilon$, on four lists of $d$
# scores that are 0 or 1. We begin with $d = 2$. The number is what a version really costs on these
# lists when it claims $\varepsilon = 1$.


# %% tags=["fragment"]
def verdicts(d):
    lists = [[first] * (d - 1) + [last] for first, last in product([0, 1], repeat=2)]
    for number, report in versions.items():
        verdict = pk.verify(report, lists)
        word = "passes" if verdict.private else "LEAKS"
        print(f"version {number}, {d} scores: {word:6}  costs {verdict.cost(1):.2f}")


verdicts(2)

# %% [markdown] tags=["slide"]
# A leak comes with a **witness**: two inputs, and an output whose two probabilities are further
# apart than the budget allows. Here is one for version 5, which adds no noise to the scores.

# %% tags=["fragment"]
pk.verify(versions[5], [(0, 1), (1, 0)])

# %% [markdown] tags=["fragment"]
# On the scores 0 and 1, "below, above" happens when the threshold lies between them. On the scores
# 1 and 0, it needs a threshold above 1 and at most 0. That is impossible, so this output rules a
# table out.

# %% [markdown] tags=["slide"]
# With two scores, versions 1, 2, 3 and 6 passed. Are those four private? We ask again with five
# scores.

# %% tags=["fragment"]
verdicts(5)

# %% [markdown] tags=["fragment"]
# Two more leak. **A verdict covers only the inputs that it was given.** One witness refutes a
# claim. To know that a mechanism is private for every $d$, we need a proof.

# %% [markdown] tags=["slide"]
# Each wrong sparse vector breaks a step of the proof. The last column is cited from Lyu, Su and Li,
# and so is the fact that version 2 is private for every $d$.
#
# | version | what fails | cost for long lists |
# |---|---|---|
# | 3 | Raising the threshold, which must stay below a released score. Also line (4). | no bound |
# | 4 | Line (4): each "above" may cost $3\varepsilon/2$. | at most $(1 + 6c)\varepsilon/4$ |
# | 5 | Line (4): with no noise, "above" can become impossible. | no bound |
# | 6 | Lines (4) and (5): each "above" may cost $\varepsilon$, and it never stops. | no bound |

# %% [markdown]
# **Try it.** Run `verdicts(3)` and `verdicts(4)`. When does each of versions 3 and 6 first leak on
# these lists? Then mend version 6 by changing only its line in `versions`. Use the proof to choose
# the numbers, and the verifier to check them.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# ### Exercise 14.1 (derive): One leader, many rivals
#
# One of $d$ scores is larger than all the others by $g$, and the others are equal. What is the
# chance that the exponential mechanism picks the leader? Give a sympy formula in `epsilon`, `d` and
# `g`.
#
# <details><summary>Hint</summary>
#
# Only differences matter, so give the rivals the score 0. How many rivals are there?
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
leader_wins = exp(epsilon * g / 2) / (exp(epsilon * g / 2) + d - 1)
### END SOLUTION

# %% tags=["check"]
pk.check("14.1", leader_wins)

# %% [markdown] tags=["solution"]
# **Solution.** The leader has weight $e^{\varepsilon g/2}$, and each of the $d - 1$ rivals has
# weight 1. The chance is one half at $g = 2\ln(d - 1)/\varepsilon$. So the lead that we need grows
# only with the logarithm of the number of choices.

# %% [markdown] tags=["exercise"]
# ### Exercise 14.2 (build): The least travel
#
# A town chooses a site for a clinic. In the list `x`, entry `i` is the total time that all patients
# would travel to site `i`, in hours. One person changes each total by at most 3, and we assume
# nothing else. Write the exponential mechanism that returns the index of a site with a *small*
# total, and is $\varepsilon$-DP.
#
# <details><summary>Hint</summary>
#
# Turn the totals into scores: larger must be better, and one person must move each by at most 1.
#
# </details>


# %% tags=["answer"]
def choose_site(x, epsilon, rng):
    ### BEGIN SOLUTION
    return choose(-np.array(x) / 3, epsilon, rng)
    ### END SOLUTION


# %% tags=["check"]
pk.check("14.2", choose_site)

# %% [markdown] tags=["solution"]
# **Solution.** The scores are $-x_i/3$, so the weights are $e^{-\varepsilon x_i/6}$. In general,
# divide by the largest change that one person can cause in any one score.

# %% [markdown] tags=["exercise"]
# ### Exercise 14.3 (find the mistake): The winner's score
#
# A programmer changes `np.argmax` to `np.max` in `noisy_max`, and argues: "It still releases only
# one number, so it still costs $\varepsilon$." What does it really cost with $d$ scores? Give a
# formula in `epsilon` and `d`.
#
# <details><summary>Hint</summary>
#
# Compare scores that are all 0 with scores that are all 1. The output is below a negative number
# $y$ only if *every* noisy score is. You can test a guess with `pk.verify`.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
really_costs = d * epsilon / 2
### END SOLUTION

# %% tags=["check"]
pk.check("14.3", really_costs)

# %% [markdown] tags=["solution"]
# **Solution.** One noisy score is below $y < 0$ with probability $e^{\varepsilon(y - x_i)/2}/2$.
# That is $e^{\varepsilon/2}$ times as large for $x_i = 0$ as for $x_i = 1$. All $d$ must be below,
# so the ratio is $e^{d\varepsilon/2}$. It cannot be more, since the maximum is a post-processing of
# $d$ noisy scores that cost $\varepsilon/2$ each. With two scores that is just $\varepsilon$, so a
# test on two scores would miss the mistake.

# %% [markdown] tags=["exercise"]
# ### Exercise 14.4 (build): Mend version 3
#
# Version 3 wanted to say how large the large score is. Do that privately, for $c = 1$. Return a
# list with `"below"` for each score that is below, and then a noisy value of the first score that
# is above, if there is one. Spend $\varepsilon/2$ on the sparse vector, and $\varepsilon/2$ on the
# value.
#
# <details><summary>Hint</summary>
#
# The noise that was compared with the threshold must stay secret. Call `sparse_vector`, and then
# use the Laplace mechanism.
#
# </details>


# %% tags=["answer"]
def first_large(x, epsilon, rng):
    ### BEGIN SOLUTION
    said = sparse_vector(x, epsilon / 2, rng)
    if said[-1] == "above":
        said[-1] = x[len(said) - 1] + rng.laplace(0, 2 / epsilon)
    return said
    ### END SOLUTION


# %% tags=["check"]
pk.check("14.4", first_large)

# %% [markdown] tags=["solution"]
# **Solution.** The sparse vector finds the index for $\varepsilon/2$. That one score has
# sensitivity 1, so *fresh* noise of scale $2/\varepsilon$ releases it for another $\varepsilon/2$.
# Sequential composition adds the two, for every $d$. The fresh noise says nothing about the
# threshold.

# %% [markdown] tags=["exercise"]
# ### Exercise 14.5 (design): Scores that move together
#
# Adding a person raises some counts by 1, and lowers none. Removing a person raises none. For such
# scores, write noisy max with the smallest Laplace scale that our proof then allows.
#
# <details><summary>Hint</summary>
#
# Redo line (1) of the proof for noisy max. Can score $i$ fall while its best rival rises?
#
# </details>


# %% tags=["answer"]
def most_common(x, epsilon, rng):
    ### BEGIN SOLUTION
    return np.argmax(x + rng.laplace(0, 1 / epsilon, len(x)))
    ### END SOLUTION


# %% tags=["check"]
pk.check("14.5", most_common)

# %% [markdown] tags=["solution"]
# **Solution.** If no score falls, then $r' \le r + 1$ and $x'_i \ge x_i$. If none rises, then
# $r' \le r$ and $x'_i \ge x_i - 1$. In both cases the height rises by at most 1, so the scale
# $1/\varepsilon$ is enough. This needs add/remove neighbours: replacing a person can lower one
# count and raise another.

# %% [markdown] tags=["question"]
# ### Question 14.A (pen and paper, 7 marks)
#
# A seller chooses a price of 1, 2 or 3 dollars. Six people would pay at most 1, 1, 2, 3, 3 and 3
# dollars. The revenue at a price is that price times the number of people who would pay it.
# Neighbours add or remove one person.
#
# 1. Find the three revenues, and the most that one person can change any of them. Give weights that
#    make the choice $\varepsilon$-DP by the theorem on the exponential mechanism. (3 marks)
# 2. Find the chance of each price at $\varepsilon = 6\ln 2$. (1 mark)
# 3. Prove that this choice is in fact $(\varepsilon/2)$-DP. (3 marks)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. The revenues $R_i$ are 6, 8 and 9 (1 mark). One person changes each by at most 3 (1 mark). The
#    scores are $R_i/3$, so the weights are $e^{\varepsilon R_i/6}$ (1 mark).
# 2. The weights are $2^6$, $2^8$ and $2^9$, so the chances are $1/13$, $4/13$ and $8/13$ (1 mark).
# 3. Adding a person lowers no revenue, so each $w'_i/w_i$ lies between 1 and $e^{\varepsilon/2}$
#    (1 mark). Adding up, so does $W'/W$ (1 mark). The ratio of the two chances is the first of
#    these divided by the second. So it lies between $e^{-\varepsilon/2}$ and $e^{\varepsilon/2}$,
#    which covers removing too (1 mark).

# %% [markdown] tags=["question"]
# ### Question 14.B (pen and paper, 6 marks)
#
# A seventh version of the sparse vector has $c = 1$ and noise of scale $4/\varepsilon$ on each
# score. But its threshold is exactly 0, with no noise.
#
# 1. Find the chance of $d$ answers of "below" when every score is 0, and when every score is 1.
#    (3 marks)
# 2. From which $d$ on does this output show that the version is not $\varepsilon$-DP? (2 marks)
# 3. Which step of the sparse vector's proof is no longer possible? (1 mark)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. A score of 0 is below with probability $1/2$ (1 mark). A score of 1 needs noise below $-1$,
#    which has probability $e^{-\varepsilon/4}/2$ (1 mark). The noises are independent, so the
#    chances are $2^{-d}$ and $2^{-d}e^{-d\varepsilon/4}$ (1 mark).
# 2. Their ratio is $e^{d\varepsilon/4}$ (1 mark). It exceeds $e^\varepsilon$ from $d = 5$ on
#    (1 mark).
# 3. A fixed threshold cannot be raised by 1, as in line (2). So each "below" has its own cost
#    (1 mark).

# %% [markdown] tags=["slide"]
# ## Summary
#
# - The exponential mechanism and noisy max name one of $d$ choices for $\varepsilon$, whatever $d$
#   is. The noisy scores must stay secret.
# - The sparse vector pays $\varepsilon/2$ for a secret threshold, and $\varepsilon/(2c)$ for each
#   "above". "Below" is free.
# - It needs noise on the threshold and on the scores. It must keep both noises secret, and stop
#   after $c$ answers of "above".
# - A verifier can refute a version with one witness. Passing on short lists proves nothing about
#   long ones.

# %% [markdown] tags=["theorem"]
# ## Going further
#
# ### How good is the choice?
#
# > **Theorem (accuracy of the exponential mechanism).** Choose one of $d$ scores $x_i$ with
# > probability proportional to $e^{\varepsilon x_i/2}$. The chance that the chosen score is at
# > least $g$ below the best one is at most $d\,e^{-\varepsilon g/2}$.

# %% [markdown] tags=["proof"]
# **Idea.** Compare each poor choice with the best one alone.
#
# **Proof.** Let $m$ be the best score, and $W$ the total weight. Then $W \ge e^{\varepsilon m/2}$.
# A poor choice $i$ has $x_i \le m - g$, so its chance is
#
# $$
# \begin{aligned}
# e^{\varepsilon x_i/2}/W &\le e^{\varepsilon(x_i - m)/2}
# && (1)\ \text{the total includes the best} \\
# &\le e^{-\varepsilon g/2} && (2)\ \text{the choice is poor}
# \end{aligned}
# $$
#
# There are at most $d$ poor choices. Add their chances. ∎

# %%
m = sp.Symbol("m", real=True)
(
    pk.Chain(weight / W, given=[exp(epsilon * m / 2) <= W, X[i] <= m - g, line_1])
    .le(exp(epsilon * (X[i] - m) / 2), "the total includes the best", name=1)
    .le(exp(-epsilon * g / 2), "the choice is poor", name=2)
)

# %% [markdown]
# With a million choices and $\varepsilon = 1$, the chosen score is within 37 of the best in at
# least 99% of runs.

# %% [markdown] tags=["theorem"]
# ### Why version 3 passes on short lists
#
# > **Theorem (releasing the compared score).** Let a sparse vector add Laplace noise of scale $b$
# > to each of $d$ scores, and release the noisy score in place of "above". Its threshold is Laplace
# > noise of any scale. Then it costs at least $d/b$.

# %% [markdown] tags=["proof"]
# **Idea.** A low released score shows that the threshold was low. Against a low threshold, every
# "below" is evidence.
#
# **Proof.** Let every score be $x$, which is 0 on one table and 1 on the other. Take the outputs
# with $d - 1$ answers of "below" and then a value $y \le 0$. They need a threshold $t \le y$. So
# $t - x$ and $y - x$ are both at most 0. With $F$ and $h$ for the distribution function and the
# density of a score's noise,
#
# $$
# \begin{aligned}
# F(t - x) &= e^{-x/b}\,e^{t/b}/2 && (1)\ \text{the chance of each below} \\
# h(y - x) &= e^{-x/b}\,e^{y/b}/(2b) && (2)\ \text{the density of the value}
# \end{aligned}
# $$
#
# Multiply $d - 1$ copies of line (1) by line (2). The product has $d$ factors $e^{-x/b}$, and
# nothing else in it depends on $x$. Integrate over $y$ and $t$. These outputs have a positive
# probability, which is $e^{d/b}$ times as large for $x = 0$ as for $x = 1$. ∎

# %% [markdown]
# Version 3 with $c = 2$ has $b = 4/\varepsilon$, so this bound is $d\varepsilon/4$. It is also the
# most that version 3 can cost, because its output is a post-processing of $d$ noisy scores, which
# cost $1/b$ each. So version 3 first leaks at $d = 5$. The verifier finds the same cost in the
# code, for every $\varepsilon$.

# %%
pk.verify(versions[3], [[0] * 5, [1] * 5]).exact_cost

# %% [markdown]
# ## Further reading
#
# - F. McSherry and K. Talwar, "Mechanism Design via Differential Privacy", FOCS 2007: the
#   exponential mechanism.
# - C. Dwork and A. Roth, *The Algorithmic Foundations of Differential Privacy*, 2014, chapter 3:
#   all three mechanisms. Their sparse vector is version 2.
# - M. Lyu, D. Su and N. Li, "Understanding the Sparse Vector Technique for Differential Privacy",
#   VLDB 2017: the six versions, under the same numbers, and where each was published.
# - Z. Ding, Y. Wang, G. Wang, D. Zhang and D. Kifer, "Detecting Violations of Differential
#   Privacy", CCS 2018: finding such mistakes by sampling.
#
# Next: [15. Means in the local model](15_means.ipynb)
