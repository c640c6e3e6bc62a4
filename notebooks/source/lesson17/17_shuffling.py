# %% [markdown] tags=["slide"]
# # 17. Shuffling
#
# In the local model, the collector knows who sent each report. But to count answers, it does not
# need the names. Suppose that we remove them, and mix all the reports like a pack of cards. How
# much privacy does that add?

# %% [markdown] tags=["slide"]
# **Time:** 75 minutes. This elective needs lessons [3](03_grr.ipynb) and
# [5](05_composition.ipynb). Its last section uses PCKV, from lesson [7](07_pckv.ipynb).
#
# **You will be able to:**
#
# - compute exactly what shuffling adds to randomized response;
# - give a guarantee that holds whatever the other users hold;
# - place shuffling between the local and central models, and say what it must trust;
# - bound its effect on any local mechanism, PCKV included.

# %% tags=["setup"]
import numpy as np
import sympy as sp
from IPython.display import display
from scipy.optimize import brentq  # noqa: F401
from scipy.signal import convolve  # noqa: F401
from sympy import Eq, Max, Sum, exp

import pckv_lib as pk
from pckv_lib.classroom.figures import lesson17 as figures
from pckv_lib.theory import rules
from pckv_lib.theory.symbols import epsilon, i, n, p, q, y

# %% [markdown] tags=["definition", "slide"]
# ## Hiding in a crowd
#
# > **Definition (shuffle model).** Each of $n$ users makes one report with the same
# > $\varepsilon_0$-LDP mechanism, and independent noise. A **shuffler** passes the reports to the
# > collector in a uniformly random order, with nothing else. We ask whether this list is
# > $(\varepsilon, \delta)$-DP, where neighbours replace one user's value. We call that user the
# > **target**, and the other users the target's **companions**.

# %% [markdown] tags=["fragment"]
# So there are two budgets. The *local* $\varepsilon_0$ protects a report that carries a name. The
# *central* $\varepsilon$ protects a user against someone who sees only the shuffled list.

# %% [markdown] tags=["slide"]
# Each user holds a bit, and sends it by randomized response. The report is true with probability
# $p = e^{\varepsilon_0}/(e^{\varepsilon_0} + 1)$, and false with $q = 1 - p$.
#
# The collector attacks the target, and knows everyone else's true bit. Let $P(y)$ be
# the chance that $y$ reports are 1 if the target holds 1, and $Q(y)$ the same if the target holds
# 0. The privacy loss of seeing $y$ is $\ln(P(y)/Q(y))$.

# %% [markdown] tags=["slide"]
# **Predict.** With $\varepsilon_0 = 2$ and 50 users, shuffling gains almost nothing at
# $\delta = 10^{-6}$. What is the central $\varepsilon$ with 10,000 users: about 1, 0.1 or 0.001?

# %% tags=["fragment"]
figures.counts()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# About 0.1: it is 0.087 when all the others hold 0. Their lies give the count a standard deviation
# of 32, and the target moves it by at most 1. The other users' noise now protects the target too.
#
# ![With 10,000 users, P and Q almost coincide.](attachment:answer.png "n=10000")
#
# </details>

# %% [markdown] tags=["slide"]
# ## Only the count is left
#
# Each user runs the library's randomized response. The shuffler then permutes the reports.

# %% tags=["library", "fragment"]
from pckv_lib.mechanisms.grr import randomized_response


# %%
def shuffled(bits, epsilon_0, rng):
    reports = [randomized_response(bit, epsilon_0, rng) for bit in bits]
    return rng.permutation(reports)


# %% [markdown] tags=["slide"]
# Take three users, and $e^{\varepsilon_0} = 3$, so that $p = 3/4$. The target holds 1, and the two
# others hold 0. The table gives the chance of each shuffled list. Lists with the same number of
# ones are equally likely. To describe their counts, we write $\mathrm{Bin}(k, p)$ for the number of
# ones among $k$ independent bits, each 1 with probability $p$.

# %% tags=["fragment"]
for seen, chance in pk.law(shuffled, (1, 0, 0), sp.log(3)).items():
    print(seen, chance)

# %% [markdown] tags=["theorem", "slide"]
# > **Theorem (only the count is left).** Shuffle $n$ randomized responses, each true with
# > probability $p$ and false with $q = 1 - p$. The list reveals exactly as much as its number of
# > ones, $y$. Let $k$ of the target's $n - 1$ companions hold 1, and let $B$ be the distribution of
# > $\mathrm{Bin}(k, p) + \mathrm{Bin}(n - 1 - k, q)$, with independent terms. If the target holds
# > 1 or 0, then $y$ has probability
# >
# > $P(y) = p\,B(y - 1) + q\,B(y)$ or
# >
# > $Q(y) = q\,B(y - 1) + p\,B(y)$.

