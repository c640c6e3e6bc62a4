# %% [markdown] tags=["slide"]
# # 1. The Laplace mechanism
#
# A statistics office holds the earnings of 61,395 workers. It never shows anyone a row, and
# publishes only totals over thousands of people. Is that safe? We will read one worker's pay from
# two such totals. Then we will find how much noise would have stopped us.

# %% [markdown] tags=["slide"]
# **Time:** 70 minutes, without *Going further*
#
# **You will be able to:**
#
# - carry out a differencing attack;
# - define neighbouring tables, the unit of privacy and sensitivity;
# - release counts, histograms and clipped sums with differential privacy;
# - recognise two small bugs that destroy the guarantee;
# - read and change the code of an explorer.

# %% tags=["setup", "class"]
import numpy as np
import sympy as sp

import pckv_lib as pk
from pckv_lib.classroom.figures import lesson01 as figures
from pckv_lib.theory.symbols import Delta_f, b, epsilon, n, x, y

workers = pk.datasets.workers()
rng = np.random.default_rng(1)
L, U = sp.symbols("L U", real=True)

# %% [markdown] tags=["class"]
# ## Two totals give a worker away
#
# The table is a public, anonymous extract of the U.S. Current Population Survey. We will pretend
# that it is confidential, and that only the office can see rows like these. Earnings are in dollars
# an hour, and education is in years.

# %% tags=["class"]
workers.head(3)

# %% [markdown] tags=["slide", "class"]
# Suppose you know that a certain man is in the office's table of earnings. He is 61, lives in the
# Northeast and has 20 years of education. How many rows fit?

# %% tags=["fragment", "class"]
him = (
    (workers.gender == "male")
    & (workers.age == 61)
    & (workers.region == "Northeast")
    & (workers.education == 20)
)
print(f"Rows that fit: {him.sum()}")

# %% [markdown] tags=["fragment", "class"]
# The office would refuse a question about one person. So we ask two questions about more than sixty
# thousand: the total earnings of everyone, and of everyone who does *not* fit the description.

# %% tags=["fragment", "class"]
everyone, others = workers.earnings, workers.earnings[~him]
print(f"{everyone.sum():,.2f} - {others.sum():,.2f}")
print(f"= {everyone.sum() - others.sum():.2f} dollars an hour")

# %% [markdown] tags=["class"]
# That is his exact pay. This is a **differencing attack**, and it works on other workers too.

# %% tags=["class"]
unique = ~workers.duplicated(["gender", "age", "region", "education"], keep=False)
print(f"Workers identified by these four facts: {unique.sum()}")

# %% [markdown] tags=["slide", "class"]
# Removing names did not help, and allowing only large groups did not help. The attack worked
# because the total with one worker differs visibly from the total without him. That is what we must
# prevent.

# %% [markdown] tags=["slide", "class"]
# ### Two real cases
#
# **Removing names is not enough.** Netflix published the film ratings of about 500,000 subscribers,
# with no names. Narayanan and Shmatikov showed that a little knowledge about a person is enough to
# find their record. They used public ratings on the Internet Movie Database to identify the records
# of known users.

# %% [markdown] tags=["slide", "class"]
# **Publishing only totals is not enough.** Abowd and colleagues rebuilt individual records of the
# 2010 US Census from 34 published sets of tables. A record held a person's census block (a small
# area), sex, age group, race and ethnicity. For 97 million people, the tables alone proved that the
# rebuilt records were right. For 2020, the Census Bureau used differential privacy.

# %% [markdown] tags=["class"]
# Both papers are under *Further reading*. The Census adds a kind of Gaussian noise, which is the
# subject of [lesson 13](13_gaussian.ipynb). We begin with a simpler noise.

# %% [markdown] tags=["class"]
# ## Neighbours, and the promise
#
# In lesson 0 each person randomized their own answer. Here a trusted **curator** holds the true
# table $D$, and randomizes what is published. A randomized algorithm $M$ that does so is called a
# **mechanism**.

