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
from scipy.optimize import brentq
from scipy.stats import binom

import pckv_lib as pk
from pckv_lib.classroom.figures import lesson05 as figures
from pckv_lib.theory import rules
from pckv_lib.theory.symbols import Delta_f, epsilon, epsilon_1, epsilon_2, i, k

# %% [markdown] tags=["slide", "class"]
# ## Just ask again
#
# A curator tells anyone how many workers earn over 30 dollars an hour, with fresh Laplace noise at
# $\varepsilon = 0.5$ each time.
#
# An attacker knows everyone except one *target*. Subtracting the known part leaves the target's
# secret (1 for a high earner, otherwise 0) plus noise. The attacker asks $k$ times, and guesses 1
# if the average is above 1/2.

# %% tags=["fragment", "class"]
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
# **Predict.** The curator makes each answer ten times noisier, with $\varepsilon = 0.05$ in place
# of 0.5. The attacker used 100 answers. How many give the same chance of success now?

# %% tags=["fragment", "class"]
figures.averaging_attack()

# %% [markdown] tags=["slide", "class"]
# <details><summary>Answer</summary>
#
# 10,000. Averaging $k$ answers divides the noise by $\sqrt k$, so ten times the noise needs a
# hundred times the answers. No amount of noise protects against unlimited questions. We must count
# what all the answers cost together.
#
# </details>

# %% [markdown] tags=["slide"]
# ## Sequential composition
#
# Start with the smallest case. One user answers the same yes-or-no question twice, by the library's
# randomized response from lesson 0.

# %% tags=["library"]
from pckv_lib.mechanisms.grr import randomized_response


# %% tags=["fragment"]
def twice(truth, epsilon, rng):
    return [randomized_response(truth, epsilon, rng) for _ in range(2)]


from_yes, from_no = pk.law(twice, 1, epsilon), pk.law(twice, 0, epsilon)
from_yes

# %% [markdown] tags=["slide"]
# Here 1 means "yes".
# The report "yes, yes" is the strongest evidence for a true "yes". How much likelier is it than
# from a true "no"?

# %% tags=["fragment"]
ratio = sp.Mul(from_yes[1, 1], 1 / from_no[1, 1], evaluate=False)
pk.Chain(ratio).eq(sp.exp(2 * epsilon), "each answer gives a factor exp(ε)")

# %% [markdown] tags=["fragment"]
# Two answers cost $2\varepsilon$. Budgets add in this way for any mechanisms, local or central.

# %% [markdown] tags=["slide"]
# > **Theorem (sequential composition).** Let $M_1$ be $\varepsilon_1$-DP and $M_2$ be
# > $\varepsilon_2$-DP, for the same kind of neighbours. If each draws its own independent noise,
# > then releasing both answers is $(\varepsilon_1 + \varepsilon_2)$-DP.

# %% [markdown] tags=["slide"]
# Fix neighbouring tables $D$ and $D'$, and two answers $y_1$ and $y_2$. Under $D$, let $P_1$ be the
# probability of $y_1$, and $P_2$ that of $y_2$ *given that the first answer was* $y_1$. The pair
# has probability $P_1 P_2$. Write $Q_1$ and $Q_2$ for the same under $D'$.

# %% tags=["fragment"]
P1, Q1, P2, Q2 = sp.symbols("P_1 Q_1 P_2 Q_2", nonnegative=True)
first = sp.Le(P1, sp.exp(epsilon_1) * Q1)  # the same as writing <=
second = sp.Le(P2, sp.exp(epsilon_2) * Q2)
(
    pk.Chain(P1 * P2, given=[first, second])
    .le(sp.exp(epsilon_1) * Q1 * P2, "the first release is ε₁-DP")
    .le(sp.exp(epsilon_1) * Q1 * sp.exp(epsilon_2) * Q2, "the second is ε₂-DP")
    .eq(sp.exp(epsilon_1 + epsilon_2) * Q1 * Q2, "exponents add")
)

# %% [markdown]
# For Laplace noise, read "density" for "probability". Summing or integrating over any set of pairs
# finishes the proof, as in lesson 2.
#
# Two details matter. Because $P_2$ is conditional on $y_1$, the analyst may *choose* the second
# question after seeing the first answer. And the premise `second` needs fresh noise: $M_2$ must
# still be private for someone who has seen $y_1$.
#
# The same holds for $k$ releases with budgets fixed in advance, as *Going further* proves. This is
# why $\varepsilon$ is called a *budget*. The attacker's 100 answers cost the target
# $k\varepsilon = 50$, which is almost no protection.