# %% [markdown] tags=["proof", "slide"]
# **Idea.** A random order says nothing about the data. What remains is a sum of independent bits.
#
# **Proof.**
#
# 1. The companions who hold 1 send $\mathrm{Bin}(k, p)$ ones, and the rest send
#    $\mathrm{Bin}(n - 1 - k, q)$. The total is $y$ if they send $y - 1$ and the target sends 1, or
#    if they send $y$ and the target sends 0. The target sends 1 with probability $p$ or $q$, which
#    gives $P$ and $Q$.
# 2. After a uniform shuffle, all $\binom ny$ lists with $y$ ones are equally likely, whatever the
#    data. So we can make the list from $y$ alone, and we can count $y$ from the list. Each is a
#    post-processing of the other. ∎

# %% [markdown]
# The checker compares both lines with the code, for three users with $k = 1$ and every
# $\varepsilon_0$. The companions send no 1 if the first lies and the second does not, so
# $B(0) = qp$.

# %%
epsilon_0 = sp.Symbol("epsilon_0", positive=True)
t = exp(epsilon_0)
coin = [Eq(p, t / (t + 1)), Eq(q, 1 / (t + 1))]
B = {-1: 0, 0: q * p, 1: p**2 + q**2, 2: p * q, 3: 0}
P_of = {ones: p * B[ones - 1] + q * B[ones] for ones in range(4)}
Q_of = {ones: q * B[ones - 1] + p * B[ones] for ones in range(4)}

yes, no = (pk.law(shuffled, (target, 1, 0), epsilon_0) for target in (1, 0))
equal_shares = {bits: P_of[sum(bits)] / sp.binomial(3, sum(bits)) for bits in yes}
agrees = [
    pk.match(yes.of(sum), P_of, "(1) the count, when the target holds 1", given=coin),
    pk.match(no.of(sum), Q_of, "(1) the count, when the target holds 0", given=coin),
    pk.match(yes, equal_shares, "(2) the list, when the target holds 1", given=coin),
]
display(*agrees)

# %% [markdown] tags=["theorem", "slide"]
# ## Why we need δ
#
# > **Theorem (no gain without slack).** However many users there are, shuffled randomized
# > responses with local budget $\varepsilon_0$ are not $(\varepsilon, 0)$-DP for any
# > $\varepsilon < \varepsilon_0$.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** If all the reports are equal, then the target's report is known.
#
# **Proof.** Let $B(n - 1) > 0$ be the chance that all the others send 1. The count is $n$ only if
# the target sends 1 too, so
#
# $$
# \frac{P(n)}{Q(n)} = \frac{p\,B(n - 1)}{q\,B(n - 1)} = e^{\varepsilon_0}. \quad (1)
# $$
#
# This ratio exceeds $e^\varepsilon$. ∎

# %%
all_send_one = sp.Symbol("B", positive=True)
no_gain = pk.Chain(p * all_send_one / (q * all_send_one), given=[coin, agrees]).eq(t, name=1)
no_gain

# %% [markdown]
# But in a large crowd, such a count almost never happens. Lesson 5's slack $\delta$ lets us ignore
# very rare events. We need the least $\delta$ for each $\varepsilon$.

# %% [markdown] tags=["theorem", "slide"]
# > **Lemma (the least slack).** Let output $i$ have probabilities $P_i$ and $Q_i$ under two
# > neighbours. The least $\delta$ with $P(S) \le e^\varepsilon Q(S) + \delta$ for every set $S$ is
# >
# > $\displaystyle \delta = \sum_i \max(0, P_i - e^\varepsilon Q_i)$.
# >
# > The same $\delta$ is enough after any post-processing.

# %% [markdown] tags=["proof", "slide"]
# **Idea.** The worst set holds exactly the outputs that exceed their allowance $e^\varepsilon Q_i$.
#
# **Proof.** Let $T_i$ be the chance that output $i$ leads to a result in $S$. With no
# post-processing, it is 1 or 0. In every case $0 \le T_i \le 1$, so
#
# $$
# \begin{aligned}
# &\textstyle\sum_i T_i P_i - e^\varepsilon \sum_i T_i Q_i \\
# &= \textstyle\sum_i T_i\,(P_i - e^\varepsilon Q_i) && (1)\ \text{one sum} \\
# &\le \textstyle\sum_i \max(0, P_i - e^\varepsilon Q_i) && (2)\ \text{keep only the excesses}
# \end{aligned}
# $$
#
# For the set of outputs with $P_i > e^\varepsilon Q_i$, line (2) is an equality. So no smaller
# $\delta$ will do. ∎

