# %% [markdown] tags=["slide"]
# # 3. Randomized response for many answers
#
# How much education do American workers have? In lesson 1, a curator collected every answer and
# published a noisy histogram. But a curator's data can be stolen, sold or demanded by a court. Can
# we draw the histogram when **nobody** sees a true answer, and what does that cost?

# %% [markdown] tags=["slide"]
# **Time:** 60 minutes
#
# **You will be able to:**
#
# - say what changes when trust moves from a central curator to each user's own device;
# - build generalised randomized response (GRR), and prove its guarantee from its code;
# - derive its unbiased estimator and that estimator's variance;
# - work out how many more users local privacy needs than central privacy.

# %% tags=["setup"]
import numpy as np
import sympy as sp

import pckv_lib as pk
from pckv_lib.classroom.figures import lesson03 as figures
from pckv_lib.theory import rules
from pckv_lib.theory.symbols import d, epsilon, f, n, p, q

# %% [markdown] tags=["slide"]
# ## Nobody to trust
#
# The Laplace mechanism works in the **central model**: true answers go to a curator, who adds noise
# to what is published. In the **local model**, each user adds noise before the answer leaves their
# device. What they send is a **report**. Whoever receives it is a **collector**, and needs no
# trust. The coin survey of lesson 0 worked this way.

# %% [markdown] tags=["fragment"]
# > **Definition (local differential privacy, for discrete outputs).** A mechanism $M$ turns one
# > user's value into one of a finite or countable set of reports. It is $\varepsilon$-LDP if, for
# > any two values $x, x'$ and any report $y$,
# >
# > $\displaystyle \Pr[M(x) = y] \le e^{\varepsilon} \Pr[M(x') = y]$.

# %% [markdown]
# This form is only for **discrete** outputs. There, adding the inequality over the reports in a set
# gives it for the whole set. With continuous noise, each single report has probability 0, so this
# form would say nothing. Then we must compare sets or densities, as in lesson 2.
#
# It is lesson 1's definition for a table with one row, under *replace* neighbours: every value is a
# neighbour of every other. It hides what you answered. It does not hide that you took part, since
# the collector sees a report arrive.
#
# From now on, $d$ is the number of possible answers, and we number them from 0 to $d - 1$. Our
# questionnaire offers $d = 12$ choices, three fewer than lesson 1's bins. Such a list must be fixed
# before anyone answers, so it is public.

# %%
levels = [6, 8, 9, 10, 11, 12, 13, 14, 16, 18, 19, 20]  # years of education
values = np.searchsorted(levels, pk.datasets.workers().education)
truth = np.bincount(values) / len(values)
print(f"{len(values):,} workers, of whom {truth[5]:.1%} have {levels[5]} years")

# %% [markdown]
# We know `truth` only because this is a simulation. We will use it to check the collector's work.

# %% [markdown] tags=["slide"]
# ## The channel
#
# > **Definition (generalised randomized response).** Report the true value with probability $p$.
# > Otherwise report one of the **other** $d - 1$ values, each with probability $q$, where $q < p$.

# %% [markdown] tags=["fragment"]
# The **channel matrix** has a row for each value $x$, a column for each report $y$, and the entries
# $\Pr[M(x) = y]$. Each row adds up to 1. Privacy is about the *columns*: no entry may be more than
# $e^\varepsilon$ times another in its column.

# %% [markdown] tags=["slide"]
# **Predict.** Keep $\varepsilon = 1$ and go from 2 possible answers to 8. Does a user tell the
# truth more often, less often, or just as often?

# %% tags=["fragment"]
figures.channel(d=2)

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# Less often: $p$ falls from 0.731 to 0.280, while $p/q$ stays at 2.72. The budget fixes how much
# likelier the truth is than *each* lie, and more lies share the row. Already at $d = 4$, most
# reports are false.
#
# Now move $\varepsilon$. At 0.1 the rows are nearly equal, so a report says almost nothing about
# its sender. At 6 the matrix is nearly diagonal, and a report is almost always true.
#
# </details>

