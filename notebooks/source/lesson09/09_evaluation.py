# %% [markdown] tags=["slide"]
# # 9. Evaluation: does PCKV win?
#
# PCKV was designed to have a lower error than the mechanisms of lesson 6. We test that on its
# paper's synthetic data, at full size. Then we ask three more questions. Is the error low enough?
# On which data? And would it work on **your** data?

# %% [markdown]
# **Time:** 75 minutes, without *Going further*.

# %% [markdown] tags=["slide"]
# **You will be able to:**
#
# - compare five mechanisms in the paper's setting, and check the results against theory;
# - read an error curve critically, with its floor and its spread;
# - say where PCKV wins and where it loses;
# - try it on a file of your own.

# %% tags=["setup"]
from functools import partial

import numpy as np

import pckv_lib as pk
from pckv_lib.classroom.figures import lesson09 as figures

rng = np.random.default_rng(9)

# %% [markdown] tags=["slide"]
# ## An experiment by hand
#
# The paper's synthetic data has $n = 10^6$ users and $d = 100$ keys. Each user holds one pair, so
# the padding is $\ell = 1$. In the **uniform** data all keys are equally likely, and their means
# are uniform on $[-1, 1]$. In the **Gaussian** data the keys' popularity and their means follow
# bell curves.

# %%
uniform = pk.datasets.synthetic(1_000_000, 100, "uniform", rng)
gaussian = pk.datasets.synthetic(1_000_000, 100, "gaussian", rng)

# %% [markdown] tags=["definition", "slide"]
# > **Definition (MSE).** The **mean squared error** of a collection is the squared difference
# > between estimate and truth, averaged over keys. There is one for the frequencies and one for the
# > means.

# %% [markdown] tags=["fragment"]
# Here are three collections of the Gaussian data by PCKV-UE, at $\varepsilon = 1$. Only the users'
# random draws differ.


# %% tags=["fragment", "simulated"]
def mse(estimate, truth):
    return np.mean((estimate - truth) ** 2)


for _ in range(3):
    estimate = pk.PCKVUE(1, gaussian.d).collect(gaussian, rng)
    print(f"MSE of the means: {mse(estimate.mean, gaussian.mean):.3f}")

# %% [markdown]
# The results differ, so one run is not enough. We need **repeats**, and we should show their
# spread. And is an error of this size good? To say, we need something to compare it with.

# %% [markdown] tags=["slide"]
# ## The floor
#
# The simplest rival asks nobody, and answers the same number for every key. Say that three keys
# have true means 0, 0.3 and 0.9. Answering 0 has MSE $(0 + 0.09 + 0.81)/3 = 0.3$. Answering their
# average, 0.4, has MSE $(0.16 + 0.01 + 0.25)/3 = 0.14$. No constant does better.

# %% [markdown] tags=["definition", "fragment"]
# > **Definition (floor).** The **floor** is the MSE of the best constant answer: one number, given
# > for every key.

# %% [markdown] tags=["theorem", "slide"]
# > **Theorem (the floor is a variance).** Let $d$ keys have true values $m_1, \dots, m_d$. Write
# > $\mathrm{avg}$ for the average over keys. Let $\mu = \mathrm{avg}\,m_i$, and let
# > $s^2 = \mathrm{avg}\,(m_i - \mu)^2$ be their variance. The best constant answer is $\mu$, and
# > the floor is $s^2$.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** Measure both the answer and the truth from $\mu$. The cross term then averages to 0.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** Answer $x$ for every key. Measure from the average $\mu$: write $g = x - \mu$ for the
# answer, and $u_i = m_i - \mu$ for key $i$. The $u_i$ average 0, and their squares average $s^2$.
# The error at key $i$ is $g - u_i$, so
#
# $$
# \begin{aligned}
# \mathrm{MSE} &= g^2 - 2g\,\mathrm{avg}\,u_i + \mathrm{avg}\,u_i^2 && (1)\ \text{expand the square}
# \\
# &= g^2 + s^2 && (2)\ \text{the cross term is 0} \\
# &\ge s^2 && (3)\ \text{a square is never negative}
# \end{aligned}
# $$
#
# Line (3) is an equality only when $g = 0$, that is, at $x = \mu$. ∎

