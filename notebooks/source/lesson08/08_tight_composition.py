# %% [markdown] tags=["slide"]
# # 8. Tight composition
#
# With a budget of $\varepsilon = 2$, PCKV-UE spends 1.43 on the key and 2 on the value. Sequential
# composition says that this costs 3.43. How can it cost only 2? And what is the best way to divide
# a budget?

# %% [markdown]
# **Time:** 75 minutes, without *Going further*

# %% [markdown] tags=["slide"]
# **You will be able to:**
# - prove from their code what PCKV-UE and PCKV-GRR cost (Theorems 2 and 3);
# - explain when sampling makes a report more private;
# - divide a budget well between the key and the value;
# - show how one repeated key breaks the guarantee.

# %% tags=["setup"]
import numpy as np
import pandas as pd
import sympy as sp
from IPython.display import display
from sympy import Eq, Max, Min, exp, log

import pckv_lib as pk
from pckv_lib.classroom.figures import lesson08 as figures
from pckv_lib.theory import formulas, rules
from pckv_lib.theory.symbols import a, b, d, ell, epsilon, epsilon_1, epsilon_2, i, m, p, v

w, theta = sp.Symbol("w", nonnegative=True), sp.Symbol("theta", positive=True)

# %% [markdown] tags=["slide"]
# ## The code that we study
#
# These are the library's own functions, from [lesson 7](07_pckv.ipynb). A user pads their set $S$
# to length $\ell$, samples one of $d' = d + \ell$ keys, and rounds its value $v$ to a sign.

# %% tags=["library", "fragment"]
from pckv_lib.mechanisms.sampling import to_sign, sample_pair  # noqa: F401, I001

# %% [markdown] tags=["slide"]
# PCKV-UE shows the sampled key with probability $a$, and then keeps its sign with probability $p$.
# It shows each other key with probability $b$, with a fair sign. The key budget and the value
# budget are
#
# $$
# \varepsilon_1 = \ln\frac{a(1-b)}{b(1-a)}, \qquad \varepsilon_2 = \ln\frac{p}{1-p}.
# $$

# %% tags=["library", "fragment"]
from pckv_lib.mechanisms.pckv_ue import pckv_ue

# %% [markdown] tags=["slide"]
# ## Why the sum of the budgets is too much
#
# Take $a = 1/2$, $b = 1/4$ and $p = 3/4$. Then $e^{\varepsilon_1} = e^{\varepsilon_2} = 3$, so
# sequential composition allows a ratio of 9. With one real key and one dummy, how likely is the
# report $(+1, 0)$ from each of three users?

# %% tags=["fragment"]
for pairs in ([(0, 1)], [(0, -1)], []):
    law = pk.law(pckv_ue, pairs, 1 / 2, 1 / 4, 3 / 4, 1, 1)  # a, b, p, d, ℓ
    print(f"{law.get((1, 0), 0) * 32} in 32, from the set {pairs}")

# %% [markdown] tags=["slide"]
# The first two users have opposite signs, and their ratio is $9/3 = 3$. The third user does not
# have the key. The ratio of the first to the third is $9/2 = 4.5$. Neither ratio is 9.

# %% [markdown] tags=["fragment"]
# Sequential composition multiplies two worst cases: "the other user does not have the key" and
# "the other user has the opposite sign". But **these cannot happen together**. A user without the
# key sends a fair sign. So the sign adds only a factor $p/\frac12 = 1.5$ to the key's factor of 3.

# %% [markdown] tags=["slide"]
# A **split** is a pair $(\varepsilon_1, \varepsilon_2)$. A mechanism's **frontier** is the curve of
# all splits that cost exactly $\varepsilon$. Below, the straight line is
# $\varepsilon_1 + \varepsilon_2 = \varepsilon$. We explain the three markers after the proofs. The
# right panel shows how much of $\varepsilon$ the equal (*naive*) split really spends.

# %% [markdown] tags=["slide"]
# **Predict.** At $\ell = 1$, PCKV-UE and PCKV-GRR have the same frontier. When $\ell$ grows, which
# frontier moves: one, both or neither? In which direction? Decide, then move $\ell$ to 3 and to 8.

# %% tags=["fragment"]
figures.budget_plane(padding=1)

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# Only PCKV-GRR's frontier moves. It moves outwards, so the same $\varepsilon$ pays for larger
# budgets. PCKV-UE's frontier does not depend on $\ell$. Its top is flat: even when the value gets
# all of $\varepsilon$, some key budget is free. The next two theorems explain both curves.
#
# </details>

# %% [markdown] tags=["slide"]
# ## Theorem 2: the cost of PCKV-UE
#
# > **Theorem (PCKV-UE, Theorem 2).** PCKV-UE is $\varepsilon$-LDP with
#
# $$
# \varepsilon = \max\left\{\varepsilon_2,\;
# \varepsilon_1 + \ln\frac{2}{1 + e^{-\varepsilon_2}}\right\}.
# $$
#
# In our example, $e^\varepsilon = \max\{3, 4.5\}$.

