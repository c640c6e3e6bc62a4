# %% [markdown] tags=["slide"]
# # 6. Key-value data
#
# A health service wants to know how common each diagnosis is, **and** at what age it typically
# begins. A video site wants to know which films are watched, **and** how they are rated. Nobody
# trusts the collector. We can already collect one category privately. Why can't we simply do it
# twice?

# %% [markdown]
# **Time:** 70 minutes, without *Going further*

# %% [markdown] tags=["slide"]
# **You will be able to:**
#
# - show why splitting $\varepsilon$ over a user's pairs, or perturbing key and value apart, fails;
# - run PrivKV, PrivKVM and KVUE, and prove the bias that fake values cause;
# - name the three weaknesses that the next two lessons remove.

# %% tags=["setup"]
import numpy as np
import sympy as sp

import pckv_lib as pk
from pckv_lib.classroom.figures import lesson06 as figures
from pckv_lib.theory.symbols import d, epsilon, f, m, mu, n, p, q, theta, v, x

rng = np.random.default_rng(6)

# %% [markdown] tags=["definition", "slide"]
# ## Keys, values and two questions
#
# > **Definition (key-value data).** Each of $n$ users holds a set $S$ of pairs
# > $\langle k, v\rangle$. The key $k$ is one of $d$ possible keys, and no user holds a key twice.
# > The value $v$ is a number in $[-1, 1]$. A set may be empty. A key's **frequency** $f$ is the
# > share of all users who hold it, and its **mean** $m$ is the average value among its holders.

# %% [markdown]
# From here on $k$ names a key, and not a number of releases. Our example is real: adults in a study
# of fatty liver disease (Allen et al. 2018). The key is a diagnosis, and the value is the age at
# which it first occurred.

# %%
data = pk.datasets.diagnoses()
data

# %% [markdown]
# The table shows years, but the mechanisms see the public range 18 to 100 mapped onto $[-1, 1]$, so
# that 0 stands for 59 years. Here is one person's set:

# %%
[(data.keys[key], round(value, 2)) for key, value in data.pairs_of(1)]

# %% [markdown] tags=["fragment"]
# Local privacy must hide the **whole set**: for any two sets, every report must be about as likely
# under one as under the other, within a factor $e^\varepsilon$. That covers which keys you hold,
# their values, and even how many you have.

# %% [markdown] tags=["slide"]
# ## From a value to a sign
#
# Round the value 0.4 at random to a **sign**: $+1$ with probability 0.7, and $-1$ with probability
# 0.3. The sign's expectation is still $0.7 - 0.3 = 0.4$.

# %% [markdown] tags=["definition", "fragment"]
# > **Definition (rounding to a sign).** A value $v$ in $[-1, 1]$ becomes $+1$ with probability
# > $(1 + v)/2$, and $-1$ with probability $(1 - v)/2$.
#
# The sign's expectation is the difference of these two probabilities, which is $v$.

# %% tags=["library"]
from pckv_lib.mechanisms.sampling import to_sign

# %% [markdown]
# `pk.law` reads the exact probabilities from this function of the library, and agrees.

# %%
pk.law(to_sign, v, given=abs(v) <= 1).mean()

# %% [markdown]
# So averages are kept, and a sign is a yes-or-no answer that randomized response can protect.
# Rounding alone protects nothing: a user with $v = 1$ always gets $+1$. For simulations and the
# exercises, here is the same rounding for a whole array:


# %% tags=["setup"]
def to_signs(values, rng):
    return np.where(rng.random(np.shape(values)) < (1 + values) / 2, 1, -1)


# %% [markdown] tags=["slide"]
# ## First attempt: send every pair
#
# With its value rounded, a pair is one of $2d$ symbols, and lesson 3's GRR can send it. A user may
# send several pairs if they split $\varepsilon$ among them.
#
# **Predict.** A user has ten pairs and $\varepsilon = 2$. Which is better: to send all ten at $0.2$
# each, or to send **one** random pair at the full $2$?

# %% [markdown]
# Decide before you read on. The number of messages must not reveal the size of the set. So
# everybody has 10 slots, one for each pair that they might hold, with an extra symbol for
# "nothing".

# %%
nothing = 2 * data.d
slots = np.full((data.n, data.d), nothing)
for user in range(data.n):
    for slot, (key, value) in enumerate(data.pairs_of(user)):
        slots[user, slot] = 2 * key + (to_sign(value, rng) == 1)

# %% [markdown]
# A key's frequency is the share of slots that hold either of its two symbols, times the 10 slots of
# a user. This function simulates 20 collections, and measures the root mean squared error.


# %%
def frequency_error(symbols, budget):
    oracle, errors = pk.GRR(budget, nothing + 1), []
    for _ in range(20):
        share = oracle.estimate(oracle.simulate(symbols, rng))
        minus, plus = share[0:nothing:2], share[1:nothing:2]  # the even and the odd symbols
        errors.append(10 * (minus + plus) - data.frequency)
    return np.sqrt(np.mean(np.square(errors)))


# %% tags=["fragment", "simulated"]
one_slot = slots[np.arange(data.n), rng.integers(10, size=data.n)]
print(f"error of a frequency, sending all ten: {frequency_error(slots.ravel(), 2 / 10):.2f}")
print(f"error of a frequency, sending one:     {frequency_error(one_slot, 2):.2f}")

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# Sending one pair is much better than sending ten. With splitting, the error is larger than most of
# the frequencies. At small budgets an oracle's variance grows like $1/\varepsilon^2$. So a tenth of
# the budget gives at least a hundred times the variance, and ten times the reports divide it by
# only ten.
#
# **Sample, do not split.** Every mechanism from now on reports on one key for each user.
#
# </details>

