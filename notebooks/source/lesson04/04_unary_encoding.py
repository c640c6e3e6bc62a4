# %% [markdown] tags=["slide"]
# # 4. Unary encoding
#
# Ask workers their exact age by lesson 3's GRR, and the noise hides the histogram. GRR's error
# grows with the number of possible answers. A question such as "which app do you use most?" has
# thousands. Is there a local mechanism whose error does not depend on that number?

# %% [markdown] tags=["slide"]
# **Time:** 60 minutes, without *Going further*
#
# **You will be able to:**
#
# - derive the privacy cost of unary encoding from its code;
# - derive symmetric unary encoding (SUE), and the optimized one (OUE) that is best for rare values;
# - choose between GRR and OUE for a given $\varepsilon$ and $d$;
# - expose two mistakes that make unary encoding overspend.

# %% tags=["setup"]
from itertools import product

import numpy as np
import sympy as sp
from IPython.display import display

import pckv_lib as pk
from pckv_lib.classroom.figures import lesson04 as figures
from pckv_lib.theory import rules
from pckv_lib.theory.symbols import d, epsilon, f, n, p, q

# %% [markdown]
# As before, each of $n$ users holds one of $d$ values, numbered from 0. We want each value's
# frequency $f$. Ages run from 21 to 64, so $d = 44$.

# %%
ages = pk.datasets.workers().age.to_numpy() - 21
truth = np.bincount(ages) / len(ages)
grr_error = np.sqrt(pk.GRR(1.0, 44).variance(len(ages), 1 / 44))
print(f"an average age has frequency {1 / 44:.3f}")
print(f"GRR's standard error at ε = 1 is {grr_error:.3f}")

# %% [markdown]
# The error is more than half the size of what we are measuring.

# %% [markdown] tags=["slide"]
# ## One bit for each answer
#
# A GRR report names only one value, so all $d$ values share a total probability of 1. Instead, ask
# $d$ yes-or-no questions ("Are you 21? Are you 22? …"), and randomize each answer separately.

# %% [markdown] tags=["definition", "fragment"]
# > **Definition (unary encoding, UE).** Write the value $x$ as $d$ bits, with a 1 in position $x$
# > and 0 elsewhere: a *one-hot* vector. Report $d$ **independent** bits. The user's own bit is 1
# > with probability $p$, and each other bit is 1 with probability $q$, where $0 < q < p < 1$.

# %% [markdown]
# Here $p$ and $q$ belong to different coins, so only the budget connects them. The explorer's menu
# offers two ways to choose them, SUE and OUE. We will derive both.

# %% [markdown] tags=["slide"]
# **Predict.** There are 16 values, and SUE is one way to choose $p$ and $q$. At $\varepsilon = 4$,
# a typical SUE report contains two or three 1s. How many will it contain at $\varepsilon = 1$:
# about one, six or twelve?

# %% tags=["fragment", "simulated"]
figures.bits(epsilon=4.0)

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# About six. The user's own bit is 1 with probability 0.622, and each of the other 15 with
# probability 0.378. So the true 1 is hidden among false ones, and often it is not sent at all.
#
# ![Simulated SUE reports at ε = 1 hold about six 1s each.](attachment:answer.png "epsilon=1.0")
#
# </details>

# %% [markdown] tags=["slide"]
# ## Building it
#
# This is the library's own function. It writes down the chance that each bit is 1, and then draws a
# fresh random number for each bit.

# %% tags=["library", "fragment"]
from pckv_lib.mechanisms.unary import unary

# %% [markdown]
# `pk.law` reads its exact probabilities. Take $d = 3$ and a user who holds 0.

# %%
useful = [q < p, p < 1]
pk.law(unary, 0, p, q, 3, given=useful)

# %% [markdown] tags=["slide"]
# ## What does it cost?
#
# We send $d$ noisy answers. Do we pay $d$ times? Take $p = 0.6$ and $q = 0.2$, and compare users
# who hold 0 and 1. They treat all bits but the first two in the same way, so only those two can be
# evidence.
#
# | first two bits | chance from 0 | chance from 1 | ratio |
# |---|---|---|---|
# | 1, 0 | 0.6 × 0.8 | 0.2 × 0.4 | 6 |
# | 1, 1 | 0.6 × 0.2 | 0.2 × 0.6 | 1 |
# | 0, 0 | 0.4 × 0.8 | 0.8 × 0.4 | 1 |
# | 0, 1 | 0.4 × 0.2 | 0.8 × 0.6 | 1/6 |
#
# The largest ratio is 6, so the cost is $\ln 6$, however many bits follow.

