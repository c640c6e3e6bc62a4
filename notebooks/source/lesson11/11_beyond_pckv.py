# %% [markdown] tags=["slide"]
# # 11. Beyond PCKV: from a paper to a deployment
#
# You are asked to run PCKV for real. **How sure can you be of its answers, and how many users will
# it take?** We put error bars on the estimates, choose a padding, and then plan a collection. The
# lesson ends with a plan of your own: the capstone.

# %% [markdown]
# **Time:** 60 minutes, without *Going further*. The capstone is homework.

# %% [markdown] tags=["slide"]
# **You will be able to:**
#
# - put error bars on frequencies and means, and measure how often they hold;
# - choose the padding length from private reports;
# - work out how many users a goal needs;
# - name what PCKV does not defend against.

# %% tags=["setup"]
import numpy as np
import sympy as sp

import pckv_lib as pk
from pckv_lib.classroom.figures import lesson11 as figures
from pckv_lib.theory.symbols import a, b, ell, f

# %% [markdown]
# As in [lesson 7](07_pckv.ipynb), each of $n$ users holds a set of pairs over $d$ keys. A key
# has frequency $f$ and mean $m$. Sets are padded to length $\ell$. The sampled key is reported with
# probability $a$, and any other with probability $b$. MSE is mean squared error.

# %% [markdown] tags=["slide"]
# ## Error bars
#
# We simulate collecting the diagnoses of 17,549 people with PCKV-GRR, at $\varepsilon = 2$. A
# padding of 10 fits every set. How common is diabetes?

# %% tags=["setup"]
data = pk.datasets.diagnoses()

# %% tags=["fragment", "simulated"]
pckv, diabetes = pk.PCKVGRR(2, data.d, padding=10), data.keys.index("diabetes")
counts = pckv.simulate(data, rng=13)
estimate = pckv.estimate(counts, "baseline").frequency[diabetes]
print(f"estimate {estimate:.1%}; truth {data.frequency[diabetes]:.1%}")

# %% [markdown] tags=["fragment"]
# A real collector does not see the truth. But lesson 7's Theorem 4 gives the estimate's variance,
# and its square root is the **standard error**.
#
# The baseline estimate is a sum of many small independent terms, so it is nearly normal. (That is
# the central limit theorem, which we cite.) A normal variable is within 1.96 standard deviations of
# its average 95% of the time.

# %% tags=["fragment", "simulated"]
standard_error = np.sqrt(pckv.frequency_variance(data.n, estimate))
print(f"from {estimate - 1.96 * standard_error:.1%} to {estimate + 1.96 * standard_error:.1%}")

# %% [markdown] tags=["definition", "slide"]
# > **Definition (confidence interval).** A 95% confidence interval is a range, computed from the
# > reports, that holds the true value in at least 95% of runs. The share of runs in which it really
# > does is its **coverage**.

# %% [markdown]
# The normal curve is a poor guide when counts are small. So the library's `intervals` works from
# the binomial distribution of the counts. With this many reports, the two nearly agree:

# %% tags=["simulated"]
found = pckv.intervals(counts)
print(f"from {found.frequency_low[diabetes]:.1%} to {found.frequency_high[diabetes]:.1%}")

# %% [markdown] tags=["slide"]
# Here is a 95% interval for each diagnosis's frequency, and for its mean age. If a frequency's
# interval reaches 0, the key is not **detected**, and its mean could be anything.

# %% tags=["fragment", "simulated"]
figures.error_bars(data, found)

# %% [markdown] tags=["slide"]
# The rarer a diagnosis, the less we know of its mean age. Cardiac arrest is not detected, so its
# interval runs from 18 to 100 years. That is no failure of the method: the reports say nothing
# more.

# %% [markdown] tags=["slide"]
# ## Break it: a shorter padding
#
# **Predict.** People hold up to ten diagnoses. A padding of 2 gives a smaller variance than a
# padding of 10, so its 95% intervals are narrower. How often do they hold the true frequency: in
# about 95%, 50% or 10% of runs?
#
# <details><summary>Answer</summary>
#
# In only 12% of runs. The intervals allow for noise, but not for the pairs that a short padding
# loses.
#
# </details>

# %% [markdown] tags=["slide"]
# Measure the coverage of a 95% interval before you trust it. We simulate 60 collections for each
# padding $\ell$, and count over all ten keys.

# %% tags=["fragment", "simulated"]
for padding in 10, 2:
    pckv = pk.PCKVGRR(2, data.d, padding)
    frequencies, means = [], []  # for each run and key: does the interval hold the truth?
    for seed in range(60):
        bars = pckv.intervals(pckv.simulate(data, seed))
        low, high = bars.frequency_low, bars.frequency_high
        frequencies.append((low <= data.frequency) & (data.frequency <= high))
        means.append((bars.mean_low <= data.mean) & (data.mean <= bars.mean_high))
    print(f"ℓ = {padding}: coverage {np.mean(frequencies):.0%} for the frequency")
    print(f"ℓ = {padding}: coverage {np.mean(means):.0%} for the mean")

