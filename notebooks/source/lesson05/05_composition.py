# %% [markdown] tags=["slide"]
# # 5. Composition
#
# Nobody asks only one question. A statistics office publishes thousands of tables, and a phone
# reports every day. If each release is private, what can someone learn from all of them together?

# %% [markdown] tags=["slide"]
# **Time:** 75 minutes
#
# **You will be able to:**
#
# - run an averaging attack, and prove the sequential composition theorem that explains it;
# - use post-processing, parallel composition and group privacy, and state their conditions;
# - keep a privacy budget;
# - explain the $\delta$ in $(\varepsilon, \delta)$-DP, and how it helps over many releases.

# %% tags=["setup", "class"]
import numpy as np
import sympy as sp
from IPython.display import display
from scipy.optimize import brentq
from scipy.stats import binom
from sympy import Eq, Max, Product, Sum, exp, log

import pckv_lib as pk
from pckv_lib.classroom.figures import lesson05 as figures
from pckv_lib.theory import rules
from pckv_lib.theory.symbols import Delta_f, delta, epsilon, epsilon_1, epsilon_2, i, k

# %% [markdown] tags=["slide", "class"]
# ## Just ask again
#
# A curator tells anyone how many workers earn over 30 dollars an hour, with fresh Laplace noise at
# $\varepsilon = 0.5$ each time.
#
# An attacker knows everyone except one *target*. Subtracting the known part leaves the target's
# secret (1 for a high earner, otherwise 0) plus noise. The attacker asks $k$ times, and guesses 1
# if the average is above 1/2.

# %% tags=["fragment", "class", "simulated"]
workers = pk.datasets.workers()
high = (workers.earnings > 30).to_numpy()
target = high.argmax()  # the first high earner, so the secret is 1
known = np.delete(high, target).sum()

rng = np.random.default_rng(5)
curator = pk.Laplace(epsilon=0.5)
for times in (1, 10, 100, 1000):
    answers = curator.release(np.full((2000, times), high.sum()), rng)  # 2,000 attacks
    right = np.mean(answers.mean(axis=1) - known > 0.5)
    print(f"k = {times:4}: right in {right:.0%} of attacks")

# %% [markdown] tags=["class"]
# Every single answer was private, but together they reveal the secret. The truth is the same each
# time, and the noise is not. In the explorer, move $k$ and watch six attackers' averages approach
# the secret. (The vertical scale is logarithmic beyond ±1.)

# %% [markdown] tags=["slide", "class"]
# **Predict.** An attacker averages 100 answers, each with noise for $\varepsilon = 0.5$. The
# curator now adds ten times as much noise, with $\varepsilon = 0.05$. How many answers give the
# same chance of a right guess?

# %% tags=["fragment", "class", "simulated"]
figures.averaging_attack()

# %% [markdown] tags=["slide", "class"]
# <details><summary>Answer</summary>
#
# 10,000. Averaging $k$ answers divides the standard error by $\sqrt k$, so ten times the noise
# needs a hundred times the answers. No amount of noise protects against unlimited questions. We
# must count what all the answers cost together.
#
# ![Simulated attacks succeed again.](attachment:answer.png "epsilon=0.05, k=10000")
#
# </details>

# %% [markdown] tags=["slide"]
# ## Sequential composition
#
# Start with the smallest case. One user answers the same yes-or-no question twice, by the library's
# randomized response from lesson 0. The table shows their two answers when the truth is 1, "yes".

# %% tags=["library"]
from pckv_lib.mechanisms.grr import randomized_response


# %% tags=["fragment"]
def twice(truth, epsilon, rng):
    return [randomized_response(truth, epsilon, rng) for _ in range(2)]


from_yes, from_no = pk.law(twice, 1, epsilon), pk.law(twice, 0, epsilon)
from_yes

# %% [markdown] tags=["slide"]
# One user gives two randomized responses. Each is true with probability
# $p = e^\varepsilon/(e^\varepsilon + 1)$, and false with $q = 1 - p$. The report "yes, yes" has
# probability $p^2$ from a true "yes", and $q^2$ from a true "no". So it is
# $(p/q)^2 = e^{2\varepsilon}$ times as likely from a "yes".

# %% tags=["fragment"]
ratio = from_yes[1, 1] / from_no[1, 1]  # 1 means "yes"
pk.match(ratio, exp(2 * epsilon), "the ratio for two answers of yes")

# %% [markdown] tags=["fragment"]
# Two answers cost $2\varepsilon$. Budgets add in this way for any mechanisms, local or central.

# %% [markdown] tags=["theorem", "slide"]
# > **Theorem (sequential composition).** Let $M_1$ be $\varepsilon_1$-DP and $M_2$ be
# > $\varepsilon_2$-DP, for the same kind of neighbours. $M_2$ may be chosen after seeing the answer
# > of $M_1$. If each draws its own independent noise, then releasing both answers is
# > $(\varepsilon_1 + \varepsilon_2)$-DP.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** The probability of two answers is a product, and each factor has its own bound.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** Fix neighbours $D, D'$ and two answers $y_1, y_2$. Under $D$, let $P_1$ be the
# probability of $y_1$, and $P_2$ that of $y_2$ *given that the first answer was* $y_1$. The pair
# has probability $P_1 P_2$. Write $Q_1$ and $Q_2$ for the same under $D'$.
#
# $$
# \begin{aligned}
# P_1 P_2 &\le e^{\varepsilon_1} Q_1 P_2 && (1)\ \text{the first is private} \\
# &\le e^{\varepsilon_1} Q_1\,e^{\varepsilon_2} Q_2 && (2)\ \text{the second is private} \\
# &= e^{\varepsilon_1 + \varepsilon_2} Q_1 Q_2 && (3)\ \text{exponents add}
# \end{aligned}
# $$
#
# Now sum over any set of pairs. For continuous noise, read "density" for "probability", and
# integrate. ∎

# %%
P1, Q1, P2, Q2 = sp.symbols("P_1 Q_1 P_2 Q_2", nonnegative=True)
first = sp.Le(P1, exp(epsilon_1) * Q1)  # the same as writing <=
second = sp.Le(P2, exp(epsilon_2) * Q2)
(
    pk.Chain(P1 * P2, given=[first, second])
    .le(exp(epsilon_1) * Q1 * P2, "the first is private", name=1)
    .le(exp(epsilon_1) * Q1 * exp(epsilon_2) * Q2, "the second is private", name=2)
    .eq(exp(epsilon_1 + epsilon_2) * Q1 * Q2, "exponents add", name=3)
)

# %% [markdown]
# Line (2) needs fresh noise: $M_2$ must still be private for someone who has seen $y_1$. Remove
# `second` from `given`, and that line is refused.
#
# The same holds for $k$ releases with budgets fixed in advance, as *Going further* proves. This is
# why $\varepsilon$ is called a *budget*. The attacker's 100 answers cost the target
# $k\varepsilon = 50$, which is almost no protection.