# %% [markdown] tags=["slide"]
# ## Second attempt: perturb key and value apart
#
# Each user has exactly one pair. They send the key by GRR and the sign by randomized response, with
# half of $\varepsilon = 2$ for each. The collector groups the reports by key, and estimates each
# group's mean.
#
# **Predict.** This is private, and each half is unbiased by itself. Will the means be right?

# %% [markdown]
# Decide before you read on. We try it with a million users and ten equally common keys.

# %%
true_means = np.linspace(-0.5, 0.9, 10)
keys = rng.integers(10, size=1_000_000)
positive = to_signs(true_means[keys], rng) == 1

key_oracle, sign_oracle = pk.GRR(1, d=10), pk.GRR(1, d=2)
sent_keys = key_oracle.perturb(keys, rng)
sent_signs = sign_oracle.perturb(positive, rng)

groups = [sign_oracle.aggregate(sent_signs[sent_keys == k]) for k in range(10)]
means = [2 * sign_oracle.estimate(group)[1] - 1 for group in groups]

# %% tags=["slide", "simulated"]
figures.mixed_up_means(true_means, means)

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# No. The estimated means have little variance, but a large bias. When a key is replaced by another,
# its value goes with it into the wrong group. Most members of a group hold some other key, so each
# mean moves towards the average of all keys. More users would only make the wrong answer more
# precise. The collector could stretch the line back, but that would stretch the random errors too.
#
# A better design: **what happens to the value should depend on what happened to the key.**
#
# </details>

# %% [markdown] tags=["slide"]
# ## PrivKV
#
# PrivKV (Ye et al. 2019) samples one key, and lets the value depend on it. It divides $\varepsilon$
# into a key budget $\varepsilon_1$ and a value budget $\varepsilon_2$, half each. Both are spent on
# randomized response.

# %% [markdown] tags=["definition", "fragment"]
# > **Definition (PrivKV).** A user draws one key uniformly from all $d$, whatever they hold, and
# > sends it openly with a **state**. With probability $p = e^{\varepsilon/2}/(e^{\varepsilon/2}+1)$
# > they say truly whether they hold it. "No"
# > is the state $0$. "Yes" is a sign, kept with probability $p$: a holder rounds their value, and a
# > non-holder rounds a **fake value**, at first $0$.

# %% tags=["library", "slide"]
from pckv_lib.mechanisms.rivals.privkv import privkv

# %% [markdown] tags=["fragment"]
# In PrivKV, `p1` and `p2` are both $p$, and `fakes` has a fake value for each key. The drawn key
# does not depend on the data, so it costs no privacy.

# %% [markdown] tags=["slide"]
# PrivKV's collector undoes each randomized response as in lesson 3. We simulate it at
# $\varepsilon = 2$, with a single key. Its frequency is $0.1$, and its holders all have the value
# $0.9$.

# %% tags=["fragment", "simulated"]
truthful = np.e / (np.e + 1)
sets = [[(0, 0.9)]] * 30_000 + [[]] * 270_000
states = np.array([privkv(pairs, truthful, truthful, [0], 1, rng)[1] for pairs in sets])
print(f"frequency {(np.mean(states != 0) + truthful - 1) / (2 * truthful - 1):.2f}")
print(f"mean      {states[states != 0].mean() / (2 * truthful - 1):.2f}")

# %% [markdown] tags=["fragment"]
# PrivKV's frequency is about right, but its mean is far below the true $0.9$. To see why, take
# 1,000 users, with $f = 0.1$ and $p = 0.73$. Of the 100 holders, 73 say yes. Of the 900
# non-holders, 243 lie and say yes too. So 77% of the signs are fake, with value 0, and the average
# value is only $0.23 \times 0.9 = 0.21$.

# %% [markdown] tags=["theorem", "slide"]
# ## The bias of fake values
#
# > **Theorem (PrivKV's estimates).** Let a key have frequency $f$, mean $m$ and fake value $x$, and
# > let $1/2 < p < 1$. Of the users who draw this key, let $y$ be the share who say yes.
# >
# > The estimate $\hat f = (y + p - 1)/(2p - 1)$ is unbiased. Let $\hat m$ be the average of the
# > signs that are sent, divided by $2p - 1$. With many users, $\hat m$ approaches
# > $m - \theta(m - x)$, where $\theta$ is the share of the signs that are fake:
# >
# > $\displaystyle \theta = \frac{(1 - f)(1 - p)}{fp + (1 - f)(1 - p)}$.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** Two kinds of user say yes: holders who tell the truth, and non-holders who lie. The
# collector averages over both.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** A value $v$ is sent as $+1$ if it is rounded to $+1$ and kept, or rounded to $-1$ and
# flipped. That has probability $p(1 + v)/2 + (1 - p)(1 - v)/2$, which is $(1 + (2p - 1)v)/2$. This
# is linear in $v$, so for a random holder we may put in the mean $m$. For $-1$, put $-v$ in the
# place of $v$.
#
# A holder says yes with probability $p$, and a non-holder with probability $1 - p$. So the state is
# the sign $s = \pm 1$ with probability
#
# $$
# \begin{aligned}
# & p\,\big(1 + (2p - 1)sm\big)/2 && (1)\ \text{for a holder} \\
# & (1 - p)\big(1 + (2p - 1)sx\big)/2 && (2)\ \text{for a non-holder}
# \end{aligned}
# $$