# %% [markdown] tags=["fragment"]
# A user with more than $\ell$ pairs counts as if their set were cut off at $\ell$ pairs. We call
# this **truncation**. It makes frequencies too low, and more users do not help. So with $\ell = 2$
# the intervals are narrow and wrong.

# %% [markdown]
# The means suffer far less, because a mean is a ratio, and most of the loss cancels. For
# frequencies, you can still trust the lower end of the interval: truncation only lowers the
# estimate. *Going further* proves how much is lost.

# %% [markdown] tags=["slide"]
# ## Choosing the padding
#
# A short padding adds bias, and a long one adds variance. The best $\ell$ depends on the sizes of
# the sets. But how many diagnoses you have is private too.
#
# So we ask a random tenth of the users for their size, through a frequency oracle. The others run
# PCKV. Nobody answers twice, so the whole scheme still costs $\varepsilon$.

# %% [markdown]
# That is parallel composition, from [lesson 5](05_composition.ipynb). Each size is first capped at
# a public maximum, so the oracle has a fixed list of answers. `pk.choose_padding` runs this survey,
# forecasts the frequency MSE at each $\ell$, and picks the least.

# %% tags=["fragment", "simulated"]
choice = pk.choose_padding(data, 1, pk.PCKVUE, rng=11)  # for PCKV-UE at ε = 1
print(f"ℓ = {choice.padding}, and {choice.remaining.n:,} of {data.n:,} users are left for PCKV")

# %% [markdown] tags=["slide"]
# **Predict.** A simpler rule pads to the 90th percentile of the set sizes, here $\ell = 4$. Can its
# MSE be more than twice the best? Decide, then move $\varepsilon$ to 0.25. Put it back to 1, and
# move $n$ to 10 million.

# %% tags=["fragment", "simulated"]
figures.chosen_padding()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# Yes. At $\varepsilon = 0.25$ the variance matters most, and padding to the 90th percentile has 5.7
# times the best MSE. With 10 million users the bias matters most, and it has 7.9 times the best. A
# rule that looks only at the sizes cannot always be right.
#
# ![At ε = 0.25 the best padding is 1.](attachment:answer.png "epsilon=0.25")
#
# ![With 10 million users the best padding is 6.](attachment:many.png "n=10_000_000")
#
# </details>

# %% [markdown]
# Now choose PCKV-GRR in the explorer. Its curve is far flatter on the right. A longer padding
# amplifies its privacy ([lesson 8](08_tight_composition.ipynb)), which cancels most of the extra
# variance.
#
# The padding with the least MSE still accepts some bias. When error bars matter, choose a longer
# one.

# %% [markdown] tags=["slide"]
# ## How many users?
#
# Say that we want a frequency near 20% to within 0.01, in 95% of runs. There are 100 keys, each
# user holds at most one, and $\varepsilon = 1$. How wide is PCKV-UE's error bar?

# %% tags=["fragment"]
pckv = pk.PCKVUE(epsilon=1, d=100, padding=1)
for n in 25_000, 100_000, 400_000:
    print(f"{n:7,} users: ± {1.96 * np.sqrt(pckv.frequency_variance(n, 0.2)):.3f}")

# %% [markdown] tags=["fragment"]
# To halve the error, we need four times the users, because every term of Theorem 4's variance is
# divided by $n$. So write that variance as $V/n$. In this example $V \approx 10.3$.

# %% [markdown] tags=["theorem", "slide"]
# > **Theorem (users needed).** Suppose that an estimate from $n$ users is unbiased and normal, with
# > variance $V/n$. Let $z = 1.96$. The estimate is within $E$ of the truth in at least 95% of runs
# > if
# >
# > $\displaystyle n \ge V\,(z/E)^2$.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** Ask that the 95% error bar be no longer than $E$ on each side, and solve for $n$.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** A normal estimate is within $z = 1.96$ standard errors of its average in 95% of runs.
# Here that average is the truth, and the standard error is $\sqrt{V/n}$. The condition
# $n \ge V(z/E)^2$ says that $V/n \le (E/z)^2$. So
#
# $$
# \begin{aligned}
# z\sqrt{V/n} &\le z \cdot E/z && (1)\ \text{enough users} \\
# &= E && (2)\ \text{cancel}
# \end{aligned}
# $$
#
# An estimate that is within $z$ standard errors of the truth is therefore within $E$ of it. ∎

# %% [markdown]
# Here are the same lines for the checker. Change `>=` to `<=`, and it refuses line (1).

# %%
V, z, E, n = sp.symbols("V z E n", positive=True)
enough = (
    pk.Chain(z * sp.sqrt(V / n), given=n >= V * (z / E) ** 2)
    .le(sp.Mul(z, E / z, evaluate=False), "enough users", name=1)
    .eq(E, "cancel", name=2)
)
enough

# %% [markdown] tags=["slide"]
# PCKV's estimate is only nearly normal. So `pk.plan` starts from the number of users that a normal
# estimate needs, and adds users until the binomial distribution of the counts also gives 95%. It
# tries both PCKVs.

# %% tags=["fragment"]
plan = pk.plan(0.01, epsilon=1, d=100, frequency=0.2, collision=False)
plan

