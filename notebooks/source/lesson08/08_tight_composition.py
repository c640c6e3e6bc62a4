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
# - prove what PCKV-UE and PCKV-GRR cost (Theorems 2 and 3), and check it against their code;
# - explain when sampling makes a report more private;
# - divide a budget well between the key and the value;
# - show how one repeated key breaks the guarantee.

# %% tags=["setup"]
import numpy as np
import sympy as sp
from IPython.display import display
from sympy import Eq, Max, Min, exp, log

import pckv_lib as pk
from pckv_lib.classroom.figures import lesson08 as figures
from pckv_lib.theory import formulas, rules
from pckv_lib.theory.symbols import a, b, d, ell, epsilon, epsilon_1, epsilon_2, k, p, v, w

# %% [markdown] tags=["slide"]
# ## The code that we study
#
# We study the library's own functions, from [lesson 7](07_pckv.ipynb). A user pads their set $S$
# to length $\ell$, samples one of $d' = d + \ell$ keys, and rounds its value $v$ to a sign.

# %% tags=["library", "fragment"]
from pckv_lib.mechanisms.sampling import to_sign, sample_pair  # noqa: F401  # isort: skip

# %% [markdown] tags=["slide"]
# PCKV-UE shows the sampled key with probability $a$, and then keeps its sign with probability $p$.
# It shows each other key with probability $b$, with a fair sign. Alone, the key would cost what
# unary encoding costs, and the sign what randomized response costs. These are the key budget and
# the value budget:
#
# $$
# \varepsilon_1 = \ln\frac{a(1-b)}{b(1-a)}, \qquad \varepsilon_2 = \ln\frac{p}{1-p}.
# $$

# %% tags=["library", "fragment"]
from pckv_lib.mechanisms.pckv_ue import pckv_ue  # isort: skip

# %% [markdown] tags=["slide"]
# ## Why the sum of the budgets is too much
#
# Take PCKV-UE with $a = 0.5$, $b = 0.2$ and $p = 0.75$. Then $e^{\varepsilon_1} = 4$ and
# $e^{\varepsilon_2} = 3$, so sequential composition allows a ratio of 12. Take one real key and one
# dummy. The report $(+1, 0)$ shows the real key with $+1$, and does not show the dummy. How likely
# is it from each of three users?

# %% tags=["fragment"]
for who, pairs in [("value +1", [(0, 1)]), ("value -1", [(0, -1)]), ("no key", [])]:
    law = pk.law(pckv_ue, pairs, 0.5, 0.2, 0.75, 1, 1)  # a, b, p, d, ℓ
    print(f"{who}: {float(law.get((1, 0), 0)):.2f}")

# %% [markdown] tags=["fragment"]
# Against the opposite sign, the first user's ratio is $0.30/0.10 = 3$. Against the user without the
# key, it is $0.30/0.05 = 6$. Neither is 12.

# %% [markdown] tags=["slide"]
# Sequential composition multiplies two worst cases: "the other user does not have the key" (a
# factor $e^{\varepsilon_1}$) and "the other user has the opposite sign" (a factor
# $e^{\varepsilon_2}$). But **they cannot happen together**. A user without the key sends a fair
# sign. Against that user, the sign adds only a factor $p/\frac12 = 2p$. With
# $e^{\varepsilon_1} = 4$ and $p = 0.75$, that makes $4 \times 1.5 = 6$.

# %% [markdown] tags=["definition", "fragment"]
# > **Definition (split, frontier).** A **split** is a pair $(\varepsilon_1, \varepsilon_2)$ of a
# > key budget and a value budget. A mechanism's **frontier** is the curve of all splits that cost
# > exactly $\varepsilon$.

# %% [markdown]
# In the explorer, the straight line is $\varepsilon_1 + \varepsilon_2 = \varepsilon$. We explain
# the three markers after the proofs. The right panel shows how much of $\varepsilon$ the equal
# (*naive*) split really spends.

# %% [markdown] tags=["slide"]
# **Predict.** At padding $\ell = 3$, both mechanisms' frontiers lie outside the line
# $\varepsilon_1 + \varepsilon_2 = \varepsilon$. When $\ell$ grows, which frontier moves: one, both
# or neither? In which direction? Decide, then move $\ell$ to 8.

# %% tags=["fragment"]
figures.budget_plane(padding=3)

# %% [markdown] tags=["slide"]
# <details><summary>Answer</summary>
#
# Only PCKV-GRR's frontier moves. It moves outwards, so the same $\varepsilon$ pays for larger
# budgets. At $\ell = 1$ the two are the same curve. PCKV-UE's frontier has a flat top: even when
# the value gets all of $\varepsilon$, some key budget is free. Theorems 2 and 3 explain both
# curves.
#
# ![At ℓ = 8, only PCKV-GRR's frontier has moved outwards.](attachment:answer.png "padding=8")
#
# </details>

# %% [markdown] tags=["theorem", "slide"]
# ## Theorem 2: the cost of PCKV-UE
#
# > **Theorem 2 (the cost of PCKV-UE).** Let $0 < b < a < 1$ and $1/2 < p < 1$. Write
# > $e^{\varepsilon_1} = a(1-b)/(b(1-a))$ and $e^{\varepsilon_2} = p/(1-p)$. For any number of keys
# > and any padding, PCKV-UE is $\varepsilon$-LDP with
#
# $$
# \varepsilon = \max\left\{\varepsilon_2,\;
# \varepsilon_1 + \ln\frac{2}{1 + e^{-\varepsilon_2}}\right\}.
# $$

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** A report's probability is a long product, with a factor for each key. The user changes
# only one factor: that of the sampled key. So write it as a part $\Phi$ that is the same for every
# user, times a correction $\Psi$ for the sampled key. When we divide one user's probability by
# another's, $\Phi$ cancels, and only $\Psi$ needs a bound.