# %%
P, Q, T = (sp.IndexedBase(name, nonnegative=True) for name in "PQT")
outputs = (i, 1, sp.Symbol("N", integer=True, positive=True))  # there are N possible outputs
excess = P[i] - exp(epsilon) * Q[i]
kept = rules.sum_pointwise(T[i] * excess <= Max(0, excess), outputs, given=T[i] <= 1)
slack = (
    pk.Chain(Sum(T[i] * P[i], outputs) - exp(epsilon) * Sum(T[i] * Q[i], outputs))
    .eq(Sum(T[i] * excess, outputs), "one sum", name=1)
    .le(Sum(Max(0, excess), outputs), "keep only the excesses", using=kept, name=2)
)
slack

# %% [markdown]
# Privacy must hold in both directions, so we also exchange $P$ and $Q$, and take the larger sum.
# To find the $\varepsilon$ for a given $\delta$, we solve an equation with `brentq`. **From here
# on, $\delta = 10^{-6}$** unless we say otherwise.

# %% tags=["library", "setup"]
from pckv_lib.lessons.lesson17.accounting import least_delta, least_epsilon  # isort: skip

# %% [markdown]
# ## The exact ε
#
# Now we turn the first theorem into code. The distribution of a sum of independent counts is the
# *convolution* of their distributions. To stay quick with a million users, `binomial` leaves out
# the far tails. They hold less than $10^{-19}$ of the probability, by Bernstein's inequality, which
# we cite. Nothing is sampled.

# %% tags=["library", "setup"]
from pckv_lib.lessons.lesson17.accounting import binomial, with_target  # noqa: F401  # isort: skip

# %% tags=["library", "setup"]
from pckv_lib.lessons.lesson17.accounting import two_counts  # isort: skip

# %% [markdown]
# Try our three users, with $k = 0$. Here are $P$ and $Q$, multiplied by 64.

# %%
small = two_counts(ones=0, zeros=2, epsilon_0=np.log(3))
print(64 * np.array(small))
print(f"δ at ε = ln 2: {64 * least_delta(*small, np.log(2)):.0f}/64")

# %% [markdown]
# Check it by hand, with $e^\varepsilon = 2$. $P$ exceeds $2Q$ at the last two counts, by $1/64$
# each. $Q$ exceeds $2P$ at the first count, by $(27 - 18)/64$. The larger sum is $9/64$.

# %% [markdown] tags=["slide"]
# Does the formula describe real runs? The first 200 workers of the survey say whether they earn
# over 30 dollars an hour, with $\varepsilon_0 = 2$. The target is one of the high earners. We
# simulate 10,000 collections, and compare their counts with $P$.

# %% tags=["fragment", "simulated"]
high = (pk.datasets.workers().earnings > 30).to_numpy().astype(int)
rng, few = np.random.default_rng(17), high[:200]
sent = pk.GRR(2, d=2).perturb(np.tile(few, 10_000), rng).reshape(10_000, 200)
figures.against_simulation(sent.sum(axis=1), few.sum() - 1, 200 - few.sum(), epsilon_0=2)

# %% [markdown] tags=["slide"]
# ## A guarantee for every k
#
# The exact $\varepsilon$ depends on $k$, the number of other users who hold 1. A guarantee must
# hold for all neighbours, and so for every $k$. It is tempting to try only $k = 0$. Here are
# several values of $k$, for 2,000 users with $\varepsilon_0 = 2$ and $\delta = 10^{-6}$.

# %% tags=["fragment"]
for ones in (0, 1, 2, 3, 10, 100, 999):
    print(f"k = {ones:3}: ε = {least_epsilon(*two_counts(ones, 1999 - ones, 2)):.6f}")

# %% [markdown] tags=["fragment"]
# So **$k = 0$ is not always the worst case**: $k = 2$ is worse here. The $\varepsilon$ at one $k$
# is only a lower limit for the guarantee.

# %% [markdown] tags=["slide"]
# We could try every $k$, but that is slow for a million users. Instead we cover a whole block of
# values at once. Suppose that $k$ is between 100 and 139, among 1,999 others. Then at least 100 of
# them hold 1, and at least 1,860 hold 0. We count on those users alone, and ignore the other 39.

# %% [markdown] tags=["theorem", "fragment"]
# > **Theorem (a block of cases).** Shuffle $n$ randomized responses. Suppose that the target has
# > $(\varepsilon, \delta)$-DP in a smaller crowd, where $k_1$ companions hold 1 and $n - 1 - k_2$
# > hold 0. Then the same is true in the full crowd, whenever the number $k$ of companions who hold
# > 1 has $k_1 \le k \le k_2$.