# %% [markdown] tags=["theorem", "slide"]
# ## Post-processing is free
#
# > **Theorem (post-processing).** Anything computed from the output of an $\varepsilon$-DP
# > mechanism, without another look at the data, is $\varepsilon$-DP. The computation may be random.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** The computation treats an answer in the same way, whichever table it came from.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** Let answer $i$ have probability $P_i$ under $D$, and $Q_i$ under its neighbour $D'$.
# Let $T_i$ be the chance that the computation turns answer $i$ into a result in a given set. It is
# the same for both tables. So that set has probability $\sum_i T_i P_i$ under $D$, and
# $\sum_i T_i Q_i$ under $D'$.
#
# $$
# \begin{aligned}
# T_i P_i &\le e^\varepsilon T_i Q_i && (1)\ \text{the answer is private} \\
# \textstyle\sum_i T_i P_i &\le e^\varepsilon \textstyle\sum_i T_i Q_i && (2)\ \text{add them up}
# \end{aligned}
# $$
#
# For continuous answers, the sum becomes an integral. ∎

# %%
P, Q, T = (sp.IndexedBase(name, nonnegative=True) for name in "PQT")
outputs = (i, 1, sp.Symbol("N", integer=True, positive=True))  # there are N possible answers
private = P[i] <= exp(epsilon) * Q[i]
weighted = pk.prove(T[i] * P[i] <= exp(epsilon) * T[i] * Q[i], given=private, name=1)
added = rules.sum_pointwise(weighted, outputs)
on_D, on_other = Sum(T[i] * P[i], outputs), Sum(T[i] * Q[i], outputs)
pk.Chain(on_D).le(exp(epsilon) * on_other, "add them up", using=added, name=2)

# %% [markdown]
# So it costs nothing to round, clip or plot a noisy answer, or to run the estimators of lessons 3
# and 4. The attacker's averaging cost nothing either: the leak was already in the answers.
# Repeating a published answer is also free. A curator who *stores* the first answer, and gives it
# to everyone, stops our attacker.
#
# ## Parallel composition
#
# Suppose that we count the workers in each of four regions. Must we pay four times? Each person
# lives in one region, so they can affect only one of the answers.

# %% [markdown] tags=["theorem", "slide"]
# > **Theorem (parallel composition).** Split the table into disjoint parts, by a fixed rule that
# > looks at each person's own record. Run an $\varepsilon_i$-DP mechanism on part $i$, with
# > independent noise. Under **add/remove** neighbours, the whole release is
# > $(\max_i \varepsilon_i)$-DP.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** Only one part changes, so only one factor of the probability changes.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** Neighbours $D$ and $D'$ differ in one person, who is in one part: call it part 1. Let
# its answer have probability $P_1$ under $D$ and $Q_1$ under $D'$. Let $P_2$ and $Q_2$ be the same
# for all the other answers together. The other parts are the same in both tables, so $P_2 = Q_2$.
#
# $$
# \begin{aligned}
# P_1 P_2 &= P_1 Q_2 && (1)\ \text{the rest is unchanged} \\
# &\le e^{\varepsilon_1} Q_1 Q_2 && (2)\ \text{part 1 is private} \\
# &\le e^{\max_i \varepsilon_i} Q_1 Q_2 && (3)\ \text{it could be any part}
# \end{aligned}
# $$
#
# Sum or integrate over any set of outputs. ∎

# %%
pay_once = exp(Max(epsilon_1, epsilon_2)) * Q1 * Q2
(
    pk.Chain(P1 * P2, given=[first, Eq(P2, Q2)])
    .eq(P1 * Q2, "the rest is unchanged", name=1)
    .le(exp(epsilon_1) * Q1 * Q2, "part 1 is private", name=2)
    .le(pay_once, "it could be any part", name=3)
)

# %% [markdown]
# Under **replace** neighbours, one worker can move from the South to the West. Then two counts
# change, and line (1) is false. If each count has the budget $\varepsilon$, the cost is
# $2\varepsilon$. So name your neighbours before you use parallel composition. Also, the parts must
# be disjoint in *people*, not only in rows. Someone with jobs in two regions pays twice.

# %% [markdown] tags=["theorem", "slide"]
# ## Groups
#
# > **Theorem (group privacy).** An $\varepsilon$-DP mechanism is $k\varepsilon$-DP for tables that
# > differ in $k$ people.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** Change one person at a time.
#
# **Proof.** By induction. The case $k = 1$ is the definition. Let a set of outputs have probability
# $P_1$ at the start, $Q_1$ after $k$ changes, and $R$ after one more.
#
# $$
# \begin{aligned}
# P_1 &\le e^{k\varepsilon} Q_1 && (1)\ \text{the induction hypothesis} \\
# &\le e^{(k + 1)\varepsilon} R && (2)\ \text{one more person}
# \end{aligned}
# $$
#
# That is the claim for $k + 1$ people. ∎

# %%
R = sp.Symbol("R", nonnegative=True)
k_budgets = sp.Le(P1, exp(k * epsilon) * Q1)
(
    pk.Chain(P1, given=[k_budgets, sp.Le(Q1, exp(epsilon) * R)])
    .le(exp(k * epsilon) * Q1, "the induction hypothesis", name=1)
    .le(exp((k + 1) * epsilon) * R, "one more person", name=2)
)

# %% [markdown]
# A secret shared by a household of four is protected only at $4\varepsilon$. The guarantee is weak
# for large groups, and it must be: we want to learn facts about large groups.
#
# ## Keeping a budget
#
# Let us publish the mean hourly earnings in each region, clipped at 60 dollars. Our total is
# $\varepsilon = 1$, under add/remove neighbours. `pk.Budget` keeps the account: `spend` records a
# cost, and passes it on to the mechanism.

# %%
budget = pk.Budget(1.0)
by_region = workers.earnings.clip(0, 60).groupby(workers.region)
counts = pk.Laplace(budget.spend(0.3)).release(by_region.size(), rng)
sums = pk.Laplace(budget.spend(0.5), sensitivity=60).release(by_region.sum(), rng)
for region, mean in zip(by_region.groups, sums / counts, strict=True):
    print(f"{region:10}{mean:.2f} dollars an hour")
budget

# %% [markdown]
# We used three theorems. By parallel composition, the four counts cost 0.3 in all, and the four
# sums 0.5. Counts and sums concern the same people, so they add up to 0.8. Dividing one by the
# other is post-processing. (The list of regions is public.) Now ask for more than is left:

# %%
try:
    budget.spend(0.3)
except ValueError as error:
    print(error)

