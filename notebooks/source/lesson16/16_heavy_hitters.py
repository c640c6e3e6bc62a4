# %% [markdown] tags=["slide"]
# # 16. Heavy hitters
#
# Each of 17,549 people types a word of 8 letters. We want the common words, but we have no list of
# what people might type, and nobody will show us their word. There are $2^{64}$ possible strings.
# Can we find the common ones, privately, in seconds?

# %% [markdown]
# **Time:** 75 minutes. This is an elective. It needs lesson 4, and lesson 12 up to *Collision*.

# %% [markdown] tags=["slide"]
# **You will be able to:**
#
# - find the common strings of a domain that is too large to list, by extending prefixes;
# - prove that this is private, and say which strings it is sure to find;
# - prove that it is better to split the users than to split the budget;
# - make estimates consistent, and prove that their total squared error cannot rise.

# %% tags=["setup"]
from collections import Counter

import numpy as np
import sympy as sp
from sympy import Eq, Sum, exp

import pckv_lib as pk
from pckv_lib.classroom.figures import lesson16 as figures
from pckv_lib.mechanisms.hashing.family import Hash, hashed
from pckv_lib.theory import rules
from pckv_lib.theory.symbols import a, b, d, epsilon, i, k, n

r, m = sp.symbols("r m", integer=True, positive=True)

# %% [markdown] tags=["slide"]
# ## Too many strings to ask about
#
# Our people are real: they are the adults of a medical study. Each one's word is the name of their
# first diagnosis, or "none". We cut it to 8 letters, or **pad** it to 8 with spaces.

# %% tags=["fragment"]
from pckv_lib.lessons.lesson16.people import first_diagnoses

words = first_diagnoses()
print(f"{len(words):,} words, such as", words[::3000])

# %% [markdown] tags=["fragment"]
# A **letter** is one byte, so it has 256 possible values, and 8 letters give $256^8 = 2^{64}$
# strings. The collector is told nothing else about the words.

# %% [markdown] tags=["definition", "slide"]
# > **Definition (heavy hitter, prefix).** The **share** of a string is the fraction of users who
# > hold it. A **heavy hitter** is a string with a large share. The **prefix** $x_{1..j}$ of a
# > string $x$ is its first $j$ letters. The share of a prefix is the fraction of users whose
# > strings start with it.

# %% [markdown] tags=["fragment"]
# Local hashing (OLH) can estimate the share of any *one* string, with one hash for each report. But
# at a billion hashes a second, trying all $2^{64}$ strings on a single report takes 585 years.

# %% [markdown] tags=["slide"]
# ## Extend the prefixes
#
# **A common string has common prefixes.** If 6% of people hold "diabetes", then at least 6% start
# with "d", at least 6% with "di", and so on. So if a prefix is rare, we can forget every string
# that starts with it.
#
# Estimate the 256 first letters, and keep the best 6. Try each of those with 256 second letters,
# and keep the best 6 again. After 8 rounds we have tried only $256 + 7 \times 1536 = 11{,}008$
# prefixes.

# %% [markdown] tags=["definition", "slide"]
# > **Definition (prefix extending).** Every string has $r$ letters. Each user draws a length $j$
# > uniformly from 1 to $r$, and a hash $H$ into $g$ buckets, without looking at their string $x$.
# > They send $j$, $H$, and GRR's report $y$ of the bucket $H(x_{1..j})$, with the whole budget
# > $\varepsilon$.
# >
# > The collector starts from the empty prefix. In round $j$, the **candidates** are the kept
# > prefixes, each extended by every letter. It estimates their shares from the users who drew $j$,
# > and keeps the $k$ candidates with the largest estimates.

# %% [markdown]
# The picture shows the $k = 6$ prefixes that are kept in each round, with the largest estimate on
# top. A line joins each to the prefix that it extends. The words are real, and the reports are
# simulated.

# %% [markdown] tags=["slide"]
# **Predict.** At $\varepsilon = 4$, this run keeps 6 prefixes in each round, and ends with 6 real
# words. Lower $\varepsilon$ to 1. Does it end with the same words, with fewer strings, or with
# strings that nobody holds?

# %% tags=["fragment", "simulated"]
figures.surviving_prefixes()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# It always ends with 6 strings. At ε = 1 the two most common words survive, and the other places
# go to strings that nobody holds. Among 1,536 candidates, a few get large estimates by chance.
# They push out the rarer true prefixes, and a prefix that is dropped never returns.
#
# ![At ε = 1, two real words survive.](attachment:answer.png "epsilon=1")
#
# </details>

# %% [markdown]
# Step through the runs at $\varepsilon = 2$, to see how much the result depends on chance.
#
# ## Build it
#
# Lesson 12's hashes take a number, so we read a string's bytes as the digits of one number.
# `new_hash` makes the hash that belongs to a seed. `grr` is the function from lesson 3.


# %% tags=["setup"]
def number(text):
    return int.from_bytes(text.encode("latin-1"), "big")


def new_hash(seed, g):
    return lambda text: Hash(seed, g)[number(text)]