# %% [markdown]
# Here are the same three lines for the checker, for every $d$. `M[i]` is $m_i$.

# %% tags=["setup"]
import sympy as sp

from pckv_lib.theory.symbols import d, i, m, mu, x


# %%
def avg(term):
    return sp.Sum(term, (i, 1, d)) / d


M, s = sp.IndexedBase("m", real=True), sp.Symbol("s", nonnegative=True)
g, u = x - mu, M[i] - mu
average, variance = sp.Eq(avg(M[i]), mu), sp.Eq(avg(u**2), s**2)
floor = (
    pk.Chain(avg((x - M[i]) ** 2), given=[average, variance])
    .eq(g**2 - 2 * g * avg(u) + avg(u**2), "expand the square", name=1)
    .eq(g**2 + s**2, "the cross term is 0", name=2)
    .ge(s**2, "a square is never negative", name=3)
)
floor

# %% [markdown]
# **Try it.** Remove `average` from `given`. Which line is refused?

# %% [markdown] tags=["slide"]
# The floor is not a limit on the error: a useful mechanism gets **under** it. Above it, you would
# do better by giving every key the overall average. On the Gaussian data, PCKV-UE's MSE for the
# means ran from 0.12 to 0.18 at $\varepsilon = 1$. Here is the floor:

# %% tags=["fragment", "simulated"]
print(f"floor for the means: {gaussian.mean.var():.3f}")

# %% [markdown]
# So at $\varepsilon = 1$, PCKV-UE's error is about half that of a constant. The best constant does
# use the truth. But it is a single number, and a private estimate of one number usually costs
# little.

# %% [markdown] tags=["slide"]
# **Predict.** In the uniform data every key has a frequency very near 0.01. Will the floor for
# frequencies be easy or hard to get under?
#
# <details><summary>Answer</summary>
#
# Very hard. The frequencies hardly vary, so "every key has 1%" is almost exactly right. The floor
# is about $10^{-8}$.
#
# </details>

# %% [markdown]
# ## Error against ε
#
# `pk.run_experiment` does what our loop did, for many settings. It takes data, mechanisms, a grid
# of settings and a number of repeats. It returns a table with one row for each run.

# %% [markdown] tags=["slide"]
# We compare both PCKVs with the rivals of lesson 6: KVUE, and two forms of PrivKVM. "1r" means one
# real round. "1r5v" adds five virtual rounds, by our own formula for them.

# %%
five = {
    "PCKV-UE": pk.PCKVUE,
    "PCKV-GRR": pk.PCKVGRR,
    "PrivKVM 1r": pk.PrivKVM,
    "PrivKVM 1r5v": partial(pk.PrivKVM, virtual_rounds=5),
    "KVUE": pk.KVUE,
}
budgets = {"epsilon": [0.1, 1, 2, 3, 4, 5, 6]}

# %% tags=["simulated"]
experiment = partial(pk.run_experiment, rng=rng, progress=False)  # no progress bar

results = experiment(gaussian, five, budgets, repeats=10)
results[["mechanism", "epsilon", "repeat", "mean_mse", "mean_floor"]].tail(3).round(3)

# %% [markdown]
# That was 350 collections from a million users each. It is quick because `collect` draws the counts
# from their exact distribution, without making the reports.

# %% [markdown] tags=["fragment"]
# In every plot a marker is the average of the repeats, and its bar runs from the best to the worst.
# The thick grey line is the floor. The thin lines are the predictions of the paper's Theorem 4.

# %% [markdown] tags=["slide"]
# Five mechanisms on the Gaussian data: a million users, and 100 keys.

# %% tags=["fragment", "simulated"]
from pckv_lib.classroom import plots

plots.plot_errors(results)

