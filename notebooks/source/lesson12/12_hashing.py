# %% [markdown] tags=["slide"]
# # 12. Hashing
#
# A shop has 1,000 products, and almost every customer rates at most 8. OUE sends 1,000 bits to name
# one product. PCKV-UE sends more than that, and uses at most one rating. Can a few bytes do better?

# %% [markdown]
# **Time:** 75 minutes, without *Going further*. This is an elective. Its first half, on local
# hashing, needs only lesson 4. Its second half, on Collision, also needs lesson 7.

# %% [markdown] tags=["slide"]
# **You will be able to:**
#
# - shrink a report from $d$ bits to a seed and a few bits, with optimized local hashing (OLH);
# - prove that the Collision mechanism is private for every hash;
# - explain why, with $\ell$ pairs for each user, its variance grows as $\ell$, while PCKV-UE's
#   grows as $\ell^2$;
# - choose among Collision, PCKV-UE and PCKV-GRR.

# %% tags=["setup"]
from itertools import product

import numpy as np
import sympy as sp
from IPython.display import display

import pckv_lib as pk
from pckv_lib.classroom.figures import lesson12 as figures
from pckv_lib.theory import rules
from pckv_lib.theory.symbols import ell, epsilon, f

g, t = sp.symbols("g t", integer=True, positive=True)  # numbers of buckets

# %% [markdown] tags=["slide"]
# ## A few buckets in place of many values
#
# A **hash** $H$ sends each value to one of a few **buckets**. Think of a table, filled in at
# random. A program makes the table from one number, the **seed**, so the seed is all that must be
# sent. Here are three hashes from 10 values to 4 buckets.

# %% tags=["fragment"]
from pckv_lib.mechanisms.hashing.family import Hash

for seed in (1, 2, 3):
    print(f"seed {seed}:", *(Hash(seed, 4)[value] for value in range(10)))

# %% [markdown]
# GRR is accurate when there are few possible answers. So let each user answer a smaller question:
# "Which bucket is your value in?" Every user has a different hash, so two values that share a
# bucket for one user are apart for most others.

# %% [markdown] tags=["definition", "slide"]
# > **Definition (local hashing).** Draw a hash $H$, which sends each value to one of $g \ge 2$
# > buckets, uniformly and independently. Do not look at your value $x$ while you draw it. Send $H$,
# > and GRR's report $y$ of the bucket $H(x)$. The report **supports** every value that $H$ sends to
# > $y$.

# %% tags=["library", "fragment"]
from pckv_lib.mechanisms.grr import grr  # noqa: F401
from pckv_lib.mechanisms.hashing.olh import olh

# %% [markdown] tags=["slide"]
# The collector sees the hash $H$. So local hashing must be private **for each fixed hash**.
#
# For accuracy, take $g = 4$ and $e^\varepsilon = 3$. GRR tells the truth with probability $3/6$,
# and then the report supports the user's value. Any other value is in the reported bucket for one
# hash in 4. So the collector must tell $p = 1/2$ from $q = 1/4$, however many values there are.

# %% [markdown] tags=["theorem", "slide"]
# > **Theorem (local hashing).** Local hashing is $\varepsilon$-LDP for every hash. Over the draws
# > of the hash and of GRR, a report supports the user's own value with probability
# > $p = e^\varepsilon/(e^\varepsilon + g - 1)$, and any other value with probability $q = 1/g$.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** Once the hash is fixed, this is GRR on the buckets.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** Write $E = e^\varepsilon$, and fix the hash $H$. Whatever the value, GRR sends a given
# bucket with probability $E/(E + g - 1)$ or $1/(E + g - 1)$. So for two values the ratio is at most
# $E$. Sending $H$ too changes no ratio, because its probability is the same for both values.
#
# The report $y$ supports the user's value $x$ when GRR tells the truth. For another value $x'$, the
# bucket $H(x')$ is uniform, and it plays no part in making $y$.
#
# $$
# \begin{aligned}
# \Pr[H(x) = y] &= E/(E + g - 1) && (1)\ \text{GRR tells the truth} \\
# \Pr[H(x') = y] &= 1/g && (2)\ \text{a uniform bucket}
# \end{aligned}
# $$
#
# These are $p$ and $q$. ∎

# %% [markdown]
# Now by machine. With 3 values and 2 buckets there are 8 hashes, and we verify the code for all of
# them.


# %%
def verify_with(H, client):
    def report(value, epsilon, rng):
        return client(value, H, epsilon, 2, rng)

    return pk.verify(report, range(3))


for H in product(range(2), repeat=3):
    assert verify_with(H, olh).private, f"the hash {H} leaks"
verify_with((0, 1, 1), olh)

# %% [markdown]
# For lines (1) and (2), we read the code at $g = 4$. The user holds value 0, which is in bucket 0.
# Value 1 is in each bucket in turn. After this we use the formulas for every $g$.

# %%
E = sp.exp(epsilon)
own, other = E / (E + g - 1), 1 / g
laws = [pk.law(olh, 0, (0, bucket), epsilon, 4) for bucket in range(4)]
average = sum(laws[bucket][bucket] for bucket in range(4)) / 4
line_1 = pk.match(laws[0][0], own.subs(g, 4), "(1), olh, the user's own value")
line_2 = pk.match(average, other.subs(g, 4), "(2), olh, another value")
line_2