# %% [markdown] tags=["proof", "slide"]
# PrivKV draws the key without looking at the data, so a user who draws it is a holder with
# probability $f$. That user sends a real sign with probability $R = fp$, and a fake sign with
# probability $F = (1 - f)(1 - p)$. So the share $y$ who say yes has expectation $R + F$, which is
# $(1 - p) + (2p - 1)f$.
#
# $$
# \begin{aligned}
# \mathrm{E}[\hat f] &= (R + F + p - 1)/(2p - 1) \\
# &= f && (3)\ \text{multiply out}
# \end{aligned}
# $$

# %% [markdown] tags=["proof", "slide"]
# For the mean, subtract the probability of $-1$ from that of $+1$, in lines (1) and (2). A user's
# state then has expectation $(2p - 1)(Rm + Fx)$, where $R$ and $F$ are the chances of a real and of
# a fake sign. The average sign is the sum of the states, divided by the number of signs. With many
# users, each of these two totals is close to its expectation (the law of large numbers). A user
# sends a sign with probability $R + F$, and $\hat m$ divides the factor $2p - 1$ away.
#
# $$
# \begin{aligned}
# \hat m &\to (Rm + Fx)/(R + F) && (4)\ \text{divide the two expectations} \\
# &= (1 - \theta)m + \theta x && (5)\ \text{real and fake values, mixed} \\
# &= m - \theta(m - x) && (6)\ \text{collect the terms}
# \end{aligned}
# $$
#
# Line (5) uses $\theta = F/(R + F)$. ∎

# %% [markdown]
# ### The same proof, by machine
#
# `pk.law` reads the probabilities of a report (key, state) from `privkv`, and `pk.match` compares
# them with lines (1) and (2). We take $d = 1$, so that everybody draws our key. *Going further*
# checks $d = 3$.

# %%
premises = [f <= 1, p > sp.Rational(1, 2), p < 1, abs(m) <= 1, abs(x) <= 1]


def state_table(yes, value):
    plus = (1 + (2 * p - 1) * value) / 2
    return {(0, 1): yes * plus, (0, -1): yes * (1 - plus), (0, 0): 1 - yes}


holder = pk.law(privkv, [(0, m)], p, p, [x], 1, given=premises)
line_1 = pk.match(holder, state_table(p, m), "(1), PrivKV, a holder", given=premises)
other = pk.law(privkv, [], p, p, [x], 1, given=premises)
line_2 = pk.match(other, state_table(1 - p, x), "(2), PrivKV, a non-holder", given=premises)
line_2

# %% [markdown]
# Line (3) is the frequency. Here `real` is $R$, and `fake` is $F$.

# %%
real, fake = f * (1 - holder[0, 0]), (1 - f) * (1 - other[0, 0])
expected = (real + fake + p - 1) / (2 * p - 1)
unbiased = pk.Chain(expected, given=[premises, line_1, line_2]).eq(f, "multiply out", name=3)
unbiased

# %% [markdown]
# Lines (4) to (6) are the mean.

# %%
state = f * (holder[0, 1] - holder[0, -1]) + (1 - f) * (other[0, 1] - other[0, -1])
average_sign, fake_share = sp.factor(state) / (real + fake), fake / (real + fake)
limit = (
    pk.Chain(average_sign / (2 * p - 1), given=[premises, line_1, line_2, sp.Eq(theta, fake_share)])
    .eq((real * m + fake * x) / (real + fake), "divide the two expectations", name=4)
    .eq((1 - theta) * m + theta * x, "real and fake values, mixed", name=5)
    .eq(m - theta * (m - x), "collect the terms", name=6)
)
limit

# %% [markdown]
# **Try it.** In `privkv`, change `else -sign` to `else sign`, so that signs are never flipped. Run
# the cells again from there. Which line is refused first, and what happens to the later ones? Then
# undo the change, and run them again.

# %% [markdown] tags=["slide"]
# ## KVUE
#
# KVUE (Sun et al. 2019) needs no fake value. For the drawn key, a user is already in one of three
# states, and we know how to send one of three symbols.

# %% [markdown] tags=["definition", "fragment"]
# > **Definition (KVUE).** A user draws one key uniformly from all $d$. Their true state is their
# > rounded value if they hold it, and $0$ if not. They send the key, and the state by GRR over
# > $\{+1, -1, 0\}$ with the whole of $\varepsilon$.

# %% tags=["library"]
from pckv_lib.mechanisms.grr import grr  # noqa: F401
from pckv_lib.mechanisms.rivals.kvue import kvue

# %% [markdown] tags=["fragment"]
# The collector uses GRR's estimator for the shares of users who are truly in state $+1$ and in
# state $-1$. Their sum estimates $f$, and their difference estimates $fm$, both without bias
# (*Going further* has the proof). The collector clips each share at 0, and divides the difference
# by the sum to get the mean. So the lies are subtracted **before** the division. PrivKV does not
# have that step.

# %% [markdown] tags=["slide"]
# **Predict.** Ten keys have means from $-0.9$ to $0.9$, and a million users report. The keys start
# with frequency $f = 0.5$. What happens to PrivKV's and KVUE's estimates at $f = 0.01$? Decide,
# then move the slider.