# %% [markdown]
# Numbers first. If *no* key were sampled, our report $(+1, 0)$ would have probability
# $\Phi = (b/2)(1 - b) = 0.1 \cdot 0.8 = 0.08$. A holder samples the real key, and replaces the
# first factor. The user with no key samples the dummy, and replaces the second:
#
# | user | replaces | $\Psi$ | $\Phi\Psi$ |
# |---|---|---|---|
# | value +1 | 0.1 by 0.375 | 3.75 | 0.30 |
# | value −1 | 0.1 by 0.125 | 1.25 | 0.10 |
# | no key | 0.8 by 0.5 | 0.625 | 0.05 |
#
# The new factors are $ap$, $a(1 - p)$ and $1 - a$. The largest ratio is $3.75/0.625 = 6$, and we
# did not need $\Phi$ to find it.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** Fix a report $y$. For each key $k$, it has an entry $y_k$, which is $+1$, $-1$ or $0$.
#
# **The part that will cancel.** If a key is not sampled, its entry is $+1$, $-1$ or $0$ with
# probabilities $b/2$, $b/2$ and $1 - b$. Let $\Phi(y)$ be the product of these probabilities over
# all the entries of $y$. It does not depend on the user.
#
# **The sampled key.** Its value $v$ is rounded to a sign with mean $v$. Keeping the sign with
# probability $p$ multiplies that mean by $2p - 1$. So the sign ends as $\pm1$ with probability
# $(1 \pm (2p - 1)v)/2$. It is shown with probability $a$, and otherwise the entry is 0.

# %% [markdown] tags=["proof", "slide"]
# **The correction.** Let $\Psi_k$ be the probability of the entry $y_k$ when key $k$ is sampled,
# divided by its probability when $k$ is not sampled. Write $v_k$ for the user's value for $k$, or 0
# if there is none. There are three cases:
#
# $$
# \Psi_k = \begin{cases}
# \frac ab\,(1 + (2p - 1)v_k), & y_k = +1 \\
# \frac ab\,(1 - (2p - 1)v_k), & y_k = -1 \\
# (1 - a)/(1 - b), & y_k = 0
# \end{cases} \qquad (1)
# $$

# %% [markdown] tags=["proof", "fragment"]
# Given the sample, the entries are independent. So sampling $k$ changes the probability of $y$ from
# $\Phi(y)$ to $\Phi(y)\Psi_k$. If a user with the set $S$ samples $k$ with probability $w_k$, then
#
# $$
# \Pr[y \mid S] = \Phi(y)\,A, \qquad A = \textstyle\sum_k w_k \Psi_k. \qquad (2)
# $$

# %% [markdown] tags=["proof", "slide"]
# **Bound the correction.** For an entry $\pm1$, $\Psi_k$ is linear in $v_k$, so its extremes are at
# $v_k = \pm1$. They are $2ap/b$ and $2a(1 - p)/b$. For an entry 0, it is $(1 - a)/(1 - b)$. That is
# below 1, and so below $2ap/b$, but it may be the smallest of all. So
#
# $$
# \begin{aligned}
# \Psi_k &\le \Psi_{\max} = 2ap/b \\
# \Psi_k &\ge \Psi_{\min} = \min\Big\{\frac{2a(1-p)}{b}, \frac{1-a}{1-b}\Big\} && (3)
# \end{aligned}
# $$
#
# The weights $w_k$ add up to 1. So $A = \sum_k w_k\Psi_k$ is an average, and lies between the same
# two bounds, whoever the user is.

# %% [markdown] tags=["proof", "slide"]
# **Compare two users.** Let their sets be $S$ and $S'$, and their averages of $\Psi$ be $A$ and
# $A'$. For the last line, note that $p = 1/(1 + e^{-\varepsilon_2})$.
#
# $$
# \begin{aligned}
# \frac{\Pr[y \mid S]}{\Pr[y \mid S']} &= A/A' && (4)\ \text{the common part cancels} \\
# &\le \Psi_{\max}/\Psi_{\min} && (5)\ \text{both are averages} \\
# &= \max\Big\{\frac{p}{1-p},\ 2p\,\frac{a(1-b)}{b(1-a)}\Big\}
# && (6)\ \text{try each lower bound} \\
# &= \max\{e^{\varepsilon_2},\ 2p\,e^{\varepsilon_1}\} = e^\varepsilon && (7)\ \text{the budgets}
# \end{aligned}
# $$
#
# This holds for every report and any two users. ∎

# %% [markdown] tags=["fragment"]
# The two terms are the two worst cases: an opposite sign, or a missing key. We pay for the worse
# one, and not for both.

# %% [markdown]
# ### Theorem 2, by machine
#
# **Line (1).** We type the two tables, and match them with the code. At $d = \ell = 1$, a holder of
# key 0 always samples it, and never samples the dummy, key 1. So `y[0]` is the entry of a sampled
# key, and `y[1]` that of a key that is not sampled.

# %%
setting = [b < a, a < 1, sp.Rational(1, 2) < p, p < 1]
known = [setting, abs(v) <= 1]
unsampled = {1: b / 2, -1: b / 2, 0: 1 - b}


def psi(value):  # Ψ for each of the three entries
    lean = (2 * p - 1) * value
    return {1: a / b * (1 + lean), -1: a / b * (1 - lean), 0: (1 - a) / (1 - b)}