# %% [markdown]
# PCKV wins. From $\varepsilon = 1$ upwards, PCKV-UE is below all three rivals in both panels. At
# $\varepsilon = 6$ both PCKVs are more than ten times lower. The plot shows four more things.
#
# - **Neither PCKV is always the better.** PCKV-UE is better up to $\varepsilon = 4$, and PCKV-GRR
#   from 5. OUE and GRR changed places in the same way in lesson 4.
# - **PrivKVM 1r stays near the floor** for means. Its fake values make it answer nearly 0 for every
#   key, so it is almost a constant. On the left, its curve is hidden under that of 1r5v, because
#   virtual rounds change only the means.
# - **At $\varepsilon = 0.1$ everything is above the floor.** Some curves are lower than others
#   there, but none is useful.
# - **Theory fits where the error is small.** It describes the estimator before clipping. At small
#   $\varepsilon$ the predicted error of the means is too large for the plot. The real error stays
#   near 1, but only because Algorithm 4 clips each mean to $[-1, 1]$.
#
# Now the uniform data. Check your prediction about its floor.

# %% tags=["simulated"]
plots.plot_errors(experiment(uniform, five, budgets, repeats=10))

# %% [markdown]
# No mechanism gets under the floor for frequencies. This data can test a variance formula, but it
# has no differences in frequency to discover. The results for means are much as before.

# %% [markdown] tags=["slide"]
# ## The three allocations
#
# Lesson 8 found three ways to divide $\varepsilon$ between key and value. The **naive** one halves
# it. The **tight** one keeps half for the value, and gives the key all that the theorem allows. The
# **optimized** one aims at the least error of the mean.


# %% tags=["fragment", "simulated"]
def allocations(family, name):
    variants = {
        f"{name} {allocation}": partial(family, allocation=allocation)
        for allocation in ("optimized", "tight", "naive")
    }
    return experiment(gaussian, variants, budgets, repeats=10)


plots.plot_errors(allocations(pk.PCKVUE, "PCKV-UE"))

# %% [markdown] tags=["slide"]
# At $\varepsilon = 6$ the naive split has many times the error of the tight one, for the same
# promise of privacy. The optimized split improves the means further at moderate budgets. But for
# frequencies, at $\varepsilon \le 2$, **tight is better than optimized**. The optimum was chosen
# for the mean, and it makes the frequency worse.

# %% [markdown]
# ## Error against d
#
# Now let the number of keys grow to 2,000. When `data` is a function, the grid can vary its
# arguments too.
#
# In the Gaussian data, nearly all users hold one of the first 150 keys. At large $d$ most other
# keys have a single holder, whose value no private mechanism may reveal. So we score only the 20
# most frequent keys.


# %%
def population(d):
    return pk.datasets.synthetic(1_000_000, d, "gaussian", rng=0)  # one set of means


grid = {"epsilon": [0.1, 1, 2, 3, 6], "d": [50, 100, 200, 500, 2000]}
sweep = experiment(population, five, grid, repeats=5, top=20, precision=(10, 20))

# %% [markdown] tags=["slide"]
# **Predict.** With 100 keys and $\varepsilon = 6$, PCKV-GRR has less error than PCKV-UE. Will that
# last with 2,000 keys? Decide, then move ε to 6 and $d$ to 2,000.

# %% tags=["fragment", "simulated"]
figures.errors(sweep, epsilon=1)

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# No. PCKV-UE's error is about level from $d = 100$ on, because its probabilities $a$, $b$ and $p$
# do not depend on $d$. PCKV-GRR spreads its reports over more wrong keys, and the rivals have fewer
# users for each key. So their errors grow with $d$. PrivKVM 1r changes little, but is not accurate:
# it always answers about 0.
#
# ![With many keys, PCKV-UE has the least error.](attachment:answer.png "epsilon=6, d=2000")
#
# </details>

# %% [markdown]
# Then try these.
#
# - Keep $\varepsilon = 6$. At which $d$ do the two PCKVs change places?
# - Set $d = 2{,}000$. How much budget does each mechanism need to get under the floor?
# - Switch the menu to frequency. The floor drops, because the top 20 keys are nearly equally
#   common.
#
# The picture does not show the size of a report. PCKV-UE sends $d + \ell$ entries, while each of
# the others sends one key and one symbol.

# %% [markdown] tags=["slide"]
# ## Real data, where PCKV loses
#
# The paper's synthetic data suits PCKV: many users, many keys, and one pair each. The diagnoses
# data has 17,549 users and ten keys, and some people hold many of them. We pad to $\ell = 4$, which
# covers nine people in ten.