# %% [markdown] tags=["proof", "slide"]
# **Idea.** One more user adds independent noise to the count, and that cannot hurt.
#
# **Proof.** The full crowd is the smaller one plus $k - k_1$ users who hold 1 and $k_2 - k$ who
# hold 0. Add them one at a time. Write $E_y = P(y) - e^\varepsilon Q(y)$ for the excess at the
# count $y$. A new user sends 1 with some probability $r$, whatever the target holds. So the new
# excess is $rE_{y-1} + (1 - r)E_y$, and
#
# $$
# \begin{aligned}
# &\max(0, rE_{y-1} + (1 - r)E_y) \\
# &\le r\max(0, E_{y-1}) + (1 - r)\max(0, E_y). \quad (1)
# \end{aligned}
# $$
#
# This holds because the right side is at least 0, and each $E_y$ is at most $\max(0, E_y)$. Sum
# over all $y$. The left side gives the new least slack, and the right side gives $r + (1 - r) = 1$
# times the old one. So it has not grown. The other direction is the same. ∎

# %%
r, E = sp.Symbol("r", nonnegative=True), sp.IndexedBase("E", real=True)
new_excess = Max(0, r * E[i - 1] + (1 - r) * E[i])
pk.prove(new_excess <= r * Max(0, E[i - 1]) + (1 - r) * Max(0, E[i]), given=r <= 1, name=1)

# %% [markdown]
# We use blocks of about 2% of the users. Exchanging 0 and 1 everywhere turns $k$ into $n - 1 - k$,
# and exchanges $P$ with $Q$. We test both directions, so the blocks need only reach the middle.

# %% tags=["library", "setup"]
from pckv_lib.lessons.lesson17.accounting import every_k, guarantee

# %%
print(guarantee(every_k(2000, epsilon_0=2)))

# %% [markdown]
# This number covers every $k$, and it is only about 1% above the exact $\varepsilon$ at $k = 2$.
# The true worst case lies between the two.

# %% [markdown] tags=["slide"]
# **Predict.** With $\varepsilon_0 = 4$ and 10,000 users, the guarantee is about 0.32. What is it
# with 1 million users? And with 100?

# %% tags=["fragment"]
figures.amplification()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# About 0.024 with 1 million users. In a large crowd, $\varepsilon$ falls a little faster than
# $1/\sqrt n$, because the count's noise grows like $\sqrt n$. With 100 users it is still 4. Only
# about 2 of them lie, and quite often none does, so there is no noise to hide in.
#
# ![With 1 million users, ε is far below ε₀.](attachment:answer.png "n=1000000")
#
# </details>

# %% [markdown] tags=["slide"]
# ## Between local and central
#
# The gain in privacy is called **amplification by shuffling**. We can spend it on accuracy: promise
# a central $\varepsilon$, and use the largest $\varepsilon_0$ that keeps the promise.
#
# Each report has variance $pq$, and lesson 3's estimator divides by $p - q$. So the estimated
# number of users who hold 1 has standard error $\sqrt{npq}/(p - q)$. A trusted curator, who adds
# Laplace noise once, has $\sqrt 2/\varepsilon$.

# %% tags=["library", "setup"]
from pckv_lib.lessons.lesson17.accounting import largest_budget

# %% [markdown] tags=["slide"]
# How many of all 61,395 workers earn over 30 dollars an hour? We promise $\varepsilon = 0.5$, with
# $\delta = 10^{-6}$ for shuffling, and simulate 400 collections in each model. The standard errors
# are in people.

# %% tags=["fragment", "simulated"]
users = len(high)
raised = largest_budget(every_k, users, epsilon=0.5)
for model, budget in {"local": 0.5, "shuffled": raised}.items():
    grr = pk.GRR(budget, d=2)
    found = [users * grr.collect(high, rng)[1] for _ in range(400)]
    theory = np.sqrt(users * grr.p * grr.q) / (grr.p - grr.q)
    print(f"{model:9}theory {theory:5.1f}, simulated {np.std(found):5.1f}, ε₀ = {budget}")
found = pk.Laplace(0.5).release(np.full(400, high.sum()), rng)
print(f"central  theory {np.sqrt(2) / 0.5:5.1f}, simulated {np.std(found):5.1f}")

# %% [markdown] tags=["slide"]
# **Predict.** At $\varepsilon = 0.5$ and 10,000 users, a count's standard error is 198 people in
# the local model, and 9.6 with shuffling. What are the two with 1 million users?

# %% tags=["fragment"]
figures.three_models()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# The local error is ten times as large, and the shuffled error is still 9.6. To hide one user, a
# large crowd needs about 90 lies in all, however large it is. In a larger crowd, each user can lie
# less often. The curator's error of 2.8 is smaller still, and needs no $\delta$.
#
# ![The shuffled error stops growing.](attachment:answer.png "n=1000000")
#
# </details>