sampled = {entry: unsampled[entry] * psi(v)[entry] for entry in (1, -1, 0)}
law = pk.law(pckv_ue, [(0, v)], a, b, p, 1, 1, given=known)
ue_1 = [
    pk.match(law.of(lambda y: y[0]), sampled, "(1), PCKV-UE, a sampled key", known),
    pk.match(law.of(lambda y: y[1]), unsampled, "(1), PCKV-UE, a key not sampled", known),
]
display(*ue_1)

# %% [markdown]
# **Line (2).** Now a whole report, from a holder of key 0 with two dummies. We match all 27
# reports. Code needs numbers for $d$ and $\ell$, so for other sizes we rely on the written
# argument.

# %%
weights = pk.law(sample_pair, [(0, v)], 1, 2, given=known).of(lambda pair: pair[0])
values = [v, 0, 0]  # for keys 0, 1 and 2


def report_chance(y):
    Phi = sp.prod(unsampled[entry] for entry in y)
    return Phi * sum(weights[key] * psi(values[key])[y[key]] for key in weights)


law = pk.law(pckv_ue, [(0, v)], a, b, p, 1, 2, given=known)
formula = {y: report_chance(y) for y in law}
ue_2 = pk.match(law, formula, "(2), PCKV-UE, key 0 alone, ℓ = 2", [known, ue_1])
ue_2

# %% [markdown]
# **Line (3).** The checker proves both bounds in each of the three cases, for every value. Here is
# the case $y_k = +1$.

# %%
lower, upper = Min(2 * a * (1 - p) / b, (1 - a) / (1 - b)), 2 * a * p / b
ue_3 = [
    pk.prove((lower <= case) & (case <= upper), given=[known, ue_1], name=3)
    for case in psi(v).values()
]
ue_3[0]

# %% [markdown]
# **Lines (4) to (7).** `P` and `Q` are the two users' probabilities. We state as premises that
# their averages keep the bounds of line (3). *Going further* checks that step too, for a report of
# any length.

# %%
P, Q, Phi, A, A2 = sp.symbols("P Q Phi A A'", positive=True)
two_users = [Eq(P, Phi * A), Eq(Q, Phi * A2), upper >= A, lower <= A2]
ue_budgets = [Eq(epsilon_1, log(a * (1 - b) / (b * (1 - a)))), Eq(epsilon_2, log(p / (1 - p)))]
cost_ue = Max(epsilon_2, epsilon_1 + log(2 / (1 + exp(-epsilon_2))))

theorem_2 = (
    pk.Chain(P / Q, given=[two_users, ue_budgets, ue_2, ue_3])
    .eq(A / A2, "the common part cancels", name=4)
    .le(upper / lower, "both are averages", name=5)
    .eq(Max(p / (1 - p), 2 * p * a * (1 - b) / (b * (1 - a))), "try each lower bound", name=6)
    .eq(exp(cost_ue), "the budgets", name=7)
)
theorem_2

# %% [markdown]
# **Try it.** In `pckv_ue`, change `[b / 2, b / 2, 1 - b]` to `[b / 4, 3 * b / 4, 1 - b]`, so that a
# false sign is not fair. Run that cell, and then the cells of this section. Which line fails first,
# and what happens to the later ones? Then undo the change, and run them again.

# %% [markdown] tags=["slide"]
# ## Theorem 3: the cost of PCKV-GRR
#
# PCKV-GRR reports one key and one sign. Each false key has probability $b = (1-a)/(d'-1)$, and the
# key budget is $\varepsilon_1 = \ln(a/b)$.

# %% tags=["library", "fragment"]
from pckv_lib.mechanisms.pckv_grr import pckv_grr

# %% [markdown]
# Numbers first. Take $d = \ell = 2$, $a = 4/7$, $b = 1/7$ and $p = 3/4$, so that again
# $e^{\varepsilon_1} = 4$ and $e^{\varepsilon_2} = 3$. A user without key 0 sends
# $\langle 0, +1\rangle$ with probability $b/2 = 2/28$. A holder with the value $+1$ sends it with
# probability $ap = 12/28$ after sampling key 0. But that happens only half of the time, and
# otherwise the probability is $2/28$ again. The average is $7/28$, so the padding has lowered the
# ratio from 6 to 3.5.

# %% [markdown] tags=["theorem", "slide"]
# > **Theorem 3 (the cost of PCKV-GRR).** Let $0 < b < a$ and $1/2 < p < 1$. Write
# > $e^{\varepsilon_1} = a/b$ and $e^{\varepsilon_2} = p/(1-p)$. If each user's keys are distinct,
# > PCKV-GRR with padding $\ell$ is $\varepsilon$-LDP with
#
# $$
# \varepsilon = \ln\frac{e^{\varepsilon_1 + \varepsilon_2} + \lambda}
# {\min\{e^{\varepsilon_1}, (e^{\varepsilon_2} + 1)/2\} + \lambda},
# \qquad \lambda = \frac{(\ell - 1)(e^{\varepsilon_2} + 1)}{2}.
# $$

# %% [markdown] tags=["proof", "fragment"]
# **Idea.** A user can make a report more or less likely only by sampling its key, and that happens
# at most one time in $\ell$. Find the report's largest and smallest probability over all users, and
# divide.

# %% [markdown] tags=["proof", "slide"]
# **Proof.** Fix a report $\langle k, s\rangle$, with key $k$ and sign $s = \pm1$. Take any user,
# with the set $S$. Let $w$ be the probability that this user samples $k$.
#
# - If $S$ holds $k$, it holds it only once, so $w = 1/\max(|S|, \ell)$.
# - If $k$ is one of the $\ell$ dummies, which are equally likely, then $w$ is at most $1/\ell$.
# - Any other key has $w = 0$.
#
# In each case,
#
# $$
# 0 \le w \le 1/\ell. \qquad (1)
# $$

