# %% [markdown] tags=["slide"]
# # 4. Unary encoding
#
# In lesson 3 we asked workers their exact age, and the noise hid the histogram. GRR's noise grows
# with the number of possible answers. A question such as "which app do you use most?" has
# thousands. Is there a local mechanism whose error does not depend on that number?

# %% [markdown] tags=["slide"]
# **Time:** 60 minutes
#
# **You will be able to:**
#
# - derive the privacy cost of unary encoding from its code;
# - derive symmetric unary encoding (SUE), and the optimized one (OUE) that has the least noise;
# - choose between GRR and OUE for a given $\varepsilon$ and $d$;
# - expose two mistakes that make unary encoding overspend.

# %% tags=["setup"]
import numpy as np
import sympy as sp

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

# %% [markdown] tags=["fragment"]
# > **Definition (unary encoding, UE).** Write the value $x$ as $d$ bits, with a 1 in position $x$
# > and 0 elsewhere: a *one-hot* vector. Report $d$ **independent** bits. The user's own bit is 1
# > with probability $p$, and each other bit is 1 with probability $q$, where $0 < q < p < 1$.

# %% [markdown]
# Here $p$ and $q$ belong to different coins, so only the budget connects them. The explorer's menu
# offers two ways to choose them, SUE and OUE. We will derive both.

# %% [markdown] tags=["slide"]
# **Predict.** There are 16 values. At $\varepsilon = 10$, most SUE reports contain a single 1. How
# many 1s will a typical report contain at $\varepsilon = 1$: one, two, or about six?

# %% tags=["fragment"]
figures.bits(epsilon=10.0)

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# About six. The user's own bit is 1 with probability 0.622, and each of the other 15 with
# probability 0.378. So the true 1 is hidden among false ones, and often it is not sent at all.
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
from_0 = pk.law(unary, 0, p, q, 3, given=useful)
from_0

# %% [markdown] tags=["slide"]
# ## What does it cost?
#
# We send $d$ noisy answers. Do we pay $d$ times? Divide each report's probability by its
# probability from a user who holds 1.

# %% tags=["fragment"]
from_1 = pk.law(unary, 1, p, q, 3, given=useful)
ratios = {y: from_0[y] / from_1[y] if y in from_1 else sp.oo for y in from_0}
heading = sp.symbols("y_0 y_1 y_2 ratio")
sp.Matrix([heading, *([*y, ratio] for y, ratio in ratios.items())])

# %% [markdown]
# Each row shows a report's three bits and its ratio. The last bit, $y_2$, makes no difference,
# because both users treat it in the same way. Their one-hot vectors differ in only **two**
# positions. When those two bits agree, the ratio is 1, and the report is no evidence for either
# value. The strongest evidence for 0 should be $y_0 = 1$ with $y_1 = 0$.

# %% [markdown] tags=["slide"]
# > **Theorem (the cost of unary encoding).** For every $d \ge 2$, UE is $\varepsilon$-LDP with
# >
# > $\displaystyle \varepsilon = \ln \frac{p(1-q)}{q(1-p)}$,
# >
# > and with no smaller $\varepsilon$.

# %% [markdown] tags=["slide"]
# For $d = 3$, we prove that this fraction is the largest ratio in the code's table.

# %% tags=["fragment"]
worst = p * (1 - q) / (q * (1 - p))
pk.prove(sp.Eq(sp.Max(*ratios.values()), worst), given=useful)

# %% [markdown] tags=["fragment"]
# Read the cost as two payments: $\ln(p/q)$ for the bit that would turn off if your value changed,
# and $\ln((1-q)/(1-p))$ for the bit that would turn on.

# %% [markdown]
# This proof is about the function above. Change `p, q)` to `p, q / 2)` in its `chance` line, and
# run the cells from there. The proof fails. Then put it back.
#
# ### For every $d$
#
# `pk.law` needs a number for $d$. So the proof for every $d$ rests on a formula: a report's
# probability is a product, with one factor for each bit. We read the factors from the code, and
# match the product to the code at small sizes only.