# %% tags=["library", "setup"]
from pckv_lib.mechanisms.grr import grr

# %% [markdown]
# **The user** draws a length $j$, and reports the bucket of that one prefix by GRR.


# %% tags=["setup"]
def prefix_report(word, H, epsilon, g, r, rng):
    j = int(rng.integers(1, r + 1))
    return j, grr(H(word[:j]), epsilon, g, rng)


# %% [markdown]
# Everyone reports once, each with a seed of their own. We take $\varepsilon = 4$, for which the
# best number of buckets is 56, near $e^4 + 1$. From here on, the collector has only these three
# arrays.

# %% tags=["simulated"]
budget, buckets, rng = 4, 56, np.random.default_rng(16)
seeds = rng.integers(2**32, size=len(words))
reports = [
    prefix_report(word, new_hash(seed, buckets), budget, buckets, 8, rng)
    for word, seed in zip(words, seeds, strict=True)
]
lengths, sent = np.array(reports).T
print(f"the first report: length {lengths[0]}, seed {seeds[0]}, bucket {sent[0]}")

# %% [markdown]
# **The collector** uses OLH's estimator on the group of users who drew $j$. A report *supports* a
# candidate if the user's hash sends that candidate to the reported bucket. This has probability $p$
# if the user holds it, and $q = 1/g$ if not. `hashed` computes many buckets at once: here one row
# for each user, and one column for each candidate.


# %%
def shares(candidates, j):
    group = lengths == j
    table = hashed(seeds[group, None], [number(text) for text in candidates], buckets)
    support = np.mean(table == sent[group, None], axis=0)
    p, q = np.exp(budget) / (np.exp(budget) + buckets - 1), 1 / buckets
    return (support - q) / (p - q)


def search(shares, r, k):
    kept = [""]
    for j in range(1, r + 1):
        candidates = [prefix + chr(byte) for prefix in kept for byte in range(256)]
        estimates = dict(zip(candidates, shares(candidates, j), strict=True))
        kept = sorted(estimates, key=estimates.get, reverse=True)[:k]
    return {word: estimates[word] for word in kept}


# %% [markdown] tags=["slide"]
# The collector searches $2^{64}$ strings, from 17,549 reports at $\varepsilon = 4$. It keeps
# $k = 6$ prefixes in each round. It never sees the column of true shares.

# %% tags=["fragment", "simulated"]
found, holders = search(shares, r=8, k=6), Counter(words)
print("truth  estimate  string")
for word, estimate in found.items():
    print(f"{holders[word] / len(words):.3f}{estimate:10.3f}  {word!a}")

# %% [markdown] tags=["fragment"]
# We have found the five most common words, with about 24 million hashes. ("dyslipid" is
# dyslipidemia, an unhealthy level of fat in the blood.) The sixth string is false: it is the true
# prefix "fat", followed by bytes that won by chance.

# %% [markdown]
# The users were not asked again between rounds. All the rounds happen inside the collector.

# %% [markdown] tags=["theorem", "slide"]
# ## Eight rounds for one budget
#
# > **Theorem (prefix extending is private).** For every number of letters $r$, every $g \ge 2$ and
# > every fixed hash $H$, a user's report $(j, y)$ in prefix extending is $\varepsilon$-LDP.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** The length says nothing about the string. Once it is drawn, the user runs GRR once.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** GRR over $g$ buckets reports the true bucket with probability
# $p = e^\varepsilon/(e^\varepsilon + g - 1)$, and each other bucket with $p/e^\varepsilon$. Each
# length has probability $1/r$. So a string $x$ gives the report $(j, y)$ with probability
#
# $$
# \begin{aligned}
# & p/r && (1)\ \text{if y is the prefix's bucket} \\
# & p/(re^\varepsilon) && (1)\ \text{if it is not}
# \end{aligned}
# $$
#
# Let $P$ and $Q$ be the probabilities of one report, for any two strings. Then
#
# $$
# \begin{aligned}
# P &\le p/r && (2)\ \text{the larger of the two values} \\
# &\le e^\varepsilon Q && (3)\ \text{Q is at least the smaller}
# \end{aligned}
# $$
#
# This is the definition of $\varepsilon$-LDP. ∎

# %% [markdown]
# The user also sends $H$. It is drawn without looking at the string, so its probability multiplies
# $P$ and $Q$ alike, and the bound still holds. The search reads only the reports, so it is
# post-processing, and costs nothing more.
#
# Now the same lines, by machine. We match line (1) to the code for one word and one hash, with
# $r = 8$ and $g = 3$. Lines (2) and (3) hold for every $r$ and $p$.

# %%
H = new_hash(seed=1, g=3)
p = exp(epsilon) / (exp(epsilon) + 3 - 1)
formula = {
    (j, y): p / 8 if y == H("diabetes"[:j]) else p / (8 * exp(epsilon))
    for j in range(1, 9)
    for y in range(3)
}
from_code = pk.law(prefix_report, "diabetes", H, epsilon, 3, 8)
line_1 = pk.match(from_code, formula, "(1), prefix_report on the word diabetes")
line_1