# %% [markdown] tags=["proof", "slide"]
# **The probability $P$ of the report $\langle k, s\rangle$.** It can arise in two ways.
#
# - The user samples $k$ (probability $w$), and keeps it (probability $a$). Its value $v$ is rounded
#   to $s$ with probability $(1 + sv)/2$, and to $-s$ otherwise. So the sign ends as $s$ with
#   probability $p\frac{1 + sv}2 + (1 - p)\frac{1 - sv}2 = \frac{1 + (2p - 1)sv}2$.
# - The user samples another key (probability $1 - w$), and replaces it by $k$ (probability $b$).
#   The fair sign is $s$ with probability $1/2$.
#
# $$
# P = wa\,\frac{1 + (2p - 1)sv}{2} + (1 - w)\,\frac b2. \qquad (2)
# $$

# %% [markdown] tags=["proof", "slide"]
# **The report's largest probability.** The sampled key ends with the sign $s$ with a probability
# between $1 - p$ and $p$, because $|sv| \le 1$. Since $ap > b/2$, a larger $w$ then gives a larger
# bound.
#
# $$
# \begin{aligned}
# P &\le w\,ap + (1 - w)\,b/2 && (3)\ \text{the value agrees} \\
# &\le ap/\ell + (1 - 1/\ell)\,b/2 && (4)\ \text{the largest weight}
# \end{aligned}
# $$

# %% [markdown] tags=["proof", "fragment"]
# **The smallest.** Now $a(1 - p)$ may be above or below $b/2$. But a linear function of $w$ is
# smallest at one of its ends, $w = 0$ or $w = 1/\ell$. Both ends contain $(1 - 1/\ell)\,b/2$. The
# first adds $b/(2\ell)$ to it, and the second adds $a(1 - p)/\ell$.
#
# $$
# \begin{aligned}
# P &\ge w\,a(1 - p) + (1 - w)\,b/2 && (5)\ \text{the value is opposite} \\
# &\ge \min\{b/2,\ a(1 - p)\}/\ell + (1 - 1/\ell)\,b/2 && (6)\ \text{one of the two ends}
# \end{aligned}
# $$

# %% [markdown] tags=["proof", "slide"]
# **Divide the largest probability (4) by the smallest (6).** First multiply both by
# $\ell(e^{\varepsilon_2} + 1)/b$. Since $e^{\varepsilon_2} + 1 = 1/(1 - p)$ and
# $a/b = e^{\varepsilon_1}$, the four terms in them become:
#
# $$
# \begin{aligned}
# ap/\ell &\to e^{\varepsilon_1 + \varepsilon_2} &\qquad (1 - 1/\ell)\,b/2 &\to \lambda \\
# a(1 - p)/\ell &\to e^{\varepsilon_1} &\qquad b/(2\ell) &\to (e^{\varepsilon_2} + 1)/2
# \end{aligned}
# $$
#
# So for any two users, the ratio of the report's probabilities is at most
#
# $$
# \frac{e^{\varepsilon_1 + \varepsilon_2} + \lambda}
# {\min\{e^{\varepsilon_1}, (e^{\varepsilon_2} + 1)/2\} + \lambda}. \qquad (7)
# $$
#
# This is the theorem's $e^\varepsilon$. ∎

# %% [markdown] tags=["slide"]
# In Theorem 3, the padding appears only in $\lambda$, which is added to both the numerator and the
# denominator. So a longer padding moves the ratio towards 1. With $e^{\varepsilon_1} = 4$ and
# $e^{\varepsilon_2} = 3$, it is $12/2$ at $\ell = 1$, $14/4$ at $\ell = 2$, and $16/6$ at
# $\ell = 3$. This is **amplification by sampling**.

# %% [markdown] tags=["fragment"]
# Why does PCKV-UE have no such gain? Its report has an entry for *every* key. One report can show
# the right sign at all $\ell$ of a user's keys. Then it does not matter which was sampled. *Going
# further* checks Theorem 3 by machine.

# %% [markdown] tags=["slide"]
# ## Dividing the budget
#
# Every split on the frontier gives the same privacy. Which gives the least error? Use lesson 7's
# Theorem 4, with no set longer than $\ell$. For a rare key or a small budget, the signal
# $\delta = (a - b)f/\ell$ is much smaller than $b$, so keep only the largest terms. With $n$ users,
# a key with frequency $f$ and mean $m$ then has these mean squared errors (MSE):
#
# $$
# \operatorname{MSE}\hat f \approx \frac{\ell^2}{n}h, \qquad
# \operatorname{MSE}\hat m \approx \frac{\ell^2}{nf^2}(g + hm^2).
# $$
#
# The split decides $a$, $b$ and $p$, as in lesson 7. They appear only in $g$ and $h$:
#
# $$
# g = \frac{b}{a^2(2p-1)^2}, \qquad h = \frac{b(1-b)}{(a-b)^2}.
# $$

# %% [markdown] tags=["fragment"]
# At $f = 0.1$, the factor $1/f^2$ is 100. So the mean is much harder to estimate, and PCKV tries to
# make $g + hm^2$ small.

# %% [markdown] tags=["definition", "slide"]
# > **Definition (allocations).** An allocation is a rule for the split. The **naive** one is
# > $\varepsilon_1 = \varepsilon_2 = \varepsilon/2$. The **tight** one keeps
# > $\varepsilon_2 = \varepsilon/2$ and raises $\varepsilon_1$ to the frontier. The **optimized**
# > one is the frontier's **corner**, where the two terms of Theorem 2's maximum, or of Theorem 3's
# > minimum, are equal. With $L = \ell(e^\varepsilon - 1)$, that is:
# >
# > - for PCKV-UE, $e^{\varepsilon_1} = (e^\varepsilon + 1)/2$ and
# > $e^{\varepsilon_2} = e^\varepsilon$;
# > - for PCKV-GRR, $e^{\varepsilon_1} = L/2 + 1$ and $e^{\varepsilon_2} = L + 1$.