# %%
own, other = from_0.of(lambda y: y[0]), from_1.of(lambda y: y[0])
for size in (2, 3, 4):
    for x in range(size):
        for y, read in pk.law(unary, x, p, q, size, given=useful).items():
            factors = [(own if j == x else other)[y[j]] for j in range(size)]
            pk.prove(sp.Eq(read, sp.prod(factors), evaluate=False))
    print(f"d = {size}: every report's probability is that product")

# %% [markdown] tags=["slide"]
# Take any $d$ and any two values $x$ and $x'$. The other $d - 2$ bits give the same factors for
# both, so they cancel. Only the four settings of the bits at $x$ and $x'$ remain.

# %% tags=["fragment"]
four = [own[s] * other[t] / (other[s] * own[t]) for s in (0, 1) for t in (0, 1)]
pk.prove(sp.Eq(sp.Max(*four), worst), given=useful)

# %% [markdown] tags=["slide"]
# ## Symmetric unary encoding
#
# The simplest choice treats 0s and 1s alike: keep every bit with probability $p$, so $q = 1 - p$.
# That is randomized response on every bit. The two payments are equal, so each must be
# $\varepsilon/2$.

# %% tags=["fragment"]
half = sp.exp(epsilon / 2)
sue = {p: half / (half + 1), q: 1 / (half + 1)}
(
    pk.Chain(sp.log(worst), given=[sp.Eq(p, sue[p]), sp.Eq(q, sue[q])])
    .eq(2 * sp.log(p / q), "q = 1 − p, so the two payments are equal")
    .eq(epsilon, "each is ε/2")
)

# %% [markdown]
# ## The estimator
#
# Every worker sends one SUE report, at $\varepsilon = 1$.

# %%
rng = np.random.default_rng(4)
keep = float(sue[p].subs(epsilon, 1))
reports = np.array([unary(age, keep, 1 - keep, 44, rng) for age in ages])
print(f"p = {keep:.3f}. The first worker is {21 + ages[0]}, and sends")
print(*reports[0], sep="")

# %% [markdown]
# The collector counts the 1s in each position. Let $C$ be the count for one value. Each holder adds
# a bit with the law `own`, and everyone else a bit with the law `other`. As in lesson 3, the
# estimator $\hat f = (C/n - q)/(p - q)$ is unbiased:

# %%
groups = [(n * f, dict(own)), (n * (1 - f), dict(other))]
C = rules.independent_sum(groups, given=[useful, f <= 1])
pk.prove(sp.Eq((C.mean / n - q) / (p - q), f), given=C)

# %% [markdown] tags=["slide"]
# The variance of $\hat f$ is as in lesson 3: a **noise** term that every value has, and a term in
# $f$. But here $p$ and $q$ do not depend on $d$, so the error does not either.

# %% tags=["fragment"]
noise = q * (1 - q) / (n * (p - q) ** 2)
variance = noise + f * (1 - p - q) / (n * (p - q))
pk.Chain(C.variance / (n * (p - q)) ** 2).eq(variance, "as in lesson 3", using=C)

# %%
estimate = (reports.mean(axis=0) - (1 - keep)) / (2 * keep - 1)
predicted = sp.sqrt(variance.subs(sue).subs({epsilon: 1, n: len(ages), f: 1 / 44}))
print(f"SUE's standard error: predicted {predicted.evalf():.4f}", end=", ")
print(f"measured over the 44 ages {np.sqrt(np.mean((estimate - truth) ** 2)):.4f}")

# %% [markdown]
# That is about half of GRR's error, for the same privacy.
#
# ## The best $p$ and $q$
#
# Symmetry was only a guess. The budget is one equation in two unknowns, so a whole curve of pairs
# $(p, q)$ spends exactly $\varepsilon$. With many values, nearly all are rare. So we look for the
# pair with the least noise term.
#
# Move $p$ along the curve. Near 1, the budget forces $q$ up, and *every user who does not hold the
# value* adds noise through $q$. Near 0, the signal $p - q$ is too small.