# %% [markdown] tags=["slide"]
# **Step 1: read one position from the code.** A report $y$ has $d'$ entries $y_i$. Let $\Psi_i$ be
# the probability of $y_i$ when key $i$ is sampled, divided by its probability when it is not. At
# $\ell = 1$, a user with the one pair $\langle 0, v\rangle$ always samples key 0, and never the
# dummy, key 1. So we divide the probabilities of entry 0 by those of entry 1.

# %% tags=["fragment"]
setting = [b < a, a < 1, sp.Rational(1, 2) < p, p < 1]  # both budgets are positive
known = [setting, abs(v) <= 1]
law = pk.law(pckv_ue, [(0, v)], a, b, p, 1, 1, given=known)
sampled, unsampled = law.of(lambda y: y[0]), law.of(lambda y: y[1])


def psi(entry, value):
    cases = [(sampled[s] / unsampled[s], Eq(entry, s)) for s in (1, -1)]
    return sp.Piecewise(*cases, (sampled[0] / unsampled[0], True)).subs(v, value)


y_i = sp.Symbol("y_i", real=True)
psi(y_i, v)

# %% [markdown] tags=["slide"]
# **Step 2: the whole report.** Let $\Phi(y)$ be the report's probability if *no* key were sampled.
# The entries are independent, so it is a product with one factor for each entry. Sampling key $i$
# multiplies one factor by $\Psi_i$. So if key $i$ is sampled with probability $w_i$,
#
# $$
# \Pr(y \mid S) = \Phi(y) \sum_i w_i \Psi_i.
# $$

# %% [markdown]
# The rest of the proof rests on this formula. *Going further* checks it against the code at small
# sizes. For other $d$ and $\ell$, we rely on the argument above.

# %% [markdown] tags=["slide"]
# **Step 3: bound the average.** For a sign, $\Psi$ is linear in $v$, so its extremes are at
# $v = \pm 1$: they are $2ap/b$ and $2a(1-p)/b$. For a 0, $\Psi$ is below 1, and may be the
# smallest of all. The checker proves both bounds, for any entry and any value:

# %% tags=["fragment"]
lower, upper = Min((1 - a) / (1 - b), 2 * a * (1 - p) / b), 2 * a * p / b
Psi = sp.Symbol("Psi_i", real=True)
pk.prove((lower <= Psi) & (Psi <= upper), given=[known, Eq(Psi, psi(y_i, v))])

# %% [markdown] tags=["fragment"]
# The sum in step 2 is an average of the $\Psi_i$, so it lies between the same bounds. This is true
# for any values and any sampling weights $w_i$, and so for every user.

# %% [markdown] tags=["slide"]
# **Step 4: compare two users.** They have the same $\Phi(y)$, so it cancels. The ratio of their
# averages is at most the upper bound over the lower bound. Write that with the budgets.

# %% tags=["fragment"]
budgets = [Eq(epsilon_1, log(a * (1 - b) / (b * (1 - a)))), Eq(epsilon_2, log(p / (1 - p)))]
cost_ue = Max(epsilon_2, epsilon_1 + log(2 / (1 + exp(-epsilon_2))))
worst = (
    pk.Chain(upper / lower, given=[setting, budgets])
    .eq(Max(p / (1 - p), 2 * p * a * (1 - b) / (b * (1 - a))), "try each lower bound")
    .eq(exp(cost_ue), "the budgets")
)
worst

# %% [markdown] tags=["slide"]
# This proves Theorem 2. Its two terms are the two cases of our example: opposite signs, or a
# missing key. We pay for the worse case, and not for both. (*Going further* joins steps 3 and 4 in
# one chain.)

# %% [markdown]
# **Try it.** In `pckv_ue`, change `[b / 2, b / 2, 1 - b]` to `[b / 4, 3 * b / 4, 1 - b]`, so that a
# false sign is not fair. Run the cells again, and see which step is refused. Then put it back.

# %% [markdown] tags=["slide"]
# ## Theorem 3: the cost of PCKV-GRR
#
# PCKV-GRR reports one key and one sign. Each false key has probability $b = (1-a)/(d'-1)$, and the
# key budget is $\varepsilon_1 = \ln(a/b)$.

# %% tags=["library", "fragment"]
from pckv_lib.mechanisms.pckv_grr import pckv_grr

# %% [markdown] tags=["slide"]
# > **Theorem (PCKV-GRR, Theorem 3).** If each user's keys are distinct, PCKV-GRR is
# > $\varepsilon$-LDP with
#
# $$
# \varepsilon = \ln\frac{e^{\varepsilon_1 + \varepsilon_2} + \lambda}
# {\min\{e^{\varepsilon_1}, (e^{\varepsilon_2} + 1)/2\} + \lambda},
# \qquad \lambda = \frac{(\ell - 1)(e^{\varepsilon_2} + 1)}{2}.
# $$
#
# With $e^{\varepsilon_1} = e^{\varepsilon_2} = 3$, the ratio is $9/2$ at $\ell = 1$, $11/4$ at
# $\ell = 2$, and $13/6$ at $\ell = 3$.

