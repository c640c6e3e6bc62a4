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
# - run PrivKV, PrivKVM and KVUE, and derive from the code the bias that fake values cause;
# - name the three weaknesses that the next two lessons remove.

# %% tags=["setup"]
import numpy as np
import pandas as pd
import sympy as sp
from IPython.display import display

import pckv_lib as pk
from pckv_lib.classroom.figures import lesson06 as figures
from pckv_lib.theory.symbols import d, epsilon, epsilon_1, f, m, mu, n, p, q, theta, v, x

rng = np.random.default_rng(6)

# %% [markdown] tags=["slide"]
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
# 0.3. The sign's expectation is still $0.7 - 0.3 = 0.4$. This is the library's function:

# %% tags=["library", "fragment"]
from pckv_lib.mechanisms.sampling import to_sign

# %% [markdown] tags=["slide"]
# `pk.law` reads the exact probabilities from the code. The expectation is kept for every $v$:


# %% tags=["fragment"]
def expectation(law):
    return sp.factor(sum(output * chance for output, chance in law.items()))


rounded = pk.law(to_sign, v, given=[abs(v) <= 1])
display(rounded)
print("expectation:", expectation(rounded))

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
# a user. This function measures the typical (root mean squared) error over 20 collections.


# %%
def frequency_error(symbols, budget):
    oracle, errors = pk.GRR(budget, nothing + 1), []
    for _ in range(20):
        share = oracle.estimate(oracle.simulate(symbols, rng))
        errors.append(10 * (share[0:-1:2] + share[1::2]) - data.frequency)
    return np.sqrt(np.mean(np.square(errors)))


# %% tags=["fragment"]
one_slot = slots[np.arange(data.n), rng.integers(10, size=data.n)]
print(f"send all ten: {frequency_error(slots.ravel(), 2 / 10):.2f}")
print(f"send one:     {frequency_error(one_slot, 2):.2f}")

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# One pair is much better. With splitting, the error is larger than most of the frequencies. At
# small budgets an oracle's variance grows like $1/\varepsilon^2$. So a tenth of the budget gives at
# least a hundred times the variance, and ten times the reports divide it by only ten.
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

# %% tags=["slide"]
figures.mixed_up_means(true_means, means)

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# No. They have little noise, but they are wrong. When a key is replaced by another, its value goes
# with it into the wrong group. Most members of a group hold some other key, so each mean moves
# towards the average of all keys. More users would only make the wrong answer more precise. The
# collector could stretch the line back, but that would stretch the noise too.
#
# A better design: **what happens to the value should depend on what happened to the key.**
#
# </details>

# %% [markdown] tags=["slide"]
# ## PrivKV
#
# PrivKV (Ye et al. 2019) avoids both mistakes. It divides $\varepsilon$ into a key budget
# $\varepsilon_1$ and a value budget $\varepsilon_2$, half each. Both are spent on randomized
# response, which tells the truth with probability $p = e^{\varepsilon/2}/(e^{\varepsilon/2}+1)$.

# %% [markdown] tags=["fragment"]
# > **Definition (PrivKV).** A user draws one key uniformly from all $d$, whatever they hold, and
# > sends it openly with a **state**. With probability $p$ they say truly whether they hold it. "No"
# > is the state $0$. "Yes" is a sign, kept with probability $p$: a holder rounds their value, and a
# > non-holder rounds a **fake value**, at first $0$.

# %% tags=["library", "slide"]
from pckv_lib.mechanisms.rivals.privkv import privkv

# %% [markdown] tags=["fragment"]
# Here `p1` and `p2` are both $p$, and `fakes` has a fake value for each key. The drawn key does not
# depend on the data, so it costs no privacy.

# %% [markdown] tags=["slide"]
# The collector undoes each randomized response as in lesson 3. Try it at $\varepsilon = 2$, with a
# single key. Its frequency is $0.1$, and its holders all have the value $0.9$.

# %% tags=["fragment"]
truthful = np.e / (np.e + 1)
sets = [[(0, 0.9)]] * 30_000 + [[]] * 270_000
states = np.array([privkv(pairs, truthful, truthful, [0], 1, rng)[1] for pairs in sets])
print(f"frequency {(np.mean(states != 0) + truthful - 1) / (2 * truthful - 1):.2f}")
print(f"mean      {states[states != 0].mean() / (2 * truthful - 1):.2f}")