# %% [markdown] tags=["slide"]
# ## Building it
#
# This is the library's own function. To choose a lie, think of the $d$ values on a circle. Moving
# forward by 1 to $d - 1$ steps reaches each other value once, and never the true one.

# %% tags=["library", "fragment"]
from pckv_lib.mechanisms.grr import grr

# %% [markdown] tags=["slide"]
# `pk.law` follows every path through a function, and gives the exact probability of each output.
# Here the user holds 0, $d = 4$, and $\varepsilon$ is a symbol.

# %% tags=["fragment"]
law = pk.law(grr, 0, epsilon, 4)
law

# %% [markdown]
# That is the first row of the channel matrix. Reading one law for each value gives all of it.


# %%
def channel(size):
    laws = [pk.law(grr, x, epsilon, size) for x in range(size)]
    reports = sorted(set().union(*laws))
    return sp.Matrix([[row.get(y, 0) for y in reports] for row in laws])


channel(4)

# %% [markdown] tags=["slide"]
# ## Proving it private
#
# > **Theorem (GRR is private).** With $p = e^\varepsilon/(e^\varepsilon + d - 1)$ and
# > $q = 1/(e^\varepsilon + d - 1)$, GRR is $\varepsilon$-LDP.
#
# Start with $d = 4$. Write $P = \Pr[M(x) = y]$ and $Q = \Pr[M(x') = y]$. We need only one fact:
# each is an entry of the code's matrix. The sign $\vee$ means "or".

# %% tags=["fragment"]
P, Q = sp.symbols("P Q", nonnegative=True)
entries = [sp.Or(*(sp.Eq(s, entry) for entry in channel(4))) for s in (P, Q)]
(
    pk.Chain(P, given=entries)
    .le(law[0], "no entry is above that of the truth")
    .le(sp.exp(epsilon) * Q, "even the smallest entry, times exp(ε), reaches it")
)

# %% [markdown]
# Each line was proved for every $\varepsilon$, about the function above. To see that, change
# `d - 1` to `d - 2` in the line of `grr` that sets `p`. Run the cells from there, and the proof
# fails. Then put it back.
#
# ### For every $d$
#
# Where does the formula for $p$ come from? A row holds one $p$ and $d - 1$ copies of $q$, and adds
# up to 1. We want as much truth as the budget allows, so we set $p = e^\varepsilon q$. That is two
# equations in two unknowns.

# %%
conditions = [sp.Eq(p + (d - 1) * q, 1), sp.Eq(p, sp.exp(epsilon) * q)]
solved = sp.solve(conditions, [p, q])
chosen = [sp.Eq(p, solved[p]), sp.Eq(q, solved[q])]
pk.prove(sp.And(*chosen), given=conditions)

# %% [markdown]
# With $d = 2$, this is the randomized response of lesson 0.
#
# `pk.law` needs a number for $d$. So the proof for every $d$ rests on these formulas, which we
# match to the code at small sizes only: $p$ on the diagonal, and $q$ everywhere else.

# %%
for size in (2, 3, 4, 5):
    formula = (q * sp.ones(size) + (p - q) * sp.eye(size)).subs(solved).subs(d, size)
    for read, claimed in set(zip(channel(size), formula, strict=True)):
        pk.prove(sp.Eq(read, claimed, evaluate=False))
    print(f"d = {size}: the code has these probabilities, for every ε")

# %% [markdown] tags=["slide"]
# For every $d$, the same argument proves the theorem from the formulas for $p$ and $q$.

# %% tags=["fragment"]
entries = [sp.Eq(s, p) | sp.Eq(s, q) for s in (P, Q)]  # | means "or"
(
    pk.Chain(P, given=[entries, chosen])
    .le(p, "p is the larger entry")
    .eq(sp.exp(epsilon) * q, "our choice of p and q")
    .le(sp.exp(epsilon) * Q, "q is the smaller entry")
)