# %% [markdown] tags=["slide"]
# ## Many releases
#
# Adding budgets is exact for the worst case. But how likely is the worst case? Let one user answer
# the same yes-or-no question $k = 100$ times by randomized response, at $\varepsilon = 0.1$ each.
# Let $D$ hold their true answer, and $D'$ the opposite. The **privacy loss** of the answers $y$
# that they send is
#
# $$
# L = \ln \frac{\Pr[M(D) = y]}{\Pr[M(D') = y]}.
# $$
#
# It measures the evidence that an observer gains. Each true answer multiplies the ratio by
# $p/q = e^\varepsilon$, and so adds $\varepsilon$ to $L$. Each lie subtracts $\varepsilon$. So $L$
# can reach $k\varepsilon = 10$.

# %% [markdown] tags=["slide"]
# Here are the losses of 10,000 simulated users, who each give 100 randomized responses at
# $\varepsilon = 0.1$. The vertical lines are three totals for the budget, which we explain soon.

# %% tags=["fragment", "simulated"]
asked = 100
sent = pk.GRR(0.1, d=2).perturb(np.ones(10_000 * asked), rng).reshape(10_000, asked)
losses = 0.1 * (2 * sent.sum(axis=1) - asked)
print(f"mean loss {losses.mean():.1f}, standard deviation {losses.std():.1f}")
figures.privacy_loss(losses, epsilon=0.1, k=asked, delta=1e-5)

# %% [markdown] tags=["slide"]
# After 100 answers at $\varepsilon = 0.1$, the loss has a mean of only 0.5 and a standard deviation
# of 1, because most of its steps cancel. To reach 10, the user must tell the truth all 100 times,
# with a coin that is almost fair. If we may ignore such rare events, we can claim a much smaller
# total, which we call $\varepsilon'$.

# %% [markdown]
# ### Make a picture of your own
#
# With $j$ lies among $k$ answers, the loss is $(k - 2j)\varepsilon$, and $j$ is binomial. This
# explorer draws the loss as a share of its worst case, $k\varepsilon$. `scene` runs once, to make
# the axes. `draw` runs at each move of a slider.


# %%
def scene(fig):
    ax = fig.subplots()
    ax.set(xlim=(-1.1, 1.1), ylim=(0, 0.7), xlabel="loss L / kε", ylabel="probability")

    def draw(epsilon, k):
        lies = np.arange(k + 1)
        chances = binom.pmf(lies, k, 1 / (np.exp(epsilon) + 1))
        ax.plot((k - 2 * lies) / k, chances, "o", color="C0")
        return f"The worst case, with no lies, has probability {chances[0]:.2g}."

    return draw


alt = "The loss gathers far below its worst case as the answers grow in number."
pk.Explorer(scene, alt=alt, epsilon=[0.1, 0.3, 1], k=[2, 5, 10, 30, 100]).set(k=10)

# %% [markdown]
# **Try it.** Raise $k$, and watch the worst case become impossible in practice. Then change the
# picture: add `ax.axvline(np.tanh(epsilon / 2), color="C1")` to `draw`, and run the cell again.
# That line is the mean of $L/(k\varepsilon)$. Do the dots gather round it?
#
# ## A little slack

# %% [markdown] tags=["definition", "slide"]
# > **Definition (approximate differential privacy).** $M$ is $(\varepsilon', \delta)$-DP if, for
# > all neighbours $D, D'$ and every set $S$ of outputs,
# >
# > $\displaystyle \Pr[M(D) \in S] \le e^{\varepsilon'} \Pr[M(D') \in S] + \delta$.
#
# The **slack** $\delta$ is an amount of probability that the ratio bound need not cover. With
# $\delta = 0$ we have the old definition, called *pure* DP.

# %% [markdown]
# How much slack does a given $\varepsilon'$ need? Each output $y$ has an *allowance*,
# $e^{\varepsilon'}\Pr[M(D') = y]$. The worst set $S$ holds every output whose probability under $D$
# exceeds its allowance. So $\delta$ is the sum of those excesses, for the worst neighbours.
#
# Nothing limits how bad the uncovered part is. Publishing each person's whole record with
# probability $\delta$ is $(0, \delta)$-DP, and exposes about $n\delta$ of the $n$ people. So choose
# $\delta$ far below $1/n$. We use $10^{-5}$ as an example, but for our 61,395 workers it would be
# too large.

# %% [markdown] tags=["slide"]
# Take any $k$ releases that are each $\varepsilon$-DP, even if each is chosen after seeing the
# earlier ones. Together they are $(\varepsilon', \delta)$-DP, for each of three totals.
#
# - **Basic** composition adds the budgets: $\varepsilon' = k\varepsilon$, with no slack.
# - **Optimal** composition is the least $\varepsilon'$ that holds for $k$ randomized responses. No
#   other mechanisms cost more.
# - **Advanced** composition is a simple upper bound on the optimal total:
#
# $$
# \varepsilon' = \varepsilon\sqrt{2k\ln(1/\delta)} + k\varepsilon(e^\varepsilon - 1).
# $$

# %% [markdown] tags=["slide"]
# Why is randomized response the worst case? Take any $\varepsilon$-DP mechanism, and two
# neighbours. We can imitate it by one randomized response to the question "which table?", followed
# by post-processing. So $k$ releases reveal no more than $k$ randomized responses do.
#
# Their loss is a sum of $k$ independent steps of $\pm\varepsilon$. Its mean is at most
# $k\varepsilon(e^\varepsilon - 1)$, and its spread grows only like $\varepsilon\sqrt k$. These are
# the two terms of advanced composition.

# %% [markdown]
# *Going further* proves both theorems, also for unequal budgets. `pk.compose` gives the three
# totals. For 100 releases at $\varepsilon = 0.1$ and $\delta = 10^{-5}$, they are:

# %%
for method in ("basic", "advanced", "optimal"):
    print(f"{method:9}{pk.compose(0.1, 100, delta=1e-5, method=method):6.2f}")

# %% [markdown] tags=["slide"]
# **Predict.** At $\varepsilon = 0.1$ and $\delta = 10^{-5}$, advanced composition is worse than
# basic for $k = 20$, and better for $k = 50$. At $\varepsilon = 1$, how many releases does it need
# to be better?

# %% tags=["fragment"]
figures.three_bounds()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# It is never better. Once $\varepsilon$ is above $\ln 2 \approx 0.69$, we have
# $e^\varepsilon - 1 > 1$, so its second term alone exceeds $k\varepsilon$. All three totals are
# valid, so you may quote the smallest.
#
# ![At ε = 1, advanced stays above basic.](attachment:answer.png "epsilon=1")
#
# </details>

# %% [markdown]
# Return to $\varepsilon = 0.1$ and $k = 100$, and move $\delta$ from $10^{-3}$ to $10^{-12}$. That
# only a little more than doubles the optimal total, so a very small $\delta$ is cheap.
#
# Slack helps with *many small* releases. For two or three it gains almost nothing, and lessons 6 to
# 11 use pure $\varepsilon$. The elective [13. Gaussian noise](13_gaussian.ipynb) studies $\delta$
# in full.

# %% [markdown] tags=["slide"]
# ## Break it: one seed for everything
#
# Here are two releases with the same seed, at a very small $\varepsilon = 0.01$: the number of high
# earners with and without the target.