# %% tags=["fragment", "simulated"]
figures.fake_values(f=0.5)

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# At $f = 0.01$, PrivKV answers about 0 whatever the truth, because almost all its signs are fake.
# KVUE's points scatter, because it divides by a small and uncertain count of holders. One has bias
# and the other has variance. At $\varepsilon = 6$, KVUE recovers, while PrivKV is still far from
# the truth.
#
# ![Simulated: PrivKV's means are near 0, and KVUE's scatter.](attachment:answer.png "f=0.01")
#
# </details>

# %% [markdown] tags=["slide"]
# ## Weakness 1: many rounds
#
# The true mean minus PrivKV's is about $\theta(m - x)$, where $x$ is the fake value and $\theta$
# its share. This gap would be 0 if the fake value were the true mean. So **PrivKVM** asks everybody
# again, with the last estimate as the new fake value. Each round makes the gap smaller.
#
# But the costs of the rounds add up. The first round spends $\varepsilon/2$ on the key. Later
# rounds spend nothing on it: a fair coin decides who says yes. With $c$ rounds, each gets only
# $\varepsilon/(2c)$ for the value, so the variance grows.

# %% [markdown] tags=["slide"]
# **Predict.** Ten keys each have $f = 0.3$ and $m = 0.6$, and 100,000 users run PrivKVM. With 10
# million users, is the best number of rounds larger or smaller? Decide, then move $n$.

# %% tags=["fragment", "simulated"]
figures.rounds()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# The best number of rounds is larger. With $c$ rounds the squared bias falls, and the variance
# grows roughly like $c^2$. More users lower only the variance, so the lowest total moves to the
# right. At $n = 10{,}000$ and $\varepsilon = 1$, a second round already does harm.
#
# ![With 10 million users, the least error needs more rounds.](attachment:answer.png "n=10000000")
#
# </details>

# %% [markdown]
# The best $c$ depends on $f$ and $m$, which the collector does not know. And every user must be
# online for every round. *Going further* has the algebra of these *real* rounds, and the *virtual*
# rounds of lesson 9.

# %% [markdown] tags=["slide"]
# ## Weakness 2: sampling from the whole domain
#
# Suppose that you have rated 5 films out of 5,000. Then 999 times in 1,000, your one report is
# about a film that you never saw.
#
# PrivKV and KVUE draw a key from all $d$, so only about $n/d$ users say anything about a given key.
# The variance therefore grows in proportion to $d$.

# %% [markdown]
# Exercise 6.4 derives this for KVUE, and *Going further* measures it.

# %% [markdown] tags=["slide"]
# ### Break it
#
# There seems to be an easy way to waste no reports: run KVUE, but draw the key from the user's
# **own** set. Is that private? We give `pk.verify` two users, who hold one pair each: diabetes, or
# a stroke.


# %% tags=["fragment"]
def own_key(pairs, epsilon, rng):
    key, value = pairs[rng.integers(len(pairs))]
    return key, grr(to_sign(value, rng) + 1, epsilon, 3, rng) - 1


pk.verify(own_key, [[("diabetes", 1)], [("stroke", 1)]])

# %% [markdown] tags=["slide"]
# KVUE on a key from the user's own set has no privacy at all. The key is sent openly, which was
# safe only while it did not depend on the data. If users are to sample from their own sets, the key
# itself must be perturbed, and the size of the set must be hidden.

# %% [markdown] tags=["slide"]
# ## Weakness 3: loose composition
#
# PrivKV adds its budgets, $\varepsilon_1 + \varepsilon_2$, by sequential composition. That theorem
# gives an upper bound. Does PrivKV really spend that much? We verify it for one key, on the empty
# set and the two extreme values.


# %% tags=["fragment"]
def privkv_report(pairs, epsilon, rng):
    p = np.exp(epsilon / 2) / (np.exp(epsilon / 2) + 1)
    return privkv(pairs, p, p, [0], 1, rng)


verdict = pk.verify(privkv_report, [[], [(0, 1)], [(0, -1)]])
print(f"With a budget of 2, it spends {verdict.cost(2):.2f}")

# %% [markdown] tags=["slide"]
# Why does PrivKV spend only 1.38 of a budget of 2? The state $+1$ reveals the most. With
# $p = 0.731$, a holder of $v = 1$ sends it with probability $p^2 = 0.534$. A non-holder's sign is a
# **fair** coin, so they send it with probability $(1 - p)/2 = 0.134$. The ratio is about 4, or
# $e^{1.38}$.
#
# The value budget pays for hiding $+1$ against $-1$, but a fair coin is halfway between those two.
# So part of the budget is never spent, and the reports have more noise than they need.

# %% [markdown]
# *Going further* proves this for every $\varepsilon$. KVUE spends exactly its budget, and needs one
# round. So it avoids this weakness and the first, but not the second.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# ### Exercise 6.1 (derive): Values under the wrong key
#
# Every user holds one pair, and perturbs key and value apart. A key has frequency `f` and mean `m`,
# and the other users' values average `mu`. A holder reports this key with probability `p`, and
# anybody else with probability `q`. With very many users, what is the average true value of those
# who report this key? Give a sympy expression.
#
# <details><summary>Hint</summary>
#
# Find the share of all users who are holders and report this key, and the share who report it
# without holding it. Then take a weighted average.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
pile_mean = (f * p * m + (1 - f) * q * mu) / (f * p + (1 - f) * q)
### END SOLUTION

# %% tags=["check"]
pk.check("6.1", pile_mean)