# %% [markdown]
# All three steps are equalities when the report is true for $x$ and a lie for $x'$. So GRR spends
# its whole budget.
#
# ## The estimator
#
# Now every worker sends one report, at $\varepsilon = 1$.

# %%
rng = np.random.default_rng(3)
reports = np.array([grr(value, 1.0, 12, rng) for value in values])
raw = np.bincount(reports) / len(reports)
print(f"{np.mean(reports == values):.1%} of the reports are true")
print(f"{raw[5]:.1%} of all reports say {levels[5]} years")

# %% [markdown]
# Four reports in five are lies. A third of the workers have 12 years of education, but only about a
# ninth of the reports say so. Counting is not enough. However, we know exactly how people lie, so
# we can correct for it on average.
#
# The checker takes one rule of probability on trust, and marks the lines that use it: for
# independent users, the means add up, and so do the variances.

# %% [markdown] tags=["slide"]
# Pick one value. Its **frequency** $f$ is the share of the $n$ users who hold it. (In lessons 1 and
# 2, $f$ was a query.) Let $C$ count the reports that name it. Each of the $nf$ holders adds 1 to
# $C$ with probability $p$, the matrix's diagonal entry. Each other user does so with probability
# $q$.

# %% tags=["fragment"]
holders = (n * f, {1: p, 0: 1 - p})
others = (n * (1 - f), {1: q, 0: 1 - q})
C = rules.independent_sum([holders, others], given=[q < p, p < 1, f <= 1])
(
    pk.Chain(C.mean / n)
    .eq(f * p + (1 - f) * q, "holders and others", using=C)
    .eq(q + (p - q) * f, "collect f")
)

# %% [markdown] tags=["slide"]
# Even a value that nobody holds gets a share $q$ of the reports, on average. So subtract $q$, and
# divide by $p - q$. The hat marks an estimate:
#
# $$
# \hat f = \frac{C/n - q}{p - q}.
# $$
#
# It is **unbiased**, which means that its expectation is the truth.

# %% tags=["fragment"]
pk.prove(sp.Eq((C.mean / n - q) / (p - q), f), given=C)

# %% [markdown]
# In code it is one line for all 12 values. We read $p$ and $q$ from the function again.

# %% tags=["slide"]
law_12 = pk.law(grr, 0, epsilon, 12)
p_12, q_12 = (float(law_12[y].subs(epsilon, 1)) for y in (0, 1))
estimate = (raw - q_12) / (p_12 - q_12)
figures.raw_and_corrected(levels, truth, raw, estimate)

# %% [markdown] tags=["fragment"]
# The shape is back, although no single report can be believed. A mechanism with such an estimator
# is called a **frequency oracle**: name a value, and it tells you roughly how common it is.

# %% [markdown]
# The estimate for a rare value can be below zero. An unbiased estimate that is sometimes too high
# must sometimes be too low. You may clip it at zero for display. But clipped estimates are too high
# on average, and that error grows when you add them together.
#
# ## How large is the error?
#
# To get $\hat f$, we shifted $C$, which does not change its variance. We also divided by
# $n(p - q)$, which divides the variance by the square of that. A coin with probability $p$ has
# variance $p(1 - p)$.

# %% [markdown] tags=["slide"]
# > **Theorem (error of a frequency oracle).** $\hat f$ is unbiased, and
# >
# > $\displaystyle \operatorname{Var} \hat f = \frac{q(1-q)}{n(p-q)^2} + f\,\frac{1-p-q}{n(p-q)}$.

# %% tags=["fragment"]
noise = q * (1 - q) / (n * (p - q) ** 2)
coins = f * p * (1 - p) + (1 - f) * q * (1 - q)
(
    pk.Chain(C.variance / (n * (p - q)) ** 2)
    .eq(coins / (n * (p - q) ** 2), "holders and others", using=C)
    .eq(noise + f * (1 - p - q) / (n * (p - q)), "collect f")
)