# %% [markdown] tags=["slide"]
# ## How many buckets?
#
# If a share $r$ of the reports support a value, lesson 4 estimates its frequency as
# $(r - q)/(p - q)$. The **base variance** $V_0$ is this estimate's variance for a value that nobody
# holds. With $n$ users, $nV_0 = q(1-q)/(p-q)^2$.

# %% [markdown] tags=["slide"]
# **Predict.** With more buckets, fewer values share a bucket. At $\varepsilon = 1$, which $g$ has
# the least base variance: about 4, about 40, or as many as possible? Decide, then move ε to 1.

# %% tags=["fragment"]
figures.number_of_buckets()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# At $\varepsilon = 1$, the best number of buckets is 4. With fewer, too many other values are
# supported. With more, GRR lies too often. At $\varepsilon = 3$, the best number grows to 21.
#
# ![At ε = 1, the base variance is least at 4 buckets.](attachment:answer.png "epsilon=1, g=4")
#
# </details>

# %% [markdown] tags=["theorem", "slide"]
# > **Theorem (optimized local hashing, OLH).** For local hashing with $n$ users and $g \ge 2$
# > buckets, the base variance satisfies $nV_0 \ge 4e^\varepsilon/(e^\varepsilon - 1)^2$, which is
# > OUE's value. Equality holds at $g = e^\varepsilon + 1$.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** Write $nV_0$ as a constant plus a square.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** Write $E = e^\varepsilon$ and $h = g - 1$. Then $p = E/(E + h)$ and $q = 1/g$. So
# $q(1 - q) = h/g^2$. Since $Eg - (E + h) = h(E - 1)$, we have $p - q = h(E - 1)/(g(E + h))$. Line
# (2) uses $(E + h)^2 = 4Eh + (h - E)^2$.
#
# $$
# \begin{aligned}
# nV_0 &= \frac{(E + h)^2}{h(E - 1)^2} && (1)\ \text{put in p and q} \\
# &= \frac{4E + (h - E)^2/h}{(E - 1)^2} && (2)\ \text{complete the square} \\
# &\ge \frac{4E}{(E - 1)^2} && (3)\ \text{a square is not negative}
# \end{aligned}
# $$
#
# The square is 0 exactly when $h = E$, that is, when $g = e^\varepsilon + 1$. ∎

# %%
h = g - 1
optimum = (
    pk.Chain(other * (1 - other) / (own - other) ** 2, given=[g >= 2, line_1, line_2])
    .eq((E + h) ** 2 / (h * (E - 1) ** 2), "put in p and q", name=1)
    .eq((4 * E + (h - E) ** 2 / h) / (E - 1) ** 2, "complete the square", name=2)
    .ge(4 * E / (E - 1) ** 2, "a square is not negative", name=3)
)
optimum

# %% [markdown]
# The number $g$ must be whole, so `pk.OLH` takes the best whole number. That costs very little.

# %%
oracle, oue = pk.OLH(epsilon=1, d=1000), pk.OUE(epsilon=1, d=1000)
print(f"g = {oracle.g}. nV₀: OLH {oracle.variance(1):.3f}, OUE {oue.variance(1):.3f}")
print("one report (seed, bucket):", oracle.report(7, rng=12))

# %% [markdown]
# The report has 32 bits for the seed and 2 for the bucket. OUE's has 1,000 bits.

# %% [markdown] tags=["slide"]
# ## Collision: hash the whole set
#
# Now each user holds a set of key-value pairs, as in lesson 7. PCKV samples one pair out of $\ell$.
# Collision hashes all of them, into $t$ buckets.
#
# Round each pair's value to a sign. A key with a sign is an **item**, so $d$ keys give $2d$ items.
# A bucket is **hit** if one of the user's items is in it, and **empty** if not.
#
# The user reports one of the $t$ buckets, and favours those that are hit. To keep the budget, we
# hold every probability between two limits, $1/\Omega$ and $e^\varepsilon/\Omega$. The constant
# $\Omega$ will make the probabilities add up to 1.

# %% [markdown] tags=["slide"]
# **Predict.** Here a user's 4 items hit 4 buckets. Under another hash, two of them *collide*: they
# fall into the same bucket. Should that bucket be reported twice as often as the other buckets that
# are hit? Decide, then move the seed to 2.

# %% tags=["fragment"]
figures.buckets()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# No. With seed 2, two items collide. Every bucket that is hit
# has the same probability, however many items it holds. Twice that probability would break the
# upper limit, and so the budget. The probability that is left over goes to the empty buckets.
#
# With 0 items, all bars are equal, and still between the limits. So Collision needs no dummy keys.
#
# ![A bucket with two items is no likelier than one with one.](attachment:answer.png "seed=2")
#
# </details>

# %% [markdown]
# With $\ell$ buckets at the upper limit and $t - \ell$ at the lower, the probabilities add up to
# $(\ell e^\varepsilon + t - \ell)/\Omega$. That must be 1, which gives $\Omega$.

# %% [markdown] tags=["definition", "slide"]
# > **Definition (Collision).** If you hold more than $\ell$ pairs, keep $\ell$ of them at random.
# > Round each value to a sign, to get items (key, sign). Without looking at them, draw a hash $H$
# > from items to $t > \ell$ buckets. Let $\Omega = \ell e^\varepsilon + t - \ell$. Send $H$ and one
# > bucket. Each bucket that an item hits has probability $p = e^\varepsilon/\Omega$. The other
# > buckets share the rest equally.