# %% [markdown] tags=["definition", "slide", "class"]
# > **Definition (neighbours).** Two tables $D$ and $D'$ are *add/remove neighbours* if one is the
# > other with one person's data added. They are *replace neighbours* if one is the other with one
# > person's data changed.

# %% [markdown] tags=["class"]
# Add/remove hides whether you took part at all. Replace hides what you said, and treats the number
# of people $n$ as public. We use add/remove in this lesson unless we say otherwise.
#
# Whatever differs between neighbours is the **unit of privacy**. Here it is a person, who has one
# row. In a table of monthly payslips, a guarantee for one *row* would hide your pay in March, but
# not your salary. Always ask what the unit is.

# %% [markdown] tags=["definition", "fragment", "class"]
# > **Definition (differential privacy).** A mechanism $M$ is *$\varepsilon$-differentially private*
# > ($\varepsilon$-DP) if, for all neighbours $D$, $D'$ and every set $S$ of outputs,
# > $\Pr[M(D) \in S] \le e^\varepsilon \Pr[M(D') \in S]$.

# %% [markdown] tags=["class"]
# It is lesson 0's promise again. When $\varepsilon$ is small, whatever could happen with your data
# in the table is nearly as likely without it.

# %% [markdown] tags=["class"]
# ## Sensitivity: how much one person can matter
#
# One person changes a count by at most 1. The worker that we attacked changed the total earnings by
# 60.58. To hide any one person, the noise must cover the largest change that one person could
# cause.
#
# In general, a **query** $f$ maps a table to $d$ numbers. (In this lesson and the next, $f$ is a
# query and not a share.)

# %% [markdown] tags=["definition", "slide", "class"]
# > **Definition (sensitivity).** The sensitivity $\Delta f$ of a query $f$ is the largest value of
# > $\|f(D) - f(D')\|_1$ over all neighbours. Here $\|x\|_1 = |x_1| + \dots + |x_d|$ is the *L1
# > norm*.

# %% [markdown] tags=["fragment", "class"]
# That means all *possible* neighbours, and not only those of the table that we hold. A count has
# $\Delta f = 1$. A sum of earnings has no bound at all, since the next person could earn any
# amount.

# %% [markdown] tags=["slide", "class"]
# A sum needs **clipping**: fix bounds $L$ and $U$, and move any value outside them to the nearer
# one. With bounds $-1$ and 10, a new person moves the sum by at most 10. Changing one person's
# value from $-1$ to 10 moves it by 11.

# %% [markdown] tags=["theorem", "fragment", "class"]
# > **Theorem (sensitivity of a clipped sum).** Each person has one value, clipped to $[L, U]$. The
# > sum has sensitivity $\max(|L|, |U|)$ for add/remove neighbours, and $U - L$ for replace
# > neighbours.

# %% [markdown] tags=["proof", "slide", "class"]
# **Idea.** Everyone else's values cancel. The worst person has a value at one end of the range.
#
# **Proof.** Adding or removing a clipped value $x$ moves the sum by $|x|$. Replacing $x$ by another
# clipped value $y$ moves it by $|x - y|$. Both values lie between $L$ and $U$, so
#
# $$
# \begin{aligned}
# |x| &\le \max(|L|, |U|) && (1)\ \text{an end is furthest from 0} \\
# |x - y| &\le U - L && (2)\ \text{the width of the range}
# \end{aligned}
# $$
#
# One of $x = L$ and $x = U$ reaches the first bound. The pair $x = U$, $y = L$ reaches the second.
# So these are the largest changes. ∎

# %% [markdown] tags=["class"]
# The checker proves the same two lines.

# %% tags=["class"]
pk.prove(abs(x) <= sp.Max(abs(L), abs(U)), given=[x >= L, x <= U], name=1)

# %% tags=["class"]
pk.prove(abs(x - y) <= U - L, given=[x >= L, x <= U, y >= L, y <= U], name=2)

# %% [markdown] tags=["class"]
# **Try it.** Claim the bound `U - L` in line (1). The refusal gives a range for which that is
# false. Then put the right bound back.