# %% [markdown]
# We kept $p$ and $q$ as letters, so the next lesson can use the same theorem. Here the users are
# fixed and only their coins are random. Exercise 3.4 adds the error of sampling the users.
#
# Call the first term the **noise**. It is there even when $f = 0$. When there are many values, most
# are rare, so it is the term that matters. Put in the code's probabilities for $d = 12$:

# %%
noise_12 = noise.subs({p: law_12[0], q: law_12[1]})
pk.prove(sp.Eq(noise_12, (sp.exp(epsilon) + 10) / (n * (sp.exp(epsilon) - 1) ** 2)))

# %% [markdown] tags=["slide"]
# For every $d$, the formulas for $p$ and $q$ give GRR's noise. Notice that it grows with $d$.

# %% tags=["fragment"]
grr_noise = (sp.exp(epsilon) + d - 2) / (n * (sp.exp(epsilon) - 1) ** 2)
pk.prove(sp.Eq(noise, grr_noise), given=chosen)

# %% [markdown]
# ## Theory against simulation
#
# The library's `pk.GRR` does the same for many users at once. `perturb` runs on the users' devices,
# and `aggregate` and `estimate` run at the collector. The square root of the variance is the
# **standard error**: the typical size of an error.

# %%
oracle = pk.GRR(epsilon=1.0, d=12)
counts = oracle.aggregate(oracle.perturb(values, rng))
estimate = oracle.estimate(counts)
error = np.sqrt(oracle.variance(len(values), truth))
print(f"{levels[5]} years: truth {truth[5]:.3f}, estimate {estimate[5]:.3f}")
print(f"predicted standard error {error[5]:.3f}")

# %% [markdown]
# One survey can be unlucky: about one estimate in twenty is wrong by two standard errors or more.
# So we repeat the whole survey 2,000 times, as a numerical check. `simulate` draws the counts
# directly, with exactly the distribution that the reports would give.

# %%
runs = np.array([oracle.estimate(oracle.simulate(values, rng)) for _ in range(2000)])
figures.spread(truth, runs, error**2)

# %% [markdown]
# On the left, the estimates centre on the truth. A count is a sum of many independent coins, so
# they form a bell curve. Error bars of 1.96 standard errors each way cover the truth about 95% of
# the time. On the right, the formula predicts the error of every value, and its slow rise with $f$.
#
# ## More answers, more users
#
# Now ask the workers their age, from 21 to 64, in $d$ equal bands. The explorer keeps the shape of
# the real ages, and lets you choose how many people answer. Each bar and its error bar are divided
# by the band's width in years.

# %% [markdown] tags=["slide"]
# **Predict.** With 50,000 users and 11 bands, the shape is visible. Now ask for the exact year,
# $d = 44$. How many users make the error bars as short as they are here: 200,000, a million, or
# more?

# %% tags=["fragment"]
figures.error_bars()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# More: about 3 million. Compare the stops 2,000,000 and 5,000,000. Each band holds a quarter as
# many people, *and* its standard error nearly doubles, because of the $d$ in the noise. So the
# error bars are 7.5 times as long. The error falls like $1/\sqrt n$, so we need $7.5^2 \approx 56$
# times the users.
#
# Return to 50,000 users and raise $\varepsilon$ to 4. Once $e^\varepsilon$ is as large as $d$, the
# number of answers matters little. Then step through the runs and read the caption. About one error
# bar in twenty misses the truth, as it should.
#
# </details>

# %% [markdown]
# ## The cost of trusting nobody
#
# How well would a curator do? To be fair, use replace neighbours for both. Replacing a person
# lowers one count and raises another, so the histogram has sensitivity 2. Laplace noise of scale
# $b = 2/\varepsilon$ has variance $2b^2$. A share is a count divided by $n$, so its variance is
# $2b^2/n^2$. Divide GRR's noise by that:

# %%
central = 2 * (2 / epsilon) ** 2 / n**2
grr_noise / central

# %% [markdown]
# The ratio of the variances is proportional to $n$. The curator adds noise to a count once, however
# many people there are. In the local model, every user adds their own.