# %%
p, P, Q = sp.symbols("p P Q", positive=True)
two_values = [sp.Or(Eq(X, p / r), Eq(X, p / (r * exp(epsilon)))) for X in (P, Q)]
private = (
    pk.Chain(P, given=[two_values, line_1])
    .le(p / r, "the larger of the two values", name=2)
    .le(exp(epsilon) * Q, "Q is at least the smaller", name=3)
)
private

# %% [markdown]
# **Try it.** In `prefix_report`, give `grr` the budget `2 * epsilon`, and run the cells again.
# Which line is refused? Then undo the change.

# %% [markdown] tags=["theorem", "slide"]
# ## Which strings are sure to be found?
#
# > **Theorem (a heavy string survives).** Let prefix extending keep $k$ candidates in each round.
# > Suppose that every estimate that it makes is within $\alpha$ of the true share. Then it finds
# > every string whose share $f$ is at least $1/k + 2\alpha$.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** Only a common prefix can beat a common prefix, and there is no room for many of them.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** Take a round in which the string's prefix is a candidate, as it is in round 1. Its
# share is at least $f$, so its estimate is at least $f - \alpha$. Suppose that $m$ candidates,
# counting this one, have an estimate at least as large. Each of them has an estimate $\hat f_i$ and
# a true share $f_i$, with
#
# $$
# \begin{aligned}
# f_i &\ge \hat f_i - \alpha && (1)\ \text{its error is small} \\
# &\ge f - 2\alpha && (2)\ \text{it does at least as well} \\
# &\ge 1/k && (3)\ \text{the string is heavy}
# \end{aligned}
# $$

# %% [markdown] tags=["proof", "slide"]
# So the $m$ candidates that do at least as well as our prefix have shares $f_i \ge 1/k$. A user has
# only one prefix of each length, so these shares add up to at most 1.
#
# $$
# \begin{aligned}
# m &\le k \textstyle\sum_i f_i && (4)\ \text{add the shares} \\
# &\le k && (5)\ \text{one prefix for each user}
# \end{aligned}
# $$
#
# So the prefix is among the best $k$, and is kept. The string's next prefix is then a candidate in
# the next round. By induction, the whole string is kept in the last round. ∎

# %% [markdown]
# For the machine, `F[i]` is $f_i$ and `F_hat[i]` is $\hat f_i$. The string's own share is $f_x$.

# %%
alpha = sp.Symbol("alpha", nonnegative=True)
F, F_hat = sp.IndexedBase("f", nonnegative=True), sp.IndexedBase("fhat", real=True)
share = sp.Symbol("f_x", nonnegative=True)
premises = [abs(F_hat[i] - F[i]) <= alpha, F_hat[i] >= share - alpha, share >= 1 / k + 2 * alpha]
rival = (
    pk.Chain(F[i], given=premises)
    .ge(F_hat[i] - alpha, "its error is small", name=1)
    .ge(share - 2 * alpha, "it does at least as well", name=2)
    .ge(1 / k, "the string is heavy", name=3)
)
rival

# %%
total = Sum(F[i], (i, 1, m))
few = (
    pk.Chain(m, given=total <= 1)
    .le(k * total, "add the shares", using=rules.sum_pointwise(rival, (i, 1, m)), name=4)
    .le(k, "one prefix for each user", name=5)
)
few

# %% [markdown]
# The checker proves one round, and the induction is our own argument. With $k = 6$ and
# $\alpha = 0.04$, the theorem promises only the strings with a share of $1/6 + 0.08 \approx 0.25$
# or more. We found much rarer ones, because our words have few common rivals. A larger $k$
# strengthens the promise, and costs the collector more work. A smaller $\alpha$ needs better
# estimates, so we turn to those.

# %% [markdown] tags=["slide"]
# ## Split the users, or split the budget?
#
# The search needs estimates for $r$ lengths. Two designs cost $\varepsilon$ in all, because the
# budgets of one user's reports add up.
#
# - **Split the users**, as we did. Each length has about $n/r$ users, with the budget
#   $\varepsilon$.
# - **Split the budget.** Every user reports all $r$ prefixes, with the budget $\varepsilon/r$ each.
#
# We compare them by **recall**: the fraction of the 6 most common words that the search finds.

# %% [markdown] tags=["slide"]
# **Predict.** At $\varepsilon = 1$, splitting the budget needs about 9 times as many users as
# splitting the users, for the same recall. Raise $\varepsilon$ to 6, so that there is more budget
# to split. Does the gap between the designs shrink, stay or grow?

# %% tags=["fragment", "simulated"]
figures.recall_against_users()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# It grows. At a large budget, OLH's variance falls exponentially with ε, and a user who splits the
# budget loses that gain. At ε = 6, splitting the budget has 85 times the base variance. The curves
# are less than 85 times apart, since a small group also has few holders of each word.
#
# ![At ε = 6 the two curves are further apart.](attachment:answer.png "epsilon=6")
#
# </details>

