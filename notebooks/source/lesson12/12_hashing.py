# %% [markdown] tags=["slide"]
# # 12. Hashing
#
# A shop has 1,000 products, and almost every customer rates at most 8. PCKV-UE sends over a
# thousand symbols for each customer, and it uses at most one rating. Can a few bytes do better?

# %% [markdown]
# **Time:** 75 minutes. This is an elective. It needs lessons 4 and 7.

# %% [markdown] tags=["slide"]
# **You will be able to:**
#
# - shrink a report from $d$ bits to a seed and a few bits, with optimized local hashing (OLH);
# - prove that the Collision mechanism is private for every hash;
# - derive why its variance grows as $\ell$, while PCKV-UE's grows as $\ell^2$;
# - choose among Collision, PCKV-UE and PCKV-GRR.

# %% tags=["setup"]
from itertools import product

import numpy as np
import sympy as sp

import pckv_lib as pk
from pckv_lib.classroom.figures import lesson12 as figures
from pckv_lib.theory import rules
from pckv_lib.theory.symbols import ell, epsilon, f, n, p, q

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

# %% [markdown] tags=["slide"]
# > **Definition (local hashing).** Draw a hash $H$ into $g$ buckets, without looking at your value
# > $x$. Send $H$, and GRR's report $y$ of the bucket $H(x)$. The report **supports** every value
# > that $H$ sends to $y$.

# %% tags=["library", "fragment"]
from pckv_lib.mechanisms.grr import grr  # noqa: F401
from pckv_lib.mechanisms.hashing.olh import olh

# %% [markdown] tags=["slide"]
# The collector sees $H$. So the report must be private **for each fixed hash**. With 3 values and 2
# buckets there are 8 hashes, and we can verify them all.


# %% tags=["fragment"]
def verify_with(H, client):
    return pk.verify(lambda x, epsilon, rng: client(x, H, epsilon, 2, rng), range(3))


tables = list(product(range(2), repeat=3))
assert all(verify_with(H, olh).private for H in tables), "some hash leaks"
verify_with((0, 1, 1), olh)

# %% [markdown] tags=["fragment"]
# The reason holds at every size. Once $H$ is fixed, two values give GRR two inputs, and GRR is
# $\varepsilon$-LDP for any two inputs.

# %% [markdown]
# ## How many buckets?
#
# A report supports the user's own value when GRR tells the truth. Call that probability $p$. Any
# other value has a random bucket, which has nothing to do with the report. So it is supported with
# probability $q = 1/g$. We read both from the code, for $g = 4$: the user holds value 0, and value
# 1 is in each bucket in turn.

# %%
own = {p: sp.exp(epsilon) / (sp.exp(epsilon) + g - 1), q: 1 / g}
laws = [pk.law(olh, 0, (0, bucket), epsilon, 4) for bucket in range(4)]
other = sum(law[bucket] for bucket, law in enumerate(laws)) / 4
for from_code, formula in (laws[0][0], own[p]), (other, own[q]):
    pk.Chain(from_code).eq(formula.subs(g, 4))
laws[0]

# %% [markdown]
# The table shows the user's own bucket, 0, and the three others. We matched $p$ and $q$ to the code
# at $g = 4$, and we use their formulas for every $g$.

# %% [markdown] tags=["slide"]
# The estimator of lesson 4 needs only $p = e^\varepsilon/(e^\varepsilon + g - 1)$ and $q = 1/g$.
# For a rare value, $n$ times its variance is $q(1-q)/(p-q)^2$. We call this the **noise**.

# %% [markdown] tags=["slide"]
# **Predict.** With more buckets, fewer values share a bucket. At $\varepsilon = 1$, which $g$ has
# the least noise: about 4, about 40, or as many as possible?

# %% tags=["fragment"]
figures.number_of_buckets()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# Set ε to 1, and move the number of buckets to 4. That is the lowest point. With fewer buckets, too
# many other values are supported. With more, GRR lies too often. Now set ε to 3: the best number
# grows to 21.
#
# </details>

# %% [markdown] tags=["slide"]
# To find the lowest point, write the noise as a constant plus a square.

# %% tags=["fragment"]
E = sp.exp(epsilon)
(
    pk.Chain((q * (1 - q) / (p - q) ** 2).subs(own), given=[g >= 2])
    .eq((E + g - 1) ** 2 / ((E - 1) ** 2 * (g - 1)), "simplify")
    .eq((4 * E + (g - 1 - E) ** 2 / (g - 1)) / (E - 1) ** 2, "complete the square")
    .ge(4 * E / (E - 1) ** 2, "a square is not negative")
)