# %% [markdown] tags=["fragment"]
# The frequency is about right, but the mean is far below $0.9$. To see why, take 1,000 users, with
# $p = 0.73$. Of the 100 holders, 73 say yes. Of the 900 non-holders, about 240 lie and say yes too.
# So more than three quarters of the signs are fake.

# %% [markdown] tags=["slide"]
# ## The bias of fake values
#
# Now the same with symbols. Call the fake value $x$. We read from the code the state of a holder
# with value $m$, and then of a non-holder. The probabilities are linear in the value, so it is
# enough to know the holders' mean.

# %% tags=["fragment"]
premises = [f <= 1, p > sp.Rational(1, 2), p < 1, abs(m) <= 1, abs(x) <= 1]


def privkv_state(pairs):
    law = pk.law(privkv, pairs, p, p, [x], 1, given=premises)
    return law.of(lambda report: report[1])


holder, other = privkv_state([(0, m)]), privkv_state([])
display(holder, other)

# %% [markdown]
# We used $d = 1$, so that everybody draws our key. With more keys, the same tables describe the
# users who drew it. The next cell proves this for $d = 3$. For larger $d$ it is not
# checked by machine.

# %%
for pairs, table in [([(0, m), (1, 1)], holder), ([(1, 1)], other)]:
    law = pk.law(privkv, pairs, p, p, [x, 0, 0], 3, given=premises)
    for state, chance in table.items():
        pk.prove(sp.Eq(law.get((0, state), 0), chance / 3, evaluate=False), given=premises)
print("With d = 3, a third of the users draw key 0, and they follow the same tables.")

# %% [markdown] tags=["slide"]
# Two kinds of user say yes: holders who tell the truth (`real`), and non-holders who lie (`fake`).
# Put their shares into the frequency estimate:

# %% tags=["fragment"]
real, fake = f * (1 - holder[0]), (1 - f) * (1 - other[0])
calibrated = (real + fake + p - 1) / (2 * p - 1)
pk.Chain(calibrated, given=premises).eq(f, "the frequency is unbiased")

# %% [markdown] tags=["slide"]
# Let $\theta$ be the share of the yes answers that are fake. The collector averages the signs, and
# divides by $2p - 1$ to undo the flips. With many users, the estimated mean approaches:

# %% tags=["fragment"]
fake_share = fake / (real + fake)
average_sign = (f * expectation(holder) + (1 - f) * expectation(other)) / (real + fake)
limit = (
    pk.Chain(average_sign / (2 * p - 1), given=[*premises, sp.Eq(theta, fake_share)])
    .eq((1 - theta) * m + theta * x, "real and fake values, mixed")
    .eq(m - theta * (m - x), "the truth, less a share of the gap")
)
limit

# %% [markdown]
# With $x = 0$ that is $(1-\theta)m$. For our key:

# %%
share = float(fake_share.subs({f: 0.1, p: truthful}))
print(f"θ = {share:.2f}, so the estimate approaches {(1 - share) * 0.9:.2f}")

# %% [markdown]
# The simulation was close to this.
#
# **Try it.** In `privkv`, change `else -sign` to `else sign`, so that signs are never flipped. Run
# the cells from there to here. The frequency's proof still passes, and the mean's fails. Then put
# it back, and run them again.
#
# ## KVUE
#
# KVUE (Sun et al. 2019) needs no fake value. For the drawn key, a user is already in one of three
# states, and we know how to send one of three symbols.

# %% [markdown] tags=["slide"]
# > **Definition (KVUE).** A user draws one key uniformly from all $d$. Their true state is their
# > rounded value if they hold it, and $0$ if not. They send the key, and the state by GRR over
# > $\{+1, -1, 0\}$ with the whole of $\varepsilon$.

# %% tags=["library", "slide"]
from pckv_lib.mechanisms.grr import grr  # noqa: F401
from pckv_lib.mechanisms.rivals.kvue import kvue

# %% [markdown]
# The collector uses GRR's estimator for the shares of users who are truly in state $+1$ and in
# state $-1$. We take the expectations of these two estimates from the code, again with $d = 1$.

# %%
with_key, without = (pk.law(kvue, pairs, epsilon, 1, given=premises) for pairs in ([(0, m)], []))
keep, lie = sp.exp(epsilon) / (sp.exp(epsilon) + 2), 1 / (sp.exp(epsilon) + 2)  # GRR's p and q
reported = {s: f * with_key[0, s] + (1 - f) * without[0, s] for s in (1, -1)}
plus, minus = (sp.factor((reported[s] - lie) / (keep - lie)) for s in (1, -1))
display(
    pk.Chain(plus + minus, given=premises).eq(f, "their sum is the frequency"),
    pk.Chain(plus - minus, given=premises).eq(f * m, "their difference has no fake values"),
)