# %% [markdown] tags=["definition", "slide", "class"]
# ## Noise to match
#
# > **Definition (Laplace mechanism).** Let a query $f$ have sensitivity $\Delta f$. Release $f(D)$
# > with independent noise added to each of its $d$ numbers. The noise has the Laplace density
# > $e^{-|y|/b}/(2b)$ at each real $y$, with **scale** $b = \Delta f/\varepsilon$.

# %% [markdown] tags=["fragment", "class"]
# The library's own function has two lines.

# %% tags=["library", "fragment", "class"]
from pckv_lib.mechanisms.laplace import laplace

# %% [markdown] tags=["class"]
# How many workers earn more than 50 dollars an hour? A count has $\Delta f = 1$. We spend
# $\varepsilon = 0.5$, so $b = 2$. Here are five answers that the curator might give. A real curator
# gives only one: each release spends $\varepsilon$ again, as [lesson 5](05_composition.ipynb)
# proves.

# %% tags=["simulated", "class"]
count = (workers.earnings > 50).sum()
answers = [laplace(count, 0.5, 1, rng) for _ in range(5)]
print(f"true {count}, released", ", ".join(f"{answer:.2f}" for answer in answers))

# %% [markdown] tags=["slide", "class"]
# > **Theorem (Laplace mechanism, cited from lesson 2).** The Laplace mechanism is $\varepsilon$-DP.
# > Its noise, of scale $b$, has mean 0 and variance $2b^2$.
#
# Lesson 2 proves all of this. Today `pk.verify` checks the privacy of one case, from the code: a
# noisy count, against one with a person fewer or a person more.


# %% tags=["fragment", "class"]
def noisy_count(count, epsilon, rng):
    return laplace(count, epsilon, 1, rng)


verdict = pk.verify(
    noisy_count, [count - 1, count, count + 1], neighbours=lambda u, v: abs(u - v) == 1
)
verdict

# %% [markdown] tags=["slide", "class"]
# **Predict.** You double the sensitivity from 2 to 4, and you also double $\varepsilon$ from 0.5
# to 1. Does the noise become wider, become narrower or stay the same?

# %% tags=["fragment", "class"]
figures.noise_density()

# %% [markdown] tags=["slide", "class"]
# <details><summary>Answer</summary>
#
# It stays the same, because only the ratio $\Delta f/\varepsilon$ matters. Doubling $\Delta f$
# alone takes the scale from 4 to 8, and the variance from 32 to 128. Doubling $\varepsilon$ brings
# them back.
#
# ![With Δf and ε doubled, b is still 4.](attachment:answer.png "epsilon=1.0, sensitivity=4")
#
# </details>

# %% [markdown]
# ## How large is the error?
#
# The explorer shades the middle 95% of the noise. To find its width, we need the chance of an error
# larger than some size $t$.

# %% [markdown] tags=["theorem", "slide"]
# > **Theorem (Laplace tails).** Let $Z$ be Laplace noise of scale $b$. For every $t > 0$,
# > $\Pr[|Z| > t] = e^{-t/b}$.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** The chance is the area of the density's two tails, and they are mirror images.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** The noise $Z$ has the density $e^{-|y|/b}/(2b)$, which is the same at $y$ and $-y$. So
# the tail below $-t$ has the same area as the tail above $t$. Doubling that area cancels the 2.
#
# $$
# \begin{aligned}
# \Pr[|Z| > t] &= \textstyle\int_t^\infty e^{-y/b}/b\,dy && (1)\ \text{the tails are equal} \\
# &= e^{-t/b} && (2)\ \text{integrate}
# \end{aligned}
# $$
#
# Line (2) holds because $-e^{-y/b}$ has the derivative $e^{-y/b}/b$, and tends to 0 as $y$ grows. ∎

# %% [markdown] tags=["fragment"]
# This chance is $1/20$ when $t = b \ln 20$. So a 95% error bar is about $\pm 3b$.

# %% [markdown]
# For the checker, we read the density from the code with `pk.law`, and write $b\,\varepsilon$ for
# $\Delta f$.