# %% [markdown] tags=["theorem", "slide"]
# > **Theorem (the cost of unary encoding).** For every $d \ge 2$, unary encoding with
# > $0 < q < p < 1$ is $\varepsilon$-LDP with
# >
# > $\displaystyle \varepsilon = \ln \frac{p(1-q)}{q(1-p)}$,
# >
# > and with no smaller $\varepsilon$.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** Two one-hot vectors differ in only two positions. All the other bits cancel from the
# ratio.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** Let $A$ be the law (the distribution) of a user's own bit, so $A(1) = p$ and
# $A(0) = 1 - p$. Let $B$ be the law of any other bit, so $B(1) = q$ and $B(0) = 1 - q$.
#
# Take two different values $x$ and $x'$, and any report $y$, with bits $y_j$. Call its probability
# $P$ from $x$, and $Q$ from $x'$. The bits are independent, so their probabilities multiply:
#
# $$
# \begin{aligned}
# P &= A(y_x)\,B(y_{x'})\,R \\
# Q &= B(y_x)\,A(y_{x'})\,R && (1)
# \end{aligned}
# $$
#
# Here $R$ is the product of $B(y_j)$ over the other $d - 2$ positions. It is the same in both.

# %% [markdown] tags=["proof", "slide"]
# Divide the report's two probabilities, $P$ by $Q$. Since $q < p$, we have $A(1)/B(1) = p/q > 1$,
# and $A(0)/B(0) = (1 - p)/(1 - q) < 1$. So $A/B$ is largest at a 1, and $B/A$ is largest at a 0.
#
# $$
# \begin{aligned}
# \frac{P}{Q} &= \frac{A(y_x)}{B(y_x)} \cdot \frac{B(y_{x'})}{A(y_{x'})}
# && (2)\ \text{the other bits cancel} \\
# &\le \frac{p}{q} \cdot \frac{1 - q}{1 - p} && (3)\ \text{each factor at its largest}
# \end{aligned}
# $$
#
# This is $e^\varepsilon$. A report with $y_x = 1$ and $y_{x'} = 0$ reaches it, so no smaller
# $\varepsilon$ holds. ∎

# %% [markdown]
# Read the cost as two payments: $\ln(p/q)$ for the bit that would turn off if your value changed,
# and $\ln((1-q)/(1-p))$ for the bit that would turn on.
#
# ### The same proof, by machine
#
# Line (1) says that a report's probability has one factor for each bit. Code needs a number for
# $d$, so we match that product to `unary` at three sizes, for every value and every report. For
# other sizes, we rely on the formula.

# %%
A, B = {1: p, 0: 1 - p}, {1: q, 0: 1 - q}


def chance(y, x):
    return sp.prod(A[bit] if j == x else B[bit] for j, bit in enumerate(y))


def match_row(x, size):
    code = pk.law(unary, x, p, q, size, given=useful)
    row = {y: chance(y, x) for y in product((0, 1), repeat=size)}
    return pk.match(code, row, f"(1), unary with d = {size}, a user who holds {x}", given=useful)


line_1 = [match_row(x, size) for size in (2, 3, 4) for x in range(size)]
line_1[-1]

# %% [markdown]
# In line (2), $R$ is a symbol, so it stands for any number of other bits. The two bits that are
# left have four settings, `s` and `t`. Line (3) finds the largest of the four ratios.

# %%
R = sp.Symbol("R", positive=True)
ratios = []
for s, t in product((0, 1), repeat=2):
    P, Q = A[s] * B[t] * R, B[s] * A[t] * R
    ratios.append(P / Q)  # line (2): sympy cancels R
sp.Tuple(*ratios)

# %%
worst = p * (1 - q) / (q * (1 - p))
line_3 = pk.prove(sp.Eq(sp.Max(*ratios), worst), given=[useful, line_1], name=3)
line_3

# %% [markdown]
# **Try it.** In `unary`, change `p, q)` to `p, q / 2)` in the line that sets `chance`. Run the
# cells from there. Which line is refused, and why? Then undo the change, and run them again.

# %% [markdown] tags=["slide"]
# ## Symmetric unary encoding
#
# The simplest choice treats 0s and 1s alike: keep every bit with probability $p$, so $q = 1 - p$.
# That is randomized response on every bit.

# %% [markdown] tags=["theorem", "fragment"]
# > **Theorem (symmetric unary encoding, SUE).** Unary encoding with
# > $p = e^{\varepsilon/2}/(e^{\varepsilon/2} + 1)$ and $q = 1 - p$ spends exactly $\varepsilon$.