# %% tags=["fragment", "simulated"]
cautious = pk.Laplace(epsilon=0.01)
y1 = cautious.release(high.sum(), rng=42)
y2 = cautious.release(known, rng=42)
print(f"{y1:.3f} − {y2:.3f} = {y1 - y2:.3f}")

# %% [markdown] tags=["slide"]
# With one seed, each of the two answers has noise with a standard deviation of 141, but their
# difference is *exactly* the target's secret. One seed means one draw of noise, used twice. Write
# that as a function, and verify it.


# %% tags=["fragment"]
def one_seed(secret, epsilon, rng):
    noise = rng.laplace(0, 1 / epsilon)
    return known + secret + noise, known + noise


pk.verify(one_seed, [0, 1])

# %% [markdown]
# The report in this verdict is any pair whose second answer equals its first. That happens exactly
# when the secret is 0. We met this mistake in lesson 1, and now we can say which step of the proof
# it breaks. Given $y_1$, each table allows only one second answer, and the two tables allow
# different ones. So line (2) of sequential composition is false. Give each answer its own
# `rng.laplace` draw, and the verdict changes.
#
# In a simulation, make **one** generator and pass it on, as we have done with `rng`. To protect
# real people, use no fixed seed at all, and use a library with a secure source of noise, such as
# OpenDP.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# ### Exercise 5.1 (derive): Does it help to ask in pieces?
#
# You have a total budget $\varepsilon$ for a query of sensitivity $\Delta f$. You ask it $k$ times
# through the Laplace mechanism, spending $\varepsilon/k$ each time, and average the answers. Give
# the variance of the average, in terms of the symbols `k`, `Delta_f` and `epsilon`.
#
# <details><summary>Hint</summary>
#
# Laplace noise of scale $b$ has variance $2b^2$. Find $b$ for one answer. What does averaging $k$
# independent answers do to a variance?
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
averaged_variance = 2 * (k * Delta_f / epsilon) ** 2 / k
### END SOLUTION

# %% tags=["check"]
pk.check("5.1", averaged_variance)

# %% [markdown] tags=["solution"]
# **Solution.** Each answer has scale $k\,\Delta f/\varepsilon$, and so variance
# $2k^2(\Delta f)^2/\varepsilon^2$. Averaging divides that by $k$, leaving
# $2k(\Delta f)^2/\varepsilon^2$: $k$ times worse than asking once. Under a fixed total, the
# averaging attack gains nothing.

# %% [markdown] tags=["exercise"]
# ### Exercise 5.2 (build): A count and a sum
#
# `earnings` is an array with one number for each person, none negative. It may be empty.
#
# Release how many people there are, and the sum of their earnings, after clipping each person's at
# 50 dollars. The two together must be $\varepsilon$-DP under add/remove neighbours. Use the Laplace
# mechanism, with an equal share of the budget for each. Return `size` independent releases, as an
# array with `size` rows and two columns: the count, then the sum.
#
# <details><summary>Hint</summary>
#
# The two queries have different sensitivities, and they concern the same people.
# `rng.laplace(centre, scale, size)` draws the noisy answers, and `np.column_stack` pairs them up.
#
# </details>


# %% tags=["answer"]
def count_and_sum(earnings, size, epsilon, rng):
    ### BEGIN SOLUTION
    share = epsilon / 2
    count = rng.laplace(len(earnings), 1 / share, size)
    total = rng.laplace(np.clip(earnings, 0, 50).sum(), 50 / share, size)
    return np.column_stack([count, total])
    ### END SOLUTION


# %% tags=["check"]
pk.check("5.2", count_and_sum)

# %% [markdown] tags=["solution"]
# **Solution.** One person changes the count by 1 and the clipped sum by at most 50. They change
# both, so composition is sequential and each query gets $\varepsilon/2$. The scales are
# $2/\varepsilon$ and $100/\varepsilon$, and each query needs its own draw of noise.

# %% [markdown] tags=["exercise"]
# ### Exercise 5.3 (find the mistake): A total that is too small
#
# A report on the workers publishes:
#
# 1. the number in each of the four regions, each with Laplace noise of scale $1/0.2$;
# 2. the numbers who earn over 10, over 20 and over 30 dollars, each with noise of scale $1/0.1$;
# 3. all of these again, as percentages of the sum of the four noisy regional counts.
#
# Its author says: "By parallel composition the first item costs 0.2 and the second 0.1, so the
# total is 0.3." Give the smallest $\varepsilon$ that the report really satisfies under add/remove
# neighbours, and under replace neighbours, where region and earnings may both change.
#
# <details><summary>Hint</summary>
#
# Invent the person who moves the most counts by joining. Then invent the most drastic way to
# replace one person with another.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
add_remove = 0.2 + 3 * 0.1
replace = 2 * 0.2 + 3 * 0.1
### END SOLUTION

# %% tags=["check"]
pk.check("5.3", add_remove, replace)

# %% [markdown] tags=["solution"]
# **Solution.** The earnings groups overlap: someone on 35 dollars is in all three. Adding them
# moves one regional count and three earnings counts, for $0.2 + 0.3 = 0.5$. Replacing them with a
# low earner from elsewhere moves two regional counts, but each earnings count still moves by only
# 1, for $0.4 + 0.3 = 0.7$. So doubling is an upper bound, and is not always reached. The
# percentages are post-processing.

# %% [markdown] tags=["exercise"]
# ### Exercise 5.4 (derive): Two answers, one budget
#
# A user answers the same yes-or-no question twice by randomized response, telling the truth each
# time with probability $e^\varepsilon/(e^\varepsilon + 1)$, independently. Someone claims that the
# two answers together are $(\varepsilon, \delta)$-DP. What is the least $\delta$ that makes this
# true, in terms of the symbol `epsilon`? Is that $\delta$ acceptable at $\varepsilon = 1$?
#
# <details><summary>Hint</summary>
#
# There are four outputs. For each, compare its probability under a true "yes" with $e^\varepsilon$
# times its probability under a true "no". Add up only the excesses.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
honest = sp.exp(epsilon) / (sp.exp(epsilon) + 1)
least_slack = honest**2 - sp.exp(epsilon) * (1 - honest) ** 2
### END SOLUTION

# %% tags=["check"]
pk.check("5.4", least_slack)

# %% [markdown] tags=["solution"]
# **Solution.** A mixed pair of answers is equally likely under both truths, and two lies are less
# likely than under the neighbour, so only two truthful answers exceed the allowance. The excess is
# $\delta = (e^{2\varepsilon} - e^\varepsilon)/(e^\varepsilon + 1)^2$, which is 0.34 at
# $\varepsilon = 1$: far too large. It is less than 0.53, the chance that the loss exceeds
# $\varepsilon$, because the allowance covers part of that outcome's probability.