# %%
density = pk.law(laplace, 0, epsilon, b * epsilon).density(y)
agrees = pk.match(density, sp.exp(-abs(y) / b) / (2 * b), "the density of laplace's noise")
t = sp.Symbol("t", positive=True)
tails = sp.Integral(density, (y, -sp.oo, -t)) + sp.Integral(density, (y, t, sp.oo))
error_beyond_t = (
    pk.Chain(tails, given=agrees)
    .eq(sp.Integral(sp.exp(-y / b) / b, (y, t, sp.oo)), "the tails are equal", name=1)
    .eq(sp.exp(-t / b), "integrate", name=2)
)
error_beyond_t

# %% [markdown]
# ## A histogram costs the same as one count
#
# Now count the workers at each of the $d = 15$ levels of education, from 6 to 20 years. Does that
# need fifteen times the noise? Remove the worker that we attacked, and see how far the whole vector
# moves.


# %%
def histogram(table):
    return np.bincount(table.education, minlength=21)[6:]


print(histogram(workers) - histogram(workers[~him]))

# %% [markdown]
# Each person is in just one bin, so $\Delta f = 1$ for any number of bins. (For replace neighbours
# it is 2: one bin loses a person and another gains one.)

# %%
released = laplace(histogram(workers), 0.5, 1, rng)
print("true    ", *(f"{value:7d}" for value in histogram(workers)[:8]), "...")
print("released", *(f"{value:z7.1f}" for value in released[:8]), "...")

# %% [markdown]
# Nobody has 7 years of education, and that bin gets noise too. It must: if empty bins stayed
# exactly 0, everyone would see when one person joined such a bin. For the same reason, the list of
# bins must be fixed without looking at the data.

# %% [markdown] tags=["slide"]
# **Predict.** We release a histogram of the first $n$ workers' education, with Laplace noise. As
# $n$ goes from 500 to 61,395, does the error in each count grow, shrink or stay the same?

# %% tags=["fragment", "simulated"]
figures.noisy_histogram()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# It stays the same, because $n$ plays no part in the noise. (A run keeps its seed, so the errors do
# not move at all.) But the released counts come closer to the bars: the same noise is a smaller
# share of a larger number.
#
# ![A simulated release for all 61,395 workers.](attachment:answer.png "n=61395")
#
# </details>

# %% [markdown]
# - **Set n to 200 and try several runs.** The large bins keep their shape, and the noise hides the
#   small ones. Small groups lose the most accuracy.
# - **Notice the negative counts.** You may round them up to 0. Working on a released number, with
#   no second look at the table, is **post-processing**. It costs no privacy, as lesson 5 proves.
#   Here it does add bias.

# %% [markdown] tags=["slide"]
# ## Sums: clipping bias against noise
#
# To release total earnings we clip to $[0, U]$, so that $\Delta f = U$. A low $U$ cuts off real
# earnings and makes the total too small: that is **bias**. A high $U$ needs more noise. The mean
# squared error is the bias squared plus the noise's variance, $2b^2$ with $b = U/\varepsilon$. We
# call its square root the total error:
#
# $$
# \sqrt{\text{bias}^2 + 2\,(U/\varepsilon)^2}.
# $$

# %% [markdown] tags=["slide"]
# **Predict.** The star marks the clipping bound with the least error, for 1,000 workers at
# $\varepsilon = 0.5$. You lower $\varepsilon$ to 0.1. Does the best bound go up, go down or stay?

# %% tags=["fragment"]
figures.clipping()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# It goes down, from 49 to 43. Each dollar of $U$ now brings five times as much noise, so it is
# better to accept more bias. A larger $\varepsilon$ or $n$ makes the noise matter less, and the
# best bound goes up.
#
# ![At ε = 0.1, the least error is at U = 43.](attachment:answer.png "epsilon=0.1")
#
# </details>