# %% [markdown] tags=["slide"]
# **Step 1: no key is sampled often.** Fix a report, with key $k$ and sign $s$. Let $w$ be the
# chance that the user samples $k$. A held key has $w = 1/\max(|S|, \ell)$. The dummies share the
# rest equally, and any other key has $w = 0$. So $w \le 1/\ell$, and the same holds for a second
# user's $w'$. In the output, $\vee$ means "or".


# %% tags=["fragment"]
def key_chances(size, padding):  # for a held key, a dummy, and any other key
    return 1 / Max(size, padding), (1 - size / Max(size, padding)) / padding, 0


def rarely(w, name):
    size = sp.Symbol(name, integer=True, nonnegative=True)
    kinds = sp.Or(*(Eq(w, each) for each in key_chances(size, ell)))
    return pk.prove(w <= 1 / ell, given=kinds)


w2, v2 = sp.Symbol("w'", nonnegative=True), sp.Symbol("v'", real=True)
rare, rare2 = rarely(w, "|S|"), rarely(w2, "|S'|")
rare

# %% [markdown] tags=["slide"]
# **Step 2: the report's chance.** Either $k$ was sampled and kept, or another key was sampled and
# replaced by $k$. We read both cases from the code, for a user who always samples key 0. The sign
# $-1$ with value $v$ is as likely as $+1$ with value $-v$, so we write $sv$ for $v$.

# %% tags=["fragment"]
s = sp.Symbol("s", real=True)
law = pk.law(pckv_grr, [(0, v)], a, p, 1, 1, given=known)
kept = law[0, 1].subs(v, s * v)  # the true key, with sign s
replaced = b * sp.cancel(law[1, 1] / (1 - a))  # one false key, times the chance of its sign
chance = w * kept + (1 - w) * replaced
chance

# %% [markdown]
# The rest of the proof rests on the formulas of steps 1 and 2. *Going further* checks them against
# the code at small sizes. For other sizes, we rely on the argument above.

# %% [markdown] tags=["slide"]
# **Step 3: bound it.** We need an upper bound for the first user, and a lower bound for the second.
# The lower bound has two cases. The least likely sender may be a user without the key, or a holder
# with the opposite sign. The second user has $w'$ and $v'$.

# %% tags=["fragment"]
most = (
    pk.Chain(chance, given=[setting, Eq(abs(s), 1), abs(v) <= 1])
    .le(w * a * p + (1 - w) * b / 2, "largest when v = s")
    .le(a * p / ell + (1 - 1 / ell) * b / 2, "ap > b/2, and step 1", using=rare)
)
most

# %% tags=["slide"]
least = (
    pk.Chain(chance.subs({w: w2, v: v2}), given=[setting, Eq(abs(s), 1), abs(v2) <= 1])
    .ge(w2 * a * (1 - p) + (1 - w2) * b / 2, "smallest when v' = -s")
    .ge(Min(b / 2, a * (1 - p) / ell + (1 - 1 / ell) * b / 2), "linear in w'", rare2)
)
least

# %% [markdown] tags=["slide"]
# **Step 4: compare the two users.** Multiply both bounds by $\ell(e^{\varepsilon_2} + 1)/b$. The
# upper one becomes the theorem's numerator, and the lower one its denominator. Call their ratio
# $R$.

# %% tags=["slide", "tall"]
lam = (ell - 1) * (exp(epsilon_2) + 1) / 2
smaller = Min(exp(epsilon_1), (exp(epsilon_2) + 1) / 2)
ratio_grr = (exp(epsilon_1 + epsilon_2) + lam) / (smaller + lam)
cost_grr, R = log(ratio_grr), sp.Symbol("R", positive=True)

budgets = [Eq(a, b * exp(epsilon_1)), Eq(p, exp(epsilon_2) / (exp(epsilon_2) + 1))]
theorem_3 = (
    pk.Chain(most.first, given=[setting, budgets, Eq(R, ratio_grr)])
    .le(most.last, "the first user", using=most)
    .eq(R * least.last, "the budgets")
    .le(R * least.first, "the second user", using=least)
)
theorem_3

# %% [markdown] tags=["slide"]
# This proves Theorem 3. The padding appears only in $\lambda$, which is added to both the numerator
# and the denominator. So a longer padding moves the ratio towards 1. This is **amplification by
# sampling**. With a long padding, even a holder of $k$ usually samples another key, and then
# reports $k$ as often as anyone else.

# %% [markdown]
# Why does Theorem 2 have no such gain? A PCKV-UE report has an entry for *every* key. One report
# can show the right sign at all $\ell$ of a user's keys. Then it does not matter which was sampled.