# %% [markdown]
# Here is the library's function. Item `2 * key` is the key with $+1$, and item `2 * key + 1` is the
# key with $-1$.

# %% tags=["library", "slide"]
from pckv_lib.mechanisms.hashing.collision import collision
from pckv_lib.mechanisms.sampling import to_sign  # noqa: F401

# %% [markdown] tags=["slide"]
# ## Private for every hash
#
# Start with numbers. Let $\ell = 2$, $t = 4$ and $e^\varepsilon = 3$, so that $\Omega = 8$. A
# bucket that is hit has probability $3/8$. If two are hit, each empty bucket has $1/8$. If one is
# hit, each has $5/24$. If none is, each has $1/4$. All of these lie from $1/8$ to $3/8$.

# %% [markdown] tags=["theorem", "fragment"]
# > **Theorem (Collision is private).** For every hash and every $t > \ell$, Collision is
# > $\varepsilon$-LDP.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** Every bucket has a probability from $1/\Omega$ to $e^\varepsilon/\Omega$, whatever the
# set is.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** Write $E = e^\varepsilon$. Fix the hash and the items that are kept. They hit $k$
# buckets, where $0 \le k \le \ell < t$. Each of those has probability $E/\Omega$. Each of the
# $t - k$ empty buckets has
#
# $$
# \begin{aligned}
# r &= \frac{1 - kE/\Omega}{t - k} = \frac{\Omega - kE}{(t - k)\,\Omega}
# && (1)\ \text{share the rest equally}
# \end{aligned}
# $$
#
# From $\Omega = \ell E + t - \ell$ we get $\Omega - kE = (t - k) + (\ell - k)(E - 1)$. So
#
# $$
# \begin{aligned}
# r\,\Omega &= 1 + \frac{\ell - k}{t - k}\,(E - 1) && (2)\ \text{put in Ω} \\
# r\,\Omega &\ge 1 && (3)\ \text{the fraction is at least 0} \\
# r\,\Omega &\le E && (4)\ \text{the fraction is at most 1}
# \end{aligned}
# $$

# %% [markdown] tags=["proof", "slide"]
# So every bucket, hit or empty, has a probability from $1/\Omega$ to $E/\Omega$. The user also
# chooses pairs and rounds values at random. That makes a report's probability an average of such
# numbers, and an average stays between the same limits. Let $P$ and $Q$ be the probabilities of one
# bucket for any two sets.
#
# $$
# \begin{aligned}
# P/Q &\le (E/\Omega)/Q && (5)\ \text{the upper limit} \\
# &\le E && (6)\ \text{the lower limit, and Ω cancels}
# \end{aligned}
# $$
#
# Since $E = e^\varepsilon$, this is the definition of $\varepsilon$-LDP. ∎

# %% [markdown]
# ### The same proof, by machine
#
# For line (1), we give the code $\ell = 3$, $t = 4$, and a user whose items fall into the buckets
# listed in `places`. We try each $k$, and collisions too. After this we use the formula for every
# $\ell$ and $t$.

# %%
k = sp.Symbol("k", integer=True, nonnegative=True)
Omega = ell * E + t - ell
hit = E / Omega
empty = (1 - k * hit) / (t - k)


def compare(places):
    pairs = [(key, 1) for key in range(len(places))]
    H = {2 * key: bucket for key, bucket in enumerate(places)}
    sizes = {ell: 3, t: 4, k: len(set(places))}
    table = {bucket: (hit if bucket in places else empty).subs(sizes) for bucket in range(4)}
    law = pk.law(collision, pairs, H, epsilon, 3, 4)
    return pk.match(law, table, f"(1), collision, items in the buckets {places}")


agrees = [compare(places) for places in ([], [2], [3, 0], [0, 1, 3], [1, 1], [2, 0, 2])]
agrees[-1]

# %% [markdown]
# Lines (2) to (4) put an empty bucket between the two limits.

# %%
scaled = pk.Chain(empty * Omega, given=[k <= ell, ell < t, agrees])
rewritten = scaled.eq(1 + (ell - k) / (t - k) * (E - 1), "put in Ω", name=2)
lower = rewritten.ge(1, "the fraction is at least 0", name=3)
upper = rewritten.le(E, "the fraction is at most 1", name=4)
display(lower, upper)

# %% [markdown]
# Lines (5) and (6) take the limits on the averages $P$ and $Q$ as premises.

# %%
P, Q = sp.symbols("P Q", positive=True)
limits = [upper.last / Omega >= P, lower.last / Omega <= Q]
private = (
    pk.Chain(P / Q, given=[limits, lower, upper])
    .le(hit / Q, "the upper limit", name=5)
    .le(E, "the lower limit, and Ω cancels", name=6)
)
private

# %% [markdown]
# **Try it.** In `collision`, change `sorted({...})` to `sorted([...])`, so that a bucket counts
# once for each of its items. Run the cells again from there. For which `places` is line (1)
# refused? Then undo the change, and run them again.

# %% [markdown] tags=["slide"]
# ## Why $\ell$, and not $\ell^2$
#
# A report of Collision **supports** every item that its hash sends to the reported bucket. That has
# probability $p$ for an item that the user holds, and $q = 1/t$ for any other: a *false support*.
#
# Estimate each item as in OLH, and add a key's two items. Their variances add, as *Going further*
# proves, so $nV_0 = 2q(1 - q)/(p - q)^2$.