# %% [markdown] tags=["slide"]
# ## Post-processing is free
#
# > **Theorem (post-processing).** Anything computed from the output of an $\varepsilon$-DP
# > mechanism, without another look at the data, is $\varepsilon$-DP.

# %% [markdown] tags=["slide"]
# Number the possible answers from 1 to $N$. Let $P_i$ and $Q_i$ be the probabilities of answer $i$
# under $D$ and $D'$. Let $T_i$ be the chance that your computation turns answer $i$ into a given
# result. Under $D$, that result has probability $\sum_i P_i T_i$. The proof works because $T_i$ is
# the same for both tables.

# %% tags=["fragment"]
P, Q, T = (sp.IndexedBase(name, nonnegative=True) for name in "PQT")
outputs = (i, 1, sp.Symbol("N", integer=True, positive=True))
private = P[i] <= sp.exp(epsilon) * Q[i]
weighted = pk.prove(T[i] * P[i] <= sp.exp(epsilon) * T[i] * Q[i], given=private)
pk.Chain(sp.Sum(T[i] * P[i], outputs)).le(
    sp.exp(epsilon) * sp.Sum(T[i] * Q[i], outputs),
    "T does not see the data",
    using=rules.sum_pointwise(weighted, outputs),
)

# %% [markdown]
# The checker takes the rule for adding inequalities on trust, and marks it. For continuous answers,
# the sum becomes an integral.
#
# So it costs nothing to round, clip or plot a noisy answer, or to run the estimators of lessons 3
# and 4. The attacker's averaging cost nothing either: the leak was already in the answers.
# Repeating a published answer is also free. A curator who *stores* the first answer, and gives it
# to everyone, stops our attacker.
#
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
# ## Parallel composition
#
# Suppose that we count the workers in each of four regions. Must we pay four times? Each person
# lives in one region, so they can affect only one of the answers.

# %% [markdown] tags=["slide"]
# > **Theorem (parallel composition).** Split the table into disjoint parts, by a fixed rule that
# > looks at each person's own record. Run an $\varepsilon_i$-DP mechanism on part $i$, with
# > independent noise. Under **add/remove** neighbours, the whole release is
# > $(\max_i \varepsilon_i)$-DP.

# %% [markdown] tags=["fragment"]
# With two parts, the added person is in one of them. The other part's answer has the same
# distribution under both tables. More parts only add more equal factors. ($\wedge$ means "and", and
# $\vee$ means "or".)

# %% tags=["fragment"]
in_part_1 = first & sp.Eq(P2, Q2)
in_part_2 = sp.Eq(P1, Q1) & second
largest = sp.Max(epsilon_1, epsilon_2)
pay_once = sp.Le(P1 * P2, sp.exp(largest) * Q1 * Q2)
pk.prove(pay_once, given=in_part_1 | in_part_2)

# %% [markdown]
# The proof needs *only one part to change*. Under **replace** neighbours, one worker can move from
# the South to the West, and two parts change. Then we know only `first` and `second`, and the claim
# fails:

# %%
try:
    pk.prove(pay_once, given=[first, second])
except pk.ProofError as error:
    print("verdict:", error.verdict)

# %% [markdown]
# We can see it in the real table. By lesson 2, counts with Laplace noise of scale $1/\varepsilon$
# cost at worst $\varepsilon$ times the $L_1$ distance between the two tables' counts.

# %%
regions = workers.region.value_counts()
southerner = workers.index[workers.region == "South"][0]
moved = workers.region.mask(workers.index == southerner, "West")
neighbours = {"remove": workers.region.drop(southerner), "replace": moved}
for name, table in neighbours.items():
    print(f"{name:8} costs {(table.value_counts() - regions).abs().sum()} × ε")

# %% [markdown]
# So name your neighbours before you use parallel composition. Also, the parts must be disjoint in
# *people*, not only in rows. Someone with jobs in two regions pays twice.