# %% [markdown] tags=["slide"]
# ## Dividing the budget
#
# Every split on the frontier gives the same privacy. Which gives the least error? In lesson 7's
# Theorem 4, $\delta = (a-b)f/\ell$ is usually much smaller than $b$, so we keep only the largest
# terms. With $n$ users, a key with frequency $f$ and mean $m$ then has these mean squared errors
# (MSE):
#
# $$
# \operatorname{MSE}\hat f \approx \frac{\ell^2}{n}h, \qquad
# \operatorname{MSE}\hat m \approx \frac{\ell^2}{nf^2}(g + hm^2), \qquad
# g = \frac{b}{a^2(2p-1)^2}, \quad h = \frac{b(1-b)}{(a-b)^2}.
# $$

# %% [markdown] tags=["slide"]
# At $f = 0.1$, the factor $1/f^2$ is 100. So the mean is much harder to estimate, and PCKV tries to
# make $g + hm^2$ small. It chooses the **corner** of the frontier, where the two terms of the
# theorem's maximum or minimum are equal. That is the star in the first picture.

# %% [markdown] tags=["fragment"]
# > **Definition (allocations).** An allocation is a rule for the split. The **naive** one is
# > $\varepsilon_1 = \varepsilon_2 = \varepsilon/2$. The **tight** one keeps
# > $\varepsilon_2 = \varepsilon/2$ and raises $\varepsilon_1$ to the frontier. The **optimized**
# > one is the corner. With $L = \ell(e^\varepsilon - 1)$, that is
#
# $$
# \text{PCKV-UE: } \varepsilon_1 = \ln\frac{e^\varepsilon + 1}{2},\; \varepsilon_2 = \varepsilon;
# \qquad
# \text{PCKV-GRR: } \varepsilon_1 = \ln\left(\frac L2 + 1\right),\; \varepsilon_2 = \ln(L + 1).
# $$

# %% [markdown]
# For PCKV-UE at $\varepsilon = 2$, this gives the 1.43 and 2 of our opening question. The next
# picture moves along the frontier, and shows each split's error divided by the corner's. (Its
# PCKV-GRR has $d = 10$ and $\ell = 3$.)

# %% [markdown] tags=["slide"]
# **Predict.** At $\varepsilon = 1$ and $m = 0.5$, the corner is best for the mean. Is it best at
# every setting? If not, would you look at large or small $\varepsilon$, and at large or small $m$?
# Decide, then search with the sliders.

# %% tags=["fragment"]
figures.error_along_frontier()

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# Not always. Choose PCKV-UE, $\varepsilon = 0.1$ and $m = 1$. In the close-up, the minimum leaves
# the corner, which is 3.0% above it. *Going further* proves that this gap is never above 5%. Notice
# also that the frequency's error, $h$, is smaller at other splits.
#
# </details>

# %% [markdown]
# The split matters. In a simulation under *Going further*, the optimized allocation divides the
# naive one's error in the mean age by about 2 for PCKV-UE, and by about 10 for PCKV-GRR.
#
# ## Break it: the same key twice
#
# Here is PCKV-GRR with the optimized split, at $d = 2$ and $\ell = 2$. Then $d' = 4$, and the
# budgets give $a = (L + 2)/(L + 8)$ and $p = (L + 1)/(L + 2)$. `pk.verify` does not use our
# theorem. It reads the code, and compares all nine sets with values $\pm 1$.


# %%
def optimized(pairs, epsilon, rng):
    L = 2 * (np.exp(epsilon) - 1)
    return pckv_grr(pairs, (L + 2) / (L + 8), (L + 1) / (L + 2), 2, 2, rng)


sets = list(pk.PCKVGRR(epsilon=1, d=2, padding=2).inputs())
pk.verify(optimized, sets)

# %% [markdown] tags=["slide"]
# Real records repeat: a patient has a second heart attack, or a shopper rates the same shirt again.
# The clothing data of the PCKV paper has 233 users with a repeated key. We add one such set to
# PCKV-GRR's inputs.

# %% tags=["fragment"]
twice = ((0, 1), (0, 1))
pk.verify(optimized, [*sets, twice])

# %% [markdown] tags=["fragment"]
# PCKV-GRR promised 1 and spends 1.48988. This user samples key 0 with $w = 2/\ell$, so step 1 of
# Theorem 3 is false for them. The split relied on an amplification that this user does not get.
# PCKV-UE stays private, because its proof allowed any weights.

# %% [markdown]
# The estimates would give no warning. So `pk.KVData.from_pairs` refuses data with a repeated key,
# unless you tell it how to merge the repeats.

# %% [markdown]
# ## Exercises
#
# Start with 8.2 and 8.3. The other three are for practice afterwards.

# %% [markdown] tags=["exercise"]
# ### Exercise 8.1 (derive): PCKV-GRR's frontier
#
# Below its corner, PCKV-GRR's frontier has $e^{\varepsilon_1} \ge (e^{\varepsilon_2} + 1)/2$. Solve
# Theorem 3 there for the key budget $\varepsilon_1$ that spends exactly $\varepsilon$, in terms of
# `epsilon`, `epsilon_2` and `ell`.
#
# <details><summary>Hint</summary>
#
# Decide which term of the minimum applies. The denominator then has a factor $\ell$.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
key_budget = log((ell * (exp(epsilon) - 1) + 1) * (1 + exp(-epsilon_2)) / 2)
### END SOLUTION