# %% [markdown]
# For PCKV-UE at $\varepsilon = 2$, this gives the 1.43 and 2 of our opening question. The corner is
# the star in the first picture. The next picture moves along the frontier, and shows each split's
# error divided by the corner's. (Its PCKV-GRR has $d = 10$ and $\ell = 3$.)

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
# the corner, which is 3.0% above it. *Going further* proves that for PCKV-UE this gap is never
# above 5%. Notice also that the frequency's error, $h$, is smaller at other splits.
#
# ![The least error is not at the corner.](attachment:answer.png "epsilon=0.1, mean=1.0")
#
# </details>

# %% [markdown]
# The split matters. In a simulation under *Going further*, the optimized allocation divides the
# naive one's *root* mean square error in the mean age by about 2 for PCKV-UE, and by about 10 for
# PCKV-GRR.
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
# The clothing data of the PCKV paper has 233 users with a repeated key. We verify the optimized
# PCKV-GRR, at $\ell = 2$, with one user who holds key 0 twice.

# %% tags=["fragment"]
twice = ((0, 1), (0, 1))
pk.verify(optimized, [*sets, twice])

# %% [markdown] tags=["fragment"]
# PCKV-GRR promised 1 and spends 1.48988. This user samples key 0 with probability $2/\ell$, but
# Theorem 3's line (1) allows only $1/\ell$. The split relied on an amplification that this user
# does not get. PCKV-UE stays private, because its proof allowed any weights. (For a repeated key,
# let $v_k$ be the average of its values.)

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
# Redo lines (3) to (7) of Theorem 3 with $w \le c/\ell$. At this split $a(1-p) = b/2$ and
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

# %% [markdown] tags=["question"]
# ### Question 8.A (pen and paper, 7 marks)
#
# PCKV-GRR runs with $d = 3$, $\ell = 2$, $a = 0.6$ and $p = 0.8$.
#
# 1. Find the probability of the report $\langle 0, +1\rangle$ from each of the sets
#    $\{\langle 0, +1\rangle\}$, $\{\langle 0, -1\rangle\}$ and $\{\langle 1, +1\rangle\}$.
#    (3 marks)
# 2. Show that their largest ratio is Theorem 3's $e^\varepsilon$. What ratio does sequential
#    composition allow? (2 marks)
# 3. A user's set is the pair $\langle 0, +1\rangle$ twice. Which line of the proof fails, and what
#    ratio results? (2 marks)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. There are four false keys, so $b = 0.1$, and a holder has $w = 1/2$. The probabilities are
#    $(0.48 + 0.05)/2 = 0.265$ (1 mark), $(0.12 + 0.05)/2 = 0.085$ (1 mark) and $b/2 = 0.05$
#    (1 mark).
# 2. Here $e^{\varepsilon_1} = 6$, $e^{\varepsilon_2} = 4$ and $\lambda = 2.5$. The theorem gives
#    $26.5/5 = 5.3$, which is $0.265/0.05$ (1 mark). Sequential composition allows 24 (1 mark).
# 3. Line (1) fails, because $w = 1 > 1/\ell$ (1 mark). The ratio is $0.48/0.05 = 9.6$ (1 mark).

# %% [markdown] tags=["question"]
# ### Question 8.B (pen and paper, 8 marks)
#
# A faulty PCKV-UE gives a false key the sign $+1$ with probability $q < 1/2$, and $-1$ otherwise.
# Nothing else changes.
#
# 1. Write down the three cases of $\Psi_k$, and say why $\Phi$ still cancels. (3 marks)
# 2. Find $\Psi_{\max}$ and $\Psi_{\min}$, and so a bound on $e^\varepsilon$. (3 marks)
# 3. Take $a = 0.5$, $b = 0.25$, $p = 0.8$ and $q = 0.2$. Compare your bound with Theorem 2's.
#    (2 marks)

# %% [markdown] tags=["solution"]
# **Mark scheme.**
#
# 1. For the entries $+1$ and $-1$, $\Psi_k$ is $a(1 + (2p - 1)v_k)/(2bq)$ and
#    $a(1 - (2p - 1)v_k)/(2b(1 - q))$ (1 mark). For 0 it is still $(1 - a)/(1 - b)$ (1 mark). $\Phi$
#    now has factors $bq$ and $b(1 - q)$, but does not depend on the user (1 mark).
# 2. $\Psi_{\max} = ap/(bq)$ (1 mark). $\Psi_{\min}$ is the smaller of $a(1 - p)/(b(1 - q))$ and
#    $(1 - a)/(1 - b)$ (1 mark). Each user's average lies between them, so the bound is
#    $\Psi_{\max}/\Psi_{\min}$ (1 mark).
# 3. The bound is $8/\min\{1/2, 2/3\} = 16$ (1 mark). With fair signs, Theorem 2 gives only
#    $\max\{4, 4.8\} = 4.8$ (1 mark).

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
# ### Theorem 3, by machine
#
# **Line (1).** We match the three kinds of key with `sample_pair`, for a user who holds key 0, with
# $d = 2$ and $\ell = 3$. The bound is then proved for every size. In the output, $\vee$ means "or".

# %%
size = sp.Symbol("|S|", integer=True, nonnegative=True)
held = 1 / Max(size, ell)
dummy = (1 - size * held) / ell