# %% [markdown] tags=["slide"]
# ## Groups
#
# > **Theorem (group privacy).** An $\varepsilon$-DP mechanism is $k\varepsilon$-DP for tables that
# > differ in $k$ people.
#
# Change one person at a time. The case $k = 1$ is the definition. For the step of the induction,
# let one output have probability $P_1$ at the start, $Q_1$ after $k$ changes, and $R$ after one
# more.

# %% tags=["fragment"]
R = sp.Symbol("R", nonnegative=True)
k_budgets = sp.Le(P1, sp.exp(k * epsilon) * Q1)
(
    pk.Chain(P1, given=[k_budgets, sp.Le(Q1, sp.exp(epsilon) * R)])
    .le(sp.exp(k * epsilon) * Q1, "the first k people")
    .le(sp.exp((k + 1) * epsilon) * R, "one more")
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
# It measures the evidence that an observer gains. Each true answer adds $\varepsilon$, and each lie
# subtracts $\varepsilon$. So $L$ can reach 10. Here are 10,000 simulated users.

# %% tags=["slide"]
asked = 100
sent = pk.GRR(0.1, d=2).perturb(np.ones(10_000 * asked), rng).reshape(10_000, asked)
losses = 0.1 * (2 * sent.sum(axis=1) - asked)
print(f"mean loss {losses.mean():.1f}, standard deviation {losses.std():.1f}")
figures.privacy_loss(losses, epsilon=0.1, k=asked, delta=1e-5)

# %% [markdown] tags=["fragment"]
# The loss is about 0.5, with a standard deviation of 1, because most of its steps cancel. To reach
# 10, the user must tell the truth all 100 times, with a coin that is almost fair. If we may ignore
# such rare events, we can claim a much smaller total, which we call $\varepsilon'$. The vertical
# lines are three totals, which we explain next.

# %% [markdown]
# ## A little slack

# %% [markdown] tags=["slide"]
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
#
# Adding the budgets, $\varepsilon' = k\varepsilon$, is called **basic** composition. We **cite and
# do not prove** two other results. They cover any $k$ releases that are each $\varepsilon$-DP, even
# if each is chosen after seeing the earlier ones.

# %% [markdown] tags=["slide"]
# > **Theorem (advanced composition; Dwork, Rothblum and Vadhan; cited).** For any $0 < \delta < 1$,
# > $k$ releases that are each $\varepsilon$-DP are together $(\varepsilon', \delta)$-DP with
# >
# > $\varepsilon' = \varepsilon\sqrt{2k\ln(1/\delta)} + k\varepsilon(e^\varepsilon - 1)$.

# %% [markdown] tags=["fragment"]
# > **Theorem (optimal composition; Kairouz, Oh and Viswanath; cited).** Randomized response is the
# > worst case. If $k$ randomized responses at $\varepsilon$ are together
# > $(\varepsilon', \delta)$-DP, then so are any $k$ releases that are each $\varepsilon$-DP.

# %% [markdown]
# In advanced composition, the second term bounds the mean of the loss. The first allows for its
# spread, which grows only like $\sqrt k$. `pk.compose` offers all three totals, which are the
# vertical lines in the picture above.

# %%
for method in ("basic", "advanced", "optimal"):
    print(f"{method:9}{pk.compose(0.1, 100, delta=1e-5, method=method):6.2f}")

# %% [markdown] tags=["slide"]
# **Predict.** At $\varepsilon = 0.1$, advanced composition is worse than basic for $k = 20$, and
# better for $k = 50$. At $\varepsilon = 1$, how many releases does it need to be better?

# %% tags=["fragment"]
figures.three_bounds()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# It is never better. Once $\varepsilon$ is above $\ln 2 \approx 0.69$, we have
# $e^\varepsilon - 1 > 1$, so its second term alone exceeds $k\varepsilon$. All three totals are
# valid, so you may quote the smallest.
#
# Return to $\varepsilon = 0.1$ and $k = 100$, and move $\delta$ from $10^{-3}$ to $10^{-12}$. That
# only a little more than doubles the optimal total, so a very small $\delta$ is cheap.
#
# </details>

# %% [markdown]
# Slack helps with *many small* releases. For two or three it gains almost nothing, and lessons 6 to
# 11 use pure $\varepsilon$. The elective [13. Gaussian noise](13_gaussian.ipynb) studies $\delta$
# in full.

# %% [markdown] tags=["slide"]
# ## Break it: one seed for everything
#
# Here are two releases with the same seed, at a very small $\varepsilon = 0.01$: the number of high
# earners with and without the target.

# %% tags=["fragment"]
cautious = pk.Laplace(epsilon=0.01)
y1 = cautious.release(high.sum(), rng=42)
y2 = cautious.release(known, rng=42)
print(f"{y1:.3f} − {y2:.3f} = {y1 - y2:.3f}")

# %% [markdown] tags=["slide"]
# Each answer has noise with a standard deviation of 141, but their difference is *exactly* the
# secret. One seed means one draw of noise, used twice. Write that as a function, and verify it.


# %% tags=["fragment"]
def one_seed(secret, epsilon, rng):
    noise = rng.laplace(0, 1 / epsilon)
    return known + secret + noise, known + noise


pk.verify(one_seed, [0, 1])

# %% [markdown]
# The report in this verdict is any pair whose second answer equals its first. That happens exactly
# when the secret is 0. We met this mistake in lesson 1, and now we can say which step of the proof
# it breaks. Given $y_1$, each table allows only one second answer, and the two tables allow
# different ones. So the premise `second` is false. Give each answer its own `rng.laplace` draw, and
# the verdict changes.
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
# ### Sequential composition of $k$ releases
#
# Release $i$ has the budget $\varepsilon_i$, fixed in advance. Let $P_i$ and $Q_i$ be the
# probabilities of its answer under $D$ and $D'$, given the earlier answers. The proof uses two
# general rules about products, which the checker takes on trust and marks.

# %%
spent, releases = sp.IndexedBase("epsilon", positive=True), (i, 1, k)
each = P[i] <= sp.exp(spent[i]) * Q[i]
multiplied = rules.multiply_pointwise(each, releases, given=each)
merged = rules.product_of_exponentials(sp.Product(sp.exp(spent[i]), releases))
total = sp.Sum(spent[i], releases)
(
    pk.Chain(sp.Product(P[i], releases))
    .le(sp.Product(each.rhs, releases), "each is private", using=multiplied)
    .eq(sp.exp(total) * sp.Product(Q[i], releases), "exponents add", using=merged)
)

# %% [markdown]
# ### The limit for any attack
#
# This explains the dotted line in the first explorer. Let $P_1$ and $Q_1$ be the probabilities of
# all $k$ answers together, under $D$ and $D'$. We have just proved that
# $P_1 \le e^{k\varepsilon} Q_1$. Suppose that the two tables are equally likely at the start. By
# Bayes' rule, an attacker who guesses $D$ is right with probability $P_1/(P_1 + Q_1)$, which has an
# upper limit:

# %%
limit = sp.exp(k * epsilon) / (sp.exp(k * epsilon) + 1)
pk.prove(sp.Le(P1 / (P1 + Q1), limit), given=[k_budgets, Q1 > 0])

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
# ### Computing the optimal total
#
# For $k$ randomized responses we can add up the excesses, by grouping the outputs by their number
# of lies. Then we solve for the $\varepsilon'$ whose slack is $10^{-5}$.


# %%
def slack(total, epsilon, k):
    lies = np.arange(k + 1)
    here = binom.pmf(lies, k, 1 / (np.exp(epsilon) + 1))
    there = here[::-1]  # under D', the lies would be truths
    return np.maximum(0, here - np.exp(total) * there).sum()


least = brentq(lambda total: slack(total, 0.1, 100) - 1e-5, 0, 10)
print(f"δ = 1e-5 is enough for ε′ = {least:.2f}")

# %% [markdown]
# That is the "optimal" total of `pk.compose`.
#
# ### One seed on every device
#
# The local form of the seed mistake is an app with the same seed on every device. Here 1,000
# workers each send their age by OUE.

# %%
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
# - Dwork, Rothblum and Vadhan, "Boosting and differential privacy", FOCS 2010.
# - Kairouz, Oh and Viswanath, "The composition theorem for differential privacy", ICML 2015.
# - Ding, Kulkarni and Yekhanin, "Collecting telemetry data privately", NeurIPS 2017.
#
# What if each user holds several things, each with a value? Next:
# [6. Key-value data](06_key_value_data.ipynb)