# %% [markdown] tags=["solution"]
# **Solution.** The group holds a share $fp$ of all users with mean $m$, and a share $(1-f)q$ with
# mean $\mu$. Divide their total by the size of the group. It is PrivKV's formula with $\mu$ as
# the fake value. But here the collector did not choose $\mu$, and would have to estimate it.

# %% [markdown] tags=["exercise"]
# ### Exercise 6.2 (build): KVUE's user
#
# `kvue` makes one report. Write its state for many reports at once, with arrays and no loop.
# `value` is the user's value in $[-1, 1]$, or `None` if they do not hold the drawn key. Return an
# array of `size` independent states, each $+1$, $-1$ or $0$. The check verifies your privacy, and
# compares your probabilities with KVUE's.
#
# <details><summary>Hint</summary>
#
# Round first, with `to_signs`. Number the states 0, 1, 2: adding 1 or 2 modulo 3 gives a lie that
# is never the truth.
#
# </details>


# %% tags=["answer"]
def my_kvue(value, size, epsilon, rng):
    ### BEGIN SOLUTION
    state = np.zeros(size) if value is None else to_signs(np.full(size, value), rng)
    truthful = rng.random(size) < np.exp(epsilon) / (np.exp(epsilon) + 2)
    lie = (state + 1 + rng.integers(1, 3, size)) % 3 - 1
    return np.where(truthful, state, lie)
    ### END SOLUTION


# %% tags=["check"]
pk.check("6.2", my_kvue)

# %% [markdown] tags=["solution"]
# **Solution.** Round, then run GRR on three symbols: the truth with probability
# $e^\varepsilon/(e^\varepsilon+2)$, and each other state with $1/(e^\varepsilon+2)$. Whatever the
# value, every report's probability lies between those two numbers, whose ratio is $e^\varepsilon$.

# %% [markdown] tags=["exercise"]
# ### Exercise 6.3 (find the mistake): A thrifty PrivKV
#
# This version of PrivKV's user has the right $p$, and its frequencies come out perfectly. It is not
# private. Copy its body into `mended` and repair it. `value` is `None` for a non-holder, and the
# result is `size` independent states.
#
# ```python
# def thrifty(value, size, epsilon, rng):
#     holds = value is not None
#     p = np.exp(epsilon / 2) / (np.exp(epsilon / 2) + 1)
#     honest = rng.random(size) < p
#     signs = to_signs(np.full(size, value if holds else 0.0), rng)
#     signs = np.where(honest, signs, -signs)
#     return np.where(honest == holds, signs, 0)
# ```
#
# <details><summary>Hint</summary>
#
# Run the check on it unchanged. Can a holder of $+1$ ever report $-1$?
#
# </details>


# %% tags=["answer"]
def mended(value, size, epsilon, rng):
    ### BEGIN SOLUTION
    holds = value is not None
    p = np.exp(epsilon / 2) / (np.exp(epsilon / 2) + 1)
    honest, keep = rng.random((2, size)) < p
    signs = to_signs(np.full(size, value if holds else 0.0), rng)
    signs = np.where(keep, signs, -signs)
    return np.where(honest == holds, signs, 0)
    ### END SOLUTION


# %% tags=["check"]
pk.check("6.3", mended)

# %% [markdown] tags=["solution"]
# **Solution.** One coin decided both answers. A holder's sign was flipped only when they said no,
# and then it was never sent. So the report $-1$ ruled out a holder of $+1$, and $\varepsilon$ was
# infinite. Sequential composition needs fresh randomness for each answer.

# %% [markdown] tags=["exercise"]
# ### Exercise 6.4 (derive): The price of a large domain
#
# Exactly $n/d$ users report by KVUE on a key that nobody holds. Let $y$ be the share of them who
# report a non-zero state. Without clipping, the estimate is $\hat f = (y - 2q)/(p - q)$, where
# $p = e^\varepsilon/(e^\varepsilon+2)$ and $q = 1/(e^\varepsilon+2)$. Give its variance in terms of
# `epsilon`, `n` and `d`.
#
# <details><summary>Hint</summary>
#
# Each report is an independent coin. The average of $N$ coins, each 1 with probability $r$, has
# variance $r(1-r)/N$.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
kvue_variance = 2 * d * sp.exp(epsilon) / (n * (sp.exp(epsilon) - 1) ** 2)
### END SOLUTION

# %% tags=["check"]
pk.check("6.4", kvue_variance)

# %% [markdown] tags=["solution"]
# **Solution.** A report is non-zero with probability $2q$, and $1 - 2q = p$. So the variance is
# $(d/n)\,2qp/(p-q)^2 = 2de^\varepsilon/(n(e^\varepsilon-1)^2)$. That is exactly $d/2$ times the
# base variance $V_0$ of OUE.

# %% [markdown] tags=["exercise"]
# ### Exercise 6.5 (design): How many rounds?
#
# Ten million users run PrivKVM over $d = 20$ keys with $\varepsilon = 2$. You care about a key with
# $f = 0.2$ and $m = 0.8$. Choose a number of real rounds for which the mean squared error of its
# mean is at most $0.012$.
#
# <details><summary>Hint</summary>
#
# After $c$ rounds the bias has size $m\theta(1-f)^{c-1}$, where $\theta$ is the first round's fake
# share. A later round gets $n/(2d)$ signs, each with variance about $1/(2p-1)^2$, where $p$ is
# randomized response's at a budget of $\varepsilon/(2c)$. The variance inherited from earlier
# rounds multiplies the total by about $1/(1-(1-f)^2)$.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
c = np.arange(1, 41)
first_share = 0.8 / (0.2 * np.e + 0.8)
bias = 0.8 * first_share * 0.8 ** (c - 1)
variance = 1 / np.tanh(1 / (2 * c)) ** 2 / (1e7 / 40) / (1 - 0.8**2)
real_rounds = int(c[np.argmin(bias**2 + variance)])
### END SOLUTION