# %% tags=["check"]
pk.check("8.1", key_budget)

# %% [markdown] tags=["solution"]
# **Solution.** Write $B = (e^{\varepsilon_2} + 1)/2$. The denominator is
# $B + (\ell - 1)B = \ell B$, so
# $e^{\varepsilon_1 + \varepsilon_2} = (\ell e^\varepsilon - \ell + 1)B = (L + 1)B$. Divide by
# $e^{\varepsilon_2}$ and take logarithms. At $\varepsilon_2 = \varepsilon/2$ this is the tight
# allocation.

# %% [markdown] tags=["exercise"]
# ### Exercise 8.2 (build): PCKV-GRR is just GRR
#
# At the optimized split, $a(1-p) = b/2$: every wrong (key, sign) is equally likely. So PCKV-GRR is
# plain GRR over the $2d'$ possible pairs, with an amplified budget. Build it that way. `symbols`
# holds each user's sampled pair as a number from 0 to $2d' - 1$; return one report for each. The
# check runs padding-and-sampling in front of your function, and the whole must spend exactly
# `epsilon`.
#
# <details><summary>Hint</summary>
#
# The true pair is $ap/(b/2)$ times as likely as any other. Write that ratio in terms of
# $L = \ell(e^\varepsilon - 1)$.
#
# </details>


# %% tags=["answer"]
def amplified_grr(symbols, epsilon, d, padding, rng):
    ### BEGIN SOLUTION
    choices, odds = 2 * (d + padding), padding * (np.exp(epsilon) - 1) + 1
    truthful = rng.random(len(symbols)) < odds / (odds + choices - 1)
    others = (symbols + rng.integers(1, choices, len(symbols))) % choices
    return np.where(truthful, symbols, others)
    ### END SOLUTION


# %% tags=["check"]
pk.check("8.2", amplified_grr)

# %% [markdown] tags=["solution"]
# **Solution.** The ratio is $2p \cdot a/b = 2\frac{L+1}{L+2}(L/2 + 1) = L + 1$, so run GRR with
# budget $\ln(L + 1)$. A user samples any one pair with probability at most $1/\ell$, which lowers
# the ratio to $1 + L/\ell = e^\varepsilon$.

# %% [markdown] tags=["exercise"]
# ### Exercise 8.3 (find the mistake): Borrowed amplification
#
# "Both mechanisms sample in the same way," says a colleague, "so PCKV-UE can have PCKV-GRR's
# budgets too." Its estimates do improve. Write a function that returns PCKV-UE's true optimized
# split $(\varepsilon_1, \varepsilon_2)$. First give the check the colleague's version:
#
# ```python
# def ue_split(epsilon, padding):
#     gain = padding * (np.exp(epsilon) - 1)
#     return np.log(gain / 2 + 1), np.log(gain + 1)
# ```
#
# <details><summary>Hint</summary>
#
# Where does $\ell$ appear in Theorem 2?
#
# </details>


# %% tags=["answer"]
def ue_split(epsilon, padding):
    ### BEGIN SOLUTION
    return np.log((np.exp(epsilon) + 1) / 2), epsilon
    ### END SOLUTION


# %% tags=["check"]
pk.check("8.3", ue_split)

# %% [markdown] tags=["solution"]
# **Solution.** The split must ignore the padding. Compare a user who holds $\ell$ keys, all with
# value $+1$, and a user who holds none. A vector with $+1$ at those keys and 0 at every dummy
# reaches Theorem 2's bound, whatever each of them sampled. The colleague's version spends
# $\ln(L + 1)$.

# %% [markdown] tags=["exercise"]
# ### Exercise 8.4 (derive): The price of repeats
#
# PCKV-GRR runs with the optimized split for budget $\varepsilon$ and padding $\ell$, but a user may
# hold the same key up to $c$ times, where $c \le \ell$. What does it really spend? Use `epsilon`,
# `c` and, if you need it, `ell`.
#
# <details><summary>Hint</summary>
#
# Redo steps 3 and 4 of Theorem 3 with $w \le c/\ell$. At this split $a(1-p) = b/2$ and
# $ap = (L + 1)\,b/2$, where $L = \ell(e^\varepsilon - 1)$.
#
# </details>

# %% tags=["answer"]
c = sp.Symbol("c", integer=True, positive=True)
### BEGIN SOLUTION
spent = log(1 + c * (exp(epsilon) - 1))
### END SOLUTION

# %% tags=["check"]
pk.check("8.4", spent)