# %% [markdown]
# Nearly all candidates are held by nobody, so the base variance $V_0$ decides how large a false
# estimate can be. By lesson 12, OLH with $n$ users has $V_0 = W(\varepsilon)/n$, where
# $W(\varepsilon) = 4e^\varepsilon/(e^\varepsilon - 1)^2$.
#
# Numbers first, with $\varepsilon = 1$ and $r = 8$. With nothing split, $nV_0$ is $W(1) = 3.68$.
# An eighth of the users gives $8\,W(1) = 29.5$. An eighth of the budget gives $W(1/8) = 255.7$.

# %% [markdown] tags=["theorem", "slide"]
# > **Theorem (split the users).** Let an oracle with $n$ users and budget $\varepsilon$ have the
# > base variance $W(\varepsilon)/n$, where $W(\varepsilon) = 4e^\varepsilon/(e^\varepsilon - 1)^2$.
# > Splitting the users into $r$ equal groups multiplies it by $r$. Splitting the budget into $r$
# > equal parts multiplies it by at least $r^2$.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** Half the users multiplies the standard error by $\sqrt2$, but half the budget
# multiplies it by at least 2.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** A group has $n/r$ users, so its base variance is $r\,W(\varepsilon)/n$.
#
# For the budget, let $s(\varepsilon) = e^{\varepsilon/2} - e^{-\varepsilon/2}$. Dividing the top
# and bottom of $W$ by $e^\varepsilon$ gives $W = 4/s^2$. Take any two budgets $a, b > 0$, and write
# $A = e^{a/2}$ and $B = e^{b/2}$. Multiplying out the brackets shows that
#
# $$
# \begin{aligned}
# & s(a + b) - s(a) - s(b) \\
# &= (A - 1)(B - 1)\big(1 - \tfrac{1}{AB}\big) && (1)\ \text{multiply out} \\
# &\ge 0 && (2)\ \text{no factor is negative}
# \end{aligned}
# $$

# %% [markdown] tags=["proof", "slide"]
# So $s(a + b) \ge s(a) + s(b)$. Join $r$ parts of size $\varepsilon/r$, one at a time. This gives
# line (3): $s(\varepsilon) \ge r\,s(\varepsilon/r)$. Hence
#
# $$
# \begin{aligned}
# W(\varepsilon/r) &= 4/s(\varepsilon/r)^2 && (4)\ \text{W in terms of s} \\
# &\ge 4r^2/s(\varepsilon)^2 && (5)\ \text{by line (3)} \\
# &= r^2\,W(\varepsilon) && (6)\ \text{W in terms of s}
# \end{aligned}
# $$
#
# Dividing by $n$ gives the claim. ∎


# %%
def W(epsilon):
    return 4 * exp(epsilon) / (exp(epsilon) - 1) ** 2


def s(epsilon):
    return exp(epsilon / 2) - exp(-epsilon / 2)


A, B = exp(a / 2), exp(b / 2)
(
    pk.Chain(s(a + b) - s(a) - s(b))
    .eq((A - 1) * (B - 1) * (1 - 1 / (A * B)), "multiply out", name=1)
    .ge(0, "no factor is negative", name=2)
)

# %% [markdown]
# The checker does not need our induction: it proves line (3) directly, for every $r$.

# %%
line_3 = pk.prove(s(epsilon) >= r * s(epsilon / r), name=3)
squared = (
    pk.Chain(W(epsilon / r))
    .eq(4 / s(epsilon / r) ** 2, "W in terms of s", name=4)
    .ge(4 * r**2 / s(epsilon) ** 2, "by line (3)", using=line_3, name=5)
    .eq(r**2 * W(epsilon), "W in terms of s", name=6)
)
squared

# %% [markdown]
# $W$ is exact for OUE. OLH needs a whole number of buckets near $e^\varepsilon + 1$. With the best
# one, its base variance is at most about 3% larger, by computation. For example, OLH has 256.7
# where $W(1/8)$ is 255.7.
#
# ## Check it against a simulation
#
# We run round 1 of both designs, with real hashes. Only 7 of the 256 letters start a word, so the
# spread of the other 249 estimates measures $\sqrt{V_0}$.

# %%
letters = np.array([number(word[0]) for word in words])
truth = np.bincount(letters, minlength=256) / len(letters)


def spread(values, epsilon):
    oracle = pk.OLH(epsilon, d=256)
    estimates = oracle.estimate(oracle.aggregate(oracle.perturb(values, rng)))
    return np.sqrt(np.mean(estimates[truth == 0] ** 2))


# %% [markdown] tags=["slide"]
# The standard error for a prefix that nobody holds, with 17,549 users and $r = 8$. The lines are
# the theory, and the points come from simulated reports.