# %% tags=["check"]
pk.check("6.5", real_rounds)

# %% [markdown] tags=["solution"]
# **Solution.** For a budget $\varepsilon_2$, $2p - 1 = \tanh(\varepsilon_2/2)$. The sum of squared
# bias and variance is least at 11 rounds, and anything from 9 to 16 meets the goal. Even the best
# leaves a typical error of 0.09, after asking ten million people eleven times.

# %% [markdown] tags=["question"]
# ### Question 6.A (pen and paper, 6 marks)
#
# A variant of PrivKV tells the truth about the key with probability $p_1 = 3/4$, and keeps the sign
# with probability $p_2 = 4/5$. Its fake value is 0. A key has $f = 0.4$ and $m = 0.5$.
#
# 1. Find the probability of each state, for a holder of $v = 1$ and for a non-holder. (2 marks)
# 2. Sequential composition gives the cost $\ln 3 + \ln 4$. Find the true cost. (2 marks)
# 3. The collector divides the average sign by $2p_2 - 1$. What does this approach? (2 marks)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. For the states $+1, -1, 0$, the holder has $3/5,\ 3/20,\ 1/4$ (1 mark), and the non-holder has
#    $1/8,\ 1/8,\ 3/4$ (1 mark).
# 2. Two holders give a ratio of at most 4, and the state 0 gives 3. A non-holder sends either sign
#    less often than any holder (1 mark). The largest ratio is $(3/5)/(1/8) = 4.8$, so the cost is
#    $\ln 4.8 \approx 1.57$, against $\ln 12 \approx 2.48$ (1 mark).
# 3. Real signs have the share $0.4 \times 3/4 = 0.3$, and fake ones $0.6 \times 1/4 = 0.15$, so
#    $\theta = 1/3$ (1 mark). The limit is $(1 - \theta)m = 1/3$ (1 mark).

# %% [markdown] tags=["question"]
# ### Question 6.B (pen and paper, 6 marks)
#
# KVUE runs with $e^\varepsilon = 4$. Of the 1,200 users who draw a certain key, 380 report $+1$,
# 260 report $-1$ and 560 report 0.
#
# 1. Estimate the key's frequency and mean. (3 marks)
# 2. A programmer lets non-holders always report 0, "because they have no value to hide". Prove that
#    this is not $\varepsilon'$-LDP for any $\varepsilon'$. (2 marks)
# 3. In the correct KVUE, why may the key be sent openly? (1 mark)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. GRR on three states has $p = 2/3$ and $q = 1/6$ (1 mark). So
#    $z_1 = (380/1200 - 1/6)/(1/2) = 0.3$, and likewise $z_{-1} = 0.1$ (1 mark). Then
#    $\hat f = 0.4$, and $\hat m = 0.2/0.4 = 0.5$ (1 mark).
# 2. The report (this key, $+1$) has probability at least $q/d > 0$ for a holder, and 0 for a
#    non-holder (1 mark). No factor $e^{\varepsilon'}$ times 0 reaches a positive number (1 mark).
# 3. Every set draws it with the same probability $1/d$, which cancels in the ratio (1 mark).

# %% [markdown] tags=["slide"]
# ## Summary
#
# - Key-value data asks two questions of each key, frequency and mean, and must hide a whole set.
# - Splitting $\varepsilon$ over a user's pairs adds too much noise. Sample one pair instead.
# - Perturbing key and value apart attaches values to the wrong keys, which biases the means.
# - If a share $\theta$ of PrivKV's signs is fake, a mean shrinks to $(1-\theta)m$. KVUE has more
#   variance instead.
# - Three weaknesses remain to be removed together: **many rounds**, **sampling from the whole
#   domain** and **loose composition**.

# %% [markdown]
# ## Going further
#
# This part uses the cells of the main path, so run those first.
#
# ### PrivKV with more keys
#
# With $d = 3$, a third of the users draw key 0. They follow lines (1) and (2) of PrivKV's proof,
# whatever else they hold. For larger $d$ this is not checked by machine.


# %%
def on_key_0(pairs):
    law = pk.law(privkv, pairs, p, p, [x, 0, 0], 3, given=premises)
    return {(0, state): 3 * law.get((0, state), 0) for state in (1, -1, 0)}


three_keys = [
    pk.match(on_key_0([(0, m), (1, 1)]), state_table(p, m), "a holder, d = 3", premises),
    pk.match(on_key_0([(1, 1)]), state_table(1 - p, x), "a non-holder, d = 3", premises),
]
three_keys[0]

# %% [markdown] tags=["theorem"]
# ### What KVUE estimates
#
# > **Theorem (KVUE's estimates).** KVUE is $\varepsilon$-LDP. Its GRR has
# > $p = e^\varepsilon/(e^\varepsilon + 2)$ and $q = 1/(e^\varepsilon + 2)$. Let a key have
# > frequency $f$ and mean $m$. Of the users who draw it, let $y_s$ be the share who report the sign
# > $s = \pm 1$, and put $z_s = (y_s - q)/(p - q)$.
# >
# > Then $z_1 + z_{-1}$ is an unbiased estimate of $f$, and $z_1 - z_{-1}$ is one of $fm$.