# %% tags=["fragment", "simulated"]
diagnoses = pk.datasets.diagnoses()
grid = {"epsilon": [0.5, 1, 2, 4, 6], "padding": 4}
plots.plot_errors(experiment(diagnoses, five, grid, repeats=15))

# %% [markdown] tags=["slide"]
# On the diagnoses data, **KVUE has the best frequencies**, and PCKV-UE has the worst. With ten
# keys, drawing from the whole domain wastes little, while padding multiplies PCKV's variance by up
# to $\ell^2$. At large $\varepsilon$ both PCKVs stop improving. People with more than four
# diagnoses are undercounted, and no budget removes that bias.

# %% [markdown]
# Perhaps we chose $\ell$ badly? A fair comparison gives each mechanism its best settings. Here is
# the frequency MSE at $\varepsilon = 2$, in millionths:

# %% tags=["simulated"]
contest = {"PCKV-UE": pk.PCKVUE, "PCKV-GRR": pk.PCKVGRR, "KVUE": pk.KVUE}
grid = {"epsilon": 2, "padding": [2, 4, 6, 10]}
tuned = experiment(diagnoses, contest, grid, repeats=30)
table = tuned.pivot_table("frequency_mse", "padding", "mechanism")
(1e6 * table).round(-1).astype(int)

# %% [markdown]
# KVUE has no padding and ignores that setting, so its column shows how much these averages vary at
# random. At $\ell = 6$ PCKV-GRR comes close to KVUE. PCKV-UE is far worse at every padding.
#
# For the means in the plot above, PrivKVM 1r is best at most budgets. That is luck. Its fake values
# pull every estimate towards 59, the middle of the range, and the true mean ages are all within 8
# years of that. Up to $\varepsilon = 2$ nothing gets clearly under the floor. At small budgets the
# thin lines are far too high, because Theorem 4's approximation fails for a key as rare as cardiac
# arrest.

# %% [markdown] tags=["slide"]
# ## Break it: a curve with no floor
#
# An invented shop has 100,000 customers, who each rate one of 2,000 products from 1 to 5 stars. A
# few products are popular, and nearly all are rated a little above 4.

# %%
popularity = 1 / (np.arange(2000) + 30)
quality = rng.normal(0.85, 0.03, 2000).clip(0, 1)
product = rng.choice(2000, 100_000, p=popularity / popularity.sum())
stars = 1 + rng.binomial(4, quality[product])
shop = pk.KVData.from_pairs(np.arange(100_000), product, stars, value_range=(1, 5))

# %% [markdown] tags=["fragment"]
# An analyst sends you the MSE of the mean ratings of the top 50 products. Would you approve the
# deployment?

# %% tags=["fragment", "simulated"]
ratings = experiment(shop, five, {"epsilon": [1, 2, 4, 6]}, repeats=5, top=50)
ratings.pivot_table("mean_mse", "epsilon", "mechanism").round(2)

# %% [markdown] tags=["slide"]
# The shop's table looked like a success: at $\varepsilon = 6$, both PCKVs have a small fraction of
# any rival's MSE. Every number is correct. Now draw the floor.

# %% tags=["fragment", "simulated"]
plots.plot_errors(ratings, theory=False)

# %% [markdown] tags=["slide"]
# For the shop's mean ratings, **nothing gets under the floor**, even at $\varepsilon = 6$. "Every
# product has about 4.4 stars" is better than all five mechanisms.

# %% [markdown]
# Each popular product has only a few hundred raters, and the products differ by less than one
# standard error. The left panel shows what the collection is good for: with enough budget, PCKV can
# tell the frequencies apart.
#
# Our shop is invented, but the same happens on the clothing ratings that the paper uses. The kit's
# `benchmarks/evaluation.py` measures that, if you have the file. A mechanism can be better than its
# rivals and still not be useful. *Going further* in lesson 11 builds an estimator that mixes each
# noisy estimate with a constant.
#
# ## Your own file
#
# Choose a CSV or Excel file with a row for each pair: a user, a key and a number. MovieLens ratings
# need no changes. Type the lowest and highest possible value into the box, such as 1, 5 for stars.
# If the file is unclear, a message says why, and a box appears for your answer.
#
# The button takes files under 10 MB. Drag a larger one into JupyterLab's file browser, and type its
# name in the box beside the button.
#
# **The file goes, with no noise, to the computer that runs this notebook.** On Binder or any shared
# server, use nothing confidential.