# %% [markdown] tags=["slide"]
# **Predict.** We want a standard error of one percentage point, at $\varepsilon = 1$. The caption
# says how many users that takes with 2 answers. With 100 answers, how many does the curator need?
# How many does GRR need?

# %% tags=["fragment"]
figures.central_and_local(d=2)

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# The curator still needs 283, since its noise does not depend on $d$. GRR goes from about 9,200 to
# about 347,000. (The local line is for an average value, $f = 1/d$.)
#
# The central error falls like $1/n$, and the local error like $1/\sqrt n$. Move $\varepsilon$ to
# 0.5: the curator needs twice the people, and GRR four times or more. This is why local privacy
# suits collectors with millions of users.
#
# </details>

# %% [markdown] tags=["slide"]
# ## Break it: a lie that may be true
#
# Here is a simpler way to lie: pick any of the $d$ values at random. The formula for $p$ is the
# same.
#
# ```python
# return value if rng.random() < p else rng.integers(d)
# ```
#
# Is that still $\varepsilon$-LDP? `pk.verify` compares the laws of all the inputs, for every
# $\varepsilon$.


# %%
def careless(value, epsilon, d, rng):
    p = np.exp(epsilon) / (np.exp(epsilon) + d - 1)
    return value if rng.random() < p else rng.integers(d)


# %% [markdown]
# First try the correct function, with $d = 4$. Then try the careless one.

# %%
pk.verify(lambda x, epsilon, rng: grr(x, epsilon, 4, rng), range(4))

# %% tags=["fragment"]
pk.verify(lambda x, epsilon, rng: careless(x, epsilon, 4, rng), range(4))

# %% [markdown] tags=["slide"]
# Users who were promised $\varepsilon = 1$ get 1.531. One "lie" in $d$ is the truth, so the truth
# has probability 0.607, which is more than $p$. The theorem was right, but this code is not the
# mechanism that it describes. That is why our proofs start from the code.

# %% [markdown]
# ## Exercises
#
# Some exercises ask for `size` reports at once. `rng.random(size)` draws that many numbers, and
# `np.where(condition, a, b)` chooses between `a` and `b` for each. The checks verify your code
# exactly where they can, and otherwise sample it. Their feedback says which.

# %% [markdown] tags=["exercise"]
# ### Exercise 3.1 (derive): Repair the careless design
#
# A user answers truthfully with some probability, and otherwise reports the roll of a fair die with
# $d$ faces, which may land on the truth. That design is fine if the probability is right. Give the
# one that spends exactly $\varepsilon$, in terms of the symbols `epsilon` and `d`.
#
# <details><summary>Hint</summary>
#
# Call it $w$. Write the chance of reporting the truth, and that of one particular other value, in
# terms of $w$. What must their ratio be?
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
truthful = (sp.exp(epsilon) - 1) / (sp.exp(epsilon) + d - 1)
### END SOLUTION

# %% tags=["check"]
pk.check("3.1", truthful)

# %% [markdown] tags=["solution"]
# **Solution.** The truth is reported with probability $w + (1 - w)/d$ and any other value with
# $(1 - w)/d$. Their ratio is $1 + dw/(1 - w)$. Setting it to $e^\varepsilon$ gives
# $w = (e^\varepsilon - 1)/(e^\varepsilon + d - 1)$, which is GRR's $p - q$. It is the same channel
# described differently, and it explains the estimator: a share $p - q$ of the reports is
# signal, and the rest is spread evenly.

# %% [markdown] tags=["exercise"]
# ### Exercise 3.2 (build): Ask only what you need
#
# Each user's `value` is their years of education, from 6 to 20. You want just one number: the share
# of users with 16 years or more. Write both sides. `degree_reports` returns an array of `size`
# independent reports from one user, drawn with `rng`. Each report is a whole number, and must be
# $\varepsilon$-LDP. `degree_share` turns an array of everyone's reports into an unbiased estimate.
# It must work for any number of reports, even one, and be as accurate as randomized response with
# $d = 2$.
#
# <details><summary>Hint</summary>
#
# You could run GRR over all the years and add up five estimates, but each carries noise that grows
# with $d$. What can the device work out *before* it randomizes?
#
# </details>