# %% [markdown] tags=["slide"]
# ## Break it: a timestamp survives
#
# An engineer shuffles the reports, but leaves the time of sending on each. The collector knows when
# each user was online. We compute the least $\delta$ at $\varepsilon = \ln 2$ from the code, for
# three users with $p = 3/4$. The target's two companions hold 0.


# %% tags=["fragment"]
def stamped(bits, epsilon_0, rng):
    reports = [(time, randomized_response(bit, epsilon_0, rng)) for time, bit in enumerate(bits)]
    return [reports[place] for place in rng.permutation(len(bits))]


def unshuffled(bits, epsilon_0, rng):
    return [randomized_response(bit, epsilon_0, rng) for bit in bits]


for protocol in (shuffled, stamped, unshuffled):
    laws = [pk.law(protocol, (target, 0, 0), sp.log(3)) for target in (1, 0)]
    chances = np.array([[float(law[seen]) for seen in laws[0]] for law in laws])
    print(f"{protocol.__name__:11}δ = {64 * least_delta(*chances, np.log(2)):.0f}/64")

# %% [markdown] tags=["fragment"]
# The collector sorts by time, and the whole gain is lost. Line (2) of the first proof fails: the
# list can no longer be made from the count. A network address or a message's length can do the
# same harm.

# %% [markdown] tags=["slide"]
# A rough timestamp also hurts: the target hides only among those with the same stamp. So does
# **collusion**: users who tell the collector their reports can be subtracted from the count.
#
# The 61,395 workers used $\varepsilon_0 = 6.5$ to promise $\varepsilon = 0.5$ at
# $\delta = 10^{-6}$. Here is the exact $\varepsilon$ at $k = 0$ for the crowd that remains, if they
# report evenly over one day. The worst case is at least as bad.