# %% [markdown] tags=["proof", "slide"]
# **Idea.** Two bits differ, and SUE spends $\varepsilon/2$ on each.
#
# **Proof.** Since $q = 1 - p$, the fraction $(1 - q)/(1 - p)$ equals $p/q$, which is
# $e^{\varepsilon/2}$. So the cost of unary encoding is
#
# $$
# \begin{aligned}
# \ln \frac{p(1-q)}{q(1-p)} &= 2 \ln(p/q) && (1)\ \text{the two factors are equal} \\
# &= \varepsilon && (2)\ \text{each bit costs half}
# \end{aligned}
# $$
#
# This holds for every $d \ge 2$. ∎

# %%
half = sp.exp(epsilon / 2)
sue = [sp.Eq(p, half / (half + 1)), sp.Eq(q, 1 - p)]
sue_cost = (
    pk.Chain(sp.log(worst), given=[sue, line_3])
    .eq(2 * sp.log(p / q), "the two factors are equal", name=1)
    .eq(epsilon, "each bit costs half", name=2)
)
sue_cost

# %% [markdown] tags=["slide"]
# ## The estimator
#
# The collector counts the 1s in each position. Let $C$ be the count for one value, of frequency
# $f$. Each holder adds 1 with probability $p$, and each other user with probability $q$. So lesson
# 3's theorem applies: $\hat f = (C/n - q)/(p - q)$ is unbiased, and
#
# $$
# \operatorname{Var} \hat f = V_0 + f\,\frac{1-p-q}{n(p-q)},\qquad V_0 = \frac{q(1-q)}{n(p-q)^2}.
# $$
#
# $V_0$ is the **base variance**, the variance for a value that nobody holds. Here $p$ and $q$ do
# not depend on $d$, so the error does not either.

# %%
V_0 = q * (1 - q) / (n * (p - q) ** 2)
variance = V_0 + f * (1 - p - q) / (n * (p - q))
C = rules.independent_sum([(n * f, A), (n * (1 - f), B)], given=[useful, f <= 1, line_1])
unbiased = pk.prove(sp.Eq((C.mean / n - q) / (p - q), f), given=C)
spread = pk.prove(sp.Eq(C.variance / (n * (p - q)) ** 2, variance), given=C)
display(unbiased, spread)

# %% [markdown]
# Now every worker sends one SUE report, at $\varepsilon = 1$.

# %% tags=["simulated"]
rng = np.random.default_rng(4)
keep = np.exp(1 / 2) / (np.exp(1 / 2) + 1)
reports = np.array([unary(age, keep, 1 - keep, 44, rng) for age in ages])
print(f"p = {keep:.3f}. The first worker is {21 + ages[0]}, and sends")
print(*reports[0], sep="")

# %% tags=["simulated"]
estimate = (reports.mean(axis=0) - (1 - keep)) / (2 * keep - 1)
predicted = variance.subs({p: keep, q: 1 - keep, n: len(ages), f: 1 / 44})
print(f"SUE's standard error: predicted {np.sqrt(float(predicted)):.4f}")
print(f"measured over the 44 ages: {np.sqrt(np.mean((estimate - truth) ** 2)):.4f}")

# %% [markdown]
# That is about half of GRR's error, for the same privacy.
#
# ## The best $p$ and $q$
#
# Symmetry was only a guess. The budget is one equation in two unknowns, so a whole curve of pairs
# $(p, q)$ spends exactly $\varepsilon$. With many values, nearly all are rare. So we look for the
# pair with the least base variance. The explorer shows $nV_0$, which does not depend on $n$.
#
# Move $p$ along the curve. With $p$ near 1, the budget forces $q$ up, and *every user who does not
# hold the value* adds noise through $q$. With $p$ near 0, a holder's bit is almost like anyone
# else's: the **signal** $p - q$ is too small.

# %% [markdown] tags=["slide"]
# **Predict.** Many pairs $(p, q)$ spend the same budget. At $\varepsilon = 3$, the base variance
# $V_0$ is least at $p = 0.5$. Raise $\varepsilon$ to 6. Does the best $p$ move towards 1, move
# towards 0, or stay?

# %% tags=["fragment"]
figures.along_the_constraint()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# It stays at 1/2, for every $\varepsilon$. The best encoding drops half of the true 1s, however
# large the budget is. A larger budget only makes false 1s rarer.
#
# ![At ε = 6, the best p is still 0.5.](attachment:answer.png "epsilon=6.0, p=0.5")
#
# </details>