# %% [markdown] tags=["solution"]
# **Solution.** The least chance is still $b/2$. The greatest is $w(L + 1)b/2 + (1 - w)b/2$ at
# $w = c/\ell$, so the ratio is $1 + cL/\ell = 1 + c(e^\varepsilon - 1)$. At $\varepsilon = 1$ and
# $c = 2$ its logarithm is the 1.48988 that we measured.

# %% [markdown] tags=["exercise"]
# ### Exercise 8.5 (design): Frequencies first
#
# A client cares more about frequencies than PCKV's authors did. Find a split for PCKV-UE that costs
# at most $\varepsilon = 1$. Compared with the optimized split, its $h = b(1-b)/(a-b)^2$ must be at
# most 0.7 times as large, and its $g = b/(a(2p-1))^2$ at most 3 times.
#
# <details><summary>Hint</summary>
#
# Raise $\theta = e^{\varepsilon_1}$ from the corner, a little at a time. By Theorem 2, the frontier
# has $\varepsilon_2 = -\ln(2\theta e^{-\varepsilon} - 1)$.
# `pk.PCKVUE.from_split(epsilon_key, epsilon_value, d=10)` has `.a`, `.b`, `.p` and `.epsilon`.
#
# </details>

# %% tags=["answer"]
### BEGIN SOLUTION
epsilon_key = np.log(2.13)
epsilon_value = -np.log(2 * 2.13 / np.e - 1)
### END SOLUTION

# %% tags=["check"]
pk.check("8.5", epsilon_key, epsilon_value)

# %% [markdown] tags=["solution"]
# **Solution.** Along the frontier $h$ falls and $g$ rises with $\theta$. The first condition needs
# $\theta$ above about 2.09, and the second below about 2.17. The tight allocation, at
# $\theta = 2.18$, is slightly too far.

# %% [markdown] tags=["slide"]
# ## Summary
#
# - A false key has a fair sign, so the worst cases of the key and of the value cannot happen
#   together. Both mechanisms cost less than $\varepsilon_1 + \varepsilon_2$.
# - Sampling amplifies the privacy of PCKV-GRR, if each user's keys are distinct. Theorem 2 gives
#   PCKV-UE no such gain.
# - The optimized allocation is the corner of the frontier, and spends exactly $\varepsilon$. For
#   PCKV-UE's approximate error of the mean, it is within 5% of the best, but not always the best.

# %% [markdown]
# ## Going further
#
# A first reading can stop here. These sections prove what the lesson has only stated. They use the
# cells above, so run those first.
#
# ### The formulas match the code
#
# The checker can follow the code only at a fixed size. So we match step 2 of Theorem 2 to the code
# in two small cases, with all 27 reports of each.

# %%
for pairs, *sizes in [([(0, v)], 1, 2), ([(0, -1), (1, v)], 2, 1)]:  # set, d, ℓ
    weights = pk.law(sample_pair, pairs, *sizes, given=known).of(lambda pair: pair[0])
    for y, exact in pk.law(pckv_ue, pairs, a, b, p, *sizes, given=known).items():
        phi = sp.prod(unsampled[entry] for entry in y)
        mean = sum(weights[k] * psi(y[k], dict(pairs).get(k, 0)) for k in weights)
        pk.Chain(exact, given=setting).eq(phi * mean, "the formula")
print("The formula matches the code.")

# %% [markdown]
# Now steps 1 and 2 of Theorem 3. The sets are shorter than $\ell$, as long, and longer.

# %%
for pairs, padding in [([], 2), ([(0, v)], 3), ([(1, v)], 1), ([(0, v), (1, -1)], 1)]:
    held, dummy, other = key_chances(len(pairs), padding)
    law, values = pk.law(pckv_grr, pairs, a, p, 2, padding, given=known), dict(pairs)
    for k, sign in law:  # d = 2
        weight = held if k in values else dummy if k >= 2 else other
        at = {w: weight, v: values.get(k, 0), s: sign, b: (1 - a) / (padding + 1)}
        pk.Chain(law[k, sign]).eq(chance.subs(at), "the formula")
print("The formulas match the code.")

# %% [markdown]
# **Try it.** In `sample_pair`, change `max(len(pairs), padding)` to `max(len(pairs), 1)`, so that
# short sets are not padded. Run the cells again: the last one is refused. Then put it back.
#
# ### Theorem 2 in one chain
#
# Here are steps 3 and 4 for a report of any length. Below, $v_i$ is the user's value for key $i$,
# and is 0 for a dummy.

# %%
Y, keys = sp.IndexedBase("y", real=True), (i, 1, d + ell)


def average(mark):
    Psi, V, W = (sp.IndexedBase(name + mark, real=True) for name in "Ψvw")
    user = [Eq(Psi[i], psi(Y[i], V[i])), abs(V[i]) <= 1]
    user += [W[i] >= 0, Eq(sp.Sum(W[i], keys), 1)]
    step = rules.average_between(Psi[i], W[i], keys, lower, upper, [setting, user])
    return sp.Sum(W[i] * Psi[i], keys), step


(P, first_user), (Q, second_user) = average(""), average("'")
first_user