# %%
from pckv_lib.classroom.upload import Upload

upload = Upload()
upload

# %% [markdown]
# Move *run* to see how much the result varies at random. Raise the padding until the frequencies
# are no longer too low. Then find the smallest $\varepsilon$ at which the means are better than the
# constant, if there is one.
#
# A range that is taken from the file would be a leak, so you had to state it. The list of keys
# leaks in the same way, and a real deployment fixes it in advance too. You can pass `upload.data`
# to `pk.run_experiment`.

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise"]
# ### Exercise 9.1 (derive): Worse than a constant
#
# The keys' true means `m` are uniform on $[-1, 1]$. A useless estimator ignores the data, and
# answers $+x$ or $-x$ by a fair coin. Give its MSE in terms of `x`. At $x = 1$ this is what
# clipping makes of overwhelming noise.
#
# <details><summary>Hint</summary>
#
# Average the two squared errors, then integrate against the density of $m$ with `sp.integrate`.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
squared_error = ((x - m) ** 2 + (-x - m) ** 2) / 2
coin_mse = sp.integrate(squared_error / 2, (m, -1, 1))
### END SOLUTION

# %% tags=["check"]
pk.check("9.1", coin_mse)

# %% [markdown] tags=["solution"]
# **Solution.** The cross terms cancel, leaving $x^2 + m^2$, and $m^2$ averages $1/3$. So the MSE is
# $x^2 + 1/3$. The floor is $1/3$, and clipped noise scores up to $4/3$, which is why the curves at
# $\varepsilon = 0.1$ gather near 1, above the floor.

# %% [markdown] tags=["exercise"]
# ### Exercise 9.2 (build): Precision
#
# `truth` and `estimate` are arrays with a frequency for each key, and have no ties. Return the
# share of the `k` keys with the largest estimates that are among the `k` truly most frequent.
#
# <details><summary>Hint</summary>
#
# `np.argsort` puts the smallest first. The order within the top does not matter, so think of sets.
#
# </details>


# %% tags=["answer"]
def my_precision(truth, estimate, k):
    ### BEGIN SOLUTION
    return len(set(np.argsort(truth)[-k:]) & set(np.argsort(estimate)[-k:])) / k
    ### END SOLUTION


# %% tags=["check"]
pk.check("9.2", my_precision)

# %% [markdown] tags=["solution"]
# **Solution.** Intersect the two sets of keys, and divide by $k$. Real estimates do tie, because of
# clipping. The library breaks ties by lot: the Gaussian keys are stored roughly in order of
# popularity, so breaking them by position would give the mechanism the answer.

# %% [markdown] tags=["exercise"]
# ### Exercise 9.3 (find the mistake): An error that is too small
#
# A colleague's errors are far below Theorem 4's, and the more repeats they run, the better the
# mechanism gets. `runs` has a row for each repeat and a column for each key, and `truth` has an
# entry for each key. Write the score that they should have used.
#
# ```python
# def score(runs, truth):
#     return np.mean((runs.mean(axis=0) - truth) ** 2)
# ```
#
# <details><summary>Hint</summary>
#
# What would a real collector have to do to obtain `runs.mean(axis=0)`?
#
# </details>


# %% tags=["answer"]
def honest_score(runs, truth):
    ### BEGIN SOLUTION
    return np.mean((runs - truth) ** 2)
    ### END SOLUTION


# %% tags=["check"]
pk.check("9.3", honest_score)

# %% [markdown] tags=["solution"]
# **Solution.** Square first, average afterwards. Averaging $r$ estimates first is lesson 5's
# averaging attack: it divides the variance by $r$, and spends $r\varepsilon$ while the plot's axis
# still says $\varepsilon$.