# %% [markdown]
# `collision=False` leaves out a third mechanism, which lesson 12 builds. PCKV-UE sends one of three
# symbols for each of $d + \ell = 101$ keys, and $3^{101}$ reports need 161 bits. PCKV-GRR sends
# only a key and a sign, but at this $d$ it needs many more users. Check the plan by simulation:

# %% tags=["simulated"]
# Five users, of whom one holds key 0, and a crowd drawn from them.
fifth = pk.KVData.from_pairs([0], [0], [0], key_domain=range(100), n_users=5)
crowd = fifth.resample(plan.users, rng=14)
runs = [plan.mechanism.collect(crowd, seed).frequency[0] for seed in range(1000)]
print(f"within 0.01 in {np.mean(abs(runs - crowd.frequency[0]) <= 0.01):.0%} of runs")

# %% [markdown]
# That agrees with 95%, up to the random error of 1,000 runs. For a mean, pass `of="mean"` and an
# error on the scale from $-1$ to $1$. For longer sets, pass `padding`. Like the intervals, a plan
# is for one key at a time, and assumes that no set is longer than $\ell$.

# %% [markdown] tags=["slide"]
# ## What PCKV does not defend against
#
# ### Fake users
#
# Privacy protects users from the collector. Nothing protects the collector from users. Suppose that
# a million users run PCKV-GRR, and an attacker adds 1% of fake users. They add no noise, and all
# send "cardiac arrest, $+1$".

# %% tags=["fragment", "simulated"]
pckv, target = pk.PCKVGRR(1, data.d, padding=10), data.keys.index("cardiac arrest")
honest = pckv.perturb(data.resample(1_000_000, rng=15), rng=16)
fakes = np.tile([target, 1], (10_000, 1))
for name, reports in ("honest", honest), ("with fakes", np.vstack([honest, fakes])):
    bars = pckv.intervals(pckv.aggregate(reports))
    low, high = bars.frequency_low[target], bars.frequency_high[target]
    print(f"{name}: {low:.1%} to {high:.1%}; truth {data.frequency[target]:.1%}")

# %% [markdown] tags=["fragment"]
# With the fakes, the interval says that the rarest diagnosis is common. The estimator multiplies
# counts by $\ell/(a - b)$ to undo the noise, and it multiplies the fake reports too. So the
# stronger the privacy, the stronger the attack.

# %% [markdown]
# An honest user might send any of these reports, so no single one can be rejected. The defence lies
# outside the mechanism: control who may report.

# %% [markdown] tags=["slide"]
# ### Repeated collection
#
# The guarantee is for one report. Suppose that one user sends a fresh report every day for a year,
# and the collector can link them.

# %% [markdown]
# To simulate that, we treat each day as a user with the same set.

# %% tags=["fragment", "simulated"]
held, values = zip(*data.pairs_of(4), strict=True)
days = np.repeat(np.arange(365), len(held))
year = pk.KVData.from_pairs(days, held * 365, values * 365, key_domain=range(data.d))
figures.snooping(pk.PCKVGRR(2, data.d, padding=2).perturb(year, rng=17), data, user=4)

# %% [markdown] tags=["slide"]
# After some months of daily reports, a collector can see which two diagnoses the user holds. No
# theorem failed: 365 reports at $\varepsilon = 2$ compose to $\varepsilon = 730$, which promises
# nothing.

# %% [markdown] tags=["fragment"]
# Give each person one budget for all their reports together. Or let them resend one report until
# their data changes. But a new report then reveals that change.

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise"]
# ### Exercise 11.1 (derive): The power of a fake user
#
# A share $\varphi$ of all PCKV reports are fake, and every fake names the same key. Among the
# honest users that key has frequency $f$, and no set is longer than $\ell$. By how much does the
# expected baseline estimate $\hat f = \ell\,(r - b)/(a - b)$ exceed $f$? Here $r$ is the share of
# reports that name the key. Answer in `phi`, `ell`, `a`, `b` and `f`.
#
# <details><summary>Hint</summary>
#
# An honest report names the key with probability $b + (a - b)f/\ell$.
#
# </details>

# %% tags=["answer"]
phi = sp.Symbol("phi", positive=True)
### BEGIN SOLUTION
shift = phi * (ell * (1 - b) / (a - b) - f)
### END SOLUTION

# %% tags=["check"]
pk.check("11.1", shift)

# %% [markdown] tags=["solution"]
# **Solution.** On average $r = (1 - \varphi)\,(b + (a - b)f/\ell) + \varphi$. So
# $r - b = (1 - \varphi)(a - b)f/\ell + \varphi(1 - b)$, and the estimate averages
# $(1 - \varphi)f + \varphi\ell(1 - b)/(a - b)$. Subtract $f$. One fake user counts for
# $\ell(1 - b)/(a - b)$ honest holders, which grows without bound as $\varepsilon \to 0$.

# %% [markdown] tags=["exercise"]
# ### Exercise 11.2 (build): The size survey
#
# Write the users' side of the size survey, with GRR. Each of `users` people holds `size` pairs,
# which may be 0 or more than `cap`. Return an array of their ε-LDP reports of `min(size, cap)`,
# as truthful as the budget allows.
#
# <details><summary>Hint</summary>
#
# Cap first. How many different answers are then possible?
#
# </details>