# %% [markdown]
# The checker proved both bounds for every $\Psi_i$. It takes only the rule about averages on trust,
# and says so. Read the premises: they allow any values and any sampling weights. The same holds
# for a second user, whose symbols have a prime ($'$). Step 4 joins the two users:

# %%
theorem_2 = (
    pk.Chain(P)
    .le(upper, "an average", using=first_user)
    .eq(exp(cost_ue) * lower, "step 4", using=worst)
    .le(exp(cost_ue) * Q, "an average", using=second_user)
)
theorem_2

# %% [markdown]
# ### Theory against simulation
#
# How much does the split matter? Draw a million users from the diagnoses study, and take
# $\varepsilon = 1$ and $\ell = 6$. We measure the error of the mean age, in years, over the four
# most common diagnoses.

# %%
data = pk.datasets.diagnoses().resample(1_000_000, rng=0)
common, years = np.argsort(data.frequency)[-4:], (100 - 18) / 2
rng, results = np.random.default_rng(8), {}

for name, make in [("PCKV-UE", pk.PCKVUE), ("PCKV-GRR", pk.PCKVGRR)]:
    for allocation in ("naive", "tight", "optimized"):
        mechanism = make(1, data.d, padding=6, allocation=allocation)
        means = [mechanism.collect(data, rng, "baseline").mean for _ in range(50)]
        simulated = np.mean((means - data.mean) ** 2, axis=0)
        mse = simulated, mechanism.predict(data).mean_mse
        results[name, allocation] = [years * np.sqrt(e[common].mean()) for e in mse]

figures.allocations_against_theory(results)

# %% [markdown]
# This numerical check agrees with the theory, up to the random error of 50 runs. All six are
# $\varepsilon$-LDP at $\varepsilon = 1$. Compared with the naive allocation, the optimized one
# divides PCKV-UE's error by about 2, and PCKV-GRR's by about 10. Error falls as $1/\sqrt n$, so
# these gains are worth about 4 and 100 times as many users. (The predictions include the small bias
# from sets longer than 6.)
#
# ### Both cost less than the sum
#
# Against a user without the key, the sign gives a ratio of $2p$. This is less than $p/(1-p)$.

# %%
sign_price = pk.prove(log(2 / (1 + exp(-epsilon_2))) < epsilon_2)  # 2p < p/(1 - p)
pk.Chain(cost_ue).lt(epsilon_1 + epsilon_2, "each term is smaller", using=sign_price)

# %% [markdown]
# For PCKV-GRR, each extra unit of padding lowers the cost. At $\ell = 1$, the cost is Theorem 2's.

# %%
pk.prove(cost_grr.subs(ell, ell + 1) < cost_grr)  # a false claim would raise an error
(
    pk.Chain(cost_grr)
    .le(cost_grr.subs(ell, 1), "largest at ℓ = 1, where λ = 0")
    .eq(cost_ue, "try each term of the minimum")
    .lt(epsilon_1 + epsilon_2, "as for PCKV-UE")
)

# %% [markdown]
# ### Are the bounds reached?
#
# A theorem can be true and still give too large a cost. For a small domain, `pk.audit` checks this
# numerically. It lists every set and every report, and takes the largest ratio. The extremes are at
# $v = \pm 1$, so those values are enough.

# %%
rows = []
for n_keys, padding in [(3, 1), (3, 2), (3, 3), (2, 3)]:
    row = {"d": n_keys, "ℓ": padding}
    for name, make, cost in [("UE", pk.PCKVUE, cost_ue), ("GRR", pk.PCKVGRR, cost_grr)]:
        numbers = {epsilon_1: 1, epsilon_2: 1, ell: padding}
        row[f"{name}: theorem"] = float(cost.subs(numbers))
        row[f"{name}: true"] = pk.audit(make.from_split(1, 1, n_keys, padding)).epsilon
    rows.append(row)
pd.DataFrame(rows).round(4)

# %% [markdown]
# Here $\varepsilon_1 = \varepsilon_2 = 1$, so sequential composition gives 2 in every row. The
# theorems give less, and are exact, with one exception. In the last row there are too few keys to
# fill a set of length $\ell$, so every user sometimes samples a dummy. There PCKV-UE costs 1.0929,
# and Theorem 2 gives 1.3799.
#
# ### Why PCKV-UE takes the corner
#
# Write $\theta = e^{\varepsilon_1}$. On the frontier's flat top, more key budget is free, so only
# its corner matters. On the curved part, Theorem 2's second term equals $\varepsilon$, and we can
# solve this for $\varepsilon_2$. The corner is where $\varepsilon_2$ reaches $\varepsilon$.

# %%
frontier = {epsilon_1: log(theta), epsilon_2: -log(2 * theta * exp(-epsilon) - 1)}
corner = (exp(epsilon) + 1) / 2
allowed = [corner <= theta, theta < exp(epsilon)]
(
    pk.Chain(cost_ue.subs(frontier), given=allowed)
    .eq(Max(frontier[epsilon_2], epsilon), "ε₂ was chosen to make one term ε")
    .eq(epsilon, "θ is at or past the corner, so ε₂ ≤ ε")
)