# %% [markdown] tags=["exercise"]
# ### Exercise 9.4 (design): Enough users to beat the floor
#
# A shop with $d = 500$ products will run PCKV-UE with $\varepsilon = 2$ and $\ell = 2$. A typical
# popular product has $f = 0.01$ and $m = 0.7$, and the floor for means is $0.004$. Choose a whole
# number of users for which Theorem 4's variance of that product's mean is at or under the floor,
# without asking for more than twice as many as you need.
#
# <details><summary>Hint</summary>
#
# A mechanism has a method `mean_variance(n, frequency, mean)`. How does the result depend on $n$?
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
one_user = pk.PCKVUE(2, 500, padding=2).mean_variance(1, 0.01, 0.7)
users = int(np.ceil(one_user / 0.004))
### END SOLUTION

# %% tags=["check"]
pk.check("9.4", users)

# %% [markdown] tags=["solution"]
# **Solution.** The variance is proportional to $1/n$, so divide its value at $n = 1$ by the floor.
# The answer is about 21 million users, and that only equals a constant. Do this
# calculation before collecting anything.

# %% [markdown] tags=["exercise"]
# ### Exercise 9.5 (design): Beat the optimized allocation
#
# Your client cares mainly about frequencies. Choose a positive key budget $\varepsilon_1$ and value
# budget $\varepsilon_2$ for PCKV-UE that together spend at most $\varepsilon = 1$, and give a rare
# key at most **half** the frequency variance of the optimized allocation. The check audits your
# split exactly.
#
# <details><summary>Hint</summary>
#
# Try `pk.PCKVUE.from_split(epsilon_key, epsilon_value, d=100)`, and look at its `epsilon` and its
# `frequency_variance(n)`.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
epsilon_value = 0.1
epsilon_key = 1 - np.log(2 / (1 + np.exp(-epsilon_value)))
### END SOLUTION

# %% tags=["check"]
pk.check("9.5", epsilon_key, epsilon_value)

# %% [markdown] tags=["solution"]
# **Solution.** The frequency depends only on $\varepsilon_1$. Take a small $\varepsilon_2$, and the
# largest $\varepsilon_1$ that Theorem 2 allows. As $\varepsilon_2 \to 0$ the mechanism becomes OUE,
# which learns nothing about means. "Optimal" always means optimal *for something*.

# %% [markdown] tags=["question"]
# ### Question 9.A (pen and paper, 7 marks)
#
# Four keys have true means $-0.2$, $0.1$, $0.4$ and $0.9$. A mechanism's estimate of a mean $m$ has
# expectation $m/2$ and variance 0.05.
#
# 1. Find the floor. (2 marks)
# 2. Prove that any estimate's expected squared error is its squared bias plus its variance.
#    (2 marks)
# 3. Find this mechanism's expected MSE. A colleague doubles every estimate to remove the bias.
#    Which version gets under the floor? (3 marks)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. The average is 0.3 (1 mark). The floor is $(0.25 + 0.04 + 0.01 + 0.36)/4 = 0.165$ (1 mark).
# 2. Write the error as $(\hat m - \mathrm{E}\hat m) + (\mathrm{E}\hat m - m)$, and square it
#    (1 mark). The cross term averages 0, since the first bracket does and the second is a constant
#    (1 mark).
# 3. The bias is $-m/2$, and $m^2$ averages 0.255, so the MSE is $0.255/4 + 0.05 \approx 0.114$
#    (1 mark). Doubling gives no bias, and variance $4 \cdot 0.05 = 0.2$ (1 mark). Only the biased
#    version is under the floor (1 mark).