# %% tags=["answer"]
def report_size(size, users, epsilon, cap, rng):
    ### BEGIN SOLUTION
    own = min(size, cap)
    truthful = rng.random(users) < np.exp(epsilon) / (np.exp(epsilon) + cap)
    other = (own + rng.integers(1, cap + 1, users)) % (cap + 1)
    return np.where(truthful, own, other)
    ### END SOLUTION


# %% tags=["check"]
pk.check("11.2", report_size)

# %% [markdown] tags=["solution"]
# **Solution.** There are `cap + 1` answers, counting 0, so the truth has probability
# $e^\varepsilon/(e^\varepsilon + \text{cap})$. The cap is part of the guarantee: a report above it
# could come only from a user who really holds that many pairs.

# %% [markdown] tags=["exercise"]
# ### Exercise 11.3 (find the mistake): A pollster's error bar
#
# A colleague puts the usual 95% bar of an opinion poll on PCKV's baseline frequency:
# `1.96 * np.sqrt(frequency * (1 - frequency) / n)` on each side. The truth is rarely inside it.
# Work out why, and write the right half-width for the mechanism `pckv`. The $n$ users are the whole
# population, and no set is longer than the padding.
#
# <details><summary>Hint</summary>
#
# Where does a poll's randomness come from, and where does PCKV's? The colleague's formula has no
# $\varepsilon$ in it.
#
# </details>


# %% tags=["answer"]
def half_width(pckv, n, frequency):
    ### BEGIN SOLUTION
    return 1.96 * np.sqrt(pckv.frequency_variance(n, frequency))
    ### END SOLUTION


# %% tags=["check"]
pk.check("11.3", half_width)

# %% [markdown] tags=["solution"]
# **Solution.** A poll's bar measures the luck of who was asked. Here everyone is asked, and the
# randomness is the mechanism's own, whose variance is Theorem 4's. Keep its terms in $f$: at large
# $\varepsilon$ and $\ell$, most of the variance comes from sampling one pair of each set.

# %% [markdown] tags=["exercise"]
# ### Exercise 11.4 (design): One real key in a thousand
#
# You run `pk.PCKVUE(1, 1000)` and publish the keys that `intervals(counts, confidence)` detects.
# One key has frequency 0.01, and nobody holds the other 999. Choose a `confidence` (the default is
# 0.95), and a number of `users` up to 3 million. At least 90% of runs must publish the real key. At
# most 5% of runs may publish one or more false keys.
#
# <details><summary>Hint</summary>
#
# A key that nobody holds is detected with probability about `(1 - confidence) / 2`, and there are
# 999 such keys. `statistics.NormalDist().inv_cdf` turns a probability into standard errors: it
# gives 1.96 for 0.975, and 1.28 for 0.9. So the real frequency must lie 1.28 standard errors above
# the threshold for detection.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
confidence = 1 - 2 * 0.05 / 1000
users = round(pk.PCKVUE(1, 1000).frequency_variance(1, 0.01) * (5.2 / 0.01) ** 2)
### END SOLUTION

# %% tags=["check"]
pk.check("11.4", confidence, users)

# %% [markdown] tags=["solution"]
# **Solution.** Allow each key a false detection with probability $0.05/1000$, so that together they
# have at most 5%. That puts the threshold 3.89 standard errors above 0. The real frequency must lie
# another 1.28 above it, about 5.2 in all, which takes about 2.7 million users.

# %% [markdown] tags=["question"]
# ### Question 11.A (pen and paper, 7 marks)
#
# In a collection by PCKV-UE, $a = 0.5$, $b = 0.2$ and $\ell = 2$. Of $n = 40{,}000$ reports, a
# share $r = 0.245$ name a certain key. The baseline estimate is $\hat f = \ell\,(r - b)/(a - b)$.
# If no set is longer than $\ell$, its variance is $V/n$, where
#
# $$
# V = \frac{\ell^2 b(1-b)}{(a-b)^2} + \frac{\ell f(1-a-b)}{a-b} + (\ell-1)f.
# $$
#
# 1. Find $\hat f$, and a 95% confidence interval by the normal approximation. (3 marks)
# 2. How many users would give an error bar of $\pm 0.01$? (2 marks)
# 3. You learn that every holder of this key has five pairs. Correct the estimate. Would more users
#    have revealed the mistake? (2 marks)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. $\hat f = 2 \cdot 0.045/0.3 = 0.3$ (1 mark). With $\hat f$ in place of $f$,
#    $V = 7.11 + 0.6 + 0.3 = 8.01$, so the standard error is 0.0142 (1 mark). The interval runs from
#    0.272 to 0.328 (1 mark).
# 2. We need $1.96\sqrt{V/n} \le 0.01$ (1 mark). That is about 308,000 users (1 mark).
# 3. A holder samples the key with probability $1/5$, not $1/2$. So $\hat f$ estimates $2f/5$, and
#    a better estimate is 0.75 (1 mark). No: this is bias, and more users only narrow the
#    interval around the wrong value (1 mark).