# %% [markdown] tags=["exercise"]
# ### Exercise 5.5 (design): A year of daily counts
#
# A hospital will publish a count of sensitivity 1 every day for 365 days, by the Laplace mechanism.
# The same person may be counted every day. The whole year must be $(2, 10^{-6})$-DP by one of this
# lesson's theorems, and each day's noise must have a standard deviation of at most 70. Choose the
# daily $\varepsilon$.
#
# <details><summary>Hint</summary>
#
# The noise has standard deviation $\sqrt 2/\varepsilon$, which gives a lower limit. Try it in
# `pk.compose` with each method.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
daily = brentq(lambda e: pk.compose(e, 365, 1e-6, "optimal") - 1.99, 0.001, 1)
### END SOLUTION

# %% tags=["check"]
pk.check("5.5", daily)

# %% [markdown] tags=["solution"]
# **Solution.** The noise limit needs $\varepsilon \ge \sqrt 2/70 \approx 0.0202$. Basic composition
# allows only $2/365 \approx 0.0055$, and advanced composition about 0.0186. Optimal composition
# allows about 0.0236, so any budget from 0.021 to 0.023 will do. The mechanism is the same in all
# three cases. Only our accounting improved.

# %% [markdown] tags=["question"]
# ### Question 5.A (pen and paper, 6 marks)
#
# Each month, a town counts its people in five disjoint age groups, each count at
# $\varepsilon = 0.3$. It also releases their total clipped income at $\varepsilon = 0.5$, and
# divides it by the sum of the noisy counts. Neighbours add or remove one person.
#
# 1. What do three months cost? Name the theorem behind each step. (4 marks)
# 2. What do they cost for a secret that a couple shares? (1 mark)
# 3. What do they cost for one person under replace neighbours, if the income still costs 0.5?
#    (1 mark)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. The five counts cost 0.3, by parallel composition (1 mark). With the income, a month costs 0.8,
#    by sequential composition (1 mark). The division is post-processing (1 mark). Three months cost
#    2.4, by sequential composition again (1 mark).
# 2. By group privacy, 4.8 (1 mark).
# 3. Two counts can change each month, so $3 \times (0.6 + 0.5) = 3.3$ (1 mark).

# %% [markdown] tags=["question"]
# ### Question 5.B (pen and paper, 7 marks)
#
# A mechanism has three outputs, and there are only two tables. The outputs' probabilities are
# $(0.5, 0.3, 0.2)$ under $D$, and $(0.25, 0.25, 0.5)$ under $D'$.
#
# 1. Find the least $\varepsilon$ for which it is $\varepsilon$-DP. (2 marks)
# 2. Find the least $\delta$ for which it is $(\ln 1.5, \delta)$-DP. (3 marks)
# 3. We publish only whether the output was the second one. Find the least $\varepsilon$ now. Why
#    could it not have risen? (2 marks)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. The ratios are 2, 1.2 and 0.4 (1 mark). Both directions count, so $\varepsilon = \ln 2.5$
#    (1 mark).
# 2. Under $D$, only the first output exceeds its allowance, by $0.5 - 0.375 = 0.125$ (1 mark).
#    Under $D'$, only the third does, by $0.5 - 0.3 = 0.2$ (1 mark). We need the larger, so
#    $\delta = 0.2$ (1 mark).
# 3. The probabilities become $(0.3, 0.7)$ and $(0.25, 0.75)$, so $\varepsilon = \ln 1.2$ (1 mark).
#    It is post-processing (1 mark).

# %% [markdown] tags=["slide"]
# ## Summary
#
# | situation | cost | condition |
# |---|---|---|
# | several releases about the same people | $\sum_i \varepsilon_i$ | independent noise |
# | releases about disjoint parts | $\max_i \varepsilon_i$ | a neighbour changes only one part |
# | computing with what was released | nothing | no further look at the data |
# | a group of $k$ people | $k\varepsilon$ | none |
# | $k$ small releases | grows like $\sqrt k$ at first | a slack $\delta$, far below $1/n$ |
#
# Sequential composition holds for *any* mechanisms, so it cannot use what is special about yours.
# In lesson 8 we will analyse two steps together, and find that they cost less than their sum.

# %% [markdown]
# ## Going further
#
# The first four parts prove optimal and advanced composition. Each uses the one before.

# %% [markdown] tags=["theorem", "slide"]
# ### Every mechanism hides a randomized response
#
# > **Lemma (reduction to one coin).** Let $P$ and $Q$ be the output distributions of an
# > $\varepsilon$-DP mechanism on two neighbours. Put $t = e^\varepsilon$, $p = t/(t + 1)$ and
# > $q = 1 - p$. There are two distributions $U$ and $V$ with
# >
# > $P = pU + qV$ and $Q = qU + pV$.
#
# So toss a coin that names the true table with probability $p$. If it names the first table, draw
# from $U$, and otherwise from $V$. The result cannot be told from the mechanism's.

# %% [markdown] tags=["proof", "slide"]
# **Idea.** Solve $P = pU + qV$ and $Q = qU + pV$ for $U$ and $V$. Privacy is exactly what keeps
# the solution from being negative.
#
# **Proof.** Define $U = (tP - Q)/(t - 1)$ and $V = (tQ - P)/(t - 1)$, at each output.
#
# 1. Privacy says that $Q \le tP$ and $P \le tQ$, so $U \ge 0$ and $V \ge 0$.
# 2. $P$ and $Q$ each add up to 1, so $U$ and $V$ each add up to $(t - 1)/(t - 1) = 1$. For
#    densities, integrate.
# 3. Since $p = t/(t + 1)$ and $q = 1/(t + 1)$, we get $pU + qV = (t^2 P - P)/(t^2 - 1) = P$.
# 4. Exchanging $P$ and $Q$ gives $qU + pV = Q$. ∎

# %% [markdown]
# For example, let $t = 3$, so that $p = 3/4$. For $P = (0.6, 0.4)$ and $Q = (0.3, 0.7)$ we get
# $U = (0.75, 0.25)$ and $V = (0.15, 0.85)$. The checker takes the coin from the lesson's own
# `randomized_response`.

# %%
t = exp(epsilon)
p, q = t / (t + 1), 1 / (t + 1)
coin = pk.match(pk.law(randomized_response, 1, epsilon), {1: p, 0: q}, "randomized_response on yes")
U, V = (t * P[i] - Q[i]) / (t - 1), (t * Q[i] - P[i]) / (t - 1)

both_ways = [P[i] <= t * Q[i], Q[i] <= t * P[i]]
totals = [Eq(Sum(P[i], outputs), 1), Eq(Sum(Q[i], outputs), 1)]
reduction = [
    pk.prove((U >= 0) & (V >= 0), given=both_ways, name=1),
    pk.prove(Eq(Sum(U, outputs), 1) & Eq(Sum(V, outputs), 1), given=totals, name=2),
    pk.prove(Eq(p * U + q * V, P[i]), given=coin, name=3),
    pk.prove(Eq(q * U + p * V, Q[i]), given=coin, name=4),
]
display(*reduction)