# %% [markdown] tags=["slide"]
# Here is $nV_0$ at $\varepsilon = 1$, for Collision with the best $t$ and for PCKV-UE. When $\ell$
# doubles, the first about doubles, and the second grows four times.

# %% tags=["fragment"]
print(" ℓ   t  Collision  PCKV-UE")
for length in (1, 2, 4, 8):
    ours, theirs = pk.Collision(1, 1000, length), pk.PCKVUE(1, 1000, length)
    print(f"{length:2}{ours.t:4}{ours.frequency_variance(1):11.1f}", end="")
    print(f"{theirs.frequency_variance(1):9.1f}")

# %% [markdown] tags=["slide"]
# Why does Collision gain a factor $\ell$ over PCKV-UE? In both, a held item is reported about
# $\ell$ times less often than with $\ell = 1$. The collector scales the count up by $\ell$, which
# multiplies its variance by $\ell^2$. But Collision also has about $\ell$ times more buckets. So
# false support is about $\ell$ times rarer, and one factor $\ell$ cancels. In PCKV-UE, the chance
# of false support stays the same.

# %% [markdown] tags=["fragment"]
# For every $\varepsilon$ and $\ell$, optimized PCKV-UE has at least $\ell$ times the base variance
# of Collision with the best $t$. *Going further* proves this.

# %% [markdown] tags=["slide"]
# ## Theory against simulation
#
# Here is the shop: 20,000 customers, 1,000 products and $\ell = 8$. A few customers rate more than
# 8, and the theory allows for that. We simulate the three mechanisms, and average the squared error
# of the unclipped frequencies over the keys.

# %% tags=["slide", "simulated"]
shop = pk.datasets.synthetic_sets(20_000, 1000, rng=12)
grid = {"epsilon": [0.5, 1, 2, 4], "padding": 8, "method": "baseline"}
kinds = [pk.PCKVUE, pk.PCKVGRR, pk.Collision]
runs = pk.run_experiment(shop, kinds, grid, repeats=2, rng=12, progress=False)
figures.theory_and_simulation(runs)

# %% [markdown] tags=["fragment"]
# The points lie on the curves. At $\varepsilon = 1$, Collision is far below both. But PCKV-GRR
# comes closer as $\varepsilon$ grows. The factor $\ell$ holds only against PCKV-UE.

# %% [markdown] tags=["slide"]
# ## Which one to choose
#
# **Predict.** Users hold up to $\ell = 5$ of $d = 200$ keys, and $\varepsilon = 4$. Which has the
# smaller base variance, Collision or PCKV-GRR?

# %% tags=["fragment"]
figures.winners()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# PCKV-GRR has the smaller base variance. A large budget needs many buckets: here 286, for 400
# items. So hashing has little to compress, and shared buckets only lose information. At
# $\varepsilon = 1$ Collision wins here, but PCKV-GRR still wins at $d = 10$. PCKV-UE wins nowhere.
#
# ![At ε = 4, PCKV-GRR wins.](attachment:answer.png "epsilon=4, d=200, padding=5")
#
# </details>

# %% [markdown]
# **The collector pays.** To count support, it must compute the bucket of every item under every
# user's hash. That is $2nd$ hashes, where PCKV-GRR needs $n$ additions. For a million users and
# 1,000 keys, it is two billion hashes.

# %% [markdown] tags=["slide"]
# ## Break it: the hash is not a secret
#
# A programmer says: "A random hash sends my value to a random bucket. A random bucket tells
# nothing. So I need no GRR." Their test draws a new hash for each report, and looks at the bucket.


# %% tags=["fragment"]
def no_noise(value, H, epsilon, g, rng):
    return H[value]


def bucket_only(value, epsilon, rng):
    H = rng.integers(2, size=3)
    return no_noise(value, H, epsilon, 2, rng)


pk.verify(bucket_only, range(3))

# %% [markdown] tags=["slide"]
# With no GRR, the bucket alone has a cost of 0. But we verified the wrong report.
# The collector also receives $H$, or it could estimate nothing. Fix the hash, and verify again.

# %% tags=["fragment"]
verify_with((0, 1, 1), no_noise)

# %% [markdown] tags=["slide"]
# With no GRR, a report rules out every value in another bucket. With 4 buckets, each report removes
# about three quarters of the remaining values. Watch a collector find one user's value among 1,000.

# %% tags=["fragment", "simulated"]
secret, possible = 417, range(1000)
for day in range(1, 7):
    H = Hash(seed=day, buckets=4)
    sent = no_noise(secret, H, 1, 4, None)
    possible = [value for value in possible if H[value] == sent]
    print(f"possible values after report {day}: {len(possible)}")
print(possible)

# %% [markdown]
# An audit must see **everything that is sent**. For this reason, `pk.verify` and `pk.audit` refuse
# a whole `pk.OLH` or `pk.Collision`. Give them one hash, as in
# `pk.verify(pk.OLH(1, 3).with_hash([0, 2, 2]))`.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# ### Exercise 12.1 (derive): Two buckets
#
# With $g = 2$, a report is a seed and a single bit. How many times larger is its base variance than
# OUE's, which has $nV_0 = 4e^\varepsilon/(e^\varepsilon - 1)^2$? Answer in terms of the symbol
# `epsilon`.
#
# <details><summary>Hint</summary>
#
# Use $nV_0 = q(1-q)/(p-q)^2$. Here $p$ is that of randomized response, and $q = 1/2$.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
price = (sp.exp(epsilon) + 1) ** 2 / (4 * sp.exp(epsilon))
### END SOLUTION