# %% tags=["answer"]
def degree_reports(value, size, epsilon, rng):
    ### BEGIN SOLUTION
    p = np.exp(epsilon) / (np.exp(epsilon) + 1)
    bit = int(value >= 16)
    return np.where(rng.random(size) < p, bit, 1 - bit)
    ### END SOLUTION


def degree_share(reports, epsilon):
    ### BEGIN SOLUTION
    p = np.exp(epsilon) / (np.exp(epsilon) + 1)
    return (np.mean(reports) - (1 - p)) / (2 * p - 1)
    ### END SOLUTION


# %% tags=["check"]
pk.check("3.2", degree_reports, degree_share)

# %% [markdown] tags=["solution"]
# **Solution.** The device reduces its value to yes or no, then runs GRR with $d = 2$, so
# $q = 1 - p$. Whatever the years are, each report has probability $p$ or $q$, and the proof goes
# through unchanged. The variance is $e^\varepsilon/(n(e^\varepsilon - 1)^2)$. Do not clip the
# estimate to $[0, 1]$, which would bias it. In the local model, detail that you collect and do not
# use is paid for in accuracy.

# %% [markdown] tags=["exercise"]
# ### Exercise 3.3 (find the mistake): One value too few
#
# A colleague wants `size` independent GRR reports from a user who holds `value`, one of 0 to
# $d - 1$. Knowing that there are only $d - 1$ lies to choose from, they write:
#
# ```python
# def their_grr(value, size, epsilon, d, rng):
#     p = np.exp(epsilon) / (np.exp(epsilon) + d - 1)
#     lies = rng.integers(d - 1, size=size)
#     return np.where(rng.random(size) < p, value, lies)
# ```
#
# This is not $\varepsilon$-LDP for *any* $\varepsilon$. For $d = 5$, which report always reveals
# its sender's value? Then repair the function so that it is GRR. Can you do it by adding one line?
#
# <details><summary>Hint</summary>
#
# `rng.integers(4)` draws from 0, 1, 2 and 3. Write out the channel matrix and look for a column
# that contains a zero.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
giveaway = 4
### END SOLUTION


def repaired_grr(value, size, epsilon, d, rng):
    ### BEGIN SOLUTION
    p = np.exp(epsilon) / (np.exp(epsilon) + d - 1)
    lies = rng.integers(d - 1, size=size)
    lies += lies >= value
    return np.where(rng.random(size) < p, value, lies)
    ### END SOLUTION


# %% tags=["check"]
pk.check("3.3", giveaway, repaired_grr)

# %% [markdown] tags=["solution"]
# **Solution.** The last value, 4, is never drawn as a lie, so whoever reports it holds it. Its
# column has one $p$ and four zeros, and no $e^\varepsilon$ covers that ratio. The repair moves
# every lie from `value` upwards along by one, which skips the truth and reaches $d - 1$.

# %% [markdown] tags=["exercise"]
# ### Exercise 3.4 (derive): When the users are a sample
#
# Suppose that the $n$ users are drawn independently from a huge population, in which a value has
# frequency $f$. Now who answers is random too. Give the variance of $\hat f = (C/n - q)/(p - q)$ in
# terms of the symbols `n`, `f`, `p` and `q`.
#
# <details><summary>Hint</summary>
#
# There are no longer two groups of fixed size. What is the probability that one random user's
# report names the value, and what distribution does $C$ then have?
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
named = f * p + (1 - f) * q
sampled_variance = named * (1 - named) / (n * (p - q) ** 2)
### END SOLUTION

# %% tags=["check"]
pk.check("3.4", sampled_variance)

# %% [markdown] tags=["solution"]
# **Solution.** Each report names the value with probability $r = fp + (1 - f)q$, independently, so
# $C$ is binomial with variance $nr(1 - r)$. Divide by $n^2(p - q)^2$. Expanded, this is the
# lesson's variance plus $f(1 - f)/n$, the ordinary error of an opinion poll. Privacy noise and
# sampling error simply add.