# %% [markdown]
# **Try it.** Everyone in this table earns under 80 dollars an hour, so $U = 80$ has no bias. Lower
# U from there. The error first falls with the noise, and then rises quickly with the bias. The best
# bound clips a few people on purpose.
#
# This picture was drawn from the true data. A curator must not choose $U$ in that way. If $U$ is
# the table's largest value, for example, then one person's pay sets the size of the noise. Take the
# bounds from public knowledge, such as last year's survey.

# %% [markdown] tags=["slide", "class"]
# ## The attack, again
#
# The office now clips earnings to $[0, 80]$ and spends $\varepsilon = 0.5$ on each total. We
# simulate our attack five times: the total of everyone, minus the total without one worker.

# %% tags=["fragment", "simulated", "class"]
with_him, without_him = everyone.clip(0, 80).sum(), others.clip(0, 80).sum()
print(f"true  {with_him:,.0f}")
for _ in range(5):
    first, second = laplace(with_him, 0.5, 80, rng), laplace(without_him, 0.5, 80, rng)
    print(f"total {first:,.0f}, guess at his pay {first - second:z7.2f}")

# %% [markdown] tags=["fragment", "class"]
# A typical total is wrong by less than 0.02%, and the attack is useless. Each total has scale
# $b = 160$, and their variances add to $4b^2$. The square root of a variance is a **standard
# error**. Here it is $2b = 320$ dollars, for a pay of 60.58. A guess may be close by luck, but the
# attacker cannot tell when it is.

# %% [markdown]
# ## Draw it yourself
#
# An explorer is a few lines of matplotlib. This one repeats the attack 2,000 times, and draws the
# guesses. `scene` makes the axes. `draw` plots one frame, and returns its caption. `pk.Explorer`
# makes a slider for each argument of `draw`, from the values that you list.


# %% tags=["simulated"]
def scene(fig):  # runs once
    ax = fig.subplots()
    ax.set(xlim=(-500, 600), xlabel="guess at his pay (dollars an hour)", ylabel="attacks")
    ax.axvline(with_him - without_him, color="black", linestyle=":", label="his true pay")

    def draw(epsilon):  # runs at each move of the slider
        rng = np.random.default_rng(1)
        first = laplace(np.full(2000, with_him), epsilon, 80, rng)
        second = laplace(np.full(2000, without_him), epsilon, 80, rng)
        ax.hist(first - second, np.arange(-500, 601, 20), histtype="step", color="indigo")
        return f"The guesses have a standard error of {np.std(first - second):.0f} dollars."

    return draw


pk.Explorer(scene, alt="Guesses scatter round his true pay.", epsilon=[0.25, 0.5, 1, 2, 5, 10])

# %% [markdown]
# **Try it.** Move the slider to 10, where the attack begins to work again. Then add 50 to the list
# of budgets, and run the cell.
#
# Next, make a second slider. Write `def draw(epsilon, top)`, put `top` in place of both 80s, and
# add `top=[80, 200, 1000]` to the last line. What does a needlessly high clipping bound do?

# %% [markdown] tags=["slide"]
# ## Break it
#
# ### The scale upside down
#
# It is easy to write $\varepsilon/\Delta f$ for $\Delta f/\varepsilon$. The code runs, the answers
# change each time, and a test with $\varepsilon = \Delta f = 1$ even passes. We attack two such
# totals, with $\Delta f = 80$ and $\varepsilon = 0.5$. The worker's true pay is 60.58.


# %% tags=["fragment", "simulated"]
def upside_down(total, epsilon, rng):
    return total + rng.laplace(0, epsilon / 80)


first, second = upside_down(with_him, 0.5, rng), upside_down(without_him, 0.5, rng)
print(f"guess at his pay {first - second:.2f}")

# %% [markdown] tags=["slide"]
# With the scale upside down, we have his pay to within a few cents. Solve
# $b = \Delta f/\varepsilon$ for the budget: Laplace noise of scale $b$ spends $\Delta f/b$. So what
# did the office really spend?

# %% tags=["fragment"]
pk.Chain(Delta_f / b, given=sp.Eq(b, epsilon / Delta_f)).eq(Delta_f**2 / epsilon)