# %% [markdown] tags=["slide"]
# > **Theorem (optimized local hashing, OLH).** The noise is least at $g = e^\varepsilon + 1$. There
# > it is $4e^\varepsilon/(e^\varepsilon - 1)^2$, the same as OUE's.

# %% [markdown]
# The number $g$ must be whole, so `pk.OLH` takes the best whole number. That costs very little.

# %%
oracle = pk.OLH(epsilon=1, d=1000)
print(f"g = {oracle.g}. Noise: OLH {oracle.variance(1):.3f}", end=", ")
print(f"OUE {pk.OUE(1, 1000).variance(1):.3f}")
print("one report (seed, bucket):", oracle.report(7, rng=12))

# %% [markdown]
# The report has 32 bits for the seed and 2 for the bucket. OUE's has 1,000 bits.
#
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

# %% [markdown] tags=["slide"]
# ## Collision: hash the whole set
#
# Now each user holds a set of key-value pairs, as in lesson 7. PCKV samples one pair out of $\ell$.
# Collision hashes all of them.
#
# Round each value to a sign. A key with a sign is an **item**, so $d$ keys give $2d$ items. A
# bucket is **hit** if one of the user's items is in it, and **empty** if not.
#
# The user reports one of the $t$ buckets, and favours those that are hit. To keep the budget, we
# hold every probability between two lines, $1/\Omega$ and $e^\varepsilon/\Omega$. We choose the
# constant $\Omega$ below.

# %% [markdown] tags=["slide"]
# **Predict.** A user holds 4 items. Two of them *collide*: they fall into the same bucket. Should
# that bucket be reported twice as often as the other buckets that are hit?

# %% tags=["fragment"]
figures.buckets()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# No. Move the seed to 2, where two items collide, and then to other seeds. Every bucket that is hit
# has the same probability, however many items it holds. Twice that probability would break the
# upper line, and so the budget. The probability that is left over goes to the empty buckets.
#
# Set the number of items to 0. All bars are equal, and still between the lines. So Collision needs
# no dummy keys.
#
# </details>

# %% [markdown]
# With $\ell$ buckets on the upper line and the others on the lower, the probabilities must add up
# to 1. That gives $\Omega$.

# %% [markdown] tags=["slide"]
# > **Definition (Collision).** Keep at most $\ell$ pairs, chosen at random. Draw a hash $H$ from
# > items to $t > \ell$ buckets. Let $\Omega = \ell e^\varepsilon + t - \ell$. Send $H$ and one
# > bucket. Each bucket that is hit has probability $p = e^\varepsilon/\Omega$. The other buckets
# > share the rest equally.

# %% [markdown]
# Here is the library's function. Item `2 * key` is the key with $+1$, and item `2 * key + 1` is the
# key with $-1$.

# %% tags=["library", "slide"]
from pckv_lib.mechanisms.hashing.collision import collision
from pckv_lib.mechanisms.sampling import to_sign  # noqa: F401

# %% [markdown]
# ## Private for every hash
#
# Start with numbers. Let $\ell = 2$ and $t = 4$. The user holds items 0 and 2, and this hash puts
# them in buckets 0 and 1.

# %%
pk.law(collision, [(0, 1), (1, 1)], (0, 3, 1, 3), epsilon, 2, 4)

# %% [markdown] tags=["slide"]
# The code uses the hash only to find the buckets that are hit. Let $k$ be their number, so
# $0 \le k \le \ell$. Each has probability $p$, and each of the other $t - k$ should have
# $(1 - kp)/(t - k)$.

# %% [markdown]
# We check this against the code, for every way that up to 3 items can fall into 4 buckets with
# $\ell = 3$. After that we use the two formulas for every $\ell$ and $t$.

# %%
k = sp.Symbol("k", integer=True, nonnegative=True)
Omega = ell * E + t - ell
hit = E / Omega
empty = (1 - k * hit) / (t - k)

claims = set()
for size in range(4):
    for places in product(range(4), repeat=size):
        H = {2 * key: bucket for key, bucket in enumerate(places)}
        law = pk.law(collision, [(key, 1) for key in range(size)], H, epsilon, 3, 4)
        for bucket in range(4):
            formula = hit if bucket in places else empty
            claims.add((law.get(bucket, 0), formula, len(set(places))))