# %% [markdown] tags=["theorem", "slide"]
# ### Optimal composition
#
# > **Theorem (optimal composition).** Let release $i$ of $k$ be $\varepsilon_i$-DP, with fresh
# > noise. The budgets are fixed in advance, but a release may depend on the earlier answers. Let
# > $L$ be a sum of independent steps $X_i$, where $X_i$ is $\varepsilon_i$ with probability
# > $p_i = e^{\varepsilon_i}/(e^{\varepsilon_i} + 1)$, and otherwise $-\varepsilon_i$. Together the
# > releases are $(\varepsilon', \delta)$-DP with
# >
# > $\displaystyle \delta = \mathrm{E}\big[\max(0, 1 - e^{\varepsilon' - L})\big]$.
# >
# > For $k$ randomized responses, no smaller $\delta$ will do.

# %% [markdown] tags=["proof", "slide"]
# **Idea.** Replace each release by a coin and post-processing. Post-processing cannot raise
# $\delta$, so only the coins matter.
#
# **Proof.** Fix neighbours $D$ and $D'$. Toss $k$ independent coins in advance: coin $i$ names the
# true table with probability $p_i$. By the reduction to one coin, we can make answer $i$ by drawing
# from its $U$ or its $V$, as coin $i$ says. These two distributions may depend on the earlier
# answers, but not on which table is true.
#
# So all $k$ answers are made from the coins, by one procedure that never looks at the data.

# %% [markdown] tags=["proof", "slide"]
# Let a list $c$ of the $k$ coins' results have probability $P_c$ under $D$, and $Q_c$ under $D'$.
# Let $T_c \le 1$ be the chance that it leads to answers in a set $S$. Each coin that names $D$
# multiplies $P_c/Q_c$ by $e^{\varepsilon_i}$, and each other coin by $e^{-\varepsilon_i}$. So
# $Q_c = e^{-L_c} P_c$, where $L_c$ is the sum of the steps $\pm\varepsilon_i$.
#
# $$
# \begin{aligned}
# &\Pr[M(D) \in S] - e^{\varepsilon'} \Pr[M(D') \in S] \\
# &= \textstyle\sum_c T_c\,(P_c - e^{\varepsilon'} Q_c) && (1)\ \text{the same procedure} \\
# &\le \textstyle\sum_c \max(0, P_c - e^{\varepsilon'} Q_c) && (2)\ \text{keep only the excesses} \\
# &= \textstyle\sum_c P_c \max(0, 1 - e^{\varepsilon' - L_c}) && (3)\ \text{the loss of the coins}
# \end{aligned}
# $$

# %% [markdown] tags=["proof", "slide"]
# The sum $\sum_c P_c \max(0, 1 - e^{\varepsilon' - L_c})$ is the mean in the theorem, so that
# $\delta$ is enough. Randomized responses publish the coins themselves. For them, take $S$ to be
# the lists with $L_c > \varepsilon'$. Then line (2) is an equality, so no smaller $\delta$ will
# do. ∎
#
# With equal budgets, $\binom kj$ lists have $j$ lies. Each has $P_c = p^{k - j} q^j$ and
# $L_c = (k - 2j)\varepsilon$. So $\delta = \sum_j \binom kj a_j$, where
#
# $$
# a_j = \frac{\max(0, e^{(k - j)\varepsilon} - e^{\varepsilon' + j\varepsilon})}
# {(1 + e^\varepsilon)^k}. \quad (4)
# $$

# %% [markdown]
# That the coins can make the answers is our own argument. The checker proves the four numbered
# lines. Its index $i$ numbers the lists $c$.

# %%
total, L = sp.Symbol("epsilonprime", positive=True), sp.IndexedBase("L", real=True)
excess, share = P[i] - exp(total) * Q[i], Max(0, 1 - exp(total - L[i]))
kept = rules.sum_pointwise(T[i] * excess <= Max(0, excess), outputs, given=T[i] <= 1)
loss = Eq(Q[i], exp(-L[i]) * P[i])
by_loss = rules.sum_pointwise(Eq(Max(0, excess), P[i] * share), outputs, given=loss)
optimal = (
    pk.Chain(on_D - exp(total) * on_other, given=coin)
    .eq(Sum(T[i] * excess, outputs), "the same procedure", name=1)
    .le(Sum(Max(0, excess), outputs), "keep only the excesses", using=kept, name=2)
    .eq(Sum(P[i] * share, outputs), "the loss of the coins", using=by_loss, name=3)
)
optimal

# %%
j = sp.Symbol("j", integer=True, nonnegative=True)
one_list = p ** (k - j) * q**j * share.subs(L[i], (k - 2 * j) * epsilon)
a_j = Max(0, exp((k - j) * epsilon) - exp(total + j * epsilon)) / (1 + t) ** k
pk.Chain(one_list, given=coin).eq(a_j, name=4)

# %% [markdown] tags=["theorem", "slide"]
# ### One step of the loss
#
# The optimal $\delta$ is a long sum. To bound it by a short formula, we first bound one step.
#
# > **Lemma (Hoeffding, for one coin).** Let $X$ be $\varepsilon$ with probability $p$, and
# > otherwise $-\varepsilon$. Its mean is $m = (2p - 1)\varepsilon$. For every $\lambda > 0$,
# >
# > $\displaystyle \mathrm{E}[e^{\lambda X}] \le \exp(\lambda m + \lambda^2\varepsilon^2/2)$.

# %% [markdown] tags=["proof", "slide"]
# **Idea.** The logarithm of $\mathrm{E}[e^{\lambda X}]$ bends no more than a parabola does.
#
# **Proof.** Let $h(\lambda) = \ln(A + C)$, with $A = p\,e^{\lambda\varepsilon}$ and
# $C = (1 - p)\,e^{-\lambda\varepsilon}$. The mean that we want is $A + C = e^{h(\lambda)}$. We have
# $h(0) = 0$, and $h' = \varepsilon(A - C)/(A + C)$.
#
# $$
# \begin{aligned}
# h'(0) &= (2p - 1)\varepsilon = m && (1) \\
# h'' &= \varepsilon^2 - (h')^2 \le \varepsilon^2 && (2)\ \text{the quotient rule} \\
# h(\lambda) &\le \lambda m + \lambda^2\varepsilon^2/2 && (3)\ \text{integrate twice from 0}
# \end{aligned}
# $$
#
# Take the exponential of both sides. ∎

# %% [markdown]
# The checker proves it for coin $i$, with its own budget and its own probability.

# %%
spent, honest = sp.IndexedBase("epsilon", positive=True), sp.IndexedBase("p", positive=True)
lam, mean = sp.Symbol("lambda", positive=True), (2 * honest[i] - 1) * spent[i]
one_step = honest[i] * exp(lam * spent[i]) + (1 - honest[i]) * exp(-lam * spent[i])
h, parabola = log(one_step), lam * mean + lam**2 * spent[i] ** 2 / 2