# %% [markdown]
# One number, $\theta$, now describes every useful split. Write $g$ and $h$ in terms of it, and find
# the sign of each slope: first $g$, then $h$.

# %%
g, h = b / (a**2 * (2 * p - 1) ** 2), b * (1 - b) / (a - b) ** 2
ue = {a: sp.Rational(1, 2), b: 1 / (theta + 1), p: 1 / (1 + exp(-epsilon_2))}
g, h = (sp.factor(term.subs(ue).subs(frontier)) for term in (g, h))
display(
    pk.prove(sp.Derivative(g, theta) > 0, given=allowed),
    pk.prove(sp.Derivative(h, theta) < 0, given=allowed),
)

# %% [markdown]
# So $g$ is smallest at the corner, and $h$ is smallest at the other end. The best point depends on
# $m$, which we do not know. But $m^2 \le 1$, and $g$ rises quickly, so PCKV takes the corner.
#
# ### How close to optimal is the corner?
#
# The explorer found a better split at $m = 1$. So the checker should refuse to call the corner
# optimal there:

# %%
error = g + h * m**2
corner_error = sp.factor(error.subs(theta, corner))
try:
    pk.prove((corner_error <= error).subs(m, 1), given=allowed)
except pk.ProofError as refusal:
    print("The claim is", refusal.verdict)  # refusal.counterexample says where

# %% [markdown]
# Both errors have the form $A + Bm^2$, and so does their difference. If such a function is at most
# 0 at the two ends of a range $0 \le m^2 \le T$, then it is at most 0 between them:

# %%
A, B, top = sp.symbols("A B T", real=True)
pk.prove(A + B * m**2 <= 0, given=[A <= 0, A + B * top <= 0, m**2 <= top])

# %% [markdown]
# So we only need to prove a bound at the two ends. The corner is the best point of the frontier
# whenever $m^2 \le 1/2$:


# %%
def within(factor, top):
    for end in (0, top):
        pk.prove((corner_error <= factor * error).subs(m, sp.sqrt(end)), given=allowed)
        print(f"Proved at m² = {end}: the corner's error is at most {factor} times any other")


within(1, top=sp.Rational(1, 2))

# %% [markdown]
# And for any $m$ and any $\varepsilon$, it is within 5% of the best. Try 103 in place of 105: the
# checker refuses. Then put it back.

# %%
within(sp.Rational(105, 100), top=1)

# %% [markdown]
# Both claims are about PCKV-UE, and about the approximation $g + hm^2$. For PCKV-GRR, our evidence
# is only numerical: among the explorer's splits, the corner is best at every setting.
#
# ### PCKV-GRR's corner
#
# The two terms of the minimum in Theorem 3 are equal at $e^{\varepsilon_2} = 2\theta - 1$. There
# the theorem's ratio is linear in $\theta$, so it is easy to make it $e^\varepsilon$:

# %%
at_corner = {epsilon_1: log(theta), epsilon_2: log(2 * theta - 1)}
choice = Eq(theta, 1 + ell * (exp(epsilon) - 1) / 2)
(
    pk.Chain(ratio_grr.subs(at_corner), given=choice)
    .eq(1 + 2 * (theta - 1) / ell, "cancel θ")
    .eq(exp(epsilon), "our choice of θ")
)

# %% [markdown]
# At this corner, the true key with the wrong sign is exactly as likely as any false pair. So the
# mechanism is plain GRR over all $2d'$ pairs, as exercise 8.2 says.

# %%
(
    pk.Chain(a * (1 - p), given=[fact.subs(at_corner) for fact in budgets])
    .eq(a / (2 * theta), "at the corner, 1 - p = 1/(2θ)")
    .eq(b / 2, "a/b = θ")
)

# %% [markdown]
# ### What each allocation spends
#
# The library's formulas must never spend more than $\varepsilon$. We prove what each costs, for
# every $\varepsilon$ and $\ell$.

# %%
for name, cost, splits in [
    ("PCKV-UE", cost_ue, formulas.pckv_ue_allocations),
    ("PCKV-GRR", cost_grr, formulas.pckv_grr_allocations),
]:
    pk.prove(cost.subs(splits["naive"]) < epsilon)
    pk.prove(Eq(cost.subs(splits["tight"]), epsilon))
    pk.prove(Eq(cost.subs(splits["optimized"]), epsilon))
    print(f"{name}: naive spends less than ε; tight and optimized spend exactly ε")

# %% [markdown]
# ## Further reading
#
# - Gu, Li, Cheng, Xiong and Cao, "PCKV", USENIX Security 2020. Its Appendix A proves Theorem 2.
# - [Lesson 10](10_audit.ipynb) shows how to audit any mechanism.
#
# Next: [9. Evaluation](09_evaluation.ipynb)