# %% [markdown] tags=["theorem", "slide"]
# > **Theorem (optimized unary encoding, OUE).** Among the unary encodings that spend exactly
# > $\varepsilon$, the base variance for $n$ users is least at $p = 1/2$ and
# > $q = 1/(e^\varepsilon + 1)$. There it is
# >
# > $\displaystyle V_0 = \frac{4e^\varepsilon}{n(e^\varepsilon - 1)^2}$.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** Use the budget to remove $q$. What is left is a constant divided by $p(1 - p)$, and that
# product is largest at $p = 1/2$.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** To spend exactly $\varepsilon$ means that $p(1 - q) = e^\varepsilon q(1 - p)$. Call
# this the budget's equation. It gives the signal $p - q$ as a product:
#
# $$
# \begin{aligned}
# p - q &= p(1 - q) - q(1 - p) \\
# &= (e^\varepsilon - 1)\,q(1 - p) && (1)\ \text{the budget's equation}
# \end{aligned}
# $$
#
# Put that into $V_0 = q(1 - q)/(n(p - q)^2)$, and cancel one $q$. To keep it short, write
# $K = 1/(n(e^\varepsilon - 1)^2)$.
#
# $$
# \begin{aligned}
# V_0 &= K\,\frac{1 - q}{q(1 - p)^2} && (2)\ \text{put in the signal}
# \end{aligned}
# $$

# %% [markdown] tags=["proof", "slide"]
# So far, $V_0$ is a constant $K$ times $(1 - q)/(q(1 - p)^2)$. The budget's equation also says that
# $(1 - q)/q = e^\varepsilon(1 - p)/p$. And $p(1 - p) = 1/4 - (p - 1/2)^2$, which is at most $1/4$.
# Therefore
#
# $$
# \begin{aligned}
# V_0 &= \frac{Ke^\varepsilon}{p(1 - p)} && (3)\ \text{the budget's equation} \\
# &\ge 4Ke^\varepsilon && (4)\ \text{a square is not negative}
# \end{aligned}
# $$
#
# Equality holds only at $p = 1/2$. There the budget's equation is $1 - q = e^\varepsilon q$, so
# $q = 1/(e^\varepsilon + 1)$. ∎

# %% [markdown]
# The machine checks the same four lines.

# %%
spends = sp.Eq(p * (1 - q), sp.exp(epsilon) * q * (1 - p))
K = 1 / (n * (sp.exp(epsilon) - 1) ** 2)
signal = pk.prove(sp.Eq(p - q, (sp.exp(epsilon) - 1) * q * (1 - p)), given=spends, name=1)
least = (
    pk.Chain(V_0, given=[useful, spends, line_3])
    .eq(K * (1 - q) / (q * (1 - p) ** 2), "put in the signal", using=signal, name=2)
    .eq(K * sp.exp(epsilon) / (p * (1 - p)), "the budget's equation", name=3)
    .ge(4 * K * sp.exp(epsilon), "a square is not negative", name=4)
)
display(signal, least)

# %% [markdown]
# OUE's pair spends exactly $\varepsilon$, and reaches that bound. The sign $\wedge$ means "and".

# %%
oue = [sp.Eq(p, sp.Rational(1, 2)), sp.Eq(q, 1 / (sp.exp(epsilon) + 1))]
oue_V_0 = 4 * K * sp.exp(epsilon)
reached = pk.prove(sp.And(spends, sp.Eq(V_0, oue_V_0)), given=[oue, line_1])
reached

# %% [markdown]
# "Optimized" has a narrow meaning. OUE is the best *unary encoding*, for *rare* values. For a
# common value SUE can be better, as you will find in Exercise 4.1.
#
# ## Choosing an oracle
#
# On the left of the next explorer, GRR's base variance rises with $d$ and crosses the flat lines of
# the unary encodings. The map on the right shows whether GRR or OUE has the smaller one. Move $d$
# from 10 to 20 to cross the border.

# %% [markdown] tags=["slide"]
# **Predict.** At $d = 44$ and $\varepsilon = 1$, GRR has about 4 times the base variance of OUE.
# The map says that GRR is better at $\varepsilon = 6$. By what factor: about 4, 40 or 400?

# %% tags=["fragment"]
figures.crossover()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# About 4: $nV_0$ is 0.00275 for GRR, and 0.00996 for OUE. At a large budget GRR almost never lies,
# while OUE still drops half of its true 1s. But the factor never exceeds 4. A wrong choice of GRR
# can cost far more: try $d = 2{,}000$ at $\varepsilon = 1$.
#
# ![At ε = 6 and d = 44, GRR's line is below OUE's.](attachment:answer.png "epsilon=6.0")
#
# </details>

# %% [markdown] tags=["theorem", "slide"]
# > **Theorem (the crossover).** With $d$ values, and the same budget $\varepsilon$ and number of
# > users $n$, GRR has a smaller base variance than OUE exactly when $d < 3e^\varepsilon + 2$.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** The two base variances have the same denominator, so compare their numerators.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** Write $K = 1/(n(e^\varepsilon - 1)^2)$. GRR's base variance is
# $K(e^\varepsilon + d - 2)$, from lesson 3. OUE's is $4Ke^\varepsilon$. Their difference is
#
# $$
# \begin{aligned}
# K(e^\varepsilon + d - 2) - 4Ke^\varepsilon &= K(d - 3e^\varepsilon - 2)
# && (1)\ \text{collect the terms}
# \end{aligned}
# $$
#
# Since $K > 0$, the difference is negative exactly when $d < 3e^\varepsilon + 2$. This is the
# claim, which we call line (2). ∎