# %% [markdown]
# The collector clips each estimate at 0, and divides their difference by their sum to get the mean.
# The lies are subtracted **before** the division. PrivKV does not have that step.

# %% [markdown] tags=["slide"]
# **Predict.** Ten keys have means from $-0.9$ to $0.9$, and a million users report. The keys start
# with frequency $f = 0.9$. What happens to each mechanism's estimates at $f = 0.01$? Decide, then
# move the slider.

# %% tags=["fragment"]
figures.fake_values(f=0.9)

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# PrivKV answers about 0 whatever the truth, as the line $(1-\theta)m$ says. KVUE's points scatter,
# because it divides by a small and noisy count of holders. One has bias and the other has variance.
# Now raise $\varepsilon$ to 6. KVUE recovers, while PrivKV is still far from the truth.
#
# </details>

# %% [markdown]
# From now on we use the library's classes, whose `collect` acts as both the users and the
# collector. Here are the mean ages at $\varepsilon = 4$, from ten million people drawn from our
# table:

# %%
nation = data.resample(10_000_000, rng)
ages = {"truth": nation.mean}
ages["PrivKV"] = pk.PrivKV(4, nation.d).collect(nation, rng).mean
ages["KVUE"] = pk.KVUE(4, nation.d).collect(nation, rng).mean
pd.DataFrame(ages, index=nation.keys).apply(nation.to_units).round(1)

# %% [markdown]
# PrivKV pulls the rarer diagnoses towards 59. That is only the middle of the range, and has no
# medical meaning. KVUE shows no such pull.

# %% [markdown] tags=["slide"]
# ## Weakness 1: many rounds
#
# PrivKV's estimate is too low by $\theta(m - x)$. This gap would be 0 if the fake value were the
# true mean. So **PrivKVM** asks everybody again, with the last estimate as the new fake value. Each
# round makes the gap smaller.
#
# But the costs of the rounds add up. The first round spends $\varepsilon/2$ on the key. With $c$
# rounds, each gets only $\varepsilon/(2c)$ for the value, so the noise grows. In the explorer, ten
# keys each have $f = 0.3$ and $m = 0.6$. The curves are theory, and each triangle is one run of
# `pk.PrivKVM`.

# %% [markdown] tags=["slide"]
# **Predict.** The explorer opens with 100,000 users. With ten million, is the best number of rounds
# larger or smaller? Decide, then move $n$.

# %% tags=["fragment"]
figures.rounds()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# Larger. With more rounds the squared bias falls, and the variance grows roughly like $c^2$. More
# users lower only the variance, so the lowest total moves to the right. At $n = 10{,}000$ and
# $\varepsilon = 1$, a second round already does harm.
#
# </details>

# %% [markdown]
# The best $c$ depends on $f$ and $m$, which the collector does not know. And every user must be
# online for every round. *Going further* has the algebra, and the *virtual rounds* of lesson 9.

# %% [markdown] tags=["slide"]
# ## Weakness 2: sampling from the whole domain
#
# Suppose that you have rated 5 films out of 5,000. Then 999 times in 1,000, your one report is
# about a film that you never saw.
#
# Both mechanisms draw a key from all $d$, so only about $n/d$ users say anything about a given key.
# The variance therefore grows in proportion to $d$.

# %% [markdown]
# Exercise 6.4 derives this for KVUE, and *Going further* measures it.

# %% [markdown] tags=["slide"]
# ### Break it
#
# There seems to be an easy repair: run KVUE, but draw the key from the user's **own** set. Is that
# private? We give `pk.verify` two users, who hold one pair each: diabetes, or a stroke.


# %% tags=["fragment"]
def own_key(pairs, epsilon, rng):
    key, value = pairs[rng.integers(len(pairs))]
    return key, grr(to_sign(value, rng) + 1, epsilon, 3, rng) - 1


pk.verify(own_key, [[("diabetes", 1)], [("stroke", 1)]])

# %% [markdown] tags=["fragment"]
# It has no privacy at all. The key is sent openly, which was safe only while it did not depend on
# the data. If users are to sample from their own sets, the key itself must be perturbed, and the
# size of the set must be hidden.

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
display(verdict)
print(f"With a budget of 2, it spends {verdict.cost(2):.2f}")