# %% [markdown] tags=["fragment"]
# The office used $b = 0.5/80$. So it spent $80/b = 12{,}800$, where it promised 0.5. `pk.verify`
# finds the same number from the code alone, for two totals that differ by 80.

# %%
print(f"true cost: {pk.verify(upside_down, [0, 80]).cost(0.5):,.0f}")

# %% [markdown]
# One simple test catches this bug: *a smaller $\varepsilon$ must give more noise.*
#
# **Try it.** Make the same mistake in `laplace`. Run that cell, and then the cell with `verdict`.
# What does `pk.verify` say now? Then put the scale back, and run both cells again.

# %% [markdown]
# ### One seed for every query
#
# The library's `pk.Laplace` is our `laplace`, with checks on its arguments.

# %%
office = pk.Laplace(epsilon=0.5, sensitivity=80)
office

# %% [markdown] tags=["slide"]
# This time the scale is right. But a programmer wants results that can be repeated, and passes the
# same seed to each release. We attack the totals with and without one worker, whose true pay is
# 60.58.

# %% tags=["fragment", "simulated"]
first, second = office.release(with_him, rng=42), office.release(without_him, rng=42)
print(f"noise {first - with_him:.2f} and {second - without_him:.2f}")
print(f"guess at his pay {first - second:.2f}")

# %% [markdown] tags=["fragment"]
# Each answer is properly noisy, but it is the *same* noise, and it cancels. The attacker did not
# even need to know the seed. The lessons use seeds only so that your numbers match the text. A real
# release needs fresh, secret randomness every time.

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise"]
# ### Exercise 1.1 (derive): Two sensitivities
#
# Values are clipped to $[L, U]$, with $0 \le L < U$. Give each sensitivity as a formula in the
# symbols `L`, `U`, `r` and `n`.
#
# 1. The sum of a table of payslips in which one person has up to $r$ rows. Neighbours add or remove
#    one *person*.
# 2. The mean of a table of exactly $n$ people with one row each. Neighbours *replace* one person.
#
# <details><summary>Hint</summary>
#
# Invent the most extreme person you can. In the second case, swap them for the opposite extreme.
#
# </details>

# %% tags=["answer"]
r = sp.Symbol("r", integer=True, positive=True)
### BEGIN SOLUTION
of_the_sum = r * U
of_the_mean = (U - L) / n
### END SOLUTION

# %% tags=["check"]
pk.check("1.1", of_the_sum, of_the_mean)

# %% [markdown] tags=["solution"]
# **Solution.** The worst person brings $r$ payslips of $U$ each, and removing them takes all of
# $rU$ away. Replacing a value moves a sum by at most $U - L$, and the mean divides that by $n$,
# which is the same in both tables.

# %% [markdown] tags=["exercise"]
# ### Exercise 1.2 (build): A private sum
#
# Write `private_sum`. It clips the array `values` to the range from `low` to `high`, either of
# which may be negative, and returns `size` independent releases of the sum. Each must be
# $\varepsilon$-DP for add/remove neighbours, with no more Laplace noise than that needs.
# `values` may be empty.
#
# <details><summary>Hint</summary>
#
# Use `np.clip` and `rng.laplace(0, scale, size)`. Which single person moves the sum the most when
# the range is $[-8, 2]$?
#
# </details>


# %% tags=["answer"]
def private_sum(values, low, high, epsilon, size, rng):
    ### BEGIN SOLUTION
    sensitivity = max(abs(low), abs(high))
    total = np.clip(values, low, high).sum()
    return total + rng.laplace(0, sensitivity / epsilon, size)
    ### END SOLUTION


# %% tags=["check"]
pk.check("1.2", private_sum)

# %% [markdown] tags=["solution"]
# **Solution.** Clip each value, not the total. One person then adds at most the larger of
# $|\text{low}|$ and $|\text{high}|$. The width of the range is the sensitivity for replace
# neighbours: it wastes accuracy on $[-8, 2]$, and it leaks on $[6, 10]$.