weight = {0: held, 1: 0, 2: dummy, 3: dummy, 4: dummy}
sizes = [known, Eq(size, 1), Eq(ell, 3)]
law = pk.law(sample_pair, [(0, v)], 2, 3, given=known).of(lambda pair: pair[0])
kinds = pk.match(law, weight, "(1), sample_pair, key 0 alone, ℓ = 3", sizes)

grr_1 = pk.prove(w <= 1 / ell, given=[Eq(w, held) | Eq(w, dummy) | Eq(w, 0), kinds], name=1)
grr_1

# %% [markdown]
# **Line (2).** We type its two terms, and match all ten reports of the same user. There are four
# false keys, so $b = (1 - a)/4$. For other sizes, we rely on the written argument.


# %%
def chance(w, s, v):
    sampled_and_kept = w * a * (1 + (2 * p - 1) * s * v) / 2
    replaced = (1 - w) * b / 2
    return sampled_and_kept + replaced


value = {0: v, 1: 0, 2: 0, 3: 0, 4: 0}
formula = {(key, s): chance(weight[key], s, value[key]) for key in weight for s in (1, -1)}
law = pk.law(pckv_grr, [(0, v)], a, p, 2, 3, given=known)
grr_2 = pk.match(law, formula, "(2), PCKV-GRR, key 0 alone, ℓ = 3", [sizes, Eq(b, (1 - a) / 4)])
grr_2

# %% [markdown]
# **Lines (3) to (6).** The two bounds hold for any user.

# %%
s = sp.Symbol("s", real=True)
any_user = [known, Eq(abs(s), 1), grr_1, grr_2]
common = (1 - 1 / ell) * b / 2
most = (
    pk.Chain(chance(w, s, v), given=any_user)
    .le(w * a * p + (1 - w) * b / 2, "the value agrees", name=3)
    .le(a * p / ell + common, "the largest weight", name=4)
)
least = (
    pk.Chain(chance(w, s, v), given=any_user)
    .ge(w * a * (1 - p) + (1 - w) * b / 2, "the value is opposite", name=5)
    .ge(Min(b / 2, a * (1 - p)) / ell + common, "one of the two ends", name=6)
)
display(most, least)

# %% [markdown]
# **Line (7).** `.last` is the last line of a chain.

# %%
lam = (ell - 1) * (exp(epsilon_2) + 1) / 2
smaller = Min(exp(epsilon_1), (exp(epsilon_2) + 1) / 2)
ratio_grr = (exp(epsilon_1 + epsilon_2) + lam) / (smaller + lam)
grr_budgets = [Eq(a, b * exp(epsilon_1)), Eq(p, exp(epsilon_2) / (exp(epsilon_2) + 1))]

quotient = pk.Chain(most.last / least.last, given=[most, least, grr_budgets])
theorem_3 = quotient.eq(ratio_grr, "the budgets", name=7)
theorem_3

# %% [markdown]
# **Try it.** In `sample_pair`, change `max(len(pairs), padding)` to `max(len(pairs), 1)`, so that
# short sets are not padded. Run that cell, and then both theorems' proofs by machine. Theorem 2
# still stands, but Theorem 3 falls. Why? Then undo the change, and run them again.

# %% [markdown]
# ### Theorem 2's average, for any length
#
# Line (5) of Theorem 2 assumed that an average keeps the bounds of its terms. The checker has that
# as a trusted rule. It proves the bounds for every $\Psi_k$ from the three cases of line (1). Read
# the premises: they allow any values and any sampling weights.

# %%
Psi, V, W = (sp.IndexedBase(name, real=True) for name in ("Psi", "v", "w"))
keys = (k, 1, d + ell)
case = psi(V[k])
a_user = [
    Eq(Psi[k], case[1]) | Eq(Psi[k], case[-1]) | Eq(Psi[k], case[0]),
    abs(V[k]) <= 1,
    W[k] >= 0,
    Eq(sp.Sum(W[k], keys), 1),
]
average = rules.average_between(Psi[k], W[k], keys, lower, upper, [setting, a_user, ue_1])
average

# %% [markdown]
# ### Theory against simulation
#
# How much does the split matter? Draw a million users from the diagnoses study, and take
# $\varepsilon = 1$ and $\ell = 6$. We measure the root mean square error of the mean age, in years,
# over the four most common diagnoses. To make the simulation quick, we give every holder the mean
# age of the diagnosis, so that there are few different users.

# %% tags=["simulated"]
from dataclasses import replace

study = pk.datasets.diagnoses()
data = replace(study, pair_values=study.mean[study.pair_keys]).resample(1_000_000, rng=0)
commonest, years = np.argsort(data.frequency)[-4:], (100 - 18) / 2
rng, results = np.random.default_rng(8), {}

for name, make in [("PCKV-UE", pk.PCKVUE), ("PCKV-GRR", pk.PCKVGRR)]:
    for allocation in ("naive", "tight", "optimized"):
        mechanism = make(1, data.d, padding=6, allocation=allocation)
        means = [mechanism.collect(data, rng, "baseline").mean for _ in range(50)]
        simulated = np.mean((means - data.mean) ** 2, axis=0)
        mse = simulated, mechanism.predict(data).mean_mse
        results[name, allocation] = [years * np.sqrt(e[commonest].mean()) for e in mse]

figures.allocations_against_theory(results)

# %% [markdown]
# This numerical check agrees with the theory, up to the random error of 50 runs. All six are
# $\varepsilon$-LDP at $\varepsilon = 1$. Compared with the naive allocation, the optimized one
# divides PCKV-UE's error by about 2, and PCKV-GRR's by about 10. Error falls as $1/\sqrt n$, so
# these gains are worth about 4 and 100 times as many users.