for from_code, formula, number in claims:
    pk.Chain(from_code).eq(formula.subs({ell: 3, t: 4, k: number}))
print("The code and the formulas agree.")

# %% [markdown] tags=["slide"]
# An empty bucket is least likely when $k = \ell$. Even then, it has probability $1/\Omega$.

# %% tags=["fragment"]
sizes = [k <= ell, ell < t]
lower = (
    pk.Chain(empty, given=sizes)
    .eq((1 + (ell - k) * (E - 1) / (t - k)) / Omega, "put in p")
    .ge(1 / Omega, "k ≤ ℓ")
)
lower

# %% [markdown] tags=["slide"]
# And an empty bucket is never more likely than a bucket that is hit.

# %% tags=["fragment"]
upper = (
    pk.Chain(empty, given=sizes)
    .eq((E - (t - ell) * (E - 1) / (t - k)) / Omega, "put in p")
    .le(hit, "ℓ < t")
)
upper

# %% [markdown] tags=["slide"]
# So every bucket has a probability from $1/\Omega$ to $e^\varepsilon/\Omega$, whatever the items
# and the hash are. These are the two lines in the explorer.
#
# The code also chooses pairs and rounds values at random. That makes a report's probability an
# average of such numbers, and an average stays between the same limits. Let $P$ and $Q$ be the
# probabilities of one bucket for two sets.

# %% tags=["slide"]
P, Q = sp.symbols("P Q", positive=True)
(
    pk.Chain(P / Q, given=[ell < t, upper.last >= P, lower.last <= Q])
    .le(hit / Q, "the upper limit")
    .le(E, "the lower limit, and Ω cancels")
)

# %% [markdown] tags=["fragment"]
# > **Theorem (Collision is private).** For every hash and every $t > \ell$, Collision is
# > $\varepsilon$-LDP.

# %% [markdown]
# The verifier agrees, for one hash and all nine sets over two keys. With $\ell = 1$ it also tests
# the choice among too many pairs.

# %%
from pckv_lib.mechanisms.sampling import pair_sets

pk.verify(lambda S, epsilon, rng: collision(S, (0, 1, 2, 0), epsilon, 1, 3, rng), pair_sets(2))

# %% [markdown] tags=["slide"]
# ## Why $\ell$, and not $\ell^2$
#
# If the user kept an item, the report supports it with probability $p$. Any other item has a random
# bucket, so it is supported with probability $q = 1/t$.
#
# Take one key, with frequency $f$. Let $C$ be the support of its two items together. Of these $2n$
# chances of support, $nf$ belong to a held item. So $\hat f = (C/n - 2q)/(p - q)$.

# %% [markdown]
# We assume that no set is longer than $\ell$, and that the hash is truly random. A user holds at
# most one of the key's two items, and the other has a random bucket of its own. So the $2n$ chances
# are independent. First, the estimate is unbiased:

# %%
groups = [(n * f, {1: p, 0: 1 - p}), (n * (2 - f), {1: q, 0: 1 - q})]
C = rules.independent_sum(groups, given=[q < p, p < 1, f <= 1])
pk.Chain((C.mean / n - 2 * q) / (p - q)).eq(f, "unbiased", using=C)

# %% [markdown]
# Next, $n$ times its variance. The term without $f$ is the noise, which every key has.

# %%
noise = 2 * q * (1 - q) / (p - q) ** 2
pk.Chain(C.variance / (n * (p - q) ** 2)).eq(
    noise + f * (1 - p - q) / (p - q), "add the variances", using=C
)

# %% [markdown] tags=["slide"]
# Here is the noise at $\varepsilon = 1$, with the best $t$, beside PCKV-UE's.

# %% tags=["fragment"]
print(" ℓ   t  Collision  PCKV-UE")
for length in (1, 2, 4, 8):
    ours, theirs = pk.Collision(1, 1000, length), pk.PCKVUE(1, 1000, length)
    print(f"{length:2}{ours.t:4}{ours.frequency_variance(1):11.1f}", end="")
    print(f"{theirs.frequency_variance(1):9.1f}")

# %% [markdown] tags=["slide"]
# When $\ell$ doubles, Collision's noise about doubles, and PCKV-UE's grows four times. To prove it,
# take $t$ to be $\ell(e^\varepsilon + 1)$, rounded up. The best $t$ can only be better.