# %% [markdown] tags=["question"]
# ### Question 11.B (pen and paper, 6 marks)
#
# A key's true mean is a fixed number $t$. Its estimate $x$ is unbiased, with variance $\sigma^2$.
# An analyst pulls it towards a public guess $\mu$, and publishes $y = \mu + c\,(x - \mu)$.
#
# 1. Prove that the MSE of $y$ is $c^2\sigma^2 + (1 - c)^2(t - \mu)^2$. (3 marks)
# 2. Take $\sigma^2 = 0.04$ and $c = 0.2$. For which $t$ does $y$ have a larger MSE than $x$?
#    (2 marks)
# 3. What does this step cost in privacy? (1 mark)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. The error is $y - t = c\,(x - t) - (1 - c)(t - \mu)$ (1 mark). Square it. The cross term
#    averages 0, because $x - t$ does and the rest is fixed (1 mark). The square $(x - t)^2$
#    averages $\sigma^2$ (1 mark).
# 2. It is larger when $0.0016 + 0.64\,(t - \mu)^2 > 0.04$ (1 mark). That is when $t$ is more than
#    $\sqrt{0.06} \approx 0.245$ from $\mu$ (1 mark).
# 3. Nothing: it is post-processing (1 mark).

# %% [markdown]
# ## Capstone: plan a deployment
#
# The last exercise checks your numbers. In the report after it, you explain them.

# %% [markdown] tags=["exercise"]
# ### Exercise 11.5 (design): A year of health statistics
#
# A health service has 400,000 members. They resemble `data`, which you may treat as a public pilot
# study. It wants fresh estimates every quarter, from reports sent in that quarter:
#
# - each of the ten frequencies, taken alone, within 0.025 of the truth, in at least 95% of runs;
# - the mean age for diabetes within 4 years, in at least 95% of runs;
# - no member spending more than $\varepsilon = 2$ over the year.
#
# Truncation bias counts as error. Give the PCKV `mechanism`, the number of randomly chosen `users`
# who report each quarter, and `reports_each`, the most reports that any member sends in the year.
#
# <details><summary>Hint</summary>
#
# Everyone could report every quarter on a quarter of the budget. What else could you do? Compare
# with `pk.plan`. Ages from 18 to 100 are scaled to $[-1, 1]$, so 4 years is an error of $4/41$.
# Read the bias from `mechanism.predict(data).frequency_bias`.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
mechanism = pk.PCKVGRR(2, data.d, padding=7)
users = 100_000
reports_each = 1
### END SOLUTION

# %% tags=["check"]
pk.check("11.5", mechanism, users, reports_each)

# %% [markdown] tags=["solution"]
# **Solution.** Split the people, not the budget. A quarter of the users multiplies the variance by
# 4, but a quarter of the budget multiplies it by far more. So each member reports once, at
# $\varepsilon = 2$. With only ten keys and several to a set, PCKV-GRR needs fewer users than
# PCKV-UE, and only 6 bits from each. A padding of 7 leaves almost no bias; at 5, the bias of the
# commonest diagnosis uses up nearly half of the error allowed.

# %% [markdown]
# ### The report
#
# Hand in one notebook that runs from a fresh kernel with fixed seeds. It has at most 1,000 words of
# prose, in six parts:
#
# 1. **Privacy.** State the unit of privacy, who is trusted, and what is public. Account for every
#    report that a member sends in the year, and name the composition rule that you use.
# 2. **Design.** Give a design that passes Exercise 11.5: mechanism, $\varepsilon$, $\ell$, users
#    and bits per report. Use `pk.plan` to compare it with the other mechanism and another schedule.
# 3. **Padding.** Suppose that there is no pilot. Choose $\ell$ with `pk.choose_padding`, count
#    the members that this spends, and show whether the goals are still met.
# 4. **Evidence.** Simulate at least 200 quarters. Report how often each goal is met and the
#    intervals' coverage, and explain any gap from the plan. Check your mechanism's $\varepsilon$ as
#    in [lesson 10](10_audit.ipynb): exactly on a version with three keys, or from samples.
# 5. **Release.** Show one quarter's table, in per cent and years, with intervals. Mark what was
#    not detected. Choose your estimator by measurement: `"baseline"`, `"corrected"`, or the
#    `"shrinkage"` of *Going further*.
# 6. **Limits.** Measure what 1% of fake users could do, and say what a second year costs in
#    privacy. Propose a defence for each. End with a recommendation that a manager could act on.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - An error bar comes from the mechanism's own variance. A key that is not detected has no usable
#   mean.
# - Intervals and plans allow for noise, but not for truncation.
# - A private survey of a tenth of the users can choose $\ell$.
# - To halve the error, you need four times the users.
# - PCKV does not stop fake users, and every repeated report spends more privacy.

# %% [markdown]
# ## Going further
#
# ### How the padding is forecast
#
# To balance bias against variance, we need a formula for the bias. Take $\ell = 2$ and a user with
# five pairs. Each pair is sampled one time in five, and the estimator multiplies by 2. So each
# counts for $2/5$, and together they count for 2. Three pairs are lost.