# %% tags=["fragment"]
crowds = {"as planned": users, "half collude": users // 2, "the hour survives": users // 24}
for mistake, crowd in crowds.items():
    cost = least_epsilon(*two_counts(0, crowd - 1, raised))
    print(f"ε = {cost:.2f} among {crowd:6,}: {mistake}")

# %% [markdown] tags=["fragment"]
# So the shuffle model needs trust: in the shuffler, and in enough honest users. If that trust
# fails, only $\varepsilon_0$ is left. Always publish both budgets.

# %% [markdown] tags=["slide"]
# ## Any mechanism: clones
#
# A report of OUE or PCKV is not one bit, so the shuffled list is more than one count. Feldman,
# McMillan and Talwar (2021) found a way to reduce every mechanism to a count.
#
# Local privacy says that any report of the target could also come from any other user, with at
# least $e^{-\varepsilon_0}$ times the probability. So we may imagine that each other user, with
# probability $e^{-\varepsilon_0}$, ignores their own value and imitates the target. A fair coin
# chooses which of the target's two possible values they imitate. Such a user is a **clone**. With
# $\varepsilon_0 = 4$, a crowd of 10,000 holds about 183 clones.

# %% [markdown] tags=["theorem", "slide"]
# > **Theorem (clones; Feldman, McMillan and Talwar).** Shuffle $n$ reports of any
# > $\varepsilon_0$-LDP mechanism. Put $t = e^{\varepsilon_0}$, $p = t/(t + 1)$ and $q = 1 - p$.
# > Draw $C$ from $\mathrm{Bin}(n - 1, 1/t)$. Let $A$ be $\mathrm{Bin}(C, 1/2)$ plus a bit, which is
# > 1 with probability $p$ in one case and $q$ in the other. If releasing $(C, A)$ is
# > $(\varepsilon, \delta)$-DP between these two cases, then the shuffled list is
# > $(\varepsilon, \delta)$-DP.

# %% [markdown] tags=["proof", "slide"]
# **Idea.** Write every report as a mixture of the same two distributions and a remainder. Then only
# the number of draws from each depends on the target.
#
# **Proof.** Let $P$ and $Q$ be the distributions of the target's report, for its two values. Define
# $U = (tP - Q)/(t - 1)$ and $V = (tQ - P)/(t - 1)$. Each adds up to 1. Local privacy gives
# $Q \le tP$ and $P \le tQ$, which is line (1). For line (2), substitute $U$ and $V$, and collect
# the terms.
#
# $$
# \begin{aligned}
# &U \ge 0, \qquad V \ge 0 && (1) \\
# &P = pU + qV, \qquad Q = qU + pV && (2)
# \end{aligned}
# $$
#
# So the target draws from $U$ with probability $p$ or $q$, and otherwise from $V$.

# %% [markdown] tags=["proof", "slide"]
# Let $R$ be the distribution of another user's report. Local privacy gives $P \le tR$ and
# $Q \le tR$. Define the remainder $W = (tR - (P + Q)/2)/(t - 1)$, which adds up to 1. Since
# $U + V = P + Q$,
#
# $$
# \begin{aligned}
# W &\ge 0 && (3) \\
# R &= \frac{U}{2t} + \frac{V}{2t} + \Big(1 - \frac1t\Big) W && (4)
# \end{aligned}
# $$
#
# So with probability $1/t$ this user is a clone, who draws from $U$ or $V$ by a fair coin.
# Otherwise they draw from their own $W$. The number of clones, and the number of draws from $U$
# with the target's included, are distributed as the theorem's $C$ and $A$.

# %% [markdown] tags=["proof", "slide"]
# Given $(C, A)$, we can make the shuffled list without the target's value. Every other user is
# equally likely to be a clone, so choose $C$ of them uniformly, and let the rest draw from their
# own $W$. Draw $A$ reports from $U$, and $C + 1 - A$ from $V$. Then shuffle, which hides who drew
# which.
#
# So the list is a post-processing of $(C, A)$, and by the lemma on the least slack, the same
# $\delta$ is enough. ∎

# %% [markdown]
# The checker proves the four numbered lines, at each report $i$. The rest is an argument in words,
# which it does not check. Change `t` to `2 * t` in the last premise of `private`, and see which
# line fails.

# %%
R, U, V, W = (sp.IndexedBase(name, real=True) for name in "RUVW")
private = [P[i] <= t * Q[i], Q[i] <= t * P[i], P[i] <= t * R[i], Q[i] <= t * R[i]]
parts = [Eq(U[i], (t * P[i] - Q[i]) / (t - 1)), Eq(V[i], (t * Q[i] - P[i]) / (t - 1))]
remainder = Eq(W[i], (t * R[i] - (P[i] + Q[i]) / 2) / (t - 1))

target_draws = Eq(P[i], p * U[i] + q * V[i]) & Eq(Q[i], q * U[i] + p * V[i])
other_draws = Eq(R[i], U[i] / (2 * t) + V[i] / (2 * t) + (1 - 1 / t) * W[i])
mixtures = [
    pk.prove((U[i] >= 0) & (V[i] >= 0), given=[parts, private[:2]], name=1),
    pk.prove(target_draws, given=[parts, coin], name=2),
    pk.prove(W[i] >= 0, given=[remainder, private[2:]], name=3),
    pk.prove(other_draws, given=[parts, remainder], name=4),
]
display(*mixtures)

# %% [markdown]
# The distributions of $(C, A)$ are again made of binomials. They do not depend on the other users'
# values, so one pair covers every case.

# %% tags=["library", "setup"]
from pckv_lib.lessons.lesson17.accounting import clones

# %% [markdown] tags=["slide"]
# Here are two guarantees for the same shuffled crowd, at $\delta = 10^{-6}$. The first is for
# randomized response alone. The second, by clones, holds for every mechanism, and is up to twice as
# large in these examples.

# %% tags=["fragment"]
for crowd, budget in (1000, 1), (2000, 2), (10_000, 3):
    own, general = (guarantee(cover(crowd, budget)) for cover in (every_k, clones))
    print(f"n = {crowd:6,}, ε₀ = {budget}: ε = {own:.5f}, by clones {general:.5f}")

# %% [markdown] tags=["slide"]
# ## What shuffling does for PCKV
#
# A PCKV-GRR report is one key and one sign, and it is $\varepsilon_0$-LDP for a user's whole set of
# pairs. So the clones theorem applies, if the key and the sign travel as one message. The
# collector only counts reports, so its estimator does not change.

# %% [markdown] tags=["slide"]
# We promise $\varepsilon = 1$ to the 17,549 people in the table of diagnoses, with padding
# $\ell = 10$. The picture shows one simulated collection in each model.

# %% tags=["fragment", "simulated"]
data = pk.datasets.diagnoses()
budgets = {"local": 1, "shuffled": largest_budget(clones, data.n, epsilon=1)}
pckv = {
    f"{model}, ε₀ = {budget}": pk.PCKVGRR(budget, d=data.d, padding=10)
    for model, budget in budgets.items()
}
figures.pckv_estimates(data, {name: m.collect(data, rng).frequency for name, m in pckv.items()})

# %% [markdown] tags=["slide"]
# One run can be lucky. Here is the exact standard error of PCKV's unclipped frequency, as a root
# mean square over the ten diagnoses. The last line has almost no noise in the reports.

# %% tags=["fragment"]
pckv["no privacy, ε₀ = 20"] = pk.PCKVGRR(20, d=data.d, padding=10)
for name, mechanism in pckv.items():
    print(f"{name:22}{np.sqrt(mechanism.predict(data).frequency_mse.mean()):.4f}")

# %% [markdown] tags=["fragment"]
# For the same $\varepsilon = 1$, with $\delta = 10^{-6}$ and a trusted shuffler, the error is about
# five times smaller. Almost all that remains comes from sampling one pair of each user, and
# shuffling cannot remove that.

# %% [markdown]
# ## Exercises

# %% [markdown] tags=["exercise"]
# ### Exercise 17.1 (derive): The ratio at each count
#
# All the target's $n - 1$ companions hold 0. Give $P(y)/Q(y)$ in terms of the symbols `n`, `y`, `p`
# and `q`, with no binomial coefficients.
#
# <details><summary>Hint</summary>
#
# $Q$ is $\mathrm{Bin}(n, q)$, and $B$ is $\mathrm{Bin}(n - 1, q)$. Simplify $B(y - 1)/Q(y)$ and
# $B(y)/Q(y)$ first.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
count_ratio = (y * p / q + (n - y) * q / p) / n
### END SOLUTION

# %% tags=["check"]
pk.check("17.1", count_ratio)

# %% [markdown] tags=["solution"]
# **Solution.** $B(y - 1)/Q(y) = y/(nq)$ and $B(y)/Q(y) = (n - y)/(np)$. Multiply the first by $p$
# and the second by $q$, and add. The ratio runs in a straight line from $q/p$ at $y = 0$ to $p/q$
# at $y = n$. At the typical count $y = nq$, it is exactly 1.

# %% [markdown] tags=["exercise"]
# ### Exercise 17.2 (build): A blanket of random reports
#
# A user holds one pair `x = (key, sign)`, with a key of 0, 1 or 2 and a sign of 1 or −1. With some
# probability $\gamma$, they send one of the six pairs uniformly at random, which may be their own.
# Otherwise they send `x`. Write this function, with the least $\gamma$ that makes it
# $\varepsilon$-LDP. After shuffling, the random reports form a *blanket* that covers the others.
#
# <details><summary>Hint</summary>
#
# A false pair has probability $\gamma/6$. What has the true pair? Set their ratio to
# $e^\varepsilon$.
#
# </details>


# %% tags=["answer"]
def blanket(x, epsilon, rng):
    ### BEGIN SOLUTION
    if rng.random() < 6 / (np.exp(epsilon) + 5):
        return rng.integers(3), rng.choice([1, -1])
    return x
    ### END SOLUTION


# %% tags=["check"]
pk.check("17.2", blanket)

# %% [markdown] tags=["solution"]
# **Solution.** The true pair has probability $1 - \gamma + \gamma/6$. This is $e^\varepsilon$ times
# $\gamma/6$ when $\gamma = 6/(e^\varepsilon + 5)$. It is GRR over six values, written so that some
# users ignore their data completely, as clones do.

# %% [markdown] tags=["exercise"]
# ### Exercise 17.3 (find the mistake): Two cases are not all cases
#
# A colleague shuffles 120 randomized responses with $\varepsilon_0 = 0.5$. They test $k = 0$ and
# $k = 1$, and announce that the list is $(0.1536, 10^{-5})$-DP. Give a $k$ that proves them wrong.
#
# <details><summary>Hint</summary>
#
# `two_counts` takes the numbers of *other* users who hold 1 and 0. Pass its result to
# `least_delta`.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
refuting_k = np.argmax([least_delta(*two_counts(k, 119 - k, 0.5), 0.1536) for k in range(60)])
### END SOLUTION

# %% tags=["check"]
pk.check("17.3", refuting_k)

# %% [markdown] tags=["solution"]
# **Solution.** The worst is $k = 2$, or its mirror image 117. It needs
# $\varepsilon \approx 0.15367$. The difference is small, but the announced statement is false. Use
# a bound that covers every $k$.

# %% [markdown] tags=["exercise"]
# ### Exercise 17.4 (design): Plan for collusion
#
# 20,000 users send shuffled randomized responses. Up to 10,000 of them may tell the collector their
# reports. Choose $\varepsilon_0$ so that `every_k` guarantees $(0.5, 10^{-6})$-DP to each honest
# user, and the estimated count has a standard error of at most 15 people.
#
# <details><summary>Hint</summary>
#
# Whose lies hide the target? Whose lies add to the error?
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
robust_budget = largest_budget(every_k, 10_000, epsilon=0.5)
### END SOLUTION

# %% tags=["check"]
pk.check("17.4", robust_budget)

# %% [markdown] tags=["solution"]
# **Solution.** Only the 10,000 honest users hide the target, which allows $\varepsilon_0 = 4.7$.
# All 20,000 add to the error, which is then 13.6 people. Any budget from 4.51 to 4.7 will do.

# %% [markdown] tags=["exercise"]
# ### Exercise 17.5 (design): How large a batch?
#
# An app sends PCKV-UE reports with $\varepsilon_0 = 4$. The shuffler waits until it has a batch of
# reports from different users. How large must a batch be for this lesson's theorems to guarantee
# $(0.5, 10^{-6})$-DP? Give a size that is enough, and at most 5% above the least.
#
# <details><summary>Hint</summary>
#
# Which of `every_k` and `clones` applies to PCKV-UE? Try several sizes in `guarantee`.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
batch = next(size for size in range(12_000, 20_000, 500) if guarantee(clones(size, 4)) <= 0.5)
### END SOLUTION

# %% tags=["check"]
pk.check("17.5", batch)

# %% [markdown] tags=["solution"]
# **Solution.** The report is not one bit, so we need clones. The least batch is a little over
# 13,800, and 14,000 will do. The shuffler must never release a smaller batch, even on a quiet day.

# %% [markdown] tags=["question"]
# ### Question 17.A (pen and paper, 7 marks)
#
# Three users send shuffled randomized responses, each true with probability $2/3$.
#
# 1. Both companions of the target hold 0. Find $P$ and $Q$, and the least $\delta$ at
#    $\varepsilon = 0$. (3 marks)
# 2. Do the same when exactly one companion holds 1. (2 marks)
# 3. For which least $\delta$ is the protocol $(0, \delta)$-DP? For which least $\varepsilon$ is it
#    $(\varepsilon, 0)$-DP? (2 marks)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. $B = (4, 4, 1)/9$ (1 mark). So $P = (4, 12, 9, 2)/27$ and $Q = (8, 12, 6, 1)/27$ (1 mark). The
#    excesses add up to $4/27$ in either direction (1 mark).
# 2. $B = (2, 5, 2)/9$, so $P = (2, 9, 12, 4)/27$ and $Q = (4, 12, 9, 2)/27$ (1 mark). Now
#    $\delta = 5/27$ (1 mark).
# 3. The case $k = 2$ mirrors $k = 0$, so the worst is $\delta = 5/27$ (1 mark). With no slack,
#    $\varepsilon = \varepsilon_0 = \ln 2$, as the count 3 shows (1 mark).

# %% [markdown] tags=["question"]
# ### Question 17.B (pen and paper, 7 marks)
#
# A mechanism over three values reports the truth with probability $1/2$, and each other value with
# $1/4$. The target holds the first or the second value. Another user holds the third.
#
# 1. Find $\varepsilon_0$, and the distributions $U$ and $V$ of the clones theorem. (3 marks)
# 2. Find the other user's remainder $W$. (2 marks)
# 3. The target has 1,000 companions, of whom 600 collude. How many clones hide the target, on
#    average? Which guarantee is left if the shuffler colludes too? (2 marks)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. $\varepsilon_0 = \ln 2$, so $t = 2$ (1 mark). $U = 2P - Q = (3/4, 0, 1/4)$ (1 mark), and
#    $V = 2Q - P = (0, 3/4, 1/4)$ (1 mark).
# 2. $W = 2R - (P + Q)/2$, with $R = (1/4, 1/4, 1/2)$ (1 mark). So $W = (1/8, 1/8, 3/4)$ (1 mark).
# 3. Each of the 400 honest companions is a clone with probability $1/2$, which gives 200 (1 mark).
#    Without the shuffler, each report is still $(\ln 2)$-LDP (1 mark).

# %% [markdown] tags=["slide"]
# ## Summary
#
# | model | whom a user trusts | standard error of a count |
# |---|---|---|
# | local | nobody | grows like $\sqrt n$ |
# | shuffle | the shuffler, and enough other users | levels off as $n$ grows |
# | central | the curator | $\sqrt 2/\varepsilon$ |
#
# - Shuffled bits reveal only their count. The gain needs a slack $\delta$, and a large crowd.
# - An exact $\varepsilon$ at one $k$ is not a guarantee. Blocks cover every $k$.
# - Clones cover every local mechanism, PCKV included.

# %% [markdown]
# We proved the four theorems and the lemma. The values of $\varepsilon$ were computed from them in
# floating point. That the error levels off is something that we computed, and did not prove.
#
# ## Further reading
#
# - Bittau and others, "Prochlo: strong privacy for analytics in the crowd", SOSP 2017: a system
#   built around a shuffler.
# - Cheu, Smith, Ullman, Zeber and Zhilyaev, "Distributed differential privacy via shuffling",
#   EUROCRYPT 2019: the model, and its protocols for sums.
# - Erlingsson, Feldman, Mironov, Raghunathan, Talwar and Thakurta, "Amplification by shuffling:
#   from local to central differential privacy via anonymity", SODA 2019.
# - Balle, Bell, Gascón and Nissim, "The privacy blanket of the shuffle model", CRYPTO 2019: the
#   idea of Exercise 17.2.
# - Feldman, McMillan and Talwar, "Hiding among the clones", FOCS 2021. Their theorem is more
#   general. We proved the case where all users run one fixed mechanism.