# %% [markdown] tags=["exercise"]
# ### Exercise 1.3 (find the mistake): Two bugs in a histogram
#
# This function should return `size` independent $\varepsilon$-DP releases, one in each row, of how
# often each of $0, \dots, d-1$ occurs in `values`. Neighbours add or remove one value. Write a
# version without its two bugs. Return the noisy counts as they are, even if fractional or negative.
# `values` may be empty.
#
# ```python
# def private_histogram(values, d, epsilon, size, rng):
#     counts = np.bincount(values, minlength=d)
#     noise = rng.laplace(0, epsilon, (size, d))
#     return np.where(counts > 0, counts + noise, 0)
# ```
#
# <details><summary>Hint</summary>
#
# What happens to the noise as $\varepsilon$ shrinks? And what does an exact 0 tell an attacker?
#
# </details>


# %% tags=["answer"]
def private_histogram(values, d, epsilon, size, rng):
    ### BEGIN SOLUTION
    counts = np.bincount(values, minlength=d)
    return counts + rng.laplace(0, 1 / epsilon, (size, d))
    ### END SOLUTION


# %% tags=["check"]
pk.check("1.3", private_histogram)

# %% [markdown] tags=["solution"]
# **Solution.** The scale was upside down: with $\Delta f = 1$ it is $1/\varepsilon$. And empty bins
# stayed 0, so "this bin is not 0" had probability 0 without its first member and 1 with them. No
# factor $e^\varepsilon$ is large enough for that.

# %% [markdown] tags=["exercise"]
# ### Exercise 1.4 (find the mistake): Different scales, same seed
#
# A server makes every release with `pk.Laplace(...).release(answer, rng=secret_seed)`. Its owner
# says that the noise cannot cancel, because different queries have different scales.
#
# You ask for the number of workers older than 200, and get `noisy_count`, made with scale
# `b_count`. You ask for one worker's pay, and get `noisy_pay`, made with scale `b_pay`. Prove the
# owner wrong: return the exact pay.
#
# <details><summary>Hint</summary>
#
# You know the true answer to the first question. To draw noise of scale $b$, numpy draws noise of
# scale 1 and multiplies it by $b$.
#
# </details>


# %% tags=["answer"]
def recover(noisy_count, b_count, noisy_pay, b_pay):
    ### BEGIN SOLUTION
    unit_noise = noisy_count / b_count
    return noisy_pay - b_pay * unit_noise
    ### END SOLUTION


# %% tags=["check"]
pk.check("1.4", recover)

# %% [markdown] tags=["solution"]
# **Solution.** Nobody is older than 200, so the first answer is pure noise. Dividing by its scale
# gives the one draw that the server uses for everything. Rescale it and subtract it. Keeping the
# seed secret was no help, because the noise was not independent.

# %% [markdown] tags=["exercise"]
# ### Exercise 1.5 (design): Choose a bound
#
# A firm of 500 people will release its total earnings, clipped to $[0, U]$, with Laplace noise. It
# may not tune $U$ on its own payroll, so it uses a public sample, `workers.earnings[:500]`.
# Choose a bound, and a budget of at most 0.5, that make the root mean square error on the sample
# at most 1.6% of the true, unclipped total.
#
# <details><summary>Hint</summary>
#
# For each bound in a range, compute the bias and the noise's variance, and combine them. Or set the
# clipping explorer to 500 workers.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
public, budget = workers.earnings[:500], 0.5
squared_error = {
    top: (public.sum() - public.clip(0, top).sum()) ** 2 + 2 * (top / budget) ** 2
    for top in range(5, 100)
}
bound = min(squared_error, key=squared_error.get)
### END SOLUTION

# %% tags=["check"]
pk.check("1.5", bound, budget)

# %% [markdown] tags=["solution"]
# **Solution.** Spend the whole budget, since noise only hurts, and search over $U$. Bounds from
# about 45 to 55 meet the goal. Below them the bias is too large, and above them the noise.