# %% tags=["check"]
pk.check("12.1", price)

# %% [markdown] tags=["solution"]
# **Solution.** With $p = e^\varepsilon/(e^\varepsilon + 1)$ and $q = 1/2$, $nV_0$ is
# $(e^\varepsilon + 1)^2/(e^\varepsilon - 1)^2$. Divide by OUE's. The ratio is 1.27 at
# $\varepsilon = 1$, and 14.2 at $\varepsilon = 4$. One bit is enough only for a small budget.

# %% [markdown] tags=["exercise"]
# ### Exercise 12.2 (build): The collector
#
# Write the collector of local hashing. `hashes` is an array with $n$ rows and $d$ columns:
# `hashes[i, x]` is the bucket of value `x` under user `i`'s hash. `sent[i]` is the bucket that user
# `i` reported. Return the $d$ unbiased estimates of the frequencies.
#
# <details><summary>Hint</summary>
#
# `hashes == sent[:, None]` marks the values that each report supports. Be careful with $q$: it is
# not GRR's.
#
# </details>


# %% tags=["answer"]
def olh_estimate(hashes, sent, epsilon, g):
    ### BEGIN SOLUTION
    p = np.exp(epsilon) / (np.exp(epsilon) + g - 1)
    share = np.mean(hashes == sent[:, None], axis=0)
    return (share - 1 / g) / (p - 1 / g)
    ### END SOLUTION


# %% tags=["check"]
pk.check("12.2", olh_estimate)

# %% [markdown] tags=["solution"]
# **Solution.** A value is supported by a share $fp + (1 - f)/g$ of the reports, on average. Solve
# for $f$. GRR's own $q$ is too small here, because it forgets the values that share the user's
# bucket.

# %% [markdown] tags=["exercise"]
# ### Exercise 12.3 (find the mistake): A chance for each item
#
# This version of Collision is given `places`, the list of the buckets of a user's items. The list
# has at most `padding` entries, and it may be empty. The function returns `size` reports.
#
# ```python
# def their_collision(places, size, epsilon, padding, t, rng):
#     chance = np.zeros(t)
#     for bucket in places:
#         chance[bucket] += np.exp(epsilon) / (padding * np.exp(epsilon) + t - padding)
#     is_empty = chance == 0
#     chance[is_empty] = (1 - sum(chance)) / is_empty.sum()
#     return rng.choice(t, size, p=chance)
# ```
#
# With `padding = 2` and `t = 4`, give a list `places` for which one bucket is more likely than
# $e^\varepsilon/\Omega$. Then repair the function so that it is Collision.
#
# <details><summary>Hint</summary>
#
# What is the mechanism named after?
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
bad_places = [1, 1]
### END SOLUTION


def repaired_collision(places, size, epsilon, padding, t, rng):
    ### BEGIN SOLUTION
    p = np.exp(epsilon) / (padding * np.exp(epsilon) + t - padding)
    k = len(set(places))
    chance = [p if bucket in places else (1 - k * p) / (t - k) for bucket in range(t)]
    return rng.choice(t, size, p=chance)
    ### END SOLUTION


# %% tags=["check"]
pk.check("12.3", bad_places, repaired_collision)

# %% [markdown] tags=["solution"]
# **Solution.** Two items in one bucket give it probability $2e^\varepsilon/\Omega$. Another user
# can send that bucket with probability $1/\Omega$, so the cost is at least $\varepsilon + \ln 2$.
# Count each bucket once. A test with one hash can miss this mistake, if no items collide under that
# hash.

# %% [markdown] tags=["exercise"]
# ### Exercise 12.4 (derive): One hash for everybody
#
# To save the seeds, a company gives all its users the same hash into $g$ buckets. It keeps the
# estimator of local hashing. Nobody holds the value $x$, but a share $f$ of the users hold other
# values in the bucket of $x$. What is the expected estimate for $x$? Answer in terms of the symbols
# `f` and `g`.
#
# <details><summary>Hint</summary>
#
# A user in that bucket supports $x$ with probability $p$. Any other user does so with probability
# $(1 - p)/(g - 1)$.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
expected = (g * f - 1) / (g - 1)
### END SOLUTION

# %% tags=["check"]
pk.check("12.4", expected)

# %% [markdown] tags=["solution"]
# **Solution.** The expected share of support is $fp + (1 - f)(1 - p)/(g - 1)$. Subtract $1/g$ and
# divide by $p - 1/g$. Then $p$ cancels, and $(gf - 1)/(g - 1)$ is left. This is the true 0 only if
# $f = 1/g$. The reports are still private, but more users do not remove the error. Privacy holds
# for each hash. Accuracy needs many hashes.

# %% [markdown] tags=["exercise"]
# ### Exercise 12.5 (design): One byte
#
# Users hold up to $\ell = 16$ pairs, and $\varepsilon = 3$. Choose a whole number of buckets $t$
# for Collision so that:
#
# - the bucket fits in one byte, which means $t \le 256$;
# - $nV_0$ is at most 8;
# - $t$ is as small as these two goals allow.
#
# <details><summary>Hint</summary>
#
# Use $nV_0 = 2q(1-q)/(p-q)^2$, with $p = e^\varepsilon/(\ell e^\varepsilon + t - \ell)$ and
# $q = 1/t$. Try each $t$ from 17 to 256.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
tried = np.arange(17, 257)
signal = np.exp(3) / (16 * np.exp(3) + tried - 16) - 1 / tried
my_t = tried[2 * (1 - 1 / tried) / tried / signal**2 <= 8][0]
### END SOLUTION