at_zero = pk.Chain(h.diff(lam).subs(lam, 0)).eq(mean, name=1)
bend = (
    pk.Chain(sp.Derivative(h, lam, 2), given=honest[i] < 1)
    .eq(spent[i] ** 2 - sp.Derivative(h, lam) ** 2, "the quotient rule", name=2)
    .le(spent[i] ** 2)
)
hoeffding = pk.prove(h <= parabola, given=honest[i] < 1, name=3)
display(at_zero, bend, hoeffding)

# %% [markdown] tags=["theorem", "slide"]
# ### Advanced composition
#
# > **Theorem (advanced composition).** Take $k$ releases as in optimal composition, with budgets
# > $\varepsilon_i$. Let $B = \sum_i \varepsilon_i^2$ and
# > $\mu = \sum_i \varepsilon_i \tanh(\varepsilon_i/2)$. For any $0 < \delta < 1$, they are together
# > $(\varepsilon', \delta)$-DP with
# >
# > $\displaystyle \varepsilon' = \mu + \sqrt{2B\ln(1/\delta)}$.
# >
# > With equal budgets, this is at most $\varepsilon\sqrt{2k\ln(1/\delta)}$ plus
# > $k\varepsilon(e^\varepsilon - 1)$.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** The slack is at most the chance that the coins' loss $L$ exceeds $\varepsilon'$. A sum
# of independent steps is rarely far above its mean $\mu$.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** The loss is $L = \sum_i X_i$, and $X_i$ has mean $(2p_i - 1)\varepsilon_i$. Since
# $2p_i - 1 = \tanh(\varepsilon_i/2)$, these means add up to $\mu$. Write $\varepsilon' = \mu + r$,
# with $r = \sqrt{2B\ln(1/\delta)}$, and choose $\lambda = r/B$.
#
# The number $\max(0, 1 - e^{\varepsilon' - L})$ is at most 1, and is 0 unless $L > \varepsilon'$.
# The number $e^{\lambda(L - \varepsilon')}$ is positive, and is above 1 when $L > \varepsilon'$.

# %% [markdown] tags=["proof", "fragment"]
# Taking means, the slack that optimal composition needs is
#
# $$
# \begin{aligned}
# &\mathrm{E}[\max(0, 1 - e^{\varepsilon' - L})] \\
# &\le \Pr[L > \varepsilon'] && (1)\ \text{only the tail counts} \\
# &\le e^{-\lambda\varepsilon'}\,\mathrm{E}[e^{\lambda L}] && (2)\ \text{Markov's inequality} \\
# &= e^{-\lambda\varepsilon'} \textstyle\prod_i \mathrm{E}[e^{\lambda X_i}]
# && (3)\ \text{independent coins} \\
# &\le \exp(-\lambda r + \lambda^2 B/2) && (4)\ \text{Hoeffding's lemma} \\
# &= \exp(-r^2/(2B)) = \delta && (5)\ \text{the choice of λ and r}
# \end{aligned}
# $$

# %% [markdown] tags=["proof", "slide"]
# In line (4), the lemma's bounds multiply to $\exp(\lambda\mu + \lambda^2 B/2)$, and
# $\mu - \varepsilon' = -r$. With equal budgets, $B = k\varepsilon^2$ and
# $\mu = k\varepsilon\tanh(\varepsilon/2)$. Finally,
#
# $$
# \tanh\frac\varepsilon2 = \frac{e^\varepsilon - 1}{e^\varepsilon + 1}
# \le e^\varepsilon - 1. \quad (6)
# $$
#
# So $\mu \le k\varepsilon(e^\varepsilon - 1)$, and a larger $\varepsilon'$ is also valid. ∎

# %% [markdown]
# For lines (1) and (2), a mean is a sum over the coins' lists, weighted by their probabilities.

# %%
tail, above = sp.Piecewise((1, L[i] > total), (0, True)), exp(lam * (L[i] - total))
only_tail = rules.sum_pointwise(P[i] * share <= P[i] * tail, outputs)
markov = rules.sum_pointwise(P[i] * tail <= P[i] * above, outputs)
tail_bound = (
    pk.Chain(optimal.last, given=coin)
    .le(Sum(P[i] * tail, outputs), "only the tail counts", using=only_tail, name=1)
    .le(Sum(P[i] * above, outputs), "Markov's inequality", using=markov, name=2)
)
tail_bound

# %% [markdown]
# That last sum is $e^{-\lambda\varepsilon'}\,\mathrm{E}[Z]$, with $Z = e^{\lambda L}$. Now $i$
# numbers the releases. One more trusted rule says that the means of independent factors multiply.

# %%
releases, (B, r) = (i, 1, k), sp.symbols("B r", positive=True)
factor = {exp(lam * spent[i]): honest[i], exp(-lam * spent[i]): 1 - honest[i]}
Z = rules.independent_product(factor, releases, given=honest[i] < 1)
each_step = rules.multiply_pointwise(one_step <= exp(parabola), releases, given=hoeffding)
one_exponential = rules.product_of_exponentials(Product(exp(parabola), releases))

sums = [Eq(B, Sum(spent[i] ** 2, releases)), Eq(total, Sum(mean, releases) + r)]
front = exp(-lam * total)
bounded = (
    pk.Chain(front * Z.mean, given=[sums, tail_bound])
    .eq(front * Product(one_step, releases), "independent coins", using=Z, name=3)
    .le(front * Product(exp(parabola), releases), "Hoeffding's lemma", using=each_step, name=4)
    .eq(exp(-lam * r + lam**2 * B / 2), "exponents add", using=one_exponential)
)
bounded

# %%
choices = [delta < 1, Eq(r, sp.sqrt(2 * B * log(1 / delta))), Eq(lam, r / B)]
advanced = (
    pk.Chain(bounded.first, given=choices)
    .le(bounded.last, using=bounded, name=4)
    .eq(exp(-(r**2) / (2 * B)), "the choice of λ and r", name=5)
    .eq(delta)
)
advanced

# %%
pk.Chain(2 * p - 1, given=coin).eq(sp.tanh(epsilon / 2)).le(t - 1, name=6)

# %% [markdown]
# ### Unequal budgets, in numbers
#
# Both theorems allow a different budget for each release. This function computes the optimal
# $\delta$ as the theorem states it. It lists each possible loss with its chance, for one group of
# equal budgets after another.


# %%
def slack(total, groups):
    loss, chance = np.zeros(1), np.ones(1)
    for count, budget in groups:
        lies = np.arange(count + 1)
        loss = np.add.outer(loss, (count - 2 * lies) * budget).ravel()
        chance = np.outer(chance, binom.pmf(lies, count, 1 / (np.exp(budget) + 1))).ravel()
    return np.sum(chance * (1 - np.exp(np.minimum(0, total - loss))))