# %% [markdown] tags=["theorem"]
# > **Theorem (truncation bias).** Let $n$ users run PCKV with padding $\ell$, and let $s$ be the
# > size of a user's set. No key's baseline frequency is too high on average. The keys' biases add
# > up to minus the average, over users, of $\max(s - \ell, 0)$.

# %% [markdown] tags=["proof"]
# **Idea.** Find what one pair adds to the expected estimate. Then count what one user loses.
#
# **Proof.** The baseline is the average over users of $\ell\,(B - b)/(a - b)$. Here $B$ is 1 if the
# user's report names the key, and 0 otherwise. A report names the sampled key with probability $a$,
# and any other with probability $b < a$. So take a user who samples the key with probability $w$.
# That user's term averages
#
# $$
# \begin{aligned}
# \ell\,\frac{wa + (1 - w)b - b}{a - b} &= \ell w && (1)\ \text{cancel}
# \end{aligned}
# $$
#
# Without the key, $w = 0$, and the term rightly averages 0. With it, $w = 1/\max(s, \ell)$. The
# true frequency counts this user as 1, so the term should average 1. But $\ell w \le 1$, so no
# estimate is too high. Each pair loses $1 - \ell w$, and $s\ell w$ is $s$ if $s \le \ell$, and
# $\ell$ if not. So over all $s$ pairs, the user loses
#
# $$
# \begin{aligned}
# s\,(1 - \ell w) &= s - \min(s, \ell) && (2)\ \text{try s ≤ ℓ, then s > ℓ} \\
# &= \max(s - \ell, 0) && (3)\ \text{the pairs beyond the padding}
# \end{aligned}
# $$
#
# Average this loss over the users. ∎

# %% [markdown]
# The checker reads $w$ from lesson 7's sampling step. Code needs numbers for sizes, so we take
# $\ell = 2$, and sets of one to five pairs.

# %% tags=["library"]
from pckv_lib.mechanisms.sampling import to_sign, sample_pair  # noqa: F401  # isort: skip


# %%
def chance_of_key_0(size):
    pairs = [(key, 1) for key in range(size)]
    return pk.law(sample_pair, pairs, 5, 2).get((0, 1), 0)  # d = 5 and ℓ = 2


s = sp.Symbol("s", positive=True)
w = 1 / sp.Max(s, ell)
agrees = [
    pk.match(chance_of_key_0(size), w.subs({s: size, ell: 2}), f"sample_pair, a set of {size}")
    for size in range(1, 6)
]
term = ell * (w * a + (1 - w) * b - b) / (a - b)
one_pair = pk.Chain(term, given=[b < a, agrees]).eq(ell * w, "cancel", name=1)
one_pair

# %%
lost = (
    pk.Chain(s * (1 - ell * w), given=one_pair)
    .eq(s - sp.Min(s, ell), "try s ≤ ℓ, then s > ℓ", name=2)
    .eq(sp.Max(s - ell, 0), "the pairs beyond the padding", name=3)
)
lost

# %% [markdown]
# Divide that loss by $d$, and you have the bias of an average key. It depends only on `shares`, the
# share of users who have each size. Add Theorem 4's variance, taken at the average frequency, and
# we have a rough forecast of the MSE:


# %%
def rough_mse(shares, padding, epsilon):
    sizes = np.arange(len(shares))
    bias = np.maximum(sizes - padding, 0) @ shares / data.d
    typical = np.clip(sizes @ shares / data.d, 0, 1)
    pckv = pk.PCKVUE(epsilon, data.d, padding)
    return bias**2 + pckv.frequency_variance(data.n, typical)


def best_padding(shares, epsilon):
    return min(range(1, 11), key=lambda padding: rough_mse(shares, padding, epsilon))


shares = data.size_counts / data.n
for epsilon in 0.5, 1, 2, 4:
    print(f"ε = {epsilon}: the forecast is least at ℓ = {best_padding(shares, epsilon)}")

# %% [markdown]
# The best padding grows with $\varepsilon$: with less noise, bias matters more. But that cell read
# the private sizes. Now estimate them from a tenth of the users, with OUE at $\varepsilon = 1$, and
# repeat 100 times.

# %% tags=["simulated"]
oracle, rng = pk.OUE(1, 11), np.random.default_rng(11)
raw = []
for _ in range(100):
    asked, rest = data.split(0.1, rng)
    sizes = np.repeat(asked.sizes, asked.weights)  # one entry for each user
    counts = oracle.simulate(np.minimum(sizes, 10), rng)
    raw.append(best_padding(oracle.estimate(counts), 1))

# %% [markdown]
# That puts the oracle's estimate straight into our forecast. `pk.choose_padding` smooths the
# histogram first, and allows for some keys losing more than others. Here is how often each method
# picks each $\ell$, beside the exact cost of that $\ell$:

# %% tags=["simulated"]
import pandas as pd

smooth = [pk.choose_padding(data, 1, pk.PCKVUE, rng).padding for _ in range(100)]
paddings = pd.RangeIndex(1, 7, name="ℓ")
mse = [pk.PCKVUE(1, 10, each).predict(data).frequency_mse.mean() for each in paddings]
table = pd.DataFrame({"MSE, times the best": np.round(mse / min(mse), 1)}, paddings)
table["raw"] = [raw.count(each) for each in paddings]
table["smoothed"] = [smooth.count(each) for each in paddings]
table