# %% [markdown] tags=["slide"]
# The state $+1$ reveals the most. Compare a holder of $v = 1$ with a non-holder. The non-holder's
# sign is a **fair** coin, halfway between the two extremes that $\varepsilon_2$ pays for. With
# $\varepsilon_1 = \varepsilon_2$, the ratio of their probabilities is:

# %% tags=["fragment"]
odds = sp.exp(epsilon_1)
ratio = holder[1].subs(m, 1) / other[1].subs(x, 0)
(
    pk.Chain(ratio, given=[sp.Eq(p, odds / (odds + 1))])
    .eq(odds * 2 * p, "the key's ratio, times the sign's")
    .lt(odds * odds, "the sign's ratio is less than it was charged")
)

# %% [markdown]
# So part of the budget is never spent, and the reports have more noise than they need. KVUE spends
# exactly its $\varepsilon$:

# %%
pk.verify(lambda pairs, epsilon, rng: kvue(pairs, epsilon, 1, rng), [[], [(0, 1)], [(0, -1)]])

# %% [markdown]
# KVUE therefore avoids this weakness and the first, but not the second.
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
# Each report is an independent coin. The average of $N$ coins with bias $r$ has variance
# $r(1-r)/N$.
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
# variance of OUE.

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
# randomized response's at a budget of $\varepsilon/(2c)$. Inherited noise multiplies the total by
# about $1/(1-(1-f)^2)$.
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

# %% [markdown] tags=["slide"]
# ## Summary
#
# - Key-value data asks two questions of each key, frequency and mean, and must hide a whole set.
# - Splitting $\varepsilon$ over a user's pairs adds too much noise. Sample one pair instead.
# - Perturbing key and value apart attaches values to the wrong keys, which biases the means.
# - PrivKV's fake values shrink a mean to $(1-\theta)m$. KVUE has more variance instead.
# - Three weaknesses remain to be removed together: **many rounds**, **sampling from the whole
#   domain** and **loose composition**.

# %% [markdown]
# ## Going further
#
# This part uses the cells of the main path, so run those first.
#
# ### How fast rounds remove the bias
#
# Suppose that the last estimate was too low by a share $g$ of the truth, and is now the fake value.
# The new gap comes from the limit that we derived for PrivKV:

# %%
g = sp.Symbol("g", real=True)
pk.Chain(m - limit.last, given=[sp.Eq(x, (1 - g) * m)]).eq(
    theta * g * m, "the old gap, multiplied by θ"
)

# %% [markdown]
# The gap starts at $g = 1$ and shrinks geometrically. But the key budget is all spent in the first
# round. In later rounds a fair coin decides who says yes, so the fake share $\theta$ is larger:

# %%
fair_coin = sp.Eq(p, sp.Rational(1, 2))
pk.Chain(fake_share, given=[fair_coin]).eq(1 - f, "a yes carries no information")

# %% [markdown]
# ### Virtual rounds
#
# After $t$ rounds like the first, the estimate would be $(1-\theta^t)m$. The collector can estimate
# $\theta$ from its frequency estimate $\hat f$. So it can **predict** those rounds, by multiplying
# the first estimate by $(1-\theta^t)/(1-\theta)$. Such *virtual rounds* cost no privacy, because
# they are post-processing. (The factor is our own derivation.) "1r" means one real round, which is
# plain PrivKV. "1r5v" adds five virtual ones, so that $t = 6$.

# %%
for name, virtual in [("1r", 0), ("1r5v", 5)]:
    mechanism = pk.PrivKVM(4, nation.d, rounds=1, virtual_rounds=virtual)
    ages[name] = mechanism.collect(nation, rng).mean
table = pd.DataFrame(ages, index=nation.keys).apply(nation.to_units)
table.loc[["atrial fibrillation", "heart failure"], ["truth", "1r", "1r5v"]].round(1)

# %% [markdown]
# That is much better, with ten million users. But the multiplication enlarges the noise as much as
# the signal. And for a rare key, $\theta$ is so near 1 that five more rounds remove little bias.
#
# ### The error grows with the domain
#
# PrivKV's frequency is randomized response on about $n/d$ users. For a key that nobody holds, each
# of them is a coin with the non-holder's probability of yes. The estimate divides their average by
# $2p - 1$, so its variance is:

# %%
yes = 1 - other[0]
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

# %%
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