# %% [markdown]
# In the machine's line (2), the sign ⇔ means "exactly when".

# %%
grr_V_0 = K * (sp.exp(epsilon) + d - 2)
gap = K * (d - 3 * sp.exp(epsilon) - 2)
difference = pk.Chain(grr_V_0 - oue_V_0, given=line_1).eq(gap, "collect the terms", name=1)
border = pk.prove(sp.Equivalent(gap < 0, d < 3 * sp.exp(epsilon) + 2), given=difference, name=2)
display(difference, border)

# %% [markdown]
# Accuracy is not the only cost. A GRR report takes about $\log_2 d$ bits, and a unary report takes
# $d$. For a million values, that is 20 bits against 125 kilobytes. The elective
# [12. Hashing](12_hashing.ipynb) gets almost the same base variance as OUE with short reports.

# %% [markdown]
# ## Break it: two ways to overspend
#
# Both mistakes give reports that look random. `pk.verify` finds their exact cost, here with
# $d = 3$. First, see what it says about a correct OUE.


# %%
def correct(value, epsilon, rng):
    return unary(value, 0.5, 1 / (np.exp(epsilon) + 1), 3, rng)


pk.verify(correct, range(3))

# %% [markdown] tags=["slide"]
# ### Forgetting the second bit
#
# "Randomized response with $p = e^\varepsilon/(e^\varepsilon + 1)$ is $\varepsilon$-LDP, and a user
# has only one 1. So use that $p$ on every bit."
#
# Here is what `pk.verify` says about that design, with $d = 3$.


# %% tags=["fragment"]
def too_honest(value, epsilon, rng):
    p = np.exp(epsilon) / (np.exp(epsilon) + 1)
    return unary(value, p, 1 - p, 3, rng)


verdict = pk.verify(too_honest, range(3))
verdict

# %% [markdown] tags=["fragment"]
# A user has only one 1, but *changing* their value changes two bits, and each costs $\varepsilon$.
# The cost is exactly double, for every budget.

# %%
verdict.exact_cost

# %% [markdown]
# This code gives unbiased estimates, with *smaller* errors than a correct SUE. When a private
# mechanism is more accurate than theory allows, suspect a leak.
#
# ### Noise first, signal second
#
# This time the formulas are right. The programmer fills the report with background noise, and then
# turns the user's own bit on with probability 1/2. Read it before you go on: what is wrong?


# %%
def careless(value, epsilon, rng):
    bits = np.where(rng.random(3) < 1 / (np.exp(epsilon) + 1), 1, 0)
    if rng.random() < 0.5:
        bits[value] = 1
    return bits


pk.verify(careless, range(3))

# %% [markdown]
# <details><summary>Answer</summary>
#
# The user's own bit has two chances to be 1: from its own coin, and from the background, which was
# never cleared. At $\varepsilon = 1$, $q = 0.269$, so that bit is 1 with probability
# $0.5 + 0.5q = 0.634$, not 0.5. The true cost is 1.551. Exercise 4.4 finds it for every budget.
#
# </details>

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise"]
# ### Exercise 4.1 (derive): When SUE wins
#
# The full variance is $q(1-q)/(n(p-q)^2) + f(1-p-q)/(n(p-q))$. SUE has
# $p = e^{\varepsilon/2}/(e^{\varepsilon/2} + 1)$ and $q = 1 - p$. OUE has $p = 1/2$ and
# $q = 1/(e^\varepsilon + 1)$. At which frequency $f$ are their variances equal? Answer in terms of
# the symbol `epsilon`.
#
# <details><summary>Hint</summary>
#
# Work out the second term for each. It vanishes for one of them, and is very simple for the other.
# `sp.solve` can do the rest; it returns a list, so take the first entry.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
tie = sp.exp(epsilon / 2) / (sp.exp(epsilon / 2) + 1) ** 2
### END SOLUTION

# %% tags=["check"]
pk.check("4.1", tie)

# %% [markdown] tags=["solution"]
# **Solution.** Write $s = e^{\varepsilon/2}$. For SUE, $1 - p - q = 0$, so $n$ times the variance
# is $s/(s-1)^2$. For OUE, $1 - p - q = p - q$, so it is $4s^2/(s^2-1)^2 + f$. They are equal at
# $f = s/(s+1)^2$, which is 0.235 at $\varepsilon = 1$. SUE is better for any value more common than
# that, but at this budget at most four values can be.