# %% [markdown]
# The raw histogram is unbiased, and still a poor guide. Almost nobody has ten diagnoses, but the
# oracle's estimate for that size has about as much variance as any other. The forecast then
# multiplies its error by $10 - \ell$. Smoothing uses what we know of set sizes: long sets tend to
# be rare.
#
# Go back to the padding explorer, and move **run**. The dashed forecast changes, yet the star stays
# near the lowest point. It is usually a little above 1 even at the best $\ell$, because a tenth of
# the users were spent on the survey. Try the other two populations too. They are synthetic, with 16
# keys.
#
# ### How the intervals are made
#
# **Frequencies.** If $h$ users hold a key, the number of reports that name it is the sum of two
# binomial counts: one from the $h$ holders, and one from the other $n - h$ users. The interval
# keeps every $h/n$ under which the observed number is in neither 2.5% tail. The library sums these
# tails exactly for small counts. For large ones it uses a normal curve, corrected for skew.
#
# **Means.** A mean is a ratio, $\hat m = \hat y/\hat f$, where $\hat f$ and $\hat y$ are unbiased
# estimates of $f$ and $fm$. The divisor may be near 0, so a simple error bar fails. Fieller's
# method avoids dividing. At the true $m$, the difference $\hat y - m\hat f$ averages 0. So keep
# every $m$ for which it is within 1.96 standard errors of 0.
#
# The library follows that idea, with binomial limits in place of the 1.96 standard errors. Its
# coverage for means is measured, not proved.
#
# ### Shrinking the estimates
#
# [Lesson 9](09_evaluation.ipynb) showed that Algorithm 4's means can be worse than one constant for
# every key. We can mix the two. Say that unbiased estimates have MSE 0.3, and the best constant has
# MSE 0.1. One quarter of the estimate plus three quarters of the constant then has MSE 0.075, which
# is less than either.

# %% [markdown] tags=["theorem"]
# > **Theorem (linear shrinkage).** Pick a key at random. Let its true value $t$ have average $\mu$
# > and variance $\tau^2 > 0$. Let its estimate be $x = t + Z$, where the error $Z$ is independent
# > of $t$, with mean 0 and variance $\sigma^2 > 0$. Among the answers $\mu + c\,(x - \mu)$, the
# > least MSE is at the weight
# >
# > $\displaystyle c_0 = \tau^2/(\sigma^2 + \tau^2)$.
# >
# > That MSE is $c_0\sigma^2$. It is less than $\sigma^2$, the MSE of $x$, and less than $\tau^2$,
# > the MSE of the constant $\mu$.

# %% [markdown] tags=["proof"]
# **Idea.** The answer's error has two independent parts, so their variances add. The sum is a
# quadratic in $c$.
#
# **Proof.** Put $x = t + Z$ into the answer, and subtract the truth.
#
# $$
# \begin{aligned}
# \mu + c\,(x - \mu) - t &= cZ - (1 - c)(t - \mu) && (1)\ \text{collect terms}
# \end{aligned}
# $$
#
# Both parts have mean 0, and they are independent. So the mean square is the sum of their
# variances. Write $T = \sigma^2 + \tau^2$, so that $Tc_0 = \tau^2$. Lines (2) and (3) both expand
# to $Tc^2 - 2\tau^2c + \tau^2$.
#
# $$
# \begin{aligned}
# \mathrm{MSE} &= c^2\sigma^2 + (1 - c)^2\tau^2 && (2)\ \text{the variances add} \\
# &= T\,(c - c_0)^2 + c_0\sigma^2 && (3)\ \text{complete the square} \\
# &\ge c_0\sigma^2 && (4)\ \text{a square is never negative}
# \end{aligned}
# $$
#
# Line (4) is an equality only at $c = c_0$. Finally, $c_0\sigma^2 = (1 - c_0)\,\tau^2$, and
# $0 < c_0 < 1$. So
#
# $$
# c_0\sigma^2 < \sigma^2,\qquad c_0\sigma^2 < \tau^2 \qquad (5)
# $$
#
# The right-hand sides are the MSEs at $c = 1$ and at $c = 0$. ∎

# %% [markdown]
# The checker proves line (1). We give it line (2), which is a fact of probability, and it proves
# the rest.

# %%
c, t, mu, Z = sp.symbols("c t mu Z", real=True)
error = mu + c * (t + Z - mu) - t
two_parts = pk.Chain(error).eq(c * Z - (1 - c) * (t - mu), "collect terms", name=1)
two_parts

# %%
sigma, tau = sp.symbols("sigma tau", positive=True)
T = sigma**2 + tau**2
best_c = tau**2 / T
least = best_c * sigma**2
lowest = (
    pk.Chain(c**2 * sigma**2 + (1 - c) ** 2 * tau**2, given=two_parts)
    .eq(T * (c - best_c) ** 2 + least, "complete the square", name=3)
    .ge(least, "a square is never negative", name=4)
)
lowest

# %%
beats_both = pk.prove((least < sigma**2) & (least < tau**2), given=lowest, name=5)
beats_both