# %% [markdown] tags=["slide"]
# **Predict.** At $\varepsilon = 3$, the noise is least at $p = 0.5$. Raise $\varepsilon$ to 6. Does
# the best $p$ move towards 1, move towards 0, or stay?

# %% tags=["fragment"]
figures.along_the_constraint()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# It stays at 1/2, for every $\varepsilon$. The best encoding drops half of the true 1s, however
# large the budget is. It uses all of the budget to make false 1s rare. Choose OUE in the first
# explorer to see that.
#
# </details>

# %% [markdown] tags=["slide"]
# To find the best pair, use the budget to remove $q$ from the noise. Then write the result as a
# constant plus a square.

# %% tags=["fragment"]
spends = sp.Eq(worst, sp.exp(epsilon))
scale = sp.exp(epsilon) / (n * (sp.exp(epsilon) - 1) ** 2)
(
    pk.Chain(noise, given=[useful, spends])
    .eq(scale / (p * (1 - p)), "eliminate q")
    .eq(4 * scale + scale * (2 * p - 1) ** 2 / (p * (1 - p)), "complete the square")
    .ge(4 * scale, "a square is not negative")
)

# %% [markdown] tags=["fragment"]
# Along the curve, the noise is a constant divided by $p(1 - p)$. That product is largest at
# $p = 1/2$, where the square is zero.

# %% [markdown] tags=["slide"]
# > **Theorem (optimized unary encoding, OUE).** Among unary encodings that spend $\varepsilon$, the
# > noise term is least at $p = 1/2$ and $q = 1/(e^\varepsilon + 1)$, where it is
# > $4e^\varepsilon/(n(e^\varepsilon - 1)^2)$.
#
# It remains to show that this pair spends exactly $\varepsilon$, and reaches the lower bound.

# %% tags=["fragment"]
oue = [sp.Eq(p, sp.Rational(1, 2)), sp.Eq(q, 1 / (sp.exp(epsilon) + 1))]
pk.prove(spends & sp.Eq(noise, 4 * scale), given=oue)  # & means "and"

# %% [markdown]
# "Optimized" has a narrow meaning. OUE is the best *unary encoding*, for *rare* values. For a
# common value SUE can be better, as you will find in Exercise 4.1.
#
# ## Choosing an oracle
#
# On the left of the next explorer, GRR's noise rises with $d$ and crosses the flat lines of the
# unary encodings. The map on the right shows whether GRR or OUE has less noise. Move $d$ from 10 to
# 20 to cross the border.

# %% [markdown] tags=["slide"]
# **Predict.** At $d = 44$ and $\varepsilon = 1$, GRR has about 4 times the noise of OUE. The map
# says that GRR is better at $\varepsilon = 6$. By what factor: about 4, 40 or 400?

# %% tags=["fragment"]
figures.crossover()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# About 4: the noises are 0.00275 and 0.00996. At a large budget GRR almost never lies, while OUE
# still drops half of its true 1s. But the factor never exceeds 4. A wrong choice of GRR can cost
# far more: try $d = 2{,}000$ at $\varepsilon = 1$.
#
# </details>

# %% [markdown]
# To find the border, subtract one noise from the other. GRR's comes from lesson 3.

# %%
grr_noise = (sp.exp(epsilon) + d - 2) / (n * (sp.exp(epsilon) - 1) ** 2)
oue_noise = 4 * scale
gap = sp.factor(grr_noise - oue_noise)
pk.Chain(grr_noise - oue_noise).eq(gap, "common denominator")

# %% [markdown] tags=["slide"]
# > **Theorem (the crossover).** GRR has a smaller noise term than OUE exactly when
# > $d < 3e^\varepsilon + 2$.
#
# The denominator of their difference is positive, so the numerator decides. The sign ⇔ means
# "exactly when".

# %% tags=["fragment"]
pk.prove(sp.Equivalent(gap < 0, d < 3 * sp.exp(epsilon) + 2))