# %% [markdown] tags=["proof"]
# **Idea.** GRR's estimator removes the lies from each state's count. Only holders are truly in the
# states $\pm 1$.

# %% [markdown] tags=["proof"]
# **Proof.** A key is drawn with probability $1/d$. GRR then sends each state with probability $p$
# or $q$, however the value was rounded. So for every set, a report (key, state) has a probability
# from $q/d$ to $p/d$. So the ratio for two sets is at most $p/q = e^\varepsilon$.
#
# A user who draws the key is truly in state $s$ with probability $t_s = f(1 + sm)/2$: they must
# hold it, and round to $s$. A user in state $s$ reports $s$ with probability $p$. A user in another
# state reports $s$ with probability $q$.
#
# $$
# \begin{aligned}
# \mathrm{E}[y_s] &= t_s\,p + (1 - t_s)\,q && (1)\ \text{the truth or a lie} \\
# \mathrm{E}[z_s] &= t_s && (2)\ \text{undo GRR} \\
# t_1 + t_{-1} &= f && (3)\ \text{the means cancel} \\
# t_1 - t_{-1} &= fm && (4)\ \text{only the means are left}
# \end{aligned}
# $$
#
# So the sum and the difference are both unbiased. ∎

# %% [markdown]
# Line (1) compares the code with the formula, for both signs and $d = 1$. Here `keep` is GRR's $p$,
# and `lie` is its $q$.

# %%
keep, lie = sp.exp(epsilon) / (sp.exp(epsilon) + 2), 1 / (sp.exp(epsilon) + 2)
with_key = pk.law(kvue, [(0, m)], epsilon, 1, given=premises)
without = pk.law(kvue, [], epsilon, 1)
truly = {s: f * (1 + s * m) / 2 for s in (1, -1)}
reported = {s: f * with_key[0, s] + (1 - f) * without[0, s] for s in (1, -1)}
written = {s: truly[s] * keep + (1 - truly[s]) * lie for s in (1, -1)}
agrees = pk.match(reported, written, "(1), KVUE, a random user", given=premises)

# %%
z = {s: (written[s] - lie) / (keep - lie) for s in (1, -1)}
undone = [pk.prove(sp.Eq(z[s], truly[s]), given=agrees, name=2) for s in (1, -1)]
total = pk.Chain(truly[1] + truly[-1], given=undone).eq(f, "the means cancel", name=3)
gap = pk.Chain(truly[1] - truly[-1], given=undone).eq(f * m, "only the means are left", name=4)
gap

# %% [markdown]
# The verifier checks its privacy, on the empty set and the two extreme values.


# %%
def kvue_report(pairs, epsilon, rng):
    return kvue(pairs, epsilon, 1, rng)


pk.verify(kvue_report, [[], [(0, 1)], [(0, -1)]])

# %% [markdown] tags=["theorem"]
# ### What PrivKV really spends
#
# > **Theorem (PrivKV's cost).** Let $p = e^{\varepsilon/2}/(e^{\varepsilon/2} + 1)$, and let the
# > fake value be 0. The exact cost of PrivKV is $\varepsilon/2 + \ln 2p$, which is less than
# > $\varepsilon$.

# %% [markdown] tags=["proof"]
# **Idea.** Compare the largest and the smallest probability of each state.
#
# **Proof.** The drawn key has probability $1/d$ for every set, so it cancels. Write
# $w = p/(1 - p) = e^{\varepsilon/2}$. The state 0 has probability $p$ or $1 - p$, so its ratio is
# at most $w$.
#
# A holder sends a given sign with a probability from $p(1 - p)$ to $p^2$, and the value equal to
# that sign reaches $p^2$. A non-holder sends it with probability $(1 - p)/2$. That is the smallest
# of the three, since $p > 1/2$. So the largest ratio for a sign is
#
# $$
# \begin{aligned}
# \frac{p^2}{(1 - p)/2} &= w \cdot 2p && (1)\ \text{the key, times the sign} \\
# &< w \cdot w && (2)\ \text{the sign costs less}
# \end{aligned}
# $$
#
# Line (2) holds because $2p = 2w/(w + 1)$ and $w + 1 > 2$. Since $2p > 1$, the ratio in line (1) is
# above that of the state 0. The cost is its logarithm. ∎

# %%
odds = sp.exp(epsilon / 2)
ratio = holder[0, 1].subs(m, 1) / other[0, 1].subs(x, 0)
spent = (
    pk.Chain(ratio, given=[sp.Eq(p, odds / (odds + 1)), line_1, line_2])
    .eq(odds * 2 * p, "the key, times the sign", name=1)
    .lt(odds * odds, "the sign costs less", name=2)
)
spent

# %% [markdown] tags=["theorem"]
# ### How fast rounds remove the bias
#
# > **Theorem (PrivKVM's bias).** Let a key have frequency $f$ and mean $m$. Round 1 is PrivKV with
# > fake value 0, and a share $\theta$ of its signs is fake. In each later round, a fair coin
# > decides who says yes, and the fake value is the last estimate. With many users, the estimate of
# > round $c$ approaches $m - \theta(1 - f)^{c-1}m$.