# %% tags=["fragment", "simulated"]
budgets = [0.5, 1, 2, 4, 6]
group = rng.choice(letters, len(letters) // 8, replace=False)
split_users = [spread(group, value) for value in budgets]
split_budget = [spread(letters, value / 8) for value in budgets]
figures.standard_errors(budgets, split_users, split_budget, n=len(letters), r=8)

# %% [markdown]
# The points follow the lines. Among 1,536 candidates, the best false ones lie about 3 standard
# errors above 0. With the users split, that is a share of about 0.12 at $\varepsilon = 1$, and 0.02
# at $\varepsilon = 4$. A word must beat them in every round, which explains the first picture.

# %% [markdown] tags=["slide"]
# ## Break it: every user reports every prefix
#
# A programmer has every user report every prefix, each with the whole budget: "Each report is
# $\varepsilon$-LDP. They are all about the same word, so the shorter prefixes tell nothing new."
# We verify that design with one hash `H` into 3 buckets, on words of two letters. A user then
# sends two buckets.


# %%
def every_prefix(word, epsilon, rng):
    return [grr(H(word[:j]), epsilon, 3, rng) for j in range(1, len(word) + 1)]


short_words = ["aa", "ab", "ba", "bb"]

# %% tags=["fragment"]
pk.verify(every_prefix, short_words)

# %% [markdown] tags=["fragment"]
# Two reports cost $2\varepsilon$. Each has fresh noise, so each is new evidence about the same
# word, and their ratios multiply. Eight prefixes at $\varepsilon = 4$ can cost 32.

# %% [markdown]
# The estimates would look excellent, so no test of accuracy finds this mistake. Here is our own
# function, with the same hash and words.

# %%
pk.verify(lambda word, epsilon, rng: prefix_report(word, H, epsilon, 3, 2, rng), short_words)

# %% [markdown] tags=["slide"]
# ## Make the estimates consistent
#
# True shares are never negative, and over a whole domain they add up to 1. Estimates that obey
# both rules are called **consistent**. (Statistics also uses this word in another sense.) Unbiased
# estimates usually break both rules.
#
# **Predict.** All 17,549 users report their first letter by OLH, at $\varepsilon = 1$. About half
# of the 256 estimates are negative. If we set those to 0, is the total near 1, 1.2 or 2.4?

# %% tags=["fragment", "simulated"]
figures.repairs()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# Near 2.4. The negative errors used to cancel the positive ones. Now only the positive errors are
# left, in more than a hundred letters that nobody holds. So we must also take something away.
#
# ![The positive errors remain.](attachment:answer.png "repair='negatives to 0'")
#
# </details>

# %% [markdown] tags=["definition", "slide"]
# > **Definition (Norm-Sub).** Given estimates $\hat f_1, \dots, \hat f_d$ for all $d$ values of a
# > domain, let $\tilde f_i = \max(\hat f_i - c,\ 0)$. The number $c$ is the same for all $i$, and
# > is chosen so that $\sum_i \tilde f_i = 1$.

# %% [markdown] tags=["fragment"]
# For example, take $(0.7, 0.5, 0.05, -0.2)$. With $c = 0.1$ it becomes $(0.6, 0.4, 0, 0)$, which
# adds up to 1. The number $c$ can also be negative: $(0.5, 0.3)$ becomes $(0.6, 0.4)$.

# %% [markdown]
# There is exactly one such $c$: as $c$ rises, the total falls steadily, with no jumps, from very
# large values to 0. To find it, let $S_m$ be the sum of the $m$ largest estimates. After the
# subtraction, those $m$ add up to at most 1, so $S_m - mc \le 1$. Hence $c \ge (S_m - 1)/m$ for
# every $m$, with equality when $m$ is the number that stay positive. So $c$ is the largest of these
# fractions.


# %% tags=["setup"]
def subtract(estimate, c):
    return np.maximum(estimate - c, 0)


def norm_sub(estimates):
    sums = np.cumsum(np.sort(estimates)[::-1])
    c = np.max((sums - 1) / np.arange(1, len(sums) + 1))
    return subtract(estimates, c)


# %%
print(norm_sub(np.array([0.7, 0.5, 0.05, -0.2])).round(3))

# %% [markdown]
# Choose Norm-Sub in the explorer: most of the false shares become 0. It is post-processing, so it
# costs no privacy. Can it ever make the estimates worse?

# %% [markdown] tags=["theorem", "slide"]
# > **Theorem (Norm-Sub cannot hurt).** Let the true shares $f_1, \dots, f_d$ be at least 0 and add
# > up to 1. Let $\hat f_i$ be any estimates, and $\tilde f_i$ the result of Norm-Sub. Then
# >
# > $\displaystyle \sum_i (\tilde f_i - f_i)^2 \le \sum_i (\hat f_i - f_i)^2$.

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** Compare the old and the new squared error of each value. One value's squared error may
# rise. But we can bound each rise, and these bounds add up to 0.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** Let $e_i = \tilde f_i - f_i$ be the new error, and $t_i = \hat f_i - \tilde f_i$ the
# amount that Norm-Sub takes away. The old error is $e_i + t_i$.
#
# If $\hat f_i \ge c$, then $t_i = c$. If not, then $\tilde f_i = 0$, so $t_i = \hat f_i < c$ and
# $e_i = -f_i \le 0$. Multiplying $t_i < c$ by this $e_i$ reverses the inequality. So in both cases
# $t_i e_i \ge c\,e_i$, and
#
# $$
# \begin{aligned}
# (\hat f_i - f_i)^2 &= e_i^2 + 2t_i e_i + t_i^2 && (1)\ \text{expand the square} \\
# &\ge e_i^2 + 2t_i e_i && (2)\ \text{a square is not negative} \\
# &\ge e_i^2 + 2c\,e_i && (3)\ \text{the two cases}
# \end{aligned}
# $$

# %% [markdown] tags=["proof", "slide"]
# Now add line (3) over all $i$. The new estimates and the true shares both add up to 1, so the new
# errors $e_i = \tilde f_i - f_i$ add up to 0.
#
# $$
# \begin{aligned}
# \textstyle\sum_i (\hat f_i - f_i)^2 &\ge \textstyle\sum_i (e_i^2 + 2c\,e_i)
# && (4)\ \text{add over the values} \\
# &= \textstyle\sum_i e_i^2 && (5)\ \text{the errors add up to 0}
# \end{aligned}
# $$
#
# The last sum is the new total squared error. ∎

# %% [markdown]
# For the machine, we first match `subtract` to the definition, in each of the two cases. That the
# results add up to 1 is a premise here, and the simulation below checks it for `norm_sub`.

# %%
x, c = sp.symbols("x c", real=True)
laws = {
    case: pk.law(lambda x, c, rng: subtract(x, c), x, c, given=case) for case in (x >= c, x < c)
}
agrees = [
    pk.match(law.mean(), sp.Max(x - c, 0), "subtract on one estimate", given=case)
    for case, law in laws.items()
]
F_new = sp.IndexedBase("ftilde", real=True)
e, t = F_new[i] - F[i], F_hat[i] - F_new[i]
one_value = (
    pk.Chain((F_hat[i] - F[i]) ** 2, given=[Eq(F_new[i], sp.Max(F_hat[i] - c, 0)), agrees])
    .eq(e**2 + 2 * t * e + t**2, "expand the square", name=1)
    .ge(e**2 + 2 * t * e, "a square is not negative", name=2)
    .ge(e**2 + 2 * c * e, "the two cases", name=3)
)
one_value

# %%
values = (i, 1, d)
added = rules.sum_pointwise(one_value, values)
totals = [Eq(Sum(F[i], values), 1), Eq(Sum(F_new[i], values), 1)]
never_worse = (
    pk.Chain(Sum((F_hat[i] - F[i]) ** 2, values), given=totals)
    .ge(Sum(e**2 + 2 * c * e, values), "add over the values", using=added, name=4)
    .eq(Sum(e**2, values), "the errors add up to 0", name=5)
)
never_worse

# %% [markdown] tags=["slide"]
# Norm-Sub never raises the total squared error, but it has a price. Here are 200 simulated surveys
# of the first letter, at $\varepsilon = 1$.

# %% tags=["fragment", "simulated"]
oracle = pk.OLH(epsilon=1, d=256)
raw = np.array([oracle.estimate(oracle.simulate(letters, rng)) for _ in range(200)])
repaired = np.array([norm_sub(row) for row in raw])
assert np.allclose(repaired.sum(axis=1), 1)
before, after = ((raw - truth) ** 2).sum(axis=1), ((repaired - truth) ** 2).sum(axis=1)
print(f"total squared error: {before.mean():.4f} before, {after.mean():.4f} after")
print(f"it rose in {np.sum(after > before)} of 200 runs")
D = number("d")
print(f"share of the letter d: {truth[D]:.3f}")
print(f"mean estimate: {raw[:, D].mean():.3f} before, {repaired[:, D].mean():.3f} after")

# %% [markdown] tags=["fragment"]
# The estimates are now **biased**: the common letter is too low on average, and letters that nobody
# holds are too high. The theorem is about the total, and one value's error can rise.

# %% [markdown]
# The theorem also needs the *whole* domain. The true shares of the 6 strings that our search keeps
# add up to less than 1, so we must not force their estimates to add up to 1.
#
# ## Exercises

# %% [markdown] tags=["exercise"]
# ### Exercise 16.1 (derive): Between the two designs
#
# Each of $n$ users picks $m$ of the $r$ lengths at random, and reports those prefixes with the
# budget $\varepsilon/m$ each. Assume that every length gets the same number of reports. Using
# $W(\varepsilon) = 4e^\varepsilon/(e^\varepsilon - 1)^2$, what is the base variance in one round?
# Give a sympy formula in `epsilon`, `n`, `r` and `m`.
#
# <details><summary>Hint</summary>
#
# There are $nm$ reports in all. How many of them belong to one length?
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
mixed_variance = 4 * exp(epsilon / m) / (exp(epsilon / m) - 1) ** 2 * r / (n * m)
### END SOLUTION

# %% tags=["check"]
pk.check("16.1", mixed_variance)

# %% [markdown] tags=["solution"]
# **Solution.** A length has $nm/r$ reports, so $V_0 = r\,W(\varepsilon/m)/(nm)$. Since
# $W(\varepsilon/m) \ge m^2\,W(\varepsilon)$, this is at least $m$ times the base variance at
# $m = 1$. One prefix for each user is best.

# %% [markdown] tags=["exercise"]
# ### Exercise 16.2 (build): A search that can find nothing
#
# Our search always returns $k$ strings, even if nobody holds them. Write one that keeps, in each
# round, every candidate whose estimate is at least `threshold`. The call `shares(candidates, j)`
# returns the estimates for a list of prefixes of length `j`. A letter is `chr(byte)`, for a byte
# from 0 to 255. Return the list of the strings that are kept in round `r`, which may be empty.
#
# <details><summary>Hint</summary>
#
# Start from `search`, and change the line that chooses `kept`. Extend only the kept prefixes.
#
# </details>


# %% tags=["answer"]
def search_above(shares, r, threshold):
    ### BEGIN SOLUTION
    kept = [""]
    for j in range(1, r + 1):
        candidates = [prefix + chr(byte) for prefix in kept for byte in range(256)]
        estimates = zip(candidates, shares(candidates, j), strict=True)
        kept = [text for text, estimate in estimates if estimate >= threshold]
    return kept
    ### END SOLUTION


# %% tags=["check"]
pk.check("16.2", search_above)

# %% [markdown] tags=["solution"]
# **Solution.** Only the rule for keeping changes. Try `search_above(shares, 8, 0.03)` on our
# reports: that threshold is 5 standard errors, so a false candidate rarely passes. Do not try a
# threshold near 0. About half of the candidates would pass, and their number would grow about 128
# times in each round.

# %% [markdown] tags=["exercise"]
# ### Exercise 16.3 (find the mistake): Words of different lengths
#
# Words have 1 to 3 letters here. This version saves the work of padding them.
#
# ```python
# def their_report(word, epsilon, rng):
#     H = new_hash(seed=16, g=4)
#     j = int(rng.integers(1, len(word) + 1))
#     return j, grr(H(word[:j]), epsilon, 4, rng)
# ```
#
# Give two words of 1 to 3 letters for which some report is possible from one, and impossible from
# the other. Then repair the function, so that it is prefix extending with $r = 3$ on the word
# padded with spaces. Keep the same hash, which is fixed only so that it can be verified.
#
# <details><summary>Hint</summary>
#
# Which part of the report has no noise? `word.ljust(3)` pads a word.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
two_words = ("a", "abc")
### END SOLUTION


def repaired_report(word, epsilon, rng):
    ### BEGIN SOLUTION
    H = new_hash(seed=16, g=4)
    j = int(rng.integers(1, 4))
    return j, grr(H(word.ljust(3)[:j]), epsilon, 4, rng)
    ### END SOLUTION


# %% tags=["check"]
pk.check("16.3", two_words, repaired_report)

# %% [markdown] tags=["solution"]
# **Solution.** The length $j$ is sent with no noise, so its law must not depend on the word. A
# report with $j = 3$ proves that the word is not "a", and the cost is infinite. After padding,
# every word gives each length the probability $1/3$, as line (1) of the proof needs.

# %% [markdown] tags=["exercise"]
# ### Exercise 16.4 (find the mistake): Divide by the total
#
# Some notes say: "Set the negative estimates to 0, and divide all of them by their total. The
# result is consistent, so it cannot have a larger total squared error." Refute this. Give a list of
# true shares, and a list of estimates for them, on which this repair raises the total squared
# error.
#
# <details><summary>Hint</summary>
#
# Let one large share be estimated perfectly, and add many small false shares. Which estimate does
# the division change most?
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
true_shares = [1] + [0] * 10
raw_estimates = [1] + [0.1] * 10
### END SOLUTION

# %% tags=["check"]
pk.check("16.4", true_shares, raw_estimates)

# %% [markdown] tags=["solution"]
# **Solution.** The total squared error starts at $10 \times 0.1^2 = 0.1$. The estimates add up to
# 2, so each is halved, and the error becomes $0.5^2 + 10 \times 0.05^2 = 0.275$. Division takes
# most from the largest estimate, though its error is no larger than the others'. Norm-Sub takes
# $c = 1/11$ from each, and leaves an error of 0.009.

# %% [markdown] tags=["exercise"]
# ### Exercise 16.5 (design): How many bits in a round?
#
# A round need not add 8 bits. With `bits` new bits in each round, a string of 64 bits needs
# `64 / bits` rounds, rounded up. The collector keeps $k = 16$ prefixes, and can try at most 100,000
# candidates in a round. The users are split equally, and $\varepsilon = 2$.
#
# Choose `bits` and the number of `users`, at most 1.1 million, so that $\sqrt{V_0}$ is at most
# 0.002 in every round. Use $W$ for the base variance.
#
# <details><summary>Hint</summary>
#
# A round has $k \cdot 2^{\mathrm{bits}}$ candidates. Fewer rounds give each round more users.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
bits, users = 12, 1_090_000
### END SOLUTION

# %% tags=["check"]
pk.check("16.5", bits, users)

# %% [markdown] tags=["solution"]
# **Solution.** The limit on candidates allows at most 12 bits, since $16 \times 2^{12} = 65{,}536$.
# Both 11 and 12 bits give 6 rounds. With $W(2) = 0.724$ we need $n \ge 6\,W(2)/0.002^2$, which is
# about 1.09 million. With 8 bits we would need 1.45 million. More work by the collector saves
# users.

# %% [markdown] tags=["question"]
# ### Question 16.A (pen and paper, 7 marks)
#
# A browser looks for common strings of $r = 4$ letters among $n = 120{,}000$ users, with
# $\varepsilon = \ln 3$. Its oracle has $nV_0 = 4e^\varepsilon/(e^\varepsilon - 1)^2$.
#
# 1. The users are split equally among the lengths. Find the standard error for a prefix that nobody
#    holds. (2 marks)
# 2. Suppose that every estimate is within 0.04 of the truth. Find the least $k$ for which the
#    survival theorem promises every string with a share of 0.1. (2 marks)
# 3. A designer lets each user draw the length $j = 4$ with probability 0.4, and each other length
#    with probability 0.2. Prove that the report is still $\varepsilon$-LDP. (3 marks)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. $nV_0 = 12/4 = 3$, and a group has 30,000 users (1 mark). The standard error is
#    $\sqrt{3/30{,}000} = 0.01$ (1 mark).
# 2. We need $0.1 \ge 1/k + 2 \times 0.04$ (1 mark), so $k = 50$ (1 mark).
# 3. Let $w_j$ be the probability of the length $j$. A report $(j, y)$ has probability $w_j p$ or
#    $w_j p/e^\varepsilon$ (1 mark). The factor $w_j$ is the same for any two strings, so it cancels
#    in their ratio (1 mark). What is left is at most $e^\varepsilon$ (1 mark).

# %% [markdown] tags=["question"]
# ### Question 16.B (pen and paper, 7 marks)
#
# A domain has four values, with true shares $(0.6, 0.3, 0.1, 0)$. Their estimates are
# $(0.8, 0.4, 0.05, -0.1)$.
#
# 1. Find Norm-Sub's $c$, and its result. (2 marks)
# 2. Find the total squared error before and after. Does any one value's error rise? (3 marks)
# 3. A method always gives consistent estimates. Prove that it is biased for a value that nobody
#    holds, unless it estimates that value as 0 with probability 1. (2 marks)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. The two largest stay positive, so $c = (1.2 - 1)/2 = 0.1$ (1 mark). The result is
#    $(0.7, 0.3, 0, 0)$ (1 mark).
# 2. Before, $0.04 + 0.01 + 0.0025 + 0.01 = 0.0625$ (1 mark). After, $0.01 + 0.01 = 0.02$ (1 mark).
#    The third value's error rises in size, from 0.05 to 0.1 (1 mark).
# 3. The estimate is never negative (1 mark). If it is positive with some positive probability, its
#    expectation is above 0, which is the truth (1 mark).

# %% [markdown] tags=["slide"]
# ## Summary
#
# - A common string has common prefixes. Extending only the best $k$ searches $2^{64}$ strings with
#   about 11,000 estimates.
# - Each user reports one prefix, so the cost is $\varepsilon$. Reporting all $r$ with the whole
#   budget can cost $r\varepsilon$.
# - Splitting the users multiplies the base variance by $r$, and splitting the budget by at least
#   $r^2$.
# - The search can miss real strings, and return strings that nobody holds.
# - Norm-Sub makes estimates consistent. It adds bias, but never raises the total squared error.

# %% [markdown]
# ## Going further
#
# ### Norm-Sub finds the nearest consistent estimates
#
# The proof used only that the $f_i$ are at least 0 and add up to 1. So put *any* consistent list in
# their place, and keep the term $t_i^2$ that line (2) dropped. The same steps show that its squared
# distance from $\hat f$ is at least $\sum_i e_i^2 + \sum_i t_i^2$. The second sum is the squared
# distance of $\tilde f$ from $\hat f$. So no consistent list is nearer to $\hat f$ than $\tilde f$
# is. In geometry, the consistent lists form the *simplex*, and Norm-Sub is the *projection* on it.
#
# ### What the search's estimates leave out
#
# A group is a random sample of the users. That adds sampling error to the estimate of a common
# prefix, though none to $V_0$. Also, a string is returned *because* its estimate was large, so the
# estimates of the last few strings tend to be too high. For unbiased shares, keep some users out of
# the search, and estimate the strings that it found from their reports alone.
#
# ## Further reading
#
# - T. Wang, N. Li and S. Jha, "Locally Differentially Private Heavy Hitter Identification", arXiv
#   1708.06674, 2017: the prefix extending method, and how to choose its parameters.
# - R. Bassily, K. Nissim, U. Stemmer and A. Thakurta, "Practical Locally Private Heavy Hitters",
#   NeurIPS 2017: two methods whose worst-case error is optimal or nearly so. We cite that, and do
#   not prove it.
# - T. Wang, M. Lopuhaä-Zwakenberg, Z. Li, B. Škorić and N. Li, "Locally Differentially Private
#   Frequency Estimation with Consistency", NDSS 2020: Norm-Sub, and other repairs.
#
# Next: [17. Shuffling](17_shuffling.ipynb)