# %% [markdown] tags=["exercise"]
# ### Exercise 4.2 (build): Two values each
#
# Each user now holds exactly two different values out of $d \ge 4$, given as a tuple such as
# `(0, 3)`. Send one report of $d$ independent bits, in which each of the user's own two bits is 1
# with probability 1/2, and each other bit with probability $q$. Use the smallest $q$ that makes the
# report $\varepsilon$-LDP for the *pair*. Return `size` independent reports from the one user, as
# an array of 0s and 1s with `size` rows and `d` columns.
#
# <details><summary>Hint</summary>
#
# In how many positions can two users' vectors differ now? Write the ratio for the most telling
# report, as we did for one value.
#
# </details>


# %% tags=["answer"]
def two_hot(pair, size, epsilon, d, rng):
    ### BEGIN SOLUTION
    chance = np.full(d, 1 / (np.exp(epsilon / 2) + 1))
    chance[list(pair)] = 0.5
    return rng.random((size, d)) < chance
    ### END SOLUTION


# %% tags=["check"]
pk.check("4.2", two_hot)

# %% [markdown] tags=["solution"]
# **Solution.** Two pairs with nothing in common differ in four positions, so the worst ratio is the
# square of the old one, $((1 - q)/q)^2$ when $p = 1/2$. Setting it to $e^\varepsilon$ gives
# $q = 1/(e^{\varepsilon/2} + 1)$. Each extra value dilutes the budget further. Lesson 7 avoids this
# by sampling one of a user's values, and spending the whole budget on it.

# %% [markdown] tags=["exercise"]
# ### Exercise 4.3 (find the mistake): Saving random numbers
#
# This version of OUE returns `size` reports from one user, a row for each. Every bit is 1 with
# exactly the right probability, so the estimates are unbiased and have the right variance.
#
# ```python
# def their_oue(value, size, epsilon, d, rng):
#     chance = np.full(d, 1 / (np.exp(epsilon) + 1))
#     chance[value] = 0.5
#     return rng.random((size, 1)) < chance
# ```
#
# Yet it is not private. For $d = 3$, give a report (a list of three bits) that proves that its
# sender holds the value 0. Then repair the function so that it is OUE.
#
# <details><summary>Hint</summary>
#
# How many random numbers does one report use? List the reports that can occur, as that number runs
# from 0 to 1.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
giveaway = [1, 0, 0]
### END SOLUTION


def repaired_oue(value, size, epsilon, d, rng):
    ### BEGIN SOLUTION
    chance = np.full(d, 1 / (np.exp(epsilon) + 1))
    chance[value] = 0.5
    return rng.random((size, d)) < chance
    ### END SOLUTION


# %% tags=["check"]
pk.check("4.3", giveaway, repaired_oue)

# %% [markdown] tags=["solution"]
# **Solution.** One random number serves all the bits. Below $q$ the report is all 1s, above 1/2 it
# is all 0s, and in between it is the true one-hot vector, which no user with another value can
# send. Our proof multiplied the bits' probabilities, and that step needs independence. Estimates
# look at one bit at a time and never notice. An attacker sees the whole report.

# %% [markdown] tags=["exercise"]
# ### Exercise 4.4 (derive): The uncleared bit, for every budget
#
# A faulty OUE sets every bit, the user's own included, to 1 with probability
# $q = 1/(e^\varepsilon + 1)$. Then, with probability 1/2, it sets the user's own bit to 1. What
# budget does it really spend, in terms of the symbol `epsilon`? Once you have it, look at what
# happens as $\varepsilon \to 0$.
#
# <details><summary>Hint</summary>
#
# It is still a unary encoding, with another $p$. Put that into $\ln(p(1-q)/(q(1-p)))$.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
real_cost = sp.log(sp.exp(epsilon) + 2)
### END SOLUTION

# %% tags=["check"]
pk.check("4.4", real_cost)

# %% [markdown] tags=["solution"]
# **Solution.** The own bit is 1 with $p = (1 + q)/2$, so $p/(1 - p) = (1 + q)/(1 - q)$, and the
# ratio is $(1 + q)/q = e^\varepsilon + 2$. The cost is $\ln(e^\varepsilon + 2)$, which is 1.551 at
# $\varepsilon = 1$. It never falls below $\ln 3 \approx 1.1$, so the bug is worst for the users who
# asked for the most privacy.