# %% tags=["check"]
pk.check("12.5", my_t)

# %% [markdown] tags=["solution"]
# **Solution.** The smallest is $t = 218$. The best $t$ is 365, with $nV_0 = 7.37$. The curve is
# flat near its lowest point, so we can drop over a third of the buckets for 8% more variance.

# %% [markdown] tags=["question"]
# ### Question 12.A (pen and paper, 6 marks)
#
# Local hashing runs with $e^\varepsilon = 4$ and $g = 5$ buckets. Of 10,000 reports, 2,450 support
# a certain value.
#
# 1. Find $p$ and $q$, and estimate the value's frequency. (3 marks)
# 2. Find the standard error for a value that nobody holds. Could another $g$ make it smaller? (2
#    marks)
# 3. A programmer computes the seed from the user's value. Which is lost: privacy, or only accuracy?
#    Say why. (1 mark)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. $p = 4/8 = 1/2$ (1 mark), and $q = 1/5$ (1 mark). The estimate is $(0.245 - 0.2)/0.3 = 0.15$ (1
#    mark).
# 2. $nV_0 = 0.16/0.09 = 16/9$, so the standard error is $(4/3)/100 \approx 0.013$ (1 mark). No,
#    because $g = e^\varepsilon + 1$ is the best (1 mark).
# 3. Privacy. The seed is sent with no noise, so it rules out every value that gives another seed (1
#    mark).

# %% [markdown] tags=["question"]
# ### Question 12.B (pen and paper, 6 marks)
#
# Collision runs with $\ell = 3$, $t = 8$ and $e^\varepsilon = 5$.
#
# 1. Find $\Omega$. Find the probability of a bucket that is hit, and of an empty one when $k = 3$
#    buckets are hit. (2 marks)
# 2. A faulty program keeps 4 items, with the same $\Omega$. Show that there is a hash for which it
#    is not $\varepsilon'$-LDP for any $\varepsilon'$. (3 marks)
# 3. Which line of the privacy proof fails for that program? (1 mark)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. $\Omega = 15 + 5 = 20$, so a bucket that is hit has $5/20 = 1/4$ (1 mark). An empty one has
#    $(1 - 3/4)/5 = 1/20$ (1 mark).
# 2. Take a hash under which a user's 4 items hit 4 different buckets (1 mark). They use up all the
#    probability, so an empty bucket has 0 (1 mark). A user with no items sends that bucket with
#    probability $1/8$, so the ratio is infinite (1 mark).
# 3. The lower limit $1/\Omega$, in line (3), which needs $k \le \ell$ (1 mark).

# %% [markdown] tags=["slide"]
# ## Summary
#
# - OLH sends a seed and one of about $e^\varepsilon + 1$ buckets. It has almost OUE's variance.
# - Collision hashes a whole set. Every bucket has a probability from $1/\Omega$ to
#   $e^\varepsilon/\Omega$, so it is private for every hash.
# - Its base variance grows as $\ell$, and PCKV-UE's as $\ell^2$. PCKV-GRR still wins for few keys
#   or a large $\varepsilon$.
# - The collector pays: it hashes every item for every user.
# - The hash is public. An audit that leaves it out proves nothing.

# %% [markdown]
# ## Going further
#
# This part uses the cells of the main path, so run those first.
#
# ### Collision's estimate

# %% [markdown] tags=["theorem"]
# > **Theorem (Collision's estimate).** Let $n$ users hold at most $\ell$ pairs each, and let each
# > draw a truly random hash into $t > \ell$ buckets. Put
# > $p = e^\varepsilon/(\ell e^\varepsilon + t - \ell)$ and $q = 1/t$. For a key with frequency $f$,
# > let $C$ be the number of reports that support (key, $+1$), plus the number that support (key,
# > $-1$).
# >
# > Then $\hat f = (C/n - 2q)/(p - q)$ is unbiased. Its base variance $V_0$, which is its variance
# > at $f = 0$, satisfies $nV_0 = 2q(1 - q)/(p - q)^2$.

# %% [markdown] tags=["proof"]
# **Idea.** The count $C$ is a sum of $2n$ independent coins, one for each user and each of the
# key's two items. A coin is 1 if the report supports the item.

# %% [markdown] tags=["proof"]
# **Proof.** A held item's bucket is hit, so it is reported with probability $p$. Any other item has
# a uniform bucket of its own, which plays no part in making the report. So it is supported with
# probability $q$, whatever the report and the other items' buckets are. A user holds at most one of
# a key's two items. So the $2n$ coins are independent: $nf$ of them have mean $p$, and the other
# $2n - nf$ have mean $q$ and variance $q(1 - q)$.
#
# $$
# \begin{aligned}
# \mathrm{E}[C]/n &= fp + (2 - f)q && (1)\ \text{add the means} \\
# \mathrm{E}[\hat f] &= f && (2)\ \text{subtract 2q, and divide} \\
# \mathrm{Var}[C]/n &= 2q(1 - q) && (3)\ \text{add the variances, at f = 0}
# \end{aligned}
# $$
#
# Dividing $C$ by $n(p - q)$ divides its variance by $n^2(p - q)^2$, which gives $V_0$. ∎