def three_totals(groups, delta):
    budgets = np.concatenate([np.full(count, budget) for count, budget in groups])
    spread = np.sqrt(2 * np.sum(budgets**2) * np.log(1 / delta))
    least = brentq(lambda total: slack(total, groups) - delta, 0, budgets.sum())
    return budgets.sum(), np.sum(budgets * np.tanh(budgets / 2)) + spread, least


for groups in [(100, 0.1)], [(50, 0.1), (4, 0.5)]:
    basic, with_tanh, least = three_totals(groups, 1e-5)
    print(f"{groups}: basic {basic:.2f}, with tanh {with_tanh:.2f}, optimal {least:.2f}")

# %% [markdown]
# The first optimal total is that of `pk.compose`. The bound with tanh, 5.30, is a little better
# than the usual advanced total of 5.85. The second plan has the smaller sum, 7 against 10, but it
# costs more when slack is allowed. The spread depends on the *squares* of the budgets, so four
# releases at 0.5 add as much to $B$ as a hundred at 0.1.

# %% [markdown] tags=["theorem"]
# ### Sequential composition of $k$ releases
#
# > **Theorem (basic composition).** Let release $i$ of $k$ be $\varepsilon_i$-DP, with fresh noise
# > and a budget fixed in advance. Together they are $(\sum_i \varepsilon_i)$-DP.

# %% [markdown] tags=["proof"]
# **Idea.** Bound each factor of the probability, as for two releases.
#
# **Proof.** Let $P_i$ and $Q_i$ be the probabilities of answer $i$ under neighbours $D$ and $D'$,
# given the earlier answers. The probability of all $k$ answers is their product.
#
# $$
# \begin{aligned}
# \textstyle\prod_i P_i &\le \textstyle\prod_i e^{\varepsilon_i} Q_i
# && (1)\ \text{each is private} \\
# &= e^{\sum_i \varepsilon_i} \textstyle\prod_i Q_i && (2)\ \text{exponents add}
# \end{aligned}
# $$
#
# Sum or integrate over any set of outputs. ∎

# %%
each = P[i] <= exp(spent[i]) * Q[i]
multiplied = rules.multiply_pointwise(each, releases, given=each)
merged = rules.product_of_exponentials(Product(exp(spent[i]), releases))
(
    pk.Chain(Product(P[i], releases))
    .le(Product(each.rhs, releases), "each is private", using=multiplied, name=1)
    .eq(exp(Sum(spent[i], releases)) * Product(Q[i], releases), "exponents add", merged, name=2)
)

# %% [markdown]
# ### The limit for any attack
#
# This explains the dotted line in the first explorer. Let $P_1$ and $Q_1$ be the probabilities of
# all $k$ answers together, under $D$ and $D'$. Suppose that the two tables are equally likely at
# the start. By Bayes' rule, an attacker who guesses $D$ is right with probability
# $P_1/(P_1 + Q_1) = 1/(1 + Q_1/P_1)$. Basic composition gives $Q_1/P_1 \ge e^{-k\varepsilon}$, so
# this is at most $1/(1 + e^{-k\varepsilon})$.

# %%
pk.prove(sp.Le(P1 / (P1 + Q1), 1 / (1 + exp(-k * epsilon))), given=[k_budgets, Q1 > 0])

# %% [markdown]
# ### Three cases of parallel composition
#
# | neighbours | who is in which part | each part's mechanism is private under | total |
# |---|---|---|---|
# | add/remove | decided by the person's own record | add/remove | $\max_i \varepsilon_i$ |
# | replace | public, or drawn without looking at the data | replace | $\max_i \varepsilon_i$ |
# | replace | decided by the person's private record | add/remove | up to $2\max_i \varepsilon_i$ |
#
# The last row is a removal followed by an addition. The local model uses the middle row: split the
# users at random, ask each group a different question, and each user pays once.
#
# A rule such as "the half who earn most" fits no row, because adding one person can move another
# into the other part.
#
# The real table shows both costs. By lesson 2, counts with Laplace noise of scale $1/\varepsilon$
# cost at worst $\varepsilon$ times the L1 distance between the two tables' counts.

# %%
regions = workers.region.value_counts()
southerner = workers.index[workers.region == "South"][0]
moved = workers.region.mask(workers.index == southerner, "West")
neighbours = {"remove": workers.region.drop(southerner), "replace": moved}
for name, table in neighbours.items():
    print(f"{name:8} costs {(table.value_counts() - regions).abs().sum()} × ε")

# %% [markdown]
# ### A real use: reports every day
#
# Microsoft has collected counters, such as daily app usage, from millions of devices under local
# privacy (Ding, Kulkarni and Yekhanin, 2017). With fresh noise, a daily budget of 1, for example,
# would add up to 365 in a year. Their design, like RAPPOR in lesson 4, builds on stored answers,
# which is called **memoization**.
#
# Here is our own small model of that idea, with a yes-or-no value for each of three days. The
# device randomizes each possible value once, and repeats the stored answer.


# %%
def memoized(days, epsilon, rng):
    stored = [randomized_response(truth, epsilon, rng) for truth in (0, 1)]
    return [stored[truth] for truth in days]


pk.verify(memoized, [(0, 0, 0), (1, 1, 1)])

# %% [markdown]
# Between users whose value never changes, three days cost the same as one. Now compare with a user
# whose value changes on the last day.

# %%
pk.verify(memoized, [(0, 0, 0), (0, 0, 1)])

# %% [markdown]
# A changed report proves that the value changed. A counter of seconds changes almost every day, so
# storing answers is not enough for it. That is the problem which Microsoft's paper addresses.
#
# ### One seed on every device
#
# The local form of the seed mistake is an app with the same seed on every device. Here 1,000
# workers each send their age by OUE.

# %% tags=["simulated"]
oue, ages = pk.OUE(epsilon=1.0, d=44), workers.age[:1000] - 21
for name, source in {"one seed": 42, "fresh noise": rng}.items():
    reports = np.vstack([oue.perturb([age], source) for age in ages])
    changed = np.sum(reports != reports[0], axis=1)
    print(f"{name:12} reports differ from the first in at most {changed.max()} of 44 bits")

# %% [markdown]
# With one seed, everyone gets the same background noise. So two reports can differ only at their
# senders' own bits, and any difference reveals one of their ages. Noise that is the same for all
# users does not shrink in an average, so the estimates are wrong too.
#
# ## Further reading
#
# - Dwork and Roth, *The Algorithmic Foundations of Differential Privacy*, 2014. Proofs of
#   post-processing, group privacy, and basic and advanced composition.
# - Dwork, Rothblum and Vadhan, "Boosting and differential privacy", FOCS 2010: advanced
#   composition.
# - Kairouz, Oh and Viswanath, "The composition theorem for differential privacy", ICML 2015: the
#   reduction to one coin, and optimal composition.
# - Ding, Kulkarni and Yekhanin, "Collecting telemetry data privately", NeurIPS 2017.
#
# What if each user holds several things, each with a value? Next:
# [6. Key-value data](06_key_value_data.ipynb)