# %% [markdown] tags=["theorem"]
# ### Both cost less than the sum
#
# > **Theorem (tight composition).** For any positive budgets, Theorem 2's cost is less than
# > $\varepsilon_1 + \varepsilon_2$. Theorem 3's cost equals Theorem 2's at $\ell = 1$, and falls as
# > $\ell$ grows.

# %% [markdown] tags=["proof"]
# **Idea.** Against a fair sign, the ratio is $2p$, which is less than $p/(1 - p)$. And adding the
# same number to both parts of a fraction moves it towards 1.
#
# **Proof.** Theorem 2's ratio is the larger of $e^{\varepsilon_2}$ and $2p\,e^{\varepsilon_1}$,
# where $p = 1/(1 + e^{-\varepsilon_2})$. Since $1 - p < 1/2$, we have
# $2p < p/(1 - p) = e^{\varepsilon_2}$. So both terms are below $e^{\varepsilon_1 + \varepsilon_2}$.
# That is the first claim, (1).
#
# Theorem 3's ratio is $(N + \lambda)/(M + \lambda)$. Here $N = e^{\varepsilon_1 + \varepsilon_2}$,
# and $M < N$ is the smaller of $e^{\varepsilon_1}$ and $(e^{\varepsilon_2} + 1)/2$. At $\ell = 1$
# we have $\lambda = 0$. Dividing $N$ by each term of $M$ gives $e^{\varepsilon_2}$ and
# $2p\,e^{\varepsilon_1}$, as in Theorem 2. That is (2).
#
# The ratio is also $1 + (N - M)/(M + \lambda)$. This falls as $\lambda$ grows, and $\lambda$ grows
# with $\ell$. That is (3). ∎

# %%
cost_grr = log(ratio_grr)
below_sum = [
    pk.prove(cost_ue < epsilon_1 + epsilon_2, name=1),
    pk.prove(Eq(cost_grr.subs(ell, 1), cost_ue), name=2),
    pk.prove(cost_grr.subs(ell, ell + 1) < cost_grr, name=3),
]
display(*below_sum)

# %% [markdown]
# ### Are the bounds reached?
#
# A theorem can be true and still give too large a cost. For a small domain, `pk.audit` checks this
# numerically. It lists every set and every report, and takes the largest ratio. The extremes are at
# $v = \pm 1$, so those values are enough.

# %%
import pandas as pd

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

# %% [markdown] tags=["theorem"]
# ### What each allocation spends
#
# > **Theorem (the corner spends ε).** Let $L = \ell(e^\varepsilon - 1)$. At
# > $e^{\varepsilon_1} = L/2 + 1$ and $e^{\varepsilon_2} = L + 1$, Theorem 3's cost is exactly
# > $\varepsilon$. With $\ell = 1$, this is PCKV-UE's corner and Theorem 2's cost.

# %% [markdown] tags=["proof"]
# **Idea.** At the corner, every term of Theorem 3's ratio is a multiple of
# $\theta = e^{\varepsilon_1}$.
#
# **Proof.** Here $e^{\varepsilon_2} = 2\theta - 1$. So both terms of the minimum equal $\theta$,
# and $\lambda = (\ell - 1)\theta$. The ratio is
#
# $$
# \begin{aligned}
# \frac{\theta(2\theta - 1) + (\ell - 1)\theta}{\ell\theta} &= 1 + 2(\theta - 1)/\ell
# && (1)\ \text{cancel} \\
# &= 1 + L/\ell = e^\varepsilon && (2)\ \text{the key budget}
# \end{aligned}
# $$
#
# At $\ell = 1$, Theorems 2 and 3 give the same cost. ∎

# %%
theta = sp.Symbol("theta", positive=True)
at_corner = {epsilon_1: log(theta), epsilon_2: log(2 * theta - 1)}
(
    pk.Chain(ratio_grr.subs(at_corner), given=Eq(theta, ell * (exp(epsilon) - 1) / 2 + 1))
    .eq(1 + 2 * (theta - 1) / ell, "cancel", name=1)
    .eq(exp(epsilon), "the key budget", name=2)
)

# %% [markdown]
# At this corner $1 - p = 1/(2\theta)$, so $a(1 - p) = b/2$. The true key with the wrong sign is
# exactly as likely as any false pair, as exercise 8.2 says.
#
# The library's formulas must never spend more than $\varepsilon$. The checker confirms that, for
# every $\varepsilon$ and $\ell$.

# %%
for name, cost, splits in [
    ("PCKV-UE", cost_ue, formulas.pckv_ue_allocations),
    ("PCKV-GRR", cost_grr, formulas.pckv_grr_allocations),
]:
    pk.prove(cost.subs(splits["naive"]) < epsilon)  # a false claim would stop the cell
    pk.prove(Eq(cost.subs(splits["tight"]), epsilon))
    pk.prove(Eq(cost.subs(splits["optimized"]), epsilon))
    print(f"{name}: naive spends less than ε; tight and optimized spend exactly ε")

# %% [markdown] tags=["theorem"]
# ### How close to optimal is the corner?
#
# > **Theorem (PCKV-UE's corner is nearly best).** Take PCKV-UE with $a = 1/2$. Let
# > $g = b/(a(2p-1))^2$, $h = b(1-b)/(a-b)^2$ and $|m| \le 1$. At the corner, the error $g + hm^2$
# > is at most $25/24$ times its value at any other split on Theorem 2's frontier. If $m^2 \le 1/2$,
# > the corner is the best split.