# %%
from pckv_lib.theory.symbols import f, n, p, q  # your answers may have used these names

groups = [(n * f, {1: p, 0: 1 - p}), (n * (2 - f), {1: q, 0: 1 - q})]
C = rules.independent_sum(groups, given=[q < p, p < 1, f <= 1, agrees])
mean = pk.Chain(C.mean / n).eq(f * p + (2 - f) * q, "add the means", using=C, name=1)
unbiased = pk.prove(sp.Eq((C.mean / n - 2 * q) / (p - q), f), given=mean, name=2)
spread = pk.Chain(C.variance / n, given=sp.Eq(f, 0))
spread = spread.eq(2 * q * (1 - q), "add the variances, at f = 0", using=C, name=3)
display(unbiased, spread)

# %% [markdown]
# ### Collision against PCKV-UE
#
# By lesson 7, PCKV-UE has $nV_0 = \ell^2 b(1-b)/(a-b)^2$. `pk.PCKVUE` uses the *optimized* split of
# the budget, from lesson 8. We need only its result: $a = 1/2$ and $b = 2/(e^\varepsilon + 3)$.

# %% [markdown] tags=["theorem"]
# > **Theorem (Collision against PCKV-UE).** For every $\varepsilon$ and $\ell$, optimized PCKV-UE
# > has at least $\ell$ times the base variance of Collision with the best $t$.

# %% [markdown] tags=["proof"]
# **Idea.** Bound Collision's variance at one convenient $t$. The best $t$ can only be better.
#
# **Proof.** Write $E = e^\varepsilon$, and take $t$ to be $\ell(E + 1)$, rounded up. Then
# $t - 1 < \ell(E + 1)$. Also $t - \ell \ge \ell E$, so
# $\Omega = \ell E + (t - \ell) \le 2(t - \ell)$. With $p = E/\Omega$ and $q = 1/t$, we have
# $p - q = (Et - \Omega)/(t\,\Omega)$, and $Et - \Omega = (E - 1)(t - \ell)$. Also
# $q(1 - q) = (t - 1)/t^2$. So $nV_0 = 2q(1 - q)/(p - q)^2$ becomes
#
# $$
# \begin{aligned}
# nV_0 &= \frac{2(t - 1)\,\Omega^2}{(t - \ell)^2(E - 1)^2} && (1)\ \text{put in p and q} \\
# &\le \frac{8(t - 1)}{(E - 1)^2} && (2)\ \text{the bound on Ω} \\
# &\le \frac{8\ell(E + 1)}{(E - 1)^2} && (3)\ \text{the choice of t}
# \end{aligned}
# $$
#
# Optimized PCKV-UE has $a = 1/2$ and $b = 2/(E + 3)$. So $b(1 - b) = 2(E + 1)/(E + 3)^2$ and
# $a - b = (E - 1)/(2(E + 3))$, and its $nV_0$ is
#
# $$
# \begin{aligned}
# \frac{\ell^2 b(1 - b)}{(a - b)^2} &= \frac{8\ell^2(E + 1)}{(E - 1)^2}
# && (4)\ \text{put in a and b}
# \end{aligned}
# $$
#
# That is $\ell$ times the bound in line (3). ∎

# %%
from pckv_lib.theory.symbols import ell, epsilon  # again: your answers may have used these names

t, E = sp.Symbol("t", integer=True, positive=True), sp.exp(epsilon)
n_V0 = 2 * (1 / t) * (1 - 1 / t) / (hit - 1 / t) ** 2
rounded_up = [t >= ell * (E + 1), t <= ell * (E + 1) + 1]
small = pk.prove(Omega / (t - ell) <= 2, given=rounded_up[0])
bound = (
    pk.Chain(n_V0, given=[rounded_up, agrees])
    .eq(2 * (t - 1) * (Omega / (t - ell)) ** 2 / (E - 1) ** 2, "put in p and q", name=1)
    .le(8 * (t - 1) / (E - 1) ** 2, "the bound on Ω", using=small, name=2)
    .le(8 * ell * (E + 1) / (E - 1) ** 2, "the choice of t", name=3)
)
bound

# %%
a, b = sp.Rational(1, 2), 2 / (E + 3)
pk.Chain(ell**2 * b * (1 - b) / (a - b) ** 2).eq(ell * bound.last, "put in a and b", name=4)

# %% [markdown] tags=["theorem"]
# ### The variance cannot grow more slowly
#
# > **Theorem (Collision's least variance).** For every $t > \ell$, Collision's base variance
# > satisfies $nV_0 \ge 8\ell e^\varepsilon/(e^\varepsilon - 1)^2$.