# %% [markdown] tags=["question"]
# ### Question 1.A (pen and paper, 6 marks)
#
# A shop clips each customer's balance to $[-30, 20]$, and releases the sum with Laplace noise at
# $\varepsilon = 0.25$.
#
# 1. Give the sensitivity and the scale, for add/remove neighbours and for replace neighbours.
#    (2 marks)
# 2. For add/remove, find the $t$ that the error exceeds in size with probability 1%. (2 marks)
# 3. A colleague says: "No balance in our table is outside $[-5, 5]$, so $\Delta f = 5$." What is
#    wrong? What would their noise really spend, for add/remove? (2 marks)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. Add/remove: $\Delta f = 30$ and $b = 120$ (1 mark). Replace: $\Delta f = 50$ and $b = 200$
#    (1 mark).
# 2. We need $e^{-t/b} = 0.01$ (1 mark). So $t = 120 \ln 100 \approx 553$ (1 mark).
# 3. Sensitivity is over all possible neighbours, and a new customer may have $-30$ (1 mark). Their
#    scale is $5/0.25 = 20$, which spends $30/20 = 1.5$ (1 mark).

# %% [markdown] tags=["question"]
# ### Question 1.B (pen and paper, 6 marks)
#
# Each person has one score, a whole number from 1 to 10. The query $f$ returns nine counts: how
# many scores are at most 1, at most 2, and so on up to 9. Neighbours add or remove one person.
#
# 1. Prove that $\Delta f = 9$. (3 marks)
# 2. Take $\varepsilon = 1$. Find the variance of each count, when $f$ is released by the Laplace
#    mechanism. (1 mark)
# 3. Instead, release the histogram of the scores, and add up its noisy bins. Find the largest
#    variance among the nine counts. (2 marks)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. One person changes each of the nine counts by at most 1 (1 mark), so the L1 norm of the change
#    is at most 9 (1 mark). A person with the score 1 changes all nine, so the bound is reached
#    (1 mark).
# 2. $b = 9$, so the variance is $2b^2 = 162$ (1 mark).
# 3. The histogram has $\Delta f = 1$, so each bin has variance 2 (1 mark). The last count adds nine
#    independent bins, and has variance 18 (1 mark).

# %% [markdown] tags=["slide", "class"]
# ## Summary
#
# - Exact totals leak, because two of them can differ by one person.
# - Differential privacy compares neighbouring tables. Say which neighbours, and which unit.
# - Sensitivity is the most that one unit could ever move the answer: 1 for a count or a whole
#   histogram, and whatever clipping allows for a sum.
# - Add fresh, independent Laplace noise of scale $\Delta f/\varepsilon$. It does not grow with $n$.

# %% [markdown]
# ## Going further
#
# ### The tails, by simulation

# %% [markdown]
# Here is a numerical check on 100,000 releases of our count. Its noise has scale $b = 2$.

# %% tags=["simulated"]
errors = laplace(np.full(100_000, count), 0.5, 1, rng) - count
print(f"mean error {errors.mean():z.2f}, variance {errors.var():.2f} (theory: 0 and 8)")
figures.tail_check(errors, b=2)

# %% [markdown]
# The simulated shares lie on the theorem's line, $e^{-t/b}$.

# %% [markdown]
# ## Further reading
#
# - C. Dwork, F. McSherry, K. Nissim and A. Smith, "Calibrating Noise to Sensitivity in Private Data
#   Analysis", TCC 2006: the definition and the mechanism.
# - I. Dinur and K. Nissim, "Revealing Information While Preserving Privacy", PODS 2003: with enough
#   accurate totals, an attacker can rebuild almost a whole table.
# - A. Narayanan and V. Shmatikov, "Robust De-anonymization of Large Datasets (How to Break
#   Anonymity of the Netflix Prize Dataset)", arXiv cs/0610105.
# - J. Abowd and others, "The 2010 Census Confidentiality Protections Failed, Here's How and Why",
#   arXiv 2312.11283. For a critical view of the Bureau's earlier attack, see "A Note on the
#   Misinterpretation of the US Census Re-identification Attack", arXiv 2202.04872.
#
# Next: [2. The Laplace proof](02_laplace_proof.ipynb)