# %% [markdown] tags=["question"]
# ### Question 9.B (pen and paper, 6 marks)
#
# A true mean $m$ lies in $[-1, 1]$. **Clipping** replaces an estimate above 1 by 1, and one below
# $-1$ by $-1$.
#
# 1. Prove that clipping never increases the squared error. (2 marks)
# 2. Take $m = 0.8$, and an estimate that is 0.2 or 1.4 with equal probability. Find its bias and
#    its expected squared error, before and after clipping. (3 marks)
# 3. A report says: "Our clipped means have an MSE of at most 4, however small $\varepsilon$ is."
#    Why is that no evidence of a good mechanism? (1 mark)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. An estimate $x$ inside $[-1, 1]$ does not change (1 mark). If $x > 1$, then
#    $0 \le 1 - m < x - m$, and the case $x < -1$ is its mirror image (1 mark).
# 2. Before clipping, the bias is 0 and the expected squared error is 0.36 (1 mark). After it, the
#    estimate is 0.2 or 1, so the bias is $-0.2$ (1 mark). The expected squared error is
#    $(0.36 + 0.04)/2 = 0.2$ (1 mark).
# 3. Any answer in $[-1, 1]$ is within 2 of $m$, even one that ignores the data (1 mark).

# %% [markdown] tags=["slide"]
# ## Summary
#
# - On the paper's synthetic data, with enough budget, PCKV has far less error than PrivKVM and
#   KVUE. Theory fits where little is clipped, and PCKV-UE's error at a given frequency does not
#   grow with $d$.
# - PCKV-GRR is the better PCKV for few keys or a large budget, and has much shorter reports.
# - With few keys and long sets, KVUE can be better than PCKV.
# - The optimized allocation is chosen for means. The tight one can give better frequencies.
# - Show the spread, and draw the floor. A mechanism can be better than every rival and still be
#   worse than a constant.

# %% [markdown]
# ## Going further
#
# ### PCKV-GRR's allocations
#
# The three allocations compare in much the same way for PCKV-GRR.

# %% tags=["simulated"]
plots.plot_errors(allocations(pk.PCKVGRR, "PCKV-GRR"))

# %% [markdown]
# ### Finding the top keys
#
# Often we only want to know **which** keys are popular.

# %% [markdown] tags=["definition"]
# > **Definition (top-$k$ precision).** Choose the $k$ keys with the largest estimated frequencies.
# > The precision is the share of them that are truly among the $k$ most frequent. Here $k$ is a
# > count, not a key. With $d$ keys, guessing at random scores $k/d$ on average.

# %% [markdown]
# **Predict.** We add many keys that almost nobody holds. Can that spoil the top 10? Decide, then
# move $d$ to 2,000, first for PCKV-UE and then for KVUE.

# %% tags=["simulated"]
figures.top_keys()

# %% [markdown]
# <details><summary>Answer</summary>
#
# Rare keys can spoil the top 10, if the variance is large. For PCKV-UE little changes: its mistakes
# are keys just outside the top, and almost as common. KVUE's variance grows with $d$, and every
# rare key is one more chance of a large error. So it chooses keys that almost nobody holds. PCKV-UE
# does the same if you lower $\varepsilon$ to 0.3.
#
# ![With 2,000 keys, KVUE chooses rare ones.](attachment:answer.png "d=2000, mechanism='KVUE'")
#
# </details>

# %% [markdown]
# ### Precision against d
#
# The explorer of the top keys shows one run. Our experiment measured the precision over five
# repeats:

# %% tags=["simulated"]
plots.plot_precision(sweep[sweep.epsilon == 3], x="d")

# %% [markdown]
# At $\varepsilon = 3$ PCKV-UE finds most of the top keys at every $d$, while the three rivals fall
# towards guessing. The bars are long: with ten keys to find, luck moves the score in steps of
# 0.1. Do not trust the order of two curves whose bars overlap.
#
# ### Reading a file in code
#
# `pk.read_pairs` reads a path or a DataFrame:

# %%
import pandas as pd

mine = pd.DataFrame({"user": [1, 1, 2], "item": ["tea", "jam", "tea"], "rating": [5, 2, 4]})
pk.read_pairs(mine, value_range=(1, 5), key_domain=["jam", "tea"])

# %% [markdown]
# ## Further reading
#
# - Gu, Li, Cheng, Xiong and Cao, "PCKV" (USENIX Security 2020): the curves here are our own runs,
#   so compare them with the paper's.
# - Misra, Wan and McAuley (RecSys 2018) collected the clothing data.
#
# Next: [10. Auditing a mechanism](10_audit.ipynb). We have measured the error. Now we measure the
# privacy.