# %% tags=["fragment"]
rounded_up = [t >= ell * (E + 1), t <= ell * (E + 1) + 1]
small = pk.prove(Omega / (t - ell) <= 2, given=rounded_up[0])
bound = (
    pk.Chain(noise.subs({p: hit, q: 1 / t}), given=rounded_up)
    .eq(2 * (t - 1) * (Omega / (t - ell)) ** 2 / (E - 1) ** 2, "simplify")
    .le(8 * (t - 1) / (E - 1) ** 2, "Ω ≤ 2(t − ℓ)", using=small)
    .le(8 * ell * (E + 1) / (E - 1) ** 2, "the choice of t")
)
bound

# %% [markdown] tags=["slide"]
# By lesson 7, PCKV-UE's noise is $\ell^2 b(1-b)/(a-b)^2$. `pk.PCKVUE` uses the *optimized* split
# of the budget, from lesson 8. We need only its result: $a = 1/2$ and $b = 2/(e^\varepsilon + 3)$.

# %% tags=["fragment"]
a, b = sp.Rational(1, 2), 2 / (E + 3)
pk.Chain(ell**2 * b * (1 - b) / (a - b) ** 2).eq(ell * bound.last, "ℓ times our bound")

# %% [markdown] tags=["slide"]
# > **Theorem (Collision against PCKV-UE).** For every $\varepsilon$ and $\ell$, optimized PCKV-UE
# > has at least $\ell$ times the noise of Collision with the best $t$.

# %% [markdown] tags=["fragment"]
# Why? In both, a held item is reported about $\ell$ times less often than with $\ell = 1$. The
# collector scales the count up by $\ell$, which multiplies its variance by $\ell^2$. But Collision
# also has about $\ell$ times more buckets. So false support is about $\ell$ times rarer, and one
# factor $\ell$ cancels. In PCKV-UE, false support stays at $b$.

# %% [markdown]
# ## Theory against simulation
#
# Here is the shop: 20,000 customers, 1,000 products and $\ell = 8$. A few customers rate more than
# 8, and the theory allows for that. We average the squared error of the unclipped frequencies over
# the keys.

# %% tags=["slide"]
shop = pk.datasets.synthetic_sets(20_000, 1000, rng=12)
grid = {"epsilon": [0.5, 1, 2, 4], "padding": 8, "method": "baseline"}
kinds = [pk.PCKVUE, pk.PCKVGRR, pk.Collision]
runs = pk.run_experiment(shop, kinds, grid, repeats=2, rng=12, progress=False)
figures.theory_and_simulation(runs)

# %% [markdown] tags=["fragment"]
# The points lie on the curves. At $\varepsilon = 1$, Collision is far below both. But PCKV-GRR
# comes closer as $\varepsilon$ grows. Our theorem says nothing about PCKV-GRR.

# %% [markdown]
# To save time, that simulation draws the counts that truly random hashes would give. So we also run
# Collision once with real seeds, and hash every item for every user. Here $\ell$ is the size of the
# longest set, so the error should be close to the noise divided by $n$.

# %%
mechanism = pk.Collision(epsilon=1, d=1000, padding=int(shop.sizes.max()))
found = mechanism.estimate(mechanism.aggregate(mechanism.perturb(shop, rng=12)), "baseline")
error = np.mean((found.frequency - shop.frequency) ** 2)
print(f"mean squared error {error:.4f}, noise / n {mechanism.frequency_variance(shop.n):.4f}")

# %% [markdown] tags=["slide"]
# ## Which one to choose
#
# **Predict.** Users hold up to $\ell = 5$ of $d = 200$ keys, and $\varepsilon = 4$. Which has less
# noise, Collision or PCKV-GRR?

# %% tags=["fragment"]
figures.winners()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# PCKV-GRR. Set ε to 4, d to 200 and ℓ to 5. A large budget needs many buckets: here 286, for
# 400 items. So hashing has little to compress, and shared buckets only lose information. Now set ε
# to 1. Collision wins here, but PCKV-GRR still wins at d = 10. PCKV-UE wins nowhere, as we proved.
#
# </details>

# %% [markdown]
# **The collector pays.** To count support, it must compute the bucket of every item under every
# user's hash. That is $2nd$ hashes, where PCKV-GRR needs $n$ additions. For a million users and
# 1,000 keys, it is two billion hashes.
#
# `pk.plan` weighs all three. How many customers does the shop need, for an error of 0.01
# in a rare product's frequency?