# %% [markdown] tags=["exercise"]
# ### Exercise 3.5 (design): As private as you can afford
#
# You will survey 20,000 users with GRR over 12 answers. No answer has a frequency above 0.4. Every
# estimate of these users' frequencies must have a standard error of at most 0.01. Choose a budget
# that guarantees this, and is no more than 5% above the smallest that does.
#
# <details><summary>Hint</summary>
#
# Which frequency has the largest variance? Try a grid of budgets in
# `pk.GRR(budget, 12).variance(n, frequency)`, with numbers for `n` and `frequency`.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
grid = np.arange(0.5, 4, 0.01)
budget = min(e for e in grid if pk.GRR(e, 12).variance(20_000, 0.4) <= 0.01**2)
### END SOLUTION

# %% tags=["check"]
pk.check("3.5", budget)

# %% [markdown] tags=["solution"]
# **Solution.** For GRR, $1 - p - q = (d - 2)q$ is positive, so the variance rises with $f$ and the
# worst case is $f = 0.4$. It falls as $\varepsilon$ grows, and first meets the target at about
# $\varepsilon = 1.6$. Planning with the noise term alone would suggest about 1.3, and miss the
# target for the most common answer.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - In the local model, each user randomizes their own value, and the collector needs no trust. For
#   discrete reports, privacy bounds the ratios within each column of the channel matrix.
# - GRR tells the truth with $p = e^\varepsilon/(e^\varepsilon + d - 1)$, and each *other* value
#   with $q = p/e^\varepsilon$. With that $p$, a lie that may equal the truth overspends.
# - $\hat f = (C/n - q)/(p - q)$ is unbiased. GRR's noise is
#   $(e^\varepsilon + d - 2)/(n(e^\varepsilon - 1)^2)$, which grows with $d$.
# - Local error falls like $1/\sqrt n$, and central error like $1/n$.

# %% [markdown]
# ## Going further
#
# ### The careless lie always overspends
#
# `pk.verify` covered $d = 4$. In general, the careless code gives each wrong value the probability
# $(1 - p)/d$, and the truth $p$ more than that. We match these formulas to the code at three sizes,
# and then use them for every $d \ge 2$.

# %%
really_q = (1 - solved[p]) / d
really_p = solved[p] + really_q
for size in (2, 3, 4):
    row = pk.law(careless, 0, epsilon, size)
    for y, claimed in enumerate([really_p, really_q]):
        pk.prove(sp.Eq(row[y], claimed.subs(d, size), evaluate=False))
(
    pk.Chain(really_p / really_q, given=d >= 2)
    .eq(1 + d * sp.exp(epsilon) / (d - 1), "simplify")
    .gt(sp.exp(epsilon), "d/(d − 1) is above 1")
)

# %% [markdown]
# ### No local mechanism avoids $\sqrt n$
#
# A better mechanism can remove the $d$ from the noise, but not the $\sqrt n$ from the error. At
# small budgets, no local mechanism can estimate an unknown share with a worst-case error of smaller
# order than $1/(\varepsilon\sqrt n)$, once $n$ exceeds $1/\varepsilon^2$. We cite that from Duchi,
# Jordan and Wainwright, and do not prove it.
#
# ## Further reading
#
# - Warner, "Randomized response: a survey technique for eliminating evasive answer bias", *Journal
#   of the American Statistical Association*, 1965. The case $d = 2$.
# - Wang, Blocki, Li and Jha, "Locally differentially private protocols for frequency estimation",
#   USENIX Security 2017. The estimator and its variance; GRR is their "direct encoding".
# - Duchi, Jordan and Wainwright, "Local privacy and statistical minimax rates", FOCS 2013. Lower
#   bounds for local mechanisms.
#
# Can we remove the $d$ from the noise? Next: [4. Unary encoding](04_unary_encoding.ipynb)