# %% [markdown]
# We know $\sigma^2$ from Theorem 4, but not $\mu$ or $\tau^2$. **Empirical Bayes** learns them from
# the estimates themselves, which average $\mu$ and have variance $\tau^2 + \sigma^2$. This is
# post-processing, so it costs no privacy.


# %%
def shrink(estimates, variance):
    centre = estimates.mean()
    spread = max(estimates.var() - variance, 0)
    return centre + spread / (spread + variance) * (estimates - centre)


# %% [markdown]
# A mean is harder, because its variance depends on the unknown frequency. The library's
# `method="shrinkage"` therefore fits a whole distribution over frequency and mean, the **prior**,
# and gives each key its expected values by Bayes' rule. Compare them on the paper's Gaussian data:

# %%
pckv = pk.PCKVUE(1, 100)


def one_run(seed):
    rng = np.random.default_rng(seed)
    paper = pk.datasets.synthetic(100_000, 100, rng=rng)
    counts = pckv.simulate(paper, rng)
    for method in "corrected", "shrinkage":
        found = pckv.estimate(counts, method)
        yield method, "frequency", np.mean((found.frequency - paper.frequency) ** 2)
        yield method, "mean", np.mean((found.mean - paper.mean) ** 2)
    plain = pckv.estimate(counts, "baseline").frequency
    ours = shrink(plain, pckv.frequency_variance(paper.n))
    yield "our shrink", "frequency", np.mean((ours - paper.frequency) ** 2)


# %% tags=["simulated"]
rows = [row for seed in range(30) for row in one_run(seed)]
errors = pd.DataFrame(rows, columns=["method", "of", "MSE"])
errors.groupby(["of", "method"]).mean().map("{:.2g}".format)

# %% [markdown]
# Against Algorithm 4 (`"corrected"`), shrinkage halves the MSE of the means. It gains even more on
# frequencies, where our three lines come close to the library.
#
# **Predict.** Where will the shrunk means lie when $\varepsilon$ is tiny? And when it is large?
# Decide, then move ε to 0.25 and to 4.

# %% tags=["simulated"]
figures.before_and_after()

# %% [markdown]
# <details><summary>Answer</summary>
#
# At small $\varepsilon$ they lie almost on a flat line. The counts say little, so shrinkage gives
# nearly the same answer for every key, while Algorithm 4 gives mostly $-1$, 0 or $+1$. As
# $\varepsilon$ or $n$ grows, the points move to the diagonal, and the two methods nearly agree.
# Shrinkage can then be slightly worse.
#
# ![At ε = 0.25 the shrunk means are almost constant.](attachment:answer.png "epsilon=0.25")
#
# ![At ε = 4 both methods follow the diagonal.](attachment:large.png "epsilon=4")
#
# </details>

# %% [markdown]
# ### Where shrinkage fails: one unusual key
#
# The theorem is about the average over keys. It promises nothing for *your* key. Let one key in 200
# be five times as common as the rest:

# %% tags=["simulated"]
keys = np.repeat(np.arange(200), [2490] + [490] * 199)  # one key for each user
skewed = pk.KVData.from_pairs(np.arange(100_000), keys, np.zeros(100_000))
pckv = pk.PCKVUE(1, 200)
for method in "corrected", "shrinkage":
    runs = [pckv.collect(skewed, seed, method).frequency[0] for seed in range(30)]
    print(f"{method}: {np.mean(runs):.3f} on average; truth {skewed.frequency[0]:.3f}")

# %% [markdown]
# Shrinkage treats the one popular key as an ordinary key with a large error, and pulls it down. The
# result sometimes warns you. Its `doubtful` marks each key whose shrunk estimate lies outside that
# key's own 95% interval:

# %% tags=["simulated"]
marked = np.array([pckv.collect(skewed, seed, "shrinkage").doubtful for seed in range(20)])
print(f"marked: the popular key in {marked[:, 0].mean():.0%} of runs")
print(f"marked: any one other key in {marked[:, 1:].mean():.0%} of runs")

# %% [markdown]
# So a mark is a warning, but a key without a mark may still be wrong. Do not shrink if you want the
# size of the top few keys, or have too few keys to learn a prior from. That is why `"corrected"` is
# the default.
#
# ## Further reading
#
# - Gu, Li, Cheng, Xiong and Cao, "PCKV", USENIX Security 2020.
# - Efron and Morris, "Stein's Paradox in Statistics", *Scientific American*, 1977, on shrinkage.
# - Fieller, "Some Problems in Interval Estimation", *Journal of the Royal Statistical Society B*,
#   1954, on intervals for a ratio.
# - Wu, Cao, Jia and Gong, "Poisoning Attacks to Local Differential Privacy Protocols for Key-Value
#   Data", USENIX Security 2022.
#
# This is the last of the core lessons. The lessons after it are electives. Here are the first two:
#
# - [12. Hashing](12_hashing.ipynb) makes reports short, and has less error than PCKV-UE on long
#   sets. Its first half needs only lesson 4, and its second half needs lesson 7.
# - [13. Gaussian noise](13_gaussian.ipynb) explains $\delta$, and when normal noise is better than
#   Laplace noise. It needs lessons 2 and 5.