# %% [markdown] tags=["proof"]
# **Idea.** Complete a square, as for OLH.
#
# **Proof.** Write $E = e^\varepsilon$ and $u = t - \ell$. Then $p = E/(\ell E + u)$ and $q = 1/t$.
# So $p - q = u(E - 1)/(t(\ell E + u))$ and $q(1 - q) = (u + \ell - 1)/t^2$. Put these into
# $nV_0 = 2q(1 - q)/(p - q)^2$. Line (2) uses $u + \ell - 1 \ge u$, and line (3) uses
# $(\ell E + u)^2 = 4\ell Eu + (\ell E - u)^2$.
#
# $$
# \begin{aligned}
# nV_0 &= \frac{2(u + \ell - 1)(\ell E + u)^2}{u^2(E - 1)^2} && (1)\ \text{put in p and q} \\
# &\ge \frac{2(\ell E + u)^2}{u(E - 1)^2} && (2)\ \text{ℓ is at least 1} \\
# &= \frac{8\ell E + 2(\ell E - u)^2/u}{(E - 1)^2} && (3)\ \text{complete the square} \\
# &\ge \frac{8\ell E}{(E - 1)^2} && (4)\ \text{a square is not negative}
# \end{aligned}
# $$
#
# So no choice of $t$ makes the variance grow more slowly than $\ell$. ∎

# %%
u = sp.Symbol("u", positive=True)
least = (
    pk.Chain(n_V0.subs(t, ell + u), given=agrees)
    .eq(2 * (u + ell - 1) * (ell * E + u) ** 2 / (u * (E - 1)) ** 2, "put in p and q", name=1)
    .ge(2 * (ell * E + u) ** 2 / (u * (E - 1) ** 2), "ℓ is at least 1", name=2)
    .eq((8 * ell * E + 2 * (ell * E - u) ** 2 / u) / (E - 1) ** 2, "complete the square", name=3)
    .ge(8 * ell * E / (E - 1) ** 2, "a square is not negative", name=4)
)
least

# %% [markdown]
# ### Verifying Collision
#
# The verifier checks Collision's privacy for one hash and all nine sets over two keys. With
# $\ell = 1$ it also tests the choice among too many pairs.

# %%
from pckv_lib.mechanisms.sampling import pair_sets


def with_one_hash(pairs, epsilon, rng):
    return collision(pairs, (0, 1, 2, 0), epsilon, 1, 3, rng)


pk.verify(with_one_hash, pair_sets(2))

# %% [markdown]
# ### How many users?
#
# `pk.plan` weighs Collision, PCKV-UE and PCKV-GRR. How many customers does the shop need, to know a
# rare product's frequency within 0.01?

# %%
pk.plan(0.01, epsilon=1, d=1000, padding=8, frequency=0)

# %% [markdown]
# ### Real hashes
#
# To save time, the shop's simulation draws the counts that truly random hashes would give. So we
# also run Collision once with real seeds, and hash every item for every user. Here $\ell$ is the
# size of the longest set, so the error should be close to the base variance $V_0$.

# %% tags=["simulated"]
mechanism = pk.Collision(epsilon=1, d=1000, padding=int(shop.sizes.max()))
found = mechanism.estimate(mechanism.aggregate(mechanism.perturb(shop, rng=12)), "baseline")
error = np.mean((found.frequency - shop.frequency) ** 2)
print(f"mean squared error {error:.4f}, V₀ {mechanism.frequency_variance(shop.n):.4f}")

# %% [markdown]
# ### A real use: Apple's sketches
#
# Apple has used local privacy to find popular emoji. In its *Count Mean Sketch*, a device first
# encodes its value with a hash, as a vector of bits. It then flips each bit with probability
# $1/(1 + e^{\varepsilon/2})$. That is hashing followed by SUE, where OLH has hashing followed by
# GRR. Apple's stated budget for emoji was $\varepsilon = 4$, with one report a day.
#
# What can a million such reports measure? We leave out the sketch's shared buckets, which add some
# error.

# %%
for kind in (pk.SUE, pk.OLH):
    error = np.sqrt(kind(4, 1000).variance(1_000_000))
    print(f"{kind.__name__}: a rare emoji's share has standard error {error:.3%}")

# %% [markdown]
# Both can see an emoji that a few users in a thousand choose. But the budget is for one day.
# Budgets add up (lesson 5), so the guarantee for a week of reports is only $\varepsilon = 28$.

# %% [markdown]
# ### Means
#
# Estimate the frequency of each of a key's two items, as in OLH. Their sum is $\hat f$. Their
# difference, divided by $\hat f$, estimates the mean. `pk.Collision` does this, and by default it
# clips the results as PCKV does. Here are real reports, with real hashes, on the diagnoses of
# lesson 7. There are only ten keys, so PCKV-GRR would be the better choice.

# %% tags=["simulated"]
data = pk.datasets.diagnoses()
mechanism = pk.Collision(epsilon=2, d=data.d, padding=int(data.sizes.max()))
reports = mechanism.perturb(data, rng=12)
mechanism.estimate(mechanism.aggregate(reports)).to_frame(data).round(2)

# %% [markdown]
# The means of rare diagnoses are far from the truth, because the estimate divides by a small,
# uncertain frequency. Collision's gain is mainly in frequencies.
#
# ## Further reading
#
# - Wang, Blocki, Li and Jha, "Locally differentially private protocols for frequency estimation",
#   USENIX Security 2017. The source of OLH.
# - Shaowei Wang and colleagues, ["Differentially private numerical vector analyses in the local and
#   shuffle model"](https://arxiv.org/abs/2304.04410). It gives Collision, and a variant with a
#   lower error for means.
# - Apple's Differential Privacy Team, ["Learning with privacy at
#   scale"](https://machinelearning.apple.com/research/learning-with-privacy-at-scale), 2017. The
#   chance of a flip and the budget for emoji are from Apple's *Differential Privacy Overview*.
#
# Next: [13. δ and Gaussian noise](13_gaussian.ipynb)