# %% [markdown] tags=["exercise"]
# ### Exercise 4.5 (design): Short messages
#
# 100,000 users each hold one of 1,000 values. To save bandwidth, a device sends only the positions
# of its 1s. Choose numbers $p$ and $q$ for a unary encoding so that:
#
# - it spends at most $\varepsilon = 2$;
# - a report contains at most 50 ones on average;
# - a rare value ($f = 0$) has a standard error of at most 0.0032.
#
# <details><summary>Hint</summary>
#
# OUE sends too many 1s. The second goal almost fixes $q$, and then the budget limits $p$.
# `pk.UE(p, q, 1000)` has `.epsilon` and `.variance(100_000)`.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
my_q = 0.049
my_p = np.exp(2) * my_q / (np.exp(2) * my_q + 1 - my_q)
### END SOLUTION

# %% tags=["check"]
pk.check("4.5", my_p, my_q)

# %% [markdown] tags=["solution"]
# **Solution.** A report has $p + 999q$ ones on average, so $q$ must be just under 0.05. Spending
# the whole budget at $q = 0.049$ gives $p = 0.276$ and a standard error of 0.0030. OUE would reach
# 0.0027, but with about 120 ones. The valley around $p = 1/2$ is so flat that we can cut the
# messages by more than half for 12% more error.

# %% [markdown] tags=["question"]
# ### Question 4.A (pen and paper, 6 marks)
#
# A unary encoding has $p = 0.8$ and $q = 0.25$.
#
# 1. What does it cost? Which reports are the strongest evidence for the value 2 against the value
#    5? (2 marks)
# 2. Find its $nV_0$. Then find $q$ and $nV_0$ for the OUE that has the same cost. (3 marks)
# 3. At this budget, for which $d$ does GRR have a smaller base variance than OUE? (1 mark)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. The largest ratio is $(0.8 \times 0.75)/(0.25 \times 0.2) = 12$, so it costs
#    $\ln 12 \approx 2.48$ (1 mark). Any report with bit 2 on and bit 5 off reaches it (1 mark).
# 2. $nV_0 = 0.1875/0.55^2 \approx 0.620$ (1 mark). OUE has $q = 1/13$ (1 mark), and
#    $nV_0 = 48/121 \approx 0.397$ (1 mark).
# 3. For $d < 38$ (1 mark).

# %% [markdown] tags=["question"]
# ### Question 4.B (pen and paper, 7 marks)
#
# Some users have no value. Such a user starts from the vector of all 0s, so each bit of their
# report is 1 with probability $q$, independently. The others use unary encoding, with
# $0 < q < p < 1$.
#
# 1. Divide a report's probability from a user who holds $x$ by its probability from a user with no
#    value. Find every value that this ratio can take. (3 marks)
# 2. Prove that the mechanism still costs only $\ln\frac{p(1-q)}{q(1-p)}$, when "no value" must be
#    hidden like any other input. (3 marks)
# 3. Is $\hat f = (C/n - q)/(p - q)$ still unbiased for the share of all $n$ users who hold $x$?
#    (1 mark)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. The bits are independent, so both probabilities are products (1 mark). All factors cancel but
#    that of bit $x$ (1 mark). The ratio is $p/q$ if that bit is 1, and $(1 - p)/(1 - q)$ if it is 0
#    (1 mark).
# 2. The two users may be compared in either order, so the largest ratio is $p/q$ or
#    $(1 - q)/(1 - p)$ (1 mark). Both are above 1, so each is below their product (1 mark). For two
#    real values, the lesson's theorem gives that product as the bound (1 mark).
# 3. Yes. A user with no value adds 1 to $C$ with probability $q$, like any other user who does not
#    hold $x$ (1 mark).

# %% [markdown] tags=["slide"]
# ## Summary
#
# - Unary encoding randomizes the bits of a one-hot vector independently. Two bits differ between
#   any two values, so it costs $\ln\frac{p(1-q)}{q(1-p)}$, for every $d$.
# - SUE spends $\varepsilon/2$ on each bit. OUE takes $p = 1/2$ and $q = 1/(e^\varepsilon + 1)$,
#   which gives the least base variance.
# - For rare values, use GRR when $d < 3e^\varepsilon + 2$. Otherwise use OUE, if a report may take
#   $d$ bits.
# - Good estimates do not show that a mechanism is private. Verify its code.

# %% [markdown]
# ## Going further

# %% [markdown]
# ### Theory against simulation
#
# For the ages, $d = 44$, so the crossover theorem says that GRR is better above
# $\varepsilon = \ln 14 \approx 2.6$. Here is a numerical check with the library's oracles. At each
# budget we run the survey 60 times, and average the squared error over the runs and the ages. The
# prediction is the full variance.