# %% [markdown]
# Accuracy is not the only cost. A GRR report takes about $\log_2 d$ bits, and a unary report takes
# $d$. For a million values, that is 20 bits against 125 kilobytes. The elective
# [12. Hashing](12_hashing.ipynb) gets almost the same noise as OUE with short reports.
#
# **A real use.** Google built RAPPOR to collect statistics from the Chrome browser, such as which
# sites people use as a home page. There are too many sites for one bit each. So a site sets one or
# two of 128 bits, and every bit is then randomized, as in SUE. *Going further* computes its cost.
#
# ## Theory against simulation
#
# For the ages, $d = 44$, so the theorem says that GRR is better above
# $\varepsilon = \ln 14 \approx 2.6$. Here is a numerical check with the library's oracles. At each
# budget we run the survey 60 times, and average the squared error over the runs and the ages. The
# prediction is the full variance.

# %% tags=["slide"]
budgets = np.arange(0.5, 6.1, 0.5)
theory, simulated = {}, {}
for kind in (pk.GRR, pk.SUE, pk.OUE):
    oracles = [kind(budget, 44) for budget in budgets]
    runs = [[o.estimate(o.simulate(ages, rng)) for _ in range(60)] for o in oracles]
    simulated[kind.__name__] = np.mean((runs - truth) ** 2, axis=(1, 2))
    theory[kind.__name__] = [o.variance(len(ages), truth).mean() for o in oracles]
figures.theory_and_simulation(budgets, theory, simulated)

# %% [markdown] tags=["fragment"]
# The points lie on the curves, and GRR crosses OUE between 2.5 and 3.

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


# %% tags=["fragment"]
def too_honest(value, epsilon, rng):
    p = np.exp(epsilon) / (np.exp(epsilon) + 1)
    return unary(value, p, 1 - p, 3, rng)


verdict = pk.verify(too_honest, range(3))
verdict

# %% [markdown]
# A user has only one 1, but *changing* their value changes two bits, and each costs $\varepsilon$.
# The cost is exactly double, for every budget:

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
# OUE sends too many 1s. The second goal all but fixes $q$, and then the budget limits $p$.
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

# %% [markdown] tags=["slide"]
# ## Summary
#
# - Unary encoding randomizes the bits of a one-hot vector independently. Two bits differ between
#   any two values, so it costs $\ln\frac{p(1-q)}{q(1-p)}$, for every $d$.
# - SUE spends $\varepsilon/2$ on each bit. OUE takes $p = 1/2$ and $q = 1/(e^\varepsilon + 1)$,
#   which gives the least noise for rare values.
# - For rare values, use GRR when $d < 3e^\varepsilon + 2$. Otherwise use OUE, if a report may take
#   $d$ bits.
# - Good estimates do not show that a mechanism is private. Verify its code.

# %% [markdown]
# ## Going further
#
# ### What RAPPOR costs
#
# RAPPOR randomizes each bit twice. These are the probabilities of the "normal" noise level in the
# source code of Chromium, on which Chrome is built.
#
# 1. With probability 1/2, the bit is replaced by a fair coin. The result is *permanent*: the device
# uses it again whenever it reports the same value.
# 2. For each report, a permanent 1 is sent as 1 with probability 3/4, and a permanent 0 with
# probability 1/4.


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
# One report costs 2.04. Many reports of the same value can reveal the permanent bits, but nothing
# more. So together they cost at most 4.39. Lesson 5 explains why, and what happens when the value
# changes.
#
# ### Finding OUE by calculus
#
# Completing the square proves the optimum, but how would you find it? First solve the budget's
# equation for $q$.

# %%
q_on_curve = sp.solve(spends, q)[0]
pk.prove(sp.Eq(q, q_on_curve), given=[useful, spends])

# %% [markdown]
# Put that into the noise, which leaves a function of $p$ alone. Then find where its slope is zero.
# This gives only a candidate, since a zero slope could also be a maximum or a local minimum.

# %%
along = sp.factor(noise.subs(q, q_on_curve))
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