# %% [markdown] tags=["proof"]
# **Idea.** Each round multiplies the gap between the truth and the estimate by that round's fake
# share.
#
# **Proof.** By the theorem on PrivKV's estimates, round 1 leaves the gap $\theta m$. Suppose that
# some round leaves a gap $g$, so that the next fake value is $x = m - g$. With a fair coin, real
# signs have the share $R = f/2$, and fake ones $F = (1 - f)/2$. As in line (4) of that theorem, the
# next estimate approaches $(Rm + Fx)/(R + F)$, which is now $fm + (1 - f)x$. So the new gap is
#
# $$
# \begin{aligned}
# m - \frac{Rm + Fx}{R + F} &= (1 - f)(m - x) && (1)\ \text{a yes carries no information} \\
# &= (1 - f)\,g && (2)\ \text{the fake value is the last estimate}
# \end{aligned}
# $$
#
# There are $c - 1$ later rounds, and each multiplies the gap by $1 - f$. ∎

# %%
g, fair_coin = sp.Symbol("g", real=True), sp.Eq(p, sp.Rational(1, 2))
average_value = (real * m + fake * x) / (real + fake)
new_gap = (
    pk.Chain(m - average_value, given=[fair_coin, sp.Eq(x, m - g), line_1, line_2])
    .eq((1 - f) * (m - x), "a yes carries no information", name=1)
    .eq((1 - f) * g, "the fake value is the last estimate", name=2)
)
new_gap

# %% [markdown]
# ### Mean ages
#
# We now use the library's classes, whose `collect` simulates both the users and the
# collector. Here are the mean ages at $\varepsilon = 4$, from ten million people drawn from our
# table:

# %% tags=["simulated"]
import pandas as pd

nation = data.resample(10_000_000, rng)
ages = {"truth": nation.mean}
ages["PrivKV"] = pk.PrivKV(4, nation.d).collect(nation, rng).mean
ages["KVUE"] = pk.KVUE(4, nation.d).collect(nation, rng).mean
pd.DataFrame(ages, index=nation.keys).apply(nation.to_units).round(1)

# %% [markdown]
# PrivKV pulls the rarer diagnoses towards 59. That is only the middle of the range, and has no
# medical meaning. KVUE's errors come from chance, and are largest for the rarest diagnosis, cardiac
# arrest.

# %% [markdown]
# ### Virtual rounds
#
# A round like the first multiplies the gap by $\theta$. So after $t$ such rounds, the estimate
# would be $(1-\theta^t)m$. The collector can estimate $\theta$ from its frequency estimate
# $\hat f$. So it can **predict** those rounds, by multiplying the first estimate by
# $(1-\theta^t)/(1-\theta)$. Such *virtual rounds* cost no privacy, because they are
# post-processing. (The factor is our own derivation.) "1r" means one real round, which is plain
# PrivKV. "1r5v" adds five virtual ones, so that $t = 6$.

# %% tags=["simulated"]
for name, virtual in [("1r", 0), ("1r5v", 5)]:
    mechanism = pk.PrivKVM(4, nation.d, rounds=1, virtual_rounds=virtual)
    ages[name] = mechanism.collect(nation, rng).mean
table = pd.DataFrame(ages, index=nation.keys).apply(nation.to_units)
table.loc[["atrial fibrillation", "heart failure"], ["truth", "1r", "1r5v"]].round(1)

# %% [markdown]
# That is much better, with ten million users. But the multiplication enlarges the standard error as
# much as the estimate. And for a rare key, $\theta$ is so near 1 that five more rounds remove
# little bias.
#
# ### The error grows with the domain
#
# PrivKV's frequency is randomized response on about $n/d$ users. For a key that nobody holds, each
# of them is a coin with the non-holder's probability of yes. The estimate divides their average by
# $2p - 1$, so its base variance is $V_0 = dp(1 - p)/(n(2p - 1)^2)$.

# %%
yes = 1 - other[0, 0]
rare = yes * (1 - yes) / (n / d) / (2 * p - 1) ** 2
rare

# %% [markdown]
# Here is a numerical check, on a million users with one pair each. For comparison we run lesson 4's
# OUE, which sends the key that the user **does** hold, and no value.

# %%
errors = {}
for size in (10, 30, 100, 300, 1000):
    users = pk.datasets.synthetic(1_000_000, size, "uniform", rng)
    oue, runs = pk.OUE(2, size), range(20)
    estimates = {
        "PrivKV": [pk.PrivKV(2, size).collect(users, rng).frequency for _ in runs],
        "KVUE": [pk.KVUE(2, size).collect(users, rng).frequency for _ in runs],
        "OUE": [oue.estimate(oue.simulate_histogram(users.weights, rng)) for _ in runs],
    }
    errors[size] = {}
    for name, found in estimates.items():
        errors[size][name] = np.mean((found - users.frequency) ** 2)

# %% tags=["simulated"]
sizes = np.array(list(errors))
theory = {
    "PrivKV": sp.lambdify(d, rare.subs({n: 1_000_000, p: truthful}))(sizes),
    "OUE": pk.OUE(2, 10).variance(1_000_000, frequency=1 / sizes),
}
figures.domain_cost(pd.DataFrame(errors).T, theory)

# %% [markdown]
# PrivKV's and KVUE's errors grow roughly in proportion to $d$. OUE's does not grow at all, and at
# $d = 1{,}000$ it is hundreds of times smaller than KVUE's.
#
# ## Further reading
#
# - Ye, Hu, Meng and Zheng (2019) introduce PrivKV and PrivKVM.
# - Sun et al. (2019) introduce KVUE.
# - Gu, Li, Cheng, Xiong and Cao (USENIX Security 2020) introduce PCKV, which removes all three
#   weaknesses.
#
# Next: [7. PCKV](07_pckv.ipynb) needs one round, and samples from the user's own set.