# %% tags=["simulated"]
budgets = np.arange(0.5, 6.1, 0.5)
theory, simulated = {}, {}
for kind in (pk.GRR, pk.SUE, pk.OUE):
    oracles = [kind(budget, 44) for budget in budgets]
    runs = [[o.estimate(o.simulate(ages, rng)) for _ in range(60)] for o in oracles]
    simulated[kind.__name__] = np.mean((runs - truth) ** 2, axis=(1, 2))
    theory[kind.__name__] = [o.variance(len(ages), truth).mean() for o in oracles]
figures.theory_and_simulation(budgets, theory, simulated)

# %% [markdown]
# For the 44 ages, the simulated errors lie on the predicted curves. GRR crosses OUE between
# $\varepsilon = 2.5$ and $\varepsilon = 3$.

# %% [markdown]
# ### What RAPPOR costs
#
# **A real use.** Google built RAPPOR to collect statistics from the Chrome browser, such as which
# sites people use as a home page. There are too many sites for one bit each. So a site sets one or
# two of 128 bits, and every bit is then randomized, as in SUE.
#
# RAPPOR randomizes each bit twice. These are the probabilities of the "normal" noise level in the
# source code of Chromium, on which Chrome is built.
#
# 1. With probability 1/2, the bit is replaced by a fair coin. The result is *permanent*: the device
#    uses it again whenever it reports the same value.
# 2. For each report, a permanent 1 is sent as 1 with probability 3/4, and a permanent 0 with
#    probability 1/4.


# %%
def rappor_bit(bit, rng):
    permanent = rng.integers(2) if rng.random() < 0.5 else bit
    sent = 1 if rng.random() < (0.75 if permanent == 1 else 0.25) else 0
    return permanent, sent


# %% [markdown]
# A value sets up to two bits, so two values differ in up to four. As in Exercise 4.2, that doubles
# the cost in our theorem. We read $p$ and $q$ from the function, after each stage.

# %%
for name, pick in {"one report": lambda y: y[1], "permanent": lambda y: y[0]}.items():
    on, off = (pk.law(rappor_bit, bit).of(pick)[1] for bit in (1, 0))
    cost = 2 * sp.log(worst.subs({p: on, q: off}))
    print(f"{name:10}  p = {on}, q = {off}, ε = {float(cost):.2f}")

# %% [markdown]
# A permanent bit keeps the truth with probability $3/4$, and a sent bit with
# $(3/4)^2 + (1/4)^2 = 5/8$. Four bits can differ, so one report costs $4\ln(5/3) \approx 2.04$.
# Many reports of the same value can reveal the permanent bits, but nothing more. So together they
# cost at most $4\ln 3 \approx 4.39$. Lesson 5 explains why, and what happens when the value
# changes.
#
# ### Finding OUE by calculus
#
# Calculus finds the same optimum, and needs no clever step. First solve the budget's equation for
# $q$, which gives $q = p/(p + e^\varepsilon(1 - p))$.

# %%
q_on_curve = sp.solve(spends, q)[0]
pk.prove(sp.Eq(q, q_on_curve), given=[useful, spends])

# %% [markdown]
# Put that into the base variance, which leaves $Ke^\varepsilon/(p(1 - p))$, as in line (3) of OUE's
# proof. Its slope is $2p - 1$ times a positive number. So it falls until $p = 1/2$, and then rises.

# %%
along = sp.factor(V_0.subs(q, q_on_curve))
(best_p,) = sp.solve(sp.diff(along, p), p)
sp.Eq(p, best_p)

# %% [markdown]
# ### The uncleared bit also biases the estimates
#
# The collector of `careless` reports still divides by $1/2 - q$. But the own bit is 1 with a larger
# probability, which we read from the code. So on average every estimate is too large, by the same
# factor.

# %%
bits_0 = pk.law(careless, 0, epsilon)
real_p, real_q = bits_0.of(lambda y: y[0])[1], bits_0.of(lambda y: y[1])[1]
factor = ((real_p - real_q) / (0.5 - real_q)).subs(epsilon, 1)
print(f"at ε = 1 the estimates add up to {float(factor):.2f} on average, not 1")

# %% [markdown]
# That is a useful warning sign, but do not rely on it: `too_honest` has no bias.
#
# ## Further reading
#
# - Wang, Blocki, Li and Jha, "Locally differentially private protocols for frequency estimation",
#   USENIX Security 2017. The source of OUE, the crossover and optimized local hashing.
# - Erlingsson, Pihur and Korolova, "RAPPOR: randomized aggregatable privacy-preserving ordinal
#   response", CCS 2014. Its basic one-time form is SUE.
# - Chromium's
#   [design document for RAPPOR](https://www.chromium.org/developers/design-documents/rappor) has
#   the home page example. Our probabilities are from its source file
#   `components/rappor/public/rappor_parameters.h` (copyright 2016).
#
# So far each user has answered once. What if we ask again? Next:
# [5. Composition](05_composition.ipynb)