# %%
pk.plan(0.01, epsilon=1, d=1000, padding=8, frequency=0)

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
# It passes, with a cost of 0. But we verified the wrong report. The collector also receives $H$, or
# it could estimate nothing. Fix the hash, and verify again.

# %% tags=["fragment"]
verify_with((0, 1, 1), no_noise)

# %% [markdown] tags=["slide"]
# The report rules out every value in another bucket. With 4 buckets, each report removes about
# three quarters of the remaining values. Watch a collector find one user's value among 1,000.

# %% tags=["fragment"]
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
# With $g = 2$, a report is a seed and a single bit. How many times larger is its noise than OUE's,
# which is $4e^\varepsilon/(e^\varepsilon - 1)^2$? Answer in terms of the symbol `epsilon`.
#
# <details><summary>Hint</summary>
#
# The noise is $q(1-q)/(p-q)^2$. Here $p$ is that of randomized response, and $q = 1/2$.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
price = (sp.exp(epsilon) + 1) ** 2 / (4 * sp.exp(epsilon))
### END SOLUTION

# %% tags=["check"]
pk.check("12.1", price)

# %% [markdown] tags=["solution"]
# **Solution.** With $p = e^\varepsilon/(e^\varepsilon + 1)$ and $q = 1/2$, the noise is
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
# - the noise is at most 8;
# - $t$ is as small as these two goals allow.
#
# <details><summary>Hint</summary>
#
# The noise is $2q(1-q)/(p-q)^2$, with $p = e^\varepsilon/(\ell e^\varepsilon + t - \ell)$ and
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
# **Solution.** The smallest is $t = 218$. The best $t$ is 365, with noise 7.37. The curve is flat
# near its lowest point, so we can drop over a third of the buckets for 8% more noise.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - OLH sends a seed and one of about $e^\varepsilon + 1$ buckets. It has almost OUE's noise.
# - Collision hashes a whole set. Every bucket has a probability from $1/\Omega$ to
#   $e^\varepsilon/\Omega$, so it is private for every hash.
# - Its noise grows as $\ell$, and PCKV-UE's as $\ell^2$. PCKV-GRR still wins for few keys or a
#   large $\varepsilon$.
# - The collector pays: it hashes every item for every user.
# - The hash is public. An audit that averages over hashes proves nothing.

# %% [markdown]
# ## Going further
#
# ### The noise cannot grow more slowly
#
# We proved an upper limit that is proportional to $\ell$. Here is a lower limit, for every $t$. So
# no choice of $t$ makes Collision's noise grow more slowly than $\ell$.

# %%
from pckv_lib.theory.symbols import ell, epsilon  # again: your answers may have used these names

u, E = sp.Symbol("u", positive=True), sp.exp(epsilon)  # u = t − ℓ
p, q = E / (ell * E + u), 1 / (ell + u)
(
    pk.Chain(2 * q * (1 - q) / (p - q) ** 2)
    .eq(2 * (u + ell - 1) * (ell * E + u) ** 2 / (u * (E - 1)) ** 2, "simplify")
    .ge(2 * (ell * E + u) ** 2 / (u * (E - 1) ** 2), "ℓ ≥ 1")
    .eq((8 * ell * E + 2 * (ell * E - u) ** 2 / u) / (E - 1) ** 2, "complete the square")
    .ge(8 * ell * E / (E - 1) ** 2, "a square is not negative")
)

# %% [markdown]
# ### Means
#
# Estimate the frequency of each of a key's two items, as in OLH. Their sum is $\hat f$. Their
# difference, divided by $\hat f$, estimates the mean. `pk.Collision` does this, and by default it
# clips the results as PCKV does. Here are real reports, with real hashes, on the diagnoses of
# lesson 7. There are only ten keys, so PCKV-GRR would be the better choice.

# %%
data = pk.datasets.diagnoses()
mechanism = pk.Collision(epsilon=2, d=data.d, padding=int(data.sizes.max()))
reports = mechanism.perturb(data, rng=12)
mechanism.estimate(mechanism.aggregate(reports)).to_frame(data).round(2)

# %% [markdown]
# The means of rare diagnoses are far from the truth, because the estimate divides by a small, noisy
# frequency. Collision's gain is mainly in frequencies.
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
# The other elective is [13. δ and Gaussian noise](13_gaussian.ipynb).