# %% [markdown] tags=["proof"]
# **Idea.** Past the corner, $g$ rises and $h$ falls. But $hm^2$ starts at less than twice $g$, so
# there is little to gain before the rise of $g$ wins.
#
# **Proof.** Write $\theta = e^{\varepsilon_1}$, so that $b = 1/(\theta + 1)$. The corner is at
# $\theta_0 = (e^\varepsilon + 1)/2$. Before it, $\varepsilon_2 = \varepsilon$ is fixed, and both
# $g$ and $h$ fall as $b$ falls. There $b$ is larger than at the corner, so no split is better. Past
# it, Theorem 2's second term gives $2p\theta = e^\varepsilon$, with $\theta < e^\varepsilon$.
# Therefore
#
# $$
# g = \frac{4\theta^2}{(\theta + 1)(e^\varepsilon - \theta)^2}, \qquad
# h = \frac{4\theta}{(\theta - 1)^2}. \qquad (1)
# $$
#
# The corner is halfway between 1 and $e^\varepsilon$. Put $\theta = \theta_0 + x(\theta_0 - 1)$,
# with $0 \le x < 1$. Compared with the corner, $e^\varepsilon - \theta$ is multiplied by $1 - x$,
# and $\theta - 1$ by $1 + x$. The other factors, $\theta^2/(\theta + 1)$ and $\theta$, only grow.
# So if $g_0$ and $h_0$ are the values at the corner,
#
# $$
# g \ge \frac{g_0}{(1 - x)^2}, \qquad h \ge \frac{h_0}{(1 + x)^2}. \qquad (2)
# $$
#
# Let $E_0 = g_0 + h_0m^2$ be the corner's error, and let $\kappa = (h_0m^2 - g_0)/E_0$. Over a
# common denominator,
#
# $$
# \frac{g + hm^2}{E_0} \ge \frac{1 + x^2 - 2\kappa x}{(1 - x^2)^2}. \qquad (3)
# $$
#
# At the corner $e^\varepsilon - \theta_0 = \theta_0 - 1$, so line (1) gives
# $h_0/g_0 = 1 + 1/\theta_0 < 2$. If $m^2 \le 1/2$, then $\kappa \le 0$, and the right side of (3)
# is at least 1. For any $m$, we have $h_0m^2 \le 2g_0$, so $\kappa \le 1/3$. The numerator is then
# at least $K = 1 + x^2 - 2x/3$, and $K = 8/9 + (x - 1/3)^2 \ge 8/9$. Also
# $1/(1 - x^2)^2 \ge 1 + 2x^2$. So the right side is at least $K + 2x^2K$, which is at least
#
# $$
# 1 + x^2 - \tfrac23x + \tfrac{16}9x^2 = \tfrac{24}{25} + \big(\tfrac53x - \tfrac15\big)^2.
# \qquad (4)
# $$
#
# This is never below $24/25$. ∎

# %%
x = sp.Symbol("x", nonnegative=True)
theta_0 = sp.Symbol("theta_0", positive=True)
past = [theta_0 > 1, x < 1]

g = 4 * theta**2 / ((theta + 1) * (2 * theta_0 - 1 - theta) ** 2)  # e^ε is 2θ₀ - 1
h = 4 * theta / (theta - 1) ** 2
on_frontier = [Eq(a, sp.Rational(1, 2)), Eq(b, 1 / (theta + 1)), Eq(2 * p * theta, 2 * theta_0 - 1)]
allowed = [theta_0 > 1, theta_0 <= theta, theta < 2 * theta_0 - 1]
definitions = Eq(b / (a * (2 * p - 1)) ** 2, g) & Eq(b * (1 - b) / (a - b) ** 2, h)
near_1 = pk.prove(definitions, [on_frontier, allowed], name=1)

g_0, h_0 = g.subs(theta, theta_0), h.subs(theta, theta_0)
moved = {theta: theta_0 + x * (theta_0 - 1)}
bounds = (g.subs(moved) >= g_0 / (1 - x) ** 2) & (h.subs(moved) >= h_0 / (1 + x) ** 2)
near_2 = pk.prove(bounds, past, name=2)
near_1

# %% [markdown]
# Lines (3) and (4) need only the corner's two terms, $G = g_0$ and $H = h_0m^2$, and the fact that
# $H \le 2m^2G$. Try $99/100$ in place of $24/25$: the checker refuses. Then put it back.

# %%
G, H = sp.Symbol("G", positive=True), sp.Symbol("H", nonnegative=True)
kappa = (H - G) / (G + H)
twice_at_most = pk.prove(h_0 < 2 * g_0, theta_0 > 1)
so_far = [near_2, twice_at_most, H <= 2 * G]
relative = pk.Chain((G / (1 - x) ** 2 + H / (1 + x) ** 2) / (G + H), so_far)
near_3 = relative.eq((1 + x**2 - 2 * kappa * x) / (1 - x**2) ** 2, "common denominator", name=3)
best = pk.prove(near_3.last >= 1, [near_3, H <= G])  # when m² ≤ 1/2
square = (5 * x / 3 - sp.Rational(1, 5)) ** 2
near_4 = near_3.ge(sp.Rational(24, 25) + square, "complete the square", name=4)
near_4

# %% [markdown]
# So the corner is within $1/24$, about 4.2%, of the best. The explorer found 3.0%, so it is not
# always the best. The theorem is about PCKV-UE, and about the approximation $g + hm^2$. For
# PCKV-GRR, our evidence is only numerical: among the explorer's splits, the corner is best at every
# setting.

# %% [markdown]
# ## Further reading
#
# - Gu, Li, Cheng, Xiong and Cao, "PCKV", USENIX Security 2020. Its Appendix A proves Theorem 2.
# - [Lesson 10](10_audit.ipynb) shows how to audit any mechanism.
#
# Next: [9. Evaluation](09_evaluation.ipynb)
